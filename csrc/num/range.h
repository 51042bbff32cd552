/* Arcs on the circle of integers modulo 2^width. Every operation over-approximates. */
#ifndef SCEV_NUM_RANGE_H
#define SCEV_NUM_RANGE_H

#include "num/known_bits.h"

/* From `low` up to, but without, `high`. Equal ends are all ones for the full set and zero for the
 * empty one. */
typedef struct Range {
  Int low, high;
} Range;

Range range_full(Arena *arena, uint32_t width);
Range range_empty(Arena *arena, uint32_t width);
Range range_single(Arena *arena, Int value);
/* Equal ends give the full set. */
Range range_half_open(Arena *arena, Int low, Int high);
/* From `first` upwards to `last`, with both. */
Range range_closed(Arena *arena, Int first, Int last);
Range range_keep(Arena *arena, Range a);
Range range_from_bits(Arena *arena, KnownBits bits, Sign sign);
KnownBits range_to_bits(Arena *arena, Range a);
/* "full-set", "empty-set" or "[low,high)", with signed ends. */
void range_print(Text *text, Range a);

bool range_is_full(Range a);
bool range_is_empty(Range a);
/* If so, the value is `low`. */
bool range_is_single(Arena *arena, Range a);
bool range_equal(Range a, Range b);
/* Whether it holds both the highest and the lowest value of that reading, and is not full. */
bool range_wraps(Range a, Sign sign);
bool range_contains(Range a, Int value);
bool range_includes(Range outer, Range inner);
bool range_is_smaller(Arena *arena, Range a, Range b);
/* Of the empty set, these give some value. */
Int range_min(Arena *arena, Range a, Sign sign);
Int range_max(Arena *arena, Range a, Sign sign);

/* Where two different arcs cover the exact result, one that does not wrap in the `preferred`
 * reading is taken, and otherwise the smaller. */
Range range_intersect(Arena *arena, Range a, Range b, Sign preferred);
Range range_union(Arena *arena, Range a, Range b, Sign preferred);
Range range_complement(Arena *arena, Range a);

/* Exactly the x for which `x comparison y` holds for some y in `other`. */
Range range_allowed_by(Arena *arena, Comparison comparison, Range other);
/* Whether the comparison holds for every pair. */
bool range_always(Arena *arena, Comparison comparison, Range a, Range b);
/* The flags, of nuw and nsw, that hold for every pair. */
Flags range_add_flags(Arena *arena, Range a, Range b);
Flags range_sub_flags(Arena *arena, Range a, Range b);
Flags range_mul_flags(Arena *arena, Range a, Range b);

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
