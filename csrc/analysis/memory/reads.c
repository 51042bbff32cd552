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

static bool is_short_distance(Int bytes) {
  return bytes.width <= INT_WORD_BITS && int_needed_bits(bytes, SIGNED) <= bytes.width / 2;
}

/* Whether the load moves in step with the store, and ahead of it. The load stays in one object, so
 * it cannot come round the address space to where the store has been. */
static bool stays_ahead(State *state, const IrLoop *loop, const IrValue *load,
                        const IrValue *store) {
  const Expr *from = value_expr(state, load->operands[0]);
  const Expr *to = value_expr(state, store->operands[1]);
  Int distance;
  if (load->operands[0]->type != store->operands[1]->type || !expr_is_affine(from) ||
      from->loop != loop_of(state, loop) || !expr_is_nonzero_constant(from->operands[1]) ||
      !expr_constant_difference(state->ctx, from, to, &distance) || !is_short_distance(distance) ||
      !is_short_distance(from->operands[1]->value))
    return false;
  int64_t step = (int64_t)int_low_word(from->operands[1]->value, SIGNED);
  int64_t lead = (int64_t)int_low_word(distance, SIGNED);
  /* A load that comes first sees only the stores of earlier iterations. */
  lead += ir_value_dominates(load, store) ? step : 0;
  int64_t lower_size = (int64_t)type_size(step > 0 ? store->operands[0]->type : load->type);
  return lower_size > 0 && (step > 0 ? lead : -lead) >= lower_size;
}

bool may_feed(State *state, const IrLoop *loop, const IrValue *writer, const IrValue *reader) {
  if (!ir_may_write_memory(writer))
    return false;
  Memory *memory = state_memory(state);
  MemoryAccesses reads = memory_accesses(memory, reader);
  unsigned mode = 0;
  for (uint32_t i = 0; i < reads.count; i++)
    mode |=
        reads.items[i].mode & ACCESS_READS ? memory_mode_on(memory, writer, &reads.items[i]) : 0;
  bool are_plain = is_plain_access(reader) && is_plain_access(writer) &&
                   reader->block->loop == loop && !loop->irreducible;
  return (mode & ACCESS_WRITES) && !(are_plain && stays_ahead(state, loop, reader, writer));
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
