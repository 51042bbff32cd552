/* Arcs on the circle of integers modulo 2^width. Every operation over-approximates. */
#ifndef SCEV_NUM_RANGE_H
#define SCEV_NUM_RANGE_H

#include "num/known_bits.h"

/* From `low` up to, but without, `high`. Equal ends are all ones for the full set and zero for the
 * empty one. */
typedef struct Range {
  Int low, high;
} Range;

static inline Range range_full(Arena *arena, uint32_t width) {
  Int all_ones = int_from_signed(arena, width, -1);
  return (Range){all_ones, all_ones};
}

static inline Range range_empty(Arena *arena, uint32_t width) {
  Int zero = int_from(arena, width, 0);
  return (Range){zero, zero};
}

static inline Range range_single(Arena *arena, Int value) {
  return (Range){value, int_offset(arena, value, 1)};
}

static inline Range range_non_zero(Arena *arena, uint32_t width) {
  return (Range){int_from(arena, width, 1), int_from(arena, width, 0)};
}

/* Equal ends give the full set. */
static inline Range range_half_open(Arena *arena, Int low, Int high) {
  return int_equal(low, high) ? range_full(arena, low.width) : (Range){low, high};
}

/* From `first` upwards to `last`, with both. */
static inline Range range_closed(Arena *arena, Int first, Int last) {
  return range_half_open(arena, first, int_offset(arena, last, 1));
}

static inline Range range_keep(Arena *arena, Range a) {
  return (Range){int_keep(arena, a.low), int_keep(arena, a.high)};
}

/* The width of both, which it writes back so that the compiler sees them share it; see BY_WIDTH. */
static inline uint32_t shared_width(Range *a, Range *b) {
  return b->high.width = b->low.width = a->high.width = a->low.width;
}

Range range_from_bits(Arena *arena, KnownBits bits, Sign sign);
KnownBits range_to_bits(Arena *arena, Range a);
/* "full-set", "empty-set" or "[low,high)", with signed ends. */
void range_print(Text *text, Range a);

ALWAYS_INLINE bool range_is_full(Range a) {
  return int_equal(a.low, a.high) && !int_is_zero(a.low);
}

ALWAYS_INLINE bool range_is_empty(Range a) {
  return int_equal(a.low, a.high) && int_is_zero(a.low);
}

/* If so, the value is `low`. */
static inline bool range_is_single(Arena *arena, Range a) {
  return int_equal(int_offset(arena, a.low, 1), a.high);
}

static inline bool range_equal(Range a, Range b) {
  return int_equal(a.low, b.low) && int_equal(a.high, b.high);
}

/* Whether it holds both the highest and the lowest value of that reading, and is not full. */
static inline bool range_wraps(Range a, Sign sign) {
  return int_less(a.high, a.low, sign) && !int_is_lowest(a.high, sign);
}

/* Of the empty set, these two give some value. */
ALWAYS_INLINE Int range_min(Arena *arena, Range a, Sign sign) {
  bool holds_lowest = int_equal(a.low, a.high) || range_wraps(a, sign);
  return holds_lowest ? int_lowest(arena, a.low.width, sign) : a.low;
}

ALWAYS_INLINE Int range_max(Arena *arena, Range a, Sign sign) {
  if (int_less(a.low, a.high, sign))
    return int_offset(arena, a.high, -1);
  return int_highest(arena, a.low.width, sign);
}

/* How far a range goes from zero in each direction, as unsigned numbers. */
typedef struct Reach {
  Int up, down;
} Reach;

static inline Reach range_reach(Arena *arena, Range a, Sign sign) {
  Int zero = int_from(arena, a.low.width, 0);
  return (Reach){int_max(range_max(arena, a, sign), zero, sign),
                 int_negate(arena, int_min(range_min(arena, a, sign), zero, sign))};
}

bool range_contains(Range a, Int value);
bool range_includes(Range outer, Range inner);
bool range_is_smaller(Arena *arena, Range a, Range b);

/* Where two different arcs cover the exact result, one that does not wrap in the `preferred`
 * reading is taken, and otherwise the smaller. */
Range range_intersect(Arena *arena, Range a, Range b, Sign preferred);
Range range_union(Arena *arena, Range a, Range b, Sign preferred);
Range range_complement(Arena *arena, Range a);

/* Exactly the x for which `x comparison y` holds for some y in `other`. */
Range range_allowed_by(Arena *arena, Comparison comparison, Range other);
/* Exactly the x with `x comparison value`. */
static inline Range range_where(Arena *arena, Comparison comparison, Int value) {
  return range_allowed_by(arena, comparison, range_single(arena, value));
}

/* Whether the comparison holds for every pair. */
bool range_always(Arena *arena, Comparison comparison, Range a, Range b);
typedef enum Operation { OPERATION_ADD, OPERATION_SUB, OPERATION_MUL } Operation;

/* Whether no pair overflows in that reading. */
bool range_always_fits(Arena *arena, Operation operation, Range a, Range b, Sign sign);

/* Results are described only where they are defined: where no flag is violated, the divisor is
 * not zero and the shift amount is below the width. */
Range range_resize(Arena *arena, Range a, uint32_t width, Sign sign);
Range range_add(Arena *arena, Range a, Range b, Flags flags, Sign preferred);
Range range_sub(Arena *arena, Range a, Range b, Flags flags, Sign preferred);
Range range_mul(Arena *arena, Range a, Range b, Flags flags, Sign preferred);
Range range_offset(Arena *arena, Range a, Int offset);
Range range_negate(Arena *arena, Range a);
Range range_abs(Arena *arena, Range a);
Range range_div(Arena *arena, Range a, Range b, Sign sign);
Range range_rem(Arena *arena, Range a, Range b, Sign sign);
Range range_shift_left(Arena *arena, Range a, Range amount);
Range range_shift_right(Arena *arena, Range a, Range amount, Sign sign);
Range range_lesser(Arena *arena, Range a, Range b, Sign sign);
Range range_greater(Arena *arena, Range a, Range b, Sign sign);
Range range_leading_zeros(Arena *arena, Range a);
Range range_trailing_zeros(Arena *arena, Range a);
Range range_population(Arena *arena, Range a);

#endif
