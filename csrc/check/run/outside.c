#include "check/run/outside.h"

#include "check/limits.h"
#include "memory/library.h"

static bool is_shared(const IrValue *value) {
  const IrGlobal *global = value->kind == IR_GLOBAL ? value->global : NULL;
  return global && global->kind == IR_VARIABLE && !global->constant && !global->attributes &&
         global->linkage != IR_PRIVATE && global->linkage != IR_INTERNAL;
}

IrValues shared_globals(Arena *arena, const IrFunction *function) {
  VECTOR(const IrValue *) globals = {0};
  Map seen = {0};
  for (uint32_t i = 0; i < function->values.count; i++) {
    const IrValue *user = function->values.items[i];
    for (uint32_t k = 0; k < user->operand_count; k++) {
      const IrValue *operand = user->operands[k];
      if (is_shared(operand) && !map_get(&seen, operand)) {
        map_put(arena, &seen, operand, operand);
        VECTOR_PUSH(arena, &globals, operand);
      }
    }
  }
  return (IrValues){.items = globals.items, .count = globals.count};
}

static bool forbids_writing(IrAttributes attributes) {
  return attributes.flags & (IR_NO_WRITES | IR_BYVAL);
}

Outside outside_new(Arena *arena, IrMachine *machine, const IrFunction *function) {
  Outside outside = {.machine = machine, .globals = shared_globals(arena, function)};
  outside.may_write = (function->behaviour.effects & IR_WRITES) == IR_WRITES;
  for (uint32_t i = 0; i < function->argument_count; i++)
    outside.may_write &= !forbids_writing(ir_value_attributes(function->values.items[i]));
  return outside;
}

static IrDatum byte_at(IrMachine *machine, IrDatum pointer, int64_t offset) {
  return ir_machine_peek(machine, ir_machine_offset(machine, pointer, offset),
                         ir_integer_type(machine->module, 8));
}

static void change_byte(Outside *outside, IrDatum pointer) {
  IrDatum old = byte_at(outside->machine, pointer, 0);
  if (old.state != IR_DEFINITE)
    return;
  ir_machine_poke(outside->machine, pointer, (uint8_t)(old.integer.word + 1));
  outside->written++;
}

static uint64_t hash_of_string(IrMachine *machine, IrDatum pointer, uint64_t hash) {
  for (int64_t i = 0; i < CHECK_LONGEST_STRING; i++) {
    IrDatum byte = byte_at(machine, pointer, i);
    if (byte.state != IR_DEFINITE || int_is_zero(byte.integer))
      break;
    hash = hash_mix(hash, byte.integer.word);
  }
  return hash;
}

static bool is_repeatable(const LibraryFunction *library) {
  return !(library->traits & (LIBRARY_STATE | LIBRARY_STREAMS | LIBRARY_ALLOCATES)) &&
         !strpbrk(library->parameters, "wfx");
}

/* As a letter of `LibraryFunction.parameters`. */
static char use_of(const IrValue *call, const LibraryFunction *library, uint32_t index) {
  uint32_t effects = call->call->behaviour.effects;
  IrAttributes attributes = ir_argument_attributes(call, index);
  if (!ir_is_pointer(call->operands[index]->type))
    return '-';
  char most = (char)(!library                              ? 'w'
                     : index < strlen(library->parameters) ? library->parameters[index]
                                                           : '-');
  if (most == 'w' && effects & IR_WRITES_ARGUMENTS && !forbids_writing(attributes))
    return 'w';
  return strchr("wrsk", most) && effects & IR_READS_ARGUMENTS ? 'r' : '-';
}

uint64_t outside_call(void *state, const IrValue *call, const IrDatum *arguments) {
  Outside *outside = state;
  const LibraryFunction *library = call->call->callee ? library_function(call->call->callee) : NULL;
  bool repeatable = !ir_may_write_memory(call) || (library && is_repeatable(library));
  bool writes = outside->writes && !repeatable && !ir_intrinsic(call);
  uint64_t hash = 1;
  for (uint32_t i = 0; i < call->call->argument_count && (repeatable || writes); i++) {
    char use = use_of(call, library, i);
    if (use == 'w' && writes)
      change_byte(outside, arguments[i]);
    else if (use == 'r' && repeatable)
      hash = hash_of_string(outside->machine, arguments[i], hash);
  }
  if (writes && !library && call->call->behaviour.effects & IR_WRITES_OTHER)
    for (uint32_t i = 0; i < outside->globals.count; i++)
      change_byte(outside, ir_machine_value(outside->machine, outside->globals.items[i]));
  return repeatable ? hash | 1 : 0;
}

IrDatum outside_result(void *state, const IrValue *call, const IrDatum *arguments) {
  const Outside *outside = state;
  const LibraryFunction *library = call->call->callee ? library_function(call->call->callee) : NULL;
  if (!library || !strchr(library->parameters, 'n'))
    return (IrDatum){.state = IR_NOT_COMPUTED};
  uint64_t size = 1;
  for (uint32_t i = 0; library->parameters[i]; i++)
    if (library->parameters[i] == 'n' &&
        (arguments[i].state != IR_DEFINITE ||
         __builtin_mul_overflow(size, int_clamped(arguments[i].integer, UINT64_MAX), &size)))
      return (IrDatum){.state = IR_IS_UNKNOWN};
  return ir_machine_buffer(outside->machine, call->type, size, NULL);
}
