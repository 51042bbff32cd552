/* What is known of each bit of a value. Every operation over-approximates. */
#ifndef SCEV_NUM_KNOWN_BITS_H
#define SCEV_NUM_KNOWN_BITS_H

#include "num/int.h"

/* No bit is set in both. */
typedef struct KnownBits {
  Int zeros, ones;
} KnownBits;

KnownBits bits_unknown(Arena *arena, uint32_t width);
KnownBits bits_constant(Arena *arena, Int value);
KnownBits bits_keep(Arena *arena, KnownBits a);

bool bits_are_unknown(KnownBits a);
bool bits_are_constant(KnownBits a);
bool bits_allow(Arena *arena, KnownBits a, Int value);
/* The least numbers that every allowed value has. */
uint32_t bits_trailing_zeros(KnownBits a);
uint32_t bits_leading_zeros(KnownBits a);
uint32_t bits_sign_bits(KnownBits a);
Int bits_min(Arena *arena, KnownBits a, Sign sign);
Int bits_max(Arena *arena, KnownBits a, Sign sign);

/* For a value that is described by one of the two, and by both. Where both contradict each other
 * there is no such value, and the first is returned. */
KnownBits bits_either(Arena *arena, KnownBits a, KnownBits b);
KnownBits bits_both(Arena *arena, KnownBits a, KnownBits b);

/* Results are described only where they are defined: where no flag is violated, the divisor is
 * not zero and the shift amount is below the width. */
KnownBits bits_resize(Arena *arena, KnownBits a, uint32_t width, Sign sign);
KnownBits bits_and(Arena *arena, KnownBits a, KnownBits b);
KnownBits bits_or(Arena *arena, KnownBits a, KnownBits b);
KnownBits bits_xor(Arena *arena, KnownBits a, KnownBits b);
KnownBits bits_add(Arena *arena, KnownBits a, KnownBits b, Flags flags);
KnownBits bits_sub(Arena *arena, KnownBits a, KnownBits b, Flags flags);
KnownBits bits_mul(Arena *arena, KnownBits a, KnownBits b, Flags flags);
KnownBits bits_div(Arena *arena, KnownBits a, KnownBits b, Sign sign);
KnownBits bits_rem(Arena *arena, KnownBits a, KnownBits b, Sign sign);
KnownBits bits_shift_left(Arena *arena, KnownBits a, KnownBits amount, Flags flags);
KnownBits bits_shift_right(Arena *arena, KnownBits a, KnownBits amount, Sign sign);

#endif
