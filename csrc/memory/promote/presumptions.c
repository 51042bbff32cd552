/* Finds the loads that a loop's exits depend on, and that would be invariant if some stores missed
 * them. Each gets a value on entry. The same is done for the loads that those stores' addresses
 * depend on, since a run-time check has to know where the stores go. */
#include "memory/promote/round.h"

/* Shares of the budget: the stores for one load, the values searched, and the size of an address.
 */
enum { HAZARDS_SHARE = 64, SEARCH_SHARE = 2, ADDRESS_SHARE = 32 };

typedef struct Presumer {
  Round *round;
  const IrLoop *loop;
  const Presumption *list;
  ValueList wanted;
  Map is_wanted;
} Presumer;

static bool at_share(const Presumer *presumer, uint32_t parts, uint32_t count) {
  return budget_at_share(presumer->round->budget, parts, count);
}

static void want(Presumer *presumer, const IrValue *value) {
  value = ir_replacement(value);
  if (!ir_loop_defines(presumer->loop, value) || map_get(&presumer->is_wanted, value) ||
      at_share(presumer, SEARCH_SHARE, presumer->wanted.count))
    return;
  map_put(presumer->round->arena, &presumer->is_wanted, value, value);
  VECTOR_PUSH(presumer->round->arena, &presumer->wanted, value);
}

static void want_exit_tests(Presumer *presumer, const IrLoop *loop) {
  for (uint32_t i = 0; i < loop->exiting.count && !at_share(presumer, SEARCH_SHARE, i); i++) {
    const IrValue *branch = ir_terminator(loop->exiting.items[i]);
    if (branch->operand_count && (branch->opcode == IR_BR || branch->opcode == IR_SWITCH))
      want(presumer, branch->operands[0]);
  }
}

static void want_extent(Presumer *presumer, const Hazard *hazard) {
  want(presumer, hazard->access.pointer);
  if (hazard->access.length)
    want(presumer, hazard->access.length);
  for (const IrLoop *inner = hazard->instruction->block->loop;
       inner != presumer->loop && budget_spend(presumer->round->budget, 1); inner = inner->parent)
    want_exit_tests(presumer, inner);
}

static bool note_own_store(Presumer *presumer, const IrValue *store, Presumption *result) {
  const IrLoop *loop = presumer->loop;
  for (uint32_t i = 0; i < loop->latches.count; i++)
    if (!ir_dominates(store->block, loop->latches.items[i]))
      return false;
  if (result->store || store->block->loop != loop || loop->irreducible)
    return false;
  result->store = store;
  result->follows_store = ir_value_dominates(store, result->load);
  want(presumer, store->operands[0]);
  return result->follows_store || ir_value_dominates(result->load, store);
}

/* False if one of the changes is more than a store that may miss the cell. */
static bool list_hazards(Presumer *presumer, const Cell *cell, ValueList changes,
                         Presumption *result) {
  Round *round = presumer->round;
  VECTOR(Hazard) hazards = {0};
  for (uint32_t i = 0; i < changes.count; i++) {
    if (change_by(round, changes.items[i], cell) == CHANGE_STORES_CELL) {
      if (!note_own_store(presumer, changes.items[i], result))
        return false;
      continue;
    }
    MemoryAccesses accesses = memory_accesses(round->memory, changes.items[i]);
    for (uint32_t j = 0; j < accesses.count; j++) {
      const MemoryAccess *access = &accesses.items[j];
      if (!(access->mode & ACCESS_WRITES) || !access_may_hit(round, access, cell))
        continue;
      if (!(access_size(access) || access->length) ||
          address_of(round, access->pointer).base == cell->address.base ||
          at_share(presumer, HAZARDS_SHARE, hazards.count))
        return false;
      VECTOR_PUSH(round->arena, &hazards, (Hazard){changes.items[i], *access});
    }
  }
  result->hazards = arena_copy(round->lasting, hazards.items, hazards.count * sizeof(Hazard));
  result->hazard_count = hazards.count;
  return true;
}

static const IrValue *entry_value(Presumer *presumer, const IrValue *value, uint32_t depth);

/* Whether the value could have an entry value, as far as its form shows. */
static bool has_invariant_form(const Presumer *presumer, const IrValue *value, uint32_t *size) {
  value = ir_replacement(value);
  if (!ir_loop_defines(presumer->loop, value))
    return true;
  if ((value->opcode != IR_LOAD && !is_address_arithmetic(value)) ||
      at_share(presumer, ADDRESS_SHARE, (*size)++))
    return false;
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!has_invariant_form(presumer, value->operands[i], size))
      return false;
  return true;
}

static const IrValue *presumed_load(Presumer *presumer, const IrValue *load, uint32_t depth) {
  Round *round = presumer->round;
  const IrBlock *before = presumer->loop->predecessor;
  if (load->index >= round->memory->objects.count || !round->ssa.seen[load->index] ||
      !(ir_is_pointer(load->type) || ir_is_held_integer(load->type)))
    return NULL;
  const IrValue *pointer = entry_value(presumer, load->operands[0], depth + 1);
  if (!pointer)
    return NULL;
  const Cell *inside = cell_of(round, load, load->operands);
  const Cell *cell = cell_of(round, load, arena_copy(round->arena, &pointer, sizeof(IrValue *)));
  ValueList changes = {0};
  MemoryState *state =
      changes_in_loop(round, inside, round->ssa.seen[load->index], presumer->loop, &changes);
  Presumption presumption = {.load = load, .next = presumer->list};
  if (!state || !list_hazards(presumer, inside, changes, &presumption) ||
      !can_read_at_end(round, cell, before))
    return NULL;
  presumption.entry = contents_at_end(round, cell, state, before);
  presumer->list = arena_copy(round->lasting, &presumption, sizeof presumption);
  for (uint32_t i = 0; i < presumption.hazard_count; i++)
    want_extent(presumer, &presumption.hazards[i]);
  return presumption.store ? NULL : presumption.entry;
}

static const IrValue *presumed_arithmetic(Presumer *presumer, const IrValue *value,
                                          uint32_t depth) {
  Round *round = presumer->round;
  const IrValue **operands = ARENA_ARRAY(round->arena, const IrValue *, value->operand_count);
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (!(operands[i] = entry_value(presumer, value->operands[i], depth + 1)))
      return NULL;
  IrValue *copy = add_copy(round, value, presumer->loop->predecessor);
  memcpy(copy->operands, operands, value->operand_count * sizeof(IrValue *));
  return copy;
}

/* What the value is throughout the loop if no hazard hits, computed before it; or null. */
static const IrValue *entry_value(Presumer *presumer, const IrValue *value, uint32_t depth) {
  const IrLoop *loop = presumer->loop;
  value = ir_replacement(value);
  if (!ir_loop_defines(loop, value))
    return ir_value_dominates(value, ir_terminator(loop->predecessor)) ? value : NULL;
  const void **known = round_entry(presumer->round, TOPIC_PRESUMPTION, value, loop);
  if (!*known && !at_share(presumer, ADDRESS_SHARE, depth)) {
    const IrValue *entry = value->opcode == IR_LOAD ? presumed_load(presumer, value, depth)
                                                    : presumed_arithmetic(presumer, value, depth);
    *known = entry ? entry : value;
  }
  return *known == value ? NULL : *known;
}

const Presumption *presume_in_loop(Round *round, const IrLoop *loop) {
  Presumer presumer = {round, loop, .list = NULL};
  round->budget->ran_out = false;
  if (loop->predecessor)
    want_exit_tests(&presumer, loop);
  for (uint32_t i = 0; i < presumer.wanted.count && budget_spend(round->budget, 1); i++) {
    const IrValue *value = presumer.wanted.items[i];
    uint32_t size = 0;
    if (value->opcode == IR_LOAD) {
      if (has_invariant_form(&presumer, value, &size))
        entry_value(&presumer, value, 0);
    } else {
      for (uint32_t k = 0; k < value->operand_count && !at_share(&presumer, SEARCH_SHARE, k); k++)
        want(&presumer, value->operands[k]);
    }
  }
  for (uint32_t i = 0; round->budget->ran_out && i < presumer.wanted.count; i++)
    ir_copied(presumer.wanted.items[i])->is_limited |= presumer.wanted.items[i]->opcode == IR_LOAD;
  close_phis(round);
  return presumer.list;
}
