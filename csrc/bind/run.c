/* f:run: Lua values in, and a table that tells what happened out. */
#include "bind/bind.h"

#define MACHINE_CLASS "scev.Machine"

enum { FUNCTION = 1, OPTIONS = 2 };

typedef struct Runner {
  lua_State *lua;
  const IrFunction *function;
  IrMachine *machine;
  Arena *arena;
  int values, backedges;   /* the stack indices of the trace's tables */
  lua_Integer *iterations; /* by the index of a loop */
  const IrLoop **path;     /* room for a loop and its parents */
} Runner;

static int close_machine(lua_State *lua) {
  ir_machine_close(luaL_checkudata(lua, 1, MACHINE_CLASS));
  return 0;
}

static IrMachine *push_machine(lua_State *lua, IrModule *module) {
  IrMachine *machine = lua_newuserdatauv(lua, sizeof(IrMachine), 0);
  ir_machine_open(machine, module);
  luaL_setmetatable(lua, MACHINE_CLASS);
  lua_toclose(lua, -1);
  return machine;
}

static void push_integer(const Runner *runner, Int integer, Sign sign) {
  if (integer.width == 1) {
    lua_pushboolean(runner->lua, !int_is_zero(integer));
  } else if (int_needed_bits(integer, SIGNED) <= INT_WORD_BITS) {
    lua_pushinteger(runner->lua, (lua_Integer)int_low_word(integer, sign));
  } else {
    ArenaMark mark = arena_mark(runner->arena);
    Text text = {.arena = runner->arena};
    int_print(&text, integer, sign);
    bind_push_slice(runner->lua, text_contents(&text));
    arena_release(runner->arena, mark);
  }
}

/* The interpreter bounds the depth of data. */
static void push_datum(const Runner *runner, IrDatum datum, const IrType *type) {
  lua_State *lua = runner->lua;
  luaL_checkstack(lua, 2, NULL);
  if (datum.state != IR_DEFINITE || type->kind == IR_TYPE_FLOAT) {
    lua_pushstring(lua, datum.state == IR_IS_POISON ? "poison" : "unknown");
  } else if (ir_is_integer(type) || ir_is_pointer(type)) {
    push_integer(runner, datum.integer, ir_is_pointer(type) ? UNSIGNED : SIGNED);
  } else {
    lua_createtable(lua, (int)datum.count, 0);
    for (uint32_t i = 0; i < datum.count; i++) {
      push_datum(runner, datum.parts[i], ir_part_type(type, i));
      lua_rawseti(lua, -2, i + 1);
    }
  }
}

/* Pops a value into table[name][outer iteration]...[iteration of the loop]. */
static void record(const Runner *runner, int table, Slice name, const IrLoop *loop) {
  lua_State *lua = runner->lua;
  uint32_t depth = 0;
  for (; loop; loop = loop->parent)
    runner->path[depth++] = loop;
  lua_pushvalue(lua, table);
  bind_push_slice(lua, name);
  while (depth) {
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, -3) == LUA_TNIL) {
      lua_pop(lua, 1);
      lua_newtable(lua);
      lua_pushvalue(lua, -2);
      lua_pushvalue(lua, -2);
      lua_rawset(lua, -5);
    }
    lua_replace(lua, -3);
    lua_pop(lua, 1);
    lua_pushinteger(lua, runner->iterations[runner->path[--depth]->index] + 1);
  }
  lua_pushvalue(lua, -3);
  lua_rawset(lua, -3);
  lua_pop(lua, 2);
}

static bool observe_edge(void *state, const IrBlock *from, const IrBlock *to) {
  const Runner *runner = state;
  const IrLoop *loop = to->loop;
  if (loop && loop->header == to) {
    lua_Integer *iteration = &runner->iterations[loop->index];
    *iteration = ir_loop_contains_block(loop, from) ? *iteration + 1 : 0;
    lua_pushinteger(runner->lua, *iteration);
    record(runner, runner->backedges, to->name, loop->parent);
  }
  return true;
}

static bool observe_value(void *state, const IrValue *value) {
  const Runner *runner = state;
  if (value->name.length) {
    push_datum(runner, ir_machine_value(runner->machine, value), value->type);
    record(runner, runner->values, value->name, value->block->loop);
  }
  return true;
}

/* The value is on top of the stack, and is a part of that argument. */
static Int check_integer(const Runner *runner, int argument, uint32_t width) {
  lua_State *lua = runner->lua;
  if (lua_isboolean(lua, -1) && width == 1)
    return (Int){.width = 1, .word = (uint64_t)lua_toboolean(lua, -1)};
  int is_integer = 0;
  lua_Integer number = lua_tointegerx(lua, -1, &is_integer);
  Int integer = int_from_signed(runner->arena, width, number);
  bool fits = int_low_word(integer, number < 0 ? SIGNED : UNSIGNED) == (uint64_t)number;
  if (lua_type(lua, -1) == LUA_TSTRING)
    is_integer = int_parse(runner->arena, bind_check_slice(lua, -1), width, &integer, &fits);
  if (!is_integer)
    luaL_argerror(lua, argument,
                  lua_pushfstring(lua, "integer expected, got %s", luaL_typename(lua, -1)));
  if (!fits)
    luaL_argerror(
        lua, argument,
        lua_pushfstring(lua, "%s does not fit in i%d", luaL_tolstring(lua, -1, NULL), (int)width));
  return integer;
}

static const IrType *check_element_type(const Runner *runner, int argument) {
  static const char *const NAMES[] = {"i8", "i16", "i32", "i64"};
  lua_State *lua = runner->lua;
  const char *name =
      lua_getfield(lua, argument, "type") == LUA_TNIL ? "i32" : lua_tostring(lua, -1);
  uint32_t index = 0;
  while (index < COUNT_OF(NAMES) && (!name || strcmp(name, NAMES[index]) != 0))
    index++;
  luaL_argcheck(lua, index < COUNT_OF(NAMES), argument, "its type must be i8, i16, i32 or i64");
  lua_pop(lua, 1);
  return ir_integer_type(runner->function->module, 8U << index);
}

static Slice pack_list(const Runner *runner, int argument) {
  const IrType *type = check_element_type(runner, argument);
  Text bytes = {.arena = runner->arena};
  for (lua_Unsigned i = 1; i <= lua_rawlen(runner->lua, argument); i++) {
    lua_rawgeti(runner->lua, argument, (lua_Integer)i);
    uint64_t word = check_integer(runner, argument, type->width).word;
    lua_pop(runner->lua, 1);
    for (uint64_t j = 0; j < type->size; j++) {
      uint64_t significance = runner->function->module->big_endian ? type->store_size - 1 - j : j;
      text_char(&bytes, (char)(j < type->store_size ? word >> 8 * significance : 0));
    }
  }
  return text_contents(&bytes);
}

static IrDatum check_buffer(const Runner *runner, int argument, const IrType *type) {
  Slice bytes;
  if (lua_istable(runner->lua, argument)) {
    bytes = pack_list(runner, argument);
  } else {
    bytes = bind_check_slice(runner->lua, argument);
    bytes.length++; /* with its zero */
  }
  return ir_machine_buffer(runner->machine, type, bytes.length, bytes.bytes);
}

static IrDatum check_argument(const Runner *runner, int argument, const IrType *type) {
  lua_State *lua = runner->lua;
  int kind = lua_type(lua, argument);
  if (ir_is_pointer(type) && (kind == LUA_TTABLE || kind == LUA_TSTRING))
    return check_buffer(runner, argument, type);
  if (kind == LUA_TSTRING && strcmp(lua_tostring(lua, argument), "poison") == 0)
    return (IrDatum){.state = IR_IS_POISON};
  if ((!ir_is_integer(type) && !ir_is_pointer(type)) || type->width > INT_WIDTH_LIMIT)
    return (IrDatum){.state = IR_IS_UNKNOWN};
  lua_pushvalue(lua, argument);
  Int integer = check_integer(runner, argument, type->width);
  lua_pop(lua, 1);
  return ir_definite(integer);
}

static void push_list(const Runner *runner, int argument, IrDatum pointer) {
  const IrType *type = check_element_type(runner, argument);
  lua_Unsigned count = lua_rawlen(runner->lua, argument);
  lua_newtable(runner->lua);
  for (lua_Unsigned i = 0; i < count; i++) {
    IrDatum place = ir_machine_offset(runner->machine, pointer, (int64_t)(i * type->size));
    push_datum(runner, ir_machine_peek(runner->machine, place, type), type);
    lua_rawseti(runner->lua, -2, (lua_Integer)i + 1);
  }
}

static void set_buffers(const Runner *runner, int first, const IrDatum *arguments) {
  lua_State *lua = runner->lua;
  lua_newtable(lua);
  for (int i = 0; i < (int)runner->function->argument_count; i++) {
    if (lua_istable(lua, first + i) && ir_is_pointer(runner->function->signature->fields[i])) {
      push_list(runner, first + i, arguments[i]);
      lua_rawseti(lua, -2, i + 1);
    }
  }
  lua_setfield(lua, -2, "buffers");
}

static void push_run(const Runner *runner, IrRun run) {
  static const char *const OUTCOMES[] = {"returned", "exited", "undefined", "out of steps",
                                         "unsupported"};
  lua_State *lua = runner->lua;
  lua_newtable(lua);
  bind_set_string(lua, "outcome", OUTCOMES[run.outcome]);
  bind_set_integer(lua, "steps", run.steps);
  lua_pushvalue(lua, runner->values);
  lua_setfield(lua, -2, "values");
  lua_pushvalue(lua, runner->backedges);
  lua_setfield(lua, -2, "backedges");
  if (run.result.state != IR_NOT_COMPUTED) {
    push_datum(runner, run.result, runner->function->signature->element);
    lua_setfield(lua, -2, "result");
  }
  if (run.outcome == IR_RUN_RETURNED)
    return;
  IrPlace place = ir_text_place(runner->function->module, run.instruction->start);
  Text text = {.arena = runner->arena};
  text_slice(&text, place.file);
  text_format(&text, ":%u:%u: %s", place.line, place.column, run.reason);
  bind_set_slice(lua, "reason", text_contents(&text));
}

static int run_function(lua_State *lua, IrSettings settings, bool traces, int first) {
  const IrFunction *function = bind_check_function(lua, FUNCTION);
  int count = (int)function->argument_count;
  if (lua_gettop(lua) != first - 1 + count)
    luaL_error(lua, "the function takes %d argument%s, not %d", count, count == 1 ? "" : "s",
               lua_gettop(lua) - first + 1);
  Runner runner = {.lua = lua, .function = function, .arena = bind_push_arena(lua)};
  runner.machine = push_machine(lua, function->module);
  runner.iterations = ARENA_ARRAY(runner.arena, lua_Integer, function->loops.count);
  runner.path = ARENA_ARRAY(runner.arena, const IrLoop *, function->loops.count);
  lua_newtable(lua);
  lua_newtable(lua);
  runner.backedges = lua_gettop(lua);
  runner.values = runner.backedges - 1;
  if (traces)
    settings.observer = (IrObserver){&runner, observe_edge, observe_value};
  ir_machine_reset(runner.machine, &settings);
  IrDatum *arguments = ARENA_ARRAY(runner.arena, IrDatum, count);
  for (int i = 0; i < count; i++)
    arguments[i] = check_argument(&runner, first + i, function->signature->fields[i]);
  push_run(&runner, ir_run(runner.machine, function, arguments));
  for (int i = 0; traces && i < count; i++)
    observe_value(&runner, function->values.items[i]);
  set_buffers(&runner, first, arguments);
  return 1;
}

static int run_plainly(lua_State *lua) {
  return run_function(lua, (IrSettings){0}, true, OPTIONS);
}

/* The option's name and value are on top of the stack. */
static uint64_t check_option_number(lua_State *lua, lua_Integer least, lua_Integer most) {
  int is_integer = 0;
  lua_Integer number = lua_tointegerx(lua, -1, &is_integer);
  if (!is_integer || number < least || number > most)
    luaL_argerror(lua, OPTIONS,
                  lua_pushfstring(lua, "'%s' must be an integer from %I to %I",
                                  lua_tostring(lua, -2), least, most));
  return (uint64_t)number;
}

static int run_with_options(lua_State *lua) {
  IrSettings settings = {0};
  bool traces = true;
  luaL_checktype(lua, OPTIONS, LUA_TTABLE);
  for (lua_pushnil(lua); lua_next(lua, OPTIONS); lua_pop(lua, 1)) {
    const char *name = lua_type(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -2) : "(not a name)";
    if (strcmp(name, "steps") == 0)
      settings.steps = check_option_number(lua, 1, LUA_MAXINTEGER);
    else if (strcmp(name, "seed") == 0)
      settings.seed = check_option_number(lua, LUA_MININTEGER, LUA_MAXINTEGER);
    else if (strcmp(name, "vscale") == 0)
      settings.vscale = (uint32_t)check_option_number(lua, 1, UINT16_MAX);
    else if (strcmp(name, "calls") == 0)
      settings.invent_calls = lua_toboolean(lua, -1);
    else if (strcmp(name, "trace") == 0)
      traces = lua_toboolean(lua, -1);
    else
      luaL_argerror(lua, OPTIONS, lua_pushfstring(lua, "unknown option '%s'", name));
  }
  return run_function(lua, settings, traces, OPTIONS + 1);
}

void bind_open_run(lua_State *lua) {
  bind_add_methods(lua, MACHINE_CLASS,
                   (const luaL_Reg[]){{"__close", close_machine}, {"__gc", close_machine}, {0}});
  bind_add_methods(lua, FUNCTION_CLASS,
                   (const luaL_Reg[]){{"run", run_plainly}, {"run_with", run_with_options}, {0}});
}
