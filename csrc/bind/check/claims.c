/* Lists of claims: making them, describing them and judging them. */
#include "bind/check/claims.h"

#include "bind/call.h"
#include "memory/promote.h"

/* The analysis is nil where the claims come from a report. */
enum { CLAIMS_FUNCTION = 1, CLAIMS_ANALYSIS, CLAIMS_SLOTS = CLAIMS_ANALYSIS };

Claims *bind_check_claims(lua_State *lua, int argument) {
  Claims *claims = luaL_checkudata(lua, argument, CLAIMS_CLASS);
  luaL_argcheck(lua, claims->assertions.function, argument, "the list is closed");
  int top = lua_gettop(lua);
  lua_getiuservalue(lua, argument, CLAIMS_FUNCTION);
  bind_check_function(lua, top + 1);
  if (lua_getiuservalue(lua, argument, CLAIMS_ANALYSIS) != LUA_TNIL)
    bind_enter(lua, top + 2, ANALYSIS_CLASS);
  lua_settop(lua, top);
  return claims;
}

static Claims *push_claims(lua_State *lua, int index) {
  const IrFunction *function = bind_check_function(lua, index);
  Host *host = bind_host(lua);
  Claims *claims = lua_newuserdatauv(lua, sizeof(Claims), CLAIMS_SLOTS);
  *claims = (Claims){.arena.host = host};
  transcript_open(&claims->transcript, host, function);
  claims->assertions = (Assertions){&claims->arena, &claims->transcript.ctx, function, {0}};
  luaL_setmetatable(lua, CLAIMS_CLASS);
  lua_pushvalue(lua, index);
  lua_setiuservalue(lua, -2, CLAIMS_FUNCTION);
  return claims;
}

/* A report that names values which the analysis has added is about the function with those. */
static int no_claims(lua_State *lua) {
  bool with_added = lua_toboolean(lua, 2);
  Claims *claims = push_claims(lua, 1);
  Context *ctx = &claims->transcript.ctx;
  if (with_added)
    claims->assertions.function = claims->transcript.function = promote_memory(
        &claims->arena, &ctx->scratch, claims->transcript.function, ctx->limits.max_memory_steps);
  return 1;
}

static int claims_of_analysis(lua_State *lua) {
  bind_enter_analysis(lua, 1);
  lua_settop(lua, 1);
  lua_getiuservalue(lua, 1, OWNER_FUNCTION);
  Claims *claims = push_claims(lua, 2);
  lua_pushvalue(lua, 1);
  lua_setiuservalue(lua, 3, CLAIMS_ANALYSIS);
  Call call = bind_enter(lua, 1, ANALYSIS_CLASS);
  claims->assertions.ctx = call.ctx;
  claims->assertions.function = call.analysis->function;
  assertions_collect(&claims->assertions, call.analysis);
  return 1;
}

static IrValues check_accesses(lua_State *lua, Claims *claims, const IrLoop *loop, int list) {
  IrValues values = claims->assertions.function->values;
  VECTOR(const IrValue *) accesses = {0};
  luaL_checktype(lua, list, LUA_TTABLE);
  for (lua_Integer i = 1; lua_rawgeti(lua, list, i) != LUA_TNIL; i++) {
    lua_Integer place = lua_tointeger(lua, -1);
    luaL_argcheck(
        lua, place >= 1 && place <= values.count && ir_loop_defines(loop, values.items[place - 1]),
        list, "no instruction of the loop");
    VECTOR_PUSH(&claims->arena, &accesses, values.items[place - 1]);
    lua_pop(lua, 1);
  }
  return (IrValues){.items = accesses.items, .count = accesses.count};
}

static int add_parallel(lua_State *lua) {
  enum { HEADER = 2, PREDICATE, ACCESSES };
  Claims *claims = bind_check_claims(lua, 1);
  Assertions *assertions = &claims->assertions;
  const IrBlock *header = ir_find_block(assertions->function, bind_check_slice(lua, HEADER));
  luaL_argcheck(lua, header && header->loop && header->loop->header == header, HEADER, "no loop");
  Assertion assertion = {.kind = ASSERT_PARALLEL,
                         .loop = header->loop,
                         .accesses = check_accesses(lua, claims, header->loop, ACCESSES)};
  if (!lua_isnil(lua, PREDICATE)) {
    Call call = bind_enter(lua, PREDICATE, EXPR_CLASS);
    const Expr *predicate = call.self->target;
    luaL_argcheck(lua, call.ctx == assertions->ctx && predicate->type.width == 1, PREDICATE,
                  "no predicate of this analysis");
    VECTOR_PUSH(assertions->arena, &assertion.predicates, predicate);
  }
  VECTOR_PUSH(assertions->arena, &assertions->list, assertion);
  return 0;
}

static int close_claims(lua_State *lua) {
  Claims *claims = luaL_checkudata(lua, 1, CLAIMS_CLASS);
  claims->assertions.function = NULL;
  laboratory_close(&claims->laboratory);
  transcript_close(&claims->transcript);
  arena_close(&claims->arena);
  return 0;
}

static int count_claims(lua_State *lua) {
  lua_pushinteger(lua, bind_check_claims(lua, 1)->assertions.list.count);
  return 1;
}

static int describe_claim(lua_State *lua) {
  Claims *claims = bind_check_claims(lua, 1);
  const Assertions *assertions = &claims->assertions;
  lua_Integer index = luaL_checkinteger(lua, 2);
  luaL_argcheck(lua, index >= 1 && index <= assertions->list.count, 2, "no such claim");
  const Assertion *assertion = &assertions->list.items[index - 1];
  Text text = {.arena = bind_push_arena(lua)};
  context_enter(assertions->ctx);
  assertion_print(assertions->ctx, &text, assertion);
  const IrBlock *block =
      assertion->block || !assertion->loop ? assertion->block : assertion->loop->header;
  uint32_t start = assertion->value ? assertion->value->start : block->start;
  bind_push_slice(lua, text_contents(&text));
  lua_pushstring(lua, assertion_kind_name(assertion->kind));
  lua_pushinteger(lua, ir_text_line(assertions->function->module, start));
  return 3;
}

void bind_push_counterexample(lua_State *lua, Claims *claims, const Counterexample *found) {
  const IrFunction *function = claims->assertions.function;
  lua_newtable(lua);
  bind_set_slice(lua, "reason", found->why);
  bind_set_integer(lua, "seed", found->input.seed);
  bind_set_integer(lua, "vscale", found->input.vscale);
  bind_set_integer(lua, "last_call", found->last_call);
  for (uint32_t i = 0; i < function->argument_count; i++) {
    Text text = {.arena = &claims->arena};
    argument_print(&text, function, &found->input, i);
    bind_push_slice(lua, text_contents(&text));
    lua_rawseti(lua, -2, i + 1);
  }
}

static void push_loss(lua_State *lua, IrModule *module, const Loss *loss) {
  lua_newtable(lua);
  bind_set_string(lua, "outcome", bind_outcome_name(loss->outcome));
  bind_set_string(lua, "reason", loss->reason);
  bind_set_integer(lua, "runs", loss->runs);
  if (loss->instruction)
    bind_set_integer(lua, "line", ir_text_line(module, loss->instruction->start));
}

static int judge_claims(lua_State *lua) {
  Claims *claims = bind_check_claims(lua, 1);
  SearchLimits limits = {(uint64_t)luaL_checkinteger(lua, 2), (uint64_t)luaL_checkinteger(lua, 3),
                         (uint64_t)luaL_checkinteger(lua, 4), (uint64_t)luaL_checkinteger(lua, 5)};
  Verdict verdict = search_counterexamples(&claims->laboratory, &claims->assertions, &limits);
  lua_newtable(lua);
  bind_set_integer(lua, "runs", verdict.runs);
  bind_set_integer(lua, "judged", verdict.judged);
  bind_set_boolean(lua, "all_inputs", verdict.all_inputs);
  bind_set_boolean(lua, "open", verdict.open);
  for (uint32_t i = 0; i < claims->assertions.list.count; i++) {
    if (verdict.counterexamples[i])
      bind_push_counterexample(lua, claims, verdict.counterexamples[i]);
    else
      lua_pushboolean(lua, verdict.tested[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_newtable(lua);
  for (uint32_t i = 0; i < verdict.losses.count; i++) {
    push_loss(lua, claims->assertions.function->module, &verdict.losses.items[i]);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_setfield(lua, -2, "losses");
  return 1;
}

void bind_open_claims(lua_State *lua) {
  static const luaL_Reg METHODS[] = {{"describe", describe_claim},
                                     {"judge", judge_claims},
                                     {"add_parallel", add_parallel},
                                     {"__len", count_claims},
                                     {"__close", close_claims},
                                     {"__gc", close_claims},
                                     {0}};
  static const luaL_Reg FUNCTIONS[] = {
      {"claims", claims_of_analysis}, {"no_claims", no_claims}, {0}};
  bind_add_methods(lua, CLAIMS_CLASS, METHODS);
  bind_open_expand(lua);
  bind_open_transcript(lua);
  bind_open_trace(lua);
  bind_open_operation(lua);
  luaL_setfuncs(lua, FUNCTIONS, 0);
}
