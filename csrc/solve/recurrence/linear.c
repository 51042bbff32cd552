/* First-order linear recurrences: x' = a x + f, where f is a polynomial plus geometric terms.
 *
 * If q is one solution, then x = (x0 - q0) a^k + q. Finding q divides by a - 1, and by r - a for a
 * term with the ratio r. An odd divisor has an inverse modulo 2^w. For an even one the recurrence
 * of 2^t x is solved in a type with t more bits, and the result is divided by 2^t. */
#include "solve/recurrence/rules.h"

/* Some q with 2^bits q = e, where the constants in e show that there is one; or null. */
static const Expr *without_twos(Context *ctx, const Expr *e, uint32_t bits, uint32_t depth) {
  if (expr_is_constant(e))
    return int_trailing_zeros(e->value) >= bits
               ? expr_constant(ctx, int_shift_right(&ctx->scratch, e->value, bits, SIGNED))
               : NULL;
  if ((e->kind != EXPR_ADD && e->kind != EXPR_MUL && e->kind != EXPR_REC) ||
      AT_LIMIT(ctx, max_search_depth, depth))
    return NULL;
  ExprList operands = {0};
  list_append(ctx, &operands, e->operands, e->count);
  for (uint32_t i = 0; i < (e->kind == EXPR_MUL ? 1 : e->count); i++) {
    operands.items[i] = without_twos(ctx, e->operands[i], bits, depth + 1);
    if (!operands.items[i])
      return NULL;
  }
  return expr_rebuild(ctx, e, operands.items, 0);
}

/* Some q with divisor * q = e; or null. The divisor is a constant. */
static const Expr *exact_quotient(Context *ctx, const Expr *e, const Expr *divisor) {
  Arena *arena = &ctx->scratch;
  if (expr_is_zero(divisor))
    return NULL;
  uint32_t twos = int_trailing_zeros(divisor->value);
  e = twos ? without_twos(ctx, e, twos, 0) : e;
  Int odd = int_shift_right(arena, divisor->value, twos, SIGNED);
  return e ? expr_scale(ctx, e, int_inverse(arena, odd)) : NULL;
}

/* The recurrence of 2^extra_bits x. */
typedef struct Scaled {
  Context *ctx;
  const Loop *loop;
  uint32_t width, extra_bits;
  const Expr *ratio;
} Scaled;

static const Expr *scaled_up(const Scaled *scaled, const Expr *e) {
  Context *ctx = scaled->ctx;
  return expr_scale(ctx, expr_resize(ctx, e, scaled->width, expr_is_constant(e)),
                    int_power_of_two(&ctx->scratch, scaled->width, scaled->extra_bits));
}

/* In the basis of a recurrence's operands, q' = a q + p says (a - 1) q[j] = q[j + 1] - p[j]. */
static const Expr *polynomial_solution(const Scaled *scaled, const Expr *const *operands,
                                       uint32_t count) {
  Context *ctx = scaled->ctx;
  const Expr **solution = ARENA_ARRAY(&ctx->scratch, const Expr *, count + 1);
  const Expr *zero = expr_integer(ctx, scaled->width, 0);
  bool sums = expr_is_one(scaled->ratio);
  solution[sums ? 0 : count] = zero;
  for (uint32_t j = count; j-- > 0;) {
    const Expr *term = scaled_up(scaled, operands[j]);
    if (sums)
      solution[j + 1] = term;
    else
      solution[j] = exact_quotient(ctx, expr_sub(ctx, solution[j + 1], term, 0),
                                   expr_offset(ctx, scaled->ratio, -1));
    if (!solution[j + sums])
      return NULL;
  }
  return expr_rec(ctx, solution, count + 1, scaled->loop, 0);
}

/* For f = s r^k, q is s / (r - a) r^k. Where r is a, it is s / a k a^k. */
static const Expr *geometric_solution(const Scaled *scaled, const Expr *term) {
  Context *ctx = scaled->ctx;
  const Expr *ratio = expr_resize(ctx, term->operands[1], scaled->width, SIGNED);
  bool resonates = ratio == scaled->ratio;
  const Expr *start = exact_quotient(ctx, scaled_up(scaled, term->operands[0]),
                                     resonates ? ratio : expr_sub(ctx, ratio, scaled->ratio, 0));
  const Expr *powers = start ? expr_geometric(ctx, start, ratio, scaled->loop) : NULL;
  return powers && resonates
             ? expr_mul(ctx, powers, expr_iteration(ctx, scaled->loop, scaled->width), 0)
             : powers;
}

static const Expr *particular_solution(const Scaled *scaled, const Expr *term) {
  if (expr_precedes(term, scaled->loop))
    return polynomial_solution(scaled, &term, 1);
  return term->kind == EXPR_REC ? polynomial_solution(scaled, term->operands, term->count)
                                : geometric_solution(scaled, term);
}

static const Expr *solved_with(const Situation *situation, const Expr *ratio, const ExprList *terms,
                               uint32_t extra_bits) {
  Context *ctx = situation->ctx;
  uint32_t width = ratio->type.width + extra_bits;
  Scaled scaled = {ctx, situation->loop, width, extra_bits, expr_resize(ctx, ratio, width, SIGNED)};
  const Expr *particular = expr_integer(ctx, width, 0);
  for (uint32_t i = 0; i < terms->count; i++) {
    const Expr *part = particular_solution(&scaled, terms->items[i]);
    if (!part)
      return NULL;
    particular = expr_add(ctx, particular, part, 0);
  }
  const Expr *rest = expr_sub(ctx, scaled_up(&scaled, situation->variable->start),
                              expr_initial(ctx, particular, situation->loop), 0);
  const Expr *whole =
      expr_add(ctx, expr_geometric(ctx, rest, scaled.ratio, situation->loop), particular, 0);
  const Expr *unit = expr_constant(ctx, int_power_of_two(&ctx->scratch, width, extra_bits));
  return expr_resize(ctx, expr_udiv(ctx, whole, unit), ratio->type.width, UNSIGNED);
}

/* The factors of two that the term's solution divides by; false for a term of no known kind. */
static bool twos_needed(const Situation *situation, const Expr *ratio, const Expr *term,
                        uint32_t *twos) {
  Context *ctx = situation->ctx;
  bool varies = !expr_precedes(term, situation->loop);
  if (varies && (!kind_is_recurrence(term->kind) || term->loop != situation->loop))
    return false;
  if (!varies || term->kind == EXPR_REC) {
    *twos = expr_is_one(ratio) ? 0 : int_trailing_zeros(expr_offset(ctx, ratio, -1)->value);
    *twos *= varies ? term->count : 1;
    return true;
  }
  const Expr *other = term->operands[1];
  if (!expr_is_constant(other))
    return false;
  *twos = int_trailing_zeros((other == ratio ? ratio : expr_sub(ctx, other, ratio, 0))->value);
  return true;
}

bool match_linear_update(Context *ctx, const Expr *symbol, const Expr *next, LinearUpdate *update) {
  if (symbol->type.pointer || (next->kind != EXPR_ADD && next->kind != EXPR_MUL))
    return false;
  const Expr *rest = expr_replace(ctx, next, symbol, expr_like(ctx, symbol, 0));
  const Expr *at_one = rest ? expr_replace(ctx, next, symbol, expr_like(ctx, symbol, 1)) : NULL;
  if (!at_one)
    return false;
  *update = (LinearUpdate){expr_sub(ctx, at_one, rest, 0), rest};
  return expr_precedes(update->ratio, symbol->symbol->loop) && !expr_is_zero(update->ratio) &&
         expr_same(expr_add(ctx, expr_mul(ctx, update->ratio, symbol, 0), rest, 0), next);
}

/* The ratio by which a sum of geometric terms is known: that of its last one. */
static const Expr *ratio_for_people(const Expr *ratio, const ExprList *terms) {
  for (uint32_t i = terms->count; expr_is_one(ratio) && i-- > 0;)
    if (terms->items[i]->kind == EXPR_GEOMETRIC)
      return terms->items[i]->operands[1];
  return ratio;
}

const Expr *formula_of_linear(const Situation *situation) {
  Context *ctx = situation->ctx;
  LinearUpdate update;
  if (!situation->variable->extended ||
      !match_linear_update(ctx, situation->variable->symbol, situation->next, &update) ||
      !has_only_known_values(ctx, update.rest, situation->loop, false))
    return NULL;
  ExprList terms = {0};
  bool is_sum = update.rest->kind == EXPR_ADD && !expr_precedes(update.rest, situation->loop);
  list_append(ctx, &terms, is_sum ? update.rest->operands : &update.rest,
              is_sum ? update.rest->count : 1);
  const Expr *ratio = ratio_for_people(update.ratio, &terms);
  if (!expr_is_one(ratio))
    recognise(situation, (Recognition){CLASS_GEOMETRIC, .ratio = ratio});
  uint32_t extra_bits = 0;
  for (uint32_t i = 0; i < terms.count; i++) {
    uint32_t twos = 0;
    if (!expr_is_constant(update.ratio) ||
        !twos_needed(situation, update.ratio, terms.items[i], &twos))
      return NULL;
    extra_bits = twos > extra_bits ? twos : extra_bits;
  }
  const Expr *form = solved_with(situation, update.ratio, &terms, 0);
  return form || update.ratio->type.width + extra_bits > INT_WIDTH_LIMIT
             ? form
             : solved_with(situation, update.ratio, &terms, extra_bits);
}
