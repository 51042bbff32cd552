/* What the files of formulas share: exact numbers on Lua's stack, and the layout of a polynomial.
 */
#ifndef SCEV_BIND_RATIONAL_H
#define SCEV_BIND_RATIONAL_H

#include "bind/bind.h"

/* rational.c. The first two replace the two numbers on top of the stack by their result. */

void bind_add_rationals(lua_State *lua);
void bind_multiply_rationals(lua_State *lua);
/* Of a number that is no Lua integer. It raises an error for anything else. */
uint64_t bind_hash_rational(lua_State *lua, int index);

/* polynomial.c. The list part of a polynomial has its constant, and then each other monomial before
 * its coefficient. */

enum { POLYNOMIAL_CONSTANT = 1, POLYNOMIAL_FIRST_TERM };

void bind_open_polynomial(lua_State *lua);

/* facts.c */

void bind_open_facts(lua_State *lua);

#endif
