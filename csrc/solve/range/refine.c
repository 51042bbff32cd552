/* Ranges and multiples under guards. */
#include "solve/prove/knowledge.h"

enum { DEEPEST_REFINEMENT = 4 };

static void narrow(Arena *arena, Bounds *bounds, Range range) {
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    bounds->range[sign] = range_intersect(arena, bounds->range[sign], range, sign);
}

static void require_multiple(Arena *arena, Bounds *bounds, Int multiple) {
  if (int_is_zero(bounds->multiple) || int_is_zero(multiple))
    return;
  Int extra = int_div(arena, multiple, int_gcd(arena, multiple, bounds->multiple), UNSIGNED);
  if (!int_mul_overflows(arena, bounds->multiple, extra, UNSIGNED))
    bounds->multiple = int_mul(arena, bounds->multiple, extra);
}

/* Takes in what is known of a node that lies `offset` below. */
static void inherit(Arena *arena, Bounds *bounds, const Bounds *other, Int offset) {
  narrow(arena, bounds, range_offset(arena, other->range[UNSIGNED], offset));
  if (!range_equal(other->range[UNSIGNED], other->range[SIGNED]))
    narrow(arena, bounds, range_offset(arena, other->range[SIGNED], offset));
  if (int_is_one(other->multiple))
    return;
  uint32_t zeros = int_trailing_zeros(other->multiple);
  if (int_is_zero(offset))
    require_multiple(arena, bounds, other->multiple);
  else if (zeros <= int_trailing_zeros(offset))
    require_multiple(arena, bounds, int_power_of_two(arena, offset.width, zeros));
}

static const Bounds *get_refined(BoundsStore *store, const Expr *e) {
  Knowledge *knowledge = (Knowledge *)store;
  return e->leaves & knowledge->refined_leaves ? map_get(&knowledge->bounds, e)
                                               : expr_bounds(store->ctx, e);
}

static const Bounds *put_refined(BoundsStore *store, const Expr *e, const Bounds *computed) {
  Knowledge *knowledge = (Knowledge *)store;
  Arena *arena = &store->ctx->scratch;
  Bounds *bounds = arena_copy(arena, computed, sizeof *computed);
  for (uint32_t i = 0; i < knowledge->refinements.count; i++) {
    const Refinement *refinement = &knowledge->refinements.items[i];
    Int offset;
    if (e->leaves == refinement->e->leaves &&
        expr_constant_difference(store->ctx, e, refinement->e, &offset))
      inherit(arena, bounds, &refinement->bounds, offset);
  }
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    Range *range = &bounds->range[sign];
    if (!range_equal(*range, bounds->range[sign_other(sign)]))
      *range = range_intersect(arena, *range, bounds->range[sign_other(sign)], sign);
    if (!int_is_one(bounds->multiple))
      *range = range_of_multiples(arena, *range, bounds->multiple, sign);
  }
  if (range_is_single(arena, bounds->range[UNSIGNED]))
    bounds->multiple = bounds->range[UNSIGNED].low;
  map_put(arena, &knowledge->bounds, e, bounds);
  return bounds;
}

void knowledge_open_bounds(Knowledge *knowledge) {
  knowledge->store.get = get_refined;
  knowledge->store.put = put_refined;
}

const Bounds *knowledge_bounds(Knowledge *knowledge, const Expr *e) {
  return bounds_fill(&knowledge->store, e);
}

static Bounds *refinement_of(Knowledge *knowledge, const Expr *e) {
  Context *ctx = knowledge->store.ctx;
  knowledge->refined_leaves |= e->leaves;
  map_clear(&knowledge->bounds);
  for (uint32_t i = 0; i < knowledge->refinements.count; i++)
    if (expr_same(knowledge->refinements.items[i].e, e))
      return &knowledge->refinements.items[i].bounds;
  VECTOR_PUSH(&ctx->scratch, &knowledge->refinements, (Refinement){e, *bounds_of(ctx, e)});
  return &knowledge->refinements.items[knowledge->refinements.count - 1].bounds;
}

static void refine(Knowledge *knowledge, const Expr *e, const Bounds *known, uint32_t depth);

static void refine_to(Knowledge *knowledge, const Expr *e, Range range, uint32_t depth) {
  Bounds known = {{range, range}, int_from(&knowledge->store.ctx->scratch, e->type.width, 1)};
  if (!range_is_full(range))
    refine(knowledge, e, &known, depth);
}

/* The values of x with x / d in the range. */
static Range dividends(Arena *arena, Range quotients, Int divisor) {
  Int first = range_min(arena, quotients, UNSIGNED);
  Int last = range_max(arena, quotients, UNSIGNED);
  Int highest = int_highest(arena, divisor.width, UNSIGNED);
  if (int_mul_overflows(arena, first, divisor, UNSIGNED))
    return range_full(arena, divisor.width);
  if (int_less(last, int_div(arena, highest, divisor, UNSIGNED), UNSIGNED))
    highest = int_offset(arena, int_mul(arena, int_offset(arena, last, 1), divisor), -1);
  return range_closed(arena, int_mul(arena, first, divisor), highest);
}

/* What the range of a node says of its operands. */
static void refine_operands(Knowledge *knowledge, const Expr *e, Bounds known, uint32_t depth) {
  Context *ctx = knowledge->store.ctx;
  Arena *arena = &ctx->scratch;
  Sign sign = kind_sign(e->kind);
  Range range = known.range[sign];
  const Expr *first = e->operands[0];
  const Expr *last = e->operands[e->count - 1];
  if (expr_is_extension(e)) {
    refine_to(knowledge, first, range_resize(arena, range, first->type.width, sign), depth);
  } else if (kind_is_extremum(e->kind)) {
    Comparison side = comparison_swap(kind_wins(e->kind));
    for (uint32_t i = 0; i < e->count; i++)
      refine_to(knowledge, e->operands[i], range_allowed_by(arena, side, range), depth);
  } else if (expr_is_offset(e)) {
    for (sign = UNSIGNED; sign <= SIGNED; sign++)
      refine_to(knowledge, last,
                range_offset(arena, known.range[sign], int_negate(arena, first->value)), depth);
  } else if (e->kind == EXPR_UDIV && expr_is_nonzero_constant(last)) {
    refine_to(knowledge, first, dividends(arena, range, last->value), depth);
  } else if ((e->kind == EXPR_MUL || e->kind == EXPR_TRUNC) &&
             !range_contains(range, int_from(arena, e->type.width, 0))) {
    refine_to(knowledge, last, range_non_zero(arena, last->type.width), depth);
  }
}

/* A zext has the value of its operand, and so its multiples. */
static void refine_multiple(Knowledge *knowledge, const Expr *e, Int multiple) {
  Arena *arena = &knowledge->store.ctx->scratch;
  for (;; e = e->operands[0]) {
    require_multiple(arena, refinement_of(knowledge, e), multiple);
    if (e->kind != EXPR_ZEXT || int_needed_bits(multiple, UNSIGNED) > e->operands[0]->type.width)
      return;
    multiple = int_resize(arena, multiple, e->operands[0]->type.width, UNSIGNED);
  }
}

static void refine_zero(Knowledge *knowledge, const Expr *e) {
  Context *ctx = knowledge->store.ctx;
  Division division;
  if (e->kind == EXPR_TRUNC) {
    const Expr *whole = e->operands[0];
    refine_multiple(knowledge, whole,
                    int_power_of_two(&ctx->scratch, whole->type.width, e->type.width));
  } else if (e->kind == EXPR_ADD && expr_match_remainder(ctx, e, &division) &&
             expr_is_constant(division.divisor)) {
    refine_multiple(knowledge, division.dividend, division.divisor->value);
  }
}

static void refine(Knowledge *knowledge, const Expr *e, const Bounds *known, uint32_t depth) {
  if (expr_is_constant(e) || depth > DEEPEST_REFINEMENT)
    return;
  Arena *arena = &knowledge->store.ctx->scratch;
  Bounds *bounds = refinement_of(knowledge, e);
  inherit(arena, bounds, known, int_from(arena, e->type.width, 0));
  Bounds refined = *bounds;
  if (e->count)
    refine_operands(knowledge, e, refined, depth + 1);
  if (int_is_zero(range_max(arena, refined.range[UNSIGNED], UNSIGNED)))
    refine_zero(knowledge, e);
}

static void refine_side(Knowledge *knowledge, const Expr *e, Comparison comparison,
                        const Bounds *other) {
  Arena *arena = &knowledge->store.ctx->scratch;
  if (comparison == CMP_EQ)
    refine(knowledge, e, other, 0);
  else
    refine_to(knowledge, e,
              range_allowed_by(arena, comparison, other->range[comparison_sign(comparison)]), 0);
}

/* Operands that differ have a difference other than zero, whatever wraps. */
static void refine_difference(Knowledge *knowledge, const Expr *a, const Expr *b,
                              Comparison comparison) {
  Context *ctx = knowledge->store.ctx;
  Range range = range_where(&ctx->scratch, comparison, int_from(&ctx->scratch, a->type.width, 0));
  refine_to(knowledge, expr_sub(ctx, a, b, 0), range, DEEPEST_REFINEMENT);
  refine_to(knowledge, expr_sub(ctx, b, a, 0), range, DEEPEST_REFINEMENT);
}

void knowledge_refine(Knowledge *knowledge, const Expr *compare) {
  const Expr *a = compare->operands[0];
  const Expr *b = compare->operands[1];
  Bounds right = *knowledge_bounds(knowledge, b);
  refine_side(knowledge, a, compare->comparison, &right);
  if (expr_is_constant(b))
    return;
  Bounds left = *knowledge_bounds(knowledge, a);
  refine_side(knowledge, b, comparison_swap(compare->comparison), &left);
  if (comparison_is_equality(compare->comparison))
    refine_difference(knowledge, a, b, compare->comparison);
}
