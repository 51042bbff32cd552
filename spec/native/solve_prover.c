/* The prover, under random guards, against concrete values. */
#include "expr/signed.h"
#include "solve/prove/polynomial.h"
#include "support/generator.h"
#include "support/judge.h"

enum { QUESTIONS = 12 };

typedef struct Tally {
  uint32_t proofs, narrowed, simplified, implied, invariant, assumed;
} Tally;

/* Some guards, and the points at which they hold. */
typedef struct Place {
  World *world;
  Tally *tally;
  const Guard *guards;
  bool *holds;
  ExprList compared;
  bool has_no_witness; /* so an answer must be true of the twins that have no flags */
} Place;

static const Expr *as_meant(const Place *place, const Expr *e) {
  return place->has_no_witness ? e->canonical : e;
}

static const Expr *any_predicate(World *world) {
  if (world->points.count == world->executions.count || !world_one_in(world, 8))
    return any_compare(world);
  const Expr *rec = any_recurrence(world, world->widths[MAIN], world->loops[OUTER])->canonical;
  if (!expr_is_affine(rec))
    return any_compare(world);
  VECTOR_PUSH(world->arena, &world->pool, rec);
  return condition_no_wrap(&world->ctx, rec, 1 + world_below(world, FLAGS_BOTH));
}

static const Expr *any_signed_operation(World *world, const Expr *e) {
  Context *ctx = &world->ctx;
  const Expr *other = (world_one_in(world, 3) ? any_integer : any_constant)(world, e->type.width);
  return (world_one_in(world, 3)   ? expr_ashr
          : world_one_in(world, 2) ? expr_sdiv
                                   : expr_srem)(ctx, e, other);
}

static void add_guard(Place *place) {
  World *world = place->world;
  const Expr *condition = any_condition(world, world_one_in(world, 5), any_predicate);
  bool tested = world_one_in(world, 2);
  const Cell *values = world_values(world, tested ? condition : condition->canonical);
  bool possible = false;
  FOR_POINTS (world, i)
    possible = possible || (place->holds[i] && cell_is_true(values[i]));
  if (!possible)
    return;
  FOR_POINTS (world, i)
    place->holds[i] = place->holds[i] && cell_is_true(values[i]);
  world->guards = place->guards = (tested ? guards_with_test : guards_with)(
      &world->ctx, world->arena, place->guards, condition, NULL);
  for (uint32_t i = 0; condition->kind == EXPR_COMPARE && i < 2; i++)
    VECTOR_PUSH(world->arena, &place->compared, condition->operands[i]);
}

static Place any_place(World *world, Tally *tally) {
  Place place = {world, tally, .holds = arena_allocate(world->arena, world->points.count)};
  memset(place.holds, true, world->points.count);
  maybe_guard_loop(world);
  fill_pool(world, world_below(world, 10));
  if (world_one_in(world, 3))
    VECTOR_PUSH(world->arena, &world->pool,
                any_signed_operation(world, any_integer(world, world->widths[MAIN])));
  for (uint32_t count = world_below(world, 5); count > 0; count--)
    add_guard(&place);
  return place;
}

/* Often one that a guard speaks of, or a near relative. */
static const Expr *any_subject(Place *place, uint32_t width) {
  World *world = place->world;
  const Expr *e = place->compared.count && !world_one_in(world, 3)
                      ? place->compared.items[world_below(world, place->compared.count)]
                      : any_integer(world, width);
  e = expr_resize(&world->ctx, e, width, world_below(world, 2));
  static const Kind kinds[] = {EXPR_ADD, EXPR_ADD, EXPR_MUL, EXPR_UDIV, EXPR_SMAX, EXPR_UMIN};
  if (world_one_in(world, 2))
    return e;
  if (world_one_in(world, 4))
    return any_signed_operation(world, e);
  e = make_binary(world, kinds[world_below(world, COUNT_OF(kinds))], e, any_integer(world, width),
                  0)
          .folded;
  return world_one_in(world, 4) && e->kind != EXPR_REC
             ? expr_with_use_flags(&world->ctx, e, any_flags(world))
             : e;
}

static Cell *values_here(Place *place, const Expr *e) {
  World *world = place->world;
  Cell *values =
      arena_copy(world->arena, world_values(world, e), world->points.count * sizeof(Cell));
  FOR_POINTS (world, i)
    values[i].outcome = place->holds[i] ? values[i].outcome : OUTCOME_MISSING;
  return values;
}

static void require_true(Place *place, const char *what, const Expr *condition) {
  World *world = place->world;
  const Cell *values = values_here(place, as_meant(place, condition));
  FOR_POINTS (world, i)
    if (cell_has_value(values[i]) && !cell_is_true(values[i]))
      world_fail(world, world->points.items[i], "%s: %s is false", what,
                 world_show(world, condition));
}

static Knowledge *knowledge_of(Place *place) {
  context_enter(&place->world->ctx);
  return (place->has_no_witness ? knowledge_new : knowledge_where_defined)(&place->world->ctx,
                                                                           place->guards);
}

static void ask_comparisons(Place *place, const Expr *a, const Expr *b) {
  World *world = place->world;
  Knowledge *knowledge = knowledge_of(place);
  for (int i = 0; i < 6; i++) {
    const Expr *sides[] = {a, b};
    Draft draft = {EXPR_COMPARE, integer_type(1), .comparison = any_comparison(world), .count = 2,
                   .operands = sides};
    if (!prove(knowledge, draft.comparison, a, b))
      continue;
    place->tally->proofs += !expr_plainly(&world->ctx, draft.comparison, a, b);
    require_true(place, "prove", expr_intern(&world->ctx, &draft));
  }
}

static void ask_arithmetic(Place *place, const Expr *a, const Expr *b) {
  static bool (*const overflows[])(Arena *, Int, Int, Sign) = {int_add_overflows, int_sub_overflows,
                                                               int_mul_overflows};
  World *world = place->world;
  Sign sign = world_below(world, 2);
  Operation operation = world_below(world, COUNT_OF(overflows));
  Knowledge *knowledge = knowledge_of(place);
  bool fits = prove_no_overflow(knowledge, operation, a, b, sign);
  Int distance = known_distance(knowledge, a, b, sign);
  const Cell *left = values_here(place, as_meant(place, a));
  const Cell *right = values_here(place, as_meant(place, b));
  FOR_POINTS (world, i) {
    if (!cell_has_value(left[i]) || !cell_has_value(right[i]))
      continue;
    Int x = left[i].value, y = right[i].value;
    bool wraps = fits && overflows[operation](world->arena, x, y, sign);
    if (wraps ||
        (int_less(x, y, sign) && int_less(distance, int_sub(world->arena, y, x), UNSIGNED)))
      world_fail(world, world->points.items[i], "%s of %s and %s (operation %d, sign %d)",
                 wraps ? "an overflow" : "the distance", world_show(world, a), world_show(world, b),
                 operation, sign);
  }
}

static void ask_bounds(Place *place, const Expr *e) {
  World *world = place->world;
  Sign sign = world_below(world, 2);
  Knowledge *knowledge = knowledge_of(place);
  Range range = known_range(knowledge, e, sign);
  Int multiple = known_multiple(knowledge, e);
  place->tally->narrowed += !range_equal(range, expr_range(&world->ctx, e, sign));
  const Cell *values = values_here(place, as_meant(place, e));
  FOR_POINTS (world, i)
    if (cell_has_value(values[i]) &&
        !(range_contains(range, values[i].value) && is_multiple(world, values[i].value, multiple)))
      world_fail(world, world->points.items[i], "%s is %s: not in [%s,%s), or no multiple of %s",
                 world_show(world, e), world_show_int(world, values[i].value),
                 world_show_int(world, range.low), world_show_int(world, range.high),
                 world_show_int(world, multiple));
}

static void ask_simpler(Place *place, const Expr *e) {
  const Expr *simpler =
      (world_one_in(place->world, 2) ? simplify : simplify_to_polynomial)(knowledge_of(place), e);
  place->tally->simplified += simpler != e;
  judge_values(place->world, "simplify", e, values_here(place, e), simpler);
}

static void ask_at_random(World *world, void *tally) {
  Place place = any_place(world, tally);
  for (int i = 0; i < QUESTIONS; i++) {
    uint32_t width = any_width(world);
    place.has_no_witness = i % 2;
    const Expr *a = any_subject(&place, width);
    const Expr *b = any_subject(&place, width);
    ask_comparisons(&place, a, b);
    ask_arithmetic(&place, a, b);
    ask_bounds(&place, a);
    ask_simpler(&place, b);
    const Expr *condition = any_condition(world, 1, any_predicate);
    if (prove_condition(knowledge_of(&place), condition))
      require_true(&place, "prove_condition", condition);
  }
}

static const WorldOptions STRAIGHT = {.poison = true, .most_points = 512};
static const WorldOptions LOOPS = {.loops = true, .poison = true, .most_points = 400};

static void under_guards(Arena *arena) {
  Tally tally = {0};
  for_worlds(arena, 500, STRAIGHT, ask_at_random, &tally);
  for_worlds(arena, 500, LOOPS, ask_at_random, &tally);
  CHECK(tally.proofs > 1000 && tally.narrowed > 1000 && tally.simplified > 500);
}

static Place where_true(World *world, const Expr *condition) {
  Place place = {world, .holds = ARENA_ARRAY(world->arena, bool, world->points.count)};
  const Cell *values = world_values(world, condition);
  FOR_POINTS (world, i)
    place.holds[i] = cell_is_true(values[i]);
  world->guards = arena_copy(world->arena, &(Guard){.condition = condition}, sizeof(Guard));
  return place;
}

static void imply_at_random(World *world, void *data) {
  Tally *tally = data;
  const Expr *conditions[QUESTIONS];
  fill_pool(world, 3);
  for (int i = 0; i < QUESTIONS; i++)
    conditions[i] = any_condition(world, 1, any_predicate);
  for (int i = 0; i < QUESTIONS; i++) {
    Place place = where_true(world, conditions[i]);
    for (int j = 0; j < QUESTIONS; j++) {
      context_enter(&world->ctx);
      if (i == j || !condition_implies(&world->ctx, conditions[i], conditions[j]))
        continue;
      tally->implied += conditions[i]->count && conditions[j]->count;
      require_true(&place, "condition_implies", conditions[j]);
    }
  }
}

static void implication(Arena *arena) {
  Tally tally = {0};
  for_worlds(arena, 400, LOOPS, imply_at_random, &tally);
  CHECK(tally.implied > 500);
}

static void ask_invariant(Place *place, const Loop *loop) {
  World *world = place->world;
  Context *ctx = &world->ctx;
  uint32_t width = world->widths[MAIN];
  const Expr *rec = any_recurrence(world, width, loop);
  const Expr *condition =
      condition_compare(ctx, any_comparison(world), rec, any_invariant(world, width, loop));
  if (world->facts.on_backedge && world_one_in(world, 3))
    condition = world->facts.on_backedge->condition;
  const Expr *invariant = condition_as_invariant(ctx, condition, loop, place->guards);
  if (!invariant || invariant == condition)
    return;
  place->tally->invariant++;
  CHECK(expr_precedes(invariant, loop));
  judge_values(world, "as an invariant", condition, values_here(place, condition), invariant);
}

static void ask_under_predicates(Place *place, const Loop *loop) {
  World *world = place->world;
  const Expr *rec = any_recurrence(world, world->widths[world_below(world, 2)], loop);
  const Expr *e = expr_resize(&world->ctx, rec, world->widths[WIDE], world_below(world, 2));
  e = expr_add(&world->ctx, e, any_integer(world, e->type.width), 0);
  ExprList predicates = {0};
  predicates_add(&world->ctx, &predicates, any_predicate(world));
  const Expr *result = expr_under_predicates(&world->ctx, e, loop, &predicates, true);
  Place assumed = where_true(world, predicates_union(&world->ctx, &predicates));
  place->tally->assumed += result != e;
  judge_values(world, "under predicates", e, values_here(&assumed, e), result);
}

static void loop_at_random(World *world, void *tally) {
  Place place = any_place(world, tally);
  const Loop *loop = world->loops[OUTER];
  Place inside = where_true(world, condition_constant(&world->ctx, true));
  const Guard *guard =
      guards_by_induction(&world->ctx, world->arena, loop, NULL, world->facts.on_backedge);
  for (; guard; guard = guard->next)
    require_true(&inside, "by induction", guard->condition);
  for (int i = 0; i < QUESTIONS / 2; i++) {
    context_enter(&world->ctx);
    world->guards = place.guards;
    ask_invariant(&place, loop);
    ask_under_predicates(&place, loop);
    const Expr *rec = any_recurrence(world, world->widths[MAIN], loop);
    if (expr_is_affine(rec))
      judge_equal(world, "provable flags", rec,
                  expr_with_flags(&world->ctx, rec, rec_provable_flags(&world->ctx, rec)));
  }
}

static void in_loops(Arena *arena) {
  Tally tally = {0};
  for_worlds(arena, 500, LOOPS, loop_at_random, &tally);
  CHECK(tally.invariant > 10 && tally.assumed > 200);
}

const Spec SPECS[] = {
    {"comparisons, ranges, overflow and simpler forms are true under guards", under_guards},
    {"one condition implies another only if it does", implication},
    {"invariant conditions, induction, provable flags and predicates are true", in_loops},
    {0}};
