/* The analysis of one loop, and what it leaves behind. */
#ifndef SCEV_ANALYSIS_LOOPS_LOOPS_H
#define SCEV_ANALYSIS_LOOPS_LOOPS_H

#include "analysis/state.h"

struct LoopState {
  LoopFacts facts;
  Problem problem;
  const Problem *supposed; /* null, or the one that gave the count with predicates in its place */
  Counts counts[2];        /* without and with predicates */
  bool analysed;
  Map last_values; /* closed form at the loop's end -> the same under its guards */
  bool always_continues, has_side_effects; /* of its instructions, inner loops' too */
};

/* description.c */
void describe_loops(State *state);

/* loop.c */
void analyse_loop(State *state, const IrLoop *origin);
/* Its first steps only. They leave provisional work, which the caller must take back. */
void find_counts(State *state, const IrLoop *origin);
/* An inner loop, provisionally, with what is known of the outer one so far. */
void analyse_loop_early(State *state, const IrLoop *inner);

/* exits.c */
/* Fills in the exits of the loop's problem, and returns all that is tested before the backedge. */
const Expr *read_exits(State *state, const IrLoop *origin);
bool dominates_latches(const IrLoop *loop, const IrBlock *block);

#endif
