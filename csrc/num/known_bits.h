/* What is known of each bit of a value. Every operation over-approximates. */
#ifndef SCEV_NUM_KNOWN_BITS_H
#define SCEV_NUM_KNOWN_BITS_H

#include "num/int.h"

/* No bit is set in both. */
typedef struct KnownBits {
  Int zeros, ones;
} KnownBits;

static inline KnownBits bits_unknown(Arena *arena, uint32_t width) {
  Int none = int_from(arena, width, 0);
  return (KnownBits){none, none};
}

static inline KnownBits bits_constant(Arena *arena, Int value) {
  return (KnownBits){int_not(arena, value), value};
}

static inline KnownBits bits_keep(Arena *arena, KnownBits a) {
  return (KnownBits){int_keep(arena, a.zeros), int_keep(arena, a.ones)};
}

static inline bool bits_are_unknown(KnownBits a) {
  return int_is_zero(a.zeros) && int_is_zero(a.ones);
}

bool bits_are_constant(KnownBits a);
/* The least numbers that every allowed value has. */
static inline uint32_t bits_trailing_zeros(KnownBits a) {
  return int_trailing_ones(a.zeros);
}

ALWAYS_INLINE uint32_t bits_sign_bits(KnownBits a) {
  return int_is_negative(a.zeros)  ? int_leading_ones(a.zeros)
         : int_is_negative(a.ones) ? int_leading_ones(a.ones)
                                   : 1;
}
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
