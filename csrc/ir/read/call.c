/* Reads call, invoke and callbr. */
#include "ir/read/reader.h"

static const IrValue *read_metadata_argument(Reader *reader, const IrType *type) {
  const char *start = here(reader);
  if (*start == '!' || at_word(reader, "distinct"))
    skip_metadata(reader);
  else
    read_value(reader, read_value_type(reader));
  IrValue model = {.kind = IR_METADATA, .type = type, .name = text_since(reader, start)};
  return arena_copy(reader->arena, &model, sizeof model);
}

static void read_argument_value(Reader *reader, const IrType *type) {
  push_operand(reader, type->kind == IR_TYPE_METADATA ? read_metadata_argument(reader, type)
                                                      : read_value(reader, type));
}

static void read_argument(Reader *reader, const IrType *signature) {
  const char *place = here(reader);
  uint32_t index = reader->operands.count;
  const IrType *type = read_value_type(reader);
  if (signature && index >= signature->count && !signature->variadic)
    reader_fail(reader, place, "too many arguments for %.*s", SHOWN(signature->name));
  if (signature && index < signature->count && type != signature->fields[index])
    reader_fail(reader, place, "this argument has the type %.*s, but %.*s is needed",
                SHOWN(type->name), SHOWN(signature->fields[index]->name));
  const IrAttributes *attributes = read_value_attributes(reader);
  reader_check_attributes(reader, attributes, type, place);
  VECTOR_PUSH(reader->work, &reader->attributes, attributes);
  read_argument_value(reader, type);
}

static void read_arguments(Reader *reader, IrCall *call) {
  reader->attributes.count = 0;
  expect(reader, '(');
  if (!at(reader, ')')) {
    do {
      if (take_word(reader, "..."))
        break;
      read_argument(reader, call->signature);
    } while (take(reader, ','));
  }
  call->argument_count = reader->operands.count;
  if (call->signature && call->argument_count < call->signature->count)
    reader_fail(reader, here(reader), "too few arguments for %.*s", SHOWN(call->signature->name));
  expect(reader, ')');

  call->arguments = arena_copy(reader->arena, reader->attributes.items,
                               call->argument_count * sizeof(IrAttributes *));
}

static void read_bundles(Reader *reader, IrCall *call) {
  reader->bundles.count = 0;
  do {
    IrBundle bundle = {read_string(reader), reader->operands.count, 0};
    expect(reader, '(');
    if (!at(reader, ')')) {
      do
        read_argument_value(reader, read_value_type(reader));
      while (take(reader, ','));
    }
    expect(reader, ')');
    bundle.operand_count = reader->operands.count - bundle.first_operand;
    VECTOR_PUSH(reader->work, &reader->bundles, bundle);
  } while (take(reader, ','));
  expect(reader, ']');
  call->bundle_count = reader->bundles.count;
  call->bundles =
      arena_copy(reader->arena, reader->bundles.items, call->bundle_count * sizeof(IrBundle));
}

static const IrType *signature_of_arguments(Reader *reader, const IrType *result) {
  for (uint32_t i = 0; i < reader->operands.count; i++)
    VECTOR_PUSH(reader->work, &reader->fields, reader->operands.items[i]->type);
  return reader_function_type(reader, result, 0, false);
}

/* Before LLVM 3.7, the type of a call could be that of a pointer to the function. */
static const IrType *read_call_type(Reader *reader) {
  const IrType *type = read_type(reader);
  const IrType *pointee = reader->pointee;
  return pointee && pointee->kind == IR_TYPE_FUNCTION && pointee->variadic ? pointee : type;
}

static void read_destinations(Reader *reader, IrOpcode opcode) {
  expect_word(reader, "to");
  read_label(reader);
  if (opcode == IR_CALLBR) {
    read_label_list(reader);
  } else {
    expect_word(reader, "unwind");
    read_label(reader);
  }
}

void read_call(Reader *reader, IrValue *instruction) {
  IrModule *module = reader->module;
  IrCall *call = ARENA_NEW(reader->arena, IrCall);
  skip_calling_convention(reader);
  call->result = read_value_attributes(reader);
  uint32_t space = read_address_space(reader, module->tables->layout.program_space);
  call->type_start = offset_of(reader, here(reader));
  const IrType *type = read_call_type(reader);
  call->signature = type->kind == IR_TYPE_FUNCTION ? type : NULL;
  const IrValue *callee = read_value(reader, ir_pointer_type(module, space));
  read_arguments(reader, call);
  if (!call->signature)
    call->signature = signature_of_arguments(reader, type);
  instruction->call = call;
  instruction->type = call->signature->element;
  reader_check_attributes(reader, call->result, instruction->type,
                          place_of(reader, instruction->start));
  call->behaviour.effects = IR_ANY_EFFECT;
  read_behaviour(reader, &call->behaviour);
  if (take(reader, '['))
    read_bundles(reader, call);
  push_operand(reader, callee);
  if (instruction->opcode != IR_CALL)
    read_destinations(reader, instruction->opcode);
}

/* A bundle may touch memory behind the callee's back, unless its tag says otherwise. */
static uint32_t effects_of_bundles(const IrCall *call) {
  uint32_t effects = 0;
  for (uint32_t i = 0; call->intrinsic != IR_ASSUME && i < call->bundle_count; i++) {
    Slice tag = call->bundles[i].tag;
    if (slice_equal(tag, slice_of("deopt")) || slice_equal(tag, slice_of("funclet")))
      effects |= IR_READS;
    else if (!slice_equal(tag, slice_of("ptrauth")) && !slice_equal(tag, slice_of("kcfi")) &&
             !slice_equal(tag, slice_of("convergencectrl")))
      effects = IR_ANY_EFFECT;
  }
  return effects;
}

static void add_callee(IrCall *call, const IrFunction *function) {
  ((IrFunction *)function)->is_called = true;
  if (function->signature == call->signature)
    call->callee = function;
  else if (!function->intrinsic) /* one name of an intrinsic may serve for several types */
    return;
  call->intrinsic = ir_intrinsic_with_signature(function->intrinsic, call->signature);
  call->behaviour.flags |= function->behaviour.flags;
  call->behaviour.effects &= function->behaviour.effects | effects_of_bundles(call);
}

/* Passing an argument in memory is an effect of the call, whatever the callee's attributes say. */
static uint32_t effects_of_passing(const IrValue *instruction) {
  uint32_t effects = 0;
  for (uint32_t i = 0; i < instruction->call->argument_count; i++) {
    uint32_t flags = ir_argument_flags(instruction, i);
    effects |= flags & IR_BYVAL ? IR_READS_ARGUMENTS : 0;
    effects |= flags & IR_IN_CALL_FRAME ? IR_ON_ARGUMENTS : 0;
  }
  return effects;
}

void reader_finish_calls(Reader *reader) {
  for (uint32_t i = 0; i < reader->calls.count; i++) {
    const IrValue *instruction = reader->calls.items[i];
    const IrValue *callee = ir_called_operand(instruction);
    IrCall *call = (IrCall *)instruction->call;
    host_poll(reader->arena->host);
    reader_finish_behaviour(&call->behaviour);
    if (callee->kind == IR_GLOBAL && callee->global->function)
      add_callee(call, callee->global->function);
    if (reader->passes_memory)
      call->behaviour.effects |= effects_of_passing(instruction);
    if (call->intrinsic && ir_is_volatile_intrinsic(instruction))
      call->behaviour.flags &= ~(uint32_t)IR_WILLRETURN;
  }
}
