/* What the iteration and the steps after it share. */
#ifndef SCEV_GVN_SOLVER_H
#define SCEV_GVN_SOLVER_H

#include "gvn/evaluate.h"
#include "gvn/gvn.h"
#include "gvn/promises.h"

/* A phi that takes the place of an operation. */
typedef struct NewPhi {
  const IrBlock *block;
  const IrValue **incoming; /* for each arrival; null for an unreachable one */
  Slice name;
} NewPhi;

/* An instruction that loses its flags if a given congruence is used for `follower`. */
typedef struct GivenSource {
  const IrValue *follower, *source;
} GivenSource;

/* What becomes of a value. */
typedef struct Outcome {
  const char *rule;
  const IrValue *replacement;
  NewPhi *new_phi;
  const IrValue **operands;      /* null unless a predicate gives it others than its own */
  const IrValue *earlier_leader; /* of the same class, if this one is a leader */
  Promises promises;             /* those that it may keep */
  bool used;
} Outcome;

struct Gvn {
  Arena *arena;
  GvnOptions options;
  Layout layout;
  Terms terms;
  State *state;
  Evaluation evaluation;
  ArenaMark scratch_start;
  uint8_t *cautions;
  const IrValue **given;
  VECTOR(GivenSource) given_sources;

  IrValues values;   /* see gvn_values */
  Outcome *outcomes; /* for each value */
  GvnCounts counts;
  GvnSteps steps;

  Map holders;                  /* from a term to a value that names it in text */
  uint32_t holders_noted;       /* of `values` */
  const IrBlock *reported_phis; /* the block whose phis `evaluation` holds */
};

/* solver.c */
const Term *solver_cell(const Gvn *gvn, Cell cell);
/* Clears the evaluation, for one that is not committed. */
Evaluation *solver_begin(Gvn *gvn, const IrValue *subject);
Node solver_node(const Gvn *gvn, const IrValue *instruction);
/* Takes back whatever was concluded of an instruction, to be made good by the next sweep. */
void solver_raise_caution(Gvn *gvn, const IrValue *instruction, Caution caution);

static inline const Term *solver_term(const Gvn *gvn, const IrValue *value) {
  return solver_cell(gvn, value->index);
}

static inline bool solver_is_reachable(const Gvn *gvn, const Arrival *arrival) {
  return solver_cell(gvn, arrival->facts) != NULL;
}

/* given.c */
void given_accept_groups(Gvn *gvn);

/* leaders.c. False if it had to raise a caution, so that the iteration must go on. */
bool leaders_choose(Gvn *gvn);
/* The value that is left in the place of an operand. */
const IrValue *leaders_resolve(const Gvn *gvn, const IrValue *value);

/* rewrite.c */
void rewrite_find_used(Gvn *gvn);
GvnFate rewrite_fate(const Gvn *gvn, const IrValue *value);

/* report.c. It is called after the output's cell has changed. */
void report_step(Gvn *gvn, Node node, Output output, const Term *before);

#endif
