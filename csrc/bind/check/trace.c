/* The record of a run as tables, which lua/scev/check/judges.lua describes. */
#include "bind/call.h"
#include "bind/check/claims.h"
#include "ir/copy.h"
#include "ir/text/float.h"

enum { REQUEST = 2 };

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

static bool is_endless(const Trace *trace, const LoopVisit *visit) {
  return !visit->exit && visit->loop == trace->circling;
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
    if (visit->exit)
      bind_set_slice(lua, "exit", visit->exit->name);
    bind_set_boolean(lua, "is_endless", is_endless(trace, visit));
    bind_set_boolean(lua, "is_exempt", i + 1 == trace->exempt);
    set_moment(lua, visits, "parent", visit->within);
    lua_newtable(lua);
    for (uint32_t k = 0; k < request->watched.count; k++)
      set_datum(lua, laboratory, request->watched.items[k], visit->watched[k]);
    lua_setfield(lua, -2, "values");
    lua_newtable(lua);
    lua_setfield(lua, -2, "carried");
    lua_rawseti(lua, visits, i + 1);
  }
}

/* Sets visits[visit].carried[name][iteration + 1], to false where the value is not known. */
static void set_carried(lua_State *lua, Laboratory *laboratory, int visits,
                        const CarriedValue *carried) {
  const IrType *type = carried->phi->type;
  lua_rawgeti(lua, visits, carried->within.visit);
  lua_getfield(lua, -1, "carried");
  bind_push_slice(lua, carried->phi->name);
  luaL_getsubtable(lua, -2, lua_tostring(lua, -1));
  if (carried->datum.state != IR_DEFINITE)
    lua_pushboolean(lua, false);
  else if (ir_is_native_float(type))
    lua_pushnumber(lua, ir_float_of_bits(type->width, carried->datum.integer.word));
  else
    bind_push_int_in(lua, &laboratory->test, carried->datum.integer, SIGNED);
  lua_rawseti(lua, -2, (lua_Integer)carried->within.iteration + 1);
  lua_pop(lua, 4);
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

static lua_Integer request_field(lua_State *lua, const char *key) {
  lua_getfield(lua, REQUEST, key);
  lua_Integer number = lua_isinteger(lua, -1) ? lua_tointeger(lua, -1) : lua_toboolean(lua, -1);
  lua_pop(lua, 1);
  return number;
}

static TraceRequest check_request(lua_State *lua, Arena *arena, const IrFunction *function) {
  TraceRequest request = {.seed = (uint64_t)request_field(lua, "seed"),
                          .steps = (uint64_t)request_field(lua, "steps"),
                          .modest = request_field(lua, "modest"),
                          .accesses = request_field(lua, "accesses"),
                          .carried = request_field(lua, "carried")};
  luaL_argcheck(lua, lua_getfield(lua, REQUEST, "watched") == LUA_TTABLE, REQUEST, "no names");
  for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) == LUA_TSTRING; i++) {
    const IrValue *value = ir_find_value(function, bind_check_slice(lua, -1));
    if (value && analysis_models(value->type))
      VECTOR_PUSH(arena, &request.watched, value);
    lua_pop(lua, 1);
  }
  lua_pop(lua, 2);
  return request;
}

static Exemption check_exemption(lua_State *lua, Arena *arena, const IrFunction *copy) {
  luaL_argcheck(lua, lua_getfield(lua, REQUEST, "loop") == LUA_TSTRING, REQUEST, "no loop");
  const IrBlock *header = ir_find_block(copy, bind_check_slice(lua, -1));
  Exemption exemption = {.loop = header ? header->loop : NULL,
                         .visit = (uint64_t)request_field(lua, "visit")};
  luaL_argcheck(lua, lua_getfield(lua, REQUEST, "wrapping") == LUA_TTABLE, REQUEST, "no list");
  for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) == LUA_TNUMBER; i++) {
    lua_Integer place = lua_tointeger(lua, -1);
    if (place >= 1 && place <= copy->values.count)
      VECTOR_PUSH(arena, &exemption.instructions, &ir_copied(copy->values.items[place - 1])->value);
    lua_pop(lua, 1);
  }
  lua_pop(lua, 3);
  return exemption;
}

/* Only the exempt visit is free never to end. */
static bool is_wanted(const Trace *trace, bool wraps) {
  bool returned = trace->run.outcome == IR_RUN_RETURNED;
  if (!wraps)
    return returned;
  return trace->exempt && (returned || is_endless(trace, &trace->visits.items[trace->exempt - 1]));
}

static int trace_claims(lua_State *lua) {
  Claims *claims = bind_check_claims(lua, 1);
  Laboratory *laboratory = &claims->laboratory;
  luaL_checktype(lua, REQUEST, LUA_TTABLE);
  Arena *arena = bind_push_arena(lua);
  bool wraps = request_field(lua, "wrapping");
  const IrFunction *function = claims->assertions.function;
  if (wraps)
    function = ir_copy_function(arena, function->source ? function->source : function);
  TraceRequest request = check_request(lua, arena, function);
  if (wraps)
    request.exemption = check_exemption(lua, arena, function);
  Trace trace = trace_run(laboratory, claims->arena.host, function, &request);
  if (is_wanted(&trace, wraps)) {
    lua_newtable(lua);
    set_values(lua, laboratory, function);
    set_entries(lua, function, &trace);
    bind_push_counterexample(lua, claims, &(Counterexample){.input = trace.input});
    lua_setfield(lua, -2, "input");
    push_visits(lua, laboratory, &request, &trace);
    for (uint32_t i = 0; i < trace.carried.count; i++)
      set_carried(lua, laboratory, lua_gettop(lua), &trace.carried.items[i]);
    push_accesses(lua, lua_gettop(lua), &trace);
    lua_setfield(lua, -3, "accesses");
    lua_setfield(lua, -2, "visits");
  } else {
    lua_pushnil(lua);
  }
  lua_pushinteger(lua, (lua_Integer)trace.run.steps + function->values.count);
  return 2;
}

void bind_open_trace(lua_State *lua) {
  bind_add_methods(lua, CLAIMS_CLASS, (const luaL_Reg[]){{"trace", trace_claims}, {0}});
}
