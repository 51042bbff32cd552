/* Shifts and bit counts of ranges. */
#include "num/intervals.h"

typedef struct Counts {
  uint32_t least, most;
} Counts;

/* The amounts below the width. Returns false if there is none. */
static bool defined_amounts(Arena *arena, Range amount, Counts *counts) {
  uint32_t width = amount.low.width;
  Range below_width = {int_from(arena, width, 0), int_from(arena, width, width)};
  Range defined = range_intersect(arena, amount, below_width, UNSIGNED);
  counts->least = (uint32_t)int_clamped(range_min(arena, defined, UNSIGNED), width - 1);
  counts->most = (uint32_t)int_clamped(range_max(arena, defined, UNSIGNED), width - 1);
  return !range_is_empty(defined);
}

Range range_shift_left(Arena *arena, Range a, Range amount) {
  uint32_t width = a.low.width;
  Counts by;
  if (!defined_amounts(arena, amount, &by))
    return range_empty(arena, width);
  Range factor = range_closed(arena, int_power_of_two(arena, width, by.least),
                              int_power_of_two(arena, width, by.most));
  Range product = range_mul(arena, a, factor, 0, UNSIGNED);
  if (!range_is_full(product))
    return product;
  return range_closed(arena, int_from(arena, width, 0), int_negate(arena, factor.low));
}

Range range_shift_right(Arena *arena, Range a, Range amount, Sign sign) {
  Counts by;
  if (!defined_amounts(arena, amount, &by))
    return range_empty(arena, a.low.width);
  Pieces pieces = pieces_of(arena, a, sign);
  Cover cover;
  cover_start(&cover, arena, a.low.width, sign);
  for (uint32_t i = 0; i < pieces.count; i++) {
    /* A longer shift raises a negative value and lowers any other. */
    Int first = pieces.items[i].first, last = pieces.items[i].last;
    uint32_t to_least = sign == SIGNED && int_is_negative(first) ? by.least : by.most;
    uint32_t to_most = sign == SIGNED && int_is_negative(last) ? by.most : by.least;
    cover_add(&cover, int_shift_right(arena, first, to_least, sign),
              int_shift_right(arena, last, to_most, sign));
  }
  return cover_finish(&cover);
}

/* The members of an interval share a prefix, and differ in the `varying` bits below it. Unless
 * there are none of those, prefix011...1 and prefix100...0 are both members. */
typedef Counts (*BitCount)(Arena *arena, Interval a, uint32_t varying);

static Counts leading_zeros(Arena *arena, Interval a, uint32_t varying) {
  (void)arena, (void)varying;
  return (Counts){int_leading_zeros(a.last), int_leading_zeros(a.first)};
}

static Counts trailing_zeros(Arena *arena, Interval a, uint32_t varying) {
  (void)arena;
  uint32_t of_first = int_trailing_zeros(a.first);
  if (!varying)
    return (Counts){of_first, of_first};
  return (Counts){0, of_first >= varying ? of_first : varying - 1};
}

static Counts population(Arena *arena, Interval a, uint32_t varying) {
  uint32_t of_prefix = int_population(int_shift_right(arena, a.first, varying, UNSIGNED));
  return (Counts){of_prefix + (int_trailing_zeros(a.first) < varying),
                  of_prefix + varying - (int_trailing_ones(a.last) < varying)};
}

static Range count_bits(Arena *arena, Range a, BitCount count) {
  uint32_t width = a.low.width;
  Pieces pieces = pieces_of(arena, a, UNSIGNED);
  Cover cover;
  cover_start(&cover, arena, width, UNSIGNED);
  for (uint32_t i = 0; i < pieces.count; i++) {
    Interval piece = pieces.items[i];
    Counts counts =
        count(arena, piece, int_needed_bits(int_xor(arena, piece.first, piece.last), UNSIGNED));
    cover_add(&cover, int_from(arena, width, counts.least), int_from(arena, width, counts.most));
  }
  return cover_finish(&cover);
}

Range range_leading_zeros(Arena *arena, Range a) {
  return count_bits(arena, a, leading_zeros);
}

Range range_trailing_zeros(Arena *arena, Range a) {
  return count_bits(arena, a, trailing_zeros);
}

Range range_population(Arena *arena, Range a) {
  return count_bits(arena, a, population);
}
