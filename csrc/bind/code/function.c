/* scev.Function: a function with a body, and what the reader knows of it. */
#include "bind/bind.h"

typedef struct FunctionHandle {
  const IrModule *module; /* the memory of a userdata that this one keeps alive */
  const IrFunction *function;
} FunctionHandle;

const IrFunction *bind_check_function(lua_State *lua, int argument) {
  const FunctionHandle *handle = luaL_checkudata(lua, argument, FUNCTION_CLASS);
  bind_host(lua);
  if (!handle->module->tables)
    luaL_error(lua, "attempt to use a function of a closed module");
  return handle->function;
}

void bind_push_function(lua_State *lua, int module, const IrFunction *function) {
  FunctionHandle handle = {function->module, function};
  lua_Integer key = function->index + 1;
  module = lua_absindex(lua, module);
  lua_getiuservalue(lua, module, MODULE_FUNCTIONS);
  if (lua_rawgeti(lua, -1, key) == LUA_TNIL) {
    lua_pop(lua, 1);
    *(FunctionHandle *)lua_newuserdatauv(lua, sizeof handle, FUNCTION_SLOTS) = handle;
    luaL_setmetatable(lua, FUNCTION_CLASS);
    lua_pushvalue(lua, module);
    lua_setiuservalue(lua, -2, FUNCTION_MODULE);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, key);
  }
  lua_remove(lua, -2);
}

static int function_name(lua_State *lua) {
  bind_push_slice(lua, bind_check_function(lua, 1)->value->name);
  return 1;
}

static int plain_name(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  bind_push_slice(lua, ir_plain_name(bind_push_arena(lua), function->value->name));
  return 1;
}

static int function_module(lua_State *lua) {
  luaL_checkudata(lua, 1, FUNCTION_CLASS);
  lua_getiuservalue(lua, 1, FUNCTION_MODULE);
  return 1;
}

static int function_text(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  const IrValue *value = function->value;
  lua_pushlstring(lua, function->module->text.bytes + value->start, value->end - value->start);
  return 1;
}

void bind_push_block_names(lua_State *lua, IrBlocks blocks) {
  lua_createtable(lua, (int)blocks.count, 0);
  for (uint32_t i = 0; i < blocks.count; i++) {
    bind_push_slice(lua, blocks.items[i]->name);
    lua_rawseti(lua, -2, i + 1);
  }
}

static void set_names(lua_State *lua, const char *key, IrBlocks blocks) {
  bind_push_block_names(lua, blocks);
  lua_setfield(lua, -2, key);
}

static void push_block(lua_State *lua, Text *text, const IrBlock *block) {
  lua_newtable(lua);
  bind_set_slice(lua, "name", block->name);
  set_names(lua, "successors", block->successors);
  set_names(lua, "predecessors", block->predecessors);
  if (block->dominator)
    bind_set_slice(lua, "dominator", block->dominator->name);
  if (block->loop)
    bind_set_slice(lua, "loop", block->loop->header->name);
  bind_set_boolean(lua, "reachable", block->reachable);
  bind_push_values(lua, text, block->instructions);
  lua_setfield(lua, -2, "instructions");
}

static int list_blocks(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  Text text = {.arena = bind_push_arena(lua)};
  lua_createtable(lua, (int)function->blocks.count, 0);
  for (uint32_t i = 0; i < function->blocks.count; i++) {
    push_block(lua, &text, function->blocks.items[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  return 1;
}

static int list_arguments(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  bind_push_values(lua, NULL, (IrValues){function->values.items, function->argument_count});
  return 1;
}

static int list_values(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  bind_push_values(lua, &(Text){.arena = bind_push_arena(lua)}, function->values);
  return 1;
}

static int describe_function(lua_State *lua) {
  const FunctionHandle *handle = luaL_checkudata(lua, 1, FUNCTION_CLASS);
  lua_pushliteral(lua, "function ");
  bind_push_slice(lua,
                  handle->module->tables ? handle->function->value->name : slice_of("(closed)"));
  lua_concat(lua, 2);
  return 1;
}

void bind_open_function(lua_State *lua) {
  static const luaL_Reg METHODS[] = {{"text", function_text},           {"blocks", list_blocks},
                                     {"arguments", list_arguments},     {"values", list_values},
                                     {"__tostring", describe_function}, {0}};
  bind_add_methods(lua, FUNCTION_CLASS, METHODS);
  bind_add_fields(lua, FUNCTION_CLASS,
                  (const luaL_Reg[]){{"name", function_name}, {"module", function_module}, {0}});
  luaL_setfuncs(lua, (const luaL_Reg[]){{"plain_name", plain_name}, {0}}, 0);
}
