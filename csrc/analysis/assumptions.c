#include "analysis/assumptions.h"

typedef struct Inquiry {
  Context *ctx;
  const Problem *problem;
  int exit;
} Inquiry;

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
  const Expr *condition = ends_if ? ends_if : plain.predicate;
  if (!plain.exact || !count->exact || expr_is_one(condition))
    return NULL;
  Knowledge *knowledge = knowledge_with(knowledge_new(ctx, problem.guards), plain.predicate);
  return is_same_number(ctx, simplify(knowledge, plain.exact), simplify(knowledge, count->exact))
             ? condition
             : NULL;
}

static bool has_no_wrap_flag(const IrValue *value) {
  return value->opcode != IR_TRUNC && (value->flags & (IR_NUW | IR_NSW | IR_NUSW));
}

/* The first flagged instruction of the loop among those that the branch's test is computed from. */
static const IrValue *flagged_source(Context *ctx, const IrLoop *loop, const IrValue *branch) {
  VECTOR(const IrValue *) found = {0};
  Map seen = {0};
  VECTOR_PUSH(&ctx->scratch, &found, branch);
  for (uint32_t i = 0; i < found.count && !AT_LIMIT(ctx, max_value_size, i); i++) {
    const IrValue *value = found.items[i];
    if (has_no_wrap_flag(value))
      return value;
    for (uint32_t j = 0; j < value->operand_count && value->opcode != IR_LOAD; j++) {
      const IrValue *operand = value->operands[j];
      if (!ir_loop_defines(loop, operand) || map_get(&seen, operand))
        continue;
      map_put(&ctx->scratch, &seen, operand, operand);
      VECTOR_PUSH(&ctx->scratch, &found, operand);
    }
  }
  return NULL;
}

static Visit find_flagged_side(void *data, const Expr *e) {
  if (expr_precedes(e, data))
    return VISIT_NEXT;
  return !kind_is_condition(e->kind) && (e->flags | e->use_flags) ? VISIT_STOP : VISIT_OPERANDS;
}

/* Adds the overflow of each exit whose own count rests on one. */
static void add_overflows(const Inquiry *inquiry, Assumptions *list, bool must_end) {
  Context *ctx = inquiry->ctx;
  const Problem *problem = inquiry->problem;
  for (uint32_t i = 0; i < problem->exit_count && !AT_SHARE(ctx, max_cases, 8, i); i++) {
    const Exit *exit = &problem->exits[i];
    if (!exit->stay || (inquiry->exit != WHOLE_LOOP && inquiry->exit != (int)i))
      continue;
    Assumption assumption = {
        .kind = ASSUMES_NO_OVERFLOW,
        .subject = expr_walk(ctx, exit->stay, find_flagged_side, (void *)problem->loop),
        .instruction =
            exit->place ? flagged_source(ctx, problem->loop->origin, exit->place) : NULL};
    if (exit->place ? !assumption.instruction : !assumption.subject)
      continue;
    Inquiry own = {ctx, problem, (int)i};
    Count count = count_of(&own, problem);
    if (problem->exit_count > 1 &&
        (!count.constant_max || is_found_with(&own, &count, must_end, false)))
      continue;
    assumption.condition = needless_if(&own, &count);
    VECTOR_PUSH(&ctx->scratch, list, assumption);
  }
}

Assumptions count_assumptions(Context *ctx, const Problem *problem, int exit) {
  Inquiry inquiry = {ctx, problem, exit};
  Assumptions list = {0};
  Count count = count_of(&inquiry, problem);
  if (!count.constant_max || is_found_with(&inquiry, &count, false, false))
    return list;
  /* Where either would do, the overflow says more. */
  if (!problem->finite || is_found_with(&inquiry, &count, false, true))
    add_overflows(&inquiry, &list, false);
  if (list.count || !problem->finite)
    return list;
  VECTOR_PUSH(&ctx->scratch, &list,
              (Assumption){.kind = ASSUMES_END, .condition = needless_if(&inquiry, &count)});
  if (!is_found_with(&inquiry, &count, true, false))
    add_overflows(&inquiry, &list, true);
  return list;
}
