/* The entry of `scev.core`, and the shape that all its classes have. */
#include "bind/bind.h"

/* The upvalues are the methods and the fields. */
static int index_object(lua_State *lua) {
  lua_settop(lua, 2);
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL)
    return 1;
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(2)) != LUA_TNIL) {
    lua_pushvalue(lua, 1);
    lua_call(lua, 1, 1);
  }
  return 1;
}

/* Pushes the metatable, which lists its `methods` and `fields` for completion and help. */
static void push_class(lua_State *lua, const char *class_name) {
  if (!luaL_newmetatable(lua, class_name))
    return;
  luaL_getsubtable(lua, -1, "methods");
  luaL_getsubtable(lua, -2, "fields");
  lua_pushcclosure(lua, index_object, 2);
  lua_setfield(lua, -2, "__index");
}

void bind_add_methods(lua_State *lua, const char *class_name, const luaL_Reg *methods) {
  push_class(lua, class_name);
  lua_getfield(lua, -1, "methods");
  for (; methods->name; methods++) {
    lua_pushcfunction(lua, methods->func);
    lua_setfield(lua, strncmp(methods->name, "__", 2) == 0 ? -3 : -2, methods->name);
  }
  lua_pop(lua, 2);
}

void bind_add_fields(lua_State *lua, const char *class_name, const luaL_Reg *fields) {
  push_class(lua, class_name);
  lua_getfield(lua, -1, "fields");
  luaL_setfuncs(lua, fields, 0);
  lua_pop(lua, 2);
}

__attribute__((visibility("default"))) int luaopen_scev_core(lua_State *lua) {
  luaL_checkversion(lua);
  lua_newtable(lua);
  bind_open_host(lua);
  bind_open_interrupt(lua);
  bind_open_process(lua);
  bind_open_text(lua);
  bind_open_definition(lua);
  bind_open_outline(lua);
  bind_open_module(lua);
  bind_open_function(lua);
  bind_open_records(lua);
  bind_open_report(lua);
  bind_open_run(lua);
  bind_open_context(lua);
  bind_open_gvn(lua);
  bind_open_claims(lua);
  bind_open_rational(lua);
  bind_open_code(lua);
  return 1;
}
