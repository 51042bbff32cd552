/* The values of loads, and what the other files here share. */
#include "analysis/memory/memory.h"
#include "analysis/values/values.h"

static const Rule KNOWN_CONTENTS = {"memory.known",
                                    "Nothing changes what {place} reads since it was {result}."};

const Expr *replaced_read_expr(State *state, const IrValue *value) {
  const IrCopiedValue *copied = state->function->source ? ir_copied(value) : NULL;
  if (copied && !copied->equal && copied->is_limited)
    limit_reached(state->ctx, LIMIT_max_memory_steps);
  if (!copied || !copied->equal)
    return NULL;
  const IrValue *equal = ir_replacement(value);
  const Expr *e = value_expr(state, equal);
  if (equal->kind == IR_INSTRUCTION) {
    slot_of(state, value)->use_flags = slot_of(state, equal)->use_flags;
    if (equal->flags & IR_ADDED && equal->opcode == IR_PHI)
      explain_cite(state->ctx, slot_of(state, equal)->derivation);
  }
  explain_fact(state->ctx, (Claim){.rule = &KNOWN_CONTENTS, .result = e, .place = value});
  return e;
}

Memory *state_memory(State *state) {
  Context *ctx = state->ctx;
  if (!state->identities.memory)
    state->identities.memory = memory_new(&ctx->arena, state->function,
                                          module_effects(&ctx->scratch, state->function->module));
  return state->identities.memory;
}

bool follows_all_exits(const IrLoop *loop, const IrBlock *block) {
  for (uint32_t i = 0; i < loop->exiting.count; i++) {
    const IrBlock *exiting = loop->exiting.items[i];
    if (exiting == block || exiting->loop != loop || !ir_dominates(exiting, block))
      return false;
  }
  return !loop->irreducible;
}

void add_premise(Context *ctx, Count *count, Claim premise) {
  const Step *step = count->derivation;
  if (!step)
    return;
  ExplainMark mark = explain_mark(ctx);
  for (uint32_t i = 0; i < step->premise_count; i++)
    explain_cite(ctx, step->premises[i]);
  explain_fact(ctx, premise);
  count->derivation = explain(ctx, mark, step->claim);
  explain_abandon(ctx, mark);
}
