#include "solve/count/quotient.h"
#include "expr/signed.h"

static const Rule BOUND_MAY_WRAP = {
    "unknown.scaled-bound", "{subject} could be tested through its dividend if {detail}. The count "
                            "would then be {result}."};

/* x / c >= t just where x >= c t: for every t if the quotient is rounded down, and for t >= 1 if it
 * is rounded towards zero. The product has to fit. */
ExitLimit count_by_dividend(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  Arena *arena = &ctx->scratch;
  SignedDivision division = expr_match_signed(ctx, test->left);
  if (!division.op || division.op == SIGNED_REMAINDER || comparison_is_equality(test->comparison) ||
      comparison_sign(test->comparison) != SIGNED || !is_counter(solver, division.dividend) ||
      !type_equal(division.dividend->type, test->left->type) ||
      !expr_is_nonzero_constant(division.divisor) || int_is_negative(division.divisor->value) ||
      !expr_precedes(test->right, solver->loop))
    return (ExitLimit){0};
  bool less = comparison_is_less(test->comparison);
  int64_t extra = comparison_is_strict(test->comparison) != less;
  Int divisor = division.divisor->value;
  Int highest = int_div(arena, int_highest(arena, divisor.width, SIGNED), divisor, SIGNED);
  Int lowest =
      division.op == SIGNED_SHIFT ? int_negate(arena, highest) : int_from(arena, divisor.width, 1);
  if (int_less(highest, lowest, SIGNED))
    return (ExitLimit){0};
  const Expr *threshold = expr_offset(ctx, test->right, extra);
  const Expr *fits = condition_within(ctx, threshold, range_closed(arena, lowest, highest));
  Solver inner = *solver;
  inner.entry = knowledge_with(solver->entry, fits);
  ExitLimit limit = limit_of_test(&inner, less ? CMP_SLT : CMP_SGE, division.dividend,
                                  expr_scale(ctx, threshold, divisor));
  if (limit.most)
    limit_suppose(solver, &limit, fits,
                  (Claim){.rule = &BOUND_MAY_WRAP, .subject = test->left, .detail = fits});
  return limit;
}
