/* isl's objects as userdata, for the module `scev.isl`.
 *
 * A holder is pushed before isl makes what it is to hold, and no Lua error is raised between the
 * two. So an error leaks nothing. Each function of the module has the `Sets` as its upvalue. */
#ifndef SCEV_BIND_SETS_OBJECTS_H
#define SCEV_BIND_SETS_OBJECTS_H

#include "sets/sets.h"

#include <lauxlib.h>
#include <lua.h>

#define SETS_TYPES(X)                                                                              \
  X(set)                                                                                           \
  X(pw_aff) X(aff) X(val) X(point) X(basic_set) X(basic_set_list) X(constraint_list) X(constraint)

typedef enum SetsType {
#define X(type) TYPE_##type,
  SETS_TYPES(X)
#undef X
      TYPE_TEXT
} SetsType;

/* The error that a spent quota raises. */
#define SETS_LIMIT "max_set_operations"

#define SET_CLASS "scev.isl.Set"
#define FORM_CLASS "scev.isl.Form"

typedef struct Sets {
  isl_ctx *context;
  unsigned long quota;
  unsigned uncounted; /* objects of which Lua's collector has not heard */
} Sets;

typedef struct Holder {
  void *object;
  SetsType type;
} Holder;

/* Pushes the `Sets`, and makes the classes, whose methods have it as their upvalue. */
void bind_sets_open(lua_State *lua, const luaL_Reg *set_methods, const luaL_Reg *form_methods);

Sets *bind_sets(lua_State *lua);

/* Starts the count of isl's operations against the quota. */
isl_ctx *bind_sets_begin(lua_State *lua);

/* Raises the error that isl has recorded since then, if there is one. */
void bind_sets_finish(lua_State *lua);

Holder *bind_sets_push_holder(lua_State *lua, SetsType type);

/* Gives the object to the holder. Raises an error if isl has failed. */
void *bind_sets_fill(lua_State *lua, Holder *holder, void *object);

/* Pushes a holder, and only then evaluates the call, whose result it holds and gives. */
#define HOLD(lua, type, call)                                                                      \
  (bind_sets_push_holder(lua, TYPE_##type),                                                        \
   (isl_##type *)bind_sets_fill(lua, lua_touserdata(lua, -1), call))

/* Arguments, which stay their holders'. A number or its digits stand for a constant form. */
isl_set *bind_check_set(lua_State *lua, int index);
isl_pw_aff *bind_check_pw_aff(lua_State *lua, int index);

/* Replaces the holder on top, of an isl_val or a text, by an integer, digits, text or nil. */
void bind_sets_unwrap(lua_State *lua);

/* The method `pieces`, in pieces.c. */
int bind_set_pieces(lua_State *lua);

#endif
