#include "bind/sets/rows.h"

#include <limits.h>

#include "sets/rows.h"

/* The stack. The numbering maps each column to its number, and each number to its column. */
enum { ROWS = 1, KEPT, NUMBERING };

/* Pops a column, and gives its number. */
static int number_column(lua_State *lua, Rows *rows) {
  lua_pushvalue(lua, -1);
  int number = lua_rawget(lua, NUMBERING) == LUA_TNUMBER ? (int)lua_tointeger(lua, -1) : 0;
  lua_pop(lua, 1);
  if (!number) {
    number = rows->column_count++;
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, NUMBERING, number);
    lua_pushvalue(lua, -1);
    lua_pushinteger(lua, number);
    lua_rawset(lua, NUMBERING);
    lua_pushvalue(lua, -1);
    rows->columns[number].kept = lua_istable(lua, KEPT) && lua_rawget(lua, KEPT) != LUA_TNIL;
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  return number;
}

/* Pops a number. The numbering keeps its digits alive. */
static void add_entry(lua_State *lua, Rows *rows, int row, int column) {
  RowEntry entry = {.row = row, .column = column};
  lua_Integer value = lua_isinteger(lua, -1) ? lua_tointeger(lua, -1) : LUA_MAXINTEGER;
  if (value >= -INT_MAX && value <= INT_MAX) {
    entry.value = (int)value;
    lua_pop(lua, 1);
  } else {
    entry.digits = luaL_checkstring(lua, -1);
    entry.value = entry.digits[0] == '-' ? -1 : 1;
    lua_rawseti(lua, NUMBERING, -1 - rows->entry_count);
  }
  rows->entries[rows->entry_count++] = entry;
}

static Rows check_rows(lua_State *lua) {
  luaL_checktype(lua, ROWS, LUA_TTABLE);
  lua_settop(lua, KEPT);
  lua_createtable(lua, 8, 8);
  Rows rows = {.row_count = (int)lua_rawlen(lua, ROWS), .column_count = 1};
  size_t size = 1;
  for (int row = 0; row < rows.row_count; row++, lua_pop(lua, 1)) {
    luaL_argexpected(lua, lua_rawgeti(lua, ROWS, row + 1) == LUA_TTABLE, ROWS, "list of rows");
    size += lua_rawlen(lua, -1) / 2 + 1;
  }
  rows.entries =
      lua_newuserdatauv(lua, size * (sizeof(RowEntry) + sizeof(RowColumn) + sizeof(int)), 0);
  rows.columns = (RowColumn *)(rows.entries + size);
  rows.places = (int *)(rows.columns + size);
  rows.columns[0] = (RowColumn){0};
  for (int row = 0; row < rows.row_count; row++, lua_pop(lua, 1)) {
    lua_rawgeti(lua, ROWS, row + 1);
    lua_Integer length = (lua_Integer)lua_rawlen(lua, -1);
    lua_rawgeti(lua, -1, 1);
    add_entry(lua, &rows, row, 0);
    for (lua_Integer place = 2; place < length; place += 2) {
      lua_rawgeti(lua, -1, place);
      int column = number_column(lua, &rows);
      lua_rawgeti(lua, -1, place + 1);
      add_entry(lua, &rows, row, column);
    }
  }
  return rows;
}

int bind_rows_satisfiable(lua_State *lua) {
  lua_settop(lua, ROWS);
  Rows rows = check_rows(lua);
  isl_bool answer = rows_satisfiable(bind_sets_begin(lua), &rows);
  bind_sets_finish(lua);
  lua_pushboolean(lua, answer != isl_bool_false);
  return 1;
}

static void push_row(lua_State *lua, const Rows *rows, isl_constraint *constraint) {
  lua_newtable(lua);
  lua_pushboolean(lua, isl_constraint_is_equality(constraint) == isl_bool_true);
  lua_setfield(lua, -2, "equality");
  HOLD(lua, val, isl_constraint_get_constant_val(constraint));
  bind_sets_unwrap(lua);
  lua_Integer length = 1;
  lua_rawseti(lua, -2, length);
  for (int number = 1; number < rows->column_count; number++) {
    const RowColumn *column = &rows->columns[number];
    if (column->kept && column->place >= 0 &&
        isl_constraint_involves_dims(constraint, isl_dim_set, column->place, 1) == isl_bool_true) {
      lua_rawgeti(lua, NUMBERING, number);
      lua_rawseti(lua, -2, ++length);
      HOLD(lua, val, isl_constraint_get_coefficient_val(constraint, isl_dim_set, column->place));
      bind_sets_unwrap(lua);
      lua_rawseti(lua, -2, ++length);
    }
  }
}

int bind_rows_project(lua_State *lua) {
  luaL_checktype(lua, KEPT, LUA_TTABLE);
  Rows rows = check_rows(lua);
  isl_ctx *context = bind_sets(lua)->context;
  isl_constraint_list *list = HOLD(lua, constraint_list, rows_project(context, &rows));
  lua_newtable(lua);
  for (int index = 0; index < isl_constraint_list_size(list); index++) {
    push_row(lua, &rows, HOLD(lua, constraint, isl_constraint_list_get_at(list, index)));
    lua_rawseti(lua, -3, index + 1);
    lua_pop(lua, 1);
  }
  return 1;
}
