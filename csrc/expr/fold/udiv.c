/* Unsigned division. A quotient by zero has no value, so a fold may give it any. */
#include "expr/fold/fold.h"

static const Expr *divide_trivially(Context *ctx, const Draft *quotient) {
  const Expr *dividend = quotient->operands[0];
  const Expr *divisor = quotient->operands[1];
  if (expr_is_one(divisor) || expr_is_zero(dividend))
    return dividend;
  if (!expr_is_constant(dividend) || !expr_is_constant(divisor) || expr_is_zero(divisor))
    return NULL;
  return expr_constant(ctx, int_div(&ctx->scratch, dividend->value, divisor->value, UNSIGNED));
}

/* The dividend, where it has the kind and the divisor is a constant other than zero. */
static const Expr *divided(const Draft *quotient, Kind kind) {
  const Expr *divisor = quotient->operands[1];
  bool matches = quotient->operands[0]->kind == kind && expr_is_nonzero_constant(divisor);
  return matches ? quotient->operands[0] : NULL;
}

static bool rises_without_wrapping(Context *ctx, const Expr *rec) {
  return expr_has_flag(rec, UNSIGNED) || ctx->facts->stays_in_range(ctx, rec, UNSIGNED, false);
}

static bool has_constant_step(const Expr *rec) {
  return rec && rec->count == 2 && expr_is_constant(rec->operands[1]);
}

static const Expr *divide_recurrence(Context *ctx, const Draft *quotient) {
  const Expr *rec = divided(quotient, EXPR_REC);
  const Expr *divisor = quotient->operands[1];
  if (!has_constant_step(rec) ||
      !int_divides(&ctx->scratch, divisor->value, rec->operands[1]->value) ||
      !rises_without_wrapping(ctx, rec))
    return NULL;
  return expr_affine(ctx, expr_udiv(ctx, rec->operands[0], divisor),
                     expr_udiv(ctx, rec->operands[1], divisor), rec->loop, FLAG_NW);
}

/* Where the step divides the divisor, the start's remainder by the step never reaches the next
 * multiple of the divisor. If the step divides 2^w too, wrapping does not change that. */
static const Expr *round_start(Context *ctx, const Draft *quotient) {
  const Expr *rec = divided(quotient, EXPR_REC);
  if (!has_constant_step(rec) || !expr_is_constant(rec->operands[0]))
    return NULL;
  Int start = rec->operands[0]->value;
  Int step = rec->operands[1]->value;
  if (int_divides(&ctx->scratch, step, start) ||
      !int_divides(&ctx->scratch, step, quotient->operands[1]->value))
    return NULL;
  bool no_wrap = rises_without_wrapping(ctx, rec);
  if (!no_wrap && !int_is_power_of_two(step))
    return NULL;
  Int rounded = int_sub(&ctx->scratch, start, int_rem(&ctx->scratch, start, step, UNSIGNED));
  const Expr *lower = expr_affine(ctx, expr_constant(ctx, rounded), rec->operands[1], rec->loop,
                                  no_wrap ? FLAG_NW : 0);
  return expr_udiv(ctx, lower, quotient->operands[1]);
}

/* The quotient, where it folds and leaves no remainder. */
static const Expr *exact_quotient(Context *ctx, const Expr *dividend, const Expr *divisor) {
  if (!int_divides(&ctx->scratch, divisor->value, expr_multiple(ctx, dividend)))
    return NULL;
  const Expr *quotient = expr_udiv(ctx, dividend, divisor);
  return quotient->kind == EXPR_UDIV ? NULL : quotient;
}

static const Expr *divide_product(Context *ctx, const Draft *quotient) {
  const Expr *product = divided(quotient, EXPR_MUL);
  for (uint32_t i = 0; product && expr_has_flag(product, UNSIGNED) && i < product->count; i++) {
    const Expr *part = exact_quotient(ctx, product->operands[i], quotient->operands[1]);
    if (!part)
      continue;
    ExprList factors = list_without(ctx, product->operands, product->count, i);
    list_push(ctx, &factors, part);
    return expr_product(ctx, factors.items, factors.count, 0);
  }
  return NULL;
}

static const Expr *cancel_common_divisor(Context *ctx, const Draft *quotient) {
  const Expr *product = divided(quotient, EXPR_MUL);
  if (!product || !expr_has_flag(product, UNSIGNED) || !expr_is_constant(product->operands[0]))
    return NULL;
  const Expr *common = expr_constant(
      ctx, int_gcd(&ctx->scratch, product->operands[0]->value, quotient->operands[1]->value));
  if (expr_is_one(common))
    return NULL;
  ExprList factors = list_without(ctx, product->operands, product->count, 0);
  list_push(ctx, &factors, expr_udiv(ctx, product->operands[0], common));
  return expr_udiv(ctx, expr_product(ctx, factors.items, factors.count, product->flags & FLAG_NUW),
                   expr_udiv(ctx, quotient->operands[1], common));
}

static const Expr *divide_quotient(Context *ctx, const Draft *quotient) {
  const Expr *inner = divided(quotient, EXPR_UDIV);
  if (!inner || !expr_is_constant(inner->operands[1]))
    return NULL;
  if (int_mul_overflows(&ctx->scratch, inner->operands[1]->value, quotient->operands[1]->value,
                        UNSIGNED))
    return expr_integer(ctx, quotient->type.width, 0);
  return expr_udiv(ctx, inner->operands[0],
                   expr_mul(ctx, inner->operands[1], quotient->operands[1], 0));
}

static const Expr *divide_sum(Context *ctx, const Draft *quotient) {
  const Expr *sum = divided(quotient, EXPR_ADD);
  if (!sum || !expr_has_flag(sum, UNSIGNED))
    return NULL;
  ExprList terms = {0};
  for (uint32_t i = 0; i < sum->count; i++) {
    list_push(ctx, &terms, exact_quotient(ctx, sum->operands[i], quotient->operands[1]));
    if (!terms.items[i])
      return NULL;
  }
  return expr_sum(ctx, terms.items, terms.count, 0);
}

static const Expr *cancel_factor(Context *ctx, const Draft *quotient) {
  const Expr *product = quotient->operands[0];
  if (product->kind != EXPR_MUL || !expr_has_flag(product, UNSIGNED))
    return NULL;
  uint32_t index = list_find(product->operands, product->count, quotient->operands[1]);
  if (index == product->count)
    return NULL;
  ExprList factors = list_without(ctx, product->operands, product->count, index);
  return expr_product(ctx, factors.items, factors.count, 0);
}

/* (smax(c, x) - c) / x for c > 0: the dividend is 0, or less than x. */
static const Expr *divide_excess(Context *ctx, const Draft *quotient) {
  const Expr *sum = quotient->operands[0];
  if (!expr_is_offset(sum))
    return NULL;
  const Expr *max = sum->operands[1];
  if (max->kind != EXPR_SMAX || max->count != 2 || !expr_is_constant(max->operands[0]) ||
      int_is_negative(max->operands[0]->value) ||
      !expr_same(max->operands[1], quotient->operands[1]))
    return NULL;
  const Expr *rest = expr_add(ctx, sum->operands[0], max->operands[0], 0);
  return expr_is_zero(rest) ? rest : NULL;
}

static const Fold UDIV_FOLDS[] = {
    {divide_trivially,
     KIND(CONSTANT),
     {"udiv.constants", "Constants divide; x / 1 is x, and 0 / x is 0."}},
    {divide_recurrence,
     KIND(REC),
     {"udiv.recurrence", "A divisor of the step divides a recurrence that does not wrap."}},
    {round_start,
     KIND(REC),
     {"udiv.round-start", "The part of the start that is less than a step cannot matter."}},
    {divide_product,
     KIND(MUL),
     {"udiv.product", "A product that does not wrap is divided by dividing one factor."}},
    {cancel_common_divisor,
     KIND(MUL),
     {"udiv.common-divisor", "A divisor common to both sides cancels where nothing wraps."}},
    {divide_quotient, KIND(UDIV), {"udiv.quotient", "(x / a) / b is x / (a * b)."}},
    {divide_sum,
     KIND(ADD),
     {"udiv.sum", "A sum of multiples that does not wrap is divided term by term."}},
    {cancel_factor,
     KIND(MUL),
     {"udiv.cancel", "(x * y) / y is x where the product does not wrap."}},
    {divide_excess,
     KIND(ADD),
     {"udiv.excess", "What x has above a positive constant is less than x."}},
};

const Expr *expr_udiv(Context *ctx, const Expr *a, const Expr *b) {
  static const FoldSet set = {UDIV_FOLDS, COUNT_OF(UDIV_FOLDS), 1};
  const Expr *operands[] = {a, b};
  Draft draft = {.kind = EXPR_UDIV, .type = a->type, .count = 2, .operands = operands};
  return fold(ctx, &set, &draft);
}
