#include "gvn/alias.h"

static uint64_t offset_mask(const IrType *pointer) {
  return UINT64_MAX >> (INT_WORD_BITS - pointer->index_width);
}

/* Null unless it is an integer. */
static const IrValue *constant_index(const Term *address, uint32_t place) {
  const IrValue *index = address->kind == TERM_CONSTANT ? address->value->operands[place]
                         : address->operands[place]->kind == TERM_CONSTANT
                             ? address->operands[place]->value
                             : NULL;
  return index && index->kind == IR_INTEGER ? index : NULL;
}

static bool constant_offset(const Term *address, uint64_t *offset) {
  const IrType *type = address->value->element_type;
  *offset = 0;
  for (uint32_t i = 1; i < address->value->operand_count; i++) {
    const IrValue *index = constant_index(address, i);
    if (!index || type->scalable)
      return false;
    uint64_t number = int_low_word(index->integer, SIGNED);
    if (i == 1) {
      *offset = number * type->size;
    } else if (type->kind == IR_TYPE_VECTOR) {
      return false;
    } else {
      *offset += ir_part_offset(type, number);
      type = ir_part_type(type, number);
    }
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

static bool lets_escape(const IrValue *user, uint32_t place) {
  switch (user->opcode) {
  case IR_LOAD:
  case IR_ICMP: return false;
  case IR_GETELEMENTPTR: return !ir_is_pointer(user->type);
  case IR_STORE: return place == 0;
  case IR_CALL:
  case IR_INVOKE:
    return place >= user->call->argument_count || (ir_argument_attributes(user, place).flags &
                                                   (IR_NOCAPTURE | IR_RETURNED)) != IR_NOCAPTURE;
  default: return true;
  }
}

void alias_find_private(Arena *arena, Layout *layout) {
  IrValues values = layout->function->values;
  const IrValue **origins = ARENA_ARRAY(arena, const IrValue *, values.count);
  for (uint32_t position = 1; position < layout->node_count; position++) {
    const IrValue *value = layout->nodes[position].instruction;
    if (value && value->opcode == IR_ALLOCA) {
      origins[value->index] = value;
      layout->values[value->index].is_private = true;
    } else if (value && value->opcode == IR_GETELEMENTPTR && ir_is_local(value->operands[0])) {
      origins[value->index] = origins[value->operands[0]->index];
    }
  }
  for (uint32_t i = layout->function->argument_count; i < values.count; i++) {
    const IrValue *user = values.items[i];
    for (uint32_t place = 0; place < user->operand_count; place++) {
      const IrValue *operand = user->operands[place];
      if (ir_is_local(operand) && origins[operand->index] && lets_escape(user, place))
        layout->values[origins[operand->index]->index].is_private = false;
    }
  }
}

static bool is_private(const Layout *layout, const Term *object) {
  return term_is_root(object, IR_ALLOCA) && layout->values[object->value->index].is_private;
}

static bool is_argument(const Term *object) {
  return object->kind == TERM_ROOT && object->value->kind == IR_ARGUMENT;
}

static bool is_variable(const Term *object) {
  return term_is_constant(object, IR_GLOBAL) && object->value->global->kind == IR_VARIABLE;
}

/* Whether no argument or variable leads to it, but itself. */
static bool is_fresh(const Term *object) {
  if (object->kind != TERM_ROOT || !ir_is_local(object->value))
    return false;
  return object->value->opcode == IR_ALLOCA ||
         ir_value_attributes(object->value).flags & (IR_NOALIAS | IR_BYVAL);
}

static bool are_distinct(const Layout *layout, const Term *a, const Term *b) {
  if (a == b)
    return false;
  if (is_private(layout, a) || is_private(layout, b) || (is_variable(a) && is_variable(b)))
    return true;
  if (is_fresh(a))
    return is_argument(b) || is_variable(b) || is_fresh(b);
  return (is_argument(a) || is_variable(a)) && is_fresh(b);
}

/* Offsets wrap, so the distance is taken both ways round. */
static bool are_apart(Access a, Access b) {
  if (a.address->base != b.address->base || a.type->scalable || b.type->scalable ||
      a.address->offset == b.address->offset)
    return false;
  uint64_t mask = offset_mask(a.address->type);
  uint64_t distance = b.address->offset - a.address->offset;
  return (distance & mask) >= a.type->store_size && (-distance & mask) >= b.type->store_size;
}

static bool call_may_overwrite(const Layout *layout, const Term *write, const Term *object) {
  const IrCall *call = write->value->call;
  uint32_t effects = call->behaviour.effects;
  if (call->bundle_count || call->behaviour.flags & IR_RETURNS_TWICE ||
      (effects & IR_WRITES_OTHER && !is_private(layout, object)))
    return true;
  for (uint32_t i = 0; effects & IR_WRITES_ARGUMENTS && i < call->argument_count; i++) {
    const Term *argument = write->operands[i];
    if (ir_is_pointer(ir_scalar_type(argument->type)) &&
        !(ir_argument_attributes(write->value, i).flags & IR_NO_WRITES) &&
        (!ir_is_pointer(argument->type) || !are_distinct(layout, argument->object, object)))
      return true;
  }
  return false;
}

static bool is_plain_store(const Term *write) {
  return write->value->opcode == IR_STORE && layout_is_plain_access(write->value);
}

bool alias_may_overwrite(const Layout *layout, const Term *write, Access access, bool same_base) {
  const Term *object = access.address->object;
  if (is_variable(object) && object->value->global->constant)
    return false;
  if (ir_is_call(write->value))
    return call_may_overwrite(layout, write, object);
  if (!is_plain_store(write))
    return true;
  Access stored = {write->operands[1], write->operands[0]->type};
  return !are_distinct(layout, stored.address->object, object) &&
         !(same_base && are_apart(stored, access));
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
