/* The gate for the formulas of phis. A formula must have a value on each iteration on which the phi
 * has one. On the first, the phi has read its start and nothing else. */
#include "solve/gate.h"
#include "solve/recurrence/rules.h"

/* No rule's formula chooses among its operands with a longer period. */
enum { ITERATIONS_COMPARED = 5 };

const Expr *update_gate(Context *ctx, const Expr *next) {
  return expr_unconditional(ctx, next);
}

/* A rule compares the update with the start, to make one formula serve the first iteration too. No
 * update has been computed there, so a flag of it must not settle that comparison. */
const Expr *first_iteration_gate(Context *ctx, const Variable *variable, const Expr *next) {
  Point first = {.ctx = ctx};
  point_add(&first, variable->start);
  return point_drop_flags(&first, next);
}

/* An update that reads the variable carries the poison of its start round. One that may choose
 * another value leaves that poison behind, and the variable has a value although a flag is broken.
 */
const Expr *start_gate(Context *ctx, const Loop *loop, const Variable *variable) {
  const Expr *plain = expr_unconditional(ctx, variable->start);
  return plain == variable->start ||
                 expr_has_value_after(ctx, variable->symbol, expr_unfold(ctx, variable->next, loop))
             ? variable->start
             : plain;
}

typedef struct Gate {
  const Situation *situation;
  Knowledge *entry;
  Point first; /* on the first iteration */
} Gate;

typedef struct Divisors {
  Gate *gate;
  Point *point;
} Divisors;

static Visit note_safe_divisor(void *data, const Expr *e) {
  Gate *gate = ((Divisors *)data)->gate;
  Equations *equations = gate->situation->equations;
  if (!(e->traits & HAS_RISKY_DIVISION))
    return VISIT_NEXT;
  const Expr *divisor = e->kind == EXPR_UDIV ? e->operands[1] : NULL;
  if (divisor && !expr_is_constant(divisor) &&
      ((equations && equations->divides_before(equations, divisor)) ||
       (expr_precedes(divisor, gate->situation->loop) &&
        prove_with_constant(gate->entry, CMP_NE, divisor, 0))))
    point_add_outcome(((Divisors *)data)->point, divisor, true);
  return VISIT_OPERANDS;
}

/* A last value reads the whole formula even if no backedge was taken, so the flags and divisions of
 * the update are no needs of it on any iteration. */
static const Expr *with_symbols_as_only_needs(Gate *gate, const Expr *form) {
  if (!(form->traits & gate->situation->next->traits & HAS_RISKY_DIVISION))
    return point_drop_flags(&gate->first, form);
  expr_walk(gate->first.ctx, form, note_safe_divisor, &(Divisors){gate, &gate->first});
  return point_drop_needs(&gate->first, form);
}

static bool reads_only_witnesses(Gate *gate, Point *point, const Expr *form, uint32_t iteration) {
  const Loop *loop = gate->situation->loop;
  ExprList reads = gate_possible_reads(point->ctx, loop, (Occurrence){form, iteration, IS_EITHER});
  expr_walk(point->ctx, form, note_safe_divisor, &(Divisors){gate, point});
  for (uint32_t i = 0; i < reads.count; i++)
    if (gate_unmet_need(point, loop, gate->entry, reads.items[i]))
      return false;
  return true;
}

static bool has_value_on(const Gate *gate, const Expr *form, uint32_t iteration) {
  Context *ctx = gate->first.ctx;
  ArenaMark mark = arena_mark(&ctx->scratch);
  Gate own = {gate->situation, knowledge_new(ctx, gate->entry->guards), {.ctx = ctx}};
  gate_add_phi(&own.first, gate->situation->loop, gate->situation->variable, iteration);
  bool has_value = reads_only_witnesses(&own, &own.first, form, iteration);
  arena_release(&ctx->scratch, mark);
  return has_value;
}

/* The first iterations are compared one by one, and the later ones may read nothing new. A
 * recurrence has read all its operands by the iteration of its degree. */
static bool has_value_always(Gate *gate, const Expr *form) {
  Point all = {.ctx = gate->first.ctx};
  const Situation *situation = gate->situation;
  if (!point_unmet_operand(&all, form))
    return true;
  bool plain = kind_is_recurrence(form->kind) && form->loop == situation->loop;
  for (uint32_t i = 0; i < (plain ? form->count : ITERATIONS_COMPARED); i++) {
    if (AT_SHARE(all.ctx, max_cases, 2, i) || !has_value_on(gate, form, i))
      return false;
    if (!plain)
      gate_add_phi(&all, situation->loop, situation->variable, i);
  }
  return plain || reads_only_witnesses(gate, &all, form, SOME_ITERATION);
}

static bool is_counter_from_start(const Situation *situation, const Expr *form) {
  return expr_is_affine(form) && form->operands[0] == situation->variable->start &&
         expr_is_constant(form->operands[1]) && !form->flags;
}

const Expr *formula_gate(const Situation *situation, const Expr *form) {
  Context *ctx = situation->ctx;
  if (TAKES_SHORT_CUTS && is_counter_from_start(situation, form))
    return form;
  Gate gate = {situation, knowledge_new(ctx, situation->loop->facts->on_entry), {.ctx = ctx}};
  point_add(&gate.first, situation->variable->start);
  form = with_symbols_as_only_needs(&gate, form);
  if (has_value_always(&gate, form))
    return form;
  /* A direct rule's formula replaces the phi, and so must be of LLVM's kinds. */
  if (situation->equations || has_value_on(&gate, form, 0))
    return NULL;
  form = start_or_later(situation, form);
  return has_value_always(&gate, form) ? form : NULL;
}
