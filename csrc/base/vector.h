/* Growing arrays in an arena. A zeroed vector is empty. Outgrown storage stays in the arena, which
 * at most doubles the cost and keeps pointers to old items readable. */
#ifndef SCEV_BASE_VECTOR_H
#define SCEV_BASE_VECTOR_H

#include "base/arena.h"

#define VECTOR(Type)                                                                               \
  struct {                                                                                         \
    Type *items;                                                                                   \
    uint32_t count, capacity;                                                                      \
  }

/* Returns a larger copy of a full array and updates its capacity. */
OUT_OF_LINE void *vector_grow(Arena *arena, const void *items, uint32_t *capacity,
                              size_t item_size);

/* `vector` is a pointer, and is evaluated more than once. The item must not push to it. */
#define VECTOR_PUSH(arena, vector, ...)                                                            \
  do {                                                                                             \
    if ((vector)->count == (vector)->capacity)                                                     \
      (vector)->items =                                                                            \
          vector_grow(arena, (vector)->items, &(vector)->capacity, sizeof(*(vector)->items));      \
    (vector)->items[(vector)->count] = (__VA_ARGS__);                                              \
    (vector)->count++;                                                                             \
  } while (0)

#endif
