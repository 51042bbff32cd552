/* The gate for counts. It tells the methods which flags a test witnesses, and then publishes what
 * they found, guards it by the first tests, or drops it. */
#include "solve/gate.h"
#include "solve/count/exit_limit.h"

static const Rule GUARDED = {
    "count.guard", "{subject} may be poison where the loop is left before it is read, so the count "
                   "reads it only after that test: {result}."};
static const Rule READS_POISON = {
    "unknown.poison-step",
    "The count would be {result}, but {subject} may be poison where the loop is left in another "
    "way before it is read, and a count must not read poison."};

typedef struct StepRewriter {
  Rewriter rewriter;
  const Loop *loop;
} StepRewriter;

static const Expr *with_unconditional_steps(Rewriter *rewriter, const Expr *e) {
  Context *ctx = rewriter->ctx;
  const Loop *loop = ((StepRewriter *)rewriter)->loop;
  if (expr_precedes(e, loop) || !(e->traits & HAS_RECURRENCE))
    return e;
  if (!kind_is_recurrence(e->kind) || e->loop != loop)
    return NULL;
  Draft draft = expr_draft(e);
  for (uint32_t i = 1; i < e->count; i++) {
    const Expr *step = expr_unconditional(ctx, e->operands[i]);
    if (step == e->operands[i])
      continue;
    draft.operands = arena_copy(&ctx->scratch, draft.operands, e->count * sizeof(Expr *));
    draft.operands[i] = step;
  }
  return draft.operands == e->operands ? e : expr_intern(ctx, &draft);
}

const Expr *test_gate(const Solver *solver, const Expr *stay) {
  StepRewriter steps = {{.ctx = solver->ctx, .enter = with_unconditional_steps}, solver->loop};
  const Expr *gated = rewrite(&steps.rewriter, stay);
  return gated ? gated : stay->canonical;
}

Flags tested_flags(const Solver *solver, const Expr *e) {
  return solver->problem->ignores_flags ? 0 : e->flags | e->use_flags;
}

/* The poison of the next value is carried round, so a test of the variable witnesses all updates
 * before it. A twin witnesses only its own step; those add up to all steps only where the twin is
 * sure to be tested on every iteration. */
Flags update_flags(const Solver *solver, const Variable *variable, const Expr *tested, Kind kind) {
  if (solver->problem->ignores_flags)
    return 0;
  Flags carried = step_flags(variable, variable->next, kind);
  if (tested == variable->symbol)
    return carried;
  return step_flags(variable, tested, kind) & (solver->controls_only_exit ? FLAGS_BOTH : carried);
}

static Visit add_symbol(void *point, const Expr *e) {
  if (e->kind == EXPR_SYMBOL)
    point_add(point, e);
  return VISIT_OPERANDS;
}

/* Where the test has been made once. A symbol that is declared by hand always has a value, but a
 * quotient of such symbols has one only where it is read. */
static Point after_first_test(const Solver *solver, const Expr *test) {
  Point point = {.ctx = solver->ctx};
  if (solver->problem->by_hand)
    expr_walk(solver->ctx, test, add_symbol, &point);
  gate_add_occurrence(&point, solver->loop, (Occurrence){test, 0, IS_EITHER});
  return point;
}

Knowledge *knowledge_after_test(const Solver *solver, const Expr *test) {
  Point point = after_first_test(solver, test);
  point_add(&point, test);
  return knowledge_with_witnesses(solver->entry, point.unread.items, point.unread.count);
}

typedef struct Gate {
  const Solver *solver;
  const Expr *test; /* as the exit evaluates it */
  Knowledge *knowledge;
  Point point;
} Gate;

static const Expr *admit(Gate *gate, const Expr *e) {
  return e ? gate_admit(&gate->point, gate->solver->loop, gate->knowledge, e) : NULL;
}

static void add_test(Gate *gate, uint32_t iteration, Truth truth) {
  gate_add_occurrence(&gate->point, gate->solver->loop, (Occurrence){gate->test, iteration, truth});
}

/* Only where nothing else can end the loop is a test that holds sure to be followed by another. */
static void pass_test(Gate *gate, uint32_t iteration) {
  add_test(gate, iteration, IS_TRUE);
  if (gate->solver->controls_only_exit)
    add_test(gate, iteration + 1, IS_EITHER);
}

/* A distance that is zero if the first test fails guards a count in LLVM's kinds of expression. */
static const Expr *guarded_by_distance(Gate *gate, const ExitLimit *limit, const Expr *first) {
  Context *ctx = gate->solver->ctx;
  const Expr *distance = admit(gate, limit->distance);
  if (!distance || !prove_with_constant(knowledge_with(gate->knowledge, condition_not(ctx, first)),
                                        CMP_EQ, distance, 0))
    return NULL;
  Gate later = *gate;
  later.point = (Point){.ctx = ctx, .before = &gate->point};
  pass_test(&later, 0);
  const Expr *count = admit(&later, limit->count);
  if (!count)
    return NULL;
  widen_counts(ctx, &distance, &count);
  return expr_umin_seq(ctx, distance, count);
}

/* The count, given that the tests before this iteration held. `test` is this iteration's, in terms
 * of the first one's values. If it fails the count is known, and if not there are more witnesses.
 */
static const Expr *guarded_from(Gate *gate, const ExitLimit *limit, const Expr *test,
                                uint32_t iteration) {
  Context *ctx = gate->solver->ctx;
  const Loop *loop = gate->solver->loop;
  const Expr *holds = test ? admit(gate, expr_initial(ctx, test, loop)) : NULL;
  if (!holds || (limit->count->type.width < 8 && iteration >> limit->count->type.width))
    return NULL;
  const Expr *count = iteration ? NULL : guarded_by_distance(gate, limit, holds);
  if (count)
    return count;
  pass_test(gate, iteration);
  gate->knowledge = knowledge_with(gate->knowledge, holds);
  count = admit(gate, simplify(gate->knowledge, limit->count));
  if (!count && gate->solver->controls_only_exit && (test->traits & HAS_VARYING_SYMBOL) &&
      !AT_SHARE(ctx, max_search_depth, 4, iteration))
    count = guarded_from(gate, limit, expr_stepped(ctx, test, loop), iteration + 1);
  return count ? expr_select(ctx, holds, count, expr_like(ctx, count, iteration)) : NULL;
}

/* What names a poison symbol is true for every value of it, so the count is still a bound. */
static ExitLimit without_count(const Solver *solver, ExitLimit limit, const Expr *need) {
  limit.obstacle = (Claim){&READS_POISON, need, limit.count, NULL, solver->place};
  limit.bound = limit.distance ? limit.distance : limit.bound;
  limit.count = NULL;
  return limit;
}

static bool admit_condition(Gate *gate, ExitLimit *limit) {
  const Expr *ends_if = admit(gate, limit->ends_if);
  /* It may name poison, as a predicate may, unless another way out makes it part of the count. */
  if (!ends_if && gate->solver->controls_only_exit)
    ends_if = point_drop_needs(&gate->point, limit->ends_if);
  if (!ends_if)
    return false;
  limit->ends_if = ends_if;
  point_add_outcome(&gate->point, ends_if, true);
  gate->knowledge = knowledge_with(gate->knowledge, ends_if);
  return true;
}

static bool has_needs(Context *ctx, const Expr *e) {
  return e && point_unmet_need(&(Point){.ctx = ctx}, e);
}

ExitLimit limit_gate(const Solver *solver, const Expr *test, ExitLimit limit) {
  Context *ctx = solver->ctx;
  if (!limit.count || (!has_needs(ctx, limit.count) && !has_needs(ctx, limit.ends_if)))
    return limit;
  Gate gate = {solver, test, solver->entry, after_first_test(solver, test)};
  if (limit.ends_if && !admit_condition(&gate, &limit))
    return without_count(solver, limit, point_unmet_operand(&gate.point, limit.ends_if));
  if (limit.predicates.count)
    gate.knowledge = knowledge_with(gate.knowledge, predicates_union(ctx, &limit.predicates));
  if (solver->controls_only_exit && test->kind != EXPR_COMPARE)
    add_test(&gate, SOME_ITERATION, IS_FALSE);
  const Expr *count = admit(&gate, limit.count);
  if (!count) {
    const Expr *need = point_unmet_operand(&gate.point, point_drop_needs(&gate.point, limit.count));
    ExplainMark mark = explain_mark(ctx);
    count = guarded_from(&gate, &limit, expr_unfold(ctx, test, solver->loop), 0);
    explain_abandon(ctx, mark);
    if (!count)
      return without_count(solver, limit, need);
    explain_fact(ctx, (Claim){.rule = &GUARDED, .subject = need, .result = count});
  }
  limit.bound = limit.bound == limit.count ? count : limit.bound;
  limit.count = count;
  return limit;
}

/* The prover and the folds take the flags and divisors of a count for granted. Those of a skipped
 * test would then bound the counts that it is joined with. */
ExitLimit limit_skippable(const Solver *solver, const Expr *earlier_test, ExitLimit limit) {
  Point point = after_first_test(solver, earlier_test);
  limit.count = limit.count ? point_drop_needs(&point, limit.count) : NULL;
  limit.ends_if = limit.ends_if ? point_drop_needs(&point, limit.ends_if) : NULL;
  return limit;
}

/* What varies in the loop and is not made of add-recurrences, by LLVM's operators and selects. */
static Visit find_irregular(void *data, const Expr *e) {
  if (expr_precedes(e, data))
    return VISIT_NEXT;
  bool is_regular =
      e->kind == EXPR_SELECT || (e->kind != EXPR_SYMBOL && !kind_is_extended(e->kind));
  return is_regular ? VISIT_OPERANDS : VISIT_STOP;
}

/* A method may take it that its test has a value from the first iteration on, and may say that it
 * never fails where it would be undefined first. A skipped test need have no value. Only if it is
 * made of recurrences does it then have none later, when it is made. */
bool rests_on_every_test(const Solver *solver, const Expr *compare, const ExitLimit *limit) {
  return (limit->ends_if || expr_may_divide_by_zero(solver->ctx, compare)) &&
         expr_walk(solver->ctx, compare, find_irregular, (void *)solver->loop);
}

bool has_value_after(const Solver *solver, const Expr *e, const Expr *test) {
  if (!has_needs(solver->ctx, e))
    return true;
  Point point = after_first_test(solver, test);
  return gate_admit(&point, solver->loop, solver->entry, e) == e;
}

/* Beside another way out, the condition becomes part of the count, which must not read poison. */
const Expr *end_behind_test(const Solver *solver, const Expr *test, const Expr *ends_if) {
  return solver->controls_only_exit || has_value_after(solver, ends_if, test)
             ? ends_if
             : condition_and(solver->ctx, test, ends_if);
}
