/* Low bits follow from the operands' low bits, and high bits from the range of the result. */
#include "num/known_bits.h"

#include "num/range.h"

bool bits_are_constant(KnownBits a) {
  return int_population(a.zeros) + int_population(a.ones) == a.ones.width;
}

static bool overlap(Arena *arena, Int a, Int b) {
  return !int_is_zero(int_and(arena, a, b));
}

static KnownBits inverted(KnownBits a) {
  return (KnownBits){a.ones, a.zeros};
}

Int bits_min(Arena *arena, KnownBits a, Sign sign) {
  if (sign == UNSIGNED || int_is_negative(a.zeros))
    return a.ones;
  return int_or(arena, a.ones, int_lowest(arena, a.ones.width, SIGNED));
}

Int bits_max(Arena *arena, KnownBits a, Sign sign) {
  return int_not(arena, bits_min(arena, inverted(a), sign));
}

KnownBits bits_either(Arena *arena, KnownBits a, KnownBits b) {
  return (KnownBits){int_and(arena, a.zeros, b.zeros), int_and(arena, a.ones, b.ones)};
}

KnownBits bits_both(Arena *arena, KnownBits a, KnownBits b) {
  KnownBits both = {int_or(arena, a.zeros, b.zeros), int_or(arena, a.ones, b.ones)};
  return overlap(arena, both.zeros, both.ones) ? a : both;
}

/* The bits of `value` under `mask`, and nothing of the others. */
static KnownBits known_under(Arena *arena, Int value, Int mask) {
  return (KnownBits){int_and(arena, int_not(arena, value), mask), int_and(arena, value, mask)};
}

static Int known_mask(Arena *arena, KnownBits a) {
  return int_or(arena, a.zeros, a.ones);
}

KnownBits bits_resize(Arena *arena, KnownBits a, uint32_t width, Sign sign) {
  Int possible = int_resize(arena, int_not(arena, a.zeros), width, sign);
  return (KnownBits){int_not(arena, possible), int_resize(arena, a.ones, width, sign)};
}

KnownBits bits_and(Arena *arena, KnownBits a, KnownBits b) {
  return (KnownBits){int_or(arena, a.zeros, b.zeros), int_and(arena, a.ones, b.ones)};
}

KnownBits bits_or(Arena *arena, KnownBits a, KnownBits b) {
  return inverted(bits_and(arena, inverted(a), inverted(b)));
}

KnownBits bits_xor(Arena *arena, KnownBits a, KnownBits b) {
  return known_under(arena, int_xor(arena, a.ones, b.ones),
                     int_and(arena, known_mask(arena, a), known_mask(arena, b)));
}

/* Carries grow with the operands' bits, so a bit of the sum is known where both operands' bits are
 * and the least and the greatest sum agree. */
static KnownBits add_with_carry(Arena *arena, KnownBits a, KnownBits b, bool carry) {
  Int least = int_offset(arena, int_add(arena, a.ones, b.ones), carry);
  Int most = int_add(arena, bits_max(arena, a, UNSIGNED), bits_max(arena, b, UNSIGNED));
  Int agreeing = int_not(arena, int_xor(arena, least, int_offset(arena, most, carry)));
  Int operands = int_and(arena, known_mask(arena, a), known_mask(arena, b));
  return known_under(arena, least, int_and(arena, agreeing, operands));
}

typedef Range (*RangeOperation)(Arena *arena, Range a, Range b, Flags flags, Sign preferred);

static KnownBits refine_by_range(Arena *arena, KnownBits result, RangeOperation operation,
                                 KnownBits a, KnownBits b, Flags flags, Sign sign) {
  Range range = operation(arena, range_from_bits(arena, a, sign), range_from_bits(arena, b, sign),
                          flags, sign);
  return bits_both(arena, result, range_to_bits(arena, range));
}

static KnownBits refine_by_flags(Arena *arena, KnownBits result, RangeOperation operation,
                                 KnownBits a, KnownBits b, Flags flags) {
  if (flags & FLAG_NUW)
    result = refine_by_range(arena, result, operation, a, b, flags, UNSIGNED);
  if (flags & FLAG_NSW)
    result = refine_by_range(arena, result, operation, a, b, flags, SIGNED);
  return result;
}

KnownBits bits_add(Arena *arena, KnownBits a, KnownBits b, Flags flags) {
  if (bits_are_unknown(a) && bits_are_unknown(b))
    return a;
  return refine_by_flags(arena, add_with_carry(arena, a, b, false), range_add, a, b, flags);
}

KnownBits bits_sub(Arena *arena, KnownBits a, KnownBits b, Flags flags) {
  if (bits_are_unknown(a) && bits_are_unknown(b))
    return a;
  KnownBits difference = add_with_carry(arena, a, inverted(b), true);
  return refine_by_flags(arena, difference, range_sub, a, b, flags);
}

/* (x + 2^m p)(y + 2^n q) differs from xy by multiples of 2^m b and of 2^n a. */
KnownBits bits_mul(Arena *arena, KnownBits a, KnownBits b, Flags flags) {
  if (bits_are_unknown(a) && bits_are_unknown(b))
    return a;
  uint32_t from_a = int_trailing_ones(known_mask(arena, a)) + bits_trailing_zeros(b);
  uint32_t from_b = int_trailing_ones(known_mask(arena, b)) + bits_trailing_zeros(a);
  Int low = int_low_mask(arena, a.ones.width, from_a < from_b ? from_a : from_b);
  KnownBits product = known_under(arena, int_mul(arena, a.ones, b.ones), low);
  return refine_by_range(arena, product, range_mul, a, b, flags, SIGNED);
}

static bool is_constant_power_of_two(KnownBits a) {
  return bits_are_constant(a) && int_is_power_of_two(a.ones);
}

KnownBits bits_div(Arena *arena, KnownBits a, KnownBits b, Sign sign) {
  if (sign == UNSIGNED && is_constant_power_of_two(b)) {
    Int exponent = int_from(arena, b.ones.width, int_trailing_zeros(b.ones));
    return bits_shift_right(arena, a, bits_constant(arena, exponent), UNSIGNED);
  }
  return range_to_bits(arena, range_div(arena, range_from_bits(arena, a, sign),
                                        range_from_bits(arena, b, sign), sign));
}

/* Taking away a multiple of 2^n leaves the n low bits. */
KnownBits bits_rem(Arena *arena, KnownBits a, KnownBits b, Sign sign) {
  uint32_t width = a.ones.width;
  Int low = int_low_mask(arena, width, bits_trailing_zeros(b));
  KnownBits kept = {int_and(arena, a.zeros, low), int_and(arena, a.ones, low)};
  if (is_constant_power_of_two(b) && int_equal(kept.zeros, low))
    return bits_constant(arena, int_from(arena, width, 0));
  Range range =
      range_rem(arena, range_from_bits(arena, a, sign), range_from_bits(arena, b, sign), sign);
  if (!int_is_zero(kept.ones))
    range = range_intersect(arena, range, range_non_zero(arena, width), sign);
  return bits_both(arena, kept, range_to_bits(arena, range));
}
