/* scev.View: a context with more known. A context answers the same questions, knowing nothing more.
 */
#include "bind/call.h"

/* It holds nodes and no guards, since those of a function last only until it is explained. */
typedef struct View {
  Handle handle; /* whose target is the place's block or loop */
  ViewPlace place;
  const Expr *assumed; /* may be null */
} View;

int bind_push_view(const Call *call, ViewPlace place, const void *target) {
  View *view = bind_push_handle(call, VIEW_CLASS, sizeof(View));
  view->handle.target = target;
  view->place = place;
  return 1;
}

static Call enter_view(lua_State *lua, View *view) {
  const Handle *self = bind_to_handle(lua, 1);
  bool is_view = self && self->class_name == VIEW_CLASS;
  *view = is_view ? *(const View *)self : (View){0};
  return bind_enter(lua, 1, is_view ? VIEW_CLASS : CONTEXT_CLASS);
}

static const Guard *guards_of(const Call *call, const View *view) {
  const Guard *guards = NULL;
  if (view->place == VIEW_START || view->place == VIEW_END) {
    const IrBlock *block = view->handle.target;
    guards = analysis_guards(call->analysis, block, view->place == VIEW_END);
  } else if (view->place != VIEW_ANYWHERE) {
    const LoopFacts *facts = ((const Loop *)view->handle.target)->facts;
    if (facts)
      guards = view->place == VIEW_ENTRY ? facts->on_entry : facts->on_backedge;
  }
  if (!view->assumed)
    return guards;
  return guards_with_test(call->ctx, &call->ctx->scratch, guards, view->assumed, NULL);
}

static Knowledge *knowledge_of(const Call *call, const View *view) {
  return knowledge_where_defined(call->ctx, guards_of(call, view));
}

static int assume(lua_State *lua) {
  View view;
  Call call = enter_view(lua, &view);
  ExprList parts = {0};
  if (view.assumed)
    list_push(call.ctx, &parts, view.assumed);
  for (int index = 2; index == 2 || index <= lua_gettop(lua); index++) {
    ExprList given = bind_check_conditions(&call, index, "condition");
    list_append(call.ctx, &parts, given.items, given.count);
  }
  const Expr *assumed = condition_join(call.ctx, EXPR_ALL_SEQ, parts.items, parts.count);
  bind_push_view(&call, view.place, view.handle.target);
  ((View *)lua_touserdata(lua, -1))->assumed = assumed;
  return 1;
}

/* Guards keep only comparisons, so what else was assumed is tried by implication. */
static bool holds(const Call *call, const View *view, const Expr *condition) {
  if (prove_condition(knowledge_of(call, view), condition))
    return true;
  return view->assumed && view->assumed->kind != EXPR_COMPARE &&
         condition_implies(call->ctx, view->assumed, condition);
}

static int push_verdict(lua_State *lua, bool proved, bool refuted) {
  if (proved || refuted)
    lua_pushboolean(lua, proved);
  else
    lua_pushnil(lua);
  return 1;
}

static int decide(const Call *call, const View *view, const Expr *condition) {
  Context *ctx = call->ctx;
  ExplainMark mark = explain_mark(ctx);
  if (holds(call, view, condition))
    return push_verdict(call->lua, true, false);
  explain_abandon(ctx, mark);
  bool refuted =
      !bind_has_wrap_predicate(call, condition) && holds(call, view, condition_not(ctx, condition));
  if (!refuted)
    explain_abandon(ctx, mark);
  return push_verdict(call->lua, false, refuted);
}

static int prove_or_refute(lua_State *lua) {
  View view;
  Call call = enter_view(lua, &view);
  return decide(&call, &view, bind_check_condition(&call, 2, "condition"));
}

static int proof(lua_State *lua) {
  View view;
  Call call = enter_view(lua, &view);
  const Expr *condition = bind_check_condition(&call, 2, "condition");
  Recorder recorder;
  bind_start_recording(&call, &recorder);
  decide(&call, &view, condition);
  bind_push_recording(&call, &recorder);
  return 2;
}

static int range(lua_State *lua) {
  View view;
  Call call = enter_view(lua, &view);
  const Expr *e = bind_check_value(&call, 2, "e");
  Sign sign = bind_check_reading(lua, 3);
  return bind_push_range(&call, known_range(knowledge_of(&call, &view), e, sign), sign);
}

static int multiple(lua_State *lua) {
  View view;
  Call call = enter_view(lua, &view);
  const Expr *e = bind_check_value(&call, 2, "e");
  return bind_push_int(&call, known_multiple(knowledge_of(&call, &view), e), UNSIGNED);
}

static int simplified(lua_State *lua) {
  View view;
  Call call = enter_view(lua, &view);
  const Expr *e = bind_refuse_wrap_predicate(&call, bind_check_expr(&call, 2, "e"), "e");
  return bind_push_expr(&call, simplify(knowledge_of(&call, &view), e));
}

/* Whether the true results, in a type that holds them all, lie outside the operands' type. */
static bool always_overflows(Arena *arena, Operation operation, Range a, Range b, Sign sign) {
  uint32_t width = a.low.width;
  uint32_t wide = 2 * width + 1;
  Range (*const apply[])(Arena *, Range, Range, Flags, Sign) = {range_add, range_sub, range_mul};
  Range results = apply[operation](arena, range_resize(arena, a, wide, sign),
                                   range_resize(arena, b, wide, sign), 0, SIGNED);
  Range type = range_resize(arena, range_full(arena, width), wide, sign);
  return range_is_empty(range_intersect(arena, results, type, SIGNED));
}

static int overflows(lua_State *lua) {
  View view;
  Call call = enter_view(lua, &view);
  Operation operation = bind_check_word(lua, 2, "operation", "add sub mul", -1);
  uint32_t width = bind_check_expr(&call, lua_isstring(lua, 3) ? 4 : 3, "a")->type.width;
  const Expr *a = expr_address(call.ctx, bind_check_like(&call, 3, "a", width));
  const Expr *b = expr_address(call.ctx, bind_check_like(&call, 4, "b", width));
  Sign sign = bind_check_reading(lua, 5);
  Knowledge *knowledge = knowledge_of(&call, &view);
  bool never = prove_no_overflow(knowledge, operation, a, b, sign);
  bool always =
      !never && always_overflows(&call.ctx->scratch, operation, known_range(knowledge, a, sign),
                                 known_range(knowledge, b, sign), sign);
  return push_verdict(lua, always, never);
}

/* The place's guards, the farthest first, and then what was assumed. */
static ExprList conditions_of(const Call *call, View view) {
  const Expr *assumed = view.assumed;
  view.assumed = NULL;
  ExprList nearest_first = {0};
  ExprList list = {0};
  for (const Guard *guard = guards_of(call, &view); guard; guard = guard->next)
    list_push(call->ctx, &nearest_first, guard->condition);
  while (nearest_first.count)
    list_push(call->ctx, &list, nearest_first.items[--nearest_first.count]);
  if (assumed)
    condition_parts(call->ctx, assumed, &list);
  return list;
}

static int conditions(lua_State *lua) {
  View view;
  Call call = enter_view(lua, &view);
  ExprList list = conditions_of(&call, view);
  return bind_push_exprs(&call, list.items, list.count);
}

static int describe(lua_State *lua) {
  View view;
  Call call = enter_view(lua, &view);
  ExprList list = conditions_of(&call, view);
  Text text = {.arena = bind_push_arena(lua)};
  text_string(&text, list.count ? "assuming " : "assuming nothing");
  for (uint32_t i = 0; i < list.count; i++) {
    text_string(&text, i ? ", " : "");
    expr_print(call.ctx, &text, list.items[i]);
  }
  bind_push_slice(lua, text_contents(&text));
  return 1;
}

void bind_open_view(lua_State *lua) {
  static const luaL_Reg METHODS[] = {{"assume", assume},       {"prove", prove_or_refute},
                                     {"proof", proof},         {"range", range},
                                     {"multiple", multiple},   {"simplify", simplified},
                                     {"overflows", overflows}, {0}};
  static const luaL_Reg FIELDS[] = {{"conditions", conditions}, {0}};
  bind_add_context_methods(lua, METHODS);
  bind_add_methods(lua, VIEW_CLASS, METHODS);
  bind_add_methods(lua, VIEW_CLASS, (const luaL_Reg[]){{"__tostring", describe}, {0}});
  bind_add_fields(lua, VIEW_CLASS, FIELDS);
  bind_add_context_fields(lua, FIELDS);
}
