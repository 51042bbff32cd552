/* Named types, which may be used before they are defined, and the sizes that wait for them. */
#include "ir/read/reader.h"

typedef struct NamedType {
  const IrType *type;
  const char *place; /* of the definition, or else of the first use */
} NamedType;

const IrType *read_named_type(Reader *reader) {
  Slice name;
  IrKey key = reader_name_key(reader, '%', &name);
  NamedType *named = ir_table_get(&reader->named_types, key);
  if (!named) {
    named = ARENA_NEW(reader->work, NamedType);
    *named = (NamedType){ir_new_named_type(reader->module, name), here(reader)};
    ir_table_add(reader->work, &reader->named_types, key, named);
  }
  if (reader->scope.function)
    VECTOR_PUSH(reader->arena, &reader->module->tables->type_mentions,
                offset_of(reader, here(reader)));
  advance(reader);
  return named->type;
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
  const char *place = here(reader);
  const IrType *type = read_type(reader);
  if (ir_table_get(&reader->named_types, key))
    reader_fail(reader, place, "%.*s is used before this definition, so it must be a structure",
                SHOWN(name));
  if (type->name.length > IR_TYPE_ALIAS_LIMIT)
    reader_fail(reader, place, "a named type that is no structure may take at most %d characters",
                IR_TYPE_ALIAS_LIMIT);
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
  if (named && (!named->type->undefined || !slice_equal(named->type->name, name)))
    reader_fail(reader, place, "the type %.*s is defined twice", SHOWN(name));
  if (!named || !structure) {
    named = ARENA_NEW(reader->work, NamedType);
    named->type =
        structure ? ir_new_named_type(reader->module, name) : read_alias(reader, name, key);
    ir_table_add(reader->work, &reader->named_types, key, named);
  }
  IrType *type = (IrType *)named->type;
  named->place = place;
  type->undefined &= !structure;
  if (opaque || !structure)
    return;
  IrType shape = read_struct_shape(reader, take(reader, '<'));
  type->fields = arena_copy(reader->arena, shape.fields, shape.count * sizeof(IrType *));
  type->count = shape.count;
  type->packed = shape.packed;
  type->opaque = false;
}

/* The types of targets, and those that an excerpt leaves undefined, have sizes that are not known.
 */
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
  if (user->opcode == IR_GETELEMENTPTR)
    finish_address(reader, user);
  if (user->alignment_log != ALIGNMENT_PENDING)
    return;
  uint64_t alignment = user->opcode == IR_ALLOCA ? type->preferred_alignment : type->alignment;
  user->alignment_log = type->sized ? (uint8_t)__builtin_ctzll(alignment) : 0;
}

void reader_finish_types(Reader *reader) {
  const IrType *recursive = ir_finish_types(reader->module);
  const char *place = here(reader);
  for (uint32_t i = 0; i < reader->named_types.capacity; i++) {
    const NamedType *named = reader->named_types.entries[i].item;
    if (named && named->type->undefined) {
      ((IrType *)named->type)->kind = IR_TYPE_OTHER;
      reader_note_missing(reader, MISSING_TYPE, named->type->name, named->place);
    }
    if (named && named->type == recursive)
      place = named->place;
  }
  if (recursive)
    reader_fail(reader, place, "the type %.*s contains itself", SHOWN(recursive->name));
  for (uint32_t i = 0; i < reader->unsized.count; i++)
    finish_sized_use(reader, (IrValue *)reader->unsized.items[i]);
}
