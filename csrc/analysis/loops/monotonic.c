/* Phis that only rise, or only fall. The update is followed backwards to the phi: each instruction
 * on the way has to move its operand in one direction, by a flag or by a proof. */
#include "analysis/guards/guards.h"
#include "analysis/loops/update.h"
#include "analysis/values/values.h"
#include "ir/poison.h"

/* How a value stands to the phi, in the direction that is being tried. */
typedef enum Lead { LEAD_UNKNOWN, LEAD_WEAK, LEAD_STRICT } Lead;

typedef struct Trial {
  Chain *chain;
  Map *on_edges; /* a phi's input -> Knowledge; trials of one phi share it */
  Sign sign;
  bool rises;
  bool quick;     /* by flags and ranges alone */
  Map inner_phis; /* that are supposed to lead, while their own updates are followed */
  uint32_t steps;
} Trial;

static Lead lead_of(Trial *trial, const IrValue *value, Knowledge *knowledge);

static Lead weaker(Lead a, Lead b) {
  return a < b ? a : b;
}

static Comparison comparison_for(const Trial *trial, Lead lead) {
  Comparison weak = comparison_with_sign(trial->rises ? CMP_UGE : CMP_ULE, trial->sign);
  return lead == LEAD_STRICT ? comparison_strict(weak) : weak;
}

/* Only a value that is not poison needs to lead, so `e` is a witness. */
static bool shows(const Trial *trial, Knowledge *knowledge, Lead lead, const Expr *e,
                  const Expr *base) {
  Comparison comparison = comparison_for(trial, lead);
  Context *ctx = trial->chain->state->ctx;
  return trial->quick ? expr_plainly(ctx, comparison, expr_address(ctx, e), expr_address(ctx, base))
                      : prove(knowledge_with_witnesses(knowledge, &e, 1), comparison, e, base);
}

static Lead proved_lead(const Trial *trial, Knowledge *knowledge, const Expr *e, const Expr *base) {
  if (!shows(trial, knowledge, LEAD_WEAK, e, base))
    return LEAD_UNKNOWN;
  return shows(trial, knowledge, LEAD_STRICT, e, base) ? LEAD_STRICT : LEAD_WEAK;
}

/* What adding or subtracting the amount does, where that does not wrap. */
static Lead lead_by_amount(const Trial *trial, Knowledge *knowledge, const Expr *amount,
                           bool subtracts, Sign sign) {
  Trial of_amount = {trial->chain, trial->on_edges, sign, trial->rises != subtracts,
                     .quick = trial->quick};
  return proved_lead(&of_amount, knowledge, amount, expr_like(trial->chain->state->ctx, amount, 0));
}

/* A step within an object does not pass either end of the address space. */
static Lead lead_by_offset(const Trial *trial, const IrValue *gep, Knowledge *knowledge) {
  State *state = trial->chain->state;
  if (trial->sign == SIGNED || !(gep->flags & (IR_NUW | IR_NUSW)) || gep->operand_count != 2)
    return LEAD_UNKNOWN;
  const IrType *type = NULL;
  const IrValue *index = gep->operands[1];
  IrAddressStep step = ir_address_step(gep, 1, &type);
  if (!analysis_models(index->type) || index->type->width > gep->type->index_width || !step.bytes ||
      !ir_step_is_whole(gep, step))
    return LEAD_UNKNOWN;
  return lead_by_amount(trial, knowledge, value_expr(state, index), false,
                        gep->flags & IR_NUW ? UNSIGNED : SIGNED);
}

/* How the instruction stands to the operand that it moves. */
static Lead lead_over_operand(const Trial *trial, const IrValue *value, const IrValue *moved,
                              Knowledge *knowledge) {
  State *state = trial->chain->state;
  Arithmetic arithmetic;
  Lead lead = LEAD_UNKNOWN;
  if (value->opcode == IR_GETELEMENTPTR && moved == value->operands[0])
    lead = lead_by_offset(trial, value, knowledge);
  else if (match_arithmetic(value, &arithmetic) && (arithmetic.flags & flag_of(trial->sign)) &&
           (arithmetic.opcode == IR_ADD ||
            (arithmetic.opcode == IR_SUB && moved == arithmetic.left)))
    lead = lead_by_amount(
        trial, knowledge,
        value_expr(state, moved == arithmetic.left ? arithmetic.right : arithmetic.left),
        arithmetic.opcode == IR_SUB, trial->sign);
  else if (trial->sign == UNSIGNED && value->opcode == (trial->rises ? IR_OR : IR_AND))
    lead = LEAD_WEAK;
  return lead ? lead
              : proved_lead(trial, knowledge, value_expr(state, value), value_expr(state, moved));
}

/* An operand leads only where it is not poison, so the result has to vouch for it. */
static Lead lead_of_operation(Trial *trial, const IrValue *value, Knowledge *knowledge) {
  for (uint32_t i = 0; i < value->operand_count && i < 2; i++) {
    const IrValue *moved = value->operands[i];
    IrPoisonEffect effect = ir_poison_effect(value, i);
    bool vouches = effect == IR_POISON_PROPAGATES || effect == IR_POISON_UNDEFINED;
    if (moved->type != value->type || !vouches || !chain_holds(trial->chain, moved))
      continue;
    Lead own = lead_over_operand(trial, value, moved, knowledge);
    Lead earlier = own ? lead_of(trial, moved, knowledge) : LEAD_UNKNOWN;
    if (earlier)
      return own > earlier ? own : earlier;
  }
  return LEAD_UNKNOWN;
}

/* Null in a quick trial. */
static Knowledge *knowledge_on_edge(const Trial *trial, const IrValue *phi, uint32_t input) {
  State *state = trial->chain->state;
  Knowledge *knowledge = (Knowledge *)map_get(trial->on_edges, &phi->operands[input]);
  if (!knowledge && !trial->quick) {
    knowledge = knowledge_new(state->ctx, edge_guards(state, phi->incoming[input], phi->block));
    map_put(&state->ctx->scratch, trial->on_edges, &phi->operands[input], knowledge);
  }
  return knowledge;
}

static Lead lead_of_inputs(Trial *trial, const IrValue *phi) {
  Lead lead = LEAD_STRICT;
  for (uint32_t i = 0; i < phi->operand_count && lead; i++) {
    if (!phi->incoming[i]->reachable || (phi == trial->chain->phi && !comes_round(phi, i)))
      continue;
    lead = weaker(lead, lead_of(trial, phi->operands[i], knowledge_on_edge(trial, phi, i)));
  }
  return lead;
}

/* By induction, an inner loop's phi leads if its inputs do, supposing that it has so far. */
static Lead lead_of_phi(Trial *trial, const IrValue *phi) {
  Arena *arena = &trial->chain->state->ctx->scratch;
  if (map_get(&trial->inner_phis, phi) == phi)
    return LEAD_WEAK;
  map_put(arena, &trial->inner_phis, phi, phi);
  Lead lead = lead_of_inputs(trial, phi);
  map_put(arena, &trial->inner_phis, phi, trial);
  return lead;
}

static Lead lead_of_select(Trial *trial, const IrValue *select, Knowledge *knowledge) {
  State *state = trial->chain->state;
  const Expr *condition =
      trial->quick
          ? NULL
          : expr_without_use_flags(state->ctx, value_condition(state, select->operands[0], NULL));
  Lead lead = LEAD_STRICT;
  for (uint32_t i = 1; i <= 2 && lead; i++) {
    Knowledge *side =
        !condition
            ? knowledge
            : knowledge_with(knowledge, i == 1 ? condition : condition_not(state->ctx, condition));
    lead = weaker(lead, lead_of(trial, select->operands[i], side));
  }
  return lead;
}

static Lead lead_of(Trial *trial, const IrValue *value, Knowledge *knowledge) {
  State *state = trial->chain->state;
  const IrValue *phi = trial->chain->phi;
  if (value == phi)
    return LEAD_WEAK;
  if (AT_LIMIT(state->ctx, max_cases, trial->steps++))
    return LEAD_UNKNOWN;
  Lead lead = LEAD_UNKNOWN;
  if (chain_holds(trial->chain, value))
    lead = value->opcode == IR_PHI      ? lead_of_phi(trial, value)
           : value->opcode == IR_SELECT ? lead_of_select(trial, value, knowledge)
                                        : lead_of_operation(trial, value, knowledge);
  if (lead || trial->quick)
    return lead;
  const Expr *e =
      expr_unfold(state->ctx, value_expr(state, value), loop_of(state, phi->block->loop));
  return proved_lead(trial, knowledge, e, value_expr(state, phi));
}

static Monotonicity direction_of(Chain *chain, Map *on_edges, Sign sign, bool quick) {
  for (int falls = 0; falls < 2; falls++) {
    Trial trial = {chain, on_edges, sign, .rises = !falls, .quick = quick};
    Lead lead = lead_of_inputs(&trial, chain->phi);
    if (lead)
      return (Monotonicity){true, comparison_for(&trial, lead)};
  }
  return (Monotonicity){0};
}

Monotonicity monotonicity_in(State *state, const IrValue *phi, Sign sign, bool quick) {
  return direction_of(&(Chain){.state = state, .phi = phi}, &(Map){0}, sign, quick);
}

Monotonicity monotonicity_of(State *state, const IrValue *phi) {
  Chain chain = {.state = state, .phi = phi};
  Map on_edges = {0};
  Monotonicity as_signed =
      ir_is_pointer(phi->type) ? (Monotonicity){0} : direction_of(&chain, &on_edges, SIGNED, false);
  return as_signed.known ? as_signed : direction_of(&chain, &on_edges, UNSIGNED, false);
}
