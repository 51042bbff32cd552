/* The operations on integers of more than 64 bits. */
#include "num/limbs.h"

Int wide_from(Arena *arena, uint32_t width, uint64_t first, uint64_t fill) {
  mp_limb_t *limbs = limbs_new(arena, limb_count(width));
  limbs[0] = first;
  for (mp_size_t i = 1; i < limb_count(width); i++)
    limbs[i] = fill;
  return limbs_wrap(limbs, width);
}

/* Sets every bit from `start` upwards. */
static void fill_from(mp_limb_t *limbs, mp_size_t count, uint32_t start) {
  mp_limb_t ones = UINT64_MAX << start % INT_WORD_BITS;
  for (mp_size_t i = start / INT_WORD_BITS; i < count; i++) {
    limbs[i] |= ones;
    ones = UINT64_MAX;
  }
}

Int wide_low_mask(Arena *arena, uint32_t width, uint32_t count) {
  mp_limb_t *limbs = limbs_new(arena, limb_count(width));
  fill_from(limbs, limb_count(width), count);
  mpn_com(limbs, limbs, limb_count(width));
  return limbs_wrap(limbs, width);
}

Int wide_keep(Arena *arena, Int a) {
  return limbs_wrap(limbs_copy(arena, a), a.width);
}

Int wide_resize(Arena *arena, Int a, uint32_t width, Sign sign) {
  mp_limb_t *limbs = limbs_new(arena, limb_count(width));
  if (int_is_wide(a))
    mpn_copyi(limbs, limbs_of(a), limb_count(width < a.width ? width : a.width));
  else
    limbs[0] = a.word;
  if (sign == SIGNED && int_is_negative(a))
    fill_from(limbs, limb_count(width), a.width);
  return limbs_wrap(limbs, width);
}

/* The bits of one limb that differ from `bit`. */
static uint64_t differing_bits(Int a, mp_size_t index, bool bit) {
  uint64_t limb = bit ? ~wide_limbs(a)[index] : wide_limbs(a)[index];
  return index == limb_count(a.width) - 1 ? limb & word_mask(a.width) : limb;
}

uint32_t wide_leading(Int a, bool bit) {
  for (mp_size_t i = limb_count(a.width); i > 0; i--) {
    uint64_t differing = differing_bits(a, i - 1, bit);
    if (differing)
      return a.width + (uint32_t)__builtin_clzll(differing) - (uint32_t)i * INT_WORD_BITS;
  }
  return a.width;
}

uint32_t wide_trailing(Int a, bool bit) {
  for (mp_size_t i = 0; i < limb_count(a.width); i++) {
    uint64_t differing = differing_bits(a, i, bit);
    if (differing)
      return (uint32_t)i * INT_WORD_BITS + (uint32_t)__builtin_ctzll(differing);
  }
  return a.width;
}

uint32_t wide_population(Int a) {
  return (uint32_t)mpn_popcount(limbs_of(a), limb_count(a.width));
}

uint64_t wide_hash(Int a) {
  return hash_mix(hash_bytes(wide_limbs(a), sizeof(uint64_t) * (size_t)limb_count(a.width)),
                  a.width);
}

int wide_order(Int a, Int b, Sign sign) {
  if (sign == SIGNED && int_is_negative(a) != int_is_negative(b))
    return int_is_negative(a) ? -1 : 1;
  int order = mpn_cmp(limbs_of(a), limbs_of(b), limb_count(a.width));
  return (order > 0) - (order < 0);
}

Int wide_add(Arena *arena, Int a, Int b) {
  mp_limb_t *sum = limbs_new(arena, limb_count(a.width));
  mpn_add_n(sum, limbs_of(a), limbs_of(b), limb_count(a.width));
  return limbs_wrap(sum, a.width);
}

Int wide_sub(Arena *arena, Int a, Int b) {
  mp_limb_t *difference = limbs_new(arena, limb_count(a.width));
  mpn_sub_n(difference, limbs_of(a), limbs_of(b), limb_count(a.width));
  return limbs_wrap(difference, a.width);
}

/* Row by row, leaving out the half of the product that is wrapped away. */
Int wide_mul(Arena *arena, Int a, Int b) {
  mp_size_t count = limb_count(a.width);
  mp_limb_t *product = limbs_new(arena, count);
  for (mp_size_t i = 0; i < count; i++) {
    host_poll(arena->host);
    if (wide_limbs(b)[i])
      mpn_addmul_1(product + i, limbs_of(a), count - i, wide_limbs(b)[i]);
  }
  return limbs_wrap(product, a.width);
}

bool wide_mul_overflows(Arena *arena, Int a, Int b, Sign sign) {
  uint32_t width = int_needed_bits(a, sign) + int_needed_bits(b, sign);
  if (width <= a.width)
    return false;
  ArenaMark mark = arena_mark(arena);
  Int product =
      wide_mul(arena, wide_resize(arena, a, width, sign), wide_resize(arena, b, width, sign));
  bool overflows = int_needed_bits(product, sign) > a.width;
  arena_release(arena, mark);
  return overflows;
}

typedef struct Division {
  Int quotient, remainder;
} Division;

static Division divide_unsigned(Arena *arena, Int a, Int b) {
  mp_size_t count = limb_count(a.width), dividend_count = limbs_used(limbs_of(a), count),
            divisor_count = limbs_used(limbs_of(b), count);
  mp_limb_t *quotient = limbs_new(arena, count), *remainder = limbs_copy(arena, a);
  if (dividend_count >= divisor_count) {
    ArenaMark mark = arena_mark(arena);
    mp_limb_t *scratch = limbs_new(arena, mpn_sec_div_qr_itch(dividend_count, divisor_count));
    mp_limb_t top =
        mpn_sec_div_qr(quotient, remainder, dividend_count, limbs_of(b), divisor_count, scratch);
    quotient[dividend_count - divisor_count] = top;
    memset(remainder + divisor_count, 0, sizeof *remainder * (size_t)(count - divisor_count));
    arena_release(arena, mark);
  }
  return (Division){limbs_wrap(quotient, a.width), limbs_wrap(remainder, a.width)};
}

static Division divide(Arena *arena, Int a, Int b, Sign sign) {
  if (sign == UNSIGNED)
    return divide_unsigned(arena, a, b);
  Division result = divide_unsigned(arena, int_abs(arena, a), int_abs(arena, b));
  if (int_is_negative(a) != int_is_negative(b))
    result.quotient = int_negate(arena, result.quotient);
  if (int_is_negative(a))
    result.remainder = int_negate(arena, result.remainder);
  return result;
}

Int wide_div(Arena *arena, Int a, Int b, Sign sign) {
  return divide(arena, a, b, sign).quotient;
}

Int wide_rem(Arena *arena, Int a, Int b, Sign sign) {
  return divide(arena, a, b, sign).remainder;
}

Int wide_not(Arena *arena, Int a) {
  mp_limb_t *limbs = limbs_new(arena, limb_count(a.width));
  mpn_com(limbs, limbs_of(a), limb_count(a.width));
  return limbs_wrap(limbs, a.width);
}

Int wide_bitwise(Arena *arena, Bitwise operation, Int a, Int b) {
  mp_size_t count = limb_count(a.width);
  mp_limb_t *limbs = limbs_new(arena, count);
  switch (operation) {
  case BITWISE_AND: mpn_and_n(limbs, limbs_of(a), limbs_of(b), count); break;
  case BITWISE_OR: mpn_ior_n(limbs, limbs_of(a), limbs_of(b), count); break;
  case BITWISE_XOR: mpn_xor_n(limbs, limbs_of(a), limbs_of(b), count); break;
  }
  return limbs_wrap(limbs, a.width);
}

Int wide_shift_left(Arena *arena, Int a, uint32_t amount) {
  mp_size_t count = limb_count(a.width), whole = amount / INT_WORD_BITS;
  mp_limb_t *limbs = limbs_new(arena, count);
  if (whole < count && amount % INT_WORD_BITS)
    mpn_lshift(limbs + whole, limbs_of(a), count - whole, amount % INT_WORD_BITS);
  else if (whole < count)
    mpn_copyi(limbs + whole, limbs_of(a), count - whole);
  return limbs_wrap(limbs, a.width);
}

Int wide_shift_right(Arena *arena, Int a, uint32_t amount, Sign sign) {
  mp_size_t count = limb_count(a.width), whole = amount / INT_WORD_BITS;
  mp_limb_t *limbs = limbs_new(arena, count);
  if (whole < count && amount % INT_WORD_BITS)
    mpn_rshift(limbs, limbs_of(a) + whole, count - whole, amount % INT_WORD_BITS);
  else if (whole < count)
    mpn_copyi(limbs, limbs_of(a) + whole, count - whole);
  if (sign == SIGNED && int_is_negative(a))
    fill_from(limbs, count, amount < a.width ? a.width - amount : 0);
  return limbs_wrap(limbs, a.width);
}
