/* Sums. A flag of a sum says that the true total of its operands fits the type. */
#include "expr/fold/geometric.h"

static const Expr *add_constants(Context *ctx, const Draft *sum) {
  uint32_t constants = draft_constants(sum);
  if (constants == 0 || (constants == 1 && !expr_is_zero(sum->operands[0])))
    return NULL;
  Int total = sum->operands[0]->value;
  Flags flags = sum->flags;
  for (uint32_t i = 1; i < constants; i++) {
    if (int_add_overflows(&ctx->scratch, total, sum->operands[i]->value, SIGNED))
      flags &= ~FLAG_NSW;
    total = int_add(&ctx->scratch, total, sum->operands[i]->value);
  }
  ExprList terms = {0};
  if (!int_is_zero(total) || constants == sum->count)
    list_push(ctx, &terms, expr_constant(ctx, total));
  list_append(ctx, &terms, sum->operands + constants, sum->count - constants);
  return expr_sum(ctx, terms.items, terms.count, flags);
}

static const Expr *add_repeated(Context *ctx, const Draft *sum) {
  uint32_t first = 1;
  while (first < sum->count && !expr_same(sum->operands[first - 1], sum->operands[first]))
    first++;
  if (first == sum->count)
    return NULL;
  ExprList terms = {0};
  for (uint32_t i = 0, end = 0; i < sum->count; i = end) {
    while (end < sum->count && expr_same(sum->operands[i], sum->operands[end]))
      end++;
    Int times = int_from(&ctx->scratch, sum->type.width, end - i);
    list_push(ctx, &terms, expr_scale(ctx, sum->operands[i], times));
  }
  /* No part of an unsigned total is larger than the whole. */
  Flags flags = flags_in_scope(sum->flags & FLAG_NUW, latest_position(sum->operands, sum->count),
                               terms.items, terms.count);
  return expr_sum(ctx, terms.items, terms.count, flags);
}

/* A constant, a truncation from `width`, or a product of those, before truncating. */
static const Expr *untruncated(Context *ctx, const Expr *e, uint32_t width, bool in_product) {
  if (expr_is_constant(e))
    return expr_resize(ctx, e, width, SIGNED);
  if (e->kind == EXPR_TRUNC)
    return e->operands[0]->type.width == width ? e->operands[0] : NULL;
  if (e->kind != EXPR_MUL || in_product)
    return NULL;
  ExprList factors = {0};
  for (uint32_t i = 0; i < e->count; i++) {
    list_push(ctx, &factors, untruncated(ctx, e->operands[i], width, true));
    if (!factors.items[i])
      return NULL;
  }
  return expr_product(ctx, factors.items, factors.count, 0);
}

static const Expr *add_truncations(Context *ctx, const Draft *sum) {
  const Expr *sample = sum->operands[sum->count - 1];
  if (sample->kind == EXPR_MUL)
    sample = sample->operands[sample->count - 1];
  if (sample->kind != EXPR_TRUNC)
    return NULL;
  ExprList terms = {0};
  for (uint32_t i = 0; i < sum->count; i++) {
    list_push(ctx, &terms,
              untruncated(ctx, sum->operands[i], sample->operands[0]->type.width, false));
    if (!terms.items[i])
      return NULL;
  }
  const Expr *wide = expr_sum(ctx, terms.items, terms.count, 0);
  if (!expr_is_constant(wide) && wide->kind != EXPR_SYMBOL)
    return NULL;
  return expr_resize(ctx, wide, sum->type.width, UNSIGNED);
}

/* In c + (d + x), moving d towards zero keeps the total between x and d + x. */
static const Expr *add_smaller_constant(Context *ctx, const Draft *sum) {
  const Expr *inner = sum->operands[1];
  if (sum->count != 2 || !expr_is_constant(sum->operands[0]) || inner->kind != EXPR_ADD ||
      !inner->flags || !expr_is_constant(inner->operands[0]))
    return NULL;
  Arena *scratch = &ctx->scratch;
  Int before = inner->operands[0]->value;
  Int after = int_add(scratch, before, sum->operands[0]->value);
  Flags flags = 0;
  if (!int_less(before, after, UNSIGNED))
    flags |= FLAG_NUW;
  if (inner->count == 2 && int_is_negative(before) == int_is_negative(after) &&
      !int_less(int_abs(scratch, before), int_abs(scratch, after), UNSIGNED))
    flags |= FLAG_NSW;
  if (!(flags & inner->flags))
    return NULL;
  ExprList terms = list_without(ctx, inner->operands, inner->count, 0);
  list_push(ctx, &terms, expr_constant(ctx, after));
  return expr_sum(ctx, terms.items, terms.count, flags & inner->flags);
}

static const Expr *subtract_remainder(Context *ctx, const Draft *sum) {
  for (uint32_t i = 0; sum->count == 2 && i < 2; i++) {
    const Expr *negated = expr_negated_operand(sum->operands[i]);
    Division division;
    if (negated && expr_match_remainder(ctx, negated, &division) &&
        expr_same(division.dividend, sum->operands[1 - i]))
      return expr_mul(ctx, division.divisor, expr_udiv(ctx, sum->operands[1 - i], division.divisor),
                      0);
  }
  return NULL;
}

/* -a + zext(a + y) = zext(y), where a + y does not wrap. */
static const Expr *add_into_extension(Context *ctx, const Draft *sum) {
  const Expr *extension = sum->operands[1];
  if (sum->count != 2 || !expr_is_constant(sum->operands[0]) || extension->kind != EXPR_ZEXT)
    return NULL;
  const Expr *inner = extension->operands[0];
  if (inner->kind != EXPR_ADD || !expr_is_constant(inner->operands[0]))
    return NULL;
  Arena *scratch = &ctx->scratch;
  Int taken = int_negate(scratch, sum->operands[0]->value);
  if (int_needed_bits(taken, UNSIGNED) > inner->type.width)
    return NULL;
  taken = int_resize(scratch, taken, inner->type.width, UNSIGNED);
  if (int_less(range_min(scratch, expr_range(ctx, inner, UNSIGNED), UNSIGNED), taken, UNSIGNED))
    return NULL;
  const Expr *rest = expr_add(ctx, inner, expr_constant(ctx, int_negate(scratch, taken)), 0);
  return expr_resize(ctx, rest, sum->type.width, UNSIGNED);
}

static const Expr *add_flatten(Context *ctx, const Draft *sum) {
  Flags flags = sum->flags;
  ExprList terms = draft_flattened(ctx, sum, ctx->limits.max_add_operands, &flags);
  return terms.count ? expr_sum(ctx, terms.items, terms.count, flags) : NULL;
}

static const Fold ADD_FOLDS[] = {
    {add_constants, KIND(CONSTANT), {"add.constants", "Constants add up, and zero adds nothing."}},
    {add_repeated, ANY_KIND, {"add.repeated", "A term that is added n times is n times the term."}},
    {add_truncations,
     KIND(TRUNC) | KIND(MUL),
     {"add.truncations", "A sum of truncations is the truncated sum."}},
    {add_smaller_constant,
     KIND(ADD),
     {"add.smaller-constant", "A sum that does not wrap does not with a smaller constant either."}},
    {subtract_remainder, KIND(MUL), {"add.minus-remainder", "x - x % y is (x / y) * y."}},
    {add_into_extension,
     KIND(ZEXT),
     {"add.into-extension", "A subtraction that cannot go below zero may come before a zext."}},
    {add_flatten, KIND(ADD), {"add.flatten", "A sum inside a sum joins it."}},
    {fold_like_terms,
     KIND(MUL),
     {"add.like-terms", "Multiples of one term add their coefficients."}},
    {fold_common_factor, KIND(MUL), {"add.common-factor", "x * a + x * b is x * (a + b)."}},
    {fold_add_invariants,
     KIND(REC),
     {"add.into-start", "What does not change in a loop adds to a recurrence's start."}},
    {fold_add_recurrences,
     KIND(REC),
     {"add.recurrences", "Recurrences of one loop add operand by operand."}},
    {fold_add_geometrics,
     KIND(GEOMETRIC),
     {"add.geometrics", "Geometric recurrences with one ratio add their starts."}},
};

const Expr *expr_sum(Context *ctx, const Expr *const *terms, uint32_t count, Flags flags) {
  static const FoldSet set = {ADD_FOLDS, COUNT_OF(ADD_FOLDS), 1};
  return fold_sorted(ctx, &set, EXPR_ADD, terms, count, flags);
}
