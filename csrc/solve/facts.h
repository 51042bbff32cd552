/* What the owner of a context tells the solver, and what the solver tells the folds. */
#ifndef SCEV_SOLVE_FACTS_H
#define SCEV_SOLVE_FACTS_H

#include "expr/expr.h"

/* For `context_open`. */
extern const Facts SOLVER_FACTS;

/* A list of comparisons that hold at some point, the nearest first. Lists share their tails, and
 * null is the empty one. */
typedef struct Guard Guard;
struct Guard {
  const Expr *condition;
  const void *place; /* the owner's handle for the instruction that shows it; may be null */
  const Guard *next;
  bool tested; /* it was evaluated, so what it reads is not poison */
};

/* Adds the comparisons that a condition asserts; what else it says is left out. */
const Guard *guards_with(Context *ctx, Arena *arena, const Guard *guards, const Expr *condition,
                         const void *place);

/* The same for a condition that the program or the user has tested, and that is no mere inference.
 */
const Guard *guards_with_test(Context *ctx, Arena *arena, const Guard *guards,
                              const Expr *condition, const void *place);

typedef struct Variable Variable; /* see solve/recurrence/phi.h */

struct LoopFacts {
  const Guard *on_entry;
  const Guard *on_backedge; /* with those on entry */
  ExprList counters;        /* affine recurrences whose flags hold on every iteration that starts */
  ExprList countdowns;      /* falling ones that do not pass zero on any iteration that starts */
  ExprList steps; /* of recurrences; for these to be poison would be undefined behaviour */
  VECTOR(Variable) variables;
};

/* The questions that only the code can answer. Embed it in what answers them. */
struct Program {
  bool (*always_entered)(Program *program, const Loop *loop, Position from);
  /* What the symbol is, in the extended forms; null where they cannot say it. */
  const Expr *(*definition)(Program *program, const Symbol *symbol);
  /* Its value when seen from `scope`, which lies outside the symbol's loop; null if not known. */
  const Expr *(*value_at_scope)(Program *program, const Symbol *symbol, const Loop *scope);
};

/* Sets a declared loop's count, and the bounds that follow. Call it before the loop is used. */
void loop_declare_count(Context *ctx, Loop *loop, const Expr *count);

/* The value as seen from a loop, or from outside all where that is null: what varies in a loop that
 * has ended by then takes its last value, where that is known. */
const Expr *expr_at_scope(Context *ctx, const Expr *e, const Loop *scope);

/* That may name a step that is poison and was never added. This one has a value wherever `e` has
 * one, and so can go into a count or another formula. */
const Expr *expr_at_scope_defined(Context *ctx, const Expr *e, const Loop *scope);

/* The values that a counter can take in at most `most` steps; that has any width. */
Range range_after_steps(Context *ctx, const Bounds *start, const Bounds *step, Int most,
                        Sign preferred);

/* Whether it is among its loop's countdowns. */
bool rec_is_countdown(Context *ctx, const Expr *rec);

/* The flags of an affine recurrence that its loop's maximum shows, and those that any proof here
 * can. */
Flags rec_flags_by_range(Context *ctx, const Expr *rec);
Flags rec_provable_flags(Context *ctx, const Expr *rec);

#endif
