/* The instructions of a loop that a test is computed from, and the flagged ones among them. */
#include "analysis/assumptions/inquiry.h"
#include "analysis/loops/loops.h"
#include "analysis/loops/phi.h"
#include "analysis/values/values.h"

static bool has_no_wrap_flag(const IrValue *value) {
  return value->opcode != IR_TRUNC && (value->flags & (IR_NUW | IR_NSW | IR_NUSW));
}

void add_source(Context *ctx, Sources *sources, const IrLoop *loop, const IrValue *value) {
  if (!ir_loop_defines(loop, value) || map_get(&sources->seen, value) ||
      AT_LIMIT(ctx, max_value_size, sources->found.count))
    return;
  map_put(&ctx->scratch, &sources->seen, value, value);
  VECTOR_PUSH(&ctx->scratch, &sources->found, value);
}

/* Whether the branch before it is a part of what it says: it joins paths, or may be skipped. */
static bool depends_on_branch(const IrLoop *loop, const IrValue *value) {
  return value->opcode == IR_PHI
             ? !is_header_phi(value)
             : ir_is_terminator(value) && !dominates_latches(loop, value->block);
}

static void add_inputs(Context *ctx, Sources *sources, const IrLoop *loop, const IrValue *value) {
  for (uint32_t i = 0; i < value->operand_count && value->opcode != IR_LOAD; i++)
    add_source(ctx, sources, loop, value->operands[i]);
  if (depends_on_branch(loop, value))
    add_source(ctx, sources, loop, ir_terminator(value->block->dominator));
  for (const Presumption *each = value->opcode == IR_LOAD ? presumptions_of(loop) : NULL; each;
       each = each->next)
    if (each->load == value && each->store)
      add_source(ctx, sources, loop, each->store->operands[0]);
}

/* Adds the loop's instructions that they are computed from, nearest first. */
void close_sources(Context *ctx, Sources *sources, const IrLoop *loop) {
  for (uint32_t i = 0; i < sources->found.count; i++)
    add_inputs(ctx, sources, loop, sources->found.items[i]);
}

/* Whether it promises that its result fits that type, as a truncation may too. */
static bool promises_to_fit(const IrValue *value, const IrType *type) {
  return value->type == type && (value->flags & (IR_NUW | IR_NSW));
}

/* The first flagged instruction of the loop among those that the value is computed from; of that
 * type, unless it is null. */
const IrValue *flagged_source(Context *ctx, const IrLoop *loop, const IrValue *value,
                              const IrType *type) {
  Sources sources = {0};
  add_source(ctx, &sources, loop, value);
  close_sources(ctx, &sources, loop);
  for (uint32_t i = 0; i < sources.found.count; i++)
    if (type ? promises_to_fit(sources.found.items[i], type)
             : has_no_wrap_flag(sources.found.items[i]))
      return sources.found.items[i];
  return NULL;
}

static bool is_part_of(Context *ctx, const Expr *stay, const IrValue *value) {
  return analysis_models(value->type) &&
         expr_contains(ctx, stay, expr_address(ctx, value_expr((State *)ctx->program, value)));
}

/* The flagged step of a counter whose twin is tested. */
static const IrValue *flagged_twin(Context *ctx, const IrLoop *loop, const Expr *stay) {
  for (uint32_t i = 0; i < loop->header->phi_count; i++) {
    const IrValue *phi = loop->header->instructions.items[i];
    const IrValue *next = phi_input(phi, true);
    if (next && has_no_wrap_flag(next) &&
        (is_part_of(ctx, stay, phi) || is_part_of(ctx, stay, next)))
      return next;
  }
  return NULL;
}

const IrValue *flagged_instruction(Context *ctx, const IrLoop *loop, const Exit *exit) {
  const IrValue *source = flagged_source(ctx, loop, exit->place, NULL);
  return source ? source : flagged_twin(ctx, loop, exit->stay);
}
