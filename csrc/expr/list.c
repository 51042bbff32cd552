/* Lists of expressions, in the scratch. */
#include "expr/context.h"

void list_append(Context *ctx, ExprList *list, const Expr *const *items, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    list_push(ctx, list, items[i]);
}

ExprList list_without(Context *ctx, const Expr *const *items, uint32_t count, uint32_t index) {
  ExprList list = {0};
  list_append(ctx, &list, items, index);
  list_append(ctx, &list, items + index + 1, count - index - 1);
  return list;
}

uint32_t list_find(const Expr *const *items, uint32_t count, const Expr *e) {
  uint32_t index = 0;
  while (index < count && !expr_same(items[index], e))
    index++;
  return index;
}
