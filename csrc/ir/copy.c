#include "ir/copy.h"

#include <stdlib.h>

#include "ir/internal.h"

typedef struct Copy {
  IrFunction function;
  IrFunctionCache cache;
  IrBlock *blocks;
  IrLoop *loops;
  const void **loop_notes;
  uint32_t capacity; /* of `values` */
  uint32_t placed;   /* the values that are listed in their blocks */
} Copy;

static const IrBlock *own_block(const Copy *copy, const IrBlock *block) {
  return block ? &copy->blocks[block->index] : NULL;
}

static const IrLoop *own_loop(const Copy *copy, const IrLoop *loop) {
  return loop ? &copy->loops[loop->index] : NULL;
}

static IrBlocks own_blocks(const Copy *copy, const IrBlock *const *items, uint32_t count) {
  IrBlocks own = {arena_allocate(copy->cache.arena, count * sizeof(IrBlock *)), count};
  for (uint32_t i = 0; i < count; i++)
    own.items[i] = own_block(copy, items[i]);
  return own;
}

static IrLoops own_loops(const Copy *copy, const IrLoop *const *items, uint32_t count) {
  IrLoops own = {arena_allocate(copy->cache.arena, count * sizeof(IrLoop *)), count};
  for (uint32_t i = 0; i < count; i++)
    own.items[i] = own_loop(copy, items[i]);
  return own;
}

static void adopt_blocks(const Copy *copy, IrBlocks *list) {
  *list = own_blocks(copy, list->items, list->count);
}

/* There is room on both sides of each instruction, and before the terminators. */
enum { RANK_AT_START = 1, RANK_AT_END = UINT32_MAX - 1, RANKS_APART = 3 };

static uint32_t rank_of(const IrValue *value) {
  return ir_is_terminator(value) ? UINT32_MAX : RANKS_APART * (value->index + 1);
}

static void copy_values(Copy *copy, IrValues values) {
  Arena *arena = copy->cache.arena;
  IrCopiedValue *own = arena_allocate(arena, values.count * sizeof(IrCopiedValue));
  copy->function.values.items = arena_allocate(arena, values.count * sizeof(IrValue *));
  for (uint32_t i = 0; i < values.count; i++) {
    const IrValue *source = values.items[i];
    IrValue *value = &own[i].value;
    own[i] = (IrCopiedValue){.value = *source, .source = source, .rank = rank_of(source)};
    copy->function.values.items[i] = value;
    value->block = own_block(copy, source->block);
    value->operands = arena_allocate(arena, source->operand_count * sizeof(IrValue *));
    for (uint32_t k = 0; k < source->operand_count; k++) {
      const IrValue *operand = source->operands[k];
      value->operands[k] = ir_is_local(operand) ? &own[operand->index].value : operand;
    }
    if (source->opcode == IR_PHI)
      value->incoming = own_blocks(copy, source->incoming, source->operand_count).items;
  }
}

static void copy_block(Copy *copy, const IrBlock *source) {
  IrBlock *block = &copy->blocks[source->index];
  *block = *source;
  block->function = &copy->function;
  block->instructions.items = copy->function.values.items + source->instructions.items[0]->index;
  block->dominator = own_block(copy, source->dominator);
  block->loop = own_loop(copy, source->loop);
  adopt_blocks(copy, &block->successors);
  adopt_blocks(copy, &block->predecessors);
  adopt_blocks(copy, &block->dominated);
}

/* The loops of one nest share its lists of blocks and of loops. */
static void copy_nest(Copy *copy, const IrLoop *root) {
  IrBlocks blocks = own_blocks(copy, root->blocks.items, root->blocks.count);
  IrLoops preorder = own_loops(copy, root->preorder, root->size);
  for (uint32_t i = 0; i < root->size; i++) {
    const IrLoop *source = root->preorder[i];
    IrLoop *loop = &copy->loops[source->index];
    *loop = *source;
    loop->header = own_block(copy, source->header);
    loop->parent = own_loop(copy, source->parent);
    loop->predecessor = own_block(copy, source->predecessor);
    loop->children = own_loops(copy, source->children.items, source->children.count);
    loop->preorder = preorder.items + i;
    loop->blocks.items = blocks.items + (source->blocks.items - root->blocks.items);
    adopt_blocks(copy, &loop->latches);
    adopt_blocks(copy, &loop->exiting);
  }
}

static void forget_indices(IrFunctionCache *cache) {
  cache->values = cache->blocks = (IrTable){0};
  cache->first_user = NULL;
}

IrFunction *ir_copy_function(Arena *arena, const IrFunction *source) {
  Copy *copy = arena_allocate(arena, sizeof(Copy));
  *copy = (Copy){.function = *source,
                 .cache = *source->cache,
                 .blocks = arena_allocate(arena, source->blocks.count * sizeof(IrBlock)),
                 .loops = arena_allocate(arena, source->loops.count * sizeof(IrLoop)),
                 .loop_notes = ARENA_ARRAY(arena, const void *, source->loops.count),
                 .capacity = source->values.count,
                 .placed = source->values.count};
  IrFunction *function = &copy->function;
  function->source = source;
  function->cache = &copy->cache;
  copy->cache.arena = arena;
  forget_indices(&copy->cache);
  copy_values(copy, source->values);
  for (uint32_t i = 0; i < source->blocks.count; i++)
    copy_block(copy, source->blocks.items[i]);
  for (uint32_t i = 0; i < source->outermost.count; i++)
    copy_nest(copy, source->outermost.items[i]);
  adopt_blocks(copy, &function->blocks);
  adopt_blocks(copy, &function->reverse_postorder);
  function->loops = own_loops(copy, source->loops.items, source->loops.count);
  function->outermost = own_loops(copy, source->outermost.items, source->outermost.count);
  return function;
}

const void **ir_loop_note(const IrLoop *loop) {
  return &((const Copy *)loop->header->function)->loop_notes[loop->index];
}

IrValue *ir_add_value(IrFunction *function, const IrValue *model, const IrBlock *block,
                      uint32_t operand_count) {
  Copy *copy = (Copy *)function;
  Arena *arena = copy->cache.arena;
  IrValues *values = &function->values;
  if (values->count == copy->capacity)
    values->items = vector_grow(arena, values->items, &copy->capacity, sizeof(IrValue *));
  IrCopiedValue added = {.value = *model, .source = ir_source_value(model), .rank = RANK_AT_END};
  added.through = ir_copied(model) ? ir_copied(model)->through : NULL;
  IrValue *value = arena_copy(arena, &added, sizeof added);
  value->name = (Slice){0};
  value->flags |= IR_ADDED;
  value->index = values->count;
  value->block = block;
  value->operand_count = operand_count;
  value->operands = ARENA_ARRAY(arena, const IrValue *, operand_count);
  values->items[values->count++] = value;
  return value;
}

IrValue *ir_add_beside(IrFunction *function, const IrValue *model, const IrValue *call,
                       bool follows) {
  bool is_in_next = follows && ir_is_terminator(call);
  const IrBlock *block = is_in_next ? call->block->successors.items[0] : call->block;
  IrValue *value = ir_add_value(function, model, block, model->operand_count);
  ir_copied(value)->rank = is_in_next ? RANK_AT_START
                           : follows  ? rank_of(call) + 1
                                      : rank_of(call) - 1;
  ir_copied(value)->source = ir_source_value(call);
  ir_copied(value)->through = call;
  return value;
}

const IrValue *ir_next_in_source(const IrValue *added) {
  const IrFunction *source = added->block->function->source;
  const IrBlock *block = source->blocks.items[added->block->index];
  uint32_t rank = ir_copied(added)->rank;
  if (added->opcode == IR_PHI)
    return block->instructions.items[0];
  if (rank == RANK_AT_START || rank == RANK_AT_END)
    return rank == RANK_AT_END ? ir_terminator(block) : block->instructions.items[block->phi_count];
  return source->values.items[(rank - 1) / RANKS_APART];
}

const IrValue *ir_replacement(const IrValue *value) {
  const IrValue *last = value;
  while (ir_copied(last) && ir_copied(last)->equal)
    last = ir_copied(last)->equal;
  while (value != last) {
    IrCopiedValue *link = ir_copied(value);
    value = link->equal;
    link->equal = last;
  }
  return last;
}

/* The two places in a block's new list at which added values go. */
typedef struct Gaps {
  uint32_t phis, others;
  bool is_out_of_order;
  const IrValue **next_phi, **next_other;
} Gaps;

static void open_gaps(Arena *arena, IrBlock *block, Gaps *gaps) {
  IrValues old = block->instructions;
  uint32_t count = old.count + gaps->phis + gaps->others;
  uint32_t body = old.count - 1 - block->phi_count;
  const IrValue **items = arena_allocate(arena, count * sizeof(IrValue *));
  gaps->next_phi = items + block->phi_count;
  gaps->next_other = gaps->next_phi + gaps->phis + body;
  memcpy(items, old.items, block->phi_count * sizeof(IrValue *));
  memcpy(gaps->next_phi + gaps->phis, old.items + block->phi_count, body * sizeof(IrValue *));
  items[count - 1] = ir_terminator(block);
  block->instructions = (IrValues){items, count};
  block->phi_count += gaps->phis;
}

static int by_place(const void *a, const void *b) {
  uint64_t first = ir_place_in_block(*(const IrValue *const *)a);
  uint64_t second = ir_place_in_block(*(const IrValue *const *)b);
  return (first > second) - (first < second);
}

static void place_added_values(Copy *copy) {
  IrValues values = copy->function.values;
  Arena *scratch = &copy->function.module->scratch;
  ArenaMark mark = arena_mark(scratch);
  Gaps *all = ARENA_ARRAY(scratch, Gaps, copy->function.blocks.count);
  for (uint32_t i = copy->placed; i < values.count; i++) {
    Gaps *gaps = &all[values.items[i]->block->index];
    ++*(values.items[i]->opcode == IR_PHI ? &gaps->phis : &gaps->others);
  }
  for (; copy->placed < values.count; copy->placed++) {
    const IrValue *value = values.items[copy->placed];
    Gaps *gaps = &all[value->block->index];
    if (!gaps->next_phi)
      open_gaps(copy->cache.arena, &copy->blocks[value->block->index], gaps);
    *(value->opcode == IR_PHI ? gaps->next_phi++ : gaps->next_other++) = value;
    gaps->is_out_of_order |= ir_copied(value)->rank != RANK_AT_END;
  }
  for (uint32_t i = 0; i < copy->function.blocks.count; i++) {
    IrValues list = copy->blocks[i].instructions;
    if (all[i].is_out_of_order)
      qsort((void *)list.items, list.count, sizeof(IrValue *), by_place);
  }
  arena_release(scratch, mark);
}

void ir_apply_changes(IrFunction *function) {
  place_added_values((Copy *)function);
  for (uint32_t i = 0; i < function->values.count; i++) {
    const IrValue *value = function->values.items[i];
    for (uint32_t k = 0; k < value->operand_count; k++)
      value->operands[k] = ir_replacement(value->operands[k]);
  }
  forget_indices(function->cache);
}
