/* A square that rises to a bound. */
#include "solve/count/exit_limit.h"

static const Rule SQUARE_MAY_WRAP = {
    "unknown.square-wraps", "The square {subject} may wrap before it passes its bound. If {detail} "
                            "it does not, and the count is {result}."};

/* The counter a + d k, with a >= 0 and d > 0, whose square is {a^2,+,2ad+d^2,+,2d^2}; or null. */
static const Expr *root_of(const Solver *solver, const Expr *rec) {
  Context *ctx = solver->ctx;
  if (rec->kind != EXPR_REC || rec->loop != solver->loop || rec->count != 3)
    return NULL;
  for (uint32_t i = 0; i <= 2; i += 2)
    if (!expr_is_constant(rec->operands[i]) || int_is_negative(rec->operands[i]->value))
      return NULL;
  const Expr *half = expr_udiv(ctx, rec->operands[2], expr_offset(ctx, expr_like(ctx, rec, 1), 1));
  const Expr *counter = expr_affine(ctx, expr_bit_function(ctx, EXPR_ISQRT, rec->operands[0]),
                                    expr_bit_function(ctx, EXPR_ISQRT, half), rec->loop, 0);
  return expr_is_affine(counter) && expr_same(expr_mul(ctx, counter, counter, 0), rec) ? counter
                                                                                       : NULL;
}

/* The counter's steps up to a value that is at least its start. */
static Int steps_within(Arena *arena, const Expr *counter, Int value) {
  return int_div(arena, int_sub(arena, value, counter->operands[0]->value),
                 counter->operands[1]->value, UNSIGNED);
}

/* A flag speaks of adding the step, which may have wrapped itself. So it shows the square's
 * overflow only if the step from the largest root r, d (2 r + d), fits the type. */
static bool last_step_fits(Arena *arena, Int largest, Int step, Sign sign) {
  uint32_t wide = 2 * step.width + 2;
  Int highest = int_resize(arena, int_highest(arena, step.width, sign), wide, UNSIGNED);
  largest = int_resize(arena, largest, wide, UNSIGNED);
  step = int_resize(arena, step, wide, UNSIGNED);
  Int last = int_mul(arena, step, int_add(arena, int_add(arena, largest, largest), step));
  return !int_less(highest, last, UNSIGNED);
}

/* (a + d k)^2 <= n fails first where a + d k passes isqrt(n). */
ExitLimit count_square(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  Arena *arena = &ctx->scratch;
  const Expr *counter = comparison_is_less(test->comparison) ? root_of(solver, test->left) : NULL;
  const Expr *root = counter ? counter->operands[0] : NULL;
  if (!root || expr_is_constant(test->right) || !expr_precedes(test->right, solver->loop))
    return (ExitLimit){0};
  Sign sign = comparison_sign(test->comparison);
  uint32_t width = root->type.width;
  const Expr *zero = expr_integer(ctx, width, 0);
  const Expr *last =
      expr_offset(ctx, test->right, -(int64_t)comparison_is_strict(test->comparison));
  const Expr *step = counter->operands[1];
  const Expr *beyond = expr_add(ctx, expr_bit_function(ctx, EXPR_ISQRT, last), step, 0);
  const Expr *count = expr_udiv(ctx, expr_sub(ctx, beyond, root, 0), step);
  /* Just short of the first square the formula gives zero by itself. */
  const Expr *previous = expr_offset(ctx, root, -1);
  if (expr_is_zero(root) ||
      !prove_condition(solver->entry,
                       test_with(solver, test, expr_mul(ctx, previous, previous, 0))))
    count = expr_select(ctx, test_with(solver, test, test->left->operands[0]), count, zero);
  ExitLimit limit = limit_exact(count);
  Range bounds = known_range(solver->entry, test->right, sign);
  Int farthest = int_max(range_max(arena, bounds, sign), test->left->operands[0]->value, sign);
  limit_at_most(solver, &limit,
                int_offset(arena, steps_within(arena, counter, int_sqrt(arena, farthest)), 1));
  Int steps = steps_within(arena, counter, int_sqrt(arena, int_highest(arena, width, sign)));
  Int largest = int_add(arena, root->value, int_mul(arena, steps, step->value));
  /* A square that overflows has passed the bound, so no earlier test is affected. */
  if ((tested_flags(solver, test->left) & flag_of(sign)) &&
      last_step_fits(arena, largest, step->value, sign))
    return limit;
  const Expr *passes = condition_not(
      ctx, test_with(solver, test, expr_constant(ctx, int_mul(arena, largest, largest))));
  limit_suppose(solver, &limit, passes,
                (Claim){.rule = &SQUARE_MAY_WRAP, .subject = test->left, .detail = passes});
  return limit;
}
