/* The values of `float` and `double`. Other floating-point types are not modelled. */
#ifndef SCEV_IR_FLOAT_H
#define SCEV_IR_FLOAT_H

#include "ir/value.h"

static inline bool ir_is_native_float(const IrType *type) {
  return type->kind == IR_TYPE_FLOAT && (type->width == 32 || type->width == 64);
}

/* The width is 32 or 64. */
double ir_float_of_bits(uint32_t width, uint64_t bits);
uint64_t ir_bits_of_float(uint32_t width, double number);
bool ir_is_normal_float(uint32_t width, double number);
/* False unless the value is a finite constant of one of the two types. */
bool ir_float_constant(const IrValue *value, double *number);

#endif
