/* Phis: those that join paths, and those that carry a value round a loop. */
#include "analysis/loops/phi.h"
#include "analysis/flags/flags.h"
#include "analysis/loops/loops.h"
#include "analysis/values/values.h"

/* Each round over a loop's phis solves those of one degree more. */
enum { HIGHEST_DEGREE = 32 };

static const Rule RECURRENCE = {
    "phi.recurrence", "{place} starts at {subject} and gains {detail} on each iteration."};
static const Rule FOLLOWER = {
    "phi.follower", "{place} takes the value {detail} from the iteration before, and starts where "
                    "that would have been."};
static const Rule DEEP_START = {
    "limit.max_rec_depth",
    "{result} stands for itself here, at the limit max_rec_depth or max_value_size."};
static const Rule VARIABLE = {"phi.variable",
                              "{place} is carried round its loop with no regular step."};

static bool is_live_input(const IrValue *phi, uint32_t index) {
  return phi->incoming[index]->reachable && phi->operands[index] != phi &&
         phi->operands[index]->kind != IR_POISON;
}

/* Equal expressions on all paths have leaves that dominate the join. */
static const Expr *common_input(State *state, const IrValue *phi) {
  const Expr *common = NULL;
  bool all_live = true;
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    all_live &= is_live_input(phi, i) || !phi->incoming[i]->reachable;
    if (!is_live_input(phi, i))
      continue;
    if (phi->incoming[i]->order >= phi->block->order)
      return NULL;
    const Expr *e = value_expr(state, phi->operands[i]);
    if (common && !expr_same(common, e))
      return NULL;
    common = !common || common == e ? e : expr_refold(state->ctx, e);
  }
  const IrValue *last = common && common->position ? state->by_position[common->position] : NULL;
  if (!common || (common->traits & HAS_UNDEFINED && phi->operand_count > 1))
    return NULL;
  return all_live || !last || ir_value_dominates(last, phi) ? common : NULL;
}

const Expr *merge_expr(State *state, const IrValue *phi) {
  const Expr *e = common_input(state, phi);
  e = e ? e : selection_expr(state, phi);
  if (!e && !state->solving)
    narrow_phi(state, phi);
  return e;
}

const IrValue *phi_input(const IrValue *phi, bool from_inside) {
  const IrValue *input = NULL;
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    const IrBlock *from = phi->incoming[i];
    if (!from->reachable || ir_loop_contains_block(phi->block->loop, from) != from_inside)
      continue;
    if (input && input != phi->operands[i])
      return NULL;
    input = phi->operands[i];
  }
  return input;
}

/* A long chain of loops that start where the last one is would make each dearer than the last. */
static const Expr *start_expr(State *state, const IrValue *input) {
  const Limits *limits = &state->ctx->limits;
  const Expr *start = value_expr(state, input);
  uint32_t depth = 0;
  for (const Expr *e = start; e->kind == EXPR_REC; e = e->operands[0])
    depth++;
  if (input->kind != IR_INSTRUCTION ||
      (depth < limits->max_rec_depth && start->size <= limits->max_value_size / 4 * 3))
    return start;
  const Expr *symbol = value_symbol(state, input);
  narrow_symbol(state, input, state->ctx->facts->bounds(state->ctx, start)->range);
  explain_fact(state->ctx, (Claim){.rule = &DEEP_START, .subject = start, .result = symbol});
  return symbol;
}

/* The one expression that the phi gets from inside its loop, or from outside; or null. */
static const Expr *input_expr(State *state, const IrValue *phi, bool from_inside) {
  const IrValue *input = phi_input(phi, from_inside);
  if (input)
    return from_inside ? value_use(state, input) : start_expr(state, input);
  const Expr *common = NULL;
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    const IrBlock *from = phi->incoming[i];
    if (!from->reachable || ir_loop_contains_block(phi->block->loop, from) != from_inside)
      continue;
    const Expr *e = value_expr(state, phi->operands[i]);
    if (common && !expr_same(common, e))
      return NULL;
    common = e;
  }
  return expr_refold(state->ctx, common);
}

typedef struct Totality {
  Rewriter rewriter;
  const State *state;
  const Loop *loop;
} Totality;

/* A step that is computed in the loop is read from the first iteration on, when its division may
 * not have been reached. */
static const Expr *guard_division(Rewriter *rewriter, const Expr *e) {
  const Totality *totality = (Totality *)rewriter;
  if (!(e->traits & HAS_RISKY_DIVISION))
    return e;
  if (e->kind != EXPR_UDIV || expr_is_constant(e->operands[1]))
    return NULL;
  const IrValue *first = map_get(&totality->state->divisions, e->operands[1]->canonical);
  const IrBlock *header = ((const IrLoop *)totality->loop->origin)->header;
  return first && first->block != header && ir_dominates(first->block, header)
             ? NULL
             : expr_total(rewriter->ctx, e);
}

static const Expr *early_step(State *state, const Loop *loop, const Expr *step) {
  Totality totality = {{.ctx = state->ctx, .enter = guard_division}, state, loop};
  return step->traits & HAS_RISKY_DIVISION ? rewrite(&totality.rewriter, step) : step;
}

/* The next value less the phi, without making the difference's nodes where the phi is no term. */
static const Expr *gain_of(Context *ctx, const Variable *variable) {
  const Expr *next = variable->next;
  if (next == variable->symbol)
    return expr_like(ctx, next, 0);
  uint32_t index = next->kind == EXPR_ADD ? list_find(next->operands, next->count, variable->symbol)
                                          : next->count;
  if (index == next->count)
    return NULL;
  ExprList terms = list_without(ctx, next->operands, next->count, index);
  return expr_sum(ctx, terms.items, terms.count, 0);
}

static const Expr *stepping_recurrence(State *state, const IrValue *phi, const Variable *variable) {
  Context *ctx = state->ctx;
  const Loop *loop = variable->symbol->symbol->loop;
  ExplainMark mark = explain_mark(ctx);
  const Expr *step = gain_of(ctx, variable);
  if (!step || !(expr_precedes(step, loop) || (step->kind == EXPR_REC && step->loop == loop)))
    return NULL;
  /* The step may be poison while the first value is not, so its own flags do not count. */
  if (step->traits & HAS_RECURRENCE)
    step = expr_refold(ctx, step);
  step = early_step(state, loop, step);
  const Expr *rec = expr_accumulated(ctx, variable->start, step, loop);
  if (!rec)
    return NULL;
  if (expr_is_affine(rec) && rec->loop == loop)
    rec = with_phi_flags(state, phi, rec);
  slot_of(state, phi)->derivation =
      explain(ctx, mark, (Claim){&RECURRENCE, variable->start, rec, step, phi});
  return rec;
}

static const Expr *following_recurrence(State *state, const IrValue *phi,
                                        const Variable *variable) {
  Context *ctx = state->ctx;
  const Loop *loop = variable->symbol->symbol->loop;
  if (expr_disposition(ctx, variable->next, loop) == DISPOSITION_VARIANT)
    return NULL;
  const Expr *shifted = expr_shift(ctx, expr_refold(ctx, variable->next), loop, false);
  const Expr *first = shifted ? expr_at(ctx, shifted, loop, expr_integer(ctx, 1, 0)) : NULL;
  if (!first || !expr_same(first, variable->start) ||
      ((shifted->traits & HAS_RISKY_DIVISION) &&
       !expr_is_safe_after(ctx, shifted, variable->start)))
    return NULL;
  slot_of(state, phi)->derivation =
      explain(ctx, explain_mark(ctx), (Claim){&FOLLOWER, NULL, shifted, variable->next, phi});
  return shifted;
}

typedef struct System {
  VECTOR(Variable) unsolved;
  Map solved; /* symbol -> expression */
} System;

/* One round over the unsolved phis, with the solved ones put in. */
static bool solve_some(State *state, System *system) {
  Context *ctx = state->ctx;
  uint32_t kept = 0;
  uint32_t count = system->unsolved.count;
  ExplainMark mark = explain_mark(ctx);
  for (uint32_t i = 0; i < count; i++) {
    Variable variable = system->unsolved.items[i];
    const IrValue *phi = variable.symbol->symbol->origin;
    const Expr *e = stepping_recurrence(state, phi, &variable);
    if (!e && system->solved.count) {
      const Expr *next = expr_substitute(ctx, variable.next, &system->solved);
      variable.next = next ? next : variable.next;
      e = stepping_recurrence(state, phi, &variable);
    }
    e = e ? e : following_recurrence(state, phi, &variable);
    explain_abandon(ctx, mark);
    if (e && e->size <= ctx->limits.max_value_size)
      map_put(&ctx->scratch, &system->solved, variable.symbol, e);
    else
      system->unsolved.items[kept++] = variable;
  }
  system->unsolved.count = kept;
  return kept && kept < count;
}

static bool is_toggled(const IrValue *phi) {
  const IrValue *next = phi_input(phi, true);
  return next && next->opcode == IR_XOR && next->operands[0] == phi && constant_operand(next, 1);
}

static const Expr *unknown_for(State *state, const IrValue *phi) {
  const IrValue *next = phi_input(phi, true);
  bool regular = next && (next->opcode == IR_ADD || next->opcode == IR_GETELEMENTPTR) &&
                 next->operand_count == 2 && next->operands[0] == phi &&
                 !ir_loop_defines(phi->block->loop, next->operands[1]);
  return regular ? value_placeholder(state, phi) : value_symbol(state, phi);
}

/* While each phi stands for itself, the values on the backedge are a system of equations. */
static System equations_of(State *state, const IrLoop *loop) {
  const IrValues *phis = &loop->header->instructions;
  System system = {0};
  for (uint32_t i = 0; i < loop->header->phi_count; i++) {
    const Expr *start =
        analysis_models(phis->items[i]->type) ? input_expr(state, phis->items[i], false) : NULL;
    if (start && expr_precedes(start, loop_of(state, loop)))
      VECTOR_PUSH(&state->ctx->scratch, &system.unsolved,
                  (Variable){.symbol = unknown_for(state, phis->items[i]), .start = start});
  }
  uint32_t mark = state->provisional.count;
  uint32_t kept = 0;
  state->solving = loop;
  for (uint32_t i = 0; i < loop->header->phi_count; i++)
    if (analysis_models(phis->items[i]->type))
      set_value(state, phis->items[i], unknown_for(state, phis->items[i]));
  for (uint32_t i = 0; i < system.unsolved.count; i++) {
    Variable variable = system.unsolved.items[i];
    variable.next = input_expr(state, variable.symbol->symbol->origin, true);
    variable.toggles = is_toggled(variable.symbol->symbol->origin);
    if (variable.next)
      system.unsolved.items[kept++] = variable;
  }
  system.unsolved.count = kept;
  state->solving = NULL;
  roll_back(state, mark);
  return system;
}

void build_recurrences(State *state, const IrLoop *loop) {
  Context *ctx = state->ctx;
  LoopFacts *facts = &state->loops[loop->index].facts;
  state->depth++;
  System system = equations_of(state, loop);
  for (uint32_t round = 0; round < HIGHEST_DEGREE && solve_some(state, &system);)
    round++;
  state->depth--;
  for (uint32_t i = 0; i < loop->header->phi_count; i++) {
    const IrValue *phi = loop->header->instructions.items[i];
    if (!analysis_models(phi->type))
      continue;
    const Expr *e = map_get(&system.solved, unknown_for(state, phi));
    const Expr *symbol = e ? NULL : value_symbol(state, phi);
    if (!e)
      slot_of(state, phi)->derivation = explain(
          ctx, explain_mark(ctx), (Claim){.rule = &VARIABLE, .result = symbol, .place = phi});
    slot_of(state, phi)->use_flags = 0;
    set_value(state, phi, e ? e : symbol);
  }
  facts->variables.count = 0;
  for (uint32_t i = 0; i < system.unsolved.count; i++)
    VECTOR_PUSH(&state->arena, &facts->variables, system.unsolved.items[i]);
}
