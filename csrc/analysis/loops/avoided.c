/* In `if (checked && a[i] < 0) break`, the exit is not taken unless `checked` is set. So the other
 * exits give the count of the version that unswitching would make for the other case. */
#include "analysis/loops/avoided.h"

#include "analysis/guards/guards.h"

/* An invariant condition that implies this one, or null. It is safe to evaluate before the loop. */
static const Expr *invariant_reason(State *state, const IrLoop *loop, const Expr *condition) {
  Context *ctx = state->ctx;
  if (!condition || condition->traits & HAS_UNDEFINED)
    return NULL;
  if (expr_precedes(condition, loop_of(state, loop))) {
    condition = expr_total(ctx, expr_refold(ctx, condition));
    Knowledge *entry = knowledge_new(ctx, state->loops[loop->index].problem.guards);
    return prove_condition(entry, condition_not(ctx, condition)) ? NULL : condition;
  }
  const Expr *reason = NULL;
  bool is_any = condition->kind == EXPR_ANY || condition->kind == EXPR_ANY_SEQ;
  for (uint32_t i = 0; is_any && !reason && i < condition->count; i++)
    reason = invariant_reason(state, loop, condition->operands[i]);
  return reason;
}

/* Under which the one branch to the block goes elsewhere, or null. */
static const Expr *passing_by(State *state, const IrLoop *loop, const IrBlock *block) {
  const IrBlock *from = block->dominator;
  const IrValue *branch = ir_terminator(from);
  if (block->predecessors.count != 1 || from->loop != loop || branch->opcode != IR_BR ||
      !branch->operand_count)
    return NULL;
  bool if_true = from->successors.items[0] == block;
  if (!ir_loop_contains_block(loop, from->successors.items[if_true]))
    return NULL;
  const Expr *test = value_condition(state, branch->operands[0], loop);
  return if_true ? condition_not(state->ctx, test) : test;
}

/* Looks at the exit's own test, and then at the branches that lead to it. An exit in an inner loop
 * is left alone, since its reason would be that the inner loop does not run. */
static const Expr *reason_to_stay(State *state, const IrLoop *loop, const IrBlock *block) {
  Context *ctx = state->ctx;
  if (block->loop != loop)
    return NULL;
  const Expr *reason = invariant_reason(state, loop, staying_condition(state, block, block, loop));
  for (uint32_t steps = 0; !reason && !dominates_latches(loop, block); block = block->dominator) {
    if (block->loop != loop || AT_LIMIT(ctx, max_search_depth, steps++))
      return NULL;
    reason = invariant_reason(state, loop, passing_by(state, loop, block));
  }
  return reason;
}

bool avoid_exits(State *state, const IrLoop *loop, Exit *exits, ExprList *conditions) {
  Context *ctx = state->ctx;
  const Count *known = state->loops[loop->index].counts[true].exits;
  uint32_t before = conditions->count;
  for (uint32_t i = 0; i < loop->exiting.count && !loop->irreducible; i++) {
    bool is_open = !known[i].exact && !known[i].never;
    const Expr *reason = is_open ? reason_to_stay(state, loop, loop->exiting.items[i]) : NULL;
    if (!reason)
      continue;
    if (AT_LIMIT(ctx, max_cases, conditions->count - before))
      break;
    list_push(ctx, conditions, reason);
    exits[i] = (Exit){.stay = condition_constant(ctx, true), .place = exits[i].place};
  }
  return conditions->count > before;
}
