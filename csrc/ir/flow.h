/* Blocks, dominators and natural loops.
 *
 * The reverse postorder is that of a depth-first search which takes successors in their order.
 * Lists are ordered so that `opt -passes='print<scalar-evolution>'` is reproduced thus:
 *   "Loop %x:" sections   the function's `loops`, as they stand
 *   exit counts           a loop's `exiting`
 *   LoopDispositions      the value's loop and its parents; then `preorder[1 .. size)` of that loop
 */
#ifndef SCEV_IR_FLOW_H
#define SCEV_IR_FLOW_H

#include "ir/value.h"

typedef struct IrLoop IrLoop;

typedef struct IrBlocks {
  const IrBlock **items;
  uint32_t count;
} IrBlocks;

typedef struct IrLoops {
  const IrLoop **items;
  uint32_t count;
} IrLoops;

typedef struct IrValues {
  const IrValue **items;
  uint32_t count;
} IrValues;

struct IrBlock {
  Slice name; /* `%for.body`, `%3` */
  const IrFunction *function;
  uint32_t index;        /* in the function's `blocks` */
  uint32_t start;        /* of its label in the text, or else of its first instruction */
  IrValues instructions; /* a part of the function's `values`: phis first, the terminator last */
  uint32_t phi_count;
  /* One item for each edge, so a block may be listed twice. Predecessors are in the order of the
   * text, and may be unreachable. */
  IrBlocks successors, predecessors;

  bool reachable;           /* if not, the fields below are zero */
  uint32_t order;           /* in the function's `reverse_postorder` */
  const IrBlock *dominator; /* the immediate one; null for the entry */
  IrBlocks dominated;       /* its children in the dominator tree, in reverse postorder */
  /* Its number in a preorder of the dominator tree, and the size of its subtree. */
  uint32_t tree_index, tree_size;
  const IrLoop *loop; /* the innermost one, or null */
};

struct IrLoop {
  const IrBlock *header;
  const IrLoop *parent;
  uint32_t index;   /* in the function's `loops` */
  uint32_t depth;   /* 1 for an outermost loop */
  IrLoops children; /* in reverse postorder of their headers */
  /* Itself and then all loops inside it, parents before children. */
  const IrLoop *const *preorder;
  uint32_t size;
  /* With those of inner loops, each of which stays together. The header is first, and every edge
   * goes forwards, but for backedges and those that close irreducible cycles. */
  IrBlocks blocks;
  /* In reverse postorder, each once. `exiting` includes blocks of inner loops. */
  IrBlocks latches, exiting;
  /* The only reachable block outside that leads to the header, or null. */
  const IrBlock *predecessor;
  /* Whether it, or a loop inside it, holds a cycle that is no natural loop. */
  bool irreducible;
};

static inline const IrValue *ir_terminator(const IrBlock *block) {
  return block->instructions.items[block->instructions.count - 1];
}

/* A block dominates itself. False if either is unreachable. */
static inline bool ir_dominates(const IrBlock *a, const IrBlock *b) {
  return b->reachable && b->tree_index - a->tree_index < a->tree_size;
}

/* Whether every path to the block takes the edge. False if `from` has two edges to `to`. */
bool ir_edge_dominates(const IrBlock *from, const IrBlock *to, const IrBlock *block);
/* Whether the value is there just before the instruction runs. Constants and arguments always are;
 * an invoke's result is only beyond its normal edge. */
bool ir_value_dominates(const IrValue *value, const IrValue *instruction);
/* Both are reachable. */
const IrBlock *ir_common_dominator(const IrBlock *a, const IrBlock *b);

/* A loop contains itself. `inner` may be null. */
static inline bool ir_loop_contains(const IrLoop *outer, const IrLoop *inner) {
  return inner && (size_t)(inner->preorder - outer->preorder) < outer->size;
}

static inline bool ir_loop_contains_block(const IrLoop *loop, const IrBlock *block) {
  return ir_loop_contains(loop, block->loop);
}

static inline bool ir_loop_defines(const IrLoop *loop, const IrValue *value) {
  return value->kind == IR_INSTRUCTION && ir_loop_contains_block(loop, value->block);
}

/* Null where there are several. */
static inline const IrBlock *ir_loop_latch(const IrLoop *loop) {
  return loop->latches.count == 1 ? loop->latches.items[0] : NULL;
}

/* By its function's attribute, or by the metadata of all its latches. */
bool ir_loop_must_progress(const IrLoop *loop);

#endif
