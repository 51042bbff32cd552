/* Only zeros and normal numbers are definite. The bits of a NaN are not fixed, a subnormal number
 * may be flushed, and a fast-math flag may make an infinity poison. The exactly rounded result is
 * one that every such flag allows. */
#include "ir/run/floats.h"

#include "ir/text/float.h"

#include <math.h>

static bool is_ordinary(uint32_t width, double number) {
  return number == 0 || ir_is_normal_float(width, number);
}

static IrDatum datum_of_number(const IrType *type, double number) {
  if (!ir_is_native_float(type) || !is_ordinary(type->width, number))
    return datum_in_state(IR_IS_UNKNOWN);
  return ir_definite(word_wrap(type->width, ir_bits_of_float(type->width, number)));
}

IrDatum float_constant(const IrValue *constant) {
  double number = 0;
  return ir_float_constant(constant, &number) ? datum_of_number(constant->type, number)
                                              : datum_in_state(IR_IS_UNKNOWN);
}

/* The number of a predicate has a bit for each outcome on which it holds. */
static IrDatum compare(const IrValue *comparison, double a, double b) {
  enum { EQUAL = 1, GREATER = 2, LESS = 4 };
  int outcome = a < b ? LESS : a > b ? GREATER : EQUAL;
  return ir_definite(word_wrap(1, (comparison->comparison & outcome) != 0));
}

static IrDatum from_integer(const IrValue *conversion, Int integer) {
  Sign sign = conversion->opcode == IR_SITOFP ? SIGNED : UNSIGNED;
  /* A double holds such a number exactly, so it is rounded once at most. */
  if (int_needed_bits(integer, sign) > 53)
    return datum_in_state(IR_IS_UNKNOWN);
  if (conversion->flags & IR_NNEG && int_is_negative(integer))
    return datum_in_state(IR_IS_POISON);
  return datum_of_number(conversion->type, (double)(int64_t)int_low_word(integer, sign));
}

static IrDatum to_integer(Process *process, const IrValue *conversion, double number) {
  uint32_t width = conversion->type->width;
  if (!ir_is_held_integer(conversion->type) || number <= -0x1p63 || number >= 0x1p63)
    return datum_in_state(IR_IS_UNKNOWN);
  Int whole = word_wrap(INT_WORD_BITS, (uint64_t)(int64_t)number);
  Sign sign = conversion->opcode == IR_FPTOSI ? SIGNED : UNSIGNED;
  if (int_needed_bits(whole, sign) > width || (sign == UNSIGNED && int_is_negative(whole)))
    return datum_in_state(IR_IS_POISON);
  return process_keep(process, int_resize(process->scratch, whole, width, SIGNED));
}

IrDatum float_operation(Process *process, const IrValue *operation, const IrDatum *operands) {
  IrOpcode opcode = operation->opcode;
  const IrType *type = operation->type;
  const IrType *from = operation->operands[0]->type;
  double x[2] = {0};
  if ((opcode == IR_SITOFP || opcode == IR_UITOFP) && !has_parts(from))
    return operands[0].state == IR_DEFINITE ? from_integer(operation, operands[0].integer)
                                            : datum_in_state(IR_IS_UNKNOWN);
  for (uint32_t i = 0; i < operation->operand_count; i++) {
    if (i >= COUNT_OF(x) || !ir_is_native_float(from) || operands[i].state != IR_DEFINITE)
      return datum_in_state(IR_IS_UNKNOWN);
    x[i] = ir_float_of_bits(from->width, operands[i].integer.word);
    if (!is_ordinary(from->width, x[i]))
      return datum_in_state(IR_IS_UNKNOWN);
  }
  /* For these operations on floats, rounding first to a double changes nothing. */
  switch (opcode) {
  case IR_FADD: return datum_of_number(type, x[0] + x[1]);
  case IR_FSUB: return datum_of_number(type, x[0] - x[1]);
  case IR_FMUL: return datum_of_number(type, x[0] * x[1]);
  case IR_FDIV: return datum_of_number(type, x[1] == 0 ? NAN : x[0] / x[1]);
  case IR_FNEG: return datum_of_number(type, -x[0]);
  case IR_FPEXT:
  case IR_FPTRUNC: return datum_of_number(type, x[0]);
  case IR_FCMP: return compare(operation, x[0], x[1]);
  case IR_FPTOSI:
  case IR_FPTOUI: return to_integer(process, operation, x[0]);
  default: return datum_in_state(IR_IS_UNKNOWN);
  }
}
