/* From the exit limits of a loop's exits to its count. */
#include "solve/count/exit_limit.h"

enum { WIDEST_MULTIPLE = 32 };

static const Rule EARLIEST_EXIT = {"count.loop", "The loop is left by whichever exit comes first."};
static const Rule ONE_EXIT = {"count.exit", "The exit at {place} is not taken while {subject}."};
static const Rule BY_RUNNING = {
    "count.run", "All that {place} depends on starts from constants, so the loop was run."};
static const Rule MUST_END = {"count.must-end", "Unless {subject}, the loop would run for ever or "
                                                "wrap into poison, and both are undefined here."};
static const Rule MAY_NOT_END = {"unknown.may-not-end",
                                 "The exit at {place} is never taken unless {subject}. Where that "
                                 "holds, the count is {result}."};
static const Rule UNTIL_UNDEFINED = {
    "count.until-undefined", "No exit is ever taken, so the loop runs until {subject} would wrap, "
                             "after {result} backedges, and that is undefined behaviour."};
static const Rule NEVER = {"unknown.never", "The exit at {place} is never taken."};
static const Rule NO_EXIT = {"unknown.no-exit", "The loop has no exit."};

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
    obstacle = (Claim){.rule = limit_is_never(&limit) ? &NEVER : &MAY_NOT_END,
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
static uint64_t trip_multiple(const Solver *solver, const ExitLimit *limit) {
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
 * earlier, keeps from being zero; such a division is made total. */
static const Expr *safe_union(const Solver *solver, const ExprList *predicates) {
  Context *ctx = solver->ctx;
  ExprList safe = {0};
  for (uint32_t i = 0; i < predicates->count; i++) {
    const Expr *predicate = predicates->items[i];
    const Expr *total = expr_total(ctx, predicate);
    if (total != predicate && total->kind == EXPR_COMPARE) {
      const Guard *guards = guards_with(ctx, &ctx->scratch, solver->problem->guards,
                                        predicates_union(ctx, &safe), NULL);
      total = simplify(knowledge_new(ctx, guards), total);
    }
    list_push(ctx, &safe, total);
  }
  return predicates_union(ctx, &safe);
}

static Count published(const Solver *solver, ExitLimit limit, uint64_t multiple) {
  Context *ctx = solver->ctx;
  bool never = limit_is_never(&limit) && !limit.predicates.count;
  limit = unconditional(solver, limit);
  limit.count = limit.count ? expr_without_use_flags(ctx, limit.count) : NULL;
  limit.bound = limit.bound ? expr_without_use_flags(ctx, limit.bound) : NULL;
  simplify_under_predicates(solver, &limit);
  if (limit.count && limit.most->type.width != limit.count->type.width &&
      int_needed_bits(limit.most->value, UNSIGNED) <= limit.count->type.width)
    limit.most = expr_resize(ctx, limit.most, limit.count->type.width, UNSIGNED);
  if (limit.most && expr_is_zero(limit.most)) {
    limit.count = limit.most;
    multiple = 1;
  }
  if (limit.count && (expr_is_constant(limit.count) || !limit.bound))
    limit.bound = limit.count;
  if (limit.bound && limit.bound != limit.count) /* it may speak of an exit that is never reached */
    limit.bound = point_drop_needs(&(Point){.ctx = ctx}, limit.bound);
  ExprList predicates = limit.most ? solver->problem->assumed : (ExprList){0};
  predicates_add(ctx, &predicates, predicates_union(ctx, &limit.predicates));
  return (Count){.exact = limit.count,
                 .constant_max = limit.most,
                 .symbolic_max = limit.bound ? limit.bound : limit.most,
                 .multiple = expr_integer(ctx, INT_WORD_BITS, (int64_t)multiple),
                 .predicate = expr_without_use_flags(ctx, safe_union(solver, &predicates)),
                 .max_or_zero = limit.max_or_zero && limit.most,
                 .never = never,
                 .obstacle = limit.count ? (Claim){0} : limit.obstacle};
}

/* A loop that is never left is not endless if a counter's wrap is undefined behaviour. */
static ExitLimit until_undefined(const Solver *solver, ExitLimit never) {
  Context *ctx = solver->ctx;
  const LoopFacts *facts = solver->loop->facts;
  for (uint32_t i = 0; facts && i < facts->counters.count; i++) {
    const Expr *counter = facts->counters.items[i];
    const Expr *step = counter->operands[1];
    if (!expr_is_affine(counter) || !expr_is_constant(step))
      continue;
    Sign sign = expr_has_flag(counter, SIGNED) ? SIGNED : UNSIGNED;
    bool falls = sign == SIGNED && int_is_negative(step->value);
    const Expr *end = expr_constant(
        ctx, (falls ? int_lowest : int_highest)(&ctx->scratch, step->type.width, sign));
    const Expr *room = falls ? expr_sub(ctx, counter->operands[0], end, 0)
                             : expr_sub(ctx, end, counter->operands[0], 0);
    const Expr *count = expr_udiv(ctx, room, falls ? expr_negate(ctx, step) : step);
    ExitLimit limit = {.count = count, .bound = count};
    limit_at_most(solver, &limit,
                  range_max(&ctx->scratch, expr_range(ctx, count, UNSIGNED), UNSIGNED));
    explain_fact(ctx, (Claim){.rule = &UNTIL_UNDEFINED, .subject = counter, .result = count});
    return limit;
  }
  return never;
}

/* Where nothing else can end a loop that has to end, what its end rests on is true. */
static ExitLimit knowing_that_it_ends(const Solver *solver, ExitLimit limit) {
  const Problem *problem = solver->problem;
  if (limit_is_never(&limit) && problem->closed && !limit.predicates.count)
    return until_undefined(solver, limit);
  if (!limit.count || !limit.ends_if || limit_is_never(&limit) || !problem->closed ||
      !(problem->finite || limit.finite))
    return limit;
  explain_fact(solver->ctx, (Claim){.rule = &MUST_END, .subject = limit.ends_if});
  limit.ends_if = NULL;
  return limit;
}

static ExitLimit solve_exit(const Solver *solver, const Exit *exit) {
  Context *ctx = solver->ctx;
  if (exit->known_count) {
    const Expr *count = exit->known_count;
    const Rule *rule = exit->known_rule ? exit->known_rule : &BY_RUNNING;
    explain_fact(ctx, (Claim){.rule = rule, .result = count, .place = exit->place});
    ExitLimit limit = {.count = count, .bound = count};
    limit_at_most(solver, &limit, known_max(solver->entry, count));
    return exit->stay ? limit_gate(solver, exit->stay, limit) : limit;
  }
  if (!exit->stay)
    return limit_blocked(solver, exit->obstacle, NULL, NULL);
  ExprList assumed = solver->problem->assumed;
  const Expr *stay = assumed.count
                         ? expr_under_predicates(ctx, exit->stay, solver->loop, &assumed, false)
                         : exit->stay;
  return limit_of_exit(solver, stay);
}

static bool controls_only_exit(const Problem *problem, uint32_t index) {
  for (uint32_t i = 0; i < problem->exit_count; i++)
    if (i != index && !(problem->exits[i].stay && expr_is_one(problem->exits[i].stay)))
      return false;
  return problem->closed;
}

static uint64_t common_multiple(Context *ctx, uint64_t a, uint64_t b) {
  Arena *arena = &ctx->scratch;
  return int_gcd(arena, int_from(arena, INT_WORD_BITS, a), int_from(arena, INT_WORD_BITS, b)).word;
}

Counts count_loop(Context *ctx, const Problem *problem) {
  const Guard *guards = guards_with_test(ctx, &ctx->scratch, problem->guards,
                                         predicates_union(ctx, &problem->assumed), NULL);
  uint32_t steps = 0;
  Counts counts = {.exits = ARENA_ARRAY(&ctx->scratch, Count, problem->exit_count)};
  Solver solver = {ctx,
                   problem,
                   problem->loop,
                   knowledge_new(ctx, guards),
                   .steps = &steps,
                   .wants_predicates = &counts.wants_predicates};
  ExplainMark start = explain_mark(ctx);
  ExitLimit whole = limit_never(&solver);
  uint64_t multiple = 0;
  for (uint32_t i = 0; i < problem->exit_count; i++) {
    const Exit *exit = &problem->exits[i];
    ExplainMark mark = explain_mark(ctx);
    steps = 0;
    solver.place = exit->place;
    solver.controls_only_exit =
        problem->exit_count <= ctx->limits.max_guards && controls_only_exit(problem, i);
    ExitLimit limit = solve_exit(&solver, exit);
    limit = solver.controls_only_exit ? knowing_that_it_ends(&solver, limit) : limit;
    if (limit.implied_no_wrap && limit.count && !limit.ends_if && !limit.predicates.count)
      list_push(ctx, &counts.implied_no_wrap, limit.implied_no_wrap);
    uint64_t own = trip_multiple(&solver, &limit);
    multiple = limit_is_never(&limit) ? multiple : common_multiple(ctx, multiple, own);
    counts.exits[i] = published(&solver, limit, own);
    counts.exits[i].derivation = explain(
        ctx, mark, (Claim){&ONE_EXIT, exit->stay, counts.exits[i].exact, NULL, exit->place});
    whole = limit_earlier(&solver, whole, limit, true);
  }
  whole.max_or_zero = whole.max_or_zero && problem->exit_count == 1;
  if (problem->exit_count == 1 && (solver.controls_only_exit || !problem->closed))
    counts.whole = counts.exits[0];
  else
    counts.whole =
        published(&solver, knowing_that_it_ends(&solver, whole), multiple ? multiple : 1);
  counts.whole.never = counts.whole.never && problem->closed;
  if (!problem->exit_count)
    counts.whole.obstacle = (Claim){.rule = &NO_EXIT};
  counts.whole.derivation =
      explain(ctx, start, (Claim){.rule = &EARLIEST_EXIT, .result = counts.whole.exact});
  return counts;
}
