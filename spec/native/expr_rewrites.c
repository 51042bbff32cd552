/* The rewrites, against concrete values. */
#include "support/generator.h"
#include "support/judge.h"

enum { ROUNDS = 5 };

static const WorldOptions LOOPS = {.loops = true, .poison = true, .most_points = 160};

static const Expr *next_subject(World *world) {
  context_enter(&world->ctx);
  fill_pool(world, 4);
  return world_one_in(world, 6) ? any_condition(world, 2, any_compare)
                                : any_integer(world, any_width(world));
}

static Cell *new_table(World *world) {
  return ARENA_ARRAY(world->arena, Cell, world->points.count);
}

static Visit find_division_by_zero(void *data, const Expr *e) {
  World *world = data;
  const Cell *values = world_values(world, e);
  FOR_POINTS (world, i)
    if (values[i].outcome == OUTCOME_DIVISION_BY_ZERO)
      world_fail(world, world->points.items[i], "%s is not total", world_show(world, e));
  return VISIT_NEXT;
}

static void restate_at_random(World *world, void *data) {
  (void)data;
  Context *ctx = &world->ctx;
  for (int round = 0; round < ROUNDS; round++) {
    const Expr *e = next_subject(world);
    judge_equal(world, "refold", e, expr_refold(ctx, e));
    const Expr *plain = expr_without_use_flags(ctx, e);
    CHECK(!(plain->traits & HAS_USE_FLAGS));
    judge_equal(world, "without_use_flags", e, plain);
    const Expr *total = expr_total(ctx, e);
    judge_equal(world, "total", e, total);
    expr_walk(ctx, total, find_division_by_zero, world);
    const Expr *classic = expr_classic(ctx, e);
    CHECK(!classic || !(classic->traits & (HAS_USE_FLAGS | HAS_EXTENDED_FORM)));
    if (classic)
      judge_equal(world, "classic", e, classic);
  }
}

static void restating(Arena *arena) {
  for_worlds(arena, 400, LOOPS, restate_at_random, NULL);
}

/* The value on another iteration, where that is one that the execution has and it is no poison. */
static Cell value_on(World *world, const Expr *e, uint32_t index, int loop, uint64_t iteration) {
  const Sample *here = world->points.items[index];
  int other = loop == OUTER ? INNER : OUTER;
  while (index && world->points.items[index - 1]->execution == here->execution)
    index--;
  for (; index < world->points.count; index++) {
    const Sample *there = world->points.items[index];
    if (there->execution != here->execution)
      break;
    if (there->iteration[other] == here->iteration[other] && there->iteration[loop] >= 0 &&
        (uint64_t)there->iteration[loop] == iteration)
      return world_values(world, e)[index];
  }
  return (Cell){.outcome = OUTCOME_MISSING};
}

/* The formula for an early iteration may name a step that has not been read by then. */
static Cell unless_step_unread(Cell expected, Cell found, uint64_t iteration) {
  return found.outcome != OUTCOME_VIOLATION && !cell_has_value(found) && iteration < 3
             ? (Cell){.outcome = OUTCOME_MISSING}
             : expected;
}

static void judge_at(World *world, const Expr *e, int loop) {
  const Expr *iteration = any_integer(world, any_width(world));
  const Expr *result = expr_at(&world->ctx, e, world->loops[loop], iteration);
  if (!result)
    return;
  const Cell *numbers = world_values(world, iteration);
  const Cell *found = world_values(world, result);
  Cell *expected = new_table(world);
  FOR_POINTS (world, i) {
    uint64_t number = cell_has_value(numbers[i]) ? int_clamped(numbers[i].value, UINT32_MAX) : 0;
    expected[i] = cell_has_value(numbers[i])
                      ? unless_step_unread(value_on(world, e, i, loop, number), found[i], number)
                      : numbers[i];
  }
  Text title = {.arena = world->arena};
  text_format(&title, "at %s of loop %d", world_show(world, iteration), loop);
  judge_values(world, test_string(&title), e, expected, result);
}

static void judge_shift(World *world, const Expr *e, int loop, int by) {
  const Expr *result = expr_shift(&world->ctx, e, world->loops[loop], by > 0);
  if (!result)
    return;
  const Cell *found = world_values(world, result);
  Cell *expected = new_table(world);
  FOR_POINTS (world, i) {
    uint64_t number = (uint64_t)world->points.items[i]->iteration[loop] + (uint64_t)by;
    expected[i] = value_on(world, e, i, loop, number);
    expected[i] = by > 0 ? expected[i] : unless_step_unread(expected[i], found[i], number);
  }
  judge_values(world, by > 0 ? "a shift forwards" : "a shift back", e, expected, result);
}

static void judge_last_value(World *world, const Expr *e, bool defined) {
  if (!world->loops[INNER]->count)
    return;
  const Expr *last =
      (defined ? expr_at_scope_defined : expr_at_scope)(&world->ctx, e, world->loops[OUTER]);
  const Cell *found = world_values(world, last);
  Cell *expected = new_table(world);
  FOR_POINTS (world, i) {
    uint64_t number = (uint64_t)world->points.items[i]->execution->backedges[INNER];
    expected[i] = value_on(world, e, i, INNER, number);
    expected[i] = defined ? expected[i] : unless_step_unread(expected[i], found[i], number);
  }
  judge_values(world, "after %M", e, expected, last);
}

static void move_at_random(World *world, void *data) {
  (void)data;
  world->varying = NULL; /* these rewrites leave symbols as they are */
  for (int round = 0; round < ROUNDS; round++) {
    const Expr *e = next_subject(world);
    int loop = world_one_in(world, 3) ? INNER : OUTER;
    judge_at(world, e, loop);
    judge_shift(world, e, loop, world_one_in(world, 2) ? 1 : -1);
    judge_last_value(world, e, false);
    judge_last_value(world, e, true);
  }
}

static void moving(Arena *arena) {
  for_worlds(arena, 400, LOOPS, move_at_random, NULL);
}

/* Where the replacement has the symbol's value, nothing changes; and no flag or range of the result
 * is false anywhere else. */
static void replace_at_random(World *world, void *data) {
  (void)data;
  for (int round = 0; round < ROUNDS; round++) {
    const Expr *e = next_subject(world);
    const Expr *symbol = world->symbols[0];
    const Expr *replacement = any_integer(world, symbol->type.width);
    const Expr *result = expr_replace(&world->ctx, e, symbol, replacement);
    const Cell *old = world_values(world, symbol);
    const Cell *new = world_values(world, replacement);
    Cell *expected = new_table(world);
    FOR_POINTS (world, i) {
      bool same =
          cell_has_value(old[i]) && cell_has_value(new[i]) && int_equal(old[i].value, new[i].value);
      expected[i] = same ? world_values(world, e)[i] : (Cell){.outcome = OUTCOME_MISSING};
    }
    if (result)
      judge_values(world, world_show(world, replacement), e, expected, result);
  }
}

static void replacing(Arena *arena) {
  for_worlds(arena, 400, LOOPS, replace_at_random, NULL);
}

const Spec SPECS[] = {
    {"refolding, and the total and classic forms, keep the value", restating},
    {"another iteration, a shift and the last value are what the loop computes", moving},
    {"replacing a symbol by its value changes nothing", replacing},
    {0}};
