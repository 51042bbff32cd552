/* Phis: those that join paths, and those that carry a value round a loop. */
#include "analysis/loops/phi.h"
#include "analysis/flags/flags.h"
#include "analysis/loops/loops.h"
#include "analysis/loops/update.h"
#include "analysis/transaction.h"
#include "analysis/values/values.h"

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
    common = !common || common == e ? e : expr_unconditional(state->ctx, e);
  }
  const IrValue *last = common && common->position ? state->by_position[common->position] : NULL;
  if (!common || (common->traits & HAS_UNDEFINED && phi->operand_count > 1))
    return NULL;
  return all_live || !last || ir_value_dominates(last, phi) ? common : NULL;
}

const Expr *merge_expr(State *state, const IrValue *phi) {
  const Expr *e = common_input(state, phi);
  e = e ? e : selection_expr(state, phi);
  e = e ? e : join_after_guarded_loop(state, phi);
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
  return expr_unconditional(state->ctx, common);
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

typedef struct PhiEquations {
  Equations equations;
  State *state;
  const IrLoop *loop;
} PhiEquations;

static bool divides_before(Equations *equations, const Expr *divisor) {
  const PhiEquations *system = (PhiEquations *)equations;
  const IrValue *first = map_get(&system->state->divisions, divisor->canonical);
  const IrBlock *header = system->loop->header;
  return first && first->block->index != header->index && ir_dominates(first->block, header);
}

static void take_increment_flags(Equations *equations, Variable *variable, ExplainMark mark) {
  State *state = ((PhiEquations *)equations)->state;
  const IrValue *phi = variable->symbol->symbol->origin;
  const Expr *form = variable->closed_form;
  if (expr_is_affine(form) && form->loop == variable->symbol->symbol->loop &&
      expr_contains(state->ctx, variable->next, variable->symbol))
    variable->closed_form = variable->claim.result = with_phi_flags(state, phi, form);
  slot_of(state, phi)->derivation = explain(state->ctx, mark, variable->claim);
}

/* The symbols of the variables whose start holds undef. */
static Map undefined_starts(State *state, const Equations *system) {
  Map symbols = {0};
  for (uint32_t i = 0; i < system->variables.count; i++) {
    const Variable *variable = &system->variables.items[i];
    if (variable->start->traits & HAS_UNDEFINED)
      map_put(&state->ctx->scratch, &symbols, variable->symbol, variable->symbol);
  }
  return symbols;
}

typedef struct UndefSearch {
  const Map *starts;
  const Expr *own;
} UndefSearch;

static Visit find_undefined_start(void *data, const Expr *e) {
  const UndefSearch *search = data;
  if (!(e->traits & HAS_VARYING_SYMBOL))
    return VISIT_NEXT;
  return e != search->own && map_get(search->starts, e) ? VISIT_STOP : VISIT_OPERANDS;
}

/* Each iteration reads another value of undef, but a formula takes two equal steps for twice one.
 */
static bool steps_by_undef(State *state, const Variable *variable, const Map *starts) {
  UndefSearch search = {starts, variable->symbol};
  return state->has_undef &&
         (variable->next->traits & HAS_UNDEFINED ||
          (starts->count && expr_walk(state->ctx, variable->next, find_undefined_start, &search)));
}

/* While each phi stands for itself, the values on the backedge are a system of equations. */
static Equations equations_of(State *state, const IrLoop *loop) {
  const IrValues *phis = &loop->header->instructions;
  Equations system = {.on_solved = take_increment_flags, .divides_before = divides_before};
  for (uint32_t i = 0; i < loop->header->phi_count; i++) {
    const Expr *start =
        analysis_models(phis->items[i]->type) ? input_expr(state, phis->items[i], false) : NULL;
    if (start && expr_precedes(start, loop_of(state, loop)))
      VECTOR_PUSH(&state->ctx->scratch, &system.variables,
                  (Variable){.symbol = unknown_for(state, phis->items[i]),
                             .start = start,
                             .extended = state->extended});
  }
  Map starts = undefined_starts(state, &system);
  Transaction standing = transaction_begin(state, loop);
  uint32_t kept = 0;
  state->solving = loop;
  for (uint32_t i = 0; i < loop->header->phi_count; i++)
    if (analysis_models(phis->items[i]->type))
      set_value(state, phis->items[i], unknown_for(state, phis->items[i]));
  for (uint32_t i = 0; i < system.variables.count; i++) {
    Variable variable = system.variables.items[i];
    variable.next = input_expr(state, variable.symbol->symbol->origin, true);
    variable.toggles = is_toggled(variable.symbol->symbol->origin);
    if (variable.next && !steps_by_undef(state, &variable, &starts))
      system.variables.items[kept++] = variable;
  }
  system.variables.count = kept;
  state->solving = NULL;
  transaction_undo(&standing);
  return system;
}

static void set_phi(State *state, const IrValue *phi, const Expr *form) {
  const Expr *e = form ? form : value_symbol(state, phi);
  Slot *slot = slot_of(state, phi);
  if (!form)
    slot->derivation = explain(state->ctx, explain_mark(state->ctx),
                               (Claim){.rule = &VARIABLE, .result = e, .place = phi});
  slot->use_flags = 0;
  set_value(state, phi, e);
}

void build_recurrences(State *state, const IrLoop *loop) {
  LoopFacts *facts = &state->loops[loop->index].facts;
  state->depth++;
  PhiEquations system = {equations_of(state, loop), state, loop};
  variables_solve_directly(state->ctx, loop_of(state, loop), &system.equations);
  state->depth--;
  Variable *variable = system.equations.variables.items;
  uint32_t left = system.equations.variables.count;
  facts->variables.count = 0;
  for (uint32_t i = 0; i < loop->header->phi_count; i++) {
    const IrValue *phi = loop->header->instructions.items[i];
    bool has_equation = left && variable->symbol->symbol->origin == phi;
    if (analysis_models(phi->type))
      set_phi(state, phi, has_equation ? variable->closed_form : NULL);
    if (!has_equation)
      continue;
    if (!variable->closed_form) {
      for (Sign sign = UNSIGNED; state->extended && sign <= SIGNED; sign++)
        variable->growth[sign] = least_growth(state, phi, sign);
      VECTOR_PUSH(&state->arena, &facts->variables, *variable);
    }
    variable++;
    left--;
  }
}
