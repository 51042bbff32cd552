/* Folds of sums and products that hold several geometric recurrences. */
#include "expr/fold/geometric.h"

typedef const Expr *(*Combine)(Context *ctx, const Expr *a, const Expr *b);

/* The operands, with two geometric recurrences of one loop combined; empty where no two are. */
static ExprList with_pair_combined(Context *ctx, const Draft *draft, Combine combine) {
  for (uint32_t i = 0; i < draft->count; i++) {
    const Expr *a = draft->operands[i];
    for (uint32_t j = i + 1; a->kind == EXPR_GEOMETRIC && j < draft->count; j++) {
      const Expr *b = draft->operands[j];
      if (b->kind != EXPR_GEOMETRIC || AT_LIMIT(ctx, max_cases, j - i))
        break;
      const Expr *combined = a->loop == b->loop ? combine(ctx, a, b) : NULL;
      if (!combined)
        continue;
      ExprList operands = list_without(ctx, draft->operands, draft->count, j);
      operands.items[i] = combined;
      return operands;
    }
  }
  return (ExprList){0};
}

/* a r^k + b r^k = (a + b) r^k */
static const Expr *geometric_sum(Context *ctx, const Expr *a, const Expr *b) {
  return expr_same(a->operands[1], b->operands[1])
             ? expr_geometric(ctx, expr_add(ctx, a->operands[0], b->operands[0], 0), a->operands[1],
                              a->loop)
             : NULL;
}

/* a r^k b s^k = a b (r s)^k */
static const Expr *geometric_product(Context *ctx, const Expr *a, const Expr *b) {
  return expr_geometric(ctx, expr_mul(ctx, a->operands[0], b->operands[0], 0),
                        expr_mul(ctx, a->operands[1], b->operands[1], 0), a->loop);
}

const Expr *fold_add_geometrics(Context *ctx, const Draft *sum) {
  ExprList terms = with_pair_combined(ctx, sum, geometric_sum);
  return terms.count ? expr_sum(ctx, terms.items, terms.count, 0) : NULL;
}

const Expr *fold_multiply_geometrics(Context *ctx, const Draft *product) {
  ExprList factors = with_pair_combined(ctx, product, geometric_product);
  return factors.count ? expr_product(ctx, factors.items, factors.count, 0) : NULL;
}
