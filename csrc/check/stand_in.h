/* A claim that names a symbol must hold for every value in that symbol's bounds, where the symbol
 * is poison. A stand-in is one such value. */
#ifndef SCEV_CHECK_STAND_IN_H
#define SCEV_CHECK_STAND_IN_H

#include "expr/node.h"

/* The first rounds give the ends of the symbol's ranges. Any 2^k of the later ones in a row give
 * every value of a symbol of k bits, and different symbols take them in different orders. */
enum { STAND_IN_ENDS = 4 };

/* False if no value was found within the bounds. */
bool stand_in(Arena *arena, const Symbol *symbol, uint32_t round, Int *value);

#endif
