/* Hash tables from strings, or from numbers, to pointers. A zeroed table is empty. */
#ifndef SCEV_IR_TABLE_H
#define SCEV_IR_TABLE_H

#include "base/base.h"

/* A number is a key of no bytes whose hash is the number. */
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

static inline IrKey ir_key(Slice bytes) {
  return (IrKey){bytes.bytes, (uint32_t)bytes.length,
                 (uint32_t)hash_bytes(bytes.bytes, bytes.length)};
}

static inline IrKey ir_number_key(uint32_t number) {
  return (IrKey){NULL, 0, number};
}

static inline IrEntry *ir_table_probe(const IrTable *table, IrKey key) {
  uint32_t index = (uint32_t)((uint64_t)(key.hash * 0x9E3779B9U) * table->capacity >> 32);
  for (;; index = (index + 1) & (table->capacity - 1)) {
    IrEntry *entry = &table->entries[index];
    if (!entry->item || (entry->key.hash == key.hash && entry->key.length == key.length &&
                         (!key.length || memcmp(entry->key.bytes, key.bytes, key.length) == 0)))
      return entry;
  }
}

static inline void *ir_table_get(const IrTable *table, IrKey key) {
  return table->count ? ir_table_probe(table, key)->item : NULL;
}

/* Makes room for that many entries in all. */
void ir_table_reserve(Arena *arena, IrTable *table, uint32_t count);

/* The key is absent, and its bytes outlast the table. */
static inline void ir_table_add(Arena *arena, IrTable *table, IrKey key, void *item) {
  if (table->count >= table->capacity / 2)
    ir_table_reserve(arena, table, table->count + 1);
  *ir_table_probe(table, key) = (IrEntry){key, item};
  table->count++;
}

#endif
