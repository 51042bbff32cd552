/* From the exit limits of a loop's exits to its count. */
#include "solve/count/exit_limit.h"

static const Rule EARLIEST_EXIT = {"count.loop", "The loop is left by whichever exit comes first."};
static const Rule ONE_EXIT = {"count.exit", "The exit at {place} is not taken while {subject}."};
static const Rule BY_RUNNING = {
    "count.run", "All that {place} depends on starts from constants, so the loop was run."};
static const Rule MUST_END = {"count.must-end",
                              "Unless {subject}, the loop would never end or its counter would "
                              "overflow, and both are undefined behaviour here."};
static const Rule UNTIL_UNDEFINED = {
    "count.until-undefined", "No exit is ever taken, so the loop runs until {subject} would wrap, "
                             "after {result} backedges, and that is undefined behaviour."};
static const Rule NO_EXIT = {"unknown.no-exit", "The loop has no exit."};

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
    ExitLimit limit = {.count = count, .bound = count, .until_undefined = true};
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
  if (limit_is_never(&limit) && problem->closed && !problem->ignores_flags)
    return until_undefined(solver, limit);
  if (!limit.count || !limit.ends_if || limit_cannot_end(&limit) || !problem->closed ||
      !(problem->finite || limit.finite))
    return limit;
  explain_fact(solver->ctx, (Claim){.rule = &MUST_END, .subject = limit.ends_if});
  /* A count in a narrow type may be the wide bound itself then. */
  if (limit.count->kind == EXPR_ZEXT && limit.count->operands[0]->kind == EXPR_TRUNC) {
    ExplainMark mark = explain_mark(solver->ctx);
    limit.count = limit.bound = simplify(knowledge_with(solver->entry, limit.ends_if), limit.count);
    explain_abandon(solver->ctx, mark);
  }
  limit.ends_if = NULL;
  return limit;
}

static bool has_overflowed(const Solver *solver, const Expr *counter, Int iteration) {
  Arena *arena = &solver->ctx->scratch;
  uint32_t width = counter->type.width;
  uint32_t wide = width + iteration.width + 1;
  if (!is_counter(solver, counter) || !expr_is_constant(counter->operands[0]) ||
      !expr_is_constant(counter->operands[1]) || wide > INT_WIDTH_LIMIT)
    return false;
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    Int travel = int_mul(arena, int_resize(arena, counter->operands[1]->value, wide, sign),
                         int_resize(arena, iteration, wide, UNSIGNED));
    Int value = int_add(arena, int_resize(arena, counter->operands[0]->value, wide, sign), travel);
    if ((tested_flags(solver, counter) & flag_of(sign)) && int_needed_bits(value, sign) > width)
      return true;
  }
  return false;
}

/* The test of `for (i = 0; i < 10; i--)` fails only for a counter that has broken its flag. The
 * steps since the mark say that it passes its bound, which no defined run shows. */
static ExitLimit noting_overflow(const Solver *solver, const Exit *exit, ExitLimit limit,
                                 ExplainMark mark) {
  if (solver->problem->exit_count > 1 || !exit->sides[0] || !limit.count ||
      !expr_is_constant(limit.count) || limit.ends_if || limit.predicates.count)
    return limit;
  for (uint32_t i = 0; i < COUNT_OF(exit->sides) && !limit.until_undefined; i++) {
    limit.until_undefined = has_overflowed(solver, exit->sides[i], limit.count->value);
    if (!limit.until_undefined)
      continue;
    explain_abandon(solver->ctx, mark);
    explain_fact(
        solver->ctx,
        (Claim){.rule = &UNTIL_UNDEFINED, .subject = exit->sides[i], .result = limit.count});
  }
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
  const Expr *stay =
      solver->problem->ignores_flags ? exit->stay->canonical : test_gate(solver, exit->stay);
  if (assumed.count)
    stay = expr_under_predicates(ctx, stay, solver->loop, &assumed, false);
  ExplainMark mark = explain_mark(ctx);
  return noting_overflow(solver, exit, limit_of_exit(solver, stay), mark);
}

static bool controls_only_exit(const Problem *problem, uint32_t index) {
  for (uint32_t i = 0; i < problem->exit_count; i++)
    if (i != index && !(problem->exits[i].stay && expr_is_one(problem->exits[i].stay)))
      return false;
  return problem->closed;
}

/* Whether a wrap predicate may have put a wide counter into a test. That is the real one only up to
 * the count, as far as the predicate is checked, so nothing after that is undefined. */
static bool tests_supposed_counter(Context *ctx, const Problem *problem) {
  ExprList assumed = problem->assumed;
  if (!assumed.count || assumed.items[assumed.count - 1]->kind != EXPR_NO_WRAP)
    return false;
  ExplainMark mark = explain_mark(ctx);
  bool found = false;
  for (uint32_t i = 0; i < problem->exit_count && !found; i++) {
    const Expr *stay = problem->exits[i].stay;
    found =
        stay && !expr_same(stay, expr_under_predicates(ctx, stay, problem->loop, &assumed, false));
  }
  explain_abandon(ctx, mark);
  return found;
}

static uint64_t common_divisor(Context *ctx, uint64_t a, uint64_t b) {
  Arena *arena = &ctx->scratch;
  return int_gcd(arena, int_from(arena, INT_WORD_BITS, a), int_from(arena, INT_WORD_BITS, b)).word;
}

Counts count_loop(Context *ctx, const Problem *problem) {
  const Guard *guards = guards_with(ctx, &ctx->scratch, problem->guards,
                                    predicates_union(ctx, &problem->assumed), NULL);
  uint32_t steps = 0;
  bool may_hold_at_most = false;
  Counts counts = {.exits = ARENA_ARRAY(&ctx->scratch, Count, problem->exit_count)};
  Problem rest = *problem; /* as the exits that are still to come see it */
  rest.closed = rest.closed && !tests_supposed_counter(ctx, problem);
  Solver solver = {ctx,
                   &rest,
                   problem->loop,
                   knowledge_new(ctx, guards),
                   .runs_ahead = problem->runs_ahead,
                   .steps = &steps,
                   .wants_predicates = &counts.wants_predicates,
                   .may_hold_at_most = &may_hold_at_most};
  ExplainMark start = explain_mark(ctx);
  LimitSet reached = ctx->reached;
  ctx->reached = problem->limits;
  ExitLimit whole = limit_never(&solver);
  uint64_t multiple = 0;
  for (uint32_t i = 0; i < problem->exit_count; i++) {
    const Exit *exit = &problem->exits[i];
    ExplainMark mark = explain_mark(ctx);
    steps = 0;
    rest.assume = rest.assume && !AT_LIMIT(ctx, max_cases, whole.predicates.count);
    solver.place = exit->place;
    solver.controls_only_exit =
        !AT_LIMIT(ctx, max_guards, problem->exit_count - 1) && controls_only_exit(&rest, i);
    ExitLimit limit = solve_exit(&solver, exit);
    limit = solver.controls_only_exit ? knowing_that_it_ends(&solver, limit) : limit;
    if (limit.implied_no_wrap && limit.count && !limit.ends_if && !limit.predicates.count)
      list_push(ctx, &counts.implied_no_wrap, limit.implied_no_wrap);
    uint64_t own = trip_multiple(&solver, &limit);
    multiple = limit_is_never(&limit) ? multiple : common_divisor(ctx, multiple, own);
    counts.exits[i] = published(&solver, limit, own, problem->exit_count > 1 ? exit : NULL);
    counts.exits[i].limits = ctx->reached;
    counts.exits[i].derivation = explain(
        ctx, mark, (Claim){&ONE_EXIT, exit->stay, counts.exits[i].exact, NULL, exit->place});
    whole = limit_earlier(&solver, whole, limit, true);
    may_hold_at_most = false;
  }
  rest.assume = problem->assume;
  whole.max_or_zero = whole.max_or_zero && problem->exit_count == 1;
  if (problem->exit_count == 1 && (solver.controls_only_exit || !problem->closed))
    counts.whole = counts.exits[0];
  else
    counts.whole =
        published(&solver, knowing_that_it_ends(&solver, whole), multiple ? multiple : 1, NULL);
  counts.whole.never = counts.whole.never && problem->closed;
  if (!problem->exit_count)
    counts.whole.obstacle = (Claim){.rule = &NO_EXIT};
  counts.whole.limits = ctx->reached;
  if (!counts.whole.exact && !counts.whole.never)
    explain_limits(ctx, ctx->reached);
  ctx->reached |= reached;
  counts.whole.derivation =
      explain(ctx, start, (Claim){.rule = &EARLIEST_EXIT, .result = counts.whole.exact});
  return counts;
}
