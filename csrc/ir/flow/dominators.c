/* Predecessors, the reverse postorder, and dominators by the method of Lengauer and Tarjan. */
#include "ir/copy.h"
#include "ir/internal.h"

/* A reachable block. Vertices are known by their number in the search's preorder, from 1. */
typedef struct Vertex {
  IrBlock *block;
  uint32_t parent, next_successor;
  uint32_t semidominator, dominator;
  /* The forest of finished vertices: `best` has the least semidominator on the way to `ancestor`.
   */
  uint32_t ancestor, best;
  uint32_t first_waiting, next_waiting; /* the list of those whose semidominator it is */
} Vertex;

typedef struct Search {
  Host *host;
  Vertex *vertices;
  uint32_t count;
  uint32_t *numbers; /* by the index of a block */
  uint32_t *path;
} Search;

static void link_predecessors(Arena *arena, const IrBlocks *blocks) {
  for (uint32_t i = 0; i < blocks->count; i++)
    for (uint32_t j = 0; j < blocks->items[i]->successors.count; j++)
      ((IrBlock *)blocks->items[i]->successors.items[j])->predecessors.count++;
  for (uint32_t i = 0; i < blocks->count; i++)
    ir_make_room(arena, &((IrBlock *)blocks->items[i])->predecessors);
  for (uint32_t i = 0; i < blocks->count; i++)
    for (uint32_t j = 0; j < blocks->items[i]->successors.count; j++)
      ir_add_block(&((IrBlock *)blocks->items[i]->successors.items[j])->predecessors,
                   blocks->items[i]);
}

static uint32_t discover(Search *search, const IrBlock *block, uint32_t parent) {
  uint32_t number = search->numbers[block->index] = ++search->count;
  search->vertices[number] = (Vertex){
      .block = (IrBlock *)block, .parent = parent, .semidominator = number, .best = number};
  return number;
}

static void search_depth_first(Search *search, IrFunction *function) {
  uint32_t total = function->blocks.count;
  const IrBlock **order = ARENA_ARRAY(&function->module->arena, const IrBlock *, total) + total;
  for (uint32_t current = discover(search, function->blocks.items[0], 0); current;) {
    Vertex *vertex = &search->vertices[current];
    host_poll(search->host);
    if (vertex->next_successor == vertex->block->successors.count) {
      *--order = vertex->block;
      current = vertex->parent;
      continue;
    }
    const IrBlock *next = vertex->block->successors.items[vertex->next_successor++];
    if (!search->numbers[next->index])
      current = discover(search, next, current);
  }
  function->reverse_postorder = (IrBlocks){order, search->count};
}

/* The vertex with the least semidominator on the forest's path up from this one, which shrinks. */
static uint32_t evaluate(Search *search, uint32_t number) {
  Vertex *vertices = search->vertices;
  uint32_t length = 0;
  for (uint32_t step = number; vertices[vertices[step].ancestor].ancestor;
       step = vertices[step].ancestor)
    search->path[length++] = step;
  while (length) {
    Vertex *vertex = &vertices[search->path[--length]];
    const Vertex *above = &vertices[vertex->ancestor];
    if (vertices[above->best].semidominator < vertices[vertex->best].semidominator)
      vertex->best = above->best;
    vertex->ancestor = above->ancestor;
  }
  return vertices[number].best;
}

static void find_semidominator(Search *search, Vertex *vertex) {
  const IrBlocks *predecessors = &vertex->block->predecessors;
  for (uint32_t i = 0; i < predecessors->count; i++) {
    uint32_t from = search->numbers[predecessors->items[i]->index];
    host_poll(search->host);
    if (!from)
      continue;
    uint32_t candidate = search->vertices[evaluate(search, from)].semidominator;
    if (candidate < vertex->semidominator)
      vertex->semidominator = candidate;
  }
}

static void find_immediate_dominators(Search *search) {
  Vertex *vertices = search->vertices;
  for (uint32_t number = search->count; number > 1; number--) {
    Vertex *vertex = &vertices[number];
    find_semidominator(search, vertex);
    vertex->next_waiting = vertices[vertex->semidominator].first_waiting;
    vertices[vertex->semidominator].first_waiting = number;
    uint32_t parent = vertex->ancestor = vertex->parent;
    for (uint32_t waiting = vertices[parent].first_waiting; waiting;
         waiting = vertices[waiting].next_waiting) {
      uint32_t best = evaluate(search, waiting);
      vertices[waiting].dominator = vertices[best].semidominator < parent ? best : parent;
    }
    vertices[parent].first_waiting = 0;
  }
  for (uint32_t number = 2; number <= search->count; number++) {
    Vertex *vertex = &vertices[number];
    if (vertex->dominator != vertex->semidominator)
      vertex->dominator = vertices[vertex->dominator].dominator;
    vertex->block->dominator = vertices[vertex->dominator].block;
  }
}

/* A dominator comes before all that it dominates, so two passes over the order number the tree. */
static void number_tree(Arena *arena, const IrBlocks *order) {
  for (uint32_t i = order->count; i--;) {
    IrBlock *block = (IrBlock *)order->items[i];
    IrBlock *parent = (IrBlock *)block->dominator;
    block->reachable = true;
    block->order = i;
    block->tree_size++;
    ir_make_room(arena, &block->dominated);
    if (parent) {
      parent->tree_size += block->tree_size;
      parent->dominated.count++;
    }
  }
  for (uint32_t i = 1; i < order->count; i++) {
    IrBlock *block = (IrBlock *)order->items[i];
    IrBlock *parent = (IrBlock *)block->dominator;
    IrBlocks *siblings = &parent->dominated;
    const IrBlock *elder = siblings->count ? siblings->items[siblings->count - 1] : NULL;
    block->tree_index = elder ? elder->tree_index + elder->tree_size : parent->tree_index + 1;
    ir_add_block(siblings, block);
  }
}

void ir_find_dominators(IrFunction *function) {
  Arena *scratch = &function->module->scratch;
  uint32_t count = function->blocks.count;
  Search search = {.host = scratch->host,
                   .vertices = ARENA_ARRAY(scratch, Vertex, count + 1),
                   .numbers = ARENA_ARRAY(scratch, uint32_t, count),
                   .path = ARENA_ARRAY(scratch, uint32_t, count)};
  link_predecessors(&function->module->arena, &function->blocks);
  search_depth_first(&search, function);
  find_immediate_dominators(&search);
  number_tree(&function->module->arena, &function->reverse_postorder);
}

bool ir_edge_dominates(const IrBlock *from, const IrBlock *to, const IrBlock *block) {
  if (to->dominator != from || !ir_dominates(to, block))
    return false;
  uint32_t entries = 0;
  for (uint32_t i = 0; entries < 2 && i < to->predecessors.count; i++) {
    const IrBlock *predecessor = to->predecessors.items[i];
    entries += predecessor->reachable && !ir_dominates(to, predecessor);
  }
  return entries == 1;
}

bool ir_value_dominates(const IrValue *value, const IrValue *instruction) {
  if (value->kind != IR_INSTRUCTION)
    return true;
  const IrBlock *block = value->block;
  if (value->opcode == IR_INVOKE)
    return ir_edge_dominates(block, block->successors.items[0], instruction->block);
  if (block == instruction->block)
    return ir_place_in_block(value) < ir_place_in_block(instruction);
  return ir_dominates(block, instruction->block);
}

const IrBlock *ir_common_dominator(const IrBlock *a, const IrBlock *b) {
  while (!ir_dominates(a, b))
    a = a->dominator;
  return a;
}
