/* The record of a run as tables, which lua/scev/check/judges.lua describes. */
#include "bind/call.h"
#include "bind/claims.h"

enum { SEED = 2, STEPS, MODEST, ACCESSES, WATCHED };

static void set_datum(lua_State *lua, Laboratory *laboratory, const IrValue *value, IrDatum datum) {
  if (datum.state != IR_DEFINITE || !analysis_models(value->type))
    return;
  bind_push_slice(lua, value->name);
  bind_push_int_in(lua, &laboratory->test, datum.integer, SIGNED);
  lua_rawset(lua, -3);
}

static void set_values(lua_State *lua, Laboratory *laboratory, const IrFunction *function) {
  IrMachine *machine = &laboratory->machine;
  lua_newtable(lua);
  for (uint32_t i = 0; i < function->values.count; i++) {
    const IrValue *value = function->values.items[i];
    set_datum(lua, laboratory, value, ir_machine_value(machine, value));
    for (uint32_t k = 0; k < value->operand_count; k++)
      if (value->operands[k]->kind == IR_GLOBAL)
        set_datum(lua, laboratory, value->operands[k],
                  ir_machine_value(machine, value->operands[k]));
  }
  lua_setfield(lua, -2, "values");
}

static void set_entries(lua_State *lua, const IrFunction *function, const Trace *trace) {
  lua_createtable(lua, 0, (int)function->blocks.count);
  for (uint32_t i = 0; i < function->blocks.count; i++) {
    bind_push_slice(lua, function->blocks.items[i]->name);
    lua_pushinteger(lua, (lua_Integer)trace->entries[i]);
    lua_rawset(lua, -3);
  }
  lua_setfield(lua, -2, "entries");
}

/* `visits` is the stack index of their list. */
static void set_moment(lua_State *lua, int visits, const char *key, Moment moment) {
  if (!moment.visit)
    return;
  lua_rawgeti(lua, visits, moment.visit);
  lua_setfield(lua, -2, key);
  bind_set_integer(lua, "iteration", moment.iteration);
}

static void push_visits(lua_State *lua, Laboratory *laboratory, const TraceRequest *request,
                        const Trace *trace) {
  lua_createtable(lua, (int)trace->visits.count, 0);
  int visits = lua_gettop(lua);
  for (uint32_t i = 0; i < trace->visits.count; i++) {
    const LoopVisit *visit = &trace->visits.items[i];
    lua_newtable(lua);
    bind_set_slice(lua, "loop", visit->loop->header->name);
    bind_set_integer(lua, "backedges", visit->backedges);
    set_moment(lua, visits, "parent", visit->within);
    lua_newtable(lua);
    for (uint32_t k = 0; k < request->watched.count; k++)
      set_datum(lua, laboratory, request->watched.items[k], visit->watched[k]);
    lua_setfield(lua, -2, "values");
    lua_rawseti(lua, visits, i + 1);
  }
}

static void push_accesses(lua_State *lua, int visits, const Trace *trace) {
  lua_createtable(lua, (int)trace->accesses.count, 0);
  for (uint32_t i = 0; i < trace->accesses.count; i++) {
    const TracedAccess *access = &trace->accesses.items[i];
    lua_createtable(lua, 0, 6);
    bind_set_integer(lua, "instruction", access->touch.instruction->index + 1);
    bind_set_integer(lua, "address", access->touch.address);
    bind_set_integer(lua, "size", access->touch.size);
    bind_set_boolean(lua, "writes", access->touch.writes);
    set_moment(lua, visits, "visit", access->within);
    lua_rawseti(lua, -2, i + 1);
  }
}

static TraceRequest check_request(lua_State *lua, Arena *arena, const IrFunction *function) {
  TraceRequest request = {.seed = (uint64_t)luaL_checkinteger(lua, SEED),
                          .steps = (uint64_t)luaL_checkinteger(lua, STEPS),
                          .modest = lua_toboolean(lua, MODEST),
                          .accesses = lua_toboolean(lua, ACCESSES)};
  luaL_checktype(lua, WATCHED, LUA_TTABLE);
  for (lua_Integer i = 1; lua_rawgeti(lua, WATCHED, i) == LUA_TSTRING; i++) {
    const IrValue *value = ir_find_value(function, bind_check_slice(lua, -1));
    if (value && analysis_models(value->type))
      VECTOR_PUSH(arena, &request.watched, value);
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  return request;
}

static int trace_claims(lua_State *lua) {
  Claims *claims = bind_check_claims(lua, 1);
  const IrFunction *function = claims->assertions.function;
  Laboratory *laboratory = &claims->laboratory;
  lua_settop(lua, WATCHED);
  TraceRequest request = check_request(lua, bind_push_arena(lua), function);
  Trace trace = trace_run(laboratory, claims->arena.host, function, &request);
  if (trace.run.outcome == IR_RUN_RETURNED) {
    lua_newtable(lua);
    set_values(lua, laboratory, function);
    set_entries(lua, function, &trace);
    bind_push_counterexample(lua, claims, &(Counterexample){.input = trace.input});
    lua_setfield(lua, -2, "input");
    push_visits(lua, laboratory, &request, &trace);
    push_accesses(lua, lua_gettop(lua), &trace);
    lua_setfield(lua, -3, "accesses");
    lua_setfield(lua, -2, "visits");
  } else {
    lua_pushnil(lua);
  }
  lua_pushinteger(lua, (lua_Integer)trace.run.steps);
  return 2;
}

void bind_open_trace(lua_State *lua) {
  bind_add_methods(lua, CLAIMS_CLASS, (const luaL_Reg[]){{"trace", trace_claims}, {0}});
}
