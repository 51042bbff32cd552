/* What the command line needs of the system and Lua lacks: worker processes for `-j`, and whether a
 * stream is a terminal. The library itself calls none of this. */
#define _POSIX_C_SOURCE 200809L

#include "bind/bind.h"

#include <poll.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { READ_END, WRITE_END };

static FILE *check_file(lua_State *lua, int argument) {
  const luaL_Stream *stream = luaL_checkudata(lua, argument, LUA_FILEHANDLE);
  luaL_argcheck(lua, stream->closef, argument, "the file is closed");
  return stream->f;
}

static int close_file(lua_State *lua) {
  const luaL_Stream *stream = luaL_checkudata(lua, 1, LUA_FILEHANDLE);
  return luaL_fileresult(lua, fclose(stream->f) == 0, NULL);
}

/* It counts as closed until it is given a descriptor, so an error before that leaks nothing. */
static luaL_Stream *push_file(lua_State *lua) {
  luaL_Stream *stream = lua_newuserdatauv(lua, sizeof *stream, 0);
  *stream = (luaL_Stream){0};
  luaL_setmetatable(lua, LUA_FILEHANDLE);
  return stream;
}

static bool open_file(luaL_Stream *stream, int descriptor, const char *mode) {
  stream->f = fdopen(descriptor, mode);
  if (stream->f)
    stream->closef = close_file;
  else
    close(descriptor);
  return stream->f;
}

static int make_pipe(lua_State *lua) {
  luaL_Stream *reading = push_file(lua), *writing = push_file(lua);
  int ends[2];
  if (pipe(ends) != 0)
    return luaL_fileresult(lua, false, NULL);
  bool opened = open_file(reading, ends[READ_END], "r");
  opened &= open_file(writing, ends[WRITE_END], "w");
  return opened ? 2 : luaL_fileresult(lua, false, NULL);
}

static int fork_process(lua_State *lua) {
  pid_t id = fork();
  if (id < 0)
    return luaL_fileresult(lua, false, NULL);
  lua_pushinteger(lua, id);
  return 1;
}

static int wait_for_process(lua_State *lua) {
  int status = 0;
  if (waitpid((pid_t)luaL_checkinteger(lua, 1), &status, 0) < 0)
    return luaL_fileresult(lua, false, NULL);
  lua_pushstring(lua, WIFSIGNALED(status) ? "signal" : "exit");
  lua_pushinteger(lua, WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status));
  return 2;
}

static int first_readable(lua_State *lua) {
  int milliseconds = (int)luaL_checkinteger(lua, 1);
  uint16_t count = (uint16_t)(lua_gettop(lua) - 1);
  struct pollfd *files = lua_newuserdatauv(lua, count * sizeof *files, 0);
  for (int i = 0; i < count; i++)
    files[i] = (struct pollfd){.fd = fileno(check_file(lua, i + 2)), .events = POLLIN};
  if (poll(files, count, milliseconds) > 0)
    for (int i = 0; i < count; i++)
      if (files[i].revents) {
        lua_pushinteger(lua, i + 1);
        return 1;
      }
  return 0;
}

static int is_terminal(lua_State *lua) {
  lua_pushboolean(lua, isatty(fileno(check_file(lua, 1))));
  return 1;
}

void bind_open_process(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"pipe", make_pipe},          {"fork", fork_process},
                                       {"wait", wait_for_process},   {"is_terminal", is_terminal},
                                       {"readable", first_readable}, {0}};
  luaL_newlib(lua, FUNCTIONS);
  lua_setfield(lua, -2, "process");
}
