/* Writes a module back, with edits. What is not edited stays the same, byte for byte, except that
 * `uselistorder` directives go. Numbered names are kept too, and so may skip, which LLVM allows
 * since version 18.
 *
 * New text is one or more whole lines, without the last newline, and is copied. It refers to the
 * module's values by their `name`, and gives its own ones names that are not numbers. Replacements
 * apply to it too. Several insertions at one place keep the order in which they were made. */
#ifndef SCEV_IR_WRITER_H
#define SCEV_IR_WRITER_H

#include "ir/module.h"

typedef struct IrEdits IrEdits;

IrEdits *ir_edits_new(Arena *arena, IrModule *module);

/* Every use of an argument or an instruction, also in debug records, becomes `operand`: the `name`
 * of another value, which may itself be replaced, or any other text of an operand. */
void ir_replace_uses(IrEdits *edits, const IrValue *value, Slice operand);
/* The same for the uses in one instruction that is no phi. */
void ir_replace_operand(IrEdits *edits, const IrValue *instruction, const IrValue *value,
                        Slice operand);
/* Uses that remain and are not replaced become `poison`. */
void ir_delete(IrEdits *edits, const IrValue *instruction);
/* Puts other text in the place of an instruction. It may define the same name. */
void ir_rewrite(IrEdits *edits, const IrValue *instruction, Slice lines);
/* Of IR_OPTIONAL_FLAGS. */
void ir_drop_flags(IrEdits *edits, const IrValue *instruction, uint32_t flags);
/* All attachments but !dbg and !llvm.loop. */
void ir_drop_metadata(IrEdits *edits, const IrValue *instruction);
/* Some of those: bit i stands for the i-th attachment, and the last bit for all from there on. */
void ir_drop_attachments(IrEdits *edits, const IrValue *instruction, uint32_t attachments);
/* Those of a call's result that can make it poison or undefined behaviour. */
void ir_drop_result_attributes(IrEdits *edits, const IrValue *call);

void ir_insert_before(IrEdits *edits, const IrValue *instruction, Slice lines);
/* Removes, from every function and call, the attributes that deny side effects (memory, readnone,
 * willreturn, speculatable and so on), as inserted code that has some requires. */
void ir_allow_side_effects(IrEdits *edits);

void ir_write(Text *text, const IrEdits *edits);

#endif
