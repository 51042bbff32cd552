#include "base/map.h"

enum { FIRST_CAPACITY = 16, SMALL_CAPACITY = 256 };

uint64_t hash_bytes(const void *bytes, size_t length) {
  const unsigned char *next = bytes;
  uint64_t hash = length;
  uint64_t word = 0;
  for (; length >= sizeof word; next += sizeof word, length -= sizeof word) {
    memcpy(&word, next, sizeof word);
    hash = hash_mix(hash, word);
  }
  for (word = 0; length; length--)
    word = word << 8 | *next++;
  return hash_mix(hash, word);
}

/* The key's entry, or the empty one where it belongs. */
static MapEntry *find(const Map *map, uint64_t key) {
  uint32_t mask = map->capacity - 1;
  uint32_t index = (uint32_t)hash_mix(0, key) & mask;
  while (map->entries[index].key && map->entries[index].key != key)
    index = (index + 1) & mask;
  return &map->entries[index];
}

const void *map_get_word(const Map *map, uint64_t key) {
  return map->count ? find(map, key)->value : NULL;
}

static void grow(Arena *arena, Map *map) {
  uint32_t capacity =
      map->capacity ? (map->capacity < SMALL_CAPACITY ? 4 : 2) * map->capacity : FIRST_CAPACITY;
  Map larger = {ARENA_ARRAY(arena, MapEntry, capacity), map->count, capacity};
  for (uint32_t i = 0; i < map->capacity; i++)
    if (map->entries[i].key)
      *find(&larger, map->entries[i].key) = map->entries[i];
  *map = larger;
}

void map_put_word(Arena *arena, Map *map, uint64_t key, const void *value) {
  if (map->count >= map->capacity / 2)
    grow(arena, map);
  MapEntry *entry = find(map, key);
  map->count += !entry->key;
  *entry = (MapEntry){key, value};
}

void map_clear(Map *map) {
  if (map->count)
    memset(map->entries, 0, map->capacity * sizeof(MapEntry));
  map->count = 0;
}
