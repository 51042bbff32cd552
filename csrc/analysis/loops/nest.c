/* Nests: what an inner loop leaves behind is the step of a phi in the loop around it. */
#include "analysis/guards/guards.h"
#include "analysis/loops/loops.h"
#include "analysis/loops/phi.h"
#include "analysis/loops/update.h"
#include "analysis/transaction.h"
#include "analysis/values/values.h"
#include "solve/gate.h"
#include "solve/prove/polynomial.h"
#include "solve/recurrence/progression.h"

static const Rule NEVER_FALLS = {
    "flag.monotonic", "No update of {place} lowers it or wraps, so {subject} does not wrap."};
static const Rule GUARDED_LOOP = {
    "phi.guarded-loop", "The loop before {place} adds {detail} to {subject}, and that amount is "
                        "zero where the loop is skipped."};

/* Lists the inner loops that the phi's next value passes through. Returns false where there is
 * none, or where the value also comes from memory or from a call, so that it has no formula anyway.
 */
static bool passes_through_inner_loops(State *state, const IrValue *phi, Map *inner) {
  Context *ctx = state->ctx;
  const IrLoop *loop = phi->block->loop;
  VECTOR(const IrValue *) pending = {0};
  Map seen = {0};
  bool any = false;
  VECTOR_PUSH(&ctx->scratch, &pending, phi);
  while (pending.count) {
    const IrValue *value = pending.items[--pending.count];
    if (value->opcode == IR_LOAD || (ir_is_call(value) && !ir_intrinsic(value)))
      return false;
    for (const IrLoop *around = value->block->loop; inner && around != loop;
         around = around->parent)
      map_put(&ctx->scratch, inner, around, around);
    any |= value->block->loop != loop;
    for (uint32_t i = 0; i < value->operand_count; i++) {
      const IrValue *operand = value->operands[i];
      if (!ir_loop_defines(loop, operand) || map_get(&seen, operand) ||
          (operand->opcode == IR_PHI && operand->block == loop->header))
        continue;
      if (AT_LIMIT(ctx, max_cases, seen.count))
        return false;
      map_put(&ctx->scratch, &seen, operand, operand);
      VECTOR_PUSH(&ctx->scratch, &pending, operand);
    }
  }
  return any;
}

/* Each level analyses the one inside it again, so the work is exponential in the nest's height. */
static bool is_too_high(Context *ctx, const IrLoop *loop) {
  if (AT_LIMIT(ctx, max_cases, loop->size))
    return true;
  for (uint32_t i = 1; i < loop->size; i++)
    if (AT_SHARE(ctx, max_search_depth, 3, loop->preorder[i]->depth - loop->depth))
      return true;
  return false;
}

static bool is_nested(State *state, const Variable *variable, Map *inner) {
  const IrValue *phi = variable->symbol->symbol->origin;
  return !variable->closed_form && phi_input(phi, true) &&
         passes_through_inner_loops(state, phi, NULL) &&
         (!inner || passes_through_inner_loops(state, phi, inner));
}

bool has_nested_variable(State *state, const IrLoop *loop) {
  const LoopFacts *facts = &state->loops[loop->index].facts;
  for (uint32_t i = 0; state->extended && loop->children.count && i < facts->variables.count; i++)
    if (is_nested(state, &facts->variables.items[i], NULL))
      return !is_too_high(state->ctx, loop);
  return false;
}

/* A definition may hold an inner recurrence, whose start may have a definition in turn. */
static const Expr *after_inner_loops(Context *ctx, const Expr *e, const Loop *loop) {
  for (uint32_t round = 0; !AT_LIMIT(ctx, max_rec_depth, round); round++) {
    const Expr *outside = expr_unfold(ctx, expr_at_scope_defined(ctx, e, loop), loop);
    if (outside == e)
      break;
    e = outside;
  }
  return e;
}

static bool resolve(State *state, const IrLoop *origin, Variable *variable) {
  Context *ctx = state->ctx;
  const Loop *loop = loop_of(state, origin);
  const Expr *next = value_expr(state, phi_input(variable->symbol->symbol->origin, true));
  next = after_inner_loops(ctx, next, loop);
  if (!has_only_known_values(ctx, next, loop, true))
    return false;
  const Expr *gain = gain_of(ctx, variable, next);
  Knowledge *going_on = knowledge_new(ctx, loop->facts->on_backedge);
  variable->next = gain ? expr_add(ctx, variable->symbol, simplify_to_polynomial(going_on, gain), 0)
                        : simplify_to_polynomial(going_on, next);
  return true;
}

bool resolve_nested_variables(State *state, const IrLoop *loop) {
  LoopFacts *facts = &state->loops[loop->index].facts;
  ExplainMark mark = explain_mark(state->ctx);
  Map inner = {0};
  bool *nested = ARENA_ARRAY(&state->ctx->scratch, bool, facts->variables.count);
  for (uint32_t i = 0; i < facts->variables.count; i++)
    nested[i] = is_nested(state, &facts->variables.items[i], &inner);
  state->depth++;
  for (uint32_t i = 1; i < loop->size; i++)
    if (map_get(&inner, loop->preorder[i]))
      analyse_loop(state, loop->preorder[i]);
  state->depth--;
  bool any = false;
  for (uint32_t i = 0; i < facts->variables.count; i++)
    any |= nested[i] && resolve(state, loop, &facts->variables.items[i]);
  explain_abandon(state->ctx, mark);
  return any;
}

/* A value that never falls, and gains a step that is not negative, has not wrapped. */
const Expr *with_nested_flags(State *state, const IrValue *phi, const Expr *rec) {
  Context *ctx = state->ctx;
  if (!state->extended || !phi->block->loop->children.count || !expr_is_affine(rec) ||
      rec->loop != loop_of(state, phi->block->loop))
    return rec;
  Monotonicity monotonicity = monotonicity_of(state, phi);
  Sign sign = comparison_sign(monotonicity.comparison);
  bool rises = monotonicity.known && comparison_is_greater(monotonicity.comparison) &&
               (sign == UNSIGNED || expr_is_non_negative(ctx, rec->operands[1]));
  if (!rises)
    return rec;
  explain_flags(ctx, (Claim){.rule = &NEVER_FALLS, .subject = rec, .place = phi}, flag_of(sign));
  return expr_rebuild(ctx, rec, rec->operands, rec->flags | flag_of(sign));
}

/* A triangle's inner loop is skipped on the outer one's first iteration alone. A polynomial's value
 * depends on as many more bits of the iteration as its degree is. */
static bool is_zero_under(Knowledge *knowledge, const Expr *e) {
  Context *ctx = knowledge->store.ctx;
  uint32_t width = e->type.width + e->count;
  if (e->kind == EXPR_REC && e->count > 2 && width <= INT_WIDTH_LIMIT &&
      prove_with_constant(knowledge, CMP_EQ, expr_iteration(ctx, e->loop, width), 0))
    e = e->operands[0];
  return prove_with_constant(knowledge, CMP_EQ, simplify(knowledge, e), 0);
}

/* What a loop behind the guard gains, restated so that it is zero where the guard fails; or null.
 * Behind `low < high`, `high` is max(high, low) and `low` is min(low, high). */
static const Expr *gain_or_zero(Knowledge *skipping, const Expr *guard, const Expr *gain) {
  Context *ctx = skipping->store.ctx;
  if (is_zero_under(skipping, gain))
    return gain;
  if (guard->kind != EXPR_COMPARE || comparison_is_equality(guard->comparison))
    return NULL;
  Sign sign = comparison_sign(guard->comparison);
  bool less = comparison_is_less(guard->comparison);
  const Expr *low = guard->operands[!less];
  const Expr *high = guard->operands[less];
  if (!comparison_is_strict(guard->comparison) && expr_is_constant(low))
    low = expr_offset(ctx, low, -1);
  const Expr *candidates[] = {
      expr_is_constant(high) ? NULL : expr_replace(ctx, gain, high, expr_max(ctx, high, low, sign)),
      expr_is_constant(low) ? NULL : expr_replace(ctx, gain, low, expr_min(ctx, low, high, sign))};
  for (size_t i = 0; i < COUNT_OF(candidates); i++)
    if (candidates[i] && candidates[i] != gain && is_zero_under(skipping, candidates[i]) &&
        prove_condition(knowledge_with(knowledge_new(ctx, NULL), guard),
                        condition_compare(ctx, comparison_with_sign(CMP_ULE, sign), low, high)))
      return candidates[i];
  return NULL;
}

const Expr *join_after_guarded_loop(State *state, const IrValue *phi) {
  Context *ctx = state->ctx;
  Selection selection;
  if (!state->extended || state->solving || !match_selection(phi, &selection))
    return NULL;
  const Expr *sides[] = {value_expr(state, selection.otherwise), value_expr(state, selection.then)};
  bool runs_if = !is_available_at(state, sides[true], phi->block);
  const Loop *scope = loop_of(state, phi->block->loop);
  const Expr *after = expr_at_scope_defined(ctx, sides[runs_if], scope);
  if (after == sides[runs_if] || !is_available_at(state, sides[!runs_if], phi->block) ||
      !is_available_at(state, after, phi->block) || AT_SHARE(ctx, max_value_size, 4, after->size))
    return NULL;
  /* Neither side's conditional flags have a witness where the other side is taken. */
  const Expr *before = expr_unconditional(ctx, expr_at_scope_defined(ctx, sides[!runs_if], scope));
  after = expr_unconditional(ctx, after);
  if (phi->type->kind == IR_TYPE_POINTER && expr_pointer_base(after) != expr_pointer_base(before))
    return NULL;
  const Expr *test = expr_unconditional(ctx, value_condition(state, selection.condition, NULL));
  const Expr *guard = runs_if ? test : condition_not(ctx, test);
  Knowledge *at_fork = knowledge_new(ctx, block_guards(state, phi->block->dominator, true));
  const Expr *gain =
      simplify_to_polynomial(knowledge_with(at_fork, guard), expr_sub(ctx, after, before, 0));
  gain = gain_or_zero(knowledge_with(at_fork, condition_not(ctx, guard)), guard,
                      expr_unconditional(ctx, gain));
  const Expr *e = gain ? expr_add(ctx, before, gain, 0) : NULL;
  /* The phi has read the test, and one side. */
  for (int runs = 0; runs < 2 && e; runs++) {
    Point point = {.ctx = ctx};
    point_add(&point, test);
    point_add(&point, runs ? after : before);
    e = gate_admit(&point, scope, at_fork, e);
  }
  if (!e)
    return NULL;
  explain_fact(ctx, (Claim){&GUARDED_LOOP, before, e, gain, phi});
  return e;
}
