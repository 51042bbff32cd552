/* Memory in SSA form. Each write makes a new state, and states merge at the start of a block.
 *
 * Every private object has a chain of states of its own, and all other memory shares one. So what a
 * read looks past are only the writes that might concern it. */
#ifndef SCEV_MEMORY_SSA_H
#define SCEV_MEMORY_SSA_H

#include "memory/overlap.h"

typedef struct MemoryState MemoryState;

typedef struct MemoryEdge {
  const IrBlock *from;
  MemoryState *state;
} MemoryEdge;

/* A write has `write`, a merge has `edges`, and the state at the function's entry has neither. */
struct MemoryState {
  const IrBlock *block;
  const IrValue *write;
  MemoryState *before;
  MemoryEdge *edges; /* from the reachable predecessors */
  uint32_t edge_count;
  uint32_t chain;
  MemoryState *next_merge; /* of its block */
  uint32_t visit;          /* for the use of walks */
};

/* The work that is left, in steps. */
typedef struct Budget {
  uint64_t left;
  uint32_t for_one_walk;
  bool ran_out;
} Budget;

static inline bool budget_spend(Budget *budget, uint64_t steps) {
  bool enough = budget->left >= steps;
  budget->left = enough ? budget->left - steps : 0;
  budget->ran_out |= !enough;
  return enough;
}

/* A share of a walk's steps, for a smaller search. Some of those recurse, so it has a ceiling. */
static inline uint32_t budget_share(const Budget *budget, uint32_t parts) {
  enum { LARGEST_SHARE = 1024 };
  uint32_t share = (budget->for_one_walk - 1) / parts + 1;
  return share < LARGEST_SHARE ? share : LARGEST_SHARE;
}

/* Whether a search that has got so far must stop, which is then noted. */
static inline bool budget_at_share(Budget *budget, uint32_t parts, uint32_t count) {
  bool stops = count >= budget_share(budget, parts);
  budget->ran_out |= stops;
  return stops;
}

/* By the index of each instruction that writes nothing and reads within one chain. */
typedef struct MemorySsa {
  MemoryState **seen; /* null for any other instruction */
  bool *is_given_up;  /* the budget did not suffice for its chain, so it sees no state */
} MemorySsa;

/* The chains are either those of the variables, or all the others. */
MemorySsa memory_ssa(Memory *memory, bool of_variables, Budget *budget);

#endif
