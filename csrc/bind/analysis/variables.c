/* Loop:variables(): the values that a loop carries round, and their classes. */
#include "analysis/loops/carried.h"
#include "bind/call.h"

#define X(name, text) text,
static const char *const CLASS_NAMES[] = {VARIABLE_CLASSES(X)};
static const char *const REDUCER_NAMES[] = {REDUCERS(X)};
#undef X

static void set_expr(const Call *call, const char *key, const Expr *e) {
  bind_push_expr(call, e);
  lua_setfield(call->lua, -2, key);
}

static void set_formulas(const Call *call, const Carried *carried) {
  const Recognition *recognised = &carried->recognised;
  const Expr *formula = carried->formula;
  set_expr(call, "expression", formula);
  set_expr(call, "start", carried->start);
  set_expr(call, "next", carried->next);
  set_expr(call, "last", formula ? analysis_exit_value(call->analysis, carried->phi) : NULL);
  set_expr(call, "ratio", recognised->ratio);
  set_expr(call, "divisor", recognised->divisor);
  set_expr(call, "period", recognised->period);
  if (formula && recognised->class == CLASS_AFFINE)
    set_expr(call, "step", formula->operands[1]);
  if (formula && recognised->class == CLASS_POLYNOMIAL)
    bind_set_integer(call->lua, "degree", formula->count - 1);
}

static void set_direction(lua_State *lua, Comparison comparison) {
  bind_set_string(lua, "direction", comparison_is_less(comparison) ? "decreasing" : "increasing");
  bind_set_boolean(lua, "strict", comparison_is_strict(comparison));
  bind_set_string(lua, "signedness", comparison_sign(comparison) == SIGNED ? "signed" : "unsigned");
}

static void set_counter(lua_State *lua, const FloatCounter *counter) {
  lua_createtable(lua, 0, 2);
  lua_pushnumber(lua, counter->start);
  lua_setfield(lua, -2, "start");
  lua_pushnumber(lua, counter->step);
  lua_setfield(lua, -2, "step");
  lua_setfield(lua, -2, "float");
}

static void push_variable(const Call *call, const Carried *carried) {
  lua_State *lua = call->lua;
  lua_newtable(lua);
  bind_set_slice(lua, "name", carried->phi->name);
  bind_push_place(call, carried->phi);
  lua_setfield(lua, -2, "instruction");
  bind_set_string(lua, "class", CLASS_NAMES[carried->recognised.class]);
  set_formulas(call, carried);
  if (carried->monotonicity.known)
    set_direction(lua, carried->monotonicity.comparison);
  if (carried->counter.known)
    set_counter(lua, &carried->counter);
  if (carried->reduction.reducer) {
    bind_set_string(lua, "operator", REDUCER_NAMES[carried->reduction.reducer]);
    bind_set_boolean(lua, "reassociable", carried->reduction.reassociable);
  }
}

int bind_loop_variables(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  const IrLoop *code = ((const Loop *)call.self->target)->origin;
  const Carried *carried = code ? analysis_carried(call.analysis, code) : NULL;
  lua_newtable(lua);
  for (uint32_t i = 0; code && i < code->header->phi_count; i++) {
    push_variable(&call, &carried[i]);
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  return 1;
}
