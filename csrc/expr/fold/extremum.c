/* Minima and maxima, and the sequential minimum, which stops at its first zero. */
#include "expr/fold/fold.h"
#include "expr/signed.h"

static const Expr *extremum_constants(Context *ctx, const Draft *draft) {
  uint32_t constants = draft_constants(draft);
  if (!constants)
    return NULL;
  const Expr *best = draft->operands[0];
  for (uint32_t i = 1; i < constants; i++)
    if (int_compare(kind_wins(draft->kind), draft->operands[i]->value, best->value))
      best = draft->operands[i];
  Sign sign = kind_sign(draft->kind);
  bool highest = int_is_highest(best->value, sign);
  bool lowest = int_is_lowest(best->value, sign);
  if (constants == draft->count || (kind_is_max(draft->kind) ? highest : lowest))
    return best;
  if (constants == 1 && !highest && !lowest)
    return NULL;
  ExprList operands = {0};
  if (!highest && !lowest)
    list_push(ctx, &operands, best);
  list_append(ctx, &operands, draft->operands + constants, draft->count - constants);
  return expr_extremum(ctx, draft->kind, operands.items, operands.count);
}

static const Expr *extremum_flatten(Context *ctx, const Draft *draft) {
  Flags flags = 0;
  ExprList operands = draft_flattened(ctx, draft, ctx->limits.max_add_operands, &flags);
  return operands.count ? expr_extremum(ctx, draft->kind, operands.items, operands.count) : NULL;
}

/* Whether another operand is sure to win against this one. In a sequence it must come earlier. */
static bool is_beaten(Context *ctx, const Draft *draft, const ExprList *kept, uint32_t index) {
  const Expr *operand = draft->operands[index];
  if (AT_SHARE(ctx, max_cases, 4, draft->count - 1))
    return kept->count && expr_same(kept->items[kept->count - 1], operand);
  for (uint32_t i = 0; i < kept->count; i++)
    if (expr_plainly(ctx, kind_wins(draft->kind), kept->items[i], operand))
      return true;
  for (uint32_t i = index + 1; draft->kind != EXPR_UMIN_SEQ && i < draft->count; i++)
    if (expr_plainly(ctx, kind_wins(draft->kind), draft->operands[i], operand))
      return true;
  return false;
}

static const Expr *extremum_beaten(Context *ctx, const Draft *draft) {
  ExprList kept = {0};
  for (uint32_t i = 0; i < draft->count; i++)
    if (!is_beaten(ctx, draft, &kept, i))
      list_push(ctx, &kept, draft->operands[i]);
  return kept.count < draft->count ? expr_extremum(ctx, draft->kind, kept.items, kept.count) : NULL;
}

/* An operand that came earlier, alone or in a minimum, has had its say. */
static const Expr *sequence_repeats(Context *ctx, const Draft *draft) {
  ExprList seen = {0};
  for (uint32_t i = 0; i < draft->count && !AT_SHARE(ctx, max_cases, 4, draft->count - 1); i++) {
    const Expr *operand = draft->operands[i];
    bool is_minimum = operand->kind == EXPR_UMIN;
    const Expr *const *parts = is_minimum ? operand->operands : &draft->operands[i];
    uint32_t count = is_minimum ? operand->count : 1;
    ExprList fresh = {0};
    for (uint32_t j = 0; j < count; j++)
      if (list_find(seen.items, seen.count, parts[j]) == seen.count)
        list_push(ctx, &fresh, parts[j]);
    if (fresh.count && fresh.count < count) {
      ExprList operands = {0};
      list_append(ctx, &operands, draft->operands, draft->count);
      operands.items[i] = expr_extremum(ctx, EXPR_UMIN, fresh.items, fresh.count);
      return expr_extremum(ctx, EXPR_UMIN_SEQ, operands.items, operands.count);
    }
    list_append(ctx, &seen, parts, count);
  }
  return NULL;
}

static const Expr *sequence_needless(Context *ctx, const Draft *draft) {
  for (uint32_t i = 1; i < draft->count; i++) {
    const Expr *first = draft->operands[i - 1];
    const Expr *second = draft->operands[i];
    if (!expr_is_non_zero(ctx, first) && !expr_has_value_after(ctx, second, first))
      continue;
    ExprList operands = list_without(ctx, draft->operands, draft->count, i);
    operands.items[i - 1] = expr_min(ctx, first, second, UNSIGNED);
    return expr_extremum(ctx, EXPR_UMIN_SEQ, operands.items, operands.count);
  }
  return NULL;
}

/* The count of `for (i = 0; i < n / 2; i++)` is such a maximum. */
static const Expr *clamp_signed_quotient(Context *ctx, const Draft *draft) {
  if (draft->kind != EXPR_SMAX || draft->count != 2 || !expr_is_zero(draft->operands[0]))
    return NULL;
  const Expr *quotient = draft->operands[1];
  SignedDivision division = expr_match_signed(ctx, quotient);
  if (division.op != SIGNED_QUOTIENT || !expr_is_nonzero_constant(division.divisor))
    return NULL;
  return expr_udiv(ctx, expr_max(ctx, draft->operands[0], division.dividend, SIGNED),
                   division.divisor);
}

static const Fold EXTREMUM_FOLDS[] = {
    {extremum_constants,
     KIND(CONSTANT),
     {"extremum.constants", "One constant wins; an end of the type wins or loses against all."}},
    {extremum_flatten,
     EXTREMUM_KINDS,
     {"extremum.flatten", "An extremum inside one of its kind joins it."}},
    {extremum_beaten,
     ANY_KIND,
     {"extremum.beaten", "An operand that another always beats cannot matter."}},
    {clamp_signed_quotient,
     KIND(SELECT),
     {"extremum.signed-quotient", "A signed quotient is positive only where its dividend is."}},
};

static const Fold SEQUENCE_FOLDS[] = {
    {extremum_flatten,
     EXTREMUM_KINDS,
     {"umin_seq.flatten", "A sequence inside a sequence joins it."}},
    {extremum_beaten,
     ANY_KIND,
     {"umin_seq.beaten", "An operand above an earlier one cannot matter."}},
    {sequence_repeats,
     KIND(UMIN),
     {"umin_seq.repeats", "An operand that came earlier need not come again."}},
    {sequence_needless,
     ANY_KIND,
     {"umin_seq.needless", "Stopping early does not matter where going on does no harm."}},
};

const Expr *expr_extremum(Context *ctx, Kind kind, const Expr *const *operands, uint32_t count) {
  static const FoldSet extremum = {EXTREMUM_FOLDS, COUNT_OF(EXTREMUM_FOLDS), 1};
  static const FoldSet sequence = {SEQUENCE_FOLDS, COUNT_OF(SEQUENCE_FOLDS), 0};
  if (kind != EXPR_UMIN_SEQ || count == 1)
    return fold_sorted(ctx, &extremum, kind, operands, count, 0);
  Draft draft = {
      .kind = kind, .type = operands[0]->type, .count = count, .operands = (const Expr **)operands};
  return fold(ctx, &sequence, &draft);
}
