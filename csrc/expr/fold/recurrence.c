/* Folds of sums and products that hold recurrences. Sorting puts the latest loop's first. */
#include "expr/fold/fold.h"

/* The operands of a draft, as one recurrence sees them. */
typedef struct Split {
  const Expr *rec;
  ExprList invariant, varying;
} Split;

/* Finds the first recurrence of a kind that has operands beside it which its loop leaves alone. */
static bool split_at_recurrence(Context *ctx, const Draft *draft, bool geometric_too,
                                Split *split) {
  for (uint32_t i = 0; i < draft->count; i++) {
    const Expr *rec = draft->operands[i];
    if (rec->kind != EXPR_REC && !(geometric_too && rec->kind == EXPR_GEOMETRIC))
      continue;
    *split = (Split){.rec = rec};
    for (uint32_t j = 0; j < draft->count; j++) {
      const Expr *other = draft->operands[j];
      if (j != i)
        list_push(ctx, expr_precedes(other, rec->loop) ? &split->invariant : &split->varying,
                  other);
    }
    if (split->invariant.count)
      return true;
  }
  return false;
}

/* The given flags, with those that ranges show; none if the recurrence has none to keep. */
static Flags flags_of_pair(Context *ctx, Kind kind, const Expr *other, const Expr *rec,
                           Flags flags) {
  const Expr *pair[] = {other, rec};
  Draft draft = {.kind = kind, .flags = flags, .count = 2, .operands = pair};
  return rec->flags & FLAGS_BOTH ? fold_implied_flags(ctx, &draft) : 0;
}

/* The sum's flags hold on every iteration, so also of the start; but only where the loop is
 * entered, and a node flag has to hold wherever its operands are defined. */
static const Expr *shifted_start(Context *ctx, Split *split, Flags flags) {
  list_push(ctx, &split->invariant, split->rec->operands[0]);
  if (flags &&
      !ctx->facts->always_entered(ctx, split->rec->loop,
                                  latest_position(split->invariant.items, split->invariant.count)))
    flags = 0;
  return expr_sum(ctx, split->invariant.items, split->invariant.count, flags);
}

const Expr *fold_add_invariants(Context *ctx, const Draft *sum) {
  Split split;
  if (!split_at_recurrence(ctx, sum, false, &split))
    return NULL;
  const Expr *rec = split.rec;
  /* Other varying terms may be computed on some iterations only, and their sum's flag with them. */
  Flags flags = split.varying.count ? 0 : sum->flags;
  Flags own = split.varying.count && split.invariant.count == 1
                  ? flags_of_pair(ctx, EXPR_ADD, split.invariant.items[0], rec, 0)
                  : flags;
  ExprList operands = {0};
  list_push(ctx, &operands, shifted_start(ctx, &split, flags));
  list_append(ctx, &operands, rec->operands + 1, rec->count - 1);
  list_push(ctx, &split.varying,
            expr_rec(ctx, operands.items, operands.count, rec->loop, rec->flags & (own | FLAG_NW)));
  return expr_sum(ctx, split.varying.items, split.varying.count, 0);
}

/* Replaces the first two recurrences of one loop by what `combine` makes of them. */
static ExprList combine_pair(Context *ctx, const Draft *draft,
                             const Expr *(*combine)(Context *, const Expr *, const Expr *)) {
  for (uint32_t i = 0; i + 1 < draft->count; i++) {
    const Expr *a = draft->operands[i];
    const Expr *b = draft->operands[i + 1];
    if (a->kind != EXPR_REC || b->kind != EXPR_REC || a->loop != b->loop)
      continue;
    const Expr *combined = combine(ctx, a, b);
    if (!combined)
      continue;
    ExprList operands = list_without(ctx, draft->operands, draft->count, i);
    operands.items[i] = combined;
    return operands;
  }
  return (ExprList){0};
}

static const Expr *recurrence_sum(Context *ctx, const Expr *shorter, const Expr *longer) {
  ExprList operands = {0};
  list_append(ctx, &operands, longer->operands, longer->count);
  for (uint32_t i = 0; i < shorter->count; i++)
    operands.items[i] = expr_add(ctx, shorter->operands[i], longer->operands[i], 0);
  return expr_rec(ctx, operands.items, operands.count, longer->loop, 0);
}

const Expr *fold_add_recurrences(Context *ctx, const Draft *sum) {
  ExprList terms = combine_pair(ctx, sum, recurrence_sum);
  return terms.count ? expr_sum(ctx, terms.items, terms.count, 0) : NULL;
}

/* The new step is the difference of two successive products. It fits as an unsigned number when
 * they do; as a signed one it may not, unless the products lie on one side of zero. */
static Flags scaled_flags(Context *ctx, const Expr *rec, const Expr *scale, Flags flags) {
  flags = flags_of_pair(ctx, EXPR_MUL, scale, rec, flags) & rec->flags;
  if (flags != FLAG_NSW)
    return flags;
  bool fits = range_always_fits(&ctx->scratch, OPERATION_MUL, expr_range(ctx, scale, SIGNED),
                                expr_range(ctx, rec->operands[1], SIGNED), SIGNED);
  return fits ? flags : 0;
}

const Expr *fold_scale_recurrence(Context *ctx, const Draft *product) {
  Split split;
  if (!split_at_recurrence(ctx, product, true, &split))
    return NULL;
  const Expr *rec = split.rec;
  const Expr *scale = expr_product(ctx, split.invariant.items, split.invariant.count, 0);
  ExprList operands = {0};
  for (uint32_t i = 0; i < rec->count; i++) {
    bool is_ratio = rec->kind == EXPR_GEOMETRIC && i == 1;
    list_push(ctx, &operands,
              is_ratio ? rec->operands[i] : expr_mul(ctx, scale, rec->operands[i], 0));
  }
  Flags given = product->count == 2 ? product->flags : 0;
  Flags flags = expr_is_affine(rec) ? scaled_flags(ctx, rec, scale, given) : 0;
  list_push(ctx, &split.varying, expr_rebuild(ctx, rec, operands.items, flags));
  return expr_product(ctx, split.varying.items, split.varying.count, 0);
}

static Int choose(Context *ctx, uint32_t n, uint32_t k, uint32_t width) {
  return int_binomial(&ctx->scratch, int_from(&ctx->scratch, INT_WORD_BITS, n), k, width);
}

/* Picking i and then j of n things is picking their union of m, the i within it, and the m - j of
 * those that the second pick leaves out:  C(n,i) C(n,j) = sum over m of C(m,i) C(i,m-j) C(n,m). */
static const Expr *product_operand(Context *ctx, const Expr *a, const Expr *b, uint32_t m) {
  uint32_t width = a->type.width;
  ExprList terms = {0};
  for (uint32_t i = 0; i < a->count && i <= m; i++) {
    for (uint32_t j = m - i; j < b->count && j <= m; j++) {
      Int ways = int_mul(&ctx->scratch, choose(ctx, m, i, width), choose(ctx, i, m - j, width));
      const Expr *factors[] = {expr_constant(ctx, ways), a->operands[i], b->operands[j]};
      list_push(ctx, &terms, expr_product(ctx, factors, COUNT_OF(factors), 0));
    }
  }
  return expr_sum(ctx, terms.items, terms.count, 0);
}

static const Expr *recurrence_product(Context *ctx, const Expr *a, const Expr *b) {
  uint32_t count = a->count + b->count - 1;
  if (AT_LIMIT(ctx, max_rec_size, count - 1))
    return NULL;
  ExprList operands = {0};
  for (uint32_t m = 0; m < count; m++)
    list_push(ctx, &operands, product_operand(ctx, a, b, m));
  return expr_rec(ctx, operands.items, count, a->loop, 0);
}

const Expr *fold_multiply_recurrences(Context *ctx, const Draft *product) {
  ExprList factors = combine_pair(ctx, product, recurrence_product);
  return factors.count ? expr_product(ctx, factors.items, factors.count, 0) : NULL;
}
