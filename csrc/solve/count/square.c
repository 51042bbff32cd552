/* A square that rises to a bound. */
#include "solve/count/exit_limit.h"

static const Rule SQUARE_MAY_WRAP = {
    "unknown.square-wraps", "The square {subject} may wrap before it passes its bound. If {detail} "
                            "it does not, and the count is {result}."};

/* The a >= 0 with rec = (a + k)^2, which is {a^2,+,2a+1,+,2}; or null. */
static const Expr *root_of_start(const Solver *solver, const Expr *rec) {
  Context *ctx = solver->ctx;
  if (rec->kind != EXPR_REC || rec->loop != solver->loop || rec->count != 3 ||
      !expr_is_constant(rec->operands[0]) || int_is_negative(rec->operands[0]->value))
    return NULL;
  const Expr *root = expr_bit_function(ctx, EXPR_ISQRT, rec->operands[0]);
  const Expr *counter = expr_affine(ctx, root, expr_like(ctx, rec, 1), rec->loop, 0);
  return expr_same(expr_mul(ctx, counter, counter, 0), rec) ? root : NULL;
}

/* (a + k)^2 <= n fails first at a + k = isqrt(n) + 1. */
ExitLimit count_square(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  const Expr *root =
      comparison_is_less(test->comparison) ? root_of_start(solver, test->left) : NULL;
  if (!root || expr_is_constant(test->right) || !expr_precedes(test->right, solver->loop))
    return (ExitLimit){0};
  Sign sign = comparison_sign(test->comparison);
  uint32_t width = root->type.width;
  const Expr *zero = expr_integer(ctx, width, 0);
  const Expr *last =
      expr_offset(ctx, test->right, -(int64_t)comparison_is_strict(test->comparison));
  const Expr *beyond = expr_offset(ctx, expr_bit_function(ctx, EXPR_ISQRT, last), 1);
  const Expr *count = expr_sub(ctx, beyond, root, 0);
  /* Just short of the first square the formula gives zero by itself. */
  const Expr *previous = expr_offset(ctx, root, -1);
  if (expr_is_zero(root) ||
      !prove_condition(solver->entry,
                       test_with(solver, test, expr_mul(ctx, previous, previous, 0))))
    count = expr_select(ctx, test_with(solver, test, test->left->operands[0]), count, zero);
  ExitLimit limit = limit_exact(count);
  Range bounds = known_range(solver->entry, test->right, sign);
  Int farthest =
      int_max(range_max(&ctx->scratch, bounds, sign), test->left->operands[0]->value, sign);
  limit_at_most(solver, &limit,
                int_offset(&ctx->scratch,
                           int_sub(&ctx->scratch, int_sqrt(&ctx->scratch, farthest), root->value),
                           1));
  if (solver->controls_only_exit && (tested_flags(solver, test->left) & flag_of(sign)))
    return limit;
  Int largest = int_sqrt(&ctx->scratch, int_highest(&ctx->scratch, width, sign));
  const Expr *passes = condition_not(
      ctx, test_with(solver, test, expr_constant(ctx, int_mul(&ctx->scratch, largest, largest))));
  limit_suppose(solver, &limit, passes,
                (Claim){.rule = &SQUARE_MAY_WRAP, .subject = test->left, .detail = passes});
  return limit;
}
