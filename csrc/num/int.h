/* Integers modulo 2^width. */
#ifndef SCEV_NUM_INT_H
#define SCEV_NUM_INT_H

#include "base/base.h"
#include "num/comparison.h"

/* The widest type that users may have. Intermediate results may be four times as wide. */
enum { INT_WIDTH_LIMIT = 8192, INT_WORD_BITS = 64 };

/* Bits above the width are zero. */
typedef struct Int {
  uint32_t width;
  union {
    uint64_t word;         /* up to 64 bits */
    const uint64_t *limbs; /* wider, least significant first */
  };
} Int;

/* Making. `int_from` and `int_from_signed` wrap a value that does not fit. */
Int int_from(Arena *arena, uint32_t width, uint64_t value);
Int int_from_signed(Arena *arena, uint32_t width, int64_t value);
Int int_lowest(Arena *arena, uint32_t width, Sign sign);
Int int_highest(Arena *arena, uint32_t width, Sign sign);
/* 2^exponent, and 2^count - 1; both modulo 2^width. */
Int int_power_of_two(Arena *arena, uint32_t width, uint32_t exponent);
Int int_low_mask(Arena *arena, uint32_t width, uint32_t count);
Int int_keep(Arena *arena, Int a);
/* Truncates, or extends in the given reading. */
Int int_resize(Arena *arena, Int a, uint32_t width, Sign sign);

/* Text. Parsing takes decimal digits with an optional minus, and wraps; `fits` tells whether the
 * number lies in [-2^(width-1), 2^width). It returns false for anything else. */
bool int_parse(Arena *arena, Slice digits, uint32_t width, Int *result, bool *fits);
void int_print(Text *text, Int a, Sign sign);

/* Looking. */
bool int_is_zero(Int a);
bool int_is_one(Int a);
bool int_is_all_ones(Int a);
bool int_is_negative(Int a);
bool int_is_lowest(Int a, Sign sign);
bool int_is_highest(Int a, Sign sign);
bool int_is_power_of_two(Int a);
bool int_bit(Int a, uint32_t index);
uint32_t int_leading_zeros(Int a);
uint32_t int_leading_ones(Int a);
uint32_t int_trailing_zeros(Int a);
uint32_t int_trailing_ones(Int a);
uint32_t int_population(Int a);
/* The least width that holds the value in that reading: 0 for an unsigned zero. */
uint32_t int_needed_bits(Int a, Sign sign);
/* The low 64 bits, after extending in the given reading. */
uint64_t int_low_word(Int a, Sign sign);
/* The unsigned value, or `most` if that is less. */
uint64_t int_clamped(Int a, uint64_t most);
uint64_t int_hash(Int a);

/* Comparing. `int_order` gives -1, 0 or 1. */
bool int_equal(Int a, Int b);
int int_order(Int a, Int b, Sign sign);
bool int_less(Int a, Int b, Sign sign);
bool int_compare(Comparison comparison, Int a, Int b);
Int int_min(Int a, Int b, Sign sign);
Int int_max(Int a, Int b, Sign sign);

/* Wrapping arithmetic. */
Int int_add(Arena *arena, Int a, Int b);
Int int_sub(Arena *arena, Int a, Int b);
Int int_mul(Arena *arena, Int a, Int b);
Int int_offset(Arena *arena, Int a, int64_t offset);
Int int_negate(Arena *arena, Int a);
Int int_abs(Arena *arena, Int a);
/* The divisor is not zero. Signed division rounds towards zero, and lowest / -1 wraps. */
Int int_div(Arena *arena, Int a, Int b, Sign sign);
Int int_rem(Arena *arena, Int a, Int b, Sign sign);
Int int_not(Arena *arena, Int a);
Int int_and(Arena *arena, Int a, Int b);
Int int_or(Arena *arena, Int a, Int b);
Int int_xor(Arena *arena, Int a, Int b);
/* Any amount is allowed: bits shifted out are gone. */
Int int_shift_left(Arena *arena, Int a, uint32_t amount);
Int int_shift_right(Arena *arena, Int a, uint32_t amount, Sign sign);

/* Whether the true result lies outside the type in that reading. */
bool int_add_overflows(Arena *arena, Int a, Int b, Sign sign);
bool int_sub_overflows(Arena *arena, Int a, Int b, Sign sign);
bool int_mul_overflows(Arena *arena, Int a, Int b, Sign sign);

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
