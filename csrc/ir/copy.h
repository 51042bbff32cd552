/* A private copy of a function, which an analysis may extend with values of its own.
 *
 * Blocks, loops and values keep their indices, names and text. Added values follow in `values`, so
 * a block's instructions are no longer one stretch of those. The copy is a function like any other
 * to dominance, lookup and the interpreter. Only the writer must be given the source. */
#ifndef SCEV_IR_COPY_H
#define SCEV_IR_COPY_H

#include "ir/module.h"

/* Every argument and instruction of a copy is the start of one of these. */
typedef struct IrCopiedValue {
  IrValue value;
  const IrValue *source; /* what it is a copy of; for an added value, what it is modelled on */
  const IrValue *equal;  /* the value that has taken its place in all uses, or null */
  bool is_limited;       /* the search for such a value stopped at a limit */
} IrCopiedValue;

/* All of it lives in the arena, the indices that are built on request too. */
IrFunction *ir_copy_function(Arena *arena, const IrFunction *source);
/* A new instruction in a copy, like one of its own. It has no name yet, and room for
 * that many operands. */
IrValue *ir_add_value(IrFunction *function, const IrValue *model, const IrBlock *block,
                      uint32_t operand_count);
/* Lists the values that were added in their blocks: phis after the phis, and others before the
 * terminator. Then it replaces the uses of each value that has an equal. */
void ir_apply_changes(IrFunction *function);

/* A place for what the maker of a copy has found of one of its loops. It holds null at first. */
const void **ir_loop_note(const IrLoop *loop);

static inline IrCopiedValue *ir_copied(const IrValue *value) {
  return ir_is_local(value) && value->block->function->source ? (IrCopiedValue *)value : NULL;
}

/* The value of the module that this one is, or is modelled on. */
static inline const IrValue *ir_source_value(const IrValue *value) {
  return ir_copied(value) ? ir_copied(value)->source : value;
}

/* The value that stands for this one, which is itself as a rule. */
const IrValue *ir_replacement(const IrValue *value);

#endif
