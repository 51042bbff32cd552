/* The counts of random loops, against running them. */
#include "expr/signed.h"
#include "solve/recurrence/phi.h"
#include "support/generator.h"
#include "support/judge.h"

enum { MOST_EXITS = 3, MOST_VARIABLES = 2 };
/* At small widths, every loop that ends at all does so before this iteration. */
enum { HORIZON = 140 };
enum { SMALL_WIDTH = 5, VARIABLE_POSITION = 15, UNDEFINED = -1 };

typedef struct Tally {
  Coverage coverage;
  uint32_t exact, predicated, never;
} Tally;

typedef struct Run {
  Evaluator evaluator;
  World *world;
  const Sample *point;
  int iteration;
  Evaluation variables[MOST_VARIABLES];
} Run;

static Outcome read_symbol(Evaluator *evaluator, const Expr *symbol, Int *value) {
  const Run *run = (Run *)evaluator;
  const LoopFacts *facts = &run->world->facts;
  for (uint32_t i = 0; i < facts->variables.count; i++) {
    *value = run->variables[i].value;
    if (facts->variables.items[i].symbol == symbol)
      return run->variables[i].outcome == OUTCOME_VALUE ? OUTCOME_VALUE : OUTCOME_POISON;
  }
  Cell cell = world_value_at(run->world, symbol, run->point);
  *value = cell.value;
  return cell.outcome;
}

static bool read_iteration(Evaluator *evaluator, const Loop *loop, Int *number) {
  (void)loop;
  *number = int_from(evaluator->arena, INT_WORD_BITS, (uint64_t)((Run *)evaluator)->iteration);
  return true;
}

static Run start_run(World *world, const Sample *point) {
  Run run = {
      {world->arena, read_symbol, read_iteration, .checks_flags = true}, world, .point = point};
  for (uint32_t i = 0; i < world->facts.variables.count; i++)
    run.variables[i] = expr_evaluate(&run.evaluator, world->facts.variables.items[i].start);
  return run;
}

static void take_backedge(Run *run) {
  const LoopFacts *facts = &run->world->facts;
  Evaluation next[MOST_VARIABLES] = {0};
  for (uint32_t i = 0; i < facts->variables.count; i++)
    next[i] = expr_evaluate(&run->evaluator, facts->variables.items[i].next);
  memcpy(run->variables, next, sizeof next);
  run->iteration++;
}

/* The backedges taken, up to the horizon; UNDEFINED where a test is poison. */
static int run_loop(World *world, const Sample *point, const Problem *problem, uint32_t *exit) {
  for (Run run = start_run(world, point); run.iteration < HORIZON; take_backedge(&run)) {
    for (*exit = 0; *exit < problem->exit_count; ++*exit) {
      Evaluation stay = expr_evaluate(&run.evaluator, problem->exits[*exit].stay);
      if (stay.outcome != OUTCOME_VALUE)
        return UNDEFINED;
      if (int_is_zero(stay.value))
        return run.iteration;
    }
  }
  return HORIZON;
}

typedef struct Verdict {
  World *world;
  const Problem *problem;
  const Count *count;
  Run run;
  int taken;
} Verdict;

static void refute(const Verdict *verdict, const char *what, const Expr *claim) {
  World *world = verdict->world;
  const Problem *problem = verdict->problem;
  Text text = {.arena = world->arena};
  for (uint32_t i = 0; i < problem->exit_count; i++)
    text_format(&text, "\n  while %s", world_show(world, problem->exits[i].stay));
  for (uint32_t i = 0; i < world->facts.variables.count; i++) {
    const Variable *variable = &world->facts.variables.items[i];
    text_format(&text, "\n  %s starts as %s and becomes %s", world_show(world, variable->symbol),
                world_show(world, variable->start), world_show(world, variable->next));
  }
  world_fail(world, verdict->run.point,
             "%s %s is false: %d backedges are taken%s\n  if %s (finite %d, by hand %d)", what,
             world_show(world, claim), verdict->taken, test_string(&text),
             world_show(world, verdict->count->predicate), problem->finite, problem->by_hand);
}

static Int value_of_claim(Verdict *verdict, const char *what, const Expr *claim) {
  Evaluation result = expr_evaluate(&verdict->run.evaluator, claim);
  if (result.outcome != OUTCOME_VALUE)
    refute(verdict, what, claim);
  return result.value;
}

static int number_of(Verdict *verdict, const char *what, const Expr *claim) {
  return (int)int_clamped(value_of_claim(verdict, what, claim), HORIZON);
}

/* A predicate or a bound that is poison says nothing: it may speak of an exit that is not reached.
 */
static bool is_poison(Verdict *verdict, const Expr *claim) {
  Outcome outcome = expr_evaluate(&verdict->run.evaluator, claim).outcome;
  return outcome == OUTCOME_POISON || outcome == OUTCOME_VIOLATION;
}

/* Returns whether the count's predicates hold, so that it says something. */
static bool judge_count(Verdict verdict) {
  const Count *count = verdict.count;
  int taken = verdict.run.iteration = verdict.taken;
  bool ended = taken < HORIZON;
  if (count->never && ended)
    refute(&verdict, "never, unlike", count->exact);
  if (is_poison(&verdict, count->predicate) ||
      !number_of(&verdict, "the definedness of the predicate", count->predicate))
    return false;
  const Expr *claims[] = {count->exact, count->constant_max, count->symbolic_max};
  static const char *const names[] = {"the count", "the maximum", "the symbolic maximum"};
  for (size_t i = 0; i < COUNT_OF(claims); i++) {
    if (!claims[i] || (claims[i] != count->exact && is_poison(&verdict, claims[i])))
      continue;
    int claimed = number_of(&verdict, names[i], claims[i]);
    bool is_exact = i == 0 || (i == 1 && count->max_or_zero && taken);
    if (claimed < taken || (ended && is_exact && claimed != taken))
      refute(&verdict, names[i], claims[i]);
  }
  if (ended && (uint64_t)(taken + 1) % int_low_word(count->multiple->value, UNSIGNED))
    refute(&verdict, "the multiple", count->multiple);
  return true;
}

static void judge_form(Verdict *verdict, const Expr *form, Evaluation expected) {
  /* A recurrence reads its step even on the first iteration, where the loop has not. */
  if (form && expected.outcome == OUTCOME_VALUE && !is_poison(verdict, form) &&
      !int_equal(value_of_claim(verdict, "a form's definedness", form), expected.value))
    refute(verdict, "the closed form", form);
}

/* What is said of every iteration: the variables' forms, and the flags that the count shows. */
static void judge_iterations(Verdict verdict, const ExprList *implied) {
  const LoopFacts *facts = &verdict.world->facts;
  for (Run *run = &verdict.run; run->iteration <= verdict.taken; take_backedge(run)) {
    for (uint32_t i = 0; i < facts->variables.count; i++) {
      judge_form(&verdict, facts->variables.items[i].closed_form, run->variables[i]);
      if (run->iteration < verdict.taken - (verdict.taken == HORIZON))
        judge_form(&verdict, facts->variables.items[i].early_form, run->variables[i]);
    }
    for (uint32_t i = 0; i < implied->count; i++)
      if (expr_evaluate(&run->evaluator, implied->items[i]).outcome == OUTCOME_VIOLATION)
        refute(&verdict, "the implied no-wrap fact", implied->items[i]);
  }
}

static bool is_entered(World *world, uint32_t index) {
  for (const Guard *guard = world->facts.on_entry; guard; guard = guard->next)
    if (!cell_is_true(world_values(world, guard->condition)[index]))
      return false;
  return true;
}

static void judge_counts(World *world, const Problem *problems, const Counts *counts,
                         Tally *tally) {
  bool judged[2] = {false, false};
  FOR_POINTS (world, i) {
    uint32_t exit = 0;
    const Sample *point = world->points.items[i];
    int taken = is_entered(world, i) ? run_loop(world, point, problems, &exit) : UNDEFINED;
    /* Past the horizon lies undefined behaviour, if the loop has to end or a wide value wraps. */
    bool doubtful = taken == HORIZON && (problems->finite || world->widths[WIDE] > SMALL_WIDTH);
    for (int assume = 0; assume < 2 && taken != UNDEFINED && !doubtful; assume++) {
      Verdict verdict = {world, &problems[assume], &counts[assume].whole, start_run(world, point),
                         taken};
      judged[assume] |= judge_count(verdict);
      if (!assume)
        judge_iterations(verdict, &counts->implied_no_wrap);
      verdict.count = &counts[assume].exits[exit < problems->exit_count ? exit : 0];
      if (problems->exit_count > 1 && taken < HORIZON)
        judge_count(verdict);
    }
  }
  for (int assume = 0; assume < 2; assume++)
    if (judged[assume])
      coverage_add_all(&tally->coverage, counts[assume].whole.derivation);
  CHECK(expr_is_one(counts[0].whole.predicate));
  for (uint32_t i = 0; judged[0] && i < world->facts.variables.count; i++)
    if (world->facts.variables.items[i].closed_form)
      coverage_add(&tally->coverage, world->facts.variables.items[i].claim.rule);
  tally->exact += judged[0] && counts[0].whole.exact;
  tally->never += judged[0] && counts[0].whole.never;
  tally->predicated += judged[1] && !expr_is_one(counts[1].whole.predicate);
}

static const Expr *any_variable(World *world) {
  return world->facts.variables.items[world_below(world, world->facts.variables.count)].symbol;
}

static const Expr *varied(World *world, const Expr *e) {
  static const Kind kinds[] = {EXPR_ADD,  EXPR_ADD,  EXPR_MUL,  EXPR_UDIV,
                               EXPR_UMAX, EXPR_SMAX, EXPR_UMIN, EXPR_SMIN};
  Context *ctx = &world->ctx;
  const Expr *other = any_integer(world, e->type.width);
  switch (world_below(world, 14)) {
  case 0:
  case 1:
  case 2: return make_cast(world, e, any_width(world), world_below(world, 2)).folded;
  case 3: return expr_mul(ctx, e, e, 0);
  case 4: return expr_urem(ctx, e, any_constant(world, e->type.width));
  case 5:
  case 6:
    e = make_binary(world, kinds[world_below(world, COUNT_OF(kinds))], e, other, 0).folded;
    return e->kind == EXPR_REC ? e : expr_with_use_flags(ctx, e, any_flags(world));
  case 7: return world->facts.variables.count ? expr_resize(ctx, e, 1, UNSIGNED) : e;
  case 8: return expr_select(ctx, any_compare(world), e, other);
  case 9:
    return (world_one_in(world, 2) ? expr_ashr : expr_sdiv)(
        ctx, e, expr_like(ctx, e, 1 + world_below(world, 3)));
  default: return e;
  }
}

static const Expr *any_moving(World *world, uint32_t width) {
  if (world->facts.variables.count && !world_one_in(world, 3))
    return expr_resize(&world->ctx, any_variable(world), width, world_below(world, 2));
  const Expr *rec = any_recurrence(world, width, world->loops[OUTER]);
  /* The evaluator cannot tell whether one of a higher degree wrapped on a skipped iteration. */
  return rec->count > 2 ? rec->canonical : rec;
}

/* A variable, its next value or its lowest bit, against a bound: what most methods look for. */
static const Expr *any_plain_test(World *world) {
  const Variable *variable = loop_variable(world->loops[OUTER], any_variable(world));
  const Expr *left = world_one_in(world, 3) ? variable->next : variable->symbol;
  if (world_one_in(world, 5))
    left = expr_resize(&world->ctx, left, 1, UNSIGNED);
  const Expr *right = world_one_in(world, 3) ? expr_integer(&world->ctx, left->type.width, 0)
                                             : any_integer(world, left->type.width);
  return condition_compare(&world->ctx, any_comparison(world), left, right);
}

static const Expr *any_test(World *world) {
  if (world->facts.variables.count && world_one_in(world, 2))
    return any_plain_test(world);
  if (world_one_in(world, 12))
    return any_compare(world);
  const Expr *left = varied(world, any_moving(world, any_width(world)));
  uint32_t width = left->type.width;
  const Expr *right = world_one_in(world, 6) ? any_moving(world, width)
                      : world_one_in(world, 20)
                          ? expr_add(&world->ctx, left, any_constant(world, width), 0)
                          : any_integer(world, width);
  return condition_compare(&world->ctx, any_comparison(world), left, right);
}

static const Expr *any_next(World *world, const Expr *symbol) {
  Context *ctx = &world->ctx;
  uint32_t width = symbol->type.width;
  const Expr *constant = any_constant(world, width);
  const Expr *two = expr_integer(ctx, width, 2);
  const Expr *odd = expr_resize(ctx, expr_resize(ctx, symbol, 1, UNSIGNED), width, UNSIGNED);
  switch (world_below(world, 20)) {
  case 19: {
    const Expr *low = expr_resize(ctx, symbol, (width + 1) / 2, UNSIGNED);
    return expr_add(ctx, expr_resize(ctx, low, width, world_below(world, 2)),
                    any_moving(world, width), 0);
  }
  case 17:
    return expr_offset(ctx, expr_mul(ctx, symbol, expr_offset(ctx, two, world_below(world, 2)), 0),
                       1 + world_below(world, 3));
  case 18: return expr_srem(ctx, expr_offset(ctx, symbol, 1), any_integer(world, width));
  case 14: return expr_add(ctx, expr_mul(ctx, symbol, constant, 0), any_moving(world, width), 0);
  case 15: return expr_is_zero(constant) ? symbol : expr_sdiv(ctx, symbol, constant);
  case 16: return expr_ashr(ctx, symbol, expr_integer(ctx, width, width > 1));
  case 0: return expr_udiv(ctx, symbol, two);
  case 1: return expr_is_zero(constant) ? symbol : expr_udiv(ctx, symbol, constant);
  case 2: return expr_with_use_flags(ctx, expr_mul(ctx, symbol, two, 0), any_flags(world));
  case 3: return expr_add(ctx, expr_mul(ctx, symbol, constant, 0), any_integer(world, width), 0);
  case 4: return any_moving(world, width);
  case 5: return expr_sub(ctx, any_integer(world, width), symbol, 0);
  case 6:
    return expr_add(ctx, symbol, expr_udiv(ctx, any_moving(world, width), expr_not(ctx, two)), 0);
  case 7:
  case 8: {
    const Expr *extra = expr_min(ctx, any_moving(world, width), two, UNSIGNED);
    const Expr *next = expr_add(ctx, symbol, expr_add(ctx, extra, constant, 0), 0);
    return expr_with_use_flags(ctx, next, any_flags(world));
  }
  case 9: return expr_add(ctx, symbol, expr_add(ctx, odd, constant, 0), 0);
  case 10: return expr_urem(ctx, expr_offset(ctx, symbol, 1), any_integer(world, width));
  case 11:
    return expr_select(ctx, condition_compare(ctx, any_comparison(world), symbol, constant),
                       expr_offset(ctx, symbol, 1), expr_integer(ctx, width, 0));
  default:
    return expr_resize(ctx, varied(world, varied(world, symbol)), width, world_below(world, 2));
  }
}

/* An update that is poison where it wraps, with what the owner of the code would say of it. */
static void let_grow(World *world, Variable *x) {
  Context *ctx = &world->ctx;
  Sign sign = world_below(world, 2);
  if (x->symbol->type.width < 3)
    return;
  x->next = expr_with_use_flags(ctx, expr_mul(ctx, x->symbol, expr_like(ctx, x->symbol, 3), 0),
                                flag_of(sign));
  x->growth[sign] = (LeastGrowth){3, 0};
}

/* Two updates that hang together: a first step of another length, a carry, or two phases. */
static void relate_variables(World *world, Variable *x, Variable *y) {
  Context *ctx = &world->ctx;
  const Expr *zero = expr_like(ctx, x->symbol, 0);
  const Expr *bound = any_integer(world, zero->type.width);
  const Expr *up = expr_offset(ctx, x->symbol, 1);
  const Expr *moved = expr_add(
      ctx, y->symbol,
      world_one_in(world, 3) ? any_constant(world, zero->type.width) : expr_like(ctx, zero, 1), 0);
  uint32_t shape = world_below(world, 4);
  const Expr *test =
      shape ? condition_compare(ctx, any_comparison(world), shape == 1 ? up : x->symbol, bound)
            : condition_compare(ctx, CMP_EQ, up, bound);
  if (world_one_in(world, 5)) {
    x->next = expr_add(ctx, x->symbol, y->symbol, 0);
    y->next = bound;
    return;
  }
  x->start = world_one_in(world, 3) ? x->start : zero;
  x->next = shape < 2 ? expr_select(ctx, test, zero, up) : expr_select(ctx, test, up, x->symbol);
  y->next = shape < 2 ? expr_select(ctx, test, moved, y->symbol)
                      : expr_select(ctx, test, y->symbol, moved);
}

static void add_variables(World *world, uint32_t count) {
  Context *ctx = &world->ctx;
  uint32_t width = world->widths[MAIN];
  for (uint32_t i = 0; i < count; i++) {
    Symbol *symbol = ARENA_NEW(world->arena, Symbol);
    *symbol =
        *context_declare_symbol(ctx, slice_of(i ? "%y" : "%x"), integer_type(width), NULL)->symbol;
    symbol->loop = world->loops[OUTER];
    symbol->position = VARIABLE_POSITION + i;
    VECTOR_PUSH(world->arena, &world->facts.variables,
                (Variable){.symbol = expr_symbol(ctx, symbol),
                           .start = any_integer(world, width),
                           .extended = true});
  }
  for (uint32_t i = 0; i < count; i++)
    world->facts.variables.items[i].next = any_next(world, world->facts.variables.items[i].symbol);
  if (count && world_one_in(world, 12))
    let_grow(world, &world->facts.variables.items[0]);
  else if (count == 2 && world_one_in(world, 3))
    relate_variables(world, &world->facts.variables.items[0], &world->facts.variables.items[1]);
}

static Visit find_hazard(void *data, const Expr *e) {
  (void)data;
  return e->use_flags || (e->traits & HAS_RISKY_DIVISION) ? VISIT_STOP : VISIT_OPERANDS;
}

typedef struct Family {
  Tally tally;
  uint32_t variables;
  bool by_hand;
} Family;

static void count_at_random(World *world, void *data) {
  Family *family = data;
  Context *ctx = &world->ctx;
  fill_pool(world, world_below(world, 4));
  /* By hand, an invariant is taken to have a value. */
  for (uint32_t i = 0; family->by_hand && i < world->pool.count; i++)
    if (expr_walk(ctx, world->pool.items[i], find_hazard, NULL))
      world->pool.items[i] = world->symbols[0];
  ExprList invariants = world->pool;
  for (uint32_t i = world_below(world, 3); i > 0; i--)
    world->facts.on_entry =
        guards_with(ctx, world->arena, world->facts.on_entry, any_compare(world), NULL);
  world->facts.on_backedge = world->facts.on_entry;
  world->pool = invariants;
  add_variables(world, family->variables ? 1 + world_below(world, family->variables) : 0);
  Exit exits[MOST_EXITS] = {0};
  Problem problems[2] = {{world->loops[OUTER], world->facts.on_entry, exits,
                          .exit_count = world_one_in(world, 4) ? 2 + world_one_in(world, 4) : 1,
                          .finite = world_one_in(world, 4), .closed = true,
                          .by_hand = family->by_hand}};
  const Expr *stay = condition_constant(ctx, true);
  for (uint32_t i = 0; i < problems->exit_count; i++) {
    exits[i].stay = any_condition(world, world_one_in(world, 2) ? 0 : 2, any_test);
    stay = condition_and(ctx, stay, exits[i].stay);
  }
  variables_solve(ctx, world->loops[OUTER], &world->facts, stay);
  problems[1] = problems[0];
  problems[1].assume = true;
  judge_enter(world);
  Counts counts[] = {count_loop(ctx, &problems[0]), count_loop(ctx, &problems[1])};
  ctx->recorder = NULL;
  world->loops[OUTER]->constant_max = counts[0].whole.constant_max;
  variables_solve(ctx, world->loops[OUTER], &world->facts, stay);
  judge_counts(world, problems, counts, &family->tally);
}

static void counts(Arena *arena) {
  Family family = {.by_hand = true};
  for_worlds(arena, 1400, (WorldOptions){.small = true, .most_points = 128}, count_at_random,
             &family);
  family.by_hand = false;
  for_worlds(arena, 1000, (WorldOptions){.poison = true, .most_points = 64}, count_at_random,
             &family);
  family.variables = MOST_VARIABLES;
  for_worlds(arena, 2500, (WorldOptions){.poison = true, .most_points = 64}, count_at_random,
             &family);
  CHECK(family.tally.exact > 500 && family.tally.predicated > 200 && family.tally.never > 50);
  coverage_require(&family.tally.coverage, "csrc/solve/count/condition.c", "count.");
  coverage_require(&family.tally.coverage, "csrc/solve/recurrence/phi.c", "variable.");
}

const Spec SPECS[] = {{"counts, maxima, multiples and predicates are true", counts}, {0}};
