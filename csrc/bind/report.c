/* f:report(): opt's text, from an analysis that lasts no longer than the call. */
#include "bind/call.h"

#define REPORTER_CLASS "scev.Reporter"

static int close_reporter(lua_State *lua) {
  analysis_close(luaL_checkudata(lua, 1, REPORTER_CLASS));
  return 0;
}

static int report(lua_State *lua) {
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
  size_t growth = text.arena->host->growth;
  analysis_enter(analysis);
  analysis_report(analysis, &text, options);
  text.arena->host->growth = growth; /* all of it is freed on return */
  bind_push_slice(lua, text_contents(&text));
  return 1;
}

void bind_open_process(lua_State *lua);
void bind_open_definition(lua_State *lua);

void bind_open_report(lua_State *lua) {
  bind_open_process(lua);
  bind_open_definition(lua);
  bind_add_methods(lua, REPORTER_CLASS,
                   (const luaL_Reg[]){{"__close", close_reporter}, {"__gc", close_reporter}, {0}});
  bind_add_methods(lua, FUNCTION_CLASS, (const luaL_Reg[]){{"report", report}, {0}});
}
