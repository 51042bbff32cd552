/* Sets of intervals that do not wrap; private to this folder. Operations are monotone on those, so
 * most work by cutting their operands into intervals and covering the results with one arc. */
#ifndef SCEV_NUM_INTERVALS_H
#define SCEV_NUM_INTERVALS_H

#include "num/range.h"

/* `first` is not above `last`, in the reading of the set that holds it. */
typedef struct Interval {
  Int first, last;
} Interval;

static inline bool range_is_interval(Range a, Sign sign) {
  return !range_is_empty(a) && !range_wraps(a, sign);
}

static inline Interval hull_of(Arena *arena, Range a, Sign sign) {
  return (Interval){range_min(arena, a, sign), range_max(arena, a, sign)};
}

/* Empty if `last` is below `first`. */
static inline Range range_of_interval(Arena *arena, Interval a, Sign sign) {
  return int_less(a.last, a.first, sign) ? range_empty(arena, a.first.width)
                                         : range_closed(arena, a.first, a.last);
}

/* One arc, cut between the highest and the lowest value. */
typedef struct Pieces {
  Interval items[2];
  uint32_t count;
} Pieces;

static inline Pieces pieces_of(Arena *arena, Range a, Sign sign) {
  Pieces pieces;
  Interval hull = hull_of(arena, a, sign);
  pieces.items[0] = hull;
  pieces.count = !range_is_empty(a);
  if (range_wraps(a, sign)) {
    pieces.items[0].last = int_offset(arena, a.high, -1);
    pieces.items[pieces.count++] = (Interval){a.low, hull.last};
  }
  return pieces;
}

/* Signed division has the most: three magnitudes by three, and each quotient may be cut. */
enum { MOST_INTERVALS = 18 };

/* A union in the making, sorted by `first`. */
typedef struct Cover {
  Arena *arena;
  uint32_t width, count;
  Sign sign;
  Interval items[MOST_INTERVALS];
} Cover;

static inline void cover_start(Cover *cover, Arena *arena, uint32_t width, Sign sign) {
  cover->arena = arena;
  cover->width = width;
  cover->count = 0;
  cover->sign = sign;
}

/* Adds nothing if `last` is below `first`. */
void cover_add(Cover *cover, Int first, Int last);
void cover_add_range(Cover *cover, Range a);
/* The hull in the cover's reading or, where that is everything, the smallest arc. */
Range cover_finish(const Cover *cover);

/* The number of members less one, which always fits. The range is not empty. */
static inline Int range_span(Arena *arena, Range a) {
  return int_not(arena, int_sub(arena, a.low, a.high));
}

#endif
