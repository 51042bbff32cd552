/* Whether two accesses may touch the same byte. */
#ifndef SCEV_MEMORY_OVERLAP_H
#define SCEV_MEMORY_OVERLAP_H

#include "memory/effects.h"

/* One function's objects, and the accesses of its instructions as they are asked for. */
typedef struct Memory {
  Arena *arena;
  Objects objects;
  MemoryAccesses *accesses; /* by index */
  bool *is_listed;
} Memory;

Memory memory_of_objects(Arena *arena, Objects objects);
/* The effects may be null. */
Memory *memory_new(Arena *arena, const IrFunction *function, const ModuleEffects *effects);
/* The instruction was there when the memory was made. */
MemoryAccesses memory_accesses(Memory *memory, const IrValue *instruction);

/* At any offsets and on any iterations. Only a pair of which one writes is asked about, so a
 * constant overlaps nothing. */
bool accesses_may_overlap(const Objects *objects, const MemoryAccess *a, const MemoryAccess *b);
/* Whether it may touch errno or a stream, as far as its object, its tag and its pointer show. */
bool access_may_be_library_state(const Objects *objects, const MemoryAccess *access);
/* Whether the instruction may read or write, as a mode, what the access touches. */
unsigned memory_mode_on(Memory *memory, const IrValue *instruction, const MemoryAccess *access);

/* The bytes that a load or a store of the type touches, where that is a constant; otherwise 0. */
static inline uint64_t type_size(const IrType *type) {
  return type->sized && !type->scalable ? type->store_size : 0;
}

/* The bytes that it touches from its pointer on, where that is a constant; otherwise 0. */
uint64_t access_size(const MemoryAccess *access);
/* Whether two runs of bytes at offsets from one pointer are disjoint. A size of 0 is not known. */
bool offsets_are_apart(const IrType *pointer, uint64_t a, uint64_t a_size, uint64_t b,
                       uint64_t b_size);

static inline uint64_t offset_mask(const IrType *pointer) {
  return UINT64_MAX >> (INT_WORD_BITS - pointer->index_width);
}

#endif
