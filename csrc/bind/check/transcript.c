/* Filling a list of claims from a report. What does not fit the function gives nil. */
#include "bind/check/claims.h"

static int push_node(lua_State *lua, Claims *claims, const Expr *e) {
  if (!e)
    return 0;
  VECTOR_PUSH(&claims->arena, &claims->nodes, e);
  lua_pushinteger(lua, claims->nodes.count);
  return 1;
}

static const Expr *check_node(lua_State *lua, const Claims *claims, int index) {
  lua_Integer place = lua_tointeger(lua, index);
  luaL_argcheck(lua, place >= 1 && place <= claims->nodes.count, 2, "no such node");
  return claims->nodes.items[place - 1];
}

/* The items of the table on top of the stack. */
static ExprList check_nodes(lua_State *lua, Claims *claims) {
  ExprList list = {0};
  for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
    const Expr *e = check_node(lua, claims, -1);
    VECTOR_PUSH(&claims->arena, &list, e);
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  return list;
}

/* The fields of the second argument. A string that is absent is empty. */
static Slice text_field(lua_State *lua, const char *key) {
  Slice text = {"", 0};
  if (lua_getfield(lua, 2, key) == LUA_TSTRING)
    text.bytes = lua_tolstring(lua, -1, &text.length);
  lua_pop(lua, 1);
  return text;
}

static uint32_t number_field(lua_State *lua, const char *key) {
  lua_getfield(lua, 2, key);
  uint32_t number = (uint32_t)lua_tointeger(lua, -1);
  lua_pop(lua, 1);
  return number;
}

static int find_name(lua_State *lua) {
  Claims *claims = bind_check_claims(lua, 1);
  const IrValue *value = transcript_find(&claims->transcript, bind_check_slice(lua, 2));
  if (!value)
    return 0;
  bind_push_slice(lua, value->type->name);
  lua_pushinteger(lua, analysis_type(value->type).width);
  return 2;
}

static const IrLoop *loop_field(lua_State *lua, const IrFunction *function) {
  const IrBlock *header = ir_find_block(function, text_field(lua, "loop"));
  return header && header->loop && header->loop->header == header ? header->loop : NULL;
}

static Comparison comparison_named(Slice name) {
  static const Comparison ALL[] = {CMP_NE,  CMP_ULT, CMP_ULE, CMP_UGT, CMP_UGE,
                                   CMP_SLT, CMP_SLE, CMP_SGT, CMP_SGE};
  for (size_t i = 0; i < COUNT_OF(ALL); i++)
    if (slice_equal(name, slice_of(comparison_name(ALL[i]))))
      return ALL[i];
  return CMP_EQ;
}

static int make_node(lua_State *lua) {
#define KIND_TEXT(NAME, text) text,
  static const char *const KINDS[] = {EXPR_KINDS(KIND_TEXT) NULL};
#undef KIND_TEXT
  Claims *claims = bind_check_claims(lua, 1);
  Transcript *transcript = &claims->transcript;
  luaL_checktype(lua, 2, LUA_TTABLE);
  Kind kind = (Kind)luaL_checkoption(lua, 3, NULL, KINDS);
  uint32_t width = number_field(lua, "width");
  luaL_argcheck(lua, width >= 1 && width <= INT_WIDTH_LIMIT, 2, "no such width");
  lua_settop(lua, 2);
  ExprList operands = check_nodes(lua, claims);
  if (!operands.count)
    return push_node(lua, claims,
                     transcript_leaf(transcript, kind, width, text_field(lua, "text")));
  const IrLoop *loop = kind_is_recurrence(kind) ? loop_field(lua, transcript->function) : NULL;
  Draft draft = {.kind = kind,
                 .type = integer_type(width),
                 .flags = number_field(lua, "flags") & (FLAGS_BOTH | FLAG_NW),
                 .use_flags = number_field(lua, "use_flags") & FLAGS_BOTH,
                 .comparison = kind == EXPR_COMPARE ? comparison_named(text_field(lua, "text")) : 0,
                 .loop = loop ? transcript_loop(transcript, loop) : NULL,
                 .count = operands.count,
                 .operands = operands.items};
  return push_node(lua, claims, transcript_node(transcript, draft));
}

/* By its name or, where the block has none, by its place among the loop's. */
static const IrBlock *exit_field(lua_State *lua, const IrLoop *loop) {
  Slice name = text_field(lua, "exit");
  const IrBlock *named = ir_find_block(loop->header->function, name);
  uint32_t place = number_field(lua, "exit_number");
  for (uint32_t i = 0; i < loop->exiting.count; i++)
    if (name.length ? loop->exiting.items[i] == named : i + 1 == place)
      return loop->exiting.items[i];
  return NULL;
}

static int add_claim(lua_State *lua) {
#define KIND_TEXT(NAME, text) text,
  static const char *const KINDS[] = {ASSERTION_KINDS(KIND_TEXT) NULL};
#undef KIND_TEXT
  Claims *claims = bind_check_claims(lua, 1);
  Assertions *assertions = &claims->assertions;
  luaL_argcheck(lua, assertions->ctx == &claims->transcript.ctx, 1, "it is an analysis's");
  luaL_checktype(lua, 2, LUA_TTABLE);
  Assertion assertion = {.kind = (AssertionKind)luaL_checkoption(lua, 3, NULL, KINDS),
                         .value = ir_find_value(assertions->function, text_field(lua, "value")),
                         .loop = loop_field(lua, assertions->function)};
  lua_settop(lua, 2);
  ExprList nodes = check_nodes(lua, claims);
  if (assertion.loop && number_field(lua, "exit_number")) {
    assertion.block = exit_field(lua, assertion.loop);
    if (!assertion.block)
      return 0;
  }
  if (!transcript_complete(&claims->transcript, &assertion, nodes))
    return 0;
  VECTOR_PUSH(assertions->arena, &assertions->list, assertion);
  lua_pushinteger(lua, assertions->list.count);
  return 1;
}

void bind_open_transcript(lua_State *lua) {
  static const luaL_Reg METHODS[] = {
      {"find", find_name}, {"node", make_node}, {"add", add_claim}, {0}};
  bind_add_methods(lua, CLAIMS_CLASS, METHODS);
}
