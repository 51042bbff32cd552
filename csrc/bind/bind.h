/* What the files of the binding share. Each topic has a file with an opener, which core.c calls.
 *
 * Any function that calls into the library first calls `bind_host`, or a check helper that does. */
#ifndef SCEV_BIND_H
#define SCEV_BIND_H

#include <lauxlib.h>
#include <lua.h>

#include "ir/ir.h"

/* host.c */

void bind_open_host(lua_State *lua);
/* The state's one host, which from now on raises its errors in this thread. It tells the collector
 * of earlier growth, so finalisers may run. Call it again after calling back into Lua. */
Host *bind_host(lua_State *lua);
/* Pushes an arena that is closed when the calling function returns or raises. Results go above it.
 */
Arena *bind_push_arena(lua_State *lua);

/* interrupt.c */

void bind_open_interrupt(lua_State *lua);
/* Whether Ctrl-C was pressed since the REPL or the kernel began to evaluate its input. */
bool bind_interrupt_is_pending(void);

/* Whether a finaliser is running, perhaps in the middle of another call. Lua tells from 5.4.4 on.
 */
static inline bool bind_is_finalising(lua_State *lua) {
  return lua_gc(lua, LUA_GCISRUNNING) < 0;
}

/* core.c */

/* Makes the metatable of a class, whose name is that of its `---@class`, or adds to it. Names that
 * begin with `__` become metamethods, and the rest methods. */
void bind_add_methods(lua_State *lua, const char *class_name, const luaL_Reg *methods);
/* Read-only fields, such as `f.name`: each function gets the object and returns one value. */
void bind_add_fields(lua_State *lua, const char *class_name, const luaL_Reg *fields);

static inline void bind_push_slice(lua_State *lua, Slice slice) {
  lua_pushlstring(lua, slice.length ? slice.bytes : "", slice.length);
}

static inline Slice bind_check_slice(lua_State *lua, int argument) {
  Slice slice;
  slice.bytes = luaL_checklstring(lua, argument, &slice.length);
  return slice;
}

/* These set a field of the table on top of the stack. */

static inline void bind_set_slice(lua_State *lua, const char *key, Slice slice) {
  bind_push_slice(lua, slice);
  lua_setfield(lua, -2, key);
}

static inline void bind_set_string(lua_State *lua, const char *key, const char *string) {
  lua_pushstring(lua, string);
  lua_setfield(lua, -2, key);
}

static inline void bind_set_integer(lua_State *lua, const char *key, uint64_t number) {
  lua_pushinteger(lua, (lua_Integer)number);
  lua_setfield(lua, -2, key);
}

static inline void bind_set_boolean(lua_State *lua, const char *key, bool truth) {
  lua_pushboolean(lua, truth);
  lua_setfield(lua, -2, key);
}

/* module.c and function.c. The check helpers raise if the module is closed. What holds pointers
 * into a module keeps its userdata, or a function's, in a user value, and checks it before use. */

#define MODULE_CLASS "scev.Module"
#define FUNCTION_CLASS "scev.Function"

/* User values. A function's standard analysis is nil until it is asked for. */
enum { MODULE_TEXT = 1, MODULE_FUNCTIONS, MODULE_SLOTS = MODULE_FUNCTIONS };
enum { FUNCTION_MODULE = 1, FUNCTION_ANALYSIS, FUNCTION_SLOTS = FUNCTION_ANALYSIS };

IrModule *bind_check_module(lua_State *lua, int argument);
const IrFunction *bind_check_function(lua_State *lua, int argument);
/* The one userdata of a function that has a body, given the stack index of its module. */
void bind_push_function(lua_State *lua, int module, const IrFunction *function);

void bind_push_block_names(lua_State *lua, IrBlocks blocks);

/* value.c. Plain tables: a scev.Argument or a scev.Instruction, for which `text` is a work area; a
 * list of those; and a place in the source program, or nil. */

void bind_push_value(lua_State *lua, Text *text, const IrValue *value);
void bind_push_values(lua_State *lua, Text *text, IrValues values);
void bind_push_source(lua_State *lua, IrPlace source);

/* The openers. Each finds the table of `scev.core` on top of the stack, and leaves it there. */
void bind_open_module(lua_State *lua);
void bind_open_function(lua_State *lua);
void bind_open_report(lua_State *lua);
void bind_open_records(lua_State *lua);
void bind_open_process(lua_State *lua);
void bind_open_definition(lua_State *lua);
void bind_open_outline(lua_State *lua);
void bind_open_run(lua_State *lua);
void bind_open_context(lua_State *lua);
void bind_open_gvn(lua_State *lua);
void bind_open_claims(lua_State *lua);
void bind_open_rational(lua_State *lua);
void bind_open_code(lua_State *lua);
void bind_open_text(lua_State *lua);

#endif
