/* Places in the source program, from debug information. */
#include "ir/internal.h"
#include "ir/lexer.h"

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

static const MetadataNode *first_location_in(const IrModule *module, const MetadataNode *tuple) {
  Lexer lexer = lexer_at(module->text, tuple->start);
  for (; lexer.token.text.bytes < module->text.bytes + tuple->end; lexer_next(&lexer)) {
    const MetadataNode *part = node_named(module, lexer.token);
    if (part && ir_starts_with(ir_text_between(module, part->start, part->end), "!DILocation"))
      return part;
  }
  return NULL;
}

/* A loop's own node lists where it begins and ends. Without one, the way into it tells. */
IrPlace ir_loop_source_place(const IrLoop *loop) {
  IrModule *module = loop->header->function->module;
  const MetadataNode *node = attached(ir_terminator(loop->latches.items[0]), "!llvm.loop");
  const MetadataNode *location = node ? first_location_in(module, node) : NULL;
  if (location)
    return place_of_location(module, location);
  IrPlace place =
      ir_source_place(ir_terminator(loop->predecessor ? loop->predecessor : loop->header));
  for (uint32_t i = 0; !place.line && i < loop->header->instructions.count; i++)
    place = ir_source_place(loop->header->instructions.items[i]);
  return place;
}
