/* A quick search for a point at which none of some polynomials is negative. It spares isl most
 * questions, and proves nothing: only isl can show that there is no such point. */
#include "bind/rational.h"

enum { MOST_ROWS = 128, MOST_COLUMNS = 64, MOST_ENTRIES = 512, MOVES_FOR_COLUMN = 6 };
/* Within these, no sum of products overflows. */
enum { COEFFICIENT_BITS = 40, VALUE_BITS = 72 };

typedef struct Entry {
  int64_t coefficient;
  int row, column;
  int next; /* in the same column, or -1 */
} Entry;

typedef struct Column {
  const void *monomial;
  int first; /* entry */
  int moves; /* so far */
  int mover; /* the row for whose sake it moved last */
} Column;

/* A system with each monomial as an unknown, at a point that starts as the origin. */
typedef struct System {
  int row_count, column_count, entry_count;
  Whole values[MOST_ROWS];
  int starts[MOST_ROWS + 1]; /* of the rows' entries */
  Column columns[MOST_COLUMNS];
  Entry entries[MOST_ENTRIES];
} System;

/* Pops a number. */
static bool take_whole(lua_State *lua, int bits, Whole *whole) {
  bool fits = bind_to_whole(lua, -1, bits, whole);
  lua_pop(lua, 1);
  return fits;
}

/* Pops a monomial, and gives its column; -1 if there are too many. */
static int take_column(lua_State *lua, System *system) {
  const void *monomial = lua_topointer(lua, -1);
  lua_pop(lua, 1);
  for (int column = 0; column < system->column_count; column++)
    if (system->columns[column].monomial == monomial)
      return column;
  if (system->column_count == MOST_COLUMNS)
    return -1;
  system->columns[system->column_count] = (Column){monomial, .first = -1, .mover = -1};
  return system->column_count++;
}

/* Adds the polynomial on top of the stack, unless it is too large. */
static bool add_row(lua_State *lua, System *system) {
  int row = system->row_count++, length = (int)lua_rawlen(lua, -1);
  lua_rawgeti(lua, -1, POLYNOMIAL_CONSTANT);
  if (!take_whole(lua, VALUE_BITS, &system->values[row]))
    return false;
  for (int place = POLYNOMIAL_FIRST_TERM; place < length; place += 2) {
    Whole coefficient;
    lua_rawgeti(lua, -1, place);
    int column = take_column(lua, system);
    lua_rawgeti(lua, -1, place + 1);
    if (!take_whole(lua, COEFFICIENT_BITS, &coefficient) || coefficient == 0 || column < 0 ||
        system->entry_count == MOST_ENTRIES)
      return false;
    system->entries[system->entry_count] =
        (Entry){(int64_t)coefficient, row, column, system->columns[column].first};
    system->columns[column].first = system->entry_count++;
  }
  system->starts[row + 1] = system->entry_count;
  return true;
}

/* The shortest move of an entry's unknown that satisfies its row. */
static Whole move_for(const System *system, const Entry *entry) {
  Whole lack = -system->values[entry->row];
  int64_t size = entry->coefficient < 0 ? -entry->coefficient : entry->coefficient;
  Whole distance = size == 1 ? lack : (lack + size - 1) / size;
  return entry->coefficient < 0 ? -distance : distance;
}

/* Chiefly, the rows that a move breaks. To take back a move is worse, and so is one of many. */
static int harm_of(const System *system, const Entry *entry) {
  const Column *column = &system->columns[entry->column];
  Whole move = move_for(system, entry);
  int harm = column->moves;
  for (int i = column->first; i >= 0; i = system->entries[i].next) {
    const Entry *other = &system->entries[i];
    Whole before = system->values[other->row], after = before + move * other->coefficient;
    bool is_alone = system->starts[other->row + 1] - system->starts[other->row] == 1;
    if (after < 0 && after < before)
      harm += is_alone ? 64 : other->row == column->mover ? 6 : 2;
  }
  return harm;
}

/* Satisfies a row by the move that does the least harm. False if it has none, or goes too far. */
static bool repair(System *system, int row) {
  const Entry *best = NULL;
  for (int i = system->starts[row], least = 0; i < system->starts[row + 1]; i++) {
    int harm = harm_of(system, &system->entries[i]);
    if (!best || harm < least) {
      best = &system->entries[i];
      least = harm;
    }
  }
  if (!best)
    return false;
  Column *column = &system->columns[best->column];
  Whole move = move_for(system, best);
  column->moves++;
  column->mover = row;
  for (int i = column->first; i >= 0; i = system->entries[i].next) {
    Whole *value = &system->values[system->entries[i].row];
    *value += move * system->entries[i].coefficient;
    if ((*value < 0 ? -*value : *value) >> VALUE_BITS)
      return false;
  }
  return true;
}

static bool reaches_point(System *system) {
  int moves = MOVES_FOR_COLUMN * system->column_count;
  for (int row = 0, satisfied = 0; satisfied < system->row_count; satisfied++) {
    if (system->values[row] < 0) {
      if (moves-- == 0 || !repair(system, row))
        return false;
      satisfied = 0;
    }
    row = row + 1 < system->row_count ? row + 1 : 0;
  }
  return true;
}

static int finds_point(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  System system;
  system.row_count = system.column_count = system.entry_count = system.starts[0] = 0;
  lua_Unsigned count = lua_rawlen(lua, 1);
  bool fits = count <= MOST_ROWS;
  for (int row = 1; fits && row <= (int)count; row++, lua_pop(lua, 1)) {
    luaL_argexpected(lua, lua_rawgeti(lua, 1, row) == LUA_TTABLE, 1, "list of polynomials");
    fits = add_row(lua, &system);
  }
  lua_pushboolean(lua, fits && reaches_point(&system));
  return 1;
}

void bind_open_points(lua_State *lua) {
  lua_pushcfunction(lua, finds_point);
  lua_setfield(lua, -2, "finds_point");
}
