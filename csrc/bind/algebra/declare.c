/* Symbols and loops that are declared by hand, and finding things by name. */
#include "bind/call.h"

static bool is_nameless(const Call *call, int index) {
  Slice given = bind_check_text(call->lua, index, "name");
  return given.length == (given.bytes[0] == '%' || given.bytes[0] == '@');
}

/* The name as it is printed. */
static Slice check_name(const Call *call, int index) {
  if (is_nameless(call, index))
    bind_wrong(call->lua, "name", "it is empty");
  Slice given = bind_check_slice(call->lua, index);
  bool has_sigil = given.bytes[0] == '%' || given.bytes[0] == '@';
  Slice bare = {given.bytes + has_sigil, given.length - has_sigil};
  char sigil = given.bytes[0] == '@' ? '@' : '%';
  Text text = {.arena = &call->ctx->scratch};
  if (strspn(bare.bytes, "0123456789") == bare.length) {
    text_char(&text, sigil);
    text_slice(&text, bare);
  } else {
    ir_print_name(&text, sigil, has_sigil ? ir_plain_name(text.arena, given) : bare);
  }
  *text_reserve(&text, 1) = 0; /* for messages */
  return text_contents(&text);
}

static const void *declared(const Call *call, int slot, Slice name) {
  bind_push_slot(call, slot);
  bind_push_slice(call->lua, name);
  lua_rawget(call->lua, -2);
  const Handle *handle = bind_to_handle(call->lua, -1);
  lua_pop(call->lua, 2);
  return handle ? handle->target : NULL;
}

/* Lists the object that is on top of the stack. Its entry is made first and filled last, so that
 * running out of memory leaves no name half declared. */
static int declare(const Call *call, int slot, Slice name) {
  lua_State *lua = call->lua;
  int object = lua_gettop(lua);
  int table = object + 1;
  int key = object + 2;
  bind_push_slot(call, slot);
  bind_push_slice(lua, name);
  lua_pushvalue(lua, key);
  lua_pushboolean(lua, false);
  lua_rawset(lua, table);
  lua_pushvalue(lua, key);
  lua_rawseti(lua, table, (lua_Integer)lua_rawlen(lua, table) + 1);
  lua_pushvalue(lua, object);
  lua_rawset(lua, table);
  lua_settop(lua, object);
  return 1;
}

static const Expr *expr_printed_as(const Call *call, Slice name) {
  const Expr *e = declared(call, OWNER_SYMBOLS, name);
  return e || !call->analysis ? e : bind_find_in_function(call, name);
}

/* A constant expression of the IR goes by its whole text. */
const Expr *bind_named_expr(const Call *call, int index) {
  if (is_nameless(call, index))
    return NULL;
  Slice name = bind_check_slice(call->lua, index);
  const Expr *e = memchr(name.bytes, ' ', name.length) ? expr_printed_as(call, name) : NULL;
  return e ? e : expr_printed_as(call, check_name(call, index));
}

const Loop *bind_named_loop(const Call *call, int index) {
  if (is_nameless(call, index))
    return NULL;
  Slice name = check_name(call, index);
  const Loop *loop = declared(call, OWNER_LOOPS, name);
  if (loop || !call->analysis)
    return loop;
  const IrBlock *block = ir_find_block(call->analysis->function, name);
  bool is_header = block && block->loop && block->loop->header == block;
  return is_header ? analysis_loop(call->analysis, block->loop) : NULL;
}

const Loop *bind_check_loop(const Call *call, int index, const char *name) {
  if (lua_type(call->lua, index) != LUA_TSTRING)
    return bind_check_handle(call, index, name, LOOP_CLASS)->target;
  const Loop *loop = bind_named_loop(call, index);
  if (!loop)
    bind_wrong(call->lua, name, "no loop is named %s", lua_tostring(call->lua, index));
  return loop;
}

static int find_expr(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  return bind_push_expr(&call, bind_named_expr(&call, 2));
}

static int find_loop(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  return bind_push_loop(&call, bind_named_loop(&call, 2));
}

static bool is_negative_number(lua_State *lua, int index) {
  return index && lua_tonumber(lua, index) < 0;
}

/* Ends are taken as signed, unless only the unsigned reading holds them or is asked for. */
static Range check_declared_range(const Call *call, int options, uint32_t width) {
  lua_State *lua = call->lua;
  Arena *scratch = &call->ctx->scratch;
  const char *const keys[] = {"min", "max"};
  int given[2];
  Int ends[2];
  Sign sign = SIGNED;
  for (int i = 0; i < 2; i++) {
    given[i] = bind_option(lua, options, keys[i]);
    ends[i] =
        given[i] ? bind_check_int(call, given[i], keys[i], width) : int_from(scratch, width, 0);
    if (int_is_negative(ends[i]) && !is_negative_number(lua, given[i]))
      sign = UNSIGNED;
  }
  int reading = bind_option(lua, options, "reading");
  sign = reading ? bind_check_reading(lua, reading) : sign;
  for (int i = 0; i < 2; i++)
    if (is_negative_number(lua, given[i]) != (sign == SIGNED && int_is_negative(ends[i])))
      bind_wrong(lua, keys[i], "it lies outside the %s values of i%d",
                 sign == SIGNED ? "signed" : "unsigned", (int)width);
  Int least = given[0] ? ends[0] : int_lowest(scratch, width, sign);
  Int most = given[1] ? ends[1] : int_highest(scratch, width, sign);
  if (int_less(most, least, sign))
    bind_wrong(lua, "min", "it is greater than max");
  return range_closed(scratch, least, most);
}

static Bounds check_bounds(const Call *call, int options, uint32_t width) {
  Bounds bounds = bounds_unknown(&call->ctx->scratch, width);
  bounds.range[UNSIGNED] = bounds.range[SIGNED] = check_declared_range(call, options, width);
  int multiple = bind_option(call->lua, options, "multiple");
  if (multiple)
    bounds.multiple = bind_check_int(call, multiple, "multiple", width);
  if (int_is_zero(bounds.multiple) || is_negative_number(call->lua, multiple))
    bind_wrong(call->lua, "multiple", "it must be positive");
  return bounds;
}

static Type check_symbol_type(const Call *call) {
  Type type = bind_check_type(call, 3, "type");
  bind_check_options(call->lua, 4, "min max reading multiple width loop");
  int width = bind_option(call->lua, 4, "width");
  if (width && !type.pointer)
    bind_wrong(call->lua, "width", "only a pointer has a width apart from its type");
  type.width = width ? bind_check_width(call, width, "width") : type.width;
  return type;
}

static bool is_declared_so(const Symbol *symbol, const Bounds *bounds, const Loop *loop) {
  return range_equal(symbol->bounds.range[SIGNED], bounds->range[SIGNED]) &&
         int_equal(symbol->bounds.multiple, bounds->multiple) && symbol->loop == loop;
}

static int declare_symbol(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  lua_settop(lua, 4);
  Slice name = check_name(&call, 2);
  Type type = check_symbol_type(&call);
  Bounds bounds = check_bounds(&call, 4, type.width);
  int index = bind_option(lua, 4, "loop");
  const Loop *loop = index ? bind_check_loop(&call, index, "loop") : NULL;
  if (loop && loop->origin)
    bind_wrong(lua, "loop", "nothing can be added to the code of a function's loop");
  const Expr *e = expr_printed_as(&call, name);
  if (e && (e->kind != EXPR_SYMBOL || !type_equal(e->type, type) ||
            (lua_istable(lua, 4) && !is_declared_so(e->symbol, &bounds, loop))))
    bind_wrong(lua, "name", "%s is there already, as another %s; choose a new name", name.bytes,
               bind_push_type(&call, e->type));
  if (e)
    return bind_push_expr(&call, e);
  bind_push_expr(&call, context_declare_variable(call.ctx, name, type, &bounds, loop));
  return declare(&call, OWNER_SYMBOLS, name);
}

static const IrValue *simple_constant(const Call *call, int word, Type type) {
  IrModule *module = call->analysis->function->module;
  const IrType *ir_type = type.pointer ? ir_pointer_type(module, type.pointer - 1)
                                       : ir_integer_type(module, type.width);
  return ir_simple_constant(module, (const IrKind[]){IR_UNDEF, IR_POISON, IR_ZERO}[word], ir_type);
}

/* For the parser: `undef`, `poison`, `null`, or a constant expression, whose text is its name. */
static int declare_opaque(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  lua_settop(lua, 4);
  Slice name = bind_check_text(lua, 2, "name");
  Type type = check_symbol_type(&call);
  if (call.analysis) {
    int word = bind_check_word(lua, 2, "name", "undef poison null", -1);
    return bind_push_expr(&call, analysis_expr(call.analysis, simple_constant(&call, word, type)));
  }
  Slice key = name;
  if (!memchr(name.bytes, ' ', name.length))
    key =
        slice_of(lua_pushfstring(lua, "%s %d %d", name.bytes, (int)type.width, (int)type.pointer));
  const Expr *e = declared(&call, OWNER_SYMBOLS, key);
  if (e)
    return bind_push_expr(&call, e);
  Bounds bounds = bounds_unknown(&call.ctx->scratch, type.width);
  bool is_null = slice_equal(name, slice_of("null"));
  if (is_null) {
    bounds.multiple = int_from(&call.ctx->scratch, type.width, 0);
    bounds.range[UNSIGNED] = bounds.range[SIGNED] =
        range_single(&call.ctx->scratch, bounds.multiple);
  }
  e = context_declare_symbol(call.ctx, name, type, &bounds);
  ((Symbol *)e->symbol)->is_null = is_null;
  bind_push_expr(&call, e);
  return declare(&call, OWNER_SYMBOLS, key);
}

static int declare_loop(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  lua_settop(lua, 3);
  Slice name = check_name(&call, 2);
  bind_check_options(lua, 3, "parent count");
  int index = bind_option(lua, 3, "parent");
  const Loop *parent = index ? bind_check_loop(&call, index, "parent") : NULL;
  index = bind_option(lua, 3, "count");
  const Expr *count = index ? bind_check_iteration(&call, index, "count") : NULL;
  const Loop *known = bind_named_loop(&call, 2);
  if (known && ((parent && parent != known->parent) || (count && count != known->count)))
    bind_wrong(lua, "name", "the loop %s is there already, and never changes; choose a new name",
               name.bytes);
  if (known)
    return bind_push_loop(&call, known);
  if (name.bytes[0] != '%')
    bind_wrong(lua, "name", "a loop's name starts with %%, or has no sigil");
  Loop *loop = context_declare_loop(call.ctx, name, parent);
  if (count)
    loop_declare_count(call.ctx, loop, count);
  bind_push_loop(&call, loop);
  return declare(&call, OWNER_LOOPS, name);
}

/* The tables themselves, so that a parse that fails can take back what it declared. */
static int declarations(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  bind_push_slot(&call, OWNER_SYMBOLS);
  bind_push_slot(&call, OWNER_LOOPS);
  return 2;
}

void bind_append_declared(const Call *call, int slot) {
  lua_State *lua = call->lua;
  lua_Integer length = (lua_Integer)lua_rawlen(lua, -1);
  bind_push_slot(call, slot);
  for (lua_Integer i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++) {
    lua_rawget(lua, -2);
    lua_rawseti(lua, -3, length + i);
  }
  lua_pop(lua, 2);
}

static int list_symbols(lua_State *lua) {
  Call call = bind_enter(lua, 1, CONTEXT_CLASS);
  lua_newtable(lua);
  bind_append_declared(&call, OWNER_SYMBOLS);
  return 1;
}

void bind_open_declare(lua_State *lua) {
  static const luaL_Reg METHODS[] = {{"symbol", declare_symbol}, {"symbols", list_symbols},
                                     {"loop", declare_loop},     {"find", find_expr},
                                     {"find_loop", find_loop},   {0}};
  bind_add_context_methods(lua, METHODS);
  luaL_setfuncs(
      lua, (const luaL_Reg[]){{"opaque", declare_opaque}, {"declarations", declarations}, {0}}, 0);
}
