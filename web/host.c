/* The playground's WebAssembly module: one Lua state with the C modules that the rock needs. The
 * page's worker passes it requests, which web/server.lua answers. */
#include <emscripten.h>
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

int luaopen_cjson(lua_State *lua);
int luaopen_lfs(lua_State *lua);
int luaopen_lpeg(lua_State *lua);
int luaopen_scev_core(lua_State *lua);
int luaopen_scev_isl(lua_State *lua);

static const luaL_Reg MODULES[] = {{"cjson", luaopen_cjson},       {"lfs", luaopen_lfs},
                                   {"lpeg", luaopen_lpeg},         {"scev.core", luaopen_scev_core},
                                   {"scev.isl", luaopen_scev_isl}, {NULL, NULL}};

/* Gives a state with the server's function at the bottom of its stack. */
EMSCRIPTEN_KEEPALIVE lua_State *playground_start(void) {
  lua_State *lua = luaL_newstate();
  luaL_openlibs(lua);
  luaL_getsubtable(lua, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  luaL_setfuncs(lua, MODULES, 0);
  lua_settop(lua, 0);
  if (luaL_dofile(lua, "/web/server.lua"))
    lua_error(lua);
  return lua;
}

/* Both texts are JSON. The answer lasts until the next call. */
EMSCRIPTEN_KEEPALIVE const char *playground_ask(lua_State *lua, const char *request) {
  lua_settop(lua, 1);
  lua_pushvalue(lua, 1);
  lua_pushstring(lua, request);
  lua_call(lua, 1, 1);
  return lua_tostring(lua, -1);
}
