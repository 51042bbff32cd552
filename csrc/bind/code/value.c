/* Arguments and instructions as plain tables. */
#include "bind/bind.h"
#include "memory/promote.h"

// clang-format off
#define KEYS(X) \
  X(NAME, "name") X(TYPE, "type") X(INDEX, "index") X(LINE, "line") X(TEXT, "text") \
  X(OPCODE, "opcode") X(BLOCK, "block") X(LOOP, "loop") X(OPERANDS, "operands") X(SIZE, "size") \
  X(FLAGGED, "flagged") X(SOURCE, "source") X(FILE, "file") X(COLUMN, "column")
#define X(name, text) KEY_##name,
typedef enum Key { KEYS(X) KEY_COUNT } Key;
#undef X
// clang-format on

/* Lua takes longer to find a string than to store it. So the keys wait on the stack, and above them
 * the last string that each had, which the next value often has too. */
typedef struct Describer {
  lua_State *lua;
  Text *text;
  int keys; /* the stack index of the first */
  Slice last[KEY_COUNT];
} Describer;

static Describer open_describer(lua_State *lua, Text *text) {
#define X(name, text) text,
  static const char *const NAMES[] = {KEYS(X)};
#undef X
  Describer describer = {.lua = lua, .text = text, .keys = lua_gettop(lua) + 1};
  luaL_checkstack(lua, 2 * KEY_COUNT + LUA_MINSTACK, NULL);
  for (Key key = 0; key < KEY_COUNT; key++)
    lua_pushstring(lua, NAMES[key]);
  lua_settop(lua, lua_gettop(lua) + KEY_COUNT);
  return describer;
}

/* Leaves only what is on top of the stack. */
static void close_describer(const Describer *describer) {
  lua_copy(describer->lua, -1, describer->keys);
  lua_settop(describer->lua, describer->keys);
}

static void push_key(const Describer *describer, Key key) {
  lua_pushvalue(describer->lua, describer->keys + (int)key);
}

static void set_integer(const Describer *describer, Key key, uint64_t number) {
  push_key(describer, key);
  lua_pushinteger(describer->lua, (lua_Integer)number);
  lua_rawset(describer->lua, -3);
}

static void set_slice(const Describer *describer, Key key, Slice slice) {
  push_key(describer, key);
  bind_push_slice(describer->lua, slice);
  lua_rawset(describer->lua, -3);
}

/* The bytes must not change. */
static void set_recurring(Describer *describer, Key key, Slice slice) {
  lua_State *lua = describer->lua;
  Slice *last = &describer->last[key];
  int slot = describer->keys + KEY_COUNT + (int)key;
  push_key(describer, key);
  if (slice.length && slice.bytes == last->bytes && slice.length == last->length) {
    lua_pushvalue(lua, slot);
  } else {
    bind_push_slice(lua, slice);
    lua_copy(lua, -1, slot);
    *last = slice;
  }
  lua_rawset(lua, -3);
}

static void push_source(Describer *describer, IrPlace source) {
  if (!source.line) {
    lua_pushnil(describer->lua);
    return;
  }
  lua_createtable(describer->lua, 0, 3);
  set_recurring(describer, KEY_FILE, source.file);
  set_integer(describer, KEY_LINE, source.line);
  set_integer(describer, KEY_COLUMN, source.column);
}

static void set_operands(const Describer *describer, const IrValue *instruction) {
  lua_State *lua = describer->lua;
  push_key(describer, KEY_OPERANDS);
  lua_createtable(lua, (int)instruction->operand_count, 0);
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    bind_push_slice(lua, instruction->operands[i]->name);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_rawset(lua, -3);
  bool stores = instruction->opcode == IR_STORE;
  const IrType *accessed = stores ? instruction->operands[0]->type : instruction->type;
  if ((stores || instruction->opcode == IR_LOAD) && !accessed->scalable)
    set_integer(describer, KEY_SIZE, accessed->size);
}

static void describe_instruction(Describer *describer, const IrValue *value) {
  lua_State *lua = describer->lua;
  Text *text = describer->text;
  text->length = 0;
  ir_print_instruction(text, value->block->function, value);
  set_slice(describer, KEY_TEXT, (Slice){text->bytes + 2, text->length - 2});
  set_recurring(describer, KEY_OPCODE, slice_of(ir_opcode_name(value->opcode)));
  set_recurring(describer, KEY_BLOCK, value->block->name);
  if (value->block->loop)
    set_recurring(describer, KEY_LOOP, value->block->loop->header->name);
  set_operands(describer, value);
  push_key(describer, KEY_FLAGGED);
  lua_pushboolean(lua, (value->flags & IR_OPTIONAL_FLAGS) != 0);
  lua_rawset(lua, -3);
  push_key(describer, KEY_SOURCE);
  push_source(describer, ir_source_place(ir_source_value(value)));
  lua_rawset(lua, -3);
}

static void push_described(Describer *describer, const IrValue *value) {
  /* Growing the table would take longer than filling it. */
  enum { ARGUMENT_FIELDS = 4, INSTRUCTION_FIELDS = 12 };
  bool is_argument = value->kind == IR_ARGUMENT;
  lua_createtable(describer->lua, 0, is_argument ? ARGUMENT_FIELDS : INSTRUCTION_FIELDS);
  if (value->name.length)
    set_slice(describer, KEY_NAME, value->name);
  set_recurring(describer, KEY_TYPE, value->type->name);
  set_integer(describer, KEY_INDEX, value->index + 1);
  set_integer(describer, KEY_LINE, ir_text_line(value->block->function->module, value->start));
  if (!is_argument)
    describe_instruction(describer, value);
}

/* What the analysis has added has the text and the place of the instruction that it is modelled on.
 */
static void push_value(Describer *describer, const IrValue *value) {
  lua_State *lua = describer->lua;
  const IrValue *source = ir_source_value(value);
  bool is_added =
      value->flags & IR_ADDED && (value->opcode == IR_PHI || !promoted_stands_for_reader(value));
  push_described(describer, is_added ? value : source);
  if (!is_added)
    return;
  bind_set_boolean(lua, "added", true);
  if (ir_copied(value)->through) {
    bind_set_slice(lua, "through", ir_copied(value)->through->name);
    return;
  }
  if (source->opcode == IR_LOAD)
    bind_set_slice(lua, "cell", source->operands[0]->name);
  push_described(describer, source);
  lua_setfield(lua, -2, "model");
}

void bind_push_value(lua_State *lua, Text *text, const IrValue *value) {
  Describer describer = open_describer(lua, text);
  push_value(&describer, value);
  close_describer(&describer);
}

void bind_push_values(lua_State *lua, Text *text, IrValues values) {
  Describer describer = open_describer(lua, text);
  lua_createtable(lua, (int)values.count, 0);
  for (uint32_t i = 0; i < values.count; i++) {
    push_value(&describer, values.items[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  close_describer(&describer);
}

void bind_push_source(lua_State *lua, IrPlace source) {
  Describer describer = open_describer(lua, NULL);
  push_source(&describer, source);
  close_describer(&describer);
}
