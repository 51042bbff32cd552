/* With k! = 2^t * odd, the falling product is taken in at least t more bits, so that the shift
 * loses nothing that matters; the odd part has an inverse. */
#include "expand/binomial.h"

static uint32_t twos_in_factorial(uint32_t k) {
  return k - (uint32_t)__builtin_popcount(k);
}

static void multiply_by_factor(Emitter *emitter, Binomials *binomials, uint32_t k) {
  Operand n = binomials->wide_n;
  Operand factor = emit_binary(emitter, "sub", n, operand_integer(emitter, n.width, k - 1));
  binomials->product = emit_binary(emitter, "mul", binomials->product, factor);
}

/* Takes the first `count` factors again, in a width that serves for twice as many. */
static void widen(Emitter *emitter, Binomials *binomials, uint32_t count) {
  uint32_t wide = binomials->width + twos_in_factorial(2 * count);
  binomials->product = binomials->wide_n = emit_resize(emitter, binomials->n, wide, UNSIGNED);
  for (uint32_t k = 2; k <= count; k++)
    multiply_by_factor(emitter, binomials, k);
}

static Operand next_binomial(Emitter *emitter, Binomials *binomials, uint32_t k) {
  Arena *arena = emitter->arena;
  if (__builtin_popcount(k - 1) == 1)
    widen(emitter, binomials, k - 1);
  multiply_by_factor(emitter, binomials, k);
  Int odd = int_from(arena, binomials->width, k >> __builtin_ctz(k));
  binomials->odd = k == 2 ? odd : int_mul(arena, binomials->odd, odd);
  Operand twos = operand_integer(emitter, binomials->product.width, twos_in_factorial(k));
  Operand shifted = emit_binary(emitter, "lshr", binomials->product, twos);
  Operand result = emit_resize(emitter, shifted, binomials->width, UNSIGNED);
  if (int_is_one(binomials->odd))
    return result;
  Operand inverse = operand_constant(emitter, int_inverse(arena, binomials->odd));
  return emit_binary(emitter, "mul", result, inverse);
}

Operand binomial(Emitter *emitter, Binomials *binomials, uint32_t k) {
  if (k == 1)
    return emit_resize(emitter, binomials->n, binomials->width, UNSIGNED);
  while (binomials->known.count <= k - 2) {
    Operand next = next_binomial(emitter, binomials, binomials->known.count + 2);
    VECTOR_PUSH(emitter->arena, &binomials->known, next);
  }
  return binomials->known.items[k - 2];
}
