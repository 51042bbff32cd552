/* Case distinctions on the selects and extrema in an expression. */
#include "expr/signed.h"
#include "solve/prove/knowledge.h"
#include "solve/recurrence/progression.h"

typedef struct ChoiceSearch {
  Context *ctx;
  const Loop *loop;
} ChoiceSearch;

/* The prover reads a signed division of a variable whole, which costs fewer cases. */
static Visit find_choice(void *data, const Expr *e) {
  const ChoiceSearch *search = data;
  if (expr_precedes(e, search->loop) || kind_is_recurrence(e->kind))
    return VISIT_NEXT;
  if (e->kind == EXPR_SELECT && (e->traits & HAS_VARYING_SYMBOL) &&
      expr_match_signed(search->ctx, e).op)
    return VISIT_NEXT;
  return e->kind == EXPR_SELECT || kind_is_extremum(e->kind) ? VISIT_STOP : VISIT_OPERANDS;
}

/* A case is supposed wherever `e` has a value. A sequence in `e` may skip the choice, and is then
 * no witness for its flags and divisors. */
static bool has_needs_beyond(Context *ctx, const Expr *node, const Expr *e) {
  Point point = {.ctx = ctx};
  point_add(&point, e);
  return point_drop_needs(&point, node) != node;
}

bool split_choice(Context *ctx, const Expr *e, const Loop *loop, Choice *choice) {
  const Expr *node = expr_walk(ctx, e, find_choice, &(ChoiceSearch){ctx, loop});
  if (!node)
    return false;
  const Expr *sides[2];
  if (node->kind == EXPR_SELECT) {
    choice->condition = node->operands[0];
    sides[0] = node->operands[1];
    sides[1] = node->operands[2];
  } else {
    sides[0] = node->operands[node->count - 1];
    sides[1] = expr_extremum(ctx, node->kind, node->operands, node->count - 1);

    choice->condition =
        condition_compare(ctx, comparison_strict(kind_wins(node->kind)), sides[0], sides[1]);
  }
  if (has_needs_beyond(ctx, node, e)) {
    choice->condition = expr_without_needs(ctx, choice->condition);
    sides[0] = expr_without_needs(ctx, sides[0]);
    sides[1] = expr_without_needs(ctx, sides[1]);
  }
  choice->then = expr_replace(ctx, e, node, sides[0]);
  choice->otherwise = expr_replace(ctx, e, node, sides[1]);
  return choice->then && choice->otherwise;
}

/* An ordering that allows equality, and an inequation of the same two values, make a strict one. */
static const Expr *made_strict(Context *ctx, const Expr *a, const Expr *b) {
  if (a->kind != EXPR_COMPARE || b->kind != EXPR_COMPARE || b->comparison != CMP_NE ||
      comparison_is_strict(a->comparison) ||
      a->operands[0]->type.width != b->operands[0]->type.width)
    return condition_and(ctx, a, b);
  const Expr *one = expr_sub(ctx, a->operands[0], a->operands[1], 0);
  const Expr *other = expr_sub(ctx, b->operands[0], b->operands[1], 0);
  if (a->comparison == CMP_EQ ||
      (!expr_same(one, other) && !expr_is_zero(expr_add(ctx, one, other, 0))))
    return condition_and(ctx, a, b);
  return condition_compare(ctx, comparison_strict(a->comparison), a->operands[0], a->operands[1]);
}

/* Two comparisons of one value with constants may be one. */
static const Expr *both(Context *ctx, const Expr *a, const Expr *b) {
  Arena *arena = &ctx->scratch;
  Int offset;
  if (a->kind != EXPR_COMPARE || b->kind != EXPR_COMPARE || !expr_is_constant(a->operands[1]) ||
      !expr_is_constant(b->operands[1]) ||
      !expr_constant_difference(ctx, a->operands[0], b->operands[0], &offset))
    return made_strict(ctx, a, b);
  Range one = range_where(arena, a->comparison, a->operands[1]->value);
  Range other = range_where(arena, b->comparison, b->operands[1]->value);
  other = range_offset(arena, other, offset);
  Range common = range_intersect(arena, one, other, UNSIGNED);
  return range_includes(one, common) && range_includes(other, common)
             ? condition_within(ctx, a->operands[0], common)
             : condition_and(ctx, a, b);
}

const Expr *condition_without_choice(Knowledge *knowledge, const Expr *condition,
                                     const Loop *loop) {
  Context *ctx = knowledge->store.ctx;
  Choice choice;
  if (AT_LIMIT(ctx, max_value_size, condition->size - 1) ||
      !split_choice(ctx, condition, loop, &choice))
    return NULL;
  const Expr *yes = choice.condition;
  const Expr *no = condition_not(ctx, yes);
  const Expr *then = simplify(knowledge_with(knowledge, yes), choice.then);
  const Expr *otherwise = simplify(knowledge_with(knowledge, no), choice.otherwise);
  if (expr_is_one(then) || expr_is_one(otherwise))
    return expr_is_one(then) ? condition_or(ctx, yes, otherwise) : condition_or(ctx, no, then);
  return condition_or(ctx, both(ctx, yes, then), both(ctx, no, otherwise));
}
