/* Ranges as sets: membership, set operations, comparisons and conversions. */
#include "num/intervals.h"

Range range_from_bits(Arena *arena, KnownBits bits, Sign sign) {
  return range_closed(arena, bits_min(arena, bits, sign), bits_max(arena, bits, sign));
}

/* Every member shares the leading bits that the least and the greatest share. */
KnownBits range_to_bits(Arena *arena, Range a) {
  Int least = range_min(arena, a, UNSIGNED), most = range_max(arena, a, UNSIGNED);
  uint32_t varying = int_needed_bits(int_xor(arena, least, most), UNSIGNED);
  Int shared = int_not(arena, int_low_mask(arena, least.width, varying));
  return (KnownBits){int_and(arena, int_not(arena, least), shared), int_and(arena, least, shared)};
}

void range_print(Text *text, Range a) {
  if (int_equal(a.low, a.high)) {
    text_string(text, range_is_empty(a) ? "empty-set" : "full-set");
    return;
  }
  text_char(text, '[');
  int_print(text, a.low, SIGNED);
  text_char(text, ',');
  int_print(text, a.high, SIGNED);
  text_char(text, ')');
}

static bool contains(Range a, Int value) {
  if (int_equal(a.low, a.high))
    return range_is_full(a);
  bool from_low = !int_less(value, a.low, UNSIGNED), below_high = int_less(value, a.high, UNSIGNED);
  return int_less(a.low, a.high, UNSIGNED) ? from_low && below_high : from_low || below_high;
}

INLINE_ALL bool range_contains(Range a, Int value) {
  value.width = a.high.width = a.low.width;
  return BY_WIDTH(value.width, contains(a, value));
}

/* An arc that starts inside another can leave it only through the first value beyond it. */
static bool includes(Range outer, Range inner) {
  if (range_is_full(outer) || range_is_empty(inner))
    return true;
  return contains(outer, inner.low) && !contains(inner, outer.high);
}

INLINE_ALL bool range_includes(Range outer, Range inner) {
  return BY_WIDTH(shared_width(&outer, &inner), includes(outer, inner));
}

static bool is_smaller(Arena *arena, Range a, Range b) {
  if (range_is_empty(a) || range_is_empty(b))
    return !range_is_empty(b);
  return int_less(range_span(arena, a), range_span(arena, b), UNSIGNED);
}

INLINE_ALL bool range_is_smaller(Arena *arena, Range a, Range b) {
  return BY_WIDTH(shared_width(&a, &b), is_smaller(arena, a, b));
}

static Range intersection(Arena *arena, Range a, Range b, Sign preferred) {
  if (includes(b, a))
    return a;
  if (includes(a, b))
    return b;
  bool from_a = contains(b, a.low), from_b = contains(a, b.low);
  if (from_a && from_b) /* they overlap at both ends, and each covers that */
    return !range_wraps(a, preferred) || (range_wraps(b, preferred) && is_smaller(arena, a, b)) ? a
                                                                                                : b;
  if (!from_a && !from_b)
    return range_empty(arena, a.low.width);
  return from_a ? (Range){a.low, b.high} : (Range){b.low, a.high};
}

INLINE_ALL Range range_intersect(Arena *arena, Range a, Range b, Sign preferred) {
  return BY_WIDTH(shared_width(&a, &b), intersection(arena, a, b, preferred));
}

Range range_union(Arena *arena, Range a, Range b, Sign preferred) {
  if (range_includes(a, b))
    return a;
  if (range_includes(b, a))
    return b;
  Cover cover;
  cover_start(&cover, arena, a.low.width, preferred);
  cover_add_range(&cover, a);
  cover_add_range(&cover, b);
  return cover_finish(&cover);
}

Range range_complement(Arena *arena, Range a) {
  return range_is_full(a) ? range_empty(arena, a.low.width) : range_half_open(arena, a.high, a.low);
}

static Range allowed_by(Arena *arena, Comparison comparison, Range other) {
  uint32_t width = other.low.width;
  if (range_is_empty(other) || comparison == CMP_EQ)
    return other;
  if (comparison == CMP_NE)
    return range_is_single(arena, other) ? range_complement(arena, other)
                                         : range_full(arena, width);
  /* x < y is the complement of x >= y, taken at the y that is best for x. */
  Sign sign = comparison_sign(comparison);
  bool strict = comparison_is_strict(comparison), less = comparison_is_less(comparison);
  Int bound = less ? range_max(arena, other, sign) : range_min(arena, other, sign);
  Range closed = less != strict ? range_closed(arena, int_lowest(arena, width, sign), bound)
                                : range_closed(arena, bound, int_highest(arena, width, sign));
  return strict ? range_complement(arena, closed) : closed;
}

INLINE_ALL Range range_allowed_by(Arena *arena, Comparison comparison, Range other) {
  return BY_WIDTH(shared_width(&other, &other), allowed_by(arena, comparison, other));
}

static bool always(Arena *arena, Comparison comparison, Range a, Range b) {
  if (range_is_empty(a) || range_is_empty(b))
    return true;
  if (comparison == CMP_EQ)
    return range_equal(a, b) && range_is_single(arena, a);
  if (comparison == CMP_NE)
    return !contains(a, b.low) && !contains(b, a.low);
  Sign sign = comparison_sign(comparison);
  if (comparison_is_less(comparison))
    return int_compare(comparison, range_max(arena, a, sign), range_min(arena, b, sign));
  return int_compare(comparison, range_min(arena, a, sign), range_max(arena, b, sign));
}

INLINE_ALL bool range_always(Arena *arena, Comparison comparison, Range a, Range b) {
  return BY_WIDTH(shared_width(&a, &b), always(arena, comparison, a, b));
}

Range range_resize(Arena *arena, Range a, uint32_t width, Sign sign) {
  if (width == a.low.width)
    return a;
  if (range_is_empty(a))
    return range_empty(arena, width);
  if (width > a.low.width)
    return range_closed(arena, int_resize(arena, range_min(arena, a, sign), width, sign),
                        int_resize(arena, range_max(arena, a, sign), width, sign));
  if (int_needed_bits(range_span(arena, a), UNSIGNED) > width)
    return range_full(arena, width);
  return range_half_open(arena, int_resize(arena, a.low, width, sign),
                         int_resize(arena, a.high, width, sign));
}

typedef Int (*Pick)(Int a, Int b, Sign sign);

static Range picked(Arena *arena, Range a, Range b, Sign sign, Pick pick) {
  Pieces left = pieces_of(arena, a, sign), right = pieces_of(arena, b, sign);
  Cover cover;
  cover_start(&cover, arena, a.low.width, sign);
  for (uint32_t i = 0; i < left.count; i++)
    for (uint32_t j = 0; j < right.count; j++)
      cover_add(&cover, pick(left.items[i].first, right.items[j].first, sign),
                pick(left.items[i].last, right.items[j].last, sign));
  return cover_finish(&cover);
}

Range range_lesser(Arena *arena, Range a, Range b, Sign sign) {
  return picked(arena, a, b, sign, int_min);
}

Range range_greater(Arena *arena, Range a, Range b, Sign sign) {
  return picked(arena, a, b, sign, int_max);
}
