/* When a condition first fails; the common ground of the counting methods. Private to this layer.
 */
#ifndef SCEV_SOLVE_COUNT_EXIT_LIMIT_H
#define SCEV_SOLVE_COUNT_EXIT_LIMIT_H

#include "solve/prove/knowledge.h"
#include "solve/recurrence/progression.h"
#include "solve/solve.h"

/* A zeroed exit limit knows nothing. */
typedef struct ExitLimit {
  const Expr *count; /* the first iteration on which the condition fails; safe to evaluate anyway */
  /* Null, or what the count and the bounds rest on. Where there is a count and this is false, the
   * condition never fails. */
  const Expr *ends_if;
  const Expr *most;     /* a constant bound on the count */
  const Expr *bound;    /* a symbolic one; null wherever `most` is */
  const Expr *distance; /* null, or a bound that reads no step: each iteration covers at least 1 */
  ExprList predicates;
  bool finite;  /* if it never fails, a counter breaks its flag and is then tested */
  bool lasting; /* once it has failed, it stays false */
  bool max_or_zero, until_undefined;
  const Expr *implied_no_wrap; /* a recurrence with flags that hold if `ends_if` does */
  Claim obstacle;
} ExitLimit;

typedef struct Solver {
  Context *ctx;
  const Problem *problem;
  const Loop *loop;
  Knowledge *entry;
  /* Nothing else ends the loop, so it is undefined behaviour to stay until a flag is violated. */
  bool controls_only_exit;
  const Expr
      *known_maximum;  /* null, or a constant: from that iteration on, the answer does not matter */
  bool restated;       /* the condition is a method's own, and not one that the exit evaluates */
  bool may_be_skipped; /* the loop may go on without evaluating the condition */
  bool runs_ahead;     /* the answer is no number of backedges, so it matters even where
                          it lies beyond the loop's last */
  const void *place;
  uint32_t depth;
  uint32_t *steps;        /* the conditions that have been tried for this exit */
  bool *wants_predicates; /* set where one would have helped, and none was allowed */
  /* Set once a `most` of this exit bounds only the iterations that start. The condition may then
   * still hold on that iteration, and a later exit be taken. */
  bool *may_hold_at_most;
} Solver;

/* The loop stays while `left comparison right`. The left side varies. */
typedef struct Test {
  Comparison comparison;
  const Expr *left, *right;
} Test;

/* One way of counting. It returns an exit limit that knows nothing where it does not apply. */
typedef struct Method {
  ExitLimit (*apply)(const Solver *solver, const Test *test);
  Rule rule;
} Method;

ExitLimit limit_of_exit(const Solver *solver, const Expr *stay);
ExitLimit limit_of_condition(const Solver *solver, const Expr *stay);
ExitLimit limit_of_test(const Solver *solver, Comparison comparison, const Expr *a, const Expr *b);
ExitLimit limit_of_connective(const Solver *solver, const Expr *stay);
/* With the bounds that follow from its count. */
ExitLimit limit_completed(const Solver *solver, ExitLimit limit);
/* Through the gate, unless the condition is a method's own. */
ExitLimit limit_gated(const Solver *solver, const Expr *stay, ExitLimit limit);
/* The earlier of two. With `sequential`, the second is evaluated only where the first is not 0. */
ExitLimit limit_earlier(const Solver *solver, ExitLimit a, ExitLimit b, bool sequential);

static inline ExitLimit limit_exact(const Expr *count) {
  return (ExitLimit){.count = count};
}

ExitLimit limit_never(const Solver *solver);
ExitLimit limit_blocked(const Solver *solver, const Rule *rule, const Expr *subject,
                        const Expr *detail);

/* Whether the condition never fails where the limit's predicates hold. */
static inline bool limit_cannot_end(const ExitLimit *limit) {
  return limit->count && limit->ends_if && expr_is_zero(limit->ends_if);
}

static inline bool limit_is_never(const ExitLimit *limit) {
  return limit_cannot_end(limit) && !limit->predicates.count;
}

/* Whether no method could do better. */
static inline bool limit_is_final(const ExitLimit *limit) {
  return limit->count && !limit->predicates.count && (!limit->ends_if || limit_is_never(limit));
}

/* Of two constants, which may differ in width. */
bool is_lower(const Expr *a, const Expr *b);
/* Keeps whichever knows more, and the first of equals. Returns whether that is the candidate. */
bool limit_improve(ExitLimit *best, ExitLimit candidate);
/* Asked where a predicate would help. */
bool may_assume(const Solver *solver);
/* Adds a condition without which the test never fails. */
void limit_require(const Solver *solver, ExitLimit *limit, const Expr *condition);
/* Adds a condition that is only known to suffice: it is proved, or becomes a predicate. Otherwise
 * the exit limit knows nothing afterwards, but for the given obstacle. */
void limit_suppose(const Solver *solver, ExitLimit *limit, const Expr *condition, Claim obstacle);
void limit_at_most(const Solver *solver, ExitLimit *limit, Int most);

/* publish.c */
/* What divides the count plus one. */
uint64_t trip_multiple(const Solver *solver, const ExitLimit *limit);
/* `among_others` is the exit, if the limit is that of one of several; otherwise null. */
Count published(const Solver *solver, ExitLimit limit, uint64_t multiple, const Exit *among_others);

/* gate.c */
/* An exit's condition as the methods may see it. The first test reads no step, so it is no witness
 * for the flags in one. */
const Expr *test_gate(const Solver *solver, const Expr *stay);
/* What is known where the exit evaluates the test. */
Knowledge *knowledge_after_test(const Solver *solver, const Expr *test);
/* The no-wrap flags of a side of the test. They hold on each iteration on which it is tested. */
Flags tested_flags(const Solver *solver, const Expr *e);
/* The flags that every update of the variable has, up to a test of `tested`: the variable, its next
 * value or a twin of that. `kind` says whether the update is read as a sum or as a product. */
Flags update_flags(const Solver *solver, const Variable *variable, const Expr *tested, Kind kind);
/* What a method found for a test that the exit evaluates, made safe to evaluate wherever that test
 * has been made once. */
ExitLimit limit_gate(const Solver *solver, const Expr *test, ExitLimit limit);
/* With a count and a condition whose only needs, beside symbols, are met by the earlier test. */
ExitLimit limit_skippable(const Solver *solver, const Expr *earlier_test, ExitLimit limit);
/* Whether the limit may be wrong where the loop can go on without making the comparison. */
bool rests_on_every_test(const Solver *solver, const Expr *compare, const ExitLimit *limit);
/* Whether `e` has a value wherever the test has one on the first iteration. */
bool has_value_after(const Solver *solver, const Expr *e, const Expr *test);
/* The `ends_if` of what is evaluated only where the test holds. It is the same there, and safe to
 * evaluate where the test fails. */
const Expr *end_behind_test(const Solver *solver, const Expr *test, const Expr *ends_if);

/* The test, with another value on its left. */
const Expr *test_with(const Solver *solver, const Test *test, const Expr *left);
bool is_counter(const Solver *solver, const Expr *e);
bool is_power_of_two_or_zero(const Solver *solver, const Expr *e);
/* Whether the stride divides a distance, or the distance from one step earlier if that is not zero.
 */
bool divides_distance(const Solver *solver, const Expr *stride, const Expr *distance);
const Expr *at_least_one(const Solver *solver, const Expr *e);
/* Extends both to the wider type. */
void widen_counts(Context *ctx, const Expr **a, const Expr **b);

ExitLimit count_stepping_over(const Solver *solver, const Test *test);
ExitLimit count_until_equal(const Solver *solver, const Test *test);
ExitLimit count_while_equal(const Solver *solver, const Test *test);
ExitLimit count_to_bound(const Solver *solver, const Test *test);
ExitLimit count_approach(const Solver *solver, const Test *test);
ExitLimit count_to_varying_bound(const Solver *solver, const Test *test);
ExitLimit count_constant_counter(const Solver *solver, const Test *test);
ExitLimit count_polynomial(const Solver *solver, const Test *test);
ExitLimit count_square(const Solver *solver, const Test *test);
ExitLimit count_narrowed(const Solver *solver, const Test *test);
ExitLimit count_preimage(const Solver *solver, const Test *test);
ExitLimit count_by_cases(const Solver *solver, const Test *test);
ExitLimit count_neighbours(const Solver *solver, const Test *test);
ExitLimit count_widened(const Solver *solver, const Test *test);
ExitLimit count_digits(const Solver *solver, const Test *test);
ExitLimit count_bit_scan(const Solver *solver, const Test *test);
ExitLimit count_settling(const Solver *solver, const Test *test);
ExitLimit count_outrun(const Solver *solver, const Test *test);
ExitLimit count_shrinking(const Solver *solver, const Test *test);
/* These take a whole condition. */
ExitLimit count_unrolled(const Solver *solver, const Expr *stay);
ExitLimit count_peeled(const Solver *solver, const Expr *stay);

#endif
