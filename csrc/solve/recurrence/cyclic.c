/* Variables that come round again, wholly or in their low bits. */
#include "solve/recurrence/rules.h"

enum { LONGEST_PERIOD = 4, WIDEST_RESIDUE = 3 };

const Expr *formula_of_cycle(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Expr *symbol = situation->variable->symbol;
  ExprList phases = {0};
  const Expr *state = symbol;
  do {
    const Expr *phase =
        phases.count < LONGEST_PERIOD ? expr_initial(ctx, state, situation->loop) : NULL;
    state = phase ? expr_stepped(ctx, state, situation->loop) : NULL;
    /* No fold takes a choice or a bit count back to the symbol. */
    if (!state || ((state->traits & HAS_EXTENDED_FORM) && !situation->variable->toggles))
      return NULL;
    list_push(ctx, &phases, phase);
  } while (state != symbol && !(situation->variable->toggles && phases.count == 2));
  recognise(situation, (Recognition){CLASS_PERIODIC,
                                     .period = expr_integer(ctx, INT_WORD_BITS, phases.count)});
  const Expr *turn = phases.count == 3 ? whole_iteration(situation, 2)
                                       : expr_iteration(ctx, situation->loop, phases.count / 4 + 1);
  if (!turn)
    return NULL;
  if (phases.count == 3)
    turn = expr_urem(ctx, turn, expr_like(ctx, turn, 3));
  const Expr *form = phases.items[phases.count - 1];
  for (uint32_t i = phases.count - 1; i-- > 0;)
    form = expr_select(ctx, condition_compare(ctx, CMP_EQ, turn, expr_like(ctx, turn, i)),
                       phases.items[i], form);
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

const Expr *formula_of_aligning(const Situation *situation) {
  const Expr *later = aligning(situation);
  situation->variable->next_form = later;
  Situation aligned = *situation;
  aligned.next = later;
  return later ? formula_of_trailer(&aligned) : NULL;
}
