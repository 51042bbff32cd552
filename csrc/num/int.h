/* Integers modulo 2^width. Those that fit a word are the hot path of everything, so their case of
 * each operation is inline. */
#ifndef SCEV_NUM_INT_H
#define SCEV_NUM_INT_H

#include "num/word.h"

/* Looking. */

static inline bool int_bit(Int a, uint32_t index) {
  if (index >= a.width)
    return false;
  return (int_is_wide(a) ? wide_limbs(a)[index / INT_WORD_BITS] : a.word) >> index % INT_WORD_BITS &
         1;
}

static inline uint32_t int_leading_zeros(Int a) {
  if (int_is_wide(a))
    return wide_leading(a, false);
  return a.word ? (uint32_t)__builtin_clzll(word_raised(a)) : a.width;
}

static inline uint32_t int_leading_ones(Int a) {
  return int_is_wide(a) ? wide_leading(a, true) : int_leading_zeros(word_wrap(a.width, ~a.word));
}

static inline uint32_t int_trailing_zeros(Int a) {
  if (int_is_wide(a))
    return wide_trailing(a, false);
  return a.word ? (uint32_t)__builtin_ctzll(a.word) : a.width;
}

static inline uint32_t int_trailing_ones(Int a) {
  return int_is_wide(a) ? wide_trailing(a, true) : int_trailing_zeros(word_wrap(a.width, ~a.word));
}

static inline uint32_t int_population(Int a) {
  return int_is_wide(a) ? wide_population(a) : (uint32_t)__builtin_popcountll(a.word);
}

static inline bool int_is_zero(Int a) {
  return int_is_wide(a) ? wide_trailing(a, false) == a.width : a.word == 0;
}

static inline bool int_is_one(Int a) {
  return int_is_wide(a) ? wide_leading(a, false) == a.width - 1 : a.word == 1;
}

static inline bool int_is_all_ones(Int a) {
  return int_is_wide(a) ? wide_trailing(a, true) == a.width : a.word == word_mask(a.width);
}

static inline bool int_is_negative(Int a) {
  return int_is_wide(a) ? int_bit(a, a.width - 1) : (int64_t)word_raised(a) < 0;
}

static inline bool int_is_lowest(Int a, Sign sign) {
  if (int_is_wide(a))
    return wide_trailing(a, false) == a.width - (sign == SIGNED);
  return word_rank(a, sign) == 0;
}

static inline bool int_is_highest(Int a, Sign sign) {
  if (int_is_wide(a))
    return wide_trailing(a, true) == a.width - (sign == SIGNED);
  return word_rank(a, sign) == word_mask(a.width);
}

static inline bool int_is_power_of_two(Int a) {
  return int_is_wide(a) ? wide_population(a) == 1 : a.word && !(a.word & (a.word - 1));
}

/* The least width that holds the value in that reading: 0 for an unsigned zero. */
static inline uint32_t int_needed_bits(Int a, Sign sign) {
  if (sign == UNSIGNED)
    return a.width - int_leading_zeros(a);
  return a.width + 1 - (int_is_negative(a) ? int_leading_ones(a) : int_leading_zeros(a));
}

/* The low 64 bits, after extending in the given reading. */
static inline uint64_t int_low_word(Int a, Sign sign) {
  if (int_is_wide(a))
    return wide_limbs(a)[0];
  return sign == SIGNED ? (uint64_t)word_signed(a) : a.word;
}

/* The unsigned value, or `most` if that is less. */
static inline uint64_t int_clamped(Int a, uint64_t most) {
  if (int_is_wide(a) && int_needed_bits(a, UNSIGNED) > INT_WORD_BITS)
    return most;
  uint64_t value = int_low_word(a, UNSIGNED);
  return value < most ? value : most;
}

static inline uint64_t int_hash(Int a) {
  return int_is_wide(a) ? wide_hash(a) : hash_mix((uint64_t)a.width << 40, a.word);
}

/* Comparing. */

/* Integers of different widths are unequal. */
static inline bool int_equal(Int a, Int b) {
  if (a.width != b.width)
    return false;
  return int_is_wide(a) ? wide_order(a, b, UNSIGNED) == 0 : a.word == b.word;
}

static inline bool int_less(Int a, Int b, Sign sign) {
  if (int_is_wide(a))
    return wide_order(a, b, sign) < 0;
  uint64_t lowest = word_lowest(a.width, sign);
  return (a.word ^ lowest) < (b.word ^ lowest);
}

/* -1, 0 or 1. */
static inline int int_order(Int a, Int b, Sign sign) {
  return int_is_wide(a) ? wide_order(a, b, sign) : int_less(b, a, sign) - int_less(a, b, sign);
}

static inline bool int_compare(Comparison comparison, Int a, Int b) {
  int order = int_order(a, b, comparison_sign(comparison));
  return comparison & (order < 0 ? HOLDS_IF_LESS : order ? HOLDS_IF_GREATER : HOLDS_IF_EQUAL);
}

static inline Int int_min(Int a, Int b, Sign sign) {
  return int_less(b, a, sign) ? b : a;
}

static inline Int int_max(Int a, Int b, Sign sign) {
  return int_less(a, b, sign) ? b : a;
}

/* Making. A value that does not fit is wrapped. */

static inline Int int_from(Arena *arena, uint32_t width, uint64_t value) {
  return width_is_wide(width) ? wide_from(arena, width, value, 0) : word_wrap(width, value);
}

static inline Int int_from_signed(Arena *arena, uint32_t width, int64_t value) {
  if (width_is_wide(width))
    return wide_from(arena, width, (uint64_t)value, value < 0 ? UINT64_MAX : 0);
  return word_wrap(width, (uint64_t)value);
}

static inline Int int_keep(Arena *arena, Int a) {
  return int_is_wide(a) ? wide_keep(arena, a) : a;
}

/* Truncates, or extends in the given reading. */
static inline Int int_resize(Arena *arena, Int a, uint32_t width, Sign sign) {
  if (width_is_wide(width))
    return wide_resize(arena, a, width, sign);
  return word_wrap(width, int_low_word(a, sign));
}

/* Any amount is allowed: bits shifted out are gone. */
static inline Int int_shift_left(Arena *arena, Int a, uint32_t amount) {
  if (int_is_wide(a))
    return wide_shift_left(arena, a, amount);
  return word_wrap(a.width, amount < INT_WORD_BITS ? a.word << amount : 0);
}

static inline Int int_shift_right(Arena *arena, Int a, uint32_t amount, Sign sign) {
  if (int_is_wide(a))
    return wide_shift_right(arena, a, amount, sign);
  if (amount >= INT_WORD_BITS)
    return word_wrap(a.width, sign == SIGNED && int_is_negative(a) ? UINT64_MAX : 0);
  return word_wrap(a.width,
                   sign == SIGNED ? (uint64_t)(word_signed(a) >> amount) : a.word >> amount);
}

/* 2^exponent. */
static inline Int int_power_of_two(Arena *arena, uint32_t width, uint32_t exponent) {
  return int_shift_left(arena, int_from(arena, width, 1), exponent);
}

/* 2^count - 1. */
static inline Int int_low_mask(Arena *arena, uint32_t width, uint32_t count) {
  if (width_is_wide(width))
    return wide_low_mask(arena, width, count);
  return word_wrap(width, count < INT_WORD_BITS ? ((uint64_t)1 << count) - 1 : UINT64_MAX);
}

static inline Int int_lowest(Arena *arena, uint32_t width, Sign sign) {
  return int_power_of_two(arena, width, width - (sign == SIGNED));
}

static inline Int int_highest(Arena *arena, uint32_t width, Sign sign) {
  return int_low_mask(arena, width, width - (sign == SIGNED));
}

/* Wrapping arithmetic. */

static inline Int int_add(Arena *arena, Int a, Int b) {
  return int_is_wide(a) ? wide_add(arena, a, b) : word_wrap(a.width, a.word + b.word);
}

static inline Int int_sub(Arena *arena, Int a, Int b) {
  return int_is_wide(a) ? wide_sub(arena, a, b) : word_wrap(a.width, a.word - b.word);
}

static inline Int int_mul(Arena *arena, Int a, Int b) {
  return int_is_wide(a) ? wide_mul(arena, a, b) : word_wrap(a.width, a.word * b.word);
}

static inline Int int_offset(Arena *arena, Int a, int64_t offset) {
  return int_add(arena, a, int_from_signed(arena, a.width, offset));
}

static inline Int int_negate(Arena *arena, Int a) {
  return int_sub(arena, int_from(arena, a.width, 0), a);
}

static inline Int int_abs(Arena *arena, Int a) {
  return int_is_negative(a) ? int_negate(arena, a) : a;
}

/* The divisor is not zero. Signed division rounds towards zero, and lowest / -1 wraps. */
Int int_div(Arena *arena, Int a, Int b, Sign sign);
Int int_rem(Arena *arena, Int a, Int b, Sign sign);

/* Unsigned. Zero divides only itself. */
static inline bool int_divides(Arena *arena, Int divisor, Int value) {
  return int_is_zero(int_is_zero(divisor) ? value : int_rem(arena, value, divisor, UNSIGNED));
}

static inline Int int_not(Arena *arena, Int a) {
  return int_is_wide(a) ? wide_not(arena, a) : word_wrap(a.width, ~a.word);
}

static inline Int int_and(Arena *arena, Int a, Int b) {
  if (int_is_wide(a))
    return wide_bitwise(arena, BITWISE_AND, a, b);
  return (Int){.width = a.width, .word = a.word & b.word};
}

static inline Int int_or(Arena *arena, Int a, Int b) {
  if (int_is_wide(a))
    return wide_bitwise(arena, BITWISE_OR, a, b);
  return (Int){.width = a.width, .word = a.word | b.word};
}

static inline Int int_xor(Arena *arena, Int a, Int b) {
  if (int_is_wide(a))
    return wide_bitwise(arena, BITWISE_XOR, a, b);
  return (Int){.width = a.width, .word = a.word ^ b.word};
}

/* Whether the true result lies outside the type in that reading. Without overflow, a sum lies below
 * `a` exactly if `b` is negative, and a difference lies above it. */

static inline bool int_add_overflows(Arena *arena, Int a, Int b, Sign sign) {
  return int_less(int_add(arena, a, b), a, sign) != (sign == SIGNED && int_is_negative(b));
}

static inline bool int_sub_overflows(Arena *arena, Int a, Int b, Sign sign) {
  return int_less(a, int_sub(arena, a, b), sign) != (sign == SIGNED && int_is_negative(b));
}

static inline bool int_mul_overflows(Arena *arena, Int a, Int b, Sign sign) {
  if (int_is_wide(a))
    return wide_mul_overflows(arena, a, b, sign);
  int64_t signed_product;
  uint64_t product;
  if (sign == SIGNED)
    return __builtin_mul_overflow((int64_t)word_raised(a), word_signed(b), &signed_product);
  return __builtin_mul_overflow(word_raised(a), b.word, &product);
}

/* Text. Parsing takes decimal digits with an optional minus, and wraps; `fits` tells whether the
 * number lies in [-2^(width-1), 2^width). It returns false for anything else. */
bool int_parse(Arena *arena, Slice digits, uint32_t width, Int *result, bool *fits);
void int_print(Text *text, Int a, Sign sign);

/* Number theory, on unsigned values. */
Int int_gcd(Arena *arena, Int a, Int b);
/* The x with odd * x = 1. */
Int int_inverse(Arena *arena, Int odd);
/* Rounded down. */
Int int_sqrt(Arena *arena, Int a);
/* Modulo 2^width; 0^0 is 1. The exponent may have any width. */
Int int_pow(Arena *arena, Int base, Int exponent);
/* n choose k, modulo 2^width, exactly. n may have any width. */
Int int_binomial(Arena *arena, Int n, uint32_t k, uint32_t width);

#endif
