/* Values as other loops see them. */
#include "solve/gate.h"

static const Rule LAST_VALUE = {"scope.last-value",
                                "After {detail} backedges, {subject} has become {result}."};

typedef struct Scope {
  Rewriter rewriter;
  const Loop *loop;
  uint32_t depth; /* the counts of later loops may hold the last values of earlier ones */
  bool gated;
} Scope;

/* A loop that has ended has a count with a value. Its last iteration may be its first, which has
 * read no step. `varying` is the value on that iteration. */
static const Expr *admitted(const Loop *loop, Point *point, const Expr *varying, const Expr *last) {
  Context *ctx = point->ctx;
  point_add(point, loop->count);
  gate_add_occurrence(point, loop, (Occurrence){varying, SOME_ITERATION, IS_EITHER});
  if (varying->count > 1 && expr_is_non_zero(ctx, loop->count))
    point_add(point, varying->operands[1]);
  return gate_admit(point, loop, knowledge_new(ctx, loop->facts ? loop->facts->on_entry : NULL),
                    last);
}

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
  if (value && ((Scope *)rewriter)->gated && e->symbol->loop->count)
    value = admitted(e->symbol->loop, &(Point){.ctx = rewriter->ctx}, e, value);
  return value ? value : e;
}

static const Expr *last_value(Scope *scope, const Expr *rec, const Expr *const *operands) {
  Context *ctx = scope->rewriter.ctx;
  if (!rec->loop->count || loop_contains(rec->loop, scope->loop) ||
      AT_LIMIT(ctx, max_search_depth, scope->depth))
    return NULL;
  ExplainMark mark = explain_mark(ctx);
  scope->depth++;
  const Expr *count = rewrite(&scope->rewriter, rec->loop->count);
  scope->depth--;
  const Expr *value = count ? rec_value_at(ctx, rec->kind, operands, rec->count, count) : NULL;
  if (value && scope->gated) {
    Point point = {.ctx = ctx};
    point_add(&point, count);
    point_add(&point, operands[0]);
    value = admitted(rec->loop, &point, rec, value);
  }
  if (!value || AT_LIMIT(ctx, max_print_size, value->size - 1))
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
  const Loop *loop = expr_own_loop(e);
  return loop && loop->count && !loop_contains(loop, data) ? VISIT_STOP : VISIT_OPERANDS;
}

static const Expr *at_scope(Context *ctx, const Expr *e, const Loop *loop, bool gated) {
  if (!(e->traits & (HAS_RECURRENCE | HAS_VARYING_SYMBOL)) ||
      !expr_walk(ctx, e, find_finished, (void *)loop))
    return e;
  Scope scope = {{.ctx = ctx, .enter = symbol_at_scope, .leave = node_at_scope}, loop, 0, gated};
  return rewrite(&scope.rewriter, e);
}

const Expr *expr_at_scope(Context *ctx, const Expr *e, const Loop *scope) {
  return at_scope(ctx, e, scope, false);
}

const Expr *expr_at_scope_defined(Context *ctx, const Expr *e, const Loop *scope) {
  return at_scope(ctx, e, scope, true);
}
