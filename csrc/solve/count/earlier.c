/* The earlier of two exit limits. */
#include "solve/count/exit_limit.h"

/* Either may be null. */
static const Expr *lesser_count(Context *ctx, const Expr *a, const Expr *b, bool sequential) {
  if (!a || !b)
    return a ? a : b;
  widen_counts(ctx, &a, &b);
  return sequential ? expr_umin_seq(ctx, a, b) : expr_min(ctx, a, b, UNSIGNED);
}

/* The exit limit's count where it ends, and otherwise something that the rival's count does not
 * exceed.
 */
static const Expr *count_against(const Solver *solver, const ExitLimit *limit, const Expr *rival) {
  Context *ctx = solver->ctx;
  const Expr *count = limit->count;
  widen_counts(ctx, &count, &rival);
  if (!limit->ends_if || (expr_has_value_after(ctx, count, limit->ends_if) &&
                          prove(knowledge_with(solver->entry, condition_not(ctx, limit->ends_if)),
                                CMP_UGE, count, rival)))
    return count;
  return expr_select(ctx, limit->ends_if, count, expr_like(ctx, count, -1));
}

static void merge_bounds(const Solver *solver, ExitLimit *merged, const ExitLimit *a,
                         const ExitLimit *b, bool sequential) {
  Context *ctx = solver->ctx;
  bool sure_a = a->most && !a->ends_if;
  bool sure_b = b->most && !b->ends_if;
  if (sure_a || sure_b) {
    merged->most = lesser_count(ctx, sure_a ? a->most : NULL, sure_b ? b->most : NULL, false);
    merged->bound =
        lesser_count(ctx, sure_a ? a->bound : NULL, sure_b ? b->bound : NULL, sequential);
  } else if (a->count && b->count) {
    merged->ends_if = condition_or(ctx, a->ends_if, b->ends_if);
    merged->most = is_lower(a->most, b->most) ? b->most : a->most;
  } else {
    const ExitLimit *known = a->most ? a : b;
    merged->ends_if = known->ends_if;
    merged->most = known->most;
    merged->bound = known->bound;
  }
}

static bool ends_at_once(const ExitLimit *limit) {
  return limit_is_final(limit) && !limit->ends_if && expr_is_zero(limit->count);
}

ExitLimit limit_earlier(const Solver *solver, ExitLimit a, ExitLimit b, bool sequential) {
  Context *ctx = solver->ctx;
  bool finite = a.finite || b.finite;
  ExitLimit merged = {.obstacle =
                          (a.count && (b.obstacle.rule || !b.count)) ? b.obstacle : a.obstacle};
  if (limit_is_never(&b) || ends_at_once(&a)) {
    merged = a;
  } else if (limit_is_never(&a) || ends_at_once(&b)) {
    merged = b;
  } else {
    merge_bounds(solver, &merged, &a, &b, sequential);
    merged.predicates = a.predicates;
    predicates_add(ctx, &merged.predicates, predicates_union(ctx, &b.predicates));
    merged.lasting = a.lasting && b.lasting;
    if (a.count && b.count)
      merged.count = lesser_count(ctx, count_against(solver, &a, b.count),
                                  count_against(solver, &b, a.count), sequential);
  }
  merged.finite = finite;
  return merged;
}
