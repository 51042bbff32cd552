/* Reads a loop's exits, as conditions under which the loop continues. */
#include "analysis/guards/guards.h"
#include "analysis/loops/loops.h"
#include "analysis/values/values.h"

static const Rule NOT_EVERY_ITERATION = {"unknown.skipped-exit",
                                         "The exit at {place} is tested on some iterations only."};
static const Rule NOT_A_TEST = {
    "unknown.not-a-test", "{place} leaves the loop without a condition that could be solved."};

static Visit find_inner_loop(void *data, const Expr *e) {
  const Loop *loop = data;
  if (expr_precedes(e, loop))
    return VISIT_NEXT;
  return e->kind == EXPR_REC && e->loop != loop ? VISIT_STOP : VISIT_OPERANDS;
}

static const Expr *exit_condition(State *state, const IrLoop *origin, const IrBlock *block,
                                  const IrBlock *fork) {
  Loop *loop = loop_of(state, origin);
  const Expr *stay = staying_condition(state, block, fork, origin);
  if (!stay || block->loop != origin)
    return stay;
  const Expr *inner = expr_walk(state->ctx, stay, find_inner_loop, loop);
  if (inner)
    analyse_loop_early(state, inner->loop->origin);
  /* What an earlier loop left behind is invariant as it is, but may be simpler as a last value. */
  return expr_at_scope_defined(state->ctx, stay, loop);
}

bool dominates_latches(const IrLoop *loop, const IrBlock *block) {
  for (uint32_t i = 0; i < loop->latches.count; i++)
    if (!ir_dominates(block, loop->latches.items[i]))
      return false;
  return true;
}

/* The block that runs before every backedge, and from which one short path leads to this one: the
 * block itself, as a rule. Null where there is none. */
static const IrBlock *fork_before(Context *ctx, const IrLoop *loop, const IrBlock *block) {
  for (uint32_t steps = 0; !dominates_latches(loop, block); steps++) {
    if (block->predecessors.count != 1 || block->loop != loop || block->dominator->loop != loop ||
        AT_SHARE(ctx, max_search_depth, 8, steps))
      return NULL;
    block = block->dominator;
  }
  return block;
}

/* A run without undefined behaviour takes neither the default of a switch that lists all values,
 * nor the unwind edge of a call that cannot throw. */
static bool is_dead_edge(const IrValue *branch, uint32_t edge) {
  const IrBlock *to = branch->block->successors.items[edge];
  if (branch->opcode == IR_INVOKE)
    return edge == 1 && branch->call->behaviour.flags & IR_NOUNWIND;
  return branch->opcode == IR_SWITCH && edge == 0 &&
         to->instructions.items[to->phi_count]->opcode == IR_UNREACHABLE;
}

static bool is_dead_exit(const IrLoop *loop, const IrBlock *block) {
  for (uint32_t i = 0; i < block->successors.count; i++)
    if (!ir_loop_contains_block(loop, block->successors.items[i]) &&
        !is_dead_edge(ir_terminator(block), i))
      return false;
  return true;
}

static void read_sides(State *state, const IrValue *branch, Exit *exit) {
  const IrValue *test = branch->opcode == IR_BR ? branch->operands[0] : NULL;
  if (!test || test->opcode != IR_ICMP || !analysis_models(test->operands[0]->type))
    return;
  for (uint32_t i = 0; i < COUNT_OF(exit->sides); i++)
    exit->sides[i] = value_expr(state, test->operands[i]);
}

const Expr *read_exits(State *state, const IrLoop *origin) {
  Context *ctx = state->ctx;
  const IrBlocks *exiting = &origin->exiting;
  Problem *problem = &state->loops[origin->index].problem;
  Exit *exits = ARENA_ARRAY(&state->arena, Exit, exiting->count);
  ExprList tests = {0};
  LimitSet reached = ctx->reached;
  ctx->reached = 0;
  for (uint32_t i = 0; i < exiting->count; i++) {
    const IrBlock *block = exiting->items[i];
    const IrValue *branch = ir_terminator(block);
    const IrBlock *fork = fork_before(ctx, origin, block);
    bool regular = fork != NULL;
    bool fixed = branch->opcode == IR_BR && branch->operands[0]->kind == IR_INTEGER;
    const Expr *stay =
        regular || fixed ? exit_condition(state, origin, block, fork ? fork : block) : NULL;
    if (stay && !regular && !expr_is_one(stay))
      stay = NULL;
    if (state->extended && is_dead_exit(origin, block))
      stay = condition_constant(ctx, true);
    exits[i] = (Exit){
        .stay = stay, .obstacle = regular ? &NOT_A_TEST : &NOT_EVERY_ITERATION, .place = branch};
    if (stay && state->extended && exiting->count == 1 && block->loop == origin)
      read_sides(state, branch, &exits[i]);
    if (stay && !AT_LIMIT(ctx, max_guards, tests.count))
      list_push(ctx, &tests, stay);
  }
  problem->exits = exits;
  problem->exit_count = exiting->count;
  problem->limits = ctx->reached;
  problem->classic = !state->extended;
  ctx->reached |= reached;
  return condition_join(ctx, EXPR_ALL_SEQ, tests.items, tests.count);
}
