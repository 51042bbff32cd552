#include "expr/fold/fold.h"

const Expr *condition_constant(Context *ctx, bool truth) {
  return expr_integer(ctx, 1, truth);
}

/* max(..., x, ...) >= x */
static bool holds_operand(const Expr *extremum, Kind kind, const Expr *e) {
  bool matches = extremum->kind == kind || (kind == EXPR_UMIN && extremum->kind == EXPR_UMIN_SEQ);
  return matches && list_find(extremum->operands, extremum->count, e) < extremum->count;
}

/* An expression as `base + offset`, where that sum does not wrap. */
static const Expr *base_of(Context *ctx, const Expr *e, Sign sign, Int *offset) {
  bool split = expr_is_offset(e) && expr_has_flag(e, sign);
  *offset = split ? e->operands[0]->value : int_from(&ctx->scratch, e->type.width, 0);
  return split ? e->operands[1] : e;
}

static bool by_offsets(Context *ctx, Comparison comparison, const Expr *a, const Expr *b) {
  Int left;
  Int right;
  Sign sign = comparison_sign(comparison);
  return expr_same(base_of(ctx, a, sign, &left), base_of(ctx, b, sign, &right)) &&
         int_compare(comparison, left, right);
}

/* The two extensions of a negative value are a large number and a negative one. */
static bool are_extensions_in_order(const Expr *a, const Expr *b, Sign sign) {
  return expr_is_extension(a) && expr_is_extension(b) && kind_sign(a->kind) == sign &&
         expr_same(a->operands[0], b->operands[0]);
}

static bool by_ranges(Context *ctx, Comparison comparison, const Expr *a, const Expr *b,
                      Sign sign) {
  return range_always(&ctx->scratch, comparison, expr_range(ctx, a, sign),
                      expr_range(ctx, b, sign));
}

bool expr_plainly(Context *ctx, Comparison comparison, const Expr *a, const Expr *b) {
  if (comparison_is_greater(comparison))
    return expr_plainly(ctx, comparison_swap(comparison), b, a);
  if (expr_same(a, b))
    return !comparison_is_strict(comparison);
  Sign sign = comparison_sign(comparison);
  if (by_ranges(ctx, comparison, a, b, sign))
    return true;
  if (comparison_is_equality(comparison)) {
    Int difference;
    return by_ranges(ctx, comparison, a, b, SIGNED) ||
           (expr_constant_difference(ctx, a, b, &difference) &&
            int_is_zero(difference) == (comparison == CMP_EQ));
  }
  if (!comparison_is_strict(comparison) &&
      (holds_operand(b, max_kind(sign), a) || holds_operand(a, min_kind(sign), b) ||
       are_extensions_in_order(a, b, sign)))
    return true;
  return by_offsets(ctx, comparison, a, b);
}

static const Expr *compare_plainly(Context *ctx, const Draft *draft) {
  const Expr *a = draft->operands[0];
  const Expr *b = draft->operands[1];
  if (expr_plainly(ctx, draft->comparison, a, b))
    return condition_constant(ctx, true);
  return expr_plainly(ctx, comparison_negate(draft->comparison), a, b)
             ? condition_constant(ctx, false)
             : NULL;
}

/* x <u 1 is x == 0, and x >u 0 is x != 0; likewise at the type's other ends. */
static const Expr *compare_with_end(Context *ctx, const Draft *draft) {
  const Expr *bound = draft->operands[1];
  if (!expr_is_constant(bound) || comparison_is_equality(draft->comparison))
    return NULL;
  Arena *scratch = &ctx->scratch;
  Range allowed = range_where(scratch, draft->comparison, bound->value);
  Comparison equality = CMP_EQ;
  if (!range_is_single(scratch, allowed)) {
    allowed = range_complement(scratch, allowed);
    equality = CMP_NE;
  }
  if (!range_is_single(scratch, allowed))
    return NULL;
  return condition_compare(ctx, equality, draft->operands[0], expr_constant(ctx, allowed.low));
}

static const Fold COMPARE_FOLDS[] = {
    {compare_plainly,
     ANY_KIND,
     {"compare.plain", "The operands' ranges or shapes decide the comparison."}},
    {compare_with_end,
     KIND(CONSTANT),
     {"compare.end", "An ordering that singles out one value is an equality with it."}},
};

static bool is_in_order(Comparison comparison, const Expr *a, const Expr *b) {
  if (expr_is_constant(a) != expr_is_constant(b))
    return expr_is_constant(b);
  return comparison_is_equality(comparison) ? expr_order(a, b) <= 0
                                            : comparison_is_less(comparison);
}

const Expr *condition_compare(Context *ctx, Comparison comparison, const Expr *a, const Expr *b) {
  static const FoldSet set = {COMPARE_FOLDS, COUNT_OF(COMPARE_FOLDS), 1};
  a = expr_address(ctx, a);
  b = expr_address(ctx, b);
  bool in_order = is_in_order(comparison, a, b);
  const Expr *operands[] = {in_order ? a : b, in_order ? b : a};
  Draft draft = {.kind = EXPR_COMPARE,
                 .type = integer_type(1),
                 .comparison = in_order ? comparison : comparison_swap(comparison),
                 .count = 2,
                 .operands = operands};
  return fold(ctx, &set, &draft);
}

const Expr *condition_within(Context *ctx, const Expr *x, Range range) {
  Arena *arena = &ctx->scratch;
  if (range_is_empty(range) || range_is_full(range))
    return condition_constant(ctx, range_is_full(range));
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    if (int_is_lowest(range.low, sign))
      return condition_compare(ctx, comparison_with_sign(CMP_ULT, sign), x,
                               expr_constant(ctx, range.high));
    if (int_is_lowest(range.high, sign))
      return condition_compare(ctx, comparison_with_sign(CMP_UGE, sign), x,
                               expr_constant(ctx, range.low));
  }
  return condition_compare(ctx, CMP_ULT, expr_sub(ctx, x, expr_constant(ctx, range.low), 0),
                           expr_constant(ctx, int_sub(arena, range.high, range.low)));
}

const Expr *condition_no_wrap(Context *ctx, const Expr *rec, Flags flags) {
  if (rec->kind != EXPR_REC)
    return condition_constant(ctx, true); /* its step has been replaced by zero */
  flags &= FLAGS_BOTH & ~(rec->flags & FLAG_NSW);
  if ((rec->flags & FLAG_NUW) && expr_is_non_negative(ctx, rec->operands[1]))
    flags &= ~FLAG_NUW;
  Draft draft = {
      .kind = EXPR_NO_WRAP, .type = integer_type(1), .flags = flags, .count = 1, .operands = &rec};
  return flags ? expr_intern(ctx, &draft) : condition_constant(ctx, true);
}

static const Expr *join_flatten(Context *ctx, const Draft *draft) {
  Flags flags = 0;
  ExprList parts = draft_flattened(ctx, draft, ctx->limits.max_add_operands, &flags);
  return parts.count ? condition_join(ctx, draft->kind, parts.items, parts.count) : NULL;
}

static const Expr *join_needless(Context *ctx, const Draft *draft) {
  bool neutral = draft->kind == EXPR_ALL || draft->kind == EXPR_ALL_SEQ;
  ExprList parts = {0};
  for (uint32_t i = 0; i < draft->count; i++) {
    const Expr *part = draft->operands[i];
    if (expr_is_constant(part) && expr_is_one(part) != neutral)
      return part;
    if (!expr_is_constant(part) && list_find(parts.items, parts.count, part) == parts.count)
      list_push(ctx, &parts, part);
  }
  return parts.count < draft->count ? condition_join(ctx, draft->kind, parts.items, parts.count)
                                    : NULL;
}

static const Fold JOIN_FOLDS[] = {
    {join_needless,
     ANY_KIND,
     {"join.needless", "A constant decides or drops out, and a repeated part drops out."}},
    {join_flatten, ANY_KIND, {"join.flatten", "A connective inside one of its kind joins it."}},
};

const Expr *condition_join(Context *ctx, Kind kind, const Expr *const *parts, uint32_t count) {
  static const FoldSet set = {JOIN_FOLDS, COUNT_OF(JOIN_FOLDS), 1};
  if (!count)
    return condition_constant(ctx, kind == EXPR_ALL || kind == EXPR_ALL_SEQ);
  if (kind == EXPR_ALL || kind == EXPR_ANY || count == 1)
    return fold_sorted(ctx, &set, kind, parts, count, 0);
  Draft draft = {
      .kind = kind, .type = integer_type(1), .count = count, .operands = (const Expr **)parts};
  return fold(ctx, &set, &draft);
}

const Expr *condition_and(Context *ctx, const Expr *a, const Expr *b) {
  return condition_join(ctx, EXPR_ALL_SEQ, (const Expr *[]){a, b}, 2);
}

const Expr *condition_or(Context *ctx, const Expr *a, const Expr *b) {
  return condition_join(ctx, EXPR_ANY_SEQ, (const Expr *[]){a, b}, 2);
}

static const Expr *negate_leaf(Rewriter *rewriter, const Expr *e) {
  Context *ctx = rewriter->ctx;
  host_require(ctx->arena.host, e->kind != EXPR_NO_WRAP, "a wrap predicate has no negation");
  if (expr_is_constant(e))
    return condition_constant(ctx, expr_is_zero(e));
  if (e->kind != EXPR_COMPARE)
    return NULL;
  return condition_compare(ctx, comparison_negate(e->comparison), e->operands[0], e->operands[1]);
}

/* De Morgan. */
static const Expr *join_dually(Rewriter *rewriter, const Expr *e, const Expr *const *parts) {
  bool sequential = kind_is_sequential(e->kind);
  Kind all = sequential ? EXPR_ALL_SEQ : EXPR_ALL;
  Kind any = sequential ? EXPR_ANY_SEQ : EXPR_ANY;
  return condition_join(rewriter->ctx, e->kind == all ? any : all, parts, e->count);
}

const Expr *condition_not(Context *ctx, const Expr *condition) {
  Rewriter rewriter = {.ctx = ctx, .enter = negate_leaf, .leave = join_dually};
  return rewrite(&rewriter, condition);
}

void condition_parts(Context *ctx, const Expr *condition, ExprList *parts) {
  ExprList pending = {0};
  Map seen = {0};
  for (const Expr *next = condition; next;) {
    if (!condition_is_conjunction(next)) {
      if (!expr_is_one(next))
        list_push(ctx, parts, next);
    } else if (!map_get(&seen, next)) {
      map_put(&ctx->scratch, &seen, next, next);
      for (uint32_t i = next->count; i-- > 0;)
        list_push(ctx, &pending, next->operands[i]);
    }
    next = pending.count ? pending.items[--pending.count] : NULL;
  }
}
