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
  /* Of a value that comes from a callee's body, and so has the call as its source: the pointer that
   * it is read through, or else the call. Null for any other. */
  const IrValue *through;
  uint32_t rank;   /* orders the instructions of a block, before their indices do */
  bool is_inlined; /* of a call: for now, added values beside it stand for its effects */
  bool is_limited; /* the search for such a value stopped at a limit */
} IrCopiedValue;

/* All of it lives in the arena, the indices that are built on request too. */
IrFunction *ir_copy_function(Arena *arena, const IrFunction *source);
/* A new instruction in a copy, like one of its own. It has no name yet, and room for
 * that many operands. */
IrValue *ir_add_value(IrFunction *function, const IrValue *model, const IrBlock *block,
                      uint32_t operand_count);
/* The same for an instruction of a callee, which goes just before or after the call. */
IrValue *ir_add_beside(IrFunction *function, const IrValue *model, const IrValue *call,
                       bool follows);
/* Lists the values that were added in their blocks: phis after the phis, and others as a rule
 * before the terminator. Then it replaces the uses of each value that has an equal. */
void ir_apply_changes(IrFunction *function);

/* A place for what the maker of a copy has found of one of its loops. It holds null at first. */
const void **ir_loop_note(const IrLoop *loop);

static inline IrCopiedValue *ir_copied(const IrValue *value) {
  return ir_is_local(value) && value->block->function->source ? (IrCopiedValue *)value : NULL;
}

static inline bool ir_is_inlined(const IrValue *call) {
  return ir_copied(call) && ir_copied(call)->is_inlined;
}

/* A number that rises along the instructions of a block, in any function. */
static inline uint64_t ir_place_in_block(const IrValue *value) {
  uint64_t rank = ir_copied(value) && value->opcode != IR_PHI ? ir_copied(value)->rank : 0;
  return rank << 32 | value->index;
}

/* The value of the module that this one is, or is modelled on. */
static inline const IrValue *ir_source_value(const IrValue *value) {
  return ir_copied(value) ? ir_copied(value)->source : value;
}

/* The instruction of the module before which an added value stands. */
const IrValue *ir_next_in_source(const IrValue *added);

/* The value that stands for this one, which is itself as a rule. */
const IrValue *ir_replacement(const IrValue *value);

#endif
