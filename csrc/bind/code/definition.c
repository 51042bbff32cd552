/* How a value is computed, in as few fields as it takes to write it in the source's notation. This
 * costs far less than the tables of `f:values()`, and needs no analysis. */
#include "bind/bind.h"

static void push_definition(lua_State *lua, const IrValue *value);

/* The reader limits how deeply constant expressions nest. */
static void push_operand(lua_State *lua, const IrValue *operand) {
  if (operand->kind == IR_EXPRESSION)
    push_definition(lua, operand);
  else
    bind_push_slice(lua, operand->name);
}

/* For each index of a getelementptr: `bytes[i]` is what one of it adds, or with `fields[i]` the
 * offset of the field that it selects. */
static void set_steps(lua_State *lua, const IrValue *gep) {
  lua_createtable(lua, (int)gep->operand_count, 0);
  lua_createtable(lua, (int)gep->operand_count, 0);
  const IrType *type = NULL;
  for (uint32_t i = 1; i < gep->operand_count; i++) {
    const IrValue *index = gep->operands[i];
    bool is_field = type && type->kind == IR_TYPE_STRUCT;
    if (is_field && index->kind != IR_INTEGER)
      break;
    uint64_t field = is_field ? int_clamped(index->integer, UINT32_MAX) : 0;
    const IrType *part = is_field ? type->fields[field] : type ? type->element : gep->element_type;
    lua_pushinteger(lua, (lua_Integer)(is_field ? type->offsets[field] : part->size));
    lua_rawseti(lua, -3, i + 1);
    lua_pushboolean(lua, is_field);
    lua_rawseti(lua, -2, i + 1);
    type = part;
  }
  lua_setfield(lua, -3, "fields");
  lua_setfield(lua, -2, "bytes");
}

/* Of a phi in the header of a loop: the number, from 1, of an operand that comes from before the
 * loop. Of any other instruction, 0. */
static uint32_t start_of(const IrValue *value) {
  const IrLoop *loop = value->opcode == IR_PHI ? value->block->loop : NULL;
  uint32_t number = loop && loop->header == value->block ? value->operand_count : 0;
  while (number && ir_loop_contains(loop, value->incoming[number - 1]->loop))
    number--;
  return number;
}

static void push_definition(lua_State *lua, const IrValue *value) {
  luaL_checkstack(lua, 4, NULL);
  lua_createtable(lua, (int)value->operand_count, 4);
  for (uint32_t i = 0; i < value->operand_count; i++) {
    push_operand(lua, value->operands[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  bind_set_string(lua, "opcode", ir_opcode_name(value->opcode));
  if (value->name.length)
    bind_set_slice(lua, "name", value->name);
  if (value->opcode == IR_GETELEMENTPTR)
    set_steps(lua, value);
  else if (value->opcode == IR_ICMP)
    bind_set_slice(lua, "comparison", slice_of(comparison_name(value->comparison)));
  else if (value->opcode == IR_FCMP)
    bind_set_slice(lua, "comparison", slice_of(IR_FLOAT_PREDICATES[value->comparison]));
  else if (value->opcode == IR_LOAD || value->opcode == IR_STORE)
    bind_set_integer(lua, "size",
                     (value->opcode == IR_LOAD ? value : value->operands[0])->type->size);
  else if (start_of(value))
    bind_set_integer(lua, "start", start_of(value));
}

static int definition(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  const IrValue *value = NULL;
  if (lua_type(lua, 2) != LUA_TNUMBER)
    value = ir_find_value(function, bind_check_slice(lua, 2));
  else if ((lua_Unsigned)lua_tointeger(lua, 2) - 1 < function->values.count)
    value = function->values.items[lua_tointeger(lua, 2) - 1];
  if (!value || value->kind == IR_ARGUMENT)
    return 0;
  push_definition(lua, value);
  return 1;
}

static int opcode(lua_State *lua) {
  const IrValue *value = ir_find_value(bind_check_function(lua, 1), bind_check_slice(lua, 2));
  lua_pushstring(lua,
                 value && value->kind == IR_INSTRUCTION ? ir_opcode_name(value->opcode) : NULL);
  return 1;
}

static int phis_started_by(lua_State *lua) {
  const IrValue *value = ir_find_value(bind_check_function(lua, 1), bind_check_slice(lua, 2));
  bool is_computed = value && value->kind == IR_INSTRUCTION && value->opcode != IR_PHI;
  IrValues users = is_computed ? ir_users(value) : (IrValues){0};
  lua_newtable(lua);
  for (uint32_t i = 0, count = 0; i < users.count; i++) {
    uint32_t start = start_of(users.items[i]);
    if (start && users.items[i]->operands[start - 1] == value) {
      bind_push_slice(lua, users.items[i]->name);
      lua_rawseti(lua, -2, ++count);
    }
  }
  return 1;
}

static int has_loops(lua_State *lua) {
  lua_pushboolean(lua, bind_check_function(lua, 1)->loops.count > 0);
  return 1;
}

static int line_in_ir(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  lua_Unsigned place = (lua_Unsigned)luaL_optinteger(lua, 2, 0) - 1;
  const IrValue *value =
      place < function->values.count ? function->values.items[place] : function->value;
  lua_pushinteger(lua, ir_text_line(function->module, value->start));
  return 1;
}

void bind_open_definition(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {
      {"definition", definition}, {"opcode", opcode},         {"phis_started_by", phis_started_by},
      {"has_loops", has_loops},   {"line_in_ir", line_in_ir}, {0}};
  luaL_setfuncs(lua, FUNCTIONS, 0);
}
