/* Truncation. It commutes with addition and multiplication, whatever wraps. */
#include "expr/fold/fold.h"

static const Expr *truncate_constant(Context *ctx, const Draft *cast) {
  const Expr *a = cast->operands[0];
  if (!expr_is_constant(a))
    return NULL;
  return expr_constant(ctx, int_resize(&ctx->scratch, a->value, cast->type.width, UNSIGNED));
}

static const Expr *truncate_cast(Context *ctx, const Draft *cast) {
  const Expr *a = cast->operands[0];
  return expr_is_resize(a) ? expr_resize(ctx, a->operands[0], cast->type.width, kind_sign(a->kind))
                           : NULL;
}

/* Only where the result has no more new truncations than the one that it replaces, or they cancel.
 */
static const Expr *truncate_arithmetic(Context *ctx, const Draft *cast) {
  const Expr *a = cast->operands[0];
  if (a->kind != EXPR_ADD && a->kind != EXPR_MUL)
    return NULL;
  ExprList operands = {0};
  uint32_t new_truncations = 0;
  for (uint32_t i = 0; i < a->count && new_truncations < 3; i++) {
    list_push(ctx, &operands, expr_resize(ctx, a->operands[i], cast->type.width, UNSIGNED));
    new_truncations += operands.items[i]->kind == EXPR_TRUNC && !expr_is_resize(a->operands[i]);
  }
  const Expr *narrow = new_truncations < 3 ? expr_rebuild(ctx, a, operands.items, 0) : NULL;
  return narrow && (new_truncations < 2 || expr_is_constant(narrow)) ? narrow : NULL;
}

static const Expr *truncate_recurrence(Context *ctx, const Draft *cast) {
  const Expr *a = cast->operands[0];
  if (!kind_is_recurrence(a->kind))
    return NULL;
  return expr_rebuild(ctx, a, resized_operands(ctx, a, cast->type.width, UNSIGNED).items, 0);
}

static const Expr *truncate_to_zeros(Context *ctx, const Draft *cast) {
  if (expr_trailing_zeros(ctx, cast->operands[0]) < cast->type.width)
    return NULL;
  return expr_integer(ctx, cast->type.width, 0);
}

static const Fold TRUNC_FOLDS[] = {
    {truncate_constant, KIND(CONSTANT), {"trunc.constant", "A constant keeps its low bits."}},
    {truncate_cast,
     KIND(TRUNC) | KIND(ZEXT) | KIND(SEXT),
     {"trunc.cast", "A truncation of a cast is one cast, or none."}},
    {truncate_arithmetic,
     KIND(ADD) | KIND(MUL),
     {"trunc.arithmetic", "The low bits of a sum or product come from its operands' low bits."}},
    {truncate_recurrence,
     KIND(REC) | KIND(GEOMETRIC),
     {"trunc.recurrence", "A recurrence is truncated operand by operand."}},
    {truncate_to_zeros,
     ANY_KIND,
     {"trunc.zeros", "All the bits that remain are known to be zero."}},
};

const Expr *fold_truncation(Context *ctx, const Expr *a, uint32_t width) {
  static const FoldSet set = {TRUNC_FOLDS, COUNT_OF(TRUNC_FOLDS), 2};
  Draft draft = {.kind = EXPR_TRUNC, .type = integer_type(width), .count = 1, .operands = &a};
  return fold(ctx, &set, &draft);
}
