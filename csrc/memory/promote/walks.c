/* Walks back through the states of memory, past the writes that leave a cell alone.
 *
 * No walk passes a merge above the place where the cell's address is ready. So on the way, equal
 * bases are equal pointers. */
#include "memory/promote/round.h"

/* Offsets from one base decide before tags do, as code that puns types expects. */
bool access_may_hit(Round *round, const MemoryAccess *write, const Cell *cell) {
  const MemoryAccess *reads = cell->reads.items;
  if (write->frees)
    return false;
  if (cell->model->opcode == IR_LOAD && access_size(write) && write->object == reads->object) {
    Address address = address_of(round, write->pointer);
    if (address.base == cell->address.base)
      return !offsets_are_apart(write->pointer->type, address.offset, access_size(write),
                                cell->address.offset, access_size(reads));
  }
  for (uint32_t i = 0; i < cell->reads.count; i++)
    if (accesses_may_overlap(&round->memory->objects, write, &reads[i]))
      return true;
  return false;
}

static bool stores_cell(Round *round, const IrValue *store, const Cell *cell) {
  if (store->opcode != IR_STORE || !is_plain_access(store) || cell->model->opcode != IR_LOAD ||
      store->operands[0]->type != cell->model->type)
    return false;
  Address address = address_of(round, store->operands[1]);
  return address.base == cell->address.base && address.offset == cell->address.offset;
}

Change change_by(Round *round, const IrValue *instruction, const Cell *cell) {
  MemoryAccesses accesses = memory_accesses(round->memory, instruction);
  for (uint32_t i = 0; i < accesses.count; i++)
    if (accesses.items[i].mode & ACCESS_WRITES && access_may_hit(round, &accesses.items[i], cell))
      return stores_cell(round, instruction, cell) ? CHANGE_STORES_CELL : CHANGE_UNKNOWN;
  return CHANGE_NONE;
}

/* A search of all paths back from a state, until they leave a loop or reach a dominator. */
typedef struct Search {
  Round *round;
  const Cell *cell;
  const IrLoop *loop;
  const IrBlock *dominator;
  ValueList *changes; /* where this is null, the first change ends the search */
  uint32_t *steps;
  VECTOR(MemoryState *) pending;
} Search;

static bool take_step(Round *round, uint32_t *steps) {
  host_poll(round->arena->host);
  round->budget->ran_out |= *steps >= round->budget->for_one_walk;
  return ++*steps <= round->budget->for_one_walk && budget_spend(round->budget, 1);
}

static bool is_inside(const Search *search, const MemoryState *state) {
  if (search->loop)
    return ir_loop_contains_block(search->loop, state->block);
  return state->block != search->dominator && ir_dominates(search->dominator, state->block);
}

static bool look_past(Search *search, MemoryState *state) {
  Arena *arena = search->round->arena;
  for (uint32_t i = 0; i < state->edge_count; i++) {
    if (!take_step(search->round, search->steps))
      return false;
    VECTOR_PUSH(arena, &search->pending, state->edges[i].state);
  }
  if (!state->write)
    return true;
  if (change_by(search->round, state->write, search->cell) != CHANGE_NONE) {
    if (!search->changes)
      return false;
    VECTOR_PUSH(arena, search->changes, state->write);
  }
  VECTOR_PUSH(arena, &search->pending, state->before);
  return take_step(search->round, search->steps);
}

/* Returns a state at which a path ended, or null. */
static MemoryState *search_back(Search *search, MemoryState *start) {
  enum { FEW_STATES = 32 };
  MemoryState *few[FEW_STATES] = {start};
  MemoryState *outside = NULL;
  uint32_t visit = ++search->round->visits;
  search->pending.items = few;
  search->pending.count = 1;
  search->pending.capacity = FEW_STATES;
  for (bool goes_on = true; search->pending.count;) {
    MemoryState *state = search->pending.items[--search->pending.count];
    if (!is_inside(search, state))
      outside = state;
    else if (state->visit != visit)
      goes_on = look_past(search, state);
    state->visit = visit;
    if (!goes_on)
      return NULL;
  }
  return outside;
}

MemoryState *changes_in_loop(Round *round, const Cell *cell, MemoryState *state, const IrLoop *loop,
                             ValueList *changes) {
  uint32_t steps = 0;
  return search_back(&(Search){round, cell, loop, .changes = changes, .steps = &steps}, state);
}

/* Every path to a merge comes from its dominator. Returns the state there, or else the merge. */
static MemoryState *beyond_merge(Round *round, const Cell *cell, MemoryState *merge,
                                 uint32_t *steps) {
  const IrBlock *ready = cell->address.ready;
  if (ready && (ready == merge->block || !ir_dominates(ready, merge->block)))
    return merge;
  /* Only the search of a loop is long enough to be worth remembering. */
  const IrLoop *loop = merge->block->loop;
  const void *fresh = NULL;
  const void **known =
      loop && loop->header == merge->block ? round_entry(round, TOPIC_BEYOND, cell, merge) : &fresh;
  if (!*known) {
    Search search = {round, cell, .dominator = merge->block->dominator, .steps = steps};
    MemoryState *beyond = search_back(&search, merge);
    *known = beyond ? beyond : merge;
  }
  return (MemoryState *)*known;
}

MemoryState *last_change(Round *round, const Cell *cell, MemoryState *state) {
  for (uint32_t steps = 0; take_step(round, &steps);) {
    MemoryState *earlier = state;
    if (state->edges)
      earlier = beyond_merge(round, cell, state, &steps);
    else if (state->write && change_by(round, state->write, cell) == CHANGE_NONE)
      earlier = state->before;
    if (earlier == state)
      break;
    state = earlier;
  }
  return state;
}
