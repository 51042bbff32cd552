/* The phi solver: formulas for the values that a loop carries round, in a phi or in memory.
 *
 * While each carried value stands for itself, the values on the backedge are a system of equations.
 * `variables_solve_directly` finds the add-recurrences among them, which replace their symbols. The
 * others stay symbols, and `variables_solve` puts what it finds beside them. */
#ifndef SCEV_SOLVE_VARIABLE_H
#define SCEV_SOLVE_VARIABLE_H

#include "solve/facts.h"

// clang-format off
#define VARIABLE_CLASSES(X) \
  X(NONE, "none") X(INVARIANT, "invariant") X(AFFINE, "affine") X(POLYNOMIAL, "polynomial") \
  X(GEOMETRIC, "geometric") X(PERIODIC, "periodic") X(WRAP_AROUND, "wrap-around") \
  X(MONOTONIC, "monotonic") X(REDUCTION, "reduction")
#define X(name, text) CLASS_##name,
typedef enum VariableClass { VARIABLE_CLASSES(X) } VariableClass;
#undef X
// clang-format on

/* What a rule has recognised, which it may do without finding a formula. */
typedef struct Recognition {
  VariableClass class;
  const Expr *ratio, *divisor; /* of a geometric variable: one of the two */
  const Expr *period;          /* after so many iterations, unsigned, a periodic one repeats */
} Recognition;

/* The update multiplies by constants and adds what is not negative, and is poison where that wraps.
 * So from an x that is not negative it gives at least ratio * x + offset. A ratio of 0 says
 * nothing. */
typedef struct LeastGrowth {
  uint32_t ratio, offset;
} LeastGrowth;

/* A value that a loop carries round. Its owner fills in the first six fields. */
struct Variable {
  const Expr *symbol;
  const Expr *start;
  const Expr *next;      /* on the backedge, in terms of this iteration's values */
  bool toggles;          /* its update undoes itself, which the algebra may not see */
  bool extended;         /* the rules that plain `scev print` does without are tried too */
  LeastGrowth growth[2]; /* by Sign */
  const Expr *unfolded;  /* the same by its definitions; null if that reads an opaque value */
  /* In terms of the iteration, or null: on every one, and on those that take the backedge. */
  const Expr *closed_form, *early_form;
  const Expr *next_form; /* null, or `next` on every iteration: affine or invariant */
  Recognition recognised;
  Claim claim; /* of the rule that gave the closed form */
};

/* Embed it in what `on_solved` needs. */
typedef struct Equations Equations;
struct Equations {
  VECTOR(Variable) variables;
  /* May add flags to the closed form before other equations see it. The steps since the mark are
   * its derivation. */
  void (*on_solved)(Equations *equations, Variable *variable, ExplainMark mark);
  /* Whether the code has divided by it whenever the loop is entered. */
  bool (*divides_before)(Equations *equations, const Expr *divisor);
};

/* Fills in the closed forms that need neither definitions, guards nor a count. In the other
 * variables' `next`, they replace their symbols. */
void variables_solve_directly(Context *ctx, const Loop *loop, Equations *equations);

/* The loop's variable that is this symbol, or null. */
const Variable *loop_variable(const Loop *loop, const Expr *symbol);

/* Fills in the closed forms of the variables in `facts`, which are the loop's. `stay` holds
 * whenever the backedge is taken. More forms are found once the loop's maximum is known. */
void variables_solve(Context *ctx, const Loop *loop, LoopFacts *facts, const Expr *stay);

/* `next` less the variable, where that is a term of it or of each side of a choice; or null. */
const Expr *gain_of(Context *ctx, const Variable *variable, const Expr *next);

/* Bounds on the step of the variable, as far as ranges can say; null if nothing is known. */
const Bounds *variable_gain(Context *ctx, const Loop *loop, const Variable *variable);

/* With their definitions in place of the symbols that are computed in the loop; of all symbols,
 * where the loop is null. */
const Expr *expr_unfold(Context *ctx, const Expr *e, const Loop *loop);
/* With their closed forms in place of the variables of the loop, or of all loops. */
const Expr *expr_with_closed_forms(Context *ctx, const Expr *e, const Loop *loop);

#endif
