/* The ranges of phis that stay opaque, and the guards that phis give. */
#include "analysis/flags/flags.h"
#include "analysis/loops/phi.h"
#include "analysis/loops/update.h"
#include "analysis/values/bits.h"
#include "analysis/values/values.h"

bool stays_opaque(const State *state, const IrValue *phi) {
  const Slot *slot = slot_of(state, phi);
  return analysis_models(phi->type) && (!slot->evaluated || (slot->expr->kind == EXPR_SYMBOL &&
                                                             slot->expr->symbol->origin == phi));
}

static bool is_listed(const IrValue *const *values, uint32_t count, const IrValue *value) {
  for (uint32_t i = 0; i < count; i++)
    if (values[i] == value)
      return true;
  return false;
}

uint32_t phi_sources(const IrValue *phi, const IrValue *sources[MOST_PHI_SOURCES]) {
  const IrValue *web[MOST_PHI_SOURCES] = {phi};
  uint32_t counts[2] = {0, 1};
  for (uint32_t i = 0; i < counts[true]; i++) {
    for (uint32_t j = 0; j < web[i]->operand_count; j++) {
      const IrValue *input = web[i]->operands[j];
      bool is_phi = input->opcode == IR_PHI;
      const IrValue **list = is_phi ? web : sources;
      if (j >= MOST_PHI_SOURCES || counts[is_phi] == MOST_PHI_SOURCES)
        return 0;
      if (input->kind != IR_POISON && !is_listed(list, counts[is_phi], input))
        list[counts[is_phi]++] = input;
    }
  }
  return counts[false];
}

/* Takes a value's ranges in, and returns whether anything is still known. The signed range is
 * joined in the `preferred` reading. */
static bool widen(State *state, Range ranges[2], const IrValue *value, Sign preferred) {
  Arena *arena = &state->ctx->scratch;
  const Range *own = expr_bounds(state->ctx, value_expr(state, value))->range;
  ranges[UNSIGNED] = range_union(arena, ranges[UNSIGNED], own[UNSIGNED], UNSIGNED);
  ranges[SIGNED] = range_union(arena, ranges[SIGNED], own[SIGNED], preferred);
  return !range_is_full(ranges[UNSIGNED]) || !range_is_full(ranges[SIGNED]);
}

bool narrow_by_sources(State *state, const IrValue *phi) {
  Context *ctx = state->ctx;
  const IrValue *sources[MOST_PHI_SOURCES];
  uint32_t count = stays_opaque(state, phi) ? phi_sources(phi, sources) : 0;
  Range empty = range_empty(&ctx->scratch, count ? analysis_type(phi->type).width : 1);
  Range ranges[2] = {empty, empty};
  for (uint32_t i = 0; i < count; i++) {
    if (!widen(state, ranges, sources[i], SIGNED))
      return false;
  }
  return count && narrow_symbol(state, phi, ranges);
}

/* It is one of its inputs. */
bool narrow_phi(State *state, const IrValue *phi) {
  Context *ctx = state->ctx;
  if (!stays_opaque(state, phi))
    return false;
  Range empty = range_empty(&ctx->scratch, analysis_type(phi->type).width);
  Range ranges[2] = {empty, empty};
  /* Those from before first: they are evaluated already, and often say that there is no hope. */
  for (int later = 0; later < 2; later++) {
    for (uint32_t i = 0; i < phi->operand_count; i++) {
      const IrValue *input = phi->operands[i];
      const IrBlock *from = phi->incoming[i];
      if (!from->reachable || input == phi || input->kind == IR_POISON ||
          (from->order >= phi->block->order) != later)
        continue;
      if (later && !is_header_phi(phi))
        return false;
      if (!widen(state, ranges, input, UNSIGNED))
        return false;
    }
  }
  return narrow_symbol(state, phi, ranges);
}

/* A value that is shifted on each of at most `most` iterations lies between its start and that
 * start shifted by the greatest total. */
static Range shifted_range(State *state, const IrValue *shift, Range start, Int most) {
  Arena *arena = &state->ctx->scratch;
  uint32_t width = start.low.width;
  uint64_t each =
      int_clamped(bits_max(arena, value_bits(state, shift->operands[1]).bits, UNSIGNED), width);
  uint64_t total = each * int_clamped(most, width);
  Range amounts = range_closed(arena, int_from(arena, width, 0),
                               int_from(arena, width, total < width ? total : width - 1));
  if (shift->opcode == IR_SHL)
    return total <= int_leading_zeros(range_max(arena, start, UNSIGNED)) && total < width
               ? range_shift_left(arena, start, amounts)
               : range_full(arena, width);
  Range range =
      range_shift_right(arena, start, amounts, shift->opcode == IR_ASHR ? SIGNED : UNSIGNED);
  return total < width || shift->opcode == IR_ASHR ? range
                                                   : range_allowed_by(arena, CMP_ULE, start);
}

static void narrow_shifted(State *state, const Loop *loop, const Variable *variable) {
  Context *ctx = state->ctx;
  const IrValue *phi = variable->symbol->symbol->origin;
  const IrValue *shift = phi_input(phi, true);
  if (!shift || shift->opcode < IR_SHL || shift->opcode > IR_ASHR || shift->operands[0] != phi)
    return;
  Int most = loop->constant_max ? loop->constant_max->value
                                : int_highest(&ctx->scratch, INT_WORD_BITS, UNSIGNED);
  Range start = expr_range(ctx, variable->start, shift->opcode == IR_ASHR ? SIGNED : UNSIGNED);
  Range range = shifted_range(state, shift, start, most);
  narrow_symbol(state, phi, (Range[]){range, range});
}

/* A value that gains between 0 and g on each iteration stays between its start and the counter that
 * gains g every time, as long as that does not wrap. */
static const Guard *behind_counter(State *state, const Loop *loop, const Variable *variable,
                                   Range gain, const Guard *guards) {
  Context *ctx = state->ctx;
  Int most = range_max(&ctx->scratch, gain, SIGNED);
  if (int_is_negative(range_min(&ctx->scratch, gain, SIGNED)) || int_is_zero(most))
    return guards;
  /* No test shows the variable not to be poison. The guard then says nothing false of others as
   * long as the variable could be its start, whatever flags that start has broken. */
  const Expr *start = variable->start;
  if (expr_has_conditional_flag(ctx, start))
    return guards;
  Knowledge *entry = knowledge_new(ctx, loop->facts->on_entry);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if (!range_includes(expr_range(ctx, variable->symbol, sign), expr_range(ctx, start, sign)) &&
        !range_includes(expr_range(ctx, variable->symbol, sign), known_range(entry, start, sign)))
      return guards;
  const Expr *counter = expr_affine(ctx, start, expr_constant(ctx, most), loop, 0);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    if (!ctx->facts->stays_in_range(ctx, counter, sign, false))
      continue;
    Comparison at_most = comparison_with_sign(CMP_ULE, sign);
    const Expr *between =
        condition_and(ctx, condition_compare(ctx, at_most, start, variable->symbol),
                      condition_compare(ctx, at_most, variable->symbol, counter));
    guards = guards_with(ctx, &state->arena, guards, between, variable->symbol->symbol->origin);
  }
  return guards;
}

/* A value that only rises is at least its start, and one that only falls at most. */
static bool narrow_monotonic(State *state, const Variable *variable, bool quick) {
  Context *ctx = state->ctx;
  const IrValue *phi = variable->symbol->symbol->origin;
  const IrValue *next = phi_input(phi, true);
  if (!state->extended || !next || !stays_opaque(state, phi) || ir_is_pointer(phi->type) ||
      !chain_holds(&(Chain){.state = state, .phi = phi}, next))
    return false;
  Knowledge *entry = knowledge_new(ctx, variable->symbol->symbol->loop->facts->on_entry);
  bool changed = false;
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    Range start =
        quick ? expr_range(ctx, variable->start, sign) : known_range(entry, variable->start, sign);
    Monotonicity monotonicity =
        range_is_full(start) ? (Monotonicity){0} : monotonicity_in(state, phi, sign, quick);
    if (!monotonicity.known)
      continue;
    Comparison weak = comparison_is_less(monotonicity.comparison) ? CMP_ULE : CMP_UGE;
    Range range = range_allowed_by(&ctx->scratch, comparison_with_sign(weak, sign), start);
    changed |= narrow_symbol(state, phi, (Range[]){range, range});
  }
  return changed;
}

bool narrow_tested_variables(State *state, const IrLoop *origin, const Expr *stay) {
  const LoopFacts *facts = loop_of(state, origin)->facts;
  bool changed = false;
  for (uint32_t i = 0;
       state->extended && i < facts->variables.count && !AT_LIMIT(state->ctx, max_cases, i); i++)
    if (expr_contains(state->ctx, stay, facts->variables.items[i].symbol))
      changed |= narrow_monotonic(state, &facts->variables.items[i], false);
  return changed;
}

const Guard *narrow_variables(State *state, const IrLoop *origin, const Guard *guards) {
  Context *ctx = state->ctx;
  const Loop *loop = loop_of(state, origin);
  for (uint32_t i = 0; i < loop->facts->variables.count; i++) {
    const Variable *variable = &loop->facts->variables.items[i];
    const IrValue *phi = variable->symbol->symbol->origin;
    narrow_shifted(state, loop, variable);
    narrow_monotonic(state, variable, true);
    if (variable->closed_form)
      narrow_symbol(state, phi, ctx->facts->bounds(ctx, variable->closed_form)->range);
    const Bounds *gain = loop->constant_max ? variable_gain(ctx, loop, variable) : NULL;
    if (!gain)
      continue;
    Range ranges[2];
    for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
      ranges[sign] = range_after_steps(ctx, ctx->facts->bounds(ctx, variable->start), gain,
                                       loop->constant_max->value, sign);
    narrow_symbol(state, phi, ranges);
    guards = behind_counter(state, loop, variable, gain->range[SIGNED], guards);
  }
  for (uint32_t i = 0; i < origin->header->phi_count; i++)
    narrow_phi(state, origin->header->instructions.items[i]);
  return guards;
}

/* A phi that the first iteration is sure to test vouches for its start. So where that is
 * `n - 1` with a flag, it lies below `n`. */
const Guard *with_tested_starts(State *state, const IrLoop *loop, const Guard *guards) {
  Context *ctx = state->ctx;
  for (uint32_t i = 0; state->extended && i < loop->header->phi_count; i++) {
    const IrValue *phi = loop->header->instructions.items[i];
    const IrValue *input = slot_of(state, phi)->undefined_if_poison & UNDEFINED_IN_ITERATION
                               ? phi_input(phi, false)
                               : NULL;
    const Expr *start = input && ir_is_held_integer(phi->type) ? value_use(state, input) : NULL;
    if (!start || !expr_is_offset(start) || !(start->use_flags & ~start->flags & FLAG_NSW))
      continue;
    Int offset = start->operands[0]->value;
    Arena *arena = &ctx->scratch;
    bool falls = int_is_negative(offset);
    Int end =
        int_sub(arena, (falls ? int_lowest : int_highest)(arena, offset.width, SIGNED), offset);
    const Expr *fits = condition_compare(ctx, falls ? CMP_SGE : CMP_SLE, start->operands[1],
                                         expr_constant(ctx, end));
    guards = guards_with(ctx, &state->arena, guards, fits, input);
  }
  return guards;
}
