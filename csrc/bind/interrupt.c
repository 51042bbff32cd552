/* Ctrl-C for the REPL and the Jupyter kernel. The stand-alone interpreter's handler works once for
 * a script and not in coroutines; this one works any number of times.
 *
 * No variable records a signal: the handler replaces itself with another, so the signal's
 * disposition is the flag. Nothing here takes effect before `catch` is called. */
#define _POSIX_C_SOURCE 200809L

#include "bind/bind.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <unistd.h>

enum { INSTRUCTIONS_PER_CHECK = 20000 };

/* Without SA_RESTART, so that a blocked read ends too. */
static void set_handler(void (*handler)(int)) {
  struct sigaction action = {.sa_handler = handler};
  sigemptyset(&action.sa_mask);
  sigaction(SIGINT, &action, NULL);
}

static void while_pending(int number) {
  (void)number;
}

static void while_clear(int number) {
  (void)number;
  set_handler(while_pending);
}

bool bind_interrupt_is_pending(void) {
  struct sigaction action;
  return sigaction(SIGINT, NULL, &action) == 0 && action.sa_handler == while_pending;
}

/* Once it has fired it checks at every instruction, so that no `pcall` can swallow the error. */
static void check(lua_State *lua, lua_Debug *event) {
  (void)event;
  bool pending = bind_interrupt_is_pending();
  lua_sethook(lua, check, LUA_MASKCOUNT, pending ? 1 : INSTRUCTIONS_PER_CHECK);
  if (pending) {
    lua_pushliteral(lua, "interrupted");
    lua_error(lua);
  }
}

static int catch_interrupts(lua_State *lua) {
  (void)lua;
  set_handler(while_clear);
  return 0;
}

static int call(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TFUNCTION);
  lua_settop(lua, 1);
  set_handler(while_clear);
  lua_sethook(lua, check, LUA_MASKCOUNT, INSTRUCTIONS_PER_CHECK);
  bool succeeded = lua_pcall(lua, 0, 1, 0) == LUA_OK;
  lua_sethook(lua, NULL, 0, 0);
  if (bind_interrupt_is_pending()) {
    succeeded = false;
    lua_pushliteral(lua, "interrupted");
  }
  set_handler(while_clear);
  lua_pushboolean(lua, succeeded);
  lua_insert(lua, -2);
  return 2;
}

static int await_input(lua_State *lua) {
  struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
  while (!bind_interrupt_is_pending() && poll(&input, 1, -1) < 0 && errno == EINTR)
    continue;
  bool pending = bind_interrupt_is_pending();
  if (pending)
    set_handler(while_clear);
  lua_pushboolean(lua, !pending);
  return 1;
}

void bind_open_interrupt(lua_State *lua) {
  static const luaL_Reg functions[] = {
      {"catch", catch_interrupts}, {"call", call}, {"await_input", await_input}, {NULL, NULL}};
  luaL_newlib(lua, functions);
  lua_setfield(lua, -2, "interrupt");
}
