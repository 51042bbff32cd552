/* Exits that a condition, which does not change in the loop, can rule out. */
#ifndef SCEV_ANALYSIS_LOOPS_AVOIDED_H
#define SCEV_ANALYSIS_LOOPS_AVOIDED_H

#include "analysis/loops/loops.h"

/* Makes such exits of the array ones that are never taken, if they have no count, and appends the
 * conditions. Returns whether there was one. */
bool avoid_exits(State *state, const IrLoop *loop, Exit *exits, ExprList *conditions);

#endif
