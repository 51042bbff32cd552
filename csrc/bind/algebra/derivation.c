/* Derivations as plain tables. A step that is used twice is one table. */
#include "bind/call.h"

typedef struct Converter {
  const Call *call;
  int tables;                 /* the stack index of a map from steps to their tables */
  VECTOR(const Step *) empty; /* the steps whose tables are yet to be filled */
} Converter;

int bind_push_place(const Call *call, const void *place) {
  const IrValue *value = place;
  if (value && ir_is_local(value))
    bind_push_value(call->lua, &(Text){.arena = &call->ctx->scratch}, value);
  else
    lua_pushnil(call->lua);
  return 1;
}

static void push_table(Converter *converter, const Step *step) {
  lua_State *lua = converter->call->lua;
  if (lua_rawgetp(lua, converter->tables, step) != LUA_TNIL)
    return;
  lua_newtable(lua);
  lua_copy(lua, -1, -2);
  lua_rawsetp(lua, converter->tables, step);
  VECTOR_PUSH(&converter->call->ctx->scratch, &converter->empty, step);
}

static void push_list(Converter *converter, const Step *const *steps, uint32_t count) {
  lua_createtable(converter->call->lua, (int)count, 0);
  for (uint32_t i = 0; i < count; i++) {
    push_table(converter, steps[i]);
    lua_rawseti(converter->call->lua, -2, (lua_Integer)i + 1);
  }
}

static void set_expr(const Call *call, const char *key, const Expr *e) {
  bind_push_expr(call, e);
  lua_setfield(call->lua, -2, key);
}

static void fill(Converter *converter, const Step *step) {
  const Call *call = converter->call;
  lua_State *lua = call->lua;
  host_poll(call->ctx->arena.host);
  lua_rawgetp(lua, converter->tables, step);
  bind_set_string(lua, "rule", step->claim.rule->name);
  bind_set_string(lua, "sentence", step->claim.rule->sentence);
  set_expr(call, "subject", step->claim.subject);
  set_expr(call, "result", step->claim.result);
  set_expr(call, "detail", step->claim.detail);
  bind_push_place(call, step->claim.place);
  lua_setfield(lua, -2, "place");
  push_list(converter, step->premises, step->premise_count);
  lua_setfield(lua, -2, "premises");
  lua_pop(lua, 1);
}

static int push_steps(const Call *call, const Step *const *steps, uint32_t count) {
  luaL_checkstack(call->lua, LUA_MINSTACK, NULL);
  lua_newtable(call->lua);
  Converter converter = {.call = call, .tables = lua_gettop(call->lua)};
  push_list(&converter, steps, count);
  while (converter.empty.count)
    fill(&converter, converter.empty.items[--converter.empty.count]);
  lua_replace(call->lua, -2);
  return 1;
}

int bind_push_step(const Call *call, const Step *step) {
  push_steps(call, &step, step != NULL);
  lua_rawgeti(call->lua, -1, 1);
  lua_replace(call->lua, -2);
  return 1;
}

/* A bare context forgets its ranges, so that their reasons are recorded whatever was asked before.
 */
void bind_start_recording(const Call *call, Recorder *recorder) {
  *recorder = (Recorder){.arena = bind_push_arena(call->lua)};
  if (!call->analysis)
    context_forget(call->ctx, 0, 0);
  call->ctx->recorder = recorder;
}

int bind_push_recording(const Call *call, const Recorder *recorder) {
  call->ctx->recorder = NULL;
  return push_steps(call, recorder->open.items, recorder->open.count);
}

static int record(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  if (!lua_isfunction(lua, 2))
    bind_wrong(lua, "work", "function expected, got %s", bind_type_name(lua, 2));
  lua_settop(lua, 2);
  Recorder recorder;
  Recorder *outer = call.owner->recorder;
  bind_start_recording(&call, &recorder);
  lua_pushnil(lua); /* the place of the first result */
  int first = lua_gettop(lua);
  lua_pushvalue(lua, 2);
  call.owner->recorder = &recorder;
  int status = lua_pcall(lua, 0, LUA_MULTRET, 0);
  call.ctx->recorder = call.owner->recorder = outer;
  if (status != LUA_OK)
    return lua_error(lua);
  luaL_checkstack(lua, LUA_MINSTACK, NULL);
  call = bind_enter(lua, 1, CONTEXT_CLASS);
  bind_push_recording(&call, &recorder);
  lua_replace(lua, first);
  return lua_gettop(lua) - first + 1;
}

/* Any other call would first run the analysis without recording, and so make two runs of it. */
static int record_from_start(lua_State *lua) {
  Owner *owner = luaL_checkudata(lua, 1, ANALYSIS_CLASS);
  bind_host(lua);
  if (!owner->closed && owner->module->tables && !bind_is_finalising(lua))
    analysis_enter_explained(&owner->analysis);
  return 0;
}

void bind_open_derivation(lua_State *lua) {
  luaL_setfuncs(lua, (const luaL_Reg[]){{"record_from_start", record_from_start}, {0}}, 0);
  bind_add_context_methods(lua, (const luaL_Reg[]){{"record", record}, {0}});
}
