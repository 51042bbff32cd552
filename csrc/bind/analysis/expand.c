/* The IR that is written from expressions: a module with checks, and a function for one. */
#include "bind/call.h"
#include "bind/check/claims.h"

/* The lists are in the order of the module's functions. */
static int instrument(lua_State *lua) {
  IrModule *module = bind_check_module(lua, 1);
  Slice prefix = bind_check_slice(lua, 2);
  luaL_checktype(lua, 3, LUA_TTABLE);
  uint32_t most_added = (uint32_t)luaL_checkinteger(lua, 4);
  Text text = {.arena = bind_push_arena(lua)};
  Instrumenter *instrumenter =
      instrumenter_new(text.arena, bind_push_arena(lua), module, prefix, most_added);
  lua_Integer number = 0;
  lua_newtable(lua);
  lua_newtable(lua);
  for (uint32_t f = 0; f < module->functions.count; f++) {
    lua_rawgeti(lua, 3, f + 1);
    const Assertions *assertions = &bind_check_claims(lua, lua_gettop(lua))->assertions;
    luaL_argcheck(lua, assertions->function->value == module->functions.items[f]->value, 3,
                  "not in order");
    lua_pop(lua, 1);
    Placements placements = instrumenter_add(instrumenter, assertions);
    lua_pushboolean(lua, placements.is_limited);
    lua_rawseti(lua, -2, f + 1);
    for (uint32_t i = 0; i < assertions->list.count; i++) {
      lua_pushboolean(lua, placements.placed[i]);
      lua_rawseti(lua, -3, ++number);
    }
  }
  instrumenter_write(instrumenter, &text);
  bind_push_slice(lua, text_contents(&text));
  return 3;
}

static int has_global(lua_State *lua) {
  IrModule *module = bind_check_module(lua, 1);
  lua_pushboolean(lua, ir_find_global(module, bind_check_slice(lua, 2)) != NULL);
  return 1;
}

static int expand_expr(lua_State *lua) {
  Slice name = slice_of(luaL_optstring(lua, 2, "expanded"));
  luaL_argcheck(lua, name.length, 2, "a name is not empty");
  Arena *arena = bind_push_arena(lua);
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  Text spelled = {.arena = arena};
  Text text = {.arena = arena};
  ExprList symbols = {0};
  ExprList recurrences = {0};
  ir_print_name(&spelled, '@', name);
  expand_function(call.ctx, &text, text_contents(&spelled), call.self->target, &symbols,
                  &recurrences);
  bind_push_slice(lua, text_contents(&text));
  bind_push_exprs(&call, symbols.items, symbols.count);
  for (uint32_t i = 0; i < recurrences.count; i++) {
    bind_push_loop(&call, recurrences.items[i]->loop);
    lua_rawseti(lua, -2, symbols.count + i + 1);
  }
  return 2;
}

void bind_open_expand(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"instrument", instrument}, {"has_global", has_global}, {0}};
  bind_add_methods(lua, EXPR_CLASS, (const luaL_Reg[]){{"expand", expand_expr}, {0}});
  luaL_setfuncs(lua, FUNCTIONS, 0);
}
