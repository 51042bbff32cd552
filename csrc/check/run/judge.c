#include "check/run/judge.h"

#include "check/limits.h"
#include "check/stand_in.h"
#include "ir/copy.h"

static const uint64_t ENDLESS = UINT64_MAX;

static Outcome read_symbol(Evaluator *evaluator, const Expr *symbol, Int *value) {
  Judge *judge = (Judge *)evaluator;
  IrDatum datum = ir_machine_value(judge->course->machine, symbol->symbol->origin);
  if (datum.state == IR_DEFINITE) {
    *value = int_resize(evaluator->arena, datum.integer, symbol->type.width, UNSIGNED);
    return OUTCOME_VALUE;
  }
  if (datum.state != IR_IS_POISON)
    return OUTCOME_MISSING;
  if (!judge->stands_in &&
      !assertion_predicates_name(judge->assertions->ctx, judge->on_trial, symbol))
    return OUTCOME_POISON;
  if (!stand_in(evaluator->arena, symbol->symbol, judge->round, value))
    return OUTCOME_MISSING;
  judge->replaced = symbol;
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
  judge->rounds = ARENA_ARRAY(arena, uint32_t, assertions->list.count);
  judge->breached = ARENA_ARRAY(arena, bool, assertions->list.count);
}

void judge_restart(Judge *judge) {
  for (uint32_t i = 0; i < judge->breaches.count; i++)
    judge->breached[judge->breaches.items[i].assertion] = false;
  judge->breaches.count = judge->newly_tested.count = 0;
  judge->work = 0;
}

void judge_retract(Judge *judge) {
  for (uint32_t i = 0; i < judge->newly_tested.count; i++)
    judge->tested[judge->newly_tested.items[i]] = false;
  judge_restart(judge);
}

/* How an expression reads a symbol that is poison. One that the assertion's predicates name is
 * always read as they read it: whoever tests them has frozen it. */
typedef enum Reading { AS_POISON, AS_STAND_IN } Reading;

static Evaluation evaluate(Judge *judge, const Expr *e, Reading reading) {
  judge->work += e->size < CHECK_WORK_OF_ONE_TREE ? e->size : CHECK_WORK_OF_ONE_TREE;
  judge->stands_in = reading == AS_STAND_IN;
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
static const Finding NO_FINDING = {.verdict = IDLE};

/* The flags of a sum or a product hold wherever its operands have values. Those of a recurrence or
 * a use give way where the value is poison. */
static bool breaks_node_flag(Evaluation evaluation) {
  return evaluation.outcome == OUTCOME_VIOLATION && evaluation.culprit->kind != EXPR_REC &&
         (evaluation.culprit->flags & evaluation.flag);
}

static Finding test_equal(Judge *judge, const Expr *e, IrDatum actual, Reading reading) {
  bool defined = actual.state == IR_DEFINITE;
  Evaluation claimed = evaluate(judge, e, defined ? reading : AS_POISON);
  if (breaks_node_flag(claimed))
    return (Finding){.verdict = REFUTED, .claimed = claimed};
  if (!defined || claimed.outcome == OUTCOME_MISSING)
    return NO_FINDING;
  Int value = int_resize(judge->evaluator.arena, actual.integer, e->type.width, UNSIGNED);
  bool holds = claimed.outcome == OUTCOME_VALUE && int_equal(claimed.value, value);
  return finding_of(holds, claimed, value);
}

/* A guard that the program has tested reads no poison. One that holds by induction compares values
 * that may be poison together, or a quotient that the first iteration has not computed. */
static Finding test_guard(Judge *judge, const Assertion *guard) {
  Finding finding = test_equal(judge, guard->expr, ir_definite(word_wrap(1, 1)), AS_POISON);
  Outcome outcome = finding.claimed.outcome;
  bool has_no_value = outcome == OUTCOME_POISON || outcome == OUTCOME_DIVISION_BY_ZERO;
  return has_no_value && guard->inferred ? NO_FINDING : finding;
}

static Finding test_value(Judge *judge, const Assertion *assertion) {
  Arena *arena = judge->evaluator.arena;
  if (assertion->kind == ASSERT_GUARD)
    return test_guard(judge, assertion);
  IrDatum actual = ir_machine_value(judge->course->machine, assertion->value);
  if (assertion->kind == ASSERT_VALUE && judge->course->divergence == assertion->value &&
      course_diverges_at(judge->course, assertion->value) &&
      ir_machine_value(judge->course->machine, ir_replacement(assertion->value)).state ==
          IR_IS_POISON)
    return (Finding){
        REFUTED, {.outcome = OUTCOME_POISON, .culprit = assertion->expr}, actual.integer};
  if (assertion->kind == ASSERT_VALUE || assertion->kind == ASSERT_EXIT_VALUE)
    return test_equal(judge, assertion->expr, actual, AS_STAND_IN);
  if (actual.state != IR_DEFINITE)
    return NO_FINDING;
  bool is_range = assertion->kind == ASSERT_RANGE;
  uint32_t width = is_range ? assertion->range.low.width : assertion->expr->type.width;
  Int value = int_resize(arena, actual.integer, width, UNSIGNED);
  return finding_of(is_range ? range_contains(assertion->range, value)
                             : int_divides(arena, assertion->expr->value, value),
                    NOTHING, value);
}

/* A predicate that divides by zero does not hold. Its own flags are not what is on trial. */
static bool predicates_hold(Judge *judge, const Assertion *assertion, uint64_t last) {
  bool hold = true;
  judge->evaluator.checks_flags = false;
  judge->pinned = assertion->loop;
  judge->last = last;
  for (uint32_t i = 0; i < assertion->predicates.count && hold; i++) {
    Evaluation predicate = evaluate(judge, assertion->predicates.items[i], AS_STAND_IN);
    hold = predicate.outcome == OUTCOME_VALUE && !int_is_zero(predicate.value);
  }
  judge->pinned = NULL;
  judge->evaluator.checks_flags = true;
  return hold;
}

/* Whether the program has evaluated the test of the assertion's exit, or those of all exits, since
 * it entered the loop. Until then it need not have made the divisions that they make. */
static bool has_met_tests(const Judge *judge, const Assertion *assertion) {
  const Course *course = judge->course;
  const IrLoop *loop = assertion->loop;
  const LoopCourse *state = &course->loops[loop->index];
  for (uint32_t i = 0; i < loop->exiting.count && !state->iteration; i++) {
    const IrBlock *block = loop->exiting.items[i];
    bool passed = course->visits[block->index] >= state->began &&
                  (block != course->block || judge->exit == block);
    if (!passed && (!assertion->block || assertion->block == block))
      return false;
  }
  return true;
}

/* Whether the run has gone on past the assertion's exit, which is one of several, on its last
 * iteration. */
static bool has_passed_exit(const Judge *judge, const Assertion *assertion) {
  const Course *course = judge->course;
  const IrBlock *block = assertion->block;
  return block && block->loop == assertion->loop && block->loop->exiting.count > 1 &&
         block != judge->exit && block != course->block &&
         course->visits[block->index] >= course->loops[block->loop->index].began;
}

/* Where the loop is not left by the assertion's exit, the backedges taken are a lower bound, and a
 * strict one for the count of an exit that was passed. A wrap predicate may be read up to the
 * claimed count or up to the true one: either must do. */
static Finding test_count(Judge *judge, const Assertion *assertion) {
  const Course *course = judge->course;
  const IrLoop *loop = assertion->loop;
  AssertionKind kind = assertion->kind;
  uint64_t taken = loop == course->circling ? ENDLESS : course->loops[loop->index].iteration;
  bool left = judge->exit && (!assertion->block || assertion->block == judge->exit);
  Int actual = word_wrap(INT_WORD_BITS, taken);
  if (kind == ASSERT_ENDS)
    return (left || taken == ENDLESS) && predicates_hold(judge, assertion, taken)
               ? finding_of(left, NOTHING, actual)
               : NO_FINDING;
  if (kind == ASSERT_NEVER || kind == ASSERT_TRIP_MULTIPLE) {
    if ((!left && kind != ASSERT_NEVER) || !predicates_hold(judge, assertion, taken))
      return NO_FINDING;
    uint64_t factor = kind == ASSERT_NEVER ? 0 : int_clamped(assertion->expr->value, UINT64_MAX);
    return finding_of(!left || (factor && (taken + 1) % factor == 0), NOTHING, actual);
  }
  bool exact = left && kind != ASSERT_MAX;
  Evaluation count = evaluate(judge, assertion->expr, exact ? AS_POISON : AS_STAND_IN);
  bool has_value = count.outcome == OUTCOME_VALUE;
  uint64_t claimed = has_value ? int_clamped(count.value, ENDLESS - 1) : taken;
  bool excused =
      !has_value && !exact && !breaks_node_flag(count) && !has_met_tests(judge, assertion);
  if (count.outcome == OUTCOME_MISSING || excused ||
      !predicates_hold(judge, assertion, claimed < taken ? claimed : taken))
    return NO_FINDING;
  bool is_strict = kind == ASSERT_COUNT && has_passed_exit(judge, assertion);
  bool holds = exact ? claimed == taken || (kind == ASSERT_MAX_OR_ZERO && !taken)
                     : taken < claimed || (taken == claimed && !is_strict);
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

static void print_stand_in(const Judge *judge, Text *text) {
  Int value;
  stand_in(text->arena, judge->replaced->symbol, judge->round, &value);
  text_string(text, ", where the poison of ");
  text_slice(text, judge->replaced->symbol->name);
  text_string(text, " is read as ");
  int_print(text, value, value.width == 1 ? UNSIGNED : SIGNED);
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
  if (judge->replaced)
    print_stand_in(judge, &why);
  VECTOR_PUSH(judge->assertions->arena, &judge->breaches, (Breach){index, text_contents(&why)});
  judge->breached[index] = true;
}

static void test_once(Judge *judge, uint32_t index) {
  const Assertion *assertion = &judge->assertions->list.items[index];
  judge->on_trial = assertion;
  judge->replaced = NULL;
  Finding finding = assertion->loop ? test_count(judge, assertion) : test_value(judge, assertion);
  if (finding.verdict != IDLE && !judge->tested[index]) {
    judge->tested[index] = true;
    VECTOR_PUSH(judge->assertions->arena, &judge->newly_tested, index);
  }
  if (finding.verdict == REFUTED)
    record(judge, index, &finding);
  arena_release(judge->evaluator.arena, (ArenaMark){0});
}

/* What reads a stand-in is tested again with others. The first such test of an assertion tries
 * every value of a narrow symbol, and each later one the ends of its range and a few more. */
static void test(Judge *judge, uint32_t index) {
  if (judge->breached[index] || judge->assertions->list.items[index].kind == ASSERT_PARALLEL)
    return;
  judge->round = 0;
  test_once(judge, index);
  if (!judge->replaced)
    return;
  uint32_t *used = &judge->rounds[index];
  uint32_t rounds = STAND_IN_ENDS + (*used ? CHECK_LATER_STAND_INS : CHECK_FIRST_STAND_INS);
  for (uint32_t i = 1; i < rounds && !judge->breached[index]; i++) {
    judge->round = i < STAND_IN_ENDS ? i : STAND_IN_ENDS + (*used)++;
    test_once(judge, index);
  }
}

static void judge_values(Judge *judge, Indices indices) {
  for (uint32_t i = 0; i < indices.count; i++)
    test(judge, indices.items[i]);
}

/* `exit` is null where the run ends inside the loop. */
static void judge_loop(Judge *judge, const IrLoop *loop, const IrBlock *exit) {
  const Course *course = judge->course;
  uint64_t began = course->loops[loop->index].began;
  Indices indices = judge->agenda.left[loop->index];
  judge->exit = exit;
  for (uint32_t i = 0; i < indices.count; i++) {
    const IrValue *value = judge->assertions->list.items[indices.items[i]].value;
    if (!value || (exit && course->visits[value->block->index] >= began))
      test(judge, indices.items[i]);
  }
}

void judge_edge(Judge *judge, const IrBlock *from, const IrBlock *to) {
  if (!from) {
    judge->evaluator.vscale = ir_machine_vscale(judge->course->machine);
    return;
  }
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
