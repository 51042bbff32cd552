/* Recurrences. On iteration n, {a,+,b,+,c} is a + b C(n,1) + c C(n,2), and {a,*,r} is a r^n. */
#ifndef SCEV_EXPR_RECURRENCE_H
#define SCEV_EXPR_RECURRENCE_H

#include "expr/context.h"

/* Whether the value is there before the loop starts, so that it may be a recurrence's operand. */
static inline bool expr_precedes(const Expr *e, const Loop *loop) {
  return e->position < loop->position;
}

/* Every operand precedes the loop, and only the start may be a pointer. */
const Expr *expr_rec(Context *ctx, const Expr *const *operands, uint32_t count, const Loop *loop,
                     Flags flags);
const Expr *expr_affine(Context *ctx, const Expr *start, const Expr *step, const Loop *loop,
                        Flags flags);
const Expr *expr_geometric(Context *ctx, const Expr *start, const Expr *ratio, const Loop *loop);
/* What starts there and gains `step`; null unless that precedes the loop or is its recurrence. */
const Expr *expr_accumulated(Context *ctx, const Expr *start, const Expr *step, const Loop *loop);
/* The number of the current iteration, {0,+,1}, modulo 2^width. */
const Expr *expr_iteration(Context *ctx, const Loop *loop, uint32_t width);
/* With flags that speak of the steps in this loop. A step of 0 leaves only the start, which may be
 * a sum or an outer loop's recurrence that wraps, and which gets none. */
const Expr *expr_with_step_flags(Context *ctx, const Expr *e, const Loop *loop, Flags flags);

/* What an add-recurrence gains from one iteration to the next. */
const Expr *rec_step(Context *ctx, const Expr *rec);
/* A recurrence of either kind, one iteration later. */
const Expr *rec_next(Context *ctx, const Expr *rec);
/* An add-recurrence, one iteration earlier. */
const Expr *rec_previous(Context *ctx, const Expr *rec);

/* The value of a recurrence with these operands on an iteration, which is unsigned and may have any
 * width. The operands need not precede any loop. Null where the exact value would need a type past
 * the width limit, or the degree is past max_cases. */
const Expr *rec_value_at(Context *ctx, Kind kind, const Expr *const *operands, uint32_t count,
                         const Expr *iteration);

#endif
