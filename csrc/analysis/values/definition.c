/* What opaque values are in the extended forms. The solver asks only where it is otherwise stuck.
 */
#include "analysis/guards/guards.h"
#include "analysis/values/join.h"
#include "analysis/values/signed.h"

static const Expr *power_of_two(Context *ctx, const Expr *exponent) {
  return expr_pow(ctx, expr_like(ctx, exponent, 2), exponent);
}

/* The e of a value that is 2^e, or null. */
static const Expr *exponent_of(State *state, const IrValue *value) {
  bool shifts_one = value->opcode == IR_SHL && constant_operand(value, 0) &&
                    int_is_one(value->operands[0]->integer);
  return shifts_one ? value_expr(state, value->operands[1]) : NULL;
}

static const Expr *conjunction_definition(State *state, const IrValue *value) {
  Context *ctx = state->ctx;
  for (int i = 0; i < 2; i++) {
    const Expr *x = value_expr(state, value->operands[i]);
    const Expr *other = value_expr(state, value->operands[!i]);
    const Expr *lowest_bit = power_of_two(ctx, expr_bit_function(ctx, EXPR_CTTZ, x));
    if (expr_same(other, expr_offset(ctx, x, -1)))
      return expr_sub(ctx, x, lowest_bit, 0);
    if (expr_same(other, expr_negate(ctx, x)))
      return lowest_bit;
    const Expr *exponent = exponent_of(state, value->operands[!i]);
    if (!exponent)
      continue;
    const Expr *bit = expr_resize(ctx, expr_udiv(ctx, x, power_of_two(ctx, exponent)), 1, UNSIGNED);
    return expr_select(ctx, condition_versus_zero(ctx, CMP_NE, bit),
                       expr_max(ctx, power_of_two(ctx, exponent), expr_like(ctx, x, 1), UNSIGNED),
                       expr_like(ctx, x, 0));
  }
  return NULL;
}

/* x | m, for a mask of low bits, is x with those bits cleared, plus m. */
static const Expr *disjunction_definition(Context *ctx, const Expr *x, const Expr *mask) {
  if (!expr_is_constant(mask) || int_is_all_ones(mask->value) ||
      !int_is_power_of_two(int_offset(&ctx->scratch, mask->value, 1)))
    return NULL;
  return expr_add(ctx, expr_sub(ctx, x, expr_urem(ctx, x, expr_offset(ctx, mask, 1)), 0), mask, 0);
}

/* Flipping a run of bits m replaces the field f = x & m by m - f. */
static const Expr *flip_definition(Context *ctx, const Expr *x, const Expr *mask) {
  Arena *arena = &ctx->scratch;
  if (!expr_is_constant(mask) || expr_is_zero(mask))
    return NULL;
  uint32_t low = int_trailing_zeros(mask->value);
  Int run = int_offset(arena, int_shift_right(arena, mask->value, low, UNSIGNED), 1);
  if (!int_is_power_of_two(run))
    return NULL;
  if (!low && expr_plainly(ctx, CMP_ULE, x, mask))
    return expr_sub(ctx, mask, x, 0);
  const Expr *unit = expr_constant(ctx, int_power_of_two(arena, run.width, low));
  const Expr *field =
      expr_mul(ctx, expr_urem(ctx, expr_udiv(ctx, x, unit), expr_constant(ctx, run)), unit, 0);
  return expr_add(ctx, expr_sub(ctx, x, field, 0), expr_sub(ctx, mask, field, 0), 0);
}

/* On 0 and 1, the bitwise operators are the logical ones. */
static const Expr *truth_definition(Context *ctx, IrOpcode opcode, const Expr *a, const Expr *b) {
  const Expr *first = condition_versus_zero(ctx, CMP_NE, a);
  return opcode == IR_AND ? expr_select(ctx, first, b, expr_like(ctx, a, 0))
                          : expr_select(ctx, first, expr_like(ctx, a, 1), b);
}

static const Expr *binary_definition(State *state, const IrValue *value) {
  Context *ctx = state->ctx;
  const Expr *a = value_expr(state, value->operands[0]);
  const Expr *b = value_expr(state, value->operands[1]);
  if (a->type.width < 2)
    return NULL;
  const Expr *one = expr_like(ctx, a, 1);
  if ((value->opcode == IR_AND || value->opcode == IR_OR) && expr_plainly(ctx, CMP_ULE, a, one) &&
      expr_plainly(ctx, CMP_ULE, b, one))
    return truth_definition(ctx, value->opcode, a, b);
  switch (value->opcode) {
  case IR_SHL: return expr_mul(ctx, a, power_of_two(ctx, b), 0);
  case IR_LSHR: return expr_udiv(ctx, a, power_of_two(ctx, b));
  case IR_ASHR:
  case IR_SDIV:
  case IR_SREM: return signed_operation_definition(state, value);
  case IR_AND: return conjunction_definition(state, value);
  case IR_OR: return disjunction_definition(ctx, a, b);
  case IR_XOR: return flip_definition(ctx, a, b);
  default: return NULL;
  }
}

_Static_assert(IR_CTLZ - IR_CTPOP == EXPR_CTLZ - EXPR_CTPOP &&
                   IR_CTTZ - IR_CTPOP == EXPR_CTTZ - EXPR_CTPOP,
               "the bit counts are in one order");

static const Expr *definition_of(State *state, const Symbol *symbol) {
  Context *ctx = state->ctx;
  const IrValue *value = symbol->origin;
  if (!value || value->kind != IR_INSTRUCTION || !value->block->reachable)
    return NULL;
  if (ir_is_integer_binary(value))
    return binary_definition(state, value);
  if (value->opcode == IR_PHI && value->operand_count > 2)
    return join_definition(state, value);
  IrIntrinsic intrinsic = ir_intrinsic(value);
  if (intrinsic >= IR_CTPOP && intrinsic <= IR_CTTZ)
    return expr_bit_function(ctx, (Kind)(EXPR_CTPOP + intrinsic - IR_CTPOP),
                             value_expr(state, value->operands[0]));
  const Expr *yes = condition_constant(ctx, true);
  const Expr *no = condition_constant(ctx, false);
  Selection selection = {.condition = value};
  if (match_selection(value, &selection) && analysis_models(selection.condition->type)) {
    yes = value_expr(state, selection.then);
    no = value_expr(state, selection.otherwise);
  } else if (value->opcode != IR_ICMP && !overflow_source(value, 1)) {
    return NULL;
  }
  const Expr *condition =
      expr_without_use_flags(ctx, value_condition(state, selection.condition, value->block->loop));
  return expr_contains(ctx, condition, symbol->node) ? NULL : expr_select(ctx, condition, yes, no);
}

const Expr *symbol_definition(Program *program, const Symbol *symbol) {
  State *state = (State *)program;
  uint32_t readings = state->undef_readings;
  const Expr *definition = definition_of(state, symbol);
  return state->undef_readings == readings ? definition : NULL;
}
