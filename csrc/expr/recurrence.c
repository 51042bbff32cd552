#include "expr/fold/fold.h"

static const Expr *zero_step(Context *ctx, const Draft *rec) {
  uint32_t count = rec->count;
  while (count > 1 && expr_is_zero(rec->operands[count - 1]))
    count--;
  return count < rec->count ? expr_rec(ctx, rec->operands, count, rec->loop, 0) : NULL;
}

static const Fold REC_FOLDS[] = {
    {zero_step, KIND(CONSTANT), {"rec.zero-step", "A last step of zero changes nothing."}},
};

const Expr *expr_rec(Context *ctx, const Expr *const *operands, uint32_t count, const Loop *loop,
                     Flags flags) {
  static const FoldSet set = {REC_FOLDS, COUNT_OF(REC_FOLDS), 1};
  if (count == 1)
    return operands[0];
  for (uint32_t i = 0; i < count; i++)
    host_require(ctx->arena.host, expr_precedes(operands[i], loop),
                 "a recurrence's operand varies in its loop");
  Draft draft = {.kind = EXPR_REC,
                 .type = operands[0]->type,
                 .flags = flags,
                 .loop = loop,
                 .count = count,
                 .operands = (const Expr **)operands};
  draft.flags = fold_implied_flags(ctx, &draft);
  return fold(ctx, &set, &draft);
}

const Expr *expr_affine(Context *ctx, const Expr *start, const Expr *step, const Loop *loop,
                        Flags flags) {
  return expr_rec(ctx, (const Expr *[]){start, step}, 2, loop, flags);
}

const Expr *expr_accumulated(Context *ctx, const Expr *start, const Expr *step, const Loop *loop) {
  if (expr_precedes(step, loop))
    return expr_affine(ctx, start, step, loop, 0);
  if (step->kind != EXPR_REC || step->loop != loop)
    return NULL;
  ExprList operands = {0};
  list_push(ctx, &operands, start);
  list_append(ctx, &operands, step->operands, step->count);
  return expr_rec(ctx, operands.items, operands.count, loop, 0);
}

const Expr *expr_iteration(Context *ctx, const Loop *loop, uint32_t width) {
  return expr_affine(ctx, expr_integer(ctx, width, 0), expr_integer(ctx, width, 1), loop, 0);
}

const Expr *expr_with_step_flags(Context *ctx, const Expr *e, const Loop *loop, Flags flags) {
  return e->kind == EXPR_REC && e->loop == loop ? expr_with_flags(ctx, e, flags) : e;
}

static const Expr *constant_progression(Context *ctx, const Draft *rec) {
  (void)ctx;
  return expr_is_zero(rec->operands[0]) || expr_is_one(rec->operands[1]) ? rec->operands[0] : NULL;
}

static const Fold GEOMETRIC_FOLDS[] = {
    {constant_progression,
     KIND(CONSTANT),
     {"geometric.constant", "A start of 0 or a ratio of 1 never changes."}},
};

const Expr *expr_geometric(Context *ctx, const Expr *start, const Expr *ratio, const Loop *loop) {
  static const FoldSet set = {GEOMETRIC_FOLDS, COUNT_OF(GEOMETRIC_FOLDS), 1};
  const Expr *operands[] = {start, ratio};
  Draft draft = {
      .kind = EXPR_GEOMETRIC, .type = start->type, .loop = loop, .count = 2, .operands = operands};
  return fold(ctx, &set, &draft);
}

const Expr *rec_step(Context *ctx, const Expr *rec) {
  return expr_rec(ctx, rec->operands + 1, rec->count - 1, rec->loop, 0);
}

const Expr *rec_next(Context *ctx, const Expr *rec) {
  if (rec->kind == EXPR_GEOMETRIC)
    return expr_mul(ctx, rec, rec->operands[1], 0);
  ExprList operands = {0};
  list_append(ctx, &operands, rec->operands, rec->count);
  for (uint32_t i = 0; i + 1 < rec->count; i++)
    operands.items[i] = expr_add(ctx, rec->operands[i], rec->operands[i + 1], 0);
  return expr_rec(ctx, operands.items, operands.count, rec->loop, 0);
}

const Expr *rec_previous(Context *ctx, const Expr *rec) {
  ExprList operands = {0};
  list_append(ctx, &operands, rec->operands, rec->count);
  for (uint32_t i = rec->count - 1; i > 0; i--)
    operands.items[i - 1] = expr_sub(ctx, rec->operands[i - 1], operands.items[i], 0);
  return expr_rec(ctx, operands.items, operands.count, rec->loop, 0);
}

/* C(n,k) is n (n-1) ... (n-k+1) / k!. The odd part of k! has an inverse modulo 2^w. Its power of
 * two, 2^t, has none, so the product is taken modulo 2^(w+t) and then truly divided. */
static const Expr *binomial(Context *ctx, const Expr *n, uint32_t k, uint32_t width) {
  Arena *scratch = &ctx->scratch;
  if (k == 1)
    return expr_resize(ctx, n, width, UNSIGNED);
  if (expr_is_constant(n))
    return expr_constant(ctx, int_binomial(scratch, n->value, k, width));
  uint32_t twos = 0;
  Int odd = int_from(scratch, width, 1);
  for (uint32_t i = 2; i <= k; i++) {
    twos += (uint32_t)__builtin_ctz(i);
    odd = int_mul(scratch, odd, int_from(scratch, width, i >> __builtin_ctz(i)));
  }
  if (width + twos > 2 * INT_WIDTH_LIMIT)
    return NULL;
  /* Where n - i wraps, an earlier factor was zero; unless the type is too narrow to count to i. */
  bool too_narrow = n->type.width < INT_WORD_BITS && (uint64_t)k >> n->type.width;
  /* As wide recurrences the factors multiply out, so that an outer loop can sum them. */
  if (too_narrow || n->kind == EXPR_REC)
    n = expr_resize(ctx, n, width + twos, UNSIGNED);
  const Expr *product = expr_resize(ctx, n, width + twos, UNSIGNED);
  for (uint32_t i = 1; i < k; i++)
    product =
        expr_mul(ctx, product,
                 expr_resize(ctx, expr_offset(ctx, n, -(int64_t)i), width + twos, UNSIGNED), 0);
  const Expr *power = expr_constant(ctx, int_power_of_two(scratch, width + twos, twos));
  return expr_scale(ctx, expr_resize(ctx, expr_udiv(ctx, product, power), width, UNSIGNED),
                    int_inverse(scratch, odd));
}

/* The exponent must keep all its bits, so the power is taken in the wider of the two types. */
static const Expr *geometric_value_at(Context *ctx, const Expr *const *operands,
                                      const Expr *iteration) {
  uint32_t width = operands[0]->type.width;
  uint32_t wider = iteration->type.width > width ? iteration->type.width : width;
  const Expr *power = expr_pow(ctx, expr_resize(ctx, operands[1], wider, UNSIGNED),
                               expr_resize(ctx, iteration, wider, UNSIGNED));
  return expr_mul(ctx, operands[0], expr_resize(ctx, power, width, UNSIGNED), 0);
}

const Expr *rec_value_at(Context *ctx, Kind kind, const Expr *const *operands, uint32_t count,
                         const Expr *iteration) {
  if (kind == EXPR_GEOMETRIC)
    return geometric_value_at(ctx, operands, iteration);
  /* Each binomial coefficient is a product, so the size grows with the square of the degree. */
  if (!expr_is_constant(iteration) && AT_LIMIT(ctx, max_cases, count - 1))
    return NULL;
  const Expr *value = operands[0];
  for (uint32_t k = 1; k < count; k++) {
    const Expr *coefficient = binomial(ctx, iteration, k, value->type.width);
    if (!coefficient)
      return NULL;
    value = expr_add(ctx, value, expr_mul(ctx, operands[k], coefficient, 0), 0);
  }
  return value;
}
