#include "ir/text/float.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_CONSTANT = 64 };

double ir_float_of_bits(uint32_t width, uint64_t bits) {
  uint32_t low = (uint32_t)bits;
  float single;
  double whole;
  memcpy(&single, &low, sizeof single);
  memcpy(&whole, &bits, sizeof whole);
  return width == 32 ? single : whole;
}

uint64_t ir_bits_of_float(uint32_t width, double number) {
  float single = (float)number;
  uint32_t low;
  uint64_t bits;
  memcpy(&low, &single, sizeof low);
  memcpy(&bits, &number, sizeof bits);
  return width == 32 ? low : bits;
}

bool ir_is_normal_float(uint32_t width, double number) {
  return width == 32 ? isnormal((float)number) : isnormal(number);
}

/* `0x` is followed by a double's bits, whatever the type is, and `f0x` by the type's own. */
bool ir_float_constant(const IrValue *value, double *number) {
  char text[LONGEST_CONSTANT] = "0";
  if ((value->kind != IR_OPAQUE_CONSTANT && value->kind != IR_ZERO) ||
      !ir_is_native_float(value->type) || value->name.length >= sizeof text)
    return false;
  if (value->kind == IR_OPAQUE_CONSTANT)
    memcpy(text, value->name.bytes, value->name.length);
  char *end = NULL;
  uint32_t width = value->type->width;
  bool own_bits = strncmp(text, "f0x", 3) == 0;
  if (own_bits || (strncmp(text, "0x", 2) == 0 && !strpbrk(text, "pP")))
    *number = ir_float_of_bits(own_bits ? width : 64, strtoull(text + own_bits, &end, 16));
  else
    *number = strtod(text, &end);
  return !*end && isfinite(*number) && (width == 64 || (float)*number == *number);
}
