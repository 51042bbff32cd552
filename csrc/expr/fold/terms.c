/* Folds that find what the terms of a sum have in common. */
#include "expr/fold/fold.h"

typedef struct Term {
  const Expr *key;
  Int coefficient;
} Term;

/* A sum as a constant plus multiples of distinct keys. */
typedef struct Combination {
  VECTOR(Term) terms;
  Map index; /* canonical key -> its place in `terms` */
  Int constant;
  bool simpler; /* than the sum that it came from */
} Combination;

static void add_term(Context *ctx, Combination *combination, const Expr *key, Int coefficient) {
  const uint32_t *place = map_get(&combination->index, key->canonical);
  if (place) {
    Term *term = &combination->terms.items[*place];
    term->coefficient = int_add(&ctx->scratch, term->coefficient, coefficient);
    combination->simpler = true;
    return;
  }
  place = arena_copy(&ctx->scratch, &combination->terms.count, sizeof *place);
  map_put(&ctx->scratch, &combination->index, key->canonical, place);
  VECTOR_PUSH(&ctx->scratch, &combination->terms, (Term){key, coefficient});
}

static void gather(Context *ctx, Combination *combination, const Expr *const *terms, uint32_t count,
                   Int scale, uint32_t depth) {
  Arena *scratch = &ctx->scratch;
  ctx->effort.fold_steps += count;
  for (uint32_t i = 0; i < count; i++) {
    const Expr *term = terms[i];
    if (expr_is_constant(term)) {
      combination->simpler |= depth > 0;
      combination->constant =
          int_add(scratch, combination->constant, int_mul(scratch, scale, term->value));
    } else if (term->kind == EXPR_MUL && expr_is_constant(term->operands[0])) {
      Int coefficient = int_mul(scratch, scale, term->operands[0]->value);
      const Expr *rest = expr_product(ctx, term->operands + 1, term->count - 1, 0);
      if (rest->kind == EXPR_ADD && !AT_SHARE(ctx, max_arith_depth, 2, depth) &&
          ctx->effort.fold_steps <= ctx->limits.max_fold_steps)
        gather(ctx, combination, rest->operands, rest->count, coefficient, depth + 1);
      else
        add_term(ctx, combination, rest, coefficient);
    } else {
      add_term(ctx, combination, term, scale);
    }
  }
}

/* Takes out all keys with the coefficient of the one at `first`, as one multiple of their sum. */
static const Expr *take_group(Context *ctx, Combination *combination, uint32_t first) {
  Int coefficient = combination->terms.items[first].coefficient;
  ExprList keys = {0};
  for (uint32_t i = first; i < combination->terms.count; i++) {
    Term *term = &combination->terms.items[i];
    if (term->key && int_equal(term->coefficient, coefficient)) {
      list_push(ctx, &keys, term->key);
      term->key = NULL;
    }
  }
  return expr_scale(ctx, expr_sum(ctx, keys.items, keys.count, 0), coefficient);
}

/* Like terms share a leaf, and a buried constant needs a scaled sum. Most sums have neither. */
static bool may_have_like_terms(const Draft *sum) {
  uint64_t seen = 0;
  bool shares_leaf = false;
  bool scaled = false;
  for (uint32_t i = 0; i < sum->count; i++) {
    const Expr *term = sum->operands[i];
    shares_leaf |= (seen & term->leaves) != 0;
    seen |= term->leaves;
    if (term->kind != EXPR_MUL || !expr_is_constant(term->operands[0]))
      continue;
    if (term->operands[1]->kind == EXPR_ADD)
      return true;
    scaled = true;
  }
  return scaled && shares_leaf;
}

const Expr *fold_like_terms(Context *ctx, const Draft *sum) {
  if (!may_have_like_terms(sum))
    return NULL;
  uint32_t width = sum->type.width;
  Combination combination = {.constant = int_from(&ctx->scratch, width, 0)};
  gather(ctx, &combination, sum->operands, sum->count, int_from(&ctx->scratch, width, 1), 0);
  if (!combination.simpler)
    return NULL;
  ExprList terms = {0};
  for (uint32_t i = 0; i < combination.terms.count; i++) {
    const Term *term = &combination.terms.items[i];
    if (term->key && !int_is_zero(term->coefficient))
      list_push(ctx, &terms, take_group(ctx, &combination, i));
  }
  if (!int_is_zero(combination.constant) || !terms.count)
    list_push(ctx, &terms, expr_constant(ctx, combination.constant));
  return expr_sum(ctx, terms.items, terms.count, 0);
}

/* The term divided by the factor, or null where the factor does not stand in it. */
static const Expr *cofactor(Context *ctx, const Expr *term, const Expr *factor) {
  if (expr_same(term, factor))
    return expr_like(ctx, term, 1);
  if (term->kind != EXPR_MUL || (factor->leaves & ~term->leaves))
    return NULL;
  uint32_t index = list_find(term->operands, term->count, factor);
  if (index == term->count)
    return NULL;
  ExprList rest = list_without(ctx, term->operands, term->count, index);
  return expr_product(ctx, rest.items, rest.count, 0);
}

static const Expr *factor_out(Context *ctx, const Draft *sum, uint32_t owner, const Expr *factor) {
  ExprList inside = {0};
  ExprList outside = {0};
  for (uint32_t i = 0; i < sum->count; i++) {
    const Expr *rest = i == owner ? NULL : cofactor(ctx, sum->operands[i], factor);
    if (rest)
      list_push(ctx, &inside, rest);
    else if (i != owner)
      list_push(ctx, &outside, sum->operands[i]);
  }
  if (!inside.count)
    return NULL;
  list_push(ctx, &inside, cofactor(ctx, sum->operands[owner], factor));
  list_push(ctx, &outside, expr_mul(ctx, factor, expr_sum(ctx, inside.items, inside.count, 0), 0));
  return expr_sum(ctx, outside.items, outside.count, 0);
}

const Expr *fold_common_factor(Context *ctx, const Draft *sum) {
  uint64_t seen = 0;
  uint64_t shared = 0;
  for (uint32_t i = 0; i < sum->count; i++) {
    shared |= seen & sum->operands[i]->leaves;
    seen |= sum->operands[i]->leaves;
  }
  for (uint32_t i = 0; shared && i < sum->count; i++) {
    const Expr *term = sum->operands[i];
    for (uint32_t j = 0; term->kind == EXPR_MUL && j < term->count; j++) {
      const Expr *factor = term->operands[j];
      if (expr_is_constant(factor) || (factor->leaves & ~shared))
        continue;
      ArenaMark mark = arena_mark(&ctx->scratch);
      const Expr *result = factor_out(ctx, sum, i, factor);
      arena_release(&ctx->scratch, mark);
      if (result)
        return result;
    }
  }
  return NULL;
}
