/* Rewriting under run-time predicates. A set of predicates is a list of comparisons and wrap
 * predicates, none of which implies another. */
#ifndef SCEV_SOLVE_ASSUME_H
#define SCEV_SOLVE_ASSUME_H

#include "solve/facts.h"

/* Adds the parts of a conjunction. Comparisons stay in order, before all wrap predicates. */
void predicates_add(Context *ctx, ExprList *predicates, const Expr *predicate);
const Expr *predicates_union(Context *ctx, const ExprList *predicates);

/* An expression that equals `e` in the loop wherever the predicates hold. Where `may_add` is set,
 * it adds those that make a recurrence of an extended one, or of a variable behind casts. */
const Expr *expr_under_predicates(Context *ctx, const Expr *e, const Loop *loop,
                                  ExprList *predicates, bool may_add);
/* The same, adding; but null, with the set as it was, unless the result is a recurrence of the
 * loop. */
const Expr *expr_as_recurrence(Context *ctx, const Expr *e, const Loop *loop, ExprList *predicates);

#endif
