/* Values as polynomials, under guards. */
#ifndef SCEV_SOLVE_PROVE_POLYNOMIAL_H
#define SCEV_SOLVE_PROVE_POLYNOMIAL_H

#include "solve/prove/knowledge.h"

/* Like `simplify`, and it also moves extensions and exact divisions into sums and recurrences. */
const Expr *simplify_to_polynomial(Knowledge *knowledge, const Expr *e);

/* Whether its constant term has a bit set below those of all its other terms, as in 2 x + 1. */
bool has_low_bit_set(Knowledge *knowledge, const Expr *e);

#endif
