/* scev.Analysis: the context of a function. A function has the same methods, which ask its standard
 * analysis. */
#include "analysis/forms.h"
#include "bind/call.h"
#include "memory/promote.h"

static void push_standard_analysis(lua_State *lua, int function) {
  bind_check_function(lua, function);
  lua_getiuservalue(lua, function, FUNCTION_ANALYSIS);
  const Handle *known = bind_to_handle(lua, -1);
  if (known && !known->owner->closed)
    return;
  Limits limits = limits_standard();
  bind_push_owner(lua, &limits, function);
  lua_copy(lua, -1, -2);
  lua_setiuservalue(lua, function, FUNCTION_ANALYSIS);
}

Call bind_enter_analysis(lua_State *lua, int index) {
  if (luaL_testudata(lua, index, FUNCTION_CLASS)) {
    push_standard_analysis(lua, index);
    lua_replace(lua, index);
  }
  return bind_enter(lua, index, ANALYSIS_CLASS);
}

static int analysis_of(lua_State *lua) {
  bind_check_function(lua, 1);
  if (lua_isnoneornil(lua, 2)) {
    push_standard_analysis(lua, 1);
  } else {
    Limits limits = bind_check_limits(lua, 2, "");
    bind_push_owner(lua, &limits, 1);
  }
  return 1;
}

static const IrValue *find_named(const Call *call, Slice name) {
  const IrFunction *function = call->analysis->function;
  if (name.length && name.bytes[0] == '@')
    return ir_find_global(function->module, name);
  return ir_find_value(function, name);
}

/* The tables of another function are told apart by their line in the text. */
static const IrValue *value_of_table(const Call *call, int table) {
  lua_State *lua = call->lua;
  const IrFunction *function = call->analysis->function;
  int top = lua_gettop(lua);
  int index = bind_option(lua, table, "index");
  int line = bind_option(lua, table, "line");
  lua_Unsigned place = index ? (lua_Unsigned)lua_tointeger(lua, index) - 1 : UINT32_MAX;
  const IrValue *value =
      line && place < function->values.count ? function->values.items[place] : NULL;
  if (value && ir_text_line(function->module, value->start) != lua_tointeger(lua, line))
    value = NULL;
  lua_settop(lua, top);
  return value;
}

const IrValue *bind_check_ir_value(const Call *call, int index, const char *name) {
  lua_State *lua = call->lua;
  bool is_table = lua_istable(lua, index);
  const IrValue *value =
      is_table ? value_of_table(call, index) : find_named(call, bind_check_text(lua, index, name));
  if (!value && is_table)
    bind_wrong(lua, name, "the table is none of this function's values");
  if (!value)
    bind_wrong(lua, name, "the function has no value %s", lua_tostring(lua, index));
  return value;
}

static const IrBlock *check_ir_block(const Call *call, int index, const char *name) {
  int field = bind_option(call->lua, index, "name");
  Slice label = bind_check_text(call->lua, field ? field : index, name);
  const IrBlock *block = ir_find_block(call->analysis->function, label);
  if (!block)
    bind_wrong(call->lua, name, "the function has no block %s", label.bytes);
  return block;
}

/* The reader limits how deeply constants nest. */
static const IrValue *find_constant_in(const IrValue *user, Slice name) {
  for (uint32_t i = 0; i < user->operand_count; i++) {
    const IrValue *operand = user->operands[i];
    if (ir_is_constant(operand) && slice_equal(operand->name, name))
      return operand;
    const IrValue *inner = operand->kind == IR_EXPRESSION ? find_constant_in(operand, name) : NULL;
    if (inner)
      return inner;
  }
  return NULL;
}

static const Expr *expr_of(const Call *call, const IrValue *value, bool extended) {
  if (!value || !analysis_models(value->type) || value->kind == IR_METADATA)
    return NULL;
  return (extended ? analysis_extended_expr : analysis_classic_expr)(call->analysis, value);
}

const Expr *bind_find_in_function(const Call *call, Slice name) {
  if (name.bytes[0] == '%' || name.bytes[0] == '@') {
    const IrValue *value = find_named(call, name);
    return value && analysis_models(value->type) ? analysis_expr(call->analysis, value) : NULL;
  }
  IrValues values = call->analysis->function->values;
  const IrValue *found = NULL;
  for (uint32_t i = 0; i < values.count && !found; i++)
    found = find_constant_in(values.items[i], name);
  return expr_of(call, found, false);
}

static bool wants_extended(lua_State *lua, int options) {
  bind_check_options(lua, options, "extended");
  return bind_boolean_option(lua, options, "extended", true);
}

static int push_expr_of(const Call *call, const IrValue *value, int options) {
  return bind_push_expr(call, expr_of(call, value, wants_extended(call->lua, options)));
}

/* The upvalues of the iterator of `expressions`. */
enum { ITERATED_ANALYSIS = 1, IS_EXTENDED, NEXT_PLACE };

static int next_expression(lua_State *lua) {
  lua_settop(lua, 0);
  lua_pushvalue(lua, lua_upvalueindex(ITERATED_ANALYSIS));
  Call call = bind_enter(lua, 1, ANALYSIS_CLASS);
  IrValues values = call.analysis->function->values;
  bool extended = lua_toboolean(lua, lua_upvalueindex(IS_EXTENDED));
  for (lua_Integer i = lua_tointeger(lua, lua_upvalueindex(NEXT_PLACE)); i < values.count; i++) {
    const Expr *e =
        values.items[i]->flags & IR_ADDED ? NULL : expr_of(&call, values.items[i], extended);
    if (!e)
      continue;
    lua_pushinteger(lua, i + 1);
    lua_replace(lua, lua_upvalueindex(NEXT_PLACE));
    bind_push_slice(lua, values.items[i]->name);
    return 1 + bind_push_expr(&call, e);
  }
  return 0;
}

static int each_expression(lua_State *lua) {
  bind_enter_analysis(lua, 1);
  lua_settop(lua, 2);
  bool extended = wants_extended(lua, 2);
  lua_settop(lua, ITERATED_ANALYSIS);
  lua_pushboolean(lua, extended);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, next_expression, NEXT_PLACE);
  return 1;
}

static int describe_value(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  const IrValue *value = bind_check_ir_value(&call, 2, "value");
  if (!ir_is_local(value))
    bind_wrong(lua, "value", "it is a global, and no argument or instruction");
  return bind_push_place(&call, value);
}

static int value_expr(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  lua_settop(lua, 3);
  return push_expr_of(&call, bind_check_ir_value(&call, 2, "value"), 3);
}

static int operand_expr(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  lua_settop(lua, 4);
  const IrValue *user = bind_check_ir_value(&call, 2, "instruction");
  uint32_t count = user->kind == IR_INSTRUCTION ? user->operand_count : 0;
  lua_Unsigned place = (lua_Unsigned)lua_tointeger(lua, 3) - 1;
  if (place >= count)
    bind_wrong(lua, "number", "the instruction has %d operands", (int)count);
  return push_expr_of(&call, user->operands[place], 4);
}

static const IrValue *check_modelled_instruction(const Call *call) {
  const IrValue *value = bind_check_ir_value(call, 2, "value");
  return value->kind == IR_INSTRUCTION && analysis_models(value->type) ? value : NULL;
}

static int exit_value(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  const IrValue *value = check_modelled_instruction(&call);
  return bind_push_expr(&call, value ? analysis_exit_value(call.analysis, value) : NULL);
}

static int derivation(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  const IrValue *value = check_modelled_instruction(&call);
  bind_explain_analysis(&call);
  return bind_push_step(&call, value ? analysis_derivation(call.analysis, value) : NULL);
}

static int condition(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  const IrValue *value = bind_check_ir_value(&call, 2, "value");
  if (!ir_is_integer(value->type) || value->type->width != 1)
    bind_wrong(lua, "value", "it is not of type i1");
  return bind_push_expr(&call, analysis_condition(call.analysis, value));
}

static int at_block(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  bool at_end = bind_check_word(lua, 3, "point", "start end", 0);
  const IrBlock *block = check_ir_block(&call, 2, "block");
  if (!block->reachable)
    bind_wrong(lua, "block", "it is unreachable, so nothing can be said of it");
  return bind_push_view(&call, at_end ? VIEW_END : VIEW_START, block);
}

static int list_loops(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  return bind_push_loops(&call);
}

static int function_loop(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  const Loop *loop = bind_named_loop(&call, 2);
  if (!loop)
    bind_wrong(lua, "name", "no loop has the header %s; see f:loops()", lua_tostring(lua, 2));
  return bind_push_loop(&call, loop);
}

static int dominates(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  const IrValue *value = bind_check_ir_value(&call, 2, "value");
  const IrValue *user = bind_check_ir_value(&call, 3, "instruction");
  if (user->kind != IR_INSTRUCTION)
    bind_wrong(lua, "instruction", "it is an argument or a global");
  lua_pushboolean(lua, ir_value_dominates(value, user));
  return 1;
}

typedef struct Availability {
  const IrBlock *block;
  bool is_inside; /* something is defined in the block itself */
} Availability;

/* A recurrence is a phi, so it is there from the start of its loop's header. */
static Visit find_unavailable(void *data, const Expr *e) {
  Availability *availability = data;
  const IrValue *value = e->kind == EXPR_SYMBOL ? e->symbol->origin : NULL;
  if (value && value->flags & IR_ADDED) { /* the user's code has it only where a load reads it */
    if (!promoted_stands_for_reader(value))
      return VISIT_STOP;
    value = ir_source_value(value);
  }
  if (value && value->kind == IR_INSTRUCTION) {
    availability->is_inside |= value->block->index == availability->block->index;
    return ir_dominates(value->block, availability->block) ? VISIT_NEXT : VISIT_STOP;
  }
  if (!kind_is_recurrence(e->kind))
    return VISIT_OPERANDS;
  const IrLoop *loop = e->loop->origin;
  return loop && ir_dominates(loop->header, availability->block) ? VISIT_OPERANDS : VISIT_STOP;
}

static int block_disposition(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  if (!call.analysis)
    bind_wrong(lua, "self", "it is built by hand, and its context has no blocks");
  Availability availability = {check_ir_block(&call, 2, "block"), false};
  if (expr_walk(call.ctx, call.self->target, find_unavailable, &availability))
    lua_pushliteral(lua, "does not dominate");
  else
    lua_pushstring(lua, availability.is_inside ? "dominates" : "properly dominates");
  return 1;
}

static int function_of(lua_State *lua) {
  luaL_checkudata(lua, 1, ANALYSIS_CLASS);
  lua_getiuservalue(lua, 1, OWNER_FUNCTION);
  return 1;
}

void bind_open_analysis(lua_State *lua) {
  static const luaL_Reg METHODS[] = {{"expr", value_expr},
                                     {"operand", operand_expr},
                                     {"exit_value", exit_value},
                                     {"condition", condition},
                                     {"derivation", derivation},
                                     {"at", at_block},
                                     {"loops", list_loops},
                                     {"dominates", dominates},
                                     {"value", describe_value},
                                     {"expressions", each_expression},
                                     {0}};
  bind_add_methods(lua, ANALYSIS_CLASS, METHODS);
  bind_add_methods(lua, FUNCTION_CLASS, METHODS);
  bind_add_methods(lua, FUNCTION_CLASS,
                   (const luaL_Reg[]){{"analysis", analysis_of}, {"loop", function_loop}, {0}});
  bind_add_methods(lua, EXPR_CLASS,
                   (const luaL_Reg[]){{"block_disposition", block_disposition}, {0}});
  bind_add_fields(lua, ANALYSIS_CLASS, (const luaL_Reg[]){{"func", function_of}, {0}});
  bind_open_memory(lua);
}
