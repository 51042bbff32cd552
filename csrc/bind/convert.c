/* Between Lua's plain values and options, words, flags, types and numbers. */
#include <ctype.h>

#include "bind/call.h"

enum { LARGEST_ADDRESS_SPACE = (1 << 24) - 1 };

/* The place of a word in a list with single spaces between its words, or -1. */
static int find_word(const char *words, Slice word) {
  for (int place = 0; *words; place++) {
    size_t length = strcspn(words, " ");
    if (slice_equal((Slice){words, length}, word))
      return place;
    words += length + (words[length] == ' ');
  }
  return -1;
}

static const char *push_with_commas(lua_State *lua, const char *words) {
  return luaL_gsub(lua, words, " ", ", ");
}

void bind_check_table(lua_State *lua, int index, const char *name) {
  if (!lua_istable(lua, index))
    bind_wrong(lua, name, "table expected, got %s", bind_type_name(lua, index));
}

void bind_check_list(lua_State *lua, int index, const char *name, const char *keys) {
  lua_Unsigned length = lua_rawlen(lua, index);
  for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
    if (lua_isinteger(lua, -2) && (lua_Unsigned)lua_tointeger(lua, -2) - 1 < length)
      continue;
    if (lua_type(lua, -2) != LUA_TSTRING || !*keys)
      bind_wrong(lua, name, "the table has a hole, or a key that does not belong in it");
    const char *key = lua_tostring(lua, -2);
    if (find_word(keys, (Slice){key, lua_rawlen(lua, -2)}) < 0)
      bind_wrong(lua, name, "'%s' is none of %s", key, push_with_commas(lua, keys));
  }
}

void bind_check_options(lua_State *lua, int index, const char *keys) {
  if (lua_isnoneornil(lua, index))
    return;
  bind_check_table(lua, index, "options");
  if (lua_rawlen(lua, index))
    bind_wrong(lua, "options", "they go by name: %s", push_with_commas(lua, keys));
  bind_check_list(lua, index, "options", keys);
}

int bind_option(lua_State *lua, int options, const char *key) {
  if (!options || !lua_istable(lua, options))
    return 0;
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  lua_pushstring(lua, key);
  if (lua_rawget(lua, options) != LUA_TNIL)
    return lua_gettop(lua);
  lua_pop(lua, 1);
  return 0;
}

bool bind_boolean_option(lua_State *lua, int options, const char *key, bool otherwise) {
  int index = bind_option(lua, options, key);
  if (index && !lua_isboolean(lua, index))
    bind_wrong(lua, key, "boolean expected, got %s", bind_type_name(lua, index));
  return index ? lua_toboolean(lua, index) : otherwise;
}

lua_Integer bind_integer_option(lua_State *lua, int options, const char *key, lua_Integer least,
                                lua_Integer most, lua_Integer otherwise) {
  int index = bind_option(lua, options, key);
  int is_integer = 0;
  lua_Integer value = index ? lua_tointegerx(lua, index, &is_integer) : otherwise;
  if (index && (!is_integer || value < least || value > most))
    bind_wrong(lua, key, "an integer from %I to %I expected", least, most);
  return value;
}

Limits bind_check_limits(lua_State *lua, int options, const char *other_keys) {
  Limits limits = limits_standard();
  if (lua_isnoneornil(lua, options))
    return limits;
  int top = lua_gettop(lua);
#define LIMIT_NAME(name, standard, greatest) " " #name
  const char *keys = lua_pushfstring(lua, "%s%s", other_keys, CONTEXT_LIMITS(LIMIT_NAME));
#undef LIMIT_NAME
  bind_check_options(lua, options, keys + (*keys == ' '));
#define READ_LIMIT(name, standard, greatest)                                                       \
  limits.name = (uint32_t)bind_integer_option(lua, options, #name, 0, greatest, standard);
  CONTEXT_LIMITS(READ_LIMIT)
#undef READ_LIMIT
  lua_settop(lua, top);
  return limits;
}

Slice bind_check_text(lua_State *lua, int index, const char *name) {
  if (lua_type(lua, index) != LUA_TSTRING)
    bind_wrong(lua, name, "string expected, got %s", bind_type_name(lua, index));
  return bind_check_slice(lua, index);
}

int bind_check_word(lua_State *lua, int index, const char *name, const char *words, int otherwise) {
  if (otherwise >= 0 && (!index || lua_isnoneornil(lua, index)))
    return otherwise;
  Slice word = bind_check_text(lua, index, name);
  int place = find_word(words, word);
  if (place < 0)
    bind_wrong(lua, name, "'%s' is none of %s", word.bytes, push_with_commas(lua, words));
  return place;
}

Sign bind_check_reading(lua_State *lua, int index) {
  return (Sign)bind_check_word(lua, index, "reading", "unsigned signed", SIGNED);
}

static const char *const FLAG_NAMES[] = {"nuw", "nsw", "nw"};

static Flags check_flag(lua_State *lua, Slice word, Flags allowed) {
  int place = find_word("nuw nsw nw", word);
  if (place < 0 || !(allowed >> place & 1))
    bind_wrong(lua, "flags", "'%s' is none of nuw, nsw%s",
               lua_pushlstring(lua, word.bytes, word.length), allowed & FLAG_NW ? ", nw" : "");
  return 1U << place;
}

Flags bind_check_flags(lua_State *lua, int index, Flags allowed) {
  static const char SEPARATORS[] = " ,<>";
  Flags flags = 0;
  if (index && lua_istable(lua, index)) {
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
      int word = lua_isinteger(lua, -2) ? -1 : -2;
      if (lua_toboolean(lua, -1))
        flags |= check_flag(lua, bind_check_text(lua, word, "flags"), allowed);
    }
  } else if (index) {
    const char *text = bind_check_text(lua, index, "flags").bytes;
    while (*(text += strspn(text, SEPARATORS))) {
      Slice word = {text, strcspn(text, SEPARATORS)};
      flags |= check_flag(lua, word, allowed);
      text += word.length;
    }
  }
  return flags;
}

int bind_push_flags(lua_State *lua, Flags flags) {
  lua_newtable(lua);
  for (size_t i = 0; i < COUNT_OF(FLAG_NAMES); i++) {
    if (flags >> i & 1) {
      lua_pushboolean(lua, true);
      lua_setfield(lua, -2, FLAG_NAMES[i]);
    }
  }
  return 1;
}

/* The number between a prefix and a suffix that make up the text, or -1. It saturates. */
static int64_t number_within(Slice text, const char *prefix, const char *suffix) {
  size_t next = strlen(prefix);
  if (strncmp(text.bytes, prefix, next) != 0 || !isdigit((unsigned char)text.bytes[next]))
    return -1;
  int64_t number = 0;
  for (; isdigit((unsigned char)text.bytes[next]); next++)
    number = number < INT32_MAX ? 10 * number + (text.bytes[next] - '0') : number;
  return slice_equal((Slice){text.bytes + next, text.length - next}, slice_of(suffix)) ? number
                                                                                       : -1;
}

static Type pointer_type(const Call *call, uint32_t space) {
  uint32_t width = INT_WORD_BITS;
  if (call->analysis)
    width = ir_pointer_type(call->analysis->function->module, space)->index_width;
  return (Type){width, space + 1};
}

Type bind_check_type(const Call *call, int index, const char *name) {
  lua_State *lua = call->lua;
  int64_t width = lua_tointeger(lua, index);
  if (lua_type(lua, index) == LUA_TSTRING) {
    Slice text = bind_check_slice(lua, index);
    int64_t space =
        slice_equal(text, slice_of("ptr")) ? 0 : number_within(text, "ptr addrspace(", ")");
    if (space >= 0 && space <= LARGEST_ADDRESS_SPACE)
      return pointer_type(call, (uint32_t)space);
    width = number_within(text, "i", "");
  }
  if (width < 1 || width > INT_WIDTH_LIMIT)
    bind_wrong(lua, name, "a type is \"i1\" to \"i%d\", a number of bits, or \"ptr\"; got %s",
               INT_WIDTH_LIMIT,
               lua_isstring(lua, index) ? lua_tostring(lua, index) : bind_type_name(lua, index));
  return integer_type((uint32_t)width);
}

uint32_t bind_check_width(const Call *call, int index, const char *name) {
  Type type = bind_check_type(call, index, name);
  if (type.pointer)
    bind_wrong(call->lua, name, "an integer type is needed, and not a pointer");
  return type.width;
}

const char *bind_push_type(const Call *call, Type type) {
  Text text = {.arena = &call->ctx->scratch};
  type_print(&text, type);
  return lua_pushlstring(call->lua, text.bytes, text.length);
}

const char *bind_push_text(const Call *call, const Expr *e) {
  Text text = {.arena = &call->ctx->scratch};
  expr_print(call->ctx, &text, e);
  return lua_pushlstring(call->lua, text.bytes, text.length);
}

static bool parse_hexadecimal(Arena *arena, Slice digits, uint32_t width, Int *value, bool *fits) {
  enum { DIGIT_BITS = 4 };
  Int wide = int_from(arena, width + DIGIT_BITS, 0);
  *fits = true;
  for (size_t i = 0; i < digits.length; i++) {
    int digit = (unsigned char)digits.bytes[i];
    if (!isxdigit(digit))
      return false;
    if (!*fits || (digit == '0' && int_is_zero(wide)))
      continue;
    wide = int_offset(arena, int_shift_left(arena, wide, DIGIT_BITS),
                      isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10);
    *fits = int_needed_bits(wide, UNSIGNED) <= width;
  }
  *value = int_resize(arena, wide, width, UNSIGNED);
  return true;
}

static bool parse_number(Arena *arena, Slice text, uint32_t width, Int *value, bool *fits) {
  if (text.length > 2 && text.bytes[0] == '0' && tolower((unsigned char)text.bytes[1]) == 'x')
    return parse_hexadecimal(arena, (Slice){text.bytes + 2, text.length - 2}, width, value, fits);
  return int_parse(arena, text, width, value, fits);
}

Int bind_check_int_in(lua_State *lua, Arena *scratch, int index, const char *name, uint32_t width) {
  int type = lua_type(lua, index);
  Int value;
  bool fits = true;
  if (type == LUA_TNUMBER) {
    int is_integer;
    lua_Integer number = lua_tointegerx(lua, index, &is_integer);
    if (!is_integer)
      bind_wrong(lua, name, "%f is no Lua integer; give a wide constant as a string of digits",
                 lua_tonumber(lua, index));
    fits = width >= INT_WORD_BITS || number >> (width - (number < 0)) == -(number < 0);
    value = int_from_signed(scratch, width, number);
  } else if (type == LUA_TBOOLEAN && width == 1) {
    value = int_from(scratch, 1, (uint64_t)lua_toboolean(lua, index));
  } else if (type != LUA_TSTRING) {
    bind_wrong(lua, name, "a number of type i%d expected, got %s", (int)width,
               bind_type_name(lua, index));
  } else if (!parse_number(scratch, bind_check_slice(lua, index), width, &value, &fits)) {
    bind_wrong(lua, name, "'%s' is no number; ctx:parse reads the text of an expression",
               lua_tostring(lua, index));
  }
  if (!fits)
    bind_wrong(lua, name, "%s does not fit i%d; use a wider type", luaL_tolstring(lua, index, NULL),
               (int)width);
  return value;
}

Int bind_check_natural(const Call *call, int index, const char *name) {
  lua_State *lua = call->lua;
  bool is_text = lua_type(lua, index) == LUA_TSTRING;
  if (is_text ? *lua_tostring(lua, index) == '-' : lua_tonumber(lua, index) < 0)
    bind_wrong(lua, name, "it cannot be negative");
  Int value = bind_check_int(call, index, name, is_text ? INT_WIDTH_LIMIT : INT_WORD_BITS);
  uint32_t width = INT_WORD_BITS;
  while (width < int_needed_bits(value, UNSIGNED))
    width *= 2;
  return int_resize(&call->ctx->scratch, value, width, UNSIGNED);
}

int bind_push_int_in(lua_State *lua, Arena *scratch, Int value, Sign sign) {
  if (int_needed_bits(value, sign) + (sign == UNSIGNED) <= INT_WORD_BITS) {
    lua_pushinteger(lua, (lua_Integer)int_low_word(value, sign));
    return 1;
  }
  Text text = {.arena = scratch};
  int_print(&text, value, sign);
  bind_push_slice(lua, text_contents(&text));
  return 1;
}

int bind_push_range(const Call *call, Range range, Sign sign) {
  if (range_is_empty(range))
    return bind_push_expr(call, NULL);
  bind_push_int(call, range_min(&call->ctx->scratch, range, sign), sign);
  bind_push_int(call, range_max(&call->ctx->scratch, range, sign), sign);
  return 2;
}
