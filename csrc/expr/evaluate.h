/* The meaning of expressions, on concrete values. It shares no code with the folds, so that it can
 * judge them. */
#ifndef SCEV_EXPR_EVALUATE_H
#define SCEV_EXPR_EVALUATE_H

#include "expr/node.h"

typedef enum Outcome {
  OUTCOME_VALUE,
  OUTCOME_MISSING, /* it reads a symbol, an iteration or vscale that has no value */
  OUTCOME_POISON,  /* it reads a symbol that is poison */
  OUTCOME_DIVISION_BY_ZERO,
  OUTCOME_VIOLATION /* a flag is false */
} Outcome;

/* Operands are evaluated from left to right, and the first that has no value ends it all. */
typedef struct Evaluation {
  Outcome outcome;
  Int value;
  const Expr *culprit; /* the node that has no value, though its operands do */
  /* The one flag that is violated. It is a use flag if it is among the culprit's `use_flags`. */
  Flags flag;
} Evaluation;

/* Embed one as the first member of the struct that holds the callbacks' data. */
typedef struct Evaluator Evaluator;
struct Evaluator {
  Arena *arena; /* for wide values and work lists; the caller releases it */
  /* Gives a value of the symbol's width, or OUTCOME_MISSING, or OUTCOME_POISON. */
  Outcome (*symbol)(Evaluator *evaluator, const Expr *symbol, Int *value);
  /* Gives the backedges taken so far, unsigned and of any width; false if there is no such number.
   * A wrap predicate speaks of the iterations up to this one, so give it the loop's last. */
  bool (*iteration)(Evaluator *evaluator, const Loop *loop, Int *number);
  uint64_t vscale; /* 0 if it has no value */
  /* A recurrence of a higher degree has only its latest step checked, for nuw and nsw. */
  bool checks_flags;
};

/* Select, umin_seq and the sequential connectives evaluate only the operands that they need, and a
 * recurrence on iteration 0 only its start. */
Evaluation expr_evaluate(Evaluator *evaluator, const Expr *root);

#endif
