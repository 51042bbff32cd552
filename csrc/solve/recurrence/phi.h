/* Values that a loop carries round and that are no add-recurrences: geometric, periodic, trailing
 * and monotone ones. They stay symbols; what is found out about them stands beside them. */
#ifndef SCEV_SOLVE_VARIABLE_H
#define SCEV_SOLVE_VARIABLE_H

#include "solve/facts.h"

/* A value that a loop carries round, and that is no add-recurrence. */
struct Variable {
  const Expr *symbol;
  const Expr *start;
  const Expr *next;     /* on the backedge, in terms of this iteration's values */
  bool toggles;         /* its update undoes itself, which the algebra may not see */
  const Expr *unfolded; /* the same by its definitions; null if that reads an opaque value */
  /* In terms of the iteration, or null: on every one, and on those that take the backedge. */
  const Expr *closed_form, *early_form;
  const Expr *next_form; /* null, or `next` as a recurrence where the variable itself is none */
  const Rule *rule;      /* that gave the closed form */
};

/* The loop's variable that is this symbol, or null. */
const Variable *loop_variable(const Loop *loop, const Expr *symbol);

/* Fills in the closed forms of the variables in `facts`, which are the loop's. `stay` holds
 * whenever the backedge is taken. More forms are found once the loop's maximum is known. */
void variables_solve(Context *ctx, const Loop *loop, LoopFacts *facts, const Expr *stay);

/* What the variable gains on one iteration, as far as ranges can say; null if nothing is known. */
const Bounds *variable_gain(Context *ctx, const Loop *loop, const Variable *variable);

/* With their definitions in place of the symbols that are computed in the loop; of all symbols,
 * where the loop is null. */
const Expr *expr_unfold(Context *ctx, const Expr *e, const Loop *loop);
/* With their closed forms in place of the variables of the loop, or of all loops. */
const Expr *expr_with_closed_forms(Context *ctx, const Expr *e, const Loop *loop);

#endif
