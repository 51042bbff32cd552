/* What a function's debug records say, and an index of the values that they name. There are many
 * records, and few are ever shown, so Lua asks only for those that the index leads it to. */
#include "bind/code/metadata.h"

/* The places of a record's operands. An assignment has an address too. */
enum { VALUE, VARIABLE, EXPRESSION, ADDRESS = 4, ADDRESS_EXPRESSION };

typedef struct Fragment {
  bool is_part;
  int64_t offset, size; /* in bits */
} Fragment;

/* A DIExpression's operations lie between the choice of an argument and the fragment. */
typedef struct Expression {
  const IrMetadata *node;
  uint32_t first, end;
  Fragment fragment;
} Expression;

typedef enum Kind { IS_VALUE, IS_AT_ADDRESS, IS_COMPUTED } Kind;

typedef struct Binding {
  Kind kind;
  Slice value; /* its bytes are null where it is lost or computed */
  Fragment fragment;
} Binding;

typedef struct Bindings {
  Binding items[2];
  uint32_t count;
} Bindings;

static bool spells(const IrMetadata *metadata, const char *word) {
  return metadata && !ir_is_node(metadata) && slice_equal(metadata->text, slice_of(word));
}

static bool is_natural(const IrMetadata *metadata) {
  return metadata && metadata->kind == IR_MD_INTEGER && metadata->number >= 0;
}

static Expression read_expression(IrModule *module, const IrMetadata *node) {
  Expression expression = {.node = node, .end = ir_is_node(node) ? node->count : 0};
  uint32_t end = expression.end;
  if (end >= 3 && spells(ir_metadata_operand(module, node, end - 3), "DW_OP_LLVM_fragment")) {
    const IrMetadata *offset = ir_metadata_operand(module, node, end - 2);
    const IrMetadata *size = ir_metadata_operand(module, node, end - 1);
    if (is_natural(offset) && is_natural(size))
      expression = (Expression){node, 0, end - 3, {true, offset->number, size->number}};
  }
  if (expression.end >= 2 && spells(ir_metadata_operand(module, node, 0), "DW_OP_LLVM_arg") &&
      spells(ir_metadata_operand(module, node, 1), "0"))
    expression.first = 2;
  return expression;
}

static bool does_only(IrModule *module, const Expression *expression, const char *operation) {
  return expression->end == expression->first + 1 &&
         spells(ir_metadata_operand(module, expression->node, expression->first), operation);
}

/* An operand as the rest of the library spells it. Null for one that says nothing. */
static Slice name_of(const IrFunction *function, const IrMetadata *operand) {
  if (!operand || ir_is_node(operand) || spells(operand, "poison") || spells(operand, "undef"))
    return (Slice){0};
  if (!operand->text.length || operand->text.bytes[0] != '%')
    return operand->text;
  const IrValue *value = ir_debug_value(function, operand->text);
  return value ? value->name : (Slice){0};
}

/* The operand is a value or a DIArgList, and `kind` is what it is under an empty expression. */
static Binding interpret(const IrFunction *function, const IrMetadata *operand,
                         const IrMetadata *operations, Kind kind) {
  IrModule *module = function->module;
  Expression expression = read_expression(module, operations);
  Binding binding = {.kind = kind, .fragment = expression.fragment};
  uint32_t count = ir_is_node(operand) ? operand->count : 1;
  for (uint32_t i = 0; i < count && (i == 0 || binding.value.bytes); i++)
    binding.value =
        name_of(function, ir_is_node(operand) ? ir_metadata_operand(module, operand, i) : operand);
  bool is_plain =
      expression.first == expression.end || does_only(module, &expression, "DW_OP_stack_value");
  if (!binding.value.bytes || (count == 1 && is_plain))
    return binding;
  if (count == 1 && kind == IS_VALUE && does_only(module, &expression, "DW_OP_deref"))
    return (Binding){IS_AT_ADDRESS, binding.value, binding.fragment};
  return (Binding){.kind = IS_COMPUTED, .fragment = binding.fragment};
}

/* `#dbg_value` and `@llvm.dbg.value` have the form "value". */
static bool has_form(const IrMetadata *record, const char *form) {
  Slice name = record->text;
  size_t length = strlen(form);
  return name.length > length && memcmp(name.bytes + name.length - length, form, length) == 0;
}

static Bindings read_bindings(const IrFunction *function, const IrMetadata *record) {
  IrModule *module = function->module;
  bool assigns = has_form(record, "assign");
  Kind kind = assigns || has_form(record, "value") ? IS_VALUE : IS_AT_ADDRESS;
  if (kind == IS_AT_ADDRESS && !has_form(record, "declare") && !has_form(record, "addr"))
    return (Bindings){0};
  Bindings bindings = {.count = 1 + assigns};
  bindings.items[0] = interpret(function, ir_metadata_operand(module, record, VALUE),
                                ir_metadata_operand(module, record, EXPRESSION), kind);
  if (assigns) {
    bindings.items[1] =
        interpret(function, ir_metadata_operand(module, record, ADDRESS),
                  ir_metadata_operand(module, record, ADDRESS_EXPRESSION), IS_AT_ADDRESS);
    bindings.items[1].fragment = bindings.items[0].fragment;
  }
  return bindings;
}

/* The stack indexes of the lists that `debug_records` returns. */
typedef struct Index {
  int nodes, before, by_value, fragments;
} Index;

static void append(lua_State *lua, int list, lua_Integer number) {
  lua_pushinteger(lua, number);
  lua_rawseti(lua, list, (lua_Integer)lua_rawlen(lua, list) + 1);
}

static void index_value(lua_State *lua, const Index *index, Slice value, uint32_t number) {
  bind_push_slice(lua, value);
  lua_pushvalue(lua, -1);
  if (lua_rawget(lua, index->by_value) == LUA_TNIL) {
    lua_pop(lua, 1);
    lua_createtable(lua, 1, 0);
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, index->by_value);
  }
  append(lua, lua_gettop(lua), number);
  lua_pop(lua, 2);
}

static void index_record(lua_State *lua, const Index *index, IrDebugRecord record,
                         uint32_t number) {
  Bindings bindings = read_bindings(record.before->block->function, record.node);
  for (uint32_t i = 0; i < bindings.count; i++)
    if (bindings.items[i].value.bytes)
      index_value(lua, index, bindings.items[i].value, number);
  if (bindings.items[0].fragment.is_part)
    append(lua, index->fragments, number);
  append(lua, index->nodes, record.node->start);
  append(lua, index->before, record.before->index + 1);
}

static int push_list(lua_State *lua, int whole, const char *name) {
  lua_newtable(lua);
  lua_pushvalue(lua, -1);
  lua_setfield(lua, whole, name);
  return lua_gettop(lua);
}

static int list_records(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  IrDebugRecords records = ir_debug_records(bind_push_arena(lua), function);
  lua_createtable(lua, 0, 4);
  int whole = lua_gettop(lua);
  Index index;
  index.nodes = push_list(lua, whole, "nodes");
  index.before = push_list(lua, whole, "before");
  index.by_value = push_list(lua, whole, "by_value");
  index.fragments = push_list(lua, whole, "fragments");
  for (uint32_t i = 0; i < records.count; i++)
    index_record(lua, &index, records.items[i], i + 1);
  lua_settop(lua, whole);
  return 1;
}

static void push_fragment(lua_State *lua, Fragment fragment) {
  if (!fragment.is_part) {
    lua_pushnil(lua);
    return;
  }
  lua_createtable(lua, 0, 2);
  bind_set_integer(lua, "offset", (uint64_t)fragment.offset / 8);
  bind_set_integer(lua, "size", (uint64_t)fragment.size / 8);
}

static void push_binding(lua_State *lua, const Binding *binding) {
  static const char *const KINDS[] = {"value", "address", "computed"};
  lua_createtable(lua, 0, 4);
  bind_set_string(lua, "kind", KINDS[binding->kind]);
  if (binding->value.bytes)
    bind_set_slice(lua, "value", binding->value);
  push_fragment(lua, binding->fragment);
  lua_setfield(lua, -2, "fragment");
}

/* The location of a record is its last operand, and that of a call its attachment. */
static const IrMetadata *location_of(IrModule *module, IrDebugRecord record) {
  if (record.node->start >= record.before->start)
    return ir_attachment(record.before, "!dbg");
  return ir_metadata_operand(module, record.node, record.node->count - 1);
}

static int read_record(lua_State *lua) {
  const IrFunction *function = bind_check_function(lua, 1);
  IrModule *module = function->module;
  lua_Unsigned place = (lua_Unsigned)luaL_checkinteger(lua, 3) - 1;
  luaL_argcheck(lua, place < function->values.count, 3, "no such value");
  IrDebugRecord record = {bind_check_node(lua, module, 2), function->values.items[place]};
  Bindings bindings = read_bindings(function, record.node);
  bind_push_node(lua, ir_metadata_operand(module, record.node, VARIABLE));
  bind_push_node(lua, ir_metadata_field(module, location_of(module, record), "inlinedAt"));
  for (uint32_t i = 0; i < bindings.count; i++)
    push_binding(lua, &bindings.items[i]);
  return 2 + (int)bindings.count;
}

static int read_global(lua_State *lua) {
  IrModule *module = bind_check_module(lua, 1);
  const IrValue *global = ir_find_global(module, bind_check_slice(lua, 2));
  const IrMetadata *node = global ? ir_global_attachment(module, global, "!dbg") : NULL;
  Expression expression = read_expression(module, ir_metadata_field(module, node, "expr"));
  bind_push_node(lua, ir_metadata_field(module, node, "var"));
  if (!global || expression.end)
    return 1;
  push_binding(lua, &(Binding){IS_AT_ADDRESS, global->name, expression.fragment});
  return 2;
}

void bind_open_records(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"debug_records", list_records},
                                       {"debug_record", read_record},
                                       {"debug_global", read_global},
                                       {0}};
  luaL_setfuncs(lua, FUNCTIONS, 0);
}
