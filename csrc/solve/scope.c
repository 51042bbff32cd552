/* Values after their loops have ended. */
#include "solve/facts.h"

/* The counts of later loops may hold the last values of earlier ones, this many loops deep. */
enum { DEEPEST_SCOPE = 16 };

static const Rule LAST_VALUE = {"scope.last-value",
                                "After {detail} backedges, {subject} has become {result}."};

typedef struct Scope {
  Rewriter rewriter;
  const Loop *loop;
  uint32_t depth;
} Scope;

static const Expr *symbol_at_scope(Rewriter *rewriter, const Expr *e) {
  Program *program = rewriter->ctx->program;
  const Loop *scope = ((Scope *)rewriter)->loop;
  if (!(e->traits & (HAS_RECURRENCE | HAS_VARYING_SYMBOL)))
    return e;
  if (e->kind != EXPR_SYMBOL)
    return NULL;
  const Expr *value = program && e->symbol->origin && !loop_contains(e->symbol->loop, scope)
                          ? program->value_at_scope(program, e->symbol, scope)
                          : NULL;
  return value ? value : e;
}

static const Expr *last_value(Scope *scope, const Expr *rec, const Expr *const *operands) {
  Context *ctx = scope->rewriter.ctx;
  if (!rec->loop->count || loop_contains(rec->loop, scope->loop) || scope->depth == DEEPEST_SCOPE)
    return NULL;
  ExplainMark mark = explain_mark(ctx);
  scope->depth++;
  const Expr *count = rewrite(&scope->rewriter, rec->loop->count);
  scope->depth--;
  const Expr *value = count ? rec_value_at(ctx, rec->kind, operands, rec->count, count) : NULL;
  if (!value || value->size > ctx->limits.max_print_size)
    return NULL;
  explain(ctx, mark,
          (Claim){.rule = &LAST_VALUE, .subject = rec, .result = value, .detail = count});
  return value;
}

static const Expr *node_at_scope(Rewriter *rewriter, const Expr *e, const Expr *const *operands) {
  const Expr *value =
      kind_is_recurrence(e->kind) ? last_value((Scope *)rewriter, e, operands) : NULL;
  /* The operands have the values that they had, so a flag of a sum or product still holds wherever
   * the result is used; but it is no longer a flag of the node. */
  rewriter->keeps_flags = e->kind == EXPR_REC;
  if (!value)
    value = rewriter_rebuild(rewriter, e, operands);
  return value ? value : e;
}

/* Finds what has a last value: it varies in a counted loop that does not hold the scope. */
static Visit find_finished(void *data, const Expr *e) {
  if (!(e->traits & (HAS_RECURRENCE | HAS_VARYING_SYMBOL)))
    return VISIT_NEXT;
  const Loop *loop = e->kind == EXPR_SYMBOL        ? e->symbol->loop
                     : kind_is_recurrence(e->kind) ? e->loop
                                                   : NULL;
  return loop && loop->count && !loop_contains(loop, data) ? VISIT_STOP : VISIT_OPERANDS;
}

const Expr *expr_at_scope(Context *ctx, const Expr *e, const Loop *scope) {
  if (!expr_walk(ctx, e, find_finished, (void *)scope))
    return e;
  Scope state = {{.ctx = ctx, .enter = symbol_at_scope, .leave = node_at_scope}, scope, 0};
  return rewrite(&state.rewriter, e);
}
