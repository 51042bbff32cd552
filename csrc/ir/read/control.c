/* Reads terminators, and the pads of exception handling. */
#include "ir/read/reader.h"

void read_label(Reader *reader) {
  expect_word(reader, "label");
  const IrBlock *target = read_block_use(reader);
  VECTOR_PUSH(reader->work, &reader->labels, target);
}

void read_label_list(Reader *reader) {
  expect(reader, '[');
  if (!at(reader, ']')) {
    do
      read_label(reader);
    while (take(reader, ','));
  }
  expect(reader, ']');
}

static void read_branch(Reader *reader) {
  if (!at_word(reader, "label")) {
    read_operand(reader);
    expect(reader, ',');
    read_label(reader);
    expect(reader, ',');
  }
  read_label(reader);
}

static void read_switch(Reader *reader) {
  const IrType *type = read_operand(reader)->type;
  Map seen = {0};
  expect(reader, ',');
  read_label(reader);
  expect(reader, '[');
  while (!take(reader, ']')) {
    host_poll(reader->arena->host);
    const char *place = here(reader);
    const IrValue *value = read_operand(reader);
    if (value->type != type || (value->kind != IR_INTEGER && value->kind != IR_OPAQUE_CONSTANT))
      reader_fail(reader, place, "a case must be a constant of the type %.*s", SHOWN(type->name));
    if (map_get(&seen, value))
      reader_fail(reader, place, "the case %.*s is listed twice", SHOWN(value->name));
    map_put(&reader->module->scratch, &seen, value, value);
    expect(reader, ',');
    read_label(reader);
  }
}

static void read_return(Reader *reader) {
  const IrType *wanted = reader->scope.function->signature->element;
  const char *place = here(reader);
  const IrType *type = read_type(reader);
  if (type != wanted)
    reader_fail(reader, place, "the function returns %.*s, not %.*s", SHOWN(wanted->name),
                SHOWN(type->name));
  if (type->kind != IR_TYPE_VOID)
    push_operand(reader, read_value(reader, type));
}

static const IrType *read_parent_pad(Reader *reader, const char *preposition) {
  const IrType *token =
      ir_intern_type(reader->module, &(IrType){.kind = IR_TYPE_OTHER, .name = slice_of("token")});
  expect_word(reader, preposition);
  push_operand(reader, read_value(reader, token));
  return token;
}

static void read_unwind_target(Reader *reader, IrValue *instruction) {
  expect_word(reader, "unwind");
  if (take_word(reader, "to")) {
    expect_word(reader, "caller");
    instruction->flags |= IR_UNWINDS_TO_CALLER;
  } else {
    read_label(reader);
  }
}

/* The successors of a catchswitch begin with the block that it unwinds to. */
static void read_catchswitch(Reader *reader, IrValue *instruction) {
  instruction->type = read_parent_pad(reader, "within");
  read_label_list(reader);
  uint32_t handlers = reader->labels.count;
  read_unwind_target(reader, instruction);
  if (reader->labels.count > handlers) {
    const IrBlock **labels = reader->labels.items;
    const IrBlock *unwind = labels[handlers];
    memmove(labels + 1, labels, handlers * sizeof(IrBlock *));
    labels[0] = unwind;
  }
}

void read_terminator(Reader *reader, IrValue *instruction) {
  switch (instruction->opcode) {
  case IR_BR: read_branch(reader); break;
  case IR_RET: read_return(reader); break;
  case IR_SWITCH: read_switch(reader); break;
  case IR_RESUME: read_operand(reader); break;
  case IR_CATCHSWITCH: read_catchswitch(reader, instruction); break;
  case IR_INDIRECTBR:
    read_operand(reader);
    expect(reader, ',');
    read_label_list(reader);
    break;
  case IR_CATCHRET:
    read_parent_pad(reader, "from");
    expect_word(reader, "to");
    read_label(reader);
    break;
  case IR_CLEANUPRET:
    read_parent_pad(reader, "from");
    read_unwind_target(reader, instruction);
    break;
  default: break;
  }
}

void read_pad(Reader *reader, IrValue *instruction) {
  if (instruction->opcode == IR_LANDINGPAD) {
    instruction->type = read_value_type(reader);
    if (take_word(reader, "personality"))
      read_typed_constant(reader);
    take_word(reader, "cleanup");
    while (take_word(reader, "catch") || take_word(reader, "filter"))
      read_operand(reader);
    return;
  }
  instruction->type = read_parent_pad(reader, "within");
  expect(reader, '[');
  if (!at(reader, ']')) {
    do
      read_operand(reader);
    while (take(reader, ','));
  }
  expect(reader, ']');
}
