/* The values that the analysis has added to a function (see memory/promote.h), in a real program.
 *
 * They cannot be computed there, since a speculative load may fault. So each has a slot on the
 * stack, which is emptied where the value is defined and filled by the first load or call that
 * reads it. Later ones are tested against that. A claim that names an empty slot does not apply. */
#ifndef SCEV_CHECK_ADDED_H
#define SCEV_CHECK_ADDED_H

#include "expand/emit.h"
#include "memory/promote.h"

typedef struct Filling Filling;

typedef struct AddedValues {
  Emitter *emitter;
  const Filling **fillings; /* by the index of the instruction that fills */
} AddedValues;

/* Writes the slots' allocas, for the start of the function. */
AddedValues added_open(Emitter *emitter, const IrFunction *function);
/* Writes the code that runs just after an instruction, or in the place of an added one. */
void added_follow(const AddedValues *added, const IrValue *value);
Operand added_value(const AddedValues *added, const IrValue *value);
Operand added_is_filled(const AddedValues *added, const IrValue *value);

/* The instruction of the text before which code goes, to be before this one. */
const IrValue *added_text_place(const IrValue *instruction);

#endif
