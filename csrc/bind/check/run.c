/* f:run: Lua values in, and a table that tells what happened out. */
#include "bind/call.h"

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

/* An address that fills a word wraps, as Lua's own unsigned integers do. */
static void push_integer(const Runner *runner, Int integer, bool is_address) {
  if (integer.width == 1) {
    lua_pushboolean(runner->lua, !int_is_zero(integer));
    return;
  }
  ArenaMark mark = arena_mark(runner->arena);
  Sign sign = is_address && integer.width != INT_WORD_BITS ? UNSIGNED : SIGNED;
  bind_push_int_in(runner->lua, runner->arena, integer, sign);
  arena_release(runner->arena, mark);
}

/* The interpreter bounds the depth of data. */
static void push_datum(const Runner *runner, IrDatum datum, const IrType *type) {
  lua_State *lua = runner->lua;
  luaL_checkstack(lua, 2, NULL);
  if (datum.state != IR_DEFINITE || type->kind == IR_TYPE_FLOAT || type->kind == IR_TYPE_BYTES) {
    lua_pushstring(lua, datum.state == IR_IS_POISON ? "poison" : "unknown");
  } else if (ir_is_integer(type) || ir_is_pointer(type)) {
    push_integer(runner, datum.integer, ir_is_pointer(type));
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

static const IrType *check_element_type(const Runner *runner, int list) {
  lua_State *lua = runner->lua;
  int top = lua_gettop(lua);
  int place = bind_check_word(lua, bind_option(lua, list, "type"), "type", "i8 i16 i32 i64", 2);
  lua_settop(lua, top);
  return ir_integer_type(runner->function->module, 8U << place);
}

static Slice pack_list(const Runner *runner, int list, const char *name) {
  lua_State *lua = runner->lua;
  bind_check_list(lua, list, name, "type");
  const IrType *type = check_element_type(runner, list);
  Text bytes = {.arena = runner->arena};
  for (lua_Unsigned i = 1; i <= lua_rawlen(lua, list); i++) {
    lua_rawgeti(lua, list, (lua_Integer)i);
    uint64_t word = bind_check_int_in(lua, runner->arena, lua_gettop(lua), name, type->width).word;
    lua_pop(lua, 1);
    for (uint64_t j = 0; j < type->size; j++) {
      uint64_t significance = runner->function->module->big_endian ? type->store_size - 1 - j : j;
      text_char(&bytes, (char)(j < type->store_size ? word >> 8 * significance : 0));
    }
  }
  return text_contents(&bytes);
}

static IrDatum check_buffer(const Runner *runner, int index, const char *name, const IrType *type) {
  Slice bytes;
  if (lua_istable(runner->lua, index)) {
    bytes = pack_list(runner, index, name);
  } else {
    bytes = bind_check_slice(runner->lua, index);
    bytes.length++; /* with its zero */
  }
  return ir_machine_buffer(runner->machine, type, bytes.length, bytes.bytes);
}

static IrDatum check_argument(const Runner *runner, int index, const IrValue *argument) {
  lua_State *lua = runner->lua;
  const IrType *type = argument->type;
  int kind = lua_type(lua, index);
  Text name = {.arena = runner->arena};
  text_slice(&name, argument->name);
  text_char(&name, '\0');
  if (ir_is_pointer(type) && (kind == LUA_TTABLE || kind == LUA_TSTRING))
    return check_buffer(runner, index, name.bytes, type);
  if (kind == LUA_TSTRING && strcmp(lua_tostring(lua, index), "poison") == 0)
    return (IrDatum){.state = IR_IS_POISON};
  if ((!ir_is_integer(type) && !ir_is_pointer(type)) || type->width > INT_WIDTH_LIMIT)
    return (IrDatum){.state = IR_IS_UNKNOWN};
  return ir_definite(bind_check_int_in(lua, runner->arena, index, name.bytes, type->width));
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

const char *bind_outcome_name(IrOutcome outcome) {
  static const char *const NAMES[] = {
      [IR_RUN_RETURNED] = "returned",       [IR_RUN_EXITED] = "exited",
      [IR_RUN_UNDEFINED] = "undefined",     [IR_RUN_OUT_OF_STEPS] = "out of steps",
      [IR_RUN_UNSUPPORTED] = "unsupported", [IR_RUN_STOPPED] = "stopped"};
  return NAMES[outcome];
}

static void push_run(const Runner *runner, IrRun run) {
  lua_State *lua = runner->lua;
  lua_newtable(lua);
  bind_set_string(lua, "outcome", bind_outcome_name(run.outcome));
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
  IrPlace place = ir_source_place(run.instruction);
  if (!place.line)
    place = ir_text_place(runner->function->module, run.instruction->start);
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
    arguments[i] = check_argument(&runner, first + i, function->values.items[i]);
  push_run(&runner, ir_run(runner.machine, function, arguments));
  for (int i = 0; traces && i < count; i++)
    observe_value(&runner, function->values.items[i]);
  set_buffers(&runner, first, arguments);
  return 1;
}

static int run_plainly(lua_State *lua) {
  return run_function(lua, (IrSettings){0}, true, OPTIONS);
}

static int run_with_options(lua_State *lua) {
  int top = lua_gettop(lua);
  luaL_checktype(lua, OPTIONS, LUA_TTABLE);
  bind_check_options(lua, OPTIONS, "steps seed vscale calls trace");
  IrSettings settings = {0};
  settings.steps = (uint64_t)bind_integer_option(lua, OPTIONS, "steps", 1, LUA_MAXINTEGER, 0);
  settings.seed =
      (uint64_t)bind_integer_option(lua, OPTIONS, "seed", LUA_MININTEGER, LUA_MAXINTEGER, 0);
  settings.vscale = (uint32_t)bind_integer_option(lua, OPTIONS, "vscale", 1, UINT16_MAX, 0);
  settings.invent_calls = bind_boolean_option(lua, OPTIONS, "calls", false);
  bool traces = bind_boolean_option(lua, OPTIONS, "trace", true);
  lua_settop(lua, top);
  return run_function(lua, settings, traces, OPTIONS + 1);
}

void bind_open_run(lua_State *lua) {
  bind_add_methods(lua, MACHINE_CLASS,
                   (const luaL_Reg[]){{"__close", close_machine}, {"__gc", close_machine}, {0}});
  bind_add_methods(lua, FUNCTION_CLASS,
                   (const luaL_Reg[]){{"run", run_plainly}, {"run_with", run_with_options}, {0}});
}
