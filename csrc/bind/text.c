/* `scev.core.text`: text for a terminal, which is escaped, measured and broken into lines. */
#include "bind/bind.h"

/* It is shown as a space, but no line is broken at it. */
enum { HARD_SPACE = '\0' };

static bool continues_character(char byte) {
  return (byte & 0xC0) == 0x80;
}

/* The bytes of the character of UTF-8 that the text starts with, or 0 if it is none. */
static size_t character_length(Slice text) {
  static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
  unsigned char first = (unsigned char)text.bytes[0];
  if (first < 0x80)
    return 1;
  size_t length = first < 0xC0 || first >= 0xF8 ? 0 : first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4;
  if (length > text.length)
    return 0;
  uint32_t code = first & 0x7FU >> length;
  for (size_t i = 1; i < length; i++) {
    if (!continues_character(text.bytes[i]))
      return 0;
    code = code << 6 | (text.bytes[i] & 0x3F);
  }
  bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
  return code >= LEAST[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

static Slice rest_of(Slice text, size_t start) {
  return (Slice){text.bytes + start, text.length - start};
}

static bool is_utf8(Slice text) {
  size_t length = 1;
  for (size_t i = 0; length && i < text.length; i += length)
    length = character_length(rest_of(text, i));
  return length != 0;
}

static bool is_printable(char byte) {
  return byte >= ' ' && byte <= '~';
}

/* Whether a byte of UTF-8 belongs to a character beyond ASCII and the second set of controls. */
static bool is_of_graphic(const unsigned char *byte) {
  if (*byte < 0x80)
    return false;
  const unsigned char *first = continues_character((char)*byte) ? byte - 1 : byte;
  return first[0] != 0xC2 || first[1] >= 0xA0;
}

static int visible(lua_State *lua) {
  static const char DIGITS[] = "0123456789ABCDEF";
  Slice text = bind_check_slice(lua, 1);
  size_t printable = 0;
  while (is_printable(text.bytes[printable]))
    printable++;
  lua_settop(lua, 1);
  if (printable == text.length)
    return 1;
  bool has_characters = is_utf8(text);
  luaL_Buffer buffer;
  luaL_buffinit(lua, &buffer);
  for (size_t i = 0; i < text.length; i++) {
    const unsigned char *byte = (const unsigned char *)&text.bytes[i];
    if (is_printable(text.bytes[i]) || (has_characters && is_of_graphic(byte)))
      luaL_addchar(&buffer, text.bytes[i]);
    else
      luaL_addlstring(&buffer, (char[]){'\\', DIGITS[*byte >> 4], DIGITS[*byte & 15]}, 3);
  }
  luaL_pushresult(&buffer);
  return 1;
}

/* Text that is visible has an escape only where a colour begins or ends. */
static size_t count_uncoloured(Slice text, bool counts_bytes) {
  size_t count = 0;
  for (size_t i = 0; i < text.length; i++) {
    if (text.bytes[i] == '\033')
      i += strcspn(text.bytes + i, "m");
    else
      count += counts_bytes || !continues_character(text.bytes[i]);
  }
  return count;
}

static size_t columns_of(Slice text) {
  return count_uncoloured(text, false);
}

static int columns(lua_State *lua) {
  lua_pushinteger(lua, (lua_Integer)columns_of(bind_check_slice(lua, 1)));
  return 1;
}

static void add_replacing(luaL_Buffer *buffer, Slice text, char original, char replacement) {
  char *copy = luaL_prepbuffsize(buffer, text.length);
  for (size_t i = 0; i < text.length; i++)
    copy[i] = (char)(text.bytes[i] == original ? replacement : text.bytes[i]);
  luaL_addsize(buffer, text.length);
}

static int unbroken(lua_State *lua) {
  Slice text = bind_check_slice(lua, 1);
  size_t longest = (size_t)luaL_checkinteger(lua, 2);
  lua_settop(lua, 1);
  if (!memchr(text.bytes, ' ', text.length) || count_uncoloured(text, true) > longest)
    return 1;
  luaL_Buffer buffer;
  luaL_buffinit(lua, &buffer);
  add_replacing(&buffer, text, ' ', HARD_SPACE);
  luaL_pushresult(&buffer);
  return 1;
}

static void add_words(luaL_Buffer *buffer, Slice text, Slice margin, size_t room) {
  bool is_first = true;
  for (size_t start = 0, used = 0; start < text.length; start++) {
    Slice word = rest_of(text, start);
    const char *space = memchr(word.bytes, ' ', word.length);
    word.length = space ? (size_t)(space - word.bytes) : word.length;
    if (!word.length)
      continue;
    size_t length = columns_of(word);
    used += !is_first + length;
    if (!is_first && used > room) {
      luaL_addchar(buffer, '\n');
      luaL_addlstring(buffer, margin.bytes, margin.length);
      used = length;
    } else if (!is_first) {
      luaL_addchar(buffer, ' ');
    }
    add_replacing(buffer, word, HARD_SPACE, ' ');
    is_first = false;
    start += word.length;
  }
}

static int wrapped(lua_State *lua) {
  Slice text = bind_check_slice(lua, 1);
  Slice first = bind_check_slice(lua, 2);
  Slice later = bind_check_slice(lua, 3);
  size_t room = (size_t)luaL_checkinteger(lua, 4);
  luaL_Buffer buffer;
  luaL_buffinit(lua, &buffer);
  luaL_addlstring(&buffer, first.bytes, first.length);
  if (text.length <= room)
    add_replacing(&buffer, text, HARD_SPACE, ' ');
  else
    add_words(&buffer, text, later, room);
  luaL_pushresult(&buffer);
  return 1;
}

void bind_open_text(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"visible", visible},
                                       {"columns", columns},
                                       {"unbroken", unbroken},
                                       {"wrapped", wrapped},
                                       {0}};
  luaL_newlib(lua, FUNCTIONS);
  lua_setfield(lua, -2, "text");
}
