/* The flags that a recurrence takes from its increment. */
#include "analysis/loops/phi.h"
#include "analysis/flags/flags.h"
#include "analysis/loops/loops.h"
#include "analysis/values/values.h"

static const Rule INCREMENT_FLAGS = {
    "flag.increment", "{place} makes poison if it wraps, and the poison is carried round the loop; "
                      "so {subject} has not wrapped wherever it is not poison."};
static const Rule CHECKED_FLAGS = {
    "flag.checked",
    "The loop goes on only where {place} has not overflowed, so {subject} does not wrap."};

static Flags arithmetic_flags(State *state, const IrValue *phi, const IrValue *increment,
                              const Expr *step) {
  Arithmetic arithmetic;
  if (!match_arithmetic(increment, &arithmetic) || arithmetic.opcode == IR_MUL ||
      (arithmetic.left != phi && (arithmetic.right != phi || arithmetic.opcode == IR_SUB)))
    return 0;
  if (arithmetic.opcode == IR_ADD)
    return arithmetic.flags;
  /* Subtracting is adding the negation, unless negating wraps. */

  if (expr_may_be_lowest(state->ctx, step))
    return 0;
  bool falls = expr_is_negative(state->ctx, step);
  return (arithmetic.flags & FLAG_NSW) | (arithmetic.flags & FLAG_NUW && falls ? FLAG_NW : 0);
}

/* The flags that the phi has wherever it is not poison. */
static Flags increment_flags(State *state, const IrValue *phi, const Expr *step) {
  const IrValue *increment = phi_input(phi, true);
  if (!increment || increment->kind != IR_INSTRUCTION)
    return 0;
  if (increment->opcode != IR_GETELEMENTPTR || increment->operands[0] != phi)
    return arithmetic_flags(state, phi, increment, step);
  if ((increment->flags & IR_NUW) ||
      ((increment->flags & IR_NUSW) && expr_is_non_negative(state->ctx, step)))
    return FLAG_NUW;
  return increment->flags & IR_NUSW ? FLAG_NW : 0;
}

/* An increment that only comes round where it has not overflowed. */
static Flags checked_flags(State *state, const IrValue *phi, const Expr *step) {
  const IrValue *increment = phi_input(phi, true);
  const IrValue *call = increment ? overflow_source(increment, 0) : NULL;
  if (!call || call->operands[0] != phi || ir_intrinsic(call) >= IR_UMUL_WITH_OVERFLOW ||
      !is_checked_for_overflow(call))
    return 0;

  if (ir_intrinsic(call) <= IR_SADD_WITH_OVERFLOW)
    return flag_of(ir_intrinsic(call) == IR_SADD_WITH_OVERFLOW ? SIGNED : UNSIGNED);
  if (ir_intrinsic(call) == IR_USUB_WITH_OVERFLOW)
    return expr_is_negative(state->ctx, step) ? FLAG_NW : 0;
  return expr_may_be_lowest(state->ctx, step) ? 0 : FLAG_NSW;
}

static const Expr *add_counter(State *state, const IrLoop *loop, const Expr *rec, Flags flags) {
  ExprList *counters = &state->loops[loop->index].facts.counters;
  rec = establish_flags(state, rec, flags);
  if (expr_is_affine(rec) && (flags & FLAGS_BOTH) &&
      !AT_SHARE(state->ctx, max_cases, 8, counters->count) &&
      list_find(counters->items, counters->count, expr_address(state->ctx, rec)) ==
          counters->count) {
    const Expr *bare = expr_refold(state->ctx, expr_address(state->ctx, rec));
    VECTOR_PUSH(&state->arena, counters,
                expr_with_flags(state->ctx, bare, rec->flags & (flags | FLAG_NW)));
  }
  return rec;
}

/* A join may, since its branch could test what an inner loop has computed. */
static bool may_read_inner_loop(Context *ctx, const IrLoop *loop, const IrValue *value,
                                uint32_t *steps) {
  if (!ir_loop_defines(loop, value))
    return false;
  if (value->opcode == IR_PHI)
    return value->block != loop->header;
  bool reads = value->block->loop != loop || AT_LIMIT(ctx, max_cases, (*steps)++);
  for (uint32_t i = 0; i < value->operand_count && !reads; i++)
    reads = may_read_inner_loop(ctx, loop, ir_replacement(value->operands[i]), steps);
  return reads;
}

/* Where the increment's poison is undefined behaviour. What follows for the present iteration is
 * known on entry to the inner loops, so it must not rest on a step that their flags may have fixed:
 * no count would list those. */
static unsigned undefined_increment(State *state, const IrValue *phi) {
  const IrLoop *loop = phi->block->loop;
  const IrValue *increment = phi_input(phi, true);
  if (!increment || !ir_loop_defines(loop, increment) || increment->block->loop != loop)
    return 0;
  unsigned undefined = slot_of(state, increment)->undefined_if_poison;
  uint32_t steps = 0;
  return loop->children.count && may_read_inner_loop(state->ctx, loop, increment, &steps)
             ? undefined & ~(unsigned)UNDEFINED_IN_ITERATION
             : undefined;
}

static void note_defined_step(State *state, const IrValue *phi, const Expr *rec) {
  ExprList *steps = &state->loops[phi->block->loop->index].facts.steps;
  if (!expr_is_constant(rec->operands[1]) &&
      (undefined_increment(state, phi) & UNDEFINED_IN_ITERATION) &&
      !AT_SHARE(state->ctx, max_cases, 8, steps->count))
    VECTOR_PUSH(&state->arena, steps, rec->operands[1]);
}

/* No flag can say of a falling recurrence that it does not pass zero, so the loop keeps a list. */
static void add_countdown(State *state, const IrLoop *loop, const Expr *rec) {
  ExprList *countdowns = &state->loops[loop->index].facts.countdowns;
  rec = expr_address(state->ctx, rec);
  if (!AT_SHARE(state->ctx, max_cases, 8, countdowns->count) &&
      list_find(countdowns->items, countdowns->count, rec) == countdowns->count)
    VECTOR_PUSH(&state->arena, countdowns, rec);
}

static void note_countdown(State *state, const IrValue *phi, const IrValue *increment,
                           const Expr *rec) {
  const IrLoop *loop = phi->block->loop;
  bool forbids = increment->opcode == IR_GETELEMENTPTR
                     ? increment->flags & IR_NUSW
                     : increment->opcode == IR_SUB && (increment->flags & IR_NUW);
  if (!forbids || increment->operands[0] != phi || increment->block->loop != loop ||
      !expr_is_negative(state->ctx, rec->operands[1]))
    return;
  unsigned undefined = undefined_increment(state, phi);
  if (undefined & UNDEFINED_IN_ITERATION)
    add_countdown(state, loop, rec_next(state->ctx, rec));
  if ((undefined & UNDEFINED_BY_BACKEDGE) ||
      (slot_of(state, phi)->undefined_if_poison & UNDEFINED_IN_ITERATION))
    add_countdown(state, loop, rec);
}

/* No object reaches the end of the address space, so a step within one does not wrap. */
static bool steps_within_object(const State *state, const IrValue *phi, const Expr *step) {
  return ir_is_pointer(phi->type) && !phi->type->address_space && expr_is_constant(step) &&
         !int_is_negative(step->value) &&
         int_clamped(step->value, UINT64_MAX) <= bytes_always_accessed(state, phi);
}

const Expr *with_phi_flags(State *state, const IrValue *phi, const Expr *rec) {
  Context *ctx = state->ctx;
  const IrLoop *loop = phi->block->loop;
  Flags checked = checked_flags(state, phi, rec->operands[1]);
  Flags flags = increment_flags(state, phi, rec->operands[1]);
  note_defined_step(state, phi, rec);
  if (!(flags | checked))
    return rec;
  rec = expr_rebuild(ctx, rec, rec->operands, flags | checked);
  const IrValue *increment = phi_input(phi, true);
  explain_flags(ctx, (Claim){.rule = &INCREMENT_FLAGS, .subject = rec, .place = increment}, flags);
  explain_flags(ctx, (Claim){.rule = &CHECKED_FLAGS, .subject = rec, .place = increment}, checked);
  note_countdown(state, phi, increment, rec);
  unsigned undefined = undefined_increment(state, phi);
  if ((undefined & UNDEFINED_IN_ITERATION) ||
      (flags == FLAG_NUW && steps_within_object(state, phi, rec->operands[1])))
    add_counter(state, loop, expr_with_flags(ctx, rec_next(ctx, rec), flags), flags);
  if (checked || (undefined & UNDEFINED_BY_BACKEDGE) ||
      (slot_of(state, phi)->undefined_if_poison & UNDEFINED_IN_ITERATION))
    rec = add_counter(state, loop, rec, checked ? checked : rec->flags);
  return rec;
}

/* What is proved of the bare form, without help from this value's own flags, holds of its twins. */
const Expr *with_proved_flags(State *state, const Expr *rec) {
  Context *ctx = state->ctx;
  const Expr *bare = expr_refresh(ctx, rec->canonical);
  Flags flags = rec_provable_flags(ctx, bare);
  establish_flags(state, bare, flags);
  rec = expr_refresh(ctx, rec);
  bool knows_more = (rec->flags & ~flags) || (rec->operands[0] != bare->operands[0] &&
                                              (rec->operands[0]->traits & HAS_RECURRENCE));
  return expr_rebuild(ctx, rec, rec->operands,
                      knows_more ? rec_provable_flags(ctx, rec) : rec_flags_by_range(ctx, rec));
}

const Expr *with_increment_flags(State *state, const IrValue *value, const Expr *e) {
  Context *ctx = state->ctx;
  if (!expr_is_affine(e) || value->opcode == IR_PHI)
    return e;
  for (uint32_t i = 0; i < value->operand_count && i < 2; i++) {
    const IrValue *phi = value->operands[i];
    if (phi->kind != IR_INSTRUCTION || !is_header_phi(phi) || phi_input(phi, true) != value ||
        e->loop != loop_of(state, phi->block->loop) || !expr_is_affine(value_expr(state, phi)))
      continue;
    Flags flags = increment_flags(state, phi, e->operands[1]);
    explain_flags(ctx, (Claim){.rule = &INCREMENT_FLAGS, .subject = e, .place = value}, flags);
    e = expr_with_flags(ctx, e, flags);
    return expr_rebuild(ctx, e, e->operands, e->flags);
  }
  return e;
}
