/* Known bits against the values that they allow. */
#include "support/numbers.h"

enum { EXHAUSTIVE_WIDTH = 4 };

static bool bits_allow(Arena *arena, KnownBits a, Int value) {
  return int_is_zero(int_and(arena, a.zeros, value)) &&
         int_equal(int_and(arena, a.ones, value), a.ones);
}

static KnownBits apply(Arena *arena, TestOperation operation, KnownBits a, KnownBits b) {
  switch (operation.kind) {
  case TEST_ADD: return bits_add(arena, a, b, operation.flags);
  case TEST_SUB: return bits_sub(arena, a, b, operation.flags);
  case TEST_MUL: return bits_mul(arena, a, b, operation.flags);
  case TEST_SHIFT_LEFT: return bits_shift_left(arena, a, b, operation.flags);
  case TEST_SHIFT_RIGHT: return bits_shift_right(arena, a, b, operation.sign);
  case TEST_DIV: return bits_div(arena, a, b, operation.sign);
  case TEST_REM: return bits_rem(arena, a, b, operation.sign);
  case TEST_AND: return bits_and(arena, a, b);
  case TEST_OR: return bits_or(arena, a, b);
  case TEST_XOR: return bits_xor(arena, a, b);
  default: return bits_either(arena, a, b);
  }
}

static bool is_optimal(TestOperation operation) {
  TestOperator kind = operation.kind;
  return kind >= TEST_AND || kind == TEST_SHIFT_RIGHT ||
         (!operation.flags && (kind <= TEST_SUB || kind == TEST_SHIFT_LEFT));
}

/* Some of the values that the bits allow. */
typedef struct Members {
  KnownBits bits;
  Int values[1 << EXHAUSTIVE_WIDTH];
  uint32_t count;
  bool complete;
} Members;

static bool same_bits(KnownBits a, KnownBits b) {
  return int_equal(a.zeros, b.zeros) && int_equal(a.ones, b.ones);
}

static void check_operation(Arena *arena, TestOperation operation, const Members *a,
                            const Members *b) {
  KnownBits result = apply(arena, operation, a->bits, b->bits), exact = result;
  CHECK(int_is_zero(int_and(arena, result.zeros, result.ones)));
  bool any = false;
  for (uint32_t i = 0; i < a->count * b->count; i++) {
    Int value;
    if (!test_evaluate(arena, operation, a->values[i / b->count], b->values[i % b->count], &value))
      continue;
    CHECK_THAT(bits_allow(arena, result, value), "operator %d", operation.kind);
    exact =
        bits_either(arena, any ? exact : bits_constant(arena, value), bits_constant(arena, value));
    any = true;
  }
  if (a->complete && (is_optimal(operation) || a->count * b->count == 1) &&
      operation.kind != TEST_MIN && operation.kind != TEST_MAX)
    CHECK_THAT(same_bits(result, exact), "operator %d is not optimal", operation.kind);
}

static void check_pair(Arena *arena, const Members *a, const Members *b) {
  for (TestOperator kind = TEST_ADD; kind <= TEST_XOR; kind++) {
    if (kind <= TEST_SHIFT_LEFT)
      for (Flags flags = 0; flags <= FLAGS_BOTH; flags++)
        check_operation(arena, (TestOperation){.kind = kind, .flags = flags}, a, b);
    else
      for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
        check_operation(arena, (TestOperation){.kind = kind, .sign = sign}, a, b);
  }
  KnownBits both = bits_both(arena, a->bits, b->bits);
  for (uint32_t i = 0; i < a->count; i++)
    CHECK(bits_allow(arena, both, a->values[i]) == bits_allow(arena, b->bits, a->values[i]) ||
          (same_bits(both, a->bits) && !bits_allow(arena, b->bits, a->values[i])));
}

static void check_single(Arena *arena, const Members *a) {
  uint32_t width = a->bits.ones.width;
  CHECK(!a->complete || bits_are_constant(a->bits) == (a->count == 1));
  for (uint32_t i = 0; i < 2 * a->count; i++) {
    Int x = a->values[i / 2];
    Sign sign = i % 2;
    Int least = bits_min(arena, a->bits, sign), most = bits_max(arena, a->bits, sign);
    CHECK(bits_allow(arena, a->bits, least) && bits_allow(arena, a->bits, most));
    CHECK(!int_less(x, least, sign) && !int_less(most, x, sign));
    CHECK(bits_trailing_zeros(a->bits) <= int_trailing_zeros(x));
    CHECK(bits_sign_bits(a->bits) <= width + 1 - int_needed_bits(x, SIGNED));
    for (uint32_t other = width / 2 + 1; other <= width + 2; other += width / 4 + 1)
      CHECK(bits_allow(arena, bits_resize(arena, a->bits, other, sign),
                       int_resize(arena, x, other, sign)));
  }
}

/* Each ternary digit of the number says whether one bit is zero, one or unknown. */
static Members numbered(Arena *arena, uint32_t width, uint32_t number) {
  uint64_t masks[3] = {0};
  for (uint32_t bit = 0; bit < width; bit++, number /= 3)
    masks[number % 3] |= 1U << bit;
  Members members = {.bits = {int_from(arena, width, masks[0]), int_from(arena, width, masks[1])},
                     .complete = true};
  for (uint64_t x = 0; x < 1U << width; x++) {
    bool allowed = (x & ~masks[2]) == masks[1];
    CHECK(bits_allow(arena, members.bits, int_from(arena, width, x)) == allowed);
    if (allowed)
      members.values[members.count++] = int_from(arena, width, x);
  }
  return members;
}

static void small(Arena *arena) {
  for (uint32_t width = 1, count = 3; width <= EXHAUSTIVE_WIDTH; width++, count *= 3)
    for (uint32_t i = 0; i < count; i++) {
      Members a = numbered(arena, width, i);
      check_single(arena, &a);
      for (uint32_t j = 0; j < count; j++) {
        Members b = numbered(arena, width, j);
        check_pair(arena, &a, &b);
      }
    }
}

/* A few values, at times small enough to be shift amounts, and some of what they share. */
static Members random_members(Arena *arena, uint32_t width, uint64_t *state) {
  Int base = test_random_int(arena, width, state), free = test_random_int(arena, width, state);
  Int kept = int_low_mask(arena, width, test_random(state) % 2 ? width : 9);
  Members members = {.count = 4};
  members.bits.ones = int_and(arena, int_and(arena, base, kept), int_not(arena, free));
  members.bits.zeros = int_not(arena, int_or(arena, members.bits.ones, free));
  for (uint32_t i = 0; i < members.count; i++) {
    Int chosen = int_and(arena, int_and(arena, free, kept), test_random_int(arena, width, state));
    members.values[i] = int_or(arena, members.bits.ones, chosen);
  }
  return members;
}

static void wide(Arena *arena) {
  static const uint32_t widths[] = {32, 64, 65, 128, 400};
  uint64_t state = 0;
  for (size_t i = 0; i < 400 * COUNT_OF(widths); i++) {
    uint32_t width = widths[i % COUNT_OF(widths)];
    Members a = random_members(arena, width, &state), b = random_members(arena, width, &state);
    check_single(arena, &a);
    check_pair(arena, &a, &b);
    arena_release(arena, (ArenaMark){0});
  }
}

const Spec SPECS[] = {{"are sound up to 4 bits, and optimal for sums, logic and shifts", small},
                      {"are sound at a word and beyond", wide},
                      {0}};
