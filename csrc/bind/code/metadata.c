/* Metadata for `scev.debug_info`. Lua knows a node by the offset at which its text begins. */
#include "bind/code/metadata.h"

int bind_push_node(lua_State *lua, const IrMetadata *node) {
  if (ir_is_node(node))
    lua_pushinteger(lua, node->start);
  else
    lua_pushnil(lua);
  return 1;
}

const IrMetadata *bind_check_node(lua_State *lua, IrModule *module, int argument) {
  lua_Integer offset = luaL_checkinteger(lua, argument);
  luaL_argcheck(lua, (lua_Unsigned)offset < module->text.length, argument, "outside the text");
  const IrMetadata *node = ir_node_at(module, (uint32_t)offset);
  luaL_argcheck(lua, node, argument, "no node begins there");
  return node;
}

/* Returns a table of the node's name, size and plain operands, and one of those that are nodes. */
static int read_node(lua_State *lua) {
  IrModule *module = bind_check_module(lua, 1);
  const IrMetadata *node = bind_check_node(lua, module, 2);
  enum { OWN_FIELDS = 4, USUAL_REFERENCES = 4 };
  bool has_labels = node->count && node->operands[0].label.length;
  int count = (int)node->count;
  lua_createtable(lua, has_labels ? 0 : count, OWN_FIELDS + (has_labels ? count : 0));
  bind_set_slice(lua, "NAME", node->text);
  bind_set_integer(lua, "COUNT", node->count);
  lua_createtable(lua, has_labels ? 0 : count, has_labels ? USUAL_REFERENCES : 0);
  for (uint32_t i = 0; i < node->count; i++) {
    const IrMetadata *operand = ir_metadata_operand(module, node, i);
    if (!operand)
      continue;
    if (node->operands[i].label.length)
      bind_push_slice(lua, node->operands[i].label);
    else
      lua_pushinteger(lua, i + 1);
    if (ir_is_node(operand))
      bind_push_node(lua, operand);
    else if (operand->kind == IR_MD_INTEGER)
      lua_pushinteger(lua, operand->number);
    else
      bind_push_slice(lua, operand->text);
    lua_rawset(lua, ir_is_node(operand) ? -3 : -4);
  }
  return 2;
}

static int global_node(lua_State *lua) {
  IrModule *module = bind_check_module(lua, 1);
  const IrValue *global = ir_find_global(module, bind_check_slice(lua, 2));
  return bind_push_node(lua, global ? ir_global_attachment(module, global, "!dbg") : NULL);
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
  return bind_push_node(lua, value ? ir_attachment(value, "!dbg") : NULL);
}

static int loop_location(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  const IrBlock *block = ir_find_block(function, bind_check_slice(lua, 2));
  return bind_push_node(lua, block && block->loop ? ir_loop_location(block->loop) : NULL);
}

void bind_open_metadata(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"metadata_node", read_node},
                                       {"global_debug_node", global_node},
                                       {"instruction_location", instruction_location},
                                       {"loop_location", loop_location},
                                       {0}};
  luaL_setfuncs(lua, FUNCTIONS, 0);
}
