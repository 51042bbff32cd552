#include "ir/metadata.h"

#include "ir/internal.h"
#include "ir/text/lexer.h"

static uint32_t offset_in(const IrModule *module, const char *place) {
  return (uint32_t)(place - module->text.bytes);
}

static bool opens(int token) {
  return token == '(' || token == '{' || token == '[' || token == '<';
}

static bool closes(int token) {
  return token == ')' || token == '}' || token == ']' || token == '>';
}

/* Moves to the comma or the bracket that ends the operand. */
static IrMetadataOperand locate_operand(IrModule *module, Lexer *lexer) {
  const Token *token = &lexer->token;
  IrMetadataOperand operand = {0};
  if (token->kind == TOKEN_LABEL) {
    operand.label = (Slice){token->text.bytes, token->text.length - 1};
    lexer_next(lexer);
  }
  operand.start = operand.end = offset_in(module, token->text.bytes);
  for (uint32_t depth = 0; token->kind != TOKEN_END; lexer_next(lexer)) {
    host_poll(module->arena.host);
    if (!depth && (token->kind == ',' || closes(token->kind)))
      break;
    depth += opens(token->kind) - closes(token->kind);
    operand.end = offset_in(module, token_end(token));
  }
  return operand;
}

/* At the opening bracket. */
static void locate_operands(IrModule *module, Lexer *lexer, IrMetadata *node) {
  ArenaMark mark = arena_mark(&module->scratch);
  VECTOR(IrMetadataOperand) operands = {0};
  do {
    lexer_next(lexer);
    IrMetadataOperand operand = locate_operand(module, lexer);
    if (operand.end > operand.start)
      VECTOR_PUSH(&module->scratch, &operands, operand);
  } while (lexer->token.kind == ',');
  node->count = operands.count;
  node->operands =
      arena_copy(&module->arena, operands.items, operands.count * sizeof(IrMetadataOperand));
  arena_release(&module->scratch, mark);
}

static const IrMetadata *parse_node(IrModule *module, uint32_t start) {
  Lexer lexer = lexer_at(module->text, start);
  Token head = lexer.token;
  bool is_tuple = head.kind == '!';
  bool is_special =
      head.kind == TOKEN_METADATA_NAME || head.kind == TOKEN_RECORD || head.kind == TOKEN_GLOBAL;
  lexer_next(&lexer);
  if (!(is_tuple && lexer.token.kind == '{') && !(is_special && lexer.token.kind == '('))
    return NULL;
  IrMetadata *node = ARENA_NEW(&module->arena, IrMetadata);
  *node = (IrMetadata){.kind = is_tuple ? IR_MD_TUPLE : IR_MD_SPECIAL,
                       .start = start,
                       .text = {head.text.bytes + 1, head.text.length - 1}};
  locate_operands(module, &lexer, node);
  map_put_word(&module->arena, &module->tables->parsed_metadata, start + 1, node);
  return node;
}

const IrMetadata *ir_node_at(IrModule *module, uint32_t offset) {
  Token first = lexer_at(module->text, offset).token;
  if (first.kind == TOKEN_METADATA_ID) {
    const MetadataNode *definition = ir_metadata_node(module, first.number);
    if (!definition)
      return NULL;
    offset = definition->start;
  }
  const IrMetadata *node = map_get_word(&module->tables->parsed_metadata, offset + 1);
  return node ? node : parse_node(module, offset);
}

static Slice decoded(IrModule *module, Slice quoted) {
  return ir_unescape(&module->arena, (Slice){quoted.bytes + 1, quoted.length - 2});
}

/* What an operand is, its last token tells. A word or a type may come before that. */
static const IrMetadata *parse_leaf(IrModule *module, Lexer *lexer, uint32_t end) {
  uint32_t start = offset_in(module, lexer->token.text.bytes);
  IrMetadata leaf = {IR_MD_WORD, start, ir_text_between(module, start, end), 0, 0, NULL};
  Token last = lexer->token;
  bool typed = false;
  while (token_end(&last) < module->text.bytes + end) {
    typed = last.kind != '|';
    lexer_next(lexer);
    last = lexer->token;
  }
  if (last.kind == TOKEN_STRING) {
    leaf.kind = IR_MD_STRING;
    leaf.text = decoded(module, last.text);
  } else if (last.kind == TOKEN_INTEGER) {
    leaf.kind = IR_MD_INTEGER;
    leaf.text = last.text;
    leaf.number = (int64_t)(last.text.bytes[0] == '-' ? -last.number : last.number);
  } else if (typed) {
    leaf.kind = IR_MD_VALUE;
    leaf.text = closes(last.kind) ? leaf.text : last.text;
  } else if (token_spells(&last, "null")) {
    return NULL;
  }
  return arena_copy(&module->arena, &leaf, sizeof leaf);
}

static const IrMetadata *parse_operand(IrModule *module, const IrMetadataOperand *operand) {
  Lexer lexer = lexer_at(module->text, operand->start);
  if (token_spells(&lexer.token, "metadata") || token_spells(&lexer.token, "distinct"))
    lexer_next(&lexer);
  const char *first = lexer.token.text.bytes;
  if (first >= module->text.bytes + operand->end)
    return NULL;
  if (first[0] == '!' && first[1] != '"')
    return ir_node_at(module, offset_in(module, first));
  return parse_leaf(module, &lexer, operand->end);
}

const IrMetadata *ir_metadata_operand(IrModule *module, const IrMetadata *node, uint32_t index) {
  if (!node || index >= node->count)
    return NULL;
  IrMetadataOperand *operand = &node->operands[index];
  if (!operand->parsed)
    operand->parsed = parse_operand(module, operand);
  return operand->parsed;
}

const IrMetadata *ir_metadata_field(IrModule *module, const IrMetadata *node, const char *label) {
  for (uint32_t i = 0; node && i < node->count; i++)
    if (slice_equal(node->operands[i].label, slice_of(label)))
      return ir_metadata_operand(module, node, i);
  return NULL;
}

static const IrMetadata *find_attachment(IrModule *module, uint32_t start, uint32_t end,
                                         const char *kind) {
  Lexer lexer = lexer_at(module->text, start);
  while (lexer.token.text.bytes < module->text.bytes + end) {
    bool found = lexer.token.kind == TOKEN_METADATA_NAME && token_spells(&lexer.token, kind);
    host_poll(module->arena.host);
    lexer_next(&lexer);
    if (found)
      return ir_node_at(module, offset_in(module, lexer.token.text.bytes));
  }
  return NULL;
}

const IrMetadata *ir_attachment(const IrValue *instruction, const char *kind) {
  if (instruction->kind != IR_INSTRUCTION || instruction->attachments == instruction->end)
    return NULL;
  return find_attachment(instruction->block->function->module, instruction->attachments,
                         instruction->end, kind);
}

const IrMetadata *ir_global_attachment(IrModule *module, const IrValue *global, const char *kind) {
  const IrFunction *function = global->global->function;
  bool has_body = function && function->blocks.count;
  return find_attachment(module, global->start,
                         has_body ? function->blocks.items[0]->start : global->end, kind);
}
