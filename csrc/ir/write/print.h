/* Instructions as text. */
#ifndef SCEV_IR_PRINT_H
#define SCEV_IR_PRINT_H

#include "ir/module.h"

/* The instruction as `opt -passes='print<scalar-evolution>'` prints it, with the two spaces before
 * it and no newline after it. Metadata and attribute groups get the numbers that they have there,
 * which start afresh in each function. */
void ir_print_instruction(Text *text, const IrFunction *function, const IrValue *instruction);

/* The instruction as it was written, without indentation and metadata. */
static inline Slice ir_instruction_text(const IrValue *instruction) {
  const char *text = instruction->block->function->module->text.bytes;
  return (Slice){text + instruction->start, instruction->attachments - instruction->start};
}

/* A name with its sigil, in quotes and with escapes where it needs them. */
void ir_print_name(Text *text, char sigil, Slice name);
/* The inverse: the bytes that a value's or a block's `name` stands for. */
Slice ir_plain_name(Arena *arena, Slice name);

#endif
