/* Each use of undef has a value of its own, and so has each use of what is computed from it. */
#include "analysis/values/values.h"
#include "ir/poison.h"
#include "memory/objects.h"

static bool is_undef_constant(const IrValue *value) {
  return value->kind != IR_POISON && is_indefinite_constant(value);
}

static bool reads_undef_constant(const IrValue *value) {
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (is_undef_constant(value->operands[i]))
      return true;
  return false;
}

static const bool *find_holders(State *state) {
  const IrValues *values = &state->function->values;
  bool *holds = ARENA_ARRAY(&state->arena, bool, values->count);
  VECTOR(const IrValue *) pending = {0};
  for (uint32_t i = state->function->argument_count; i < values->count; i++)
    if (reads_undef_constant(values->items[i]))
      VECTOR_PUSH(&state->ctx->scratch, &pending, values->items[i]);
  while (pending.count) {
    const IrValue *value = pending.items[--pending.count];
    if (holds[value->index] || value->opcode == IR_LOAD || ir_is_never_poison(value))
      continue;
    holds[value->index] = true;
    IrValues users = ir_users(value);
    for (uint32_t i = 0; i < users.count; i++)
      VECTOR_PUSH(&state->ctx->scratch, &pending, users.items[i]);
  }
  return holds;
}

bool may_hold_undef(State *state, const IrValue *value) {
  if (!ir_is_local(value))
    return is_undef_constant(value);
  if (!state->holds_undef)
    state->holds_undef = find_holders(state);
  return state->holds_undef[value->index];
}
