/* Variables that gain a step, or that repeat what another value was. */
#include "solve/recurrence/rules.h"

/* What is left of a sum without the variable, which has to be one of its terms. */
static const Expr *other_terms(Context *ctx, const Expr *symbol, const Expr *next) {
  if (next == symbol)
    return expr_like(ctx, next, 0);
  uint32_t index =
      next->kind == EXPR_ADD ? list_find(next->operands, next->count, symbol) : next->count;
  if (index == next->count)
    return NULL;
  ExprList terms = list_without(ctx, next->operands, next->count, index);
  return expr_sum(ctx, terms.items, terms.count, 0);
}

/* select(c, x + a, x + b) gains select(c, a, b). */
static const Expr *gain_by_choice(Context *ctx, const Expr *symbol, const Expr *next,
                                  uint32_t depth) {
  if (next->kind != EXPR_SELECT || AT_SHARE(ctx, max_search_depth, 4, depth))
    return other_terms(ctx, symbol, next);
  const Expr *then = gain_by_choice(ctx, symbol, next->operands[1], depth + 1);
  const Expr *otherwise = then ? gain_by_choice(ctx, symbol, next->operands[2], depth + 1) : NULL;
  return otherwise ? expr_select(ctx, next->operands[0], then, otherwise) : NULL;
}

const Expr *gain_of(Context *ctx, const Variable *variable, const Expr *next) {
  if (!variable->extended || !(next->traits & HAS_EXTENDED_FORM))
    return other_terms(ctx, variable->symbol, next);
  if (next->kind != EXPR_ADD)
    return gain_by_choice(ctx, variable->symbol, next, 0);
  for (uint32_t i = 0; i < next->count; i++) {
    const Expr *gain = gain_by_choice(ctx, variable->symbol, next->operands[i], 0);
    if (gain) {
      ExprList terms = list_without(ctx, next->operands, next->count, i);
      list_push(ctx, &terms, gain);
      return expr_sum(ctx, terms.items, terms.count, 0);
    }
  }
  return NULL;
}

static const Expr *accumulated(const Situation *situation, const Expr *next) {
  const Variable *variable = situation->variable;
  const Expr *step = gain_of(situation->ctx, variable, next);
  return step ? expr_accumulated(situation->ctx, variable->start, step, situation->loop) : NULL;
}

const Expr *formula_of_sum(const Situation *situation) {
  return accumulated(situation, situation->next);
}

const Expr *formula_of_fixed_point(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Variable *variable = situation->variable;
  const Expr *second = variable->extended
                           ? expr_replace(ctx, situation->next, variable->symbol, variable->start)
                           : NULL;
  return second && expr_same(second, variable->start) ? variable->start : NULL;
}

static bool starts_alike(const Situation *situation, const Expr *earlier) {
  Context *ctx = situation->ctx;
  const Expr *first = expr_at(ctx, earlier, situation->loop, expr_integer(ctx, 1, 0));
  return first && expr_same(first, situation->variable->start);
}

const Expr *formula_of_follower(const Situation *situation) {
  if (situation->next->traits & HAS_EXTENDED_FORM)
    return NULL;
  const Expr *earlier = one_iteration_earlier(situation, situation->next);
  return earlier && starts_alike(situation, earlier) ? earlier : NULL;
}

const Expr *start_and_then(const Situation *situation, const Expr *next) {
  const Expr *earlier = one_iteration_earlier(situation, next);
  return !earlier || starts_alike(situation, earlier) ? earlier
                                                      : start_or_later(situation, earlier);
}

const Expr *formula_of_trailer(const Situation *situation) {
  const Variable *variable = situation->variable;
  const Expr *form = start_and_then(situation, situation->next);
  /* A variable whose last step is cut short gets its formula here too. */
  if (form && !expr_contains(situation->ctx, variable->unfolded, variable->symbol))
    recognise(situation, (Recognition){.class = CLASS_WRAP_AROUND});
  return form;
}

/* A first block of another length: `j += length; length = 4096`. */
const Expr *formula_of_odd_first_step(const Situation *situation) {
  Context *ctx = situation->ctx;
  Variable *variable = situation->variable;
  const Expr *gain = variable->extended ? gain_of(ctx, variable, variable->unfolded) : NULL;
  const Expr *later = gain ? expr_stepped(ctx, gain, situation->loop) : NULL;
  const Expr *second = later && expr_precedes(later, situation->loop)
                           ? expr_initial(ctx, variable->unfolded, situation->loop)
                           : NULL;
  if (!second)
    return NULL;
  variable->next_form = expr_affine(ctx, second, later, situation->loop, 0);
  recognise(situation, (Recognition){.class = CLASS_WRAP_AROUND});
  return start_and_then(situation, variable->next_form);
}

static Knowledge *knowing(Context *ctx, const Loop *loop, const Expr *condition) {
  ExprList parts = {0};
  condition_parts(ctx, condition, &parts);
  const Guard *guards = loop->facts->on_entry;
  for (uint32_t i = 0; i < parts.count && !AT_LIMIT(ctx, max_guards, i); i++) {
    const Expr *plainer =
        has_only_known_values(ctx, parts.items[i], loop, true)
            ? condition_without_choice(knowledge_new(ctx, NULL), parts.items[i], loop)
            : NULL;
    guards = guards_with(ctx, &ctx->scratch, guards, plainer ? plainer : parts.items[i], NULL);
  }
  return knowledge_new(ctx, guards);
}

/* Whether some choice of cases is a regular step. */
static bool may_step(const Situation *situation, const Expr *next, uint32_t depth) {
  Choice choice;
  if (!split_choice(situation->ctx, next, situation->loop, &choice) ||
      AT_LIMIT(situation->ctx, max_cases, 8U << depth))
    return depth && accumulated(situation, next);
  return may_step(situation, choice.then, depth + 1) ||
         may_step(situation, choice.otherwise, depth + 1);
}

const Expr *formula_while(const Situation *situation, const Expr *condition) {
  if (!(condition->leaves & situation->variable->unfolded->leaves) ||
      !may_step(situation, situation->next, 0))
    return NULL;
  Knowledge *knowledge = knowing(situation->ctx, situation->loop, condition);
  return accumulated(situation, simplify(knowledge, situation->next));
}
