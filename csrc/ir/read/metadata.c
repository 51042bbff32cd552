/* Reads metadata. Nodes are only located; the few that say something of a value are read last. */
#include "ir/read/reader.h"

/* The last character of the line at hand, if a newline ends it; else null. Once a line has
 * held several things, lines are no longer searched, which could take quadratic time. */
static const char *last_of_line(const Reader *reader) {
  const char *end =
      reader->long_lines ? reader->lexer.limit : ir_line_end(here(reader), reader->lexer.limit);
  return end < reader->lexer.limit ? end - 1 : NULL;
}

static void skip_node(Reader *reader) {
  take_word(reader, "distinct");
  bool opens =
      take(reader, '!') ? at(reader, '{') : take(reader, TOKEN_METADATA_NAME) && at(reader, '(');
  if (!opens)
    reader_expected(reader, "a metadata node");
  if (!lexer_skip_brackets(&reader->lexer))
    reader_fail(reader, here(reader), "this bracket is never closed");
}

static void mention_text_since(Reader *reader, const char *start) {
  Mention mention = {offset_of(reader, start), offset_of(reader, reader->lexer.previous_end)};
  VECTOR_PUSH(reader->work, &reader->mentions, mention);
}

void skip_metadata(Reader *reader) {
  const char *start = here(reader);
  if (at(reader, TOKEN_METADATA_ID)) {
    uint64_t number = reader->lexer.token.number;
    uint32_t id = number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
    /* Nodes are usually numbered without gaps, and then the highest number tells all. */
    if (id >= reader->metadata_needed)
      reader->metadata_needed = (uint64_t)id + 1;
    VECTOR_PUSH(reader->work, &reader->mentions, (Mention){id, 0});
    advance(reader);
  } else if (at(reader, '!') && start[1] == '"') {
    advance(reader);
    read_string(reader);
  } else {
    skip_node(reader);
    mention_text_since(reader, start);
  }
}

/* As LLVM prints it, a record fills its line and ends with `!123)`. */
static void skip_record(Reader *reader) {
  const char *last = last_of_line(reader);
  if (last && *last == ')' && ir_is_digit(last[-1])) {
    const char *before = last - 1;
    while (ir_is_digit(*before))
      before--;
    if (*before == '!' && !memchr(here(reader) + 1, '#', (size_t)(last - here(reader)))) {
      lexer_seek(&reader->lexer, last + 1);
      return;
    }
  }
  advance(reader);
  if (!at(reader, '('))
    reader_expected(reader, "'('");
  skip_arguments(reader);
  reader->long_lines = !last || here(reader) < last;
}

void skip_debug_records(Reader *reader) {
  const char *start = here(reader);
  while (at(reader, TOKEN_RECORD)) {
    host_poll(reader->arena->host);
    skip_record(reader);
  }
  mention_text_since(reader, start);
}

static bool is_meaningful(const Token *kind) {
  return token_spells(kind, "!range") || token_spells(kind, "!nonnull") ||
         token_spells(kind, "!noundef") || token_spells(kind, "!align") ||
         token_spells(kind, "!dereferenceable") || token_spells(kind, "!dereferenceable_or_null") ||
         token_spells(kind, "!invariant.load") || token_spells(kind, "!llvm.loop") ||
         token_spells(kind, "!absolute_symbol");
}

void read_attachment(Reader *reader, IrValue *value) {
  if (!at(reader, TOKEN_METADATA_NAME))
    reader_expected(reader, "metadata, such as !dbg");
  if (value && is_meaningful(&reader->lexer.token))
    VECTOR_PUSH(reader->work, &reader->attachments, (Attachment){value, here(reader)});
  advance(reader);
  skip_metadata(reader);
}

/* Debug information is most of many files. A node of it that fills its line is not looked at. */
static bool skip_line_of_node(Reader *reader) {
  const char *last = at(reader, TOKEN_METADATA_NAME) ? last_of_line(reader) : NULL;
  reader->long_lines |= !last && at(reader, TOKEN_METADATA_NAME);
  if (!last)
    return false;
  const char *next = ir_next_line(last + 1);
  if (*last == ')' && next[0] == '!' && ir_is_digit(next[1])) {
    lexer_seek(&reader->lexer, last + 1);
    return true;
  }
  skip_node(reader);
  reader->long_lines = here(reader) < last;
  return true;
}

void read_metadata_definition(Reader *reader) {
  IrTables *tables = reader->module->tables;
  uint64_t id = reader->lexer.token.number;
  if (id >= UINT32_MAX)
    reader_fail(reader, here(reader), "the number in this name is too large");
  if (ir_metadata_node(reader->module, id))
    reader_fail(reader, here(reader), "!%u is defined twice", (uint32_t)id);
  advance(reader);
  expect(reader, '=');
  if (!take_word(reader, "distinct"))
    take_word(reader, "metadata");
  MetadataNode node = {(uint32_t)id, offset_of(reader, here(reader)), 0};
  if (!skip_line_of_node(reader))
    skip_node(reader);
  node.end = offset_of(reader, reader->lexer.previous_end);
  if (id != tables->metadata.count)
    map_put_word(reader->arena, &tables->misplaced_metadata, id + 1,
                 arena_copy(reader->arena, &tables->metadata.count, sizeof(uint32_t)));
  VECTOR_PUSH(reader->arena, &tables->metadata, node);
}

void reader_note_metadata(Reader *reader, const char *start, Numbers *ids) {
  ir_list_metadata_ids(reader->module, text_since(reader, start), reader->arena, ids);
}

void read_named_metadata(Reader *reader) {
  advance(reader);
  expect(reader, '=');
  const char *start = here(reader);
  skip_node(reader);
  reader_note_metadata(reader, start, &reader->module->tables->named_metadata);
}

static const MetadataNode *node_named_here(Reader *reader) {
  const MetadataNode *node = ir_metadata_node(reader->module, reader->lexer.token.number);
  if (!node)
    reader_fail(reader, here(reader), "undefined metadata %.*s", SHOWN(reader->lexer.token.text));
  return node;
}

static void check_uses(Reader *reader) {
  const IrTables *tables = reader->module->tables;
  if (!tables->misplaced_metadata.count && reader->metadata_needed <= tables->metadata.count)
    return;
  for (lexer_seek(&reader->lexer, place_of(reader, 0)); !at(reader, TOKEN_END); advance(reader)) {
    host_poll(reader->arena->host);
    if (at(reader, TOKEN_METADATA_ID))
      node_named_here(reader);
  }
}

/* Moves to the first operand of the tuple that is here, or that is named here. */
static void open_tuple(Reader *reader) {
  if (at(reader, TOKEN_METADATA_ID))
    lexer_seek(&reader->lexer, place_of(reader, node_named_here(reader)->start));
  expect(reader, '!');
  expect(reader, '{');
}

static void read_ranges(Reader *reader, Map *known, IrAttributes *attributes) {
  open_tuple(reader);
  const char *start = here(reader);
  const IrAttributes *earlier = map_get(known, start);
  if (earlier) {
    attributes->ranges = earlier->ranges;
    attributes->range_count = earlier->range_count;
    return;
  }
  VECTOR(Range) ranges = {0};
  do {
    Range range = read_range_bounds(reader, true);
    VECTOR_PUSH(reader->work, &ranges, range);
  } while (take(reader, ','));
  expect(reader, '}');
  attributes->ranges = arena_copy(reader->arena, ranges.items, ranges.count * sizeof(Range));
  attributes->range_count = ranges.count;
  map_put(reader->work, known, start, attributes);
}

static uint64_t read_amount(Reader *reader, bool is_alignment) {
  open_tuple(reader);
  read_type(reader);
  return is_alignment ? read_alignment(reader) : read_number(reader, UINT64_MAX);
}

static bool names_must_progress(const IrModule *module, uint64_t id) {
  const MetadataNode *node = ir_metadata_node(module, id);
  if (!node)
    return false;
  Lexer lexer = lexer_at(module->text, node->start);
  while (lexer.token.kind == '!' || lexer.token.kind == '{')
    lexer_next(&lexer);
  return token_spells(&lexer.token, "\"llvm.loop.mustprogress\"");
}

static bool lists_must_progress(Reader *reader) {
  if (!at(reader, TOKEN_METADATA_ID))
    return false;
  const MetadataNode *node = node_named_here(reader);
  Lexer lexer = lexer_at(reader->module->text, node->start);
  for (int depth = 0; lexer.token.text.bytes < place_of(reader, node->end); lexer_next(&lexer)) {
    const Token *token = &lexer.token;
    host_poll(reader->arena->host);
    depth += (token->kind == '{') - (token->kind == '}');
    if (depth == 1 && token->kind == TOKEN_METADATA_ID &&
        names_must_progress(reader->module, token->number))
      return true;
    if (depth == 2 && token_spells(token, "\"llvm.loop.mustprogress\""))
      return true;
  }
  return false;
}

static void apply_to_result(Reader *reader, Map *known, IrValue *value, const Token *kind) {
  if (!value->attributes)
    value->attributes = ARENA_NEW(reader->arena, IrAttributes);
  IrAttributes *attributes = (IrAttributes *)value->attributes;
  if (token_spells(kind, "!range"))
    read_ranges(reader, known, attributes);
  else if (token_spells(kind, "!nonnull"))
    attributes->flags |= IR_NONNULL;
  else if (token_spells(kind, "!noundef"))
    attributes->flags |= IR_NOUNDEF;
  else if (token_spells(kind, "!align"))
    attributes->alignment = read_amount(reader, true);
  else if (token_spells(kind, "!dereferenceable"))
    attributes->dereferenceable = read_amount(reader, false);
  else if (token_spells(kind, "!dereferenceable_or_null"))
    attributes->dereferenceable_or_null = read_amount(reader, false);
  reader_check_attributes(reader, attributes, value->type, kind->text.bytes);
}

static void apply_to_global(Reader *reader, Map *known, IrValue *value, const Token *kind) {
  if (!token_spells(kind, "!absolute_symbol"))
    return;
  IrAttributes *attributes = ARENA_NEW(reader->arena, IrAttributes);
  read_ranges(reader, known, attributes);
  reader_check_attributes(reader, attributes, ir_integer_type(reader->module, value->type->width),
                          kind->text.bytes);
  ((IrGlobal *)value->global)->attributes = attributes;
}

void reader_finish_metadata(Reader *reader) {
  Map known_ranges = {0};
  check_uses(reader);
  for (uint32_t i = 0; i < reader->attachments.count; i++) {
    IrValue *value = reader->attachments.items[i].value;
    host_poll(reader->arena->host);
    lexer_seek(&reader->lexer, reader->attachments.items[i].kind);
    Token kind = reader->lexer.token;
    advance(reader);
    if (value->kind == IR_GLOBAL)
      apply_to_global(reader, &known_ranges, value, &kind);
    else if (token_spells(&kind, "!llvm.loop"))
      value->flags |= lists_must_progress(reader) ? IR_LOOP_MUST_PROGRESS : 0;
    else if (token_spells(&kind, "!invariant.load"))
      value->flags |= IR_INVARIANT_LOAD;
    else if (value->opcode == IR_LOAD || value->opcode == IR_INTTOPTR || ir_is_call(value))
      apply_to_result(reader, &known_ranges, value, &kind);
  }
}
