/* Counts a loop whose stores may hit what its tests load, under the predicate that they do not.
 *
 * The loop is counted as if no such store hit. That count bounds the addresses of
 * the stores, and the predicate says that those miss the loads. It is sound by induction: up to the
 * first hit the loads are as supposed, so the loop keeps within that count, and so there is no hit.
 * A hit is one more way to leave the counted loop, which therefore may not be assumed to end.
 *
 * If that gives no count, the exits that an invariant condition rules out are left out too. */
#include "analysis/loops/avoided.h"
#include "analysis/loops/loops.h"
#include "analysis/memory/memory.h"
#include "analysis/values/values.h"

static const Rule NO_OVERLAP = {
    "memory.no-overlap",
    "Where the predicate holds, {place} does not change what {subject} reads."};

/* That a store misses some bytes. */
typedef struct Check {
  Footprint footprint;
  const Expr *address;
  uint64_t size;
} Check;

typedef struct Attempt {
  Iterations iterations;
  Supposition supposition;
  State *state;
  const IrLoop *origin;
  Problem problem; /* that gave the counts */
  Counts counts;
  Map inner_counts;
  bool avoids_exits;
  const IrBlock *block; /* of the store that is being measured */
  VECTOR(Check) checks;
  ExprList conditions; /* of the avoided exits and of all the footprints */
  VECTOR(Disjoint) disjoint;
} Attempt;

static Counts supposed_counts(Attempt *attempt, const IrLoop *loop, bool assume) {
  Context *ctx = attempt->state->ctx;
  Problem problem = attempt->state->loops[loop->index].problem;
  Exit *exits = arena_copy(&ctx->scratch, problem.exits, problem.exit_count * sizeof(Exit));
  for (uint32_t i = 0; i < problem.exit_count; i++)
    exits[i].stay = exits[i].stay ? supposed(&attempt->supposition, exits[i].stay) : NULL;
  bool avoids = loop == attempt->origin && attempt->avoids_exits &&
                avoid_exits(attempt->state, loop, exits, &attempt->conditions);
  problem.exits = exits;
  problem.closed = problem.finite = false;
  ExplainMark mark = explain_mark(ctx);
  Counts counts = {0};
  if (attempt->supposition.used.count || avoids)
    counts = count_loop(ctx, &problem);
  problem.assume = assume && !counts.whole.exact && counts.wants_predicates;
  counts = problem.assume ? count_loop(ctx, &problem) : counts;
  explain_abandon(ctx, mark);
  if (loop == attempt->origin)
    attempt->problem = problem;
  return counts;
}

/* An inner loop's own count may assume that it ends, which a hit could see to. */
static const Count *count_of(Attempt *attempt, const IrLoop *loop) {
  Context *ctx = attempt->state->ctx;
  const Count *count =
      loop == attempt->origin ? &attempt->counts.whole : map_get(&attempt->inner_counts, loop);
  if (!count) {
    Counts counts = supposed_counts(attempt, loop, false);
    count = arena_copy(&ctx->scratch, &counts.whole, sizeof(Count));
    map_put(&ctx->scratch, &attempt->inner_counts, loop, count);
  }
  return count;
}

/* An inner count that rises without wrapping is greatest on the outer loop's last iteration. The
 * formula is made wide enough for that to hold even if the loop is left sooner. */
static const Expr *greatest_in_triangle(const Attempt *attempt, const Expr *rec) {
  Context *ctx = attempt->state->ctx;
  const Expr *last = attempt->counts.whole.symbolic_max;
  uint32_t width = 2 * rec->type.width;
  if (last->type.width > rec->type.width)
    return NULL;
  const Expr *rise = expr_mul(ctx, expr_resize(ctx, rec->operands[1], width, UNSIGNED),
                              expr_resize(ctx, last, width, UNSIGNED), 0);
  return expr_add(ctx, expr_resize(ctx, rec->operands[0], width, UNSIGNED), rise, 0);
}

static const Expr *most_runs(Iterations *iterations, const Loop *loop, uint32_t width) {
  Attempt *attempt = (Attempt *)iterations;
  Context *ctx = attempt->state->ctx;
  const IrLoop *origin = loop->origin;
  const Expr *most = count_of(attempt, origin)->symbolic_max;
  if (most && origin != attempt->origin && expr_is_affine(most) && most->flags & FLAG_NUW &&
      most->loop->origin == attempt->origin)
    most = greatest_in_triangle(attempt, most);
  if (!most || most->type.width > width ||
      !expr_precedes(most, loop_of(attempt->state, attempt->origin)))
    return NULL;
  most = expr_resize(ctx, expr_total(ctx, expr_refold(ctx, most)), width, UNSIGNED);
  if (ir_loop_contains_block(origin, attempt->block) && follows_all_exits(origin, attempt->block))
    return most;
  /* One more must not wrap to none. */
  return expr_offset(ctx, expr_min(ctx, most, expr_like(ctx, most, -2), UNSIGNED), 1);
}

static const Expr *supposed_value(Attempt *attempt, const IrValue *value) {
  State *state = attempt->state;
  return supposed(&attempt->supposition, value_expr(state, ir_replacement(value)));
}

static bool measure_hazard(Attempt *attempt, const Hazard *hazard, Footprint *footprint) {
  Context *ctx = attempt->state->ctx;
  const MemoryAccess *access = &hazard->access;
  const Expr *address = supposed_value(attempt, access->pointer);
  uint32_t width = address->type.width;
  const Expr *size = access->length
                         ? supposed_value(attempt, access->length)
                         : expr_integer(ctx, INT_WORD_BITS, (int64_t)access_size(access));
  if (size->type.width > width && !expr_is_constant(size))
    return false;
  attempt->block = hazard->instruction->block;
  return footprint_of(ctx, loop_of(attempt->state, attempt->origin), address,
                      expr_resize(ctx, size, width, UNSIGNED), &attempt->iterations, footprint);
}

/* Two fields of one structure are protected by one check, unless the store may lie between them. */
static bool absorb(Context *ctx, Check *check, const Check *other) {
  Int distance;
  if (check->footprint.low != other->footprint.low ||
      check->footprint.extent != other->footprint.extent ||
      !expr_constant_difference(ctx, other->address, check->address, &distance) ||
      int_needed_bits(distance, SIGNED) >= INT_WORD_BITS / 2 ||
      expr_contains(ctx, check->footprint.low, expr_pointer_base(check->address)))
    return false;
  int64_t start = (int64_t)int_low_word(distance, SIGNED);
  int64_t end = start + (int64_t)other->size;
  start = start < 0 ? start : 0;
  end = end > (int64_t)check->size ? end : (int64_t)check->size;
  if (end - start > LONGEST_PROTECTED_SPAN)
    return false;
  check->address = expr_offset(ctx, check->address, start);
  check->size = (uint64_t)(end - start);
  return true;
}

static void add_check(Attempt *attempt, Check check) {
  Context *ctx = attempt->state->ctx;
  const ExprList *conditions = &check.footprint.conditions;
  list_append(ctx, &attempt->conditions, conditions->items, conditions->count);
  for (uint32_t i = 0; i < attempt->checks.count; i++)
    if (absorb(ctx, &attempt->checks.items[i], &check))
      return;
  VECTOR_PUSH(&ctx->scratch, &attempt->checks, check);
}

static bool protect(Attempt *attempt, const Presumption *presumption) {
  Context *ctx = attempt->state->ctx;
  const IrValue *load = presumption->load;
  const Expr *address = supposed_value(attempt, load->operands[0]);
  Check check = {.address = expr_total(ctx, expr_refold(ctx, address)),
                 .size = type_size(load->type)};
  if (!expr_precedes(address, loop_of(attempt->state, attempt->origin)) ||
      check.size > LONGEST_PROTECTED_SPAN)
    return false;
  for (uint32_t i = 0; i < presumption->hazard_count; i++) {
    const Hazard *hazard = &presumption->hazards[i];
    if (hazard->access.pointer->type != load->operands[0]->type ||
        AT_LIMIT(ctx, max_cases, attempt->disjoint.count) ||
        !measure_hazard(attempt, hazard, &check.footprint))
      return false;
    add_check(attempt, check);
    VECTOR_PUSH(&ctx->scratch, &attempt->disjoint, (Disjoint){load, hazard->instruction});
  }
  return true;
}

/* Wrap predicates come last, as in every list of predicates. */
static const Expr *with_checks(Attempt *attempt, const Expr *own) {
  Context *ctx = attempt->state->ctx;
  ExprList parts = {0};
  ExprList all = {0};
  condition_parts(ctx, own, &parts);
  list_append(ctx, &parts, attempt->conditions.items, attempt->conditions.count);
  for (uint32_t i = 0; i < attempt->checks.count; i++) {
    const Check *check = &attempt->checks.items[i];
    list_push(ctx, &parts, footprint_misses(ctx, &check->footprint, check->address, check->size));
  }
  for (int wraps = false; wraps <= true; wraps++)
    for (uint32_t i = 0; i < parts.count; i++)
      if ((parts.items[i]->kind == EXPR_NO_WRAP) == wraps &&
          list_find(all.items, all.count, parts.items[i]) == all.count)
        list_push(ctx, &all, parts.items[i]);
  return predicates_union(ctx, &all);
}

static const Problem *kept_problem(State *state, Problem problem) {
  problem.exits = arena_copy(&state->arena, problem.exits, problem.exit_count * sizeof(Exit));
  return arena_copy(&state->arena, &problem, sizeof problem);
}

/* The known counts of the exits, and for each that has none the found one, if the predicate is
 * enough for that. So no exit comes to assume more than it did, or than the whole loop does. */
static Count *exits_under(Context *ctx, Arena *arena, const Expr *predicate, const Count *found,
                          const Count *known, uint32_t count) {
  Count *exits = arena_copy(arena, known, count * sizeof(Count));
  for (uint32_t i = 0; i < count; i++) {
    if (known[i].exact || !found[i].exact || !condition_implies(ctx, predicate, found[i].predicate))
      continue;
    exits[i] = found[i];
    exits[i].predicate = predicate;
  }
  return exits;
}

static void publish(Attempt *attempt) {
  State *state = attempt->state;
  Context *ctx = state->ctx;
  Counts counts = attempt->counts;
  LoopState *data = &state->loops[attempt->origin->index];
  const Expr *predicate = with_checks(attempt, counts.whole.predicate);
  if (expr_is_zero(predicate))
    return;
  counts.implied_no_wrap = (ExprList){0};
  counts.whole.predicate = predicate;
  MemoryGrounds grounds = {.disjoint_count = expr_is_one(predicate) ? 0 : attempt->disjoint.count};
  grounds.disjoint =
      arena_copy(&ctx->arena, attempt->disjoint.items, grounds.disjoint_count * sizeof(Disjoint));
  counts.whole.grounds = arena_copy(&ctx->arena, &grounds, sizeof grounds);
  for (uint32_t i = 0; i < attempt->disjoint.count; i++) {
    Disjoint pair = attempt->disjoint.items[i];
    add_premise(
        ctx, &counts.whole,
        (Claim){.rule = &NO_OVERLAP, .subject = value_expr(state, pair.load), .place = pair.store});
  }
  data->supposed = kept_problem(state, attempt->problem);
  for (int assume = !expr_is_one(predicate); assume <= true; assume++) {
    counts.exits = exits_under(ctx, &state->arena, predicate, attempt->counts.exits,
                               data->counts[assume].exits, attempt->problem.exit_count);
    data->counts[assume] = counts;
  }
}

static void try_count(State *state, const IrLoop *loop, bool avoids_exits) {
  const Count *known = &state->loops[loop->index].counts[true].whole;
  if (known->exact || known->never)
    return;
  Attempt attempt = {{most_runs}, .state = state, .origin = loop, .avoids_exits = avoids_exits};
  attempt.supposition.state = state;
  if (presumptions_of(loop))
    suppose_no_overlap(&attempt.supposition, state, loop);
  attempt.counts = supposed_counts(&attempt, loop, true);
  const Count *found = &attempt.counts.whole;
  bool is_first_bound = !avoids_exits && found->symbolic_max &&
                        !expr_is_constant(found->symbolic_max) &&
                        (!known->symbolic_max || expr_is_constant(known->symbolic_max));
  if (!found->exact && !is_first_bound)
    return;
  for (uint32_t i = 0; i < attempt.supposition.used.count; i++)
    if (!protect(&attempt, attempt.supposition.used.items[i]))
      return;
  publish(&attempt);
}

void count_without_overlap(State *state, const IrLoop *loop) {
  if (presumptions_of(loop))
    try_count(state, loop, false);
  if (loop->exiting.count > 1)
    try_count(state, loop, true);
}

Counts analysis_counts_or_disjoint(Analysis *analysis, const Problem *problem, Counts counts) {
  Context *ctx = &analysis->ctx;
  Counts disjoint = *analysis_counts(analysis, problem->loop->origin, true);
  if (counts.whole.exact || !disjoint.whole.exact || !disjoint.whole.grounds)
    return counts;
  const Expr *assumed = predicates_union(ctx, &problem->assumed);
  Knowledge *known = knowledge_with(knowledge_new(ctx, problem->guards), assumed);
  ExprList all = problem->assumed;
  ExprList needed = {0};
  condition_parts(ctx, disjoint.whole.predicate, &needed);
  for (uint32_t i = 0; i < needed.count; i++) {
    const Expr *part = needed.items[i];
    if (list_find(all.items, all.count, part) < all.count || prove_condition(known, part))
      continue;
    if (!problem->assume)
      return counts;
    predicates_add(ctx, &all, part);
  }
  disjoint.whole.predicate = predicates_union(ctx, &all);
  return disjoint;
}
