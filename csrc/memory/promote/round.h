/* One pass over the loads of a copy; private to this folder. */
#ifndef SCEV_MEMORY_PROMOTE_ROUND_H
#define SCEV_MEMORY_PROMOTE_ROUND_H

#include "ir/address.h"
#include "memory/promote.h"
#include "memory/ssa.h"

/* A value as a constant offset from a base. Equal bases are computed alike from equal values. */
typedef struct Address {
  const void *base;
  uint64_t offset;
  const IrBlock *ready; /* the last block that defines one of those values; null for none */
  uint32_t depth;
  bool is_flagged; /* a flag on the way may make it poison, where an equal one is not */
} Address;

/* What a load or a call reads. Those with one cell are equal if no write comes between. */
typedef struct Cell {
  const IrValue *model;
  const IrValue *const *operands; /* from which a copy of the model is made */
  Address address;                /* of a call, only `ready` counts */
  MemoryAccesses reads;
} Cell;

typedef struct OpenPhi {
  IrValue *phi;
  const Cell *cell;
  const MemoryState *merge;
} OpenPhi;

typedef struct Round {
  Arena *arena; /* of the round */
  Arena *lasting;
  IrFunction *function;
  Memory *memory;
  MemorySsa ssa;
  Budget *budget;
  bool of_variables;
  const IrValue *present; /* the instruction that the pass has come to */
  Map entries, addresses;
  VECTOR(OpenPhi) open_phis;
  uint32_t visits;
} Round;

/* addresses.c */

/* What the round remembers, each under two pointers. */
typedef enum Topic {
  TOPIC_OPERATION,
  TOPIC_CELL,
  TOPIC_COPY,
  TOPIC_BEYOND,
  TOPIC_CARRIED,
  TOPIC_PHI,
  TOPIC_READERS,
  TOPIC_PRESUMPTION
} Topic;

/* The one place for the topic and the pair. It holds null at first. */
const void **round_entry(Round *round, Topic topic, const void *a, const void *b);
Address address_of(Round *round, const IrValue *value);
/* The operands are the model's own, or others in their place. */
const Cell *cell_of(Round *round, const IrValue *model, const IrValue *const *operands);
/* Whether it computes an address or an integer from its operands alone, and cannot fail. */
bool is_address_arithmetic(const IrValue *value);
/* Whether it is a getelementptr of constants, whose offset is then added. */
bool add_constant_offset(const IrValue *address, uint64_t *offset);
/* A speculative copy at the end of the block, without the flags that make poison. */
IrValue *add_copy(Round *round, const IrValue *model, const IrBlock *block);
/* The value at the end of a block that its address's `ready` dominates, copied if need be.
 * No flag makes it poison. */
const IrValue *value_in_block(Round *round, const IrValue *value, const IrBlock *block);

/* walks.c */

typedef enum Change { CHANGE_NONE, CHANGE_STORES_CELL, CHANGE_UNKNOWN } Change;

/* Whether the access, which writes, may hit the cell. */
bool access_may_hit(Round *round, const MemoryAccess *write, const Cell *cell);
Change change_by(Round *round, const IrValue *instruction, const Cell *cell);
/* The earliest state from which the cell is known to be as it is in this one. */
MemoryState *last_change(Round *round, const Cell *cell, MemoryState *state);

typedef VECTOR(const IrValue *) ValueList;

/* Lists the instructions of a loop that may change the cell, from a state inside. Returns the state
 * on an edge into the loop, or null if there is too much to look at. */
MemoryState *changes_in_loop(Round *round, const Cell *cell, MemoryState *state, const IrLoop *loop,
                             ValueList *changes);

static inline bool is_ready_before(const Cell *cell, const IrLoop *loop) {
  return !cell->address.ready || !ir_loop_contains_block(loop, cell->address.ready);
}

/* contents.c */

/* Replaces a load or a call if its value is known, and returns whether it is. */
bool forward(Round *round, const IrValue *reader);
/* Whether the cell can be read just before the block's terminator, for the block's end. */
bool can_read_at_end(Round *round, const Cell *cell, const IrBlock *block);
/* Never null: as a last resort the cell is read there. The state is that at the block's end. */
const IrValue *contents_at_end(Round *round, const Cell *cell, MemoryState *state,
                               const IrBlock *block);
/* Gives the phis that were added their operands. */
void close_phis(Round *round);

/* inline.c */

/* Whether a loop has a call that writes memory, and could be spelled out. */
bool has_stepping_call(Arena *scratch, const ModuleEffects *effects, const IrFunction *function,
                       uint32_t steps);
/* Spells out the calls that write, and those in loops that have not been replaced. */
void inline_calls(Arena *scratch, const ModuleEffects *effects, IrFunction *function,
                  uint32_t steps);

/* presumptions.c */
const Presumption *presume_in_loop(Round *round, const IrLoop *loop);

/* names.c */
void name_added_values(Arena *arena, Arena *scratch, const IrFunction *function);

#endif
