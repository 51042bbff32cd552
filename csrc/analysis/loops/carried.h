/* The classes of the values that a loop carries round, as a compiler course names them. */
#ifndef SCEV_ANALYSIS_LOOPS_CARRIED_H
#define SCEV_ANALYSIS_LOOPS_CARRIED_H

#include "analysis/analysis.h"

// clang-format off
#define REDUCERS(X) \
  X(NONE, "") X(ADD, "add") X(MUL, "mul") X(AND, "and") X(OR, "or") X(XOR, "xor") \
  X(UMIN, "umin") X(SMIN, "smin") X(UMAX, "umax") X(SMAX, "smax") \
  X(FADD, "fadd") X(FMUL, "fmul") X(FMIN, "fmin") X(FMAX, "fmax")
#define X(name, text) REDUCE_##name,
typedef enum Reducer { REDUCERS(X) } Reducer;
#undef X
// clang-format on

/* One operator folds other values into the phi, and nothing else in the loop reads it. */
typedef struct Reduction {
  Reducer reducer;
  bool reassociable;
  bool only_counts; /* every value that is folded in is loop-invariant */
} Reduction;

/* Wherever the phi is not poison, `value comparison value before` holds. */
typedef struct Monotonicity {
  bool known;
  Comparison comparison;
} Monotonicity;

/* A floating-point value that is start + k step on iteration k, with no rounding. */
typedef struct FloatCounter {
  bool known;
  double start, step;
} FloatCounter;

typedef struct Carried {
  const IrValue *phi;
  Recognition recognised;
  const Expr *formula, *start, *next; /* each may be null */
  Reduction reduction;
  Monotonicity monotonicity;
  FloatCounter counter;
} Carried;

/* One for each phi of the loop's header, in the context's scratch. */
const Carried *analysis_carried(Analysis *analysis, const IrLoop *loop);

#endif
