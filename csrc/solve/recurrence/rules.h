/* The rules of the phi solver; private to this folder.
 *
 * A rule returns the variable's value as a function of the iteration, or null where it does not
 * apply. It reasons about numbers alone: phi.c passes every formula through the gate. */
#ifndef SCEV_SOLVE_RECURRENCE_RULES_H
#define SCEV_SOLVE_RECURRENCE_RULES_H

#include "solve/prove/knowledge.h"
#include "solve/recurrence/progression.h"

typedef struct Situation {
  Context *ctx;
  const Loop *loop;
  Variable *variable;
  const Expr *next;     /* with the formulas that are known so far */
  Equations *equations; /* null but for the direct rules */
} Situation;

static inline void recognise(const Situation *situation, Recognition recognition) {
  situation->variable->recognised = recognition;
}

/* formula_gate.c */
/* The next value without the flags that hold only where it is computed. */
const Expr *update_gate(Context *ctx, const Expr *next);
/* The same, but it keeps those that the variable's start witnesses. */
const Expr *first_iteration_gate(Context *ctx, const Variable *variable, const Expr *next);
/* The start with only those flags that hold wherever the variable or its next value has a value. */
const Expr *start_gate(Context *ctx, const Loop *loop, const Variable *variable);
/* An equal formula that has a value wherever the phi has one; or null. */
const Expr *formula_gate(const Situation *situation, const Expr *form);

/* iteration.c */
/* The iteration number in a type that it does not overflow, and that has at least `width` bits;
 * null while the loop has no maximum. */
const Expr *whole_iteration(const Situation *situation, uint32_t width);
/* The variable's start on the first iteration, and `later` on all others. */
const Expr *start_or_later(const Situation *situation, const Expr *later);
/* What `next` was one iteration earlier, where it is made of recurrences alone; or null. */
const Expr *one_iteration_earlier(const Situation *situation, const Expr *next);

/* stepping.c */
const Expr *formula_of_sum(const Situation *situation);
const Expr *formula_of_fixed_point(const Situation *situation);
const Expr *formula_of_follower(const Situation *situation);
const Expr *formula_of_odd_first_step(const Situation *situation);
const Expr *formula_of_trailer(const Situation *situation);
/* The variable, if `next`, which is made of recurrences alone, is its next value; or null. */
const Expr *start_and_then(const Situation *situation, const Expr *next);
/* The recurrence that the variable follows as long as the condition holds. */
const Expr *formula_while(const Situation *situation, const Expr *condition);

/* geometric.c */
const Expr *formula_of_product(const Situation *situation);
const Expr *formula_of_quotient(const Situation *situation);

/* linear.c */
const Expr *formula_of_linear(const Situation *situation);

/* cyclic.c */
const Expr *formula_of_cycle(const Situation *situation);
const Expr *formula_of_masked(const Situation *situation);
const Expr *formula_of_narrowed(const Situation *situation);
const Expr *formula_of_aligning(const Situation *situation);

/* carry.c */
const Expr *formula_of_resetting(const Situation *situation);
const Expr *formula_of_carry(const Situation *situation);

/* phases.c */
const Expr *formula_of_phases(const Situation *situation);

#endif
