/* Floating-point counters whose every step is exact.
 *
 * The start and the step are whole multiples of one power of two, the unit. A type with p bits of
 * precision holds every multiple up to 2^p units, so within those the counter is an integer one,
 * whatever the rounding mode and the fast-math flags are. */
#include "analysis/loops/phi.h"
#include "analysis/loops/update.h"
#include "analysis/values/values.h"
#include "ir/text/float.h"

#include <float.h>

/* A unit this fine keeps every multiple far from the subnormal numbers. */
enum { FINEST_UNIT = 60 };

static uint32_t precision_of(const IrType *type) {
  if (type->kind != IR_TYPE_FLOAT)
    return 0;
  return type->width == 32 ? FLT_MANT_DIG : type->width == 64 ? DBL_MANT_DIG : 0;
}

/* In units of 1 / scale. */
typedef struct Counter {
  int64_t start, step;
  int64_t limit; /* of the magnitudes that are exact */
  double scale;
} Counter;

static bool is_whole(double number, int64_t limit) {
  return number >= (double)-limit && number <= (double)limit && number == (double)(int64_t)number;
}

static bool read_step(const IrValue *next, const IrValue *phi, double *step) {
  if (!next || (next->opcode != IR_FADD && next->opcode != IR_FSUB))
    return false;
  int side = next->opcode == IR_FADD && next->operands[1] == phi;
  if (next->operands[side] != phi || !ir_float_constant(next->operands[!side], step))
    return false;
  *step = next->opcode == IR_FSUB ? -*step : *step;
  return *step != 0;
}

static bool match_counter(const IrValue *phi, Counter *counter) {
  const IrValue *first = precision_of(phi->type) ? phi_input(phi, false) : NULL;
  double start = 0;
  double step = 0;
  if (!first || !ir_float_constant(first, &start) || !read_step(phi_input(phi, true), phi, &step))
    return false;
  int64_t limit = (int64_t)1 << precision_of(phi->type);
  for (int bits = 0; bits <= FINEST_UNIT; bits++) {
    double scale = (double)((int64_t)1 << bits);
    if (is_whole(start * scale, limit) && is_whole(step * scale, limit)) {
      *counter = (Counter){(int64_t)(start * scale), (int64_t)(step * scale), limit, scale};
      return true;
    }
  }
  return false;
}

static Counter mirrored(Counter counter) {
  return (Counter){-counter.start, -counter.step, counter.limit, -counter.scale};
}

/* How many steps it can take and stay exact. */
static int64_t exact_steps(Counter counter) {
  counter = counter.step < 0 ? mirrored(counter) : counter;
  return (counter.limit - counter.start) / counter.step;
}

FloatCounter float_counter_of(State *state, const IrValue *phi) {
  const Expr *most = loop_of(state, phi->block->loop)->constant_max;
  Counter counter;
  if (!most || !match_counter(phi, &counter) ||
      int_clamped(most->value, INT64_MAX) > (uint64_t)exact_steps(counter))
    return (FloatCounter){0};
  return (FloatCounter){true, (double)counter.start / counter.scale,
                        (double)counter.step / counter.scale};
}

/* The counter whose values a phi of the loop takes, or its next value, perhaps in a wider type. */
static bool counter_at(const IrLoop *loop, const IrValue *value, Counter *counter) {
  value = value->opcode == IR_FPEXT ? value->operands[0] : value;
  if (value->opcode == IR_PHI)
    return value->block == loop->header && match_counter(value, counter);
  for (uint32_t i = 0; (value->opcode == IR_FADD || value->opcode == IR_FSUB) && i < 2; i++) {
    const IrValue *phi = value->operands[i];
    if (phi->opcode == IR_PHI && phi->block == loop->header && phi_input(phi, true) == value &&
        match_counter(phi, counter) && exact_steps(*counter) > 0) {
      counter->start += counter->step;
      return true;
    }
  }
  return false;
}

/* The least number of units that is above a constant bound, or is at least that. */
static bool first_past(const Counter *counter, double bound, bool above, int64_t *units) {
  double scaled = bound * counter->scale;
  if (scaled < (double)-counter->limit || scaled > (double)counter->limit)
    return false;
  int64_t below = (int64_t)scaled - ((double)(int64_t)scaled > scaled);
  *units = below + (above || (double)below < scaled);
  return true;
}

/* The same for an integer that is converted, where that is exact too; as a 64-bit expression. */
static const Expr *first_past_integer(State *state, const IrLoop *loop, const Counter *counter,
                                      const IrValue *cast, bool above) {
  Context *ctx = state->ctx;
  const IrValue *integer = cast->operands[0];
  if (!analysis_models(integer->type) || integer->type->width >= precision_of(cast->type))
    return NULL;
  double reach = (double)((int64_t)1 << integer->type->width) * counter->scale;
  const Expr *bound = value_expr(state, integer);
  if (!is_whole(reach, counter->limit) || !expr_precedes(bound, loop_of(state, loop)))
    return NULL;
  bound = expr_resize(ctx, bound, INT_WORD_BITS, cast->opcode == IR_SITOFP ? SIGNED : UNSIGNED);
  bound = expr_mul(ctx, bound, expr_like(ctx, bound, (int64_t)counter->scale), 0);
  return expr_offset(ctx, bound, above);
}

/* A target that flushes subnormal numbers compares them as zero. */
static bool read_bound(const IrValue *bound, double *number) {
  return ir_float_constant(bound, number) &&
         (*number == 0 || ir_is_normal_float(bound->type->width, *number));
}

/* For a rising counter: the number of units from which on the test fails. */
static const Expr *failing_from(State *state, const IrLoop *loop, const Counter *counter,
                                const IrValue *bound, unsigned stays) {
  bool ordered = (stays & FLOAT_LESS) && !(stays & FLOAT_GREATER);
  if (bound->opcode == IR_SITOFP || bound->opcode == IR_UITOFP)
    return ordered ? first_past_integer(state, loop, counter, bound, stays & FLOAT_EQUAL) : NULL;
  double number = 0;
  int64_t units = 0;
  if (!read_bound(bound, &number) || !first_past(counter, number, stays & FLOAT_EQUAL, &units))
    return NULL;
  bool hits = stays == (FLOAT_LESS | FLOAT_GREATER) && (double)units == number * counter->scale &&
              units >= counter->start && (units - counter->start) % counter->step == 0;
  return ordered || hits ? expr_integer(state->ctx, INT_WORD_BITS, units) : NULL;
}

static unsigned exchanged(unsigned outcomes) {
  return (outcomes & FLOAT_EQUAL) | (outcomes & FLOAT_LESS ? FLOAT_GREATER : 0) |
         (outcomes & FLOAT_GREATER ? FLOAT_LESS : 0);
}

static const Expr *exact_count(State *state, const IrLoop *loop, const IrValue *test, bool stays) {
  Context *ctx = state->ctx;
  Counter counter;
  int side = !counter_at(loop, test->operands[0], &counter);
  if (side && !counter_at(loop, test->operands[1], &counter))
    return NULL;
  unsigned outcomes =
      (stays ? test->comparison : ~test->comparison) & (FLOAT_LESS | FLOAT_EQUAL | FLOAT_GREATER);
  outcomes = side != (counter.step < 0) ? exchanged(outcomes) : outcomes;
  counter = counter.step < 0 ? mirrored(counter) : counter;
  const Expr *end = failing_from(state, loop, &counter, test->operands[!side], outcomes);
  if (!end)
    return NULL;
  const Expr *start = expr_like(ctx, end, counter.start);
  const Expr *distance = expr_sub(ctx, expr_max(ctx, end, start, SIGNED), start, 0);
  const Expr *count = expr_udiv(ctx, expr_offset(ctx, distance, counter.step - 1),
                                expr_like(ctx, end, counter.step));
  Int most = known_max(knowledge_new(ctx, loop_of(state, loop)->facts->on_entry), count);
  return int_clamped(most, INT64_MAX) <= (uint64_t)exact_steps(counter) ? count : NULL;
}

/* A value of one iteration, where the header's only floating-point input is `phi`. */
typedef struct Run {
  const IrLoop *loop;
  const IrValue *phi; /* null until the first one is met */
  double value;
} Run;

static bool is_plain(double number) {
  double size = number < 0 ? -number : number;
  return size == 0 || (size >= FLT_MIN && size <= FLT_MAX);
}

static double computed(IrOpcode opcode, double a, double b) {
  return opcode == IR_FADD ? a + b : opcode == IR_FSUB ? a - b : opcode == IR_FMUL ? a * b : a / b;
}

/* Flags and `!fpmath` allow other roundings, and a target may flush subnormal numbers to zero. A
 * double has more than twice a float's precision, so rounding one operation twice does no harm. */
static bool evaluate(Context *ctx, Run *run, const IrValue *value, uint32_t depth, double *number) {
  if (value->kind != IR_INSTRUCTION)
    return ir_float_constant(value, number) && is_plain(*number);
  if (!precision_of(value->type) || (value->flags & IR_FAST_MATH) ||
      ir_attachment(value, "!fpmath") || AT_SHARE(ctx, max_search_depth, 4, depth))
    return false;
  if (value->opcode == IR_PHI && !run->phi && value->block == run->loop->header) {
    const IrValue *start = phi_input(value, false);
    run->phi =
        start && phi_input(value, true) && ir_float_constant(start, &run->value) ? value : NULL;
  }
  double right = 0;
  bool binary = value->opcode >= IR_FADD && value->opcode <= IR_FDIV;
  if (value == run->phi)
    *number = run->value;
  else if ((!binary && value->opcode != IR_FPEXT && value->opcode != IR_FPTRUNC) ||
           !evaluate(ctx, run, value->operands[0], depth + 1, number) ||
           (binary && !evaluate(ctx, run, value->operands[1], depth + 1, &right)) ||
           (value->opcode == IR_FDIV && right == 0))
    return false;
  *number = binary ? computed(value->opcode, *number, right) : *number;
  if (!is_plain(*number))
    return false;
  *number = value->type->width == 32 ? (float)*number : *number;
  return true;
}

/* Runs a loop on constants, with the rounding of IEEE 754. */
static const Expr *count_by_running(Context *ctx, const IrLoop *loop, const IrValue *test,
                                    bool stays) {
  Run run = {.loop = loop};
  for (uint32_t iteration = 0; !AT_LIMIT(ctx, max_fold_steps, iteration); iteration++) {
    double a = 0;
    double b = 0;
    if ((test->flags & IR_FAST_MATH) || !evaluate(ctx, &run, test->operands[0], 0, &a) ||
        !evaluate(ctx, &run, test->operands[1], 0, &b) || !run.phi)
      return NULL;
    unsigned outcome = a < b ? FLOAT_LESS : a > b ? FLOAT_GREATER : FLOAT_EQUAL;
    if (((test->comparison & outcome) != 0) != stays)
      return expr_integer(ctx, INT_WORD_BITS, iteration);
    if (!evaluate(ctx, &run, phi_input(run.phi, true), 0, &a))
      return NULL;
    run.value = a;
  }
  return NULL;
}

FloatExit float_exit_count(State *state, const IrLoop *loop, const IrValue *test, bool stays) {
  const Expr *count = exact_count(state, loop, test, stays);
  return (FloatExit){count ? count : count_by_running(state->ctx, loop, test, stays),
                     count != NULL};
}
