/* The expressions and ranges of phis. */
#ifndef SCEV_ANALYSIS_LOOPS_PHI_H
#define SCEV_ANALYSIS_LOOPS_PHI_H

#include "analysis/state.h"

/* phi.c */
const Expr *merge_expr(State *state, const IrValue *phi);
void build_recurrences(State *state, const IrLoop *loop);
/* The one value that a header's phi gets from inside its loop, or from outside; or null. */
const IrValue *phi_input(const IrValue *phi, bool from_inside);

/* nest.c */
/* Whether a variable without a formula gets its next value from an inner loop. */
bool has_nested_variable(State *state, const IrLoop *loop);
/* Analyses those inner loops provisionally, and puts what they leave behind into the variables'
 * next values. Returns whether any is then in terms of this loop's values alone. */
bool resolve_nested_variables(State *state, const IrLoop *loop);
/* The phi's recurrence with the flag that its updates show. The phi still stands for itself. */
const Expr *with_nested_flags(State *state, const IrValue *phi, const Expr *rec);
/* One expression for the phi that joins a loop with the path round it; or null. */
const Expr *join_after_guarded_loop(State *state, const IrValue *phi);

/* phi_range.c */
enum { MOST_PHI_SOURCES = 24 };
bool stays_opaque(const State *state, const IrValue *phi);
/* The values that reach a phi through other phis; 0 where there are too many. */
uint32_t phi_sources(const IrValue *phi, const IrValue *sources[MOST_PHI_SOURCES]);
/* These return whether the ranges changed. The second needs all values evaluated. */
bool narrow_phi(State *state, const IrValue *phi);
bool narrow_by_sources(State *state, const IrValue *phi);

/* Before the count is known: bounds the monotonic variables that `stay` tests by their starts. */
bool narrow_tested_variables(State *state, const IrLoop *origin, const Expr *stay);
/* Adds what the starts of tested phis show of the values that they are computed from. */
const Guard *with_tested_starts(State *state, const IrLoop *loop, const Guard *guards);
const Guard *narrow_variables(State *state, const IrLoop *origin, const Guard *guards);

/* simulate.c */
/* The iteration on which the block leaves the loop, where running it from constants shows that.
 * Sets `rule` if it was found in another way. */
const Expr *simulate_exit(State *state, const IrLoop *loop, const IrBlock *block,
                          const Rule **rule);
/* Sets the last value of a symbol in a loop with a constant count, where it is a constant. */
void find_last_value(State *state, const IrValue *value);

#endif
