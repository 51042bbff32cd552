#include "expr/signed.h"
#include "expr/expr.h"

typedef const Expr *(*Operator)(Context *ctx, const Expr *a, const Expr *b);

/* The unsigned operator on the magnitude of `a`, with the sign of `a`. */
static const Expr *on_magnitude(Context *ctx, Operator apply, const Expr *a, const Expr *b) {
  if (expr_is_non_negative(ctx, a))
    return apply(ctx, a, b);
  return expr_select(ctx, condition_versus_zero(ctx, CMP_SLT, a),
                     expr_negate(ctx, apply(ctx, expr_negate(ctx, a), b)), apply(ctx, a, b));
}

static const Expr *magnitude(Context *ctx, const Expr *a) {
  return expr_is_non_negative(ctx, a) ? a : expr_max(ctx, a, expr_negate(ctx, a), SIGNED);
}

const Expr *expr_sdiv(Context *ctx, const Expr *a, const Expr *b) {
  const Expr *quotient = on_magnitude(ctx, expr_udiv, a, magnitude(ctx, b));
  if (expr_is_non_negative(ctx, b))
    return quotient;
  return expr_select(ctx, condition_versus_zero(ctx, CMP_SLT, b), expr_negate(ctx, quotient),
                     quotient);
}

const Expr *expr_srem(Context *ctx, const Expr *a, const Expr *b) {
  return on_magnitude(ctx, expr_urem, a, magnitude(ctx, b));
}

const Expr *expr_ashr(Context *ctx, const Expr *a, const Expr *amount) {
  uint32_t width = a->type.width;
  const Expr *power = expr_pow(ctx, expr_like(ctx, a, 2), amount);
  const Expr *quotient = expr_udiv(ctx, a, power);
  uint64_t bits = expr_is_constant(amount) ? int_clamped(amount->value, width) : width;
  if (expr_is_non_negative(ctx, a))
    return quotient;
  if (bits < width)
    return expr_resize(ctx, expr_resize(ctx, quotient, width - (uint32_t)bits, SIGNED), width,
                       SIGNED);
  return expr_select(ctx, condition_versus_zero(ctx, CMP_SLT, a),
                     expr_not(ctx, expr_udiv(ctx, expr_not(ctx, a), power)), quotient);
}

static SignedDivision match_shift(const Expr *e) {
  const Expr *narrow = e->operands[0];
  const Expr *quotient = narrow->kind == EXPR_TRUNC ? narrow->operands[0] : NULL;
  const Expr *power = quotient && quotient->kind == EXPR_UDIV ? quotient->operands[1] : NULL;
  bool matches = power && expr_is_constant(power) && int_is_power_of_two(power->value) &&
                 int_trailing_zeros(power->value) == power->type.width - narrow->type.width &&
                 e->type.width >= power->type.width;
  return matches ? (SignedDivision){SIGNED_SHIFT, quotient->operands[0], power}
                 : (SignedDivision){0};
}

SignedDivision expr_match_signed(Context *ctx, const Expr *e) {
  if (e->kind == EXPR_SEXT)
    return match_shift(e);
  const Expr *test = e->kind == EXPR_SELECT ? e->operands[0] : NULL;
  if (!test || test->comparison != CMP_SLT || !expr_is_zero(test->operands[1]) ||
      !type_equal(test->operands[0]->type, e->type))
    return (SignedDivision){0};
  const Expr *dividend = test->operands[0];
  const Expr *side = e->operands[2];
  Division division = {0};
  bool divides = side->kind == EXPR_UDIV;
  const Expr *divisor = divides                                      ? side->operands[1]
                        : expr_match_remainder(ctx, side, &division) ? division.divisor
                                                                     : NULL;
  Operator apply = divides ? expr_udiv : expr_urem;
  if (!divisor || !type_equal(divisor->type, e->type))
    return (SignedDivision){0};
  /* Only one side is evaluated, so the divisor keeps only the flags that both have. */
  Point negative = {.ctx = ctx};
  point_add(&negative, test);
  point_add(&negative, e->operands[1]);
  divisor = point_drop_flags(&negative, divisor);
  if (!expr_same(side, apply(ctx, dividend, divisor)) ||
      !expr_same(e->operands[1], expr_negate(ctx, apply(ctx, expr_negate(ctx, dividend), divisor))))
    return (SignedDivision){0};
  return (SignedDivision){divides ? SIGNED_QUOTIENT : SIGNED_REMAINDER, dividend, divisor};
}

/* Of the dividend's positive and negative parts, one is zero. */
const Expr *expr_signed_as_classic(Context *ctx, const Expr *e) {
  SignedDivision division = expr_match_signed(ctx, e);
  if (division.op != SIGNED_QUOTIENT && division.op != SIGNED_REMAINDER)
    return NULL;
  Operator apply = division.op == SIGNED_QUOTIENT ? expr_udiv : expr_urem;
  const Expr *zero = expr_like(ctx, e, 0);
  const Expr *above = expr_max(ctx, division.dividend, zero, SIGNED);
  const Expr *below = expr_negate(ctx, expr_min(ctx, division.dividend, zero, SIGNED));
  return expr_sub(ctx, apply(ctx, above, division.divisor), apply(ctx, below, division.divisor), 0);
}
