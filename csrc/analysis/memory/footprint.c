/* The stretch of addresses that an access covers in a loop, in terms that are known before it.
 *
 * Addresses are taken modulo the size of the address space, so no flag is needed. Only the length
 * of the stretch must not wrap. Its first term is kept below half of that size, the next below a
 * quarter, and so on; by a condition where the ranges do not show it. */
#include "analysis/memory/memory.h"
#include "solve/recurrence/phi.h"

/* A term that is known only by a wider range than this would make a check that never passes. */
enum { WIDEST_RANGE_BITS = 24, MOST_TERMS = 6, LEAST_WIDTH = 16, LARGEST_GAIN_BITS = 8 };

typedef struct Measure {
  Context *ctx;
  const Loop *loop;
  Iterations *iterations;
  Footprint *footprint;
  uint32_t terms;
} Measure;

static Int greatest(Context *ctx, const Expr *e) {
  return range_max(&ctx->scratch, expr_range(ctx, e, UNSIGNED), UNSIGNED);
}

/* Requires that `e` is at most 2^bits, and returns a number of bits for which that then holds. */
static uint32_t limit_to(Measure *measure, const Expr *e, uint32_t bits) {
  Context *ctx = measure->ctx;
  uint32_t needed = int_needed_bits(greatest(ctx, e), UNSIGNED);
  if (needed <= bits)
    return needed;
  const Expr *limit = expr_constant(ctx, int_power_of_two(&ctx->scratch, e->type.width, bits));
  list_push(ctx, &measure->footprint->conditions, condition_compare(ctx, CMP_ULE, e, limit));
  return bits;
}

static uint32_t room_for_term(const Measure *measure, uint32_t width) {
  return width - 1 - measure->terms;
}

static bool widen(Measure *measure, const Expr *shift, const Expr *growth) {
  Footprint *footprint = measure->footprint;
  footprint->low = expr_add(measure->ctx, footprint->low, shift, 0);
  footprint->extent = expr_add(measure->ctx, footprint->extent, growth, 0);
  return ++measure->terms <= MOST_TERMS;
}

/* n runs move by the step n - 1 times. Where the step is no longer than what is covered so far, no
 * run at all gives a length that is still not negative, and so needs no case of its own. */
static bool add_motion(Measure *measure, const Loop *loop, const Expr *step) {
  Context *ctx = measure->ctx;
  step = expr_total(ctx, expr_refold(ctx, step));
  uint32_t width = step->type.width;
  const Expr *runs = measure->iterations->most_runs(measure->iterations, loop, width);
  if (!runs || !expr_precedes(step, measure->loop))
    return false;
  bool falls = expr_is_negative(ctx, step);
  const Expr *stride = falls ? expr_negate(ctx, step) : step;
  uint32_t room = room_for_term(measure, width);
  /* A stride of unknown sign is required not to be negative. */
  Int most = range_max(&ctx->scratch, expr_range(ctx, stride, SIGNED), SIGNED);
  uint32_t stride_room = expr_is_constant(step) ? room : room - width / 4;
  uint32_t stride_bits = int_needed_bits(most, UNSIGNED);
  stride_bits = limit_to(measure, stride, stride_bits < stride_room ? stride_bits : stride_room);
  limit_to(measure, runs, room - stride_bits);
  if (!expr_plainly(ctx, CMP_ULE, stride, measure->footprint->extent))
    runs = expr_max(ctx, runs, expr_like(ctx, runs, 1), UNSIGNED);
  const Expr *growth = expr_mul(ctx, stride, expr_offset(ctx, runs, -1), 0);
  return widen(measure, falls ? expr_negate(ctx, growth) : expr_like(ctx, growth, 0), growth);
}

/* A term that varies with no formula, such as a subscript that is a byte. */
static bool add_range(Measure *measure, const Expr *e) {
  Context *ctx = measure->ctx;
  Range range = expr_range(ctx, e->canonical, SIGNED);
  Int lowest = range_min(&ctx->scratch, range, SIGNED);
  Int span = int_sub(&ctx->scratch, range_max(&ctx->scratch, range, SIGNED), lowest);
  uint32_t bits = int_needed_bits(span, UNSIGNED);
  return bits <= WIDEST_RANGE_BITS && bits <= room_for_term(measure, span.width) &&
         widen(measure, expr_constant(ctx, lowest), expr_constant(ctx, span));
}

static bool add_term(Measure *measure, const Expr *e);

/* The most that a variable gains on one iteration, where it never loses; otherwise null. */
static const Expr *greatest_gain(const Measure *measure, const Variable *variable) {
  Context *ctx = measure->ctx;
  const Bounds *gain = variable_gain(ctx, measure->loop, variable);
  if (!gain || int_is_negative(range_min(&ctx->scratch, gain->range[SIGNED], SIGNED)))
    return NULL;
  Int most = range_max(&ctx->scratch, gain->range[SIGNED], SIGNED);
  return int_needed_bits(most, UNSIGNED) <= LARGEST_GAIN_BITS ? expr_constant(ctx, most) : NULL;
}

/* Requires that a narrow variable would not wrap even with its greatest gain on every iteration. */
static bool require_room(Measure *measure, const Expr *extension, const Expr *first,
                         const Expr *gain) {
  Context *ctx = measure->ctx;
  uint32_t width = extension->type.width;
  Sign sign = kind_sign(extension->kind);
  const Expr *runs = measure->iterations->most_runs(measure->iterations, measure->loop, width);
  if (!runs || expr_is_zero(gain))
    return runs;
  Int highest = int_highest(&ctx->scratch, extension->operands[0]->type.width, sign);
  const Expr *top = expr_resize(ctx, expr_constant(ctx, highest), width, sign);
  const Expr *steps = expr_udiv(ctx, expr_sub(ctx, top, first, 0), gain);
  list_push(ctx, &measure->footprint->conditions, condition_compare(ctx, CMP_ULE, runs, steps));
  return true;
}

/* A multiple of a variable that only rises, such as the `k` of `if (...) out[k++] = x`, lies
 * between its start and where its greatest gains would take it. */
static bool add_rising(Measure *measure, const Expr *e) {
  Context *ctx = measure->ctx;
  const Expr *scale = expr_is_scaled(e) ? e->operands[0] : expr_like(ctx, e, 1);
  const Expr *cast = expr_is_scaled(e) ? e->operands[1] : e;
  bool is_extended = expr_is_extension(cast);
  const Expr *symbol = is_extended || expr_is_pointer_cast(cast) ? cast->operands[0] : cast;
  const Variable *variable = loop_variable(measure->loop, symbol);
  const Expr *gain = variable ? greatest_gain(measure, variable) : NULL;
  const Expr *first = gain ? expr_replace(ctx, cast, symbol, variable->start) : NULL;
  if (!first || int_needed_bits(scale->value, SIGNED) > e->type.width / 2)
    return add_range(measure, e);
  first = expr_total(ctx, expr_refold(ctx, first));
  gain = expr_resize(ctx, gain, e->type.width, UNSIGNED);
  return (!is_extended || require_room(measure, cast, first, gain)) &&
         add_motion(measure, measure->loop, expr_mul(ctx, scale, gain, 0)) &&
         add_term(measure, expr_mul(ctx, scale, first, 0));
}

/* The recursion is as deep as the expression, whose size is limited. */
static bool add_term(Measure *measure, const Expr *e) {
  Context *ctx = measure->ctx;
  if (expr_precedes(e, measure->loop)) {
    measure->footprint->low =
        expr_add(ctx, measure->footprint->low, expr_total(ctx, expr_refold(ctx, e)), 0);
    return true;
  }
  if (expr_is_affine(e) && loop_contains(measure->loop, e->loop))
    return add_motion(measure, e->loop, e->operands[1]) && add_term(measure, e->operands[0]);
  if (e->kind != EXPR_ADD)
    return add_rising(measure, e);
  for (uint32_t i = 0; i < e->count; i++)
    if (!add_term(measure, e->operands[i]))
      return false;
  return true;
}

bool footprint_of(Context *ctx, const Loop *loop, const Expr *address, const Expr *size,
                  Iterations *iterations, Footprint *footprint) {
  Measure measure = {ctx, loop, iterations, footprint, 0};
  if (size->type.width < LEAST_WIDTH || !expr_precedes(size, loop))
    return false;
  size = expr_total(ctx, expr_refold(ctx, size));
  *footprint = (Footprint){expr_like(ctx, size, 0), size, {0}};
  limit_to(&measure, size, size->type.width - MOST_TERMS - 2);
  return add_term(&measure, expr_address(ctx, address));
}

/* The other's last byte is at least size - 1 bytes past the end of the stretch, going upwards from
 * its start. One that lies below it is a long way round. */
const Expr *footprint_misses(Context *ctx, const Footprint *footprint, const Expr *address,
                             uint64_t size) {
  const Expr *distance = expr_sub(ctx, expr_address(ctx, address), footprint->low, 0);
  return condition_compare(ctx, CMP_UGE, expr_offset(ctx, distance, (int64_t)size - 1),
                           expr_offset(ctx, footprint->extent, (int64_t)size - 1));
}
