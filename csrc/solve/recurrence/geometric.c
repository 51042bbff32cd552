/* Variables that are multiplied or divided. */
#include "solve/recurrence/rules.h"

const Expr *formula_of_product(const Situation *situation) {
  Context *ctx = situation->ctx;
  Progression progression = progression_of(ctx, situation->loop, situation->variable);
  if (progression.update != UPDATE_MULTIPLY)
    return NULL;
  recognise(situation, (Recognition){CLASS_GEOMETRIC, .ratio = progression.factor});
  return expr_geometric(ctx, situation->variable->start, progression.factor, situation->loop);
}

/* k unsigned divisions by d are one by d^k, and leave 0 once that power no longer fits. */
static const Expr *divided(const Situation *situation, const Expr *start, const Expr *factor) {
  Context *ctx = situation->ctx;
  Arena *arena = &ctx->scratch;
  const Expr *iteration = whole_iteration(situation, start->type.width);
  int64_t powers = 1;
  for (Int power = int_from(arena, start->type.width, 1);
       !int_mul_overflows(arena, power, factor->value, UNSIGNED); powers++)
    power = int_mul(arena, power, factor->value);
  const Expr *divisor = expr_geometric(ctx, expr_like(ctx, start, 1), factor, situation->loop);
  return expr_select(ctx,
                     condition_compare(ctx, CMP_ULT, iteration, expr_like(ctx, iteration, powers)),
                     expr_udiv(ctx, start, divisor), expr_like(ctx, start, 0));
}

/* A signed division of a negative x divides -x, and an arithmetic shift divides -1 - x. */
static const Expr *divided_signed(const Situation *situation, Progression progression) {
  Context *ctx = situation->ctx;
  const Expr *start = situation->variable->start;
  const Expr *plain = divided(situation, start, progression.factor);
  if (prove_with_constant(knowledge_new(ctx, situation->loop->facts->on_entry), CMP_SGE, start, 0))
    return plain;
  const Expr *(*mirror)(Context *, const Expr *) =
      progression.update == UPDATE_SHIFT_SIGNED ? expr_not : expr_negate;
  const Expr *mirrored = mirror(ctx, divided(situation, mirror(ctx, start), progression.factor));
  return expr_select(ctx, condition_versus_zero(ctx, CMP_SLT, start), mirrored, plain);
}

const Expr *formula_of_quotient(const Situation *situation) {
  const Variable *variable = situation->variable;
  Progression progression = progression_of(situation->ctx, situation->loop, variable);
  bool is_signed =
      progression.update == UPDATE_DIVIDE_SIGNED || progression.update == UPDATE_SHIFT_SIGNED;
  if (progression.update != UPDATE_DIVIDE && !(is_signed && variable->extended))
    return NULL;
  recognise(situation, (Recognition){CLASS_GEOMETRIC, .divisor = progression.factor});
  if (!situation->loop->constant_max)
    return NULL;
  return is_signed ? divided_signed(situation, progression)
                   : divided(situation, variable->start, progression.factor);
}
