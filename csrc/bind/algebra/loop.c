/* scev.Loop: where a loop stands. */
#include "bind/analysis/variables.h"
#include "bind/call.h"

// clang-format off
#define LOOP_FIELDS(X) \
  X(NAME, "name") X(DEPTH, "depth") X(PARENT, "parent") X(CHILDREN, "children") \
  X(HEADER, "header") X(BLOCKS, "blocks") X(EXITING, "exiting") X(LATCHES, "latches") \
  X(LINE, "line") X(SOURCE, "source")
#define X(name, text) FIELD_##name,
typedef enum Field { LOOP_FIELDS(X) } Field;
#undef X
// clang-format on

static void append_loop(const Call *call, const Loop *loop) {
  bind_push_loop(call, loop);
  lua_rawseti(call->lua, -2, (lua_Integer)lua_rawlen(call->lua, -2) + 1);
}

static int push_children(const Call *call, const Loop *loop) {
  lua_State *lua = call->lua;
  const IrLoop *code = loop->origin;
  lua_newtable(lua);
  bind_append_declared(call, OWNER_LOOPS);
  lua_newtable(lua);
  for (uint32_t i = 0; code && i < code->children.count; i++)
    append_loop(call, analysis_loop(call->analysis, code->children.items[i]));
  for (lua_Integer i = 1; lua_rawgeti(lua, -2, i) != LUA_TNIL; i++) {
    const Loop *other = bind_check_loop(call, -1, "self");
    lua_pop(lua, 1);
    if (other->parent == loop)
      append_loop(call, other);
  }
  lua_pop(lua, 1);
  return 1;
}

static void push_code_field(const Call *call, const IrLoop *code, Field field) {
  lua_State *lua = call->lua;
  switch (field) {
  case FIELD_HEADER: bind_push_slice(lua, code->header->name); break;
  case FIELD_BLOCKS: bind_push_block_names(lua, code->blocks); break;
  case FIELD_EXITING: bind_push_block_names(lua, code->exiting); break;
  case FIELD_LATCHES: bind_push_block_names(lua, code->latches); break;
  case FIELD_SOURCE: bind_push_source(lua, ir_loop_source_place(code)); break;
  default: lua_pushinteger(lua, ir_text_line(code->header->function->module, code->header->start));
  }
}

static int get_field(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  const Loop *loop = call.self->target;
  Field field = bind_variant(lua);
  if (field == FIELD_NAME)
    bind_push_slice(lua, loop->name);
  else if (field == FIELD_DEPTH)
    lua_pushinteger(lua, loop->depth);
  else if (field == FIELD_PARENT)
    bind_push_loop(&call, loop->parent);
  else if (field == FIELD_CHILDREN)
    push_children(&call, loop);
  else if (loop->origin)
    push_code_field(&call, loop->origin, field);
  else
    lua_pushnil(lua);
  return 1;
}

static int contains(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  lua_pushboolean(lua, loop_contains(call.self->target, bind_check_loop(&call, 2, "other")));
  return 1;
}

static int iteration(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  uint32_t width = bind_check_width(&call, 2, "type");
  return bind_push_expr(&call, expr_iteration(call.ctx, call.self->target, width));
}

static int view(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  return bind_push_view(&call, bind_variant(lua), call.self->target);
}

int bind_push_loops(const Call *call) {
  const IrLoops *outermost = call->analysis ? &call->analysis->function->outermost : NULL;
  lua_newtable(call->lua);
  for (uint32_t i = 0; outermost && i < outermost->count; i++)
    for (uint32_t j = 0; j < outermost->items[i]->size; j++)
      append_loop(call, analysis_loop(call->analysis, outermost->items[i]->preorder[j]));
  if (!call->analysis)
    bind_append_declared(call, OWNER_LOOPS);
  return 1;
}

static int list_loops(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  return bind_push_loops(&call);
}

void bind_open_loop(lua_State *lua) {
#define X(name, text) text,
  static const char *const FIELDS[] = {LOOP_FIELDS(X)};
#undef X
  bind_add_field_variants(lua, LOOP_CLASS, FIELDS, COUNT_OF(FIELDS), get_field);
  bind_add_methods(lua, LOOP_CLASS,
                   (const luaL_Reg[]){{"contains", contains},
                                      {"iteration", iteration},
                                      {"variables", bind_loop_variables},
                                      {0}});
  bind_add_variant(lua, LOOP_CLASS, "__tostring", get_field, FIELD_NAME);
  bind_add_variant(lua, LOOP_CLASS, "on_entry", view, VIEW_ENTRY);
  bind_add_variant(lua, LOOP_CLASS, "on_backedge", view, VIEW_BACKEDGE);
  bind_add_methods(lua, CONTEXT_CLASS, (const luaL_Reg[]){{"loops", list_loops}, {0}});
}
