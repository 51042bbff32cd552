/* Sums of multiples of polynomials. Equal polynomials are one table, so a result that exists
 * already costs no memory, and brings along all that Lua has noted in it.
 *
 * A monomial is any table, and is known by its address. The terms in a polynomial's list part are
 * sorted by that, so their order means nothing. `lua/scev/meta/polynomial.lua` has the shapes. */
#include <stdlib.h>

#include "bind/formula/rational.h"

/* The upvalues. The last two are weak, and map hashes to polynomials. */
enum { METATABLE = 1, UNIT, DESCRIBE, BY_TERMS, BY_MONOMIALS, UPVALUES = BY_MONOMIALS };
enum { FEW_TERMS = 32, SPARE_SLOTS = 12, EXPECTED_FIELDS = 8 };

typedef struct Number {
  lua_Integer small;
  int slot; /* on the stack, of a number that is no Lua integer; or else 0 */
} Number;

typedef struct Term {
  const void *monomial;
  int slot; /* of the monomial */
  Number coefficient;
} Term;

typedef struct Sum {
  lua_State *lua;
  Number constant;
  Term *terms;
  int count, capacity;
  Term few[FEW_TERMS];
} Sum;

static const Number ONE = {.small = 1}, MINUS_ONE = {.small = -1};

static Number number_at(lua_State *lua, int slot) {
  return lua_isinteger(lua, slot) ? (Number){.small = lua_tointeger(lua, slot)}
                                  : (Number){.slot = lua_absindex(lua, slot)};
}

/* The number on top of the stack, which stays there only if it must. */
static Number take_number(lua_State *lua) {
  Number number = number_at(lua, -1);
  if (number.slot)
    luaL_checkstack(lua, SPARE_SLOTS, "too many terms");
  else
    lua_pop(lua, 1);
  return number;
}

static void push_number(lua_State *lua, Number number) {
  if (number.slot)
    lua_pushvalue(lua, number.slot);
  else
    lua_pushinteger(lua, number.small);
}

static bool is_small(Number number, lua_Integer value) {
  return !number.slot && number.small == value;
}

static Number exactly(lua_State *lua, Number a, Number b, void (*operation)(lua_State *)) {
  push_number(lua, a);
  push_number(lua, b);
  operation(lua);
  return take_number(lua);
}

static Number added(lua_State *lua, Number a, Number b) {
  Number sum = {0};
  if (!a.slot && !b.slot && !__builtin_add_overflow(a.small, b.small, &sum.small))
    return sum;
  return is_small(a, 0) ? b : is_small(b, 0) ? a : exactly(lua, a, b, bind_add_rationals);
}

static Number multiplied(lua_State *lua, Number a, Number b) {
  Number product = {0};
  if (!a.slot && !b.slot && !__builtin_mul_overflow(a.small, b.small, &product.small))
    return product;
  return is_small(a, 1) ? b : is_small(b, 1) ? a : exactly(lua, a, b, bind_multiply_rationals);
}

static void begin(Sum *sum, lua_State *lua) {
  sum->lua = lua;
  sum->constant = (Number){0};
  sum->terms = sum->few;
  sum->count = 0;
  sum->capacity = FEW_TERMS;
}

static void reserve(Sum *sum, int more) {
  luaL_checkstack(sum->lua, 2 * more + SPARE_SLOTS, "too many terms");
  if (sum->count + more <= sum->capacity)
    return;
  sum->capacity = 2 * (sum->count + more);
  Term *terms = lua_newuserdatauv(sum->lua, (size_t)sum->capacity * sizeof(Term), 0);
  for (int i = 0; i < sum->count; i++)
    terms[i] = sum->terms[i];
  sum->terms = terms;
}

static void add_term(Sum *sum, int monomial, Number coefficient) {
  sum->terms[sum->count++] = (Term){lua_topointer(sum->lua, monomial), monomial, coefficient};
}

/* Adds a multiple of the polynomial or the number in a slot. */
static void add_multiple(Sum *sum, int slot, Number factor) {
  lua_State *lua = sum->lua;
  bool is_polynomial = lua_istable(lua, slot);
  int length = is_polynomial ? (int)lua_rawlen(lua, slot) : 0;
  reserve(sum, length);
  if (is_polynomial)
    lua_rawgeti(lua, slot, POLYNOMIAL_CONSTANT);
  else
    lua_pushvalue(lua, slot);
  sum->constant = added(lua, sum->constant, multiplied(lua, take_number(lua), factor));
  for (int place = POLYNOMIAL_FIRST_TERM; place < length; place += 2) {
    lua_rawgeti(lua, slot, place);
    int monomial = lua_gettop(lua);
    lua_rawgeti(lua, slot, place + 1);
    add_term(sum, monomial, multiplied(lua, take_number(lua), factor));
  }
}

static int by_address(const void *a, const void *b) {
  uintptr_t left = (uintptr_t)((const Term *)a)->monomial;
  uintptr_t right = (uintptr_t)((const Term *)b)->monomial;
  return (left > right) - (left < right);
}

static void sort_terms(Sum *sum) {
  if (sum->count > FEW_TERMS)
    qsort(sum->terms, (size_t)sum->count, sizeof(Term), by_address);
  for (int i = 1; i < sum->count; i++) {
    Term term = sum->terms[i];
    int place = i;
    for (; place > 0 && by_address(&sum->terms[place - 1], &term) > 0; place--)
      sum->terms[place] = sum->terms[place - 1];
    sum->terms[place] = term;
  }
}

/* Leaves one term for each monomial, and none that is 0. */
static void collect_terms(Sum *sum) {
  sort_terms(sum);
  int count = 0;
  for (int i = 0; i < sum->count;) {
    Term term = sum->terms[i++];
    for (; i < sum->count && sum->terms[i].monomial == term.monomial; i++)
      term.coefficient = added(sum->lua, term.coefficient, sum->terms[i].coefficient);
    if (!is_small(term.coefficient, 0))
      sum->terms[count++] = term;
  }
  sum->count = count;
}

static uint64_t mix(uint64_t hash, uint64_t word) {
  hash = (hash + word + 1) * 0x9e3779b97f4a7c15u;
  hash = (hash ^ hash >> 32) * 0xd6e8feb86659fd93u;
  return hash ^ hash >> 32;
}

static uint64_t mix_number(lua_State *lua, uint64_t hash, Number number) {
  return mix(hash, number.slot ? bind_hash_rational(lua, number.slot) : (uint64_t)number.small);
}

/* Whether an item of the polynomial on top of the stack is this number. */
static bool has_number(lua_State *lua, int place, Number number) {
  int is_integer;
  lua_rawgeti(lua, -1, place);
  bool same = number.slot ? lua_compare(lua, -1, number.slot, LUA_OPEQ)
                          : lua_tointegerx(lua, -1, &is_integer) == number.small && is_integer;
  lua_pop(lua, 1);
  return same;
}

/* Whether the polynomial on top of the stack has the sum's monomials, and perhaps its numbers. */
static bool matches(const Sum *sum, bool with_numbers) {
  lua_State *lua = sum->lua;
  bool same = (int)lua_rawlen(lua, -1) == 2 * sum->count + 1 &&
              (with_numbers ? has_number(lua, POLYNOMIAL_CONSTANT, sum->constant)
                            : has_number(lua, POLYNOMIAL_CONSTANT, (Number){0}) ==
                                  is_small(sum->constant, 0));
  for (int i = 0; same && i < sum->count; i++) {
    int place = POLYNOMIAL_FIRST_TERM + 2 * i;
    lua_rawgeti(lua, -1, place);
    same = lua_topointer(lua, -1) == sum->terms[i].monomial;
    lua_pop(lua, 1);
    same = same && (!with_numbers || has_number(lua, place + 1, sum->terms[i].coefficient));
  }
  return same;
}

/* Pushes the polynomial that matches, or else moves the hash on to a free place. */
static bool find(const Sum *sum, int table, uint64_t *hash) {
  for (; lua_rawgeti(sum->lua, lua_upvalueindex(table), (lua_Integer)*hash) != LUA_TNIL; ++*hash) {
    if (matches(sum, table == BY_TERMS))
      return true;
    lua_pop(sum->lua, 1);
  }
  lua_pop(sum->lua, 1);
  return false;
}

/* Enters the polynomial on top of the stack, and leaves it there. */
static void enter(lua_State *lua, int table, uint64_t hash) {
  lua_pushvalue(lua, -1);
  lua_rawseti(lua, lua_upvalueindex(table), (lua_Integer)hash);
}

static void set_terms(const Sum *sum) {
  lua_State *lua = sum->lua;
  bool has_constant = !is_small(sum->constant, 0);
  push_number(lua, sum->constant);
  lua_rawseti(lua, -2, POLYNOMIAL_CONSTANT);
  lua_createtable(lua, 0, sum->count + has_constant);
  for (int i = 0; i < sum->count; i++) {
    lua_pushvalue(lua, sum->terms[i].slot);
    lua_rawseti(lua, -3, POLYNOMIAL_FIRST_TERM + 2 * i);
    push_number(lua, sum->terms[i].coefficient);
    lua_rawseti(lua, -3, POLYNOMIAL_FIRST_TERM + 2 * i + 1);
    lua_pushvalue(lua, sum->terms[i].slot);
    push_number(lua, sum->terms[i].coefficient);
    lua_rawset(lua, -3);
  }
  if (has_constant) {
    lua_pushvalue(lua, lua_upvalueindex(UNIT));
    push_number(lua, sum->constant);
    lua_rawset(lua, -3);
  }
  lua_setfield(lua, -2, "terms");
}

/* The polynomials with the same monomials share the shape of the first. */
static void set_shape(const Sum *sum) {
  lua_State *lua = sum->lua;
  uint64_t hash = is_small(sum->constant, 0);
  for (int i = 0; i < sum->count; i++)
    hash = mix(hash, (uintptr_t)sum->terms[i].monomial);
  if (find(sum, BY_MONOMIALS, &hash)) {
    lua_getfield(lua, -1, "shape");
    lua_setfield(lua, -3, "shape");
    lua_pop(lua, 1);
    return;
  }
  lua_pushvalue(lua, lua_upvalueindex(DESCRIBE));
  lua_pushvalue(lua, -2);
  lua_call(lua, 1, 1);
  lua_setfield(lua, -2, "shape");
  enter(lua, BY_MONOMIALS, hash);
}

static int finish(Sum *sum) {
  lua_State *lua = sum->lua;
  collect_terms(sum);
  uint64_t direction = 0;
  for (const Term *term = sum->terms; term < sum->terms + sum->count; term++)
    direction = mix_number(lua, mix(direction, (uintptr_t)term->monomial), term->coefficient);
  uint64_t hash = mix_number(lua, direction, sum->constant);
  if (find(sum, BY_TERMS, &hash))
    return 1;
  lua_createtable(lua, 2 * sum->count + 1, EXPECTED_FIELDS);
  set_terms(sum);
  bind_set_integer(lua, "direction", direction);
  set_shape(sum);
  lua_pushvalue(lua, lua_upvalueindex(METATABLE));
  lua_setmetatable(lua, -2);
  enter(lua, BY_TERMS, hash);
  return 1;
}

static int first_plus_multiple(lua_State *lua, Number factor) {
  Sum sum;
  begin(&sum, lua);
  add_multiple(&sum, 1, ONE);
  add_multiple(&sum, 2, factor);
  return finish(&sum);
}

static int add(lua_State *lua) {
  lua_settop(lua, 2);
  return first_plus_multiple(lua, ONE);
}

static int subtract(lua_State *lua) {
  lua_settop(lua, 2);
  return first_plus_multiple(lua, MINUS_ONE);
}

static int plus(lua_State *lua) {
  lua_settop(lua, 3);
  return first_plus_multiple(lua, number_at(lua, 3));
}

static int combination(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  Sum sum;
  begin(&sum, lua);
  for (lua_Integer place = 1; place < (lua_Integer)lua_rawlen(lua, 1); place += 2) {
    lua_rawgeti(lua, 1, place);
    int slot = lua_gettop(lua);
    lua_rawgeti(lua, 1, place + 1);
    add_multiple(&sum, slot, take_number(lua));
  }
  return finish(&sum);
}

static int of_terms(lua_State *lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  Sum sum;
  begin(&sum, lua);
  lua_pushnil(lua);
  while (lua_next(lua, 1)) {
    int monomial = lua_gettop(lua) - 1;
    Number coefficient = take_number(lua);
    reserve(&sum, 1);
    if (lua_rawequal(lua, monomial, lua_upvalueindex(UNIT)))
      sum.constant = coefficient;
    else
      add_term(&sum, monomial, coefficient);
    lua_pushvalue(lua, monomial);
  }
  return finish(&sum);
}

static void push_weak_table(lua_State *lua) {
  lua_newtable(lua);
  lua_newtable(lua);
  bind_set_string(lua, "__mode", "v");
  lua_setmetatable(lua, -2);
}

static int new_arithmetic(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"add", add},           {"subtract", subtract},
                                       {"plus", plus},         {"combination", combination},
                                       {"of_terms", of_terms}, {0}};
  luaL_checktype(lua, METATABLE, LUA_TTABLE);
  lua_settop(lua, DESCRIBE);
  push_weak_table(lua);
  push_weak_table(lua);
  luaL_newlibtable(lua, FUNCTIONS);
  lua_insert(lua, 1);
  luaL_setfuncs(lua, FUNCTIONS, UPVALUES);
  return 1;
}

void bind_open_polynomial(lua_State *lua) {
  lua_pushcfunction(lua, new_arithmetic);
  lua_setfield(lua, -2, "polynomial_arithmetic");
}
