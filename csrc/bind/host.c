/* A Lua state as the library's host: its allocator, its errors, its collector and Ctrl-C. */
#include "bind/bind.h"

#define ARENA_CLASS "scev.Arena"

typedef struct LuaHost {
  Host host; /* whose `state` is the thread that called last */
  lua_State *main_thread;
  lua_Hook hook_at_entry;
} LuaHost;

/* Its address is the host's key in the registry. */
static const char HOST_KEY = 0;

static void raise_in_lua(Host *host, Failure failure, const char *message) {
  lua_State *lua = host->state;
  if (failure == FAILURE_INTERNAL)
    lua_pushfstring(lua, "internal error in scev: %s", message);
  else
    lua_pushstring(lua, failure == FAILURE_INTERRUPTED ? "interrupted!" : message);
  lua_error(lua);
}

/* On Ctrl-C, the standalone interpreter sets a hook that raises an error as soon as Lua code runs
 * again. Nothing else can set one while the library works. The error is raised here instead. */
static bool hook_has_appeared(Host *host) {
  const LuaHost *self = (LuaHost *)host;
  lua_Hook hook = lua_gethook(self->main_thread);
  if (!hook || hook == self->hook_at_entry)
    return false;
  lua_sethook(self->main_thread, NULL, 0, 0);
  return true;
}

/* Its address is the key in the registry of a function that hears of long work, to show progress.
 * That function must not call the library, which is in the middle of something. */
static const char WATCHER_KEY = 0;

static int watch(lua_State *lua) {
  luaL_argexpected(lua, lua_isnoneornil(lua, 1) || lua_isfunction(lua, 1), 1, "function or nil");
  lua_settop(lua, 1);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &WATCHER_KEY);
  return 0;
}

static void tell_watcher(lua_State *lua) {
  if (!lua_checkstack(lua, 1))
    return;
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &WATCHER_KEY) == LUA_TNIL)
    lua_pop(lua, 1);
  else
    lua_call(lua, 0, 0);
}

static bool should_stop(Host *host) {
  tell_watcher(host->state);
  return bind_interrupt_is_pending() || hook_has_appeared(host);
}

/* glibc hands free memory back to the system, which must clear it again for the next file, unless
 * it has seen a block of half that size come and go. This block is never touched. */
static int expect_large_blocks(lua_State *lua) {
  enum { SIZE = 16 * 1024 * 1024 };
  Host *host = bind_host(lua);
  void *block = host->reallocate(host->allocator, NULL, 0, SIZE);
  if (block)
    host_free(host, block, SIZE);
  return 0;
}

/* A step would not do: in generational mode it never frees an old object, however much memory that
 * holds. A full collection costs time in proportion to Lua's heap, so it waits for as much growth.
 */
static void report_growth(lua_State *lua, Host *host) {
  enum { KILOBYTE = 1024, LEAST_GROWTH = 8 * KILOBYTE * KILOBYTE };
  if (host->growth < LEAST_GROWTH || lua_gc(lua, LUA_GCISRUNNING) != 1 ||
      host->growth / KILOBYTE < 2 * (size_t)lua_gc(lua, LUA_GCCOUNT))
    return;
  host->growth = 0;
  lua_gc(lua, LUA_GCCOLLECT);
}

Host *bind_host(lua_State *lua) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, &HOST_KEY);
  LuaHost *self = lua_touserdata(lua, -1);
  lua_pop(lua, 1);
  report_growth(lua, &self->host);
  self->host.state = lua;
  self->hook_at_entry = lua_gethook(self->main_thread);
  return &self->host;
}

static int close_arena(lua_State *lua) {
  arena_close(luaL_checkudata(lua, 1, ARENA_CLASS));
  return 0;
}

Arena *bind_push_arena(lua_State *lua) {
  Arena *arena = lua_newuserdatauv(lua, sizeof(Arena), 0);
  *arena = (Arena){.host = bind_host(lua)};
  luaL_setmetatable(lua, ARENA_CLASS);
  lua_toclose(lua, -1);
  return arena;
}

void bind_open_host(lua_State *lua) {
  bind_add_methods(lua, ARENA_CLASS,
                   (const luaL_Reg[]){{"__close", close_arena}, {"__gc", close_arena}, {0}});
  if (lua_rawgetp(lua, LUA_REGISTRYINDEX, &HOST_KEY) == LUA_TNIL) {
    LuaHost *self = lua_newuserdatauv(lua, sizeof(LuaHost), 0);
    *self = (LuaHost){.host = {.raise = raise_in_lua, .should_stop = should_stop}};
    self->host.reallocate = lua_getallocf(lua, &self->host.allocator);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, LUA_RIDX_MAINTHREAD);
    self->main_thread = lua_tothread(lua, -1);
    lua_pop(lua, 1);
    lua_rawsetp(lua, LUA_REGISTRYINDEX, &HOST_KEY);
  }
  lua_pop(lua, 1);
  lua_pushcfunction(lua, watch);
  lua_setfield(lua, -2, "watch");
  lua_pushcfunction(lua, expect_large_blocks);
  lua_setfield(lua, -2, "expect_large_blocks");
}
