/* Reads constants. */
#include "ir/read/reader.h"

static _Noreturn void fail_type(Reader *reader, const char *place, const char *what,
                                const IrType *type) {
  reader_fail(reader, place, "%s cannot have the type %.*s", what, SHOWN(type->name));
}

static const IrValue *opaque_since(Reader *reader, const char *start, const IrType *type) {
  return ir_intern_constant(
      reader->module,
      &(IrValue){.kind = IR_OPAQUE_CONSTANT, .type = type, .name = text_since(reader, start)});
}

/* u0x1F and s0x1F. The highest bit that is set in the second is its sign. */
static Int parse_hexadecimal(Reader *reader, Slice text, uint32_t width) {
  uint64_t *limbs = ARENA_ARRAY(&reader->module->scratch, uint64_t, text.length / 16 + 2);
  uint32_t bits = 0;
  if (text.length > INT_WIDTH_LIMIT)
    reader_fail(reader, text.bytes, "this number is too long");
  for (uint32_t i = 0; i < text.length - 3; i++) {
    int digit = ir_hex_value(text.bytes[text.length - 1 - i]);
    if (digit < 0)
      reader_fail(reader, text.bytes, "malformed hexadecimal number");
    limbs[i / 16] |= (uint64_t)digit << i % 16 * 4;
    if (digit)
      bits = 4 * i + 32 - (uint32_t)__builtin_clz((unsigned)digit);
  }
  Int integer = ir_integer_of_limbs(bits ? bits : 1, limbs);
  return int_resize(&reader->module->scratch, integer, width,
                    text.bytes[0] == 's' ? SIGNED : UNSIGNED);
}

/* Whether the token is a number of at most 64 bits, spelled as LLVM prints it. */
static bool is_canonical(const Token *token, uint32_t width) {
  bool negative = token->text.bytes[0] == '-';
  const char *digits = token->text.bytes + negative;
  return token->kind == TOKEN_INTEGER && width > 1 && width <= INT_WORD_BITS &&
         token->number < (uint64_t)1 << (width - 1) && ir_is_digit(*digits) &&
         (*digits != '0' || token->text.length == 1);
}

static const IrValue *read_integer(Reader *reader, const IrType *type) {
  Token token = reader->lexer.token;
  if (!ir_is_integer(type) && type->kind != IR_TYPE_BYTES)
    fail_type(reader, here(reader), "an integer", type);
  advance(reader);
  if (type->kind == IR_TYPE_BYTES || type->width > INT_WIDTH_LIMIT)
    return opaque_since(reader, token.text.bytes, type);
  if (is_canonical(&token, type->width)) {
    uint64_t word = token.text.bytes[0] == '-' ? -token.number : token.number;
    Int integer = {.width = type->width, .word = word & UINT64_MAX >> (64 - type->width)};
    return ir_intern_constant(
        reader->module,
        &(IrValue){.kind = IR_INTEGER, .type = type, .name = token.text, .integer = integer});
  }
  Arena *scratch = &reader->module->scratch;
  ArenaMark mark = arena_mark(scratch);
  Int integer;
  bool fits = false;
  if (token.kind == TOKEN_WORD)
    integer = parse_hexadecimal(reader, token.text, type->width);
  else if (!int_parse(scratch, token.text, type->width, &integer, &fits))
    reader_fail(reader, token.text.bytes, "malformed number");
  const IrValue *constant = ir_integer_constant(reader->module, integer);
  arena_release(scratch, mark);
  return constant;
}

const IrValue *read_typed_constant(Reader *reader) {
  return read_constant(reader, read_value_type(reader));
}

/* Takes the operands from `first` on off their stack; they stay readable until the next push. */
static void pop_operands(Reader *reader, uint32_t first, IrValue *value) {
  value->operand_count = reader->operands.count - first;
  value->operands = value->operand_count ? reader->operands.items + first : NULL;
  reader->operands.count = first;
}

static void read_part(Reader *reader, const IrType *whole, uint64_t index) {
  const char *place = here(reader);
  if (index >= whole->count)
    reader_fail(reader, place, "too many elements for %.*s", SHOWN(whole->name));
  const IrValue *part = read_typed_constant(reader);
  const IrType *wanted = ir_part_type(whole, index);
  if (part->type != wanted)
    reader_fail(reader, place, "this element has the type %.*s, but %.*s is needed",
                SHOWN(part->type->name), SHOWN(wanted->name));
  push_operand(reader, part);
}

static const IrValue *read_aggregate(Reader *reader, const IrType *type) {
  const char *start = here(reader);
  bool angled = take(reader, '<');
  if (type->undefined && at(reader, '{')) {
    skip_brackets(reader);
    if (angled)
      expect(reader, '>');
    return opaque_since(reader, start, type);
  }
  bool braced = take(reader, '{');
  if (!angled && !braced)
    expect(reader, '[');
  IrTypeKind kind = braced ? IR_TYPE_STRUCT : angled ? IR_TYPE_VECTOR : IR_TYPE_ARRAY;
  if (type->kind != kind || type->scalable || type->opaque || (braced && type->packed != angled))
    fail_type(reader, start, "a constant in these brackets", type);
  char close = (char)(braced ? '}' : angled ? '>' : ']');
  uint32_t first = reader->operands.count;
  if (!at(reader, close)) {
    do
      read_part(reader, type, reader->operands.count - first);
    while (take(reader, ','));
  }
  expect(reader, close);
  if (angled && braced)
    expect(reader, '>');
  IrValue model = {.kind = IR_AGGREGATE, .type = type, .name = text_since(reader, start)};
  pop_operands(reader, first, &model);
  if (model.operand_count != type->count)
    reader_fail(reader, start, "too few elements for %.*s", SHOWN(type->name));
  return ir_intern_constant(reader->module, &model);
}

static const IrValue *read_splat(Reader *reader, const char *start, const IrType *type) {
  if (type->kind != IR_TYPE_VECTOR)
    fail_type(reader, start, "a splat", type);
  expect(reader, '(');
  read_part(reader, type, 0);
  expect(reader, ')');
  IrValue model = {.kind = IR_SPLAT, .type = type, .name = text_since(reader, start)};
  pop_operands(reader, reader->operands.count - 1, &model);
  return ir_intern_constant(reader->module, &model);
}

static const IrValue *read_characters(Reader *reader, const char *start, const IrType *type) {
  Slice string = ir_unescape(reader->arena, read_string(reader));
  if (type->kind != IR_TYPE_ARRAY || type->count != string.length ||
      type->element != ir_integer_type(reader->module, 8))
    reader_fail(reader, start, "this string has the type [%zu x i8], not %.*s", string.length,
                SHOWN(type->name));
  return ir_intern_constant(reader->module, &(IrValue){.kind = IR_STRING,
                                                       .type = type,
                                                       .name = text_since(reader, start),
                                                       .string = string});
}

/* LLVM never makes a constant cast or offset that changes nothing. Typed pointers abound in them.
 */
static bool changes_nothing(const IrValue *expression) {
  if (expression->type != expression->operands[0]->type)
    return false;
  for (uint32_t i = 1; i < expression->operand_count; i++) {
    const IrValue *index = expression->operands[i];
    if (index->kind != IR_INTEGER || !int_is_zero(index->integer))
      return false;
  }
  return expression->opcode == IR_BITCAST || expression->opcode == IR_GETELEMENTPTR;
}

static void read_expression_operands(Reader *reader, IrValue *expression) {
  uint32_t first = reader->operands.count;
  expect(reader, '(');
  if (expression->opcode == IR_GETELEMENTPTR)
    expression->element_type = read_source_type(reader);
  do {
    take_word(reader, "inrange");
    push_operand(reader, read_typed_constant(reader));
  } while (take(reader, ','));
  if (ir_is_cast(expression)) {
    expect_word(reader, "to");
    expression->type = read_value_type(reader);
  }
  expect(reader, ')');
  pop_operands(reader, first, expression);
}

static bool may_be_constant(IrOpcode opcode) {
  return (opcode >= IR_ADD && opcode <= IR_FCMP) || opcode == IR_SELECT ||
         opcode == IR_GETELEMENTPTR || (opcode >= IR_EXTRACTELEMENT && opcode <= IR_SHUFFLEVECTOR);
}

static const IrValue *intern_expression(Reader *reader, IrValue *model, Slice inrange) {
  IrModule *module = reader->module;
  ArenaMark mark = arena_mark(&module->scratch);
  Text name = {.arena = &module->scratch};
  ir_print_expression(&name, model, inrange);
  model->name = text_contents(&name);
  uint32_t known = module->tables->constants.count;
  const IrValue *expression = ir_intern_constant(module, model);
  arena_release(&module->scratch, mark);
  if (expression->index == known && model->opcode == IR_GETELEMENTPTR)
    VECTOR_PUSH(reader->work, &reader->unsized, expression);
  return expression;
}

const IrValue *read_constant_expression(Reader *reader) {
  const char *start = here(reader);
  IrOpcode opcode = keyword_here(reader)->value;
  if (!may_be_constant(opcode))
    reader_expected(reader, "a value");
  IrValue model = {.kind = IR_EXPRESSION, .opcode = opcode, .start = offset_of(reader, start)};
  advance(reader);
  read_flags(reader, &model);
  if (opcode == IR_ICMP || opcode == IR_FCMP)
    read_predicate(reader, &model);
  Slice inrange = {here(reader), 0};
  if (take_word(reader, "inrange")) {
    skip_arguments(reader);
    inrange = text_since(reader, inrange.bytes);
  }
  read_expression_operands(reader, &model);
  check_operation(reader, &model);
  if (!inrange.length && changes_nothing(&model))
    return model.operands[0];
  return intern_expression(reader, &model, inrange);
}

static void skip_assembly(Reader *reader) {
  while (take(reader, TOKEN_WORD))
    host_poll(reader->arena->host);
  read_string(reader);
  expect(reader, ',');
  read_string(reader);
}

/* Pointers that say nothing to an analysis. False if there is none here. */
static bool skip_special_pointer(Reader *reader, const IrType *type) {
  reader->module->has_unread_constants |= at_word(reader, "ptrauth");
  if (take_word(reader, "blockaddress") || take_word(reader, "ptrauth"))
    skip_arguments(reader);
  else if (take_word(reader, "dso_local_equivalent") || take_word(reader, "no_cfi"))
    read_global_use(reader, type);
  else if (take_word(reader, "asm"))
    skip_assembly(reader);
  else
    return false;
  return true;
}

static const IrValue *read_word_constant(Reader *reader, const IrType *type) {
  IrModule *module = reader->module;
  const char *start = here(reader);
  if (take_word(reader, "true") || take_word(reader, "false")) {
    if (!ir_is_truth(type))
      fail_type(reader, start, "a truth value", type);
    return ir_integer_constant(module, (Int){.width = 1, .word = *start == 't'});
  }
  if (at_word(reader, "null") && !ir_is_pointer(type))
    fail_type(reader, start, "null", type);
  if (take_word(reader, "null") || take_word(reader, "zeroinitializer"))
    return ir_simple_constant(module, IR_ZERO, type);
  if (take_word(reader, "undef") || take_word(reader, "poison"))
    return ir_simple_constant(module, *start == 'u' ? IR_UNDEF : IR_POISON, type);
  if (take_word(reader, "c"))
    return read_characters(reader, start, type);
  if (take_word(reader, "splat"))
    return read_splat(reader, start, type);
  if (keyword_here(reader)->class == KEYWORD_OPCODE) {
    const IrValue *expression = read_constant_expression(reader);
    if (expression->type != type)
      fail_type(reader, start, "this expression", type);
    return expression;
  }
  if (ir_starts_with(reader->lexer.token.text, "u0x") ||
      ir_starts_with(reader->lexer.token.text, "s0x"))
    return read_integer(reader, type);
  if ((type->kind == IR_TYPE_OTHER && take_word(reader, "none")) ||
      (ir_is_pointer(type) && skip_special_pointer(reader, type)))
    return opaque_since(reader, start, type);
  reader_expected(reader, "a value");
}

const IrValue *read_constant(Reader *reader, const IrType *type) {
  const char *start = here(reader);
  if (at(reader, TOKEN_INTEGER))
    return read_integer(reader, type);
  if (at(reader, TOKEN_GLOBAL))
    return read_global_use(reader, type);
  if (at(reader, TOKEN_FLOAT) ||
      (at(reader, TOKEN_WORD) && ir_starts_with(reader->lexer.token.text, "f0x"))) {
    advance(reader);
    if (type->kind != IR_TYPE_FLOAT)
      fail_type(reader, start, "a floating-point number", type);
    return opaque_since(reader, start, type);
  }
  bool bracket = at(reader, '[') || at(reader, '{') || at(reader, '<');
  if (!bracket && !at(reader, TOKEN_WORD))
    reader_expected(reader, at(reader, TOKEN_LOCAL) ? "a constant" : "a value");
  reader_descend(reader);
  const IrValue *constant =
      bracket ? read_aggregate(reader, type) : read_word_constant(reader, type);
  reader->depth--;
  return constant;
}
