#include "solve/prove/polynomial.h"

typedef struct Opener {
  Rewriter rewriter;
  Knowledge *knowledge;
} Opener;

/* The same sum or recurrence in the wider type, which has the same low bits. */
static const Expr *widened(Context *ctx, const Expr *e, uint32_t width, Sign sign, uint32_t depth) {
  bool opens = e->kind == EXPR_ADD || e->kind == EXPR_REC || expr_is_scaled(e);
  if (!opens || AT_SHARE(ctx, max_search_depth, 4, depth))
    return expr_resize(ctx, e, width, expr_is_constant(e) ? SIGNED : sign);
  ExprList operands = {0};
  for (uint32_t i = 0; i < e->count; i++)
    list_push(ctx, &operands, widened(ctx, e->operands[i], width, sign, depth + 1));
  return expr_rebuild(ctx, e, operands.items, 0);
}

static const Expr *opened_extension(Knowledge *knowledge, const Expr *e) {
  Context *ctx = knowledge->store.ctx;
  const Expr *narrow = e->operands[0];
  for (Sign sign = UNSIGNED; sign <= SIGNED && narrow->count; sign++) {
    const Expr *wide = widened(ctx, narrow, e->type.width, sign, 0);
    if (!expr_same(wide, e) && prove(knowledge, CMP_EQ, e, wide))
      return wide;
  }
  return e;
}

/* (s + 2^t r) / 2^t is s / 2^t + r in all but the top t bits, whatever has wrapped. */
static const Expr *opened_quotient(Context *ctx, const Expr *e) {
  const Expr *quotient = e->operands[0];
  const Expr *rec = quotient->kind == EXPR_UDIV ? quotient->operands[0] : NULL;
  const Expr *divisor = rec ? quotient->operands[1] : NULL;
  if (!rec || rec->kind != EXPR_REC || !expr_is_constant(divisor) ||
      !int_is_power_of_two(divisor->value))
    return e;
  uint32_t twos = int_trailing_zeros(divisor->value);
  ExprList operands = {0};
  for (uint32_t i = 0; i < rec->count; i++) {
    if (e->type.width + twos > rec->type.width ||
        (i && expr_trailing_zeros(ctx, rec->operands[i]) < twos))
      return e;
    const Expr *part = expr_udiv(ctx, rec->operands[i], divisor);
    list_push(ctx, &operands, expr_resize(ctx, part, e->type.width, UNSIGNED));
  }
  return expr_rec(ctx, operands.items, operands.count, rec->loop, 0);
}

static const Expr *opened(Rewriter *rewriter, const Expr *e, const Expr *const *operands) {
  e = rewriter_rebuild(rewriter, e, operands);
  if (e && expr_is_extension(e))
    return opened_extension(((Opener *)rewriter)->knowledge, e);
  return e && e->kind == EXPR_TRUNC ? opened_quotient(rewriter->ctx, e) : e;
}

const Expr *simplify_to_polynomial(Knowledge *knowledge, const Expr *e) {
  Opener opener = {{.ctx = knowledge->store.ctx, .leave = opened}, knowledge};
  e = simplify(knowledge, e);
  const Expr *open = rewrite(&opener.rewriter, e);
  return open ? open : e;
}

bool has_low_bit_set(Knowledge *knowledge, const Expr *e) {
  uint32_t zeros = e->type.width;
  for (; e->kind == EXPR_ADD || e->kind == EXPR_REC; e = e->operands[0]) {
    for (uint32_t i = 1; i < e->count; i++) {
      uint32_t own = int_trailing_zeros(knowledge_bounds(knowledge, e->operands[i])->multiple);
      zeros = own < zeros ? own : zeros;
    }
  }
  return expr_is_constant(e) && int_trailing_zeros(e->value) < zeros;
}
