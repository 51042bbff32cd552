/* Hash tables from strings, or from numbers, to pointers. A zeroed table is empty. */
#ifndef SCEV_IR_TABLE_H
#define SCEV_IR_TABLE_H

#include "base/base.h"

/* A number is a key of no bytes whose hash tells the number. */
typedef struct IrKey {
  const char *bytes;
  uint32_t length, hash;
} IrKey;

typedef struct IrEntry {
  IrKey key;
  void *item; /* null in a free entry */
} IrEntry;

typedef struct IrTable {
  IrEntry *entries;
  uint32_t count, capacity;
} IrTable;

/* The first and the last bytes of a string, which may overlap. They are all of it up to
 * SHORT_KEY bytes, so most names are hashed and compared without a loop or a call. */
typedef struct KeyEnds {
  uint64_t head, tail;
} KeyEnds;

enum { SHORT_KEY = sizeof(KeyEnds) };

static inline KeyEnds ir_ends_of_size(const char *bytes, size_t length, size_t size) {
  KeyEnds ends = {0};
  memcpy(&ends.head, bytes, size);
  memcpy(&ends.tail, bytes + length - size, size);
  return ends;
}

ALWAYS_INLINE KeyEnds ir_key_ends(const char *bytes, size_t length) {
  if (length >= 8)
    return ir_ends_of_size(bytes, length, 8);
  if (length >= 4)
    return ir_ends_of_size(bytes, length, 4);
  if (length >= 2)
    return ir_ends_of_size(bytes, length, 2);
  return length ? ir_ends_of_size(bytes, length, 1) : (KeyEnds){0};
}

ALWAYS_INLINE IrKey ir_key(Slice text) {
  KeyEnds ends = ir_key_ends(text.bytes, text.length);
  uint64_t hash = text.length;
  for (size_t i = sizeof ends.head; i + sizeof ends.tail < text.length; i += sizeof(uint64_t)) {
    uint64_t middle;
    memcpy(&middle, text.bytes + i, sizeof middle);
    hash = hash_mix(hash, middle);
  }
  return (IrKey){text.bytes, (uint32_t)text.length,
                 (uint32_t)hash_mix(hash_mix(hash, ends.head), ends.tail)};
}

/* The golden ratio spreads consecutive numbers evenly, and no two get the same hash. */
static inline IrKey ir_number_key(uint32_t number) {
  return (IrKey){NULL, 0, number * 0x9E3779B9U};
}

ALWAYS_INLINE bool ir_same_key(IrKey a, IrKey b) {
  if (a.hash != b.hash || a.length != b.length)
    return false;
  if (b.length > SHORT_KEY)
    return memcmp(a.bytes, b.bytes, b.length) == 0;
  KeyEnds of_a = ir_key_ends(a.bytes, b.length);
  KeyEnds of_b = ir_key_ends(b.bytes, b.length);
  return of_a.head == of_b.head && of_a.tail == of_b.tail;
}

/* The key's entry, or the free one where it belongs. The table has some capacity. */
ALWAYS_INLINE IrEntry *ir_table_probe(const IrTable *table, IrKey key) {
  uint32_t index = (uint32_t)((uint64_t)key.hash * table->capacity >> 32);
  while (table->entries[index].item && !ir_same_key(table->entries[index].key, key))
    index = (index + 1) & (table->capacity - 1);
  return &table->entries[index];
}

static inline void *ir_table_get(const IrTable *table, IrKey key) {
  return table->count ? ir_table_probe(table, key)->item : NULL;
}

/* Makes room for that many entries in all. */
void ir_table_reserve(Arena *arena, IrTable *table, uint32_t count);

/* The key's entry, or else a free one that ir_table_fill may take. */
static inline IrEntry *ir_table_place(Arena *arena, IrTable *table, IrKey key) {
  if (table->count >= table->capacity / 2)
    ir_table_reserve(arena, table, table->count + 1);
  return ir_table_probe(table, key);
}

/* The key's bytes outlast the table. */
static inline void ir_table_fill(IrTable *table, IrEntry *free_entry, IrKey key, void *item) {
  *free_entry = (IrEntry){key, item};
  table->count++;
}

/* The key is absent. */
static inline void ir_table_add(Arena *arena, IrTable *table, IrKey key, void *item) {
  ir_table_fill(table, ir_table_place(arena, table, key), key, item);
}

#endif
