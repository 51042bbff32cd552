/* What attributes do to the data that cross a call, and the results of declared functions. */
#include "ir/run/process.h"

static bool breaks_promise(IrDatum datum, const IrType *type, const IrAttributes *attributes) {
  uint64_t low_bits = int_low_word(datum.integer, UNSIGNED);
  return !ir_attributes_allow(attributes, datum.integer) ||
         (attributes->flags & IR_NONNULL &&
          int_trailing_zeros(datum.integer) >= type->index_width) ||
         (attributes->alignment && low_bits & (attributes->alignment - 1));
}

static void check_dereferenceable(Process *process, IrDatum pointer,
                                  const IrAttributes *attributes) {
  uint64_t size = attributes->dereferenceable;
  if (!int_is_zero(pointer.integer) && attributes->dereferenceable_or_null > size)
    size = attributes->dereferenceable_or_null;
  if (size && !object_holds(process, pointer, size))
    process_undefined(process, "a pointer is not as dereferenceable as it is said to be");
}

static IrDatum apply_to_parts(Process *process, IrDatum datum, const IrType *type,
                              const IrAttributes *attributes) {
  IrDatum whole;
  IrDatum *parts = process_descend_to_parts(process, type, &whole);
  if (!parts)
    return whole;
  for (uint32_t i = 0; i < whole.count; i++)
    parts[i] = apply_attributes(process, part_of(datum, i), ir_part_type(type, i), attributes);
  process_ascend(process);
  return whole;
}

IrDatum apply_attributes(Process *process, IrDatum datum, const IrType *type,
                         const IrAttributes *attributes) {
  if (attributes == &IR_NO_ATTRIBUTES || type->kind == IR_TYPE_VOID)
    return datum;
  if (has_parts(type))
    return apply_to_parts(process, datum, type, attributes);
  if (datum.state == IR_DEFINITE && breaks_promise(datum, type, attributes))
    datum = datum_in_state(IR_IS_POISON);
  /* Many floats are unknown, and hardly any is undef. */
  if (datum.state == IR_IS_UNKNOWN && !ir_is_integer(type) && !ir_is_pointer(type))
    return datum;
  bool must_be_defined = attributes->flags & IR_NOUNDEF || attributes->dereferenceable ||
                         attributes->dereferenceable_or_null;
  if (must_be_defined &&
      process_needs(process, datum, "a noundef value is poison", "a noundef value is unknown"))
    check_dereferenceable(process, datum, attributes);
  return datum;
}

IrDatum apply_result_attributes(Process *process, IrDatum datum, const IrValue *instruction) {
  if (!instruction->attributes && !ir_is_call(instruction))
    return datum;
  IrAttributes all = ir_value_attributes(instruction);
  if (datum.state == IR_DEFINITE && ir_is_integer(instruction->type) &&
      !ir_declared_range_contains(instruction, datum.integer))
    datum = datum_in_state(IR_IS_POISON);
  return apply_attributes(process, datum, instruction->type, &all);
}

static IrDatum invent_integer(Process *process, const IrType *type, const IrAttributes *attributes,
                              uint64_t choice) {
  Arena *arena = process->scratch;
  Int integer = process_invent_integer(process, type->width, choice);
  if (!ir_attributes_allow(attributes, integer)) {
    Range range = attributes->ranges[process_scramble(choice, 1) % attributes->range_count];
    Int size = int_sub(arena, range.high, range.low);
    if (!int_is_zero(size))
      integer = int_add(arena, range.low, int_rem(arena, integer, size, UNSIGNED));
  }
  return process_keep(process, integer);
}

static IrDatum invent_pointer(Process *process, const IrType *type,
                              const IrAttributes *attributes) {
  enum { USUAL_ALIGNMENT = 64 };
  uint64_t size = process->settings.buffer_size + attributes->dereferenceable +
                  attributes->dereferenceable_or_null;
  return object_new(process, OBJECT_BUFFER, type, size,
                    attributes->alignment ? attributes->alignment : USUAL_ALIGNMENT);
}

static IrDatum invent(Process *process, const IrType *type, const IrAttributes *attributes,
                      uint64_t choice) {
  if (ir_is_held_integer(type))
    return invent_integer(process, type, attributes, choice);
  if (ir_is_pointer(type))
    return invent_pointer(process, type, attributes);
  if (!has_parts(type))
    return datum_in_state(IR_IS_UNKNOWN);
  IrDatum whole;
  IrDatum *parts = process_descend_to_parts(process, type, &whole);
  if (!parts)
    return whole;
  for (uint32_t i = 0; i < whole.count; i++)
    parts[i] = invent(process, ir_part_type(type, i), attributes, process_scramble(choice, i));
  process_ascend(process);
  return whole;
}

/* Arguments that are no definite scalars are left out, which only makes more results equal. */
static uint64_t hash_of_call(const IrValue *call, const IrFunction *callee,
                             const IrDatum *arguments) {
  uint64_t hash = hash_bytes(callee->value->name.bytes, callee->value->name.length);
  for (uint32_t i = 0; i < call->call->argument_count; i++)
    if (arguments[i].state == IR_DEFINITE && !has_parts(call->operands[i]->type))
      hash = hash_mix(hash, int_hash(arguments[i].integer));
  return hash | 1;
}

IrDatum call_declared(Process *process, const IrValue *call, const IrFunction *callee,
                      const IrDatum *arguments) {
  if ((call->call->behaviour.flags | callee->behaviour.flags) & IR_NORETURN)
    return process_end(process, IR_RUN_EXITED, "a function that does not return is called");
  if (!process->settings.invent_calls)
    return process_unsupported(process, "a function without a body is called");
  const IrSettings *settings = &process->settings;
  uint64_t reads = settings->declared
                       ? settings->declared(settings->declared_state, call, arguments)
                       : !ir_may_write_memory(call);
  IrDatum given = settings->declared_result
                      ? settings->declared_result(settings->declared_state, call, arguments)
                      : datum_in_state(IR_NOT_COMPUTED);
  if (given.state != IR_NOT_COMPUTED)
    return given;
  const IrValue *returned = ir_returned_argument(call);
  if (returned)
    return datum_of(process, returned);
  IrAttributes attributes = ir_value_attributes(call);
  if (call->type->kind == IR_TYPE_VOID)
    return datum_in_state(IR_NOT_COMPUTED);
  if (!reads)
    return invent(process, call->type, &attributes, process_choose(process));
  uint64_t hash = hash_mix(hash_of_call(call, callee, arguments), reads) | 1;
  const IrDatum *known = map_get_word(&process->pure_results, hash);
  if (known)
    return *known;
  IrDatum result =
      invent(process, call->type, &attributes, process_scramble(process->settings.seed, hash));
  if (process_spend(process, 4 * sizeof result))
    map_put_word(process->memory, &process->pure_results, hash,
                 arena_copy(process->memory, &result, sizeof result));
  return result;
}
