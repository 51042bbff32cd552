/* Reads the attributes of values and of functions. */
#include "ir/read/reader.h"

const IrAttributes IR_NO_ATTRIBUTES = {0};

Range read_range_bounds(Reader *reader, bool second_has_type) {
  const char *place = here(reader);
  const IrValue *low = read_typed_constant(reader);
  expect(reader, ',');
  const IrValue *high =
      second_has_type ? read_typed_constant(reader) : read_constant(reader, low->type);
  if (low->kind != IR_INTEGER || high->kind != IR_INTEGER || low->type != high->type)
    reader_fail(reader, place, "a range needs two integers of one type, of up to %d bits",
                INT_WIDTH_LIMIT);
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
    attributes->range_count = 1;
    expect(reader, ')');
  } else if (take_word(reader, "byval") || take_word(reader, "sret") ||
             take_word(reader, "byref") || take_word(reader, "inalloca") ||
             take_word(reader, "preallocated")) {
    if (take(reader, '(')) {
      attributes->pointee = read_type(reader);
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

/* "key" or "key"="value". */
static void skip_string_attribute(Reader *reader) {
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
      attributes.flags |= (keyword->value & IR_READS ? 0 : IR_NO_READS) |
                          (keyword->value & IR_WRITES ? 0 : IR_NO_WRITES);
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
  bool of_pointers = attributes->flags & (IR_NONNULL | IR_BYVAL) || attributes->alignment ||
                     attributes->dereferenceable || attributes->dereferenceable_or_null;
  if (of_pointers && !ir_is_pointer(scalar))
    reader_fail(reader, place, "what is said here of a pointer does not suit the type %.*s",
                SHOWN(type->name));
}

/* The effects on all kinds of memory that none, read, write or readwrite stands for. */
static uint32_t read_access(Reader *reader) {
  if (take_word(reader, "none"))
    return 0;
  if (take_word(reader, "read"))
    return IR_READS;
  if (take_word(reader, "write"))
    return IR_WRITES;
  if (!take_word(reader, "readwrite"))
    reader_expected(reader, "none, read, write or readwrite");
  return IR_ANY_EFFECT;
}

static void read_memory_effects(Reader *reader, IrBehaviour *behaviour) {
  enum {
    ARGUMENTS = IR_READS_ARGUMENTS | IR_WRITES_ARGUMENTS,
    INACCESSIBLE = IR_READS_INACCESSIBLE | IR_WRITES_INACCESSIBLE,
    OTHER = IR_READS_OTHER | IR_WRITES_OTHER
  };
  uint32_t effects = 0;
  expect(reader, '(');
  do {
    Token place = reader->lexer.token;
    bool has_place = take(reader, TOKEN_LABEL);
    uint32_t access = read_access(reader);
    if (!has_place) {
      effects |= access;
    } else if (token_spells(&place, "argmem:")) {
      effects = (effects & ~ARGUMENTS) | (access & ARGUMENTS);
    } else if (token_spells(&place, "inaccessiblemem:")) {
      effects = (effects & ~INACCESSIBLE) | (access & INACCESSIBLE);
    } else { /* a part of one of the kinds, which the effects alone do not show */
      effects |= access & (ir_starts_with(place.text, "target_mem") ? INACCESSIBLE : OTHER);
      behaviour->fingerprint += hash_mix(hash_bytes(place.text.bytes, place.text.length), access);
    }
  } while (take(reader, ','));
  expect(reader, ')');
  behaviour->effects &= effects;
}

static void read_vscale_range(Reader *reader, IrBehaviour *behaviour) {
  const char *place = here(reader);
  expect(reader, '(');
  behaviour->vscale_min = behaviour->vscale_max = (uint32_t)read_number(reader, UINT32_MAX);
  if (take(reader, ','))
    behaviour->vscale_max = (uint32_t)read_number(reader, UINT32_MAX);
  if (behaviour->vscale_max && behaviour->vscale_max < behaviour->vscale_min)
    reader_fail(reader, place, "the least vscale is above the greatest");
  expect(reader, ')');
}

static void read_function_attribute(Reader *reader, IrBehaviour *behaviour) {
  const char *start = here(reader);
  const Keyword *keyword = keyword_here(reader);
  bool on_memory = keyword->class == KEYWORD_MEMORY_ATTRIBUTE;
  uint32_t flags = keyword->class == KEYWORD_BEHAVIOUR ? keyword->value : 0;
  if (on_memory || flags & (IR_WILLRETURN | IR_SPECULATABLE | IR_NOSYNC | IR_NOFREE))
    VECTOR_PUSH(reader->arena, &reader->module->tables->effect_denials, offset_of(reader, start));
  behaviour->flags |= flags;
  if (take_word(reader, "memory")) {
    read_memory_effects(reader, behaviour);
  } else if (take_word(reader, "vscale_range")) {
    read_vscale_range(reader, behaviour);
  } else if (at(reader, TOKEN_STRING)) {
    skip_string_attribute(reader);
  } else {
    behaviour->effects &= on_memory ? keyword->value : IR_ANY_EFFECT;
    advance(reader);
    skip_arguments(reader);
    if (take(reader, '='))
      read_number(reader, UINT64_MAX);
  }
  Slice text = text_since(reader, start);
  if (slice_equal(text, slice_of("\"null-pointer-is-valid\"=\"true\"")))
    behaviour->flags |= IR_NULL_POINTER_IS_VALID;
  if (!on_memory)
    behaviour->fingerprint += hash_bytes(text.bytes, text.length);
}

static uint32_t read_group_number(Reader *reader) {
  uint64_t number = reader->lexer.token.number;
  if (!at(reader, TOKEN_GROUP) || number > UINT32_MAX)
    reader_expected(reader, "the number of an attribute group");
  advance(reader);
  return (uint32_t)number;
}

bool read_behaviour(Reader *reader, IrBehaviour *behaviour) {
  const char *start = here(reader);
  for (;;) {
    KeywordClass class = keyword_here(reader)->class;
    if (at(reader, TOKEN_GROUP)) {
      GroupUse use = {behaviour, read_group_number(reader)};
      VECTOR_PUSH(reader->work, &reader->group_uses, use);
    } else if (class == KEYWORD_BEHAVIOUR || class == KEYWORD_MEMORY_ATTRIBUTE ||
               at(reader, TOKEN_STRING) || at_word(reader, "preallocated")) {
      read_function_attribute(reader, behaviour);
    } else {
      return here(reader) != start;
    }
  }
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

/* Any word is taken here, so that the attributes of a later LLVM do no harm. */
void read_attribute_group(Reader *reader) {
  IrKey key = ir_number_key(read_group_number(reader));
  IrBehaviour *group = ir_table_get(&reader->groups, key);
  if (!group) {
    group = ARENA_NEW(reader->work, IrBehaviour);
    group->effects = IR_ANY_EFFECT;
    ir_table_add(reader->work, &reader->groups, key, group);
  }
  expect(reader, '=');
  expect(reader, '{');
  while (at(reader, TOKEN_WORD) || at(reader, TOKEN_STRING))
    read_function_attribute(reader, group);
  expect(reader, '}');
}

/* A group that is never defined is empty, as it is to LLVM. */
void reader_finish_groups(Reader *reader) {
  for (uint32_t i = 0; i < reader->group_uses.count; i++) {
    GroupUse use = reader->group_uses.items[i];
    const IrBehaviour *group = ir_table_get(&reader->groups, ir_number_key(use.group));
    if (!group)
      continue;
    use.behaviour->flags |= group->flags;
    use.behaviour->effects &= group->effects;
    use.behaviour->fingerprint += group->fingerprint;
    if (group->vscale_min || group->vscale_max) {
      use.behaviour->vscale_min = group->vscale_min;
      use.behaviour->vscale_max = group->vscale_max;
    }
  }
}

void reader_finish_behaviour(IrBehaviour *behaviour) {
  if (behaviour->effects != IR_ANY_EFFECT)
    behaviour->fingerprint += hash_mix(IR_ANY_EFFECT, behaviour->effects);
}
