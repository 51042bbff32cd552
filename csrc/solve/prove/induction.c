/* What holds on every iteration of a loop. */
#include "solve/gate.h"
#include "solve/prove/knowledge.h"

static const Expr *on_first_iteration(Context *ctx, const Expr *e, const Loop *loop) {
  return expr_at(ctx, e, loop, expr_integer(ctx, 1, 0));
}

/* The test that the previous iteration passed, in terms of this one. */
static const Expr *previous_test(Context *ctx, const Expr *test, const Loop *loop) {
  for (uint32_t i = 0; i < test->count; i++)
    if (!expr_precedes(test->operands[i], loop) &&
        (test->operands[i]->kind != EXPR_REC || test->operands[i]->loop != loop))
      return NULL;
  /* An inequation that holds at first and is tested again says no more than the count. */
  return expr_precedes(test, loop) || test->comparison == CMP_NE
             ? NULL
             : expr_shift(ctx, expr_unconditional(ctx, test), loop, false);
}

static const Expr *varying_side(Context *ctx, const Expr *test, const Loop *loop) {
  return test->kind != EXPR_COMPARE ? condition_constant(ctx, true)
                                    : test->operands[expr_precedes(test->operands[0], loop)];
}

const Guard *guards_by_induction(Context *ctx, Arena *arena, const Loop *loop, const Guard *guards,
                                 const Guard *tests) {
  const Guard *on_entry = loop->facts->on_entry;
  Knowledge *knowledge = knowledge_new(ctx, on_entry);
  for (uint32_t tried = 0; tests && tests != on_entry && !AT_SHARE(ctx, max_cases, 8, tried);
       tests = tests->next) {
    const Expr *invariant = previous_test(ctx, tests->condition, loop);
    if (!invariant)
      continue;
    tried++;
    const Expr *base = on_first_iteration(ctx, invariant, loop);
    /* On the first iteration the test has not run, and is no witness. */
    Point point = {.ctx = ctx};
    point_add(&point, varying_side(ctx, invariant, loop));
    if (base && prove_condition(knowledge, base) &&
        !gate_unmet_need(&point, loop, knowledge, invariant))
      guards = guards_with(ctx, arena, guards, invariant, tests->place);
  }
  return guards;
}

/* Whether `rec comparison bound`, once true, stays true. */
static bool stays_true(Context *ctx, const Expr *rec, Comparison comparison) {
  Sign sign = comparison_sign(comparison);
  if (!expr_is_affine(rec) || comparison_is_equality(comparison) ||
      !(rec_provable_flags(ctx, rec) & flag_of(sign)))
    return false;
  Knowledge *knowledge = knowledge_new(ctx, rec->loop->facts ? rec->loop->facts->on_entry : NULL);
  if (comparison_is_less(comparison))
    return sign == SIGNED && prove_with_constant(knowledge, CMP_SLE, rec->operands[1], 0);
  return sign == UNSIGNED || prove_with_constant(knowledge, CMP_SGE, rec->operands[1], 0);
}

/* A monotone condition changes once at most. It does not change if it is known on the first
 * iteration and stays so, or if the backedge is only taken once it has its final value. */
const Expr *condition_as_invariant(Context *ctx, const Expr *condition, const Loop *loop,
                                   const Guard *guards) {
  if (expr_disposition(ctx, condition, loop) == DISPOSITION_INVARIANT)
    return condition;
  if (condition->kind != EXPR_COMPARE)
    return NULL;
  bool right = expr_precedes(condition->operands[0], loop);
  const Expr *rec = condition->operands[right];
  Comparison comparison = right ? comparison_swap(condition->comparison) : condition->comparison;
  if (rec->kind != EXPR_REC || rec->loop != loop ||
      !expr_precedes(condition->operands[!right], loop))
    return NULL;
  bool ends_true = stays_true(ctx, rec, comparison);
  if (!ends_true && !stays_true(ctx, rec, comparison_negate(comparison)))
    return NULL;
  const Expr *final = ends_true ? condition : condition_not(ctx, condition);
  if (prove_condition(knowledge_new(ctx, guards), final))
    return condition_constant(ctx, ends_true);
  if (loop->facts && prove_condition(knowledge_new(ctx, loop->facts->on_backedge), final))
    return on_first_iteration(ctx, condition, loop);
  return NULL;
}
