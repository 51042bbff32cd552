/* What is sure to run, and where poison is sure to be undefined behaviour. A flag of the IR only
 * makes poison; it becomes a fact where that poison could not go unpunished. */
#include "analysis/flags/flags.h"
#include "analysis/values/bits.h"
#include "analysis/values/values.h"

enum { LONGEST_STRAIGHT_LINE = 4 };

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

static bool is_strict_intrinsic(IrIntrinsic intrinsic) {
  return intrinsic >= IR_UMIN && intrinsic <= IR_BITREVERSE;
}

/* Whether the result is poison if that operand is. */
static bool passes_poison_on(const IrValue *user, uint32_t index) {
  if (user->opcode == IR_SELECT)
    return index == 0;
  if (ir_is_call(user))
    return is_strict_intrinsic(ir_intrinsic(user)) && index < user->call->argument_count;
  return ir_is_integer_binary(user) || ir_is_cast(user) || user->opcode == IR_ICMP ||
         user->opcode == IR_GETELEMENTPTR || user->opcode == IR_EXTRACTVALUE;
}

/* Whether it is undefined behaviour for that operand to be poison. */
static bool rejects_poison(const IrValue *user, uint32_t index) {
  switch (user->opcode) {
  case IR_STORE:
  case IR_UDIV:
  case IR_SDIV:
  case IR_UREM:
  case IR_SREM: return index == 1;
  case IR_LOAD:
  case IR_ATOMICRMW:
  case IR_CMPXCHG:
  case IR_SWITCH:
  case IR_BR: return index == 0;
  case IR_RET: return user->block->function->result->flags & IR_NOUNDEF;
  default: break;
  }
  if (!ir_is_call(user) || index >= user->call->argument_count)
    return ir_is_call(user) && index + 1 == user->operand_count;
  IrAttributes attributes = ir_argument_attributes(user, index);
  return (attributes.flags & IR_NOUNDEF) || attributes.dereferenceable ||
         attributes.dereferenceable_or_null || ir_intrinsic(user) == IR_ASSUME;
}

static bool is_fatal_operand(const State *state, const IrValue *user, uint32_t index,
                             unsigned fatal) {
  return ((slot_of(state, user)->fatal & fatal) && passes_poison_on(user, index)) ||
         rejects_poison(user, index);
}

static void number_positions(State *state) {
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
      barrier = ir_always_continues(value) ? barrier : position + j;
      state->next_barrier[position + j] = barrier;
    }
    position += instructions->count;
  }
  state->by_position[position] = NULL;
  list_assumptions(state, position);
}

/* This is the first look at the function since its module was read, so none of it is in the cache.
 */
static void prefetch_values(const IrFunction *function) {
  for (uint32_t i = 0; i < function->values.count; i++) {
    __builtin_prefetch(function->values.items[i]);
    __builtin_prefetch(&function->values.items[i]->attributes);
    __builtin_prefetch(function->values.items[i] + 1);
  }
}

void trace_execution(State *state) {
  prefetch_values(state->function);
  number_positions(state);
  const IrBlocks *blocks = &state->function->reverse_postorder;
  for (uint32_t i = blocks->count; i-- > 0;) {
    const IrValues *instructions = &blocks->items[i]->instructions;
    for (uint32_t j = instructions->count; j-- > blocks->items[i]->phi_count;) {
      const IrValue *user = instructions->items[j];
      for (uint32_t k = 0; k < user->operand_count; k++) {
        const IrValue *operand = user->operands[k];
        if (operand->kind != IR_INSTRUCTION || operand->opcode == IR_LOAD ||
            slot_of(state, operand)->fatal)
          continue;
        if (is_fatal_operand(state, user, k, FATAL_AT_ONCE) &&
            reaches(state, slot_of(state, operand)->position, user, LONGEST_STRAIGHT_LINE))
          slot_of(state, operand)->fatal = FATAL_AT_ONCE;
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
    unsigned fatal = rejects_poison(user, i) ? reached : 0;
    if (user->block->loop == loop && passes_poison_on(user, i))
      fatal |= slot_of(state, user)->fatal & ~FATAL_AT_ONCE;
    slot_of(state, operand)->fatal |= (uint8_t)fatal;
  }
}

/* Blocks that dominate the latches run before each backedge. Those that dominate the exits too run
 * on every iteration, if nothing on the way can stop it. */
void mark_fatal_in_loop(State *state, const IrLoop *loop, bool closed) {
  const IrBlock *before_backedge = last_before_backedge(loop);
  const IrBlock *before_leaving = dominator_of_all(before_backedge, &loop->exiting);
  Position start = first_position(state, loop->header);
  for (const IrBlock *block = before_backedge; block != loop->header->dominator;
       block = block->dominator) {
    bool always = closed && ir_dominates(block, before_leaving);
    for (uint32_t i = block->instructions.count; i-- > block->phi_count;) {
      bool early = block == loop->header && state->next_barrier[start] >= start + i;
      mark_operands(state, loop, block->instructions.items[i],
                    FATAL_BY_BACKEDGE | (always || early ? FATAL_IN_ITERATION : 0));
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
        (value->flags & IR_VOLATILE))
      continue;
    const IrType *type = stores ? value->operands[0]->type : value->type;
    most = type->sized && type->store_size > most ? type->store_size : most;
  }
  return most;
}

bool is_never_poison(const IrValue *value) {
  if (ir_is_constant(value))
    return value->kind == IR_GLOBAL || value->kind == IR_NULL || value->kind == IR_INTEGER;
  if (value->opcode == IR_FREEZE || value->opcode == IR_ALLOCA)
    return true;
  if (!value->attributes && !ir_is_call(value))
    return false;
  IrAttributes attributes = ir_value_attributes(value);
  return (attributes.flags & IR_NOUNDEF) || attributes.dereferenceable;
}
