/* The number layer: fixed-width integers, comparisons, wrapped ranges and known bits.
 *
 * All are immutable values. Those of up to 64 bits never touch the arena that operations take;
 * wider ones point into it, and a `_keep` function copies them to one that lives longer. Operands
 * of a binary operation have one width. */
#ifndef SCEV_NUM_H
#define SCEV_NUM_H

#include "num/comparison.h"
#include "num/int.h"
#include "num/known_bits.h"
#include "num/range.h"

#endif
