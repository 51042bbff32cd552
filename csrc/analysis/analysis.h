/* The scalar evolution of one function of the IR.
 *
 * A function is analysed as a whole, in a fixed order, and questions only read the result. Each has
 * a context of its own. The `origin` of its symbols and the `place` of its claims and guards are
 * IrValues; the `origin` of its loops are IrLoops. */
#ifndef SCEV_ANALYSIS_H
#define SCEV_ANALYSIS_H

#include "ir/ir.h"
#include "solve/solve.h"

typedef struct AnalysisState AnalysisState;

/* It must not move once it is open. */
typedef struct Analysis {
  Context ctx;
  /* Once it is entered, all values, blocks and loops are those of `function`. That is a copy of
   * `source` where the extended analysis has given values to memory; see memory/promote.h. */
  const IrFunction *function, *source;
  AnalysisState *state;
  /* Whether values get all that is known of them. It is set on opening. Clear it before the first
   * question for LLVM's spelling, which is also quicker to find. */
  bool extended;
  bool complete, explained;
} Analysis;

/* Allocates nothing, so it can be closed whatever happens next. Closing reads nothing of the IR. */
void analysis_open(Analysis *analysis, Host *host, const IrFunction *function,
                   const Limits *limits);
void analysis_close(Analysis *analysis);

/* Starts a call from the host, in place of `context_enter`: runs the analysis unless it is
 * complete. One that was cut short by an error starts again. */
void analysis_enter(Analysis *analysis);
/* The same, but sees to it that derivations are there: it runs once more, recording. The results
 * are the very same nodes. */
void analysis_enter_explained(Analysis *analysis);

/* Whether values of the type have expressions: integers up to the width limit, and pointers. */
static inline bool analysis_models(const IrType *type) {
  return ir_is_pointer(type) || ir_is_held_integer(type);
}

static inline Type analysis_type(const IrType *type) {
  return ir_is_pointer(type) ? (Type){type->index_width, type->address_space + 1}
                             : integer_type(type->width);
}

/* The value's expression in LLVM's kinds, with no use flags. The value is of a modelled type, and
 * is a constant or belongs to the function. */
const Expr *analysis_expr(Analysis *analysis, const IrValue *value);
/* The same with the flags of this use, and closed forms in place of the loops' variables. */
const Expr *analysis_extended_expr(Analysis *analysis, const IrValue *value);
/* At least as narrow as the range of the value's expression. */
Range analysis_range(Analysis *analysis, const IrValue *value, Sign sign);
/* The instruction's value on the last iteration of its innermost loop; null where that is not
 * known, or it is in no loop. It may have extended forms. */
const Expr *analysis_exit_value(Analysis *analysis, const IrValue *instruction);
/* Whether only its exits can end the loop: every call in it returns. */
bool analysis_always_continues(const Analysis *analysis, const IrLoop *loop);
/* What a value of type i1 says, as a condition. */
const Expr *analysis_condition(Analysis *analysis, const IrValue *value);
/* What holds whenever the block runs to its end, or when it starts. */
const Guard *analysis_guards(Analysis *analysis, const IrBlock *block, bool at_end);

/* Null for null. */
const Loop *analysis_loop(Analysis *analysis, const IrLoop *loop);
/* The result's `exits` follow the loop's `exiting` blocks. They last as long as the analysis, or
 * until it is explained. With `assume` they may have predicates. */
const Counts *analysis_counts(Analysis *analysis, const IrLoop *loop, bool assume);
/* The loop as the solver sees it, to be counted under other guards or predicates. */
Problem analysis_problem(Analysis *analysis, const IrLoop *loop);

typedef struct Disjoint {
  const IrValue *load, *store;
} Disjoint;

/* The `grounds` of a count that rests on facts about memory. */
typedef struct MemoryGrounds {
  /* The access whose object's size gave the constant maximum, and the maximum without it. */
  const IrValue *bounding_access;
  const Expr *tested_max;
  /* The pairs that its predicate keeps apart. */
  const Disjoint *disjoint;
  uint32_t disjoint_count;
} MemoryGrounds;

/* Counts that were found for another problem about the loop; or, where those are not exact, the
 * ones that rest on no overlap, if the problem assumes or may assume that. */
Counts analysis_counts_or_disjoint(Analysis *analysis, const Problem *problem, Counts counts);
/* See memory/overlap.h. */
struct Memory *analysis_memory(Analysis *analysis);
/* In bytes; null where it is not known exactly. */
const Expr *analysis_object_size(Analysis *analysis, const IrValue *object);

/* After `analysis_enter_explained`: how the instruction got its expression and its flags. */
const Step *analysis_derivation(Analysis *analysis, const IrValue *instruction);

typedef struct ReportOptions {
  bool extended;    /* with use flags and the extended forms */
  bool counts_only; /* without the values' lines */
} ReportOptions;

/* The text of opt -passes='print<scalar-evolution>'. The text's arena is none of the context's. */
void analysis_report(Analysis *analysis, Text *text, ReportOptions options);

#endif
