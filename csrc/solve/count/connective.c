/* Exit conditions that join several tests by "and" or "or". */
#include "solve/count/exit_limit.h"

static const Rule EITHER_FAILS = {"count.either",
                                  "The loop is left when the first part of {subject} fails."};
static const Rule BOTH_FAIL = {"count.both", "The loop is left when the last part of {subject} "
                                             "fails, since each then stays false."};
static const Rule NOT_LASTING = {
    "unknown.not-lasting", "The loop is left only when all parts of {subject} fail together, and "
                           "{detail} may become true again after it has failed."};

/* The parts of a connective that never change, joined, and likewise the others. */
static void split_invariant(const Solver *solver, const Expr *stay, const Expr **fixed,
                            const Expr **varying) {
  ExprList parts[2] = {{0}, {0}};
  bool sequential = kind_is_sequential(stay->kind);
  for (uint32_t i = 0; i < stay->count; i++) {
    const Expr *part = stay->operands[i];
    bool hoisted = expr_precedes(part, solver->loop) &&
                   (!sequential || !parts[1].count || has_value_after(solver, part, stay));
    list_push(solver->ctx, &parts[!hoisted], part);
  }
  *fixed = parts[0].count ? condition_join(solver->ctx, stay->kind, parts[0].items, parts[0].count)
                          : NULL;
  *varying = condition_join(solver->ctx, stay->kind, parts[1].items, parts[1].count);
}

/* The rest of a connective matters only where its fixed parts do not decide it. */
static ExitLimit limit_given(const Solver *solver, const Expr *stay, const Expr *fixed,
                             const Expr *varying) {
  Context *ctx = solver->ctx;
  bool all = condition_is_conjunction(stay);
  fixed = expr_without_use_flags(ctx, fixed);
  const Expr *undecided = all ? fixed : condition_not(ctx, fixed);
  Solver inner = *solver;
  inner.entry = knowledge_with_test(solver->entry, undecided);
  ExitLimit limit = limit_of_condition(&inner, varying);
  limit.implied_no_wrap = all ? NULL : limit.implied_no_wrap;
  limit.max_or_zero = false;
  if (!all) {
    limit.finite = false;
    if (limit.most)
      limit_require(solver, &limit, undecided);
    return limit;
  }
  limit.bound = NULL;
  if (limit.ends_if)
    limit.ends_if =
        condition_or(ctx, end_behind_test(solver, fixed, limit.ends_if), condition_not(ctx, fixed));
  if (limit.count)
    limit.count = expr_select(ctx, fixed, limit.count, expr_like(ctx, limit.count, 0));
  return limit;
}

/* A part is only reached where those before it hold, and they may decide its choices. */
static const Expr *part_in_context(const Solver *solver, const Expr *stay, uint32_t index) {
  Context *ctx = solver->ctx;
  const Expr *part = stay->operands[index];
  if (!index || !(part->traits & HAS_EXTENDED_FORM))
    return part;
  return simplify(
      knowledge_with(solver->entry, condition_join(ctx, stay->kind, stay->operands, index)), part);
}

/* A part that cannot be counted for fear of a wrap may not have time for one. */
static ExitLimit limit_of_all(const Solver *solver, const Expr *stay) {
  Solver part = *solver;
  part.controls_only_exit = false;
  ExitLimit *limits = ARENA_ARRAY(&solver->ctx->scratch, ExitLimit, stay->count);
  for (uint32_t i = 0; i < stay->count; i++) {
    limits[i] = limit_of_condition(&part, part_in_context(solver, stay, i));
    if (limit_is_final(&limits[i]) && !limits[i].ends_if && !part.known_maximum)
      part.known_maximum = limits[i].most;
  }
  ExitLimit merged = limit_never(solver);
  for (uint32_t i = 0; i < stay->count; i++) {
    if (part.known_maximum && !limit_is_final(&limits[i]))
      limit_improve(&limits[i], limit_of_condition(&part, stay->operands[i]));
    /* A part that was simplified by the earlier ones is evaluated only where they hold. */
    bool in_context = stay->operands[i]->traits & HAS_EXTENDED_FORM;
    merged = limit_earlier(solver, merged, limits[i], stay->kind == EXPR_ALL_SEQ || in_context);
  }
  merged.lasting = merged.lasting && !part.known_maximum && !(stay->traits & HAS_EXTENDED_FORM);
  return merged;
}

/* Whether a part that has failed is still false on a later iteration, or what would make it so. */
static void require_lasting(const Solver *solver, ExitLimit *limit, const Expr *stay,
                            const Expr *part) {
  Context *ctx = solver->ctx;
  Claim obstacle = {.rule = &NOT_LASTING, .subject = stay, .detail = part};
  const Expr *then = expr_disposition(ctx, part, solver->loop) == DISPOSITION_COMPUTABLE
                         ? expr_at(ctx, part, solver->loop, limit->count)
                         : NULL;
  then = then ? condition_not(ctx, then) : condition_constant(ctx, false);
  limit_suppose(solver, limit, then, obstacle);
}

/* Until the later of two first failures, one part holds. */
static ExitLimit limit_of_any(const Solver *solver, const Expr *stay) {
  Context *ctx = solver->ctx;
  Solver part = *solver;
  part.controls_only_exit = false;
  part.known_maximum = NULL;
  part.restated = true;
  const Expr *parts[] = {stay->operands[0],
                         condition_join(ctx, stay->kind, stay->operands + 1, stay->count - 1)};
  Solver later = part;
  later.may_be_skipped |= stay->kind == EXPR_ANY_SEQ;
  ExitLimit limits[] = {limit_of_condition(&part, parts[0]), limit_of_condition(&later, parts[1])};
  if (stay->kind == EXPR_ANY_SEQ)
    limits[1] = limit_skippable(solver, parts[0], limits[1]);
  for (int i = 0; i < 2; i++)
    if (limit_is_never(&limits[i]))
      return limit_never(solver);
  if (!limits[0].count || !limits[1].count)
    return (ExitLimit){.obstacle = limits[limits[0].count != NULL].obstacle};
  widen_counts(ctx, &limits[0].count, &limits[1].count);
  ExitLimit limit = limit_exact(expr_max(ctx, limits[0].count, limits[1].count, UNSIGNED));
  limit.lasting = limits[0].lasting && limits[1].lasting;
  for (int i = 0; i < 2 && limit.count; i++) {
    predicates_add(ctx, &limit.predicates, predicates_union(ctx, &limits[i].predicates));
    if (limits[i].ends_if)
      limit_require(solver, &limit, limits[i].ends_if);
    if (!limits[i].lasting && !prove(solver->entry, CMP_UGE, limits[i].count, limits[!i].count))
      require_lasting(solver, &limit, stay, parts[i]);
  }
  return limit;
}

ExitLimit limit_of_connective(const Solver *solver, const Expr *stay) {
  const Expr *fixed = NULL;
  const Expr *varying = NULL;
  ExplainMark mark = explain_mark(solver->ctx);
  split_invariant(solver, stay, &fixed, &varying);
  bool all = condition_is_conjunction(stay);
  ExitLimit limit =
      fixed ? limit_given(solver, stay, fixed, varying)
      : all ? limit_of_all(solver, stay)
            : limit_gated(solver, stay, limit_completed(solver, limit_of_any(solver, stay)));
  explain(
      solver->ctx, mark,
      (Claim){.rule = all ? &EITHER_FAILS : &BOTH_FAIL, .subject = stay, .result = limit.count});
  return limit;
}
