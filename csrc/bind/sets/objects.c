#include "bind/sets/objects.h"

#include <stdlib.h>

#define HOLDER_CLASS "scev.isl.Holder"

enum { OBJECTS_PER_STEP = 512, KILOBYTES_PER_OBJECT = 1 };

static void empty_holder(Holder *holder) {
  switch (holder->type) {
#define X(type)                                                                                    \
  case TYPE_##type: isl_##type##_free(holder->object); break;
    SETS_TYPES(X)
#undef X
  case TYPE_TEXT: free(holder->object);
  }
  holder->object = NULL;
}

static int collect_holder(lua_State *lua) {
  empty_holder(lua_touserdata(lua, 1));
  return 0;
}

/* Lua finalises in the reverse order of creation, so every holder is empty by now. */
static int close_sets(lua_State *lua) {
  Sets *sets = lua_touserdata(lua, 1);
  isl_ctx_free(sets->context);
  sets->context = NULL;
  return 0;
}

/* The `Sets` is on top. */
static void add_class(lua_State *lua, const char *name, const luaL_Reg *methods) {
  luaL_newmetatable(lua, name);
  lua_pushvalue(lua, -2);
  luaL_setfuncs(lua, methods, 1);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, -2, "__index");
  lua_pushcfunction(lua, collect_holder);
  lua_setfield(lua, -2, "__gc");
  lua_pop(lua, 1);
}

void bind_sets_open(lua_State *lua, const luaL_Reg *set_methods, const luaL_Reg *form_methods) {
  Sets *sets = lua_newuserdatauv(lua, sizeof(Sets), 0);
  *sets = (Sets){0};
  lua_newtable(lua);
  lua_pushcfunction(lua, close_sets);
  lua_setfield(lua, -2, "__gc");
  lua_setmetatable(lua, -2);
  /* The registry keeps it for as long as an object may need its context. */
  lua_pushvalue(lua, -1);
  luaL_ref(lua, LUA_REGISTRYINDEX);
  sets->context = sets_open();
  if (!sets->context)
    luaL_error(lua, "not enough memory");
  add_class(lua, SET_CLASS, set_methods);
  add_class(lua, FORM_CLASS, form_methods);
  add_class(lua, HOLDER_CLASS, (const luaL_Reg[]){{NULL, NULL}});
}

Sets *bind_sets(lua_State *lua) {
  Sets *sets = lua_touserdata(lua, lua_upvalueindex(1));
  if (!sets->context)
    luaL_error(lua, "isl is closed");
  return sets;
}

isl_ctx *bind_sets_begin(lua_State *lua) {
  Sets *sets = bind_sets(lua);
  isl_ctx_reset_error(sets->context);
  isl_ctx_reset_operations(sets->context);
  isl_ctx_set_max_operations(sets->context, sets->quota);
  return sets->context;
}

void bind_sets_finish(lua_State *lua) {
  Sets *sets = bind_sets(lua);
  enum isl_error error = isl_ctx_last_error(sets->context);
  if (error == isl_error_none)
    return;
  const char *message = isl_ctx_last_error_msg(sets->context);
  /* One failure leads to others, which hide it. A spent quota still refuses the next operation. */
  isl_val *probe = isl_val_zero(sets->context);
  bool is_spent = !probe && isl_ctx_last_error(sets->context) == isl_error_quota;
  isl_val_free(probe);
  if (is_spent)
    lua_pushliteral(lua, SETS_LIMIT);
  else if (error == isl_error_alloc)
    lua_pushliteral(lua, "not enough memory");
  else
    lua_pushfstring(lua, "isl: %s", message ? message : "failure");
  lua_error(lua);
}

Holder *bind_sets_push_holder(lua_State *lua, SetsType type) {
  Sets *sets = bind_sets(lua);
  /* Lua sees a few bytes of each object, and must hear of the rest to collect in time. */
  if (++sets->uncounted == OBJECTS_PER_STEP) {
    sets->uncounted = 0;
    if (lua_gc(lua, LUA_GCISRUNNING) == 1)
      lua_gc(lua, LUA_GCSTEP, OBJECTS_PER_STEP * KILOBYTES_PER_OBJECT);
  }
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  Holder *holder = lua_newuserdatauv(lua, sizeof(Holder), 0);
  *holder = (Holder){.type = type};
  luaL_setmetatable(lua, type == TYPE_set      ? SET_CLASS
                         : type == TYPE_pw_aff ? FORM_CLASS
                                               : HOLDER_CLASS);
  bind_sets_begin(lua);
  return holder;
}

void *bind_sets_fill(lua_State *lua, Holder *holder, void *object) {
  holder->object = object;
  bind_sets_finish(lua);
  if (!object)
    luaL_error(lua, "isl: an operand is not valid");
  return object;
}

isl_set *bind_check_set(lua_State *lua, int index) {
  return ((Holder *)luaL_checkudata(lua, index, SET_CLASS))->object;
}

isl_pw_aff *bind_check_pw_aff(lua_State *lua, int index) {
  if (lua_isinteger(lua, index) || lua_type(lua, index) == LUA_TSTRING) {
    const char *digits = lua_tostring(lua, index);
    Holder *holder = bind_sets_push_holder(lua, TYPE_pw_aff);
    bind_sets_fill(lua, holder, sets_constant(bind_sets(lua)->context, digits));
    lua_replace(lua, index);
  }
  return ((Holder *)luaL_checkudata(lua, index, FORM_CLASS))->object;
}

/* Lua reads digits that are too many for an integer as a float. */
static void push_digits(lua_State *lua, const char *digits) {
  lua_stringtonumber(lua, digits);
  if (!lua_isinteger(lua, -1)) {
    lua_pop(lua, 1);
    lua_pushstring(lua, digits);
  }
}

void bind_sets_unwrap(lua_State *lua) {
  Holder *holder = lua_touserdata(lua, -1);
  if (holder->type == TYPE_TEXT) {
    lua_pushstring(lua, holder->object);
  } else if (isl_val_is_int(holder->object) != isl_bool_true) {
    lua_pushnil(lua);
  } else if (isl_val_cmp_si(holder->object, INT32_MAX) <= 0 &&
             isl_val_cmp_si(holder->object, -INT32_MAX) >= 0) {
    lua_pushinteger(lua, isl_val_get_num_si(holder->object));
  } else {
    Holder *text = bind_sets_push_holder(lua, TYPE_TEXT);
    push_digits(lua, bind_sets_fill(lua, text, isl_val_to_str(holder->object)));
    lua_remove(lua, -2);
  }
  empty_holder(holder);
  lua_remove(lua, -2);
}
