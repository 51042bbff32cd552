/* The reader's entry, its errors, and the top level of a module. */
#include "ir/read/reader.h"

#include <stdarg.h>
#include <stdio.h>

_Noreturn void reader_fail(Reader *reader, const char *place, const char *format, ...) {
  enum { LONGEST_MESSAGE = 512 };
  char message[LONGEST_MESSAGE];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  IrModule *module = reader->module;
  IrPlace where = place == module->text.bytes ? (IrPlace){.line = 1, .column = 1}
                                              : ir_text_place(module, offset_of(reader, place));
  Text text = {.arena = reader->arena};
  text_slice(&text, module->name);
  text_format(&text, ":%u:%u: ", where.line, where.column);
  for (const char *next = message; *next; next++)
    text_char(&text, (unsigned char)*next < ' ' ? '?' : *next);
  module->error = text_contents(&text);
  longjmp(reader->on_error, 1);
}

_Noreturn void reader_expected(Reader *reader, const char *what) {
  const Token *token = &reader->lexer.token;
  unsigned char first = (unsigned char)*here(reader);
  if (token->kind == TOKEN_END)
    reader_fail(reader, reader->lexer.previous_end, "expected %s, found the end of the file", what);
  if (token->kind == TOKEN_BAD && token_end(token)[-1] == '"')
    reader_fail(reader, here(reader), "this string never ends");
  if (first == '\x1B')
    reader_fail(reader, here(reader),
                "this is a terminal's colour code; save the text without them");
  if (first == 0xC2 && here(reader)[1] == '\xA0')
    reader_fail(reader, here(reader), "this is a no-break space; use an ordinary one");
  if (first > '~')
    reader_fail(
        reader, here(reader),
        "expected %s, found a character that is not ASCII (a name that has one needs quotes)",
        what);
  if (first < ' ')
    reader_fail(reader, here(reader), "expected %s, found the byte 0x%02X", what, first);
  reader_fail(reader, here(reader), "expected %s, found '%.*s'", what, SHOWN(token->text));
}

_Noreturn void reader_expected_word(Reader *reader, const char *word) {
  enum { LONGEST_WORD = 32 };
  char quoted[LONGEST_WORD];
  (void)snprintf(quoted, sizeof quoted, "'%s'", word);
  reader_expected(reader, quoted);
}

void reader_descend(Reader *reader) {
  host_poll(reader->arena->host);
  if (++reader->depth > IR_NESTING_LIMIT)
    reader_fail(reader, here(reader), "types and constants may be nested at most %d deep",
                IR_NESTING_LIMIT);
}

uint64_t read_number(Reader *reader, uint64_t most) {
  uint64_t number = reader->lexer.token.number;
  if (!at(reader, TOKEN_INTEGER) || *here(reader) == '-')
    reader_expected(reader, "a number that is not negative");
  if (number > most)
    reader_fail(reader, here(reader), "this number may be at most %llu", (unsigned long long)most);
  advance(reader);
  return number;
}

uint64_t read_bracketed_number(Reader *reader) {
  expect(reader, '(');
  uint64_t number = read_number(reader, UINT64_MAX);
  expect(reader, ')');
  return number;
}

uint64_t read_alignment(Reader *reader) {
  const char *place = here(reader);
  uint64_t alignment =
      at(reader, '(') ? read_bracketed_number(reader) : read_number(reader, UINT64_MAX);
  if (!alignment || alignment & (alignment - 1) || alignment > (uint64_t)1 << 32)
    reader_fail(reader, place, "an alignment must be a power of two, up to 2^32");
  return alignment;
}

Slice read_string(Reader *reader) {
  Slice quoted = reader->lexer.token.text;
  if (!take(reader, TOKEN_STRING))
    reader_expected(reader, "a string");
  return (Slice){quoted.bytes + 1, quoted.length - 2};
}

void skip_brackets(Reader *reader) {
  if (!lexer_skip_brackets(&reader->lexer))
    reader_fail(reader, here(reader), "this bracket is never closed");
}

void skip_arguments(Reader *reader) {
  if (at(reader, '('))
    skip_brackets(reader);
}

bool take_operand_comma(Reader *reader) {
  if (!at(reader, ','))
    return false;
  const char *next = here(reader) + 1 + (here(reader)[1] == ' ');
  if (ir_is_letter(*next))
    return take(reader, ',');
  if (here(reader)[1] == ' ' && *next == '!')
    return false;
  Lexer before = reader->lexer;
  advance(reader);
  if (!at(reader, TOKEN_METADATA_NAME))
    return true;
  reader->lexer = before;
  return false;
}

static void read_target(Reader *reader, Slice *triple) {
  bool is_layout = take_word(reader, "datalayout");
  if (!is_layout)
    expect_word(reader, "triple");
  expect(reader, '=');
  const char *place = here(reader);
  Slice description = read_string(reader);
  bool is_late = reader->module->tables->types_by_shape.count;
  if (is_layout ? is_late : !triple && !reader->has_layout)
    reader_fail(reader, place, "the %s must come before types, globals and functions",
                is_layout ? "data layout" : "target triple");
  if (!is_layout && triple)
    *triple = description;
  bool is_read = !is_layout || ir_layout_parse(reader->module, description);
  if (reader->module->tables->layout.rules.count > IR_LAYOUT_ITEM_LIMIT)
    reader_fail(reader, place, "a data layout may have at most %d items", IR_LAYOUT_ITEM_LIMIT);
  if (!is_read)
    reader_fail(reader, place, "malformed data layout");
  reader->has_layout |= is_layout && description.length;
}

static void read_assigned_string(Reader *reader) {
  expect(reader, '=');
  read_string(reader);
}

/* Whatever may come before the first type. False if there is no such thing here. `triple` is null
 * once the layout is decided. */
static bool read_preamble(Reader *reader, Slice *triple) {
  if (take_word(reader, "target")) {
    read_target(reader, triple);
  } else if (take_word(reader, "source_filename")) {
    read_assigned_string(reader);
  } else if (take_word(reader, "module")) {
    expect_word(reader, "asm");
    read_string(reader);
  } else {
    return false;
  }
  return true;
}

static void skip_comdat(Reader *reader) {
  expect(reader, '=');
  expect_word(reader, "comdat");
  if (!take(reader, TOKEN_WORD))
    reader_expected(reader, "a kind of comdat");
}

/* ^0 = module: (...), which link-time optimisation adds. */
static void skip_summary(Reader *reader) {
  read_number(reader, UINT64_MAX);
  expect(reader, '=');
  if (!take(reader, TOKEN_LABEL))
    reader_expected(reader, "a kind of summary");
  if (!take(reader, TOKEN_INTEGER))
    skip_arguments(reader);
}

/* It ends with a list of numbers in braces. Its value may have braces too, but no bare number. */
bool skip_use_list_order(Reader *reader) {
  uint32_t start = offset_of(reader, here(reader));
  if (!take_word(reader, "uselistorder") && !take_word(reader, "uselistorder_bb"))
    return false;
  for (bool opened = false; !(opened && at(reader, TOKEN_INTEGER)); advance(reader)) {
    if (at(reader, TOKEN_END) || at(reader, TOKEN_BAD))
      reader_expected(reader, "the order of the uses");
    opened = at(reader, '{');
  }
  while (take(reader, TOKEN_INTEGER) && take(reader, ','))
    host_poll(reader->arena->host);
  expect(reader, '}');
  VECTOR_PUSH(reader->arena, &reader->module->tables->use_list_orders, start);
  VECTOR_PUSH(reader->arena, &reader->module->tables->use_list_orders, offset_so_far(reader));
  return true;
}

static void read_entity(Reader *reader) {
  if (at(reader, TOKEN_METADATA_ID))
    read_metadata_definition(reader);
  else if (at(reader, TOKEN_METADATA_NAME))
    read_named_metadata(reader);
  else if (at(reader, TOKEN_GLOBAL))
    read_variable(reader);
  else if (at(reader, TOKEN_LOCAL))
    read_type_definition(reader);
  else if (at_word(reader, "define") || at_word(reader, "declare"))
    read_function(reader);
  else if (take_word(reader, "attributes"))
    read_attribute_group(reader);
  else if (take(reader, TOKEN_COMDAT))
    skip_comdat(reader);
  else if (take(reader, '^'))
    skip_summary(reader);
  else if (at(reader, TOKEN_LABEL))
    reader_fail(reader, here(reader), "a block must be inside a function");
  else if (!skip_use_list_order(reader) && !read_preamble(reader, NULL))
    reader_expected(reader, "a function, a global, a type or metadata");
}

static void refuse_other_formats(Reader *reader) {
  Slice text = reader->module->text;
  if (text.length > IR_SIZE_LIMIT)
    reader_fail(reader, text.bytes, "the text is larger than the limit of 1 GiB");
  if (ir_starts_with(text, "BC\xC0\xDE") || ir_starts_with(text, "\xDE\xC0\x17\x0B"))
    reader_fail(reader, text.bytes, "this is LLVM bitcode; turn it into text with llvm-dis");
  if (ir_starts_with(text, "\xFF\xFE") || ir_starts_with(text, "\xFE\xFF") ||
      (text.length >= 2 && !text.bytes[0] != !text.bytes[1]))
    reader_fail(reader, text.bytes, "this text is in UTF-16; save it as UTF-8");
}

/* LLVM's default layout aligns an i64 to four bytes, which no 64-bit target does. An excerpt comes
 * from a real one, and so gets what they have in common. */
static void infer_layout(Reader *reader, Slice triple) {
  reader->assumed_target = reader->is_excerpt && !triple.length;
  if (reader->assumed_target)
    ir_layout_parse(reader->module, slice_of("i64:64-i128:128"));
  else if (!ir_layout_from_triple(reader->module, triple))
    reader_fail(reader, triple.bytes,
                "the layout of the target '%.*s' is not known; add a 'target datalayout' line",
                SHOWN(triple));
}

static void read_module(Reader *reader) {
  IrModule *module = reader->module;
  refuse_other_formats(reader);
  keywords_index(reader->work, &reader->keywords);
  ir_layout_start(module);
  reader->lexer = lexer_at(module->text, ir_byte_order_mark(module->text));
  Slice triple = {0};
  while (read_preamble(reader, &triple))
    host_poll(reader->arena->host);
  if (!reader->has_layout)
    infer_layout(reader, triple);
  while (!at(reader, TOKEN_END)) {
    host_poll(reader->arena->host);
    read_entity(reader);
  }
  reader_finish_types(reader);
  reader_finish_groups(reader);
  reader_finish_globals(reader);
  reader_finish_linkage(reader);
  reader_finish_calls(reader);
  reader_find_missing_metadata(reader);
  reader_finish_attachments(reader);
  reader_write_warning(reader);
}

static bool try_reading(Reader *reader) {
  if (setjmp(reader->on_error))
    return false;
  read_module(reader);
  return true;
}

static bool read_text(Reader *reader, Slice name, Slice text) {
  IrModule *module = reader->module;
  *module = (IrModule){.arena = module->arena, .scratch = module->scratch, .text = text};
  module->name = slice_keep(&module->arena, name);
  module->tables = ARENA_NEW(&module->arena, IrTables);
  module->tables->work.host = module->arena.host;
  reader->arena = &module->arena;
  reader->work = &module->tables->work;
  bool well_formed = try_reading(reader);
  arena_close(reader->work);
  arena_close(&module->scratch);
  return well_formed;
}

/* Only the end shows that a text is an excerpt, and that changes how its beginning is read. */
bool ir_read_part(IrModule *module, Slice name, Slice text, Slice note, bool is_excerpt) {
  ArenaMark mark = arena_mark(&module->arena);
  Reader reader = {.module = module, .note = note, .is_excerpt = is_excerpt};
  if (!read_text(&reader, name, text))
    return false;
  if (is_excerpt || !reader_found_excerpt(&reader))
    return true;
  module->tables = NULL;
  arena_release(&module->arena, mark);
  return read_text(&(Reader){.module = module, .note = note, .is_excerpt = true}, name, text);
}

bool ir_read(IrModule *module, Slice name, Slice text) {
  return ir_read_part(module, name, text, (Slice){0}, false);
}

void ir_close(IrModule *module) {
  if (module->tables)
    arena_close(&module->tables->work);
  arena_close(&module->scratch);
  arena_close(&module->arena);
  *module = (IrModule){.arena = module->arena, .scratch = module->scratch};
}
