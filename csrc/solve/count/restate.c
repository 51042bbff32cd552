/* Methods that say a test in other words, and count that. */
#include "solve/count/exit_limit.h"

static const Rule NARROW_COUNTER = {
    "unknown.narrow-counter",
    "{subject} is narrower than what it is compared with, so it may wrap before it gets there. If "
    "{detail} it does not, and the count is {result}."};

ExitLimit count_widened(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;

  ExprList predicates = {0};
  const Expr *sides[] = {test->left, test->right};
  for (int i = 0; i < 2; i++) {
    const Expr *rec = expr_precedes(sides[i], solver->loop) || is_counter(solver, sides[i])
                          ? NULL
                          : expr_as_recurrence(ctx, sides[i], solver->loop, &predicates);
    sides[i] = rec ? rec : sides[i];
  }
  if ((sides[0] == test->left && sides[1] == test->right) || !may_assume(solver))
    return (ExitLimit){0};
  /* The wide counter is the real one only up to the count, so nothing after that is undefined. */
  Solver supposing = *solver;
  supposing.controls_only_exit = false;
  ExitLimit limit = limit_of_test(&supposing, test->comparison, sides[0], sides[1]);
  if (!limit.most || limit_cannot_end(&limit))
    return (ExitLimit){0};
  /* That the wide test never fails does not mean that the narrow one never does. */
  if (limit.ends_if)
    predicates_add(ctx, &predicates, limit.ends_if);
  predicates_add(ctx, &predicates, predicates_union(ctx, &limit.predicates));
  return (ExitLimit){
      .count = limit.count, .most = limit.most, .bound = limit.bound, .predicates = predicates};
}

/* An extension keeps the signed order if it is a sext that is compared as signed, and the unsigned
 * order otherwise. */
static Sign narrow_sign(const Test *test) {
  return test->left->kind == EXPR_SEXT ? comparison_sign(test->comparison) : UNSIGNED;
}

static const Expr *extended_end(Context *ctx, const Test *test, bool high) {
  Int end = (high ? int_highest : int_lowest)(&ctx->scratch, test->left->operands[0]->type.width,
                                              narrow_sign(test));
  return expr_resize(ctx, expr_constant(ctx, end), test->left->type.width,
                     kind_sign(test->left->kind));
}

/* The narrow bound that parts the narrow values as the wide one does. `upper` says that the bound
 * itself belongs to the values above it. */
static const Expr *narrow_bound(const Solver *solver, const Test *test, bool upper) {
  Context *ctx = solver->ctx;
  Sign sign = comparison_sign(test->comparison);
  uint32_t width = test->left->operands[0]->type.width;
  const Expr *bound = test->right;
  if (test->left->kind == EXPR_SEXT && sign == UNSIGNED) {
    /* The values of a sext lie at both ends; a bound in the hole between moves to its edge. */
    const Expr *middle = expr_constant(ctx, int_lowest(&ctx->scratch, width, SIGNED));
    const Expr *low =
        expr_offset(ctx, expr_resize(ctx, middle, bound->type.width, UNSIGNED), upper - 1);
    const Expr *high =
        expr_offset(ctx, expr_resize(ctx, middle, bound->type.width, SIGNED), upper - 1);
    bound = expr_add(ctx, expr_min(ctx, bound, low, UNSIGNED),
                     expr_sub(ctx, expr_max(ctx, bound, high, UNSIGNED), high, 0), 0);
  } else {
    bound = (upper ? expr_max : expr_min)(ctx, bound, extended_end(ctx, test, !upper), sign);
  }
  return expr_resize(ctx, simplify(solver->entry, bound), width, UNSIGNED);
}

static const Expr *narrowed(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  const Expr *narrow = test->left->operands[0];
  const Expr *right = test->right;
  Comparison comparison = comparison_with_sign(test->comparison, narrow_sign(test));
  if (right->kind == test->left->kind && type_equal(right->operands[0]->type, narrow->type))
    return condition_compare(ctx, comparison, narrow, right->operands[0]);
  if (!expr_precedes(right, solver->loop))
    return NULL;
  const Expr *bound = NULL;
  const Expr *decided = NULL; /* the outcome where the bound lies beyond all narrow values */
  bool outcome = comparison_is_strict(comparison);
  if (comparison_is_equality(comparison)) {
    bound = expr_resize(ctx, right, narrow->type.width, UNSIGNED);
    const Expr *back = expr_resize(ctx, bound, right->type.width, kind_sign(test->left->kind));
    decided = condition_compare(ctx, test->comparison, back, right);
  } else {
    bool upper = comparison_is_less(comparison) == comparison_is_strict(comparison);
    bound = narrow_bound(solver, test, upper);
    decided = test_with(solver, test, extended_end(ctx, test, upper));
  }
  return (outcome ? condition_or : condition_and)(
      ctx, simplify(solver->entry, decided), condition_compare(ctx, comparison, narrow, bound));
}

ExitLimit count_narrowed(const Solver *solver, const Test *test) {
  const Expr *stay = expr_is_extension(test->left) ? narrowed(solver, test) : NULL;
  if (!stay)
    return (ExitLimit){0};
  ExitLimit limit = limit_of_condition(solver, stay);
  const Expr *narrow = test->left->operands[0];
  if (limit.count && limit.ends_if && condition_is_disjunction(stay) && is_counter(solver, narrow))
    limit.obstacle = (Claim){&NARROW_COUNTER, narrow, limit.count, limit.ends_if, solver->place};
  if (limit.count) {
    const Expr *wide = expr_like(solver->ctx, test->left, 0);
    widen_counts(solver->ctx, &limit.count, &wide);
  }
  return limit;
}

/* The least x at which a rising function reaches y; 0, standing for 2^w, where it never does. */
static Int threshold(Arena *arena, const Expr *e, Int y) {
  const Expr *operand = e->operands[e->kind == EXPR_MUL];
  Int never = int_from(arena, operand->type.width, 0);
  if (e->kind == EXPR_ZEXT)
    return int_needed_bits(y, UNSIGNED) > never.width ? never
                                                      : int_resize(arena, y, never.width, UNSIGNED);
  Int constant = e->operands[e->kind == EXPR_UDIV]->value;
  if (e->kind == EXPR_UDIV)
    return int_mul_overflows(arena, y, constant, UNSIGNED) ? never : int_mul(arena, y, constant);
  return int_is_zero(y)
             ? y
             : int_offset(arena, int_div(arena, int_offset(arena, y, -1), constant, UNSIGNED), 1);
}

static bool is_rising_function(const Expr *e) {
  if (e->kind == EXPR_MUL)
    return expr_is_scaled(e) && expr_has_flag(e, UNSIGNED);
  return e->kind == EXPR_ZEXT || (e->kind == EXPR_UDIV && expr_is_nonzero_constant(e->operands[1]));
}

/* A rising function starts at zero, so equal thresholds enclose all of its values or none. */
static Range preimage(Arena *arena, const Expr *e, Range range) {
  Int low = threshold(arena, e, range.low);
  Int high = threshold(arena, e, range.high);
  if (!int_equal(low, high) || range_contains(range, int_from(arena, e->type.width, 0)))
    return range_half_open(arena, low, high);
  return range_empty(arena, low.width);
}

ExitLimit count_preimage(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  Arena *arena = &ctx->scratch;
  if (!expr_is_constant(test->right))
    return (ExitLimit){0};
  const Expr *e = test->left;
  /* x / d is zero just where x is below d. */
  if (e->kind == EXPR_UDIV && !expr_is_constant(e->operands[1]) && expr_is_zero(test->right) &&
      comparison_is_equality(test->comparison))
    return limit_of_test(solver, test->comparison == CMP_EQ ? CMP_ULT : CMP_UGE, e->operands[0],
                         e->operands[1]);
  Range range = range_where(arena, test->comparison, test->right->value);
  bool progress = false;
  while (!range_is_full(range) && !range_is_empty(range)) {
    const Expr *negated = expr_negated_operand(e);
    if (expr_is_offset(e)) {
      range = range_offset(arena, range, int_negate(arena, e->operands[0]->value));
    } else if (negated) {
      range = range_negate(arena, range);
    } else if (is_rising_function(e)) {
      progress |= e->kind != EXPR_ZEXT || e != test->left;
      range = preimage(arena, e, range);
    } else {
      break;
    }
    e = e->operands[e->kind == EXPR_ADD || e->kind == EXPR_MUL];
  }
  return progress ? limit_of_condition(solver, condition_within(ctx, e, range)) : (ExitLimit){0};
}

/* min(x, y) < b where either is, and max(x, y) < b where both are. */
static const Expr *by_operands(const Solver *solver, const Test *test) {
  const Expr *e = test->left;
  if (!kind_is_extremum(e->kind) || comparison_is_equality(test->comparison) ||
      kind_sign(e->kind) != comparison_sign(test->comparison))
    return NULL;
  ExprList parts = {0};
  for (uint32_t i = 0; i < e->count; i++)
    list_push(solver->ctx, &parts, test_with(solver, test, e->operands[i]));
  bool all = kind_is_max(e->kind) == comparison_is_less(test->comparison);
  return condition_join(solver->ctx, all ? EXPR_ALL : EXPR_ANY, parts.items, parts.count);
}

ExitLimit count_by_cases(const Solver *solver, const Test *test) {
  const Expr *stay = by_operands(solver, test);
  if (!stay && has_only_known_values(solver->ctx, test->left, solver->loop, false) &&
      has_only_known_values(solver->ctx, test->right, solver->loop, false))
    stay =
        condition_without_choice(solver->entry, test_with(solver, test, test->left), solver->loop);
  return stay ? limit_of_condition(solver, stay) : (ExitLimit){0};
}

/* x + d lies above x just where adding d, as an unsigned number, does not pass the type's end. Each
 * side can be the x. */
ExitLimit count_neighbours(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  Arena *arena = &ctx->scratch;
  Int offset;
  if (comparison_is_equality(test->comparison) ||
      !expr_constant_difference(ctx, test->left, test->right, &offset) || int_is_zero(offset))
    return (ExitLimit){0};
  Sign sign = comparison_sign(test->comparison);
  bool from_left = int_is_negative(offset);
  Int last = int_sub(arena, int_highest(arena, offset.width, sign),
                     from_left ? int_negate(arena, offset) : offset);
  Comparison comparison = comparison_is_greater(test->comparison) != from_left ? CMP_ULE : CMP_UGT;
  return limit_of_test(solver, comparison_with_sign(comparison, sign),
                       from_left ? test->left : test->right, expr_constant(ctx, last));
}
