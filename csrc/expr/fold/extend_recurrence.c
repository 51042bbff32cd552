/* Extensions of affine recurrences. */
#include "expr/fold/fold.h"

/* Where the start is `before + step`, as it is after an increment, extending the two apart makes a
 * counter and its increment differ by a plain step in the wide type too. That needs the first
 * increment not to wrap. */
static const Expr *extended_start(Context *ctx, const Expr *rec, uint32_t width, Sign sign) {
  const Expr *start = rec->operands[0];
  uint32_t index = list_find(start->operands, start->count, rec->operands[1]);
  if (start->kind != EXPR_ADD || index == start->count)
    return expr_resize(ctx, start, width, sign);
  /* The first iteration has read this term, and not the twin that is the step. */
  const Expr *step = start->operands[index];
  ExprList terms = list_without(ctx, start->operands, start->count, index);
  /* Only a constant can leave a sum that is then still defined in the same places. */
  Flags flags = expr_is_constant(step) ? start->flags & FLAG_NUW : 0;
  const Expr *before = expr_sum(ctx, terms.items, terms.count, flags);
  if (!ctx->facts->adds_on_entry(ctx, rec->loop, before, step, sign))
    return expr_resize(ctx, start, width, sign);
  return expr_add(ctx, expr_resize(ctx, before, width, sign), expr_resize(ctx, step, width, sign),
                  0);
}

const Expr *fold_extend_recurrence(Context *ctx, const Draft *cast) {
  const Expr *rec = cast->operands[0];
  Sign sign = kind_sign(cast->kind);
  if (!expr_is_affine(rec) ||
      !(expr_has_flag(rec, sign) || ctx->facts->stays_in_range(ctx, rec, sign, false)))
    return NULL;
  uint32_t width = cast->type.width;
  /* Zero-extended values do not wrap as signed ones either. Sign-extended ones cross zero just
   * where the narrow ones do. */
  Flags flags = (rec->flags & FLAGS_BOTH) | flag_of(sign);
  return expr_affine(ctx, extended_start(ctx, rec, width, sign),
                     expr_resize(ctx, rec->operands[1], width, sign), rec->loop, flags);
}

const Expr *fold_extend_falling_recurrence(Context *ctx, const Draft *cast) {
  const Expr *rec = cast->operands[0];
  if (cast->kind != EXPR_ZEXT || !expr_is_affine(rec) ||
      expr_is_non_negative(ctx, rec->operands[1]) ||
      !ctx->facts->stays_in_range(ctx, rec, UNSIGNED, true))
    return NULL;
  uint32_t width = cast->type.width;
  return expr_affine(ctx, expr_resize(ctx, rec->operands[0], width, UNSIGNED),
                     expr_resize(ctx, rec->operands[1], width, SIGNED), rec->loop,
                     (rec->flags & FLAG_NSW) | FLAG_NW);
}

/* Taking away bits that no step touches moves no value across either end of the type, so the flags
 * stay. */
const Expr *fold_extend_recurrence_low_bits(Context *ctx, const Draft *cast) {
  const Expr *rec = cast->operands[0];
  if (!expr_is_affine(rec) || !expr_is_constant(rec->operands[0]))
    return NULL;
  uint32_t zeros = expr_trailing_zeros(ctx, rec->operands[1]);
  const Expr *low = expr_constant(ctx, carry_free_part(ctx, rec->operands[0]->value, zeros));
  if (expr_is_zero(low) || zeros >= rec->type.width)
    return NULL;
  const Expr *rest = expr_affine(ctx, expr_sub(ctx, rec->operands[0], low, 0), rec->operands[1],
                                 rec->loop, rec->flags);
  Sign sign = kind_sign(cast->kind);
  return expr_add(ctx, expr_resize(ctx, low, cast->type.width, sign),
                  expr_resize(ctx, rest, cast->type.width, sign), FLAGS_BOTH);
}
