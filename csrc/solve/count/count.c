/* From the endings of a loop's exits to its count. */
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
static const Rule DOUBTFUL_STEP = {
    "unknown.poison-outer-step",
    "The count would be {result}, but the step of {subject} may be poison on that loop's first "
    "iteration, and a count must not read poison."};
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

/* Turns what an ending rests on into predicates, or into the reason that there is no count. */
static Ending unconditional(const Solver *solver, Ending ending) {
  Context *ctx = solver->ctx;
  if (!ending.ends_if && !ending.predicates.count)
    return ending;
  Claim obstacle = ending.obstacle;
  if (ending.count && ending.ends_if)
    obstacle = (Claim){.rule = ending_is_never(&ending) ? &NEVER : &MAY_NOT_END,
                       .subject = ending.ends_if,
                       .place = solver->place};
  const Expr *needed = predicates_union(ctx, &ending.predicates);
  if (ending.ends_if)
    needed = condition_and(ctx, ending.ends_if, needed);
  ending.predicates = (ExprList){0};
  ending.ends_if = NULL;
  ending_suppose(solver, &ending, sufficient_conjunction(ctx, needed), obstacle);
  if (!ending.most)
    ending.obstacle =
        obstacle.rule == &NEVER || obstacle.rule == &MAY_NOT_END ? ending.obstacle : obstacle;
  return ending;
}

/* Predicates, and the guards behind them, may decide what the count had to leave open. */
static void simplify_under_predicates(const Solver *solver, Ending *ending) {
  Context *ctx = solver->ctx;
  if (!ending->count || (!ending->predicates.count && !(ending->count->traits & HAS_EXTENDED_FORM)))
    return;
  Knowledge *knowledge = knowledge_with(solver->entry, predicates_union(ctx, &ending->predicates));
  bool own_bound = ending->bound == ending->count;
  ending->count = simplify(knowledge, ending->count);
  ending->bound = own_bound ? ending->count : ending->bound;
  ending_at_most(solver, ending, known_max(knowledge, ending->count));
}

/* count + 1 may wrap to zero, and then only its powers of two are right. */
static uint64_t trip_multiple(const Solver *solver, const Ending *ending) {
  Context *ctx = solver->ctx;
  if (!ending->count || ending->ends_if)
    return 1;
  const Expr *count = ending->count;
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

static void drop_doubtful_count(const Solver *solver, Ending *ending) {
  const Expr *rec =
      ending->count ? expr_doubtful_step(solver->ctx, ending->count, solver->loop, false) : NULL;
  if (!rec)
    return;
  ending->obstacle = (Claim){&DOUBTFUL_STEP, rec, ending->count, NULL, solver->place};
  ending->count = NULL;
}

static Count published(const Solver *solver, Ending ending, uint64_t multiple) {
  Context *ctx = solver->ctx;
  bool never = ending_is_never(&ending) && !ending.predicates.count;
  ending = unconditional(solver, ending);
  ending.count = ending.count ? expr_without_use_flags(ctx, ending.count) : NULL;
  ending.bound = ending.bound ? expr_without_use_flags(ctx, ending.bound) : NULL;
  simplify_under_predicates(solver, &ending);
  drop_doubtful_count(solver, &ending);
  if (ending.count && ending.most->type.width != ending.count->type.width &&
      int_needed_bits(ending.most->value, UNSIGNED) <= ending.count->type.width)
    ending.most = expr_resize(ctx, ending.most, ending.count->type.width, UNSIGNED);
  if (ending.most && expr_is_zero(ending.most)) {
    ending.count = ending.most;
    multiple = 1;
  }
  if (ending.count && (expr_is_constant(ending.count) || !ending.bound))
    ending.bound = ending.count;
  if (ending.bound &&
      ending.bound != ending.count) /* it may speak of an exit that is never reached */
    ending.bound = expr_total(ctx, ending.bound);
  ExprList predicates = ending.most ? solver->problem->assumed : (ExprList){0};
  predicates_add(ctx, &predicates, predicates_union(ctx, &ending.predicates));
  return (Count){.exact = ending.count,
                 .constant_max = ending.most,
                 .symbolic_max = ending.bound ? ending.bound : ending.most,
                 .multiple = expr_integer(ctx, INT_WORD_BITS, (int64_t)multiple),
                 .predicate = expr_without_use_flags(ctx, safe_union(solver, &predicates)),
                 .max_or_zero = ending.max_or_zero && ending.most,
                 .never = never,
                 .obstacle = ending.count ? (Claim){0} : ending.obstacle};
}

/* A loop that is never left is not endless if a counter's wrap is undefined behaviour. */
static Ending until_undefined(const Solver *solver, Ending never) {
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
    Ending ending = {.count = count, .bound = count};
    ending_at_most(solver, &ending,
                   range_max(&ctx->scratch, expr_range(ctx, count, UNSIGNED), UNSIGNED));
    explain_fact(ctx, (Claim){.rule = &UNTIL_UNDEFINED, .subject = counter, .result = count});
    return ending;
  }
  return never;
}

/* Where nothing else can end a loop that has to end, what its end rests on is true. */
static Ending knowing_that_it_ends(const Solver *solver, Ending ending) {
  const Problem *problem = solver->problem;
  if (ending_is_never(&ending) && problem->closed && !ending.predicates.count)
    return until_undefined(solver, ending);
  if (!ending.count || !ending.ends_if || ending_is_never(&ending) || !problem->closed ||
      !(problem->finite || ending.finite))
    return ending;
  explain_fact(solver->ctx, (Claim){.rule = &MUST_END, .subject = ending.ends_if});
  ending.ends_if = NULL;
  return ending;
}

static Ending solve_exit(const Solver *solver, const Exit *exit) {
  Context *ctx = solver->ctx;
  if (exit->known_count) {
    const Expr *count = exit->known_count;
    explain_fact(ctx, (Claim){.rule = &BY_RUNNING, .result = count, .place = exit->place});
    return (Ending){.count = count, .most = count, .bound = count};
  }
  if (!exit->stay)
    return ending_blocked(solver, exit->obstacle, NULL, NULL);
  ExprList assumed = solver->problem->assumed;
  const Expr *stay = assumed.count
                         ? expr_under_predicates(ctx, exit->stay, solver->loop, &assumed, false)
                         : exit->stay;
  return ending_of_exit(solver, stay);
}

static bool is_sole(const Problem *problem, uint32_t index) {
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
  uint32_t steps_left = ctx->limits.max_proof_steps;
  Counts counts = {.exits = ARENA_ARRAY(&ctx->scratch, Count, problem->exit_count)};
  Solver solver = {ctx,
                   problem,
                   problem->loop,
                   knowledge_new(ctx, guards),
                   .steps_left = &steps_left,
                   .wants_predicates = &counts.wants_predicates};
  ExplainMark start = explain_mark(ctx);
  Ending whole = ending_never(&solver);
  uint64_t multiple = 0;
  for (uint32_t i = 0; i < problem->exit_count; i++) {
    const Exit *exit = &problem->exits[i];
    ExplainMark mark = explain_mark(ctx);
    steps_left = ctx->limits.max_proof_steps;
    solver.place = exit->place;
    solver.sole = problem->exit_count <= ctx->limits.max_guards && is_sole(problem, i);
    Ending ending = solve_exit(&solver, exit);
    ending = solver.sole ? knowing_that_it_ends(&solver, ending) : ending;
    if (ending.lesson && ending.count && !ending.ends_if && !ending.predicates.count)
      list_push(ctx, &counts.lessons, ending.lesson);
    uint64_t own = trip_multiple(&solver, &ending);
    multiple = ending_is_never(&ending) ? multiple : common_multiple(ctx, multiple, own);
    counts.exits[i] = published(&solver, ending, own);
    counts.exits[i].derivation = explain(
        ctx, mark, (Claim){&ONE_EXIT, exit->stay, counts.exits[i].exact, NULL, exit->place});
    whole = ending_earlier(&solver, whole, ending, true);
  }
  whole.max_or_zero = whole.max_or_zero && problem->exit_count == 1;
  if (problem->exit_count == 1 && (solver.sole || !problem->closed))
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
