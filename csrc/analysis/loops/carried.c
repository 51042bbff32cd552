/* Gives each phi of a header the most exact class that is known of it. */
#include "analysis/loops/phi.h"
#include "analysis/loops/update.h"
#include "analysis/values/values.h"

static VariableClass class_of_formula(const Expr *formula, const Loop *loop) {
  if (expr_precedes(formula, loop))
    return CLASS_INVARIANT;
  if (formula->kind != EXPR_REC || formula->loop != loop)
    return CLASS_NONE;
  return expr_is_affine(formula) ? CLASS_AFFINE : CLASS_POLYNOMIAL;
}

static const Expr *input_of(State *state, const IrValue *phi, bool from_inside) {
  const IrValue *input = phi_input(phi, from_inside);
  return input ? value_expr(state, input) : NULL;
}

static void describe_modelled(State *state, Carried *carried) {
  const IrValue *phi = carried->phi;
  const Loop *loop = loop_of(state, phi->block->loop);
  const Expr *e = value_expr(state, phi);
  bool opaque = stays_opaque(state, phi);
  const Variable *variable = opaque ? loop_variable(loop, e) : NULL;
  carried->start = variable ? variable->start : input_of(state, phi, false);
  carried->next = input_of(state, phi, true);
  carried->formula = variable ? variable->closed_form : opaque ? NULL : e;
  VariableClass class = carried->formula ? class_of_formula(carried->formula, loop) : CLASS_NONE;
  carried->recognised = variable && !class ? variable->recognised : (Recognition){.class = class};
  if (opaque && !class)
    carried->monotonicity = monotonicity_of(state, phi);
}

/* Counting under a condition is known as a monotonic variable, and summing data as a reduction. */
static VariableClass class_without_formula(State *state, const Carried *carried) {
  const Reduction *reduction = &carried->reduction;
  if (carried->counter.known)
    return CLASS_AFFINE;
  if (phi_input(carried->phi, true) == carried->phi)
    return CLASS_INVARIANT;
  if (carried->monotonicity.known && (!reduction->reducer || reduction->only_counts))
    return CLASS_MONOTONIC;
  if (reduction->reducer)
    return CLASS_REDUCTION;
  return forgets_itself(state, carried->phi) ? CLASS_WRAP_AROUND : CLASS_NONE;
}

const Carried *analysis_carried(Analysis *analysis, const IrLoop *loop) {
  State *state = analysis->state;
  Carried *all = ARENA_ARRAY(&state->ctx->scratch, Carried, loop->header->phi_count);
  const uint32_t *uses = count_uses(state, loop);
  for (uint32_t i = 0; i < loop->header->phi_count; i++) {
    Carried *carried = &all[i];
    carried->phi = loop->header->instructions.items[i];
    host_poll(state->ctx->arena.host);
    if (analysis_models(carried->phi->type))
      describe_modelled(state, carried);
    else
      carried->counter = float_counter_of(state, carried->phi);
    carried->reduction = reduction_of(state, carried->phi, uses);
    if (!carried->recognised.class)
      carried->recognised.class = class_without_formula(state, carried);
  }
  return all;
}
