/* The instructions that compute a phi's next value from the phi; private to this folder. */
#ifndef SCEV_ANALYSIS_LOOPS_UPDATE_H
#define SCEV_ANALYSIS_LOOPS_UPDATE_H

#include "analysis/loops/carried.h"
#include "analysis/state.h"

/* update.c */

/* `(Chain){state, phi}` is ready for use. */
typedef struct Chain {
  State *state;
  const IrValue *phi;
  Map holds; /* IrValue -> bool */
} Chain;

/* Whether the value is computed from the phi within one iteration, and not by way of memory. It
 * follows a bounded number of instructions, so a false answer proves nothing. */
bool chain_holds(Chain *chain, const IrValue *value);
/* Whether the phi's next value surely owes nothing to its earlier ones. */
bool forgets_itself(State *state, const IrValue *phi);

LeastGrowth least_growth(State *state, const IrValue *phi, Sign sign);

static inline bool comes_round(const IrValue *phi, uint32_t index) {
  return phi->incoming[index]->reachable &&
         ir_loop_contains_block(phi->block->loop, phi->incoming[index]);
}

/* reduction.c */
/* By each value's index: how many operands of the loop's instructions it is. */
const uint32_t *count_uses(State *state, const IrLoop *loop);
Reduction reduction_of(State *state, const IrValue *phi, const uint32_t *uses);

/* monotonic.c */
/* The phi has to stand for itself. A quick search uses no guards. The second tries both
 * signednesses. */
Monotonicity monotonicity_in(State *state, const IrValue *phi, Sign sign, bool quick);
Monotonicity monotonicity_of(State *state, const IrValue *phi);

/* floats.c */
/* An fcmp's predicate is the set of the outcomes for which it is true. */
enum { FLOAT_EQUAL = 1, FLOAT_GREATER = 2, FLOAT_LESS = 4 };
FloatCounter float_counter_of(State *state, const IrValue *phi);

typedef struct FloatExit {
  const Expr *count; /* may be null */
  bool is_exact;     /* nothing was rounded */
} FloatExit;

/* The first iteration on which a comparison of floating-point values is not `stays`. */
FloatExit float_exit_count(State *state, const IrLoop *loop, const IrValue *test, bool stays);

#endif
