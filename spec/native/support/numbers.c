#include "numbers.h"

Int test_random_int(Arena *arena, uint32_t width, uint64_t *state) {
  Int value = int_from(arena, width, 0);
  uint32_t position = (uint32_t)(test_random(state) % width);
  switch (test_random(state) % 5) {
  case 0: break;
  case 1: value = int_lowest(arena, width, SIGNED); break;
  case 2: value = int_power_of_two(arena, width, position); break;
  default:
    for (uint32_t filled = 0; filled < width; filled += INT_WORD_BITS)
      value = int_or(arena, int_shift_left(arena, value, INT_WORD_BITS),
                     int_from(arena, width, test_random(state)));
    value = int_shift_right(arena, value, test_random(state) % 2 ? position : 0, UNSIGNED);
  }
  value = int_offset(arena, value, (int64_t)(test_random(state) % 5) - 2);
  return test_random(state) % 4 ? value : int_negate(arena, value);
}

static bool overflows(Arena *arena, TestOperator kind, Int a, Int b, Sign sign) {
  uint32_t amount = (uint32_t)int_clamped(b, a.width);
  switch (kind) {
  case TEST_ADD: return int_add_overflows(arena, a, b, sign);
  case TEST_SUB: return int_sub_overflows(arena, a, b, sign);
  case TEST_MUL: return int_mul_overflows(arena, a, b, sign);
  case TEST_SHIFT_LEFT:
    return !int_equal(a, int_shift_right(arena, int_shift_left(arena, a, amount), amount, sign));
  default: return false;
  }
}

static bool is_defined(Arena *arena, TestOperation operation, Int a, Int b) {
  TestOperator kind = operation.kind;
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if (operation.flags & flag_of(sign) && overflows(arena, kind, a, b, sign))
      return false;
  if (kind == TEST_SHIFT_LEFT || kind == TEST_SHIFT_RIGHT)
    return int_clamped(b, a.width) < a.width;
  return (kind != TEST_DIV && kind != TEST_REM) || !int_is_zero(b);
}

bool test_evaluate(Arena *arena, TestOperation operation, Int a, Int b, Int *result) {
  if (!is_defined(arena, operation, a, b))
    return false;
  uint32_t amount = (uint32_t)int_clamped(b, a.width);
  switch (operation.kind) {
  case TEST_ADD: *result = int_add(arena, a, b); break;
  case TEST_SUB: *result = int_sub(arena, a, b); break;
  case TEST_MUL: *result = int_mul(arena, a, b); break;
  case TEST_SHIFT_LEFT: *result = int_shift_left(arena, a, amount); break;
  case TEST_SHIFT_RIGHT: *result = int_shift_right(arena, a, amount, operation.sign); break;
  case TEST_DIV: *result = int_div(arena, a, b, operation.sign); break;
  case TEST_REM: *result = int_rem(arena, a, b, operation.sign); break;
  case TEST_MIN: *result = int_min(a, b, operation.sign); break;
  case TEST_MAX: *result = int_max(a, b, operation.sign); break;
  case TEST_AND: *result = int_and(arena, a, b); break;
  case TEST_OR: *result = int_or(arena, a, b); break;
  case TEST_XOR: *result = int_xor(arena, a, b); break;
  }
  return true;
}
