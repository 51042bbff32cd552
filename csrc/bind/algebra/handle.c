/* The userdata of a context and of what belongs to it, and the start of each call on them. */
#include "bind/call.h"

const char CONTEXT_CLASS[] = "scev.Context";
const char ANALYSIS_CLASS[] = "scev.Analysis";
const char EXPR_CLASS[] = "scev.Expr";
const char LOOP_CLASS[] = "scev.Loop";
const char VIEW_CLASS[] = "scev.View";
const char COUNT_CLASS[] = "scev.Count";

Handle *bind_to_handle(lua_State *lua, int index) {
  Handle *handle = lua_touserdata(lua, index);
  if (!handle || lua_rawlen(lua, index) < sizeof(Handle))
    return NULL;
  const char *name = handle->class_name;
  bool ours = name == EXPR_CLASS || name == CONTEXT_CLASS || name == ANALYSIS_CLASS ||
              name == LOOP_CLASS || name == VIEW_CLASS || name == COUNT_CLASS;
  return ours ? handle : NULL;
}

const char *bind_type_name(lua_State *lua, int index) {
  const char *name = luaL_typename(lua, index);
  if (lua_isnone(lua, index) || luaL_getmetafield(lua, index, "__name") == LUA_TNIL)
    return name;
  if (lua_type(lua, -1) == LUA_TSTRING)
    name = lua_tostring(lua, -1); /* which the metatable keeps alive */
  lua_pop(lua, 1);
  return name;
}

_Noreturn void bind_wrong(lua_State *lua, const char *name, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = lua_pushvfstring(lua, format, arguments);
  va_end(arguments);
  lua_Debug frame;
  if (lua_getstack(lua, 0, &frame) && lua_getinfo(lua, "n", &frame) && frame.name)
    luaL_error(lua, "bad argument '%s' to '%s' (%s)", name, frame.name, message);
  luaL_error(lua, "bad argument '%s' (%s)", name, message);
  __builtin_unreachable();
}

static void refuse_in_finaliser(lua_State *lua) {
  if (bind_is_finalising(lua))
    luaL_error(lua, "a finaliser cannot start the analysis of a function");
}

/* Any allocation by Lua may run a finaliser, and so a call inside this one. That must leave alone
 * the scratch, where the outer call may have its results. */
static void start_work(const Call *call) {
  bool nested = bind_is_finalising(call->lua);
  if (call->analysis && !(nested && call->analysis->complete)) {
    refuse_in_finaliser(call->lua);
    analysis_enter(call->analysis);
  } else if (nested) {
    call->ctx->effort = (Effort){0};
  } else {
    context_enter(call->ctx);
  }
  call->ctx->recorder = call->owner->recorder;
}

Call bind_enter(lua_State *lua, int index, const char *class_name) {
  const Handle *self = bind_to_handle(lua, index);
  if (!self || (class_name && self->class_name != class_name &&
                (class_name != CONTEXT_CLASS || self->class_name != ANALYSIS_CLASS)))
    bind_wrong(lua, "self", "%s expected, got %s; call a method with ':'",
               class_name ? class_name : "a context or one of its objects",
               bind_type_name(lua, index));
  bind_host(lua);
  Owner *owner = self->owner;
  if (owner->closed)
    luaL_error(lua, "attempt to use a closed context");
  if (owner->module && !owner->module->tables)
    luaL_error(lua, "attempt to use the analysis of a closed module");
  Call call = {lua,  owner, &owner->analysis.ctx, owner->module ? &owner->analysis : NULL,
               self, index};
  start_work(&call);
  return call;
}

Call bind_enter_operator(lua_State *lua) {
  const Handle *left = bind_to_handle(lua, 1);
  return bind_enter(lua, left && left->class_name == EXPR_CLASS ? 1 : 2, EXPR_CLASS);
}

void bind_explain_analysis(const Call *call) {
  refuse_in_finaliser(call->lua);
  analysis_enter_explained(call->analysis);
}

static void set_weak_cache(lua_State *lua) {
  lua_newtable(lua);
  if (luaL_newmetatable(lua, "scev.Cache")) {
    lua_pushliteral(lua, "v");
    lua_setfield(lua, -2, "__mode");
  }
  lua_setmetatable(lua, -2);
  lua_setiuservalue(lua, -2, OWNER_CACHE);
}

Owner *bind_push_owner(lua_State *lua, const Limits *limits, int function) {
  Owner *owner = lua_newuserdatauv(lua, sizeof(Owner), OWNER_FUNCTION);
  *owner = (Owner){.handle = {function ? ANALYSIS_CLASS : CONTEXT_CLASS, owner, NULL}};
  if (function) {
    const IrFunction *code = bind_check_function(lua, function);
    owner->module = code->module;
    analysis_open(&owner->analysis, bind_host(lua), code, limits);
    lua_pushvalue(lua, function);
    lua_setiuservalue(lua, -2, OWNER_FUNCTION);
  } else {
    context_open(&owner->analysis.ctx, bind_host(lua), limits, &SOLVER_FACTS);
  }
  luaL_setmetatable(lua, owner->handle.class_name);
  lua_pushvalue(lua, -1);
  lua_setiuservalue(lua, -2, OWNER_SELF);
  set_weak_cache(lua);
  for (int slot = OWNER_SYMBOLS; slot <= OWNER_LOOPS; slot++) {
    lua_newtable(lua);
    lua_setiuservalue(lua, -2, slot);
  }
  return owner;
}

void bind_push_slot(const Call *call, int slot) {
  lua_getiuservalue(call->lua, call->anchor, OWNER_SELF);
  lua_getiuservalue(call->lua, -1, slot);
  lua_replace(call->lua, -2);
}

void *bind_push_handle(const Call *call, const char *class_name, size_t size) {
  lua_State *lua = call->lua;
  Handle *handle = memset(lua_newuserdatauv(lua, size, 1), 0, size);
  handle->class_name = class_name;
  handle->owner = call->owner;
  luaL_setmetatable(lua, class_name);
  lua_getiuservalue(lua, call->anchor, OWNER_SELF);
  lua_setiuservalue(lua, -2, OWNER_SELF);
  return handle;
}

static int push_unique(const Call *call, const char *class_name, const void *target) {
  lua_State *lua = call->lua;
  if (!target) {
    lua_pushnil(lua);
    return 1;
  }
  bind_push_slot(call, OWNER_CACHE);
  if (lua_rawgetp(lua, -1, target) == LUA_TNIL) {
    ((Handle *)bind_push_handle(call, class_name, sizeof(Handle)))->target = target;
    lua_copy(lua, -1, -2);
    lua_rawsetp(lua, -3, target);
  }
  lua_replace(lua, -2);
  return 1;
}

int bind_push_expr(const Call *call, const Expr *e) {
  return push_unique(call, EXPR_CLASS, e);
}

int bind_push_loop(const Call *call, const Loop *loop) {
  return push_unique(call, LOOP_CLASS, loop);
}

int bind_push_exprs(const Call *call, const Expr *const *items, uint32_t count) {
  lua_createtable(call->lua, (int)count, 0);
  for (uint32_t i = 0; i < count; i++) {
    bind_push_expr(call, items[i]);
    lua_rawseti(call->lua, -2, (lua_Integer)i + 1);
  }
  return 1;
}

const Handle *bind_check_handle(const Call *call, int index, const char *name,
                                const char *class_name) {
  const Handle *handle = bind_to_handle(call->lua, index);
  if (!handle || handle->class_name != class_name)
    bind_wrong(
        call->lua, name, "%s expected, got %s%s", class_name, bind_type_name(call->lua, index),
        lua_type(call->lua, index) == LUA_TSTRING ? "; ctx:parse and f:parse read text" : "");
  if (handle->owner != call->owner)
    bind_wrong(call->lua, name,
               "it belongs to another context; build it again in this one, or parse its text");
  return handle;
}

/* `part` is the name of a table in the metatable, or null for the metatable itself. */
static void set_variant(lua_State *lua, const char *class_name, const char *part, const char *name,
                        lua_CFunction function, int variant) {
  int top = lua_gettop(lua);
  bind_add_methods(lua, class_name, (const luaL_Reg[]){{0}});
  luaL_getmetatable(lua, class_name);
  if (part)
    lua_getfield(lua, -1, part);
  lua_pushinteger(lua, variant);
  lua_pushcclosure(lua, function, 1);
  lua_setfield(lua, -2, name);
  lua_settop(lua, top);
}

void bind_add_variant(lua_State *lua, const char *class_name, const char *name,
                      lua_CFunction function, int variant) {
  set_variant(lua, class_name, name[0] == '_' ? NULL : "methods", name, function, variant);
}

void bind_add_field_variants(lua_State *lua, const char *class_name, const char *const *names,
                             size_t count, lua_CFunction function) {
  for (size_t i = 0; i < count; i++)
    set_variant(lua, class_name, "fields", names[i], function, (int)i);
}

void bind_add_context_fields(lua_State *lua, const luaL_Reg *fields) {
  bind_add_fields(lua, CONTEXT_CLASS, fields);
  bind_add_fields(lua, ANALYSIS_CLASS, fields);
}

void bind_add_context_methods(lua_State *lua, const luaL_Reg *methods) {
  bind_add_methods(lua, CONTEXT_CLASS, methods);
  bind_add_methods(lua, ANALYSIS_CLASS, methods);
}
