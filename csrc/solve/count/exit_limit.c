/* Making and comparing exit limits, and the questions that several methods ask. */
#include "solve/count/exit_limit.h"

ExitLimit limit_never(const Solver *solver) {
  const Expr *no = condition_constant(solver->ctx, false);
  return (ExitLimit){.count = no, .ends_if = no};
}

ExitLimit limit_blocked(const Solver *solver, const Rule *rule, const Expr *subject,
                        const Expr *detail) {
  return (ExitLimit){
      .obstacle = {.rule = rule, .subject = subject, .detail = detail, .place = solver->place}};
}

static int worth(const ExitLimit *limit) {
  bool free = !limit->predicates.count;
  if (limit->count)
    return limit_is_final(limit) ? 6 : 4 + free;
  if (limit->most)
    return 2 + (free && !limit->ends_if);
  return limit->obstacle.rule != NULL;
}

bool is_lower(const Expr *a, const Expr *b) {
  if (a->type.width == b->type.width)
    return int_less(a->value, b->value, UNSIGNED);
  uint32_t left = int_needed_bits(a->value, UNSIGNED);
  uint32_t right = int_needed_bits(b->value, UNSIGNED);
  if (left != right)
    return left < right;
  for (uint32_t bit = left; bit-- > 0;)
    if (int_bit(a->value, bit) != int_bit(b->value, bit))
      return int_bit(b->value, bit);
  return false;
}

bool limit_improve(ExitLimit *best, ExitLimit candidate) {
  bool better =
      worth(&candidate) > worth(best) || (worth(&candidate) == worth(best) && !candidate.count &&
                                          candidate.most && is_lower(candidate.most, best->most));
  Claim obstacle = best->obstacle.rule ? best->obstacle : candidate.obstacle;
  if (better)
    *best = candidate;
  best->obstacle = obstacle;
  return better;
}

bool may_assume(const Solver *solver) {
  *solver->wants_predicates |= !solver->problem->assume;
  return solver->problem->assume;
}

void limit_require(const Solver *solver, ExitLimit *limit, const Expr *condition) {
  condition = simplify(solver->entry, condition);
  if (!expr_is_one(condition))
    limit->ends_if =
        limit->ends_if ? condition_and(solver->ctx, condition, limit->ends_if) : condition;
}

void limit_suppose(const Solver *solver, ExitLimit *limit, const Expr *condition, Claim obstacle) {
  condition = simplify(solver->entry, condition);
  if (expr_is_one(condition))
    return;
  if (!expr_is_zero(condition) && may_assume(solver)) {
    predicates_add(solver->ctx, &limit->predicates, condition);
    return;
  }
  obstacle.place = solver->place;
  obstacle.result = limit->count;
  *limit = (ExitLimit){.obstacle = obstacle};
}

void limit_at_most(const Solver *solver, ExitLimit *limit, Int most) {
  const Expr *constant = expr_constant(solver->ctx, most);
  if (!limit->most || is_lower(constant, limit->most))
    limit->most = constant;
}

const Expr *test_with(const Solver *solver, const Test *test, const Expr *left) {
  return condition_compare(solver->ctx, test->comparison, left, test->right);
}

bool is_counter(const Solver *solver, const Expr *e) {
  return expr_is_affine(e) && e->loop == solver->loop;
}

/* A declared range of vscale promises a power of two. */
bool is_power_of_two_or_zero(const Solver *solver, const Expr *e) {
  Context *ctx = solver->ctx;
  if (expr_is_scaled(e))
    return int_is_power_of_two(e->operands[0]->value) &&
           is_power_of_two_or_zero(solver, e->operands[1]);
  if (e->kind == EXPR_VSCALE)
    return !int_is_zero(ctx->vscale.high);
  if (e->kind == EXPR_SYMBOL && ctx->program)
    e = expr_unfold(ctx, e, NULL);
  if (e->kind == EXPR_POW)
    e = e->operands[0];
  return expr_is_constant(e) && int_is_power_of_two(e->value);
}

bool divides_distance(const Solver *solver, const Expr *stride, const Expr *distance) {
  Context *ctx = solver->ctx;
  Knowledge *entry = solver->entry;
  if (expr_is_one(stride))
    return true;
  if (expr_is_constant(stride) &&
      int_divides(&ctx->scratch, stride->value, known_multiple(entry, distance)))
    return true;
  if (expr_is_constant(stride) && int_is_power_of_two(stride->value))
    return prove_with_constant(entry, CMP_EQ, expr_urem(ctx, distance, stride), 0);
  /* That is where a guard before a rotated loop stands. */
  const Expr *longer = expr_add(ctx, distance, stride, 0);
  return prove_with_constant(entry, CMP_EQ, expr_urem(ctx, distance, stride), 0) ||
         (prove_with_constant(entry, CMP_EQ, expr_urem(ctx, longer, stride), 0) &&
          prove_with_constant(entry, CMP_NE, longer, 0));
}

const Expr *at_least_one(const Solver *solver, const Expr *e) {
  if (prove_with_constant(solver->entry, CMP_NE, e, 0))
    return e;
  return expr_max(solver->ctx, e, expr_like(solver->ctx, e, 1), UNSIGNED);
}

void widen_counts(Context *ctx, const Expr **a, const Expr **b) {
  uint32_t width = (*a)->type.width > (*b)->type.width ? (*a)->type.width : (*b)->type.width;
  *a = expr_resize(ctx, *a, width, UNSIGNED);
  *b = expr_resize(ctx, *b, width, UNSIGNED);
}
