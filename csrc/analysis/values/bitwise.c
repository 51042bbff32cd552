/* Shifts and masks that are arithmetic in disguise. */
#include "analysis/values/bits.h"
#include "analysis/values/signed.h"

static const Expr *power_of_two(Context *ctx, uint32_t width, uint32_t exponent) {
  return expr_constant(ctx, int_power_of_two(&ctx->scratch, width, exponent));
}

/* The amount of a shift by a constant within the width; otherwise the width. */
static uint32_t shift_amount(const IrValue *shift) {
  const Int *amount = constant_operand(shift, 1);
  return amount ? (uint32_t)int_clamped(*amount, amount->width) : shift->type->width;
}

/* Shifting into the sign bit multiplies by a negative number, which nsw alone does not survive. */
static const Expr *left_shift_expr(State *state, const IrValue *value, uint32_t amount) {
  uint32_t width = value->type->width;
  Flags flags = value->flags & FLAGS_BOTH;
  if (flags == FLAG_NSW && amount == width - 1)
    flags = 0;
  return flagged_operation(state, value, EXPR_MUL, value_expr(state, value->operands[0]),
                           power_of_two(state->ctx, width, amount), flags);
}

/* ((x << n) + c) >> m, for n >= m, is the sign extension of (x << (n - m)) + (c >> m). */
static const Expr *signed_shift_expr(State *state, const IrValue *value, uint32_t amount) {
  Context *ctx = state->ctx;
  const IrValue *inner = value->operands[0];
  const Int *added = inner->opcode == IR_ADD ? constant_operand(inner, 1) : NULL;
  inner = added ? inner->operands[0] : inner;
  uint32_t width = value->type->width;
  if (!amount)
    return value_expr(state, value->operands[0]);
  if (inner->opcode != IR_SHL || shift_amount(inner) < amount || shift_amount(inner) == width)
    return signed_operation_expr(state, value);
  uint32_t narrow = width - amount;
  const Expr *e =
      expr_mul(ctx, expr_resize(ctx, value_expr(state, inner->operands[0]), narrow, UNSIGNED),
               power_of_two(ctx, narrow, shift_amount(inner) - amount), 0);
  if (added) {
    Int high = int_resize(&ctx->scratch, int_shift_right(&ctx->scratch, *added, amount, SIGNED),
                          narrow, SIGNED);
    e = expr_add(ctx, e, expr_constant(ctx, high), 0);
  }
  return expr_resize(ctx, e, width, SIGNED);
}

/* The bits from `low` on that a later truncation keeps. A factor's own zeros cancel first. */
static const Expr *shifted_down(Context *ctx, const Expr *e, uint32_t low) {
  uint32_t width = e->type.width;
  if (e->kind != EXPR_MUL || !expr_is_constant(e->operands[0]))
    return expr_udiv(ctx, e, power_of_two(ctx, width, low));
  uint32_t zeros = int_trailing_zeros(e->operands[0]->value);
  zeros = zeros < low ? zeros : low;
  ExprList factors = list_without(ctx, e->operands, e->count, 0);
  list_push(
      ctx, &factors,
      expr_constant(ctx, int_shift_right(&ctx->scratch, e->operands[0]->value, zeros, UNSIGNED)));
  return expr_udiv(ctx, expr_product(ctx, factors.items, factors.count, e->flags & FLAG_NUW),
                   power_of_two(ctx, width, low - zeros));
}

/* A mask with no holes, but where the operand has zeros anyway, cuts out a field. */
static const Expr *mask_expr(State *state, const IrValue *operand, Int mask) {
  Context *ctx = state->ctx;
  Arena *arena = &ctx->scratch;
  if (int_is_zero(mask) || int_is_all_ones(mask))
    return int_is_zero(mask) ? expr_constant(ctx, mask) : value_expr(state, operand);
  uint32_t low = int_trailing_zeros(mask);
  uint32_t size = mask.width - low - int_leading_zeros(mask);
  Int field = int_shift_left(arena, int_low_mask(arena, mask.width, size), low);
  if (size == mask.width ||
      (!int_equal(field, mask) &&
       !int_equal(field, int_and(arena, field,
                                 int_or(arena, mask, value_bits(state, operand).bits.zeros)))))
    return NULL;
  const Expr *bits =
      expr_resize(ctx, shifted_down(ctx, value_expr(state, operand), low), size, UNSIGNED);
  return expr_mul(ctx, expr_resize(ctx, bits, mask.width, UNSIGNED),
                  power_of_two(ctx, mask.width, low), 0);
}

/* Flipping all the bits of a zero-extended field, or its top one, is arithmetic on the field. */
static const Expr *flip_expr(State *state, const IrValue *operand, Int flips) {
  Context *ctx = state->ctx;
  const Expr *e = value_expr(state, operand);
  if (int_is_all_ones(flips))
    return expr_not(ctx, e);
  if (operand->opcode != IR_AND || e->kind != EXPR_ZEXT ||
      int_needed_bits(flips, UNSIGNED) != e->operands[0]->type.width)
    return NULL;
  const Expr *field = e->operands[0];
  Int narrow = int_resize(&ctx->scratch, flips, field->type.width, UNSIGNED);
  if (int_is_all_ones(narrow))
    return expr_resize(ctx, expr_not(ctx, field), flips.width, UNSIGNED);
  if (int_is_lowest(narrow, SIGNED))
    return expr_resize(ctx, expr_add(ctx, field, expr_constant(ctx, narrow), 0), flips.width,
                       UNSIGNED);
  return NULL;
}

static const Expr *shift_expr(State *state, const IrValue *value) {
  uint32_t amount = shift_amount(value);
  if (amount == value->type->width)
    return shift_by_counter_expr(state, value);
  if (value->opcode == IR_SHL)
    return left_shift_expr(state, value, amount);
  if (value->opcode == IR_ASHR)
    return signed_shift_expr(state, value, amount);
  return expr_udiv(state->ctx, value_expr(state, value->operands[0]),
                   power_of_two(state->ctx, value->type->width, amount));
}

const Expr *bitwise_expr(State *state, const IrValue *value) {
  if (value->opcode <= IR_ASHR)
    return shift_expr(state, value);
  int side = constant_operand(value, 1) == NULL;
  const Int *constant = constant_operand(value, !side);
  if (constant && value->opcode != IR_OR)
    return (value->opcode == IR_AND ? mask_expr : flip_expr)(state, value->operands[side],
                                                             *constant);
  if (value->type->width != 1)
    return NULL;
  return (value->opcode == IR_AND ? expr_min
                                  : expr_max)(state->ctx, value_expr(state, value->operands[0]),
                                              value_expr(state, value->operands[1]), UNSIGNED);
}
