#include "base/vector.h"

enum { FIRST_CAPACITY = 8 };

void *vector_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
  if (*capacity > UINT32_MAX / 2)
    host_fail(arena->host, FAILURE_LIMIT, "a list has more than 2^31 items");
  uint32_t larger = *capacity ? 2 * *capacity : FIRST_CAPACITY;
  void *copy = arena_allocate(arena, larger * item_size);
  if (*capacity)
    memcpy(copy, items, *capacity * item_size);
  *capacity = larger;
  return copy;
}
