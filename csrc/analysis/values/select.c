/* Choices that LLVM's kinds of expression can state. */
#include "analysis/values/values.h"
#include "ir/poison.h"

static bool match_diamond(const IrValue *phi, Selection *selection) {
  const IrBlock *fork = phi->block->dominator;
  if (phi->operand_count != 2 || !fork || is_header_phi(phi))
    return false;
  const IrValue *branch = ir_terminator(fork);
  const IrBlock *const *targets = fork->successors.items;
  if (branch->opcode != IR_BR || !branch->operand_count || targets[0] == targets[1])
    return false;
  const IrValue *sides[2] = {NULL, NULL};
  for (uint32_t i = 0; i < 2; i++) {
    const IrBlock *from = phi->incoming[i];
    if (!from->reachable || from->order >= phi->block->order)
      return false;
    for (int side = 0; side < 2; side++)
      if (from == fork ? targets[side] == phi->block : ir_edge_dominates(fork, targets[side], from))
        sides[side] = phi->operands[i];
  }
  *selection = (Selection){branch->operands[0], sides[0], sides[1]};
  return sides[0] && sides[1];
}

bool match_selection(const IrValue *value, Selection *selection) {
  if (value->opcode == IR_PHI)
    return match_diamond(value, selection);
  if (value->opcode != IR_SELECT)
    return false;
  *selection = (Selection){value->operands[0], value->operands[1], value->operands[2]};
  return true;
}

/* What both sides add to their own value, if it is the same. Only the chosen side vouches for its
 * flags, so they stay only where both have them. */
static const Expr *common_offset(Context *ctx, const Expr *then, const Expr *a,
                                 const Expr *otherwise, const Expr *b) {
  const Expr *first = expr_sub(ctx, then, a, 0);
  const Expr *second = expr_sub(ctx, otherwise, b, 0);
  if (!expr_same(first, second))
    return NULL;
  return first == second ? first : expr_unconditional(ctx, first);
}

/* a > b ? a + x : b + x is max(a, b) + x, and with the sides exchanged it is the minimum. */
static const Expr *extremum_of(Context *ctx, Sign sign, const Expr *a, const Expr *b,
                               const Expr *then, const Expr *otherwise) {
  if (expr_same(then, a) && expr_same(otherwise, b))
    return expr_max(ctx, a, b, sign);
  if (expr_same(then, b) && expr_same(otherwise, a))
    return expr_min(ctx, a, b, sign);
  if (a->type.width > then->type.width ||
      (a->leaves | b->leaves) & ~(then->leaves | otherwise->leaves))
    return NULL;
  a = expr_resize(ctx, expr_address(ctx, a), then->type.width, sign);
  b = expr_resize(ctx, expr_address(ctx, b), then->type.width, sign);
  const Expr *offset = common_offset(ctx, then, a, otherwise, b);
  if (offset)
    return expr_add(ctx, expr_max(ctx, a, b, sign), offset, 0);
  offset = common_offset(ctx, then, b, otherwise, a);
  return offset ? expr_add(ctx, expr_min(ctx, a, b, sign), offset, 0) : NULL;
}

static Visit find_in_minimum(void *data, const Expr *e) {
  if (expr_same(e, data))
    return VISIT_STOP;
  bool inside = e->kind == EXPR_UMIN || e->kind == EXPR_UMIN_SEQ || e->kind == EXPR_ZEXT;
  return inside ? VISIT_OPERANDS : VISIT_NEXT;
}

/* x == 0 ? c + y : x + y is umax(x, c) + y for c <= 1, and x == 0 ? 0 : umin(x, y) stops at x. */
static const Expr *choice_on_zero(Context *ctx, const Expr *x, const Expr *if_zero,
                                  const Expr *otherwise) {
  uint32_t width = otherwise->type.width;
  if (x->type.pointer)
    return NULL;
  if (x->type.width <= width && !(x->leaves & ~(if_zero->leaves | otherwise->leaves))) {
    const Expr *wide = expr_resize(ctx, x, width, UNSIGNED);
    for (int64_t least = 0; least < 2; least++) {
      const Expr *constant = expr_integer(ctx, width, least);
      const Expr *offset = common_offset(ctx, if_zero, constant, otherwise, wide);
      if (offset)
        return expr_add(ctx, expr_max(ctx, wide, constant, UNSIGNED), offset, 0);
    }
  }
  x = x->kind == EXPR_ZEXT ? x->operands[0] : x;
  if (!expr_is_zero(if_zero) || x->type.width > width ||
      !expr_walk(ctx, otherwise, find_in_minimum, (void *)x))
    return NULL;
  return expr_umin_seq(ctx, expr_resize(ctx, x, width, UNSIGNED), otherwise);
}

static const Expr *choice_on_comparison(State *state, const IrValue *test, const Expr *then,
                                        const Expr *otherwise) {
  Context *ctx = state->ctx;
  if (test->opcode != IR_ICMP || !analysis_models(test->operands[0]->type))
    return NULL;
  Comparison comparison = test->comparison;
  const Expr *left = value_expr(state, test->operands[0]);
  const Expr *right = value_expr(state, test->operands[1]);
  if (!comparison_is_equality(comparison)) {
    bool less = comparison_is_less(comparison);
    return extremum_of(ctx, comparison_sign(comparison), less ? right : left, less ? left : right,
                       then, otherwise);
  }
  if (!expr_is_zero(right))
    return NULL;
  return comparison == CMP_EQ ? choice_on_zero(ctx, left, then, otherwise)
                              : choice_on_zero(ctx, left, otherwise, then);
}

/* Whether a side is poison only where the condition is, so that reading it early does no harm. */
static bool sides_add_no_poison(Context *ctx, const IrValue *value) {
  return value->opcode == IR_SELECT && value->type->width == 1 &&
         ir_poison_implies(value->operands[1], value->operands[0], ctx->limits.max_cases) &&
         ir_poison_implies(value->operands[2], value->operands[0], ctx->limits.max_cases);
}

/* In one bit, c ? x : k is k + (c umin_seq (x - k)). */
static const Expr *choice_of_bit(Context *ctx, const Expr *condition, const Expr *then,
                                 const Expr *otherwise, bool reads_both) {
  if (then->type.width != 1 || then->type.pointer)
    return NULL;
  if (!expr_is_constant(otherwise))
    return expr_is_constant(then)
               ? choice_of_bit(ctx, expr_not(ctx, condition), otherwise, then, reads_both)
               : NULL;
  const Expr *change = expr_sub(ctx, then, otherwise, 0);
  return expr_add(ctx, otherwise,
                  reads_both ? expr_min(ctx, condition, change, UNSIGNED)
                             : expr_umin_seq(ctx, condition, change),
                  0);
}

static Visit find_unavailable(void *data, const Expr *e) {
  const IrBlock *block = data;
  const IrBlock *home = NULL;
  if (e->kind == EXPR_SYMBOL && e->position)
    home = ((const IrValue *)e->symbol->origin)->block;
  if (kind_is_recurrence(e->kind))
    home = ((const IrLoop *)e->loop->origin)->header;
  if (home && (home == block || !ir_dominates(home, block)))
    return VISIT_STOP;
  return e->position ? VISIT_OPERANDS : VISIT_NEXT;
}

bool is_available_at(State *state, const Expr *e, const IrBlock *block) {
  return !expr_walk(state->ctx, e, find_unavailable, (void *)block);
}

const Expr *selection_expr(State *state, const IrValue *value) {
  Context *ctx = state->ctx;
  Selection selection;
  if (!match_selection(value, &selection) || !analysis_models(selection.condition->type))
    return NULL;
  if (selection.condition->kind == IR_INTEGER)
    return value_expr(state, int_is_zero(selection.condition->integer) ? selection.otherwise
                                                                       : selection.then);
  const Expr *then = value_expr(state, selection.then);
  const Expr *otherwise = value_expr(state, selection.otherwise);
  if (value->opcode == IR_PHI && !(is_available_at(state, then, value->block) &&
                                   is_available_at(state, otherwise, value->block)))
    return NULL;
  const Expr *e = choice_on_comparison(state, selection.condition, then, otherwise);
  return e ? e
           : choice_of_bit(ctx, value_expr(state, selection.condition), then, otherwise,
                           sides_add_no_poison(ctx, value));
}
