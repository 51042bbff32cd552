/* The module in a host that embeds Lua: one that runs out of memory, and one with threads. The
 * scripts are in spec/robust. */
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <stdlib.h>

#include "support/harness.h"

enum { THREADS = 2 };

typedef struct Memory {
  size_t live_bytes;
  /* While it refuses, this many more requests are granted. Lua asks again after collecting. */
  lua_Integer grants;
  bool refusing, refused;
} Memory;

static void *reallocate(void *data, void *block, size_t old_size, size_t new_size) {
  Memory *memory = data;
  old_size = block ? old_size : 0;
  if (memory->refusing && new_size > old_size && memory->grants-- <= 0) {
    memory->refused = true;
    return NULL;
  }
  memory->live_bytes += new_size - old_size;
  if (new_size)
    return realloc(block, new_size);
  free(block);
  return NULL;
}

/* starve(grants, action) gives whether any request was refused, and then what pcall would. */
static int starve(lua_State *lua) {
  Memory *memory = lua_touserdata(lua, lua_upvalueindex(1));
  *memory = (Memory){memory->live_bytes, luaL_checkinteger(lua, 1), .refusing = true};
  /* Lua drops a finaliser that it has no memory to call. Emergency collections call none. */
  lua_gc(lua, LUA_GCSTOP);
  bool finished = lua_pcall(lua, 0, 1, 0) == LUA_OK;
  lua_gc(lua, LUA_GCRESTART);
  memory->refusing = false;
  lua_pushboolean(lua, memory->refused);
  lua_pushboolean(lua, finished);
  lua_rotate(lua, -3, -1);
  return 3;
}

/* The bytes of the library, which Lua's collector does not count. */
static int library_bytes(lua_State *lua) {
  const Memory *memory = lua_touserdata(lua, lua_upvalueindex(1));
  size_t own = (size_t)lua_gc(lua, LUA_GCCOUNT) * 1024 + (size_t)lua_gc(lua, LUA_GCCOUNTB);
  lua_pushinteger(lua, (lua_Integer)(memory->live_bytes - own));
  return 1;
}

typedef struct Job {
  const char *script;
  uint64_t hash; /* of the string that it returns */
} Job;

static void *run(void *data) {
  static const luaL_Reg functions[] = {{"starve", starve}, {"library_bytes", library_bytes}, {0}};
  Job *job = data;
  Memory memory = {0};
  lua_State *lua = lua_newstate(reallocate, &memory);
  luaL_openlibs(lua);
  CHECK_THAT(!luaL_loadfile(lua, job->script), "%s", lua_tostring(lua, -1));
  luaL_newlibtable(lua, functions);
  lua_pushlightuserdata(lua, &memory);
  luaL_setfuncs(lua, functions, 1);
  CHECK_THAT(!lua_pcall(lua, 1, 1, 0), "%s", lua_tostring(lua, -1));
  size_t length = 0;
  const char *result = lua_tolstring(lua, -1, &length);
  CHECK(length > 0);
  job->hash = hash_bytes(result, length);
  lua_close(lua);
  CHECK_THAT(!memory.live_bytes, "%zu bytes were not freed", memory.live_bytes);
  return NULL;
}

static void without_memory(Arena *arena) {
  (void)arena;
  run(&(Job){.script = "spec/robust/starving.lua"});
}

static void on_threads(Arena *arena) {
  (void)arena;
  Job alone = {.script = "spec/robust/workload.lua"};
  Job jobs[THREADS];
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) {
    jobs[i] = alone;
    CHECK(!pthread_create(&threads[i], NULL, run, &jobs[i]));
  }
  for (int i = 0; i < THREADS; i++)
    CHECK(!pthread_join(threads[i], NULL));
  run(&alone);
  for (int i = 0; i < THREADS; i++)
    CHECK(jobs[i].hash == alone.hash);
}

const Spec SPECS[] = {
    {"each refused allocation is a Lua error that leaks nothing and changes no answer",
     without_memory},
    {"two states on two threads answer as one does alone", on_threads},
    {0}};
