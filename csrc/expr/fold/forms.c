/* The forms that LLVM does not have: select, bit counts, isqrt and pow. */
#include "expr/fold/fold.h"

static const Expr *select_equal_sides(Context *ctx, const Draft *select) {
  const Expr *then = select->operands[1];
  const Expr *otherwise = select->operands[2];
  (void)ctx;
  if (!expr_same(then, otherwise))
    return NULL;
  return then == otherwise ? then : then->canonical;
}

/* In a select on the same comparison, or on its negation, one side is never chosen. */
static const Expr *side_under(Context *ctx, const Expr *side, const Expr *condition) {
  if (side->kind != EXPR_SELECT)
    return side;
  if (expr_same(side->operands[0], condition))
    return side->operands[1];
  return expr_same(side->operands[0], condition_not(ctx, condition)) ? side->operands[2] : side;
}

static const Expr *select_nested(Context *ctx, const Draft *select) {
  const Expr *condition = select->operands[0];
  const Expr *then = side_under(ctx, select->operands[1], condition);
  const Expr *otherwise = select->operands[2];
  if (otherwise->kind == EXPR_SELECT)
    otherwise = side_under(ctx, otherwise, condition_not(ctx, condition));
  if (then == select->operands[1] && otherwise == select->operands[2])
    return NULL;
  return expr_select(ctx, condition, then, otherwise);
}

static const Expr *select_compared(Context *ctx, const Draft *select) {
  const Expr *condition = select->operands[0];
  const Expr *left = condition->operands[0];
  const Expr *right = condition->operands[1];
  Comparison comparison = condition->comparison;
  if (expr_same(select->operands[1], right) && expr_same(select->operands[2], left)) {
    comparison = comparison_negate(comparison);
  } else if (!expr_same(select->operands[1], left) || !expr_same(select->operands[2], right)) {
    return NULL;
  }
  if (comparison_is_equality(comparison))
    return comparison == CMP_EQ ? right : left;
  Sign sign = comparison_sign(comparison);
  return comparison_is_less(comparison) ? expr_min(ctx, left, right, sign)
                                        : expr_max(ctx, left, right, sign);
}

static const Fold SELECT_FOLDS[] = {
    {select_equal_sides, ANY_KIND, {"select.equal-sides", "A choice between equals is no choice."}},
    {select_nested,
     KIND(SELECT),
     {"select.nested", "A comparison that was just made is not made again."}},
    {select_compared,
     ANY_KIND,
     {"select.compared", "A choice between the compared values is their minimum or maximum."}},
};

/* select(a and b, x, y) is select(a, select(b, x, y), y), and likewise for or. */
static const Expr *select_by_parts(Context *ctx, const Expr *condition, const Expr *then,
                                   const Expr *otherwise) {
  bool all = condition_is_conjunction(condition);
  const Expr *result = all ? then : otherwise;
  for (uint32_t i = condition->count; i-- > 0;)
    result = all ? expr_select(ctx, condition->operands[i], result, otherwise)
                 : expr_select(ctx, condition->operands[i], then, result);
  return result;
}

const Expr *expr_select(Context *ctx, const Expr *condition, const Expr *then,
                        const Expr *otherwise) {
  static const FoldSet set = {SELECT_FOLDS, COUNT_OF(SELECT_FOLDS), 1};
  if (expr_is_constant(condition))
    return expr_is_zero(condition) ? otherwise : then;
  if (condition->kind != EXPR_COMPARE)
    return select_by_parts(ctx, condition, then, otherwise);
  const Expr *operands[] = {condition, then, otherwise};
  Draft draft = {.kind = EXPR_SELECT, .type = then->type, .count = 3, .operands = operands};
  return fold(ctx, &set, &draft);
}

static const Expr *function_of_constant(Context *ctx, const Draft *call) {
  if (!expr_is_constant(call->operands[0]))
    return NULL;
  Int value = call->operands[0]->value;
  switch (call->kind) {
  case EXPR_CTPOP: return expr_integer(ctx, value.width, int_population(value));
  case EXPR_CTLZ: return expr_integer(ctx, value.width, int_leading_zeros(value));
  case EXPR_CTTZ: return expr_integer(ctx, value.width, int_trailing_zeros(value));
  default: return expr_constant(ctx, int_sqrt(&ctx->scratch, value));
  }
}

static const Fold FUNCTION_FOLDS[] = {
    {function_of_constant,
     KIND(CONSTANT),
     {"function.constant", "A function of a constant is computed."}},
};

const Expr *expr_bit_function(Context *ctx, Kind kind, const Expr *a) {
  static const FoldSet set = {FUNCTION_FOLDS, COUNT_OF(FUNCTION_FOLDS), 1};
  Draft draft = {.kind = kind, .type = a->type, .count = 1, .operands = &a};
  return fold(ctx, &set, &draft);
}

static const Expr *power_of_constants(Context *ctx, const Draft *power) {
  const Expr *base = power->operands[0];
  const Expr *exponent = power->operands[1];
  if (expr_is_zero(exponent))
    return expr_like(ctx, base, 1);
  if (expr_is_one(exponent) || expr_is_one(base))
    return base;
  if (!expr_is_constant(base) || !expr_is_constant(exponent))
    return NULL;
  return expr_constant(ctx, int_pow(&ctx->scratch, base->value, exponent->value));
}

/* A polynomial has one normal form, as a product. */
static const Expr *power_as_product(Context *ctx, const Draft *power) {
  const Expr *exponent = power->operands[1];
  uint32_t most = ctx->limits.max_rec_size;
  uint64_t count = expr_is_constant(exponent) ? int_clamped(exponent->value, most) : most;
  if (count == most)
    return NULL;
  ExprList factors = {0};
  while (factors.count < count)
    list_push(ctx, &factors, power->operands[0]);
  return expr_product(ctx, factors.items, factors.count, 0);
}

/* b^(s + d k) = b^s (b^d)^k, as long as the exponent does not wrap. */
static const Expr *power_of_counter(Context *ctx, const Draft *power) {
  const Expr *base = power->operands[0];
  const Expr *rec = power->operands[1];
  if (!expr_is_affine(rec) || !expr_precedes(base, rec->loop) ||
      !(expr_has_flag(rec, UNSIGNED) || ctx->facts->stays_in_range(ctx, rec, UNSIGNED, false)))
    return NULL;
  return expr_geometric(ctx, expr_pow(ctx, base, rec->operands[0]),
                        expr_pow(ctx, base, rec->operands[1]), rec->loop);
}

static const Fold POW_FOLDS[] = {
    {power_of_constants,
     KIND(CONSTANT),
     {"pow.constants", "x^0 is 1, x^1 is x, and constants are computed."}},
    {power_as_product, KIND(CONSTANT), {"pow.product", "A small power is a product."}},
    {power_of_counter,
     KIND(REC),
     {"pow.recurrence", "A power of a counter that does not wrap is a geometric recurrence."}},
};

const Expr *expr_pow(Context *ctx, const Expr *base, const Expr *exponent) {
  static const FoldSet set = {POW_FOLDS, COUNT_OF(POW_FOLDS), 1};
  const Expr *operands[] = {base, exponent};
  Draft draft = {.kind = EXPR_POW, .type = base->type, .count = 2, .operands = operands};
  return fold(ctx, &set, &draft);
}
