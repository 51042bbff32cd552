/* Division, and the number theory that counts and recurrences need. */
#include "num/limbs.h"

static void require_divisor(Arena *arena, Int divisor) {
  host_require(arena->host, !int_is_zero(divisor), "a divisor is not zero");
}

/* The machine traps on lowest / -1, so that divisor is taken apart here and below. */
Int int_div(Arena *arena, Int a, Int b, Sign sign) {
  require_divisor(arena, b);
  if (int_is_wide(a))
    return wide_div(arena, a, b, sign);
  if (sign == UNSIGNED)
    return word_wrap(a.width, a.word / b.word);
  int64_t divisor = word_signed(b);
  return word_wrap(a.width, divisor == -1 ? -a.word : (uint64_t)(word_signed(a) / divisor));
}

Int int_rem(Arena *arena, Int a, Int b, Sign sign) {
  require_divisor(arena, b);
  if (int_is_wide(a))
    return wide_rem(arena, a, b, sign);
  if (sign == UNSIGNED)
    return word_wrap(a.width, a.word % b.word);
  int64_t divisor = word_signed(b);
  return word_wrap(a.width, divisor == -1 ? 0 : (uint64_t)(word_signed(a) % divisor));
}

/* The loops below may run thousands of times on wide values. So each variable gets limbs of its own
 * before the loop, is overwritten in place, and the rest of an iteration's memory is released. */
static void overwrite(Int *variable, Int value) {
  if (int_is_wide(value))
    memmove((void *)wide_limbs(*variable), wide_limbs(value),
            sizeof(uint64_t) * limb_count(value.width));
  else
    *variable = value;
}

static void end_iteration(Arena *arena, ArenaMark mark) {
  arena_release(arena, mark);
  host_poll(arena->host);
}

Int int_gcd(Arena *arena, Int a, Int b) {
  if (!int_is_wide(a))
    return word_wrap(a.width, a.word && b.word ? mpn_gcd_1(&(mp_limb_t){a.word}, 1, b.word)
                                               : a.word | b.word);
  a = int_keep(arena, a);
  b = int_keep(arena, b);
  for (ArenaMark mark = arena_mark(arena); !int_is_zero(b); end_iteration(arena, mark)) {
    Int remainder = int_rem(arena, a, b, UNSIGNED);
    overwrite(&a, b);
    overwrite(&b, remainder);
  }
  return a;
}

/* Newton's step x(2 - ax) doubles the number of right bits, and a * a = 1 modulo 8. */
Int int_inverse(Arena *arena, Int odd) {
  Int two = int_from(arena, odd.width, 2), inverse = odd;
  for (uint32_t right_bits = 3; right_bits < odd.width; right_bits *= 2)
    inverse = int_mul(arena, inverse, int_sub(arena, two, int_mul(arena, odd, inverse)));
  return inverse;
}

/* Newton's step (x + a/x) / 2 falls to the root from above, and there stops falling. */
Int int_sqrt(Arena *arena, Int a) {
  uint32_t bits = int_needed_bits(a, UNSIGNED);
  if (bits <= 2)
    return int_from(arena, a.width, bits > 0);
  Int root = int_power_of_two(arena, a.width, (bits + 1) / 2);
  for (;;) {
    Int sum = int_add(arena, root, int_div(arena, a, root, UNSIGNED));
    Int next = int_shift_right(arena, sum, 1, UNSIGNED);
    if (!int_less(next, root, UNSIGNED))
      return root;
    root = next;
  }
}

Int int_pow(Arena *arena, Int base, Int exponent) {
  Int power = int_from(arena, base.width, 1);
  ArenaMark mark = arena_mark(arena);
  for (uint32_t i = int_needed_bits(exponent, UNSIGNED); i > 0; i--) {
    Int square = int_mul(arena, power, power);
    overwrite(&power, int_bit(exponent, i - 1) ? int_mul(arena, square, base) : square);
    end_iteration(arena, mark);
  }
  return power;
}

/* Multiplies by the odd part of a factor that is not zero, and returns the twos left out. */
static uint32_t multiply_by_odd_part(Arena *arena, Int *product, Int factor) {
  uint32_t twos = int_trailing_zeros(factor);
  Int odd = int_shift_right(arena, factor, twos, UNSIGNED);
  overwrite(product, int_mul(arena, *product, int_resize(arena, odd, product->width, UNSIGNED)));
  return twos;
}

/* n(n-1)...(n-k+1) / k!. Odd numbers have inverses, and the twos are counted, so nothing wider than
 * the result is needed. */
Int int_binomial(Arena *arena, Int n, uint32_t k, uint32_t width) {
  if (int_clamped(n, k) < k)
    return int_from(arena, width, 0);
  Int numerator = int_from(arena, width, 1), denominator = int_from(arena, width, 1);
  uint32_t twos = 0;
  ArenaMark mark = arena_mark(arena);
  for (uint32_t i = 0; i < k; i++) {
    twos += multiply_by_odd_part(arena, &numerator, int_offset(arena, n, -(int64_t)i));
    twos -= multiply_by_odd_part(arena, &denominator, word_wrap(INT_WORD_BITS, i + 1));
    end_iteration(arena, mark);
  }
  return int_shift_left(arena, int_mul(arena, numerator, int_inverse(arena, denominator)), twos);
}
