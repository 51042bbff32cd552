/* Finds reads of allocas that may not have been written. Only a write of a whole alloca counts, so
 * one bit for each says whether some path leaves it unwritten. */
#include "memory/unwritten.h"

#include "memory/overlap.h"

/* A function with more allocas, or one that needs more passes, is taken to have such a read. */
enum { MOST_ALLOCAS = 64, MOST_PASSES = 8 };

typedef uint64_t Allocas;

typedef struct Flow {
  Memory memory;
  Allocas *bits;   /* by the value's index; 0 for any other than an alloca */
  Allocas *at_end; /* the unwritten ones, by block */
  bool changed, found;
} Flow;

/* A store of an aggregate leaves its padding undefined. */
static bool fills(const Objects *objects, const MemoryAccess *access) {
  ObjectSize size;
  if (access->pointer != access->object || !object_size(objects, access->object, &size) ||
      (access->type &&
       (access->type->kind == IR_TYPE_STRUCT || access->type->kind == IR_TYPE_ARRAY)))
    return false;
  const IrValue *count = size.factors[0];
  return count->kind == IR_INTEGER && int_is_one(count->integer) &&
         access_size(access) >= size.bytes;
}

static Allocas unwritten_after(Flow *flow, const IrValue *value, Allocas unwritten) {
  MemoryAccesses accesses = memory_accesses(&flow->memory, value);
  Allocas after = unwritten | flow->bits[value->index];
  for (uint32_t i = 0; i < accesses.count; i++) {
    const MemoryAccess *access = &accesses.items[i];
    if (!access->object || access->object->opcode != IR_ALLOCA)
      continue;
    Allocas bit = flow->bits[access->object->index];
    if (is_lifetime_marker(value))
      after |= bit;
    else if (access->mode & ACCESS_READS)
      flow->found |= (unwritten & bit) != 0;
    else if (fills(&flow->memory.objects, access))
      after &= ~bit;
  }
  return after;
}

static void follow_block(Flow *flow, const IrBlock *block) {
  Allocas unwritten = 0;
  host_poll(flow->memory.arena->host);
  for (uint32_t i = 0; i < block->predecessors.count; i++)
    unwritten |= flow->at_end[block->predecessors.items[i]->index];
  for (uint32_t i = block->phi_count; i < block->instructions.count; i++)
    unwritten = unwritten_after(flow, block->instructions.items[i], unwritten);
  flow->changed |= unwritten != flow->at_end[block->index];
  flow->at_end[block->index] = unwritten;
}

bool may_read_unwritten(Arena *arena, const Objects *objects) {
  const IrFunction *function = objects->function;
  Flow flow = {memory_of_objects(arena, *objects), ARENA_ARRAY(arena, Allocas, objects->count),
               ARENA_ARRAY(arena, Allocas, function->blocks.count), .changed = false};
  for (uint32_t i = 0, count = 0; i < objects->count; i++) {
    if (function->values.items[i]->opcode != IR_ALLOCA)
      continue;
    if (count == MOST_ALLOCAS)
      return true;
    flow.bits[i] = (Allocas)1 << count++;
    flow.changed = true;
  }
  for (uint32_t passes = 0; flow.changed && !flow.found && passes < MOST_PASSES; passes++) {
    flow.changed = false;
    for (uint32_t i = 0; i < function->reverse_postorder.count; i++)
      follow_block(&flow, function->reverse_postorder.items[i]);
  }
  return flow.found || flow.changed;
}
