/* scev.Function: a function with a body, and what the reader knows of it. */
#include "bind/bind.h"
#include "memory/promote.h"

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

void bind_push_source(lua_State *lua, IrPlace source) {
  if (!source.line) {
    lua_pushnil(lua);
    return;
  }
  lua_createtable(lua, 0, 3);
  bind_set_slice(lua, "file", source.file);
  bind_set_integer(lua, "line", source.line);
  bind_set_integer(lua, "column", source.column);
}

static void set_operands(lua_State *lua, const IrValue *instruction) {
  lua_createtable(lua, (int)instruction->operand_count, 0);
  for (uint32_t i = 0; i < instruction->operand_count; i++) {
    bind_push_slice(lua, instruction->operands[i]->name);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_setfield(lua, -2, "operands");
  bool stores = instruction->opcode == IR_STORE;
  const IrType *accessed = stores ? instruction->operands[0]->type : instruction->type;
  if ((stores || instruction->opcode == IR_LOAD) && !accessed->scalable)
    bind_set_integer(lua, "size", accessed->size);
}

static void push_described(lua_State *lua, Text *text, const IrValue *value) {
  enum { MOST_FIELDS = 12 }; /* growing the table would take longer than filling it */
  const IrFunction *function = value->block->function;
  lua_createtable(lua, 0, MOST_FIELDS);
  if (value->name.length)
    bind_set_slice(lua, "name", value->name);
  bind_set_slice(lua, "type", value->type->name);
  bind_set_integer(lua, "index", value->index + 1);
  bind_set_integer(lua, "line", ir_text_place(function->module, value->start).line);
  if (value->kind == IR_ARGUMENT)
    return;
  text->length = 0;
  ir_print_instruction(text, function, value);
  bind_set_slice(lua, "text", (Slice){text->bytes + 2, text->length - 2});
  bind_set_slice(lua, "opcode", slice_of(ir_opcode_name(value->opcode)));
  bind_set_slice(lua, "block", value->block->name);
  if (value->block->loop)
    bind_set_slice(lua, "loop", value->block->loop->header->name);
  set_operands(lua, value);
  bind_set_boolean(lua, "flagged", (value->flags & IR_OPTIONAL_FLAGS) != 0);
  bind_push_source(lua, ir_source_place(ir_source_value(value)));
  lua_setfield(lua, -2, "source");
}

/* What the analysis has added has the text and the place of the instruction that it is modelled on.
 */
void bind_push_value(lua_State *lua, Text *text, const IrValue *value) {
  const IrValue *source = ir_source_value(value);
  bool is_added =
      value->flags & IR_ADDED && (value->opcode == IR_PHI || !promoted_stands_for_reader(value));
  push_described(lua, text, is_added ? value : source);
  if (!is_added)
    return;
  bind_set_boolean(lua, "added", true);
  if (ir_copied(value)->through) {
    bind_set_slice(lua, "through", ir_copied(value)->through->name);
    return;
  }
  if (source->opcode == IR_LOAD)
    bind_set_slice(lua, "cell", source->operands[0]->name);
  push_described(lua, text, source);
  lua_setfield(lua, -2, "model");
}

static void push_values(lua_State *lua, Text *text, IrValues values) {
  lua_createtable(lua, (int)values.count, 0);
  for (uint32_t i = 0; i < values.count; i++) {
    bind_push_value(lua, text, values.items[i]);
    lua_rawseti(lua, -2, i + 1);
  }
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
  push_values(lua, text, block->instructions);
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
  push_values(lua, NULL, (IrValues){function->values.items, function->argument_count});
  return 1;
}

static int list_values(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  push_values(lua, &(Text){.arena = bind_push_arena(lua)}, function->values);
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
