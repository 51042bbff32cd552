#include "memory/streams.h"

#include "memory/effects.h"

static bool is_stream(const IrType *type) {
  return type->name.bytes[0] == '%' && library_names_stream(type->name);
}

static bool has_stream_part(const IrType *type) {
  for (uint64_t i = 0; type->kind == IR_TYPE_STRUCT && i < type->count; i++)
    if (is_stream(type->fields[i]))
      return true;
  return type->kind == IR_TYPE_ARRAY && is_stream(type->element);
}

bool module_declares_stream(const IrModule *module) {
  for (uint32_t i = 0; ir_aggregate_type_at(module, i); i++)
    if (has_stream_part(ir_aggregate_type_at(module, i)))
      return true;
  for (uint32_t i = 0; i < module->globals.count; i++) {
    const IrValue *global = module->globals.items[i];
    if (global_is_programs_own(global) && is_stream(global->global->value_type))
      return true;
  }
  return false;
}

/* Passing a stream to the library makes it escape, so a private object is none. */
static bool is_own(const Objects *objects, const IrValue *pointer) {
  const IrValue *object = ir_is_pointer(pointer->type) ? object_of_pointer(objects, pointer) : NULL;
  return object && object_is_programs_own(objects, object) && !object_is_private(objects, object);
}

static bool passes_own_stream(const Objects *objects, const IrValue *call) {
  const LibraryFunction *library = call_library(objects->effects, call);
  for (uint32_t i = 0; library && library->parameters[i]; i++)
    if (library->parameters[i] == 'x' && is_own(objects, call->operands[i]))
      return true;
  return false;
}

static bool uses_own_stream(const Objects *objects, const IrValue *value) {
  ModuleEffects *effects = (ModuleEffects *)objects->effects;
  switch (value->opcode) {
  case IR_ALLOCA:
  case IR_GETELEMENTPTR: return is_stream(value->element_type) && is_own(objects, value);
  case IR_LOAD:
  case IR_STORE:
    return is_own(objects, value->operands[value->opcode == IR_STORE]) &&
           tag_is_stream_field(tag_of(&effects->tags, value));
  default: return ir_is_call(value) && passes_own_stream(objects, value);
  }
}

bool function_uses_own_stream(const Objects *objects) {
  IrValues values = objects->function->values;
  for (uint32_t i = objects->function->argument_count; i < values.count; i++)
    if (values.items[i]->block->reachable && uses_own_stream(objects, values.items[i]))
      return true;
  return false;
}
