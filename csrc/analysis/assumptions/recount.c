#include "analysis/assumptions/recount.h"

#include "analysis/loops/loops.h"

typedef struct Move {
  Rewriter rewriter;
  const Loop *from, *to;
} Move;

/* Nothing is folded, since what is known of the first loop must not come along. */
static const Expr *moved_node(Rewriter *rewriter, const Expr *e, const Expr *const *operands) {
  const Move *move = (const Move *)rewriter;
  if (expr_precedes(e, move->from) || !e->count)
    return e;
  Draft draft = expr_draft(e);
  draft.operands = (const Expr **)operands;
  draft.loop = draft.loop == move->from ? move->to : draft.loop;
  draft.flags = e->kind == EXPR_NO_WRAP ? e->flags : 0;
  draft.use_flags = 0;
  return expr_intern(rewriter->ctx, &draft);
}

static ExprList moved_parts(const Inquiry *inquiry, const Expr *predicate, const Loop *loop) {
  Move move = {{.ctx = inquiry->ctx, .leave = moved_node}, inquiry->problem.loop, loop};
  ExprList parts = {0};
  condition_parts(inquiry->ctx, predicate, &parts);
  for (uint32_t i = 0; i < parts.count; i++)
    parts.items[i] = rewrite(&move.rewriter, parts.items[i]);
  return parts;
}

static Problem reanalysed(const Inquiry *inquiry, const Promises *kept) {
  State *state = inquiry->analysis->state;
  const Problem *asked = &inquiry->problem;
  const IrLoop *loop = reanalysis_begin(state, asked->loop->origin, kept);
  Problem problem = state->loops[loop->index].problem;
  problem.guards = asked->guards;
  problem.assumed =
      moved_parts(inquiry, predicates_union(inquiry->ctx, &asked->assumed), problem.loop);
  return problem;
}

Recount recount_open(const Inquiry *inquiry, const Promises *kept) {
  Context *ctx = inquiry->ctx;
  Problem problem = inquiry->analysis ? reanalysed(inquiry, kept) : inquiry->problem;
  problem.finite = kept->must_end;
  problem.ignores_flags = !inquiry->analysis && !kept->flagged.count;
  problem.assume = false;
  const Expr *predicate = inquiry->count->predicate;
  return (Recount){inquiry, problem,
                   guards_with(ctx, &ctx->scratch, problem.guards, predicate, NULL),
                   moved_parts(inquiry, predicate, problem.loop)};
}

void recount_close(const Recount *recount) {
  if (recount->inquiry->analysis)
    reanalysis_end(recount->inquiry->analysis->state);
}

static Count recount_asked(const Recount *recount, const Counts *counts) {
  int exit = recount->inquiry->exit;
  return exit == WHOLE_LOOP ? counts->whole : counts->exits[exit];
}

Count recount_result(const Recount *recount, bool assume) {
  const Inquiry *inquiry = recount->inquiry;
  Problem problem = recount->problem;
  if (inquiry->is_standard)
    return recount_asked(recount, analysis_counts(inquiry->analysis, problem.loop->origin, assume));
  problem.assume = assume;
  Counts counts = count_loop(inquiry->ctx, &problem);
  if (inquiry->analysis)
    counts = analysis_counts_or_disjoint(inquiry->analysis, &problem, counts);
  return recount_asked(recount, &counts);
}

/* A flag in a count may be a promise of the loop, so the proof does without. */
bool counts_compare(Context *ctx, const Guard *guards, Comparison comparison, const Expr *a,
                    const Expr *b) {
  if (expr_same(a, b))
    return true;
  Knowledge *knowledge = knowledge_new(ctx, guards);
  uint32_t width = a->type.width > b->type.width ? a->type.width : b->type.width;
  a = simplify(knowledge, expr_resize(ctx, expr_refold(ctx, a), width, UNSIGNED));
  b = simplify(knowledge, expr_resize(ctx, expr_refold(ctx, b), width, UNSIGNED));
  return expr_same(a, b) || prove(knowledge, comparison, a, b);
}

static bool is_supposed(const Recount *recount, const Expr *predicate) {
  Context *ctx = recount->inquiry->ctx;
  const ExprList *known = &recount->predicates;
  ExprList parts = {0};
  condition_parts(ctx, predicate, &parts);
  for (uint32_t i = 0; i < parts.count; i++)
    if (list_find(known->items, known->count, parts.items[i]) == known->count &&
        !prove_condition(knowledge_new(ctx, recount->guards), parts.items[i]))
      return false;
  return true;
}

static bool shows(const Recount *recount, Count again) {
  Context *ctx = recount->inquiry->ctx;
  const Count *count = recount->inquiry->count;
  const Guard *guards = recount->guards;
  if (!is_supposed(recount, again.predicate))
    return false;
  if (count->exact &&
      !(again.exact && counts_compare(ctx, guards, CMP_EQ, again.exact, count->exact)))
    return false;
  if (count->exact && !recount->inquiry->with_maxima)
    return true;
  if (count->never)
    return again.never;
  return again.constant_max &&
         counts_compare(ctx, guards, CMP_ULE, again.constant_max, count->constant_max) &&
         (count->symbolic_max == count->constant_max ||
          counts_compare(ctx, guards, CMP_ULE, again.symbolic_max, count->symbolic_max));
}

bool recount_confirms(const Recount *recount) {
  return shows(recount, recount_result(recount, false)) ||
         (recount->inquiry->problem.assume && shows(recount, recount_result(recount, true)));
}
