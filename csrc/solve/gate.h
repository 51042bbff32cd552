/* The gate between a rule and what is published.
 *
 * A rule that finds a count, a phi's formula or a last value reasons about numbers, as if nothing
 * were poison. What it finds may read more than the program has: a step that was never added, or a
 * quotient that was never computed. The gate compares the needs of the result with the witnesses
 * that the program gives; see expr/witness.h. */
#ifndef SCEV_SOLVE_GATE_H
#define SCEV_SOLVE_GATE_H

#include "solve/prove/prove.h"
#include "solve/recurrence/phi.h"

/* An iteration of which nothing is known. */
#define SOME_ITERATION UINT32_MAX

typedef enum Truth { IS_FALSE, IS_TRUE, IS_EITHER } Truth;

/* An expression as it is read on one iteration of a loop. */
typedef struct Occurrence {
  const Expr *e;
  uint32_t iteration;
  Truth truth; /* of a condition */
} Occurrence;

/* Adds the loop-invariant values that this occurrence is sure to have read: through the loop's
 * phis, also those of earlier iterations. */
void gate_add_occurrence(Point *point, const Loop *loop, Occurrence occurrence);
/* The same for the value of a phi, which need not be among its loop's variables yet. */
void gate_add_phi(Point *point, const Loop *loop, const Variable *phi, uint32_t iteration);
/* Lists the loop-invariant values that an occurrence may read. */
ExprList gate_possible_reads(Context *ctx, const Loop *loop, Occurrence occurrence);

/* The expression, or an equal one with fewer needs, if that has a value at a point in or after the
 * loop where the knowledge holds. Null if it may read poison there. */
const Expr *gate_admit(Point *point, const Loop *loop, Knowledge *knowledge, const Expr *e);
/* A symbol or a quotient that may leave it without a value there, or null. Flags are not looked at.
 */
const Expr *gate_unmet_need(Point *point, const Loop *loop, Knowledge *knowledge, const Expr *e);

#endif
