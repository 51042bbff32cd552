/* The rewrites that change a value: other symbols, other iterations. */
#include "expr/expr.h"

typedef struct Mapping {
  Rewriter rewriter;
  const Map *map;
} Mapping;

static const Expr *replacement_of(Rewriter *rewriter, const Expr *e) {
  return map_get(((Mapping *)rewriter)->map, e->canonical);
}

const Expr *expr_substitute(Context *ctx, const Expr *e, const Map *replacements) {
  Mapping mapping = {{.ctx = ctx, .enter = replacement_of}, replacements};
  return rewrite(&mapping.rewriter, e);
}

const Expr *expr_replace(Context *ctx, const Expr *e, const Expr *old, const Expr *replacement) {
  Map map = {0};
  map_put(&ctx->scratch, &map, old->canonical, replacement);
  return expr_substitute(ctx, e, &map);
}

static const Expr *skip_without_recurrence(Rewriter *rewriter, const Expr *e) {
  (void)rewriter;
  return e->traits & HAS_RECURRENCE ? NULL : e;
}

/* An iteration may vary in an unmapped inner loop. That loop's recurrence is then written as a
 * polynomial in its own iteration number, taken wide enough to be exact for any degree. */
static const Expr *value_on_iteration(Rewriter *rewriter, const Expr *e,
                                      const Expr *const *operands) {
  if (!kind_is_recurrence(e->kind))
    return rewriter_rebuild(rewriter, e, operands);
  const Expr *iteration = map_get(((Mapping *)rewriter)->map, e->loop);
  const Expr *rebuilt = iteration ? NULL : rewriter_rebuild(rewriter, e, operands);
  if (rebuilt || (!iteration && e->kind == EXPR_GEOMETRIC))
    return rebuilt;
  if (!iteration)
    iteration = expr_iteration(rewriter->ctx, e->loop, e->type.width + e->count - 2);
  return rec_value_at(rewriter->ctx, e->kind, operands, e->count, iteration);
}

const Expr *expr_at_iterations(Context *ctx, const Expr *e, const Map *iterations) {
  Mapping mapping = {{.ctx = ctx, .enter = skip_without_recurrence, .leave = value_on_iteration},
                     iterations};
  return rewrite(&mapping.rewriter, e);
}

const Expr *expr_at(Context *ctx, const Expr *e, const Loop *loop, const Expr *iteration) {
  Map map = {0};
  map_put(&ctx->scratch, &map, loop, iteration);
  return expr_at_iterations(ctx, e, &map);
}

typedef struct Shift {
  Rewriter rewriter;
  const Loop *loop;
  bool forwards;
} Shift;

static const Expr *skip_before_loop(Rewriter *rewriter, const Expr *e) {
  return expr_precedes(e, ((Shift *)rewriter)->loop) ? e : NULL;
}

static const Expr *shifted(Rewriter *rewriter, const Expr *e, const Expr *const *operands) {
  const Shift *shift = (Shift *)rewriter;
  if (!kind_is_recurrence(e->kind) || e->loop != shift->loop)
    return rewriter_rebuild(rewriter, e, operands);
  if (shift->forwards)
    return rec_next(rewriter->ctx, e);
  return e->kind == EXPR_REC ? rec_previous(rewriter->ctx, e) : NULL;
}

const Expr *expr_shift(Context *ctx, const Expr *e, const Loop *loop, bool forwards) {
  Shift shift = {{.ctx = ctx, .enter = skip_before_loop, .leave = shifted}, loop, forwards};
  return rewrite(&shift.rewriter, e);
}
