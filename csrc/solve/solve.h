/* The solver: ranges of expressions, proofs of comparisons, and the counts of loops. Like the
 * algebra it knows nothing of the IR, so it serves a function and a bare context alike. */
#ifndef SCEV_SOLVE_H
#define SCEV_SOLVE_H

#include "solve/assume.h"
#include "solve/count/count.h"
#include "solve/facts.h"
#include "solve/prove/prove.h"
#include "solve/recurrence/phi.h"

#endif
