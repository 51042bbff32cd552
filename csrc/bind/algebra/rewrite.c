/* The rewrites that need no callback. */
#include "bind/call.h"

static const Expr *self_without_wrap_predicate(const Call *call) {
  return bind_refuse_wrap_predicate(call, call->self->target, "self");
}

static int push_rewritten(const Call *call, const Expr *e, const char *name) {
  if (!e)
    bind_wrong(call->lua, name,
               "a recurrence would get an operand that varies in its own loop; take the value on "
               "an iteration first, with `at`");
  return bind_push_expr(call, e);
}

static const Expr *check_new_operand(const Call *call, const Expr *e, uint32_t i) {
  int index = lua_gettop(call->lua);
  if (e->kind == EXPR_SELECT && i == 0)
    return bind_check_selector(call, index, "operands");
  const Expr *operand = bind_check_replacement(call, index, "operands", e->operands[i]);
  if (kind_is_recurrence(e->kind))
    bind_require_before(call, operand, e->loop, "operands");
  if (e->kind == EXPR_NO_WRAP && !expr_is_affine(operand) &&
      !expr_precedes(operand, e->operands[0]->loop))
    bind_wrong(call->lua, "operands", "a wrap predicate needs an affine recurrence");
  return operand;
}

static int rebuild(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *e = call.self->target;
  bind_check_table(lua, 2, "operands");
  if (lua_rawlen(lua, 2) != e->count)
    bind_wrong(lua, "operands", "%d are needed", (int)e->count);
  ExprList operands = {0};
  for (uint32_t i = 0; i < e->count; i++) {
    lua_rawgeti(lua, 2, (lua_Integer)i + 1);
    list_push(call.ctx, &operands, check_new_operand(&call, e, i));
    lua_pop(lua, 1);
  }
  Rewriter rewriter = {.ctx = call.ctx};
  return bind_push_expr(&call, rewriter_rebuild(&rewriter, e, operands.items));
}

/* Visits the pairs of a table in argument 2, or the one pair in arguments 2 and 3. */
static Map check_map(const Call *call, const char *name,
                     void (*add)(const Call *call, Map *map, int key, int value)) {
  lua_State *lua = call->lua;
  Map map = {0};
  if (bind_to_handle(lua, 2) || lua_type(lua, 2) == LUA_TSTRING) {
    add(call, &map, 2, 3);
    return map;
  }
  bind_check_table(lua, 2, name);
  lua_settop(lua, 2);
  for (lua_pushnil(lua); lua_next(lua, 2); lua_settop(lua, 3))
    add(call, &map, 3, 4);
  return map;
}

/* A key may be a name, as in {n = 4}. */
static const Expr *check_part(const Call *call, int key, const char *name) {
  if (lua_type(call->lua, key) != LUA_TSTRING)
    return bind_check_expr(call, key, name);
  const Expr *found = bind_named_expr(call, key);
  if (!found)
    bind_wrong(call->lua, name, "no value is named %s", lua_tostring(call->lua, key));
  return found;
}

static void add_replacement(const Call *call, Map *map, int key, int value) {
  const char *name = "replacements";
  const Expr *old = check_part(call, key, name);
  const Expr *replacement = bind_check_replacement(call, value, name, old);
  if (kind_is_condition(old->kind))
    replacement = bind_check_selector(call, value, name);
  else if (expr_is_constant(old))
    bind_wrong(call->lua, name, "a constant cannot be replaced; use `rewrite`");
  if (old->kind != EXPR_SYMBOL)
    self_without_wrap_predicate(call);
  const Expr *earlier = map_get(map, old->canonical);
  if (earlier && earlier != replacement)
    bind_wrong(call->lua, name, "%s is replaced twice", bind_push_text(call, old->canonical));
  map_put(&call->ctx->scratch, map, old->canonical, replacement);
}

static int substitute(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  Map map = check_map(&call, "replacements", add_replacement);
  return push_rewritten(&call, expr_substitute(call.ctx, call.self->target, &map), "replacements");
}

static void add_iteration(const Call *call, Map *map, int key, int value) {
  const Expr *iteration = bind_check_iteration(call, value, "iteration");
  const Loop *loop = bind_check_loop(call, key, "loop");
  if (map_get(map, loop))
    bind_wrong(call->lua, "loop", "a loop is given twice");
  map_put(&call->ctx->scratch, map, loop, iteration);
}

static int at_iterations(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  Map map = check_map(&call, "loop", add_iteration);
  return bind_push_expr(&call,
                        expr_at_iterations(call.ctx, self_without_wrap_predicate(&call), &map));
}

static int at_scope(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Loop *scope = lua_isnoneornil(lua, 2) ? NULL : bind_check_loop(&call, 2, "scope");
  return bind_push_expr(&call, expr_at_scope(call.ctx, self_without_wrap_predicate(&call), scope));
}

static int shift(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *e = self_without_wrap_predicate(&call);
  for (int index = 2; index == 2 || index <= lua_gettop(lua); index++) {
    const Loop *loop = bind_check_loop(&call, index, "loop");
    e = e ? expr_shift(call.ctx, e, loop, bind_variant(lua)) : NULL;
  }
  return bind_push_expr(&call, e);
}

static const struct {
  const char *name;
  const Expr *(*apply)(Context *ctx, const Expr *e);
} RESTATEMENTS[] = {{"without_use_flags", expr_without_use_flags},
                    {"refold", expr_refold},
                    {"classic", expr_classic},
                    {"total", expr_total}};

static int restate(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  return bind_push_expr(&call, RESTATEMENTS[bind_variant(lua)].apply(call.ctx, call.self->target));
}

static int under_predicates(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Loop *loop = bind_check_loop(&call, 2, "loop");
  ExprList predicates = bind_check_predicates(&call, 3);
  const Expr *e = self_without_wrap_predicate(&call);
  return bind_push_expr(&call, expr_under_predicates(call.ctx, e, loop, &predicates, false));
}

static int as_recurrence(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Loop *loop = bind_check_loop(&call, 2, "loop");
  ExprList predicates = bind_check_predicates(&call, lua_isnoneornil(lua, 3) ? 0 : 3);
  const Expr *e = bind_check_value(&call, 1, "self");
  const Expr *rec = expr_as_recurrence(call.ctx, e, loop, &predicates);
  bind_push_expr(&call, rec);
  return rec ? 1 + bind_push_exprs(&call, predicates.items, predicates.count) : 1;
}

static int as_invariant(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *condition = bind_check_condition(&call, 1, "self");
  const Loop *loop = bind_check_loop(&call, 2, "loop");
  self_without_wrap_predicate(&call);
  const Guard *guards = loop->facts ? loop->facts->on_entry : NULL;
  return bind_push_expr(&call, condition_as_invariant(call.ctx, condition, loop, guards));
}

/* For the predicated view: a list without the predicates that others imply. */
static int reduce_predicates(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  ExprList predicates = bind_check_predicates(&call, 2);
  return bind_push_exprs(&call, predicates.items, predicates.count);
}

void bind_open_rewrite(lua_State *lua) {
  static const luaL_Reg METHODS[] = {
      {"rebuild", rebuild},           {"substitute", substitute},
      {"at", at_iterations},          {"at_scope", at_scope},
      {"under", under_predicates},    {"as_recurrence", as_recurrence},
      {"as_invariant", as_invariant}, {0}};
  bind_add_methods(lua, EXPR_CLASS, METHODS);
  bind_add_variant(lua, EXPR_CLASS, "next", shift, true);
  bind_add_variant(lua, EXPR_CLASS, "previous", shift, false);
  for (size_t i = 0; i < COUNT_OF(RESTATEMENTS); i++)
    bind_add_variant(lua, EXPR_CLASS, RESTATEMENTS[i].name, restate, (int)i);
  luaL_setfuncs(lua, (const luaL_Reg[]){{"predicates", reduce_predicates}, {0}}, 0);
}
