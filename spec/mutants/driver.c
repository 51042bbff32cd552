/* Joins libFuzzer to trial.lua. The fuzzer sees which paths of the analysis a mutant takes, and
 * keeps those that take new ones. */
#include <lauxlib.h>
#include <lualib.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed);
int LLVMFuzzerInitialize(int *count, char ***arguments);

/* libFuzzer passes no state to its callbacks. */
static lua_State *lua; /* NOLINT(cppcoreguidelines-avoid-non-const-global-variables) */

static void stop_unless(int status) {
  if (status == LUA_OK)
    return;
  (void)fprintf(stderr, "%s\n", lua_tostring(lua, -1));
  abort();
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
  (void)count;
  (void)arguments;
  lua = luaL_newstate();
  luaL_openlibs(lua);
  stop_unless(luaL_dostring(lua, "return require 'spec.mutants.trial'"));
  return 0;
}

static void begin_call(const char *name, const uint8_t *bytes, size_t size) {
  lua_settop(lua, 1);
  lua_getfield(lua, 1, name);
  lua_pushlstring(lua, (const char *)bytes, size);
}

/* Returns 0 if the mutant is too long. */
static size_t finish_mutation(uint8_t *out, size_t room) {
  stop_unless(lua_pcall(lua, lua_gettop(lua) - 2, 1, 0));
  size_t size = 0;
  const char *text = lua_tolstring(lua, -1, &size);
  if (size > room)
    return 0;
  memcpy(out, text, size);
  return size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  begin_call("mutate", bytes, size);
  lua_pushinteger(lua, seed);
  return finish_mutation(bytes, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *bytes, size_t size, const uint8_t *other,
                                 size_t other_size, uint8_t *out, size_t room, unsigned seed) {
  begin_call(seed % 8 ? "mutate" : "splice", bytes, size);
  lua_pushinteger(lua, seed);
  lua_pushlstring(lua, (const char *)other, other_size);
  return finish_mutation(out, room);
}

/* A refuted mutant is printed and not kept, and the search goes on. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  begin_call("refuted", bytes, size);
  stop_unless(lua_pcall(lua, 1, 1, 0));
  if (!lua_toboolean(lua, -1))
    return 0;
  (void)puts(lua_tostring(lua, -1));
  (void)fflush(stdout);
  return -1;
}
