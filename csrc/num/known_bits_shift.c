/* Known bits of shifts: what the results of all possible amounts have in common. */
#include "num/known_bits.h"

/* Past this many amounts, the rest are described together. */
enum { MOST_AMOUNTS = 128 };

typedef struct Shift {
  bool left;
  Flags flags; /* of a left shift */
  Sign sign;   /* of a right shift */
} Shift;

/* Returns false if the flags rule this amount out. */
static bool shift_left_by(Arena *arena, KnownBits a, uint32_t amount, Flags flags,
                          KnownBits *result) {
  uint32_t width = a.ones.width;
  if (flags & FLAG_NUW && int_leading_zeros(a.ones) < amount)
    return false;
  result->zeros =
      int_or(arena, int_shift_left(arena, a.zeros, amount), int_low_mask(arena, width, amount));
  result->ones = int_shift_left(arena, a.ones, amount);
  if (!(flags & FLAG_NSW))
    return true;
  /* The bits shifted out are all equal to the new sign. */
  bool clear = int_leading_zeros(a.zeros) <= amount || (flags & FLAG_NUW && amount);
  bool set = int_leading_zeros(a.ones) <= amount;
  if (clear || set) {
    Int *side = set ? &result->ones : &result->zeros;
    *side = int_or(arena, *side, int_lowest(arena, width, SIGNED));
  }
  return !(clear && set);
}

static KnownBits shift_right_by(Arena *arena, KnownBits a, uint32_t amount, Sign sign) {
  Int possible = int_shift_right(arena, int_not(arena, a.zeros), amount, sign);
  return (KnownBits){int_not(arena, possible), int_shift_right(arena, a.ones, amount, sign)};
}

static Int leading_run(Arena *arena, Int mask) {
  return int_not(arena, int_low_mask(arena, mask.width, mask.width - int_leading_ones(mask)));
}

/* What holds of this amount and of every greater one: the run at the end that is shifted in. */
static KnownBits shift_by_at_least(Arena *arena, KnownBits a, uint32_t amount, Shift shift) {
  uint32_t width = a.ones.width;
  if (shift.left)
    return (KnownBits){int_low_mask(arena, width, bits_trailing_zeros(a) + amount),
                       int_from(arena, width, 0)};
  KnownBits shifted = shift_right_by(arena, a, amount, shift.sign);
  return (KnownBits){leading_run(arena, shifted.zeros), leading_run(arena, shifted.ones)};
}

static KnownBits shift_by_any(Arena *arena, KnownBits a, KnownBits amount, Shift shift) {
  uint32_t width = a.ones.width, tried = 0;
  uint64_t most = int_clamped(bits_max(arena, amount, UNSIGNED), width - 1);
  uint64_t zeros = int_low_word(amount.zeros, UNSIGNED), ones = int_low_word(amount.ones, UNSIGNED);
  KnownBits common = bits_unknown(arena, width), one;
  bool any = false;
  for (uint32_t by = (uint32_t)int_clamped(amount.ones, width); by <= most; by++) {
    if (by & zeros || ~(uint64_t)by & ones)
      continue;
    bool last = ++tried > MOST_AMOUNTS;
    if (last)
      one = shift_by_at_least(arena, a, by, shift);
    else if (!shift.left)
      one = shift_right_by(arena, a, by, shift.sign);
    else if (!shift_left_by(arena, a, by, shift.flags, &one))
      continue;
    common = any ? bits_either(arena, common, one) : one;
    any = true;
    if (last || bits_are_unknown(common))
      break;
  }
  return common;
}

KnownBits bits_shift_left(Arena *arena, KnownBits a, KnownBits amount, Flags flags) {
  return shift_by_any(arena, a, amount, (Shift){.left = true, .flags = flags});
}

KnownBits bits_shift_right(Arena *arena, KnownBits a, KnownBits amount, Sign sign) {
  return shift_by_any(arena, a, amount, (Shift){.sign = sign});
}
