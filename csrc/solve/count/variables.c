#include "solve/count/variables.h"
#include "solve/count/digits.h"
#include "solve/recurrence/phases.h"

static const Rule MAY_WRAP = {"unknown.linear-wraps",
                              "{subject} may wrap, or never grow, before it passes its bound. If "
                              "{detail} it does neither, and the count is {result}."};

/* The variable that the test's left side is, or whose next value it is; or null. */
static const Variable *tested_variable(const Solver *solver, const Test *test) {
  const LoopFacts *facts = solver->loop->facts;
  if (!facts || !(test->left->traits & HAS_VARYING_SYMBOL) ||
      !expr_precedes(test->right, solver->loop))
    return NULL;
  const Variable *variable = loop_variable(solver->loop, test->left);
  for (uint32_t i = 0;
       !variable && i < facts->variables.count && !AT_LIMIT(solver->ctx, max_cases, i); i++)
    if (facts->variables.items[i].unfolded &&
        expr_same(facts->variables.items[i].unfolded, test->left))
      variable = &facts->variables.items[i];
  return variable && variable->extended ? variable : NULL;
}

/* x' = a x + b for constants, over the true integers, where y = (a - 1) x + b is multiplied by a.
 */
typedef struct Growth {
  Context *ctx;
  Sign sign;
  const Expr *ratio, *offset; /* in a type so wide that nothing here wraps */
} Growth;

static const Expr *widely(const Growth *growth, const Expr *x) {
  return expr_resize(growth->ctx, x, growth->ratio->type.width, growth->sign);
}

static const Expr *multiplied_part(const Growth *growth, const Expr *wide) {
  Context *ctx = growth->ctx;
  return expr_add(ctx, expr_mul(ctx, expr_offset(ctx, growth->ratio, -1), wide, 0), growth->offset,
                  0);
}

/* The greatest value that the sequence has before it wraps; or, from a start that is no constant,
 * the least from which it may wrap. */
static const Expr *peak_of(const Growth *growth, const Expr *first) {
  Context *ctx = growth->ctx;
  uint32_t width = first->type.width;
  const Expr *top =
      widely(growth, expr_constant(ctx, int_highest(&ctx->scratch, width, growth->sign)));
  const Expr *safe = expr_udiv(ctx, expr_sub(ctx, top, growth->offset, 0), growth->ratio);
  const Expr *x = widely(growth, first);
  if (!expr_is_constant(x) ||
      !prove_with_constant(knowledge_new(ctx, NULL), CMP_SGT, multiplied_part(growth, x), 0))
    x = expr_offset(ctx, safe, 1);
  while (!int_less(safe->value, x->value, SIGNED))
    x = expr_add(ctx, x, multiplied_part(growth, x), 0);
  return expr_resize(ctx, x, width, UNSIGNED);
}

static bool match_growth(const Solver *solver, const Variable *variable, Growth *growth) {
  Context *ctx = solver->ctx;
  LinearUpdate update;
  uint32_t width = variable->symbol->type.width;
  if (!variable->unfolded || 2 * width + 2 > INT_WIDTH_LIMIT ||
      !match_linear_update(ctx, variable->symbol, variable->unfolded, &update) ||
      !expr_is_constant(update.ratio) || !expr_is_nonzero_constant(update.rest) ||
      int_is_negative(update.ratio->value) || expr_is_one(update.ratio) ||
      int_is_negative(update.rest->value))
    return false;
  width += int_needed_bits(update.ratio->value, UNSIGNED) + 2;
  growth->ratio = expr_resize(ctx, update.ratio, width, UNSIGNED);
  growth->offset = expr_resize(ctx, update.rest, width, UNSIGNED);
  return true;
}

/* y stays at or below its value at the bound for as many iterations as their quotient has digits.
 */
ExitLimit count_linear(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  const Variable *variable =
      comparison_is_less(test->comparison) ? tested_variable(solver, test) : NULL;
  Growth growth = {ctx, comparison_sign(test->comparison), NULL, NULL};
  const Expr *first = variable && match_growth(solver, variable, &growth)
                          ? expr_initial(ctx, test->left, solver->loop)
                          : NULL;
  if (!first)
    return (ExitLimit){0};
  const Expr *last =
      expr_offset(ctx, widely(&growth, test->right), -comparison_is_strict(test->comparison));
  const Expr *start = multiplied_part(&growth, widely(&growth, first));
  const Expr *end = expr_max(ctx, multiplied_part(&growth, last), expr_like(ctx, last, 0), SIGNED);
  const Expr *quotient = simplify(
      solver->entry, expr_udiv(ctx, end, expr_max(ctx, start, expr_like(ctx, start, 1), SIGNED)));
  if (int_needed_bits(known_max(solver->entry, quotient), UNSIGNED) <= first->type.width)
    quotient = expr_resize(ctx, quotient, first->type.width, UNSIGNED);
  ExitLimit limit = limit_exact(digits_in_base(
      ctx, quotient, expr_resize(ctx, growth.ratio, quotient->type.width, UNSIGNED)->value));
  if (!limit.count)
    return limit;
  const Expr *needed = condition_versus_zero(ctx, CMP_SGT, start);
  bool wrap_is_tested = variable->growth[growth.sign].ratio && !solver->problem->ignores_flags &&
                        (test->left == variable->symbol || solver->controls_only_exit);
  if (!wrap_is_tested)
    needed = condition_and(ctx, needed,
                           condition_not(ctx, test_with(solver, test, peak_of(&growth, first))));
  limit_suppose(solver, &limit, needed,
                (Claim){.rule = &MAY_WRAP, .subject = test->left, .detail = needed});
  return limit;
}

static Visit find_growing(void *data, const Expr *e) {
  if (expr_precedes(e, data))
    return VISIT_NEXT;
  const Variable *variable = loop_variable(data, e);
  return variable && (variable->growth[UNSIGNED].ratio > 1 || variable->growth[SIGNED].ratio > 1)
             ? VISIT_STOP
             : VISIT_OPERANDS;
}

/* How many values from `least` on fit the type. */
static uint32_t values_before_overflow(Arena *arena, Int least, LeastGrowth growth, Sign sign) {
  uint32_t width = least.width + INT_WORD_BITS;
  Int top = int_resize(arena, int_highest(arena, least.width, sign), width, UNSIGNED);
  Int ratio = int_from(arena, width, growth.ratio);
  uint32_t count = 0;
  for (Int x = int_resize(arena, least, width, UNSIGNED); !int_less(top, x, UNSIGNED); count++)
    x = int_offset(arena, int_mul(arena, x, ratio), growth.offset);
  return count;
}

/* A test that lets the loop go on has read the variable, which therefore has not overflowed. */
ExitLimit count_outgrown(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  Arena *arena = &ctx->scratch;
  const Expr *stay = test_with(solver, test, test->left);
  const Expr *symbol = solver->problem->ignores_flags || !(stay->traits & HAS_VARYING_SYMBOL)
                           ? NULL
                           : expr_walk(ctx, stay, find_growing, (void *)solver->loop);
  ExitLimit limit = {0};
  if (!symbol || !expr_has_value_after(ctx, symbol, stay))
    return limit;
  const Variable *variable = loop_variable(solver->loop, symbol);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    LeastGrowth growth = variable->growth[sign];
    Int least = range_min(arena, known_range(solver->entry, variable->start, sign), sign);
    if (growth.ratio > 1 && least.width > 1 && (sign == UNSIGNED || !int_is_negative(least)) &&
        (growth.offset || !int_is_zero(least)))
      limit_at_most(
          solver, &limit,
          int_from(arena, least.width, values_before_overflow(arena, least, growth, sign)));
  }
  return limit;
}

/* The loop's facts cover only the iterations that start, so the counter that takes every step must
 * not lag behind the tested value. A next value may have had an update on the first iteration. */
static const Expr *updates_until_failure(const Solver *solver, const Test *test,
                                         const Variable *variable, const Expr *step,
                                         bool is_ahead) {
  Context *ctx = solver->ctx;
  const Expr *first = is_ahead ? expr_add(ctx, variable->start, step, 0) : variable->start;
  const Expr *counter = expr_affine(ctx, first, step, solver->loop, 0);
  return whole_sum(ctx, first_failure(ctx, solver->loop, test_with(solver, test, counter)),
                   expr_integer(ctx, 1, is_ahead));
}

/* If the test fails after t updates, that is on iteration t * period - offset. */
ExitLimit count_carried(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  const Variable *variable = tested_variable(solver, test);
  Pace pace;
  const Expr *step =
      variable && match_pace(ctx, variable, &pace) ? gain_of(ctx, variable, pace.next) : NULL;
  if (!step || !expr_precedes(step, solver->loop))
    return (ExitLimit){0};
  const Expr *passes_at_first = test_with(solver, test, variable->start);
  bool is_ahead = test->left != variable->symbol;
  const Expr *updates = updates_until_failure(solver, test, variable, step, is_ahead);
  /* A period of 0 is a division by zero, which another exit may forestall after this test held. */
  const Expr *period = solver->controls_only_exit ? pace.period : at_least_one(solver, pace.period);
  const Expr *count = whole_product(ctx, updates, period);
  if (!count || pace.offset->type.width > count->type.width ||
      (is_ahead && !prove_condition(solver->entry, passes_at_first)))
    return (ExitLimit){0};
  if (!is_ahead && expr_is_zero(pace.offset))
    return limit_exact(count);
  const Expr *offset = expr_resize(ctx, pace.offset, count->type.width, UNSIGNED);
  const Expr *early = expr_offset(ctx, expr_sub(ctx, count, offset, 0), -is_ahead);
  ExitLimit limit = limit_exact(expr_select(ctx, passes_at_first, early, expr_like(ctx, count, 0)));
  limit_at_most(solver, &limit, known_max(solver->entry, count));
  return limit;
}

/* The test passes at first, and each update keeps it true. */
ExitLimit count_inductive(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  const Variable *variable = loop_variable(solver->loop, test->left);
  if (!variable || !variable->extended || !expr_precedes(test->right, solver->loop) ||
      !prove_condition(solver->entry, test_with(solver, test, variable->start)))
    return (ExitLimit){0};
  const Expr *next = expr_unconditional(ctx, expr_unfold(ctx, variable->next, solver->loop));
  Knowledge *passed = knowledge_with(solver->entry, test_with(solver, test, test->left));
  return prove_condition(passed, test_with(solver, test, next)) ? limit_never(solver)
                                                                : (ExitLimit){0};
}

/* The count, given that the loop reaches the phase; `later` is the count if it gets past it. */
static const Expr *count_from_phase(const Solver *solver, const Expr *stay, const Phase *phase,
                                    const Expr *later) {
  Context *ctx = solver->ctx;
  const Loop *loop = solver->loop;
  const Expr *as_it_is = phase_view(ctx, loop, phase, stay);
  const Expr *here = phase->begin;
  if (later && as_it_is && expr_precedes(as_it_is, loop)) {
    widen_counts(ctx, &here, &later);
    return expr_select(ctx, as_it_is, later, here);
  }
  const Expr *test = phase_view(ctx, loop, phase, simplify(phase->choices, stay));
  if (!test || (later && expr_is_one(test)))
    return test ? later : NULL;
  /* A test that might never fail in this phase is cut off by the phase's end. */
  if (later)
    test = condition_and(ctx, phase_view(ctx, loop, phase, phase->lasts_if), test);
  const Expr *within = first_failure(ctx, loop, test);
  here = whole_sum(ctx, here, within);
  if (!here || !later)
    return here;
  widen_counts(ctx, &here, &later);
  return expr_select(ctx, whole_less(ctx, within, phase->length), here, later);
}

ExitLimit count_phased(const Solver *solver, const Expr *stay) {
  Phases phases = phases_of(solver->ctx, solver->loop, stay);
  const Expr *count = NULL;
  for (uint32_t i = phases.count; i-- > 0 && (count || i == phases.count - 1);)
    count = count_from_phase(solver, stay, &phases.items[i], count);
  return limit_exact(count);
}
