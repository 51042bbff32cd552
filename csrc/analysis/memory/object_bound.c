/* An access that moves by a constant step has only so many places in its object. If it runs on
 * every iteration, one iteration more would be undefined behaviour.
 *
 * Only the published maximum is lowered. No range or flag rests on it, so a tool that looks for the
 * overrun itself can still find it. */
#include "analysis/flags/flags.h"
#include "analysis/loops/loops.h"
#include "analysis/memory/memory.h"
#include "analysis/values/values.h"

static const Rule OBJECT_SIZE = {
    "memory.object-size",
    "{place} runs on every iteration, and after {result} backedges it would leave the {detail} "
    "bytes of {subject}, which is undefined behaviour."};

typedef struct ObjectBound {
  uint64_t backedges;
  const IrValue *access;
  const Expr *object, *size;
} ObjectBound;

const Expr *object_size_expr(State *state, const IrValue *object) {
  Context *ctx = state->ctx;
  uint32_t width = object->type->index_width;
  ObjectSize size;
  if (!object_size(&state_memory(state)->objects, object, &size))
    return NULL;
  const Expr *bytes = expr_constant(ctx, int_from(&ctx->scratch, width, size.bytes));
  for (size_t i = 0; i < COUNT_OF(size.factors) && size.factors[i]; i++)
    bytes = expr_mul(ctx, bytes, resized_operand(state, size.factors[i], width, UNSIGNED), 0);
  return bytes;
}

static bool may_have_size(const Expr *base) {
  const IrValue *value = base->kind == EXPR_SYMBOL ? base->symbol->origin : NULL;
  return value && (value->kind == IR_GLOBAL || value->opcode == IR_ALLOCA || ir_is_call(value) ||
                   (value->kind == IR_ARGUMENT && value->attributes->flags & IR_BYVAL));
}

static int64_t signed_word(Int number) {
  return (int64_t)int_low_word(number, SIGNED);
}

/* How many addresses of the recurrence in a row have an offset from 0 to `last`. Two such offsets
 * are less than half the address space apart, so the step does not wrap. */
static uint64_t places_within(Context *ctx, const Expr *address, const Expr *base, int64_t last) {
  Range first = expr_range(ctx, expr_sub(ctx, address->operands[0], base, 0), SIGNED);
  int64_t lowest = signed_word(range_min(&ctx->scratch, first, SIGNED));
  int64_t highest = signed_word(range_max(&ctx->scratch, first, SIGNED));
  int64_t step = signed_word(address->operands[1]->value);
  if (lowest > last || highest < 0)
    return 0;
  int64_t room = step > 0 ? last - (lowest > 0 ? lowest : 0) : highest < last ? highest : last;
  return (uint64_t)room / (step > 0 ? (uint64_t)step : -(uint64_t)step) + 1;
}

/* Whether every iteration that starts gets as far as the access. */
static bool runs_on_last_iteration(State *state, const IrLoop *loop, const IrValue *access) {
  if (access->block == loop->header &&
      runs_after(state, slot_of(state, loop->header->instructions.items[0])->position, access) &&
      ir_always_continues(loop->header->instructions.items[0]))
    return true;
  for (uint32_t i = 0; i < loop->exiting.count; i++)
    if (!ir_dominates(access->block, loop->exiting.items[i]))
      return false;
  return state->loops[loop->index].problem.closed;
}

static void try_access(State *state, const IrLoop *loop, const IrValue *access, ObjectBound *best) {
  Context *ctx = state->ctx;
  bool stores = access->opcode == IR_STORE;
  const IrValue *pointer = access->operands[stores];
  const Expr *address = value_expr(state, pointer);
  if (!expr_is_affine(address) || address->loop != loop_of(state, loop) ||
      !expr_is_nonzero_constant(address->operands[1]) || address->type.width > INT_WORD_BITS)
    return;
  const Expr *base = expr_pointer_base(address);
  const IrValue *object = may_have_size(base) ? own_value(state, base->symbol->origin) : NULL;
  if (!object || object_of_pointer(&state_memory(state)->objects, pointer) != object)
    return;
  const Expr *size = object_size_expr(state, object);
  uint64_t touched = type_size((stores ? access->operands[0] : access)->type);
  if (!size || !expr_is_constant(size) || int_is_negative(size->value) || !touched ||
      touched > size->value.word)
    return;
  uint64_t places = places_within(ctx, address, base, (int64_t)(size->value.word - touched));
  uint64_t backedges = places - runs_on_last_iteration(state, loop, access);
  if (places && (!best->access || backedges <= best->backedges))
    *best = (ObjectBound){backedges, access, base, size};
}

static ObjectBound best_bound(State *state, const IrLoop *loop) {
  ObjectBound best = {0};
  for (const IrBlock *block = last_before_backedge(loop); block != loop->header->dominator;
       block = block->dominator)
    for (uint32_t i = block->instructions.count; block->loop == loop && i-- > block->phi_count;) {
      const IrValue *value = block->instructions.items[i];
      if (is_plain_access(value) && !(value->flags & IR_ADDED))
        try_access(state, loop, value, &best);
    }
  return best;
}

static bool is_open(const Count *count) {
  return !count->never && !count->max_or_zero && !(count->exact && expr_is_constant(count->exact));
}

static void lower_maximum(Context *ctx, Count *count, ObjectBound bound) {
  const Expr *old = count->constant_max;
  if (!is_open(count) || (old && int_clamped(old->value, UINT64_MAX) <= bound.backedges))
    return;
  uint32_t width = old ? old->type.width : bound.size->type.width;
  count->constant_max = expr_constant(ctx, int_from(&ctx->scratch, width, bound.backedges));
  if (!count->symbolic_max || (!count->exact && expr_is_constant(count->symbolic_max)))
    count->symbolic_max = count->constant_max;
  MemoryGrounds grounds =
      count->grounds ? *(const MemoryGrounds *)count->grounds : (MemoryGrounds){0};
  grounds.tested_max = old;
  grounds.bounding_access = bound.access;
  count->grounds = arena_copy(&ctx->arena, &grounds, sizeof grounds);
  add_premise(ctx, count,
              (Claim){&OBJECT_SIZE, bound.object, count->constant_max, bound.size, bound.access});
}

void bound_by_objects(State *state, const IrLoop *loop) {
  Counts *counts = state->loops[loop->index].counts;
  ObjectBound bound = is_open(&counts[false].whole) ? best_bound(state, loop) : (ObjectBound){0};
  for (int assume = false; bound.access && assume <= true; assume++)
    lower_maximum(state->ctx, &counts[assume].whole, bound);
}
