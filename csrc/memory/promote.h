/* Gives the contents of memory SSA values, in a copy of the function (see ir/copy.h).
 *
 * A cell is the bytes at one address, read as one type. A load is replaced by what was stored in
 * its cell, or by an earlier load. A cell that a loop writes only by stores to that very address
 * gets phis. What a loop does not write at all is loaded before it, speculatively. A call that
 * writes nothing is treated as a load of all that it reads.
 *
 * A value replaces a read only if the two are poison in the same runs. Otherwise what is computed
 * from the read could stand for what is computed from the value, and be poison in its place.
 *
 * Replaced instructions stay in the copy, so a run of it can test that each equals its value. */
#ifndef SCEV_MEMORY_PROMOTE_H
#define SCEV_MEMORY_PROMOTE_H

#include "memory/overlap.h"

typedef struct Hazard {
  const IrValue *instruction;
  MemoryAccess access; /* which has a pointer, and a type or a length */
} Hazard;

/* A load that equals `entry` throughout a loop, unless one of the hazards hits it or a load that
 * its address depends on. Those have presumptions too. */
typedef struct Presumption Presumption;
struct Presumption {
  const IrValue *load, *entry;
  /* Null, or the one store of the loop to that very cell. It runs once before each backedge, and
   * the load then reads what it stored last, or `entry` before that. */
  const IrValue *store;
  bool follows_store; /* on each iteration; otherwise it precedes it */
  const Hazard *hazards;
  uint32_t hazard_count;
  const Presumption *next;
};

/* The list for a loop of any function. */
static inline const Presumption *presumptions_of(const IrLoop *loop) {
  return loop->header->function->source ? *ir_loop_note(loop) : NULL;
}

/* Returns the copy, which is in `arena`, or the function itself where nothing was found. A load
 * looks past at most `steps` writes and merges. */
const IrFunction *promote_memory(Arena *arena, Arena *scratch, const IrFunction *function,
                                 uint32_t steps);

/* Whether an added value has the name of its source, which is a load or a call that equals it. */
static inline bool promoted_stands_for_reader(const IrValue *value) {
  return value->name.bytes == ir_source_value(value)->name.bytes;
}

#endif
