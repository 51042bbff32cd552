/* The assumptions that show when a loop is counted again without each promise. */
#include "analysis/assumptions/inquiry.h"
#include "analysis/loops/loops.h"

static Count count_of(const Inquiry *inquiry, const Problem *problem) {
  Counts counts = count_loop(inquiry->ctx, problem);
  return inquiry->exit == WHOLE_LOOP ? counts.whole : counts.exits[inquiry->exit];
}

static Problem problem_with(const Inquiry *inquiry, bool must_end, bool no_overflow) {
  Problem problem = *inquiry->problem;
  problem.finite &= must_end;
  problem.ignores_flags = !no_overflow;
  return problem;
}

static bool is_same_number(Context *ctx, const Expr *a, const Expr *b) {
  uint32_t width = a->type.width > b->type.width ? a->type.width : b->type.width;
  return expr_same(expr_resize(ctx, a, width, UNSIGNED), expr_resize(ctx, b, width, UNSIGNED));
}

static bool is_found_with(const Inquiry *inquiry, const Count *count, bool must_end,
                          bool no_overflow) {
  Problem problem = problem_with(inquiry, must_end, no_overflow);
  Count again = count_of(inquiry, &problem);
  if (!again.constant_max || !expr_same(again.predicate, count->predicate))
    return false;
  if (!count->exact || !again.exact)
    return !count->exact;
  return is_same_number(inquiry->ctx, count->exact, again.exact);
}

/* Under which the loop has that count by its tests alone; or null. */
static const Expr *needless_if(const Inquiry *inquiry, const Count *count) {
  Context *ctx = inquiry->ctx;
  Problem problem = problem_with(inquiry, false, false);
  const Expr *ends_if = count_of(inquiry, &problem).ends_if;
  if (ends_if)
    problem.guards = guards_with_test(ctx, &ctx->scratch, problem.guards, ends_if, NULL);
  problem.assume = true;
  Count plain = count_of(inquiry, &problem);
  if (!plain.exact || !count->exact)
    return NULL;
  const Expr *condition = plain.predicate;
  if (ends_if &&
      !prove_condition(knowledge_with(knowledge_new(ctx, inquiry->problem->guards), condition),
                       ends_if))
    condition = condition_and(ctx, ends_if, condition);
  if (expr_is_one(condition))
    return NULL;
  Knowledge *knowledge = knowledge_with(knowledge_new(ctx, problem.guards), plain.predicate);
  return is_same_number(ctx, simplify(knowledge, plain.exact), simplify(knowledge, count->exact))
             ? condition
             : NULL;
}

static Visit find_flagged_side(void *data, const Expr *e) {
  if (expr_precedes(e, data))
    return VISIT_NEXT;
  return !kind_is_condition(e->kind) && (e->flags | e->use_flags) ? VISIT_STOP : VISIT_OPERANDS;
}

/* Adds the overflow of each exit whose own count rests on one. Past the limit, any exit may. */
static void add_overflows(const Inquiry *inquiry, Assumptions *list, bool must_end) {
  Context *ctx = inquiry->ctx;
  const Problem *problem = inquiry->problem;
  for (uint32_t i = 0, tried = 0; i < problem->exit_count; i++) {
    const Exit *exit = &problem->exits[i];
    if (!is_asked_about(inquiry, i))
      continue;
    if (AT_SHARE(ctx, max_cases, 8, tried++)) {
      VECTOR_PUSH(&ctx->scratch, list, (Assumption){.kind = ASSUMES_NO_OVERFLOW});
      return;
    }
    Assumption assumption = {
        .kind = ASSUMES_NO_OVERFLOW,
        .subject = expr_walk(ctx, exit->stay, find_flagged_side, (void *)problem->loop),
        .instruction = exit->place ? flagged_instruction(ctx, problem->loop->origin, exit) : NULL};
    if (exit->place ? !assumption.instruction : !assumption.subject)
      continue;
    Inquiry own = {ctx, problem, (int)i, inquiry->supposition};
    Count count = count_of(&own, problem);
    if (problem->exit_count > 1 &&
        (!count.constant_max || is_found_with(&own, &count, must_end, false)))
      continue;
    assumption.condition = needless_if(&own, &count);
    VECTOR_PUSH(&ctx->scratch, list, assumption);
  }
}

/* Those that show when the tests are counted again, as they were read. */
static void add_by_counting(const Inquiry *inquiry, const Count *count, Assumptions *list) {
  bool finite = inquiry->problem->finite;
  if (is_found_with(inquiry, count, false, false))
    return;
  /* Where either would do, the overflow says more. */
  if (!finite || is_found_with(inquiry, count, false, true))
    add_overflows(inquiry, list, false);
  if (list->count || !finite)
    return;
  VECTOR_PUSH(&inquiry->ctx->scratch, list,
              (Assumption){.kind = ASSUMES_END, .condition = needless_if(inquiry, count)});
  if (!is_found_with(inquiry, count, true, false))
    add_overflows(inquiry, list, true);
}

/* A count that supposes no overlap, or avoids exits, comes from other tests than the loop's own. */
static Problem as_counted(const Inquiry *inquiry) {
  Problem problem = *inquiry->problem;
  const IrLoop *origin = problem.loop->origin;
  const LoopState *data = origin ? &((State *)inquiry->ctx->program)->loops[origin->index] : NULL;
  if (!data || !data->supposed || problem.exits != data->problem.exits ||
      !(problem.assume || expr_is_one(data->counts[true].whole.predicate)) ||
      count_of(inquiry, &problem).exact)
    return problem;
  Problem supposed = *data->supposed;
  supposed.guards = problem.guards;
  supposed.assumed = problem.assumed;
  return supposed;
}

Assumptions count_assumptions(Context *ctx, const Problem *problem, int exit) {
  Problem counted = as_counted(&(Inquiry){ctx, problem, exit, NULL});
  Inquiry inquiry = {ctx, &counted, exit, NULL};
  Supposition supposition;
  if (counted.exits != problem->exits) {
    suppose_no_overlap(&supposition, (State *)ctx->program, problem->loop->origin);
    inquiry.supposition = &supposition;
  }
  Assumptions list = {0};
  Counts counts = count_loop(ctx, &counted);
  const Count *count = exit == WHOLE_LOOP ? &counts.whole : &counts.exits[exit];
  if (!count->constant_max)
    return list;
  add_by_counting(&inquiry, count, &list);
  if (counted.loop->origin)
    add_hidden_overflows(&inquiry, count, counts.exits, &list);
  return list;
}
