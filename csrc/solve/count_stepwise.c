/* Methods that follow a loop's variables one iteration at a time. */
#include "solve/limit.h"

enum { MOST_UNROLLED = 10, MOST_CHOICES = 3 };

/* These read values that the first test does not, and another exit may leave before they matter. */
static bool may_read(const Solver *solver, const Expr *e, const Expr *first_test) {
  return solver->sole || solver->problem->by_hand ||
         knowledge_is_safe(solver->entry, e, first_test);
}

/* A test that comes round to an earlier one has no new outcome in store. */
Limit count_unrolled(const Solver *solver, const Expr *stay) {
  Context *ctx = solver->ctx;
  ExprList seen = {0};
  ExprList outcomes = {0};
  const Expr *always = condition_constant(ctx, true);
  while (!expr_is_zero(always) && list_find(seen.items, seen.count, stay) == seen.count) {
    const Expr *outcome = seen.count < MOST_UNROLLED ? expr_initial(ctx, stay, solver->loop) : NULL;
    if (!outcome || (outcomes.count && !may_read(solver, outcome, outcomes.items[0])))
      return (Limit){0};
    list_push(ctx, &seen, stay);
    list_push(ctx, &outcomes, outcome);
    always = condition_and(ctx, always, outcome);
    stay = expr_stepped(ctx, stay, solver->loop);
    if (!stay)
      return (Limit){0};
  }
  uint32_t width = 8;
  Limit limit = limit_exact(expr_integer(ctx, width, outcomes.count - 1));
  for (uint32_t i = outcomes.count - 1; i-- > 0;)
    limit.count = expr_select(ctx, outcomes.items[i], limit.count, expr_integer(ctx, width, i));
  if (limit.count->size > ctx->limits.max_value_size)
    return (Limit){0};
  limit_require(solver, &limit, condition_not(ctx, always));
  return limit;
}

/* 1 + count, in a type that holds it. */
static const Expr *one_more(Context *ctx, const Expr *count, const Expr *most) {
  bool fits =
      int_needed_bits(
          int_offset(&ctx->scratch,
                     int_resize(&ctx->scratch, most->value, most->type.width + 1, UNSIGNED), 1),
          UNSIGNED) <= count->type.width;
  return expr_offset(ctx, expr_resize(ctx, count, count->type.width + !fits, UNSIGNED), 1);
}

Limit count_peeled(const Solver *solver, const Expr *stay) {
  Context *ctx = solver->ctx;
  const Expr *first = solver->depth < 2 ? expr_initial(ctx, stay, solver->loop) : NULL;
  const Expr *later = first ? expr_stepped(ctx, stay, solver->loop) : NULL;
  if (!later || has_only_known_values(ctx, stay, solver->loop, false))
    return (Limit){0};
  Solver inner = *solver;
  inner.depth++;
  inner.entry = knowledge_with(solver->entry, first);
  const Expr *plainer = condition_without_choice(knowledge_new(ctx, NULL), later, solver->loop);
  later = plainer && !condition_is_disjunction(plainer) ? plainer : later;
  later = expr_with_early_forms(ctx, expr_with_next_forms(ctx, later, solver->loop), solver->loop);
  Limit limit = has_only_known_values(ctx, later, solver->loop, false)
                    ? limit_of_condition(&inner, later)
                    : count_peeled(&inner, later);
  if (!limit.count || !may_read(solver, limit.count, first) ||
      (limit.ends_if && !may_read(solver, limit.ends_if, first)))
    return (Limit){0};
  const Expr *most = limit.most ? limit.most : expr_integer(ctx, limit.count->type.width, -1);
  const Expr *count = one_more(ctx, limit.count, most);
  return (Limit){
      .count = expr_select(ctx, first, count, expr_integer(ctx, count->type.width, 0)),
      .most = one_more(ctx, most, most),
      .ends_if = limit.ends_if ? condition_or(ctx, limit.ends_if, condition_not(ctx, first)) : NULL,
      .predicates = limit.predicates};
}

typedef enum Shrinking { SHRINKS_NOT, SHRINKS, SHRINKS_BY_HALF } Shrinking;

/* The sides of an ordering or an inequation with zero, the lesser first. */
typedef struct Gap {
  const Expr *low, *high;
  Sign sign;
  Wide slack; /* the test holds while high - low + slack is positive */
} Gap;

/* Compares the gap's width with its width on the next iteration, between `low` and `high`. */
static Shrinking shrinking_in_case(Knowledge *knowledge, const Gap *gap, const Expr *low,
                                   const Expr *high) {
  knowledge_enter(knowledge, gap->low->leaves | gap->high->leaves | low->leaves | high->leaves);
  Form sides[] = {knowledge_read(knowledge, gap->high, gap->sign),
                  knowledge_read(knowledge, gap->low, gap->sign),
                  knowledge_read(knowledge, high, gap->sign),
                  knowledge_read(knowledge, low, gap->sign)};
  Form before = sides[0];
  Form after = sides[2];
  Shrinking shrinking = SHRINKS_NOT;
  if (form_add(&before, &sides[1], -1) && form_add(&after, &sides[3], -1) &&
      linear_holds(&knowledge->system, &after, 1, &before)) {
    Form twice = form_constant(gap->slack - 1);
    bool halves =
        form_add(&twice, &after, 2) && linear_holds(&knowledge->system, &twice, 0, &before);
    shrinking = halves ? SHRINKS_BY_HALF : SHRINKS;
  }
  knowledge_leave(knowledge);
  return shrinking;
}

/* The least over all cases of the choices in the next iteration's sides. */
static Shrinking shrinking_of(const Solver *solver, Knowledge *knowledge, const Gap *gap,
                              const Expr *low, const Expr *high, uint32_t choices) {
  Context *ctx = solver->ctx;
  Choice choice;
  bool of_low = split_choice(ctx, low, solver->loop, &choice);
  if (choices == MOST_CHOICES || (!of_low && !split_choice(ctx, high, solver->loop, &choice)))
    return shrinking_in_case(knowledge, gap, low, high);
  Shrinking least = SHRINKS_BY_HALF;
  for (int taken = 0; taken < 2 && least != SHRINKS_NOT; taken++) {
    const Expr *condition = taken ? choice.condition : condition_not(ctx, choice.condition);
    Knowledge *in_case = knowledge_with(knowledge, condition);
    const Expr *chosen = taken ? choice.then : choice.otherwise;
    Shrinking found = shrinking_of(solver, in_case, gap, of_low ? chosen : low,
                                   of_low ? simplify(in_case, high) : chosen, choices + 1);
    least = found < least ? found : least;
  }
  return least;
}

static const Expr *next_of_side(const Solver *solver, const Expr *side) {
  const Variable *variable = loop_variable(solver->loop, side);
  if (!variable)
    return expr_stepped(solver->ctx, side, solver->loop);
  return expr_unfold(solver->ctx, variable->next, solver->loop);
}

/* A width that falls by one at least bounds the count; one that is halved, rounding up at worst,
 * bounds it by its bit length. */
Limit count_shrinking(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  Comparison comparison =
      test->comparison == CMP_NE && expr_is_zero(test->right) ? CMP_UGT : test->comparison;
  if (comparison_is_equality(comparison) ||
      has_only_known_values(ctx, test->left, solver->loop, false) ||
      !has_only_known_values(ctx, test->left, solver->loop, true) ||
      !has_only_known_values(ctx, test->right, solver->loop, true))
    return (Limit){0};
  bool less = comparison_is_less(comparison);
  Gap gap = {less ? test->left : test->right, less ? test->right : test->left,
             comparison_sign(comparison), !comparison_is_strict(comparison)};
  const Expr *sides[] = {next_of_side(solver, gap.low), next_of_side(solver, gap.high),
                         expr_initial(ctx, gap.low, solver->loop),
                         expr_initial(ctx, gap.high, solver->loop)};
  if (!sides[0] || !sides[1] || !sides[2] || !sides[3])
    return (Limit){0};
  Knowledge *staying = knowledge_with(solver->entry, test_with(solver, test, test->left));
  Shrinking shrinking = shrinking_of(solver, staying, &gap, sides[0], sides[1], 0);
  if (shrinking == SHRINKS_NOT)
    return (Limit){0};
  const Expr *most =
      expr_constant(ctx, known_distance(solver->entry, sides[2], sides[3], gap.sign));
  if (gap.slack)
    most = one_more(ctx, most, most);
  Limit limit = {.most = most};
  if (shrinking == SHRINKS_BY_HALF)
    limit_at_most(solver, &limit,
                  int_from(&ctx->scratch, most->type.width + 2 * (most->type.width < 3),
                           int_needed_bits(most->value, UNSIGNED) + 1));
  else if (!gap.slack)
    limit.bound = expr_sub(
        ctx, simplify(solver->entry, expr_max(ctx, sides[3], sides[2], gap.sign)), sides[2], 0);
  return limit;
}
