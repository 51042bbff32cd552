/* The overflows that a fold has taken out of a test before it is counted. */
#include "analysis/assumptions/inquiry.h"
#include "analysis/values/values.h"

/* A narrow operand that an instruction extends. */
typedef struct Extended {
  const IrValue *operand;
  uint32_t width;
  Sign sign;
  const IrValue *cast; /* null where the instruction is no cast */
} Extended;

/* The highest or the lowest number of the narrow type, in the wide one. */
static const Expr *narrow_end(Context *ctx, Extended extended, bool highest) {
  Int limit = (highest ? int_highest : int_lowest)(&ctx->scratch, extended.operand->type->width,
                                                   extended.sign);
  return expr_resize(ctx, expr_constant(ctx, limit), extended.width, extended.sign);
}

/* A wide value has the low bits of the narrow one, whatever has wrapped. So it is the extension
 * just where it lies within the narrow type. */
static const Expr *is_narrow(Context *ctx, Extended extended, const Expr *wide) {
  return condition_and(ctx, condition_compare(ctx, CMP_SGE, wide, narrow_end(ctx, extended, false)),
                       condition_compare(ctx, CMP_SLE, wide, narrow_end(ctx, extended, true)));
}

/* That the wide value stays within the narrow type up to that iteration of the loop; or null. */
static const Expr *stays_narrow(Context *ctx, Extended extended, const Expr *wide, const Loop *loop,
                                const Expr *last) {
  if (expr_precedes(wide, loop))
    return is_narrow(ctx, extended, wide);
  if (!last || !expr_is_affine(wide) || wide->loop != loop ||
      !expr_is_nonzero_constant(wide->operands[1]))
    return NULL;
  const Expr *start = wide->operands[0];
  const Expr *step = wide->operands[1];
  bool falls = expr_is_negative(ctx, step);
  const Expr *end = narrow_end(ctx, extended, !falls);
  const Expr *room = falls ? expr_sub(ctx, start, end, 0) : expr_sub(ctx, end, start, 0);
  const Expr *steps = expr_udiv(ctx, room, falls ? expr_negate(ctx, step) : step);
  uint32_t width = last->type.width > extended.width ? last->type.width : extended.width;
  return condition_and(ctx, is_narrow(ctx, extended, start),
                       condition_compare(ctx, CMP_ULE, expr_resize(ctx, last, width, UNSIGNED),
                                         expr_resize(ctx, steps, width, UNSIGNED)));
}

/* An instruction is listed once, with all that it has to meet. */
static void add_overflow(Context *ctx, Assumptions *list, Assumption assumption) {
  for (uint32_t i = 0; i < list->count; i++) {
    Assumption *old = &list->items[i];
    if (old->instruction != assumption.instruction)
      continue;
    old->condition = old->condition && assumption.condition
                         ? condition_and(ctx, assumption.condition, old->condition)
                         : NULL;
    return;
  }
  VECTOR_PUSH(&ctx->scratch, list, assumption);
}

/* As the tests have read it. */
static const Expr *wide_value(const Inquiry *inquiry, Extended extended) {
  State *state = (State *)inquiry->ctx->program;
  const Expr *wide = extended.cast
                         ? value_expr(state, extended.cast)
                         : resized_operand(state, extended.operand, extended.width, extended.sign);
  return inquiry->supposition ? supposed(inquiry->supposition, wide) : wide;
}

static void add_extended(const Inquiry *inquiry, const Count *count, Extended extended,
                         Assumptions *list) {
  Context *ctx = inquiry->ctx;
  State *state = (State *)ctx->program;
  const Loop *loop = inquiry->problem->loop;
  if (!ir_loop_defines(loop->origin, extended.operand) ||
      !analysis_models(extended.operand->type) || extended.operand->type->width >= extended.width)
    return;
  const Expr *wide = wide_value(inquiry, extended);
  /* A counter's range may rest on the very flag that is in question. */
  if (wide->kind != EXPR_REC && expr_is_one(is_narrow(ctx, extended, wide)))
    return;
  const IrValue *source =
      flagged_source(ctx, loop->origin, extended.operand, extended.operand->type);
  if (!source)
    return;
  Knowledge *entry = knowledge_with(knowledge_new(ctx, inquiry->problem->guards), count->predicate);
  const Expr *fits = stays_narrow(ctx, extended, wide, loop, count->symbolic_max);
  if (fits && prove_condition(entry, fits))
    return;
  add_overflow(ctx, list,
               (Assumption){ASSUMES_NO_OVERFLOW,
                            fits && count->exact ? simplify(entry, fits) : NULL,
                            value_expr(state, extended.operand), source});
}

static void add_extensions_by(const Inquiry *inquiry, const Count *count, const IrValue *value,
                              Assumptions *list) {
  if (!analysis_models(value->type))
    return;
  bool is_address = value->opcode == IR_GETELEMENTPTR;
  if (!is_address && value->opcode != IR_SEXT && value->opcode != IR_ZEXT)
    return;
  Sign sign = value->opcode == IR_ZEXT ? UNSIGNED : SIGNED;
  for (uint32_t i = is_address; i < value->operand_count; i++)
    add_extended(inquiry, count,
                 (Extended){value->operands[i], analysis_type(value->type).width, sign,
                            is_address ? NULL : value},
                 list);
}

/* Whether it reads its operands as whole numbers and not modulo their size, and with which sign. */
static bool reads_whole_numbers(const IrValue *value, Sign *sign) {
  IrIntrinsic intrinsic = ir_intrinsic(value);
  Selection selection;
  if (match_selection(value, &selection) && selection.condition->opcode == IR_ICMP) {
    *sign = comparison_sign(selection.condition->comparison);
    return true;
  }
  bool is_signed = value->opcode == IR_SDIV || value->opcode == IR_SREM ||
                   value->opcode == IR_ASHR || intrinsic == IR_SMIN || intrinsic == IR_SMAX ||
                   intrinsic == IR_ABS;
  *sign = is_signed ? SIGNED : UNSIGNED;
  /* A mask that drops low bits is a division. */
  const Int *mask = value->opcode == IR_AND ? constant_operand(value, 1) : NULL;
  return is_signed || value->opcode == IR_UDIV || value->opcode == IR_UREM ||
         value->opcode == IR_LSHR || (mask && int_trailing_zeros(*mask)) || intrinsic == IR_UMIN ||
         intrinsic == IR_UMAX || intrinsic == IR_UADD_SAT || intrinsic == IR_USUB_SAT;
}

/* A division or an extremum folds by the flags that would move an extension, so its operands count
 * as extended. Nothing has folded where the formula still applies the operation to the operand. */
static void add_folds_by(const Inquiry *inquiry, const Count *count, const IrValue *value,
                         Assumptions *list) {
  Context *ctx = inquiry->ctx;
  State *state = (State *)ctx->program;
  Sign sign = UNSIGNED;
  if (!ir_is_integer(value->type) || !analysis_models(value->type) ||
      value->type->width >= INT_WIDTH_LIMIT || !reads_whole_numbers(value, &sign))
    return;
  const Expr *e = value_expr(state, value);
  bool is_opaque = e->kind == EXPR_SYMBOL && e->symbol->origin == value;
  for (uint32_t i = 0; i < value->operand_count && !is_opaque; i++) {
    const IrValue *operand = value->operands[i];
    if (operand->type != value->type)
      continue;
    const Expr *own = value_expr(state, operand);
    if (e->kind == EXPR_REC || expr_same(e, own) || !expr_contains(ctx, e, own))
      add_extended(inquiry, count, (Extended){operand, value->type->width + 1, sign, NULL}, list);
  }
}

/* A flag that has moved an extension into its operand leaves no trace in the test, so counting
 * again cannot show it. It is assumed unless the value is known to keep within its narrow type. */
void add_hidden_overflows(const Inquiry *inquiry, const Count *count, const Count *own,
                          Assumptions *list) {
  Context *ctx = inquiry->ctx;
  const Problem *problem = inquiry->problem;
  Sources sources = {0};
  for (uint32_t i = 0; i < problem->exit_count; i++)
    if (is_asked_about(inquiry, i) && problem->exits[i].place && own[i].constant_max)
      add_source(ctx, &sources, problem->loop->origin, problem->exits[i].place);
  close_sources(ctx, &sources, problem->loop->origin);
  for (uint32_t i = 0; i < sources.found.count; i++) {
    add_extensions_by(inquiry, count, sources.found.items[i], list);
    add_folds_by(inquiry, count, sources.found.items[i], list);
  }
}
