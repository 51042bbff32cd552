/* Run-time checks of assertions, written into their functions. No block is added and no edge moved.
 *
 * A check is `call void @PREFIXcheck(i32 number, i1 applies, i1 holds)`, where the assertions are
 * numbered through all functions in the order of adding. The caller defines that function. */
#ifndef SCEV_CHECK_INSTRUMENT_H
#define SCEV_CHECK_INSTRUMENT_H

#include "check/assertion.h"

typedef struct Instrumenter Instrumenter;

typedef struct Placements {
  bool *placed;    /* by assertion. It has no check where a value that it reads is not there. */
  bool is_limited; /* whether a check was left out because the function had grown too much */
} Placements;

/* No name in the module begins with the prefix, which needs no quotes. The scratch arena is used
 * afresh for each function. One that has gained `most_added` instructions gets no more checks. */
Instrumenter *instrumenter_new(Arena *arena, Arena *scratch, IrModule *module, Slice prefix,
                               uint32_t most_added);
/* Each function is added once at most. */
Placements instrumenter_add(Instrumenter *instrumenter, const Assertions *assertions);
void instrumenter_write(Instrumenter *instrumenter, Text *text);

#endif
