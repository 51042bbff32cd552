/* What builds on one expression: casts, shifts, comparisons, connectives and flags. */
#include "bind/call.h"
#include "expr/signed.h"

enum { CAST_RESIZE = EXPR_ANY_SEQ + 1, CAST_ANY_EXTEND };
enum { SHIFT_LEFT, SHIFT_RIGHT, SHIFT_ARITHMETIC };

static const Expr *check_integer(const Call *call, int index, const char *name) {
  return bind_refuse_pointer(call, bind_check_value(call, index, name), name);
}

static int cast(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  int kind = bind_variant(lua);
  const Expr *e = check_integer(&call, 1, "self");
  uint32_t width = bind_check_width(&call, 2, "type");
  if (kind != CAST_RESIZE && (kind == EXPR_TRUNC ? width > e->type.width : width < e->type.width))
    bind_wrong(lua, "type", "i%d is %s than i%d; use %s, or resize", (int)width,
               kind == EXPR_TRUNC ? "wider" : "narrower", (int)e->type.width,
               kind == EXPR_TRUNC ? "zext or sext" : "trunc");
  if (kind == CAST_ANY_EXTEND)
    return bind_push_expr(&call, width == e->type.width ? e : expr_any_extend(call.ctx, e, width));
  Sign sign = kind == CAST_RESIZE ? bind_check_reading(lua, 3) : kind_sign(kind);
  return bind_push_expr(&call, expr_resize(call.ctx, e, width, sign));
}

static int cast_pointer(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *e = call.self->target;
  if (!e->type.pointer)
    bind_wrong(lua, "self", "%s is no pointer", bind_push_text(&call, e));
  return bind_push_expr(&call, expr_pointer_cast(call.ctx, bind_variant(lua), e));
}

static int bit_function(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *e = check_integer(&call, 1, "self");
  return bind_push_expr(&call, expr_bit_function(call.ctx, bind_variant(lua), e));
}

static int negate(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  return bind_push_expr(&call, expr_negate(call.ctx, check_integer(&call, 1, "self")));
}

static int complement(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *e = bind_refuse_wrap_predicate(&call, call.self->target, "self");
  if (kind_is_condition(e->kind))
    return bind_push_expr(&call, condition_not(call.ctx, e));
  return bind_push_expr(&call, expr_not(call.ctx, check_integer(&call, 1, "self")));
}

static const Expr *check_side(const Call *call, int index) {
  const char *name = index == 1 ? "left" : "right";
  uint32_t width = ((const Expr *)call->self->target)->type.width;
  return bind_refuse_pointer(call, bind_check_like(call, index, name, width), name);
}

static int shift(lua_State *lua) {
  Call call = bind_enter_operator(lua);
  Context *ctx = call.ctx;
  int direction = bind_variant(lua);
  const Expr *e = check_side(&call, 1);
  const Expr *amount = check_side(&call, 2);
  uint32_t width = e->type.width;
  uint32_t bits = expr_is_constant(amount) ? (uint32_t)int_clamped(amount->value, width) : 0;
  if (bits == width || (direction == SHIFT_ARITHMETIC && !expr_is_constant(amount)))
    bind_wrong(lua, "right", "the amount must be a constant from 0 to %d", (int)width - 1);
  const Expr *power = expr_is_constant(amount)
                          ? expr_constant(ctx, int_power_of_two(&ctx->scratch, width, bits))
                          : expr_pow(ctx, expr_integer(ctx, width, 2), amount);
  if (direction == SHIFT_ARITHMETIC)
    return bind_push_expr(&call, expr_ashr(ctx, e, amount));
  return bind_push_expr(&call, direction == SHIFT_LEFT ? expr_mul(ctx, e, power, 0)
                                                       : expr_udiv(ctx, e, power));
}

static int divide_signed(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *a = check_integer(&call, 1, "self");
  const Expr *b =
      bind_refuse_pointer(&call, bind_check_like(&call, 2, "divisor", a->type.width), "divisor");
  return bind_push_expr(
      &call, (bind_variant(lua) == SIGNED_QUOTIENT ? expr_sdiv : expr_srem)(call.ctx, a, b));
}

static int as_signed_division(lua_State *lua) {
  static const char *const NAMES[] = {
      [SIGNED_QUOTIENT] = "sdiv", [SIGNED_REMAINDER] = "srem", [SIGNED_SHIFT] = "ashr"};
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *e = call.self->target;
  SignedDivision division = expr_match_signed(call.ctx, e);
  if (!division.op || !type_equal(division.dividend->type, e->type) ||
      (division.op != SIGNED_SHIFT && !expr_is_non_negative(call.ctx, division.divisor)))
    return bind_push_expr(&call, NULL);
  lua_pushstring(lua, NAMES[division.op]);
  bind_push_expr(&call, division.dividend);
  bind_push_expr(&call, division.op == SIGNED_SHIFT
                            ? expr_like(call.ctx, e, int_trailing_zeros(division.divisor->value))
                            : division.divisor);
  return 3;
}

static int unfold(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  return bind_push_expr(&call, expr_unfold(call.ctx, call.self->target, NULL));
}

/* A run of ones keeps the remainder of a quotient, in its place. */
static const Expr *masked(const Call *call, const Expr *e, const Expr *mask) {
  Context *ctx = call->ctx;
  uint32_t width = e->type.width;
  if (expr_is_zero(mask))
    return mask;
  uint32_t low = expr_is_constant(mask) ? int_trailing_zeros(mask->value) : 0;
  uint32_t ones = expr_is_constant(mask) ? int_population(mask->value) : 0;
  if (!ones || low + ones + int_leading_zeros(mask->value) != width)
    bind_wrong(call->lua, "right", "& takes conditions, or a constant that is one run of ones");
  const Expr *unit = expr_constant(ctx, int_power_of_two(&ctx->scratch, width, low));
  const Expr *field = expr_resize(ctx, expr_udiv(ctx, e, unit), ones, UNSIGNED);
  return expr_mul(ctx, expr_resize(ctx, field, width, UNSIGNED), unit, 0);
}

static int connect(lua_State *lua) {
  Call call = bind_enter_operator(lua);
  Kind kind = bind_variant(lua);
  if (kind == EXPR_ALL && ((const Expr *)call.self->target)->type.width > 1) {
    const Expr *a = check_side(&call, 1);
    const Expr *b = check_side(&call, 2);
    return bind_push_expr(&call, expr_is_constant(b) ? masked(&call, a, b) : masked(&call, b, a));
  }
  const Expr *parts[] = {bind_check_condition(&call, 1, "left"),
                         bind_check_condition(&call, 2, "right")};
  return bind_push_expr(&call, condition_join(call.ctx, kind, parts, 2));
}

static int compare(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *a = bind_check_value(&call, 1, "self");
  const Expr *b = bind_check_like(&call, 2, "other", a->type.width);
  return bind_push_expr(&call, condition_compare(call.ctx, bind_variant(lua), a, b));
}

static int no_wrap(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *rec = call.self->target;
  if (!expr_is_affine(rec))
    bind_wrong(lua, "self", "%s is no affine recurrence", bind_push_text(&call, rec));
  static const Flags FLAGS[] = {FLAG_NUW, FLAG_NSW};
  Flags flags = 0;
  for (int index = 2; index == 2 || index <= lua_gettop(lua); index++)
    flags |= FLAGS[bind_check_word(lua, index, "flag", "nusw nssw", -1)];
  return bind_push_expr(&call, condition_no_wrap(call.ctx, rec, flags));
}

static int with_use_flags(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  Flags flags = bind_check_flags(lua, 2, FLAGS_BOTH);
  return bind_push_expr(&call, expr_with_use_flags(call.ctx, call.self->target, flags));
}

static int refuse_division(lua_State *lua) {
  return luaL_error(lua, "expressions are integers: use // to divide them, which is unsigned");
}

static int refuse_ordering(lua_State *lua) {
  return luaL_error(lua, "< and <= give booleans and have no reading: build a condition with "
                         "a:slt(b) or a:ult(b), and ask ctx:prove about it");
}

static int refuse_exclusive_or(lua_State *lua) {
  return luaL_error(lua, "no expression is an exclusive or: use a:ne(b) to compare");
}

void bind_open_operators(lua_State *lua) {
  static const struct {
    const char *name;
    lua_CFunction function;
    int variant;
  } VARIANTS[] = {{"trunc", cast, EXPR_TRUNC},
                  {"zext", cast, EXPR_ZEXT},
                  {"sext", cast, EXPR_SEXT},
                  {"resize", cast, CAST_RESIZE},
                  {"any_extend", cast, CAST_ANY_EXTEND},
                  {"ptrtoint", cast_pointer, EXPR_PTRTOINT},
                  {"ptrtoaddr", cast_pointer, EXPR_PTRTOADDR},
                  {"__shl", shift, SHIFT_LEFT},
                  {"__shr", shift, SHIFT_RIGHT},
                  {"ashr", shift, SHIFT_ARITHMETIC},
                  {"sdiv", divide_signed, SIGNED_QUOTIENT},
                  {"srem", divide_signed, SIGNED_REMAINDER},
                  {"__band", connect, EXPR_ALL},
                  {"__bor", connect, EXPR_ANY}};
  static const Comparison COMPARISONS[] = {CMP_EQ,  CMP_NE,  CMP_ULT, CMP_ULE, CMP_UGT,
                                           CMP_UGE, CMP_SLT, CMP_SLE, CMP_SGT, CMP_SGE};
  static const luaL_Reg METHODS[] = {{"as_signed_division", as_signed_division},
                                     {"unfold", unfold},
                                     {"no_wrap", no_wrap},
                                     {"with", with_use_flags},
                                     {"__unm", negate},
                                     {"__bnot", complement},
                                     {"__div", refuse_division},
                                     {"__lt", refuse_ordering},
                                     {"__le", refuse_ordering},
                                     {"__bxor", refuse_exclusive_or},
                                     {0}};
  bind_add_methods(lua, EXPR_CLASS, METHODS);
  for (size_t i = 0; i < COUNT_OF(VARIANTS); i++)
    bind_add_variant(lua, EXPR_CLASS, VARIANTS[i].name, VARIANTS[i].function, VARIANTS[i].variant);
  for (size_t i = 0; i < COUNT_OF(COMPARISONS); i++)
    bind_add_variant(lua, EXPR_CLASS, comparison_name(COMPARISONS[i]), compare, COMPARISONS[i]);
  for (Kind kind = EXPR_CTPOP; kind <= EXPR_ISQRT; kind++)
    bind_add_variant(lua, EXPR_CLASS, kind_name(kind), bit_function, kind);
}
