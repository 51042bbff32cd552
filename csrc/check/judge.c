#include "check/judge.h"

static const uint64_t ENDLESS = UINT64_MAX;

static Outcome read_symbol(Evaluator *evaluator, const Expr *symbol, Int *value) {
  const Judge *judge = (Judge *)evaluator;
  IrDatum datum = ir_machine_value(judge->course->machine, symbol->symbol->origin);
  if (datum.state != IR_DEFINITE)
    return datum.state == IR_IS_POISON ? OUTCOME_POISON : OUTCOME_MISSING;
  *value = int_resize(evaluator->arena, datum.integer, symbol->type.width, UNSIGNED);
  return OUTCOME_VALUE;
}

static bool read_iteration(Evaluator *evaluator, const Loop *loop, Int *number) {
  const Judge *judge = (Judge *)evaluator;
  const IrLoop *origin = loop->origin;
  const LoopCourse *course = &judge->course->loops[origin->index];
  *number = word_wrap(INT_WORD_BITS, origin == judge->pinned ? judge->last : course->iteration);
  return course->entered;
}

void judge_open(Judge *judge, const Assertions *assertions, Course *course, Arena *scratch) {
  Arena *arena = assertions->arena;
  *judge = (Judge){.evaluator = {scratch, read_symbol, read_iteration, 0, true},
                   .assertions = assertions,
                   .agenda = agenda_of(arena, assertions),
                   .course = course};
  judge->tested = ARENA_ARRAY(arena, bool, assertions->list.count);
  judge->breached = ARENA_ARRAY(arena, bool, assertions->list.count);
}

void judge_restart(Judge *judge) {
  for (uint32_t i = 0; i < judge->breaches.count; i++)
    judge->breached[judge->breaches.items[i].assertion] = false;
  judge->breaches.count = 0;
  judge->work = 0;
  judge->evaluator.vscale = ir_machine_vscale(judge->course->machine);
}

/* A large tree is mostly shared parts, which are evaluated once. */
static Evaluation evaluate(Judge *judge, const Expr *e) {
  enum { MOST_WORK = 1000 };
  judge->work += e->size < MOST_WORK ? e->size : MOST_WORK;
  return expr_evaluate(&judge->evaluator, e);
}

/* What one test found. */
typedef struct Finding {
  enum { IDLE, HELD, REFUTED } verdict;
  Evaluation claimed; /* OUTCOME_MISSING where the assertion has no expression to show */
  Int actual;
} Finding;

static Finding finding_of(bool holds, Evaluation claimed, Int actual) {
  return (Finding){holds ? HELD : REFUTED, claimed, actual};
}

static const Evaluation NOTHING = {.outcome = OUTCOME_MISSING};

/* The flags of a sum or a product hold wherever its operands have values. Those of a recurrence or
 * a use give way where the value is poison. */
static bool breaks_node_flag(Evaluation evaluation) {
  return evaluation.outcome == OUTCOME_VIOLATION && evaluation.culprit->kind != EXPR_REC &&
         (evaluation.culprit->flags & evaluation.flag);
}

static Finding test_equal(Judge *judge, const Expr *e, IrDatum actual) {
  Evaluation claimed = evaluate(judge, e);
  if (breaks_node_flag(claimed))
    return (Finding){.verdict = REFUTED, .claimed = claimed};
  if (actual.state != IR_DEFINITE || claimed.outcome == OUTCOME_MISSING ||
      claimed.outcome == OUTCOME_POISON)
    return (Finding){.verdict = IDLE};
  Int value = int_resize(judge->evaluator.arena, actual.integer, e->type.width, UNSIGNED);
  bool holds = claimed.outcome == OUTCOME_VALUE && int_equal(claimed.value, value);
  return finding_of(holds, claimed, value);
}

/* A guard that holds by induction may read a quotient that its first iteration has not computed. */
static Finding test_guard(Judge *judge, const Expr *condition) {
  Finding finding = test_equal(judge, condition, ir_definite(word_wrap(1, 1)));
  return finding.claimed.outcome == OUTCOME_DIVISION_BY_ZERO ? (Finding){.verdict = IDLE} : finding;
}

static Finding test_value(Judge *judge, const Assertion *assertion) {
  Arena *arena = judge->evaluator.arena;
  if (assertion->kind == ASSERT_GUARD)
    return test_guard(judge, assertion->expr);
  IrDatum actual = ir_machine_value(judge->course->machine, assertion->value);
  if (assertion->kind == ASSERT_VALUE || assertion->kind == ASSERT_EXIT_VALUE)
    return test_equal(judge, assertion->expr, actual);
  if (actual.state != IR_DEFINITE)
    return (Finding){.verdict = IDLE};
  bool is_range = assertion->kind == ASSERT_RANGE;
  uint32_t width = is_range ? assertion->range.low.width : assertion->expr->type.width;
  Int value = int_resize(arena, actual.integer, width, UNSIGNED);
  return finding_of(is_range ? range_contains(assertion->range, value)
                             : int_divides(arena, assertion->expr->value, value),
                    NOTHING, value);
}

/* A predicate that has no value does not hold. Its own flags are not what is on trial. */
static bool predicates_hold(Judge *judge, const Assertion *assertion, uint64_t last) {
  bool hold = true;
  judge->evaluator.checks_flags = false;
  judge->pinned = assertion->loop;
  judge->last = last;
  for (uint32_t i = 0; i < assertion->predicates.count && hold; i++) {
    Evaluation predicate = evaluate(judge, assertion->predicates.items[i]);
    hold = predicate.outcome == OUTCOME_VALUE && !int_is_zero(predicate.value);
  }
  judge->pinned = NULL;
  judge->evaluator.checks_flags = true;
  return hold;
}

/* `taken` is the whole count if the assertion's loop or exit is `left`, and else a lower bound. A
 * wrap predicate may be read up to the claimed count or up to the true one: either must do. */
static Finding test_count(Judge *judge, const Assertion *assertion, uint64_t taken, bool left) {
  AssertionKind kind = assertion->kind;
  Int actual = word_wrap(INT_WORD_BITS, taken);
  if (kind == ASSERT_NEVER || kind == ASSERT_TRIP_MULTIPLE) {
    if ((!left && kind != ASSERT_NEVER) || !predicates_hold(judge, assertion, taken))
      return (Finding){.verdict = IDLE};
    uint64_t factor = kind == ASSERT_NEVER ? 0 : int_clamped(assertion->expr->value, UINT64_MAX);
    return finding_of(!left || (factor && (taken + 1) % factor == 0), NOTHING, actual);
  }
  Evaluation count = evaluate(judge, assertion->expr);
  bool has_value = count.outcome == OUTCOME_VALUE;
  uint64_t claimed = has_value ? int_clamped(count.value, ENDLESS - 1) : taken;
  bool exact = left && kind != ASSERT_MAX;
  if (count.outcome == OUTCOME_MISSING || (!has_value && !exact && !breaks_node_flag(count)) ||
      !predicates_hold(judge, assertion, claimed < taken ? claimed : taken))
    return (Finding){.verdict = IDLE};
  bool holds =
      exact ? claimed == taken || (kind == ASSERT_MAX_OR_ZERO && !taken) : taken <= claimed;
  return finding_of(has_value && holds, count, actual);
}

static void print_evaluation(Context *ctx, Text *text, Evaluation evaluation, Sign sign) {
  if (evaluation.outcome == OUTCOME_VALUE) {
    text_string(text, "that gives ");
    int_print(text, evaluation.value, sign);
    return;
  }
  expr_print(ctx, text, evaluation.culprit);
  if (evaluation.outcome == OUTCOME_VIOLATION)
    text_format(text, " wraps despite %s",
                evaluation.flag == FLAG_NUW   ? "nuw"
                : evaluation.flag == FLAG_NSW ? "nsw"
                                              : "nw");
  else
    text_string(text, evaluation.outcome == OUTCOME_POISON ? " is poison" : " divides by zero");
}

static void print_actual(Text *text, const Assertion *assertion, Int actual, Sign sign) {
  if (assertion->loop && actual.word == ENDLESS) {
    text_string(text, "the loop never ends");
    return;
  }
  text_string(text, assertion->loop ? "the run's count is " : "the run has ");
  int_print(text, actual, sign);
}

static void record(Judge *judge, uint32_t index, const Finding *finding) {
  const Assertion *assertion = &judge->assertions->list.items[index];
  const Course *course = judge->course;
  Outcome outcome = finding->claimed.outcome;
  Sign sign = assertion->loop || finding->actual.width == 1 ? UNSIGNED : SIGNED;
  Text why = {.arena = course->arena};
  if (outcome != OUTCOME_MISSING)
    print_evaluation(judge->assertions->ctx, &why, finding->claimed, sign);
  if (outcome == OUTCOME_VALUE)
    text_string(&why, ", but ");
  if (outcome == OUTCOME_VALUE || outcome == OUTCOME_MISSING)
    print_actual(&why, assertion, finding->actual, sign);
  const IrLoop *loop = assertion->value ? assertion->value->block->loop : NULL;
  if (loop) {
    text_string(&why, " on iteration ");
    text_unsigned(&why, course->loops[loop->index].iteration);
  }
  VECTOR_PUSH(judge->assertions->arena, &judge->breaches, (Breach){index, text_contents(&why)});
  judge->breached[index] = true;
}

static void conclude(Judge *judge, uint32_t index, Finding finding) {
  judge->tested[index] |= finding.verdict != IDLE;
  if (finding.verdict == REFUTED && !judge->breached[index])
    record(judge, index, &finding);
  arena_release(judge->evaluator.arena, (ArenaMark){0});
}

static void judge_values(Judge *judge, Indices indices) {
  for (uint32_t i = 0; i < indices.count; i++) {
    uint32_t index = indices.items[i];
    conclude(judge, index, test_value(judge, &judge->assertions->list.items[index]));
  }
}

/* `exit` is null where the run ends inside the loop. */
static void judge_loop(Judge *judge, const IrLoop *loop, const IrBlock *exit) {
  const Course *course = judge->course;
  const LoopCourse *state = &course->loops[loop->index];
  uint64_t taken = loop == course->circling ? ENDLESS : state->iteration;
  Indices indices = judge->agenda.left[loop->index];
  for (uint32_t i = 0; i < indices.count; i++) {
    uint32_t index = indices.items[i];
    const Assertion *assertion = &judge->assertions->list.items[index];
    bool left = exit && (!assertion->block || assertion->block == exit);
    if (assertion->loop)
      conclude(judge, index, test_count(judge, assertion, taken, left));
    else if (left && course->visits[assertion->value->block->index] >= state->began)
      conclude(judge, index, test_value(judge, assertion));
  }
}

void judge_edge(Judge *judge, const IrBlock *from, const IrBlock *to) {
  if (!from)
    return;
  judge_values(judge, judge->agenda.entered[from->index]);
  for (const IrLoop *loop = from->loop; loop && !ir_loop_contains_block(loop, to);
       loop = loop->parent)
    judge_loop(judge, loop, from);
}

void judge_instruction(Judge *judge, const IrValue *instruction) {
  judge_values(judge, judge->agenda.computed[instruction->index]);
}

void judge_end(Judge *judge) {
  const IrBlock *block = judge->course->block;
  if (!block)
    return;
  if (!judge->course->circling)
    judge_values(judge, judge->agenda.entered[block->index]);
  for (const IrLoop *loop = block->loop; loop; loop = loop->parent)
    judge_loop(judge, loop, NULL);
}
