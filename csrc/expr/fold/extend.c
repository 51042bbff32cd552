/* Zero and sign extension. Each commutes with whatever does not wrap in its reading. */
#include "expr/fold/fold.h"

static const Expr *extend_constant(Context *ctx, const Draft *cast) {
  const Expr *a = cast->operands[0];
  if (!expr_is_constant(a))
    return NULL;
  return expr_constant(
      ctx, int_resize(&ctx->scratch, a->value, cast->type.width, kind_sign(cast->kind)));
}

/* The top bit of a zext is zero, so either extension continues it. */
static const Expr *extend_extension(Context *ctx, const Draft *cast) {
  const Expr *a = cast->operands[0];
  if (a->kind != cast->kind && a->kind != EXPR_ZEXT)
    return NULL;
  return expr_resize(ctx, a->operands[0], cast->type.width, kind_sign(a->kind));
}

static const Expr *extend_lossless_truncation(Context *ctx, const Draft *cast) {
  const Expr *a = cast->operands[0];
  if (a->kind != EXPR_TRUNC)
    return NULL;
  Sign sign = kind_sign(cast->kind);
  Range range = expr_range(ctx, a->operands[0], sign);
  if (int_needed_bits(range_min(&ctx->scratch, range, sign), sign) > a->type.width ||
      int_needed_bits(range_max(&ctx->scratch, range, sign), sign) > a->type.width)
    return NULL;
  return expr_resize(ctx, a->operands[0], cast->type.width, sign);
}

static const Expr *extend_remainder(Context *ctx, const Draft *cast) {
  Division division;
  if (cast->kind != EXPR_ZEXT || !expr_match_remainder(ctx, cast->operands[0], &division))
    return NULL;
  return expr_urem(ctx, expr_resize(ctx, division.dividend, cast->type.width, UNSIGNED),
                   expr_resize(ctx, division.divisor, cast->type.width, UNSIGNED));
}

/* The extension, applied to each operand. A flag of the narrow use alone says nothing of the wide
 * node elsewhere; nor does one that came from a range which such a flag gave. */
static const Expr *distributed(Context *ctx, const Draft *cast) {
  const Expr *a = cast->operands[0];
  Sign sign = kind_sign(cast->kind);
  ExprList operands = resized_operands(ctx, a, cast->type.width, sign);
  Flags flags = a->flags & flag_of(sign);
  if (flags && expr_has_conditional_flag(ctx, a))
    flags = 0;
  return expr_rebuild(ctx, a, operands.items, flags);
}

static const Expr *extend_quotient(Context *ctx, const Draft *cast) {
  return cast->kind == EXPR_ZEXT && cast->operands[0]->kind == EXPR_UDIV ? distributed(ctx, cast)
                                                                         : NULL;
}

static const Expr *extend_sum(Context *ctx, const Draft *cast) {
  const Expr *a = cast->operands[0];
  return a->kind == EXPR_ADD && expr_has_flag(a, kind_sign(cast->kind)) ? distributed(ctx, cast)
                                                                        : NULL;
}

/* A signed product is taken apart only on the word of its use: LLVM's normal form keeps it whole.
 */
static const Expr *extend_product(Context *ctx, const Draft *cast) {
  const Expr *a = cast->operands[0];
  bool no_wrap = cast->kind == EXPR_ZEXT ? expr_has_flag(a, UNSIGNED) : a->use_flags & FLAG_NSW;
  return a->kind == EXPR_MUL && no_wrap ? distributed(ctx, cast) : NULL;
}

Int carry_free_part(Context *ctx, Int constant, uint32_t zeros) {
  return int_and(&ctx->scratch, constant, int_low_mask(&ctx->scratch, constant.width, zeros));
}

static const Expr *extend_sum_low_bits(Context *ctx, const Draft *cast) {
  const Expr *sum = cast->operands[0];
  if (sum->kind != EXPR_ADD || !expr_is_constant(sum->operands[0]))
    return NULL;
  uint32_t zeros = sum->type.width - 1;
  for (uint32_t i = 1; i < sum->count && zeros; i++) {
    uint32_t own = expr_trailing_zeros(ctx, sum->operands[i]);
    zeros = own < zeros ? own : zeros;
  }
  const Expr *low = expr_constant(ctx, carry_free_part(ctx, sum->operands[0]->value, zeros));
  if (expr_is_zero(low))
    return NULL;
  Sign sign = kind_sign(cast->kind);
  return expr_add(ctx, expr_resize(ctx, low, cast->type.width, sign),
                  expr_resize(ctx, expr_sub(ctx, sum, low, 0), cast->type.width, sign), FLAGS_BOTH);
}

/* 2^k * trunc(x) loses the top k bits of the truncation, and so does a narrower one. */
static const Expr *extend_shifted_truncation(Context *ctx, const Draft *cast) {
  const Expr *product = cast->operands[0];
  if (cast->kind != EXPR_ZEXT || !expr_is_scaled(product))
    return NULL;
  const Expr *power = product->operands[0];
  if (!int_is_power_of_two(power->value) || product->operands[1]->kind != EXPR_TRUNC)
    return NULL;
  uint32_t kept = product->type.width - int_trailing_zeros(power->value);
  const Expr *low = expr_resize(ctx, product->operands[1], kept, UNSIGNED);
  return expr_mul(ctx, expr_resize(ctx, power, cast->type.width, UNSIGNED),
                  expr_resize(ctx, low, cast->type.width, UNSIGNED), FLAG_NUW);
}

static const Expr *extend_non_negative(Context *ctx, const Draft *cast) {
  if (cast->kind != EXPR_SEXT || !expr_is_non_negative(ctx, cast->operands[0]))
    return NULL;
  return expr_resize(ctx, cast->operands[0], cast->type.width, UNSIGNED);
}

static const Expr *extend_extremum(Context *ctx, const Draft *cast) {
  Kind kind = cast->operands[0]->kind;
  bool ordered = kind_is_extremum(kind) || kind == EXPR_UMIN_SEQ;
  return ordered && kind_sign(kind) == kind_sign(cast->kind) ? distributed(ctx, cast) : NULL;
}

static const Fold EXTEND_FOLDS[] = {
    {extend_constant, KIND(CONSTANT), {"extend.constant", "A constant keeps its value."}},
    {extend_extension, KIND(ZEXT) | KIND(SEXT), {"extend.twice", "Two extensions are one."}},
    {extend_lossless_truncation,
     KIND(TRUNC),
     {"extend.lossless-truncation", "A truncation that lost nothing is undone."}},
    {fold_extend_recurrence,
     KIND(REC),
     {"extend.recurrence", "A recurrence that does not wrap is extended operand by operand."}},
    {fold_extend_falling_recurrence,
     KIND(REC),
     {"extend.falling-recurrence",
      "A recurrence that falls without passing zero keeps its signed step."}},
    {fold_extend_recurrence_low_bits,
     KIND(REC),
     {"extend.recurrence-low-bits", "Low bits of the start that no step touches cannot carry."}},
    {extend_remainder,
     KIND(ZEXT) | KIND(ADD),
     {"extend.remainder", "A remainder is the same in a wider type."}},
    {extend_quotient, KIND(UDIV), {"extend.quotient", "A quotient is the same in a wider type."}},
    {extend_sum, KIND(ADD), {"extend.sum", "A sum that does not wrap is extended term by term."}},
    {extend_sum_low_bits,
     KIND(ADD),
     {"extend.sum-low-bits", "Low bits of a constant that no other term touches cannot carry."}},
    {extend_product,
     KIND(MUL),
     {"extend.product", "A product that does not wrap is extended factor by factor."}},
    {extend_shifted_truncation,
     KIND(MUL),
     {"extend.shifted-truncation", "Bits that a shift pushes out may be truncated first."}},
    {extend_non_negative,
     ANY_KIND,
     {"extend.non-negative", "Both extensions agree on a value that is not negative."}},
    {extend_extremum,
     EXTREMUM_KINDS,
     {"extend.extremum", "An extension keeps the order of its own reading."}},
};

const Expr *fold_extension(Context *ctx, const Expr *a, uint32_t width, Sign sign) {
  static const FoldSet set = {EXTEND_FOLDS, COUNT_OF(EXTEND_FOLDS), 2};
  Kind kind = sign == SIGNED ? EXPR_SEXT : EXPR_ZEXT;
  Draft draft = {.kind = kind, .type = integer_type(width), .count = 1, .operands = &a};
  return fold(ctx, &set, &draft);
}
