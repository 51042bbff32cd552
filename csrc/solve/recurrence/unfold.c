/* Rewrites what varies in a loop: by its definition, by its closed form, or on another iteration.
 */
#include "solve/recurrence/progression.h"

typedef struct InLoop {
  Rewriter rewriter;
  const Loop *loop;
  uint32_t depth;   /* of the definitions that are being unfolded */
  bool early_forms; /* are preferred to closed ones */
  bool to_first;    /* iteration, and not to the next */
  bool failed;
} InLoop;

static bool is_outside(const InLoop *state, const Expr *e) {
  return state->loop && expr_precedes(e, state->loop);
}

static const Expr *rewritten(InLoop *state, const Expr *e) {
  const Expr *result = rewrite(&state->rewriter, e);
  return result && !AT_LIMIT(state->rewriter.ctx, max_value_size, result->size - 1) ? result : e;
}

static const Expr *by_definition(Rewriter *rewriter, const Expr *e) {
  InLoop *state = (InLoop *)rewriter;
  Program *program = rewriter->ctx->program;
  if (is_outside(state, e) || kind_is_recurrence(e->kind))
    return e;
  if (e->kind != EXPR_SYMBOL)
    return NULL;
  const Expr *definition = AT_SHARE(rewriter->ctx, max_search_depth, 2, state->depth)
                               ? NULL
                               : program->definition(program, e->symbol);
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
  if (variable && state->early_forms && variable->early_form)
    return variable->early_form;
  return variable && variable->closed_form ? variable->closed_form : e;
}

static const Expr *with_forms(Context *ctx, const Expr *e, const Loop *loop, bool early) {
  InLoop state = {{.ctx = ctx, .enter = by_form, .leave = with_plain_tests},
                  .loop = loop,
                  .early_forms = early};
  return rewritten(&state, e);
}

const Expr *expr_with_closed_forms(Context *ctx, const Expr *e, const Loop *loop) {
  return with_forms(ctx, e, loop, false);
}

const Expr *expr_with_early_forms(Context *ctx, const Expr *e, const Loop *loop) {
  return with_forms(ctx, e, loop, true);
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
      return expr_with_step_flags(ctx, variable->next_form, state->loop,
                                  step_flags(variable, e, EXPR_ADD) & e->use_flags);
    if (expr_same(e, variable->unfolded))
      return variable->next_form;
  }
  return NULL;
}

const Expr *expr_with_next_forms(Context *ctx, const Expr *e, const Loop *loop) {
  InLoop state = {{.ctx = ctx, .enter = by_next_form}, .loop = loop};
  return loop->facts ? rewritten(&state, e) : e;
}

typedef struct Acquaintance {
  const Loop *loop;
  bool variables_too;
} Acquaintance;

static Visit find_stranger(void *data, const Expr *e) {
  const Acquaintance *known = data;
  if (expr_precedes(e, known->loop))
    return VISIT_NEXT;
  if (e->kind == EXPR_SYMBOL)
    return known->variables_too && loop_variable(known->loop, e) ? VISIT_NEXT : VISIT_STOP;
  if (kind_is_recurrence(e->kind))
    return e->loop == known->loop ? VISIT_NEXT : VISIT_STOP;
  return VISIT_OPERANDS;
}

const Expr *first_unknown_value(Context *ctx, const Expr *e, const Loop *loop, bool variables_too) {
  return expr_walk(ctx, e, find_stranger, &(Acquaintance){loop, variables_too});
}

bool has_only_known_values(Context *ctx, const Expr *e, const Loop *loop, bool variables_too) {
  return !(e->traits & HAS_UNDEFINED) && !first_unknown_value(ctx, e, loop, variables_too);
}

static const Expr *at_next_or_first(Rewriter *rewriter, const Expr *e) {
  InLoop *state = (InLoop *)rewriter;
  Context *ctx = rewriter->ctx;
  if (is_outside(state, e))
    return e;
  if (kind_is_recurrence(e->kind))
    return state->to_first ? e->operands[0] : rec_next(ctx, e);
  const Variable *variable = loop_variable(state->loop, e);
  if (!variable)
    return NULL;
  if (state->to_first)
    return variable->start;
  state->failed |= !variable->unfolded;
  return variable->unfolded ? variable->unfolded : e;
}

static const Expr *moved(Context *ctx, const Expr *e, const Loop *loop, bool to_first) {
  InLoop state = {{.ctx = ctx, .enter = at_next_or_first, .leave = with_plain_tests},
                  .loop = loop,
                  .to_first = to_first};
  const Expr *result =
      has_only_known_values(ctx, e, loop, true) ? rewrite(&state.rewriter, e) : NULL;
  return result && !state.failed && !AT_LIMIT(ctx, max_value_size, result->size - 1) ? result
                                                                                     : NULL;
}

const Expr *expr_stepped(Context *ctx, const Expr *e, const Loop *loop) {
  return moved(ctx, e, loop, false);
}

const Expr *expr_initial(Context *ctx, const Expr *e, const Loop *loop) {
  return moved(ctx, e, loop, true);
}
