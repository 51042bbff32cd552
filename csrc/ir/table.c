#include "ir/table.h"

enum { FIRST_CAPACITY = 16 };

void ir_table_reserve(Arena *arena, IrTable *table, uint32_t count) {
  uint32_t capacity = FIRST_CAPACITY;
  while (capacity / 2 < count)
    capacity *= 2;
  IrTable larger = {ARENA_ARRAY(arena, IrEntry, capacity), table->count, capacity};
  for (uint32_t i = 0; i < table->capacity; i++)
    if (table->entries[i].item)
      *ir_table_probe(&larger, table->entries[i].key) = table->entries[i];
  *table = larger;
}
