/* Hash tables from a non-zero word, or a pointer, to a pointer. A zeroed map is empty. */
#ifndef SCEV_BASE_MAP_H
#define SCEV_BASE_MAP_H

#include "base/arena.h"

typedef struct MapEntry {
  uint64_t key;
  const void *value;
} MapEntry;

typedef struct Map {
  MapEntry *entries;
  uint32_t count, capacity;
} Map;

static inline uint64_t hash_mix(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
  return hash ^ (hash >> 32);
}

uint64_t hash_bytes(const void *bytes, size_t length);

/* Null where the key is absent. */
const void *map_get_word(const Map *map, uint64_t key);
void map_put_word(Arena *arena, Map *map, uint64_t key, const void *value);

/* Empties it, and keeps its room. */
void map_clear(Map *map);

static inline const void *map_get(const Map *map, const void *key) {
  return map->count ? map_get_word(map, (uintptr_t)key) : NULL;
}

static inline void map_put(Arena *arena, Map *map, const void *key, const void *value) {
  map_put_word(arena, map, (uintptr_t)key, value);
}

#endif
