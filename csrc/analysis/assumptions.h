/* What a count assumes: that the loop must end, or that an instruction does not overflow.
 *
 * The counting methods keep no books. The loop is counted again without each assumption, and one is
 * listed if the answer then changes. */
#ifndef SCEV_ANALYSIS_ASSUMPTIONS_H
#define SCEV_ANALYSIS_ASSUMPTIONS_H

#include "ir/ir.h"
#include "solve/solve.h"

typedef enum AssumptionKind { ASSUMES_END, ASSUMES_NO_OVERFLOW } AssumptionKind;

typedef struct Assumption {
  AssumptionKind kind;
  const Expr *condition;      /* null, or under which the count is right without the assumption */
  const Expr *subject;        /* null, or the side of the exit's test that must not overflow */
  const IrValue *instruction; /* null, or the one whose flag says so */
} Assumption;

typedef VECTOR(Assumption) Assumptions;

enum { WHOLE_LOOP = -1 };

/* Of the count of one exit, or of the whole loop. The list is in the context's scratch. */
Assumptions count_assumptions(Context *ctx, const Problem *problem, int exit);

#endif
