/* Notes where each metadata node begins and where it is used. metadata/nodes.c parses one on
 * demand. */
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
  skip_brackets(reader);
}

static void mention_text_since(Reader *reader, const char *start) {
  Mention mention = {offset_of(reader, start), offset_so_far(reader)};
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
  uint32_t id = reader_name_number(reader, reader->lexer.token.number, here(reader));
  if (ir_metadata_node(reader->module, id))
    reader_fail(reader, here(reader), "!%u is defined twice", id);
  advance(reader);
  expect(reader, '=');
  if (!take_word(reader, "distinct"))
    take_word(reader, "metadata");
  MetadataNode node = {id, offset_of(reader, here(reader)), 0};
  if (!skip_line_of_node(reader))
    skip_node(reader);
  node.end = offset_so_far(reader);
  if (id != tables->metadata.count)
    map_put_word(reader->arena, &tables->misplaced_metadata, id + 1,
                 arena_copy(reader->arena, &tables->metadata.count, sizeof(uint32_t)));
  VECTOR_PUSH(reader->arena, &tables->metadata, node);
}

void reader_note_metadata(Reader *reader, const char *start, Numbers *ids) {
  ir_list_metadata_ids(reader->module, text_since(reader, start), reader->arena, ids);
}

void read_named_metadata(Reader *reader) {
  bool lists_flags = token_spells(&reader->lexer.token, "!llvm.module.flags");
  advance(reader);
  expect(reader, '=');
  const char *start = here(reader);
  skip_node(reader);
  reader_note_metadata(reader, start, &reader->module->tables->named_metadata);
  if (lists_flags)
    VECTOR_PUSH(reader->work, &reader->module_flags, offset_of(reader, start));
}

const MetadataNode *node_named_here(Reader *reader) {
  return ir_metadata_node(reader->module, reader->lexer.token.number);
}

void reader_find_missing_metadata(Reader *reader) {
  const IrTables *tables = reader->module->tables;
  if (!tables->misplaced_metadata.count && reader->metadata_needed <= tables->metadata.count)
    return;
  for (lexer_seek(&reader->lexer, place_of(reader, 0)); !at(reader, TOKEN_END); advance(reader)) {
    host_poll(reader->arena->host);
    if (at(reader, TOKEN_METADATA_ID) && !node_named_here(reader))
      reader_note_missing(reader, MISSING_METADATA, reader->lexer.token.text, here(reader));
  }
}
