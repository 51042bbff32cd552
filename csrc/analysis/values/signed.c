#include "analysis/values/signed.h"
#include "expr/signed.h"

static const Expr *signed_operation(Context *ctx, IrOpcode opcode, const Expr *a, const Expr *b) {
  /* The formula reads its operands more than once, and each reading of undef may differ. */
  if ((a->traits | b->traits) & HAS_UNDEFINED || expr_is_zero(b) || a->type.width < 2)
    return NULL;
  return (opcode == IR_SDIV ? expr_sdiv : opcode == IR_SREM ? expr_srem : expr_ashr)(ctx, a, b);
}

const Expr *signed_operation_formula(State *state, const IrValue *value) {
  return signed_operation(state->ctx, value->opcode, value_use(state, value->operands[0]),
                          value_expr(state, value->operands[1]));
}

/* No flag of a sum can say that `high - low` does not wrap, so it is divided in a wider type. */
static const Expr *of_whole_difference(State *state, const IrValue *value, const Expr *b) {
  Context *ctx = state->ctx;
  const IrValue *difference = value->operands[0];
  uint32_t width = b->type.width + 1;
  const Expr *left = resized_operand(state, difference->operands[0], width, SIGNED);
  const Expr *right = resized_operand(state, difference->operands[1], width, SIGNED);
  const Expr *wide = signed_operation(ctx, value->opcode, expr_sub(ctx, left, right, 0),
                                      expr_resize(ctx, b, width, SIGNED));
  return wide ? expr_resize(ctx, wide, b->type.width, SIGNED) : NULL;
}

const Expr *signed_operation_definition(State *state, const IrValue *value) {
  const IrValue *left = value->operands[0];
  const Expr *b = value_expr(state, value->operands[1]);
  bool by_constant = expr_is_constant(b) && !int_is_negative(b->value);
  if (!state->extended)
    return by_constant ? signed_operation(state->ctx, value->opcode, value_expr(state, left), b)
                       : NULL;
  bool loses_flag = left->opcode == IR_SUB && (left->flags & IR_NSW) &&
                    !expr_has_flag(value_use(state, left), SIGNED) &&
                    b->type.width < INT_WIDTH_LIMIT;
  return by_constant && loses_flag ? of_whole_difference(state, value, b)
                                   : signed_operation_formula(state, value);
}

/* Whether it changes through the recurrences of the instruction's loop alone, if at all. */
static bool is_computable(State *state, const IrValue *value, const Expr *e) {
  const Loop *loop = value->kind == IR_INSTRUCTION ? loop_of(state, value->block->loop) : NULL;
  return !loop || expr_disposition(state->ctx, e, loop) != DISPOSITION_VARIANT;
}

const Expr *signed_operation_expr(State *state, const IrValue *value) {
  Context *ctx = state->ctx;
  if (!state->extended)
    return NULL;
  const Expr *a = value_expr(state, value->operands[0]);
  const Expr *b = value_expr(state, value->operands[1]);
  bool has_few_cases =
      expr_is_constant(b) || expr_is_non_negative(ctx, a) || expr_is_non_negative(ctx, b);
  return has_few_cases && is_computable(state, value, a) && is_computable(state, value, b) &&
                 !AT_SHARE(ctx, max_value_size, 8, a->size)
             ? signed_operation(ctx, value->opcode, a, b)
             : NULL;
}

const Expr *shift_by_counter_expr(State *state, const IrValue *shift) {
  Context *ctx = state->ctx;
  if (!state->extended || shift->opcode != IR_SHL || shift->type->width < 2)
    return NULL;
  const Expr *amount = value_expr(state, shift->operands[1]);
  const Expr *power =
      expr_is_affine(amount) ? expr_pow(ctx, expr_like(ctx, amount, 2), amount) : NULL;
  return power && power->kind == EXPR_GEOMETRIC
             ? expr_mul(ctx, value_expr(state, shift->operands[0]), power, 0)
             : NULL;
}
