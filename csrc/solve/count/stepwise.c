/* Methods that follow a loop's variables one iteration at a time. */
#include "solve/count/exit_limit.h"

/* A test that comes round to an earlier one has no new outcome in store. */
ExitLimit count_unrolled(const Solver *solver, const Expr *stay) {
  Context *ctx = solver->ctx;
  ExprList seen = {0};
  ExprList outcomes = {0};
  const Expr *always = condition_constant(ctx, true);
  while (!expr_is_zero(always) && list_find(seen.items, seen.count, stay) == seen.count) {
    const Expr *outcome = seen.count < UINT8_MAX && !AT_SHARE(ctx, max_cases, 6, seen.count)
                              ? expr_initial(ctx, stay, solver->loop)
                              : NULL;
    if (!outcome)
      return (ExitLimit){0};
    list_push(ctx, &seen, stay);
    list_push(ctx, &outcomes, outcome);
    always = condition_and(ctx, always, outcome);
    stay = expr_stepped(ctx, stay, solver->loop);
    if (!stay)
      return (ExitLimit){0};
  }
  uint32_t width = 8;
  ExitLimit limit = limit_exact(expr_integer(ctx, width, outcomes.count - 1));
  for (uint32_t i = outcomes.count - 1; i-- > 0;)
    limit.count = expr_select(ctx, outcomes.items[i], limit.count, expr_integer(ctx, width, i));
  if (AT_LIMIT(ctx, max_value_size, limit.count->size - 1))
    return (ExitLimit){0};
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

/* A later test reads more than the first, and another exit may come before it. So a bound from its
 * flags or divisors would not keep the count from wrapping to 0. */
ExitLimit count_peeled(const Solver *solver, const Expr *stay) {
  Context *ctx = solver->ctx;
  const Expr *first = solver->depth < 2 ? expr_initial(ctx, stay, solver->loop) : NULL;
  const Expr *later = first ? expr_stepped(ctx, stay, solver->loop) : NULL;
  if (!later || has_only_known_values(ctx, stay, solver->loop, false))
    return (ExitLimit){0};
  Solver inner = *solver;
  inner.depth++;
  inner.entry = knowledge_with(solver->entry, first);
  const Expr *plainer = condition_without_choice(knowledge_new(ctx, NULL), later, solver->loop);
  later = plainer && !condition_is_disjunction(plainer) ? plainer : later;
  later = expr_with_early_forms(ctx, expr_with_next_forms(ctx, later, solver->loop), solver->loop);
  later = expr_without_needs(ctx, later);
  ExitLimit limit = has_only_known_values(ctx, later, solver->loop, false)
                        ? limit_of_condition(&inner, later)
                        : count_peeled(&inner, later);
  if (!limit.count)
    return (ExitLimit){0};
  const Expr *most = limit.most ? limit.most : expr_like(ctx, limit.count, -1);
  const Expr *count = one_more(ctx, limit.count, most);
  return (ExitLimit){
      .count = expr_select(ctx, first, count, expr_like(ctx, count, 0)),
      .most = one_more(ctx, most, most),
      .ends_if = limit.ends_if ? condition_or(ctx, limit.ends_if, condition_not(ctx, first)) : NULL,
      .predicates = limit.predicates};
}
