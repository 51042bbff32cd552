/* What follows from the kind of an object: which others it differs from, and its size. */
#include "memory/effects.h"

static bool is_allocation(const Objects *objects, const IrValue *call) {
  const LibraryFunction *library = call_library(objects->effects, call);
  return (library && library->traits & LIBRARY_ALLOCATES) ||
         ir_value_attributes(call).flags & IR_NOALIAS;
}

ObjectKind object_kind(const Objects *objects, const IrValue *object) {
  if (object->kind == IR_ARGUMENT)
    return OBJECT_IS_ARGUMENT;
  if (object->kind == IR_GLOBAL)
    return object->global->kind == IR_VARIABLE ? OBJECT_IS_GLOBAL : OBJECT_IS_UNKNOWN;
  if (object->opcode == IR_ALLOCA)
    return OBJECT_IS_ALLOCA;
  return ir_is_call(object) && is_allocation(objects, object) ? OBJECT_IS_ALLOCATION
                                                              : OBJECT_IS_UNKNOWN;
}

bool object_is_local(const Objects *objects, const IrValue *object) {
  if (object->kind == IR_ARGUMENT)
    return object->attributes->flags & (IR_NOALIAS | IR_BYVAL);
  return object_kind(objects, object) >= OBJECT_IS_ALLOCA;
}

bool object_is_in_frame(const IrValue *object) {
  return object->opcode == IR_ALLOCA ||
         (object->kind == IR_ARGUMENT && object->attributes->flags & IR_BYVAL);
}

bool object_is_private(const Objects *objects, const IrValue *object) {
  return object_is_local(objects, object) && !(objects->uses[object->index] & ADDRESS_ESCAPES);
}

bool global_is_followed(const Objects *objects, const IrValue *global) {
  return !objects->loses_private_global && global_is_private(objects->effects, global);
}

/* The library's globals have reserved names. */
bool global_is_programs_own(const IrValue *global) {
  return global->global->kind == IR_VARIABLE && global->name.bytes[1] != '_' &&
         !slice_equal(global->name, slice_of("@errno"));
}

bool object_is_programs_own(const Objects *objects, const IrValue *object) {
  if (object->kind == IR_GLOBAL)
    return global_is_programs_own(object);
  return object_is_in_frame(object) || (object_kind(objects, object) == OBJECT_IS_ALLOCATION &&
                                        call_library(objects->effects, object));
}

bool object_is_constant(const IrValue *object) {
  return object->kind == IR_GLOBAL && object->global->kind == IR_VARIABLE &&
         object->global->constant;
}

/* Whether nothing of the other's kind can be the same object. */
static bool stands_apart(const Objects *objects, const IrValue *object, const IrValue *other) {
  if (object_kind(objects, object) == OBJECT_IS_GLOBAL)
    return object_kind(objects, other) == OBJECT_IS_GLOBAL || global_is_followed(objects, object);
  return object_is_local(objects, object) &&
         (object_kind(objects, other) != OBJECT_IS_UNKNOWN || object_is_private(objects, object));
}

bool objects_are_distinct(const Objects *objects, const IrValue *a, const IrValue *b) {
  return a != b && (stands_apart(objects, a, b) || stands_apart(objects, b, a));
}

static bool size_of_type(const IrType *type, ObjectSize *size) {
  size->bytes = type && type->sized ? type->size : 0;
  return type && type->sized && !type->scalable;
}

static bool size_of_allocation(const Objects *objects, const IrValue *call, ObjectSize *size) {
  const LibraryFunction *library = call_library(objects->effects, call);
  uint32_t count = 0;
  size->bytes = 1;
  for (uint32_t i = 0; library && library->parameters[i]; i++)
    if (library->parameters[i] == 'n')
      size->factors[count++] = call->operands[i];
  return count;
}

/* The type of a global that is only declared, or that the linker may replace, is its least size. */
static bool has_final_size(const IrGlobal *global) {
  return global->initializer && !global->interposable && global->linkage != IR_APPENDING &&
         global->linkage != IR_COMMON;
}

bool object_size(const Objects *objects, const IrValue *object, ObjectSize *size) {
  *size = (ObjectSize){0};
  switch (object_kind(objects, object)) {
  case OBJECT_IS_ARGUMENT:
    return object->attributes->flags & IR_BYVAL && size_of_type(object->attributes->pointee, size);
  case OBJECT_IS_GLOBAL:
    return has_final_size(object->global) && size_of_type(object->global->value_type, size);
  case OBJECT_IS_ALLOCA:
    size->factors[0] = object->operands[0];
    return ir_is_held_integer(object->operands[0]->type) &&
           size_of_type(object->element_type, size);
  case OBJECT_IS_ALLOCATION: return size_of_allocation(objects, object, size);
  default: return false;
  }
}
