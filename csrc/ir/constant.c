/* Makes each constant once, and reads the memory that constants describe. */
#include "ir/internal.h"

/* Names do not show the type, so it goes into the hash. Two types whose hashes collide are told
 * apart by trying the next hash. */
static const IrValue *find_constant(const IrTable *table, const IrValue *model, IrKey *key) {
  *key = ir_key(model->name);
  key->hash = (uint32_t)hash_mix(key->hash, (uintptr_t)model->type);
  for (;; key->hash++) {
    const IrValue *found = ir_table_get(table, *key);
    if (!found || found->type == model->type)
      return found;
  }
}

const IrValue *ir_intern_constant(IrModule *module, const IrValue *model) {
  Arena *arena = &module->arena;
  IrTable *table = &module->tables->constants;
  IrKey key;
  const IrValue *found = find_constant(table, model, &key);
  if (found)
    return found;
  IrValue *constant = arena_copy(arena, model, sizeof(IrValue));
  if ((uintptr_t)model->name.bytes - (uintptr_t)module->text.bytes >= module->text.length)
    constant->name = slice_keep(arena, model->name);
  if (model->kind == IR_INTEGER)
    constant->integer = int_keep(arena, model->integer);
  constant->operands = arena_copy(arena, model->operands, model->operand_count * sizeof(IrValue *));
  constant->index = table->count;
  key.bytes = constant->name.bytes;
  ir_table_add(arena, table, key, constant);
  return constant;
}

const IrValue *ir_integer_constant(IrModule *module, Int integer) {
  ArenaMark mark = arena_mark(&module->scratch);
  Text name = {.arena = &module->scratch};
  if (integer.width == 1)
    text_string(&name, int_is_zero(integer) ? "false" : "true");
  else
    int_print(&name, integer, SIGNED);
  const IrValue *constant =
      ir_intern_constant(module, &(IrValue){.kind = IR_INTEGER,
                                            .type = ir_integer_type(module, integer.width),
                                            .name = text_contents(&name),
                                            .integer = integer});
  arena_release(&module->scratch, mark);
  return constant;
}

const IrValue *ir_simple_constant(IrModule *module, IrKind kind, const IrType *type) {
  static const char *const NAMES[] = {[IR_NULL] = "null",
                                      [IR_UNDEF] = "undef",
                                      [IR_POISON] = "poison",
                                      [IR_ZERO] = "zeroinitializer"};
  if (kind == IR_ZERO && ir_is_held_integer(type)) {
    static const uint64_t ZEROS[INT_WIDTH_LIMIT / INT_WORD_BITS] = {0};
    Int zero = {.width = type->width};
    if (type->width > INT_WORD_BITS)
      zero.limbs = ZEROS;
    return ir_integer_constant(module, zero);
  }
  if (kind == IR_ZERO && ir_is_pointer(type))
    kind = IR_NULL;
  return ir_intern_constant(module,
                            &(IrValue){.kind = kind, .type = type, .name = slice_of(NAMES[kind])});
}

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
  uint64_t place = module->big_endian ? constant->type->store_size - 1 - offset : offset;
  Int integer = constant->integer;
  uint64_t word = integer.width > INT_WORD_BITS ? integer.limbs[place / 8] : integer.word;
  return (int)(word >> place % 8 * 8 & UINT8_MAX);
}

static const IrValue *assemble_integer(IrModule *module, const IrValue *constant, uint64_t offset,
                                       const IrType *type) {
  uint64_t limbs[INT_WIDTH_LIMIT / INT_WORD_BITS] = {0};
  for (uint64_t i = 0; i < type->store_size; i++) {
    int byte = byte_at(module, constant, offset + i);
    if (byte < 0)
      return NULL;
    uint64_t place = module->big_endian ? type->store_size - 1 - i : i;
    limbs[place / 8] |= (uint64_t)byte << place % 8 * 8;
  }
  Int integer = {.width = type->width, .word = limbs[0]};
  if (type->width > INT_WORD_BITS)
    integer.limbs = limbs;
  return ir_integer_constant(module, integer);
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
