/* Wide integers as GMP sees them; private to this folder. Only those functions of its `mpn` layer
 * are used that need no temporary space or take it from the caller, since GMP's own allocator
 * aborts when it fails. */
#ifndef SCEV_NUM_LIMBS_H
#define SCEV_NUM_LIMBS_H

#include <gmp.h>

#include "num/int.h"

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t) && GMP_NUMB_BITS == INT_WORD_BITS,
               "a limb is a 64-bit word");

static inline mp_size_t limb_count(uint32_t width) {
  return (width + INT_WORD_BITS - 1) / INT_WORD_BITS;
}

static inline mp_limb_t *limbs_new(Arena *arena, mp_size_t count) {
  return ARENA_ARRAY(arena, mp_limb_t, (size_t)count);
}

static inline const mp_limb_t *limbs_of(Int a) {
  return (const mp_limb_t *)wide_limbs(a);
}

static inline mp_limb_t *limbs_copy(Arena *arena, Int a) {
  return arena_copy(arena, wide_limbs(a), sizeof(mp_limb_t) * (size_t)limb_count(a.width));
}

/* The count without leading zero limbs. */
static inline mp_size_t limbs_used(const mp_limb_t *limbs, mp_size_t count) {
  while (count && !limbs[count - 1])
    count--;
  return count;
}

/* Clears the bits above the width, and makes the limbs a wide value. */
static inline Int limbs_wrap(mp_limb_t *limbs, uint32_t width) {
  limbs[limb_count(width) - 1] &= word_mask(width);
  return wide_of_limbs(width, (const uint64_t *)limbs);
}

#endif
