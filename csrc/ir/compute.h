/* The arithmetic of single instructions, for the interpreter and for whatever folds constants. */
#ifndef SCEV_IR_COMPUTE_H
#define SCEV_IR_COMPUTE_H

#include "ir/value.h"

typedef enum IrComputed {
  IR_GIVES_VALUE,
  IR_GIVES_POISON,
  IR_GIVES_UNDEFINED_BEHAVIOUR,
  IR_CANNOT_COMPUTE
} IrComputed;

enum { IR_MOST_COMPUTED_OPERANDS = 3 };

/* How many of its first operands `ir_compute` needs, or 0 if it does not know the operation. It
 * knows integer arithmetic, icmp, select, freeze, casts between integers and addresses, and the
 * intrinsics from integers to an integer, all at widths up to INT_WIDTH_LIMIT. */
uint32_t ir_computed_operands(const IrValue *operation);

/* An instruction or a constant expression on operands that are not poison, with its flags but
 * without a call's attributes. A pointer is its address. Of vectors, it computes one lane. */
IrComputed ir_compute(Arena *arena, const IrValue *operation, const Int *operands, Int *result);

static inline bool ir_is_with_overflow(IrIntrinsic intrinsic) {
  return intrinsic >= IR_UADD_WITH_OVERFLOW && intrinsic <= IR_SMUL_WITH_OVERFLOW;
}

/* Both parts of such an intrinsic's result: it returns the second. */
bool ir_compute_with_overflow(Arena *arena, IrIntrinsic intrinsic, Int a, Int b, Int *result);

#endif
