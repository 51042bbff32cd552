/* Loops in phases: a choice in the updates goes one way for a while, and the other way for ever
 * after. Within a phase the variables are affine, and the next one starts from their last values.
 */
#include "solve/recurrence/phases.h"
#include "solve/count/count.h"
#include "solve/recurrence/rules.h"

static uint32_t needed_bits(Context *ctx, const Expr *e) {
  return int_needed_bits(range_max(&ctx->scratch, expr_range(ctx, e, UNSIGNED), UNSIGNED),
                         UNSIGNED);
}

static uint32_t wider(const Expr *a, const Expr *b) {
  return a->type.width > b->type.width ? a->type.width : b->type.width;
}

/* In the operands' own width where that is enough, and otherwise in the next power of two that is.
 */
static const Expr *whole(Context *ctx, Kind kind, const Expr *a, const Expr *b, uint32_t bits) {
  uint32_t width = wider(a, b);
  while (width < bits)
    width = 2U << (INT_WORD_BITS - 1 - (uint32_t)__builtin_clzll(width));
  if (width > INT_WIDTH_LIMIT)
    return NULL;
  return (kind == EXPR_ADD ? expr_add : expr_mul)(ctx, expr_resize(ctx, a, width, UNSIGNED),
                                                  expr_resize(ctx, b, width, UNSIGNED), 0);
}

const Expr *whole_sum(Context *ctx, const Expr *a, const Expr *b) {
  if (!a || !b || expr_is_zero(a) || expr_is_zero(b))
    return !a || !b ? NULL : expr_is_zero(a) ? b : a;
  uint32_t bits[] = {needed_bits(ctx, a), needed_bits(ctx, b)};
  return whole(ctx, EXPR_ADD, a, b, 1 + bits[bits[1] > bits[0]]);
}

const Expr *whole_product(Context *ctx, const Expr *a, const Expr *b) {
  if (!a || !b || expr_is_one(a) || expr_is_one(b))
    return !a || !b ? NULL : expr_is_one(a) ? b : a;
  return whole(ctx, EXPR_MUL, a, b, needed_bits(ctx, a) + needed_bits(ctx, b));
}

const Expr *whole_less(Context *ctx, const Expr *a, const Expr *b) {
  return condition_compare(ctx, CMP_ULT, expr_resize(ctx, a, wider(a, b), UNSIGNED),
                           expr_resize(ctx, b, wider(a, b), UNSIGNED));
}

/* No exit is sure to test the condition, so it is no witness. The count becomes a term of a sum
 * whose type is chosen by its range. */
const Expr *first_failure(Context *ctx, const Loop *loop, const Expr *condition) {
  Exit exit = {.stay = expr_without_needs(ctx, condition)};
  Problem problem = {loop, loop->facts->on_entry, &exit, .exit_count = 1, .runs_ahead = true};
  ExplainMark mark = explain_mark(ctx);
  const Expr *count = count_loop(ctx, &problem).whole.exact;
  explain_abandon(ctx, mark);
  return count;
}

typedef struct View {
  Rewriter rewriter;
  const Loop *loop;
  const Phase *phase;
  bool failed;
} View;

static const Expr *in_phase(Rewriter *rewriter, const Expr *e) {
  View *view = (View *)rewriter;
  Context *ctx = rewriter->ctx;
  if (expr_precedes(e, view->loop))
    return e;
  if (e->kind != EXPR_SYMBOL && !kind_is_recurrence(e->kind))
    return NULL;
  const Expr *value = map_get(&view->phase->values, e);
  if (expr_is_affine(e) && e->loop == view->loop)
    value = expr_affine(ctx, expr_at(ctx, e, view->loop, view->phase->begin), e->operands[1],
                        view->loop, 0);
  view->failed |= !value;
  return value ? value : e;
}

const Expr *phase_view(Context *ctx, const Loop *loop, const Phase *phase, const Expr *e) {
  View view = {{.ctx = ctx, .enter = in_phase}, loop, phase, false};
  e = rewrite(&view.rewriter, e);
  return view.failed ? NULL : e;
}

typedef struct Search {
  Context *ctx;
  const Loop *loop;
  VECTOR(const Variable *) variables; /* that matter */
  Phases phases;
} Search;

static Visit note_variable(void *data, const Expr *e) {
  Search *search = data;
  const Variable *variable = loop_variable(search->loop, e);
  if (!variable)
    return expr_precedes(e, search->loop) ? VISIT_NEXT : VISIT_OPERANDS;
  for (uint32_t i = 0; i < search->variables.count; i++)
    if (search->variables.items[i] == variable)
      return VISIT_NEXT;
  VECTOR_PUSH(&search->ctx->scratch, &search->variables, variable);
  bool usable = variable->extended && variable->unfolded &&
                !(variable->start->traits & HAS_UNDEFINED) &&
                !AT_SHARE(search->ctx, max_cases, 8, search->variables.count);
  return usable ? VISIT_NEXT : VISIT_STOP;
}

static const Expr *start_of(const Search *search, const Variable *variable) {
  if (!search->phases.count)
    return expr_unconditional(search->ctx, variable->start);
  const Phase *last = &search->phases.items[search->phases.count - 1];
  return expr_at(search->ctx, map_get(&last->values, variable->symbol), search->loop, last->length);
}

static bool find_values(const Search *search, Phase *phase) {
  Context *ctx = search->ctx;
  for (uint32_t i = 0; i < search->variables.count; i++) {
    const Variable *variable = search->variables.items[i];
    const Expr *step = gain_of(ctx, variable, simplify(phase->choices, variable->unfolded));
    if (!step || !expr_precedes(step, search->loop))
      return false;
    map_put(&ctx->scratch, &phase->values, variable->symbol,
            expr_affine(ctx, start_of(search, variable), step, search->loop, 0));
  }
  return true;
}

/* A counter that does not wrap does not come back to a bound that it has passed. */
static bool fails_for_good(Context *ctx, const Loop *loop, const Expr *test) {
  bool right = expr_precedes(test->operands[0], loop);
  const Expr *rec = test->operands[right];
  Comparison comparison = right ? comparison_swap(test->comparison) : test->comparison;
  Sign sign = comparison_sign(comparison);
  if (!expr_is_affine(rec) || rec->loop != loop || !expr_precedes(test->operands[!right], loop) ||
      comparison_is_equality(comparison) || !(rec_provable_flags(ctx, rec) & flag_of(sign)))
    return false;
  bool falls = sign == SIGNED && expr_is_negative(ctx, rec->operands[1]);
  bool rises = sign == UNSIGNED || expr_is_non_negative(ctx, rec->operands[1]);
  return comparison_is_less(comparison) ? rises : falls;
}

static Visit find_moving(void *data, const Expr *e) {
  const View *view = data;
  const Expr *value = e->kind == EXPR_SYMBOL ? map_get(&view->phase->values, e) : NULL;
  if (expr_precedes(value ? value : e, view->loop))
    return VISIT_NEXT;
  return e->kind == EXPR_SYMBOL || kind_is_recurrence(e->kind) ? VISIT_STOP : VISIT_OPERANDS;
}

/* The conditions that ended the earlier phases stay false in this one: nothing in them moves. */
static bool keeps_earlier_choices(const Search *search, const Phase *phase) {
  for (uint32_t i = 0; i < search->phases.count; i++) {
    const Expr *test = search->phases.items[i].lasts_if;
    if (!fails_for_good(search->ctx, search->loop, test) &&
        expr_walk(search->ctx, test, find_moving, &(View){.loop = search->loop, .phase = phase}))
      return false;
  }
  return true;
}

static const Expr *open_choice(const Search *search, Knowledge *choices) {
  Choice choice;
  for (uint32_t i = 0; i < search->variables.count; i++)
    if (split_choice(search->ctx, simplify(choices, search->variables.items[i]->unfolded),
                     search->loop, &choice))
      return choice.condition;
  return NULL;
}

/* Adds the phase that lasts while the condition holds, and sets `rest` to what follows it. */
static bool add_phase(Search *search, Phase *rest, const Expr *condition) {
  Context *ctx = search->ctx;
  Phase phase = {knowledge_with(rest->choices, condition), .begin = rest->begin,
                 .lasts_if = condition};
  const Expr *test = find_values(search, &phase) && keeps_earlier_choices(search, &phase)
                         ? phase_view(ctx, search->loop, &phase, condition)
                         : NULL;
  phase.length = test ? first_failure(ctx, search->loop, test) : NULL;
  const Expr *end = whole_sum(ctx, phase.begin, phase.length);
  if (!end)
    return false;
  VECTOR_PUSH(&ctx->scratch, &search->phases, phase);
  *rest = (Phase){knowledge_with(rest->choices, condition_not(ctx, condition)), .begin = end};
  return true;
}

static bool add_phases_from(Search *search, Phase rest) {
  Context *ctx = search->ctx;
  const Expr *condition = open_choice(search, rest.choices);
  uint32_t count = search->phases.count;
  if (!condition) {
    bool found = count && find_values(search, &rest) && keeps_earlier_choices(search, &rest);
    if (found)
      VECTOR_PUSH(&ctx->scratch, &search->phases, rest);
    return found;
  }
  for (int negated = 0;
       negated < 2 && condition->kind == EXPR_COMPARE && !AT_SHARE(ctx, max_search_depth, 4, count);
       negated++) {
    Phase later = rest;
    if (add_phase(search, &later, negated ? condition_not(ctx, condition) : condition) &&
        add_phases_from(search, later))
      return true;
    search->phases.count = count;
  }
  return false;
}

Phases phases_of(Context *ctx, const Loop *loop, const Expr *e) {
  Search search = {.ctx = ctx, .loop = loop};
  bool has_choice = false;
  if (!loop->facts || expr_walk(ctx, e, note_variable, &search))
    return (Phases){0};
  for (uint32_t i = 0; i < search.variables.count; i++) {
    const Expr *next = search.variables.items[i]->unfolded;
    if (expr_walk(ctx, next, note_variable, &search))
      return (Phases){0};
    has_choice |= split_choice(ctx, next, loop, &(Choice){0});
  }
  Phase first = {knowledge_new(ctx, loop->facts->on_entry), .begin = expr_integer(ctx, 1, 0)};
  return has_choice && add_phases_from(&search, first) ? search.phases : (Phases){0};
}

/* The phase's recurrence by the iterations of the whole loop: it has taken `begin` steps fewer. */
static const Expr *by_loop_iterations(const Situation *situation, const Phase *phase) {
  Context *ctx = situation->ctx;
  const Expr *value = map_get(&phase->values, situation->variable->symbol);
  if (expr_precedes(value, situation->loop))
    return value;
  const Expr *step = value->operands[1];
  const Expr *missed = expr_resize(ctx, phase->begin, step->type.width, UNSIGNED);
  return expr_sub(ctx, value, expr_mul(ctx, step, missed, 0), 0);
}

const Expr *formula_of_phases(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Expr *symbol = situation->variable->symbol;
  Phases phases =
      situation->loop->constant_max ? phases_of(ctx, situation->loop, symbol) : (Phases){0};
  const Expr *form = NULL;
  for (uint32_t i = phases.count; i-- > 0;) {
    const Expr *value = by_loop_iterations(situation, &phases.items[i]);
    const Expr *end = form ? phases.items[i + 1].begin : NULL;
    form = end ? expr_select(ctx, whole_less(ctx, whole_iteration(situation, end->type.width), end),
                             value, form)
               : value;
  }
  return form;
}
