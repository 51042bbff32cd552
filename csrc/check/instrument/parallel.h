/* Run-time checks that a loop carries no dependence through memory. Each run of the loop gets a
 * number from `i64 @PREFIXvisit(i64 number_so_far)`, and each access then asks
 * `i1 @PREFIXtouch(i64 visit, i64 iteration, i64 address, i64 size, i1 writes)`. */
#ifndef SCEV_CHECK_PARALLEL_H
#define SCEV_CHECK_PARALLEL_H

#include "check/assertion.h"
#include "expand/emit.h"

/* Writes the code for the start of each iteration, and gives the line of the phi that it reads. */
Slice parallel_begin_iteration(Emitter *emitter, const IrLoop *loop);
/* Whether the instruction meets no access of another iteration, where one of the two writes. */
Operand parallel_holds(Emitter *emitter, const IrLoop *loop, Operand iteration,
                       const IrValue *instruction);

/* The line of a header's phi, which is 0 on entry and `next` after a backedge. */
Slice counter_phi(Emitter *emitter, const IrLoop *loop, const char *name, const char *next);

#endif
