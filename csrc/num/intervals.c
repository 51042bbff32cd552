#include "num/intervals.h"

void cover_add(Cover *cover, Int first, Int last) {
  if (int_less(last, first, cover->sign))
    return;
  uint32_t place = cover->count++;
  for (; place && int_less(first, cover->items[place - 1].first, cover->sign); place--)
    cover->items[place] = cover->items[place - 1];
  cover->items[place] = (Interval){first, last};
}

void cover_add_range(Cover *cover, Range a) {
  Pieces pieces = pieces_of(cover->arena, a, cover->sign);
  for (uint32_t i = 0; i < pieces.count; i++)
    cover_add(cover, pieces.items[i].first, pieces.items[i].last);
}

Range cover_finish(const Cover *cover) {
  Arena *arena = cover->arena;
  if (!cover->count)
    return range_empty(arena, cover->width);
  Int reached = cover->items[0].last;
  Range around_widest_gap = range_full(arena, cover->width);
  for (uint32_t i = 1; i < cover->count; i++) {
    Interval next = cover->items[i];
    if (int_less(reached, next.first, cover->sign)) {
      Range around_gap = range_closed(arena, next.first, reached);
      if (range_is_smaller(arena, around_gap, around_widest_gap))
        around_widest_gap = around_gap;
    }
    reached = int_max(reached, next.last, cover->sign);
  }
  Range hull = range_closed(arena, cover->items[0].first, reached);
  return range_is_full(hull) ? around_widest_gap : hull;
}
