/* The rewrites that keep a value and change how it is said. */
#include "expr/expr.h"
#include "expr/signed.h"

static const Expr *folded_plainly(Rewriter *rewriter, const Expr *e, const Expr *const *operands) {
  return expr_rebuild(rewriter->ctx, e, operands, 0);
}

const Expr *expr_refold(Context *ctx, const Expr *e) {
  Rewriter rewriter = {.ctx = ctx, .leave = folded_plainly};
  return rewrite(&rewriter, e->canonical);
}

typedef struct Selective {
  Rewriter rewriter;
  unsigned traits; /* a subtree with none of these stays as it is */
} Selective;

static const Expr *skip_without_traits(Rewriter *rewriter, const Expr *e) {
  return e->traits & ((Selective *)rewriter)->traits ? NULL : e;
}

static const Expr *restate(Context *ctx, const Expr *e, unsigned traits,
                           const Expr *(*leave)(Rewriter *, const Expr *, const Expr *const *)) {
  Selective selective = {{.ctx = ctx, .enter = skip_without_traits, .leave = leave}, traits};
  return e->traits & traits ? rewrite(&selective.rewriter, e) : e;
}

/* A node flag above may have been derived from the range that a use's flag gave. */
static const Expr *without_use_flags(Rewriter *rewriter, const Expr *e,
                                     const Expr *const *operands) {
  Draft draft = expr_draft(e);
  draft.use_flags = 0;
  draft.operands = (const Expr **)operands;
  for (uint32_t i = 0; i < e->count; i++)
    if (operands[i] != e->operands[i] && e->kind != EXPR_NO_WRAP)
      return expr_rebuild(rewriter->ctx, e, operands, e->kind == EXPR_REC ? e->flags : 0);
  return expr_intern(rewriter->ctx, &draft);
}

const Expr *expr_without_use_flags(Context *ctx, const Expr *e) {
  return restate(ctx, e, HAS_USE_FLAGS, without_use_flags);
}

static const Expr *with_safe_divisor(Rewriter *rewriter, const Expr *e,
                                     const Expr *const *operands) {
  Context *ctx = rewriter->ctx;
  if (e->kind != EXPR_UDIV || expr_is_non_zero(ctx, operands[1]))
    return rewriter_rebuild(rewriter, e, operands);
  const Expr *one = expr_like(ctx, e, 1);
  return expr_udiv(ctx, operands[0], expr_max(ctx, operands[1], one, UNSIGNED));
}

const Expr *expr_total(Context *ctx, const Expr *e) {
  return restate(ctx, e, HAS_RISKY_DIVISION, with_safe_divisor);
}

static Visit find_doubtful_divisor(void *ctx, const Expr *e) {
  if (!(e->traits & HAS_RISKY_DIVISION))
    return VISIT_NEXT;
  return e->kind == EXPR_UDIV && !expr_is_non_zero(ctx, e->operands[1]) ? VISIT_STOP
                                                                        : VISIT_OPERANDS;
}

bool expr_may_divide_by_zero(Context *ctx, const Expr *e) {
  return (e->traits & HAS_RISKY_DIVISION) && expr_walk(ctx, e, find_doubtful_divisor, ctx);
}

/* A value that is zero just where the comparison fails. */
static const Expr *zero_if_false(Context *ctx, const Expr *compare) {
  const Expr *a = compare->operands[0];
  const Expr *b = compare->operands[1];
  if (compare->comparison == CMP_NE)
    return expr_sub(ctx, a, b, 0);
  Sign sign = comparison_sign(compare->comparison);
  const Expr *lesser = comparison_is_less(compare->comparison) ? a : b;
  return expr_sub(ctx, expr_max(ctx, a, b, sign), lesser, 0);
}

/* y + (x - y) * [c]. The bracket masks the difference through a sequential minimum, so that a side
 * that is not chosen is not evaluated. */
static const Expr *select_by_arithmetic(Context *ctx, const Expr *compare, const Expr *then,
                                        const Expr *otherwise) {
  if (expr_is_constant(compare))
    return expr_is_zero(compare) ? otherwise : then;
  if (compare->kind != EXPR_COMPARE || then->type.pointer)
    return NULL;
  if (!comparison_is_strict(compare->comparison))
    return select_by_arithmetic(ctx, condition_not(ctx, compare), otherwise, then);
  const Expr *nonzero = zero_if_false(ctx, compare);
  const Expr *bit = expr_min(ctx, nonzero, expr_like(ctx, nonzero, 1), UNSIGNED);
  bit = expr_resize(ctx, bit, then->type.width, UNSIGNED);
  if (expr_has_value_after(ctx, then, compare) && expr_has_value_after(ctx, otherwise, compare))
    return expr_add(ctx, otherwise, expr_mul(ctx, expr_sub(ctx, then, otherwise, 0), bit, 0), 0);
  return expr_add(ctx, expr_umin_seq(ctx, expr_negate(ctx, bit), then),
                  expr_umin_seq(ctx, expr_offset(ctx, bit, -1), otherwise), 0);
}

static const Expr *in_classic_kinds(Rewriter *rewriter, const Expr *e,
                                    const Expr *const *operands) {
  const Expr *division = expr_signed_as_classic(rewriter->ctx, e);
  if (division && !(division->traits & HAS_EXTENDED_FORM))
    return division;
  /* Each select repeats one side, so a chain of them would grow past all use. */
  if (e->kind == EXPR_SELECT)
    return AT_LIMIT(rewriter->ctx, max_value_size, operands[1]->size - 1) ||
                   AT_LIMIT(rewriter->ctx, max_value_size, operands[2]->size - 1)
               ? NULL
               : select_by_arithmetic(rewriter->ctx, operands[0], operands[1], operands[2]);
  return kind_is_extended(e->kind) ? NULL : rewriter_rebuild(rewriter, e, operands);
}

const Expr *expr_classic(Context *ctx, const Expr *e) {
  return restate(ctx, expr_without_use_flags(ctx, e), HAS_EXTENDED_FORM, in_classic_kinds);
}
