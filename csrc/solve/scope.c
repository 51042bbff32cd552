/* Values as other loops see them. */
#include "solve/prove/knowledge.h"
#include "solve/recurrence/phi.h"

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
  const Loop *loop = expr_own_loop(e);
  return loop && loop->count && !loop_contains(loop, data) ? VISIT_STOP : VISIT_OPERANDS;
}

const Expr *expr_at_scope(Context *ctx, const Expr *e, const Loop *scope) {
  if (!(e->traits & (HAS_RECURRENCE | HAS_VARYING_SYMBOL)) ||
      !expr_walk(ctx, e, find_finished, (void *)scope))
    return e;
  Scope state = {{.ctx = ctx, .enter = symbol_at_scope, .leave = node_at_scope}, scope, 0};
  return rewrite(&state.rewriter, e);
}

typedef struct Doubt {
  Context *ctx;
  const Loop *own;
  bool with_variables;
} Doubt;

/* The first value does not depend on the step, so it vouches for the start alone. */
static bool is_vouched_for(Context *ctx, const Loop *loop, const Expr *start, const Expr *step) {
  ExprList defined = {0};
  list_push(ctx, &defined, start);
  list_append(ctx, &defined, loop->facts->steps.items, loop->facts->steps.count);
  return knowledge_is_safe(knowledge_new(ctx, loop->facts->on_entry), step,
                           expr_bundle(ctx, defined.items, defined.count));
}

static Visit find_doubtful_step(void *data, const Expr *e) {
  const Doubt *doubt = data;
  if (!(e->traits & (HAS_RECURRENCE | HAS_VARYING_SYMBOL)))
    return VISIT_NEXT;
  const Loop *loop = expr_own_loop(e);
  if (!loop || !loop->facts || loop == doubt->own)
    return VISIT_OPERANDS;
  for (uint32_t i = 1; i < e->count; i++)
    if (!is_vouched_for(doubt->ctx, loop, e->operands[0], e->operands[i]))
      return VISIT_STOP;
  const Variable *variable = doubt->with_variables ? loop_variable(loop, e) : NULL;
  bool doubtful = variable && variable->closed_form &&
                  !is_vouched_for(doubt->ctx, loop, variable->start, variable->closed_form);
  return doubtful ? VISIT_STOP : VISIT_OPERANDS;
}

const Expr *expr_doubtful_step(Context *ctx, const Expr *e, const Loop *own, bool with_variables) {
  Doubt doubt = {ctx, own, with_variables};
  return expr_walk(ctx, e, find_doubtful_step, &doubt);
}
