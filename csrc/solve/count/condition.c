/* Takes an exit's condition apart, and tries the methods on each comparison. */
#include "solve/count/exit_limit.h"

enum { DEEPEST_RESTATEMENT = 12 };

static const Rule INVARIANT = {
    "count.invariant", "{subject} never changes, so the loop is left at once or not by this exit."};
static const Rule EITHER_FAILS = {"count.either",
                                  "The loop is left when the first part of {subject} fails."};
static const Rule BOTH_FAIL = {"count.both", "The loop is left when the last part of {subject} "
                                             "fails, since each then stays false."};
static const Rule UNFOLDED = {"count.unfold",
                              "By its operands' definitions, {subject} is {detail}."};
static const Rule UNROLLED = {
    "count.unroll", "The values in {subject} repeat or settle within a few iterations, which are "
                    "tested one by one."};
static const Rule PEELED = {
    "count.peel", "After the first iteration, {subject} speaks of the iteration before it."};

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
static const Rule NOT_LASTING = {
    "unknown.not-lasting", "The loop is left only when all parts of {subject} fail together, and "
                           "{detail} may become true again after it has failed."};
static const Rule TOO_INVOLVED = {"limit.max_proof_steps",
                                  "{subject} has more cases than max_proof_steps allows."};

static const Method METHODS[] = {
    {count_widened,
     {"count.widen", "If its counter does not wrap, {subject} is a test in the wider type."}},
    {count_narrowed,
     {"count.narrow", "An extension keeps the order, so {subject} is a test in the narrow type."}},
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
    {count_bit_scan,
     {"count.bit-scan", "{subject} looks at one bit after another, and fails after {result}."}},
    {count_preimage,
     {"count.preimage", "{subject} holds just where an operand lies in one interval."}},
    {count_by_cases, {"count.cases", "{subject} is split by which operand is chosen."}},
    {count_to_varying_bound,
     {"count.varying-bound", "The counter in {subject} passes all that its bound can be."}},
    {count_settling,
     {"count.settling", "The value in {subject} settles, and the test fails there at the latest."}},
    {count_outrun,
     {"count.outrun",
      "The value in {subject} is never behind a counter that takes its least step."}},
    {count_shrinking,
     {"count.shrinking", "The gap between the sides of {subject} shrinks on every iteration."}},
};

static Claim obstacle_in(const Solver *solver, const Expr *compare) {
  const Expr *unknown = first_unknown_value(solver->ctx, compare, solver->loop, false);
  if (!unknown)
    return ending_blocked(solver, &UNSOLVED, compare, NULL).obstacle;
  if (unknown->kind != EXPR_SYMBOL)
    return ending_blocked(solver, &INNER, unknown, NULL).obstacle;
  const Variable *variable = loop_variable(solver->loop, unknown);
  return (Claim){.rule = variable ? &IRREGULAR : &OPAQUE,
                 .subject = unknown,
                 .detail = variable ? variable->next : NULL,
                 .place = unknown->symbol->origin};
}

/* Gives a count its bounds. */
static Ending completed(const Solver *solver, Ending ending) {
  if (!ending.count) {
    ending.bound = ending.bound ? ending.bound : ending.most;
    return ending;
  }
  Knowledge *knowledge = solver->entry;
  if (ending.ends_if && !expr_is_constant(ending.count))
    knowledge = knowledge_with(knowledge, ending.ends_if);
  ending_at_most(solver, &ending, known_max(knowledge, ending.count));
  if (!ending.bound || !(ending.count->traits & HAS_EXTENDED_FORM))
    ending.bound = ending.count;
  return ending;
}

/* Keeps the candidate, with the steps since the mark as its derivation, if it is better. */
static void consider(const Solver *solver, Ending *best, Ending candidate, ExplainMark start,
                     ExplainMark mark, Claim claim) {
  Context *ctx = solver->ctx;
  if (!ending_improve(best, candidate) || (!candidate.count && !candidate.most)) {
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

static Ending ending_of_comparison(Solver *solver, const Expr *compare) {
  bool swapped =
      expr_precedes(compare->operands[0], solver->loop) ||
      (is_counter(solver, compare->operands[1]) && !is_counter(solver, compare->operands[0]));
  Test test = {swapped ? comparison_swap(compare->comparison) : compare->comparison,
               compare->operands[swapped], plain_bound(solver, compare->operands[!swapped])};
  Ending best = {0};
  ExplainMark start = explain_mark(solver->ctx);
  for (size_t i = 0; i < COUNT_OF(METHODS) && !ending_is_final(&best); i++) {
    if (best.count && best.predicates.count)
      break;
    ExplainMark mark = explain_mark(solver->ctx);
    consider(solver, &best, METHODS[i].apply(solver, &test), start, mark,
             (Claim){.rule = &METHODS[i].rule, .subject = compare, .place = solver->place});
  }
  if (!best.count && !best.obstacle.rule)
    best.obstacle = obstacle_in(solver, compare);
  return best;
}

/* The parts of a connective that never change, joined, and likewise the others. */
static void split_invariant(const Solver *solver, const Expr *stay, const Expr **fixed,
                            const Expr **varying) {
  ExprList parts[2] = {{0}, {0}};
  bool sequential = kind_is_sequential(stay->kind);
  for (uint32_t i = 0; i < stay->count; i++) {
    const Expr *part = stay->operands[i];
    bool hoisted = expr_precedes(part, solver->loop) &&
                   (!sequential || !parts[1].count || solver->problem->by_hand ||
                    knowledge_is_safe(solver->entry, part, stay));
    list_push(solver->ctx, &parts[!hoisted], part);
  }
  *fixed = parts[0].count ? condition_join(solver->ctx, stay->kind, parts[0].items, parts[0].count)
                          : NULL;
  *varying = condition_join(solver->ctx, stay->kind, parts[1].items, parts[1].count);
}

/* The rest of a connective matters only where its fixed parts do not decide it. */
static Ending ending_given(const Solver *solver, const Expr *stay, const Expr *fixed,
                           const Expr *varying) {
  Context *ctx = solver->ctx;
  bool all = condition_is_conjunction(stay);
  fixed = expr_without_use_flags(ctx, fixed);
  const Expr *undecided = all ? fixed : condition_not(ctx, fixed);
  Solver inner = *solver;
  inner.entry = knowledge_with_test(solver->entry, undecided);
  Ending ending = ending_of_condition(&inner, varying);
  ending.lesson = all ? NULL : ending.lesson;
  ending.max_or_zero = false;
  if (!all) {
    ending.finite = false;
    if (ending.most)
      ending_require(solver, &ending, undecided);
    return ending;
  }
  ending.bound = NULL;
  /* Beside a rival, this condition becomes part of the count, which must not read poison. */
  if (ending.ends_if && !may_read(solver, ending.ends_if, fixed))
    ending.ends_if = condition_and(ctx, fixed, ending.ends_if);
  if (ending.ends_if)
    ending.ends_if = condition_or(ctx, ending.ends_if, condition_not(ctx, fixed));
  if (ending.count)
    ending.count = expr_select(ctx, fixed, ending.count, expr_like(ctx, ending.count, 0));
  return ending;
}

/* A part is only reached where those before it hold, and they may decide its choices. */
static const Expr *part_in_context(const Solver *solver, const Expr *stay, uint32_t index) {
  Context *ctx = solver->ctx;
  const Expr *part = stay->operands[index];
  if (!index || !(part->traits & HAS_EXTENDED_FORM))
    return part;
  return simplify(
      knowledge_with(solver->entry, condition_join(ctx, stay->kind, stay->operands, index)), part);
}

/* A part that cannot be counted for fear of a wrap may not have time for one. */
static Ending ending_of_all(const Solver *solver, const Expr *stay) {
  Solver part = *solver;
  part.sole = false;
  Ending *endings = ARENA_ARRAY(&solver->ctx->scratch, Ending, stay->count);
  for (uint32_t i = 0; i < stay->count; i++) {
    endings[i] = ending_of_condition(&part, part_in_context(solver, stay, i));
    if (ending_is_final(&endings[i]) && !endings[i].ends_if && !part.horizon)
      part.horizon = endings[i].most;
  }
  Ending merged = ending_never(solver);
  for (uint32_t i = 0; i < stay->count; i++) {
    if (part.horizon && !ending_is_final(&endings[i]))
      ending_improve(&endings[i], ending_of_condition(&part, stay->operands[i]));
    /* A part that was simplified in the context of the earlier ones may be poison without them. */
    bool in_context = stay->operands[i]->traits & HAS_EXTENDED_FORM;
    merged = ending_earlier(solver, merged, endings[i], stay->kind == EXPR_ALL_SEQ || in_context);
  }
  merged.lasting = merged.lasting && !part.horizon && !(stay->traits & HAS_EXTENDED_FORM);
  return merged;
}

/* Whether a part that has failed is still false on a later iteration, or what would make it so. */
static void require_lasting(const Solver *solver, Ending *ending, const Expr *stay,
                            const Expr *part) {
  Context *ctx = solver->ctx;
  Claim obstacle = {.rule = &NOT_LASTING, .subject = stay, .detail = part};
  const Expr *then = expr_disposition(ctx, part, solver->loop) == DISPOSITION_COMPUTABLE
                         ? expr_at(ctx, part, solver->loop, ending->count)
                         : NULL;
  then = then ? condition_not(ctx, then) : condition_constant(ctx, false);
  ending_suppose(solver, ending, then, obstacle);
}

/* Until the later of two first failures, one part holds. */
static Ending ending_of_any(const Solver *solver, const Expr *stay) {
  Context *ctx = solver->ctx;
  Solver part = *solver;
  part.sole = false;
  part.horizon = NULL;
  const Expr *parts[] = {stay->operands[0],
                         condition_join(ctx, stay->kind, stay->operands + 1, stay->count - 1)};
  Ending endings[] = {ending_of_condition(&part, parts[0]), ending_of_condition(&part, parts[1])};
  for (int i = 0; i < 2; i++)
    if (ending_is_never(&endings[i]))
      return ending_never(solver);
  if (!endings[0].count || !endings[1].count)
    return (Ending){.obstacle = endings[endings[0].count != NULL].obstacle};
  if (stay->kind == EXPR_ANY_SEQ && !may_read_ending(solver, &endings[1], parts[0]))
    return ending_blocked(solver, &NOT_LASTING, stay, parts[1]);
  widen_counts(ctx, &endings[0].count, &endings[1].count);
  Ending ending = ending_exact(expr_max(ctx, endings[0].count, endings[1].count, UNSIGNED));
  ending.lasting = endings[0].lasting && endings[1].lasting;
  for (int i = 0; i < 2 && ending.count; i++) {
    predicates_add(ctx, &ending.predicates, predicates_union(ctx, &endings[i].predicates));
    if (endings[i].ends_if)
      ending_require(solver, &ending, endings[i].ends_if);
    if (!endings[i].lasting && !prove(solver->entry, CMP_UGE, endings[i].count, endings[!i].count))
      require_lasting(solver, &ending, stay, parts[i]);
  }
  return ending;
}

static Ending ending_of_connective(const Solver *solver, const Expr *stay) {
  const Expr *fixed = NULL;
  const Expr *varying = NULL;
  ExplainMark mark = explain_mark(solver->ctx);
  split_invariant(solver, stay, &fixed, &varying);
  bool all = condition_is_conjunction(stay);
  Ending ending = fixed ? ending_given(solver, stay, fixed, varying)
                        : (all ? ending_of_all : ending_of_any)(solver, stay);
  explain(
      solver->ctx, mark,
      (Claim){.rule = all ? &EITHER_FAILS : &BOTH_FAIL, .subject = stay, .result = ending.count});
  return ending;
}

static Ending ending_of_invariant(const Solver *solver, const Expr *stay) {
  Context *ctx = solver->ctx;
  ExplainMark mark = explain_mark(ctx);
  Ending ending = {.count = expr_integer(ctx, 1, 0), .lasting = true};
  ending_require(solver, &ending, condition_not(ctx, stay));
  explain(ctx, mark, (Claim){.rule = &INVARIANT, .subject = stay, .place = solver->place});
  return ending;
}

Ending ending_of_condition(const Solver *solver, const Expr *stay) {
  if (expr_precedes(stay, solver->loop))
    return completed(solver,
                     ending_of_invariant(solver, expr_without_use_flags(solver->ctx, stay)));
  if (solver->depth == DEEPEST_RESTATEMENT || !*solver->steps_left)
    return ending_blocked(solver, &TOO_INVOLVED, stay, NULL);
  if (stay->kind == EXPR_NO_WRAP)
    return ending_blocked(solver, &UNSOLVED, stay, NULL);
  --*solver->steps_left;
  Solver inner = *solver;
  inner.depth++;
  Ending ending = stay->kind == EXPR_COMPARE ? ending_of_comparison(&inner, stay)
                                             : ending_of_connective(&inner, stay);
  return completed(&inner, ending);
}

Ending ending_of_test(const Solver *solver, Comparison comparison, const Expr *a, const Expr *b) {
  return ending_of_condition(solver, condition_compare(solver->ctx, comparison, a, b));
}

static void consider_restated(const Solver *solver, Ending *best, ExplainMark start,
                              const Expr *stay, const Expr *restated) {
  ExplainMark mark = explain_mark(solver->ctx);
  consider(solver, best, ending_of_condition(solver, restated), start, mark,
           (Claim){.rule = &UNFOLDED, .subject = stay, .detail = restated});
}

/* A closed form holds values of later iterations, and another exit may leave before they matter. */
static bool may_read_forms(const Solver *solver, const Expr *closed, const Expr *stay) {

  const Expr *first = expr_initial(solver->ctx, stay, solver->loop);
  const Expr *read[] = {stay, first ? first : stay};
  return may_read(solver, closed, expr_bundle(solver->ctx, read, 2));
}

Ending ending_of_exit(const Solver *solver, const Expr *stay) {
  Context *ctx = solver->ctx;
  ExplainMark start = explain_mark(ctx);
  Ending best = ending_of_condition(solver, stay);
  if (ending_is_final(&best) || !(stay->traits & HAS_VARYING_SYMBOL))
    return best;
  ExplainMark mark = explain_mark(ctx);
  const Expr *unfolded = expr_unfold(ctx, stay, solver->loop);
  const Expr *closed =
      expr_unfold(ctx, expr_with_next_forms(ctx, stay, solver->loop), solver->loop);
  closed = expr_with_closed_forms(ctx, closed, solver->loop);
  explain_abandon(ctx, mark);
  if (unfolded != stay)
    consider_restated(solver, &best, start, stay, unfolded);
  if (!best.count && closed != unfolded && may_read_forms(solver, closed, unfolded))
    consider_restated(solver, &best, start, stay, closed);
  mark = explain_mark(ctx);
  if (!best.count)
    consider(solver, &best, completed(solver, count_peeled(solver, unfolded)), start, mark,
             (Claim){.rule = &PEELED, .subject = unfolded});
  mark = explain_mark(ctx);
  if (!best.count || best.predicates.count)
    consider(solver, &best, completed(solver, count_unrolled(solver, unfolded)), start, mark,
             (Claim){.rule = &UNROLLED, .subject = unfolded});
  return best;
}
