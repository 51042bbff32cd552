/* Values to expressions, operands first, from a work list. */
#include "analysis/flags/flags.h"
#include "analysis/loops/phi.h"
#include "analysis/memory/memory.h"
#include "analysis/values/values.h"

enum { SHORT_CHAIN = 32 };

static const Rule COMPUTED = {"value.operation", "{place} computes {result}."};
static const Rule OPAQUE = {"value.opaque",
                            "No formula here describes {place}, so it stands for itself."};
static const Rule TOO_LARGE = {
    "limit.max_value_size", "The formula for {place} is larger than max_value_size, so it stands "
                            "for itself."};

void set_value(State *state, const IrValue *value, const Expr *e) {
  Slot *slot = slot_of(state, value);
  slot->expr = e;
  mark_provisional(state, &slot->evaluated);
}

/* Whether its operands' expressions are needed for its own. */
static bool looks_at_operands(const IrValue *value) {
  if (value->opcode == IR_PHI)
    return !is_header_phi(value);
  if (ir_is_call(value))
    return ir_intrinsic(value) > IR_OTHER_INTRINSIC || ir_returned_argument(value);
  return ir_is_integer_binary(value) || ir_is_cast(value) || value->opcode == IR_ICMP ||
         value->opcode == IR_SELECT || value->opcode == IR_GETELEMENTPTR ||
         value->opcode == IR_EXTRACTVALUE;
}

static bool is_pending(const State *state, const IrValue *value) {
  if (value->kind != IR_INSTRUCTION || !value->block->reachable)
    return false;
  const Slot *slot = slot_of(state, value);
  return !slot->evaluated && !slot->visiting;
}

static const Expr *header_phi_expr(State *state, const IrValue *phi) {
  const IrLoop *loop = phi->block->loop;
  /* Inside a loop whose own phis are still unknown, an inner one could only come out as varying. */
  if (state->solving || is_too_deep(state))
    return NULL;
  build_recurrences(state, loop);
  return slot_of(state, phi)->expr;
}

static void evaluate_one(State *state, const IrValue *value) {
  Context *ctx = state->ctx;
  Slot *slot = slot_of(state, value);
  const Expr *e = NULL;
  ExplainMark mark = explain_mark(ctx);
  host_poll(ctx->arena.host);
  if (analysis_models(value->type)) {
    LimitSet reached = ctx->reached;
    ctx->reached = 0;
    slot->use_flags = 0;
    e = replaced_read_expr(state, value);
    if (!e)
      e = is_header_phi(value) ? header_phi_expr(state, value) : operation_expr(state, value);
    if (!e)
      explain_limits(ctx, ctx->reached);
    ctx->reached |= reached;
    if (slot->evaluated)
      return;
    const Rule *rule = !e                                           ? &OPAQUE
                       : AT_LIMIT(ctx, max_value_size, e->size - 1) ? &TOO_LARGE
                                                                    : &COMPUTED;
    e = rule == &COMPUTED ? with_increment_flags(state, value, e) : value_symbol(state, value);
    slot->derivation = explain(ctx, mark, (Claim){.rule = rule, .result = e, .place = value});
    explain_abandon(ctx, mark);
  }
  set_value(state, value, e);
}

typedef VECTOR(const IrValue *) Pending;

static bool push_operands(State *state, const IrValue *value, Pending *pending) {
  uint32_t before = pending->count;
  uint32_t count = looks_at_operands(value) ? value->operand_count : 0;
  for (uint32_t i = 0; i < count; i++) {
    const IrValue *operand = value->operands[i];
    /* A later operand comes round an irreducible cycle. */
    if (is_pending(state, operand) &&
        slot_of(state, operand)->position <= slot_of(state, value)->position)
      VECTOR_PUSH(&state->ctx->scratch, pending, operand);
  }
  return pending->count > before;
}

static void evaluate_ready(State *state, const IrValue *value) {
  Slot *slot = slot_of(state, value);
  slot->visiting = true;
  evaluate_one(state, value);
  slot->visiting = false;
}

static void evaluate(State *state, const IrValue *root) {
  const IrValue *stack[SHORT_CHAIN];
  Pending pending = {stack, 0, SHORT_CHAIN};
  VECTOR_PUSH(&state->ctx->scratch, &pending, root);
  state->depth++;
  while (pending.count) {
    const IrValue *value = pending.items[pending.count - 1];
    bool evaluated = slot_of(state, value)->evaluated;
    if (!evaluated && push_operands(state, value, &pending))
      continue;
    pending.count--;
    if (!evaluated)
      evaluate_ready(state, value);
  }
  state->depth--;
}

void evaluate_in_turn(State *state, const IrValue *value) {
  if (slot_of(state, value)->evaluated)
    return;
  state->depth++;
  evaluate_ready(state, value);
  state->depth--;
}

static const Expr *constant_expr(State *state, const IrValue *value) {
  if (value->kind == IR_INTEGER)
    return expr_constant(state->ctx, value->integer);
  const Expr *e = map_get(&state->constant_exprs, value);
  if (e)
    return e;
  const IrGlobal *global = value->kind == IR_GLOBAL ? value->global : NULL;
  if (value->kind == IR_EXPRESSION)
    e = operation_expr(state, value);
  else if (global && global->kind == IR_ALIAS && !global->interposable &&
           global->initializer->kind == IR_GLOBAL && global->initializer->global->kind != IR_ALIAS)
    e = value_symbol(state, global->initializer);
  e = e ? e : value_symbol(state, value);
  state->has_undef |= may_hold_undef(state, value);
  map_put(&state->arena, &state->constant_exprs, value, e);
  return e;
}

/* A reanalysis must read its own copy of the value, which lacks the flags, whichever one it is
 * given. */
static const Expr *local_expr(State *state, const IrValue *value) {
  if (is_pending(state, value) && !is_too_deep(state))
    evaluate(state, own_value(state, value));
  const Slot *slot = slot_of(state, value);
  return slot->evaluated ? expr_refresh(state->ctx, slot->expr)
                         : value_symbol(state, own_value(state, value));
}

const Expr *value_expr(State *state, const IrValue *value) {
  const Expr *e = ir_is_local(value) ? local_expr(state, value) : constant_expr(state, value);
  state->undef_readings += e && e->traits & HAS_UNDEFINED;
  return e;
}

const Expr *value_use(State *state, const IrValue *value) {
  const Expr *e = value_expr(state, value);
  return value->kind == IR_INSTRUCTION
             ? expr_with_use_flags(state->ctx, e, slot_of(state, value)->use_flags)
             : e;
}
