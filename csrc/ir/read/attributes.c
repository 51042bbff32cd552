/* Reads the attributes of arguments and results, and calling conventions. */
#include "ir/read/reader.h"

Range read_range_bounds(Reader *reader, bool second_has_type) {
  const char *place = here(reader);
  const IrValue *low = read_typed_constant(reader);
  expect(reader, ',');
  const IrValue *high =
      second_has_type ? read_typed_constant(reader) : read_constant(reader, low->type);
  if (ir_is_integer(low->type) && !ir_is_held_integer(low->type))
    return (Range){0};
  if (low->kind != IR_INTEGER || high->kind != IR_INTEGER || low->type != high->type)
    reader_fail(reader, place, "a range needs two integers of one type");
  if (low == high && !int_is_zero(low->integer) && !int_is_all_ones(low->integer))
    reader_fail(reader, place, "the ends of a range must differ");
  return (Range){low->integer, high->integer};
}

static void read_value_attribute(Reader *reader, IrAttributes *attributes) {
  if (take_word(reader, "align")) {
    attributes->alignment = read_alignment(reader);
  } else if (take_word(reader, "dereferenceable")) {
    attributes->dereferenceable = read_bracketed_number(reader);
  } else if (take_word(reader, "dereferenceable_or_null")) {
    attributes->dereferenceable_or_null = read_bracketed_number(reader);
  } else if (take_word(reader, "range")) {
    expect(reader, '(');
    Range range = read_range_bounds(reader, false);
    attributes->ranges = arena_copy(reader->arena, &range, sizeof range);
    attributes->range_count = range.low.width != 0;
    expect(reader, ')');
  } else if (take_word(reader, "byval") || take_word(reader, "sret") ||
             take_word(reader, "byref") || take_word(reader, "inalloca") ||
             take_word(reader, "preallocated")) {
    reader->passes_memory |= attributes->flags & (IR_BYVAL | IR_IN_CALL_FRAME);
    if (take(reader, '(')) {
      attributes->pointee = read_value_type(reader);
      expect(reader, ')');
    }
  } else {
    const char *start = here(reader);
    advance(reader);
    skip_arguments(reader);
    if (slice_equal(text_since(reader, start), slice_of("captures(none)")))
      attributes->flags |= IR_NOCAPTURE;
  }
}

void skip_string_attribute(Reader *reader) {
  advance(reader);
  if (take(reader, '='))
    read_string(reader);
}

static const IrAttributes *intern_attributes(Reader *reader, IrAttributes *attributes,
                                             const char *start) {
  if (here(reader) == start)
    return &IR_NO_ATTRIBUTES;
  attributes->text = text_since(reader, start);
  IrKey key = ir_key(attributes->text);
  IrAttributes *kept = ir_table_get(&reader->attribute_sets, key);
  if (!kept) {
    kept = arena_copy(reader->arena, attributes, sizeof *attributes);
    ir_table_add(reader->work, &reader->attribute_sets, key, kept);
  }
  return kept;
}

const IrAttributes *read_value_attributes(Reader *reader) {
  const char *start = here(reader);
  IrAttributes attributes = {0};
  for (;;) {
    const Keyword *keyword = keyword_here(reader);
    if (keyword->class == KEYWORD_VALUE_ATTRIBUTE) {
      attributes.flags |= keyword->value;
      read_value_attribute(reader, &attributes);
    } else if (keyword->class == KEYWORD_MEMORY_ATTRIBUTE) {
      attributes.flags |= keyword->value & IR_WRITES ? 0 : IR_NO_WRITES;
      advance(reader);
    } else if (take_word(reader, "nofree") || take_word(reader, "alignstack")) {
      skip_arguments(reader);
    } else if (at(reader, TOKEN_STRING)) {
      skip_string_attribute(reader);
    } else {
      return intern_attributes(reader, &attributes, start);
    }
  }
}

void reader_check_attributes(Reader *reader, const IrAttributes *attributes, const IrType *type,
                             const char *place) {
  const IrType *scalar = ir_scalar_type(type);
  for (uint32_t i = 0; i < attributes->range_count; i++)
    if (!ir_is_integer(scalar) || attributes->ranges[i].low.width != scalar->width)
      reader_fail(reader, place, "a range of i%u does not suit the type %.*s",
                  attributes->ranges[i].low.width, SHOWN(type->name));
  bool of_pointers = attributes->flags & (IR_NONNULL | IR_BYVAL) || attributes->pointee ||
                     attributes->alignment || attributes->dereferenceable ||
                     attributes->dereferenceable_or_null;
  if (of_pointers && !ir_is_pointer(scalar))
    reader_fail(reader, place, "what is said here of a pointer does not suit the type %.*s",
                SHOWN(type->name));
}

/* Each target adds conventions of its own, so they are known by their form. */
void skip_calling_convention(Reader *reader) {
  Slice word = reader->lexer.token.text;
  if (take_word(reader, "cc")) {
    read_number(reader, UINT32_MAX);
  } else if (at(reader, TOKEN_WORD) && word.length > 2 &&
             (memcmp(word.bytes + word.length - 2, "cc", 2) == 0 || ir_starts_with(word, "cc") ||
              memchr(word.bytes, '_', word.length)) &&
             keyword_here(reader)->class == KEYWORD_NONE && !at_word(reader, "x86_mmx")) {
    advance(reader);
    skip_arguments(reader);
  }
}
