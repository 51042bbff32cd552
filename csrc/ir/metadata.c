/* Questions to metadata, which is kept as text. */
#include "ir/internal.h"
#include "ir/lexer.h"

const MetadataNode *ir_metadata_node(const IrModule *module, uint64_t id) {
  const IrTables *tables = module->tables;
  if (id < tables->metadata.count && tables->metadata.items[id].id == id)
    return &tables->metadata.items[id];
  const uint32_t *index =
      id < UINT32_MAX ? map_get_word(&tables->misplaced_metadata, id + 1) : NULL;
  return index ? &tables->metadata.items[*index] : NULL;
}

/* The first `!`, `"` or `;`, or else `end`. Most text has none for long, so it takes eight bytes at
 * a time: subtracting one from a byte borrows only if it is zero. */
static const char *find_mark(const char *next, const char *end) {
  const uint64_t ones = UINT64_MAX / UINT8_MAX;
  for (uint64_t word = 0; end - next >= (ptrdiff_t)sizeof word; next += sizeof word) {
    memcpy(&word, next, sizeof word);
    uint64_t borrows =
        ((word ^ ones * '!') - ones) | ((word ^ ones * '"') - ones) | ((word ^ ones * ';') - ones);
    if (borrows & ~word & ones << 7)
      break;
  }
  while (next < end && *next != '!' && *next != '"' && *next != ';')
    next++;
  return next;
}

bool ir_next_metadata_id(Slice *rest, uint64_t *id) {
  const char *end = rest->bytes + rest->length;
  for (const char *next = find_mark(rest->bytes, end); next < end; next = find_mark(next, end)) {
    char mark = *next++;
    if (mark != '!') {
      next = mark == '"' ? memchr(next, '"', (size_t)(end - next)) : ir_line_end(next, end);
      if (!next || next == end)
        break;
      next++;
    } else if (next < end && ir_is_digit(*next)) {
      for (*id = 0; next < end && ir_is_digit(*next); next++)
        *id = *id > UINT32_MAX ? *id : *id * 10 + (uint64_t)(*next - '0');
      *rest = (Slice){next, (size_t)(end - next)};
      return true;
    }
  }
  return false;
}

/* The token after the first one that spells `key` between two places, or TOKEN_END. */
static Token token_after(const IrModule *module, uint32_t start, uint32_t end, const char *key) {
  Lexer lexer = lexer_at(module->text, start);
  while (lexer.token.text.bytes < module->text.bytes + end) {
    bool found = token_spells(&lexer.token, key);
    lexer_next(&lexer);
    if (found)
      return lexer.token;
  }
  return (Token){.kind = TOKEN_END};
}

static Token field(const IrModule *module, const MetadataNode *node, const char *label) {
  return node ? token_after(module, node->start, node->end, label) : (Token){.kind = TOKEN_END};
}

static const MetadataNode *node_named(const IrModule *module, Token token) {
  return token.kind == TOKEN_METADATA_ID ? ir_metadata_node(module, token.number) : NULL;
}

static uint32_t number_in(Token token) {
  return token.kind == TOKEN_INTEGER && token.number <= UINT32_MAX ? (uint32_t)token.number : 0;
}

static IrPlace place_of_location(IrModule *module, const MetadataNode *location) {
  const MetadataNode *scope = node_named(module, field(module, location, "scope:"));
  Token name = field(module, node_named(module, field(module, scope, "file:")), "filename:");
  IrPlace place = {{"", 0},
                   number_in(field(module, location, "line:")),
                   number_in(field(module, location, "column:"))};
  if (name.kind == TOKEN_STRING)
    place.file = ir_unescape(&module->arena, (Slice){name.text.bytes + 1, name.text.length - 2});
  return place;
}

static const MetadataNode *attached(const IrValue *instruction, const char *kind) {
  const IrModule *module = instruction->block->function->module;
  return node_named(module, token_after(module, instruction->attachments, instruction->end, kind));
}

IrPlace ir_source_place(const IrValue *instruction) {
  const MetadataNode *location =
      instruction->kind == IR_INSTRUCTION ? attached(instruction, "!dbg") : NULL;
  return place_of_location(instruction->block->function->module, location);
}

/* A loop's own node lists where it begins and ends. Without one, the way into it tells. */
IrPlace ir_loop_source_place(const IrLoop *loop) {
  IrModule *module = loop->header->function->module;
  const MetadataNode *node = attached(ir_terminator(loop->latches.items[0]), "!llvm.loop");
  Slice rest = ir_text_between(module, node ? node->start : 0, node ? node->end : 0);
  for (uint64_t id = 0; ir_next_metadata_id(&rest, &id);) {
    const MetadataNode *part = ir_metadata_node(module, id);
    if (part && ir_starts_with(ir_text_between(module, part->start, part->end), "!DILocation"))
      return place_of_location(module, part);
  }
  IrPlace place =
      ir_source_place(ir_terminator(loop->predecessor ? loop->predecessor : loop->header));
  for (uint32_t i = 0; !place.line && i < loop->header->instructions.count; i++)
    place = ir_source_place(loop->header->instructions.items[i]);
  return place;
}
