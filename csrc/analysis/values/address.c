/* getelementptr: a base plus scaled indices. */
#include "analysis/values/values.h"

/* A part of the offset shares its flags with its twins if the instruction runs wherever it is
 * defined. */
static const Expr *establish_part(State *state, const IrValue *gep, const Expr *e, Flags flags) {
  return e->flags && node_flags(state, gep, flags, e->position) && may_vouch_for(state, gep, e)
             ? establish_flags(state, e, e->flags)
             : e;
}

static const Expr *index_expr(State *state, const IrValue *index, uint32_t width) {
  Context *ctx = state->ctx;
  return index->kind == IR_INTEGER
             ? expr_constant(ctx, int_resize(&ctx->scratch, index->integer, width, SIGNED))
             : resized_operand(state, index, width, SIGNED);
}

/* What one index adds. `count` is the index, where the step is scaled by it. */
static const Expr *term_expr(State *state, const IrValue *gep, IrAddressStep step,
                             const Expr *count, Flags flags) {
  Context *ctx = state->ctx;
  Int bytes = int_from(&ctx->scratch, gep->type->index_width, step.bytes);
  if (count && expr_is_constant(count) && !step.scalable)
    return expr_constant(ctx, int_mul(&ctx->scratch, bytes, count->value));
  const Expr *term = expr_constant(ctx, bytes);
  if (step.scalable)
    term = expr_mul(ctx, term, expr_vscale(ctx, bytes.width), 0);
  if (!count)
    return term;
  Flags held = node_flags(state, gep, flags, count->position);
  return establish_part(state, gep, expr_is_one(term) ? count : expr_mul(ctx, count, term, held),
                        held);
}

static const Expr *offset_expr(State *state, const IrValue *gep, uint32_t width, Flags flags) {
  Context *ctx = state->ctx;
  const Expr *few[FEW_OPERANDS];
  ExprList terms = {few, 0, FEW_OPERANDS};
  const IrType *type = NULL;
  Position scope = 0;
  for (uint32_t i = 1; i < gep->operand_count; i++) {
    IrAddressStep step = ir_address_step(gep, i, &type);
    const Expr *count = step.scaled ? index_expr(state, gep->operands[i], width) : NULL;
    const Expr *term = term_expr(state, gep, step, count, flags);
    scope = count && count->position > scope ? count->position : scope;
    if (!expr_is_zero(term) || i + 1 == gep->operand_count)
      list_push(ctx, &terms, term);
  }
  Flags held = node_flags(state, gep, flags, scope);
  return establish_part(state, gep, expr_sum(ctx, terms.items, terms.count, held), held);
}

/* nusw keeps the offset from wrapping as a signed number, and the address as an unsigned one. */
const Expr *address_expr(State *state, const IrValue *gep) {
  Context *ctx = state->ctx;
  for (uint32_t i = 0; i < gep->operand_count; i++)
    if (!analysis_models(gep->operands[i]->type))
      return NULL;
  const Expr *base = value_expr(state, gep->operands[0]);
  if (gep->operand_count == 1)
    return base;
  Flags flags = (gep->flags & IR_NUW ? FLAG_NUW : 0) | (gep->flags & IR_NUSW ? FLAG_NSW : 0);
  const Expr *offset = offset_expr(state, gep, base->type.width, flags);
  if (flags == FLAG_NSW && expr_is_non_negative(ctx, offset))
    flags |= FLAG_NUW;
  return flagged_operation(state, gep, EXPR_ADD, base, offset, flags & FLAG_NUW);
}
