/* Bounds for variables that only move towards the exit. */
#include "solve/count/exit_limit.h"

/* The variable of which `e` is the next value, or null. */
static const Variable *variable_before(const Solver *solver, const Expr *e) {
  const LoopFacts *facts = solver->loop->facts;
  for (uint32_t i = 0; facts && i < facts->variables.count && !AT_LIMIT(solver->ctx, max_guards, i);
       i++) {
    const Variable *variable = &facts->variables.items[i];
    if (expr_same(e, expr_address(solver->ctx, variable->next)))
      return variable;
  }
  return NULL;
}

static const Variable *variable_at(const Solver *solver, const Expr *e) {
  bool cast = expr_is_pointer_cast(e);
  return loop_variable(solver->loop, cast ? e->operands[0] : e);
}

/* A variable that gains at least g each time, and does not wrap, is never behind the counter that
 * gains g. */
ExitLimit count_outrun(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  Arena *arena = &ctx->scratch;
  if (comparison_is_equality(test->comparison) || !(test->left->traits & HAS_VARYING_SYMBOL) ||
      !expr_precedes(test->right, solver->loop))
    return (ExitLimit){0};
  const Variable *current = variable_at(solver, test->left);
  const Variable *variable = current ? current : variable_before(solver, test->left);
  if (!variable)
    return (ExitLimit){0};
  /* Of a next value and its twins, only the one that is tested is a witness of its flags. */
  Variable tested = *variable;
  tested.next = current ? variable->next : test->left;
  const Bounds *gain = variable_gain(ctx, solver->loop, &tested);
  if (!gain)
    return (ExitLimit){0};
  Sign sign = comparison_sign(test->comparison);
  bool upwards = comparison_is_less(test->comparison);
  Range toward = upwards ? gain->range[SIGNED] : range_negate(arena, gain->range[SIGNED]);
  Int least = range_min(arena, toward, SIGNED);
  if (int_is_negative(least) || int_is_zero(least))
    return (ExitLimit){0};
  /* The bound leaves room for the longest step, or a flag forbids the wrap. */
  Int end = (upwards ? int_highest : int_lowest)(arena, least.width, sign);
  Int last = (upwards ? int_sub : int_add)(arena, end,
                                           int_offset(arena, range_max(arena, toward, SIGNED), -1));
  bool flagged =
      (update_flags(solver, variable, current ? variable->symbol : test->left, EXPR_ADD) &
       flag_of(sign)) &&
      (upwards || sign == SIGNED);
  const Expr *start = expr_address(ctx, variable->start);
  if (!flagged &&
      !(prove_condition(solver->entry,
                        condition_not(ctx, test_with(solver, test, expr_constant(ctx, last)))) &&
        (current || prove_condition(solver->entry, test_with(solver, test, start)))))
    return (ExitLimit){0};
  const Expr *step = expr_constant(ctx, upwards ? least : int_negate(arena, least));
  Solver slowest = *solver;
  slowest.controls_only_exit = false;
  slowest.runs_ahead |= !current;
  ExitLimit limit = limit_of_test(
      &slowest, test->comparison,
      expr_affine(ctx, start, step, solver->loop, upwards || sign == SIGNED ? flag_of(sign) : 0),
      test->right);
  if (!limit_is_final(&limit) || limit.ends_if)
    return (ExitLimit){0};
  const Expr *most =
      current || expr_is_zero(limit.most) ? limit.most : expr_offset(ctx, limit.most, -1);
  return (ExitLimit){.most = most, .bound = limit.count};
}

typedef enum Shrinking { SHRINKS_NOT, SHRINKS, HALVES_ROUNDING_UP, HALVES } Shrinking;

/* The sides of an ordering, the lesser first. */
typedef struct Gap {
  const Expr *low, *high;
  Sign sign;
  Exact slack; /* the test holds while its width, high - low + slack, is positive */
} Gap;

/* `sides` stand for the gap's. */
static bool read_width(Knowledge *knowledge, const Gap *gap, const Expr *const *sides,
                       Form *width) {
  Form low = knowledge_read(knowledge, sides[0], gap->sign);
  *width = knowledge_read(knowledge, sides[1], gap->sign);
  width->constant += gap->slack;
  return form_add(width, &low, -1);
}

static Shrinking shrinking_in_case(Knowledge *knowledge, const Gap *gap, const Gap *next) {
  const Expr *sides[] = {gap->low, gap->high, next->low, next->high};
  /* Where the next test is made, the chosen sides have values. */
  knowledge = knowledge_enter_about(knowledge_with_witnesses(knowledge, sides, 4), sides, 4);
  LinearSystem *system = &knowledge->system;
  Form before;
  Form after;
  Form twice = form_constant(0);
  Shrinking shrinking = SHRINKS_NOT;
  if (read_width(knowledge, gap, sides, &before) &&
      read_width(knowledge, next, sides + 2, &after) && form_add(&twice, &after, 2) &&
      linear_holds(system, &after, 1, &before))
    shrinking = linear_holds(system, &twice, 0, &before)    ? HALVES
                : linear_holds(system, &twice, -1, &before) ? HALVES_ROUNDING_UP
                                                            : SHRINKS;
  knowledge_leave(knowledge);
  return shrinking;
}

/* The least over all cases of the choices in the next iteration's sides. */
static Shrinking shrinking_of(const Solver *solver, Knowledge *knowledge, const Gap *gap, Gap next,
                              uint32_t choices) {
  Context *ctx = solver->ctx;
  Choice choice;
  bool of_low = split_choice(ctx, next.low, solver->loop, &choice);
  if ((!of_low && !split_choice(ctx, next.high, solver->loop, &choice)) ||
      AT_SHARE(ctx, max_cases, 8, 1U << choices))
    return shrinking_in_case(knowledge, gap, &next);
  Shrinking least = HALVES;
  for (int taken = 0; taken < 2 && least != SHRINKS_NOT; taken++) {
    const Expr *condition = taken ? choice.condition : condition_not(ctx, choice.condition);
    if (prove_condition(knowledge, condition_not(ctx, condition)))
      continue;
    Knowledge *in_case = knowledge_with(knowledge, condition);
    Gap chosen = next;
    *(of_low ? &chosen.low : &chosen.high) = taken ? choice.then : choice.otherwise;
    if (of_low)
      chosen.high = simplify(in_case, next.high);
    Shrinking found = shrinking_of(solver, in_case, gap, chosen, choices + 1);
    least = found < least ? found : least;
  }
  return least;
}

static const Expr *next_of_side(const Solver *solver, const Expr *side) {
  const Variable *variable = loop_variable(solver->loop, side);
  return variable ? expr_unfold(solver->ctx, variable->next, solver->loop)
                  : expr_stepped(solver->ctx, side, solver->loop);
}

/* A width that falls by one at least bounds the count; one that is halved, by its bit length.
 * `ahead` is null, or the test that is made of the next values, whose flags it vouches for. */
static ExitLimit limit_of_gap(const Solver *solver, Comparison comparison, const Expr *left,
                              const Expr *right, const Test *ahead) {
  Context *ctx = solver->ctx;
  Arena *arena = &ctx->scratch;
  bool less = comparison_is_less(comparison);
  Gap gap = {less ? left : right, less ? right : left, comparison_sign(comparison),
             !comparison_is_strict(comparison)};
  const Expr *next_left =
      ahead ? expr_unfold(ctx, ahead->left, solver->loop) : next_of_side(solver, left);
  const Expr *next_right =
      ahead ? expr_unfold(ctx, ahead->right, solver->loop) : next_of_side(solver, right);
  Gap next = {less ? next_left : next_right, less ? next_right : next_left, gap.sign, gap.slack};
  const Expr *low = expr_initial(ctx, gap.low, solver->loop);
  const Expr *high = expr_initial(ctx, gap.high, solver->loop);
  if (!next.low || !next.high || !low || !high ||
      ((next.low->leaves | next.high->leaves) & (left->leaves | right->leaves)) == 0)
    return (ExitLimit){0};
  Knowledge *staying =
      knowledge_with(solver->entry, condition_compare(ctx, comparison, left, right));
  Shrinking shrinking = shrinking_of(solver, staying, &gap, next, 0);
  if (shrinking == SHRINKS_NOT)
    return (ExitLimit){0};
  Int width = known_distance(solver->entry, low, high, gap.sign);
  width =
      int_offset(arena, int_resize(arena, width, width.width + 2, UNSIGNED), (int64_t)gap.slack);
  ExitLimit limit = {.most = expr_constant(ctx, width)};
  if (shrinking != SHRINKS && !int_is_zero(width)) {
    bool up = shrinking == HALVES_ROUNDING_UP;
    limit_at_most(solver, &limit,
                  int_from(arena, width.width,
                           int_needed_bits(int_offset(arena, width, -(int64_t)up), UNSIGNED) + up));
  } else if (!gap.slack) {
    limit.bound =
        expr_sub(ctx, simplify(solver->entry, expr_max(ctx, high, low, gap.sign)), low, 0);
  }
  if (int_needed_bits(limit.most->value, UNSIGNED) <= left->type.width)
    limit.most = expr_resize(ctx, limit.most, left->type.width, UNSIGNED);
  return limit;
}

static const Expr *one_step_back(const Solver *solver, const Expr *side) {
  const Variable *variable = variable_before(solver, side);
  return variable && !variable->symbol->type.pointer ? variable->symbol
         : expr_precedes(side, solver->loop)         ? side
                                                     : NULL;
}

ExitLimit count_shrinking(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  Comparison comparison =
      test->comparison == CMP_NE && expr_is_zero(test->right) ? CMP_UGT : test->comparison;
  if (comparison_is_equality(comparison) ||
      !((test->left->traits | test->right->traits) & HAS_VARYING_SYMBOL))
    return (ExitLimit){0};
  /* A test of the next values is a test of these, one iteration late, if they pass it at first. */
  const Expr *left = one_step_back(solver, test->left);
  const Expr *right = left ? one_step_back(solver, test->right) : NULL;
  const Expr *first_left = right ? expr_initial(ctx, left, solver->loop) : NULL;
  const Expr *first_right = first_left ? expr_initial(ctx, right, solver->loop) : NULL;
  if (first_right && prove(solver->entry, comparison, first_left, first_right)) {
    ExitLimit limit = limit_of_gap(solver, comparison, left, right, test);
    if (limit.most && !expr_is_zero(limit.most))
      return (ExitLimit){.most = expr_offset(ctx, limit.most, -1), .bound = limit.bound};
  }
  if (!has_only_known_values(ctx, test->left, solver->loop, true) ||
      !has_only_known_values(ctx, test->right, solver->loop, true))
    return (ExitLimit){0};
  return limit_of_gap(solver, comparison, test->left, test->right, NULL);
}
