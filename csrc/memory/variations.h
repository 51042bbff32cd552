/* Why two calls may give or store different values, though they are given and read the same. */
#ifndef SCEV_MEMORY_VARIATIONS_H
#define SCEV_MEMORY_VARIATIONS_H

#include "memory/objects.h"

enum {
  VARIES_BY_UNDEF = 1,
  VARIES_FREELY = 2, /* as by the address of a frame, or by a `freeze` */
  /* The sign and the payload of a new NaN are not fixed, which matters only with both of these. */
  MAKES_NAN = 4,
  SHOWS_FLOAT_BITS = 8
};

/* Whether the results may differ. */
static inline bool variations_show(unsigned variations) {
  return variations & (VARIES_BY_UNDEF | VARIES_FREELY) ||
         (variations & MAKES_NAN && variations & SHOWS_FLOAT_BITS);
}

/* What an argument or an instruction adds to the variations of its function. */
unsigned variations_by(const Objects *objects, const IrValue *value);
/* Whether its result depends only on its arguments and on what it reads. A callee whose body is
 * missing or may not be used is taken to be so. The effects may be null. */
bool call_is_repeatable(const ModuleEffects *effects, const IrValue *call);

#endif
