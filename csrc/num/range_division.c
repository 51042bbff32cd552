/* Quotients, remainders and absolute values of ranges. All three work on magnitudes, which makes
 * the signed case the unsigned one with signs attached. */
#include "num/intervals.h"

typedef struct Magnitude {
  Interval size; /* unsigned */
  bool negative;
} Magnitude;

/* Two cuts make at most three parts of an arc. */
typedef struct Magnitudes {
  Magnitude items[3];
  uint32_t count;
} Magnitudes;

static Magnitudes magnitudes_of(Arena *arena, Range a, Sign sign) {
  Magnitudes result = {.count = 0};
  Pieces pieces = pieces_of(arena, a, sign);
  for (uint32_t i = 0; i < pieces.count; i++) {
    Interval piece = pieces.items[i];
    if (sign == SIGNED && int_is_negative(piece.first)) {
      bool all_negative = int_is_negative(piece.last);
      Int least = all_negative ? int_negate(arena, piece.last) : int_from(arena, a.low.width, 1);
      result.items[result.count++] = (Magnitude){{least, int_negate(arena, piece.first)}, true};
      if (all_negative)
        continue;
      piece.first = int_from(arena, a.low.width, 0);
    }
    result.items[result.count++] = (Magnitude){piece, false};
  }
  return result;
}

static void cover_add_magnitude(Cover *cover, Magnitude magnitude) {
  Range size = range_closed(cover->arena, magnitude.size.first, magnitude.size.last);
  cover_add_range(cover, magnitude.negative ? range_negate(cover->arena, size) : size);
}

Range range_abs(Arena *arena, Range a) {
  Magnitudes parts = magnitudes_of(arena, a, SIGNED);
  Cover cover;
  cover_start(&cover, arena, a.low.width, UNSIGNED);
  for (uint32_t i = 0; i < parts.count; i++)
    cover_add(&cover, parts.items[i].size.first, parts.items[i].size.last);
  return cover_finish(&cover);
}

static Magnitude quotient(Arena *arena, Magnitude a, Magnitude b) {
  return (Magnitude){{int_div(arena, a.size.first, b.size.last, UNSIGNED),
                      int_div(arena, a.size.last, b.size.first, UNSIGNED)},
                     a.negative != b.negative};
}

/* Where every pair has the same quotient q, the remainder a - qb is monotone in both. */
static Magnitude remainder_of(Arena *arena, Magnitude a, Magnitude b) {
  Interval quotients = quotient(arena, a, b).size;
  if (int_equal(quotients.first, quotients.last))
    return (Magnitude){{int_rem(arena, a.size.first, b.size.last, UNSIGNED),
                        int_rem(arena, a.size.last, b.size.first, UNSIGNED)},
                       a.negative};
  Int most = int_min(a.size.last, int_offset(arena, b.size.last, -1), UNSIGNED);
  return (Magnitude){{int_from(arena, most.width, 0), most}, a.negative};
}

typedef Magnitude (*Divider)(Arena *arena, Magnitude a, Magnitude b);

static Range divide(Arena *arena, Range a, Range b, Sign sign, Divider division) {
  Magnitudes dividends = magnitudes_of(arena, a, sign), divisors = magnitudes_of(arena, b, sign);
  Cover cover;
  cover_start(&cover, arena, a.low.width, sign);
  for (uint32_t j = 0; j < divisors.count; j++) {
    Magnitude divisor = divisors.items[j];
    if (int_is_zero(divisor.size.last))
      continue;
    if (int_is_zero(divisor.size.first))
      divisor.size.first = int_from(arena, a.low.width, 1);
    for (uint32_t i = 0; i < dividends.count; i++)
      cover_add_magnitude(&cover, division(arena, dividends.items[i], divisor));
  }
  return cover_finish(&cover);
}

Range range_div(Arena *arena, Range a, Range b, Sign sign) {
  if (sign == UNSIGNED && range_is_interval(a, sign) && range_is_single(arena, b) &&
      !int_is_zero(b.low))
    return range_closed(arena, int_div(arena, range_min(arena, a, sign), b.low, sign),
                        int_div(arena, range_max(arena, a, sign), b.low, sign));
  return divide(arena, a, b, sign, quotient);
}

Range range_rem(Arena *arena, Range a, Range b, Sign sign) {
  return divide(arena, a, b, sign, remainder_of);
}
