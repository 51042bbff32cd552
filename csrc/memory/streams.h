/* Signs that a FILE lies in the program's own memory. A call on any stream may then write that,
 * and whatever the program has made its buffer. */
#ifndef SCEV_MEMORY_STREAMS_H
#define SCEV_MEMORY_STREAMS_H

#include "memory/objects.h"

/* Whether a FILE is a part of one of the module's types, or is one of the program's globals. */
bool module_declares_stream(const IrModule *module);
/* Whether the function uses one of the program's own objects as a FILE. */
bool function_uses_own_stream(const Objects *objects);

#endif
