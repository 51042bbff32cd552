/* f:report() and its JSON, from an analysis that lasts no longer than the call. */
#include "report/report.h"
#include "bind/call.h"

#define REPORTER_CLASS "scev.Reporter"

static int close_reporter(lua_State *lua) {
  analysis_close(luaL_checkudata(lua, 1, REPORTER_CLASS));
  return 0;
}

static int push_report(lua_State *lua, void (*write)(Analysis *, Text *, ReportOptions)) {
  lua_settop(lua, 2);
  Limits limits = bind_check_limits(lua, 2, "extended counts_only");
  ReportOptions options = {bind_boolean_option(lua, 2, "extended", false),
                           bind_boolean_option(lua, 2, "counts_only", false)};
  Text text = {.arena = bind_push_arena(lua)};
  Analysis *analysis = lua_newuserdatauv(lua, sizeof *analysis, 0);
  const IrFunction *function = bind_check_function(lua, 1);
  analysis_open(analysis, text.arena->host, function, &limits);
  analysis->extended = options.extended;
  luaL_setmetatable(lua, REPORTER_CLASS);
  lua_toclose(lua, -1);
  analysis_enter(analysis);
  write(analysis, &text, options);
  bind_push_slice(lua, text_contents(&text));
  return 1;
}

static int report(lua_State *lua) {
  return push_report(lua, analysis_report);
}

static int report_as_json(lua_State *lua) {
  return push_report(lua, report_json);
}

static int count_as_json(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  const Loop *loop = call.self->target;
  luaL_argcheck(lua, loop->origin, 1, "the loop is no part of a function");
  bool assume = lua_toboolean(lua, 2);
  Text text = {.arena = bind_push_arena(lua)};
  report_count_json(call.analysis, &text, loop->origin, assume);
  bind_push_slice(lua, text_contents(&text));
  return 1;
}

void bind_open_report(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {
      {"report_json", report_as_json}, {"count_json", count_as_json}, {0}};
  luaL_setfuncs(lua, FUNCTIONS, 0);
  bind_add_methods(lua, REPORTER_CLASS,
                   (const luaL_Reg[]){{"__close", close_reporter}, {"__gc", close_reporter}, {0}});
  bind_add_methods(lua, FUNCTION_CLASS, (const luaL_Reg[]){{"report", report}, {0}});
}
