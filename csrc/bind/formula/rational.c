/* Exact rationals of any size, by GMP. One that is a whole number and fits is always a Lua integer,
 * and any other is a userdata that holds its own limbs.
 *
 * A result's userdata is made before GMP allocates anything, so an error leaks nothing. */
#include "bind/formula/rational.h"

#include <gmp.h>
#include <stdlib.h>
#include <string.h>

#define RATIONAL_CLASS "scev.Rational"

/* GMP aborts when its memory runs out, so operands are held to about a million bits. */
enum { MOST_LIMBS = 1 << 14 };

_Static_assert(GMP_NUMB_BITS == 8 * sizeof(lua_Integer), "a limb is as wide as a Lua integer");

typedef struct Rational {
  mp_size_t numerator_size, denominator_size; /* the first has the number's sign */
  mp_limb_t limbs[];
} Rational;

/* A read-only view of an argument. */
typedef struct Operand {
  mpq_t value;
  mp_limb_t small[2];
} Operand;

/* Gives the number of its limbs. */
static size_t check_operand(lua_State *lua, int argument, Operand *operand) {
  mpz_ptr numerator = mpq_numref(operand->value), denominator = mpq_denref(operand->value);
  if (lua_isinteger(lua, argument)) {
    lua_Integer number = lua_tointeger(lua, argument);
    operand->small[0] = number < 0 ? 0 - (mp_limb_t)number : (mp_limb_t)number;
    operand->small[1] = 1;
    mpz_roinit_n(numerator, operand->small, number < 0 ? -1 : 1);
    mpz_roinit_n(denominator, operand->small + 1, 1);
  } else {
    const Rational *number = luaL_checkudata(lua, argument, RATIONAL_CLASS);
    mpz_roinit_n(numerator, number->limbs, number->numerator_size);
    mpz_roinit_n(denominator, number->limbs + mpz_size(numerator), number->denominator_size);
  }
  return mpz_size(numerator) + mpz_size(denominator);
}

static Rational *push_room(lua_State *lua, size_t limbs) {
  if (limbs > MOST_LIMBS)
    luaL_error(lua, "a number has more than %d bits", MOST_LIMBS * GMP_NUMB_BITS);
  Rational *room = lua_newuserdatauv(lua, sizeof(Rational) + limbs * sizeof(mp_limb_t), 0);
  luaL_setmetatable(lua, RATIONAL_CLASS);
  return room;
}

/* Leaves the result on top of the stack, where the room is, and frees it. */
static int deliver(lua_State *lua, Rational *room, mpq_ptr result) {
  mpz_srcptr numerator = mpq_numref(result), denominator = mpq_denref(result);
  size_t size = mpz_size(numerator);
  mp_limb_t low = mpz_getlimbn(numerator, 0);
  bool negative = mpq_sgn(result) < 0;
  if (size <= 1 && low - negative <= (mp_limb_t)LUA_MAXINTEGER && mpz_cmp_ui(denominator, 1) == 0) {
    lua_pushinteger(lua, (lua_Integer)(negative ? 0 - low : low));
  } else {
    room->numerator_size = negative ? -(mp_size_t)size : (mp_size_t)size;
    room->denominator_size = (mp_size_t)mpz_size(denominator);
    mpn_copyi(room->limbs, mpz_limbs_read(numerator), (mp_size_t)size);
    mpn_copyi(room->limbs + size, mpz_limbs_read(denominator), room->denominator_size);
  }
  mpq_clear(result);
  return 1;
}

static int binary(lua_State *lua, void (*operation)(mpq_ptr, mpq_srcptr, mpq_srcptr)) {
  Operand a, b;
  Rational *room = push_room(lua, 2 * (check_operand(lua, 1, &a) + check_operand(lua, 2, &b)) + 2);
  mpq_t result;
  mpq_init(result);
  operation(result, a.value, b.value);
  return deliver(lua, room, result);
}

static bool are_integers(lua_State *lua) {
  return lua_isinteger(lua, 1) && lua_isinteger(lua, 2);
}

static int push_integer(lua_State *lua, lua_Integer number) {
  lua_pushinteger(lua, number);
  return 1;
}

static int add(lua_State *lua) {
  lua_Integer sum;
  if (are_integers(lua) &&
      !__builtin_add_overflow(lua_tointeger(lua, 1), lua_tointeger(lua, 2), &sum))
    return push_integer(lua, sum);
  return binary(lua, mpq_add);
}

static int multiply(lua_State *lua) {
  lua_Integer product;
  if (are_integers(lua) &&
      !__builtin_mul_overflow(lua_tointeger(lua, 1), lua_tointeger(lua, 2), &product))
    return push_integer(lua, product);
  return binary(lua, mpq_mul);
}

static void apply(lua_State *lua, lua_CFunction operation) {
  lua_pushcfunction(lua, operation);
  lua_insert(lua, -3);
  lua_call(lua, 2, 1);
}

void bind_add_rationals(lua_State *lua) {
  apply(lua, add);
}

void bind_multiply_rationals(lua_State *lua) {
  apply(lua, multiply);
}

uint64_t bind_hash_rational(lua_State *lua, int index) {
  const Rational *number = luaL_checkudata(lua, index, RATIONAL_CLASS);
  uint64_t hash = (uint64_t)number->numerator_size;
  for (mp_size_t i = 0; i < labs(number->numerator_size) + number->denominator_size; i++)
    hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15u + number->limbs[i];
  return hash;
}

static void check_divisor(lua_State *lua) {
  luaL_argcheck(lua, !lua_isinteger(lua, 2) || lua_tointeger(lua, 2) != 0, 2, "division by zero");
}

static int divide(lua_State *lua) {
  check_divisor(lua);
  return binary(lua, mpq_div);
}

static void floor_of_quotient(mpq_ptr result, mpq_srcptr a, mpq_srcptr b) {
  mpq_div(result, a, b);
  mpz_fdiv_q(mpq_numref(result), mpq_numref(result), mpq_denref(result));
  mpz_set_ui(mpq_denref(result), 1);
}

static int divide_down(lua_State *lua) {
  check_divisor(lua);
  return binary(lua, floor_of_quotient);
}

static void common_measure(mpq_ptr result, mpq_srcptr a, mpq_srcptr b) {
  mpz_gcd(mpq_numref(result), mpq_numref(a), mpq_numref(b));
  mpz_lcm(mpq_denref(result), mpq_denref(a), mpq_denref(b));
}

/* The greatest rational of which both are whole multiples. */
static int gcd(lua_State *lua) {
  lua_Integer a = lua_tointeger(lua, 1), b = lua_tointeger(lua, 2);
  if (!are_integers(lua) || a == LUA_MININTEGER || b == LUA_MININTEGER)
    return binary(lua, common_measure);
  while (b != 0) {
    lua_Integer rest = a % b;
    a = b;
    b = rest;
  }
  return push_integer(lua, a < 0 ? -a : a);
}

static int round_down(lua_State *lua) {
  if (lua_isinteger(lua, 1))
    return push_integer(lua, lua_tointeger(lua, 1));
  Operand a;
  Rational *room = push_room(lua, check_operand(lua, 1, &a) + 1);
  mpq_t result;
  mpq_init(result);
  mpz_fdiv_q(mpq_numref(result), mpq_numref(a.value), mpq_denref(a.value));
  return deliver(lua, room, result);
}

static int denominator_of(lua_State *lua) {
  if (lua_isinteger(lua, 1))
    return push_integer(lua, 1);
  Operand a;
  Rational *room = push_room(lua, check_operand(lua, 1, &a) + 1);
  mpq_t result;
  mpq_init(result);
  mpq_set_z(result, mpq_denref(a.value));
  return deliver(lua, room, result);
}

/* Gives nothing where the result would be too large. */
static int power(lua_State *lua) {
  Operand a;
  check_operand(lua, 1, &a);
  lua_Integer exponent = luaL_checkinteger(lua, 2);
  luaL_argcheck(lua, exponent >= 0, 2, "a negative exponent");
  size_t bits = mpz_sizeinbase(mpq_numref(a.value), 2) + mpz_sizeinbase(mpq_denref(a.value), 2);
  if ((lua_Unsigned)exponent > (size_t)MOST_LIMBS * GMP_NUMB_BITS / 4 / bits)
    return 0;
  Rational *room = push_room(lua, bits * (size_t)exponent / GMP_NUMB_BITS + 4);
  mpq_t result;
  mpq_init(result);
  mpz_pow_ui(mpq_numref(result), mpq_numref(a.value), (unsigned long)exponent);
  mpz_pow_ui(mpq_denref(result), mpq_denref(a.value), (unsigned long)exponent);
  return deliver(lua, room, result);
}

/* Of a whole number that is not negative, rounded down. */
static int root(lua_State *lua) {
  Operand a;
  size_t limbs = check_operand(lua, 1, &a);
  lua_Integer degree = luaL_checkinteger(lua, 2);
  luaL_argcheck(lua, mpq_sgn(a.value) >= 0, 1, "a negative number");
  luaL_argcheck(lua, degree >= 1 && degree <= INT32_MAX, 2, "out of range");
  Rational *room = push_room(lua, limbs + 1);
  mpq_t result;
  mpq_init(result);
  mpz_root(mpq_numref(result), mpq_numref(a.value), (unsigned long)degree);
  return deliver(lua, room, result);
}

/* From decimal digits, with a sign if it is negative. Gives nothing for any other text. */
static int from_digits(lua_State *lua) {
  enum { DIGITS_IN_LIMB = 19 };
  size_t length;
  const char *text = luaL_checklstring(lua, 1, &length);
  size_t sign = text[0] == '-', limbs = length / DIGITS_IN_LIMB + 3;
  if (length == sign || sign + strspn(text + sign, "0123456789") != length ||
      limbs > MOST_LIMBS / 4)
    return 0;
  Rational *room = push_room(lua, limbs);
  mpq_t result;
  mpq_init(result);
  mpz_set_str(mpq_numref(result), text, 10);
  return deliver(lua, room, result);
}

static int to_text(lua_State *lua) {
  Operand a;
  check_operand(lua, 1, &a);
  size_t size = mpz_sizeinbase(mpq_numref(a.value), 10) + mpz_sizeinbase(mpq_denref(a.value), 10);
  lua_pushstring(lua, mpq_get_str(lua_newuserdatauv(lua, size + 3, 0), 10, a.value));
  return 1;
}

static int order_of(lua_State *lua) {
  Operand a, b;
  check_operand(lua, 1, &a);
  check_operand(lua, 2, &b);
  return mpq_cmp(a.value, b.value);
}

static int is_less(lua_State *lua) {
  lua_pushboolean(lua, order_of(lua) < 0);
  return 1;
}

static int is_at_most(lua_State *lua) {
  lua_pushboolean(lua, order_of(lua) <= 0);
  return 1;
}

static int is_equal(lua_State *lua) {
  lua_pushboolean(lua, luaL_testudata(lua, 1, RATIONAL_CLASS) &&
                           luaL_testudata(lua, 2, RATIONAL_CLASS) && order_of(lua) == 0);
  return 1;
}

void bind_open_rational(lua_State *lua) {
  static const luaL_Reg METHODS[] = {
      {"__lt", is_less}, {"__le", is_at_most}, {"__eq", is_equal}, {"__tostring", to_text}, {0}};
  static const luaL_Reg FUNCTIONS[] = {{"add", add},
                                       {"multiply", multiply},
                                       {"divide", divide},
                                       {"divide_down", divide_down},
                                       {"gcd", gcd},
                                       {"floor", round_down},
                                       {"denominator", denominator_of},
                                       {"power", power},
                                       {"root", root},
                                       {"from_digits", from_digits},
                                       {0}};
  bind_add_methods(lua, RATIONAL_CLASS, METHODS);
  luaL_newlib(lua, FUNCTIONS);
  lua_setfield(lua, -2, "rational");
  bind_open_polynomial(lua);
  bind_open_facts(lua);
}
