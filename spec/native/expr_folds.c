/* The folding constructors, and the ranges of what they make, against concrete values. */
#include "expr/signed.h"
#include "support/generator.h"
#include "support/judge.h"

enum { OPERATIONS = 30 };

static void fold_at_random(World *world, void *coverage) {
  maybe_guard_loop(world);
  for (int i = 0; i < OPERATIONS; i++) {
    judge_enter(world);
    Made made = make_any(world);
    judge_folds(world, coverage);
    judge_equal(world, "a constructor", made.plain, made.folded);
  }
}

static void folds(Arena *arena) {
  Coverage coverage = {0};
  for_worlds(arena, 600, (WorldOptions){.poison = true, .most_points = 256}, fold_at_random,
             &coverage);
  for_worlds(arena, 1200, (WorldOptions){.loops = true, .poison = true, .most_points = 200},
             fold_at_random, &coverage);
  coverage_require(&coverage, "csrc/expr/fold/*.c", "");
  coverage_require(&coverage, "csrc/expr/*.c", "");
}

typedef enum Derived { SUB, NOT, ASHR, UREM, UDIV_UP, SDIV, SREM, DERIVED_COUNT } Derived;

static Cell derived_value(Arena *arena, Derived operation, Cell a, Cell b) {
  if (!cell_has_value(a) || !cell_has_value(b) || (operation >= UREM && int_is_zero(b.value)))
    return (Cell){.outcome = OUTCOME_POISON};
  if (operation == ASHR) {
    uint32_t amount = (uint32_t)int_clamped(b.value, a.value.width);
    return amount < a.value.width ? (Cell){.value = int_shift_right(arena, a.value, amount, SIGNED)}
                                  : (Cell){.outcome = OUTCOME_POISON};
  }
  if (operation >= SDIV)
    return (Cell){.value =
                      (operation == SDIV ? int_div : int_rem)(arena, a.value, b.value, SIGNED)};
  if (operation < UREM)
    return (Cell){.value = operation == SUB ? int_sub(arena, a.value, b.value)
                                            : int_not(arena, a.value)};
  Int rest = int_rem(arena, a.value, b.value, UNSIGNED);
  Int quotient = int_div(arena, a.value, b.value, UNSIGNED);
  return (Cell){.value =
                    operation == UREM ? rest : int_offset(arena, quotient, !int_is_zero(rest))};
}

static Flags promise_difference(World *world, const Cell *a, const Cell *b) {
  Sign sign = world_below(world, 2);
  bool *broken = ARENA_ARRAY(world->arena, bool, world->points.count);
  FOR_POINTS (world, i)
    broken[i] = cell_has_value(a[i]) && cell_has_value(b[i])
                    ? int_sub_overflows(world->arena, a[i].value, b[i].value, sign)
                    : a[i].outcome != OUTCOME_MISSING && b[i].outcome != OUTCOME_MISSING;
  return world_one_in(world, 2) && world_exclude(world, broken) ? flag_of(sign) : 0;
}

static void judge_derived(World *world, Derived operation, const Expr *a, const Expr *b) {
  static const char *const names[] = {"sub", "not", "ashr", "urem", "udiv_up", "sdiv", "srem"};
  static const Expr *(*const builders[])(Context *, const Expr *,
                                         const Expr *) = {[ASHR] = expr_ashr,
                                                          [UREM] = expr_urem,
                                                          [UDIV_UP] = expr_udiv_up,
                                                          [SDIV] = expr_sdiv,
                                                          [SREM] = expr_srem};
  Context *ctx = &world->ctx;
  const Cell *left = world_values(world, a);
  const Cell *right = world_values(world, b);
  const Expr *result = operation == SUB
                           ? expr_sub(ctx, a, b, promise_difference(world, left, right))
                       : operation == NOT ? expr_not(ctx, a)
                                          : builders[operation](ctx, a, b);
  Cell *expected = ARENA_ARRAY(world->arena, Cell, world->points.count);
  FOR_POINTS (world, i)
    expected[i] = derived_value(world->arena, operation, left[i], right[i]);
  Text title = {.arena = world->arena};
  text_format(&title, "%s with %s", names[operation], world_show(world, b));
  judge_values(world, test_string(&title), a, expected, result);
  const Expr *classic = expr_signed_as_classic(ctx, result);
  if (classic)
    judge_equal(world, "the classic form", result, classic);
}

static void derive_at_random(World *world, void *data) {
  (void)data;
  Context *ctx = &world->ctx;
  for (int i = 0; i < OPERATIONS / 3; i++) {
    fill_pool(world, 2);
    uint32_t width = any_width(world);
    const Expr *a = any_integer(world, width);
    const Expr *b = any_integer(world, width);
    if (world_one_in(world, 6))
      a = expr_max(ctx, expr_not(ctx, a), expr_not(ctx, b), world_below(world, 2));
    judge_derived(world, world_below(world, DERIVED_COUNT), a, b);
    const Expr *wide = expr_any_extend(ctx, a, width + 2);
    Draft low = {EXPR_TRUNC, a->type, .count = 1, .operands = &wide};
    judge_equal(world, "any_extend", a, expr_intern(ctx, &low));
  }
}

static void derived_constructors(Arena *arena) {
  for_worlds(arena, 400, (WorldOptions){.loops = true, .poison = true, .most_points = 200},
             derive_at_random, NULL);
}

const Spec SPECS[] = {
    {"every fold keeps the value, and its flags and ranges are true", folds},
    {"subtraction, complement, rounding up and the signed operators have their values",
     derived_constructors},
    {0}};
