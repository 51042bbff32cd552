/* Expressions as arguments: what the library takes for granted of them is checked here. */
#include "bind/call.h"

/* A select on `and` and `or` is built by recursion, with one select for each comparison. */
enum { LARGEST_SELECT_CONDITION = 2000 };

static Visit find_wrap_predicate(void *data, const Expr *e) {
  (void)data;
  if (e->kind == EXPR_NO_WRAP)
    return VISIT_STOP;
  return e->kind > EXPR_NO_WRAP ? VISIT_OPERANDS : VISIT_NEXT;
}

bool bind_has_wrap_predicate(const Call *call, const Expr *e) {
  return e->kind >= EXPR_NO_WRAP && expr_walk(call->ctx, e, find_wrap_predicate, NULL);
}

const Expr *bind_refuse_wrap_predicate(const Call *call, const Expr *e, const char *name) {
  if (bind_has_wrap_predicate(call, e))
    bind_wrong(
        call->lua, name,
        "a wrap predicate speaks of a whole loop, and can only be joined, assumed or proved");
  return e;
}

const Expr *bind_refuse_pointer(const Call *call, const Expr *e, const char *name) {
  if (e->type.pointer)
    bind_wrong(call->lua, name, "%s is a pointer; make it an integer with ptrtoint",
               bind_push_text(call, e));
  return e;
}

const Expr *bind_require_before(const Call *call, const Expr *e, const Loop *loop,
                                const char *name) {
  if (expr_precedes(e, loop))
    return e;
  const char *text = bind_push_text(call, e);
  bind_wrong(call->lua, name,
             "%s has no value before the loop %s starts; use a value from outside it, and declare "
             "outer loops first",
             text, lua_pushlstring(call->lua, loop->name.bytes, loop->name.length));
}

static const Expr *check_selector(const Call *call, const Expr *condition, const char *name) {
  if (condition->kind > EXPR_NO_WRAP && condition->size > LARGEST_SELECT_CONDITION)
    bind_wrong(call->lua, name, "a joined condition that chooses a value has at most %d nodes",
               LARGEST_SELECT_CONDITION);
  return bind_refuse_wrap_predicate(call, condition, name);
}

const Expr *bind_check_selector(const Call *call, int index, const char *name) {
  return check_selector(call, bind_check_condition(call, index, name), name);
}

static const Expr *as_value(const Call *call, const Expr *e, const char *name) {
  Context *ctx = call->ctx;
  if (!kind_is_condition(e->kind))
    return e;
  return expr_select(ctx, check_selector(call, e, name), condition_constant(ctx, true),
                     condition_constant(ctx, false));
}

const Expr *bind_check_value(const Call *call, int index, const char *name) {
  return as_value(call, bind_check_expr(call, index, name), name);
}

const Expr *bind_check_like(const Call *call, int index, const char *name, uint32_t width) {
  int type = lua_type(call->lua, index);
  if (type == LUA_TNUMBER || type == LUA_TSTRING || type == LUA_TBOOLEAN)
    return expr_constant(call->ctx, bind_check_int(call, index, name, width));
  const Expr *e = bind_check_value(call, index, name);
  if (e->type.width != width)
    bind_wrong(call->lua, name, "%s has %d bits where %d are needed; convert with %s",
               bind_push_text(call, e), (int)e->type.width, (int)width,
               e->type.width < width ? "zext or sext" : "trunc, or extend the other side");
  return e;
}

const Expr *bind_check_iteration(const Call *call, int index, const char *name) {
  if (lua_isstring(call->lua, index))
    return expr_constant(call->ctx, bind_check_natural(call, index, name));
  return bind_refuse_pointer(call, bind_check_value(call, index, name), name);
}

const Expr *bind_check_replacement(const Call *call, int index, const char *name,
                                   const Expr *original) {
  if (kind_is_condition(original->kind))
    return bind_check_condition(call, index, name);
  const Expr *e = bind_check_like(call, index, name, original->type.width);
  if (!type_equal(e->type, original->type))
    bind_wrong(call->lua, name, "%s cannot stand for a value of type %s", bind_push_text(call, e),
               bind_push_type(call, original->type));
  return e;
}

const Expr *bind_check_condition(const Call *call, int index, const char *name) {
  Context *ctx = call->ctx;
  if (lua_isboolean(call->lua, index))
    bind_wrong(call->lua, name,
               "== and ~= give booleans, and no conditions; write a:eq(b) or a:ne(b), or "
               "ctx:constant(true)");
  const Expr *e = bind_check_expr(call, index, name);
  if (!type_equal(e->type, integer_type(1)))
    bind_wrong(call->lua, name, "%s is no condition; compare it, as in e:ne(0)",
               bind_push_text(call, e));
  if (kind_is_condition(e->kind) || expr_is_constant(e))
    return e;
  return condition_compare(ctx, CMP_NE, e, condition_constant(ctx, false));
}

ExprList bind_check_conditions(const Call *call, int index, const char *name) {
  lua_State *lua = call->lua;
  ExprList list = {0};
  if (index && !lua_istable(lua, index)) {
    list_push(call->ctx, &list, bind_check_condition(call, index, name));
  } else if (index) {
    bind_check_list(lua, index, name, "");
    for (lua_Unsigned i = 1; i <= lua_rawlen(lua, index); i++) {
      lua_rawgeti(lua, index, (lua_Integer)i);
      list_push(call->ctx, &list, bind_check_condition(call, lua_gettop(lua), name));
      lua_pop(lua, 1);
    }
  }
  return list;
}

ExprList bind_check_predicates(const Call *call, int index) {
  ExprList given = bind_check_conditions(call, index, "predicates");
  ExprList parts = {0};
  ExprList predicates = {0};
  for (uint32_t i = 0; i < given.count; i++)
    condition_parts(call->ctx, given.items[i], &parts);
  for (uint32_t i = 0; i < parts.count; i++) {
    if (parts.items[i]->kind != EXPR_COMPARE && parts.items[i]->kind != EXPR_NO_WRAP)
      bind_wrong(call->lua, "predicates", "%s is neither a comparison nor a wrap predicate",
                 bind_push_text(call, parts.items[i]));
    predicates_add(call->ctx, &predicates, parts.items[i]);
  }
  return predicates;
}
