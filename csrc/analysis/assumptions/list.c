/* Takes promises away from a loop for as long as its count is found again. The order of the trials
 * decides how short the list is, and never whether it is enough. */
#include "analysis/assumptions/recount.h"
#include "analysis/loops/loops.h"
#include "analysis/values/values.h"
#include "ir/poison.h"

typedef struct Search {
  const Inquiry *inquiry;
  Promises kept;   /* these are always enough */
  Recount recount; /* the latest, which is open; the first has no promise */
  uint32_t trials; /* since the first */
} Search;

static void recount_with(Search *search, const Promises *promises) {
  recount_close(&search->recount);
  search->recount = recount_open(search->inquiry, promises);
}

static bool keep_only(Search *search, Promises fewer) {
  if ((!fewer.must_end && !fewer.flagged.count) ||
      AT_SHARE(search->inquiry->ctx, max_cases, 2, search->trials++))
    return false;
  recount_with(search, &fewer);
  bool is_enough = recount_confirms(&search->recount);
  search->kept = is_enough ? fewer : search->kept;
  return is_enough;
}

/* Drops a stretch of the flags at once, or else what it can of each half. The later half is first,
 * so that the earlier one stays in its place. */
static void drop_flags(Search *search, uint32_t from, uint32_t to) {
  if (from == to)
    return;
  Context *ctx = search->inquiry->ctx;
  Promises fewer = {.must_end = search->kept.must_end};
  for (uint32_t i = 0; i < search->kept.flagged.count; i++)
    if (i < from || i >= to)
      VECTOR_PUSH(&ctx->scratch, &fewer.flagged, search->kept.flagged.items[i]);
  if (keep_only(search, fewer) || to - from == 1 || AT_SHARE(ctx, max_cases, 2, search->trials))
    return;
  drop_flags(search, from + (to - from) / 2, to);
  drop_flags(search, from, from + (to - from) / 2);
}

/* The loop's instructions that its exits are plainly computed from. */
static Map tested_values(Context *ctx, const IrLoop *loop) {
  Map seen = {0};
  Instructions pending = {0};
  for (uint32_t i = 0; i < loop->exiting.count; i++)
    VECTOR_PUSH(&ctx->scratch, &pending, ir_terminator(loop->exiting.items[i]));
  while (pending.count) {
    const IrValue *value = pending.items[--pending.count];
    if (!ir_loop_defines(loop, value) || map_get(&seen, value))
      continue;
    map_put(&ctx->scratch, &seen, value, value);
    for (uint32_t i = 0; i < value->operand_count && value->opcode != IR_LOAD; i++)
      VECTOR_PUSH(&ctx->scratch, &pending, value->operands[i]);
  }
  return seen;
}

/* Moves the chosen ones to the front, and returns their number. */
static uint32_t put_first(Instructions *flagged, Map chosen) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < flagged->count; i++) {
    const IrValue *value = flagged->items[i];
    if (!map_get(&chosen, value))
      continue;
    flagged->items[i] = flagged->items[count];
    flagged->items[count++] = value;
  }
  return count;
}

/* Where an overflow or the end would do, the overflow of what is tested says more. */
static void drop_promises(Search *search) {
  const Inquiry *inquiry = search->inquiry;
  Promises *kept = &search->kept;
  const IrLoop *loop = inquiry->problem.loop->origin;
  uint32_t tested =
      inquiry->analysis ? put_first(&kept->flagged, tested_values(inquiry->ctx, loop)) : 1;
  drop_flags(search, tested, kept->flagged.count);
  if (kept->must_end)
    keep_only(search, (Promises){false, kept->flagged});
  drop_flags(search, 0, tested);
}

/* A recount takes time for all loops inside, so those of a deep nest would add up to a square. */
static bool holds_deep_nest(Context *ctx, const IrLoop *loop) {
  for (uint32_t i = 1; i < loop->size; i++)
    if (AT_LIMIT(ctx, max_search_depth, loop->preorder[i]->depth - loop->depth - 1))
      return true;
  return false;
}

/* One entry without an instruction stands for all flags. */
static Promises unnamed_promises(const Inquiry *inquiry) {
  Promises all = {.must_end = inquiry->problem.finite};
  VECTOR_PUSH(&inquiry->ctx->scratch, &all.flagged, NULL);
  return all;
}

static Instructions flagged_instructions(Context *ctx, const IrLoop *loop) {
  Instructions flagged = {0};
  for (uint32_t i = 0; i < loop->blocks.count; i++) {
    const IrValues *values = &loop->blocks.items[i]->instructions;
    for (uint32_t j = 0; j < values->count; j++)
      if (values->items[j]->flags & IR_NO_WRAP_FLAGS)
        VECTOR_PUSH(&ctx->scratch, &flagged, values->items[j]);
  }
  return flagged;
}

static Promises all_promises(const Inquiry *inquiry) {
  if (!inquiry->analysis)
    return unnamed_promises(inquiry);
  return (Promises){inquiry->problem.finite,
                    flagged_instructions(inquiry->ctx, inquiry->problem.loop->origin)};
}

/* A reanalysis takes the flags out of all that is known of a loop. Tests that are built by hand
 * cannot be moved into one, so what they read of the loop's code would keep its flags. */
static bool can_recount(const Inquiry *inquiry) {
  const IrLoop *loop = inquiry->problem.loop->origin;
  return inquiry->analysis ? !holds_deep_nest(inquiry->ctx, loop)
                           : !loop || !flagged_instructions(inquiry->ctx, loop).count;
}

static Visit find_flagged_side(void *data, const Expr *e) {
  if (expr_precedes(e, data))
    return VISIT_NEXT;
  return !kind_is_condition(e->kind) && (e->flags | e->use_flags) ? VISIT_STOP : VISIT_OPERANDS;
}

static const Expr *subject_of(const Inquiry *inquiry, const IrValue *instruction) {
  const Problem *problem = &inquiry->problem;
  if (instruction)
    return analysis_models(instruction->type) ? analysis_expr(inquiry->analysis, instruction)
                                              : NULL;
  const Expr *side = NULL;
  for (uint32_t i = 0; i < problem->exit_count && !side; i++)
    if (problem->exits[i].stay && asks_about_exit(inquiry, i))
      side =
          expr_walk(inquiry->ctx, problem->exits[i].stay, find_flagged_side, (void *)problem->loop);
  return side;
}

static Assumptions list_of(const Inquiry *inquiry, const Promises *needed, const Expr *condition) {
  Arena *scratch = &inquiry->ctx->scratch;
  Assumptions list = {0};
  if (needed->must_end)
    VECTOR_PUSH(scratch, &list, (Assumption){.kind = ASSUMES_END, .condition = condition});
  for (uint32_t i = 0; i < needed->flagged.count; i++) {
    const IrValue *instruction = needed->flagged.items[i];
    VECTOR_PUSH(scratch, &list,
                (Assumption){ASSUMES_NO_OVERFLOW, condition, subject_of(inquiry, instruction),
                             instruction});
  }
  return list;
}

/* Returns null, or the condition under which the count needs no promise at all. */
static const Expr *run_search(Search *search) {
  const Count *count = search->inquiry->count;
  if (recount_confirms(&search->recount))
    return condition_constant(search->inquiry->ctx, true);
  const Expr *condition = count->exact ? condition_by_counting(&search->recount) : NULL;
  if (!condition || !expr_is_one(condition))
    drop_promises(search);
  if (condition || !count->exact || count->until_undefined || !search->kept.flagged.count)
    return condition;
  if (search->trials)
    recount_with(search, &(Promises){0});
  return condition_by_ranges(&search->recount, &search->kept.flagged);
}

/* Those that lie in no loop inside this one. */
static Map own_instructions(Context *ctx, const IrLoop *loop, const Instructions *flagged) {
  Map own = {0};
  for (uint32_t i = 0; i < flagged->count; i++)
    if (flagged->items[i]->block->loop == loop)
      map_put(&ctx->scratch, &own, flagged->items[i], loop);
  return own;
}

/* The flags of inner loops that this loop's count and maxima rest on. */
static Instructions find_borrowed(Analysis *analysis, const Loop *loop) {
  Context *ctx = &analysis->ctx;
  Count count = {.exact = loop->count,
                 .constant_max = loop->constant_max,
                 .symbolic_max = loop->symbolic_max,
                 .predicate = condition_constant(ctx, true)};
  Inquiry inquiry = {ctx,
                     analysis,
                     analysis_problem(analysis, loop->origin),
                     .is_standard = true,
                     .exit = WHOLE_LOOP,
                     .count = &count,
                     .with_maxima = true};
  Promises all = all_promises(&inquiry);
  Promises own = all;
  own.flagged.count = put_first(&all.flagged, own_instructions(ctx, loop->origin, &all.flagged));
  if (own.flagged.count == all.flagged.count)
    return (Instructions){0};
  Search search = {&inquiry, all, recount_open(&inquiry, &own), 0};
  if (recount_confirms(&search.recount))
    search.kept = own;
  drop_flags(&search, own.flagged.count, search.kept.flagged.count);
  recount_close(&search.recount);
  Instructions borrowed = {0};
  for (uint32_t i = own.flagged.count; i < search.kept.flagged.count; i++)
    VECTOR_PUSH(&analysis->state->arena, &borrowed, search.kept.flagged.items[i]);
  return borrowed;
}

static const Instructions *borrowed_by(Analysis *analysis, const Loop *loop) {
  State *state = analysis->state;
  const Instructions *known = map_get(&state->borrowed, loop);
  if (known)
    return known;
  Instructions found = loop->constant_max ? find_borrowed(analysis, loop) : (Instructions){0};
  known = arena_copy(&state->arena, &found, sizeof found);
  map_put(&state->arena, &state->borrowed, loop, known);
  return known;
}

/* An outer loop's count may rule an iteration out because a flag would be broken later on in it.
 * What is known on entry then rests on the flags of this very visit, and no recount of this loop
 * alone can tell whether it was used. Adds those flags, and returns whether there are any. */
static bool add_lent_flags(const Inquiry *inquiry, const Instructions *own, Instructions *needed) {
  Arena *scratch = &inquiry->ctx->scratch;
  const Loop *loop = inquiry->problem.loop;
  Map listed = {0};
  bool any = false;
  for (uint32_t i = 0; i < needed->count; i++)
    map_put(scratch, &listed, needed->items[i], loop);
  for (const Loop *outer = loop->parent; outer; outer = outer->parent) {
    bool is_unknown = outer->constant_max && holds_deep_nest(inquiry->ctx, outer->origin);
    const Instructions *borrowed = is_unknown ? own : borrowed_by(inquiry->analysis, outer);
    for (uint32_t i = 0; i < borrowed->count; i++) {
      const IrValue *value = borrowed->items[i];
      if (!ir_loop_defines(loop->origin, value))
        continue;
      any = true;
      if (!map_get(&listed, value))
        VECTOR_PUSH(scratch, needed, value);
      map_put(scratch, &listed, value, loop);
    }
  }
  return any;
}

static Assumptions find_assumptions(const Inquiry *inquiry) {
  const Count *count = inquiry->count;
  if (!(count->constant_max || count->never))
    return (Assumptions){0};
  if (!can_recount(inquiry)) {
    Promises unnamed = unnamed_promises(inquiry);
    return list_of(inquiry, &unnamed, NULL);
  }
  Promises all = all_promises(inquiry);
  if (!(all.must_end || all.flagged.count))
    return (Assumptions){0};
  Search search = {inquiry, all, recount_open(inquiry, &(Promises){0}), 0};
  const Expr *condition = run_search(&search);
  recount_close(&search.recount);
  Promises needed = condition && expr_is_one(condition) ? (Promises){0} : search.kept;
  if (inquiry->analysis && all.flagged.count &&
      add_lent_flags(inquiry, &all.flagged, &needed.flagged))
    condition = NULL; /* it was found with what is known on entry */
  return list_of(inquiry, &needed, condition);
}

/* Each search leaves nodes behind, so the answer to a standard question is remembered. */
Assumptions count_assumptions(const Inquiry *inquiry) {
  if (!inquiry->is_standard)
    return find_assumptions(inquiry);
  State *state = inquiry->analysis->state;
  const Counts *counts =
      analysis_counts(inquiry->analysis, inquiry->problem.loop->origin, inquiry->problem.assume);
  const Count *key = inquiry->exit == WHOLE_LOOP ? &counts->whole : &counts->exits[inquiry->exit];
  Map *found = &state->assumptions[inquiry->problem.assume]; /* the two may share their exits */
  const Assumptions *known = map_get(found, key);
  if (known)
    return *known;
  Assumptions list = find_assumptions(inquiry);
  list.items = arena_copy(&state->arena, list.items, list.count * sizeof(Assumption));
  map_put(&state->arena, found, key, arena_copy(&state->arena, &list, sizeof list));
  return list;
}
