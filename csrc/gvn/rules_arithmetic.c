/* The rules for binary operations on integers. */
#include "gvn/rules.h"

static bool is_integer_that(const Term *term, bool (*test)(Int)) {
  return term_is_integer(term) && test(term->value->integer);
}

static const Term *zero_like(Terms *terms, const Term *term) {
  return term_special(terms, IR_ZERO, term->type);
}

static const Term *integer_like(Terms *terms, const Term *term, int64_t value) {
  return term_integer(terms, int_from_signed(terms->arena, term->type->width, value));
}

/* The operand of a commutative operation beside `operand`, or null. */
static const Term *other_operand(const Term *term, IrOpcode opcode, const Term *operand) {
  if (!term_is_operation(term, opcode))
    return NULL;
  if (term->operands[0] == operand)
    return term->operands[1];
  return term->operands[1] == operand ? term->operands[0] : NULL;
}

/* x << n is poison from n = width on. */
static const Term *shift_too_far(Terms *terms, const Term *term) {
  const Term *amount = term->operands[1];
  uint32_t width = term->type->width;
  if (term_is_integer(amount) && int_clamped(amount->value->integer, width) == width)
    return term_special(terms, IR_POISON, term->type);
  return NULL;
}

/* x + 0, x * 1, x & -1 and their like are x. */
static const Term *neutral_operand(Terms *terms, const Term *term) {
  (void)terms;
  bool (*is_neutral)(Int) = int_is_zero;
  if (term->opcode == IR_UREM || term->opcode == IR_SREM)
    return NULL;
  if (term->opcode == IR_MUL || term->opcode == IR_UDIV || term->opcode == IR_SDIV)
    is_neutral = int_is_one;
  if (term->opcode == IR_AND)
    is_neutral = int_is_all_ones;
  return is_integer_that(term->operands[1], is_neutral) ? term->operands[0] : NULL;
}

/* x * 0 = x & 0 = 0, and x | -1 = -1. */
static const Term *absorbing_operand(Terms *terms, const Term *term) {
  (void)terms;
  const Term *right = term->operands[1];
  if (term->opcode == IR_MUL || term->opcode == IR_AND)
    return is_integer_that(right, int_is_zero) ? right : NULL;
  return term->opcode == IR_OR && is_integer_that(right, int_is_all_ones) ? right : NULL;
}

/* 0 divided or shifted is 0. */
static const Term *zero_on_left(Terms *terms, const Term *term) {
  (void)terms;
  return is_integer_that(term->operands[0], int_is_zero) ? term->operands[0] : NULL;
}

/* x % 1 = 0 */
static const Term *remainder_by_one(Terms *terms, const Term *term) {
  return is_integer_that(term->operands[1], int_is_one) ? zero_like(terms, term) : NULL;
}

/* x - x = x ^ x = x % x = 0, x / x = 1, and x & x = x | x = x. */
static const Term *same_operands(Terms *terms, const Term *term) {
  if (term->operands[0] != term->operands[1])
    return NULL;
  switch (term->opcode) {
  case IR_SUB:
  case IR_XOR:
  case IR_UREM:
  case IR_SREM: return zero_like(terms, term);
  case IR_UDIV:
  case IR_SDIV: return integer_like(terms, term, 1);
  case IR_AND:
  case IR_OR: return term->operands[0];
  default: return NULL;
  }
}

/* (x + y) - y = x, and x - (x - y) = y. */
static const Term *subtract_part(Terms *terms, const Term *term) {
  (void)terms;
  const Term *left = term->operands[0];
  const Term *right = term->operands[1];
  if (term_is_operation(right, IR_SUB) && right->operands[0] == left)
    return right->operands[1];
  return other_operand(left, IR_ADD, right);
}

/* Tries a pattern with the operands of a commutative operation in both orders. */
static const Term *either_way(Terms *terms, const Term *term,
                              const Term *(*match)(Terms *, IrOpcode, const Term *, const Term *)) {
  const Term *result = match(terms, term->opcode, term->operands[0], term->operands[1]);
  return result ? result : match(terms, term->opcode, term->operands[1], term->operands[0]);
}

static const Term *match_undone(Terms *terms, IrOpcode opcode, const Term *inner, const Term *y) {
  (void)terms;
  if (opcode == IR_XOR)
    return other_operand(inner, IR_XOR, y);
  bool undone = opcode == IR_ADD && term_is_operation(inner, IR_SUB) && inner->operands[1] == y;
  return undone ? inner->operands[0] : NULL;
}

/* (x - y) + y = (x ^ y) ^ y = x */
static const Term *undo_operation(Terms *terms, const Term *term) {
  return either_way(terms, term, match_undone);
}

static bool is_offset(const Term *term) {
  return (term_is_operation(term, IR_ADD) || term_is_operation(term, IR_SUB)) &&
         term_is_integer(term->operands[1]);
}

static Int offset_of(Arena *arena, const Term *term) {
  Int constant = term->operands[1]->value->integer;
  return term->opcode == IR_ADD ? constant : int_negate(arena, constant);
}

/* (x + c) + -c = x, however each is spelled. */
static const Term *offsets_cancel(Terms *terms, const Term *term) {
  Arena *arena = terms->arena;
  const Term *inner = term->operands[0];
  if (!is_offset(term) || !is_offset(inner))
    return NULL;
  Int sum = int_add(arena, offset_of(arena, term), offset_of(arena, inner));
  return int_is_zero(sum) ? inner->operands[0] : NULL;
}

static const Term *match_absorbed(Terms *terms, IrOpcode opcode, const Term *inner, const Term *x) {
  (void)terms;
  if (other_operand(inner, opcode, x))
    return inner;
  return other_operand(inner, opcode == IR_AND ? IR_OR : IR_AND, x) ? x : NULL;
}

/* x & (x | y) = x, x & (x & y) = x & y, and their duals. */
static const Term *absorption(Terms *terms, const Term *term) {
  return either_way(terms, term, match_absorbed);
}

static const Term *match_complement(Terms *terms, IrOpcode opcode, const Term *inner,
                                    const Term *x) {
  const Term *mask = other_operand(inner, IR_XOR, x);
  if (!mask || !is_integer_that(mask, int_is_all_ones))
    return NULL;
  return opcode == IR_AND ? zero_like(terms, x) : mask;
}

/* x & ~x = 0, and x | ~x = -1. */
static const Term *complement(Terms *terms, const Term *term) {
  return either_way(terms, term, match_complement);
}

/* x & m = x if m has all bits up to x's highest. */
static const Term *mask_keeps_all(Terms *terms, const Term *term) {
  const Term *mask = term->operands[1];
  if (!term_is_integer(mask))
    return NULL;
  Int most = range_max(terms->arena, rules_range(terms->arena, term->operands[0]), UNSIGNED);
  bool keeps = int_needed_bits(most, UNSIGNED) <= int_trailing_ones(mask->value->integer);
  return keeps ? term->operands[0] : NULL;
}

void rules_simplify_arithmetic(Terms *terms, Term *term) {
  static const Rule rules[] = {
      {"shift-too-far", IR_SHL, IR_ASHR, shift_too_far},
      {"neutral-operand", IR_ADD, IR_XOR, neutral_operand},
      {"absorbing-operand", IR_MUL, IR_OR, absorbing_operand},
      {"zero-on-left", IR_UDIV, IR_ASHR, zero_on_left},
      {"remainder-by-one", IR_UREM, IR_SREM, remainder_by_one},
      {"same-operands", IR_SUB, IR_XOR, same_operands},
      {"subtract-part", IR_SUB, IR_SUB, subtract_part},
      {"undo-operation", IR_ADD, IR_XOR, undo_operation},
      {"offsets-cancel", IR_ADD, IR_SUB, offsets_cancel},
      {"absorption", IR_AND, IR_OR, absorption},
      {"complement", IR_AND, IR_OR, complement},
      {"mask-keeps-all", IR_AND, IR_AND, mask_keeps_all},
  };
  rules_try(terms, term, rules, COUNT_OF(rules));
}
