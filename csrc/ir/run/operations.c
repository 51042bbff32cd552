/* Constants, and the operations that only compute: how poison and unknown values pass through. */
#include "ir/run/floats.h"
#include "ir/run/process.h"

/* Poison wins over unknown. */
static IrState joint_state(const IrDatum *operands, uint32_t count) {
  IrState state = IR_DEFINITE;
  for (uint32_t i = 0; i < count && state != IR_IS_POISON; i++)
    if (operands[i].state != IR_DEFINITE)
      state = operands[i].state == IR_IS_POISON ? IR_IS_POISON : IR_IS_UNKNOWN;
  return state;
}

static IrDatum choose(const IrDatum *operands) {
  if (operands[0].state != IR_DEFINITE)
    return operands[0];
  return operands[int_is_zero(operands[0].integer) ? 2 : 1];
}

/* Whether a division is defined even though its dividend is not definite. */
static void check_division(Process *process, const IrValue *division, const IrDatum *operands) {
  if (!process_needs(process, operands[1], "division by poison", "a divisor is unknown"))
    return;
  if (int_is_zero(operands[1].integer))
    process_undefined(process, "division by zero");
  else if ((division->opcode == IR_SDIV || division->opcode == IR_SREM) &&
           int_is_all_ones(operands[1].integer))
    process_needs(process, operands[0], "signed division of poison by -1",
                  "an unknown value is divided by -1");
}

IrDatum evaluate_lane(Process *process, const IrValue *operation, const IrDatum *operands,
                      uint32_t count) {
  if (operation->opcode == IR_SELECT)
    return choose(operands);
  if (ir_is_division(operation))
    check_division(process, operation, operands);
  IrState state = joint_state(operands, count);
  if (state != IR_DEFINITE)
    return datum_in_state(state);
  if (operation->opcode == IR_GETELEMENTPTR)
    return object_address(process, operation, operands);
  Int integers[IR_MOST_COMPUTED_OPERANDS];
  Int result;
  for (uint32_t i = 0; i < count; i++)
    integers[i] = operands[i].integer;
  switch (ir_compute(process->scratch, operation, integers, &result)) {
  case IR_GIVES_VALUE: break;
  case IR_GIVES_POISON: return datum_in_state(IR_IS_POISON);
  default: return process_undefined(process, "signed division overflows");
  }
  IrDatum datum = process_keep(process, result);
  return operation->opcode == IR_INTTOPTR ? object_pointer_at(process, datum.integer) : datum;
}

static IrDatum evaluate_lanes(Process *process, const IrValue *operation, const IrDatum *operands,
                              uint32_t count) {
  if (operation->type->kind != IR_TYPE_VECTOR)
    return evaluate_lane(process, operation, operands, count);
  IrDatum *lane = ARENA_ARRAY(process->scratch, IrDatum, count);
  IrDatum whole;
  IrDatum *parts = process_new_parts(process, operation->type, &whole);
  for (uint32_t i = 0; parts && i < whole.count; i++) {
    for (uint32_t j = 0; j < count; j++)
      lane[j] = has_parts(operation->operands[j]->type) ? part_of(operands[j], i) : operands[j];
    parts[i] = evaluate_lane(process, operation, lane, count);
  }
  return whole;
}

static IrDatum freeze(Process *process, IrDatum datum, const IrType *type) {
  if (!has_parts(type)) {
    if (datum.state != IR_IS_POISON)
      return datum;
    if (!type->width || type->width > INT_WIDTH_LIMIT)
      return datum_in_state(IR_IS_UNKNOWN);
    return process_keep(process,
                        process_invent_integer(process, type->width, process_choose(process)));
  }
  IrDatum whole;
  IrDatum *parts = process_descend_to_parts(process, type, &whole);
  if (!parts)
    return whole;
  for (uint32_t i = 0; i < whole.count; i++)
    parts[i] = freeze(process, part_of(datum, i), ir_part_type(type, i));
  process_ascend(process);
  return whole;
}

static IrDatum *copy_parts(Process *process, const IrType *type, IrDatum *whole) {
  IrDatum original = *whole;
  IrDatum *parts = process_new_parts(process, type, whole);
  for (uint32_t i = 0; parts && i < whole->count; i++)
    parts[i] = part_of(original, i);
  return parts;
}

/* Poison where an index is out of range. */
static IrDatum insert_part(Process *process, const IrValue *insertion, const IrDatum *operands) {
  IrDatum whole = operands[0];
  IrDatum *target = &whole;
  const IrType *type = insertion->type;
  for (uint32_t i = 2; i < insertion->operand_count; i++) {
    if (operands[i].state != IR_DEFINITE)
      return operands[i];
    uint64_t index = int_clamped(operands[i].integer, UINT64_MAX);
    if (index >= part_count(process, type))
      return datum_in_state(IR_IS_POISON);
    IrDatum *parts = copy_parts(process, type, target);
    if (!parts)
      return datum_in_state(IR_IS_UNKNOWN);
    target = &parts[index];
    type = ir_part_type(type, index);
  }
  *target = operands[1];
  return whole;
}

static IrDatum extract_part(const IrValue *extraction, const IrDatum *operands) {
  IrDatum datum = operands[0];
  for (uint32_t i = 1; i < extraction->operand_count && datum.state == IR_DEFINITE; i++) {
    if (operands[i].state != IR_DEFINITE)
      return operands[i];
    uint64_t index = int_clamped(operands[i].integer, UINT64_MAX);
    datum = index < datum.count ? datum.parts[index] : datum_in_state(IR_IS_POISON);
  }
  return datum;
}

static IrDatum shuffle(Process *process, const IrValue *operation, const IrDatum *operands) {
  uint64_t length = part_count(process, operation->operands[0]->type);
  IrDatum whole;
  IrDatum *parts = process_new_parts(process, operation->type, &whole);
  for (uint32_t i = 0; parts && i < whole.count; i++) {
    IrDatum selector = part_of(operands[2], i);
    uint64_t index =
        selector.state == IR_DEFINITE ? int_clamped(selector.integer, 2 * length) : 2 * length;
    parts[i] = index < 2 * length ? part_of(operands[index >= length], index % length)
                                  : datum_in_state(IR_IS_POISON);
  }
  return whole;
}

IrDatum evaluate_with(Process *process, const IrValue *operation, const IrDatum *operands) {
  const IrValue *first = operation->operands[0];
  switch (operation->opcode) {
  case IR_FREEZE:
    return freeze(process, first->kind == IR_UNDEF ? datum_in_state(IR_IS_POISON) : operands[0],
                  operation->type);
  case IR_SELECT:
    return has_parts(first->type) ? evaluate_lanes(process, operation, operands, 3)
                                  : choose(operands);
  case IR_GETELEMENTPTR:
    return evaluate_lanes(process, operation, operands, operation->operand_count);
  case IR_BITCAST:
    return first->type == operation->type
               ? operands[0]
               : memory_reinterpret(process, operands[0], first->type, operation->type);
  case IR_INSERTELEMENT:
  case IR_INSERTVALUE: return insert_part(process, operation, operands);
  case IR_EXTRACTELEMENT:
  case IR_EXTRACTVALUE: return extract_part(operation, operands);
  case IR_SHUFFLEVECTOR: return shuffle(process, operation, operands);
  default: break;
  }
  uint32_t count = ir_computed_operands(operation);
  if (count)
    return evaluate_lanes(process, operation, operands, count);
  if (ir_is_division(operation))
    return process_unsupported(process, "a divisor is too wide");
  return float_operation(process, operation, operands);
}

IrDatum evaluate_operation(Process *process, const IrValue *operation) {
  enum { FEW = 4 };
  IrDatum few[FEW];
  uint32_t count = operation->operand_count;
  IrDatum *operands = count <= FEW ? few : ARENA_ARRAY(process->scratch, IrDatum, count);
  operands[0] = datum_of(process, operation->operands[0]);
  for (uint32_t i = 1; i < count; i++)
    operands[i] = datum_of(process, operation->operands[i]);
  return process->run.reason ? datum_in_state(IR_IS_UNKNOWN)
                             : evaluate_with(process, operation, operands);
}

static IrDatum evaluate_part(Process *process, const IrValue *constant, uint32_t index) {
  if (constant->kind == IR_STRING)
    return ir_definite((Int){.width = 8, .word = (unsigned char)constant->string.bytes[index]});
  if (constant->kind == IR_ZERO)
    return evaluate_constant(
        process, &(IrValue){.kind = IR_ZERO, .type = ir_part_type(constant->type, index)});
  return evaluate_constant(process, constant->operands[constant->kind == IR_SPLAT ? 0 : index]);
}

static IrDatum evaluate_compound(Process *process, const IrValue *constant) {
  if (constant->kind == IR_EXPRESSION)
    return evaluate_operation(process, constant);
  if (constant->kind == IR_GLOBAL)
    return constant->global->kind == IR_ALIAS
               ? evaluate_constant(process, constant->global->initializer)
               : object_of_global(process, constant);
  IrDatum whole;
  IrDatum *parts = process_new_parts(process, constant->type, &whole);
  for (uint32_t i = 0; parts && i < whole.count; i++)
    parts[i] = evaluate_part(process, constant, i);
  return whole;
}

IrDatum evaluate_constant(Process *process, const IrValue *constant) {
  const IrType *type = constant->type;
  switch (constant->kind) {
  case IR_INTEGER: return ir_definite(constant->integer);
  case IR_POISON: return datum_in_state(IR_IS_POISON);
  case IR_METADATA:
  case IR_UNDEF: return datum_in_state(IR_IS_UNKNOWN);
  case IR_OPAQUE_CONSTANT: return float_constant(constant);
  default: break;
  }
  if ((constant->kind == IR_ZERO || constant->kind == IR_NULL) && !has_parts(type))
    return type->width && type->width <= INT_WIDTH_LIMIT
               ? process_keep(process, int_from(process->scratch, type->width, 0))
               : datum_in_state(IR_IS_UNKNOWN);
  if (!process_descend(process))
    return datum_in_state(IR_IS_UNKNOWN);
  IrDatum datum = evaluate_compound(process, constant);
  process_ascend(process);
  return datum;
}
