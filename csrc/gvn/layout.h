/* What the iteration needs to know of a function's shape, worked out once. */
#ifndef SCEV_GVN_LAYOUT_H
#define SCEV_GVN_LAYOUT_H

#include "memory/objects.h"

/* The number of a place that holds one term of the iteration's state. The first cells hold the
 * terms of the values, by their index. */
typedef uint32_t Cell;

/* What is evaluated at once: an instruction or, where that is null, all phis of a block. */
typedef struct Node {
  const IrBlock *block;
  const IrValue *instruction;
} Node;

/* All edges from one block to another. */
typedef struct Arrival {
  const IrBlock *from;
  uint32_t edge_count;
  bool backwards; /* in the order of evaluation */
  Cell facts;     /* empty while the edge is thought unreachable */
  Cell memory;
} Arrival;

typedef struct BlockLayout {
  uint32_t position; /* of its first node */
  Cell facts, memory, memory_varies;
  Arrival *arrivals;
  uint32_t arrival_count;
  bool entered_backwards;
  const Arrival **departures; /* for each successor */
  Cell last_memory;
} BlockLayout;

typedef struct ValueLayout {
  uint32_t position; /* of its node; 0 for an argument */
  union {
    struct {
      Cell facts, memory; /* before the instruction */
      Cell effect;        /* memory after one that writes; facts after an assume */
    };
    struct {
      Cell twin, varies;        /* of a phi: see merge.c */
      const IrValue **incoming; /* for each arrival */
    };
  };
} ValueLayout;

typedef struct Layout {
  const IrFunction *function;
  /* By position, from 1: a preorder of the dominator tree, in which only cycles lead backwards. */
  Node *nodes;
  uint32_t node_count;
  BlockLayout *blocks;
  ValueLayout *values;
  uint32_t cell_count;
  struct Memory *memory; /* which knows calls by their attributes alone, and no type-based tags */
} Layout;

Layout layout_function(Arena *arena, const IrFunction *function);

/* Whether loads and calls after it may find other contents, or must stay after it. */
bool layout_writes_memory(const IrValue *instruction);
/* Whether `a` has been computed wherever `b` is. Phis of a block count in their order. */
bool layout_dominates(const IrValue *a, const IrValue *b);

static inline bool layout_has_result(const IrValue *value) {
  return value->type && value->type->kind != IR_TYPE_VOID;
}

#endif
