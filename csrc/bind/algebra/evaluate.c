/* Evaluating an expression on values from a Lua table. */
#include "bind/call.h"

enum { VALUES = 2, OPTIONS = 3 };

typedef struct TableEvaluator {
  Evaluator evaluator;
  const Call *call;
  const Expr *outlier; /* a symbol whose value contradicts what is known of it */
} TableEvaluator;

/* Takes an object from the top of the stack, and leaves the value that is given for it or for its
 * name, with or without the sigil. */
static bool replace_by_value(lua_State *lua, Slice name) {
  if (lua_rawget(lua, VALUES) != LUA_TNIL)
    return true;
  for (size_t skipped = 0; skipped <= (name.bytes[0] == '%' || name.bytes[0] == '@'); skipped++) {
    lua_pop(lua, 1);
    lua_pushlstring(lua, name.bytes + skipped, name.length - skipped);
    if (lua_rawget(lua, VALUES) != LUA_TNIL)
      return true;
  }
  return false;
}

static bool is_within(Arena *arena, const Bounds *bounds, Int value) {
  bool divides = int_divides(arena, bounds->multiple, value);
  return divides && range_contains(bounds->range[UNSIGNED], value) &&
         range_contains(bounds->range[SIGNED], value);
}

static Outcome symbol_value(Evaluator *evaluator, const Expr *e, Int *value) {
  TableEvaluator *self = (TableEvaluator *)evaluator;
  lua_State *lua = self->call->lua;
  bind_push_expr(self->call, e);
  bool found = replace_by_value(lua, e->symbol->name);
  if (found)
    *value = bind_check_int(self->call, lua_gettop(lua), "values", e->type.width);
  lua_pop(lua, 1);
  if (found && evaluator->checks_flags && !is_within(evaluator->arena, &e->symbol->bounds, *value))
    self->outlier = e;
  return found && !self->outlier ? OUTCOME_VALUE : OUTCOME_MISSING;
}

static bool iteration_number(Evaluator *evaluator, const Loop *loop, Int *number) {
  const Call *call = ((TableEvaluator *)evaluator)->call;
  bind_push_loop(call, loop);
  bool found = replace_by_value(call->lua, loop->name);
  if (found)
    *number = bind_check_natural(call, lua_gettop(call->lua), "values");
  lua_pop(call->lua, 1);
  return found;
}

static int push_failure(const Call *call, Evaluation result, bool is_outlier) {
  lua_State *lua = call->lua;
  const Expr *culprit = result.culprit;
  const char *text = bind_push_text(call, culprit);
  const char *outcome = is_outlier ? "violation" : "missing";
  luaL_pushfail(lua);
  if (is_outlier) {
    lua_pushfstring(lua, "the value of %s contradicts its known range or multiple", text);
  } else if (result.outcome == OUTCOME_DIVISION_BY_ZERO) {
    outcome = "division by zero";
    lua_pushfstring(lua, "%s divides by zero", text);
  } else if (result.outcome == OUTCOME_VIOLATION) {
    outcome = "violation";
    const char *flag = result.flag == FLAG_NUW ? "nuw" : "nsw";
    lua_pushfstring(lua, "%s wraps, against its %s", text, result.flag == FLAG_NW ? "nw" : flag);
  } else if (kind_is_recurrence(culprit->kind)) {
    lua_pushliteral(lua, "no iteration is given for the loop ");
    bind_push_slice(lua, culprit->loop->name);
    lua_concat(lua, 2);
  } else {
    lua_pushfstring(lua, "no value is given for %s", text);
  }
  lua_pushstring(lua, outcome);
  return 3;
}

static int evaluate(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *e = call.self->target;
  lua_settop(lua, OPTIONS);
  if (lua_isnil(lua, VALUES)) {
    lua_newtable(lua);
    lua_replace(lua, VALUES);
  }
  bind_check_table(lua, VALUES, "values");
  bind_check_options(lua, OPTIONS, "reading wrap");
  Sign sign = bind_check_reading(lua, bind_option(lua, OPTIONS, "reading"));
  int vscale = bind_option(lua, VALUES, "vscale");
  TableEvaluator table = {
      {.arena = &call.ctx->scratch,
       .symbol = symbol_value,
       .iteration = iteration_number,
       .vscale = vscale ? int_clamped(bind_check_natural(&call, vscale, "vscale"), UINT64_MAX) : 0,
       .checks_flags = !bind_boolean_option(lua, OPTIONS, "wrap", false)},
      &call,
      NULL};
  Evaluation result = expr_evaluate(&table.evaluator, e);
  if (result.outcome != OUTCOME_VALUE)
    return push_failure(&call, result, table.outlier);
  if (e->type.width > 1)
    return bind_push_int(&call, result.value, sign);
  lua_pushboolean(lua, !int_is_zero(result.value));
  return 1;
}

void bind_open_evaluate(lua_State *lua) {
  bind_add_methods(lua, EXPR_CLASS, (const luaL_Reg[]){{"evaluate", evaluate}, {0}});
}
