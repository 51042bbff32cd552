/* Value numbering as plain tables, which scev.gvn turns into its objects. */
#include "gvn/gvn.h"
#include "bind/bind.h"

static void set_unless_empty(lua_State *lua, const char *key, Slice slice) {
  if (!slice.length)
    return;
  bind_set_slice(lua, key, slice);
}

static bool is_set(lua_State *lua, int options, const char *key) {
  lua_getfield(lua, options, key);
  bool set = lua_toboolean(lua, -1);
  lua_pop(lua, 1);
  return set;
}

/* The list of names is on top of the stack. */
static IrValues read_group(lua_State *lua, Arena *arena, const IrFunction *function) {
  IrValues group = {.count = (uint32_t)lua_rawlen(lua, -1)};
  group.items = ARENA_ARRAY(arena, const IrValue *, group.count);
  for (uint32_t i = 0; i < group.count; i++) {
    lua_rawgeti(lua, -1, i + 1);
    Slice name = bind_check_slice(lua, -1);
    group.items[i] = ir_find_value(function, name);
    if (!group.items[i] || group.items[i]->kind != IR_INSTRUCTION)
      luaL_error(lua, "no instruction is named '%s'", name.bytes);
    lua_pop(lua, 1);
  }
  return group;
}

/* `groups` is the stack index of a list of lists of names, or of nil. */
static GvnOptions read_options(lua_State *lua, Arena *arena, const IrFunction *function,
                               int options, int groups) {
  lua_getfield(lua, options, "effort");
  GvnOptions read = {.effort = (uint32_t)luaL_optinteger(lua, -1, GVN_DEFAULT_EFFORT),
                     .check = is_set(lua, options, "check"),
                     .group_count = (uint32_t)lua_rawlen(lua, groups)};
  lua_pop(lua, 1);
  IrValues *items = ARENA_ARRAY(arena, IrValues, read.group_count);
  for (uint32_t i = 0; i < read.group_count; i++) {
    lua_rawgeti(lua, groups, i + 1);
    luaL_checktype(lua, -1, LUA_TTABLE);
    items[i] = read_group(lua, arena, function);
    lua_pop(lua, 1);
  }
  read.groups = items;
  return read;
}

static void set_limits(lua_State *lua, GvnCounts counts) {
#define X(name, text, most) text,
  static const char *const NAMES[] = {GVN_LIMITS(X) "effort"};
#undef X
  uint32_t reached = counts.limits | (uint32_t)counts.limited << GVN_LIMIT_COUNT;
  if (!reached)
    return;
  lua_newtable(lua);
  for (uint32_t i = 0, listed = 0; i < COUNT_OF(NAMES); i++) {
    if (reached >> i & 1) {
      lua_pushstring(lua, NAMES[i]);
      lua_rawseti(lua, -2, ++listed);
    }
  }
  lua_setfield(lua, -2, "limits");
}

static void push_counts(lua_State *lua, GvnCounts counts) {
  lua_newtable(lua);
  bind_set_integer(lua, "instructions", counts.instructions);
  bind_set_integer(lua, "redundant", counts.redundant);
  bind_set_integer(lua, "unreachable", counts.unreachable);
  bind_set_integer(lua, "unused", counts.unused);
  bind_set_integer(lua, "removed", counts.redundant + counts.unreachable + counts.unused);
  bind_set_integer(lua, "new_phis", counts.new_phis);
  bind_set_integer(lua, "sweeps", counts.sweeps);
  bind_set_boolean(lua, "limited", counts.limited);
  set_limits(lua, counts);
}

static void push_value(lua_State *lua, const IrValue *value, GvnReport report) {
  static const char *const FATES[] = {"kept", "redundant", "unused", "new phi"};
  lua_newtable(lua);
  set_unless_empty(lua, "name", value->name);
  if (value->kind == IR_INSTRUCTION)
    set_unless_empty(lua, "text", ir_instruction_text(value));
  if (report.class_number)
    bind_set_integer(lua, "class", report.class_number);
  set_unless_empty(lua, "expression", report.expression);
  bind_set_boolean(lua, "constant", report.constant);
  set_unless_empty(lua, "leader", report.leader);
  set_unless_empty(lua, "new_phi", report.new_phi);
  bind_set_string(lua, "fate", FATES[report.fate]);
  bind_set_string(lua, "rule", report.rule);
  lua_newtable(lua);
  for (uint32_t i = 0; i < report.inputs.count; i++) {
    bind_push_slice(lua, report.inputs.items[i]->name);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_setfield(lua, -2, "inputs");
  lua_newtable(lua);
  for (uint32_t i = 0; i < report.predicates.count; i++) {
    GvnPredicate predicate = report.predicates.items[i];
    lua_newtable(lua);
    set_unless_empty(lua, "text", predicate.text);
    set_unless_empty(lua, "from", predicate.from);
    set_unless_empty(lua, "to", predicate.to);
    set_unless_empty(lua, "condition", predicate.condition->name);
    lua_rawseti(lua, -2, i + 1);
  }
  lua_setfield(lua, -2, "predicates");
}

static void push_steps(lua_State *lua, GvnSteps steps) {
  lua_newtable(lua);
  for (uint32_t i = 0; i < steps.count; i++) {
    GvnStep step = steps.items[i];
    lua_newtable(lua);
    bind_set_integer(lua, "sweep", step.sweep);
    if (step.value) {
      set_unless_empty(lua, "value", step.value->name);
      set_unless_empty(lua, "expression", step.expression);
      bind_set_string(lua, "rule", step.rule);
    } else {
      set_unless_empty(lua, "from", step.from->name);
      set_unless_empty(lua, "to", step.to->name);
    }
    lua_rawseti(lua, -2, i + 1);
  }
}

static void push_unreachable(lua_State *lua, const Gvn *gvn, IrBlocks blocks) {
  lua_newtable(lua);
  for (uint32_t i = 0, count = 0; i < blocks.count; i++) {
    if (gvn_is_reachable(gvn, blocks.items[i]))
      continue;
    bind_push_slice(lua, blocks.items[i]->name);
    lua_rawseti(lua, -2, ++count);
  }
}

/* core.gvn_number(function, options, groups) */
static int number_values(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  luaL_checktype(lua, 2, LUA_TTABLE);
  lua_settop(lua, 3);
  Arena *arena = bind_push_arena(lua);
  Arena *scratch = bind_push_arena(lua);
  GvnOptions options = read_options(lua, arena, function, 2, 3);
  options.record_steps = true;
  Gvn *gvn = gvn_solve(arena, scratch, function, options);
  lua_newtable(lua);
  push_counts(lua, gvn_counts(gvn));
  lua_setfield(lua, -2, "counts");
  push_steps(lua, gvn_steps(gvn));
  lua_setfield(lua, -2, "steps");
  push_unreachable(lua, gvn, function->blocks);
  lua_setfield(lua, -2, "unreachable");
  IrValues values = gvn_values(gvn);
  lua_createtable(lua, (int)values.count, 0);
  for (uint32_t i = 0; i < values.count; i++) {
    bind_host(lua);
    push_value(lua, values.items[i], gvn_report(gvn, values.items[i]));
    lua_rawseti(lua, -2, i + 1);
  }
  lua_setfield(lua, -2, "values");
  return 1;
}

/* core.gvn_rewrite(module, options, groups for each function) */
static int rewrite_module(lua_State *lua) {
  IrModule *module = bind_check_module(lua, 1);
  luaL_checktype(lua, 2, LUA_TTABLE);
  luaL_checktype(lua, 3, LUA_TTABLE);
  Arena *output = bind_push_arena(lua);
  Arena *arena = bind_push_arena(lua);
  Arena *scratch = bind_push_arena(lua);
  IrEdits *edits = ir_edits_new(output, module);
  lua_createtable(lua, (int)module->functions.count, 0);
  for (uint32_t i = 0; i < module->functions.count; i++) {
    const IrFunction *function = module->functions.items[i];
    bind_host(lua);
    lua_rawgeti(lua, 3, i + 1);
    GvnOptions options = read_options(lua, arena, function, 2, lua_gettop(lua));
    lua_pop(lua, 1);
    const Gvn *gvn = gvn_solve(arena, scratch, function, options);
    gvn_rewrite(gvn, edits);
    push_counts(lua, gvn_counts(gvn));
    lua_rawseti(lua, -2, i + 1);
    arena_release(arena, (ArenaMark){0});
    arena_release(scratch, (ArenaMark){0});
  }
  Text text = {.arena = output};
  bind_host(lua);
  ir_write(&text, edits);
  bind_push_slice(lua, text_contents(&text));
  lua_insert(lua, -2);
  return 2;
}

void bind_open_gvn(lua_State *lua) {
  luaL_setfuncs(
      lua, (const luaL_Reg[]){{"gvn_number", number_values}, {"gvn_rewrite", rewrite_module}, {0}},
      0);
}
