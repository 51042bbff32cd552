/* Whether a function may read what its frame held before it was called. */
#ifndef SCEV_MEMORY_UNWRITTEN_H
#define SCEV_MEMORY_UNWRITTEN_H

#include "memory/objects.h"

/* It sees only the accesses that are known to be of an alloca, so none should escape. */
bool may_read_unwritten(Arena *arena, const Objects *objects);

#endif
