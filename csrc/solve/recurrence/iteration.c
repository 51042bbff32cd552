/* Formulas that tell one iteration from another. */
#include "solve/recurrence/rules.h"

const Expr *whole_iteration(const Situation *situation, uint32_t width) {
  const Expr *most = situation->loop->constant_max;
  if (!most)
    return NULL;
  uint32_t needed = int_needed_bits(most->value, UNSIGNED);
  return expr_iteration(situation->ctx, situation->loop, needed > width ? needed : width);
}

/* 0^k is 1 on the first iteration alone, however long the loop runs. */
static const Expr *is_first_iteration(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Expr *zero = expr_like(ctx, situation->variable->symbol, 0);
  const Expr *iteration = whole_iteration(situation, zero->type.width);
  if (iteration)
    return condition_versus_zero(ctx, CMP_EQ, iteration);
  return condition_compare(
      ctx, CMP_NE, expr_geometric(ctx, expr_like(ctx, zero, 1), zero, situation->loop), zero);
}

const Expr *start_or_later(const Situation *situation, const Expr *later) {
  return expr_select(situation->ctx, is_first_iteration(situation), situation->variable->start,
                     later);
}

const Expr *one_iteration_earlier(const Situation *situation, const Expr *next) {
  Context *ctx = situation->ctx;
  if (expr_disposition(ctx, next, situation->loop) == DISPOSITION_VARIANT)
    return NULL;
  return expr_shift(ctx, first_iteration_gate(ctx, situation->variable, next), situation->loop,
                    false);
}
