/* Integers against GMP's unbounded ones, which share no logic with them above the limbs. */
#include <gmp.h>
#include <stdlib.h>

#include "support/numbers.h"

/* Two operands, and their exact values in one reading. */
typedef struct Case {
  Arena *arena;
  Sign sign;
  uint32_t width;
  Int a, b;
  mpz_t x, y, exact, scratch;
} Case;

static void read_exactly(mpz_t value, Int a, Sign sign) {
  mpz_import(value, (a.width + 63) / 64, -1, sizeof(uint64_t), 0, 0,
             a.width > 64 ? wide_limbs(a) : &a.word);
  CHECK(mpz_sizeinbase(value, 2) <= a.width);
  if (sign == SIGNED && mpz_tstbit(value, a.width - 1))
    mpz_cdiv_r_2exp(value, value, a.width);
}

static bool is_congruent(Case *c, Int actual, uint32_t width) {
  read_exactly(c->scratch, actual, UNSIGNED);
  return actual.width == width && mpz_congruent_2exp_p(c->scratch, c->exact, width);
}

/* The reference call sets `exact`. */
#define SAME(c, reference, actual) CHECK(((reference), is_congruent(c, actual, (c)->width)))

static bool exact_fits(Case *c, uint32_t width) {
  mpz_fdiv_q_2exp(c->scratch, c->exact, width - (c->sign == SIGNED));
  return mpz_sgn(c->scratch) == 0 || (c->sign == SIGNED && mpz_cmp_si(c->scratch, -1) == 0);
}

static void check_arithmetic(Case *c) {
  Arena *arena = c->arena;
  SAME(c, mpz_add(c->exact, c->x, c->y), int_add(arena, c->a, c->b));
  CHECK(int_add_overflows(arena, c->a, c->b, c->sign) != exact_fits(c, c->width));
  SAME(c, mpz_sub(c->exact, c->x, c->y), int_sub(arena, c->a, c->b));
  CHECK(int_sub_overflows(arena, c->a, c->b, c->sign) != exact_fits(c, c->width));
  SAME(c, mpz_mul(c->exact, c->x, c->y), int_mul(arena, c->a, c->b));
  CHECK(int_mul_overflows(arena, c->a, c->b, c->sign) != exact_fits(c, c->width));
  SAME(c, mpz_neg(c->exact, c->x), int_negate(arena, c->a));
  SAME(c, mpz_sub_ui(c->exact, c->x, 3), int_offset(arena, c->a, -3));
  if (c->sign == SIGNED)
    SAME(c, mpz_abs(c->exact, c->x), int_abs(arena, c->a));
  if (mpz_sgn(c->y)) {
    SAME(c, mpz_tdiv_q(c->exact, c->x, c->y), int_div(arena, c->a, c->b, c->sign));
    SAME(c, mpz_tdiv_r(c->exact, c->x, c->y), int_rem(arena, c->a, c->b, c->sign));
  }
}

static void check_bitwise(Case *c, uint32_t amount) {
  Arena *arena = c->arena;
  SAME(c, mpz_com(c->exact, c->x), int_not(arena, c->a));
  SAME(c, mpz_and(c->exact, c->x, c->y), int_and(arena, c->a, c->b));
  SAME(c, mpz_ior(c->exact, c->x, c->y), int_or(arena, c->a, c->b));
  SAME(c, mpz_xor(c->exact, c->x, c->y), int_xor(arena, c->a, c->b));
  SAME(c, mpz_mul_2exp(c->exact, c->x, amount), int_shift_left(arena, c->a, amount));
  SAME(c, mpz_fdiv_q_2exp(c->exact, c->x, amount), int_shift_right(arena, c->a, amount, c->sign));
  SAME(c, mpz_ui_pow_ui(c->exact, 2, amount), int_power_of_two(arena, c->width, amount));
  SAME(c, mpz_sub_ui(c->exact, c->exact, 1), int_low_mask(arena, c->width, amount));
  mpz_set(c->exact, c->x);
  CHECK(is_congruent(c, int_resize(arena, c->a, amount + 1, c->sign), amount + 1));
  CHECK(is_congruent(c, int_from(arena, 64, int_low_word(c->a, c->sign)), 64));
  CHECK((int_needed_bits(c->a, c->sign) <= amount + 1) == exact_fits(c, amount + 1));
}

static uint32_t run_of(Case *c, int bit, bool from_top) {
  uint32_t count = 0;
  while (count < c->width && mpz_tstbit(c->x, from_top ? c->width - 1 - count : count) == bit)
    count++;
  return count;
}

static void check_looking(Case *c) {
  uint32_t ones = 0;
  for (uint32_t i = 0; i < c->width; i++) {
    CHECK(int_bit(c->a, i) == mpz_tstbit(c->x, i));
    ones += int_bit(c->a, i);
  }
  CHECK(int_population(c->a) == ones && int_is_power_of_two(c->a) == (ones == 1));
  CHECK(int_is_zero(c->a) == !ones && int_is_all_ones(c->a) == (ones == c->width));
  CHECK(int_is_one(c->a) == (ones == 1 && mpz_odd_p(c->x)));
  CHECK(int_is_negative(c->a) == mpz_tstbit(c->x, c->width - 1));
  CHECK(int_leading_zeros(c->a) == run_of(c, 0, true));
  CHECK(int_leading_ones(c->a) == run_of(c, 1, true));
  CHECK(int_trailing_zeros(c->a) == run_of(c, 0, false));
  CHECK(int_trailing_ones(c->a) == run_of(c, 1, false));
  mpz_sub_ui(c->exact, c->x, 1);
  CHECK(int_is_lowest(c->a, c->sign) != exact_fits(c, c->width));
  mpz_add_ui(c->exact, c->x, 1);
  CHECK(int_is_highest(c->a, c->sign) != exact_fits(c, c->width));
  CHECK(int_is_lowest(int_lowest(c->arena, c->width, c->sign), c->sign));
  CHECK(int_is_highest(int_highest(c->arena, c->width, c->sign), c->sign));
}

static void check_order(Case *c) {
  int order = (mpz_cmp(c->x, c->y) > 0) - (mpz_cmp(c->x, c->y) < 0);
  CHECK(int_order(c->a, c->b, c->sign) == order && int_equal(c->a, c->b) == !order);
  CHECK(int_compare(comparison_with_sign(CMP_ULT, c->sign), c->a, c->b) == (order < 0));
  CHECK(int_compare(comparison_with_sign(CMP_UGE, c->sign), c->a, c->b) == (order >= 0));
  CHECK(int_equal(int_min(c->a, c->b, c->sign), order < 0 ? c->a : c->b));
  CHECK(int_equal(int_max(c->a, c->b, c->sign), order < 0 ? c->b : c->a));
  CHECK(int_hash(c->a) == int_hash(int_keep(c->arena, c->a)));
}

static Slice exact_digits(Case *c) {
  return slice_of(
      mpz_get_str(arena_allocate(c->arena, mpz_sizeinbase(c->exact, 10) + 2), 10, c->exact));
}

static void check_text(Case *c) {
  Text text = {.arena = c->arena};
  int_print(&text, c->a, c->sign);
  mpz_set(c->exact, c->x);
  CHECK(slice_equal(text_contents(&text), exact_digits(c)));
  Int parsed;
  bool fits;
  mpz_mul(c->exact, c->x, c->y);
  CHECK(int_parse(c->arena, exact_digits(c), c->width, &parsed, &fits));
  CHECK(is_congruent(c, parsed, c->width));
  CHECK(fits == exact_fits(c, c->width + (c->sign == SIGNED && mpz_sgn(c->exact) >= 0)));
}

static void check_number_theory(Case *c, uint32_t amount) {
  Arena *arena = c->arena;
  CHECK(int_clamped(c->a, amount) == (mpz_cmp_ui(c->x, amount) < 0 ? mpz_get_ui(c->x) : amount));
  SAME(c, mpz_gcd(c->exact, c->x, c->y), int_gcd(arena, c->a, c->b));
  SAME(c, mpz_sqrt(c->exact, c->x), int_sqrt(arena, c->a));
  mpz_ui_pow_ui(c->scratch, 2, c->width);
  SAME(c, mpz_powm(c->exact, c->x, c->y, c->scratch), int_pow(arena, c->a, c->b));
  if (mpz_odd_p(c->x))
    CHECK(int_is_one(int_mul(arena, c->a, int_inverse(arena, c->a))));
  mpz_bin_ui(c->exact, c->x, amount % 9);
  CHECK(is_congruent(c, int_binomial(arena, c->a, amount % 9, amount + 1), amount + 1));
}

static void check_pair(Arena *arena, Int a, Int b, uint64_t *state) {
  Case c = {.arena = arena, .width = a.width, .a = a, .b = b};
  mpz_inits(c.x, c.y, c.exact, c.scratch, NULL);
  for (c.sign = UNSIGNED; c.sign <= SIGNED; c.sign++) {
    uint32_t amount =
        (uint32_t)(test_random(state) % (a.width + (test_random(state) % 2 ? 2 : 140)));
    read_exactly(c.x, a, c.sign);
    read_exactly(c.y, b, c.sign);
    check_arithmetic(&c);
    check_bitwise(&c, amount);
    check_looking(&c);
    check_order(&c);
    check_text(&c);
    if (c.sign == UNSIGNED)
      check_number_theory(&c, amount);
  }
  mpz_clears(c.x, c.y, c.exact, c.scratch, NULL);
  arena_release(arena, (ArenaMark){0});
}

static void all_small_pairs(Arena *arena) {
  uint64_t state = 0;
  for (uint32_t width = 1; width <= 6; width++)
    for (uint64_t pair = 0; pair < 1U << 2 * width; pair++)
      check_pair(arena, int_from(arena, width, pair), int_from(arena, width, pair >> width),
                 &state);
}

static void sampled_pairs(Arena *arena) {
  static const uint32_t widths[] = {31, 32, 63, 64, 65, 127, 128, 129, 192, 333, INT_WIDTH_LIMIT};
  uint64_t state = 0;
  for (size_t i = 0; i < COUNT_OF(widths); i++)
    for (uint32_t round = 0; round < (widths[i] < 1000 ? 1000 : 3); round++) {
      Int a = test_random_int(arena, widths[i], &state);
      check_pair(arena, a, test_random_int(arena, widths[i], &state), &state);
    }
}

static void refuses_other_text(Arena *arena) {
  static const char *const texts[] = {"", "-", "+1", "1 ", "--1", "0x10", "1.0"};
  Int value;
  bool fits;
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    CHECK(!int_parse(arena, slice_of(texts[i]), 8, &value, &fits));
  CHECK(int_parse(arena, slice_of("-0000000000000000000000000128"), 8, &value, &fits));
  CHECK(fits && int_is_lowest(value, SIGNED));
}

static void *refuse_allocation(size_t size) {
  spec_fail(__FILE__, __LINE__, "GMP asked for %zu bytes", size);
}

static void use_heavily(Arena *arena, uint32_t width) {
  Int three = int_from(arena, width, 3), a = int_pow(arena, three, int_from(arena, 32, 100003));
  Int b = int_shift_right(arena, int_not(arena, a), width / 2, UNSIGNED), parsed;
  Int product = int_mul(arena, int_div(arena, a, b, SIGNED), b);
  CHECK(int_equal(a, int_add(arena, product, int_rem(arena, a, b, SIGNED))));
  CHECK(int_is_zero(int_rem(arena, a, int_gcd(arena, a, b), UNSIGNED)));
  CHECK(int_equal(int_sqrt(arena, int_mul(arena, b, b)), b));
  CHECK(int_mul_overflows(arena, a, a, UNSIGNED));
  Text text = {.arena = arena};
  bool fits;
  if (width > INT_WORD_BITS) {
    int_print(&text, a, SIGNED);
    CHECK(int_parse(arena, text_contents(&text), width, &parsed, &fits) && int_equal(a, parsed));
  }
}

static void memory_comes_from_the_arena(Arena *arena) {
  use_heavily(arena, INT_WORD_BITS);
  CHECK(test_host(arena)->allocations == 0);
  mp_set_memory_functions(refuse_allocation, NULL, NULL);
  use_heavily(arena, 4 * INT_WIDTH_LIMIT + 2 * INT_WORD_BITS);
  mp_set_memory_functions(NULL, NULL, NULL);
  CHECK(test_host(arena)->peak_bytes < 2000000);
}

static void implication_is_exact(Arena *arena) {
  static const Comparison all[] = {CMP_EQ,  CMP_NE,  CMP_ULT, CMP_ULE, CMP_UGT,
                                   CMP_UGE, CMP_SLT, CMP_SLE, CMP_SGT, CMP_SGE};
  for (size_t i = 0; i < COUNT_OF(all) * COUNT_OF(all); i++) {
    Comparison known = all[i / COUNT_OF(all)], wanted = all[i % COUNT_OF(all)];
    bool always = true;
    for (uint64_t pair = 0; pair < 16; pair++) {
      Int a = int_from(arena, 2, pair), b = int_from(arena, 2, pair >> 2);
      always &= !int_compare(known, a, b) || int_compare(wanted, a, b);
      CHECK(int_compare(known, a, b) == int_compare(comparison_swap(known), b, a));
      CHECK(int_compare(known, a, b) != int_compare(comparison_negate(known), a, b));
    }
    CHECK_THAT(comparison_implies(known, wanted) == always, "%s, %s", comparison_name(known),
               comparison_name(wanted));
  }
}

const Spec SPECS[] = {
    {"agrees with unbounded integers on all pairs of up to 6 bits", all_small_pairs},
    {"agrees with them around each word boundary and at the limit", sampled_pairs},
    {"parses decimal numbers only", refuses_other_text},
    {"allocates nothing for a word, and never through GMP", memory_comes_from_the_arena},
    {"knows exactly which comparison implies which", implication_is_exact},
    {0}};
