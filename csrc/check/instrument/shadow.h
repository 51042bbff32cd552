/* Claims say nothing of a value that is poison, and a running program cannot see poison. So beside
 * each integer and pointer runs a shadow: an i1 that is true where the value would be poison.
 *
 * Shadows do not pass through memory, calls, vectors or floats. What comes out of those is taken as
 * the value that the machine has, which is one that poison may be refined to. */
#ifndef SCEV_CHECK_SHADOW_H
#define SCEV_CHECK_SHADOW_H

#include "expand/emit.h"
#include "ir/ir.h"

typedef struct Shadows {
  Emitter *emitter;
  IrEdits *edits;
  Operand *of; /* by the value's index; zero where there is none */
} Shadows;

Operand operand_of_value(Emitter *emitter, const IrValue *value);
Operand shadow_of(const Shadows *shadows, const IrValue *value);

/* Writes the code for the shadow of an argument or an instruction, to run just after it, and takes
 * from the instruction what would make it poison. Its operands have theirs, unless it is a phi. */
void shadow_define(Shadows *shadows, const IrValue *value);
/* Once all are defined: adds the phi for the shadow of a phi. */
void shadow_join(Shadows *shadows, const IrValue *phi);

#endif
