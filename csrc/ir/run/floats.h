/* Arithmetic on `float` and `double`, whose data hold their bits. */
#ifndef SCEV_IR_RUN_FLOATS_H
#define SCEV_IR_RUN_FLOATS_H

#include "ir/run/process.h"

/* Both give an unknown datum for anything that they do not model. */
IrDatum float_constant(const IrValue *constant);
IrDatum float_operation(Process *process, const IrValue *operation, const IrDatum *operands);

#endif
