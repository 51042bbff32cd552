/* f:report() and its JSON, from an analysis that lasts no longer than the call. */
#include "report/report.h"
#include "bind/call.h"

#define REPORTER_CLASS "scev.Reporter"

static int close_reporter(lua_State *lua) {
  analysis_close(luaL_checkudata(lua, 1, REPORTER_CLASS));
  return 0;
}

typedef struct Reporter {
  Analysis *analysis;
  ReportOptions options;
  Text text;
} Reporter;

/* From the arguments: a function, and the options. */
static Reporter push_reporter(lua_State *lua) {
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
  return (Reporter){analysis, options, text};
}

static int report(lua_State *lua) {
  Reporter reporter = push_reporter(lua);
  analysis_report(reporter.analysis, &reporter.text, reporter.options);
  bind_push_slice(lua, text_contents(&reporter.text));
  return 1;
}

/* To the list on top of the stack. */
static void append_piece(void *data, Text *text) {
  lua_State *lua = data;
  bind_push_slice(lua, text_contents(text));
  lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
  text->length = 0;
}

static int report_as_json(lua_State *lua) {
  Reporter reporter = push_reporter(lua);
  lua_newtable(lua);
  report_json(reporter.analysis, &reporter.text, reporter.options, (Drain){append_piece, lua});
  return 1;
}

static int count_as_json(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  const Loop *loop = call.self->target;
  luaL_argcheck(lua, loop->origin, 1, "the loop is no part of a function");
  bool assume = lua_toboolean(lua, 2), briefly = lua_toboolean(lua, 3);
  Text text = {.arena = bind_push_arena(lua)};
  bool abbreviated = report_count_json(call.analysis, &text, loop->origin, assume, briefly);
  bind_push_slice(lua, text_contents(&text));
  lua_pushboolean(lua, abbreviated);
  return 2;
}

static int brief_text(lua_State *lua) {
  Text text = {.arena = bind_push_arena(lua)};
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  bool abbreviated = expr_print_briefly(call.ctx, &text, call.self->target);
  bind_push_slice(lua, text_contents(&text));
  lua_pushboolean(lua, abbreviated);
  return 2;
}

void bind_open_report(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"report_json", report_as_json},
                                       {"count_json", count_as_json},
                                       {"brief_text", brief_text},
                                       {0}};
  luaL_setfuncs(lua, FUNCTIONS, 0);
  bind_add_methods(lua, REPORTER_CLASS,
                   (const luaL_Reg[]){{"__close", close_reporter}, {"__gc", close_reporter}, {0}});
  bind_add_methods(lua, FUNCTION_CLASS, (const luaL_Reg[]){{"report", report}, {0}});
}
