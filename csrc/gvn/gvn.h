/* Global value numbering: which values of a function are equal, and the function without those
 * that are redundant. docs/gvn.md describes the algorithm.
 *
 *   term      immutable, shared descriptions of values, of memory and of what is known on a path
 *   rules     simplification of a term, which looks at nothing but that term
 *   layout    the order of evaluation, and the cells that hold the state of the iteration
 *   evaluate  what one node gives in the present state: with facts, memory, merge, phi_of_ops
 *   solver    owns the cells, and iterates until they no longer change
 *   leaders   which value stands in for which, and the promises that they share
 *   limits    the bounds on all searches
 *   rewrite   edits for the writer;  report   the same as text */
#ifndef SCEV_GVN_H
#define SCEV_GVN_H

#include "gvn/limits.h"
#include "ir/ir.h"

typedef struct Gvn Gvn;

enum { GVN_DEFAULT_EFFORT = 100 };

typedef struct GvnOptions {
  /* Evaluate everything once more at the fixed point, and fail if an answer differs. */
  bool check;
  bool record_steps;
  /* How many times the function's size may be spent on optimism about loops. */
  uint32_t effort;
  /* Groups of instructions whose values are equal wherever they are not poison. One is joined with
   * an earlier one of its group only if that cannot introduce poison. */
  const IrValues *groups;
  uint32_t group_count;
} GvnOptions;

/* The result lives in `arena`. `scratch` is another arena, and is needed as long as the result. */
Gvn *gvn_solve(Arena *arena, Arena *scratch, const IrFunction *function, GvnOptions options);

typedef struct GvnCounts {
  uint32_t instructions; /* before */
  uint32_t redundant, unreachable, unused;
  uint32_t new_phis; /* each takes the place of one instruction, which is not counted above */
  uint32_t sweeps;
  bool limited;    /* whether the effort ran out */
  uint32_t limits; /* a bit for each GvnLimit that was reached */
} GvnCounts;

GvnCounts gvn_counts(const Gvn *gvn);
void gvn_rewrite(const Gvn *gvn, IrEdits *edits);

bool gvn_is_reachable(const Gvn *gvn, const IrBlock *block);
/* The arguments and reachable instructions, each after those that dominate it. */
IrValues gvn_values(const Gvn *gvn);

/* A comparison that holds on an edge or, where `to` is empty, after an assume. */
typedef struct GvnPredicate {
  Slice text, from, to;
  const IrValue *condition;
} GvnPredicate;

typedef enum GvnFate { GVN_KEPT, GVN_REDUNDANT, GVN_UNUSED, GVN_NEW_PHI } GvnFate;

typedef struct GvnReport {
  uint32_t class_number; /* the same for congruent values; 0 without a result */
  Slice expression;      /* of the class */
  bool constant;
  GvnFate fate;
  Slice leader;     /* itself, or the value or constant that stands in for it */
  Slice new_phi;    /* the name of the phi that takes its place, if any */
  const char *rule; /* null if the value is just what its instruction says */
  VECTOR(const IrValue *) inputs;
  VECTOR(GvnPredicate) predicates;
} GvnReport;

/* Of one of `gvn_values`. */
GvnReport gvn_report(Gvn *gvn, const IrValue *value);

/* A value got a new expression or, where `value` is null, an edge became reachable. */
typedef struct GvnStep {
  uint32_t sweep;
  const IrValue *value;
  Slice expression;
  const char *rule;
  const IrBlock *from, *to;
} GvnStep;

typedef VECTOR(GvnStep) GvnSteps;

GvnSteps gvn_steps(const Gvn *gvn);

#endif
