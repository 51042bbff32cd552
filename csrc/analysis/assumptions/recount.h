/* An inquiry's question, put again with fewer promises. */
#ifndef SCEV_ANALYSIS_RECOUNT_H
#define SCEV_ANALYSIS_RECOUNT_H

#include "analysis/assumptions.h"
#include "analysis/assumptions/reanalysis.h"

/* One is open at a time. What it finds may leave it only in terms of what precedes the loop.
 * While it is open, the loop's instructions may lack their flags. */
typedef struct Recount {
  const Inquiry *inquiry;
  Problem problem;
  const Guard *guards; /* on entry, with the count's predicate */
  ExprList predicates; /* the count's, about this problem's loop */
} Recount;

/* recount.c */

/* Tests that were given by hand have no instructions: one null stands for all of their flags. */
Recount recount_open(const Inquiry *inquiry, const Promises *kept);
void recount_close(const Recount *recount);
/* The count that the inquiry is about: that of its exit, or of the whole loop. */
Count recount_result(const Recount *recount, bool assume);
/* Whether it shows the exact count, or else the maxima, or that the loop is never left. */
bool recount_confirms(const Recount *recount);
/* Of two unsigned numbers of any widths. The comparison is one that holds of equals. */
bool counts_compare(Context *ctx, const Guard *guards, Comparison comparison, const Expr *a,
                    const Expr *b);

/* condition.c. Each takes a recount without any promise, and returns a condition under which the
 * exact count is right all the same; or null. */

const Expr *condition_by_counting(const Recount *plain);
/* For a count that the flags of these instructions are enough for, if the loop ends. */
const Expr *condition_by_ranges(const Recount *plain, const Instructions *flagged);

#endif
