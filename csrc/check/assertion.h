/* Statements about a function that a run can refute, whoever made them. */
#ifndef SCEV_CHECK_ASSERTION_H
#define SCEV_CHECK_ASSERTION_H

#include "analysis/analysis.h"

#define ASSERTION_KINDS(X)                                                                         \
  /* Of an instruction, wherever it is not poison. */                                              \
  X(VALUE, "value")                                                                                \
  X(RANGE, "range")                                                                                \
  X(MULTIPLE, "multiple")                                                                          \
  X(EXIT_VALUE, "exit value")                                                                      \
  /* Of a block, whenever it starts. */                                                            \
  X(GUARD, "guard")                                                                                \
  /* Of a loop or one of its exits, wherever the predicates hold. */                               \
  X(COUNT, "count")                                                                                \
  X(MAX, "max")                                                                                    \
  X(MAX_OR_ZERO, "max or zero")                                                                    \
  X(TRIP_MULTIPLE, "trip multiple")                                                                \
  X(PARALLEL, "parallel") /* only a real program tests it */                                       \
  X(NEVER, "never")                                                                                \
  X(ENDS, "ends")

#define ASSERTION_ENUMERATOR(NAME, text) ASSERT_##NAME,
typedef enum AssertionKind { ASSERTION_KINDS(ASSERTION_ENUMERATOR) } AssertionKind;
#undef ASSERTION_ENUMERATOR

/* The origins of the expressions' symbols are IrValues, and those of their loops IrLoops. */
typedef struct Assertion {
  AssertionKind kind;
  const IrValue *value;
  const IrLoop *loop;
  const IrBlock *block; /* that is guarded, or that exits; null for the whole loop */
  const Expr *expr;     /* null for a range, and from ASSERT_PARALLEL on */
  Range range;
  ExprList predicates; /* comparisons and wrap predicates */
  bool inferred;       /* of a guard: the program has not tested it */
  IrValues accesses;   /* that a parallel loop is claimed to keep apart */
} Assertion;

/* The arena is none of the context's. */
typedef struct Assertions {
  Arena *arena;
  Context *ctx;
  const IrFunction *function;
  VECTOR(Assertion) list;
} Assertions;

/* Adds all that an analysis says, in LLVM's kinds and in the extended ones. It is complete, and its
 * context is the list's. What says nothing, or was said already, is left out. */
void assertions_collect(Assertions *assertions, Analysis *analysis);

/* As a sentence, such as `%i is {0,+,1}<%loop>`. */
void assertion_print(Context *ctx, Text *text, const Assertion *assertion);
const char *assertion_kind_name(AssertionKind kind);
bool assertion_predicates_name(Context *ctx, const Assertion *assertion, const Expr *symbol);

/* The assertions about one place, as indices into the list. */
typedef VECTOR(uint32_t) Indices;

typedef struct Agenda {
  Indices *computed; /* by instruction: tested once it has its value */
  Indices *entered;  /* by block: tested after its phis */
  Indices *left;     /* by loop: tested when it ends */
  bool *is_parallel; /* by loop: whether that is claimed */
} Agenda;

Agenda agenda_of(Arena *arena, const Assertions *assertions);

#endif
