/* One run over a function, and the questions that read its result. */
#include "analysis/assumptions/reanalysis.h"
#include "analysis/flags/flags.h"
#include "analysis/forms.h"
#include "analysis/guards/guards.h"
#include "analysis/loops/loops.h"
#include "analysis/loops/phi.h"
#include "analysis/memory/memory.h"
#include "analysis/transaction.h"
#include "analysis/values/values.h"

static const Rule CLOSED_FORM = {"value.closed-form", "On every iteration, {subject} is {result}."};

static bool always_entered(Program *program, const Loop *loop, Position from) {
  const State *state = (State *)program;
  return loop->origin && runs_after(state, from, state->by_position[loop->position]);
}

/* Every value that is computed from a variable asks again, so a final answer is remembered. */
static const Expr *under_guards(State *state, const Loop *loop, const Expr *e) {
  Map *known = &state->loops[((const IrLoop *)loop->origin)->index].last_values;
  bool remembers = state->finished && !state->ctx->recorder && !state->depth;
  const Expr *simpler = remembers ? map_get(known, e) : NULL;
  if (simpler)
    return simpler;
  simpler = simplify(knowledge_new(state->ctx, loop->facts->on_entry), e);
  if (remembers)
    map_put(&state->arena, known, e, simpler);
  return simpler;
}

static const Expr *value_at_scope(Program *program, const Symbol *symbol, const Loop *scope) {
  State *state = (State *)program;
  Context *ctx = state->ctx;
  const Expr *last = slot_of(state, symbol->origin)->last_value;
  const Variable *variable = loop_variable(symbol->loop, symbol->node);
  const Expr *count = symbol->loop->count;
  if (last || !variable || !count || is_too_deep(state))
    return last;
  last = expr_is_zero(count) ? variable->start : variable->closed_form;
  /* The symbol hides undef from the search for two readings of it, so it has to stay. */
  if (!last || last->traits & HAS_UNDEFINED)
    return NULL;
  state->depth++;
  last = expr_at_scope(ctx, last, scope);
  state->depth--;
  return last->traits & HAS_EXTENDED_FORM ? under_guards(state, symbol->loop, last) : last;
}

void analysis_open(Analysis *analysis, Host *host, const IrFunction *function,
                   const Limits *limits) {
  *analysis = (Analysis){.function = function, .source = function, .extended = true};
  context_open(&analysis->ctx, host, limits, &SOLVER_FACTS);
  uint64_t least = function->behaviour.vscale_min;
  uint64_t most = function->behaviour.vscale_max;
  Arena *arena = &analysis->ctx.arena;
  analysis->ctx.vscale = range_half_open(arena, int_from(arena, INT_WORD_BITS, least ? least : 1),
                                         int_from(arena, INT_WORD_BITS, most ? most + 1 : 0));
}

void analysis_close(Analysis *analysis) {
  if (analysis->state)
    arena_close(&analysis->state->arena);
  analysis->state = NULL;
  context_close(&analysis->ctx);
}

static State *new_state(Analysis *analysis) {
  Context *ctx = &analysis->ctx;
  if (analysis->extended)
    analysis->function =
        promote_memory(&ctx->arena, &ctx->scratch, analysis->source, ctx->limits.max_memory_steps);
  const IrFunction *function = analysis->function;
  State *state = ARENA_NEW(&ctx->arena, State);
  state->identities.locals = ARENA_ARRAY(&ctx->arena, Symbol *, function->values.count);
  state->identities.loops = ARENA_ARRAY(&ctx->arena, Loop *, function->loops.count);
  for (uint32_t i = 0; i < function->loops.count; i++)
    state->identities.loops[i] = ARENA_NEW(&ctx->arena, Loop);
  state->arena.host = ctx->arena.host;
  expr_reserve(ctx, function->values.count);
  return state;
}

static State *start_run(Analysis *analysis, bool recording) {
  Context *ctx = &analysis->ctx;
  analysis->complete = analysis->explained = false;
  if (!analysis->state)
    analysis->state = new_state(analysis);
  const IrFunction *function = analysis->function;
  State *state = analysis->state;
  context_forget_all(ctx);
  arena_release(&state->arena, (ArenaMark){0});
  *state = (State){.program = {always_entered, symbol_definition, value_at_scope},
                   .ctx = ctx,
                   .function = function,
                   .extended = analysis->extended,
                   .identities = state->identities,
                   .arena = state->arena,
                   .recorder = {.arena = &state->arena}};
  ctx->program = &state->program;
  ctx->recorder = recording ? &state->recorder : NULL;
  state->slots = ARENA_ARRAY(&state->arena, Slot, function->values.count);
  state->blocks = ARENA_ARRAY(&state->arena, BlockState, function->blocks.count);
  state->loops = ARENA_ARRAY(&state->arena, LoopState, function->loops.count);
  return state;
}

/* Nothing that is worked out here is provisional, and no list outlives its step. */
static void end_step(State *state) {
  transactions_commit(state);
  arena_release(&state->ctx->scratch, (ArenaMark){0});
  explain_abandon(state->ctx, 0);
}

static void visit_block(State *state, const IrBlock *block) {
  if (block->loop && block->loop->header == block) {
    analyse_loop(state, block->loop);
    end_step(state);
  }
  for (uint32_t i = 0; i < block->instructions.count; i++) {
    const IrValue *value = block->instructions.items[i];
    if (!analysis_models(value->type))
      continue;
    evaluate_in_turn(state, value);
    if (block->loop)
      find_last_value(state, value);
    end_step(state);
  }
}

/* A header's phi was bounded before the loops inside were counted. */
static void narrow_phis_again(State *state) {
  const IrBlocks *blocks = &state->function->reverse_postorder;
  bool changed = false;
  for (uint32_t i = 0; i < blocks->count; i++) {
    const IrBlock *block = blocks->items[i];
    for (uint32_t j = 0; j < block->phi_count; j++) {
      const IrValue *phi = block->instructions.items[j];
      changed |= is_header_phi(phi) && narrow_by_sources(state, phi);
      changed |= (changed || is_header_phi(phi)) && narrow_phi(state, phi);
    }
    end_step(state);
  }
  if (changed)
    context_forget(state->ctx, 0, 0);
}

static void run(Analysis *analysis, bool recording) {
  State *state = start_run(analysis, recording);
  const IrFunction *function = state->function;
  trace_execution(state);
  describe_loops(state);
  for (uint32_t i = 0; i < function->reverse_postorder.count; i++)
    visit_block(state, function->reverse_postorder.items[i]);
  if (function->loops.count)
    narrow_phis_again(state);
  for (uint32_t i = 0; state->extended && i < function->loops.count; i++) {
    count_without_overlap(state, function->loops.items[i]);
    bound_by_objects(state, function->loops.items[i]);
    end_step(state);
  }
  /* Any question may be the first to read undef, and that must not change later answers. */
  state->has_undef = true;
  analysis->complete = state->finished = true;
  analysis->explained = recording;
}

static void enter(Analysis *analysis, bool explained) {
  context_enter(&analysis->ctx);
  if (analysis->state)
    reanalysis_abandon(analysis->state);
  if (!analysis->complete || (explained && !analysis->explained)) {
    run(analysis, explained);
    context_enter(&analysis->ctx);
  }
  analysis->state->depth = 0;
  transactions_commit(analysis->state);
}

void analysis_enter(Analysis *analysis) {
  enter(analysis, false);
}

void analysis_enter_explained(Analysis *analysis) {
  enter(analysis, true);
}

const Expr *analysis_expr(Analysis *analysis, const IrValue *value) {
  return expr_refresh(&analysis->ctx, value_expr(analysis->state, value));
}

const Expr *analysis_extended_expr(Analysis *analysis, const IrValue *value) {
  Context *ctx = &analysis->ctx;
  const Expr *e = analysis_own_formula(analysis, value);
  e = e ? e : expr_refresh(ctx, value_use(analysis->state, value));
  const Expr *closed = expr_with_closed_forms(ctx, e, NULL);
  /* Outside the variable's loop, its last value says more. */
  return value->kind == IR_INSTRUCTION && value->block->loop ? closed : e;
}

/* An extension that has moved into a recurrence no longer shows how narrow its operand was. */
Range analysis_range(Analysis *analysis, const IrValue *value, Sign sign) {
  Context *ctx = &analysis->ctx;
  const Expr *e = analysis_expr(analysis, value);
  Range range = expr_range(ctx, e, sign);
  if ((value->opcode != IR_ZEXT && value->opcode != IR_SEXT) || !(e->traits & HAS_RECURRENCE) ||
      !analysis_models(value->operands[0]->type))
    return range;
  Range narrow = expr_range(ctx, analysis_expr(analysis, value->operands[0]), sign);
  narrow = range_resize(&ctx->scratch, narrow, e->type.width,
                        value->opcode == IR_SEXT ? SIGNED : UNSIGNED);
  return range_includes(narrow, range) ? range
                                       : range_intersect(&ctx->scratch, range, narrow, sign);
}

const Expr *analysis_exit_value(Analysis *analysis, const IrValue *instruction) {
  Context *ctx = &analysis->ctx;
  const Loop *loop = loop_of(analysis->state, instruction->block->loop);
  if (!loop)
    return NULL;
  const Expr *last = expr_at_scope(ctx, analysis_expr(analysis, instruction), loop->parent);
  return expr_disposition(ctx, last, loop) == DISPOSITION_INVARIANT ? last : NULL;
}

const Expr *analysis_condition(Analysis *analysis, const IrValue *value) {
  return expr_without_use_flags(&analysis->ctx, value_condition(analysis->state, value, NULL));
}

const Guard *analysis_guards(Analysis *analysis, const IrBlock *block, bool at_end) {
  return block->reachable ? block_guards(analysis->state, block, at_end) : NULL;
}

bool analysis_always_continues(const Analysis *analysis, const IrLoop *loop) {
  return analysis->state->loops[loop->index].always_continues;
}

const Loop *analysis_loop(Analysis *analysis, const IrLoop *loop) {
  return loop_of(analysis->state, loop);
}

const Counts *analysis_counts(Analysis *analysis, const IrLoop *loop, bool assume) {
  return &analysis->state->loops[loop->index].counts[assume];
}

Problem analysis_problem(Analysis *analysis, const IrLoop *loop) {
  return analysis->state->loops[loop->index].problem;
}

Memory *analysis_memory(Analysis *analysis) {
  return state_memory(analysis->state);
}

const Expr *analysis_object_size(Analysis *analysis, const IrValue *object) {
  return object_size_expr(analysis->state, object);
}

const Step *analysis_derivation(Analysis *analysis, const IrValue *instruction) {
  State *state = analysis->state;
  const Step *step = slot_of(state, instruction)->derivation;
  const Expr *e = slot_of(state, instruction)->expr;
  const Variable *variable = e ? loop_variable(loop_of(state, instruction->block->loop), e) : NULL;
  if (!variable || !variable->closed_form)
    return step;
  Recorder *recorder = &state->recorder;
  recorder->open.count = 0;
  recorder_conclude(recorder, 0, &variable->claim);
  return recorder_conclude(recorder, 0,
                           &(Claim){&CLOSED_FORM, e, variable->closed_form, NULL, instruction});
}
