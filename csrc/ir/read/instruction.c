/* Reads instructions, from the opcode up to the metadata. */
#include "ir/read/reader.h"

const IrValue *read_operand(Reader *reader) {
  const IrValue *operand = read_value(reader, read_value_type(reader));
  push_operand(reader, operand);
  return operand;
}

static void read_operands(Reader *reader, int count) {
  read_operand(reader);
  while (--count) {
    expect(reader, ',');
    read_operand(reader);
  }
}

/* Two operands, with the type written once. */
static void read_pair(Reader *reader) {
  const IrType *type = read_operand(reader)->type;
  expect(reader, ',');
  push_operand(reader, read_value(reader, type));
}

void read_flags(Reader *reader, IrValue *operation) {
  while (at(reader, TOKEN_WORD) && !at_word(reader, "ptr")) {
    const Keyword *keyword = keyword_here(reader);
    if (keyword->class != KEYWORD_FLAG)
      return;
    operation->flags |= keyword->value;
    advance(reader);
  }
}

void read_predicate(Reader *reader, IrValue *comparison) {
  if (comparison->opcode == IR_ICMP) {
    const Keyword *keyword = keyword_here(reader);
    if (keyword->class != KEYWORD_COMPARISON)
      reader_expected(reader, "a comparison, such as eq or slt");
    comparison->comparison = (uint8_t)keyword->value;
    advance(reader);
    return;
  }
  for (size_t i = 0; i < COUNT_OF(IR_FLOAT_PREDICATES); i++) {
    comparison->comparison = (uint8_t)i;
    if (take_word(reader, IR_FLOAT_PREDICATES[i]))
      return;
  }
  reader_expected(reader, "a comparison, such as oeq or ult");
}

static void read_phi(Reader *reader, IrValue *phi) {
  phi->type = read_value_type(reader);
  if (!at(reader, '['))
    return;
  do {
    host_poll(reader->arena->host);
    expect(reader, '[');
    push_operand(reader, read_value(reader, phi->type));
    expect(reader, ',');
    const IrBlock *from = read_block_use(reader);
    VECTOR_PUSH(reader->work, &reader->labels, from);
    expect(reader, ']');
  } while (take_operand_comma(reader));
}

static void read_ordering(Reader *reader, IrValue *instruction) {
  if (take_word(reader, "syncscope"))
    skip_arguments(reader);
  take_word(reader, "singlethread");
  const Keyword *keyword = keyword_here(reader);
  if (keyword->class != KEYWORD_ORDERING)
    reader_expected(reader, "an ordering, such as seq_cst");
  if (keyword->value > instruction->ordering)
    instruction->ordering = (uint8_t)keyword->value;
  advance(reader);
}

static void set_alignment(IrValue *instruction, uint64_t alignment) {
  instruction->alignment_log = (uint8_t)__builtin_ctzll(alignment);
}

static void read_access_alignment(Reader *reader, IrValue *instruction) {
  if (!take_phrase(reader, ", align ")) {
    if (!take_operand_comma(reader))
      return;
    expect_word(reader, "align");
  }
  set_alignment(instruction, read_alignment(reader));
}

static void read_load_or_store(Reader *reader, IrValue *instruction) {
  bool atomic = take_word(reader, "atomic");
  read_flags(reader, instruction);
  if (instruction->opcode == IR_LOAD)
    instruction->type = read_source_type(reader);
  read_operands(reader, instruction->opcode == IR_LOAD ? 1 : 2);
  if (atomic)
    read_ordering(reader, instruction);
  instruction->alignment_log = ALIGNMENT_PENDING;
  read_access_alignment(reader, instruction);
}

static void read_atomic_update(Reader *reader, IrValue *instruction) {
  bool exchange = instruction->opcode == IR_CMPXCHG;
  take_word(reader, "weak");
  read_flags(reader, instruction);
  if (!exchange && !take(reader, TOKEN_WORD))
    reader_expected(reader, "an operation, such as add or xchg");
  read_operands(reader, exchange ? 3 : 2);
  read_ordering(reader, instruction);
  if (exchange && keyword_here(reader)->class == KEYWORD_ORDERING)
    read_ordering(reader, instruction);
  const IrType *type = reader->operands.items[1]->type;
  set_alignment(instruction, type->store_size ? type->store_size : 1);
  read_access_alignment(reader, instruction);
}

static void push_index(Reader *reader, uint64_t index) {
  push_operand(reader, ir_integer_constant(reader->module, (Int){.width = 32, .word = index}));
}

static void read_alloca(Reader *reader, IrValue *instruction) {
  uint32_t space = 0;
  while (take_word(reader, "inalloca") || take_word(reader, "swifterror"))
    instruction->flags |= IR_SPECIAL_ALLOCA;
  instruction->element_type = read_value_type(reader);
  instruction->alignment_log = ALIGNMENT_PENDING;
  while (take_operand_comma(reader)) {
    if (take_word(reader, "align"))
      set_alignment(instruction, read_alignment(reader));
    else if (at_word(reader, "addrspace"))
      space = read_address_space(reader, 0);
    else
      read_operand(reader);
  }
  if (!reader->operands.count)
    push_index(reader, 1);
  instruction->type = ir_pointer_type(reader->module, space);
}

static void read_address(Reader *reader, IrValue *instruction) {
  instruction->element_type = read_source_type(reader);
  do
    read_operand(reader);
  while (take_operand_comma(reader));
}

static void read_part_access(Reader *reader, IrValue *instruction) {
  read_operands(reader, instruction->opcode == IR_EXTRACTVALUE ? 1 : 2);
  expect(reader, ',');
  do
    push_index(reader, read_number(reader, UINT32_MAX));
  while (take_operand_comma(reader));
}

static void read_conversion(Reader *reader, IrValue *instruction) {
  read_operand(reader);
  if (instruction->opcode == IR_VA_ARG)
    expect(reader, ',');
  else
    expect_word(reader, "to");
  instruction->type = read_value_type(reader);
}

static void read_opcode(Reader *reader, IrValue *instruction) {
  const Keyword *keyword = keyword_here(reader);
  if (keyword->class == KEYWORD_TAIL) {
    advance(reader);
    expect_word(reader, "call");
    instruction->flags = keyword->value;
    instruction->opcode = IR_CALL;
  } else if (keyword->class == KEYWORD_OPCODE) {
    advance(reader);
    instruction->opcode = (uint8_t)keyword->value;
  } else {
    reader_expected(reader, "an instruction");
  }
  if (instruction->opcode != IR_BR)
    read_flags(reader, instruction);
}

void read_operation(Reader *reader, IrValue *instruction) {
  read_opcode(reader, instruction);
  switch (instruction->opcode) {
  case IR_CALL:
  case IR_INVOKE:
  case IR_CALLBR: read_call(reader, instruction); break;
  case IR_LOAD:
  case IR_STORE: read_load_or_store(reader, instruction); break;
  case IR_CMPXCHG:
  case IR_ATOMICRMW: read_atomic_update(reader, instruction); break;
  case IR_FENCE: read_ordering(reader, instruction); break;
  case IR_ALLOCA: read_alloca(reader, instruction); break;
  case IR_GETELEMENTPTR: read_address(reader, instruction); break;
  case IR_PHI: read_phi(reader, instruction); break;
  case IR_ICMP:
  case IR_FCMP:
    read_predicate(reader, instruction);
    read_pair(reader);
    break;
  case IR_FNEG:
  case IR_FREEZE: read_operands(reader, 1); break;
  case IR_EXTRACTELEMENT: read_operands(reader, 2); break;
  case IR_SELECT:
  case IR_INSERTELEMENT:
  case IR_SHUFFLEVECTOR: read_operands(reader, 3); break;
  case IR_EXTRACTVALUE:
  case IR_INSERTVALUE: read_part_access(reader, instruction); break;
  case IR_LANDINGPAD:
  case IR_CATCHPAD:
  case IR_CLEANUPPAD: read_pad(reader, instruction); break;
  default:
    if (ir_is_terminator(instruction))
      read_terminator(reader, instruction);
    else if (ir_is_cast(instruction) || instruction->opcode == IR_VA_ARG)
      read_conversion(reader, instruction);
    else
      read_pair(reader);
  }
}
