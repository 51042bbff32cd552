/* `scev.core.code`: the flow and the arithmetic of a function as the analysis sees it, for the
 * model of loop nests. Unlike `f:values()` it prints no text, and describes one value at a time.
 * `lua/scev/meta/code.lua` has the shapes. */
#include "bind/call.h"
#include "ir/address.h"
#include "ir/copy.h"
#include "memory/effects.h"
#include "memory/overlap.h"

/* A local value is its number, from 1. A constant is its expression, or false if it has none. */
static void push_operand(const Call *call, const IrValue *value) {
  if (ir_is_local(value))
    lua_pushinteger(call->lua, value->index + 1);
  else if (value->kind != IR_METADATA && analysis_models(value->type))
    bind_push_expr(call, analysis_expr(call->analysis, value));
  else
    lua_pushboolean(call->lua, false);
}

static void set_operands(const Call *call, const IrValue *user) {
  lua_createtable(call->lua, (int)user->operand_count, 0);
  for (uint32_t i = 0; i < user->operand_count; i++) {
    push_operand(call, user->operands[i]);
    lua_rawseti(call->lua, -2, i + 1);
  }
  lua_setfield(call->lua, -2, "operands");
}

static void set_loop(const Call *call, const IrLoop *loop) {
  bind_push_loop(call, analysis_loop(call->analysis, loop));
  lua_setfield(call->lua, -2, "loop");
}

static void set_blocks(lua_State *lua, const char *key, IrBlocks blocks) {
  lua_createtable(lua, (int)blocks.count, 0);
  for (uint32_t i = 0, count = 0; i < blocks.count; i++) {
    if (blocks.items[i]->reachable) {
      lua_pushinteger(lua, blocks.items[i]->order + 1);
      lua_rawseti(lua, -2, ++count);
    }
  }
  lua_setfield(lua, -2, key);
}

static bool is_phi(const IrValue *value) {
  return value->opcode == IR_PHI;
}

/* Other intrinsics are operations, and a call that the analysis added never runs. */
static bool is_proper_call(const IrValue *value) {
  IrIntrinsic intrinsic = ir_intrinsic(value);
  return ir_is_call(value) && !(value->flags & IR_ADDED) &&
         (intrinsic == IR_NOT_INTRINSIC || intrinsic == IR_MEMCPY || intrinsic == IR_MEMMOVE ||
          intrinsic == IR_MEMSET || call_returns_twice(value));
}

static void set_instructions(lua_State *lua, const char *key, const IrBlock *block,
                             bool (*is_wanted)(const IrValue *)) {
  lua_newtable(lua);
  for (uint32_t i = 0, count = 0; i < block->instructions.count; i++) {
    if (is_wanted(block->instructions.items[i])) {
      lua_pushinteger(lua, block->instructions.items[i]->index + 1);
      lua_rawseti(lua, -2, ++count);
    }
  }
  lua_setfield(lua, -2, key);
}

/* The block as it is in the text, where its instructions have consecutive numbers. */
static const IrBlock *source_block(const IrBlock *block) {
  return ir_source_value(ir_terminator(block))->block;
}

static void push_block(const Call *call, const IrBlock *block) {
  lua_State *lua = call->lua;
  const IrValue *terminator = ir_terminator(block);
  lua_createtable(lua, 0, 16);
  bind_set_slice(lua, "name", block->name);
  bind_set_integer(lua, "order", block->order + 1);
  bind_set_integer(lua, "tree_index", block->tree_index);
  bind_set_integer(lua, "tree_size", block->tree_size);
  if (block->dominator)
    bind_set_integer(lua, "dominator", block->dominator->order + 1);
  set_loop(call, block->loop);
  set_blocks(lua, "successors", block->successors);
  set_blocks(lua, "predecessors", block->predecessors);
  bind_set_string(lua, "opcode", ir_opcode_name(terminator->opcode));
  bind_set_integer(lua, "first", source_block(block)->instructions.items[0]->index + 1);
  bind_set_integer(lua, "terminator", terminator->index + 1);
  set_instructions(lua, "phis", block, is_phi);
  set_instructions(lua, "calls", block, is_proper_call);
}

static int list_blocks(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  const IrFunction *function = call.analysis->function;
  IrBlocks blocks = function->reverse_postorder;
  lua_createtable(lua, (int)blocks.count, 0);
  for (uint32_t i = 0; i < blocks.count; i++) {
    push_block(&call, blocks.items[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_pushboolean(lua, function->irreducible);
  return 2;
}

static void set_steps(lua_State *lua, const IrValue *address) {
  const IrType *type = NULL;
  lua_newtable(lua);
  for (uint32_t i = 1; i < address->operand_count; i++) {
    const IrType *whole = type;
    IrAddressStep step = ir_address_step(address, i, &type);
    if (!ir_step_is_whole(address, step)) {
      lua_pop(lua, 1);
      return;
    }
    lua_newtable(lua);
    bind_set_integer(lua, "bytes", step.bytes);
    bind_set_boolean(lua, "scaled", step.scaled);
    if (whole && whole->kind == IR_TYPE_ARRAY)
      bind_set_integer(lua, "length", whole->count);
    if (!step.scaled)
      bind_set_boolean(lua, "is_last", ir_field_number(address->operands[i]) + 1 == whole->count);
    lua_rawseti(lua, -2, i);
  }
  lua_setfield(lua, -2, "steps");
}

/* Sets the one value that a phi of a header gets from inside its loop, or from outside. */
static void set_incoming(const Call *call, const IrValue *phi, const char *key, bool inside) {
  const IrValue *only = NULL;
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    if (ir_loop_contains_block(phi->block->loop, phi->incoming[i]) != inside)
      continue;
    if (only && only != phi->operands[i])
      return;
    only = phi->operands[i];
  }
  if (only) {
    push_operand(call, only);
    lua_setfield(call->lua, -2, key);
  }
}

static void set_sources(lua_State *lua, const IrValue *phi) {
  lua_createtable(lua, (int)phi->operand_count, 0);
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    lua_pushinteger(lua, phi->incoming[i]->reachable ? phi->incoming[i]->order + 1 : 0);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_setfield(lua, -2, "incoming");
}

static void describe_instruction(const Call *call, const IrValue *value) {
  lua_State *lua = call->lua;
  const IrLoop *loop = value->block->loop;
  bind_set_string(lua, "opcode", ir_opcode_name(value->opcode));
  bind_set_integer(lua, "block", value->block->order + 1);
  set_loop(call, loop);
  set_operands(call, value);
  bind_set_boolean(lua, "signed", value->flags & (IR_NSW | IR_NUSW | IR_DISJOINT | IR_NNEG));
  bind_set_boolean(lua, "unsigned", value->flags & (IR_NUW | IR_DISJOINT));
  if (value->flags & IR_EXACT)
    bind_set_boolean(lua, "exact", true);
  if (ir_is_call(value) && value->call->callee && !value->call->callee->value->global->interposable)
    bind_set_boolean(lua, "direct", true);
  if (ir_is_call(value) && call_returns_twice(value))
    bind_set_boolean(lua, "returns_twice", true);
  if (value->opcode == IR_PHI)
    set_sources(lua, value);
  if (value->opcode == IR_ICMP)
    bind_set_string(lua, "comparison", comparison_name(value->comparison));
  if (value->opcode == IR_GETELEMENTPTR && ir_is_pointer(value->type))
    set_steps(lua, value);
  if (value->opcode == IR_PHI && loop && loop->header == value->block) {
    set_incoming(call, value, "start", false);
    set_incoming(call, value, "next", true);
  }
}

static const IrValue *check_numbered(const Call *call) {
  IrValues values = call->analysis->function->values;
  lua_Unsigned place = (lua_Unsigned)luaL_checkinteger(call->lua, 2) - 1;
  luaL_argcheck(call->lua, place < values.count, 2, "no such value");
  return values.items[place];
}

static int public_table(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  return bind_push_place(&call, check_numbered(&call));
}

static int describe_value(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  const IrValue *value = check_numbered(&call);
  lua_createtable(lua, 0, 8);
  if (analysis_models(value->type)) {
    bind_push_expr(&call, analysis_extended_expr(call.analysis, value));
    lua_setfield(lua, -2, "expr");
  }
  if (value->kind == IR_INSTRUCTION)
    describe_instruction(&call, value);
  return 1;
}

/* All that the alias analysis looks at. A copy between two places has the source first. */
static int alias_class(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  MemoryAccesses accesses = memory_accesses(analysis_memory(call.analysis), check_numbered(&call));
  luaL_argcheck(lua, accesses.count > 0, 2, "no access");
  bool is_target =
      accesses.count > 1 && is_bulk_access(check_numbered(&call)) && lua_tointeger(lua, 3) == 1;
  const MemoryAccess *access = &accesses.items[is_target];
  lua_pushfstring(lua, "%p %p", (const void *)access->object, (const void *)access->tag);
  return 1;
}

/* 1 if the instruction reads its operands as unsigned, -1 if as signed, and 0 if as neither. */
static int vote_of(const IrValue *user) {
  if (user->opcode == IR_ICMP && user->comparison != CMP_EQ && user->comparison != CMP_NE)
    return user->comparison & COMPARES_SIGNED ? -1 : 1;
  if (user->opcode == IR_SEXT || (user->flags & IR_NSW))
    return -1;
  return user->opcode == IR_ZEXT || user->opcode == IR_UDIV || user->opcode == IR_UREM ||
         user->opcode == IR_LSHR;
}

static int list_unsigned(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  IrValues values = call.analysis->function->values;
  lua_newtable(lua);
  for (uint32_t i = 0; i < values.count; i++) {
    const IrValue *user = values.items[i];
    int vote = vote_of(user);
    for (uint32_t place = 0; vote && place < user->operand_count; place++) {
      const IrValue *operand = user->operands[place];
      if (!ir_is_local(operand))
        continue;
      bind_push_slice(lua, operand->name);
      lua_pushvalue(lua, -1);
      bool is_new = lua_rawget(lua, -3) == LUA_TNIL;
      lua_pushboolean(lua, vote > 0 && (is_new || lua_toboolean(lua, -1)));
      lua_remove(lua, -2);
      lua_rawset(lua, -3);
    }
  }
  return 1;
}

/* Those that may touch memory, other than the loads and stores. */
static int list_calls(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  IrValues values = call.analysis->function->values;
  lua_newtable(lua);
  for (uint32_t i = 0, count = 0; i < values.count; i++) {
    const IrValue *value = values.items[i];
    if (value->kind != IR_INSTRUCTION || (value->flags & IR_ADDED) || !value->block->reachable ||
        !(ir_may_read_memory(value) || ir_has_side_effects(value)) || value->opcode == IR_LOAD ||
        value->opcode == IR_STORE)
      continue;
    bind_push_place(&call, value);
    lua_rawseti(lua, -2, ++count);
  }
  return 1;
}

void bind_open_code(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"blocks", list_blocks},
                                       {"value", describe_value},
                                       {"unsigned", list_unsigned},
                                       {"calls", list_calls},
                                       {"place", public_table},
                                       {"alias_class", alias_class},
                                       {NULL, NULL}};
  luaL_newlib(lua, FUNCTIONS);
  lua_setfield(lua, -2, "code");
}
