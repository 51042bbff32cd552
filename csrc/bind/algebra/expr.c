/* scev.Expr: looking at an expression. */
#include "bind/call.h"

// clang-format off
#define EXPR_FIELDS(X) \
  X(KIND, "kind") X(TYPE, "type") X(WIDTH, "width") X(SIZE, "size") X(OPERANDS, "operands") \
  X(FLAGS, "flags") X(USE_FLAGS, "use_flags") X(LOOP, "loop") X(START, "start") X(STEP, "step") \
  X(RATIO, "ratio") X(DEGREE, "degree") X(VALUE, "value") X(UNSIGNED, "unsigned") X(NAME, "name") \
  X(COMPARISON, "comparison") X(DEFINITION, "definition")
#define X(name, text) FIELD_##name,
typedef enum Field { EXPR_FIELDS(X) } Field;
#undef X
// clang-format on

static int push_integer(lua_State *lua, uint32_t number) {
  lua_pushinteger(lua, number);
  return 1;
}

static int push_word(lua_State *lua, const char *word) {
  lua_pushstring(lua, word);
  return 1;
}

static int push_node_flags(lua_State *lua, const Expr *e) {
  if (e->kind != EXPR_NO_WRAP)
    return bind_push_flags(lua, e->flags);
  lua_newtable(lua);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    if (e->flags & flag_of(sign)) {
      lua_pushboolean(lua, true);
      lua_setfield(lua, -2, sign == SIGNED ? "nssw" : "nusw");
    }
  }
  return 1;
}

static int push_symbol_field(const Call *call, const Symbol *symbol, Field field) {
  const IrValue *origin = symbol->origin;
  if (field == FIELD_LOOP)
    return bind_push_loop(call, symbol->loop);
  if (field == FIELD_DEFINITION)
    return bind_push_place(call, origin && ir_is_local(origin) ? origin : NULL);
  if (field == FIELD_NAME)
    bind_push_slice(call->lua, symbol->name);
  return field == FIELD_NAME;
}

static int push_recurrence_field(const Call *call, const Expr *e, Field field) {
  bool adds = e->kind == EXPR_REC;
  switch (field) {
  case FIELD_LOOP: return bind_push_loop(call, e->loop);
  case FIELD_START: return bind_push_expr(call, e->operands[0]);
  case FIELD_STEP: return adds ? bind_push_expr(call, rec_step(call->ctx, e)) : 0;
  case FIELD_RATIO: return adds ? 0 : bind_push_expr(call, e->operands[1]);
  case FIELD_DEGREE: return adds ? push_integer(call->lua, e->count - 1) : 0;
  default: return 0;
  }
}

static int get_field(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *e = call.self->target;
  Field field = bind_variant(lua);
  switch (field) {
  case FIELD_KIND: return push_word(lua, kind_name(e->kind));
  case FIELD_TYPE: return bind_push_type(&call, e->type) != NULL;
  case FIELD_WIDTH: return push_integer(lua, e->type.width);
  case FIELD_SIZE: return push_integer(lua, e->size);
  case FIELD_OPERANDS: return bind_push_exprs(&call, e->operands, e->count);
  case FIELD_FLAGS: return push_node_flags(lua, e);
  case FIELD_USE_FLAGS: return bind_push_flags(lua, e->use_flags);
  case FIELD_COMPARISON:
    return e->kind == EXPR_COMPARE ? push_word(lua, comparison_name(e->comparison)) : 0;
  case FIELD_VALUE:
  case FIELD_UNSIGNED: {
    Sign sign = field == FIELD_VALUE && e->type.width > 1 ? SIGNED : UNSIGNED;
    return expr_is_constant(e) ? bind_push_int(&call, e->value, sign) : 0;
  }
  default:
    if (e->kind == EXPR_SYMBOL)
      return push_symbol_field(&call, e->symbol, field);
    return kind_is_recurrence(e->kind) ? push_recurrence_field(&call, e, field) : 0;
  }
}

static int describe(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  bind_push_text(&call, call.self->target);
  return 1;
}

static int describe_as_predicate(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  Text text = {.arena = &call.ctx->scratch};
  predicate_print(call.ctx, &text, bind_check_condition(&call, 1, "self"));
  bind_push_slice(lua, text_contents(&text));
  return 1;
}

static int concatenate(lua_State *lua) {
  for (int side = 1; side <= 2; side++) {
    if (!lua_isstring(lua, side) && !bind_to_handle(lua, side))
      bind_wrong(lua, side == 1 ? "left" : "right", "cannot concatenate %s",
                 bind_type_name(lua, side));
  }
  luaL_tolstring(lua, 1, NULL);
  luaL_tolstring(lua, 2, NULL);
  lua_concat(lua, 2);
  return 1;
}

/* One that a finaliser has revived is no longer in the cache, and may have a twin. */
static int equal(lua_State *lua) {
  const Handle *a = bind_to_handle(lua, 1);
  const Handle *b = bind_to_handle(lua, 2);
  lua_pushboolean(lua, a && b && a->class_name == b->class_name && a->owner == b->owner &&
                           a->target == b->target);
  return 1;
}

static int canonical(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  return bind_push_expr(&call, ((const Expr *)call.self->target)->canonical);
}

static int has_flags(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *e = call.self->target;
  Flags held = e->kind == EXPR_NO_WRAP ? 0 : e->flags | e->use_flags;
  lua_pushboolean(lua, !(bind_check_flags(lua, 2, FLAGS_BOTH | FLAG_NW) & ~held));
  return 1;
}

static int range(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  Sign sign = bind_check_reading(lua, 2);
  return bind_push_range(&call, expr_range(call.ctx, bind_check_value(&call, 1, "self"), sign),
                         sign);
}

static int range_text(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  Sign sign = bind_check_reading(lua, 2);
  Range arc = expr_range(call.ctx, bind_check_value(&call, 1, "self"), sign);
  Text text = {.arena = &call.ctx->scratch};
  range_print(&text, range_keep(&call.ctx->scratch, arc));
  bind_push_slice(lua, text_contents(&text));
  return 1;
}

static int multiple(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  return bind_push_int(&call, expr_multiple(call.ctx, bind_check_value(&call, 1, "self")),
                       UNSIGNED);
}

static int pointer_base(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *e = call.self->target;
  return bind_push_expr(&call, e->type.pointer ? expr_pointer_base(e) : NULL);
}

static int disposition(lua_State *lua) {
  static const char *const NAMES[] = {"invariant", "computable", "variant"};
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Loop *loop = bind_check_loop(&call, 2, "loop");
  return push_word(lua, NAMES[expr_disposition(call.ctx, call.self->target, loop)]);
}

static int contains(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *part = bind_check_expr(&call, 2, "part");
  lua_pushboolean(lua, expr_contains(call.ctx, call.self->target, part));
  return 1;
}

static int as_remainder(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  Division division;
  if (!expr_match_remainder(call.ctx, call.self->target, &division))
    return bind_push_expr(&call, NULL);
  bind_push_expr(&call, division.dividend);
  bind_push_expr(&call, division.divisor);
  return 2;
}

static int difference(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *a = bind_check_value(&call, 1, "self");
  const Expr *b = bind_check_like(&call, 2, "other", a->type.width);
  Int value;
  if (expr_constant_difference(call.ctx, a, b, &value))
    return bind_push_int(&call, value, SIGNED);
  const Expr *folded = expr_sub(call.ctx, expr_address(call.ctx, a), expr_address(call.ctx, b), 0);
  return expr_is_constant(folded) ? bind_push_int(&call, folded->value, SIGNED)
                                  : bind_push_expr(&call, NULL);
}

static int implies(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *known = bind_check_condition(&call, 1, "self");
  lua_pushboolean(lua, condition_implies(call.ctx, known, bind_check_condition(&call, 2, "other")));
  return 1;
}

void bind_open_expr(lua_State *lua) {
  static const luaL_Reg METHODS[] = {{"canonical", canonical},
                                     {"has", has_flags},
                                     {"range", range},
                                     {"range_text", range_text},
                                     {"multiple", multiple},
                                     {"base", pointer_base},
                                     {"disposition", disposition},
                                     {"contains", contains},
                                     {"as_remainder", as_remainder},
                                     {"difference", difference},
                                     {"implies", implies},
                                     {"predicate_text", describe_as_predicate},
                                     {"__tostring", describe},
                                     {0}};
  static const luaL_Reg SHARED[] = {{"__concat", concatenate}, {"__eq", equal}, {0}};
#define X(name, text) text,
  static const char *const FIELDS[] = {EXPR_FIELDS(X)};
#undef X
  bind_add_methods(lua, EXPR_CLASS, METHODS);
  bind_add_methods(lua, EXPR_CLASS, SHARED);
  bind_add_methods(lua, LOOP_CLASS, SHARED);
  bind_add_methods(lua, COUNT_CLASS, (const luaL_Reg[]){{"__concat", concatenate}, {0}});
  bind_add_field_variants(lua, EXPR_CLASS, FIELDS, COUNT_OF(FIELDS), get_field);
}
