/* The spelling of names: quotes and escapes. */
#include "ir/internal.h"
#include "ir/text/lexer.h"

int ir_hex_value(char digit) {
  if (ir_is_digit(digit))
    return digit - '0';
  int letter = digit | ('a' - 'A');
  return letter >= 'a' && letter <= 'f' ? letter - 'a' + 10 : -1;
}

Slice ir_unescape(Arena *arena, Slice escaped) {
  if (!memchr(escaped.bytes, '\\', escaped.length))
    return escaped;
  const char *next = escaped.bytes;
  const char *end = next + escaped.length;
  char *bytes = arena_allocate(arena, escaped.length);
  size_t length = 0;
  while (next < end) {
    char byte = *next++;
    if (byte == '\\' && next < end && *next == '\\') {
      next++;
    } else if (byte == '\\' && end - next >= 2 && ir_hex_value(next[0]) >= 0 &&
               ir_hex_value(next[1]) >= 0) {
      byte = (char)(ir_hex_value(next[0]) * 16 + ir_hex_value(next[1]));
      next += 2;
    }
    bytes[length++] = byte;
  }
  return (Slice){bytes, length};
}

static bool needs_quotes(Slice name) {
  for (size_t i = 0; i < name.length; i++) {
    char byte = name.bytes[i];
    if (!ir_is_letter(byte) && byte != '-' && byte != '.' && byte != '_' &&
        !(i && ir_is_digit(byte)))
      return true;
  }
  return !name.length;
}

void ir_print_name(Text *text, char sigil, Slice name) {
  text_char(text, sigil);
  if (!needs_quotes(name)) {
    text_slice(text, name);
    return;
  }
  text_char(text, '"');
  for (size_t i = 0; i < name.length; i++) {
    unsigned char byte = (unsigned char)name.bytes[i];
    if (byte == '\\')
      text_string(text, "\\\\");
    else if (byte < ' ' || byte > '~' || byte == '"')
      text_format(text, "\\%02X", byte);
    else
      text_char(text, (char)byte);
  }
  text_char(text, '"');
}

static Slice unquote(Arena *arena, Slice name) {
  if (name.length < 2 || name.bytes[0] != '"' || name.bytes[name.length - 1] != '"')
    return name;
  return ir_unescape(arena, (Slice){name.bytes + 1, name.length - 2});
}

Slice ir_plain_name(Arena *arena, Slice name) {
  if (name.length && (name.bytes[0] == '%' || name.bytes[0] == '@'))
    name = (Slice){name.bytes + 1, name.length - 1};
  return unquote(arena, name);
}

Slice token_respelled(Arena *arena, const Token *token, char sigil) {
  bool label = token->kind == TOKEN_LABEL;
  Slice inner = {token->text.bytes + !label, token->text.length - 1};
  if (token->form != NAME_SPECIAL) {
    char *bytes = arena_allocate(arena, inner.length + 1);
    bytes[0] = sigil;
    memcpy(bytes + 1, inner.bytes, inner.length);
    return (Slice){bytes, inner.length + 1};
  }
  ArenaMark mark = arena_mark(arena);
  Text text = {.arena = arena};
  ir_print_name(&text, sigil, unquote(arena, inner));
  if (!slice_equal(text_contents(&text), token->text))
    return text_contents(&text);
  arena_release(arena, mark);
  return token->text;
}
