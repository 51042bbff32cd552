/* scev.Module: reading IR, and finding its functions. */
#include <stdio.h>

#include "bind/call.h"
#include "bind/code/metadata.h"

IrModule *bind_check_module(lua_State *lua, int argument) {
  IrModule *module = luaL_checkudata(lua, argument, MODULE_CLASS);
  bind_host(lua);
  if (!module->tables)
    luaL_error(lua, "attempt to use a closed module");
  return module;
}

static IrModule *push_module(lua_State *lua) {
  Host *host = bind_host(lua);
  IrModule *module = lua_newuserdatauv(lua, sizeof(IrModule), MODULE_SLOTS);
  *module = (IrModule){.arena.host = host, .scratch.host = host};
  luaL_setmetatable(lua, MODULE_CLASS);
  lua_newtable(lua);
  lua_setiuservalue(lua, -2, MODULE_FUNCTIONS);
  return module;
}

/* Whether a dump's banner is in the first bytes of the text. */
static bool has_banner(Slice text, size_t length) {
  static const char BANNER[] = "*** IR Dump ";
  const char *end = text.bytes + (length < text.length ? length : text.length);
  for (const char *star = text.bytes; (star = memchr(star, '*', (size_t)(end - star))); star++)
    if ((size_t)(end - star) >= strlen(BANNER) && memcmp(star, BANNER, strlen(BANNER)) == 0)
      return true;
  return false;
}

/* Closes the module, which is on top of the stack, and returns its error. */
static int refuse(lua_State *lua, IrModule *module) {
  luaL_pushfail(lua);
  bind_push_slice(lua, module->error);
  ir_close(module);
  return 2;
}

/* Lets `scev.dump` choose what to read. Returns 0 if the text is no dump after all. */
static int read_dump(lua_State *lua, Slice name, Slice text) {
  int top = lua_gettop(lua);
  lua_getglobal(lua, "require");
  lua_pushliteral(lua, "scev.dump");
  lua_call(lua, 1, 1);
  lua_getfield(lua, -1, "read_last");
  lua_remove(lua, -2);
  bind_push_slice(lua, text);
  bind_push_slice(lua, name);
  lua_call(lua, 2, LUA_MULTRET);
  return lua_gettop(lua) - top;
}

/* The module is on top of the stack. Only a text that fails is searched to its end for banners. */
static int finish_reading(lua_State *lua, IrModule *module, Slice name, Slice text) {
  enum { FIRST_LINES = 256 };
  bool well_formed = ir_read(module, name, text);
  bool may_be_dump =
      text.length <= IR_SIZE_LIMIT && has_banner(text, well_formed ? FIRST_LINES : text.length);
  int results = may_be_dump ? read_dump(lua, name, text) : 0;
  if (!results)
    return well_formed ? 1 : refuse(lua, module);
  ir_close(module);
  return results;
}

static int read_part(lua_State *lua) {
  Slice text = bind_check_slice(lua, 1);
  Slice name = bind_check_slice(lua, 2);
  Slice note = bind_check_slice(lua, 3);
  bool is_excerpt = lua_toboolean(lua, 4);
  IrModule *module = push_module(lua);
  lua_pushvalue(lua, 1);
  lua_setiuservalue(lua, -2, MODULE_TEXT);
  return ir_read_part(module, name, text, note, is_excerpt) ? 1 : refuse(lua, module);
}

static int read_text(lua_State *lua) {
  Slice text = bind_check_text(lua, 1, "text");
  Slice name = lua_isnoneornil(lua, 2) ? slice_of("<string>") : bind_check_text(lua, 2, "name");
  IrModule *module = push_module(lua);
  lua_pushvalue(lua, 1);
  lua_setiuservalue(lua, -2, MODULE_TEXT);
  return finish_reading(lua, module, name, text);
}

/* Stops one byte past the limit. `size` is only a guess, since a pipe has none. */
static Slice read_to_end(Arena *arena, FILE *file, size_t size) {
  Text text = {.arena = arena};
  text_reserve(&text, size + 1);
  while (text.length <= IR_SIZE_LIMIT && !feof(file) && !ferror(file)) {
    char *free_bytes = text_reserve(&text, 1);
    size_t room = text.capacity - text.length - 1;
    size_t allowed = (size_t)IR_SIZE_LIMIT + 1 - text.length;
    text.length += fread(free_bytes, 1, room < allowed ? room : allowed, file);
  }
  text.bytes[text.length] = 0;
  return text_contents(&text);
}

/* Reads straight into the module's memory: a Lua string would cost a second copy. */
static int read_file(lua_State *lua) {
  const luaL_Stream *stream = luaL_checkudata(lua, 1, LUA_FILEHANDLE);
  Slice name = bind_check_slice(lua, 2);
  lua_Integer size = luaL_checkinteger(lua, 3);
  luaL_argcheck(lua, stream->closef, 1, "the file is closed");
  luaL_argcheck(lua, size >= 0, 3, "a size is not negative");
  IrModule *module = push_module(lua);
  if (size > IR_SIZE_LIMIT) /* which is refused before a byte is looked at */
    return finish_reading(lua, module, name, (Slice){"", (size_t)size});
  Slice text = read_to_end(&module->arena, stream->f, (size_t)size);
  if (ferror(stream->f))
    return luaL_fileresult(lua, false, name.bytes);
  return finish_reading(lua, module, name, text);
}

static int release_module(lua_State *lua) {
  ir_close(luaL_checkudata(lua, 1, MODULE_CLASS));
  lua_pushnil(lua);
  lua_setiuservalue(lua, 1, MODULE_TEXT);
  return 0;
}

/* Another object's finaliser may run inside a call that reads the module, so it leaves the closing
 * to the module's own. */
static int close_module(lua_State *lua) {
  luaL_checkudata(lua, 1, MODULE_CLASS);
  return bind_is_finalising(lua) ? 0 : release_module(lua);
}

static int find_function(lua_State *lua) {
  IrModule *module = bind_check_module(lua, 1);
  const IrValue *global = ir_find_global(module, bind_check_text(lua, 2, "name"));
  const IrFunction *function = global ? global->global->function : NULL;
  if (function && function->blocks.count)
    bind_push_function(lua, 1, function);
  else
    luaL_pushfail(lua);
  return 1;
}

static int list_functions(lua_State *lua) {
  const IrModule *module = bind_check_module(lua, 1);
  lua_createtable(lua, (int)module->functions.count, 0);
  for (uint32_t i = 0; i < module->functions.count; i++) {
    bind_push_function(lua, 1, module->functions.items[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  return 1;
}

static int module_text(lua_State *lua) {
  bind_push_slice(lua, bind_check_module(lua, 1)->text);
  return 1;
}

static int module_name(lua_State *lua) {
  bind_push_slice(lua, bind_check_module(lua, 1)->name);
  return 1;
}

static int module_warning(lua_State *lua) {
  Slice warning = bind_check_module(lua, 1)->warning;
  if (warning.length)
    bind_push_slice(lua, warning);
  else
    lua_pushnil(lua);
  return 1;
}

static int describe_module(lua_State *lua) {
  const IrModule *module = luaL_checkudata(lua, 1, MODULE_CLASS);
  lua_pushliteral(lua, "module ");
  bind_push_slice(lua, module->tables ? module->name : slice_of("(closed)"));
  lua_concat(lua, 2);
  return 1;
}

void bind_open_module(lua_State *lua) {
  static const luaL_Reg METHODS[] = {{"func", find_function},         {"funcs", list_functions},
                                     {"text", module_text},           {"close", close_module},
                                     {"__close", close_module},       {"__gc", release_module},
                                     {"__tostring", describe_module}, {0}};
  bind_add_methods(lua, MODULE_CLASS, METHODS);
  bind_add_fields(lua, MODULE_CLASS,
                  (const luaL_Reg[]){{"name", module_name}, {"warning", module_warning}, {0}});
  luaL_setfuncs(lua,
                (const luaL_Reg[]){
                    {"read", read_text}, {"read_file", read_file}, {"read_part", read_part}, {0}},
                0);
  bind_open_metadata(lua);
}
