/* Ranges against the sets that they stand for. At small widths a set is a word of bits. */
#include "support/numbers.h"

typedef uint64_t Set;

enum { EXHAUSTIVE_WIDTH = 3, SAMPLED_WIDTH = 5, SAMPLES = 1500 };

static Set set_of(Range a) {
  if (a.low.word == a.high.word)
    return a.low.word ? word_mask(1U << a.low.width) : 0;
  Set set = 0;
  for (uint64_t x = a.low.word; x != a.high.word; x = (x + 1) & word_mask(a.low.width))
    set |= (Set)1 << x;
  return set;
}

static Set only(Int x) {
  return (Set)1 << x.word;
}

/* Takes any member out of a set that is not empty. */
static Int take(Set *set, uint32_t width) {
  Int member = word_wrap(width, (uint64_t)__builtin_ctzll(*set));
  *set &= *set - 1;
  return member;
}

/* The size of the smallest arc that covers a set, and that of the smallest that does not wrap. */
static int smallest_size(Set set, uint32_t width) {
  int count = 1 << width, longest_gap = 0;
  for (int i = 0, gap = 0; i < 2 * count; i++) {
    gap = set >> i % count & 1 ? 0 : gap + 1;
    longest_gap = gap > longest_gap ? gap : longest_gap;
  }
  return set ? count - longest_gap : 0;
}

static int hull_size(Set set, uint32_t width, Sign sign) {
  Set ranks = 0;
  while (set)
    ranks |= (Set)1 << word_rank(take(&set, width), sign);
  return ranks ? 64 - __builtin_clzll(ranks) - __builtin_ctzll(ranks) : 0;
}

typedef enum Tightness { SOUND, SMALLEST, PREFERRED, WITHIN_HULL } Tightness;

static bool describes(Range result, Set exact, Tightness tightness, Sign sign) {
  uint32_t width = result.low.width;
  int size = __builtin_popcountll(set_of(result)), hull = hull_size(exact, width, sign);
  if (exact & ~set_of(result))
    return false;
  if (tightness == SOUND || tightness == WITHIN_HULL)
    return tightness == SOUND || size <= hull;
  return size == (tightness == PREFERRED && hull < 1 << width ? hull : smallest_size(exact, width));
}

static Range apply(Arena *arena, TestOperation operation, Range a, Range b) {
  switch (operation.kind) {
  case TEST_ADD: return range_add(arena, a, b, operation.flags, operation.sign);
  case TEST_SUB: return range_sub(arena, a, b, operation.flags, operation.sign);
  case TEST_MUL: return range_mul(arena, a, b, operation.flags, operation.sign);
  case TEST_SHIFT_LEFT: return range_shift_left(arena, a, b);
  case TEST_SHIFT_RIGHT: return range_shift_right(arena, a, b, operation.sign);
  case TEST_DIV: return range_div(arena, a, b, operation.sign);
  case TEST_REM: return range_rem(arena, a, b, operation.sign);
  case TEST_MIN: return range_lesser(arena, a, b, operation.sign);
  default: return range_greater(arena, a, b, operation.sign);
  }
}

static Tightness promised(TestOperation operation) {
  switch (operation.kind) {
  case TEST_ADD:
  case TEST_SUB:
    return !operation.flags                             ? SMALLEST
           : operation.flags == flag_of(operation.sign) ? WITHIN_HULL
                                                        : SOUND;
  case TEST_DIV: return operation.sign == UNSIGNED ? WITHIN_HULL : SOUND;
  case TEST_MIN:
  case TEST_MAX: return PREFERRED;
  default: return SOUND;
  }
}

typedef void (*OperationCheck)(Arena *arena, TestOperation operation, Range a, Range b);

static void for_operations(Arena *arena, Range a, Range b, OperationCheck check) {
  for (TestOperator kind = TEST_ADD; kind <= TEST_MAX; kind++)
    for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
      for (Flags flags = 0; flags <= (kind <= TEST_MUL ? FLAGS_BOTH : 0); flags++)
        check(arena, (TestOperation){kind, sign, flags}, a, b);
}

static const char *show(Arena *arena, TestOperation operation, Range a, Range b) {
  Text text = {.arena = arena};
  text_format(&text, "i%u operator %d, sign %d, flags %u: ", a.low.width, operation.kind,
              operation.sign, operation.flags);
  range_print(&text, a);
  range_print(&text, b);
  range_print(&text, apply(arena, operation, a, b));
  return test_string(&text);
}

static Flags proved_flags(Arena *arena, TestOperator kind, Range a, Range b) {
  Operation operation = kind == TEST_MUL   ? OPERATION_MUL
                        : kind == TEST_ADD ? OPERATION_ADD
                                           : OPERATION_SUB;
  return (range_always_fits(arena, operation, a, b, UNSIGNED) ? FLAG_NUW : 0) |
         (range_always_fits(arena, operation, a, b, SIGNED) ? FLAG_NSW : 0);
}

static void check_on_all_members(Arena *arena, TestOperation operation, Range a, Range b) {
  Set exact = 0, right = set_of(b);
  bool always_defined = true;
  for (Set xs = set_of(a); xs;) {
    Int x = take(&xs, a.low.width), value;
    for (Set ys = right; ys;)
      if (test_evaluate(arena, operation, x, take(&ys, x.width), &value))
        exact |= only(value);
      else
        always_defined = false;
  }
  CHECK_THAT(describes(apply(arena, operation, a, b), exact, promised(operation), operation.sign),
             "%s", show(arena, operation, a, b));
  if (operation.flags)
    CHECK(always_defined == !(operation.flags & ~proved_flags(arena, operation.kind, a, b)));
}

static void check_operations(Arena *arena, Range a, Range b) {
  for_operations(arena, a, b, check_on_all_members);
}

/* Without overflow in one reading, a product is no larger than its hull in that reading. */
static void check_product(Arena *arena, Range a, Range b) {
  Set exact = 0;
  for (Set xs = set_of(a); xs;) {
    Int x = take(&xs, a.low.width);
    for (Set ys = set_of(b); ys;)
      exact |= only(int_mul(arena, x, take(&ys, x.width)));
  }
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if (range_always_fits(arena, OPERATION_MUL, a, b, sign))
      CHECK(describes(range_mul(arena, a, b, 0, sign), exact, WITHIN_HULL, sign));
  if (range_is_single(arena, b) && (int_is_one(b.low) || int_is_all_ones(b.low)))
    CHECK(set_of(range_mul(arena, a, b, 0, SIGNED)) == exact);
}

static void check_comparison(Arena *arena, Comparison comparison, Range a, Range b) {
  Set allowed = 0, refuted = 0;
  for (Set xs = set_of(range_full(arena, a.low.width)); xs;) {
    Int x = take(&xs, a.low.width);
    for (Set ys = set_of(b); ys;)
      *(int_compare(comparison, x, take(&ys, x.width)) ? &allowed : &refuted) |= only(x);
  }
  CHECK(set_of(range_allowed_by(arena, comparison, b)) == allowed);
  CHECK(range_always(arena, comparison, a, b) == !(set_of(a) & refuted));
}

static void check_sets(Arena *arena, Range a, Range b) {
  Set x = set_of(a), y = set_of(b);
  CHECK(range_includes(a, b) == !(y & ~x) && range_equal(a, b) == (x == y));
  CHECK(range_is_smaller(arena, a, b) == (__builtin_popcountll(x) < __builtin_popcountll(y)));
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    CHECK(describes(range_intersect(arena, a, b, sign), x & y, PREFERRED, sign));
    CHECK(describes(range_union(arena, a, b, sign), x | y, PREFERRED, sign));
    for (Comparison comparison = CMP_ULT; comparison <= CMP_UGE; comparison++)
      check_comparison(arena, comparison_with_sign(comparison, sign), a, b);
  }
}

static void check_resize(Arena *arena, Range a, uint32_t width, Sign sign) {
  Set exact = 0;
  for (Set xs = set_of(a); xs;)
    exact |= only(int_resize(arena, take(&xs, a.low.width), width, sign));
  CHECK(describes(range_resize(arena, a, width, sign), exact, SMALLEST, sign));
}

static void check_reading(Arena *arena, Range a, Sign sign) {
  uint32_t width = a.low.width;
  Set set = set_of(a),
      ends = only(int_lowest(arena, width, sign)) | only(int_highest(arena, width, sign));
  CHECK(range_wraps(a, sign) == ((set & ends) == ends && !range_is_full(a)));
  Range hull = range_closed(arena, range_min(arena, a, sign), range_max(arena, a, sign));
  CHECK(!set || (describes(hull, set, WITHIN_HULL, sign) && !range_wraps(hull, sign)));
  CHECK(describes(range_from_bits(arena, range_to_bits(arena, a), sign), set, SOUND, sign));
  for (uint32_t other = 1; other <= 6; other++)
    check_resize(arena, a, other, sign);
}

static void check_unary(Arena *arena, Range a, Range b) {
  uint32_t width = a.low.width;
  Set negated = 0, moved = 0, absolute = 0, leading = 0, trailing = 0, population = 0;
  for (Set xs = set_of(a); xs;) {
    Int x = take(&xs, width);
    negated |= only(int_negate(arena, x));
    moved |= only(int_add(arena, x, b.low));
    absolute |= only(int_abs(arena, x));
    leading |= (Set)1 << int_leading_zeros(x);
    trailing |= (Set)1 << int_trailing_zeros(x);
    population |= (Set)1 << int_population(x);
  }
  CHECK(range_contains(a, b.low) == !!(set_of(a) & only(b.low)));
  CHECK(range_is_single(arena, a) == (__builtin_popcountll(set_of(a)) == 1));
  CHECK((set_of(range_complement(arena, a)) ^ set_of(a)) == set_of(range_full(arena, width)));
  CHECK(set_of(range_negate(arena, a)) == negated &&
        set_of(range_offset(arena, a, b.low)) == moved);
  CHECK(describes(range_abs(arena, a), absolute, PREFERRED, UNSIGNED));
  CHECK(describes(range_leading_zeros(arena, a), leading, PREFERRED, UNSIGNED));
  CHECK(describes(range_trailing_zeros(arena, a), trailing, WITHIN_HULL, UNSIGNED));
  CHECK(describes(range_population(arena, a), population, WITHIN_HULL, UNSIGNED));
  check_reading(arena, a, UNSIGNED);
  check_reading(arena, a, SIGNED);
}

/* The ranges of a width, numbered by their ends. Equal ends other than zero give the full set. */
static Range numbered(Arena *arena, uint32_t width, uint64_t number) {
  Int low = int_from(arena, width, number), high = int_from(arena, width, number >> width);
  return int_is_zero(low) ? (Range){low, high} : range_half_open(arena, low, high);
}

static void for_small_pairs(Arena *arena, void (*check)(Arena *arena, Range a, Range b)) {
  uint64_t state = 0;
  for (uint32_t width = 1; width <= SAMPLED_WIDTH; width++)
    for (uint64_t i = 0; i < (width <= EXHAUSTIVE_WIDTH ? 1U << 4 * width : SAMPLES); i++) {
      uint64_t pair = width <= EXHAUSTIVE_WIDTH ? i : test_random(&state);
      check(arena, numbered(arena, width, pair), numbered(arena, width, pair >> 2 * width));
    }
}

static void arithmetic(Arena *arena) {
  for_small_pairs(arena, check_operations);
}

static void products(Arena *arena) {
  for_small_pairs(arena, check_product);
}

static void sets(Arena *arena) {
  for_small_pairs(arena, check_sets);
}

static void unary(Arena *arena) {
  for_small_pairs(arena, check_unary);
}

/* An end, the value next to one, or the middle. */
static Int landmark(Arena *arena, Range a, uint32_t index) {
  Int span = int_not(arena, int_sub(arena, a.low, a.high));
  Int step = int_from(arena, span.width, !int_is_zero(span));
  const Int distances[] = {int_from(arena, span.width, 0), step, span, int_sub(arena, span, step),
                           int_shift_right(arena, span, 1, UNSIGNED)};
  return int_add(arena, a.low, distances[index]);
}

static void check_on_landmarks(Arena *arena, TestOperation operation, Range a, Range b) {
  Range result = apply(arena, operation, a, b);
  Int value;
  for (uint32_t i = 0; i < 25; i++)
    if (test_evaluate(arena, operation, landmark(arena, a, i / 5), landmark(arena, b, i % 5),
                      &value))
      CHECK_THAT(range_contains(result, value), "%s", show(arena, operation, a, b));
}

static Range random_range(Arena *arena, uint32_t width, uint64_t *state) {
  Int low = test_random_int(arena, width, state), other = test_random_int(arena, width, state);
  return range_closed(arena, low, test_random(state) % 2 ? other : int_add(arena, low, other));
}

static void wide(Arena *arena) {
  static const uint32_t widths[] = {32, 64, 65, 128, 200};
  uint64_t state = 0;
  for (size_t i = 0; i < 250 * COUNT_OF(widths); i++) {
    Range a = random_range(arena, widths[i % COUNT_OF(widths)], &state);
    for_operations(arena, a, random_range(arena, a.low.width, &state), check_on_landmarks);
    arena_release(arena, (ArenaMark){0});
  }
}

static void printing(Arena *arena) {
  Text text = {.arena = arena};
  range_print(&text, range_full(arena, 1));
  range_print(&text, range_empty(arena, 128));
  range_print(&text, range_closed(arena, int_from(arena, 8, 0), int_from(arena, 8, 127)));
  CHECK(strcmp(test_string(&text), "full-setempty-set[0,-128)") == 0);
}

const Spec SPECS[] = {{"arithmetic covers every result, as tightly as promised", arithmetic},
                      {"a product is within the hull of each reading that it fits", products},
                      {"set operations and comparisons are optimal", sets},
                      {"casts, extremes and bit counts are optimal", unary},
                      {"arithmetic is sound at a word and beyond", wide},
                      {"prints signed ends", printing},
                      {0}};
