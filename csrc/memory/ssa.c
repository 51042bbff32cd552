/* The textbook construction: merges at the iterated dominance frontier of the writes, and then one
 * walk of the dominator tree that keeps the present state of every chain. */
#include "memory/ssa.h"

/* Joins with more predecessors than this share half of the budget, so that the variables of a huge
 * switch leave room for the others. */
enum { WIDE_JOIN = 8 };
enum { SHARED_CHAIN = 0, NO_CHAIN = UINT32_MAX };

typedef VECTOR(const IrBlock *) BlockList;

typedef struct Chain {
  BlockList writing;
  /* A block that sets a variable before anything reads it. Merges outside its region are dead. */
  const IrBlock *root;
  bool is_read;
  MemoryState *present;
} Chain;

typedef struct Builder {
  Memory *memory;
  Arena *arena;
  const IrFunction *function;
  bool of_variables;
  Budget *budget;
  Budget wide_joins;
  Chain *chains; /* the shared one, and then by the object's index */
  BlockList *frontiers;
  MemoryState **merges; /* by block */
  MemoryState **seen;
  bool *is_given_up;
  VECTOR(MemoryState *) replaced; /* the states that were present before the open ones */
  VECTOR(uint32_t) changed;       /* and their chains */
} Builder;

static uint32_t chain_of(const Builder *builder, const MemoryAccess *access) {
  const Objects *objects = &builder->memory->objects;
  const IrValue *object = access->object;
  if (builder->of_variables)
    return object && object_is_variable(objects, object) ? object->index + 1 : NO_CHAIN;
  if (!object || !object_is_private(objects, object))
    return SHARED_CHAIN;
  return object->flags & IR_PROMOTED ? NO_CHAIN : object->index + 1;
}

static MemoryAccesses accesses_of(const Builder *builder, const IrValue *value) {
  bool may_matter = builder->of_variables ? is_plain_access(value) || is_lifetime_marker(value)
                                          : value->opcode == IR_LOAD || ir_is_call(value) ||
                                                ir_may_write_memory(value);
  return may_matter ? memory_accesses(builder->memory, value) : (MemoryAccesses){0};
}

static uint32_t chain_read_by(const Builder *builder, const IrValue *value,
                              MemoryAccesses accesses) {
  if (value->opcode != IR_LOAD && (builder->of_variables || value->opcode != IR_CALL))
    return NO_CHAIN;
  uint32_t chain = accesses.count ? chain_of(builder, &accesses.items[0]) : SHARED_CHAIN;
  for (uint32_t i = 0; i < accesses.count; i++)
    if (accesses.items[i].mode & ACCESS_WRITES || chain_of(builder, &accesses.items[i]) != chain)
      return NO_CHAIN;
  return builder->of_variables && chain == SHARED_CHAIN ? NO_CHAIN : chain;
}

static uint32_t chain_written_by(const Builder *builder, const MemoryAccess *access) {
  return access->mode & ACCESS_WRITES ? chain_of(builder, access) : NO_CHAIN;
}

static void note_instruction(Builder *builder, const IrValue *value) {
  MemoryAccesses accesses = accesses_of(builder, value);
  uint32_t read = chain_read_by(builder, value, accesses);
  if (read != NO_CHAIN) {
    Chain *chain = &builder->chains[read];
    chain->is_read = true;
    chain->root = chain->root && ir_dominates(chain->root, value->block) ? chain->root : NULL;
  }
  for (uint32_t i = 0; i < accesses.count; i++) {
    uint32_t written = chain_written_by(builder, &accesses.items[i]);
    if (written == NO_CHAIN)
      continue;
    Chain *chain = &builder->chains[written];
    BlockList *writing = &chain->writing;
    if (builder->of_variables && !writing->count && !chain->is_read)
      chain->root = value->block;
    if (!writing->count || writing->items[writing->count - 1] != value->block)
      VECTOR_PUSH(builder->arena, writing, value->block);
  }
}

/* A join is in the frontier of each block from a predecessor up to the join's own dominator. */
static bool add_to_frontiers(Builder *builder, const IrBlock *join, const IrBlock *from) {
  for (; from != join->dominator; from = from->dominator) {
    BlockList *frontier = &builder->frontiers[from->index];
    if (frontier->count && frontier->items[frontier->count - 1] == join)
      break;
    if (!budget_spend(builder->budget, 1))
      return false;
    VECTOR_PUSH(builder->arena, frontier, join);
  }
  return true;
}

static bool survey(Builder *builder) {
  IrBlocks blocks = builder->function->reverse_postorder;
  for (uint32_t i = 0; i < blocks.count; i++) {
    const IrBlock *block = blocks.items[i];
    host_poll(builder->arena->host);
    for (uint32_t j = block->phi_count; j < block->instructions.count; j++)
      note_instruction(builder, block->instructions.items[j]);
    for (uint32_t j = 0; j < block->predecessors.count; j++)
      if (block->predecessors.items[j]->reachable &&
          !add_to_frontiers(builder, block, block->predecessors.items[j]))
        return false;
  }
  return true;
}

static bool place_merges(Builder *builder, uint32_t number) {
  Chain *chain = &builder->chains[number];
  BlockList *pending = &chain->writing;
  while (chain->is_read && pending->count) {
    BlockList frontier = builder->frontiers[pending->items[--pending->count]->index];
    host_poll(builder->arena->host);
    if (!budget_spend(builder->budget, frontier.count))
      return false;
    for (uint32_t i = 0; i < frontier.count; i++) {
      const IrBlock *join = frontier.items[i];
      MemoryState **first = &builder->merges[join->index];
      if ((*first && (*first)->chain == number) ||
          (chain->root && (chain->root == join || !ir_dominates(chain->root, join))))
        continue;
      uint32_t edges = join->predecessors.count;
      if (!budget_spend(edges > WIDE_JOIN ? &builder->wide_joins : builder->budget, edges))
        return false;
      MemoryState merge = {.block = join, .chain = number, .next_merge = *first};
      merge.edges = ARENA_ARRAY(builder->arena, MemoryEdge, edges);
      *first = arena_copy(builder->arena, &merge, sizeof merge);
      VECTOR_PUSH(builder->arena, pending, join);
    }
  }
  return true;
}

static void make_present(Builder *builder, MemoryState *state) {
  VECTOR_PUSH(builder->arena, &builder->replaced, builder->chains[state->chain].present);
  VECTOR_PUSH(builder->arena, &builder->changed, state->chain);
  builder->chains[state->chain].present = state;
}

static void link_instruction(Builder *builder, const IrValue *value) {
  MemoryAccesses accesses = accesses_of(builder, value);
  uint32_t read = chain_read_by(builder, value, accesses);
  if (read != NO_CHAIN) {
    const Chain *chain = &builder->chains[read];
    builder->seen[value->index] = chain->is_read ? chain->present : NULL;
    builder->is_given_up[value->index] = !chain->is_read;
  }
  for (uint32_t i = 0; i < accesses.count; i++) {
    uint32_t number = chain_written_by(builder, &accesses.items[i]);
    const Chain *chain = number == NO_CHAIN ? NULL : &builder->chains[number];
    if (!chain || !chain->is_read || chain->present->write == value)
      continue;
    MemoryState write = {value->block, value, chain->present, .chain = number};
    make_present(builder, arena_copy(builder->arena, &write, sizeof write));
  }
}

static void link_block(Builder *builder, const IrBlock *block) {
  for (MemoryState *merge = builder->merges[block->index]; merge; merge = merge->next_merge)
    make_present(builder, merge);
  for (uint32_t i = block->phi_count; i < block->instructions.count; i++)
    link_instruction(builder, block->instructions.items[i]);
  for (uint32_t i = 0; i < block->successors.count; i++)
    for (MemoryState *merge = builder->merges[block->successors.items[i]->index]; merge;
         merge = merge->next_merge)
      merge->edges[merge->edge_count++] =
          (MemoryEdge){block, builder->chains[merge->chain].present};
}

/* In a preorder of the dominator tree, each block starts from the states at its dominator's end. */
static void link_states(Builder *builder) {
  IrBlocks blocks = builder->function->reverse_postorder;
  const IrBlock **preorder = ARENA_ARRAY(builder->arena, const IrBlock *, blocks.count);
  uint32_t *open_at_end = ARENA_ARRAY(builder->arena, uint32_t, blocks.count);
  for (uint32_t i = 0; i < blocks.count; i++)
    preorder[blocks.items[i]->tree_index] = blocks.items[i];
  for (uint32_t i = 0; i < blocks.count; i++) {
    host_poll(builder->arena->host);
    uint32_t kept = i ? open_at_end[preorder[i]->dominator->tree_index] : 0;
    while (builder->changed.count > kept)
      builder->chains[builder->changed.items[--builder->changed.count]].present =
          builder->replaced.items[--builder->replaced.count];
    link_block(builder, preorder[i]);
    open_at_end[i] = builder->changed.count;
  }
}

MemorySsa memory_ssa(Memory *memory, bool of_variables, Budget *budget) {
  const IrFunction *function = memory->objects.function;
  Arena *arena = memory->arena;
  uint32_t chain_count = function->values.count + 1;
  Builder builder = {memory,
                     arena,
                     function,
                     of_variables,
                     budget,
                     .chains = ARENA_ARRAY(arena, Chain, chain_count),
                     .frontiers = ARENA_ARRAY(arena, BlockList, function->blocks.count),
                     .merges = ARENA_ARRAY(arena, MemoryState *, function->blocks.count),
                     .seen = ARENA_ARRAY(arena, MemoryState *, function->values.count)};
  MemoryState *entry = ARENA_NEW(arena, MemoryState);
  entry->block = function->blocks.items[0];
  builder.is_given_up = ARENA_ARRAY(arena, bool, function->values.count);
  builder.wide_joins.left = budget->left / 2;
  bool has_frontiers = survey(&builder);
  for (uint32_t i = 0; i < chain_count; i++) {
    builder.chains[i].present = entry;
    builder.chains[i].is_read &= has_frontiers && place_merges(&builder, i);
  }
  link_states(&builder);
  return (MemorySsa){builder.seen, builder.is_given_up};
}
