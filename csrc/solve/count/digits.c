#include "solve/count/digits.h"

const Expr *bits_beside(Context *ctx, Kind zeros, const Expr *e) {
  return expr_sub(ctx, expr_like(ctx, e, e->type.width), expr_bit_function(ctx, zeros, e), 0);
}

/* How many digits a value has in a base: by its bit length, or by one comparison for each. */
const Expr *digits_in_base(Context *ctx, const Expr *value, Int base) {
  Arena *arena = &ctx->scratch;
  if (int_is_power_of_two(base))
    return expr_udiv_up(ctx, bits_beside(ctx, EXPR_CTLZ, value),
                        expr_like(ctx, value, int_trailing_zeros(base)));
  ExprList terms = {0};
  Int most = range_max(arena, expr_range(ctx, value, UNSIGNED), UNSIGNED);
  for (Int power = int_from(arena, base.width, 1);; power = int_mul(arena, power, base)) {
    list_push(ctx, &terms,
              expr_min(ctx, expr_udiv(ctx, value, expr_constant(ctx, power)),
                       expr_like(ctx, value, 1), UNSIGNED));
    if (int_less(int_div(arena, most, base, UNSIGNED), power, UNSIGNED))
      return expr_sum(ctx, terms.items, terms.count, 0);
    if (AT_SHARE(ctx, max_cases, 2, terms.count))
      return NULL;
  }
}
