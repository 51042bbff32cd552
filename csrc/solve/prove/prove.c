#include "solve/prove/knowledge.h"
#include "solve/prove/polynomial.h"

static const Rule PROVED = {"prove.comparison",
                            "{subject} follows from ranges, flags and what is known here."};

typedef struct Goal {
  Comparison comparison;
  const Expr *a, *b;
} Goal;

static bool by_ranges(Knowledge *knowledge, const Goal *goal, Sign sign) {
  Range a = knowledge_bounds(knowledge, goal->a)->range[sign];
  Range b = knowledge_bounds(knowledge, goal->b)->range[sign];
  return range_always(&knowledge->store.ctx->scratch, goal->comparison, a, b);
}

/* Forms cannot say "unequal", nor anything of numbers that do not fit them. */
static bool by_guard(const Knowledge *knowledge, const Goal *goal) {
  for (uint32_t i = 0; i < knowledge->taken.count; i++) {
    const Expr *guard = knowledge->taken.items[i]->condition;
    for (int left = 0; left < 2; left++)
      if (expr_same(guard->operands[left], goal->a) && expr_same(guard->operands[!left], goal->b) &&
          comparison_implies(left ? comparison_swap(guard->comparison) : guard->comparison,
                             goal->comparison))
        return true;
  }
  return false;
}

static bool by_forms(Knowledge *knowledge, const Goal *goal, Sign sign) {
  if (is_unconstrained(knowledge, goal->a, sign, goal->b->leaves) ||
      is_unconstrained(knowledge, goal->b, sign, goal->a->leaves))
    return false;
  LinearSystem *system = &knowledge->system;
  Form a = knowledge_read(knowledge, goal->a, sign);
  Form b = knowledge_read(knowledge, goal->b, sign);
  Exact gap = comparison_is_strict(goal->comparison);
  return goal->comparison == CMP_EQ
             ? linear_holds(system, &a, 0, &b) && linear_holds(system, &b, 0, &a)
             : ((goal->comparison & HOLDS_IF_LESS) && linear_holds(system, &a, gap, &b)) ||
                   ((goal->comparison & HOLDS_IF_GREATER) && linear_holds(system, &b, gap, &a));
}

static bool by_difference(Knowledge *knowledge, const Goal *goal) {
  Context *ctx = knowledge->store.ctx;
  Goal difference = {goal->comparison, expr_sub(ctx, goal->a, goal->b, 0),
                     expr_like(ctx, goal->a, 0)};
  return (goal->comparison == CMP_NE && has_low_bit_set(knowledge, difference.a)) ||
         by_ranges(knowledge, &difference, UNSIGNED) || by_ranges(knowledge, &difference, SIGNED);
}

static bool compare_admitted(Knowledge *knowledge, const Goal *goal) {
  Sign sign = comparison_sign(goal->comparison);
  if (expr_plainly(knowledge->store.ctx, goal->comparison, goal->a, goal->b))
    return true;
  if (expr_plainly(knowledge->store.ctx, comparison_negate(goal->comparison), goal->a, goal->b))
    return false;
  if (by_ranges(knowledge, goal, sign) || by_guard(knowledge, goal) ||
      by_forms(knowledge, goal, sign))
    return true;
  return comparison_is_equality(goal->comparison) &&
         (by_ranges(knowledge, goal, SIGNED) || by_forms(knowledge, goal, SIGNED) ||
          by_difference(knowledge, goal));
}

static bool comparison_proof(Knowledge *knowledge, const void *data) {
  const Goal *goal = data;
  const Expr *sides[] = {goal->a, goal->b};
  knowledge = knowledge_enter_about(knowledge, sides, 2);
  bool holds = compare_admitted(knowledge, &(Goal){goal->comparison, sides[0], sides[1]});
  knowledge_leave(knowledge);
  return holds;
}

bool prove(Knowledge *knowledge, Comparison comparison, const Expr *a, const Expr *b) {
  Context *ctx = knowledge->store.ctx;
  if (expr_is_constant(a) && expr_is_constant(b))
    return int_compare(comparison, a->value, b->value);
  if (expr_same(a, b))
    return !comparison_is_strict(comparison);
  const Expr *sides[] = {expr_address(ctx, a), expr_address(ctx, b)};
  Goal goal = {comparison, sides[0], sides[1]};
  Draft draft = {.kind = EXPR_COMPARE,
                 .type = integer_type(1),
                 .comparison = comparison,
                 .count = 2,
                 .operands = sides};
  Claim claim = {.rule = &PROVED, .subject = ctx->recorder ? expr_intern(ctx, &draft) : NULL};
  return knowledge_run(knowledge_about(knowledge, sides, 2), comparison_proof, &goal, claim);
}

bool prove_with_constant(Knowledge *knowledge, Comparison comparison, const Expr *a, int64_t b) {
  return prove(knowledge, comparison, a, expr_like(knowledge->store.ctx, a, b));
}

/* A recurrence with the same step direction that starts no further out and steps no further stays
 * within one that stays in range. */
static bool stays_behind(Knowledge *knowledge, const Expr *rec, const Expr *leader, Sign sign) {
  if (expr_same(rec, leader))
    return true;
  return rec->loop == leader->loop && type_equal(rec->type, leader->type) &&
         prove_with_constant(knowledge, CMP_SGE, rec->operands[1], 0) &&
         prove(knowledge, CMP_SLE, rec->operands[1], leader->operands[1]) &&
         prove(knowledge, comparison_with_sign(CMP_ULE, sign), rec->operands[0],
               leader->operands[0]);
}

static bool prove_no_wrap(Knowledge *knowledge, const Expr *rec, Sign sign) {
  for (const Guard *guard = knowledge->guards; guard; guard = guard->next)
    if (guard->condition->kind == EXPR_NO_WRAP && (guard->condition->flags & flag_of(sign)) &&
        stays_behind(knowledge, rec, guard->condition->operands[0], sign))
      return true;
  Context *ctx = knowledge->store.ctx;
  knowledge_leave(knowledge_enter_about(knowledge, &rec, 1));
  return expr_is_affine(rec) && ctx->facts->stays_in_range(ctx, rec, sign, sign == UNSIGNED);
}

static bool prove_leaf(Knowledge *knowledge, const Expr *condition) {
  if (condition->kind == EXPR_COMPARE)
    return prove(knowledge, condition->comparison, condition->operands[0], condition->operands[1]);
  if (condition->kind != EXPR_NO_WRAP)
    return expr_is_one(condition);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if ((condition->flags & flag_of(sign)) &&
        !prove_no_wrap(knowledge, condition->operands[0], sign))
      return false;
  return true;
}

/* Connectives may be shared, so each is tried once. */
static bool prove_part(Knowledge *knowledge, const Expr *condition, uint32_t depth, Map *tried) {
  static const bool OUTCOMES[] = {false, true};
  bool all = condition_is_conjunction(condition);
  if (!all && !condition_is_disjunction(condition))
    return prove_leaf(knowledge, condition);
  const bool *known = map_get(tried, condition);
  if (known || AT_LIMIT(knowledge->store.ctx, max_search_depth, depth))
    return known && *known;
  bool holds = all;
  for (uint32_t i = 0; i < condition->count && holds == all; i++)
    holds = prove_part(knowledge, condition->operands[i], depth + 1, tried);
  map_put(&knowledge->store.ctx->scratch, tried, condition, &OUTCOMES[holds]);
  return holds;
}

bool prove_condition(Knowledge *knowledge, const Expr *condition) {
  return prove_part(knowledge, condition, 0, &(Map){0});
}

bool condition_implies(Context *ctx, const Expr *known, const Expr *wanted) {
  if (expr_same(known, wanted) || expr_is_zero(known))
    return true;
  bool by_cases = condition_is_disjunction(known);
  if (by_cases && AT_LIMIT(ctx, max_cases, known->count - 1))
    return false;
  for (uint32_t i = 0; i < (by_cases ? known->count : 1); i++) {
    const Expr *given = by_cases ? known->operands[i] : known;
    if (!prove_condition(knowledge_new(ctx, guards_with(ctx, &ctx->scratch, NULL, given, NULL)),
                         wanted))
      return false;
  }
  return true;
}

static bool exact_result(Knowledge *knowledge, Operation operation, const Expr *a, const Expr *b,
                         Sign sign, Form *result) {
  Form left = knowledge_read(knowledge, a, sign);
  Form right = knowledge_read(knowledge, b, sign);
  *result = operation == OPERATION_MUL ? form_constant(0) : left;
  if (operation != OPERATION_MUL)
    return form_add(result, &right, operation == OPERATION_ADD ? 1 : -1);
  return left.count ? !right.count && form_add(result, &left, right.constant)
                    : form_add(result, &right, left.constant);
}

bool prove_no_overflow(Knowledge *knowledge, Operation operation, const Expr *a, const Expr *b,
                       Sign sign) {
  Context *ctx = knowledge->store.ctx;
  const Expr *sides[] = {expr_address(ctx, a), expr_address(ctx, b)};
  knowledge = knowledge_enter_about(knowledge, sides, 2);
  Range left = knowledge_bounds(knowledge, sides[0])->range[sign];
  Range right = knowledge_bounds(knowledge, sides[1])->range[sign];
  Form result;
  bool holds = range_always_fits(&ctx->scratch, operation, left, right, sign) ||
               (exact_result(knowledge, operation, sides[0], sides[1], sign, &result) &&
                knowledge_fits(knowledge, &result, a->type.width, sign));
  knowledge_leave(knowledge);
  return holds;
}

/* Narrows one end of a range to the bound that the search finds for the form. */
static Range narrowed(Knowledge *knowledge, const Form *form, Range range, Sign sign, bool high) {
  Arena *arena = &knowledge->store.ctx->scratch;
  Form zero = form_constant(0);
  Exact found =
      high ? -linear_least(&knowledge->system, form, &zero, -EXACT_INFINITY, EXACT_INFINITY)
           : linear_least(&knowledge->system, &zero, form, -EXACT_INFINITY, EXACT_INFINITY);
  Int end = exact_to_int(arena, found, range.low.width);
  Exact fitted = 0;
  if (!exact_from_int(end, sign, &fitted) || fitted != found)
    return range;
  Comparison side = comparison_with_sign(high ? CMP_ULE : CMP_UGE, sign);
  return range_intersect(arena, range, range_where(arena, side, end), sign);
}

static Range searched_range(Knowledge *knowledge, const Expr *e, Sign sign, bool both_ends) {
  Context *ctx = knowledge->store.ctx;
  if (expr_is_constant(e))
    return range_single(&ctx->scratch, e->value);
  e = expr_address(ctx, e);
  knowledge = knowledge_enter_about(knowledge, &e, 1);
  Range range = knowledge_bounds(knowledge, e)->range[sign];
  Form form = knowledge_read(knowledge, e, sign);
  range = narrowed(knowledge, &form, range, sign, true);
  if (both_ends)
    range = narrowed(knowledge, &form, range, sign, false);
  knowledge_leave(knowledge);
  return range;
}

Range known_range(Knowledge *knowledge, const Expr *e, Sign sign) {
  return searched_range(knowledge, e, sign, true);
}

Int known_max(Knowledge *knowledge, const Expr *e) {
  return range_max(&knowledge->store.ctx->scratch, searched_range(knowledge, e, UNSIGNED, false),
                   UNSIGNED);
}

Int known_multiple(Knowledge *knowledge, const Expr *e) {
  e = expr_address(knowledge->store.ctx, e);
  knowledge = knowledge_enter_about(knowledge, &e, 1);
  Int multiple = knowledge_bounds(knowledge, e)->multiple;
  knowledge_leave(knowledge);
  return multiple;
}

Int known_distance(Knowledge *knowledge, const Expr *from, const Expr *to, Sign sign) {
  Arena *arena = &knowledge->store.ctx->scratch;
  const Expr *ends[] = {from, to};
  knowledge = knowledge_enter_about(knowledge, ends, 2);
  from = ends[0];
  to = ends[1];
  Int lowest = range_min(arena, knowledge_bounds(knowledge, from)->range[sign], sign);
  Int highest = range_max(arena, knowledge_bounds(knowledge, to)->range[sign], sign);
  Int most = int_sub(arena, int_max(highest, lowest, sign), lowest);
  Form start = knowledge_read(knowledge, from, sign);
  Form end = knowledge_read(knowledge, to, sign);
  Exact found = -linear_least(&knowledge->system, &end, &start, -EXACT_INFINITY, 0);
  knowledge_leave(knowledge);
  Exact plain = 0;
  bool fits = exact_from_int(most, UNSIGNED, &plain);
  if (found < (fits ? plain : (Exact)1 << INT_WORD_BITS))
    most = exact_to_int(arena, found > 0 ? found : 0, most.width);
  return most;
}
