/* Products. A flag of a product says that the true product of its operands fits the type. */
#include "expr/fold/geometric.h"

static const Expr *multiply_constants(Context *ctx, const Draft *product) {
  uint32_t constants = draft_constants(product);
  if (!constants)
    return NULL;
  Int total = product->operands[0]->value;
  if (constants == 1 && !int_is_zero(total) && !int_is_one(total))
    return NULL;
  Flags flags = product->flags;
  for (uint32_t i = 1; i < constants; i++) {
    if (int_mul_overflows(&ctx->scratch, total, product->operands[i]->value, SIGNED))
      flags &= ~FLAG_NSW;
    total = int_mul(&ctx->scratch, total, product->operands[i]->value);
  }
  if (int_is_zero(total) || constants == product->count)
    return expr_constant(ctx, total);
  ExprList factors = {0};
  if (!int_is_one(total))
    list_push(ctx, &factors, expr_constant(ctx, total));
  else if (total.width == 1)
    flags &= ~FLAG_NSW; /* that one was -1 */
  list_append(ctx, &factors, product->operands + constants, product->count - constants);
  return expr_product(ctx, factors.items, factors.count, flags);
}

/* The x of c * x, where it has the given kind. */
static const Expr *scaled(const Draft *product, Kind kind) {
  bool matches = product->count == 2 && expr_is_constant(product->operands[0]) &&
                 product->operands[1]->kind == kind;
  return matches ? product->operands[1] : NULL;
}

/* Whether a constant stands in the sums and products at the top of the tree. */
static bool has_constant(Context *ctx, const Expr *e, uint32_t depth) {
  if (e->kind != EXPR_ADD && e->kind != EXPR_MUL)
    return expr_is_constant(e);
  for (uint32_t i = 0; i < e->count && !AT_SHARE(ctx, max_arith_depth, 4, depth); i++)
    if (ctx->effort.fold_steps++ < ctx->limits.max_fold_steps &&
        has_constant(ctx, e->operands[i], depth + 1))
      return true;
  return false;
}

static ExprList scaled_operands(Context *ctx, const Expr *e, const Expr *factor) {
  ExprList list = {0};
  for (uint32_t i = 0; i < e->count; i++)
    list_push(ctx, &list, expr_mul(ctx, factor, e->operands[i], 0));
  return list;
}

static const Expr *distribute(Context *ctx, const Draft *product) {
  const Expr *sum = scaled(product, EXPR_ADD);
  if (!sum || sum->count != 2 || !has_constant(ctx, sum, 0))
    return NULL;
  ExprList terms = scaled_operands(ctx, sum, product->operands[0]);
  return expr_sum(ctx, terms.items, terms.count, 0);
}

static const Expr *negate_sum(Context *ctx, const Draft *product) {
  const Expr *sum = scaled(product, EXPR_ADD);
  if (!sum || !expr_is_all_ones(product->operands[0]))
    return NULL;
  ExprList terms = scaled_operands(ctx, sum, product->operands[0]);
  for (uint32_t i = 0; i < terms.count; i++)
    if (terms.items[i]->kind != EXPR_MUL)
      return expr_sum(ctx, terms.items, terms.count, 0);
  return NULL;
}

/* The mirror image travels as far, and wraps only where the value or the step is the lowest. */
static const Expr *negate_recurrence(Context *ctx, const Draft *product) {
  const Expr *rec = scaled(product, EXPR_REC);
  if (!rec || !expr_is_all_ones(product->operands[0]))
    return NULL;

  Flags flags = rec->count == 2 ? rec->flags & FLAG_NW : 0;
  if (flags && (rec->flags & FLAG_NSW) && !expr_may_be_lowest(ctx, rec) &&
      !expr_may_be_lowest(ctx, rec->operands[1]))
    flags |= FLAG_NSW;
  ExprList operands = scaled_operands(ctx, rec, product->operands[0]);
  return expr_rec(ctx, operands.items, operands.count, rec->loop, flags);
}

static const Expr *scale_inside_extension(Context *ctx, const Draft *product) {
  const Expr *extension = scaled(product, EXPR_ZEXT);
  const Expr *sum = extension ? extension->operands[0] : NULL;
  if (!sum || sum->kind != EXPR_ADD || !expr_is_constant(sum->operands[0]) ||
      int_needed_bits(product->operands[0]->value, UNSIGNED) > sum->type.width)
    return NULL;
  const Expr *factor = expr_resize(ctx, product->operands[0], sum->type.width, UNSIGNED);
  if (!range_always_fits(&ctx->scratch, OPERATION_MUL, range_single(&ctx->scratch, factor->value),
                         expr_range(ctx, sum, UNSIGNED), UNSIGNED))
    return NULL;
  return expr_resize(ctx, expr_mul(ctx, factor, sum, FLAG_NUW), product->type.width, UNSIGNED);
}

/* c * (x / d), for powers of two where d divides x. */
static const Expr *scale_exact_quotient(Context *ctx, const Draft *product) {
  const Expr *quotient = scaled(product, EXPR_UDIV);
  if (!quotient || !expr_is_constant(quotient->operands[1]))
    return NULL;
  Arena *scratch = &ctx->scratch;
  Int factor = product->operands[0]->value;
  Int divisor = quotient->operands[1]->value;
  bool negative = int_is_negative(factor) && !int_is_lowest(factor, SIGNED);
  Int size = negative ? int_negate(scratch, factor) : factor;
  const Expr *dividend = quotient->operands[0];
  if (int_is_one(size) || !int_is_power_of_two(size) || !int_is_power_of_two(divisor) ||
      expr_trailing_zeros(ctx, dividend) < int_trailing_zeros(divisor))
    return NULL;
  const Expr *result =
      int_less(size, divisor, UNSIGNED)
          ? expr_udiv(ctx, dividend, expr_constant(ctx, int_div(scratch, divisor, size, UNSIGNED)))
          : expr_scale(ctx, dividend, int_div(scratch, size, divisor, UNSIGNED));
  return negative ? expr_negate(ctx, result) : result;
}

static const Expr *multiply_flatten(Context *ctx, const Draft *product) {
  Flags flags = product->flags;
  ExprList factors = draft_flattened(ctx, product, ctx->limits.max_mul_operands, &flags);
  return factors.count ? expr_product(ctx, factors.items, factors.count, flags) : NULL;
}

static const Fold MUL_FOLDS[] = {
    {multiply_constants,
     KIND(CONSTANT),
     {"mul.constants", "Constants multiply; 1 changes nothing, 0 gives 0."}},
    {distribute, KIND(ADD), {"mul.distribute", "c * (x + y) is c * x + c * y."}},
    {negate_sum, KIND(ADD), {"mul.negate-sum", "A sum is negated term by term."}},
    {negate_recurrence,
     KIND(REC),
     {"mul.negate-recurrence", "A recurrence is negated operand by operand."}},
    {scale_inside_extension,
     KIND(ZEXT),
     {"mul.into-extension", "A product that fits the narrow type may come before a zext."}},
    {scale_exact_quotient,
     KIND(UDIV),
     {"mul.exact-quotient", "A factor cancels against a divisor that leaves no remainder."}},
    {multiply_flatten, KIND(MUL), {"mul.flatten", "A product inside a product joins it."}},
    {fold_scale_recurrence,
     KIND(REC) | KIND(GEOMETRIC),
     {"mul.scale-recurrence", "What does not change in a loop multiplies a recurrence through."}},
    {fold_multiply_recurrences,
     KIND(REC),
     {"mul.recurrences", "The product of two recurrences of one loop is a recurrence."}},
    {fold_multiply_geometrics,
     KIND(GEOMETRIC),
     {"mul.geometrics", "Geometric recurrences multiply their starts and their ratios."}},
};

const Expr *expr_product(Context *ctx, const Expr *const *factors, uint32_t count, Flags flags) {
  static const FoldSet set = {MUL_FOLDS, COUNT_OF(MUL_FOLDS), 1};
  return fold_sorted(ctx, &set, EXPR_MUL, factors, count, flags);
}
