/* Natural loops, found from the inside out by walking back from their latches. */
#include "ir/internal.h"

typedef struct Finder {
  IrFunction *function;
  Arena *arena, *scratch;
  VECTOR(IrLoop *) loops; /* in falling order of their headers; `index` is the place here */
  /* For each loop, one that holds it or itself: a forest of disjoint sets. */
  IrLoop **outer;
  VECTOR(const IrBlock *) pending;
} Finder;

static IrLoop *outermost_so_far(Finder *finder, const IrLoop *loop) {
  IrLoop **outer = finder->outer;
  while (outer[loop->index] != loop)
    loop = outer[loop->index] = outer[outer[loop->index]->index];
  return outer[loop->index];
}

static void push_predecessors(Finder *finder, const IrBlock *block, const IrBlock *header) {
  for (uint32_t i = 0; i < block->predecessors.count; i++)
    if (ir_dominates(header, block->predecessors.items[i]))
      VECTOR_PUSH(finder->scratch, &finder->pending, block->predecessors.items[i]);
}

/* Counts the loop's blocks, children and size; the lists come later. */
static void collect_body(Finder *finder, IrLoop *loop) {
  while (finder->pending.count) {
    IrBlock *block = (IrBlock *)finder->pending.items[--finder->pending.count];
    host_poll(finder->arena->host);
    if (!block->loop) {
      block->loop = loop;
      loop->blocks.count++;
      push_predecessors(finder, block, loop->header);
      continue;
    }
    IrLoop *inner = outermost_so_far(finder, block->loop);
    if (inner == loop)
      continue;
    inner->parent = finder->outer[inner->index] = loop;
    loop->children.count++;
    loop->size += inner->size;
    loop->blocks.count += inner->blocks.count;
    push_predecessors(finder, inner->header, loop->header);
  }
}

static void find_loop_at(Finder *finder, IrBlock *header) {
  push_predecessors(finder, header, header);
  if (!finder->pending.count)
    return;
  IrLoop *loop = ARENA_NEW(finder->arena, IrLoop);
  *loop = (IrLoop){.header = header,
                   .index = finder->loops.count,
                   .size = 1,
                   .blocks.count = 1,
                   .latches.count = finder->pending.count};
  ir_make_room(finder->arena, &loop->latches);
  header->loop = finder->outer[loop->index] = loop;
  VECTOR_PUSH(finder->scratch, &finder->loops, loop);
  collect_body(finder, loop);
}

/* Where the next block and the next loop go, inside a loop or at the top. */
typedef struct Cursor {
  const IrBlock **block;
  const IrLoop **preorder;
} Cursor;

static void place_loop(Finder *finder, IrLoop *loop, Cursor *outside, Cursor *inside) {
  IrLoop *parent = (IrLoop *)loop->parent;
  IrLoops *siblings = parent ? &parent->children : &finder->function->outermost;
  siblings->items[siblings->count++] = loop;
  loop->children = (IrLoops){ARENA_ARRAY(finder->arena, const IrLoop *, loop->children.count), 0};
  loop->depth = parent ? parent->depth + 1 : 1;
  loop->blocks.items = outside->block;
  loop->preorder = outside->preorder;
  *inside = *outside;
  *inside->preorder++ = loop;
  outside->block += loop->blocks.count;
  outside->preorder += loop->size;
}

/* Each loop's blocks, and its inner loops, are a stretch of one array for the whole function. */
static const IrBlock *place_all(Finder *finder) {
  IrFunction *function = finder->function;
  const IrBlocks *order = &function->reverse_postorder;
  Cursor *cursors = ARENA_ARRAY(finder->scratch, Cursor, finder->loops.count);
  Cursor top = {ARENA_ARRAY(finder->arena, const IrBlock *, order->count),
                ARENA_ARRAY(finder->arena, const IrLoop *, finder->loops.count)};
  function->outermost.items = ARENA_ARRAY(finder->arena, const IrLoop *, finder->loops.count);
  for (uint32_t i = 0; i < order->count; i++) {
    const IrBlock *block = order->items[i];
    IrLoop *loop = (IrLoop *)block->loop;
    if (!loop)
      continue;
    if (loop->header == block)
      place_loop(finder, loop, loop->parent ? &cursors[loop->parent->index] : &top,
                 &cursors[loop->index]);
    if (loop->depth > IR_LOOP_DEPTH_LIMIT)
      return block;
    *cursors[loop->index].block++ = block;
  }
  return NULL;
}

/* The innermost loop that holds the block and all its successors. */
static const IrLoop *loop_never_left(const IrBlock *block) {
  const IrLoop *loop = block->loop;
  for (uint32_t i = 0; i < block->successors.count; i++)
    while (loop && !ir_loop_contains_block(loop, block->successors.items[i]))
      loop = loop->parent;
  return loop;
}

static void list_exiting(Finder *finder, bool only_count) {
  const IrBlocks *order = &finder->function->reverse_postorder;
  for (uint32_t i = 0; i < order->count; i++) {
    const IrBlock *block = order->items[i];
    const IrLoop *kept = loop_never_left(block);
    for (IrLoop *loop = (IrLoop *)block->loop; loop != kept; loop = (IrLoop *)loop->parent) {
      host_poll(finder->arena->host);
      if (only_count)
        loop->exiting.count++;
      else
        ir_add_block(&loop->exiting, block);
    }
  }
}

/* An edge that goes back in the order closes a cycle, and a natural loop if its target dominates.
 */
static void note_retreating_edge(IrFunction *function, const IrBlock *from, const IrBlock *to) {
  IrLoop *loop = (IrLoop *)to->loop;
  if (ir_dominates(to, from)) {
    if (!loop->latches.count || loop->latches.items[loop->latches.count - 1] != from)
      ir_add_block(&loop->latches, from);
    return;
  }
  function->irreducible = true;
  for (; loop && !(loop->irreducible && ir_loop_contains_block(loop, from));
       loop = (IrLoop *)loop->parent)
    loop->irreducible |= ir_loop_contains_block(loop, from);
}

static void classify_edges(IrFunction *function) {
  for (uint32_t i = 0; i < function->reverse_postorder.count; i++) {
    const IrBlock *from = function->reverse_postorder.items[i];
    host_poll(function->module->arena.host);
    for (uint32_t j = 0; j < from->successors.count; j++)
      if (from->successors.items[j]->order <= i)
        note_retreating_edge(function, from, from->successors.items[j]);
  }
}

static const IrBlock *only_entry(const IrLoop *loop) {
  const IrBlock *found = NULL;
  for (uint32_t i = 0; i < loop->header->predecessors.count; i++) {
    const IrBlock *block = loop->header->predecessors.items[i];
    if (!block->reachable || ir_loop_contains_block(loop, block))
      continue;
    if (found && found != block)
      return NULL;
    found = block;
  }
  return found;
}

/* In a postorder, a loop comes after all before it in the preorder, but for its parents, and after
 * all inside it. */
static void list_loops(Finder *finder) {
  IrFunction *function = finder->function;
  function->loops.items = ARENA_ARRAY(finder->arena, const IrLoop *, finder->loops.count);
  for (uint32_t i = function->outermost.count; i--;) {
    const IrLoop *root = function->outermost.items[i];
    for (uint32_t j = 0; j < root->size; j++) {
      IrLoop *loop = (IrLoop *)root->preorder[j];
      loop->index = function->loops.count + j + loop->size - loop->depth;
      loop->predecessor = only_entry(loop);
      ir_make_room(finder->arena, &loop->exiting);
      function->loops.items[loop->index] = loop;
    }
    function->loops.count += root->size;
  }
}

const IrBlock *ir_find_loops(IrFunction *function) {
  const IrBlocks *order = &function->reverse_postorder;
  Finder finder = {.function = function,
                   .arena = &function->module->arena,
                   .scratch = &function->module->scratch};
  finder.outer = ARENA_ARRAY(finder.scratch, IrLoop *, order->count);
  for (uint32_t i = order->count; i--;)
    find_loop_at(&finder, (IrBlock *)order->items[i]);
  if (finder.loops.count) {
    const IrBlock *too_deep = place_all(&finder);
    if (too_deep)
      return too_deep;
    list_exiting(&finder, true);
    list_loops(&finder);
    list_exiting(&finder, false);
  }
  classify_edges(function);
  return NULL;
}

bool ir_loop_must_progress(const IrLoop *loop) {
  if (loop->header->function->behaviour.flags & IR_MUSTPROGRESS)
    return true;
  for (uint32_t i = 0; i < loop->latches.count; i++)
    if (!(ir_terminator(loop->latches.items[i])->flags & IR_LOOP_MUST_PROGRESS))
      return false;
  return true;
}
