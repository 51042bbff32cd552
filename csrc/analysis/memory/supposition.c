/* The values of a loop if none of its stores hits a load that has a presumption. Such a load is
 * then invariant, or it reads a counter that one store of the loop steps. The counters, and the
 * phis that had no formula, go to the phi solver as one system. */
#include "analysis/loops/loops.h"
#include "analysis/memory/memory.h"
#include "analysis/values/values.h"
#include "solve/recurrence/phi.h"

typedef struct System {
  Equations equations;
  Supposition *supposition;
} System;

static Visit note_used(void *data, const Expr *e) {
  Supposition *supposition = data;
  Context *ctx = supposition->state->ctx;
  if (e->kind != EXPR_SYMBOL || map_get(&supposition->seen, e))
    return e->traits & HAS_VARYING_SYMBOL ? VISIT_OPERANDS : VISIT_NEXT;
  map_put(&ctx->scratch, &supposition->seen, e, e);
  const Presumption *presumption = map_get(&supposition->presumptions, e);
  if (presumption)
    VECTOR_PUSH(&ctx->scratch, &supposition->used, presumption);
  const Expr *update = map_get(&supposition->updates, e);
  if (update && (presumption || map_get(&supposition->solved, e)))
    list_push(ctx, &supposition->unread, update);
  return VISIT_NEXT;
}

static const Expr *substituted(Context *ctx, const Expr *e, const Map *replacements) {
  const Expr *replaced = replacements->count ? expr_substitute(ctx, e, replacements) : NULL;
  return replaced ? replaced : e;
}

const Expr *supposed(Supposition *supposition, const Expr *e) {
  Context *ctx = supposition->state->ctx;
  const Expr *result =
      substituted(ctx, substituted(ctx, e, &supposition->contents), &supposition->solved);
  ExprList *unread = &supposition->unread;
  if (result != e)
    list_push(ctx, unread, e);
  while (unread->count)
    expr_walk(ctx, unread->items[--unread->count], note_used, supposition);
  return result;
}

/* The flags of an increment go to its counter, since poison stays in memory as it does in a phi. */
static void on_solved(Equations *equations, Variable *variable, ExplainMark mark) {
  Supposition *supposition = ((System *)equations)->supposition;
  Context *ctx = supposition->state->ctx;
  const Expr *update = map_get(&supposition->updates, variable->symbol);
  const Expr *form = variable->closed_form;
  bool is_increment =
      update->kind == EXPR_ADD && update->count == 2 && expr_is_constant(update->operands[0]) &&
      substituted(ctx, update->operands[1], &supposition->contents) == variable->symbol;
  if (is_increment && expr_is_affine(form) && form->operands[1] == update->operands[0] &&
      form->loop->origin == supposition->origin)
    variable->closed_form =
        expr_with_flags(ctx, form, (update->flags | update->use_flags) & FLAGS_BOTH);
  map_put(&ctx->scratch, &supposition->solved, variable->symbol, variable->closed_form);
  explain_abandon(ctx, mark);
}

static bool divides_before(Equations *equations, const Expr *divisor) {
  (void)equations;
  (void)divisor;
  return false;
}

static const Expr *stored_by(State *state, const Presumption *presumption) {
  return value_use(state, presumption->store->operands[0]);
}

/* What metadata or an assumption says of one load does not hold of another load of that cell. */
static bool may_stand_for_others(Context *ctx, const Expr *e) {
  const Bounds *bounds = expr_bounds(ctx, e);
  return range_is_full(bounds->range[UNSIGNED]) && range_is_full(bounds->range[SIGNED]) &&
         int_is_one(bounds->multiple);
}

/* A load's entry value rests on its own tag and promises. So loads that precede one store share a
 * counter only if they have the same entry value. */
static const Expr *counter_for(System *system, Map *counters, const Presumption *presumption) {
  State *state = system->supposition->state;
  Arena *scratch = &state->ctx->scratch;
  const IrValue *entry = ir_replacement(presumption->entry);
  const Presumption *first = map_get(counters, presumption->store);
  if (first && ir_replacement(first->entry) == entry)
    return value_expr(state, first->load);
  const Expr *symbol = value_expr(state, presumption->load);
  const Expr *start = value_expr(state, entry);
  if (!first && may_stand_for_others(state->ctx, symbol) && may_stand_for_others(state->ctx, start))
    map_put(scratch, counters, presumption->store, presumption);
  VECTOR_PUSH(scratch, &system->equations.variables,
              (Variable){.symbol = symbol, .start = start, .next = stored_by(state, presumption)});
  return symbol;
}

static void note_load(System *system, Map *counters, const Presumption *presumption) {
  Supposition *supposition = system->supposition;
  State *state = supposition->state;
  Arena *scratch = &state->ctx->scratch;
  const Expr *symbol = value_expr(state, presumption->load);
  const Expr *contents = value_expr(state, ir_replacement(presumption->entry));
  if (contents->traits & HAS_UNDEFINED)
    return;
  map_put(scratch, &supposition->presumptions, symbol, presumption);
  if (presumption->store)
    map_put(scratch, &supposition->updates, symbol, stored_by(state, presumption));
  if (presumption->follows_store)
    return;
  map_put(scratch, &supposition->contents, symbol,
          presumption->store ? counter_for(system, counters, presumption) : contents);
}

static void note_phis(System *system) {
  Supposition *supposition = system->supposition;
  Arena *scratch = &supposition->state->ctx->scratch;
  const LoopFacts *facts = &supposition->state->loops[supposition->origin->index].facts;
  for (uint32_t i = 0; i < facts->variables.count; i++) {
    const Variable *variable = &facts->variables.items[i];
    if (variable->closed_form)
      continue;
    map_put(scratch, &supposition->updates, variable->symbol, variable->next);
    VECTOR_PUSH(
        scratch, &system->equations.variables,
        (Variable){.symbol = variable->symbol, .start = variable->start, .next = variable->next});
  }
}

void suppose_no_overlap(Supposition *supposition, State *state, const IrLoop *loop) {
  Context *ctx = state->ctx;
  *supposition = (Supposition){.state = state, .origin = loop};
  System system = {{.on_solved = on_solved, .divides_before = divides_before}, supposition};
  Map counters = {0};
  ExplainMark mark = explain_mark(ctx);
  for (const Presumption *each = presumptions_of(loop); each; each = each->next)
    note_load(&system, &counters, each);
  for (const Presumption *each = presumptions_of(loop); each; each = each->next)
    if (each->follows_store && map_get(&supposition->presumptions, value_expr(state, each->load)))
      map_put(
          &ctx->scratch, &supposition->contents, value_expr(state, each->load),
          substituted(ctx, value_expr(state, each->store->operands[0]), &supposition->contents));
  note_phis(&system);
  for (uint32_t i = 0; i < system.equations.variables.count; i++) {
    Variable *variable = &system.equations.variables.items[i];
    variable->next =
        substituted(ctx, expr_without_use_flags(ctx, variable->next), &supposition->contents);
  }
  variables_solve_directly(ctx, loop_of(state, loop), &system.equations);
  explain_abandon(ctx, mark);
}
