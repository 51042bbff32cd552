/* Where a flag of the IR, which only makes poison, becomes a no-wrap fact. */
#ifndef SCEV_ANALYSIS_FLAGS_FLAGS_H
#define SCEV_ANALYSIS_FLAGS_FLAGS_H

#include "analysis/state.h"
#include "ir/poison.h"

/* Where a value's poison is sure to become undefined behaviour. */
enum {
  UNDEFINED_AT_ONCE = 1,     /* on the straight line that follows it */
  UNDEFINED_BY_BACKEDGE = 2, /* before its loop goes round again */
  UNDEFINED_IN_ITERATION = 4 /* on every iteration of its loop that starts */
};

/* execution.c */
void trace_execution(State *state);
/* Whether the instruction runs every time that the definition at the position is passed. */
bool runs_after(const State *state, Position from, const IrValue *instruction);
/* The nearest block that dominates all latches. */
const IrBlock *last_before_backedge(const IrLoop *loop);
void mark_undefined_if_poison(State *state, const IrLoop *loop, bool closed);
/* How many bytes at a header's pointer phi are read or written on every iteration that starts. */
uint64_t bytes_always_accessed(const State *state, const IrValue *phi);

/* phi.c */
const Expr *with_phi_flags(State *state, const IrValue *phi, const Expr *rec);
/* With the flags that the loop's count and guards prove. */
const Expr *with_proved_flags(State *state, const Expr *rec);
/* Where the value is the increment of a flagged recurrence, it has the same flags. */
const Expr *with_increment_flags(State *state, const IrValue *value, const Expr *e);

#endif
