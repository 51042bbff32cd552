/* The analysis of one loop, and what it leaves behind. */
#ifndef SCEV_ANALYSIS_LOOPS_LOOPS_H
#define SCEV_ANALYSIS_LOOPS_LOOPS_H

#include "analysis/state.h"

struct LoopState {
  LoopFacts facts;
  Problem problem;
  Counts counts[2]; /* without and with predicates */
  bool settled;
  Map last_values; /* closed form at the loop's end -> the same under its guards */
  bool always_continues, has_side_effects; /* of its instructions, inner loops' too */
};

/* description.c */
void describe_loops(State *state);

/* loop.c */
void settle_loop(State *state, const IrLoop *origin);

#endif
