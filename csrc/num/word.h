/* The representation of an integer, and the two halves of each operation on one: helpers for a
 * value that fits a word, and the `wide_` function for one that does not. Use num/int.h. */
#ifndef SCEV_NUM_WORD_H
#define SCEV_NUM_WORD_H

#include "base/base.h"
#include "num/comparison.h"

/* The widest type that users may have. Intermediate results may be four times as wide. */
enum { INT_WIDTH_LIMIT = 8192, INT_WORD_BITS = 64 };

/* The width is at least 1, and bits above it are zero. This is no union, since GCC would then copy
 * ranges through memory, and each copy would wait for the narrower stores before it. */
typedef struct Int {
  uint32_t width;
  uint64_t word; /* the value up to 64 bits; beyond that, the address of its limbs */
} Int;

/* Limbs begin with the least significant. They are not copied. */
static inline Int wide_of_limbs(uint32_t width, const uint64_t *limbs) {
  return (Int){width, (uintptr_t)limbs};
}

static inline const uint64_t *wide_limbs(Int a) {
  return (const uint64_t *)(uintptr_t)a.word;
}

static inline bool width_is_wide(uint32_t width) {
  return __builtin_expect(width > INT_WORD_BITS, 0);
}

static inline bool int_is_wide(Int a) {
  return width_is_wide(a.width);
}

/* A hot function that is marked INLINE_ALL, and whose body is BY_WIDTH(width, ...), is compiled
 * twice from one text. Where its operands are words of that very width, no test for a wide value is
 * left, and each mask is computed once. */
#define INLINE_ALL __attribute__((flatten))

#define BY_WIDTH(width, value) (width_is_wide(width) ? (value) : (value))

/* The bits of a word above the width; for a wide value, those of its top limb. */
static inline uint32_t word_spare_bits(uint32_t width) {
  return -width % INT_WORD_BITS;
}

static inline uint64_t word_mask(uint32_t width) {
  return UINT64_MAX >> word_spare_bits(width);
}

static inline Int word_wrap(uint32_t width, uint64_t word) {
  return (Int){.width = width, .word = word & word_mask(width)};
}

/* The value at the top of a word, where the machine's sign and overflow are its own. */
static inline uint64_t word_raised(Int a) {
  return a.word << word_spare_bits(a.width);
}

static inline int64_t word_signed(Int a) {
  return (int64_t)word_raised(a) >> word_spare_bits(a.width);
}

static inline uint64_t word_lowest(uint32_t width, Sign sign) {
  return (uint64_t)(sign == SIGNED) << (width - 1) % INT_WORD_BITS;
}

/* The distance from the lowest value, which orders as the value does in that reading. */
static inline uint64_t word_rank(Int a, Sign sign) {
  return a.word ^ word_lowest(a.width, sign);
}

typedef enum Bitwise { BITWISE_AND, BITWISE_OR, BITWISE_XOR } Bitwise;

#define WIDE_QUERY SELDOM_CALLED __attribute__((pure))

/* `fill` is each limb above the first. */
SELDOM_CALLED Int wide_from(Arena *arena, uint32_t width, uint64_t first, uint64_t fill);
SELDOM_CALLED Int wide_low_mask(Arena *arena, uint32_t width, uint32_t count);
SELDOM_CALLED Int wide_keep(Arena *arena, Int a);
/* The operand may be narrow. */
SELDOM_CALLED Int wide_resize(Arena *arena, Int a, uint32_t width, Sign sign);

/* The number of bits equal to `bit` at that end. */
WIDE_QUERY uint32_t wide_leading(Int a, bool bit);
WIDE_QUERY uint32_t wide_trailing(Int a, bool bit);
WIDE_QUERY uint32_t wide_population(Int a);
WIDE_QUERY uint64_t wide_hash(Int a);
WIDE_QUERY int wide_order(Int a, Int b, Sign sign);

SELDOM_CALLED Int wide_add(Arena *arena, Int a, Int b);
SELDOM_CALLED Int wide_sub(Arena *arena, Int a, Int b);
SELDOM_CALLED Int wide_mul(Arena *arena, Int a, Int b);
SELDOM_CALLED Int wide_div(Arena *arena, Int a, Int b, Sign sign);
SELDOM_CALLED Int wide_rem(Arena *arena, Int a, Int b, Sign sign);
SELDOM_CALLED Int wide_not(Arena *arena, Int a);
SELDOM_CALLED Int wide_bitwise(Arena *arena, Bitwise operation, Int a, Int b);
SELDOM_CALLED Int wide_shift_left(Arena *arena, Int a, uint32_t amount);
SELDOM_CALLED Int wide_shift_right(Arena *arena, Int a, uint32_t amount, Sign sign);
SELDOM_CALLED bool wide_mul_overflows(Arena *arena, Int a, Int b, Sign sign);

#endif
