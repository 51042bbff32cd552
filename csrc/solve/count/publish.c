/* From an exit limit to the count that is published, with its predicates, bounds and multiple. */
#include "solve/count/exit_limit.h"

/* In bits, as in opt's report. */
enum { WIDEST_MULTIPLE = 32 };

static const Rule MAY_NOT_END = {"unknown.may-not-end",
                                 "The exit at {place} is never taken unless {subject}. Where that "
                                 "holds, the count is {result}."};
static const Rule NEVER = {"unknown.never", "The exit at {place} is never taken."};

static const Expr *skip_leaf(Rewriter *rewriter, const Expr *e) {
  (void)rewriter;
  return condition_is_conjunction(e) || condition_is_disjunction(e) ? NULL : e;
}

static const Expr *first_alternative(Rewriter *rewriter, const Expr *e, const Expr *const *parts) {
  return condition_is_disjunction(e) ? parts[0]
                                     : condition_join(rewriter->ctx, EXPR_ALL_SEQ, parts, e->count);
}

/* Predicates are conjunctions. Of alternatives, the first is the one that matters in practice. */
static const Expr *sufficient_conjunction(Context *ctx, const Expr *condition) {
  return rewrite(&(Rewriter){.ctx = ctx, .enter = skip_leaf, .leave = first_alternative},
                 condition);
}

/* Turns what an exit limit rests on into predicates, or into the reason that there is no count. */
static ExitLimit unconditional(const Solver *solver, ExitLimit limit) {
  Context *ctx = solver->ctx;
  if (!limit.ends_if && !limit.predicates.count)
    return limit;
  Claim obstacle = limit.obstacle;
  if (limit.count && limit.ends_if)
    obstacle = (Claim){.rule = limit_cannot_end(&limit) ? &NEVER : &MAY_NOT_END,
                       .subject = limit.ends_if,
                       .place = solver->place};
  const Expr *needed = predicates_union(ctx, &limit.predicates);
  if (limit.ends_if)
    needed = condition_and(ctx, limit.ends_if, needed);
  limit.predicates = (ExprList){0};
  limit.ends_if = NULL;
  limit_suppose(solver, &limit, sufficient_conjunction(ctx, needed), obstacle);
  if (!limit.most)
    limit.obstacle =
        obstacle.rule == &NEVER || obstacle.rule == &MAY_NOT_END ? limit.obstacle : obstacle;
  return limit;
}

/* Predicates, and the guards behind them, may decide what the count had to leave open. */
static void simplify_under_predicates(const Solver *solver, ExitLimit *limit) {
  Context *ctx = solver->ctx;
  if (!limit->count || (!limit->predicates.count && !(limit->count->traits & HAS_EXTENDED_FORM)))
    return;
  Knowledge *knowledge = knowledge_with(solver->entry, predicates_union(ctx, &limit->predicates));
  bool own_bound = limit->bound == limit->count;
  limit->count = simplify(knowledge, limit->count);
  limit->bound = own_bound ? limit->count : limit->bound;
  limit_at_most(solver, limit, known_max(knowledge, limit->count));
}

/* count + 1 may wrap to zero, and then only its powers of two are right. */
uint64_t trip_multiple(const Solver *solver, const ExitLimit *limit) {
  Context *ctx = solver->ctx;
  if (!limit->count || limit->ends_if)
    return 1;
  const Expr *count = limit->count;
  if (expr_is_constant(count))
    count = expr_resize(ctx, count, count->type.width + 1, UNSIGNED);
  const Expr *trips = expr_offset(ctx, count, 1);
  Int multiple = known_multiple(solver->entry, trips);
  uint32_t zeros = int_trailing_zeros(multiple);
  if (int_is_zero(multiple) || int_is_power_of_two(multiple) ||
      int_needed_bits(multiple, UNSIGNED) > WIDEST_MULTIPLE ||
      !prove_with_constant(solver->entry, CMP_NE, trips, 0))
    return (uint64_t)1 << (zeros < WIDEST_MULTIPLE ? zeros : WIDEST_MULTIPLE - 1);
  return int_low_word(multiple, UNSIGNED);
}

/* The predicates in sequence. One may divide by what only a later one, or an exit that comes
 * earlier, keeps from being zero. So a division is total, unless the guards or the predicates
 * before it make that needless. */
static const Expr *safe_union(const Solver *solver, const ExprList *predicates) {
  Context *ctx = solver->ctx;
  ExprList safe = {0};
  for (uint32_t i = 0; i < predicates->count; i++) {
    const Expr *total = expr_total(ctx, predicates->items[i]);
    if ((total->traits & HAS_RISKY_DIVISION) && total->kind == EXPR_COMPARE) {
      const Guard *guards = guards_with(ctx, &ctx->scratch, solver->problem->guards,
                                        predicates_union(ctx, &safe), NULL);
      total = simplify(knowledge_new(ctx, guards), total);
    }
    list_push(ctx, &safe, total);
  }
  return predicates_union(ctx, &safe);
}

/* A maximum of 0 may only say that a backedge would be undefined. That makes the loop's count 0,
 * but an exit that is one of several may well be passed, and the next one taken. */
static bool is_left_at_once(const Solver *solver, const ExitLimit *limit,
                            const Exit *among_others) {
  if (!limit->most || !expr_is_zero(limit->most))
    return false;
  if (!among_others || !among_others->stay)
    return true;
  const Expr *first = expr_initial(solver->ctx, among_others->stay->canonical, solver->loop);
  ExplainMark mark = explain_mark(solver->ctx);
  Knowledge *knowledge = knowledge_with(solver->entry, safe_union(solver, &limit->predicates));
  bool fails = first && prove_condition(knowledge, condition_not(solver->ctx, first));
  explain_abandon(solver->ctx, mark);
  return fails;
}

Count published(const Solver *solver, ExitLimit limit, uint64_t multiple,
                const Exit *among_others) {
  Context *ctx = solver->ctx;
  bool never = limit_is_never(&limit);
  const Expr *ends_if = limit.count && !limit.predicates.count && !never ? limit.ends_if : NULL;
  limit = unconditional(solver, limit);
  limit.count = limit.count ? expr_without_use_flags(ctx, limit.count) : NULL;
  limit.bound = limit.bound ? expr_without_use_flags(ctx, limit.bound) : NULL;
  simplify_under_predicates(solver, &limit);
  if (limit.count && limit.most->type.width != limit.count->type.width &&
      int_needed_bits(limit.most->value, UNSIGNED) <= limit.count->type.width)
    limit.most = expr_resize(ctx, limit.most, limit.count->type.width, UNSIGNED);
  if (is_left_at_once(solver, &limit, among_others))
    limit.count = limit.most;
  /* The multiple rests on the count's predicates, which are dropped with it. */
  if (!limit.count || expr_is_zero(limit.count))
    multiple = 1;
  if (limit.count && (expr_is_constant(limit.count) || !limit.bound))
    limit.bound = limit.count;
  if (limit.bound && limit.bound != limit.count) /* it may speak of an exit that is never reached */
    limit.bound = expr_without_needs(ctx, limit.bound);
  bool claims_anything = limit.most || never || ends_if;
  ExprList predicates = claims_anything ? solver->problem->assumed : (ExprList){0};
  predicates_add(ctx, &predicates, predicates_union(ctx, &limit.predicates));
  return (Count){.exact = limit.count,
                 .constant_max = limit.most,
                 .symbolic_max = limit.bound ? limit.bound : limit.most,
                 .multiple = expr_integer(ctx, INT_WORD_BITS, (int64_t)multiple),
                 .predicate = expr_without_use_flags(ctx, safe_union(solver, &predicates)),
                 .max_or_zero = limit.max_or_zero && limit.most,
                 .never = never,
                 .until_undefined = limit.until_undefined,
                 .ends_if = ends_if ? expr_without_use_flags(ctx, ends_if) : NULL,
                 .obstacle = limit.count ? (Claim){0} : limit.obstacle};
}
