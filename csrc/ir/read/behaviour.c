/* Reads the attributes of functions and calls, and their groups. */
#include "ir/read/reader.h"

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
  uint32_t effects = 0;
  expect(reader, '(');
  do {
    Token place = reader->lexer.token;
    bool has_place = take(reader, TOKEN_LABEL);
    uint32_t access = read_access(reader);
    if (!has_place) {
      effects |= access;
    } else if (token_spells(&place, "argmem:")) {
      effects = (effects & ~IR_ON_ARGUMENTS) | (access & IR_ON_ARGUMENTS);
    } else if (token_spells(&place, "inaccessiblemem:")) {
      effects = (effects & ~IR_ON_INACCESSIBLE) | (access & IR_ON_INACCESSIBLE);
    } else { /* a part of one of the kinds, which the effects alone do not show */
      effects |=
          access & (ir_starts_with(place.text, "target_mem") ? IR_ON_INACCESSIBLE : IR_ON_OTHER);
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
      Slice written = reader->lexer.token.text;
      GroupUse use = {behaviour, read_group_number(reader), written, reader->function_head};
      VECTOR_PUSH(reader->work, &reader->group_uses, use);
    } else if (class == KEYWORD_BEHAVIOUR || class == KEYWORD_MEMORY_ATTRIBUTE ||
               at(reader, TOKEN_STRING) || at_word(reader, "preallocated")) {
      read_function_attribute(reader, behaviour);
    } else {
      return here(reader) != start;
    }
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

/* LLVM lists a function's attributes in a comment on the line above it. Only an excerpt's is
 * believed: in a whole module it may be left over from a group that was deleted. */
static void read_attribute_comment(Reader *reader, GroupUse use) {
  static const char INTRODUCTION[] = "; Function Attrs:";
  const char *first = reader->module->text.bytes + ir_byte_order_mark(reader->module->text);
  const char *line = use.definition;
  line -= line > first && line[-1] == '\n';
  line -= line > first && line[-1] == '\r';
  const char *end = line;
  if (end == use.definition)
    return;
  while (line > first && line[-1] != '\n' && line[-1] != '\r')
    line--;
  if (!ir_starts_with((Slice){line, (size_t)(end - line)}, INTRODUCTION))
    return;
  uint32_t denials = reader->module->tables->effect_denials.count;
  lexer_seek(&reader->lexer, line + strlen(INTRODUCTION));
  while (at(reader, TOKEN_WORD) && here(reader) < end)
    read_function_attribute(reader, use.behaviour);
  reader->module->tables->effect_denials.count = denials;
  reader->trusted_comments = true;
}

/* A group that is never defined is empty, as it is to LLVM. */
void reader_finish_groups(Reader *reader) {
  for (uint32_t i = 0; i < reader->group_uses.count; i++) {
    GroupUse use = reader->group_uses.items[i];
    const IrBehaviour *group = ir_table_get(&reader->groups, ir_number_key(use.group));
    if (!group) {
      reader_note_missing(reader, MISSING_GROUP, use.written, use.written.bytes);
      if (reader->is_excerpt && use.definition)
        read_attribute_comment(reader, use);
      continue;
    }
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
