/* Takes an exit's condition apart, and tries the methods on each comparison. */
#include "solve/count/quotient.h"
#include "solve/count/variables.h"

static const Rule INVARIANT = {
    "count.invariant", "{subject} never changes, so the loop is left at once or not by this exit."};
static const Rule UNFOLDED = {"count.unfold",
                              "By its operands' definitions, {subject} is {detail}."};
static const Rule UNROLLED = {
    "count.unroll", "The values in {subject} repeat or settle within a few iterations, which are "
                    "tested one by one."};
static const Rule PEELED = {
    "count.peel", "After the first iteration, {subject} speaks of the iteration before it."};

static const Rule PHASED = {
    "count.phases", "{subject} is solved for each phase of its variables' updates in turn."};

static const Rule OPAQUE = {"unknown.opaque", "The exit depends on {subject}, which changes in the "
                                              "loop in a way that no formula here describes."};
static const Rule IRREGULAR = {
    "unknown.variable", "The exit depends on {subject}, whose next value is {detail}: that is no "
                        "step that stays the same, nor another known progression."};
static const Rule INNER = {
    "unknown.inner-loop",
    "The exit depends on where {subject} ends, and the count of that inner loop is not known."};
static const Rule UNSOLVED = {"unknown.comparison",
                              "No method here finds the first iteration on which {subject} fails."};
static const Rule TOO_INVOLVED = {"limit.max_proof_steps",
                                  "{subject} has more cases than max_proof_steps allows."};

static const Method METHODS[] = {
    {count_widened,
     {"count.widen", "If its counter does not wrap, {subject} is a test in the wider type."}},
    {count_narrowed,
     {"count.narrow", "An extension keeps the order, so {subject} is a test in the narrow type."}},
    {count_stepping_over,
     {"count.steps-over", "The sides of {subject} never meet: the counter steps over its bound, or "
                          "moves away from it."}},
    {count_until_equal,
     {"count.until-equal", "The sides of {subject} first meet after {result} steps."}},
    {count_while_equal,
     {"count.while-equal", "The sides of {subject} part after one step at most."}},
    {count_to_bound,
     {"count.to-bound", "The counter in {subject} passes its bound after {result} "
                        "steps."}},
    {count_constant_counter,
     {"count.modular", "Euclid's algorithm finds the first multiple of the step, modulo the size "
                       "of the type, that makes {subject} fail."}},
    {count_neighbours,
     {"count.neighbours", "The sides of {subject} differ by a constant, so it tests for a wrap."}},
    {count_approach,
     {"count.approach", "The gap between the sides of {subject} closes after {result} steps."}},
    {count_square, {"count.square", "{subject} compares a square, so its root gives the count."}},
    {count_polynomial,
     {"count.polynomial", "The polynomial in {subject} is solved exactly, with its wrapping."}},
    {count_digits,
     {"count.digits", "Each iteration adds or removes one digit of the value in "
                      "{subject}, so it fails after {result}."}},
    {count_linear,
     {"count.linear", "The value in {subject}, plus a constant, gains one digit on each "
                      "iteration, so it fails after {result}."}},
    {count_carried,
     {"count.carry", "The value in {subject} moves only when another counter starts again."}},
    {count_bit_scan,
     {"count.bit-scan", "{subject} looks at one bit after another, and fails after {result}."}},
    {count_preimage,
     {"count.preimage", "{subject} holds just where an operand lies in one interval."}},
    {count_by_dividend,
     {"count.dividend", "{subject} is a test of the dividend against a multiple of the bound."}},
    {count_by_cases, {"count.cases", "{subject} is split by which operand is chosen."}},
    {count_to_varying_bound,
     {"count.varying-bound", "The counter in {subject} passes all that its bound can be."}},
    {count_inductive,
     {"count.inductive", "{subject} holds at first, and each update keeps it true."}},
    {count_settling,
     {"count.settling", "The value in {subject} settles, and the test fails there at the latest."}},
    {count_outgrown,
     {"count.outgrown", "The value in {subject} at least doubles on each iteration, so it "
                        "overflows after {result} at the latest."}},
    {count_outrun,
     {"count.outrun",
      "The value in {subject} is never behind a counter that takes its least step."}},
    {count_shrinking,
     {"count.shrinking", "The gap between the sides of {subject} shrinks on every iteration."}},
};

static Claim obstacle_in(const Solver *solver, const Expr *compare) {
  const Expr *unknown = first_unknown_value(solver->ctx, compare, solver->loop, false);
  if (!unknown)
    return limit_blocked(solver, &UNSOLVED, compare, NULL).obstacle;
  if (unknown->kind != EXPR_SYMBOL)
    return limit_blocked(solver, &INNER, unknown, NULL).obstacle;
  const Variable *variable = loop_variable(solver->loop, unknown);
  return (Claim){.rule = variable ? &IRREGULAR : &OPAQUE,
                 .subject = unknown,
                 .detail = variable ? variable->next : NULL,
                 .place = unknown->symbol->origin};
}

/* Gives a count its bounds. */
ExitLimit limit_completed(const Solver *solver, ExitLimit limit) {
  if (!limit.count) {
    limit.bound = limit.bound ? limit.bound : limit.most;
    return limit;
  }
  Knowledge *knowledge = solver->entry;
  if (limit.ends_if && !expr_is_constant(limit.count))
    knowledge = knowledge_with(knowledge, limit.ends_if);
  limit_at_most(solver, &limit, known_max(knowledge, limit.count));
  if (!limit.bound || !(limit.count->traits & HAS_EXTENDED_FORM))
    limit.bound = limit.count;
  return limit;
}

/* Every count passes here on its way from a method to a condition that the exit evaluates. The
 * parts of a conjunction pass one by one, like exits in a row. */
ExitLimit limit_gated(const Solver *solver, const Expr *stay, ExitLimit limit) {
  return solver->restated ? limit : limit_gate(solver, stay, limit);
}

/* Keeps the candidate, with the steps since the mark as its derivation, if it is better. */
static void consider(const Solver *solver, ExitLimit *best, ExitLimit candidate, ExplainMark start,
                     ExplainMark mark, Claim claim) {
  Context *ctx = solver->ctx;
  if (!limit_improve(best, candidate) || (!candidate.count && !candidate.most)) {
    explain_abandon(ctx, mark);
    return;
  }
  claim.result = candidate.count ? candidate.count : candidate.most;
  const Step *step = explain(ctx, mark, claim);
  explain_abandon(ctx, start);
  explain_cite(ctx, step);
}

/* The flag of a bound's use holds where the bound is compared. It may help to prove, but must not
 * get into the count. */
static const Expr *plain_bound(Solver *solver, const Expr *bound) {
  Context *ctx = solver->ctx;
  const Expr *sides[] = {bound, expr_without_use_flags(ctx, bound)};
  if (sides[1] == bound || !expr_precedes(bound, solver->loop))
    return bound;
  Draft same = {.kind = EXPR_COMPARE,
                .type = integer_type(1),
                .comparison = CMP_EQ,
                .count = 2,
                .operands = sides};
  solver->entry = knowledge_with_test(solver->entry, expr_intern(ctx, &same));
  return sides[1];
}

static ExitLimit limit_of_comparison(Solver *solver, const Expr *compare) {
  bool swapped =
      expr_precedes(compare->operands[0], solver->loop) ||
      (is_counter(solver, compare->operands[1]) && !is_counter(solver, compare->operands[0]));
  Test test = {swapped ? comparison_swap(compare->comparison) : compare->comparison,
               compare->operands[swapped], plain_bound(solver, compare->operands[!swapped])};
  ExitLimit best = {0};
  ExplainMark start = explain_mark(solver->ctx);
  for (size_t i = 0; i < COUNT_OF(METHODS) && !limit_is_final(&best); i++) {
    if (best.count && best.predicates.count)
      break;
    ExplainMark mark = explain_mark(solver->ctx);
    consider(solver, &best, METHODS[i].apply(solver, &test), start, mark,
             (Claim){.rule = &METHODS[i].rule, .subject = compare, .place = solver->place});
  }
  if (solver->may_be_skipped && rests_on_every_test(solver, compare, &best)) {
    explain_abandon(solver->ctx, start);
    return limit_blocked(solver, &UNSOLVED, compare, NULL);
  }
  if (!best.count && !best.obstacle.rule)
    best.obstacle = obstacle_in(solver, compare);
  return best;
}

static ExitLimit limit_of_invariant(const Solver *solver, const Expr *stay) {
  Context *ctx = solver->ctx;
  ExplainMark mark = explain_mark(ctx);
  ExitLimit limit = {.count = expr_integer(ctx, 1, 0), .lasting = true};
  limit_require(solver, &limit, condition_not(ctx, stay));
  explain(ctx, mark, (Claim){.rule = &INVARIANT, .subject = stay, .place = solver->place});
  return limit;
}

ExitLimit limit_of_condition(const Solver *solver, const Expr *stay) {
  if (expr_precedes(stay, solver->loop))
    return limit_completed(solver,
                           limit_of_invariant(solver, expr_without_use_flags(solver->ctx, stay)));
  if (AT_LIMIT(solver->ctx, max_search_depth, solver->depth) ||
      AT_LIMIT(solver->ctx, max_proof_steps, *solver->steps))
    return limit_blocked(solver, &TOO_INVOLVED, stay, NULL);
  if (stay->kind == EXPR_NO_WRAP)
    return limit_blocked(solver, &UNSOLVED, stay, NULL);
  ++*solver->steps;
  Solver inner = *solver;
  inner.depth++;
  inner.entry = solver->restated ? solver->entry : knowledge_after_test(solver, stay);
  if (stay->kind != EXPR_COMPARE)
    return limit_completed(&inner, limit_of_connective(&inner, stay));
  inner.restated = true;
  ExitLimit limit = limit_of_comparison(&inner, stay);
  return limit_gated(solver, stay, limit_completed(&inner, limit));
}

ExitLimit limit_of_test(const Solver *solver, Comparison comparison, const Expr *a, const Expr *b) {
  return limit_of_condition(solver, condition_compare(solver->ctx, comparison, a, b));
}

/* The test on the iterations that a method follows one by one, or with formulas for its phis. */
static void consider_variables(const Solver *solver, ExitLimit *best, ExplainMark start,
                               const Expr *stay, const Expr *unfolded) {
  Context *ctx = solver->ctx;
  Solver restating = *solver;
  restating.restated = true;
  ExplainMark mark = explain_mark(ctx);
  const Expr *closed = best->count ? unfolded : expr_with_next_forms(ctx, stay, solver->loop);
  if (!best->count)
    closed = expr_with_closed_forms(ctx, expr_unfold(ctx, closed, solver->loop), solver->loop);
  explain_abandon(ctx, mark);
  if (closed != unfolded)
    consider(solver, best, limit_gated(solver, unfolded, limit_of_condition(&restating, closed)),
             start, mark, (Claim){.rule = &UNFOLDED, .subject = stay, .detail = closed});
  mark = explain_mark(ctx);
  if (!best->count)
    consider(
        solver, best,
        limit_gated(solver, unfolded, limit_completed(solver, count_peeled(&restating, unfolded))),
        start, mark, (Claim){.rule = &PEELED, .subject = unfolded});
  mark = explain_mark(ctx);
  if (!best->count || best->predicates.count)
    consider(solver, best,
             limit_gated(solver, unfolded,
                         limit_completed(solver, count_unrolled(&restating, unfolded))),
             start, mark, (Claim){.rule = &UNROLLED, .subject = unfolded});
  mark = explain_mark(ctx);
  if (!best->count)
    consider(solver, best,
             limit_gated(solver, unfolded, limit_completed(solver, count_phased(solver, unfolded))),
             start, mark, (Claim){.rule = &PHASED, .subject = unfolded});
}

ExitLimit limit_of_exit(const Solver *solver, const Expr *stay) {
  Context *ctx = solver->ctx;
  ExplainMark start = explain_mark(ctx);
  ExitLimit best = limit_of_condition(solver, stay);
  if (limit_is_final(&best) || !(stay->traits & HAS_VARYING_SYMBOL))
    return best;
  ExplainMark mark = explain_mark(ctx);
  const Expr *unfolded = test_gate(solver, expr_unfold(ctx, stay, solver->loop));
  explain_abandon(ctx, mark);
  if (unfolded != stay)
    consider(solver, &best, limit_of_condition(solver, unfolded), start, mark,
             (Claim){.rule = &UNFOLDED, .subject = stay, .detail = unfolded});
  Solver tested = *solver;
  tested.entry = knowledge_after_test(solver, unfolded);
  consider_variables(&tested, &best, start, stay, unfolded);
  return best;
}
