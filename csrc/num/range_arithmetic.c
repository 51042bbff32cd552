/* Sums, differences and products of ranges, and what the no-wrap flags add to them. */
#include "num/intervals.h"

static inline bool overflows(Arena *arena, Operation operation, Int a, Int b, Sign sign) {
  if (operation == OPERATION_MUL)
    return int_mul_overflows(arena, a, b, sign);
  return operation == OPERATION_ADD ? int_add_overflows(arena, a, b, sign)
                                    : int_sub_overflows(arena, a, b, sign);
}

/* Whether a result that overflows lies below the type rather than above it. */
static bool overflow_is_downwards(Operation operation, Int a, Int b, Sign sign) {
  if (sign == UNSIGNED)
    return operation == OPERATION_SUB;
  return int_is_negative(a) != (operation == OPERATION_MUL && int_is_negative(b));
}

static Int wrapped(Arena *arena, Operation operation, Int a, Int b) {
  if (operation == OPERATION_MUL)
    return int_mul(arena, a, b);
  return operation == OPERATION_ADD ? int_add(arena, a, b) : int_sub(arena, a, b);
}

enum { CORNERS = 4 };

/* Each operation takes its extremes over two intervals at their ends, and a sum or a difference at
 * two of the four pairs. The result is reversed where all pairs overflow on one side. */
static Interval unwrapped_interval(Arena *arena, Operation operation, Interval a, Interval b,
                                   Sign sign) {
  Int lowest = int_lowest(arena, a.first.width, sign);
  Int highest = int_highest(arena, a.first.width, sign);
  Interval result = {highest, lowest};
  uint32_t corners = operation == OPERATION_MUL ? CORNERS : 2, below = 0, above = 0;
  for (uint32_t corner = 0; corner < corners; corner++) {
    bool crossed = operation == OPERATION_SUB || corner >= 2;
    Int x = corner & 1 ? a.last : a.first, y = (corner & 1) != crossed ? b.last : b.first;
    Int value = wrapped(arena, operation, x, y);
    if (overflows(arena, operation, x, y, sign)) {
      bool downwards = overflow_is_downwards(operation, x, y, sign);
      value = downwards ? lowest : highest;
      below += downwards;
      above += !downwards;
    }
    result = (Interval){int_min(result.first, value, sign), int_max(result.last, value, sign)};
  }
  return below < corners && above < corners ? result : (Interval){highest, lowest};
}

OUT_OF_LINE static Range unwrapped_pieces(Arena *arena, Operation operation, Range a, Range b,
                                          Sign sign) {
  Pieces left = pieces_of(arena, a, sign), right = pieces_of(arena, b, sign);
  Cover cover;
  cover_start(&cover, arena, a.low.width, sign);
  for (uint32_t i = 0; i < left.count; i++)
    for (uint32_t j = 0; j < right.count; j++) {
      Interval part = unwrapped_interval(arena, operation, left.items[i], right.items[j], sign);
      cover_add(&cover, part.first, part.last);
    }
  return cover_finish(&cover);
}

/* The results of those pairs that do not overflow in that reading. */
static Range unwrapped(Arena *arena, Operation operation, Range a, Range b, Sign sign) {
  if (!range_is_interval(a, sign) || !range_is_interval(b, sign))
    return unwrapped_pieces(arena, operation, a, b, sign);
  return range_of_interval(
      arena,
      unwrapped_interval(arena, operation, hull_of(arena, a, sign), hull_of(arena, b, sign), sign),
      sign);
}

static inline bool never_overflows(Arena *arena, Operation operation, Range a, Range b, Sign sign) {
  Int a_min = range_min(arena, a, sign), a_max = range_max(arena, a, sign);
  Int b_min = range_min(arena, b, sign), b_max = range_max(arena, b, sign);
  if (operation != OPERATION_SUB && (overflows(arena, operation, a_max, b_max, sign) ||
                                     overflows(arena, operation, a_min, b_min, sign)))
    return false;
  return operation == OPERATION_ADD || !(overflows(arena, operation, a_min, b_max, sign) ||
                                         overflows(arena, operation, a_max, b_min, sign));
}

/* A flag says nothing new of two full sets, or of a sum that cannot overflow, whose arc is exact.
 */
static Range narrow_by_flags(Arena *arena, Range result, Operation operation, Range a, Range b,
                             Flags flags, Sign preferred) {
  if (!flags || (range_is_full(a) && range_is_full(b)))
    return result;
  const Sign readings[] = {sign_other(preferred), preferred};
  for (size_t i = 0; i < COUNT_OF(readings); i++) {
    Sign sign = readings[i];
    if (flags & flag_of(sign) &&
        (operation == OPERATION_MUL || !never_overflows(arena, operation, a, b, sign)))
      result = range_intersect(arena, result, unwrapped(arena, operation, a, b, sign), preferred);
  }
  return result;
}

static bool all_fit(Arena *arena, Operation operation, Range a, Range b, Sign sign) {
  return range_is_empty(a) || range_is_empty(b) || never_overflows(arena, operation, a, b, sign);
}

INLINE_ALL bool range_always_fits(Arena *arena, Operation operation, Range a, Range b, Sign sign) {
  return BY_WIDTH(shared_width(&a, &b), all_fit(arena, operation, a, b, sign));
}

Range range_offset(Arena *arena, Range a, Int offset) {
  if (int_equal(a.low, a.high))
    return a;
  return (Range){int_add(arena, a.low, offset), int_add(arena, a.high, offset)};
}

Range range_negate(Arena *arena, Range a) {
  if (int_equal(a.low, a.high))
    return a;
  Int one = int_from(arena, a.low.width, 1);
  return (Range){int_sub(arena, one, a.high), int_sub(arena, one, a.low)};
}

/* The arc from `first` that is as long as both spans together. */
static Range arc_spanning(Arena *arena, Int first, Int span, Int further) {
  if (int_add_overflows(arena, span, further, UNSIGNED))
    return range_full(arena, first.width);
  return range_closed(arena, first, int_add(arena, first, int_add(arena, span, further)));
}

static Range wrapping_sum(Arena *arena, Range a, Range b) {
  if (range_is_empty(a) || range_is_empty(b))
    return range_empty(arena, a.low.width);
  return arc_spanning(arena, int_add(arena, a.low, b.low), range_span(arena, a),
                      range_span(arena, b));
}

static Range sum(Arena *arena, Range a, Range b, Flags flags, Sign preferred) {
  return narrow_by_flags(arena, wrapping_sum(arena, a, b), OPERATION_ADD, a, b, flags, preferred);
}

INLINE_ALL Range range_add(Arena *arena, Range a, Range b, Flags flags, Sign preferred) {
  return BY_WIDTH(shared_width(&a, &b), sum(arena, a, b, flags, preferred));
}

Range range_sub(Arena *arena, Range a, Range b, Flags flags, Sign preferred) {
  Range difference = wrapping_sum(arena, a, range_negate(arena, b));
  return narrow_by_flags(arena, difference, OPERATION_SUB, a, b, flags, preferred);
}

/* The true products span AB - ab = A(B - b) + b(A - a). That may fit where they do not, and needs
 * no wider arithmetic. */
static Range unsigned_product(Arena *arena, Range a, Range b) {
  Int a_min = range_min(arena, a, UNSIGNED), a_max = range_max(arena, a, UNSIGNED);
  Int b_min = range_min(arena, b, UNSIGNED), b_max = range_max(arena, b, UNSIGNED);
  Int a_span = int_sub(arena, a_max, a_min), b_span = int_sub(arena, b_max, b_min);
  if (int_mul_overflows(arena, a_max, b_span, UNSIGNED) ||
      int_mul_overflows(arena, b_min, a_span, UNSIGNED))
    return range_full(arena, a_min.width);
  return arc_spanning(arena, int_mul(arena, a_min, b_min), int_mul(arena, a_max, b_span),
                      int_mul(arena, b_min, a_span));
}

static bool has_both_signs(Reach reach) {
  return !int_is_zero(reach.up) && !int_is_zero(reach.down);
}

static Range product_around_zero(Arena *arena, Reach a, Reach b) {
  uint32_t width = a.up.width;
  Int zero = int_from(arena, width, 0);
  Reach product = {zero, zero};
  for (uint32_t corner = 0; corner < CORNERS; corner++) {
    Int x = corner % 2 ? a.down : a.up, y = corner / 2 ? b.down : b.up;
    if (int_mul_overflows(arena, x, y, UNSIGNED))
      return range_full(arena, width);
    Int *furthest = corner % 2 == corner / 2 ? &product.up : &product.down;
    *furthest = int_max(*furthest, int_mul(arena, x, y), UNSIGNED);
  }
  return arc_spanning(arena, int_negate(arena, product.down), product.down, product.up);
}

static Range signed_product(Arena *arena, Range a, Range b) {
  Reach a_reach = range_reach(arena, a, SIGNED), b_reach = range_reach(arena, b, SIGNED);
  if (has_both_signs(a_reach) || has_both_signs(b_reach))
    return product_around_zero(arena, a_reach, b_reach);
  bool a_negative = !int_is_zero(a_reach.down);
  bool b_negative = !int_is_zero(b_reach.down);
  Range magnitude = unsigned_product(arena, a_negative ? range_negate(arena, a) : a,
                                     b_negative ? range_negate(arena, b) : b);
  return a_negative != b_negative ? range_negate(arena, magnitude) : magnitude;
}

static bool is_unit(Arena *arena, Range a) {
  return range_is_single(arena, a) && (int_is_one(a.low) || int_is_all_ones(a.low));
}

static Range wrapping_product(Arena *arena, Range a, Range b) {
  if (range_is_empty(a) || range_is_empty(b))
    return range_empty(arena, a.low.width);
  if (is_unit(arena, a))
    return int_is_one(a.low) ? b : range_negate(arena, b);
  if (is_unit(arena, b))
    return int_is_one(b.low) ? a : range_negate(arena, a);
  Range as_unsigned = unsigned_product(arena, a, b), as_signed = signed_product(arena, a, b);
  return range_is_smaller(arena, as_unsigned, as_signed) ? as_unsigned : as_signed;
}

/* Under both flags, a product is negative only if one factor is negative and the other is 1. */
static bool may_be_negative_unwrapped(Arena *arena, Range factor, Range other) {
  return int_is_negative(range_min(arena, factor, SIGNED)) &&
         range_contains(other, int_from(arena, other.low.width, 1));
}

static Range product_of(Arena *arena, Range a, Range b, Flags flags, Sign preferred) {
  Range product =
      narrow_by_flags(arena, wrapping_product(arena, a, b), OPERATION_MUL, a, b, flags, preferred);
  if ((flags & FLAGS_BOTH) != FLAGS_BOTH || may_be_negative_unwrapped(arena, a, b) ||
      may_be_negative_unwrapped(arena, b, a))
    return product;
  Range non_negative = {int_from(arena, a.low.width, 0), int_lowest(arena, a.low.width, SIGNED)};
  return range_intersect(arena, product, non_negative, preferred);
}

INLINE_ALL Range range_mul(Arena *arena, Range a, Range b, Flags flags, Sign preferred) {
  return BY_WIDTH(shared_width(&a, &b), product_of(arena, a, b, flags, preferred));
}
