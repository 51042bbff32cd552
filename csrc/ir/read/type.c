/* Reads types. */
#include "ir/read/reader.h"

uint32_t read_address_space(Reader *reader, uint32_t otherwise) {
  enum { LARGEST = (1 << 24) - 1 };
  if (!take_word(reader, "addrspace"))
    return otherwise;
  expect(reader, '(');
  const char *place = here(reader);
  uint32_t space =
      at(reader, TOKEN_STRING)
          ? ir_named_address_space(&reader->module->tables->layout, read_string(reader))
          : (uint32_t)read_number(reader, LARGEST);
  if (space == UINT32_MAX)
    reader_fail(reader, place, "the data layout has no address space of this name");
  expect(reader, ')');
  return space;
}

static void push_field(Reader *reader) {
  const IrType *field = read_value_type(reader);
  VECTOR_PUSH(reader->work, &reader->fields, field);
}

/* Takes the fields from `first` on off their stack; they stay readable until the next push. */
static void pop_fields(Reader *reader, uint32_t first, IrType *shape) {
  shape->count = reader->fields.count - first;
  shape->fields = shape->count ? reader->fields.items + first : NULL;
  reader->fields.count = first;
}

IrType read_struct_shape(Reader *reader, bool packed) {
  IrType shape = {.kind = IR_TYPE_STRUCT, .packed = packed};
  uint32_t first = reader->fields.count;
  expect(reader, '{');
  if (!at(reader, '}')) {
    do
      push_field(reader);
    while (take(reader, ','));
  }
  expect(reader, '}');
  if (packed)
    expect(reader, '>');
  pop_fields(reader, first, &shape);
  return shape;
}

/* After the opening bracket. */
static const IrType *read_sequence(Reader *reader, IrTypeKind kind) {
  bool vector = kind == IR_TYPE_VECTOR;
  IrType shape = {.kind = kind, .scalable = vector && take_word(reader, "vscale")};
  if (shape.scalable)
    expect_word(reader, "x");
  const char *place = here(reader);
  shape.count = read_number(reader, vector ? UINT32_MAX : UINT64_MAX);
  expect_word(reader, "x");
  shape.element = read_value_type(reader);
  if (vector && (!shape.count || shape.element->kind > IR_TYPE_BYTES))
    reader_fail(reader, place, "a vector holds one or more integers, floats or pointers");
  expect(reader, vector ? '>' : ']');
  return ir_intern_type(reader->module, &shape);
}

const IrType *reader_void_type(Reader *reader) {
  if (!reader->void_type)
    reader->void_type = ir_intern_type(reader->module, &(IrType){.name = slice_of("void")});
  return reader->void_type;
}

/* The bits of the byte type that is here, such as `b8`, or 0. */
static uint32_t width_of_bytes(const Token *token) {
  uint64_t width = 0;
  bool is_bytes = *token->text.bytes == 'b' &&
                  ir_scan_digits(token->text.bytes + 1, &width) == token_end(token);
  return is_bytes && width <= IR_TYPE_WIDTH_LIMIT ? (uint32_t)width : 0;
}

static const IrType *read_word_type(Reader *reader) {
  IrModule *module = reader->module;
  if (take_word(reader, "ptr"))
    return ir_pointer_type(module, read_address_space(reader, 0));
  if (take_word(reader, "void"))
    return reader_void_type(reader);
  const char *start = here(reader);
  const Keyword *keyword = keyword_here(reader);
  if (take_word(reader, "x86_mmx"))
    return ir_vector_like(module, &(IrType){.kind = IR_TYPE_VECTOR, .count = 1},
                          ir_integer_type(module, 64));
  if (take_word(reader, "target")) {
    skip_arguments(reader);
    return ir_intern_type(module,
                          &(IrType){.kind = IR_TYPE_OTHER, .name = text_since(reader, start)});
  }
  IrType shape = {.kind = IR_TYPE_FLOAT, .name = reader->lexer.token.text};
  if (keyword->class == KEYWORD_FLOAT_TYPE)
    shape.width = keyword->value;
  else if (keyword->class == KEYWORD_TYPE)
    shape.kind = keyword->value;
  else if (width_of_bytes(&reader->lexer.token))
    shape = (IrType){IR_TYPE_BYTES, width_of_bytes(&reader->lexer.token), .name = shape.name};
  else
    reader_expected(reader, "a type");
  advance(reader);
  return ir_intern_type(module, &shape);
}

static const IrType *read_bracketed_type(Reader *reader) {
  if (take(reader, '['))
    return read_sequence(reader, IR_TYPE_ARRAY);
  bool angled = take(reader, '<');
  if (angled && !at(reader, '{'))
    return read_sequence(reader, IR_TYPE_VECTOR);
  if (!at(reader, '{'))
    reader_expected(reader, "a type");
  IrType shape = read_struct_shape(reader, angled);
  return ir_intern_type(reader->module, &shape);
}

static const IrType *read_simple_type(Reader *reader) {
  if (at(reader, TOKEN_INTEGER_TYPE)) {
    uint64_t width = reader->lexer.token.number;
    if (!width || width > IR_TYPE_WIDTH_LIMIT)
      reader_fail(reader, here(reader), "an integer type has from 1 to %d bits",
                  IR_TYPE_WIDTH_LIMIT);
    advance(reader);
    return ir_integer_type(reader->module, (uint32_t)width);
  }
  if (at(reader, TOKEN_WORD))
    return read_word_type(reader);
  if (at(reader, TOKEN_LOCAL))
    return read_named_type(reader);
  reader_descend(reader);
  const IrType *type = read_bracketed_type(reader);
  reader->depth--;
  return type;
}

const IrType *reader_function_type(Reader *reader, const IrType *result, uint32_t first,
                                   bool variadic) {
  IrType shape = {.kind = IR_TYPE_FUNCTION, .element = result, .variadic = variadic};
  if (result->kind == IR_TYPE_FUNCTION || result->kind == IR_TYPE_LABEL)
    reader_fail(reader, here(reader), "a function cannot return %.*s", SHOWN(result->name));
  pop_fields(reader, first, &shape);
  return ir_intern_type(reader->module, &shape);
}

static const IrType *read_parameter_types(Reader *reader, const IrType *result) {
  uint32_t first = reader->fields.count;
  bool variadic = false;
  reader_descend(reader);
  expect(reader, '(');
  if (!at(reader, ')')) {
    do {
      variadic = take_word(reader, "...");
      if (!variadic)
        push_field(reader);
    } while (!variadic && take(reader, ','));
  }
  expect(reader, ')');
  reader->depth--;
  return reader_function_type(reader, result, first, variadic);
}

static bool at_pointer_suffix(const Reader *reader) {
  return at(reader, '*') || at_word(reader, "addrspace");
}

const IrType *read_type(Reader *reader) {
  const IrType *type = read_simple_type(reader);
  const IrType *pointee = NULL;
  for (;;) {
    if (at(reader, '(')) {
      type = read_parameter_types(reader, type);
      pointee = NULL;
    } else if (at_pointer_suffix(reader)) {
      pointee = type;
      type = ir_pointer_type(reader->module, read_address_space(reader, 0));
      expect(reader, '*');
    } else {
      reader->pointee = pointee;
      return type;
    }
  }
}

/* Most types are an integer or `ptr` that has been met before. Null for any other. */
static const IrType *common_type_here(const Reader *reader) {
  const Token *token = &reader->lexer.token;
  const IrTables *tables = reader->module->tables;
  if (token->kind == TOKEN_INTEGER_TYPE)
    return token->number < COMMON_WIDTHS ? tables->integers[token->number] : NULL;
  return at_word(reader, "ptr") ? tables->pointer : NULL;
}

const IrType *read_value_type(Reader *reader) {
  const char *place = here(reader);
  const IrType *common = common_type_here(reader);
  if (common) {
    advance(reader);
    reader->pointee = NULL;
    if (!at(reader, '(') && !at_pointer_suffix(reader))
      return common;
    lexer_seek(&reader->lexer, place);
  }
  const IrType *type = read_type(reader);
  if (type->kind == IR_TYPE_VOID || type->kind == IR_TYPE_FUNCTION)
    reader_fail(reader, place, "no value has the type %.*s", SHOWN(type->name));
  return type;
}

const IrType *read_source_type(Reader *reader) {
  const char *start = here(reader);
  const IrType *type = read_value_type(reader);
  const IrType *pointee = reader->pointee;
  if (pointee && pointee->kind != IR_TYPE_VOID && !at(reader, ',')) {
    Numbers *mentions = &reader->module->tables->type_mentions;
    while (mentions->count && mentions->items[mentions->count - 1] >= offset_of(reader, start))
      mentions->count--;
    lexer_seek(&reader->lexer, start);
    return pointee;
  }
  expect(reader, ',');
  return type;
}
