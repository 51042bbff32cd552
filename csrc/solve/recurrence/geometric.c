/* Variables that are multiplied or divided. */
#include "solve/recurrence/rules.h"

const Expr *formula_of_product(const Situation *situation) {
  Context *ctx = situation->ctx;
  Progression progression = progression_of(ctx, situation->loop, situation->variable);
  if (progression.update != UPDATE_MULTIPLY)
    return NULL;
  return expr_geometric(ctx, situation->variable->start, progression.factor, situation->loop);
}

const Expr *formula_of_quotient(const Situation *situation) {
  Context *ctx = situation->ctx;
  Arena *arena = &ctx->scratch;
  Progression progression = progression_of(ctx, situation->loop, situation->variable);
  const Expr *start = situation->variable->start;
  const Expr *iteration =
      progression.update == UPDATE_DIVIDE ? whole_iteration(situation, start->type.width) : NULL;
  if (!iteration)
    return NULL;
  int64_t powers = 1; /* that fit the type */
  for (Int power = int_from(arena, start->type.width, 1);
       !int_mul_overflows(arena, power, progression.factor->value, UNSIGNED); powers++)
    power = int_mul(arena, power, progression.factor->value);
  const Expr *divisor =
      expr_geometric(ctx, expr_like(ctx, start, 1), progression.factor, situation->loop);
  return expr_select(ctx,
                     condition_compare(ctx, CMP_ULT, iteration, expr_like(ctx, iteration, powers)),
                     expr_udiv(ctx, start, divisor), expr_like(ctx, start, 0));
}
