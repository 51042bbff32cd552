/* Counters that start again at a bound, and those that they carry into, like a clock's digits. */
#include "expr/signed.h"
#include "solve/recurrence/phases.h"
#include "solve/recurrence/rules.h"

static bool is_magnitude(Context *ctx, const Expr *e) {
  return expr_is_non_negative(ctx, e) ||
         (e->kind == EXPR_SMAX && e->count == 2 &&
          expr_is_zero(expr_add(ctx, e->operands[0], e->operands[1], 0)));
}

/* The n of a counter that goes 0, 1, ..., n - 1, 0, as a remainder or as a reset. */
static const Expr *modulus_of(Context *ctx, const Expr *symbol, const Expr *next) {
  const Loop *loop = symbol->symbol->loop;
  const Expr *successor = expr_offset(ctx, symbol, 1);
  Division division;
  if (expr_match_remainder(ctx, next, &division))
    return expr_same(division.dividend, successor) ? division.divisor : NULL;
  /* Below the divisor's magnitude, the counter is not negative. */
  SignedDivision with_sign = expr_match_signed(ctx, next);
  if (with_sign.op == SIGNED_REMAINDER)
    return expr_same(with_sign.dividend, successor) && is_magnitude(ctx, with_sign.divisor)
               ? with_sign.divisor
               : NULL;
  if (next->kind != EXPR_SELECT)
    return NULL;
  const Expr *test = next->operands[0];
  bool resets_if_true = expr_is_zero(next->operands[1]);
  int side = expr_precedes(test->operands[0], loop);
  if (!expr_is_zero(next->operands[2 - resets_if_true]) ||
      !expr_same(next->operands[1 + resets_if_true], successor) ||
      !type_equal(test->operands[0]->type, symbol->type))
    return NULL;
  const Expr *goes_on = resets_if_true ? condition_not(ctx, test) : test;
  for (int64_t extra = 0; extra < 2; extra++) {
    const Expr *modulus =
        expr_add(ctx, expr_sub(ctx, test->operands[!side], test->operands[side], 0),
                 expr_offset(ctx, successor, extra), 0);
    if (!expr_precedes(modulus, loop))
      return NULL;
    const Guard *entry = loop->facts->on_entry;
    Knowledge *below = knowledge_with(knowledge_new(ctx, entry),
                                      condition_compare(ctx, CMP_ULT, successor, modulus));
    const Expr *at_top = expr_replace(ctx, goes_on, symbol, expr_offset(ctx, modulus, -1));
    below = knowledge_with(below, condition_compare(ctx, CMP_ULT, symbol, modulus));
    if (at_top && prove_condition(below, goes_on) &&
        prove_condition(knowledge_new(ctx, entry), condition_not(ctx, at_top)))
      return modulus;
  }
  return NULL;
}

bool match_reset(Context *ctx, const Variable *counter, const Expr *next, Reset *reset) {
  const Loop *loop = counter->symbol->symbol->loop;
  const Expr *modulus =
      counter->symbol->type.pointer ? NULL : modulus_of(ctx, counter->symbol, next);
  if (!modulus || !expr_precedes(modulus, loop))
    return false;
  bool chooses = next->kind == EXPR_SELECT && !expr_match_signed(ctx, next).op;
  const Expr *test = chooses ? next->operands[0] : NULL;
  reset->wraps = !test                             ? condition_versus_zero(ctx, CMP_EQ, next)
                 : expr_is_zero(next->operands[1]) ? test
                                                   : condition_not(ctx, test);
  reset->period = modulus;
  /* What the counter carries into has not read its start on the first iteration. */
  const Expr *start = expr_unconditional(ctx, counter->start);
  if (start->traits & HAS_UNDEFINED)
    return false;
  if (prove(knowledge_new(ctx, loop->facts->on_entry), CMP_ULT, start, modulus))
    return true;
  /* Where every update takes a remainder, none has a value if the divisor is zero. */
  if (!test)
    return counter->extended && expr_is_zero(counter->start) && expr_same(next, counter->unfolded);
  /* A counter that is reset when it equals 0 goes round its whole type. */
  uint32_t width = modulus->type.width + 1;
  reset->period =
      expr_offset(ctx, expr_resize(ctx, expr_offset(ctx, modulus, -1), width, UNSIGNED), 1);
  return counter->extended && reset->wraps->comparison == CMP_EQ && expr_is_zero(counter->start) &&
         width <= INT_WIDTH_LIMIT;
}

/* The counter after so many updates. */
static const Expr *counter_after(Context *ctx, const Variable *counter, const Reset *reset,
                                 const Expr *updates) {
  uint32_t own = counter->start->type.width;
  uint32_t width =
      (updates->type.width > own ? updates->type.width : own) + !expr_is_zero(counter->start);
  width = reset->period->type.width > width ? reset->period->type.width : width;
  const Expr *start = expr_resize(ctx, counter->start, width, UNSIGNED);
  const Expr *total = expr_add(ctx, start, expr_resize(ctx, updates, width, UNSIGNED), 0);
  return expr_resize(ctx, expr_urem(ctx, total, expr_resize(ctx, reset->period, width, UNSIGNED)),
                     counter->start->type.width, UNSIGNED);
}

const Expr *formula_of_resetting(const Situation *situation) {
  const Variable *variable = situation->variable;
  Reset reset;
  if (!(situation->loop->constant_max || variable->extended) ||
      !match_reset(situation->ctx, variable, situation->next, &reset))
    return NULL;
  recognise(situation, (Recognition){CLASS_PERIODIC, .period = reset.period});
  const Expr *iteration = whole_iteration(situation, variable->start->type.width);
  return iteration ? counter_after(situation->ctx, variable, &reset, iteration) : NULL;
}

/* The update where the condition holds, if the variable keeps its value where it does not. */
static const Expr *update_only_if(Context *ctx, const Expr *symbol, const Expr *next,
                                  const Expr *condition) {
  Knowledge *nothing = knowledge_new(ctx, NULL);
  return simplify(knowledge_with(nothing, condition_not(ctx, condition)), next) == symbol
             ? simplify(knowledge_with(nothing, condition), next)
             : NULL;
}

/* The counter whose wrap is the choice, and that moves only when those before it wrap. */
static const Variable *next_digit(Context *ctx, const Loop *loop, const ExprList *carries,
                                  const Expr *choice, Reset *reset) {
  const Expr *symbol = first_unknown_value(ctx, choice, loop, false);
  const Variable *digit = symbol ? loop_variable(loop, symbol) : NULL;
  const Expr *next = digit ? digit->unfolded : NULL;
  for (uint32_t i = 0; next && i < carries->count; i++)
    next = update_only_if(ctx, symbol, next, carries->items[i]);
  return next && match_reset(ctx, digit, next, reset) ? digit : NULL;
}

bool match_pace(Context *ctx, const Variable *variable, Pace *pace) {
  const Loop *loop = variable->symbol->symbol->loop;
  ExprList carries = {0};
  Choice choice;
  *pace = (Pace){expr_integer(ctx, 1, 1), expr_integer(ctx, 1, 0), variable->unfolded};
  while (variable->extended && pace->next && split_choice(ctx, pace->next, loop, &choice) &&
         !AT_SHARE(ctx, max_search_depth, 4, carries.count)) {
    Reset reset;
    const Variable *digit = next_digit(ctx, loop, &carries, choice.condition, &reset);
    const Expr *next = digit && digit != variable
                           ? update_only_if(ctx, variable->symbol, pace->next, reset.wraps)
                           : NULL;
    if (!next)
      break;
    list_push(ctx, &carries, reset.wraps);
    const Expr *offset =
        expr_is_zero(digit->start)
            ? pace->offset
            : whole_sum(ctx, pace->offset,
                        whole_product(ctx, pace->period, expr_unconditional(ctx, digit->start)));
    *pace = (Pace){whole_product(ctx, pace->period, reset.period), offset, next};
    if (!pace->period || !pace->offset)
      return false;
  }
  return carries.count > 0;
}

static const Expr *updates_so_far(const Situation *situation, const Pace *pace) {
  Context *ctx = situation->ctx;
  const Expr *iteration = whole_iteration(situation, pace->period->type.width);
  const Expr *position = whole_sum(ctx, iteration, pace->offset);
  return position ? expr_udiv(ctx, position,
                              expr_resize(ctx, pace->period, position->type.width, UNSIGNED))
                  : NULL;
}

const Expr *formula_of_carry(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Variable *variable = situation->variable;
  Pace pace;
  Reset reset;
  if (!match_pace(ctx, variable, &pace))
    return NULL;
  const Expr *updates = updates_so_far(situation, &pace);
  if (match_reset(ctx, variable, pace.next, &reset)) {
    const Expr *period = whole_product(ctx, pace.period, reset.period);
    recognise(situation, (Recognition){CLASS_PERIODIC, .period = period});
    return updates ? counter_after(ctx, variable, &reset, updates) : NULL;
  }
  const Expr *step = gain_of(ctx, variable, pace.next);
  return updates && step && expr_precedes(step, situation->loop)
             ? rec_value_at(ctx, EXPR_REC, (const Expr *[]){variable->start, step}, 2, updates)
             : NULL;
}
