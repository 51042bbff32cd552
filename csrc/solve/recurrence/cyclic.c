/* Variables that come round again, wholly or in their low bits. */
#include "solve/recurrence/rules.h"

/* Rules look at the residues modulo 8 at most. */
enum { WIDEST_RESIDUE = 3 };

/* The values of a variable that a few updates, of it and of others, take back to itself. */
static ExprList cycle_of_updates(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Variable *variable = situation->variable;
  ExprList values = {0};
  const Expr *state = variable->symbol;
  do {
    const Expr *value = AT_SHARE(ctx, max_cases, 16, values.count)
                            ? NULL
                            : expr_initial(ctx, state, situation->loop);
    state = value ? expr_stepped(ctx, state, situation->loop) : NULL;
    /* No fold takes a choice or a bit count back to the symbol. */
    if (!state || ((state->traits & HAS_EXTENDED_FORM) && !variable->toggles))
      return (ExprList){0};
    list_push(ctx, &values, value);
  } while (state != variable->symbol && !(variable->toggles && values.count == 2));
  return values;
}

/* The values of one that starts from a constant, depends on itself alone, and comes back to it. */
static ExprList cycle_of_constants(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Variable *variable = situation->variable;
  ExprList values = {0};
  const Expr *value = variable->extended ? variable->start : NULL;
  while (value && expr_is_constant(value) && !AT_SHARE(ctx, max_cases, 8, values.count)) {
    list_push(ctx, &values, value);
    value = expr_replace(ctx, variable->unfolded, variable->symbol, value);
    if (value == variable->start)
      return values;
  }
  return (ExprList){0};
}

/* The iteration modulo the period. A power of two needs only the iteration's low bits. */
static const Expr *turn_of(const Situation *situation, uint32_t period) {
  Context *ctx = situation->ctx;
  uint32_t bits = 1;
  while (period > 1U << bits)
    bits++;
  if (!(period & (period - 1)))
    return expr_iteration(ctx, situation->loop, bits);
  const Expr *iteration = whole_iteration(situation, bits);
  return iteration ? expr_urem(ctx, iteration, expr_like(ctx, iteration, period)) : NULL;
}

const Expr *formula_of_cycle(const Situation *situation) {
  Context *ctx = situation->ctx;
  ExprList values = cycle_of_updates(situation);
  values = values.count ? values : cycle_of_constants(situation);
  if (!values.count)
    return NULL;
  recognise(situation, (Recognition){CLASS_PERIODIC,
                                     .period = expr_integer(ctx, INT_WORD_BITS, values.count)});
  const Expr *turn = turn_of(situation, values.count);
  const Expr *form = turn ? values.items[values.count - 1] : NULL;
  for (uint32_t i = values.count - 1; turn && i-- > 0;)
    form = expr_select(ctx, condition_compare(ctx, CMP_EQ, turn, expr_like(ctx, turn, i)),
                       values.items[i], form);
  return form;
}

/* next = ext(trunc(x) + c): the narrow value is a recurrence. */
const Expr *formula_of_masked(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Expr *next = situation->next;
  const Variable *variable = situation->variable;
  if (!expr_is_extension(next) || variable->symbol->type.pointer)
    return NULL;
  uint32_t width = next->operands[0]->type.width;
  const Expr *step =
      expr_sub(ctx, next->operands[0], expr_resize(ctx, variable->symbol, width, UNSIGNED), 0);
  if (!expr_precedes(step, situation->loop))
    return NULL;
  const Expr *rec = expr_affine(ctx, expr_resize(ctx, variable->start, width, UNSIGNED), step,
                                situation->loop, 0);
  const Expr *form = expr_resize(ctx, rec, next->type.width, kind_sign(next->kind));
  const Expr *first = expr_initial(ctx, form, situation->loop);
  if (!first || !prove(knowledge_new(ctx, situation->loop->facts->on_entry), CMP_EQ, first,
                       variable->start)) {
    recognise(situation, (Recognition){.class = CLASS_WRAP_AROUND});
    return start_or_later(situation, form);
  }
  Int period = int_power_of_two(&ctx->scratch, width + 2, width - expr_trailing_zeros(ctx, step));
  recognise(situation, (Recognition){CLASS_PERIODIC, .period = expr_constant(ctx, period)});
  return form;
}

static Visit find_truncation_of(void *data, const Expr *e) {
  return e->kind == EXPR_TRUNC && e->operands[0] == data ? VISIT_STOP : VISIT_OPERANDS;
}

/* The update reads only the variable's low bits, and those are a recurrence. An optimiser leaves
 * this behind when it widens a counter in an inner loop but not in the outer one. */
const Expr *formula_of_narrowed(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Variable *variable = situation->variable;
  const Expr *low = variable->extended ? expr_walk(ctx, situation->next, find_truncation_of,
                                                   (void *)variable->symbol)
                                       : NULL;
  if (!low)
    return NULL;
  uint32_t width = low->type.width;
  const Expr *step = expr_sub(ctx, expr_resize(ctx, situation->next, width, UNSIGNED), low, 0);
  const Expr *rec = expr_accumulated(ctx, expr_resize(ctx, variable->start, width, UNSIGNED), step,
                                     situation->loop);
  const Expr *next = rec ? expr_replace(ctx, situation->next, low, rec) : NULL;
  return next ? start_and_then(situation, next) : NULL;
}

/* Where the step depends on the low bits alone, what it is for one residue. */
static const Expr *step_at_residue(const Situation *situation, uint32_t bits, uint64_t residue) {
  Context *ctx = situation->ctx;
  const Expr *symbol = situation->variable->symbol;
  const Expr *step = expr_replace(ctx, expr_sub(ctx, situation->next, symbol, 0),
                                  expr_resize(ctx, symbol, bits, UNSIGNED),
                                  expr_integer(ctx, bits, (int64_t)residue));
  return step && expr_is_constant(step) ? step : NULL;
}

/* One step takes every residue to the same one, which later steps keep. */
static const Expr *aligning(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Variable *variable = situation->variable;
  for (uint32_t bits = 1; bits <= WIDEST_RESIDUE && bits < variable->symbol->type.width &&
                          !variable->symbol->type.pointer;
       bits++) {
    uint64_t mask = (1U << bits) - 1;
    uint64_t settled = 0;
    uint64_t residue = 0;
    for (; residue <= mask; residue++) {
      const Expr *step = step_at_residue(situation, bits, residue);
      uint64_t after = step ? (residue + int_low_word(step->value, UNSIGNED)) & mask : 0;
      if (!step || (residue && after != settled))
        break;
      settled = after;
    }
    const Expr *second =
        residue > mask ? expr_initial(ctx, situation->next, situation->loop) : NULL;
    if (second)
      return expr_affine(ctx, second, step_at_residue(situation, bits, settled), situation->loop,
                         0);
  }
  return NULL;
}

/* `next` may rest on early forms, and is then right only where the backedge is taken. That serves
 * the variable's own formula, but not a test of its next value. */
static bool next_holds_always(const Situation *situation) {
  const Expr *next = situation->variable->unfolded;
  return expr_with_early_forms(situation->ctx, next, situation->loop) ==
         expr_with_closed_forms(situation->ctx, next, situation->loop);
}

const Expr *formula_of_aligning(const Situation *situation) {
  const Expr *later = aligning(situation);
  situation->variable->next_form = later && next_holds_always(situation) ? later : NULL;
  const Expr *form = later ? start_and_then(situation, later) : NULL;
  if (form)
    recognise(situation, (Recognition){.class = CLASS_WRAP_AROUND});
  return form;
}
