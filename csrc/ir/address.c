#include "ir/address.h"

uint64_t ir_field_number(const IrValue *index) {
  const IrType *scalar = ir_scalar_type(index->type);
  if (!ir_is_integer(scalar) || scalar->width != 32)
    return UINT64_MAX;
  if (index->kind == IR_SPLAT || index->kind == IR_AGGREGATE) {
    for (uint32_t i = 1; i < index->operand_count; i++)
      if (index->operands[i] != index->operands[0])
        return UINT64_MAX;
    index = index->operands[0];
  }
  return index->kind == IR_INTEGER ? index->integer.word : index->kind == IR_ZERO ? 0 : UINT64_MAX;
}

IrAddressStep ir_address_step(const IrValue *address, uint32_t operand, const IrType **type) {
  const IrType *whole = *type;
  if (whole && whole->kind == IR_TYPE_STRUCT) {
    uint64_t field = ir_field_number(address->operands[operand]);
    *type = whole->fields[field];
    return (IrAddressStep){whole->offsets[field], false, whole->scalable};
  }
  *type = whole ? whole->element : address->element_type;
  return (IrAddressStep){whole ? ir_part_offset(whole, 1) : (*type)->size, true, (*type)->scalable};
}

bool ir_step_is_whole(const IrValue *address, IrAddressStep step) {
  uint32_t width = ir_scalar_type(address->type)->index_width;
  return !step.scalable && !(step.bytes >> ((width < INT_WORD_BITS ? width : INT_WORD_BITS) - 1));
}
