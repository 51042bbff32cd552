/* The folding constructors. Each is a method of contexts, which takes its operands one by one or
 * in a table with options, and of expressions, where the expression is the first operand. */
#include "bind/call.h"

/* Operations that are no kinds. */
enum { BUILD_SUB = EXPR_ANY_SEQ + 1, BUILD_UREM, BUILD_UDIV_UP };

/* Where a call has its operands. */
typedef struct Source {
  int table; /* its stack index, or 0 if they are on the stack */
  int first, count;
  int flags; /* the stack index, or 0 */
} Source;

static bool is_flags(lua_State *lua, int index) {
  if (lua_type(lua, index) != LUA_TSTRING)
    return false;
  char first = *lua_tostring(lua, index);
  return first == 'n' || first == '<';
}

static Source find_operands(const Call *call, const char *keys, bool takes_flags) {
  lua_State *lua = call->lua;
  int first = call->self->class_name == EXPR_CLASS ? 1 : 2;
  int last = lua_gettop(lua);
  if (first == 2 && last == 2 && lua_istable(lua, 2)) {
    bind_check_list(lua, 2, "operands", keys);
    return (Source){2, 1, (int)lua_rawlen(lua, 2), bind_option(lua, 2, "flags")};
  }
  int flags = takes_flags && is_flags(lua, last) ? last-- : 0;
  return (Source){0, first, last - first + 1, flags};
}

static int push_operand(lua_State *lua, Source source, int i) {
  if (source.table)
    lua_rawgeti(lua, source.table, source.first + i);
  else
    lua_pushvalue(lua, source.first + i);
  return lua_gettop(lua);
}

/* That of the option `type`, or of the first operand that is an expression. */
static uint32_t common_width(const Call *call, Source source) {
  int type = bind_option(call->lua, source.table, "type");
  uint32_t width = type ? bind_check_type(call, type, "type").width : 0;
  for (int i = 0; i < source.count && !width; i++) {
    int index = push_operand(call->lua, source, i);
    if (!lua_isstring(call->lua, index) && !lua_isboolean(call->lua, index))
      width = bind_check_expr(call, index, "operands")->type.width;
    lua_pop(call->lua, 1);
  }
  if (!width)
    bind_wrong(call->lua, "type",
               "every operand is a number; give them in a table with a type, as in {1, 2, type = "
               "\"i32\"}");
  return width;
}

static ExprList check_operands(const Call *call, Source source, bool conditions) {
  if (source.count < 1 && !conditions)
    bind_wrong(call->lua, "operands", "there are none");
  uint32_t width = conditions ? 1 : common_width(call, source);
  ExprList list = {0};
  for (int i = 0; i < source.count; i++) {
    int index = push_operand(call->lua, source, i);
    list_push(call->ctx, &list,
              conditions ? bind_check_condition(call, index, "operands")
                         : bind_check_like(call, index, "operands", width));
    lua_pop(call->lua, 1);
  }
  return list;
}

static void require_one_type(const Call *call, const Expr *const *operands, uint32_t count) {
  for (uint32_t i = 1; i < count; i++)
    if (!type_equal(operands[i]->type, operands[0]->type))
      bind_wrong(call->lua, "operands", "%s and %s do not mix; convert pointers with ptrtoint",
                 bind_push_type(call, operands[0]->type), bind_push_type(call, operands[i]->type));
}

static void check_pointers(const Call *call, int operation, const Expr *const *operands,
                           uint32_t count) {
  if ((operation >= EXPR_UMAX && operation <= EXPR_UMIN_SEQ) ||
      (operation == BUILD_SUB && operands[1]->type.pointer)) {
    require_one_type(call, operands, count);
    return;
  }
  bool may_point = operation == EXPR_ADD || operation == BUILD_SUB || operation == EXPR_REC;
  for (uint32_t i = 0; i < count; i++) {
    if (!may_point)
      bind_refuse_pointer(call, operands[i], "operands");
    may_point = may_point && operation == EXPR_ADD && !operands[i]->type.pointer;
  }
}

static const Expr *fold_operation(const Call *call, int operation, const Expr *const *operands,
                                  uint32_t count, Flags flags) {
  Context *ctx = call->ctx;
  bool binary = operation == EXPR_UDIV || operation == EXPR_POW || operation >= BUILD_SUB;
  if (binary && count != 2)
    bind_wrong(call->lua, "operands", "two are needed, and there are %d", (int)count);
  check_pointers(call, operation, operands, count);
  switch (operation) {
  case EXPR_ADD: return expr_sum(ctx, operands, count, flags);
  case EXPR_MUL: return expr_product(ctx, operands, count, flags);
  case EXPR_UDIV: return expr_udiv(ctx, operands[0], operands[1]);
  case EXPR_POW: return expr_pow(ctx, operands[0], operands[1]);
  case BUILD_SUB: return expr_sub(ctx, operands[0], operands[1], flags);
  case BUILD_UREM: return expr_urem(ctx, operands[0], operands[1]);
  case BUILD_UDIV_UP: return expr_udiv_up(ctx, operands[0], operands[1]);
  default: return expr_extremum(ctx, (Kind)operation, operands, count);
  }
}

static Call enter_builder(lua_State *lua) {
  const Handle *self = bind_to_handle(lua, 1);
  return bind_enter(lua, 1, self && self->class_name == EXPR_CLASS ? EXPR_CLASS : CONTEXT_CLASS);
}

static int build_operation(lua_State *lua) {
  Call call = enter_builder(lua);
  int operation = bind_variant(lua);
  bool takes_flags = operation == EXPR_ADD || operation == EXPR_MUL || operation == BUILD_SUB;
  Source source = find_operands(&call, takes_flags ? "type flags" : "type", takes_flags);
  Flags flags = bind_check_flags(lua, source.flags, FLAGS_BOTH);
  ExprList operands = check_operands(&call, source, false);
  return bind_push_expr(&call,
                        fold_operation(&call, operation, operands.items, operands.count, flags));
}

static int apply_operator(lua_State *lua) {
  Call call = bind_enter_operator(lua);
  uint32_t width = ((const Expr *)call.self->target)->type.width;
  const Expr *operands[] = {bind_check_like(&call, 1, "left", width),
                            bind_check_like(&call, 2, "right", width)};
  return bind_push_expr(&call, fold_operation(&call, bind_variant(lua), operands, 2, 0));
}

static int build_connective(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  ExprList parts = check_operands(&call, find_operands(&call, "", false), true);
  return bind_push_expr(&call,
                        condition_join(call.ctx, bind_variant(lua), parts.items, parts.count));
}

static int build_recurrence(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  Kind kind = bind_variant(lua);
  lua_settop(lua, 2);
  Source source = find_operands(&call, kind == EXPR_REC ? "loop type flags" : "loop type", false);
  int index = bind_option(lua, source.table, "loop");
  if (!index)
    bind_wrong(lua, "loop", "write the operands in a table with their loop: {0, 1, loop = L}");
  const Loop *loop = bind_check_loop(&call, index, "loop");
  Flags flags = bind_check_flags(lua, source.flags, FLAGS_BOTH | FLAG_NW);
  ExprList list = check_operands(&call, source, false);
  if (kind == EXPR_GEOMETRIC && list.count != 2)
    bind_wrong(lua, "operands", "a start and a ratio are needed");
  check_pointers(&call, kind, list.items, list.count);
  /* {a,+,{b,+,c}} is {a,+,b,+,c}. */
  const Expr *last = list.items[list.count - 1];
  if (kind == EXPR_REC && list.count > 1 && last->kind == EXPR_REC && last->loop == loop) {
    list.count--;
    list_append(call.ctx, &list, last->operands, last->count);
    flags = 0;
  }
  for (uint32_t i = 0; i < list.count; i++)
    bind_require_before(&call, list.items[i], loop, "operands");
  return bind_push_expr(&call, kind == EXPR_REC
                                   ? expr_rec(call.ctx, list.items, list.count, loop, flags)
                                   : expr_geometric(call.ctx, list.items[0], last, loop));
}

static int build_select(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  lua_settop(lua, 5);
  const Expr *condition = bind_check_selector(&call, 2, "condition");
  if (lua_isnil(lua, 5) && lua_isstring(lua, 3) && lua_isstring(lua, 4))
    bind_wrong(lua, "type", "both sides are numbers, so a type must follow them");
  uint32_t width = lua_isnil(lua, 5) ? common_width(&call, (Source){0, 3, 2, 0})
                                     : bind_check_type(&call, 5, "type").width;
  const Expr *sides[] = {bind_check_like(&call, 3, "if_true", width),
                         bind_check_like(&call, 4, "if_false", width)};
  require_one_type(&call, sides, 2);
  return bind_push_expr(&call, expr_select(call.ctx, condition, sides[0], sides[1]));
}

static int build_constant(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  bool is_truth = lua_isboolean(lua, 2) && lua_isnoneornil(lua, 3);
  uint32_t width = is_truth ? 1 : bind_check_width(&call, 3, "type");
  return bind_push_expr(&call, expr_constant(call.ctx, bind_check_int(&call, 2, "value", width)));
}

static int build_vscale(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  return bind_push_expr(&call, expr_vscale(call.ctx, bind_check_width(&call, 2, "type")));
}

static void add_to_contexts(lua_State *lua, const char *name, lua_CFunction function, int variant) {
  bind_add_variant(lua, CONTEXT_CLASS, name, function, variant);
  bind_add_variant(lua, ANALYSIS_CLASS, name, function, variant);
}

void bind_open_build(lua_State *lua) {
  static const struct {
    int operation;
    const char *name, *metamethod;
  } OPERATIONS[] = {{EXPR_ADD, "add", "__add"},       {BUILD_SUB, "sub", "__sub"},
                    {EXPR_MUL, "mul", "__mul"},       {EXPR_UDIV, "udiv", "__idiv"},
                    {BUILD_UREM, "urem", "__mod"},    {EXPR_POW, "pow", "__pow"},
                    {BUILD_UDIV_UP, "udiv_up", NULL}, {EXPR_UMIN_SEQ, "umin_seq", NULL},
                    {EXPR_UMAX, "umax", NULL},        {EXPR_SMAX, "smax", NULL},
                    {EXPR_UMIN, "umin", NULL},        {EXPR_SMIN, "smin", NULL}};
  for (size_t i = 0; i < COUNT_OF(OPERATIONS); i++) {
    int operation = OPERATIONS[i].operation;
    add_to_contexts(lua, OPERATIONS[i].name, build_operation, operation);
    bind_add_variant(lua, EXPR_CLASS, OPERATIONS[i].name, build_operation, operation);
    if (OPERATIONS[i].metamethod)
      bind_add_variant(lua, EXPR_CLASS, OPERATIONS[i].metamethod, apply_operator, operation);
  }
  for (Kind kind = EXPR_ALL; kind <= EXPR_ANY_SEQ; kind++)
    add_to_contexts(lua, kind_name(kind), build_connective, kind);
  add_to_contexts(lua, "rec", build_recurrence, EXPR_REC);
  add_to_contexts(lua, "geometric", build_recurrence, EXPR_GEOMETRIC);
  static const luaL_Reg METHODS[] = {
      {"select", build_select}, {"constant", build_constant}, {"vscale", build_vscale}, {0}};
  bind_add_context_methods(lua, METHODS);
}
