/* What branches test, and what therefore holds in each block. */
#ifndef SCEV_ANALYSIS_GUARDS_GUARDS_H
#define SCEV_ANALYSIS_GUARDS_GUARDS_H

#include "analysis/state.h"

struct BlockState {
  const Guard *at_start, *at_end;
  bool has_start, has_end;
};

/* condition.c. Operands have the flags of their uses. */
/* Where a loop is given, what does not vary in it may be evaluated ahead of it. */
const Expr *value_condition(State *state, const IrValue *value, const IrLoop *loop);
/* Under which the loop is not left from the block, once `fork` runs: that is the block itself, or
 * the start of the only path to it. Null where that cannot be said. */
const Expr *staying_condition(State *state, const IrBlock *block, const IrBlock *fork,
                              const IrLoop *loop);
/* As guards: under which the edge is taken, or null; and that the value is true. */
const Expr *edge_condition(State *state, const IrBlock *from, const IrBlock *to);
const Expr *assumed_condition(State *state, const IrValue *value);

/* guards.c */
/* The block's dominator; but a large nest that is not analysed yet is stepped over. Each loop
 * around it would otherwise go through all of it again. */
const IrBlock *dominator_to_visit(const State *state, const IrBlock *block);
const Guard *block_guards(State *state, const IrBlock *block, bool at_end);
const Guard *edge_guards(State *state, const IrBlock *from, const IrBlock *to);
const Guard *entry_guards(State *state, const IrLoop *loop);

#endif
