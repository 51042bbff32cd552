/* Makes the loops of the algebra from those of the IR, and notes what their instructions may do. */
#include "analysis/loops/loops.h"
#include "analysis/values/values.h"

static void describe_effects(State *state, const IrBlock *block) {
  LoopState *loop = &state->loops[block->loop->index];
  Position first = slot_of(state, block->instructions.items[0])->position;
  if (state->next_barrier[first] < first + block->instructions.count)
    loop->always_continues = false;
  for (uint32_t i = block->phi_count; i < block->instructions.count && !loop->has_side_effects;
       i++) {
    const IrValue *value = block->instructions.items[i];
    /* A plain store is no progress, and neither is what only informs the optimiser. */
    bool plain = value->opcode == IR_STORE && !(value->flags & IR_VOLATILE) && !value->ordering;
    IrIntrinsic intrinsic = ir_intrinsic(value);
    plain |=
        intrinsic == IR_ASSUME || intrinsic == IR_LIFETIME_START || intrinsic == IR_LIFETIME_END;
    loop->has_side_effects = !plain && (ir_may_write_memory(value) || ir_may_throw(value));
  }
}

void describe_loops(State *state) {
  const IrFunction *function = state->function;
  for (uint32_t i = 0; i < function->loops.count; i++) {
    const IrLoop *origin = function->loops.items[i];
    *loop_of(state, origin) =
        (Loop){.name = origin->header->name,
               .parent = loop_of(state, origin->parent),
               .depth = origin->depth,
               .position = slot_of(state, origin->header->instructions.items[0])->position,
               .origin = origin,
               .facts = &state->loops[i].facts};
    state->loops[i].always_continues = true;
  }
  for (uint32_t i = 0; i < function->blocks.count; i++)
    if (function->blocks.items[i]->loop)
      describe_effects(state, function->blocks.items[i]);
  for (uint32_t i = 0; i < function->loops.count; i++) {
    const IrLoop *parent = function->loops.items[i]->parent;
    if (!parent)
      continue;
    state->loops[parent->index].always_continues &= state->loops[i].always_continues;
    state->loops[parent->index].has_side_effects |= state->loops[i].has_side_effects;
  }
}
