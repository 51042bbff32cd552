#include "analysis/assumptions/reanalysis.h"

#include "analysis/flags/flags.h"
#include "analysis/guards/guards.h"
#include "analysis/loops/loops.h"
#include "analysis/memory/memory.h"
#include "analysis/transaction.h"
#include "analysis/values/values.h"

typedef struct Stripped {
  IrValue *value;
  uint32_t flags; /* as they were */
} Stripped;

/* The copy's tables are made once, and between two uses they equal the function's own. So each use
 * takes time for its loop alone. */
struct Reanalysis {
  State idle; /* the tables that are not in use */
  Transaction work;
  VECTOR(Stripped) stripped;
};

static void take_tables(State *state, const State *from) {
  state->function = from->function;
  state->identities.locals = from->identities.locals;
  state->identities.loops = from->identities.loops;
  state->identities.memory = from->identities.memory;
  state->slots = from->slots;
  state->blocks = from->blocks;
  state->loops = from->loops;
  state->by_position = from->by_position;
  state->next_barrier = from->next_barrier;
  state->next_assumption = from->next_assumption;
  state->finished = from->finished;
  state->reanalysed = state->may_be_endless = state->solving = NULL;
}

static void swap_tables(State *state, Reanalysis *reanalysis) {
  State leaving = *state;
  take_tables(state, &reanalysis->idle);
  reanalysis->idle = leaving;
}

#define COPIED(arena, items, count) arena_copy(arena, items, (count) * sizeof(items)[0])

static const IrValue **in_copy(State *state, const IrFunction *copy, const IrValue **by_position) {
  uint32_t count = 1;
  while (state->by_position[count++])
    continue;
  const IrValue **own = ARENA_ARRAY(&state->arena, const IrValue *, count);
  for (uint32_t i = 1; i < count; i++)
    own[i] = by_position[i] ? copy->values.items[by_position[i]->index] : NULL;
  return own;
}

static Reanalysis *new_reanalysis(State *state) {
  Arena *arena = &state->arena;
  const IrFunction *function = state->function; /* which is private if it is a copy already */
  const IrFunction *copy =
      function->source ? function : ir_copy_function(&state->ctx->arena, function);
  /* An argument gets its symbol when it is first read, and both tables must have the same one. */
  for (uint32_t i = 0; i < function->argument_count; i++)
    if (analysis_models(function->values.items[i]->type))
      value_symbol(state, function->values.items[i]);
  Reanalysis *reanalysis = ARENA_NEW(arena, Reanalysis);
  reanalysis->idle =
      (State){.function = copy,
              .identities = {.locals = COPIED(arena, state->identities.locals, copy->values.count),
                             .loops = COPIED(arena, state->identities.loops, copy->loops.count)},
              .slots = COPIED(arena, state->slots, copy->values.count),
              .blocks = COPIED(arena, state->blocks, copy->blocks.count),
              .loops = COPIED(arena, state->loops, copy->loops.count),
              .by_position = in_copy(state, copy, state->by_position),
              .next_barrier = state->next_barrier,
              .next_assumption =
                  state->next_assumption ? in_copy(state, copy, state->next_assumption) : NULL};
  return reanalysis;
}

static void strip_flags(State *state, const IrValue *instruction) {
  IrValue *value = &ir_copied(instruction)->value;
  VECTOR_PUSH(&state->arena, &state->reanalysis->stripped, (Stripped){value, value->flags});
  value->flags &= ~(uint32_t)IR_NO_WRAP_FLAGS;
}

static void restore_flags(Reanalysis *reanalysis) {
  while (reanalysis->stripped.count) {
    Stripped stripped = reanalysis->stripped.items[--reanalysis->stripped.count];
    stripped.value->flags = stripped.flags;
  }
}

static void forget_block(State *state, const IrBlock *block, const Map *kept) {
  state->blocks[block->index] = (BlockState){0};
  for (uint32_t i = 0; i < block->instructions.count; i++) {
    const IrValue *value = block->instructions.items[i];
    Slot *slot = slot_of(state, value);
    *slot = (Slot){.position = slot->position,
                   .undefined_if_poison = slot->undefined_if_poison & UNDEFINED_AT_ONCE};
    state->identities.locals[value->index] = NULL;
    if ((value->flags & IR_NO_WRAP_FLAGS) && !map_get(kept, value))
      strip_flags(state, value);
  }
}

/* Nodes outlast a run, and are told apart by the addresses of their loops. */
static void forget_loop(State *state, const IrLoop *origin) {
  LoopState *data = &state->loops[origin->index];
  const Loop *old = loop_of(state, origin);
  *data = (LoopState){.always_continues = data->always_continues,
                      .has_side_effects = data->has_side_effects};
  Loop loop = {.name = old->name,
               .parent = loop_of(state, origin->parent),
               .depth = old->depth,
               .position = old->position,
               .origin = origin,
               .facts = &data->facts};
  state->identities.loops[origin->index] = arena_copy(&state->ctx->arena, &loop, sizeof loop);
}

/* The last steps of a function's analysis, which need all loops inside to be counted. */
static void count_with_memory(State *state, const IrLoop *loop) {
  for (uint32_t i = 0; i < loop->size; i++)
    if (!state->loops[loop->preorder[i]->index].analysed)
      analyse_loop(state, loop->preorder[i]);
  count_without_overlap(state, loop);
  bound_by_objects(state, loop);
}

const IrLoop *reanalysis_begin(State *state, const IrLoop *loop, const Promises *kept) {
  if (!state->reanalysis)
    state->reanalysis = new_reanalysis(state);
  Reanalysis *reanalysis = state->reanalysis;
  swap_tables(state, reanalysis);
  loop = state->reanalysed = state->function->loops.items[loop->index];
  bool reads_memory = reanalysis->idle.loops[loop->index].counts[true].whole.grounds;
  if (reads_memory)
    state_memory(state); /* it outlasts this use, so it is made while all flags are there */
  Map flagged = {0};
  for (uint32_t i = 0; i < kept->flagged.count; i++)
    map_put(&state->ctx->scratch, &flagged, own_value(state, kept->flagged.items[i]), kept);
  for (uint32_t i = 0; i < loop->blocks.count; i++)
    forget_block(state, loop->blocks.items[i], &flagged);
  for (uint32_t i = 0; i < loop->size; i++)
    forget_loop(state, loop->preorder[i]);
  state->may_be_endless = kept->must_end ? NULL : loop;
  reanalysis->work = transaction_begin(state, loop);
  if (reads_memory)
    count_with_memory(state, loop);
  else
    find_counts(state, loop);
  return loop;
}

static void restore_block(State *state, const State *first, const IrBlock *block) {
  state->blocks[block->index] = first->blocks[block->index];
  for (uint32_t i = 0; i < block->instructions.count; i++) {
    uint32_t index = block->instructions.items[i]->index;
    state->slots[index] = first->slots[index];
    state->identities.locals[index] = first->identities.locals[index];
  }
}

void reanalysis_end(State *state) {
  Reanalysis *reanalysis = state->reanalysis;
  const State *first = &reanalysis->idle;
  const IrLoop *loop = state->reanalysed;
  transaction_undo(&reanalysis->work);
  restore_flags(reanalysis);
  for (uint32_t i = 0; i < loop->blocks.count; i++)
    restore_block(state, first, loop->blocks.items[i]);
  for (uint32_t i = 0; i < loop->size; i++) {
    uint32_t index = loop->preorder[i]->index;
    state->loops[index] = first->loops[index];
    state->identities.loops[index] = first->identities.loops[index];
  }
  swap_tables(state, reanalysis);
}

void reanalysis_abandon(State *state) {
  if (!state->reanalysed)
    return;
  restore_flags(state->reanalysis);
  take_tables(state, &state->reanalysis->idle);
  state->reanalysis = NULL;
}
