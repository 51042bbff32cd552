#include "world.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "numbers.h"

/* Positions: %L, then the symbol that it defines, then %M. */
enum { OUTER_POSITION = 10, VARYING_POSITION, INNER_POSITION };
enum { WIDEST_SMALL = 5, MOST_BACKEDGES = 18, MOST_INNER_BACKEDGES = 3 };

static Int random_int(World *world, uint32_t width) {
  if (width <= WIDEST_SMALL && world_one_in(world, 2))
    return int_from(world->arena, width, test_random(&world->random));
  return test_random_int(world->arena, width, &world->random);
}

static void choose_widths(World *world, bool small) {
  static const uint32_t small_ones[][WIDTH_COUNT] = {{1, 2, 3}, {2, 3, 4}, {2, 3, 5}, {1, 3, 5},
                                                     {3, 4, 5}, {2, 4, 5}, {3, 4, 5}};
  static const uint32_t others[][WIDTH_COUNT] = {{2, 4, 8},     {3, 4, 9},     {4, 8, 16},
                                                 {8, 32, 64},   {32, 63, 65},  {32, 64, 128},
                                                 {64, 65, 127}, {64, 128, 200}};
  const uint32_t *widths = small || !world_one_in(world, 3)
                               ? small_ones[world_below(world, COUNT_OF(small_ones))]
                               : others[world_below(world, COUNT_OF(others))];
  memcpy(world->widths, widths, sizeof world->widths);
}

static bool within(World *world, const Bounds *bounds, Int value) {
  return range_contains(bounds->range[UNSIGNED], value) &&
         int_is_zero(int_rem(world->arena, value, bounds->multiple, UNSIGNED));
}

static Bounds random_bounds(World *world, uint32_t width) {
  Bounds bounds = bounds_unknown(world->arena, width);
  if (world_one_in(world, 2))
    return bounds;
  if (width > 2 && world_one_in(world, 3))
    bounds.multiple = int_from(world->arena, width, 2 + world_below(world, 3));
  Int low = random_int(world, width);
  low = int_sub(world->arena, low, int_rem(world->arena, low, bounds.multiple, UNSIGNED));
  bounds.range[UNSIGNED] = bounds.range[SIGNED] =
      range_closed(world->arena, low, random_int(world, width));
  return bounds;
}

static Symbol *new_symbol(World *world, const char *name, Type type, bool poison) {
  Bounds bounds = random_bounds(world, type.width);
  Symbol *symbol =
      (Symbol *)context_declare_symbol(&world->ctx, slice_of(name), type, &bounds)->symbol;
  symbol->never_poison = !poison || world_one_in(world, 2);
  return symbol;
}

static void declare_symbols(World *world, bool poison) {
  static const char *const names[MOST_SYMBOLS] = {"%a", "%b", "%c", "%d", "%e", "%f"};
  world->symbol_count = 1 + world_below(world, world_one_in(world, 4) ? MOST_SYMBOLS : 3);
  for (uint32_t i = 0; i < world->symbol_count; i++) {
    Type type = {world->widths[i < 2 && !world_one_in(world, 6) ? MAIN : world_below(world, 3)],
                 i > 0 && world_one_in(world, 8)};
    world->symbols[i] = expr_symbol(&world->ctx, new_symbol(world, names[i], type, poison));
  }
}

static void declare_loops(World *world, WorldOptions options) {
  Context *ctx = &world->ctx;
  world->loops[OUTER] = context_declare_loop(ctx, slice_of("%L"), NULL);
  world->loops[INNER] = context_declare_loop(ctx, slice_of("%M"), world->loops[OUTER]);
  world->loops[OUTER]->position = OUTER_POSITION;
  world->loops[INNER]->position = INNER_POSITION;
  world->loops[OUTER]->facts = &world->facts;
  if (!options.loops)
    return;
  if (world_one_in(world, 4)) {
    Symbol *symbol = ARENA_NEW(world->arena, Symbol);
    *symbol = *new_symbol(world, "%v", integer_type(world->widths[MAIN]), options.poison);
    symbol->loop = world->loops[OUTER];
    symbol->position = VARYING_POSITION;
    world->varying = expr_symbol(ctx, symbol);
  }
  const Expr *first = world->symbols[0];
  if (first->type.width < WIDEST_SMALL && first->symbol->never_poison && world_one_in(world, 4))
    loop_declare_count(ctx, world->loops[OUTER], first);
  for (int i = OUTER; i < LOOP_COUNT; i++) {
    uint32_t count = world_below(world, 1 + (i == OUTER ? 9 : MOST_INNER_BACKEDGES));
    if (!world->loops[i]->count && world_one_in(world, 3))
      loop_declare_count(ctx, world->loops[i],
                         expr_integer(ctx, world->widths[world_below(world, 3)], count));
  }
}

static Cell random_cell(World *world, const Symbol *symbol) {
  if (!symbol->never_poison && world_one_in(world, 8))
    return (Cell){.outcome = OUTCOME_POISON};
  Range range = symbol->bounds.range[UNSIGNED];
  for (int attempt = 0; attempt < 8; attempt++) {
    Int value = world_one_in(world, 4) ? int_offset(world->arena, range.high, -1 - attempt)
                                       : random_int(world, symbol->type.width);
    if (within(world, &symbol->bounds, value))
      return (Cell){.value = value};
  }
  return (Cell){.value =
                    range_is_full(range) ? int_from(world->arena, range.low.width, 0) : range.low};
}

static int choose_backedges(World *world, const Execution *execution, int loop, uint32_t most) {
  const Expr *count = world->loops[loop]->count;
  if (!world->ctx.program && world_one_in(world, 6))
    return NOT_ENTERED;
  if (count)
    return (int)int_low_word(expr_is_constant(count) ? count->value : execution->symbols[0].value,
                             UNSIGNED);
  return (int)world_below(world, 1 + (world_one_in(world, 2) ? most : most / 4));
}

static const Sample *add_point(World *world, Sample point) {
  const Sample *kept = arena_copy(world->arena, &point, sizeof point);
  VECTOR_PUSH(world->arena, &world->points, kept);
  return kept;
}

static void add_points(World *world, Execution *execution) {
  Sample point = {execution, {NOT_ENTERED, NOT_ENTERED}, .varying.outcome = OUTCOME_MISSING};
  if (execution->backedges[OUTER] == NOT_ENTERED)
    add_point(world, point);
  for (int i = 0; i <= execution->backedges[OUTER]; i++) {
    const Sample *last = NULL;
    if (world->varying)
      point.varying = random_cell(world, world->varying->symbol);
    point.iteration[OUTER] = i;
    for (int j = execution->backedges[INNER] < 0 ? -1 : 0; j <= execution->backedges[INNER]; j++) {
      point.iteration[INNER] = j;
      point.previous[INNER] = last;
      last = add_point(world, point);
    }
    point.previous[OUTER] = last;
  }
}

static void add_execution(World *world, Execution execution, bool loops) {
  static const uint32_t most[LOOP_COUNT] = {MOST_BACKEDGES, MOST_INNER_BACKEDGES};
  for (int i = OUTER; i < LOOP_COUNT; i++)
    execution.backedges[i] = loops ? choose_backedges(world, &execution, i, most[i]) : NOT_ENTERED;
  Execution *kept = arena_copy(world->arena, &execution, sizeof execution);
  VECTOR_PUSH(world->arena, &world->executions, kept);
  add_points(world, kept);
}

/* The execution whose symbols are the digits of a number, unless one is out of its bounds. */
static void add_numbered_execution(World *world, uint64_t digits, bool loops) {
  Execution execution = {0};
  for (uint32_t i = 0; i < world->symbol_count; i++) {
    const Symbol *symbol = world->symbols[i]->symbol;
    execution.symbols[i].value = int_from(world->arena, symbol->type.width, digits);
    digits >>= symbol->type.width;
    if (!within(world, &symbol->bounds, execution.symbols[i].value))
      return;
  }
  add_execution(world, execution, loops);
}

static void add_executions(World *world, WorldOptions options) {
  uint32_t bits = 0;
  for (uint32_t i = 0; i < world->symbol_count; i++)
    bits += world->symbols[i]->type.width;
  uint32_t usual_points = options.loops ? 6 : 1;
  bool few = bits < 16 && usual_points << bits <= options.most_points;
  for (uint64_t digits = 0; few && !(digits >> bits); digits++)
    add_numbered_execution(world, digits, options.loops);
  uint32_t wanted = few && !options.loops ? world->points.count + 8 : options.most_points;
  while (world->points.count < wanted) {
    Execution execution = {0};
    for (uint32_t i = 0; i < world->symbol_count; i++)
      execution.symbols[i] = random_cell(world, world->symbols[i]->symbol);
    add_execution(world, execution, options.loops);
  }
}

static bool always_entered(Program *program, const Loop *loop, Position from) {
  (void)program, (void)loop, (void)from;
  return true;
}

static const Expr *no_definition(Program *program, const Symbol *symbol) {
  (void)program, (void)symbol;
  return NULL;
}

static const Expr *no_value(Program *program, const Symbol *symbol, const Loop *scope) {
  (void)scope;
  return no_definition(program, symbol);
}

static void open_world(World *world, WorldOptions options) {
  Limits limits = limits_standard();
  if (world_one_in(world, 10)) {
    limits.max_arith_depth = world_below(world, 3);
    limits.max_cast_depth = world_below(world, 3);
    limits.max_fold_steps = world_below(world, 40);
    limits.max_expr_size = 4 + world_below(world, 20);
    limits.max_proof_steps = world_below(world, 20);
  }
  context_open(&world->ctx, world->arena->host, &limits, &SOLVER_FACTS);
  world->program = (Program){
      .always_entered = always_entered, .definition = no_definition, .value_at_scope = no_value};
  world->ctx.program = options.loops && world_one_in(world, 3) ? &world->program : NULL;
  world->recorder.arena = world->arena;
  choose_widths(world, options.small);
  declare_symbols(world, options.poison);
  declare_loops(world, options);
  add_executions(world, options);
}

static uint64_t setting(const char *name, uint64_t standard) {
  const char *text = getenv(name);
  return text ? strtoull(text, NULL, 10) : standard;
}

typedef struct Attempt {
  World *world;
  void (*trial)(World *world, void *data);
  void *data;
} Attempt;

static void run_attempt(Arena *arena, void *data) {
  const Attempt *attempt = data;
  (void)arena;
  attempt->trial(attempt->world, attempt->data);
}

void for_worlds(Arena *arena, uint32_t count, WorldOptions options,
                void (*trial)(World *world, void *data), void *data) {
  uint64_t first = setting("SCEV_SEED", 1);
  for (uint64_t i = 0; i < count * setting("SCEV_TRIALS", 1); i++) {
    Arena own = {.host = arena->host};
    World world = {.arena = &own, .seed = first + i, .random = hash_mix(1, first + i)};
    open_world(&world, options);
    CHECK_THAT(test_try(arena, run_attempt, &(Attempt){&world, trial, data}),
               "raised: %s; SCEV_SEED=%llu", test_host(arena)->message,
               (unsigned long long)world.seed);
    context_close(&world.ctx);
    arena_close(&own);
  }
}

uint32_t world_next_point(const World *world, uint32_t index) {
  while (index < world->points.count && world->points.items[index]->execution->struck_out)
    index++;
  return index;
}

bool world_exclude(World *world, const bool *marked) {
  Map doomed = {0};
  FOR_POINTS (world, i)
    if (marked[i])
      map_put(world->arena, &doomed, world->points.items[i]->execution, world);
  bool any_left = false;
  FOR_POINTS (world, i)
    any_left = any_left || !map_get(&doomed, world->points.items[i]->execution);
  for (uint32_t i = 0; any_left && i < world->executions.count; i++)
    if (map_get(&doomed, world->executions.items[i]))
      world->executions.items[i]->struck_out = true;
  return any_left;
}

const char *world_show(World *world, const Expr *e) {
  Text text = {.arena = world->arena};
  if (e)
    expr_print(&world->ctx, &text, e);
  return e ? test_string(&text) : "nothing";
}

const char *world_show_int(World *world, Int value) {
  return world_show(world, expr_constant(&world->ctx, value));
}

static void describe_symbol(World *world, const Expr *symbol, Cell cell) {
  Text text = {.arena = world->arena};
  type_print(&text, symbol->type);
  text_string(&text, " in ");
  range_print(&text, symbol->symbol->bounds.range[UNSIGNED]);
  fprintf(stderr, "  %s = %s (%s, a multiple of %s)\n", world_show(world, symbol),
          cell_has_value(cell) ? world_show_int(world, cell.value) : "poison", test_string(&text),
          world_show_int(world, symbol->symbol->bounds.multiple));
}

static void describe_guards(World *world, const char *title, const Guard *guard) {
  for (; guard; guard = guard->next)
    fprintf(stderr, "  %s: %s\n", title, world_show(world, guard->condition));
}

void world_fail(World *world, const Sample *point, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fprintf(stderr, "\n  widths %u, %u and %u\n", world->widths[NARROW], world->widths[MAIN],
          world->widths[WIDE]);
  for (uint32_t i = 0; i < world->symbol_count; i++)
    describe_symbol(world, world->symbols[i], point->execution->symbols[i]);
  if (world->varying)
    describe_symbol(world, world->varying, point->varying);
  for (int i = OUTER; i < LOOP_COUNT; i++)
    if (point->iteration[i] != NOT_ENTERED)
      fprintf(stderr, "  iteration %d of %s, whose count is %d (declared: %s)\n",
              point->iteration[i], i == OUTER ? "%L" : "%M", point->execution->backedges[i],
              world_show(world, world->loops[i]->count));
  describe_guards(world, "on entry", world->facts.on_entry);
  describe_guards(world, "on the backedge", world->facts.on_backedge);
  describe_guards(world, "given", world->guards);
  spec_fail(__FILE__, __LINE__, "SCEV_SEED=%llu", (unsigned long long)world->seed);
}
