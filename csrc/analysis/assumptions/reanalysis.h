/* Analyses one loop of a finished function again, as if it made fewer promises.
 *
 * The flags are taken out of a private copy of the function, so no fold can use them unnoticed. The
 * loop, those inside it and their symbols get new identities, so their nodes inherit no flag and no
 * range from the first analysis. All that is outside the loop keeps its nodes and its facts, and so
 * the two counts can be compared. It gains no fact either: see `is_settled`. */
#ifndef SCEV_ANALYSIS_REANALYSIS_H
#define SCEV_ANALYSIS_REANALYSIS_H

#include "analysis/state.h"

typedef VECTOR(const IrValue *) Instructions;

typedef struct Promises {
  bool must_end;
  Instructions flagged; /* that keep their no-wrap flags */
} Promises;

/* Returns the copy's loop. Until the end, the state is that of the copy. */
const IrLoop *reanalysis_begin(State *state, const IrLoop *loop, const Promises *kept);
void reanalysis_end(State *state);
/* Puts the state back, if an error has cut one short. */
void reanalysis_abandon(State *state);

#endif
