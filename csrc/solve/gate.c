#include "solve/gate.h"

#include "solve/prove/knowledge.h"

/* Follows an occurrence down to what does not vary in the loop. */
typedef struct Tracer {
  Context *ctx;
  const Loop *loop;
  Point *point;        /* gets what is surely read; where it is null, `reads` gets what may be */
  const Variable *phi; /* may be null */
  ExprList reads;
  VECTOR(Occurrence) pending;
  Map seen;
} Tracer;

static void follow(Tracer *tracer, const Expr *e, uint32_t iteration, Truth truth) {
  if (!expr_is_constant(e))
    VECTOR_PUSH(&tracer->ctx->scratch, &tracer->pending, (Occurrence){e, iteration, truth});
}

static void reach_invariant(Tracer *tracer, Occurrence at) {
  if (!tracer->point) {
    list_push(tracer->ctx, &tracer->reads, at.e);
    return;
  }
  point_add(tracer->point, at.e);
  if (at.truth != IS_EITHER)
    point_add_outcome(tracer->point, at.e, at.truth == IS_TRUE);
}

/* A phi is its start, or the next value of the iteration before. */
static void follow_symbol(Tracer *tracer, Occurrence at) {
  const Variable *variable =
      tracer->phi && tracer->phi->symbol == at.e ? tracer->phi : loop_variable(tracer->loop, at.e);
  if (!tracer->point) {
    reach_invariant(tracer, at);
  } else if (variable && !at.iteration) {
    follow(tracer, variable->start, 0, IS_EITHER);
  } else if (variable && at.iteration != SOME_ITERATION) {
    follow(tracer, variable->unfolded ? variable->unfolded : variable->next, at.iteration - 1,
           IS_EITHER);
  } else if (variable && variable->closed_form) {
    follow(tracer, variable->closed_form, at.iteration, IS_EITHER);
  }
}

static void follow_recurrence(Tracer *tracer, Occurrence at) {
  bool known = at.e->loop == tracer->loop && at.iteration != SOME_ITERATION;
  uint32_t last = known ? at.iteration : tracer->point ? 0 : UINT32_MAX;
  for (uint32_t i = 0; i < at.e->count && i <= last; i++)
    follow(tracer, at.e->operands[i], at.iteration, IS_EITHER);
}

static Truth truth_on_iteration(const Tracer *tracer, const Expr *condition, uint32_t iteration) {
  Context *ctx = tracer->ctx;
  if (iteration == SOME_ITERATION ||
      expr_disposition(ctx, condition, tracer->loop) != DISPOSITION_COMPUTABLE)
    return IS_EITHER;
  const Expr *then = expr_at(ctx, condition, tracer->loop, expr_integer(ctx, 32, iteration));
  return !then || !expr_is_constant(then) ? IS_EITHER : expr_is_one(then) ? IS_TRUE : IS_FALSE;
}

static void follow_select(Tracer *tracer, Occurrence at) {
  Truth chosen = truth_on_iteration(tracer, at.e->operands[0], at.iteration);
  follow(tracer, at.e->operands[0], at.iteration, IS_EITHER);
  for (uint32_t i = 1; i < at.e->count; i++)
    if (chosen == IS_EITHER ? !tracer->point : (chosen == IS_TRUE) == (i == 1))
      follow(tracer, at.e->operands[i], at.iteration, IS_EITHER);
}

/* A conjunction that holds, or a disjunction that fails, has evaluated all its parts alike. */
static void follow_operands(Tracer *tracer, Occurrence at) {
  const Expr *e = at.e;
  bool alike = at.truth == IS_TRUE ? condition_is_conjunction(e)
                                   : at.truth == IS_FALSE && condition_is_disjunction(e);
  uint32_t count = tracer->point && kind_is_sequential(e->kind) && !alike ? 1 : e->count;
  for (uint32_t i = 0; i < count; i++)
    follow(tracer, e->operands[i], at.iteration,
           alike                            ? at.truth
           : e->kind == EXPR_UDIV && i == 1 ? IS_TRUE
                                            : IS_EITHER);
}

static bool is_new(Tracer *tracer, Occurrence at) {
  uint64_t key = hash_mix((uintptr_t)at.e, (uint64_t)at.iteration << 2 | at.truth) | 1;
  if (map_get_word(&tracer->seen, key) == at.e)
    return false;
  map_put_word(&tracer->ctx->scratch, &tracer->seen, key, at.e);
  return true;
}

static void trace(Tracer *tracer, Occurrence root) {
  follow(tracer, root.e, root.iteration, root.truth);
  /* To stop early only loses witnesses. What may be read is bounded by the expression's size. */
  while (tracer->pending.count &&
         !(tracer->point && AT_LIMIT(tracer->ctx, max_value_size, tracer->seen.count))) {
    Occurrence at = tracer->pending.items[--tracer->pending.count];
    if (expr_precedes(at.e, tracer->loop))
      reach_invariant(tracer, at);
    else if (is_new(tracer, at))
      (at.e->kind == EXPR_SYMBOL        ? follow_symbol
       : kind_is_recurrence(at.e->kind) ? follow_recurrence
       : at.e->kind == EXPR_SELECT      ? follow_select
                                        : follow_operands)(tracer, at);
  }
}

void gate_add_occurrence(Point *point, const Loop *loop, Occurrence occurrence) {
  trace(&(Tracer){point->ctx, loop, .point = point}, occurrence);
}

void gate_add_phi(Point *point, const Loop *loop, const Variable *phi, uint32_t iteration) {
  trace(&(Tracer){point->ctx, loop, point, .phi = phi},
        (Occurrence){phi->symbol, iteration, IS_EITHER});
}

ExprList gate_possible_reads(Context *ctx, const Loop *loop, Occurrence occurrence) {
  Tracer tracer = {ctx, .loop = loop};
  trace(&tracer, occurrence);
  return tracer.reads;
}

/* The tests that led here, and the steps whose poison would be undefined behaviour. */
static void add_surroundings(Point *point, const Loop *loop, const Guard *guard, uint64_t leaves) {
  Context *ctx = point->ctx;
  for (uint32_t i = 0; guard && !AT_LIMIT(ctx, max_guards, i); i++, guard = guard->next)
    if (guard->tested && (guard->condition->leaves & leaves))
      point_add(point, guard->condition);
  for (uint32_t i = 0; loop && !AT_LIMIT(ctx, max_search_depth, i); i++, loop = loop->parent)
    for (uint32_t j = 0; loop->facts && j < loop->facts->steps.count; j++)
      point_add(point, loop->facts->steps.items[j]);
}

const Expr *gate_unmet_need(Point *point, const Loop *loop, Knowledge *knowledge, const Expr *e) {
  Context *ctx = point->ctx;
  if (!point_unmet_operand(point, e))
    return NULL;
  add_surroundings(point, loop, knowledge->guards, e->leaves);
  const Expr *need = point_unmet_operand(point, e);
  ExplainMark mark = explain_mark(ctx);
  for (uint32_t i = 0; need && need->kind == EXPR_UDIV && !AT_LIMIT(ctx, max_cases, i) &&
                       prove_with_constant(knowledge, CMP_NE, need->operands[1], 0);
       i++) {
    point_add_outcome(point, need->operands[1], true);
    need = point_unmet_operand(point, e);
  }
  explain_abandon(ctx, mark);
  return need;
}

const Expr *gate_admit(Point *point, const Loop *loop, Knowledge *knowledge, const Expr *e) {
  if (!point_unmet_need(point, e))
    return e;
  add_surroundings(point, loop, knowledge->guards, e->leaves);
  const Expr *need = point_unmet_need(point, e);
  if (!need || need->kind == EXPR_SYMBOL)
    return need ? NULL : e;
  e = point_drop_flags(point, e);
  if (!gate_unmet_need(point, loop, knowledge, e))
    return e;
  e = point_drop_needs(point, e);
  return point_unmet_operand(point, e) ? NULL : e;
}
