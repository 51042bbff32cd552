/* Memory in SSA form: each write makes a new state, and states merge at the start of a block. A
 * load is numbered by the last state in which its bytes may have changed.
 *
 * The states are terms, so they change with what the iteration assumes about edges and stored
 * values. Those of memory/ssa.h are fixed, and cannot serve here. Overlap is decided there. */
#include "gvn/evaluate.h"

typedef struct Walk {
  Evaluation *evaluation;
  Access access;
  int steps;
  /* The merges met between a block and its dominator. */
  const Term *merges[GVN_MOST_MEMORY_STEPS];
  int merge_count;
} Walk;

/* Whether no write changes the access's bytes on the way back to a merge, which is then noted, or
 * to a state that is no later than the position `start`. */
static bool path_is_clear(Walk *walk, const Term *memory, uint32_t start) {
  bool same_base = walk->access.address->base->scope <= start;
  for (; memory->scope > start; memory = term_last_operand(memory)) {
    if (GVN_AT_LIMIT(walk->evaluation->terms, MEMORY_STEPS, ++walk->steps))
      return false;
    if (memory->kind == TERM_MERGE) {
      for (int i = 0; i < walk->merge_count; i++)
        if (walk->merges[i] == memory)
          return true;
      walk->merges[walk->merge_count++] = memory;
      return true;
    }
    if (alias_may_overwrite(walk->evaluation->layout, walk->evaluation->subject, memory,
                            walk->access, same_base))
      return false;
  }
  return true;
}

/* Every path to a block comes from its dominator, and the blocks between have later positions. */
static bool region_is_clear(Walk *walk, const Term *merge) {
  const Layout *layout = walk->evaluation->layout;
  uint32_t start = layout->values[ir_terminator(merge->block->dominator)->index].position;
  walk->merges[0] = merge;
  walk->merge_count = 1;
  for (int i = 0; i < walk->merge_count; i++) {
    const BlockLayout *place = &layout->blocks[walk->merges[i]->block->index];
    for (uint32_t k = 0; k < place->arrival_count; k++) {
      const Arrival *arrival = &place->arrivals[k];
      if (GVN_AT_LIMIT(walk->evaluation->terms, MEMORY_STEPS, ++walk->steps) ||
          !evaluation_may_follow(walk->evaluation, arrival))
        return false;
      if (evaluate_arrival(walk->evaluation, arrival) &&
          !path_is_clear(walk, evaluation_read(walk->evaluation, arrival->memory), start))
        return false;
    }
  }
  return true;
}

const Term *memory_last_change(Evaluation *evaluation, const Term *memory, Access access) {
  const Layout *layout = evaluation->layout;
  Walk walk;
  walk.evaluation = evaluation;
  walk.access = access;
  for (walk.steps = 0; !GVN_AT_LIMIT(evaluation->terms, MEMORY_STEPS, walk.steps); walk.steps++) {
    if (memory->kind == TERM_WRITE) {
      if (alias_may_overwrite(layout, evaluation->subject, memory, access, true))
        break;
      memory = term_last_operand(memory);
    } else {
      const IrBlock *dominator = memory->block->dominator;
      /* In an irreducible cycle, positions do not tell which values are invariant. */
      if (!dominator || layout->function->irreducible || !region_is_clear(&walk, memory))
        break;
      memory = evaluation_read(evaluation, layout->blocks[dominator->index].last_memory);
    }
  }
  return memory;
}
