/* Metadata for `scev.debug_info`. Lua knows a node by the offset at which its text begins. */
#include "bind/metadata.h"

static int push_node(lua_State *lua, const IrMetadata *node) {
  if (node)
    lua_pushinteger(lua, node->start);
  else
    lua_pushnil(lua);
  return 1;
}

/* Returns the node's name, its plain operands, those that are nodes, and how many there are. */
static int read_node(lua_State *lua) {
  IrModule *module = bind_check_module(lua, 1);
  lua_Integer offset = luaL_checkinteger(lua, 2);
  luaL_argcheck(lua, (lua_Unsigned)offset < module->text.length, 2, "outside the text");
  const IrMetadata *node = ir_node_at(module, (uint32_t)offset);
  luaL_argcheck(lua, node, 2, "no node begins there");
  bind_push_slice(lua, node->text);
  lua_newtable(lua);
  lua_newtable(lua);
  for (uint32_t i = 0; i < node->count; i++) {
    const IrMetadata *operand = ir_metadata_operand(module, node, i);
    if (!operand)
      continue;
    if (node->operands[i].label.length)
      bind_push_slice(lua, node->operands[i].label);
    else
      lua_pushinteger(lua, i + 1);
    if (ir_is_node(operand))
      push_node(lua, operand);
    else if (operand->kind == IR_MD_INTEGER)
      lua_pushinteger(lua, operand->number);
    else
      bind_push_slice(lua, operand->text);
    lua_rawset(lua, ir_is_node(operand) ? -3 : -4);
  }
  lua_pushinteger(lua, node->count);
  return 4;
}

static int global_node(lua_State *lua) {
  IrModule *module = bind_check_module(lua, 1);
  const IrValue *global = ir_find_global(module, bind_check_slice(lua, 2));
  return push_node(lua, global ? ir_global_attachment(module, global, "!dbg") : NULL);
}

static int instruction_location(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  const IrValue *value = NULL;
  if (lua_type(lua, 2) == LUA_TSTRING) {
    value = ir_find_value(function, bind_check_slice(lua, 2));
  } else {
    lua_Unsigned index = (lua_Unsigned)luaL_checkinteger(lua, 2) - 1;
    value = index < function->values.count ? function->values.items[index] : NULL;
  }
  return push_node(lua, value ? ir_attachment(value, "!dbg") : NULL);
}

static int loop_location(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  const IrBlock *block = ir_find_block(function, bind_check_slice(lua, 2));
  return push_node(lua, block && block->loop ? ir_loop_location(block->loop) : NULL);
}

static int list_records(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  IrDebugRecords records = ir_debug_records(bind_push_arena(lua), function);
  lua_createtable(lua, (int)records.count, 0);
  for (uint32_t i = 0; i < records.count; i++) {
    IrDebugRecord record = records.items[i];
    lua_newtable(lua);
    bind_set_integer(lua, "node", record.node->start);
    bind_set_integer(lua, "before", record.before->index + 1);
    bind_set_slice(lua, "block", record.before->block->name);
    lua_rawseti(lua, -2, i + 1);
  }
  return 1;
}

static int record_value(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  const IrValue *value = ir_debug_value(function, bind_check_slice(lua, 2));
  if (!value)
    return 0;
  bind_push_slice(lua, value->name);
  return 1;
}

void bind_open_metadata(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"metadata_node", read_node},
                                       {"global_debug_node", global_node},
                                       {"instruction_location", instruction_location},
                                       {"loop_location", loop_location},
                                       {"debug_records", list_records},
                                       {"debug_value", record_value},
                                       {0}};
  luaL_setfuncs(lua, FUNCTIONS, 0);
}
