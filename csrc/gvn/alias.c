#include "gvn/alias.h"

#include "ir/address.h"
#include "memory/effects.h"
#include "memory/overlap.h"

/* Null unless it is an integer. */
static const IrValue *constant_index(const Term *address, uint32_t place) {
  const IrValue *index = address->kind == TERM_CONSTANT ? address->value->operands[place]
                         : address->operands[place]->kind == TERM_CONSTANT
                             ? address->operands[place]->value
                             : NULL;
  return index && index->kind == IR_INTEGER ? index : NULL;
}

static bool constant_offset(const Term *address, uint64_t *offset) {
  const IrType *type = NULL;
  for (uint32_t i = 1; i < address->value->operand_count; i++) {
    IrAddressStep step = ir_address_step(address->value, i, &type);
    const IrValue *index = constant_index(address, i);
    if (!index || step.scalable)
      return false;
    *offset += step.bytes * (step.scaled ? int_low_word(index->integer, SIGNED) : 1);
  }
  return true;
}

/* The recursion through constants is as deep as their nesting, which the reader limits. */
void alias_locate(Terms *terms, Term *address) {
  if (!ir_is_pointer(address->type))
    return;
  const Term *pointer = address->kind == TERM_CONSTANT
                            ? term_constant(terms, address->value->operands[0])
                            : address->operands[0];
  uint64_t offset = 0;
  address->object = pointer->object;
  if (address->type->index_width <= INT_WORD_BITS && constant_offset(address, &offset)) {
    address->base = pointer->base;
    address->offset = (pointer->offset + offset) & offset_mask(address->type);
  }
}

/* The term may show the object of a pointer that went through memory. */
static MemoryAccess through_term(const Objects *objects, MemoryAccess access, const Term *address) {
  const Term *object = address->object;
  if ((object->kind == TERM_ROOT || object->kind == TERM_CONSTANT) &&
      object_kind(objects, object->value) != OBJECT_IS_UNKNOWN)
    access.object = object->value;
  return access;
}

static MemoryAccess written_by(const Objects *objects, const Term *write, MemoryAccess access) {
  for (uint32_t i = 0; i < write->value->operand_count; i++)
    if (write->value->operands[i] == access.pointer)
      return through_term(objects, access, write->operands[i]);
  return access;
}

static bool is_plain_store(const Term *write) {
  return write->value->opcode == IR_STORE && is_plain_access(write->value);
}

static bool misses_by_offset(const Term *store, Access access) {
  const Term *address = store->operands[1];
  return address->base == access.address->base &&
         offsets_are_apart(address->type, address->offset, type_size(store->operands[0]->type),
                           access.address->offset, type_size(access.type));
}

bool alias_may_overwrite(const Layout *layout, const IrValue *reader, const Term *write,
                         Access access, bool same_base) {
  const Objects *objects = &layout->memory->objects;
  MemoryAccess read =
      through_term(objects, memory_accesses(layout->memory, reader).items[0], access.address);
  if (object_is_constant(read.object))
    return false;
  if (ir_is_call(write->value)
          ? call_returns_twice(write->value) || write->value->call->bundle_count
          : !is_plain_store(write))
    return true;
  if (same_base && is_plain_store(write) && misses_by_offset(write, access))
    return false;
  MemoryAccesses accesses = memory_accesses(layout->memory, write->value);
  for (uint32_t i = 0; i < accesses.count; i++) {
    MemoryAccess written = written_by(objects, write, accesses.items[i]);
    if (written.mode & ACCESS_WRITES && accesses_may_overlap(objects, &written, &read))
      return true;
  }
  return false;
}

const Term *alias_stored_value(const Term *write, Access access) {
  if (write->kind != TERM_WRITE || !is_plain_store(write))
    return NULL;
  const Term *value = write->operands[0];
  const Term *address = write->operands[1];
  bool same = value->type == access.type && address->base == access.address->base &&
              address->offset == access.address->offset;
  return same ? value : NULL;
}
