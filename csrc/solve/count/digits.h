/* Logarithms, as the number of digits of an unsigned value. */
#ifndef SCEV_SOLVE_COUNT_DIGITS_H
#define SCEV_SOLVE_COUNT_DIGITS_H

#include "expr/expr.h"

/* The width less the leading zeros, or the trailing ones: the kind is ctlz or cttz. */
const Expr *bits_beside(Context *ctx, Kind zeros, const Expr *e);
/* 0 has none. Null where the base is no power of two, and there may be too many to compare. */
const Expr *digits_in_base(Context *ctx, const Expr *value, Int base);

#endif
