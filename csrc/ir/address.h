/* The steps by which a getelementptr moves from its base to its result. One whose offsets are not
 * known has the opcode IR_OPAQUE_ADDRESS instead, so every step here has a size. */
#ifndef SCEV_IR_ADDRESS_H
#define SCEV_IR_ADDRESS_H

#include "ir/value.h"

typedef struct IrAddressStep {
  uint64_t bytes;
  bool scaled;   /* whether `bytes` is multiplied by the index; a field's offset is not */
  bool scalable; /* whether it is multiplied by vscale too */
} IrAddressStep;

/* The step of an operand, from 1 on and in order. `*type` is null before the first call, and then
 * holds the type that has been reached. */
IrAddressStep ir_address_step(const IrValue *address, uint32_t operand, const IrType **type);
/* Whether `bytes` is the whole number that is added, in either reading of the index type. The IR
 * truncates it to that type. */
bool ir_step_is_whole(const IrValue *address, IrAddressStep step);

/* The field that a constant selects: an i32, or a vector full of one. UINT64_MAX for any other. */
uint64_t ir_field_number(const IrValue *index);

#endif
