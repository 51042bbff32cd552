/* The order of operands. It depends on structure alone, never on when a node was made. */
#include "expr/context.h"

enum { INSERTION_SORT_LIMIT = 8 };

static int order_of(uint64_t a, uint64_t b) {
  return (a > b) - (a < b);
}

static const uint64_t *rank_of(const Symbol *symbol) {
  Symbol *unranked = symbol->find_rank ? (Symbol *)symbol : NULL;
  if (unranked) {
    unranked->find_rank(unranked);
    unranked->find_rank = NULL;
  }
  return symbol->rank;
}

static int symbol_order(const Symbol *a, const Symbol *b) {
  const uint64_t *left = rank_of(a);
  const uint64_t *right = rank_of(b);
  for (int i = 0; i < SYMBOL_RANK_WORDS; i++)
    if (left[i] != right[i])
      return order_of(left[i], right[i]);
  return order_of(a->order, b->order);
}

/* Compares all but the operands. */
static int top_order(const Expr *a, const Expr *b) {
  if (a->kind != b->kind)
    return order_of(a->kind, b->kind);
  if (a->kind == EXPR_SYMBOL)
    return symbol_order(a->symbol, b->symbol);
  if (a->kind == EXPR_CONSTANT && a->type.width == b->type.width)
    return int_order(a->value, b->value, UNSIGNED);
  if (kind_is_recurrence(a->kind) && a->loop != b->loop)
    return order_of(b->loop->position, a->loop->position); /* later loops come first */
  return order_of(a->count, b->count);
}

static uint64_t remaining_fields(const Expr *e) {
  return (uint64_t)e->type.width << 24 | e->comparison << 16 | e->flags << 8 | e->use_flags;
}

/* Nodes are unique, so the first pair of operands that differ decides: one path, no recursion. */
static int tree_order(const Expr *a, const Expr *b) {
  while (a != b) {
    int order = top_order(a, b);
    if (order)
      return order;
    uint32_t i = 0;
    while (i < a->count && a->operands[i] == b->operands[i])
      i++;
    if (i == a->count)
      return order_of(remaining_fields(a), remaining_fields(b));
    a = a->operands[i];
    b = b->operands[i];
  }
  return 0;
}

int expr_order(const Expr *a, const Expr *b) {
  if (a->kind != b->kind)
    return order_of(a->kind, b->kind);
  return expr_same(a, b) ? tree_order(a, b) : tree_order(a->canonical, b->canonical);
}

static void insertion_sort(const Expr **items, uint32_t count) {
  for (uint32_t i = 1; i < count; i++) {
    const Expr *item = items[i];
    uint32_t place = i;
    for (; place && expr_order(item, items[place - 1]) < 0; place--)
      items[place] = items[place - 1];
    items[place] = item;
  }
}

/* A merge sort; qsort may allocate behind the host's back. */
void expr_sort(Context *ctx, const Expr **items, uint32_t count) {
  if (count <= INSERTION_SORT_LIMIT) {
    insertion_sort(items, count);
    return;
  }
  uint32_t half = count / 2;
  expr_sort(ctx, items, half);
  expr_sort(ctx, items + half, count - half);
  if (expr_order(items[half - 1], items[half]) <= 0)
    return;
  const Expr **left = arena_copy(&ctx->scratch, items, half * sizeof(Expr *));
  for (uint32_t taken = 0, right = half, out = 0; taken < half; out++) {
    bool from_right = right < count && expr_order(items[right], left[taken]) < 0;
    items[out] = from_right ? items[right++] : left[taken++];
  }
}
