/* Tests for equality: d + k s = 0 modulo 2^w, for the least k. */
#include "solve/count/exit_limit.h"

static const Expr *difference_of(const Solver *solver, const Test *test, Comparison comparison) {
  if (test->comparison != comparison ||
      expr_disposition(solver->ctx, test->left, solver->loop) != DISPOSITION_COMPUTABLE)
    return NULL;
  const Expr *difference = expr_sub(solver->ctx, test->left, test->right, 0);
  return is_counter(solver, difference) ? difference : NULL;
}

/* Whether a flag forbids the counter to come round to its start. */
static bool never_turns(const Solver *solver, const Test *test) {
  return is_counter(solver, test->left) && expr_precedes(test->right, solver->loop) &&
         tested_flags(solver, test->left);
}

/* A counter that cannot come round must meet its bound head on. */
static ExitLimit head_on(const Solver *solver, const Expr *gap, bool downwards) {
  Context *ctx = solver->ctx;
  const Expr *distance = downwards ? gap->operands[0] : expr_negate(ctx, gap->operands[0]);
  const Expr *stride = downwards ? expr_negate(ctx, gap->operands[1]) : gap->operands[1];
  ExitLimit limit = limit_exact(expr_udiv(ctx, distance, at_least_one(solver, stride)));
  limit_require(solver, &limit,
                condition_or(ctx, condition_versus_zero(ctx, CMP_NE, stride),
                             condition_versus_zero(ctx, CMP_EQ, distance)));
  limit.distance = expr_is_constant(stride) ? NULL : distance;
  return limit;
}

/* With s = 2^t u for an odd u, there is a solution just where 2^t divides d. It is -d / u / 2^t,
 * where dividing by u is multiplying by its inverse. */
static ExitLimit by_constant_step(const Solver *solver, const Test *test, const Expr *gap) {
  Context *ctx = solver->ctx;
  Arena *arena = &ctx->scratch;
  Int step = gap->operands[1]->value;
  bool downwards = int_is_negative(step);
  uint32_t twos = int_trailing_zeros(step);
  const Expr *power = expr_constant(ctx, int_power_of_two(arena, step.width, twos));
  bool direct = int_is_power_of_two(int_abs(arena, step));
  if (solver->controls_only_exit && never_turns(solver, test))
    return head_on(solver, gap,
                   downwards && (direct || !(tested_flags(solver, test->left) & FLAG_NUW)));
  ExitLimit limit;
  const Expr *size = expr_constant(ctx, int_abs(arena, step));
  if (!direct &&
      divides_distance(solver, size,
                       downwards ? gap->operands[0] : expr_negate(ctx, gap->operands[0])))
    return head_on(solver, gap, downwards);
  if (direct) {
    limit = head_on(solver, gap, downwards);
  } else {
    Int odd = int_resize(arena, int_shift_right(arena, step, twos, UNSIGNED), step.width - twos,
                         UNSIGNED);
    Int inverse = int_resize(arena, int_inverse(arena, odd), step.width, UNSIGNED);
    limit = limit_exact(
        expr_udiv(ctx, expr_scale(ctx, expr_negate(ctx, gap->operands[0]), inverse), power));
  }
  if (twos)
    limit_require(solver, &limit,
                  condition_versus_zero(ctx, CMP_EQ,
                                        expr_urem(ctx, expr_negate(ctx, gap->operands[0]), power)));
  if (limit.ends_if && direct && is_counter(solver, test->left) &&
      expr_precedes(test->right, solver->loop))
    limit.implied_no_wrap = expr_with_flags(ctx, test->left->canonical, FLAG_NW);
  limit.finite = never_turns(solver, test);
  return limit;
}

/* As for a constant step. The odd numbers modulo 2^w form a group of 2^(w-1) elements, so u to the
 * power 2^(w-1) - 1 is the inverse of u. */
static ExitLimit by_any_step(const Solver *solver, const Expr *gap) {
  Context *ctx = solver->ctx;
  uint32_t width = gap->type.width;
  const Expr *step = gap->operands[1];
  const Expr *distance = expr_negate(ctx, gap->operands[0]);
  const Expr *twos = expr_bit_function(ctx, EXPR_CTTZ, step);
  const Expr *power = at_least_one(solver, expr_pow(ctx, expr_integer(ctx, width, 2), twos));
  const Expr *inverse = expr_pow(ctx, expr_udiv(ctx, step, power),
                                 expr_constant(ctx, int_highest(&ctx->scratch, width, SIGNED)));
  ExitLimit limit = limit_exact(expr_udiv(ctx, expr_mul(ctx, distance, inverse, 0), power));
  limit_require(solver, &limit,
                condition_compare(ctx, CMP_ULE, twos, expr_bit_function(ctx, EXPR_CTTZ, distance)));
  return limit;
}

static ExitLimit by_symbolic_step(const Solver *solver, const Test *test, const Expr *gap) {
  Context *ctx = solver->ctx;
  const Expr *step = gap->operands[1];
  if (solver->controls_only_exit && never_turns(solver, test)) {
    if ((tested_flags(solver, test->left) & FLAG_NUW) ||
        prove_with_constant(solver->entry, CMP_SGE, step, 0))
      return head_on(solver, gap, false);
    if (prove_with_constant(solver->entry, CMP_SLE, step, 0))
      return head_on(solver, gap, true);
    ExitLimit limit = head_on(solver, gap, false);
    const Expr *falls = condition_versus_zero(ctx, CMP_SLT, step);
    limit.count = expr_select(ctx, falls, head_on(solver, gap, true).count, limit.count);
    limit.distance = NULL;
    return limit;
  }
  for (int downwards = 0; downwards < 2; downwards++) {
    const Expr *stride = downwards ? expr_negate(ctx, step) : step;
    const Expr *distance = downwards ? gap->operands[0] : expr_negate(ctx, gap->operands[0]);
    const Expr *divides =
        condition_versus_zero(ctx, CMP_EQ, expr_urem(ctx, distance, at_least_one(solver, stride)));

    bool known = prove_with_constant(solver->entry, CMP_NE, stride, 0) &&
                 divides_distance(solver, stride, distance);
    if (!known && !is_power_of_two_or_zero(solver, stride))
      continue;
    ExitLimit limit = head_on(solver, gap, downwards);
    if (!known)
      limit_require(solver, &limit, divides);
    return limit;
  }
  return by_any_step(solver, gap);
}

/* Whether a counter that may not wrap starts beyond its bound. */
static bool moves_away(const Solver *solver, const Test *test) {
  const Expr *counter = test->left;
  for (Sign sign = UNSIGNED; sign <= SIGNED && is_counter(solver, counter); sign++) {
    bool falls = sign == SIGNED && expr_is_negative(solver->ctx, counter->operands[1]);
    if ((tested_flags(solver, counter) & flag_of(sign)) &&
        expr_plainly(solver->ctx, comparison_with_sign(falls ? CMP_ULT : CMP_UGT, sign),
                     counter->operands[0], test->right))
      return true;
  }
  return false;
}

/* The sides meet only if the step's power of two divides their distance; without a wrap, only if
 * the whole step does. */
ExitLimit count_stepping_over(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  Arena *arena = &ctx->scratch;
  const Expr *gap = solver->problem->classic ? NULL : difference_of(solver, test, CMP_NE);
  if (!gap || !expr_is_constant(gap->operands[1]) || !expr_is_constant(gap->operands[0]))
    return (ExitLimit){0};
  Int start = gap->operands[0]->value;
  Int step = gap->operands[1]->value;
  if (int_trailing_zeros(start) < int_trailing_zeros(step))
    return limit_never(solver);
  test = &(Test){test->comparison, expr_refresh(ctx, test->left), test->right};
  if (!solver->controls_only_exit || !never_turns(solver, test))
    return (ExitLimit){0};
  bool falls = int_is_negative(step) && !(tested_flags(solver, test->left) & FLAG_NUW);
  bool meets = int_divides(arena, falls ? int_negate(arena, step) : step,
                           falls ? start : int_negate(arena, start));
  return meets && !moves_away(solver, test) ? (ExitLimit){0} : limit_never(solver);
}

ExitLimit count_until_equal(const Solver *solver, const Test *test) {
  const Expr *gap = difference_of(solver, test, CMP_NE);
  if (!gap)
    return (ExitLimit){0};
  return (expr_is_constant(gap->operands[1]) ? by_constant_step : by_symbolic_step)(solver, test,
                                                                                    gap);
}

ExitLimit count_while_equal(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  const Expr *gap = difference_of(solver, test, CMP_EQ);
  if (!gap)
    return (ExitLimit){0};
  const Expr *start = gap->operands[0];
  uint32_t width = start->type.width;
  ExitLimit limit =
      limit_exact(expr_select(ctx, condition_versus_zero(ctx, CMP_EQ, start),
                              expr_integer(ctx, width, 1), expr_integer(ctx, width, 0)));
  limit_require(solver, &limit,
                condition_or(ctx, condition_versus_zero(ctx, CMP_NE, gap->operands[1]),
                             condition_versus_zero(ctx, CMP_NE, start)));
  return limit;
}
