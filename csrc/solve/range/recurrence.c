/* The ranges of recurrences: from their flags, and from how far they can travel. */
#include "solve/range/bounds.h"

/* The start's arc, stretched by `most` steps. */
static Range stretched(Arena *arena, Range start, Reach step, Int most) {
  Int fall = step.down;
  Int rise = step.up;
  uint32_t width = start.low.width;
  Range full = range_full(arena, width);
  if (range_is_empty(start) || int_is_zero(most) || (int_is_zero(fall) && int_is_zero(rise)))
    return start;
  if (range_is_full(start) || int_needed_bits(most, UNSIGNED) > width)
    return full;
  most = int_resize(arena, most, width, UNSIGNED);
  if (int_add_overflows(arena, fall, rise, UNSIGNED) ||
      int_mul_overflows(arena, int_add(arena, fall, rise), most, UNSIGNED))
    return full;
  Int down = int_mul(arena, fall, most);
  Int up = int_mul(arena, rise, most);
  if (int_add_overflows(arena, int_sub(arena, start.high, start.low), int_add(arena, down, up),
                        UNSIGNED))
    return full;
  return range_half_open(arena, int_sub(arena, start.low, down), int_add(arena, start.high, up));
}

static Range smaller_cover(Arena *arena, Range a, Range b, Sign preferred) {
  if (range_equal(a, b))
    return a;
  Range one = range_intersect(arena, a, b, preferred);
  Range other = range_intersect(arena, a, b, sign_other(preferred));
  return range_is_smaller(arena, other, one) ? other : one;
}

INLINE_ALL static Range after_steps(Arena *arena, Range start, Range step, Sign sign, Int most) {
  return BY_WIDTH(shared_width(&start, &step),
                  stretched(arena, start, range_reach(arena, step, sign), most));
}

Range range_after_steps(Context *ctx, const Bounds *start, const Bounds *step, Int most,
                        Sign preferred) {
  Arena *arena = &ctx->scratch;
  return smaller_cover(
      arena, after_steps(arena, start->range[SIGNED], step->range[SIGNED], SIGNED, most),
      after_steps(arena, start->range[UNSIGNED], step->range[UNSIGNED], UNSIGNED, most), preferred);
}

static Range by_flags(Context *ctx, const Expr *rec, const Bounds *const *operands,
                      Sign preferred) {
  Arena *arena = &ctx->scratch;
  const Bounds *start = operands[0];
  Range range = range_full(arena, rec->type.width);
  if (expr_has_flag(rec, UNSIGNED))
    range = range_allowed_by(arena, CMP_UGE, start->range[UNSIGNED]);
  /* A step that is a recurrence itself may wrap, and so change its sign. */
  if (!expr_has_flag(rec, SIGNED) || !expr_is_affine(rec))
    return range;
  Reach step = range_reach(arena, operands[1]->range[SIGNED], SIGNED);
  bool rises = int_is_zero(step.down) || range_is_empty(operands[1]->range[SIGNED]);
  if (!rises && !int_is_zero(step.up))
    return range;
  Range beyond = range_allowed_by(arena, rises ? CMP_SGE : CMP_SLE, start->range[SIGNED]);
  return range_intersect(arena, range, beyond, preferred);
}

/* A recurrence's step is the recurrence of its later operands, so ranges build from the last. */
static Range by_count(Context *ctx, const Expr *rec, const Bounds *const *operands,
                      Sign preferred) {
  Int most = rec->loop->constant_max->value;
  Bounds step = *operands[rec->count - 1];
  for (uint32_t i = rec->count - 2; i > 0; i--) {
    Range range = range_after_steps(ctx, operands[i], &step, most, preferred);
    step.range[UNSIGNED] = step.range[SIGNED] = range;
  }
  return range_after_steps(ctx, operands[0], &step, most, preferred);
}

/* Sees a symbol's alternatives through a constant offset and a cast. */
static bool find_alternatives(Arena *arena, const Expr *e, Alternatives *found) {
  const Expr *offset = expr_is_offset(e) ? e->operands[0] : NULL;
  const Expr *cast = offset ? e->operands[1] : e;
  const Expr *symbol = expr_is_resize(cast) ? cast->operands[0] : cast;
  if (symbol->kind != EXPR_SYMBOL || !symbol->symbol->alternatives)
    return false;
  *found = *symbol->symbol->alternatives;
  for (int i = 0; i < 2; i++) {
    found->values[i] = int_resize(arena, found->values[i], e->type.width, kind_sign(cast->kind));
    found->values[i] = offset ? int_add(arena, found->values[i], offset->value) : found->values[i];
  }
  return true;
}

/* A start and a step that one condition chooses together make one of two recurrences. */
static Range by_alternatives(Context *ctx, const Expr *rec, Sign preferred) {
  Arena *arena = &ctx->scratch;
  Alternatives starts;
  Alternatives steps;
  if (rec->count != 2 || !find_alternatives(arena, rec->operands[1], &steps) ||
      !find_alternatives(arena, rec->operands[0], &starts) || starts.chooser != steps.chooser)
    return range_full(arena, rec->type.width);
  Range range = range_empty(arena, rec->type.width);
  for (int i = 0; i < 2; i++) {
    Bounds start = bounds_of_constant(arena, starts.values[i]);
    Bounds step = bounds_of_constant(arena, steps.values[i]);
    range = range_union(
        arena, range,
        range_after_steps(ctx, &start, &step, rec->loop->constant_max->value, preferred),
        preferred);
  }
  return range;
}

Range recurrence_range(Context *ctx, const Expr *rec, const Bounds *const *operands, Sign sign) {
  Range range = by_flags(ctx, rec, operands, sign);
  if (!rec->loop->constant_max)
    return range;
  range = range_intersect(&ctx->scratch, range, by_count(ctx, rec, operands, sign), sign);
  return expr_is_constant(rec->operands[1])
             ? range
             : range_intersect(&ctx->scratch, range, by_alternatives(ctx, rec, sign), sign);
}
