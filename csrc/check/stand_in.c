#include "check/stand_in.h"

static bool is_within(Arena *arena, const Bounds *bounds, Int value) {
  return range_contains(bounds->range[UNSIGNED], value) &&
         range_contains(bounds->range[SIGNED], value) &&
         int_divides(arena, bounds->multiple, value);
}

static Int rounded_down(Arena *arena, const Bounds *bounds, Int value) {
  if (int_is_zero(bounds->multiple))
    return bounds->multiple;
  return int_sub(arena, value, int_rem(arena, value, bounds->multiple, UNSIGNED));
}

/* An odd number, so that its multiples are a permutation of any number of low bits. */
static uint64_t stride_of(const Symbol *symbol) {
  return hash_mix(hash_mix(1, symbol->order), 1) | 1;
}

static Int range_end(Arena *arena, const Bounds *bounds, uint32_t which) {
  Sign sign = which & 2 ? SIGNED : UNSIGNED;
  Range range = bounds->range[sign];
  return which & 1 ? range_min(arena, range, sign) : range_max(arena, range, sign);
}

static Int scattered(Arena *arena, const Symbol *symbol, uint32_t round) {
  Range range = symbol->bounds.range[UNSIGNED];
  Int number = int_from_signed(arena, symbol->type.width, (int64_t)(round * stride_of(symbol)));
  if (range_contains(range, number) || range_is_empty(range))
    return number;
  Int size = int_sub(arena, range.high, range.low);
  return int_add(arena, range.low, int_rem(arena, number, size, UNSIGNED));
}

bool stand_in(Arena *arena, const Symbol *symbol, uint32_t round, Int *value) {
  const Bounds *bounds = &symbol->bounds;
  if (round >= STAND_IN_ENDS) {
    *value = rounded_down(arena, bounds, scattered(arena, symbol, round));
    if (is_within(arena, bounds, *value))
      return true;
  }
  for (uint32_t i = 0; i < STAND_IN_ENDS; i++) {
    *value = rounded_down(arena, bounds, range_end(arena, bounds, round + i));
    if (is_within(arena, bounds, *value))
      return true;
  }
  return false;
}
