/* Values that gain or lose a digit on each iteration, and scans for a bit. */
#include "solve/count/digits.h"
#include "solve/count/exit_limit.h"

static const Rule PRODUCT_MAY_WRAP = {
    "unknown.product-wraps", "{subject} may wrap before it passes its bound. If {detail} it does "
                             "not, and the count is {result}."};

/* A variable, or its next value, as a sequence of its own. */
typedef struct Sequence {
  Progression progression;
  const Expr *first;
  Flags flags; /* of each multiplication */
} Sequence;

static Visit find_variable(void *data, const Expr *e) {
  if (expr_precedes(e, data))
    return VISIT_NEXT;
  return e->kind == EXPR_SYMBOL ? VISIT_STOP : VISIT_OPERANDS;
}

static const Variable *variable_in(const Solver *solver, const Expr *e) {
  const Expr *symbol = expr_walk(solver->ctx, e, find_variable, (void *)solver->loop);
  return symbol ? loop_variable(solver->loop, symbol) : NULL;
}

static bool sequence_of(const Solver *solver, const Expr *e, Sequence *sequence) {
  Context *ctx = solver->ctx;
  if (e->kind == EXPR_GEOMETRIC && e->loop == solver->loop) {
    *sequence = (Sequence){{UPDATE_MULTIPLY, e->operands[1]}, e->operands[0], 0};
    return true;
  }
  const Variable *variable = variable_in(solver, e);
  if (!variable ||
      (e != variable->symbol && !(variable->unfolded && expr_same(e, variable->unfolded))))
    return false;
  *sequence =
      (Sequence){progression_of(ctx, solver->loop, variable), expr_initial(ctx, e, solver->loop),
                 update_flags(solver, variable, e, EXPR_MUL)};
  return sequence->first && sequence->progression.update != UPDATE_OTHER;
}

/* x / d^k stays at or above b for as many k as x / b has digits. */
static ExitLimit dividing(const Solver *solver, const Test *test, const Sequence *sequence) {
  Context *ctx = solver->ctx;
  Comparison comparison = test->comparison;
  const Expr *first = sequence->first;
  bool by_magnitude = sequence->progression.update == UPDATE_DIVIDE_SIGNED;
  if (comparison == CMP_NE && expr_is_zero(test->right)) {
    comparison = CMP_UGT;
    if (by_magnitude)
      first = simplify(solver->entry, expr_max(ctx, first, expr_negate(ctx, first), SIGNED));
    by_magnitude = false;
  }
  if (!comparison_is_greater(comparison))
    return (ExitLimit){0};
  const Expr *zero = expr_like(ctx, first, 0);
  const Expr *least = expr_offset(ctx, test->right, comparison_is_strict(comparison));
  if (!prove(solver->entry, comparison_with_sign(CMP_UGT, comparison_sign(comparison)), least,
             zero))
    return (ExitLimit){0};
  if (comparison_sign(comparison) == SIGNED)
    first = simplify(solver->entry, expr_max(ctx, first, zero, SIGNED));
  else if ((by_magnitude || sequence->progression.update == UPDATE_SHIFT_SIGNED) &&
           !prove(solver->entry, CMP_SGE, first, zero))
    return (ExitLimit){0};
  const Expr *count =
      digits_in_base(ctx, expr_udiv(ctx, first, least), sequence->progression.factor->value);
  /* An unsigned division makes a negative value positive, and a signed test true again. */
  bool lasting = comparison_sign(comparison) == UNSIGNED ||
                 sequence->progression.update != UPDATE_DIVIDE ||
                 prove(solver->entry, CMP_SGE, sequence->first, zero);
  return (ExitLimit){.count = count, .lasting = lasting};
}

/* Halving x and rounding up halves x - 1 and rounds down. */
static ExitLimit halving_up(const Solver *solver, const Test *test, const Sequence *sequence) {
  Context *ctx = solver->ctx;
  const Expr *first = sequence->first;
  const Expr *one = expr_like(ctx, first, 1);
  Sign sign = comparison_sign(test->comparison);
  const Expr *above_one =
      condition_compare(ctx, comparison_with_sign(CMP_UGT, sign), test->left, one);
  const Expr *at_least_two = condition_compare(ctx, comparison_with_sign(CMP_UGE, sign), test->left,
                                               expr_like(ctx, first, 2));
  const Expr *stay = test_with(solver, test, test->left);
  if (!expr_same(stay, above_one) && !expr_same(stay, at_least_two))
    return (ExitLimit){0};
  const Expr *less = expr_offset(ctx, simplify(solver->entry, expr_max(ctx, first, one, sign)), -1);
  ExitLimit limit = limit_exact(bits_beside(ctx, EXPR_CTLZ, less));
  if (sequence->progression.update == UPDATE_HALVE_SUCCESSOR && sign == UNSIGNED)
    limit.count = expr_select(ctx, condition_compare(ctx, CMP_EQ, first, expr_like(ctx, first, -1)),
                              one, limit.count);
  return limit;
}

/* The largest value that x * r^k takes before it wraps. */
static Int last_multiple(Arena *arena, Int value, Int factor, Sign sign) {
  while (!int_mul_overflows(arena, value, factor, sign))
    value = int_mul(arena, value, factor);
  return value;
}

static void keep_product_in_type(const Solver *solver, const Test *test, const Sequence *sequence,
                                 ExitLimit *limit) {
  Context *ctx = solver->ctx;
  Arena *arena = &ctx->scratch;
  Sign sign = comparison_sign(test->comparison);
  Int factor = sequence->progression.factor->value;
  Int top = int_div(arena, int_highest(arena, factor.width, sign), factor, UNSIGNED);
  if (sequence->flags & flag_of(sign)) {
    if (solver->controls_only_exit)
      limit_at_most(solver, limit, digits_in_base(ctx, expr_constant(ctx, top), factor)->value);
    limit->lasting = true;
    return;
  }
  const Expr *first = sequence->first;
  bool known = expr_is_nonzero_constant(first);
  top = known ? last_multiple(arena, first->value, factor, sign) : int_offset(arena, top, 1);
  const Expr *passes = condition_not(ctx, test_with(solver, test, expr_constant(ctx, top)));
  if (known && int_is_power_of_two(first->value) && int_is_power_of_two(factor))
    limit_require(solver, limit, passes); /* a single bit that is shifted out leaves zero */
  else
    limit_suppose(solver, limit, passes,
                  (Claim){.rule = &PRODUCT_MAY_WRAP, .subject = test->left, .detail = passes});
}

/* x * r^k stays at or below b for as many k as b / x has digits. */
static ExitLimit multiplying(const Solver *solver, const Test *test, const Sequence *sequence) {
  Context *ctx = solver->ctx;
  const Expr *first = sequence->first;
  const Expr *factor = sequence->progression.factor;
  if (!expr_is_constant(factor) || int_is_negative(factor->value))
    return (ExitLimit){0};
  if (test->comparison == CMP_NE && expr_is_zero(test->right) && !int_bit(factor->value, 0))
    return limit_exact(expr_udiv_up(ctx, bits_beside(ctx, EXPR_CTTZ, first),
                                    expr_like(ctx, first, int_trailing_zeros(factor->value))));
  Sign sign = comparison_sign(test->comparison);
  if (!comparison_is_less(test->comparison) || int_needed_bits(factor->value, UNSIGNED) < 2 ||
      (sign == SIGNED && !prove_with_constant(solver->entry, CMP_SGE, first, 0)))
    return (ExitLimit){0};
  bool strict = comparison_is_strict(test->comparison);
  const Expr *bound = expr_max(ctx, test->right, expr_like(ctx, first, strict), sign);
  bound = expr_offset(ctx, simplify(solver->entry, bound), -(int64_t)strict);
  ExitLimit limit = limit_exact(
      digits_in_base(ctx, expr_udiv(ctx, bound, at_least_one(solver, first)), factor->value));
  if (!limit.count || !digits_in_base(ctx, expr_like(ctx, first, -1), factor->value))
    return (ExitLimit){0};
  const Expr *grows = condition_versus_zero(ctx, CMP_NE, first);
  limit_require(solver, &limit,
                condition_or(ctx, grows, condition_not(ctx, test_with(solver, test, first))));
  keep_product_in_type(solver, test, sequence, &limit);
  return limit;
}

ExitLimit count_digits(const Solver *solver, const Test *test) {
  Sequence sequence;
  if (!expr_precedes(test->right, solver->loop) || test->left->type.width < 4 ||
      !sequence_of(solver, test->left, &sequence))
    return (ExitLimit){0};
  if (sequence.progression.update == UPDATE_MULTIPLY)
    return multiplying(solver, test, &sequence);
  if (sequence.progression.update == UPDATE_HALVE_UP ||
      sequence.progression.update == UPDATE_HALVE_SUCCESSOR)
    return halving_up(solver, test, &sequence);
  if (sequence.progression.update != UPDATE_CLEAR_LOWEST_BIT)
    return dividing(solver, test, &sequence);
  Context *ctx = solver->ctx;
  bool positive = test->comparison == CMP_SGT;
  if ((test->comparison != CMP_NE && !positive) || !expr_is_zero(test->right))
    return (ExitLimit){0};
  const Expr *bits = positive ? expr_max(ctx, sequence.first, test->right, SIGNED) : sequence.first;
  return (ExitLimit){.count = expr_bit_function(ctx, EXPR_CTPOP, bits), .lasting = true};
}

/* The count of zeros from one end; the scan never ends if there is no one. */
static ExitLimit zeros_before_a_one(const Solver *solver, Kind zeros, const Expr *bits) {
  Context *ctx = solver->ctx;
  ExitLimit limit = limit_exact(expr_bit_function(ctx, zeros, bits));
  limit_require(solver, &limit, condition_versus_zero(ctx, CMP_NE, bits));
  return limit;
}

static bool doubles_or_halves(const Sequence *sequence, Update update) {
  const Expr *factor = sequence->progression.factor;
  return sequence->progression.update == update && expr_is_constant(factor) &&
         int_clamped(factor->value, 3) == 2;
}

/* Bit k of `word` is x / 2^k. Outside the word that divides by zero, so no scan passes its end. */
static ExitLimit scan_by_position(const Solver *solver, const Expr *quotient, bool while_set) {
  Context *ctx = solver->ctx;
  const Expr *word = quotient->operands[0];
  const Expr *power = quotient->operands[1];
  if (!expr_precedes(word, solver->loop) || power->kind != EXPR_POW ||
      power->operands[0] != expr_like(ctx, word, 2) || !is_counter(solver, power->operands[1]))
    return (ExitLimit){0};
  const Expr *position = power->operands[1]->operands[0];
  const Expr *step = power->operands[1]->operands[1];
  word = while_set ? expr_not(ctx, word) : word;
  if (expr_is_one(step))
    return zeros_before_a_one(solver, EXPR_CTTZ,
                              expr_udiv(ctx, word, expr_pow(ctx, power->operands[0], position)));
  if (!expr_is_all_ones(step))
    return (ExitLimit){0};
  const Expr *above = expr_sub(ctx, expr_like(ctx, word, word->type.width - 1), position, 0);
  return zeros_before_a_one(solver, EXPR_CTLZ,
                            expr_mul(ctx, word, expr_pow(ctx, power->operands[0], above), 0));
}

ExitLimit count_bit_scan(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  const Expr *left = test->left;
  Sequence sequence;
  if (!expr_is_constant(test->right) ||
      (left->kind == EXPR_TRUNC ? left->operands[0] : left)->type.width < 4)
    return (ExitLimit){0};
  if (left->kind == EXPR_TRUNC && left->type.width == 1) {
    const Expr *word = left->operands[0];
    bool while_set = expr_is_one(test_with(solver, test, condition_constant(ctx, true)));
    if (!sequence_of(solver, word, &sequence) || !doubles_or_halves(&sequence, UPDATE_DIVIDE))
      return word->kind == EXPR_UDIV ? scan_by_position(solver, word, while_set) : (ExitLimit){0};
    return while_set ? limit_exact(expr_bit_function(ctx, EXPR_CTTZ, expr_not(ctx, sequence.first)))
                     : zeros_before_a_one(solver, EXPR_CTTZ, sequence.first);
  }
  Arena *arena = &ctx->scratch;
  Range staying = range_where(arena, test->comparison, test->right->value);
  Range negative = range_half_open(arena, int_lowest(arena, left->type.width, SIGNED),
                                   int_from(arena, left->type.width, 0));
  if (!sequence_of(solver, left, &sequence) || !doubles_or_halves(&sequence, UPDATE_MULTIPLY))
    return (ExitLimit){0};
  if (range_equal(staying, negative))
    return limit_exact(expr_bit_function(ctx, EXPR_CTLZ, expr_not(ctx, sequence.first)));
  return range_equal(staying, range_complement(arena, negative))
             ? zeros_before_a_one(solver, EXPR_CTLZ, sequence.first)
             : (ExitLimit){0};
}

static bool fails_when_settled(const Solver *solver, const Test *test, const Variable *variable,
                               int64_t value) {
  Context *ctx = solver->ctx;
  const Expr *stay = expr_replace(ctx, test_with(solver, test, test->left), variable->symbol,
                                  expr_like(ctx, variable->symbol, value));
  return stay && prove_condition(solver->entry, condition_not(ctx, stay));
}

/* Shifts and divisions end in 0, and an arithmetic shift of a negative value in -1. */
ExitLimit count_settling(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  const Variable *variable = variable_in(solver, test->left);
  Progression progression =
      variable ? progression_of(ctx, solver->loop, variable) : (Progression){0};
  const Expr *factor = progression.factor;
  if (!factor || !expr_is_constant(factor) || expr_is_zero(factor))
    return (ExitLimit){0};
  bool is_signed = progression.update == UPDATE_SHIFT_SIGNED;
  bool may_be_negative =
      is_signed && !prove_with_constant(solver->entry, CMP_SGE, variable->start, 0);
  bool may_be_positive =
      !is_signed || !prove_with_constant(solver->entry, CMP_SLT, variable->start, 0);
  uint32_t bits_per_step = progression.update == UPDATE_MULTIPLY
                               ? int_trailing_zeros(factor->value)
                               : int_needed_bits(factor->value, UNSIGNED) - 1;
  if (!bits_per_step || (may_be_negative && !fails_when_settled(solver, test, variable, -1)) ||
      (may_be_positive && !fails_when_settled(solver, test, variable, 0)))
    return (ExitLimit){0};
  uint32_t bits = factor->type.width - is_signed;
  if (progression.update != UPDATE_MULTIPLY && progression.update != UPDATE_DIVIDE_SIGNED &&
      !may_be_negative)
    bits = int_needed_bits(known_max(solver->entry, variable->start), UNSIGNED);
  return (ExitLimit){.most = expr_like(ctx, factor, (bits + bits_per_step - 1) / bits_per_step)};
}
