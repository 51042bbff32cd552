/* Copies a module's text, and applies edits on the way. Only edited functions are read again. */
#include "ir/text/keywords.h"
#include "ir/text/lexer.h"
#include "ir/write/edits.h"

typedef struct Writer {
  Text *text;
  const IrEdits *edits;
  IrModule *module;
  IrTable keywords;
  uint32_t done;   /* the source is copied or skipped up to here */
  uint32_t denial; /* the next of the module's effect_denials */
  uint32_t order;  /* the next of its use_list_orders */
  const IrFunction *function;
  ValueEdits *const *own;
  const Map *operands; /* the replacements in the instruction at hand, or null */
} Writer;

static uint32_t offset_in_source(const Writer *writer, const char *place) {
  return (uint32_t)(place - writer->module->text.bytes);
}

static uint32_t token_offset(const Writer *writer, const Lexer *lexer) {
  return offset_in_source(writer, lexer->token.text.bytes);
}

static void skip_word(Lexer *lexer) {
  lexer_next(lexer);
  if (lexer->token.kind == '(')
    lexer_skip_brackets(lexer);
}

/* A denial becomes a harmless attribute, since a group may not be empty. */
static void copy_to(Writer *writer, uint32_t end) {
  const Numbers *denials = &writer->module->tables->effect_denials;
  for (; writer->edits->allows_side_effects && writer->denial < denials->count &&
         denials->items[writer->denial] < end;
       writer->denial++) {
    uint32_t start = denials->items[writer->denial];
    if (start < writer->done)
      continue;
    Lexer lexer = lexer_at(writer->module->text, start);
    skip_word(&lexer);
    text_slice(writer->text, ir_text_between(writer->module, writer->done, start));
    text_string(writer->text, "\"side-effects\"");
    writer->done = offset_in_source(writer, lexer.previous_end);
  }
  if (writer->done < end) {
    text_slice(writer->text, ir_text_between(writer->module, writer->done, end));
    writer->done = end;
  }
}

/* What stands for the value that has this name, or nothing. */
static Slice *replacement_of(const Writer *writer, Slice name) {
  const IrValue *value = name.bytes[0] == '%' ? ir_find_value(writer->function, name) : NULL;
  ValueEdits *edits = value ? writer->own[value->index] : NULL;
  if (edits && edits->deleted && !edits->replacement.length)
    edits->replacement = slice_of("poison");
  return edits && edits->replacement.length ? &edits->replacement : NULL;
}

/* Follows replacements to their end, and shortens the chain. */
static Slice final_operand(const Writer *writer, Slice name) {
  Slice last = name;
  uint32_t length = 0;
  for (const Slice *next; (next = replacement_of(writer, last)); last = *next)
    host_require(writer->text->arena->host, length++ < writer->function->values.count,
                 "replacements form no cycle");
  for (Slice *next; length-- && (next = replacement_of(writer, name));) {
    name = *next;
    *next = last;
  }
  return last;
}

/* Names show numbers without gaps, but the text may have some. */
static void write_name(Writer *writer, Slice name) {
  const Numbers *written = &writer->function->cache->written_numbers;
  uint64_t slot = 0;
  size_t end = 1;
  for (; written->count && end < name.length && ir_is_digit(name.bytes[end]); end++)
    slot = slot * 10 + (uint64_t)(name.bytes[end] - '0');
  if (end > 1 && name.bytes[0] == '%' && slot < written->count)
    text_format(writer->text, "%%%u", written->items[slot]);
  else
    text_slice(writer->text, name);
}

static Slice name_in_source(const Writer *writer, const Token *token) {
  const Numbers *written = &writer->function->cache->written_numbers;
  if (token->form != NAME_NUMBER || !written->count)
    return token->text;
  Text name = {.arena = writer->edits->arena};
  text_format(&name, "%%%u", ir_printed_number(writer->function, token->number));
  return text_contents(&name);
}

static const Slice *own_replacement(const Writer *writer, Slice name) {
  const IrValue *value = writer->operands ? ir_find_value(writer->function, name) : NULL;
  return value ? map_get(writer->operands, value) : NULL;
}

/* A sigil or a quote may be all that parts a name from the word beside it, as in `i1%"a"to`. */
static void part_from(Writer *writer, char neighbour) {
  if (ir_is_letter(neighbour) || ir_is_digit(neighbour))
    text_char(writer->text, ' ');
}

static void copy_with_replacements(Writer *writer, uint32_t end) {
  Lexer lexer = lexer_at(writer->module->text, writer->done);
  for (; token_offset(writer, &lexer) < end; lexer_next(&lexer)) {
    const Token *token = &lexer.token;
    host_poll(writer->text->arena->host);
    if (token->kind != TOKEN_LOCAL || ir_mentions_type(writer->module, token->text.bytes))
      continue;
    Slice name = name_in_source(writer, token);
    const Slice *operand = own_replacement(writer, name);
    if (!operand && !replacement_of(writer, name))
      continue;
    copy_to(writer, token_offset(writer, &lexer));
    part_from(writer, token->text.bytes[-1]);
    write_name(writer, final_operand(writer, operand ? *operand : name));
    part_from(writer, *token_end(token));
    writer->done = offset_in_source(writer, token_end(token));
  }
  copy_to(writer, end);
}

/* In new text, a name with `%` is a type's if an opcode or a flag comes just before it. */
static void write_new(Writer *writer, Slice lines) {
  const char *done = lines.bytes;
  KeywordClass before = KEYWORD_NONE;
  for (Lexer lexer = lexer_at(lines, 0); lexer.token.kind != TOKEN_END;) {
    Token token = lexer.token;
    lexer_next(&lexer);
    bool defines = lexer.token.kind == '=';
    if (token.kind == TOKEN_LOCAL &&
        (defines || (before != KEYWORD_OPCODE && before != KEYWORD_FLAG))) {
      text_slice(writer->text, (Slice){done, (size_t)(token.text.bytes - done)});
      write_name(writer, defines ? token.text : final_operand(writer, token.text));
      done = token_end(&token);
    }
    before = keyword_find(&writer->keywords, token.text)->class;
  }
  text_slice(writer->text, (Slice){done, (size_t)(lines.bytes + lines.length - done)});
}

static bool is_blank(char character) {
  return character == ' ' || character == '\t';
}

static bool is_newline(char character) {
  return character == '\n' || character == '\r';
}

/* Takes back indentation, and ends the line if anything else is on it. */
static void start_line(Writer *writer) {
  Text *text = writer->text;
  while (text->length && is_blank(text->bytes[text->length - 1]))
    text->length--;
  if (text->length && !is_newline(text->bytes[text->length - 1]))
    text_char(text, '\n');
}

/* Just past the newline, if only blanks and a comment come before it; else the same place. */
static uint32_t end_of_line(const Writer *writer, uint32_t offset) {
  const char *next = writer->module->text.bytes + offset;
  while (is_blank(*next))
    next++;
  if (*next == ';')
    next = ir_line_end(next, writer->module->text.bytes + writer->module->text.length);
  return is_newline(*next) ? offset_in_source(writer, ir_next_line(next)) : offset;
}

static void insert_lines(Writer *writer, const Text *lines) {
  if (!lines->length)
    return;
  if (!is_newline(writer->module->text.bytes[writer->done - 1]))
    copy_to(writer, end_of_line(writer, writer->done));
  start_line(writer);
  write_new(writer, text_contents(lines));
}

/* Leaves out the source from `start` to the end of the token before the lexer's. */
static void omit(Writer *writer, const char *start, const Lexer *lexer) {
  copy_to(writer, offset_in_source(writer, start));
  writer->done = offset_in_source(writer, lexer->previous_end);
}

/* The lexer is at the opcode, and goes past the flags. */
static void write_flags(Writer *writer, Lexer *lexer, const IrValue *instruction,
                        uint32_t dropped) {
  if (keyword_find(&writer->keywords, lexer->token.text)->class == KEYWORD_TAIL)
    lexer_next(lexer);
  lexer_next(lexer);
  const char *start = lexer->previous_end;
  while (keyword_find(&writer->keywords, lexer->token.text)->class == KEYWORD_FLAG)
    lexer_next(lexer);
  if (!dropped)
    return;
  omit(writer, start, lexer);
  keywords_print_flags(writer->text, instruction->flags & ~dropped);
}

static bool is_promise(const Token *word) {
  return token_spells(word, "noundef") || token_spells(word, "nonnull") ||
         token_spells(word, "align") || token_spells(word, "range") ||
         token_spells(word, "nofpclass") || ir_starts_with(word->text, "dereferenceable");
}

static void omit_promises(Writer *writer, Lexer *lexer) {
  while (lexer->token.kind == TOKEN_WORD || lexer->token.kind == TOKEN_INTEGER) {
    const char *start = lexer->previous_end;
    bool promise = is_promise(&lexer->token);
    skip_word(lexer);
    if (promise && lexer->token.kind == TOKEN_INTEGER)
      lexer_next(lexer);
    if (promise)
      omit(writer, start, lexer);
  }
}

static void omit_attachments(Writer *writer, const IrValue *instruction, uint32_t dropped) {
  Lexer lexer = lexer_at(writer->module->text, instruction->attachments);
  while (token_offset(writer, &lexer) < instruction->end) {
    const char *start = lexer.previous_end;
    lexer_next(&lexer);
    bool kept = token_spells(&lexer.token, "!dbg") || token_spells(&lexer.token, "!llvm.loop");
    while (token_offset(writer, &lexer) < instruction->end && lexer.token.kind != ',')
      if ((lexer.token.kind != '{' && lexer.token.kind != '(') || !lexer_skip_brackets(&lexer))
        lexer_next(&lexer);
    if (!kept && dropped & 1)
      omit(writer, start, &lexer);
    dropped = dropped >> 1 | (dropped & 1U << 31);
  }
}

/* A number that the text leaves out is written, because those before it may be gone. */
static void write_kept(Writer *writer, const IrValue *instruction, const ValueEdits *edits) {
  Lexer lexer = lexer_at(writer->module->text, instruction->start);
  if (lexer.token.kind == TOKEN_LOCAL) {
    lexer_next(&lexer);
    lexer_next(&lexer);
    copy_to(writer, token_offset(writer, &lexer));
  } else if (instruction->name.length) {
    write_name(writer, instruction->name);
    text_string(writer->text, " = ");
  }
  write_flags(writer, &lexer, instruction, edits->dropped_flags);
  if (edits->drops_attributes && ir_is_call(instruction))
    omit_promises(writer, &lexer);
  writer->operands = edits->operands.count ? &edits->operands : NULL;
  copy_with_replacements(writer, instruction->attachments);
  writer->operands = NULL;
  if (edits->dropped_attachments)
    omit_attachments(writer, instruction, edits->dropped_attachments);
  copy_to(writer, instruction->end);
}

static void write_instruction(Writer *writer, const IrValue *instruction) {
  static const ValueEdits NO_EDITS = {0};
  const ValueEdits *edits = writer->own[instruction->index];
  if (!edits)
    edits = &NO_EDITS;
  insert_lines(writer, &edits->before);
  copy_with_replacements(writer, instruction->start);
  if (edits->deleted || edits->rewritten.length) {
    start_line(writer);
    writer->done = end_of_line(writer, instruction->end);
  } else {
    write_kept(writer, instruction, edits);
  }
  if (edits->rewritten.length && !edits->deleted) {
    write_new(writer, edits->rewritten);
    text_char(writer->text, '\n');
  }
}

static void write_label(Writer *writer, const IrBlock *block) {
  Lexer lexer = lexer_at(writer->module->text, block->start);
  if (lexer.token.kind == TOKEN_LABEL) {
    copy_to(writer, offset_in_source(writer, token_end(&lexer.token)));
  } else if (block->index) {
    Text *text = writer->text;
    start_line(writer);
    size_t sigil = text->length;
    write_name(writer, block->name);
    memmove(text->bytes + sigil, text->bytes + sigil + 1, text->length - sigil - 1);
    text->bytes[text->length - 1] = ':';
    if (is_newline(writer->module->text.bytes[writer->done - 1]))
      text_char(text, '\n');
  } else {
    uint32_t indented = block->start;
    while (is_blank(writer->module->text.bytes[indented - 1]))
      indented--;
    copy_to(writer, indented);
  }
}

/* A `uselistorder` directive counts the uses of a value, so any edit may make it invalid. */
static void drop_use_list_orders(Writer *writer, uint32_t end) {
  const Numbers *orders = &writer->module->tables->use_list_orders;
  for (; writer->order < orders->count && orders->items[writer->order] < end; writer->order += 2) {
    copy_to(writer, orders->items[writer->order]);
    start_line(writer);
    writer->done = end_of_line(writer, orders->items[writer->order + 1]);
  }
}

static void write_function(Writer *writer) {
  const IrBlocks *blocks = &writer->function->blocks;
  drop_use_list_orders(writer, writer->function->value->start);
  for (uint32_t i = 0; i < blocks->count; i++) {
    const IrBlock *block = blocks->items[i];
    write_label(writer, block);
    for (uint32_t j = 0; j < block->instructions.count; j++)
      write_instruction(writer, block->instructions.items[j]);
  }
}

void ir_write(Text *text, const IrEdits *edits) {
  IrModule *module = edits->module;
  /* LLVM does not read a byte-order mark. */
  Writer writer = {.text = text,
                   .edits = edits,
                   .module = module,
                   .done = (uint32_t)ir_byte_order_mark(module->text)};
  keywords_index(edits->arena, &writer.keywords);
  text_reserve(text, module->text.length);
  bool is_edited = false;
  for (uint32_t i = 0; i < module->functions.count; i++) {
    writer.function = module->functions.items[i];
    writer.own = edits->functions[i];
    is_edited |= writer.own != NULL;
    if (writer.own)
      write_function(&writer);
  }
  if (is_edited)
    drop_use_list_orders(&writer, (uint32_t)module->text.length);
  copy_to(&writer, (uint32_t)module->text.length);
}
