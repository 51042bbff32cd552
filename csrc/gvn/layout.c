#include "gvn/layout.h"

#include "memory/overlap.h"

bool layout_writes_memory(const IrValue *instruction) {
  if (instruction->opcode == IR_LOAD)
    return !is_plain_access(instruction);
  return ir_intrinsic(instruction) != IR_ASSUME && ir_may_write_memory(instruction);
}

bool layout_dominates(const IrValue *a, const IrValue *b) {
  if (a->kind == IR_ARGUMENT)
    return true;
  if (a->block == b->block)
    return a->index < b->index;
  if (a->opcode == IR_INVOKE)
    return ir_edge_dominates(a->block, a->block->successors.items[0], b->block);
  return !ir_is_terminator(a) && ir_dominates(a->block, b->block);
}

static void place_block(Layout *layout, const IrBlock *block) {
  BlockLayout *place = &layout->blocks[block->index];
  place->position = layout->node_count;
  layout->nodes[layout->node_count++] = (Node){block, NULL};
  Cell facts = place->facts = layout->cell_count++;
  Cell memory = place->memory = layout->cell_count++;
  place->memory_varies = layout->cell_count++;
  for (uint32_t i = 0; i < block->instructions.count; i++) {
    const IrValue *instruction = block->instructions.items[i];
    ValueLayout *value = &layout->values[instruction->index];
    if (i < block->phi_count) {
      value->position = place->position;
      value->twin = layout->cell_count++;
      value->varies = layout->cell_count++;
      continue;
    }
    value->position = layout->node_count;
    layout->nodes[layout->node_count++] = (Node){block, instruction};
    value->facts = facts;
    value->memory = memory;
    if (ir_intrinsic(instruction) == IR_ASSUME && instruction->opcode == IR_CALL)
      facts = value->effect = layout->cell_count++;
    else if (layout_writes_memory(instruction))
      memory = value->effect = layout->cell_count++;
  }
  place->last_memory = memory;
}

/* All edges of one block are added together, so a repeated one finds its arrival last. */
static void add_departures(Arena *arena, Layout *layout, const IrBlock *from) {
  BlockLayout *source = &layout->blocks[from->index];
  source->departures = ARENA_ARRAY(arena, const Arrival *, from->successors.count);
  for (uint32_t i = 0; i < from->successors.count; i++) {
    const IrBlock *to = from->successors.items[i];
    BlockLayout *target = &layout->blocks[to->index];
    if (!target->arrivals)
      target->arrivals = ARENA_ARRAY(arena, Arrival, to->predecessors.count);
    if (!target->arrival_count || target->arrivals[target->arrival_count - 1].from != from)
      target->arrivals[target->arrival_count++] =
          (Arrival){.from = from,
                    .backwards = target->position <= source->position,
                    .facts = layout->cell_count++,
                    .memory = source->last_memory};
    Arrival *arrival = &target->arrivals[target->arrival_count - 1];
    arrival->edge_count++;
    target->entered_backwards |= arrival->backwards;
    source->departures[i] = arrival;
  }
}

/* `slots` is room for a number for each block. */
static void align_phis(Arena *arena, Layout *layout, const IrBlock *block, uint32_t *slots) {
  const BlockLayout *place = &layout->blocks[block->index];
  for (uint32_t i = 0; i < place->arrival_count; i++)
    slots[place->arrivals[i].from->index] = i;
  for (uint32_t i = 0; i < block->phi_count; i++) {
    const IrValue *phi = block->instructions.items[i];
    const IrValue **incoming = ARENA_ARRAY(arena, const IrValue *, place->arrival_count);
    for (uint32_t k = 0; k < phi->operand_count; k++)
      if (phi->incoming[k]->reachable)
        incoming[slots[phi->incoming[k]->index]] = phi->operands[k];
    layout->values[phi->index].incoming = incoming;
  }
}

Layout layout_function(Arena *arena, const IrFunction *function) {
  IrBlocks reachable = function->reverse_postorder;
  Layout layout = {
      .function = function,
      .nodes = ARENA_ARRAY(arena, Node, 1 + reachable.count + function->values.count),
      .node_count = 1,
      .blocks = ARENA_ARRAY(arena, BlockLayout, function->blocks.count),
      .values = ARENA_ARRAY(arena, ValueLayout, function->values.count),
      .cell_count = function->values.count,
  };
  const IrBlock **preorder = ARENA_ARRAY(arena, const IrBlock *, reachable.count);
  uint32_t *slots = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
  for (uint32_t i = 0; i < reachable.count; i++)
    preorder[reachable.items[i]->tree_index] = reachable.items[i];
  for (uint32_t i = 0; i < reachable.count; i++)
    place_block(&layout, preorder[i]);
  for (uint32_t i = 0; i < function->blocks.count; i++)
    if (function->blocks.items[i]->reachable)
      add_departures(arena, &layout, function->blocks.items[i]);
  for (uint32_t i = 0; i < reachable.count; i++)
    align_phis(arena, &layout, preorder[i], slots);
  layout.memory = memory_new(arena, function, NULL);
  return layout;
}
