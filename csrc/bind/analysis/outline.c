/* What a summary needs of a loop beside its count, found without a table for each instruction: the
 * tests that come before its body, the variables that are used after it, and its accesses. */
#include "bind/call.h"

/* How many instructions are searched for a load that an address comes from, and how many blocks for
 * a value with some expression. */
enum { MOST_SEARCHED = 48 };

static const IrLoop *check_loop(const Call *call) {
  const IrLoop *loop = ((const Loop *)call->self->target)->origin;
  luaL_argcheck(call->lua, loop, 1, "the loop is no part of a function");
  return loop;
}

static bool is_latch(const IrLoop *loop, const IrBlock *block) {
  for (uint32_t i = 0; i < block->successors.count; i++)
    if (block->successors.items[i] == loop->header)
      return true;
  return false;
}

static bool has_side_effects(const IrBlock *block) {
  for (uint32_t i = 0; i + 1 < block->instructions.count; i++)
    if (ir_has_side_effects(block->instructions.items[i]))
      return true;
  return false;
}

static bool mentions(Slice name, const char *word) {
  Slice wanted = slice_of(word);
  for (size_t i = 0; i + wanted.length <= name.length; i++)
    if (slice_equal((Slice){name.bytes + i, wanted.length}, wanted))
      return true;
  return false;
}

/* Front ends call the block after a loop's condition `for.body` or `while.body`. */
static bool leads_to_body(const IrBlock *block) {
  for (uint32_t i = 0; i < block->successors.count; i++) {
    const IrBlock *next = block->successors.items[i];
    if (next->loop == block->loop && mentions(next->name, ".body") &&
        !mentions(next->name, ".lr.ph") && !mentions(next->name, ".preheader"))
      return true;
  }
  return false;
}

/* The branch of a loop's condition has the place of the `for` or the `while`. Where that does not
 * show it, it is a header that does nothing but test, on the loop's own line if that is known. */
static bool ends_condition(const IrLoop *loop, const IrBlock *block, IrPlace start) {
  IrPlace test = ir_source_place(ir_terminator(block));
  if (leads_to_body(block) ||
      (start.line && test.line == start.line && test.column == start.column))
    return true;
  return block == loop->header && !has_side_effects(block) &&
         (!start.line || test.line == start.line);
}

/* The last block of the condition that comes before the body, or null. */
static const IrBlock *end_of_condition(const IrLoop *loop) {
  IrPlace start = ir_loop_source_place(loop);
  const IrBlock *last = NULL;
  for (uint32_t i = 0; i < loop->exiting.count; i++) {
    const IrBlock *block = loop->exiting.items[i];
    if (block->loop == loop && !is_latch(loop, block) && ends_condition(loop, block, start))
      last = block;
  }
  return last;
}

static int leading_exits(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  const IrLoop *loop = check_loop(&call);
  const IrBlock *last = end_of_condition(loop);
  lua_createtable(lua, (int)loop->exiting.count, 0);
  for (uint32_t i = 0; i < loop->exiting.count; i++) {
    lua_pushboolean(lua, last && ir_dominates(loop->exiting.items[i], last));
    lua_rawseti(lua, -2, i + 1);
  }
  return 1;
}

static int always_continues(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  lua_pushboolean(lua, analysis_always_continues(call.analysis, check_loop(&call)));
  return 1;
}

static int values_used_later(lua_State *lua) {
  Call call = bind_enter(lua, 1, ANALYSIS_CLASS);
  IrValues values = call.analysis->function->values;
  lua_newtable(lua);
  for (uint32_t i = call.analysis->function->argument_count; i < values.count; i++) {
    const IrValue *user = values.items[i];
    for (uint32_t j = 0; j < user->operand_count; j++) {
      const IrValue *used = user->operands[j];
      if (used->kind == IR_INSTRUCTION && used->block->loop &&
          !ir_loop_defines(used->block->loop, user)) {
        bind_push_slice(lua, used->name);
        lua_pushboolean(lua, true);
        lua_rawset(lua, -3);
      }
    }
  }
  return 1;
}

/* Whether an address is computed from a load of the loop whose own address changes. */
static bool is_indirect(const Call *call, const IrValue *pointer, const IrLoop *loop) {
  const IrValue *queue[MOST_SEARCHED] = {pointer};
  uint32_t count = ir_loop_defines(loop, pointer);
  for (uint32_t i = 0; i < count; i++) {
    const IrValue *value = queue[i];
    if (value->opcode == IR_LOAD &&
        expr_disposition(call->ctx, analysis_expr(call->analysis, value->operands[0]),
                         analysis_loop(call->analysis, loop)) != DISPOSITION_INVARIANT)
      return true;
    for (uint32_t j = 0; j < value->operand_count && count < MOST_SEARCHED; j++)
      if (ir_loop_defines(loop, value->operands[j]))
        queue[count++] = value->operands[j];
  }
  return false;
}

static void set_motion(const Call *call, const IrValue *pointer, const IrLoop *code) {
  const Loop *loop = analysis_loop(call->analysis, code);
  const Expr *address = expr_at_scope(call->ctx, analysis_expr(call->analysis, pointer), loop);
  Disposition disposition = expr_disposition(call->ctx, address, loop);
  bool is_affine = address->kind == EXPR_REC && address->loop == loop && address->count == 2;
  bind_set_string(call->lua, "motion",
                  is_affine                               ? "affine"
                  : disposition == DISPOSITION_INVARIANT  ? "invariant"
                  : disposition == DISPOSITION_COMPUTABLE ? "computable"
                  : is_indirect(call, pointer, code)      ? "indirect"
                                                          : "unknown");
  bind_push_expr(call, address);
  lua_setfield(call->lua, -2, "address");
  bind_push_expr(call, is_affine ? address->operands[1] : NULL);
  lua_setfield(call->lua, -2, "stride");
}

static void add_access(const Call *call, const IrValue *instruction, uint32_t operand,
                       const char *verb) {
  lua_State *lua = call->lua;
  const IrValue *pointer = instruction->operands[operand];
  if (!ir_is_pointer(pointer->type) || pointer->flags & IR_PROMOTED ||
      instruction->flags & IR_ADDED)
    return;
  lua_createtable(lua, 0, 6);
  bind_set_integer(lua, "index", instruction->index + 1);
  bind_set_integer(lua, "operand", operand + 1);
  bind_set_string(lua, "verb", verb);
  set_motion(call, pointer, instruction->block->loop);
  lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

static void add_accesses(const Call *call, const IrValue *instruction) {
  switch (instruction->opcode) {
  case IR_LOAD: add_access(call, instruction, 0, "reads"); return;
  case IR_STORE: add_access(call, instruction, 1, "writes"); return;
  case IR_ATOMICRMW:
  case IR_CMPXCHG: add_access(call, instruction, 0, "updates"); return;
  default: break;
  }
  IrIntrinsic intrinsic = ir_intrinsic(instruction);
  if (intrinsic == IR_MEMCPY || intrinsic == IR_MEMMOVE)
    add_access(call, instruction, 1, "copies from");
  if (intrinsic == IR_MEMCPY || intrinsic == IR_MEMMOVE || intrinsic == IR_MEMSET)
    add_access(call, instruction, 0, intrinsic == IR_MEMSET ? "fills" : "copies to");
}

static int own_accesses(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  const IrLoop *loop = check_loop(&call);
  lua_newtable(lua);
  for (uint32_t i = 0; i < loop->blocks.count; i++) {
    const IrBlock *block = loop->blocks.items[i];
    if (block->loop != loop) {
      i += block->loop->blocks.count - 1;
      continue;
    }
    for (uint32_t j = block->phi_count; j < block->instructions.count; j++)
      add_accesses(&call, block->instructions.items[j]);
  }
  return 1;
}

static int header_phis(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  const IrBlock *header = check_loop(&call)->header;
  lua_createtable(lua, (int)header->phi_count, 0);
  for (uint32_t i = 0; i < header->phi_count; i++) {
    const IrValue *phi = header->instructions.items[i];
    if (!analysis_models(phi->type))
      continue;
    lua_createtable(lua, 0, 4);
    bind_set_integer(lua, "index", phi->index + 1);
    bind_set_integer(lua, "line", ir_text_line(header->function->module, phi->start));
    bind_set_slice(lua, "name", phi->name);
    bind_push_expr(&call, analysis_extended_expr(call.analysis, phi));
    lua_setfield(lua, -2, "e");
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
  }
  return 1;
}

static int terminator(lua_State *lua) {
  Call call = bind_enter(lua, 1, ANALYSIS_CLASS);
  const IrBlock *block = ir_find_block(call.analysis->function, bind_check_slice(lua, 2));
  return bind_push_place(&call, block ? ir_terminator(block) : NULL);
}

/* The first value of a recurrence's loop that has it as its expression, flags aside. */
static int holder_name(lua_State *lua) {
  Call call = bind_enter(lua, 1, EXPR_CLASS);
  const Expr *e = call.self->target;
  const IrLoop *loop = kind_is_recurrence(e->kind) ? e->loop->origin : NULL;
  for (uint32_t i = 0; loop && i < loop->blocks.count && i < MOST_SEARCHED; i++) {
    IrValues values = loop->blocks.items[i]->instructions;
    for (uint32_t j = 0; j < values.count; j++)
      if (analysis_models(values.items[j]->type) &&
          analysis_extended_expr(call.analysis, values.items[j])->canonical == e->canonical) {
        bind_push_slice(lua, values.items[j]->name);
        return 1;
      }
  }
  return 0;
}

static int model_name(lua_State *lua) {
  Call call = bind_enter(lua, 1, ANALYSIS_CLASS);
  const IrValue *value = ir_find_value(call.analysis->function, bind_check_slice(lua, 2));
  if (value) /* what a callee computes has no name but its own */
    bind_push_slice(
        lua,
        (ir_copied(value) && ir_copied(value)->through ? value : ir_source_value(value))->name);
  return value != NULL;
}

void bind_open_outline(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"leading_exits", leading_exits},
                                       {"values_used_later", values_used_later},
                                       {"own_accesses", own_accesses},
                                       {"header_phis", header_phis},
                                       {"terminator", terminator},
                                       {"model_name", model_name},
                                       {"holder_name", holder_name},
                                       {"always_continues", always_continues},
                                       {0}};
  luaL_setfuncs(lua, FUNCTIONS, 0);
}
