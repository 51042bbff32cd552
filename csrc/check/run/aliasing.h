/* Finds where a run breaks its type-based tags, which the interpreter does not see. */
#ifndef SCEV_CHECK_ALIASING_H
#define SCEV_CHECK_ALIASING_H

#include "check/access.h"

/* Each distinct tag has one of 64 bits. Tags that share a bit only make more runs undefined. */
typedef struct Aliasing {
  uint64_t *own,
      *rivals; /* by instruction: its tag's bit, and those of tags that it must not meet */
  Map words;   /* of this run: from an address over 8 to the tags that have used it */
} Aliasing;

Aliasing aliasing_new(Arena *arena, const IrFunction *function);
/* Takes an instruction that has just run. False if it meets an earlier access that it must not. */
bool aliasing_allows(Aliasing *aliasing, Arena *arena, IrMachine *machine,
                     const IrValue *instruction);

#endif
