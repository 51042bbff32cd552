/* What an instruction computes, as a table, for the encodings in SMT-LIB. */
#include "bind/call.h"
#include "bind/check/claims.h"
#include "ir/poison.h"

static void set_number(lua_State *lua, Arena *arena, const char *key, Int number) {
  bind_push_int_in(lua, arena, number, UNSIGNED);
  lua_setfield(lua, -2, key);
}

static void set_flags(lua_State *lua, uint32_t flags) {
  static const struct {
    uint32_t flag;
    const char *name;
  } NAMES[] = {{IR_NUW, "nuw"},           {IR_NSW, "nsw"},   {IR_EXACT, "exact"},
               {IR_DISJOINT, "disjoint"}, {IR_NNEG, "nneg"}, {IR_SAMESIGN, "samesign"}};
  lua_newtable(lua);
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (flags & NAMES[i].flag)
      bind_set_boolean(lua, NAMES[i].name, true);
  lua_setfield(lua, -2, "flags");
}

static void push_operand(lua_State *lua, Arena *arena, const IrValue *user, uint32_t index) {
  static const char *const EFFECTS[] = {[IR_POISON_UNKNOWN] = "unknown",
                                        [IR_POISON_PROPAGATES] = "propagates",
                                        [IR_POISON_IF_CHOSEN] = "if chosen",
                                        [IR_POISON_STOPS] = "stops",
                                        [IR_POISON_UNDEFINED] = "undefined"};
  const IrValue *operand = user->operands[index];
  lua_newtable(lua);
  bind_set_slice(lua, "name", operand->name);
  bind_set_string(lua, "effect", EFFECTS[ir_poison_effect(user, index)]);
  bind_set_boolean(lua, "is_poison", operand->kind == IR_POISON);
  if (ir_is_held_integer(operand->type))
    bind_set_integer(lua, "width", operand->type->width);
  if (operand->kind == IR_INTEGER)
    set_number(lua, arena, "constant", operand->integer);
  if (user->opcode == IR_PHI)
    bind_set_slice(lua, "from", user->incoming[index]->name);
}

static void set_promises(lua_State *lua, Arena *arena, const IrValue *value) {
  Range range = ir_declared_range(arena, value, UNSIGNED);
  bind_set_integer(lua, "width", value->type->width);
  bind_set_boolean(lua, "noundef", ir_value_attributes(value).flags & IR_NOUNDEF);
  if (range_is_full(range))
    return;
  set_number(lua, arena, "low", range.low);
  set_number(lua, arena, "size", int_sub(arena, range.high, range.low));
}

static int describe_operation(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  lua_Integer place = luaL_checkinteger(lua, 2);
  luaL_argcheck(lua, place >= 1 && place <= function->values.count, 2, "no such value");
  const IrValue *value = function->values.items[place - 1];
  Arena *arena = bind_push_arena(lua);
  lua_newtable(lua);
  set_flags(lua, value->flags);
  if (ir_is_held_integer(value->type))
    set_promises(lua, arena, value);
  if (value->opcode == IR_ICMP)
    bind_set_string(lua, "comparison", comparison_name(value->comparison));
  uint32_t count = value->operand_count;
  if (ir_intrinsic(value) && !value->call->bundle_count) {
    bind_set_slice(lua, "intrinsic", ir_called_operand(value)->name);
    count = value->call->argument_count;
  }
  for (uint32_t i = 0; i < count; i++) {
    push_operand(lua, arena, value, i);
    lua_rawseti(lua, -2, i + 1);
  }
  return 1;
}

void bind_open_operation(lua_State *lua) {
  luaL_setfuncs(lua, (const luaL_Reg[]){{"operation", describe_operation}, {0}}, 0);
}
