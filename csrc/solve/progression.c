#include "solve/progression.h"

enum { DEEPEST_DEFINITION = 8 };

const Variable *loop_variable(const Loop *loop, const Expr *symbol) {
  if (symbol->kind != EXPR_SYMBOL || symbol->symbol->loop != loop || !loop || !loop->facts)
    return NULL;
  /* They are in the order of their definitions. */
  const Variable *variables = loop->facts->variables.items;
  for (uint32_t low = 0, high = loop->facts->variables.count; low < high;) {
    uint32_t middle = (low + high) / 2;
    if (variables[middle].symbol == symbol)
      return &variables[middle];
    if (variables[middle].symbol->position < symbol->position)
      low = middle + 1;
    else
      high = middle;
  }
  return NULL;
}

typedef struct InLoop {
  Rewriter rewriter;
  const Loop *loop;
  uint32_t depth;
  bool early, failed;
} InLoop;

static bool is_outside(const InLoop *state, const Expr *e) {
  return state->loop && expr_precedes(e, state->loop);
}

static const Expr *rewritten(InLoop *state, const Expr *e) {
  const Expr *result = rewrite(&state->rewriter, e);
  return result && result->size <= state->rewriter.ctx->limits.max_value_size ? result : e;
}

static const Expr *by_definition(Rewriter *rewriter, const Expr *e) {
  InLoop *state = (InLoop *)rewriter;
  Program *program = rewriter->ctx->program;
  if (is_outside(state, e) || kind_is_recurrence(e->kind))
    return e;
  if (e->kind != EXPR_SYMBOL)
    return NULL;
  const Expr *definition =
      state->depth < DEEPEST_DEFINITION ? program->definition(program, e->symbol) : NULL;
  if (!definition)
    return e;
  state->depth++;
  definition = rewritten(state, definition);
  state->depth--;
  return definition;
}

static bool is_choice_of_constants(const Expr *e) {
  return e->kind == EXPR_SELECT && expr_is_constant(e->operands[1]) &&
         expr_is_constant(e->operands[2]);
}

/* select(c, true, false) != false is c, also through casts. */
static const Expr *with_plain_tests(Rewriter *rewriter, const Expr *e,
                                    const Expr *const *operands) {
  Context *ctx = rewriter->ctx;
  e = rewriter_rebuild(rewriter, e, operands);
  if (e && expr_is_resize(e) && is_choice_of_constants(e->operands[0]))
    return expr_select(ctx, e->operands[0]->operands[0],
                       expr_rebuild(ctx, e, &e->operands[0]->operands[1], 0),
                       expr_rebuild(ctx, e, &e->operands[0]->operands[2], 0));
  if (!e || e->kind != EXPR_COMPARE || e->operands[0]->kind != EXPR_SELECT)
    return e;
  const Expr *select = e->operands[0];
  const Expr *then = condition_compare(ctx, e->comparison, select->operands[1], e->operands[1]);
  const Expr *otherwise =
      condition_compare(ctx, e->comparison, select->operands[2], e->operands[1]);
  if (!expr_is_constant(then) || !expr_is_constant(otherwise) || then == otherwise)
    return e;
  return expr_is_one(then) ? select->operands[0] : condition_not(ctx, select->operands[0]);
}

const Expr *expr_unfold(Context *ctx, const Expr *e, const Loop *loop) {
  InLoop state = {{.ctx = ctx, .enter = by_definition, .leave = with_plain_tests}, .loop = loop};
  return ctx->program ? rewritten(&state, e) : e;
}

static const Expr *by_form(Rewriter *rewriter, const Expr *e) {
  InLoop *state = (InLoop *)rewriter;
  if (is_outside(state, e) || !(e->traits & HAS_VARYING_SYMBOL))
    return e;
  if (e->kind != EXPR_SYMBOL)
    return NULL;
  const Variable *variable = loop_variable(state->loop ? state->loop : e->symbol->loop, e);
  if (variable && state->early && variable->early_form)
    return variable->early_form;
  return variable && variable->closed_form ? variable->closed_form : e;
}

static const Expr *with_forms(Context *ctx, const Expr *e, const Loop *loop, bool early) {
  InLoop state = {
      {.ctx = ctx, .enter = by_form, .leave = with_plain_tests}, .loop = loop, .early = early};
  return rewritten(&state, e);
}

const Expr *expr_with_closed_forms(Context *ctx, const Expr *e, const Loop *loop) {
  return with_forms(ctx, e, loop, false);
}

const Expr *expr_with_early_forms(Context *ctx, const Expr *e, const Loop *loop) {
  return with_forms(ctx, e, loop, true);
}

/* An opaque operand may hide an earlier part of the update, which may wrap. And signed terms that
 * fit together with the variable need not fit without it. */
Flags step_flags(const Variable *variable, const Expr *next) {
  for (uint32_t i = 0;
       (next->kind == EXPR_ADD || (next->kind == EXPR_MUL && next->count == 2)) && i < next->count;
       i++) {
    const Expr *operand = next->operands[i];
    if ((expr_is_pointer_cast(operand) ? operand->operands[0] : operand) == variable->symbol)
      return (next->flags | next->use_flags) & (next->count == 2 ? FLAGS_BOTH : FLAG_NUW);
  }
  return 0;
}

static const Expr *by_next_form(Rewriter *rewriter, const Expr *e) {
  const InLoop *state = (InLoop *)rewriter;
  Context *ctx = rewriter->ctx;
  if (is_outside(state, e))
    return e;
  for (uint32_t i = 0; i < state->loop->facts->variables.count; i++) {
    const Variable *variable = &state->loop->facts->variables.items[i];
    if (!variable->next_form)
      continue;
    /* Every step so far was made by the addition that has these flags. */
    if (e == variable->next)
      return expr_with_flags(ctx, variable->next_form, step_flags(variable, e) & e->use_flags);
    if (expr_same(e, variable->unfolded))
      return variable->next_form;
  }
  return NULL;
}

const Expr *expr_with_next_forms(Context *ctx, const Expr *e, const Loop *loop) {
  InLoop state = {{.ctx = ctx, .enter = by_next_form}, .loop = loop};
  return loop->facts ? rewritten(&state, e) : e;
}

static Visit find_stranger(void *data, const Expr *e) {
  const InLoop *state = data;
  if (is_outside(state, e))
    return VISIT_NEXT;
  if (e->kind == EXPR_SYMBOL)
    return state->early && loop_variable(state->loop, e) ? VISIT_NEXT : VISIT_STOP;
  if (kind_is_recurrence(e->kind))
    return e->loop == state->loop ? VISIT_NEXT : VISIT_STOP;
  return VISIT_OPERANDS;
}

bool has_only_known_values(Context *ctx, const Expr *e, const Loop *loop, bool variables_too) {
  InLoop state = {.loop = loop, .early = variables_too};
  return !(e->traits & HAS_UNDEFINED) && !expr_walk(ctx, e, find_stranger, &state);
}

static const Expr *at_next_or_first(Rewriter *rewriter, const Expr *e) {
  InLoop *state = (InLoop *)rewriter;
  Context *ctx = rewriter->ctx;
  if (is_outside(state, e))
    return e;
  if (kind_is_recurrence(e->kind))
    return state->early ? e->operands[0] : rec_next(ctx, e);
  const Variable *variable = loop_variable(state->loop, e);
  if (!variable)
    return NULL;
  if (state->early)
    return variable->start;
  state->failed |= !variable->unfolded;
  return variable->unfolded ? variable->unfolded : e;
}

static const Expr *moved(Context *ctx, const Expr *e, const Loop *loop, bool to_first) {
  InLoop state = {{.ctx = ctx, .enter = at_next_or_first, .leave = with_plain_tests},
                  .loop = loop,
                  .early = to_first};
  const Expr *result =
      has_only_known_values(ctx, e, loop, true) ? rewrite(&state.rewriter, e) : NULL;
  return result && !state.failed && result->size <= ctx->limits.max_value_size ? result : NULL;
}

const Expr *expr_stepped(Context *ctx, const Expr *e, const Loop *loop) {
  return moved(ctx, e, loop, false);
}

const Expr *expr_initial(Context *ctx, const Expr *e, const Loop *loop) {
  return moved(ctx, e, loop, true);
}

static bool is_quotient_of(const Expr *e, const Expr *dividend) {
  return e->kind == EXPR_UDIV && e->operands[0] == dividend &&
         expr_is_nonzero_constant(e->operands[1]);
}

Progression progression_of(Context *ctx, const Loop *loop, const Variable *variable) {
  const Expr *symbol = variable->symbol;
  const Expr *next = variable->unfolded;
  if (!next || symbol->type.pointer)
    return (Progression){UPDATE_OTHER, NULL};
  if (is_quotient_of(next, symbol))
    return (Progression){UPDATE_DIVIDE, next->operands[1]};
  const Expr *one = expr_like(ctx, symbol, 1);
  const Expr *two = expr_add(ctx, one, one, 0);
  if (next->kind == EXPR_SELECT && is_quotient_of(next->operands[2], symbol) &&
      expr_same(next, expr_sdiv_by_positive(ctx, symbol, next->operands[2]->operands[1])))
    return (Progression){UPDATE_DIVIDE_SIGNED, next->operands[2]->operands[1]};
  bool may_halve = symbol->type.width > 2 && next->size <= 7;
  if (may_halve && next->kind == EXPR_ADD &&
      expr_same(next, expr_sub(ctx, symbol, expr_udiv(ctx, symbol, two), 0)))
    return (Progression){UPDATE_HALVE_UP, NULL};
  if (may_halve && next->kind == EXPR_UDIV &&
      expr_same(next, expr_udiv(ctx, expr_offset(ctx, symbol, 1), two)))
    return (Progression){UPDATE_HALVE_SUCCESSOR, NULL};
  if (next->kind == EXPR_MUL && list_find(next->operands, next->count, symbol) < next->count) {
    const Expr *factor = expr_replace(ctx, next, symbol, one);
    if (factor && expr_precedes(factor, loop) && expr_same(expr_mul(ctx, factor, symbol, 0), next))
      return (Progression){UPDATE_MULTIPLY, factor};
  }
  if (next->kind == EXPR_SEXT && next->operands[0]->kind == EXPR_TRUNC) {
    const Expr *quotient = next->operands[0]->operands[0];
    uint32_t amount = next->type.width - next->operands[0]->type.width;
    if (is_quotient_of(quotient, symbol) &&
        int_equal(quotient->operands[1]->value,
                  int_power_of_two(&ctx->scratch, one->type.width, amount)))
      return (Progression){UPDATE_SHIFT_SIGNED, quotient->operands[1]};
  }
  if (!(next->traits & HAS_EXTENDED_FORM))
    return (Progression){UPDATE_OTHER, NULL};
  const Expr *lowest_bit = expr_pow(ctx, two, expr_bit_function(ctx, EXPR_CTTZ, symbol));
  bool clears = expr_same(next, expr_sub(ctx, symbol, lowest_bit, 0));
  return (Progression){clears ? UPDATE_CLEAR_LOWEST_BIT : UPDATE_OTHER, NULL};
}
