/* What branches test, as conditions. */
#include "analysis/guards/guards.h"
#include "analysis/values/values.h"

typedef struct Reader {
  State *state;
  uint32_t parts; /* that have been read */
  /* Whether to add what is true besides, which helps a guard and would hinder a count. */
  bool as_guard;
  bool as_exit;
  const Guard *entry; /* of the loop whose exit is read */
  const IrLoop *loop; /* may be null; see `value_condition` */
} Reader;

/* An offset that the guards show not to be negative makes nusw nuw. */
static const Expr *compared_operand(const Reader *reader, const IrValue *value) {
  Context *ctx = reader->state->ctx;
  const Expr *e = value_use(reader->state, value);
  if (!reader->entry || value->opcode != IR_GETELEMENTPTR || !(value->flags & IR_NUSW) ||
      e->kind != EXPR_ADD || e->count != 2 || expr_has_flag(e, UNSIGNED))
    return e;
  int base = e->operands[1]->type.pointer != 0;
  bool rises =
      expr_same(e->operands[base], value_expr(reader->state, value->operands[0])) &&
      prove_with_constant(knowledge_new(ctx, reader->entry), CMP_SGE, e->operands[!base], 0);
  return expr_with_use_flags(ctx, e, rises ? FLAG_NUW : 0);
}

/* Operands of one sign compare alike in both readings. */
static const Expr *comparison_condition(const Reader *reader, const IrValue *test, bool outcome) {
  Context *ctx = reader->state->ctx;
  Comparison comparison = outcome ? test->comparison : comparison_negate(test->comparison);
  const Expr *a = compared_operand(reader, test->operands[0]);
  const Expr *b = compared_operand(reader, test->operands[1]);
  const Expr *condition = condition_compare(ctx, comparison, a, b);
  /* A test that only a flag keeps true is still worth counting: the loop ends before it fails. */
  if (reader->as_exit && expr_is_one(condition) && a->kind == EXPR_REC)
    return condition_compare(ctx, comparison, a->canonical, b);
  if (!reader->as_guard || !(test->flags & IR_SAMESIGN))
    return condition;
  Comparison twin = comparison_with_sign(comparison, sign_other(comparison_sign(comparison)));
  return condition_and(ctx, condition, condition_compare(ctx, twin, a, b));
}

_Static_assert(IR_USUB_WITH_OVERFLOW - IR_UADD_WITH_OVERFLOW == 2 * OPERATION_SUB &&
                   IR_SMUL_WITH_OVERFLOW - IR_UADD_WITH_OVERFLOW == 2 * OPERATION_MUL + SIGNED,
               "the overflow intrinsics go by operation, and then by sign");

/* Whether a op b lies in the type, computed where nothing wraps. */
static const Expr *no_overflow_condition(const Reader *reader, const IrValue *call) {
  Context *ctx = reader->state->ctx;
  Arena *arena = &ctx->scratch;
  uint32_t variant = ir_intrinsic(call) - IR_UADD_WITH_OVERFLOW;
  Sign sign = variant % 2 ? SIGNED : UNSIGNED;
  const Expr *a = value_use(reader->state, call->operands[0]);
  const Expr *b = value_use(reader->state, call->operands[1]);
  uint32_t width = a->type.width;
  Comparison at_most = comparison_with_sign(CMP_ULE, sign);
  const Expr *lowest = expr_constant(ctx, int_lowest(arena, width, sign));
  const Expr *highest = expr_constant(ctx, int_highest(arena, width, sign));
  bool rises = sign == UNSIGNED || expr_is_non_negative(ctx, b);
  if (variant / 2 == OPERATION_MUL) {
    if (!expr_is_constant(b) || !rises || expr_is_zero(b))
      return NULL;
    const Expr *low = expr_constant(ctx, int_div(arena, lowest->value, b->value, sign));
    const Expr *high = expr_constant(ctx, int_div(arena, highest->value, b->value, sign));
    return condition_compare(ctx, CMP_ULE, expr_sub(ctx, a, low, 0), expr_sub(ctx, high, low, 0));
  }
  if (!rises && !expr_is_negative(ctx, b))
    return NULL;
  bool adds = variant / 2 == OPERATION_ADD;
  const Expr *end = adds == rises ? highest : lowest;
  const Expr *last = adds ? expr_sub(ctx, end, b, 0) : expr_add(ctx, end, b, 0);
  return condition_compare(ctx, adds == rises ? at_most : comparison_swap(at_most), a, last);
}

static const Expr *condition_of(Reader *reader, const IrValue *value, bool outcome);

static const Expr *joined(Reader *reader, const IrValue *a, bool a_outcome, const IrValue *b,
                          bool outcome, bool conjunction, bool sequential) {
  const Expr *first = condition_of(reader, a, a_outcome);
  const Expr *parts[] = {first, condition_of(reader, b, outcome)};
  Kind all = sequential ? EXPR_ALL_SEQ : EXPR_ALL;
  Kind any = sequential ? EXPR_ANY_SEQ : EXPR_ANY;
  return condition_join(reader->state->ctx, conjunction == outcome ? all : any, parts, 2);
}

static const Expr *structured_condition(Reader *reader, const IrValue *value, bool outcome) {
  const IrValue *const *operands = value->operands;
  Selection selection;
  if (value->opcode == IR_ICMP && analysis_models(operands[0]->type))
    return comparison_condition(reader, value, outcome);
  if (value->opcode == IR_AND || value->opcode == IR_OR)
    return joined(reader, operands[0], outcome, operands[1], outcome, value->opcode == IR_AND,
                  false);
  if (value->opcode == IR_XOR && constant_operand(value, 1))
    return condition_of(reader, operands[0], outcome != int_is_one(operands[1]->integer));
  if (ir_intrinsic(value) == IR_EXPECT)
    return condition_of(reader, operands[0], outcome);
  if (overflow_source(value, 1)) {
    const Expr *fits = no_overflow_condition(reader, operands[0]);
    return fits && outcome ? condition_not(reader->state->ctx, fits) : fits;
  }
  if (!match_selection(value, &selection) ||
      (selection.then->kind != IR_INTEGER && selection.otherwise->kind != IR_INTEGER))
    return NULL;
  /* c ? x : false is c and x; c ? true : x is c or x; the other two negate c. */
  bool fixed_then = selection.otherwise->kind != IR_INTEGER;
  bool conjunction = int_is_zero((fixed_then ? selection.then : selection.otherwise)->integer);
  return joined(reader, selection.condition, outcome == (conjunction != fixed_then),
                fixed_then ? selection.otherwise : selection.then, outcome, conjunction, true);
}

/* A phi ahead of the loop may pass on a test of values that only one of its arms defines. */
static bool reads_an_arm(const Reader *reader, const IrValue *value, const Expr *condition) {
  return value->opcode == IR_PHI && reader->loop && !ir_loop_defines(reader->loop, value) &&
         !is_available_at(reader->state, condition, value->block);
}

static const Expr *opaque_condition(State *state, const IrValue *value, bool outcome) {
  return condition_compare(state->ctx, outcome ? CMP_NE : CMP_EQ, value_expr(state, value),
                           condition_constant(state->ctx, false));
}

/* That the value has the outcome. */
static const Expr *condition_of(Reader *reader, const IrValue *value, bool outcome) {
  Context *ctx = reader->state->ctx;
  if (value->kind == IR_INSTRUCTION && !AT_LIMIT(ctx, max_cases, reader->parts++)) {
    const Expr *condition = structured_condition(reader, value, outcome);
    if (condition && !reads_an_arm(reader, value, condition))
      return condition;
  }
  return opaque_condition(reader->state, value, outcome);
}

/* No branch need test the value, so nothing shows that it is the same for all values of undef. */
const Expr *value_condition(State *state, const IrValue *value, const IrLoop *loop) {
  Reader reader = {state, .loop = loop};
  uint32_t readings = state->undef_readings;
  const Expr *condition = condition_of(&reader, value, true);
  return state->undef_readings == readings ? condition : opaque_condition(state, value, true);
}

/* Which of a terminator's successors are meant. */
typedef struct Targets {
  const IrBlock *block;
  const IrLoop *loop;
} Targets;

static bool is_target(Targets targets, const IrBlock *block) {
  return targets.loop ? ir_loop_contains_block(targets.loop, block) : block == targets.block;
}

static const Expr *switch_condition(Reader *reader, const IrValue *branch, Targets targets) {
  Context *ctx = reader->state->ctx;
  const IrBlock *const *successors = branch->block->successors.items;
  bool by_default = is_target(targets, successors[0]);
  const Expr *tested = value_use(reader->state, branch->operands[0]);
  ExprList parts = {0};
  for (uint32_t i = 1; i < branch->operand_count; i++) {
    if (is_target(targets, successors[i]) == by_default)
      continue;
    if (AT_LIMIT(ctx, max_cases, parts.count))
      return NULL;
    list_push(ctx, &parts,
              condition_compare(ctx, by_default ? CMP_NE : CMP_EQ, tested,
                                value_expr(reader->state, branch->operands[i])));
  }
  return condition_join(ctx, by_default ? EXPR_ALL : EXPR_ANY, parts.items, parts.count);
}

static const Expr *branch_condition(Reader *reader, const IrBlock *block, Targets targets) {
  const IrValue *branch = ir_terminator(block);
  if (branch->opcode == IR_SWITCH && analysis_models(branch->operands[0]->type))
    return switch_condition(reader, branch, targets);
  if (branch->opcode != IR_BR || !branch->operand_count)
    return NULL;
  bool if_true = is_target(targets, block->successors.items[0]);
  return if_true == is_target(targets, block->successors.items[1])
             ? NULL
             : condition_of(reader, branch->operands[0], if_true);
}

const Expr *staying_condition(State *state, const IrBlock *block, const IrBlock *fork,
                              const IrLoop *loop) {
  Context *ctx = state->ctx;
  Reader reader = {state, .as_exit = true, .entry = loop_of(state, loop)->facts->on_entry,
                   .loop = loop};
  const Expr *stay = branch_condition(&reader, block, (Targets){.loop = loop});
  for (; stay && block != fork; block = block->dominator) {
    if (block->dominator->successors.count == 1)
      continue;
    const Expr *reached = branch_condition(&reader, block->dominator, (Targets){.block = block});
    stay = reached ? condition_or(ctx, condition_not(ctx, reached), stay) : NULL;
  }
  return stay;
}

const Expr *edge_condition(State *state, const IrBlock *from, const IrBlock *to) {
  Reader reader = {state, .as_guard = true};
  return branch_condition(&reader, from, (Targets){.block = to});
}

const Expr *assumed_condition(State *state, const IrValue *value) {
  Reader reader = {state, .as_guard = true};
  return condition_of(&reader, value, true);
}
