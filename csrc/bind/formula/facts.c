/* Which of a list of polynomials bear on some others, by the variables that they share. */
#include "bind/formula/rational.h"

enum { GOALS = 1, FACTS, ALL };
/* Any further variables count as the last. */
enum { MOST_VARIABLES = 64, FEW_FACTS = 128 };

typedef struct Variables {
  const void *items[MOST_VARIABLES];
  int count;
} Variables;

typedef struct Fact {
  uint64_t variables;
  bool taken;
} Fact;

static uint64_t bit_of(Variables *variables, const void *variable) {
  int number = 0;
  while (number < variables->count && variables->items[number] != variable)
    number++;
  if (number == variables->count && number < MOST_VARIABLES - 1)
    variables->items[variables->count++] = variable;
  return (uint64_t)1 << number;
}

/* The variables of an item of a list, as a set. */
static uint64_t variables_of(lua_State *lua, Variables *variables, int list, int place) {
  int top = lua_gettop(lua);
  bool is_polynomial = lua_rawgeti(lua, list, place) == LUA_TTABLE &&
                       lua_getfield(lua, -1, "shape") == LUA_TTABLE &&
                       lua_getfield(lua, -1, "leaves") == LUA_TTABLE;
  luaL_argexpected(lua, is_polynomial, list, "list of polynomials");
  uint64_t set = 0;
  for (int i = 1; lua_rawgeti(lua, -1, i) != LUA_TNIL; i++, lua_pop(lua, 1))
    set |= bit_of(variables, lua_topointer(lua, -1));
  lua_settop(lua, top);
  return set;
}

/* To the list on top of the stack. */
static void append(lua_State *lua, int list, int place, int *length) {
  lua_rawgeti(lua, list, place);
  lua_rawseti(lua, -2, ++*length);
}

/* Appends the facts with one of the variables, or all that are left. Gives their variables. */
static uint64_t take(lua_State *lua, Fact *facts, uint64_t wanted, bool all, int *length) {
  uint64_t found = 0;
  for (int i = 0, count = (int)lua_rawlen(lua, FACTS); i < count; i++) {
    if (!facts[i].taken && (all || facts[i].variables & wanted)) {
      facts[i].taken = true;
      found |= facts[i].variables;
      append(lua, FACTS, i + 1, length);
    }
  }
  return found;
}

static int joined_facts(lua_State *lua) {
  luaL_checktype(lua, GOALS, LUA_TTABLE);
  luaL_checktype(lua, FACTS, LUA_TTABLE);
  bool all = lua_toboolean(lua, ALL);
  int goal_count = (int)lua_rawlen(lua, GOALS), count = (int)lua_rawlen(lua, FACTS), length = 0;
  Fact few[FEW_FACTS];
  Fact *facts = count <= FEW_FACTS ? few : lua_newuserdatauv(lua, count * sizeof(Fact), 0);
  Variables variables;
  variables.count = 0;
  uint64_t wanted = 0;
  lua_createtable(lua, goal_count + count, 0);
  for (int place = 1; place <= goal_count; place++) {
    wanted |= variables_of(lua, &variables, GOALS, place);
    append(lua, GOALS, place, &length);
  }
  for (int i = 0; i < count; i++)
    facts[i] = (Fact){.variables = variables_of(lua, &variables, FACTS, i + 1)};
  wanted = take(lua, facts, wanted, false, &length);
  int near = length;
  do
    wanted = take(lua, facts, wanted, all, &length);
  while (wanted);
  lua_pushinteger(lua, near);
  return 2;
}

void bind_open_facts(lua_State *lua) {
  lua_pushcfunction(lua, joined_facts);
  lua_setfield(lua, -2, "joined_facts");
}
