/* Recurrences of constants against a constant, solved exactly, however often they wrap. */
#include "solve/count/exit_limit.h"

static bool has_constant_operands(const Solver *solver, const Test *test) {
  const Expr *rec = test->left;
  if (rec->kind != EXPR_REC || rec->loop != solver->loop || !expr_is_constant(test->right) ||
      AT_LIMIT(solver->ctx, max_cases, (rec->type.width - 1) / 8) /* bytes */)
    return false;
  for (uint32_t i = 0; i < rec->count; i++)
    if (!expr_is_constant(rec->operands[i]))
      return false;
  return true;
}

static Range staying_values(Arena *arena, const Test *test) {
  return range_where(arena, test->comparison, test->right->value);
}

/* In the counter's type where it fits. */
static ExitLimit constant_limit(const Solver *solver, Int count, uint32_t width) {
  uint32_t needed = int_needed_bits(count, UNSIGNED);
  return limit_exact(
      expr_constant(solver->ctx, int_resize(&solver->ctx->scratch, count,
                                            needed > width ? needed : width, UNSIGNED)));
}

static Int divide_up(Arena *arena, Int a, Int b) {
  return int_div(arena, int_add(arena, a, int_offset(arena, b, -1)), b, UNSIGNED);
}

/* The least k with k * step, modulo `modulus`, in [low, high], where 0 < low. */
typedef struct Target {
  Int step, modulus, low, high;
} Target;

/* If no multiple of the step lies in the interval itself, then k * step = x + j * modulus for some
 * x in it, and j * modulus, modulo the step, lies in the mirrored interval: a smaller problem of
 * the same kind, as in Euclid's algorithm. */
static bool first_hit(Arena *arena, Target target, Int *result) {
  VECTOR(Target) outer = {0};
  for (;;) {
    if (int_is_zero(target.step))
      return false;
    *result = divide_up(arena, target.low, target.step);
    if (!int_less(target.high, int_mul(arena, *result, target.step), UNSIGNED))
      break;
    VECTOR_PUSH(arena, &outer, target);
    target =
        (Target){int_rem(arena, target.modulus, target.step, UNSIGNED), target.step,
                 int_sub(arena, target.step, int_rem(arena, target.high, target.step, UNSIGNED)),
                 int_sub(arena, target.step, int_rem(arena, target.low, target.step, UNSIGNED))};
  }
  while (outer.count) {
    target = outer.items[--outer.count];
    *result = divide_up(arena, int_add(arena, target.low, int_mul(arena, target.modulus, *result)),
                        target.step);
  }
  return true;
}

ExitLimit count_constant_counter(const Solver *solver, const Test *test) {
  if (!is_counter(solver, test->left) || !has_constant_operands(solver, test))
    return (ExitLimit){0};
  Arena *arena = &solver->ctx->scratch;
  Int start = test->left->operands[0]->value;
  Range leaving = range_complement(arena, staying_values(arena, test));
  if (range_is_empty(leaving))
    return limit_never(solver);
  if (range_contains(leaving, start))
    return limit_exact(expr_integer(solver->ctx, start.width, 0));
  uint32_t wide = 2 * start.width + 2;
  Int last = int_offset(arena, leaving.high, -1);
  Target target = {int_resize(arena, test->left->operands[1]->value, wide, UNSIGNED),
                   int_power_of_two(arena, wide, start.width),
                   int_resize(arena, int_sub(arena, leaving.low, start), wide, UNSIGNED),
                   int_resize(arena, int_sub(arena, last, start), wide, UNSIGNED)};
  Int count;
  return first_hit(arena, target, &count) ? constant_limit(solver, count, start.width)
                                          : limit_never(solver);
}

/* With the operands read as signed, modulo 2^width. */
static Int value_at(Arena *arena, const Expr *rec, Int iteration, uint32_t width) {
  Int value = int_from(arena, width, 0);
  for (uint32_t i = 0; i < rec->count; i++)
    value = int_add(arena, value,
                    int_mul(arena, int_resize(arena, rec->operands[i]->value, width, SIGNED),
                            int_binomial(arena, iteration, i, width)));
  return value;
}

/* The iterations `residue` + 2^bits * x. */
typedef struct Class {
  Int residue;
  uint32_t bits;
} Class;

/* On a class the recurrence is again a polynomial in x with integer differences, so all its values
 * agree with the first in the low bits that those differences leave alone. */
static bool may_hold_root(Arena *arena, const Test *test, Class class) {
  const Expr *rec = test->left;
  Int *values = ARENA_ARRAY(arena, Int, rec->count);
  for (uint32_t x = 0; x < rec->count; x++) {
    Int offset = int_shift_left(arena, int_from(arena, class.residue.width, x), class.bits);
    values[x] = value_at(arena, rec, int_add(arena, class.residue, offset), rec->type.width);
  }
  uint32_t wrong_bit = int_trailing_zeros(int_sub(arena, values[0], test->right->value));
  for (uint32_t x = 1; x < rec->count; x++)
    if (int_trailing_zeros(int_sub(arena, values[x], values[0])) <= wrong_bit)
      return true;
  return false;
}

/* Finds the roots bit by bit, from the lowest. */
static ExitLimit least_root(const Solver *solver, const Test *test) {
  Arena *arena = &solver->ctx->scratch;
  const Expr *rec = test->left;
  uint32_t width = rec->type.width;
  VECTOR(Class) classes = {0};
  VECTOR_PUSH(arena, &classes, (Class){int_from(arena, width + 2 * rec->count, 0), 0});
  ExitLimit limit = limit_never(solver);
  const Int *best = NULL;
  for (uint32_t i = 0; i < classes.count; i++) {
    Class class = classes.items[i];
    if (AT_SHARE(solver->ctx, max_cases, 4, classes.count / (width + rec->count)))
      return (ExitLimit){0};
    if (best && !int_less(class.residue, *best, UNSIGNED))
      continue;
    if (int_equal(value_at(arena, rec, class.residue, width), test->right->value)) {
      best = arena_copy(arena, &class.residue, sizeof *best);
      limit = constant_limit(solver, *best, width);
    } else if (may_hold_root(arena, test, class)) {
      Int bit = int_power_of_two(arena, class.residue.width, class.bits++);
      VECTOR_PUSH(arena, &classes, class);
      VECTOR_PUSH(arena, &classes, (Class){int_add(arena, class.residue, bit), class.bits});
    }
  }
  return limit;
}

/* A parabola of true integers, and the stretch of staying values that it is in. */
typedef struct Parabola {
  const Expr *rec;
  Int vertex, from, low, high;
} Parabola;

static bool is_outside(Arena *arena, const Parabola *parabola, Int iteration) {
  Int value = value_at(arena, parabola->rec, iteration, iteration.width);
  return int_less(value, parabola->low, SIGNED) || int_less(parabola->high, value, SIGNED);
}

/* It is monotone on each side of its vertex, so "has left by now" can be bisected. */
static Int first_outside(Arena *arena, const Parabola *parabola) {
  Int inside = parabola->from;
  Int outside =
      int_add(arena, inside, int_power_of_two(arena, inside.width, parabola->rec->type.width + 2));
  if (int_less(inside, parabola->vertex, SIGNED) && is_outside(arena, parabola, parabola->vertex))
    outside = parabola->vertex;
  while (!int_is_one(int_sub(arena, outside, inside))) {
    Int middle = int_shift_right(arena, int_add(arena, inside, outside), 1, UNSIGNED);
    if (is_outside(arena, parabola, middle))
      outside = middle;
    else
      inside = middle;
  }
  return outside;
}

/* Follows the parabola from one turn of the type to the next, until it lands where the test fails.
 */
static ExitLimit first_departure(const Solver *solver, const Test *test) {
  Arena *arena = &solver->ctx->scratch;
  const Expr *rec = test->left;
  uint32_t width = rec->type.width;
  uint32_t wide = 3 * width + 24;
  Range staying = staying_values(arena, test);
  Int slope = int_resize(arena, rec->operands[1]->value, wide, SIGNED);
  Int bend = int_resize(arena, rec->operands[2]->value, wide, SIGNED);
  Parabola parabola = {
      .rec = rec, .vertex = int_from(arena, wide, 0), .from = int_from(arena, wide, 0)};
  if (int_is_negative(slope) != int_is_negative(bend))
    parabola.vertex = divide_up(arena, int_abs(arena, slope), int_abs(arena, bend));
  for (uint32_t turn = 0; !AT_LIMIT(solver->ctx, max_cases, turn) && !range_is_full(staying);
       turn++) {
    Int value = value_at(arena, rec, parabola.from, wide);
    Int wrapped = int_resize(arena, value, width, UNSIGNED);
    if (!range_contains(staying, wrapped))
      return constant_limit(solver, parabola.from, width);
    Int below = int_resize(arena, int_sub(arena, wrapped, staying.low), wide, UNSIGNED);
    Int above = int_resize(arena, int_sub(arena, staying.high, wrapped), wide, UNSIGNED);
    parabola.low = int_sub(arena, value, below);
    parabola.high = int_offset(arena, int_add(arena, value, above), -1);
    parabola.from = first_outside(arena, &parabola);
  }
  return (ExitLimit){0};
}

ExitLimit count_polynomial(const Solver *solver, const Test *test) {
  if (!has_constant_operands(solver, test) || test->left->count == 2 ||
      AT_LIMIT(solver->ctx, max_rec_size, test->left->count - 1))
    return (ExitLimit){0};
  ArenaMark mark = arena_mark(&solver->ctx->scratch);
  ExitLimit limit = {0};
  if (test->comparison == CMP_NE)
    limit = least_root(solver, test);
  else if (test->left->count == 3)
    limit = first_departure(solver, test);
  arena_release(&solver->ctx->scratch, mark);
  return limit;
}
