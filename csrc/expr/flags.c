/* The no-wrap flags that a node gets without being told. */
#include "expr/fold/fold.h"

static const Rule BY_RANGE = {"flag.range",
                              "The ranges of its operands keep {subject} in its type."};
static const Rule NON_NEGATIVE = {"flag.non-negative",
                                  "No operand of {subject} is negative, so nsw gives nuw."};
static const Rule ROUNDED_DOWN = {"flag.quotient", "{subject} is no more than its dividend."};
static const Rule FROM_ZERO = {
    "flag.from-zero", "{subject} rises from 0 and never comes round to it, so nw gives nuw."};

Position latest_position(const Expr *const *operands, uint32_t count) {
  Position latest = 0;
  for (uint32_t i = 0; i < count; i++)
    latest = operands[i]->position > latest ? operands[i]->position : latest;
  return latest;
}

Flags flags_in_scope(Flags flags, Position scope, const Expr *const *operands, uint32_t count) {
  return flags && latest_position(operands, count) >= scope ? flags : 0;
}

/* The flags, with those that a rule adds. */
static Flags gain(Context *ctx, const Draft *draft, Flags flags, const Rule *rule, Flags gained) {
  if (ctx->recorder && (gained & ~flags))
    explain_flags(ctx, (Claim){.rule = rule, .subject = expr_intern(ctx, draft)}, gained & ~flags);
  return flags | gained;
}

static bool all_non_negative(Context *ctx, const Draft *draft) {
  for (uint32_t i = 0; i < draft->count; i++)
    if (!expr_is_non_negative(ctx, draft->operands[i]))
      return false;
  return true;
}

/* c + x and c * x, for every x in its range. */
static Flags flags_with_constant(Context *ctx, const Draft *draft) {
  Range constant = range_single(&ctx->scratch, draft->operands[0]->value);
  const Range *other = expr_bounds(ctx, draft->operands[1])->range;
  Operation operation = draft->kind == EXPR_ADD ? OPERATION_ADD : OPERATION_MUL;
  Flags flags = 0;
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if (!range_is_full(other[sign]) &&
        range_always_fits(&ctx->scratch, operation, constant, other[sign], sign))
      flags |= flag_of(sign);
  return flags;
}

static bool divides_by(const Expr *quotient, const Expr *divisor) {
  return quotient->kind == EXPR_UDIV && expr_same(quotient->operands[1], divisor);
}

Flags fold_implied_flags(Context *ctx, const Draft *draft) {
  Flags flags = draft->flags;
  const Expr *first = draft->operands[0];
  const Expr *second = draft->operands[1];
  bool binary = draft->count == 2;
  if (draft->kind != EXPR_REC && binary && flags != FLAGS_BOTH && expr_is_constant(first) &&
      !expr_is_constant(second))
    flags = gain(ctx, draft, flags, &BY_RANGE, flags_with_constant(ctx, draft));
  /* Within [0, 2^(w-1)) the two readings agree. A step that is a recurrence itself may leave it. */
  if ((flags & FLAGS_BOTH) == FLAG_NSW && (binary || draft->kind != EXPR_REC) &&
      all_non_negative(ctx, draft))
    flags = gain(ctx, draft, flags, &NON_NEGATIVE, FLAG_NUW);
  /* (x / y) * y <= x */
  if (draft->kind == EXPR_MUL && binary && (divides_by(first, second) || divides_by(second, first)))
    flags = gain(ctx, draft, flags, &ROUNDED_DOWN, FLAG_NUW);
  /* Rising from 0, an unsigned wrap is a whole turn. */
  if (draft->kind == EXPR_REC && flags == FLAG_NW && binary && expr_is_zero(first) &&
      expr_is_non_negative(ctx, second))
    flags = gain(ctx, draft, flags, &FROM_ZERO, FLAG_NUW);
  return draft->kind == EXPR_REC && flags ? flags | FLAG_NW : flags;
}

const Expr *expr_establish(Context *ctx, const Expr *e, Flags flags) {
  if (e->kind == EXPR_REC || e->kind == EXPR_ADD || e->kind == EXPR_MUL)
    expr_notes(e->canonical)->established |= (uint8_t)flags;
  return expr_refresh(ctx, e);
}
