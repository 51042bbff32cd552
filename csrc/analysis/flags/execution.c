/* What is sure to run, and where poison is sure to be undefined behaviour. A flag of the IR only
 * makes poison; it becomes a fact where that poison could not go unpunished. */
#include "analysis/flags/flags.h"
#include "analysis/guards/guards.h"
#include "analysis/values/bits.h"
#include "analysis/values/values.h"

static Position first_position(const State *state, const IrBlock *block) {
  return slot_of(state, block->instructions.items[0])->position;
}

/* Follows unconditional branches, but no backedge, through at most that many blocks. */
static bool reaches(const State *state, Position from, const IrValue *instruction,
                    uint32_t blocks) {
  Position target = slot_of(state, instruction)->position;
  const IrBlock *block = state->by_position[from ? from : 1]->block;
  for (Position next = from + 1; next <= target; next = first_position(state, block)) {
    Position end = first_position(state, block) + block->instructions.count;
    if (block == instruction->block)
      return state->next_barrier[next] >= target;
    if (!--blocks || next >= end || state->next_barrier[next] < end ||
        block->successors.count != 1 || block->successors.items[0]->order <= block->order)
      return false;
    block = block->successors.items[0];
  }
  return from == target;
}

bool runs_after(const State *state, Position from, const IrValue *instruction) {
  const IrLoop *loop = instruction->block->loop;
  return from <= slot_of(state, instruction)->position &&
         reaches(state, from, instruction, loop && loop->header == instruction->block ? 2 : 1);
}

static bool is_undefined_if_poison(const State *state, const IrValue *user, uint32_t index) {
  IrPoisonEffect effect = ir_poison_effect(user, index);
  return effect == IR_POISON_UNDEFINED ||
         (effect == IR_POISON_PROPAGATES &&
          (slot_of(state, user)->undefined_if_poison & UNDEFINED_AT_ONCE));
}

/* By index. This is the first look at the function since its module was read, so it goes in the
 * order of memory, with no load that waits for another instruction's. */
static const bool *find_continuing(State *state) {
  IrValues values = state->function->values;
  bool *continues = arena_allocate(&state->arena, values.count * sizeof(bool));
  for (uint32_t i = 0; i < values.count; i++)
    continues[i] = ir_always_continues(values.items[i]);
  return continues;
}

static void number_positions(State *state) {
  const bool *continues = find_continuing(state);
  const IrBlocks *blocks = &state->function->reverse_postorder;
  uint32_t size = state->function->values.count + 2;
  state->by_position = arena_allocate(&state->arena, size * sizeof(IrValue *));
  state->next_barrier = arena_allocate(&state->arena, size * sizeof(Position));
  Position position = 1;
  for (uint32_t i = 0; i < blocks->count; i++) {
    const IrValues *instructions = &blocks->items[i]->instructions;
    Position barrier = position + instructions->count;
    for (uint32_t j = instructions->count; j-- > 0;) {
      const IrValue *value = instructions->items[j];
      slot_of(state, value)->position = position + j;
      state->by_position[position + j] = value;
      barrier = continues[value->index] ? barrier : position + j;
      state->next_barrier[position + j] = barrier;
    }
    position += instructions->count;
  }
  state->by_position[position] = NULL;
  list_assumptions(state, position);
}

void trace_execution(State *state) {
  number_positions(state);
  const IrBlocks *blocks = &state->function->reverse_postorder;
  for (uint32_t i = blocks->count; i-- > 0;) {
    const IrValues *instructions = &blocks->items[i]->instructions;
    for (uint32_t j = instructions->count; j-- > blocks->items[i]->phi_count;) {
      const IrValue *user = instructions->items[j];
      for (uint32_t k = 0; k < user->operand_count; k++) {
        const IrValue *operand = user->operands[k];
        if (operand->kind != IR_INSTRUCTION || operand->opcode == IR_LOAD ||
            slot_of(state, operand)->undefined_if_poison)
          continue;
        if (is_undefined_if_poison(state, user, k) &&
            reaches(state, slot_of(state, operand)->position, user,
                    state->ctx->limits.max_search_depth / 4 + 1))
          slot_of(state, operand)->undefined_if_poison = UNDEFINED_AT_ONCE;
      }
    }
  }
}

static const IrBlock *dominator_of_all(const IrBlock *common, const IrBlocks *blocks) {
  for (uint32_t i = 0; i < blocks->count; i++)
    common = ir_common_dominator(common, blocks->items[i]);
  return common;
}

const IrBlock *last_before_backedge(const IrLoop *loop) {
  return dominator_of_all(loop->latches.items[0], &loop->latches);
}

static void mark_operands(State *state, const IrLoop *loop, const IrValue *user, unsigned reached) {
  for (uint32_t i = 0; i < user->operand_count; i++) {
    const IrValue *operand = user->operands[i];
    if (operand->kind != IR_INSTRUCTION || operand->block->loop != loop)
      continue;
    IrPoisonEffect effect = ir_poison_effect(user, i);
    unsigned undefined = effect == IR_POISON_UNDEFINED ? reached : 0;
    if (user->block->loop == loop && effect == IR_POISON_PROPAGATES)
      undefined |= slot_of(state, user)->undefined_if_poison & ~UNDEFINED_AT_ONCE;
    slot_of(state, operand)->undefined_if_poison |= (uint8_t)undefined;
  }
}

/* Blocks that dominate the latches run before each backedge. Those that dominate the exits too run
 * on every iteration, if nothing on the way can stop it. */
void mark_undefined_if_poison(State *state, const IrLoop *loop, bool closed) {
  const IrBlock *before_backedge = last_before_backedge(loop);
  const IrBlock *before_leaving = dominator_of_all(before_backedge, &loop->exiting);
  Position start = first_position(state, loop->header);
  for (const IrBlock *block = before_backedge; block != loop->header->dominator;
       block = block == loop->header ? block->dominator : dominator_to_visit(state, block)) {
    bool always = closed && ir_dominates(block, before_leaving);
    for (uint32_t i = block->instructions.count; i-- > block->phi_count;) {
      bool early = block == loop->header && state->next_barrier[start] >= start + i;
      mark_operands(state, loop, block->instructions.items[i],
                    UNDEFINED_BY_BACKEDGE | (always || early ? UNDEFINED_IN_ITERATION : 0));
    }
  }
}

uint64_t bytes_always_accessed(const State *state, const IrValue *phi) {
  Position start = first_position(state, phi->block);
  uint64_t most = 0;
  for (uint32_t i = phi->block->phi_count;
       i < phi->block->instructions.count && start + i <= state->next_barrier[start]; i++) {
    const IrValue *value = phi->block->instructions.items[i];
    bool stores = value->opcode == IR_STORE;
    if ((!stores && value->opcode != IR_LOAD) || value->operands[stores] != phi ||
        (value->flags & (IR_VOLATILE | IR_SPECULATIVE)))
      continue;
    const IrType *type = stores ? value->operands[0]->type : value->type;
    most = type->sized && type->store_size > most ? type->store_size : most;
  }
  return most;
}
