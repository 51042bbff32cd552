#include "expr/expr.h"

typedef struct Variation {
  const Loop *loop;
  bool recurs;
} Variation;

/* A recurrence of a later loop has no value yet when this one starts, so it counts as varying. */
static Visit find_variation(void *data, const Expr *e) {
  Variation *variation = data;
  if (expr_precedes(e, variation->loop))
    return VISIT_NEXT;
  if (e->kind == EXPR_SYMBOL)
    return loop_contains(variation->loop, e->symbol->loop) ? VISIT_STOP : VISIT_NEXT;
  if (!kind_is_recurrence(e->kind))
    return VISIT_OPERANDS;
  variation->recurs = true;
  return e->loop == variation->loop ? VISIT_NEXT : VISIT_STOP;
}

Disposition expr_disposition(Context *ctx, const Expr *e, const Loop *loop) {
  if (!(e->traits & (HAS_RECURRENCE | HAS_VARYING_SYMBOL)))
    return DISPOSITION_INVARIANT;
  Variation variation = {loop, false};
  Visit top = find_variation(&variation, e);
  if (top == VISIT_STOP || (top == VISIT_OPERANDS && expr_walk(ctx, e, find_variation, &variation)))
    return DISPOSITION_VARIANT;
  return variation.recurs ? DISPOSITION_COMPUTABLE : DISPOSITION_INVARIANT;
}

const Expr *expr_negated_operand(const Expr *e) {
  bool matches = e->kind == EXPR_MUL && e->count == 2 && expr_is_all_ones(e->operands[0]);
  return matches ? e->operands[1] : NULL;
}

static bool match_low_bits(Context *ctx, const Expr *e, Division *division) {
  const Expr *low = e->operands[0];
  if (low->kind != EXPR_TRUNC || low->operands[0]->type.width > e->type.width)
    return false;
  division->dividend = expr_resize(ctx, low->operands[0], e->type.width, UNSIGNED);
  division->divisor =
      expr_constant(ctx, int_power_of_two(&ctx->scratch, e->type.width, low->type.width));
  return true;
}

/* A remainder is a sum with the term -(x / y) * y. */
bool expr_match_remainder(Context *ctx, const Expr *e, Division *division) {
  if (e->kind == EXPR_ZEXT)
    return match_low_bits(ctx, e, division);
  for (uint32_t i = 0; e->kind == EXPR_ADD && !e->type.pointer && i < e->count; i++) {
    const Expr *term = e->operands[i];
    for (uint32_t j = 0; term->kind == EXPR_MUL && j < term->count; j++) {
      const Expr *quotient = term->operands[j];
      if (quotient->kind != EXPR_UDIV || quotient->leaves != e->leaves)
        continue;
      *division = (Division){quotient->operands[0], quotient->operands[1]};
      if (expr_same(e, expr_urem(ctx, division->dividend, division->divisor)))
        return true;
    }
  }
  return false;
}

static bool same_operands(const Expr *const *a, const Expr *const *b, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (!expr_same(a[i], b[i]))
      return false;
  return true;
}

/* The x / y of a term that is -(x / y) * y. */
static const Expr *subtracted_quotient(Context *ctx, const Expr *term) {
  if (term->kind != EXPR_MUL || term->count > 3 || !expr_is_constant(term->operands[0]))
    return NULL;
  for (uint32_t i = 1; i < term->count; i++) {
    const Expr *quotient = term->operands[i];
    const Expr *divisor = quotient->kind == EXPR_UDIV ? quotient->operands[1] : NULL;
    if (divisor &&
        (term->count == 3
             ? expr_is_all_ones(term->operands[0]) && expr_same(term->operands[3 - i], divisor)
             : expr_is_constant(divisor) &&
                   int_is_zero(int_add(&ctx->scratch, divisor->value, term->operands[0]->value))))
      return quotient;
  }
  return NULL;
}

const Expr *expr_remainder_quotient(Context *ctx, const Expr *sum) {
  for (uint32_t i = 0; i < sum->count; i++) {
    const Expr *quotient = subtracted_quotient(ctx, sum->operands[i]);
    if (!quotient)
      continue;
    const Expr *dividend = quotient->operands[0];
    bool is_sum = dividend->kind == EXPR_ADD;
    const Expr *const *terms = is_sum ? dividend->operands : quotient->operands;
    if ((is_sum ? dividend->count : 1) == sum->count - 1 &&
        same_operands(sum->operands, terms, i) &&
        same_operands(sum->operands + i + 1, terms + i, sum->count - 1 - i))
      return quotient;
  }
  return NULL;
}

/* An expression as a constant, which may be null, and a list of other terms. */
typedef struct Terms {
  const Expr *constant;
  const Expr *const *others;
  uint32_t count;
} Terms;

static Terms terms_of(const Expr *const *e) {
  bool is_sum = (*e)->kind == EXPR_ADD;
  Terms terms = {NULL, is_sum ? (*e)->operands : e, is_sum ? (*e)->count : 1};
  if (expr_is_constant(terms.others[0]))
    terms = (Terms){terms.others[0], terms.others + 1, terms.count - 1};
  return terms;
}

bool expr_constant_difference(Context *ctx, const Expr *a, const Expr *b, Int *difference) {
  if (a->leaves != b->leaves || a->type.width != b->type.width)
    return false;
  while (a->kind == EXPR_REC && b->kind == EXPR_REC && a->loop == b->loop && a->count == b->count &&
         same_operands(a->operands + 1, b->operands + 1, a->count - 1)) {
    a = a->operands[0];
    b = b->operands[0];
  }
  Terms left = terms_of(&a);
  Terms right = terms_of(&b);
  if (left.count != right.count || !same_operands(left.others, right.others, left.count))
    return false;
  Int zero = int_from(&ctx->scratch, a->type.width, 0);
  *difference = int_sub(&ctx->scratch, left.constant ? left.constant->value : zero,
                        right.constant ? right.constant->value : zero);
  return true;
}

const Expr *expr_pointer_base(const Expr *e) {
  while (e->type.pointer && (e->kind == EXPR_ADD || e->kind == EXPR_REC)) {
    uint32_t i = 0;
    while (!e->operands[i]->type.pointer)
      i++;
    e = e->operands[i];
  }
  return e;
}
