/* Bounds on the step of a variable without a formula. */
#include "solve/recurrence/rules.h"

static Bounds gain_in_cases(Context *ctx, const Loop *loop, const Expr *symbol, const Expr *next,
                            uint32_t depth) {
  Choice choice;
  if (!split_choice(ctx, next, loop, &choice) || AT_LIMIT(ctx, max_cases, 8U << depth))
    return *bounds_of(ctx, expr_sub(ctx, next, symbol, 0));
  Bounds gain = gain_in_cases(ctx, loop, symbol, choice.then, depth + 1);
  if (range_is_full(gain.range[SIGNED]))
    return bounds_unknown(&ctx->scratch, symbol->type.width);
  Bounds other = gain_in_cases(ctx, loop, symbol, choice.otherwise, depth + 1);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    gain.range[sign] = range_union(&ctx->scratch, gain.range[sign], other.range[sign], sign);
  gain.multiple = int_gcd(&ctx->scratch, gain.multiple, other.multiple);
  return gain;
}

const Bounds *variable_gain(Context *ctx, const Loop *loop, const Variable *variable) {
  Bounds gain = *bounds_of(ctx, expr_sub(ctx, variable->next, variable->symbol, 0));
  if (range_contains(gain.range[SIGNED], int_from(&ctx->scratch, gain.multiple.width, 0))) {
    Bounds cases =
        gain_in_cases(ctx, loop, variable->symbol, expr_unfold(ctx, variable->next, loop), 0);
    for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
      gain.range[sign] = range_intersect(&ctx->scratch, gain.range[sign], cases.range[sign], sign);
  }
  return range_is_full(gain.range[SIGNED]) ? NULL : arena_copy(&ctx->scratch, &gain, sizeof gain);
}
