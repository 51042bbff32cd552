/* Reads types and their definitions. */
#include "ir/read/reader.h"

typedef struct NamedType {
  const IrType *type;
  const char *place; /* of the definition, or else of the first use */
  bool defined;
} NamedType;

uint32_t read_address_space(Reader *reader, uint32_t otherwise) {
  enum { LARGEST = (1 << 24) - 1 };
  if (!take_word(reader, "addrspace"))
    return otherwise;
  const Layout *layout = &reader->module->tables->layout;
  const Token *token = &reader->lexer.token;
  expect(reader, '(');
  uint32_t space = token_spells(token, "\"A\"")   ? layout->alloca_space
                   : token_spells(token, "\"G\"") ? layout->global_space
                   : token_spells(token, "\"P\"") ? layout->program_space
                                                  : UINT32_MAX;
  if (space == UINT32_MAX)
    space = (uint32_t)read_number(reader, LARGEST);
  else
    advance(reader);
  expect(reader, ')');
  return space;
}

static const IrType *read_named(Reader *reader) {
  Slice name;
  IrKey key = reader_name_key(reader, '%', &name);
  NamedType *named = ir_table_get(&reader->named_types, key);
  if (!named) {
    named = ARENA_NEW(reader->work, NamedType);
    *named = (NamedType){ir_new_named_type(reader->module, name), here(reader), false};
    ir_table_add(reader->work, &reader->named_types, key, named);
  }
  if (reader->scope.function)
    VECTOR_PUSH(reader->arena, &reader->module->tables->type_mentions,
                offset_of(reader, here(reader)));
  advance(reader);
  return named->type;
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

/* At the `{`. */
static IrType read_struct_shape(Reader *reader, bool packed) {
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
  if (vector && (!shape.count || shape.element->kind > IR_TYPE_FLOAT))
    reader_fail(reader, place, "a vector holds one or more integers, floats or pointers");
  expect(reader, vector ? '>' : ']');
  return ir_intern_type(reader->module, &shape);
}

const IrType *reader_void_type(Reader *reader) {
  if (!reader->void_type)
    reader->void_type = ir_intern_type(reader->module, &(IrType){.name = slice_of("void")});
  return reader->void_type;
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
    return read_named(reader);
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

const IrType *read_type(Reader *reader) {
  const IrType *type = read_simple_type(reader);
  const IrType *pointee = NULL;
  for (;;) {
    if (at(reader, '(')) {
      type = read_parameter_types(reader, type);
      pointee = NULL;
    } else if (at(reader, '*') || at_word(reader, "addrspace")) {
      pointee = type;
      type = ir_pointer_type(reader->module, read_address_space(reader, 0));
      expect(reader, '*');
    } else {
      reader->pointee = pointee;
      return type;
    }
  }
}

/* Most types are an integer or `ptr` that is known already, with a value or a comma after it. */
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
    if (!at(reader, '(') && !at(reader, '*') && !at_word(reader, "addrspace"))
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

static bool at_struct(const Reader *reader) {
  Lexer ahead = reader->lexer;
  if (at(reader, '<'))
    lexer_next(&ahead);
  return ahead.token.kind == '{';
}

/* Another name for a type. Names are written out in those of other types, so a chain of long ones
 * could grow exponentially. */
static const IrType *read_alias(Reader *reader, Slice name, IrKey key) {
  enum { LONGEST_NAME = 1024 };
  const char *place = here(reader);
  const IrType *type = read_type(reader);
  if (ir_table_get(&reader->named_types, key))
    reader_fail(reader, place, "%.*s is used before this definition, so it must be a structure",
                SHOWN(name));
  if (type->name.length > LONGEST_NAME)
    reader_fail(reader, place, "a named type that is no structure may take at most %d characters",
                LONGEST_NAME);
  return type;
}

void read_type_definition(Reader *reader) {
  const char *place = here(reader);
  Slice name;
  IrKey key = reader_name_key(reader, '%', &name);
  advance(reader);
  expect(reader, '=');
  if (keyword_here(reader)->class == KEYWORD_OPCODE)
    reader_fail(reader, place, "an instruction must be inside a function");
  expect_word(reader, "type");
  bool opaque = take_word(reader, "opaque");
  bool structure = opaque || at_struct(reader);
  NamedType *named = ir_table_get(&reader->named_types, key);
  if (named && named->defined)
    reader_fail(reader, place, "the type %.*s is defined twice", SHOWN(name));
  if (!named || !structure) {
    named = ARENA_NEW(reader->work, NamedType);
    named->type =
        structure ? ir_new_named_type(reader->module, name) : read_alias(reader, name, key);
    ir_table_add(reader->work, &reader->named_types, key, named);
  }
  named->defined = true;
  named->place = place;
  if (opaque || !structure)
    return;
  IrType shape = read_struct_shape(reader, take(reader, '<'));
  IrType *type = (IrType *)named->type;
  type->fields = arena_copy(reader->arena, shape.fields, shape.count * sizeof(IrType *));
  type->count = shape.count;
  type->packed = shape.packed;
  type->opaque = false;
}

/* Types of targets have sizes that only their targets know. */
static bool lacks_size(const IrType *type) {
  for (int depth = 0; depth < IR_NESTING_LIMIT && !type->sized; depth++) {
    if (type->kind != IR_TYPE_ARRAY && (type->kind != IR_TYPE_STRUCT || type->opaque))
      return type->kind != IR_TYPE_OTHER;
    uint64_t index = 0;
    while (type->kind == IR_TYPE_STRUCT && index + 1 < type->count && type->fields[index]->sized)
      index++;
    type = ir_part_type(type, index);
  }
  return false;
}

/* An instruction on an aggregate had to wait for its size and its default alignment. */
static void finish_sized_use(Reader *reader, IrValue *user) {
  const IrType *type = user->opcode == IR_LOAD    ? user->type
                       : user->opcode == IR_STORE ? user->operands[0]->type
                                                  : user->element_type;
  if (lacks_size(type))
    reader_fail(reader, place_of(reader, user->start), "the type %.*s has no size",
                SHOWN(type->name));
  if (user->alignment_log != ALIGNMENT_PENDING)
    return;
  uint64_t alignment = user->opcode == IR_ALLOCA ? type->preferred_alignment : type->alignment;
  user->alignment_log = type->sized ? (uint8_t)__builtin_ctzll(alignment) : 0;
}

void reader_finish_types(Reader *reader) {
  const IrType *recursive = ir_finish_types(reader->module);
  const NamedType *undefined = NULL;
  const char *place = here(reader);
  for (uint32_t i = 0; i < reader->named_types.capacity; i++) {
    const NamedType *named = reader->named_types.entries[i].item;
    if (named && !named->defined && (!undefined || named->place < undefined->place))
      undefined = named;
    if (named && named->type == recursive)
      place = named->place;
  }
  if (undefined)
    reader_fail(reader, undefined->place, "undefined type %.*s", SHOWN(undefined->type->name));
  if (recursive)
    reader_fail(reader, place, "the type %.*s contains itself", SHOWN(recursive->name));
  for (uint32_t i = 0; i < reader->unsized.count; i++)
    finish_sized_use(reader, (IrValue *)reader->unsized.items[i]);
}
