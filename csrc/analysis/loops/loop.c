/* Analyses one loop: recurrences, then the count, then the flags and ranges that follow. */
#include "analysis/flags/flags.h"
#include "analysis/guards/guards.h"
#include "analysis/loops/loops.h"
#include "analysis/loops/phi.h"
#include "analysis/transaction.h"
#include "analysis/values/values.h"

static bool must_end(const State *state, const IrLoop *loop) {
  if (loop == state->may_be_endless)
    return false;
  return (state->function->behaviour.flags & IR_WILLRETURN) ||
         (ir_loop_must_progress(loop) && !state->loops[loop->index].has_side_effects);
}

/* One round of the work on a loop, which is undone before the next. */
typedef struct Round {
  State *state;
  const IrLoop *origin;
  Loop *loop;
  LoopState *data;
  Transaction work;
  Transaction after_recurrences; /* a savepoint */
  const Guard *at_header;
  const Expr *stay;    /* all that is tested before the backedge */
  bool nest_is_opaque; /* the inner loops were analysed, and left no formula behind */
} Round;

void analyse_loop_early(State *state, const IrLoop *inner) {
  /* The work grows exponentially with the depth, so each level takes a large share of the limit. */
  uint32_t share = (state->ctx->limits.max_search_depth + 3) / 4;
  if (state->loops[inner->index].analysed ||
      AT_SHARE(state->ctx, max_search_depth, 2, state->depth))
    return;
  state->depth += share;
  ExplainMark mark = explain_mark(state->ctx);
  analyse_loop(state, inner);
  explain_abandon(state->ctx, mark);
  state->depth -= share;
}

static void set_header_guards(const Round *round) {
  BlockState *header = &round->state->blocks[round->origin->header->index];
  header->at_start = round->at_header;
  mark_provisional(round->state, &header->has_start);
}

static const Guard *backedge_guards(const Round *round) {
  const IrBlock *latch = ir_loop_latch(round->origin);
  if (latch)
    return edge_guards(round->state, latch, round->origin->header);
  return block_guards(round->state, last_before_backedge(round->origin), true);
}

static const Guard *joined_guards(const Round *round, const Guard *tests) {
  const Guard *guards = tests;
  for (const Guard *guard = round->at_header; guard != round->data->facts.on_entry;
       guard = guard->next)
    guards = guards_with(round->state->ctx, &round->state->arena, guards, guard->condition,
                         guard->place);
  return guards;
}

/* A variable that turns out to be a recurrence, or not to vary, becomes that. */
static bool promote_variables(const Round *round) {
  const LoopFacts *facts = &round->data->facts;
  bool any = false;
  for (uint32_t i = 0; i < facts->variables.count; i++) {
    const Variable *variable = &facts->variables.items[i];
    const Expr *form = variable->closed_form;
    if (!form || ((form->traits & HAS_EXTENDED_FORM) && !round->state->extended) ||
        (form->kind != EXPR_REC && !expr_precedes(form, round->loop)))
      continue;
    const IrValue *phi = variable->symbol->symbol->origin;
    Context *ctx = round->state->ctx;
    Slot *slot = slot_of(round->state, phi);
    if (expr_same(slot->expr, form))
      continue;
    ExplainMark mark = explain_mark(ctx);
    Claim claim = variable->claim;
    slot->expr = claim.result = with_nested_flags(round->state, phi, form);
    slot->derivation = explain(ctx, mark, claim);
    any = true;
  }
  return any;
}

static void find_guards(Round *round) {
  State *state = round->state;
  LoopFacts *facts = &round->data->facts;
  const Guard *tests = backedge_guards(round);
  round->at_header =
      guards_by_induction(state->ctx, &state->arena, round->loop, facts->on_entry, tests);
  facts->on_backedge = joined_guards(round, tests);
}

/* Inner loops are counted under the guards of this one's header, and are then taken back. */
static void look_into_nest(Round *round, const Transaction *transaction) {
  transaction_undo(transaction);
  set_header_guards(round);
  round->nest_is_opaque = !resolve_nested_variables(round->state, round->origin);
  transaction_undo(transaction);
  set_header_guards(round);
}

/* Builds the recurrences, and reads the tests in terms of them. */
static void read_loop(Round *round) {
  State *state = round->state;
  LoopFacts *facts = &round->data->facts;
  ExplainMark mark = explain_mark(state->ctx);
  round->at_header = facts->on_entry;
  build_recurrences(state, round->origin);
  round->after_recurrences = transaction_savepoint(&round->work);
  set_header_guards(round);
  round->stay = read_exits(state, round->origin);
  bool nested = has_nested_variable(state, round->origin);
  if (nested) {
    find_guards(round);
    look_into_nest(round, &round->after_recurrences);
  }
  variables_solve(state->ctx, round->loop, facts, round->stay);
  if (promote_variables(round) || nested) {
    transaction_undo(&round->after_recurrences);
    round->at_header = facts->on_entry;
    set_header_guards(round);
    round->stay = read_exits(state, round->origin);
  }
  find_guards(round);
  transaction_forget_notes(&round->work);
  explain_abandon(state->ctx, mark);
}

static Counts kept_counts(const Round *round, bool assume) {
  Problem problem = round->data->problem;
  problem.assume = assume;
  ExplainMark mark = explain_mark(round->state->ctx);
  Counts counts = count_loop(round->state->ctx, &problem);
  explain_abandon(round->state->ctx, mark);
  counts.exits = arena_copy(&round->state->arena, counts.exits, problem.exit_count * sizeof(Count));
  return counts;
}

static bool simulate_open_exits(const Round *round, const Counts *counts) {
  bool any = false;
  for (uint32_t i = 0; i < round->origin->exiting.count; i++) {
    Exit *exit = (Exit *)&round->data->problem.exits[i];
    if (exit->stay && !counts->exits[i].never &&
        dominates_latches(round->origin, round->origin->exiting.items[i]) &&
        !(counts->exits[i].exact && expr_is_constant(counts->exits[i].exact))) {
      exit->known_count = simulate_exit(round->state, round->origin,
                                        round->origin->exiting.items[i], &exit->known_rule);
      any |= exit->known_count != NULL;
    }
  }
  return any;
}

/* A loop that is stuck inside is never left, whatever its own counter would have come to. */
static bool inner_loops_end(State *state, const IrLoop *loop, bool by_counting) {
  if (loop->irreducible && !must_end(state, loop))
    return false;
  for (uint32_t i = 1; i < loop->size && !must_end(state, loop); i++) {
    const IrLoop *inner = loop->preorder[i];
    if (must_end(state, inner))
      continue;
    if (by_counting)
      analyse_loop_early(state, inner);
    if (!by_counting || !loop_of(state, inner)->constant_max)
      return false;
  }
  return true;
}

static Visit find_solvable(void *data, const Expr *e) {
  const Loop *loop = data;
  if (expr_precedes(e, loop))
    return VISIT_NEXT;
  return e->kind == EXPR_REC || loop_variable(loop, e) ? VISIT_STOP : VISIT_OPERANDS;
}

/* Whether an exit without a count could get one from knowing or assuming more. */
static bool has_hope(const Round *round, const Counts *counts) {
  const Problem *problem = &round->data->problem;
  for (uint32_t i = 0; i < problem->exit_count; i++) {
    const Expr *stay = problem->exits[i].stay;
    const Expr *blocker = counts->exits[i].obstacle.subject;
    bool opaque = blocker && blocker->kind == EXPR_SYMBOL && !loop_variable(round->loop, blocker);
    if (stay && !counts->exits[i].exact &&
        (!opaque ||
         (stay->count && expr_walk(round->state->ctx, stay, find_solvable, round->loop))))
      return true;
  }
  return !problem->exit_count;
}

static Visit find_unfolded_cast(void *data, const Expr *e) {
  if (expr_precedes(e, data) || !(e->traits & HAS_RECURRENCE))
    return VISIT_NEXT;
  return expr_is_extension(e) || e->kind == EXPR_UDIV ? VISIT_STOP : VISIT_OPERANDS;
}

/* Whether knowing the count may turn a variable into a recurrence. */
static bool has_unfolded_step(const Round *round) {
  const LoopFacts *facts = &round->data->facts;
  for (uint32_t i = 0; i < facts->variables.count; i++)
    if (expr_walk(round->state->ctx, facts->variables.items[i].next, find_unfolded_cast,
                  round->loop))
      return true;
  return false;
}

static bool has_known_update(const LoopFacts *facts) {
  for (uint32_t i = 0; i < facts->variables.count; i++)
    if (facts->variables.items[i].unfolded)
      return true;
  return false;
}

/* Whether an exit without a count could get one from the loop's maximum. Nothing helps one that
 * reads opaque data. */
static bool may_gain_from_maximum(const Round *round) {
  const Problem *problem = &round->data->problem;
  for (uint32_t i = 0; i < problem->exit_count; i++) {
    const Count *count = &round->data->counts[false].exits[i];
    const Expr *stay = problem->exits[i].stay;
    const Expr *blocker = count->obstacle.subject;
    if (!stay || count->exact)
      continue;
    const Variable *variable = blocker ? loop_variable(round->loop, blocker) : NULL;
    if (!blocker || blocker->kind != EXPR_SYMBOL || (variable && variable->unfolded) ||
        expr_walk(round->state->ctx, variable ? variable->next : stay, find_unfolded_cast,
                  round->loop))
      return true;
  }
  return false;
}

static Counts best_counts(Round *round) {
  Problem *problem = &round->data->problem;
  Counts counts = kept_counts(round, false);
  if (!counts.whole.exact && !problem->closed && round->data->always_continues &&
      has_hope(round, &counts)) {
    problem->closed = true;
    Counts hoped = kept_counts(round, false);
    problem->closed = (hoped.whole.exact || hoped.whole.never) &&
                      inner_loops_end(round->state, round->origin, true);
    counts = problem->closed ? hoped : counts;
  }
  bool constant = counts.whole.exact && expr_is_constant(counts.whole.exact);
  return !constant && simulate_open_exits(round, &counts) ? kept_counts(round, false) : counts;
}

static void count(Round *round) {
  Context *ctx = round->state->ctx;
  Counts counts = best_counts(round);
  for (uint32_t i = 0; i < counts.implied_no_wrap.count; i++)
    establish_flags(round->state, counts.implied_no_wrap.items[i],
                    counts.implied_no_wrap.items[i]->flags);
  counts.implied_no_wrap = (ExprList){0};
  round->data->counts[false] = counts;
  round->data->counts[true] = counts.whole.exact || counts.whole.never || !counts.wants_predicates
                                  ? counts
                                  : kept_counts(round, true);
  const Count *whole = &counts.whole;
  round->loop->count = whole->exact;
  round->loop->constant_max = whole->constant_max;
  /* The flags in a count hold only where its exit is reached, and a bound is used everywhere. */
  round->loop->symbolic_max =
      whole->symbolic_max ? expr_unconditional(ctx, whole->symbolic_max) : NULL;
  transaction_forget_notes(&round->work);
}

static void prove_flags(const Round *round) {
  Context *ctx = round->state->ctx;
  const IrBlock *header = round->origin->header;
  for (uint32_t i = 0; i < header->phi_count; i++) {
    Slot *slot = slot_of(round->state, header->instructions.items[i]);
    const Expr *rec = analysis_models(header->instructions.items[i]->type) ? slot->expr : NULL;
    if (!rec || !expr_is_affine(rec) || rec->loop != round->loop)
      continue;
    ExplainMark mark = explain_mark(ctx);
    const Step *step = slot->derivation;
    for (uint32_t j = 0; step && j < step->premise_count; j++)
      explain_cite(ctx, step->premises[j]);
    slot->expr = with_proved_flags(round->state, rec);
    if (step) {
      Claim claim = step->claim;
      claim.result = slot->expr;
      slot->derivation = explain(ctx, mark, claim);
    }
    explain_abandon(ctx, mark);
  }
}

static Round open_round(State *state, const IrLoop *origin) {
  LoopState *data = &state->loops[origin->index];
  Loop *loop = loop_of(state, origin);
  const Guard *on_entry = entry_guards(state, origin);
  loop->count = loop->symbolic_max = loop->constant_max = NULL;
  data->facts = (LoopFacts){.on_entry = on_entry, .on_backedge = on_entry};
  data->problem =
      (Problem){.loop = loop,
                .guards = on_entry,
                .finite = must_end(state, origin),
                .closed = data->always_continues && inner_loops_end(state, origin, false)};
  mark_undefined_if_poison(state, origin, data->problem.closed);
  data->facts.on_entry = data->facts.on_backedge = data->problem.guards =
      with_tested_starts(state, origin, on_entry);
  return (Round){state, origin, loop, data, .work = transaction_begin(state, origin)};
}

/* With the count known, more phis are recurrences, and all have better flags and ranges. */
static void refine_phis(Round *round) {
  State *state = round->state;
  bool bounded = round->loop->constant_max;
  bool rebuild = bounded && has_unfolded_step(round);
  transaction_undo(rebuild ? &round->work : &round->after_recurrences);
  if (rebuild)
    build_recurrences(state, round->origin);
  Transaction refining = transaction_savepoint(&round->work);
  if (bounded && !round->nest_is_opaque && has_nested_variable(state, round->origin))
    look_into_nest(round, &refining);
  if (bounded && (rebuild || has_known_update(&round->data->facts))) {
    variables_solve(state->ctx, round->loop, &round->data->facts, round->stay);
    promote_variables(round);
    transaction_undo(&refining);
  }
  prove_flags(round);
  round->at_header = narrow_variables(state, round->origin, round->at_header);
  transaction_undo(&refining);
}

static Round counted_round(State *state, const IrLoop *origin) {
  Round round = open_round(state, origin);
  read_loop(&round);
  count(&round);
  /* Narrower ranges may show that a step towards the exit does not wrap. */
  if (narrow_tested_variables(state, origin, round.stay) && !round.loop->count) {
    transaction_forget_notes(&round.work);
    count(&round);
  }
  /* A bound lets casts fold, and that may give the exact count. */
  if (round.loop->constant_max && !round.loop->count && may_gain_from_maximum(&round)) {
    transaction_undo(&round.work);
    read_loop(&round);
    count(&round);
  }
  return round;
}

void find_counts(State *state, const IrLoop *origin) {
  counted_round(state, origin);
}

void analyse_loop(State *state, const IrLoop *origin) {
  Round round = counted_round(state, origin);
  refine_phis(&round);
  set_header_guards(&round);
  mark_loop_provisional(state, &round.data->analysed, round.loop);
}
