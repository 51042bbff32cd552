/* What holds where: the conditions of the branches and assumptions that dominate a block. */
#include "analysis/guards/guards.h"
#include "analysis/loops/loops.h"
#include "analysis/loops/phi.h"
#include "analysis/values/bits.h"
#include "analysis/values/values.h"

/* The input's range, with the tests of it on the last few branches before the phi. */
static Range tested_range(State *state, const IrValue *phi, uint32_t index, Sign sign) {
  Arena *arena = &state->ctx->scratch;
  const IrValue *input = phi->operands[index];
  Range range = expr_range(state->ctx, value_expr(state, input), sign);
  const IrBlock *to = phi->block;
  const IrBlock *from = phi->incoming[index];
  for (int step = 0; step < 3 && from; step++) {
    const IrValue *branch = ir_terminator(from);
    const IrValue *test =
        branch->opcode == IR_BR && branch->operand_count ? branch->operands[0] : NULL;
    const IrBlock *const *targets = from->successors.items;
    if (test && test->opcode == IR_ICMP && test->operands[0] == input &&
        constant_operand(test, 1) && targets[0] != targets[1]) {
      Comparison comparison =
          targets[0] == to ? test->comparison : comparison_negate(test->comparison);
      range = range_intersect(arena, range,
                              range_where(arena, comparison, test->operands[1]->integer), sign);
    }
    to = from;
    from = from->predecessors.count == 1 ? from->predecessors.items[0] : NULL;
  }
  return range;
}

/* A guard on a formula speaks of its twins too, and so must hold where the phi is poison. An
 * input's range does that if it rests on no conditional flag, and on no symbol that the formula
 * lacks. */
static bool may_bound_expr(State *state, const IrValue *phi) {
  const Expr *formula = value_expr(state, phi);
  for (uint32_t i = 0; i < phi->operand_count && !stays_opaque(state, phi); i++) {
    const Expr *input = value_expr(state, phi->operands[i]);
    if (expr_has_conditional_flag(state->ctx, input) ||
        !expr_has_value_after(state->ctx, input, formula))
      return false;
  }
  return true;
}

static bool is_possible(Context *ctx, const Expr *e, Int value) {
  const Bounds *bounds = expr_bounds(ctx, e);
  return range_contains(bounds->range[UNSIGNED], value) &&
         range_contains(bounds->range[SIGNED], value) &&
         int_divides(&ctx->scratch, bounds->multiple, value);
}

/* The bounds of a phi that is always poison may be anything, and so may its inputs' range. A guard
 * that contradicted them would prove everything. */
static bool may_lie_in(Context *ctx, const Expr *e, Range range) {
  Int values[] = {range.low, int_offset(&ctx->scratch, range.high, -1),
                  expr_range(ctx, e, UNSIGNED).low, expr_range(ctx, e, SIGNED).low};
  for (size_t i = 0; i < COUNT_OF(values); i++)
    if (range_contains(range, values[i]) && is_possible(ctx, e, values[i]))
      return true;
  return false;
}

/* What the tests on the ways into a block say of its phis. */
static const Guard *with_phi_guards(State *state, const Guard *guards, const IrBlock *block) {
  Context *ctx = state->ctx;
  Arena *arena = &ctx->scratch;
  for (uint32_t i = 0; i < block->phi_count; i++) {
    const IrValue *phi = block->instructions.items[i];
    if (!ir_is_integer(phi->type) || !analysis_models(phi->type) || is_header_phi(phi))
      continue;
    Range range = range_empty(arena, phi->type->width);
    for (uint32_t j = 0; j < phi->operand_count && !range_is_full(range); j++)
      if (phi->incoming[j]->reachable)
        range = phi->incoming[j]->order < block->order
                    ? range_union(arena, range, tested_range(state, phi, j, SIGNED), SIGNED)
                    : range_full(arena, phi->type->width);
    if (!range_is_full(range) && may_bound_expr(state, phi) &&
        may_lie_in(ctx, value_expr(state, phi), range))
      guards = guards_with(ctx, &state->arena, guards,
                           condition_within(ctx, value_expr(state, phi), range), phi);
  }
  return guards;
}

static const Guard *with_edge(State *state, const Guard *guards, const IrBlock *from,
                              const IrBlock *to) {
  const Expr *condition = edge_condition(state, from, to);
  return condition
             ? guards_with_test(state->ctx, &state->arena, guards, condition, ir_terminator(from))
             : guards;
}

static const Guard *with_alignments(State *state, const Guard *guards, const IrValue *assume) {
  Context *ctx = state->ctx;
  for (uint32_t i = 0; i < assume->call->bundle_count; i++) {
    const IrBundle *bundle = &assume->call->bundles[i];
    uint64_t alignment = bundle_alignment(assume, bundle);
    if (alignment == 1)
      continue;
    const Expr *address =
        expr_address(ctx, value_expr(state, assume->operands[bundle->first_operand]));
    const Expr *low = expr_resize(ctx, address, (uint32_t)__builtin_ctzll(alignment), UNSIGNED);
    guards =
        guards_with(ctx, &state->arena, guards, condition_versus_zero(ctx, CMP_EQ, low), assume);
  }
  return guards;
}

static const Guard *with_assumptions(State *state, const Guard *guards, const IrBlock *block) {
  for (uint32_t i = block->phi_count; i < block->instructions.count; i++) {
    const IrValue *value = block->instructions.items[i];
    if (value->opcode != IR_CALL ||
        (ir_intrinsic(value) != IR_ASSUME && ir_intrinsic(value) != IR_GUARD))
      continue;

    guards = guards_with_test(state->ctx, &state->arena, guards,
                              assumed_condition(state, value->operands[0]), value);
    guards = with_alignments(state, guards, value);
  }
  return guards;
}

/* Whether every way into the block, but round its own loop, comes straight from its dominator. */
static bool follows_dominator(const IrBlock *block) {
  for (uint32_t i = 0; i < block->predecessors.count; i++) {
    const IrBlock *from = block->predecessors.items[i];
    if (from != block->dominator && from->reachable && !ir_dominates(block, from))
      return false;
  }
  return true;
}

const IrBlock *dominator_to_visit(const State *state, const IrBlock *block) {
  const IrLoop *nest = NULL;
  for (const IrLoop *left = block->dominator ? block->dominator->loop : NULL;
       left && !ir_loop_contains_block(left, block); left = left->parent)
    nest = left;
  return nest && !state->loops[nest->index].analysed && AT_LIMIT(state->ctx, max_cases, nest->size)
             ? nest->header->dominator
             : block->dominator;
}

static const Guard *inherited_guards(State *state, const IrBlock *block) {
  const IrBlock *dominator = dominator_to_visit(state, block);
  const Guard *guards = dominator ? state->blocks[dominator->index].at_end : NULL;
  if (dominator != block->dominator)
    return guards;
  return dominator && follows_dominator(block) ? with_edge(state, guards, dominator, block)
                                               : with_phi_guards(state, guards, block);
}

static void fill_block(State *state, const IrBlock *block, bool to_end) {
  BlockState *known = &state->blocks[block->index];
  ExplainMark mark = explain_mark(state->ctx);
  if (!known->has_start) {
    known->at_start = inherited_guards(state, block);
    mark_provisional(state, &known->has_start);
  }
  if (to_end && !known->has_end) {
    known->at_end = with_assumptions(state, known->at_start, block);
    mark_provisional(state, &known->has_end);
  }
  explain_abandon(state->ctx, mark);
}

const Guard *block_guards(State *state, const IrBlock *block, bool at_end) {
  VECTOR(const IrBlock *) chain = {0};
  for (const IrBlock *above = dominator_to_visit(state, block);
       above && !state->blocks[above->index].has_end; above = dominator_to_visit(state, above))
    VECTOR_PUSH(&state->ctx->scratch, &chain, above);
  while (chain.count)
    fill_block(state, chain.items[--chain.count], true);
  fill_block(state, block, at_end);
  return at_end ? state->blocks[block->index].at_end : state->blocks[block->index].at_start;
}

const Guard *edge_guards(State *state, const IrBlock *from, const IrBlock *to) {
  return with_edge(state, block_guards(state, from, true), from, to);
}

const Guard *entry_guards(State *state, const IrLoop *loop) {
  block_guards(state, dominator_to_visit(state, loop->header), true);
  return inherited_guards(state, loop->header);
}
