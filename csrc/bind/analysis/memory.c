/* What an analysis knows of memory: accesses, objects, effects, and the cells of loops. */
#include <stdlib.h>

#include "bind/call.h"
#include "memory/promote.h"

static void set_expr(const Call *call, const char *key, const Expr *e) {
  bind_push_expr(call, e);
  lua_setfield(call->lua, -2, key);
}

static void set_place(const Call *call, const char *key, const IrValue *value) {
  bind_push_place(call, value);
  lua_setfield(call->lua, -2, key);
}

static void append(lua_State *lua) {
  lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
}

static bool is_direct_access(const IrValue *value) {
  return value->opcode == IR_LOAD || value->opcode == IR_STORE || value->opcode == IR_ATOMICRMW ||
         value->opcode == IR_CMPXCHG || is_bulk_access(value);
}

static uint32_t address_operand(const IrValue *instruction, const MemoryAccess *access) {
  return instruction->opcode == IR_STORE ||
         (is_bulk_access(instruction) && access->mode == ACCESS_READS);
}

static const IrValue *check_instruction(const Call *call, int index, const char *name) {
  const IrValue *value = bind_check_ir_value(call, index, name);
  if (value->kind != IR_INSTRUCTION)
    bind_wrong(call->lua, name, "it is an argument or a global, and no instruction");
  return value;
}

/* A scev.Access, or an instruction that is one access. */
static const MemoryAccess *check_access(const Call *call, int index, const char *name) {
  lua_State *lua = call->lua;
  int field = bind_option(lua, index, "instruction");
  int operand = field ? bind_option(lua, index, "operand") : 0;
  const IrValue *instruction = check_instruction(call, field ? field : index, name);
  MemoryAccesses accesses = memory_accesses(analysis_memory(call->analysis), instruction);
  for (uint32_t i = 0; i < accesses.count && is_direct_access(instruction); i++) {
    const MemoryAccess *access = &accesses.items[i];
    if (access->pointer &&
        (operand ? lua_tointeger(lua, operand) == address_operand(instruction, access) + 1
                 : !is_bulk_access(instruction) || ir_intrinsic(instruction) == IR_MEMSET))
      return access;
  }
  bind_wrong(lua, name, "it is no single access; see f:accesses()");
}

static int push_object(const Call *call, const IrValue *object) {
  static const char *const KINDS[] = {"unknown", "argument", "global", "alloca", "allocation"};
  lua_State *lua = call->lua;
  const Objects *objects = &analysis_memory(call->analysis)->objects;
  ObjectKind kind = object_kind(objects, object);
  bool is_private = kind == OBJECT_IS_GLOBAL ? global_is_private(objects->effects, object)
                                             : object_is_private(objects, object);
  lua_newtable(lua);
  bind_set_slice(lua, "name", object->name);
  bind_set_string(lua, "kind", KINDS[kind]);
  set_expr(call, "address", analysis_expr(call->analysis, object));
  set_expr(call, "size", analysis_object_size(call->analysis, object));
  bind_set_boolean(lua, "escapes", !is_private);
  bind_set_boolean(lua, "constant", object_is_constant(object));
  bind_set_boolean(lua, "noalias", kind == OBJECT_IS_ARGUMENT && object_is_local(objects, object));
  return 1;
}

static int object(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  lua_settop(lua, 2);
  if (bind_option(lua, 2, "instruction"))
    return push_object(&call, check_access(&call, 2, "pointer")->object);
  const IrValue *pointer = ir_replacement(bind_check_ir_value(&call, 2, "pointer"));
  if (!ir_is_pointer(pointer->type))
    bind_wrong(lua, "pointer", "it is no pointer");
  return push_object(&call, object_of_pointer(&analysis_memory(call.analysis)->objects, pointer));
}

static const Expr *length_of(const Call *call, const MemoryAccess *access) {
  uint32_t width = access->pointer->type->index_width;
  const Expr *length = access->length ? analysis_expr(call->analysis, access->length)
                       : access_size(access)
                           ? expr_integer(call->ctx, INT_WORD_BITS, (int64_t)access_size(access))
                           : NULL;
  return length ? expr_resize(call->ctx, length, width, UNSIGNED) : NULL;
}

static void push_access(const Call *call, const IrValue *instruction, const MemoryAccess *access) {
  lua_State *lua = call->lua;
  lua_newtable(lua);
  set_place(call, "instruction", instruction);
  bind_set_integer(lua, "operand", address_operand(instruction, access) + 1);
  bind_set_boolean(lua, "reads", access->mode & ACCESS_READS);
  bind_set_boolean(lua, "writes", access->mode & ACCESS_WRITES);
  bind_set_boolean(lua, "volatile", is_volatile_access(instruction));
  bind_set_boolean(lua, "atomic", instruction->ordering != IR_NOT_ATOMIC);
  bind_set_boolean(lua, "promoted", access->object->flags & IR_PROMOTED);
  set_expr(call, "length", length_of(call, access));
  push_object(call, access->object);
  lua_setfield(lua, -2, "object");
}

static const IrLoop *check_code_loop(const Call *call, int index) {
  const IrLoop *loop = bind_check_loop(call, index, "loop")->origin;
  if (!loop)
    bind_wrong(call->lua, "loop", "it is declared by hand, and has no instructions");
  return loop;
}

static int by_index(const void *a, const void *b) {
  uint32_t first = (*(const IrValue *const *)a)->index;
  uint32_t second = (*(const IrValue *const *)b)->index;
  return (first > second) - (first < second);
}

/* The user's instructions in a loop, in the order of the text. */
static IrValues instructions_in(const Call *call, const IrLoop *loop) {
  VECTOR(const IrValue *) list = {0};
  for (uint32_t i = 0; i < loop->blocks.count; i++) {
    IrValues instructions = loop->blocks.items[i]->instructions;
    for (uint32_t j = 0; j < instructions.count; j++)
      if (!(instructions.items[j]->flags & IR_ADDED))
        VECTOR_PUSH(&call->ctx->scratch, &list, instructions.items[j]);
  }
  if (list.count)
    qsort(list.items, list.count, sizeof(IrValue *), by_index);
  return (IrValues){list.items, list.count};
}

/* The part of `f:accesses` that needs no algebra. */
static int list_direct_accesses(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  lua_settop(lua, 3);
  bool all = lua_toboolean(lua, 3);
  const IrLoop *loop = lua_isnil(lua, 2) ? NULL : bind_check_loop(&call, 2, "loop")->origin;
  IrValues values = {call.analysis->function->values.items,
                     lua_isnil(lua, 2) ? call.analysis->source->values.count : 0};
  values = loop ? instructions_in(&call, loop) : values;
  lua_newtable(lua);
  for (uint32_t i = 0; i < values.count; i++) {
    const IrValue *value = values.items[i];
    if (all ? !is_direct_access(value) : value->opcode != IR_LOAD && value->opcode != IR_STORE)
      continue;
    MemoryAccesses accesses = memory_accesses(analysis_memory(call.analysis), value);
    for (uint32_t j = 0; j < accesses.count && accesses.items[j].pointer; j++) {
      push_access(&call, value, &accesses.items[j]);
      append(lua);
    }
  }
  return 1;
}

static int may_alias(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  lua_settop(lua, 3);
  const MemoryAccess *a = check_access(&call, 2, "a");
  const MemoryAccess *b = check_access(&call, 3, "b");
  lua_pushboolean(lua, accesses_may_overlap(&analysis_memory(call.analysis)->objects, a, b));
  return 1;
}

static int effects(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  lua_settop(lua, 3);
  Memory *memory = analysis_memory(call.analysis);
  const IrValue *value = check_instruction(&call, 2, "instruction");
  MemoryAccesses accesses = memory_accesses(memory, value);
  unsigned mode = 0;
  unsigned beside_errno = 0;
  for (uint32_t i = 0; i < accesses.count; i++) {
    mode |= accesses.items[i].mode;
    beside_errno |= accesses.items[i].reach == REACH_ERRNO ? 0 : accesses.items[i].mode;
  }
  unsigned asked =
      lua_isnil(lua, 3) ? mode : memory_mode_on(memory, value, check_access(&call, 3, "access"));
  bool returns =
      ir_is_call(value) ? call_returns(memory->objects.effects, value) : ir_always_continues(value);
  lua_newtable(lua);
  bind_set_boolean(lua, "reads", asked & ACCESS_READS);
  bind_set_boolean(lua, "writes", asked & ACCESS_WRITES);
  bind_set_boolean(lua, "returns", returns);
  bind_set_boolean(lua, "pure", returns && !(mode & ACCESS_WRITES));
  bind_set_boolean(lua, "errno", mode & ~beside_errno & ACCESS_WRITES);
  return 1;
}

static bool are_apart(const Call *call, const MemoryAccess *a, const MemoryAccess *b) {
  Int distance;
  return access_size(a) && access_size(b) && a->pointer->type == b->pointer->type &&
         expr_constant_difference(call->ctx, analysis_expr(call->analysis, a->pointer),
                                  analysis_expr(call->analysis, b->pointer), &distance) &&
         offsets_are_apart(a->pointer->type, int_low_word(distance, UNSIGNED), access_size(a), 0,
                           access_size(b));
}

static bool may_change(const Call *call, const IrLoop *loop, const IrValue *writer,
                       const MemoryAccess *read) {
  Memory *memory = analysis_memory(call->analysis);
  MemoryAccesses accesses = memory_accesses(memory, writer);
  bool stays = read->pointer && expr_precedes(analysis_expr(call->analysis, read->pointer),
                                              analysis_loop(call->analysis, loop));
  for (uint32_t i = 0; i < accesses.count; i++) {
    const MemoryAccess *write = &accesses.items[i];
    if (write->mode & ACCESS_WRITES && !write->frees &&
        accesses_may_overlap(&memory->objects, write, read) &&
        !(stays && are_apart(call, write, read)))
      return true;
  }
  return false;
}

static bool changes_reader(const Call *call, const IrLoop *loop, const IrValue *writer,
                           const IrValue *reader) {
  MemoryAccesses reads = memory_accesses(analysis_memory(call->analysis), reader);
  for (uint32_t i = 0; i < reads.count && writer != reader; i++)
    if (reads.items[i].mode & ACCESS_READS && may_change(call, loop, writer, &reads.items[i]))
      return true;
  return false;
}

static bool stores_same_cell(const Call *call, const IrValue *writer, const IrValue *reader) {
  return writer->opcode == IR_STORE && reader->opcode == IR_LOAD &&
         expr_same(analysis_expr(call->analysis, writer->operands[1]),
                   analysis_expr(call->analysis, reader->operands[0]));
}

static int writers(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  const IrValue *reader = check_instruction(&call, 2, "reader");
  const IrLoop *loop = check_code_loop(&call, 3);
  IrValues values = instructions_in(&call, loop);
  lua_newtable(lua);
  for (int own = false; own <= true; own++)
    for (uint32_t i = 0; i < values.count; i++)
      if (changes_reader(&call, loop, values.items[i], reader) &&
          stores_same_cell(&call, values.items[i], reader) == own) {
        bind_push_place(&call, values.items[i]);
        append(lua);
      }
  return 1;
}

static int cells(lua_State *lua) {
  Call call = bind_enter_analysis(lua, 1);
  const IrBlock *header = check_code_loop(&call, 2)->header;
  lua_newtable(lua);
  for (uint32_t i = 0; i < header->phi_count; i++)
    if (header->instructions.items[i]->flags & IR_ADDED) {
      bind_push_place(&call, header->instructions.items[i]);
      append(lua);
    }
  return 1;
}

typedef enum Field { FIELD_TESTED_MAX, FIELD_BOUNDING_ACCESS, FIELD_DISJOINT } Field;

static int get_count_field(lua_State *lua) {
  Call call = bind_enter(lua, 1, COUNT_CLASS);
  const Count *count = bind_count_of(&call);
  MemoryGrounds grounds =
      count->grounds ? *(const MemoryGrounds *)count->grounds : (MemoryGrounds){0};
  if (bind_variant(lua) == FIELD_TESTED_MAX)
    return bind_push_expr(&call,
                          grounds.bounding_access ? grounds.tested_max : count->constant_max);
  if (bind_variant(lua) == FIELD_BOUNDING_ACCESS)
    return bind_push_place(&call, grounds.bounding_access);
  lua_newtable(lua);
  for (uint32_t i = 0; i < grounds.disjoint_count; i++) {
    lua_newtable(lua);
    set_place(&call, "load", grounds.disjoint[i].load);
    set_place(&call, "store", grounds.disjoint[i].store);
    append(lua);
  }
  return 1;
}

void bind_open_memory(lua_State *lua) {
  static const luaL_Reg METHODS[] = {{"object", object},   {"may_alias", may_alias},
                                     {"effects", effects}, {"writers", writers},
                                     {"cells", cells},     {0}};
  static const char *const FIELDS[] = {"tested_max", "bounding_access", "disjoint"};
  bind_add_methods(lua, ANALYSIS_CLASS, METHODS);
  bind_add_methods(lua, FUNCTION_CLASS, METHODS);
  bind_add_field_variants(lua, COUNT_CLASS, FIELDS, COUNT_OF(FIELDS), get_count_field);
  luaL_setfuncs(lua, (const luaL_Reg[]){{"direct_accesses", list_direct_accesses}, {0}}, 0);
}
