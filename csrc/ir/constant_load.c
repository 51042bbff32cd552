/* Reads the memory that constants describe. */
#include "ir/internal.h"

/* The last field that begins at or before the offset. */
static uint64_t field_at(const IrType *type, uint64_t offset) {
  uint64_t low = 0;
  for (uint64_t high = type->count; high - low > 1;) {
    uint64_t middle = low + (high - low) / 2;
    if (type->offsets[middle] <= offset)
      low = middle;
    else
      high = middle;
  }
  return low;
}

static bool holds(const IrType *type, uint64_t offset, uint64_t size) {
  return offset <= type->store_size && size <= type->store_size - offset;
}

/* The innermost part that holds all the bytes; the offset becomes relative to it. */
static const IrValue *innermost_part(const IrValue *constant, uint64_t *offset, uint64_t size) {
  while (constant->kind == IR_AGGREGATE || constant->kind == IR_SPLAT) {
    const IrType *type = constant->type;
    if (!type->count ||
        (type->kind == IR_TYPE_VECTOR && type->element->width != 8 * type->element->size))
      break;
    uint64_t index =
        type->kind == IR_TYPE_STRUCT ? field_at(type, *offset) : *offset / type->element->size;
    uint64_t inner = *offset - ir_part_offset(type, index);
    if (!holds(ir_part_type(type, index), inner, size))
      break;
    constant = constant->operands[constant->kind == IR_SPLAT ? 0 : index];
    *offset = inner;
  }
  return constant;
}

/* Negative where the byte is padding, or is no plain number. */
static int byte_at(const IrModule *module, const IrValue *constant, uint64_t offset) {
  constant = innermost_part(constant, &offset, 1);
  if (constant->kind == IR_STRING)
    return (unsigned char)constant->string.bytes[offset];
  if (constant->kind == IR_ZERO)
    return 0;
  if (constant->kind != IR_INTEGER || constant->type->width % 8)
    return -1;
  return ir_byte_of(constant->integer,
                    ir_byte_position(module, offset, constant->type->store_size));
}

static const IrValue *assemble_integer(IrModule *module, const IrValue *constant, uint64_t offset,
                                       const IrType *type) {
  uint64_t limbs[INT_WIDTH_LIMIT / INT_WORD_BITS] = {0};
  for (uint64_t i = 0; i < type->store_size; i++) {
    int byte = byte_at(module, constant, offset + i);
    if (byte < 0)
      return NULL;
    uint64_t place = ir_byte_position(module, i, type->store_size);
    limbs[place / 8] |= (uint64_t)byte << place % 8 * 8;
  }
  return ir_integer_constant(module, ir_integer_of_limbs(type->width, limbs));
}

const IrValue *ir_constant_load(IrModule *module, const IrValue *global, uint64_t offset,
                                const IrType *type) {
  const IrGlobal *variable = global->kind == IR_GLOBAL ? global->global : NULL;
  if (!variable || !variable->constant || !variable->initializer || variable->interposable ||
      variable->externally_initialized || variable->linkage == IR_APPENDING)
    return NULL;
  if (!type->sized || type->scalable || !type->store_size || !variable->value_type->sized ||
      !holds(variable->value_type, offset, type->store_size))
    return NULL;
  const IrValue *part = innermost_part(variable->initializer, &offset, type->store_size);
  if (part->type == type)
    return part;
  if (part->kind == IR_ZERO || part->kind == IR_UNDEF || part->kind == IR_POISON)
    return ir_simple_constant(module, part->kind, type);
  if (!ir_is_held_integer(type) || type->width % 8)
    return NULL;
  return assemble_integer(module, part, offset, type);
}
