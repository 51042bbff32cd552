/* Reads the metadata on values. What a node says of one is read last, when all are located. */
#include "ir/read/reader.h"

static bool is_meaningful(const Token *kind) {
  return token_spells(kind, "!range") || token_spells(kind, "!nonnull") ||
         token_spells(kind, "!noundef") || token_spells(kind, "!align") ||
         token_spells(kind, "!dereferenceable") || token_spells(kind, "!dereferenceable_or_null") ||
         token_spells(kind, "!llvm.loop") || token_spells(kind, "!absolute_symbol");
}

void read_attachment(Reader *reader, IrValue *value) {
  if (!at(reader, TOKEN_METADATA_NAME))
    reader_expected(reader, "metadata, such as !dbg");
  reader->module->has_type_tags |= token_spells(&reader->lexer.token, "!tbaa");
  if (value && is_meaningful(&reader->lexer.token))
    VECTOR_PUSH(reader->work, &reader->attachments, (Attachment){value, here(reader)});
  advance(reader);
  skip_metadata(reader);
}

void read_attachments(Reader *reader, IrValue *instruction) {
  while (at(reader, ',')) {
    if (take_phrase(reader, ", !dbg ") ||
        (reader->module->has_type_tags && take_phrase(reader, ", !tbaa "))) {
      skip_metadata(reader);
    } else {
      advance(reader);
      read_attachment(reader, instruction);
    }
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
    if (range.low.width)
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

static bool needs_node(const Token *kind) {
  return !token_spells(kind, "!nonnull") && !token_spells(kind, "!noundef");
}

void reader_finish_attachments(Reader *reader) {
  Map known_ranges = {0};
  for (uint32_t i = 0; i < reader->attachments.count; i++) {
    IrValue *value = reader->attachments.items[i].value;
    host_poll(reader->arena->host);
    lexer_seek(&reader->lexer, reader->attachments.items[i].kind);
    Token kind = reader->lexer.token;
    advance(reader);
    if (at(reader, TOKEN_METADATA_ID) && !node_named_here(reader) && needs_node(&kind))
      continue;
    if (value->kind == IR_GLOBAL)
      apply_to_global(reader, &known_ranges, value, &kind);
    else if (token_spells(&kind, "!llvm.loop"))
      value->flags |= lists_must_progress(reader) ? IR_LOOP_MUST_PROGRESS : 0;
    else if (value->opcode == IR_LOAD || value->opcode == IR_INTTOPTR || ir_is_call(value))
      apply_to_result(reader, &known_ranges, value, &kind);
  }
}
