/* scev.Context: making and closing one. */
#include "bind/call.h"

static int new_context(lua_State *lua) {
  Limits limits = bind_check_limits(lua, 1, "");
  bind_push_owner(lua, &limits, 0);
  return 1;
}

static Owner *check_owner(lua_State *lua) {
  Handle *handle = bind_to_handle(lua, 1);
  if (!handle || handle != &handle->owner->handle)
    bind_wrong(lua, "self", "%s expected, got %s", CONTEXT_CLASS, bind_type_name(lua, 1));
  return handle->owner;
}

static int release(lua_State *lua) {
  Owner *owner = check_owner(lua);
  owner->closed = true;
  if (owner->module)
    analysis_close(&owner->analysis);
  else
    context_close(&owner->analysis.ctx);
  return 0;
}

/* Another object's finaliser may run inside a call on this context, so it frees nothing. */
static int close_context(lua_State *lua) {
  check_owner(lua)->closed = true;
  return bind_is_finalising(lua) ? 0 : release(lua);
}

static int describe_context(lua_State *lua) {
  const Owner *owner = check_owner(lua);
  if (owner->closed || !owner->module) {
    lua_pushstring(lua, owner->closed ? "context (closed)" : "context");
    return 1;
  }
  lua_getiuservalue(lua, 1, OWNER_FUNCTION);
  lua_pushfstring(lua, "analysis of %s", luaL_tolstring(lua, -1, NULL));
  return 1;
}

static int context_limits(lua_State *lua) {
  const Limits *limits = &check_owner(lua)->analysis.ctx.limits;
  lua_newtable(lua);
#define SET_LIMIT(name, standard, greatest)                                                        \
  lua_pushinteger(lua, limits->name);                                                              \
  lua_setfield(lua, -2, #name);
  CONTEXT_LIMITS(SET_LIMIT)
#undef SET_LIMIT
  return 1;
}

static int type_name(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  Type type = bind_check_type(&call, 2, "type");
  bind_push_type(&call, type);
  lua_pushinteger(lua, type.width);
  return 2;
}

static int class_of(lua_State *lua) {
  luaL_checkany(lua, 1);
  const char *name = bind_type_name(lua, 1);
  lua_pushstring(lua, strncmp(name, "scev.", strlen("scev.")) == 0 ? name : NULL);
  return 1;
}

static int context_of(lua_State *lua) {
  if (!bind_to_handle(lua, 1))
    bind_wrong(lua, "self", "an object of a context expected, got %s", bind_type_name(lua, 1));
  lua_getiuservalue(lua, 1, OWNER_SELF);
  return 1;
}

static int methods_of(lua_State *lua) {
  luaL_getmetatable(lua, luaL_checkstring(lua, 1));
  lua_getfield(lua, -1, "methods");
  return 1;
}

void bind_open_context(lua_State *lua) {
  static const luaL_Reg METHODS[] = {{"close", close_context},
                                     {"__close", close_context},
                                     {"__gc", release},
                                     {"__tostring", describe_context},
                                     {0}};
  static const luaL_Reg FUNCTIONS[] = {{"context", new_context},
                                       {"type", class_of},
                                       {"type_name", type_name},
                                       {"methods", methods_of},
                                       {0}};
  static const luaL_Reg LIMITS[] = {{"limits", context_limits}, {0}};
  const char *const members[] = {CONTEXT_CLASS, ANALYSIS_CLASS, EXPR_CLASS,
                                 LOOP_CLASS,    VIEW_CLASS,     COUNT_CLASS};
  bind_add_context_methods(lua, METHODS);
  bind_add_context_fields(lua, LIMITS);
  for (size_t i = 0; i < COUNT_OF(members); i++)
    bind_add_fields(lua, members[i], (const luaL_Reg[]){{"context", context_of}, {0}});
  luaL_setfuncs(lua, FUNCTIONS, 0);
  bind_open_declare(lua);
  bind_open_build(lua);
  bind_open_operators(lua);
  bind_open_expr(lua);
  bind_open_evaluate(lua);
  bind_open_rewrite(lua);
  bind_open_view(lua);
  bind_open_loop(lua);
  bind_open_count(lua);
  bind_open_analysis(lua);
  bind_open_derivation(lua);
}
