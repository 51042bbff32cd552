/* Finds a loop's variables, and tells the kind of each one's update. */
#include "solve/recurrence/progression.h"
#include "expr/signed.h"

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

/* An opaque operand may hide an earlier part of the update, which may wrap. And signed terms that
 * fit together with the variable need not fit without it. */
Flags step_flags(const Variable *variable, const Expr *next, Kind kind) {
  if (next->kind != kind || (kind == EXPR_MUL && next->count > 2))
    return 0;
  for (uint32_t i = 0; i < next->count; i++) {
    const Expr *operand = next->operands[i];
    if ((expr_is_pointer_cast(operand) ? operand->operands[0] : operand) == variable->symbol)
      return (next->flags | next->use_flags) & (next->count == 2 ? FLAGS_BOTH : FLAG_NUW);
  }
  return 0;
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
  SignedDivision division = expr_match_signed(ctx, next);
  if (division.op && division.op != SIGNED_REMAINDER && division.dividend == symbol &&
      expr_is_nonzero_constant(division.divisor) &&
      (division.op == SIGNED_SHIFT || !int_is_negative(division.divisor->value)))
    return (Progression){division.op == SIGNED_SHIFT ? UPDATE_SHIFT_SIGNED : UPDATE_DIVIDE_SIGNED,
                         division.divisor};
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
  if (!(next->traits & HAS_EXTENDED_FORM))
    return (Progression){UPDATE_OTHER, NULL};
  const Expr *lowest_bit = expr_pow(ctx, two, expr_bit_function(ctx, EXPR_CTTZ, symbol));
  bool clears = expr_same(next, expr_sub(ctx, symbol, lowest_bit, 0));
  return (Progression){clears ? UPDATE_CLEAR_LOWEST_BIT : UPDATE_OTHER, NULL};
}
