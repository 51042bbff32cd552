/* What a phi's next value is computed from. */
#include "analysis/loops/update.h"

static const bool ANSWERS[] = {false, true};

static bool holds_within(Chain *chain, const IrValue *value, uint32_t depth) {
  Context *ctx = chain->state->ctx;
  const IrBlock *header = chain->phi->block;
  if (value == chain->phi)
    return true;
  if (!ir_loop_defines(header->loop, value) || value->opcode == IR_LOAD ||
      (value->opcode == IR_PHI && value->block == header))
    return false;
  const bool *known = map_get(&chain->holds, value);
  if (known || AT_LIMIT(ctx, max_cases, depth) ||
      AT_LIMIT(ctx, max_proof_steps, chain->holds.count))
    return known && *known;
  map_put(&ctx->scratch, &chain->holds, value, &ANSWERS[false]);
  bool holds = false;
  /* An inner loop's phi is in the chain if its start is. */
  for (uint32_t i = 0; i < value->operand_count && !holds; i++)
    if (value->opcode != IR_PHI || value->incoming[i]->order < value->block->order)
      holds = holds_within(chain, value->operands[i], depth + 1);
  map_put(&ctx->scratch, &chain->holds, value, &ANSWERS[holds]);
  return holds;
}

bool chain_holds(Chain *chain, const IrValue *value) {
  return holds_within(chain, value, 0);
}

/* A join or an inner loop may depend on the phi through a branch. */
bool forgets_itself(State *state, const IrValue *phi) {
  Context *ctx = state->ctx;
  VECTOR(const IrValue *) pending = {0};
  Map seen = {0};
  VECTOR_PUSH(&ctx->scratch, &pending, phi);
  while (pending.count) {
    const IrValue *value = pending.items[--pending.count];
    for (uint32_t i = 0; i < value->operand_count; i++) {
      const IrValue *operand = value->operands[i];
      if (!ir_loop_defines(phi->block->loop, operand) || map_get(&seen, operand))
        continue;
      if (operand == phi || (operand->opcode == IR_PHI && operand->block != phi->block) ||
          AT_LIMIT(ctx, max_cases, seen.count))
        return false;
      map_put(&ctx->scratch, &seen, operand, operand);
      VECTOR_PUSH(&ctx->scratch, &pending, operand);
    }
  }
  return true;
}
