#include "analysis/assumptions.h"

#include "analysis/loops/loops.h"
#include "analysis/loops/phi.h"
#include "analysis/memory/memory.h"
#include "analysis/values/values.h"

typedef struct Inquiry {
  Context *ctx;
  const Problem *problem;
  int exit;
  Supposition *supposition; /* null, or under which the tests were read */
} Inquiry;

static Count count_of(const Inquiry *inquiry, const Problem *problem) {
  Counts counts = count_loop(inquiry->ctx, problem);
  return inquiry->exit == WHOLE_LOOP ? counts.whole : counts.exits[inquiry->exit];
}

static Problem problem_with(const Inquiry *inquiry, bool must_end, bool no_overflow) {
  Problem problem = *inquiry->problem;
  problem.finite &= must_end;
  problem.ignores_flags = !no_overflow;
  return problem;
}

static bool is_same_number(Context *ctx, const Expr *a, const Expr *b) {
  uint32_t width = a->type.width > b->type.width ? a->type.width : b->type.width;
  return expr_same(expr_resize(ctx, a, width, UNSIGNED), expr_resize(ctx, b, width, UNSIGNED));
}

static bool is_found_with(const Inquiry *inquiry, const Count *count, bool must_end,
                          bool no_overflow) {
  Problem problem = problem_with(inquiry, must_end, no_overflow);
  Count again = count_of(inquiry, &problem);
  if (!again.constant_max || !expr_same(again.predicate, count->predicate))
    return false;
  if (!count->exact || !again.exact)
    return !count->exact;
  return is_same_number(inquiry->ctx, count->exact, again.exact);
}

/* Under which the loop has that count by its tests alone; or null. */
static const Expr *needless_if(const Inquiry *inquiry, const Count *count) {
  Context *ctx = inquiry->ctx;
  Problem problem = problem_with(inquiry, false, false);
  const Expr *ends_if = count_of(inquiry, &problem).ends_if;
  if (ends_if)
    problem.guards = guards_with_test(ctx, &ctx->scratch, problem.guards, ends_if, NULL);
  problem.assume = true;
  Count plain = count_of(inquiry, &problem);
  if (!plain.exact || !count->exact)
    return NULL;
  const Expr *condition = plain.predicate;
  if (ends_if &&
      !prove_condition(knowledge_with(knowledge_new(ctx, inquiry->problem->guards), condition),
                       ends_if))
    condition = condition_and(ctx, ends_if, condition);
  if (expr_is_one(condition))
    return NULL;
  Knowledge *knowledge = knowledge_with(knowledge_new(ctx, problem.guards), plain.predicate);
  return is_same_number(ctx, simplify(knowledge, plain.exact), simplify(knowledge, count->exact))
             ? condition
             : NULL;
}

static bool has_no_wrap_flag(const IrValue *value) {
  return value->opcode != IR_TRUNC && (value->flags & (IR_NUW | IR_NSW | IR_NUSW));
}

typedef struct Sources {
  VECTOR(const IrValue *) found;
  Map seen;
} Sources;

static void add_source(Context *ctx, Sources *sources, const IrLoop *loop, const IrValue *value) {
  if (!ir_loop_defines(loop, value) || map_get(&sources->seen, value) ||
      AT_LIMIT(ctx, max_value_size, sources->found.count))
    return;
  map_put(&ctx->scratch, &sources->seen, value, value);
  VECTOR_PUSH(&ctx->scratch, &sources->found, value);
}

/* Whether the branch before it is a part of what it says: it joins paths, or may be skipped. */
static bool depends_on_branch(const IrLoop *loop, const IrValue *value) {
  return value->opcode == IR_PHI
             ? !is_header_phi(value)
             : ir_is_terminator(value) && !dominates_latches(loop, value->block);
}

static void add_inputs(Context *ctx, Sources *sources, const IrLoop *loop, const IrValue *value) {
  for (uint32_t i = 0; i < value->operand_count && value->opcode != IR_LOAD; i++)
    add_source(ctx, sources, loop, value->operands[i]);
  if (depends_on_branch(loop, value))
    add_source(ctx, sources, loop, ir_terminator(value->block->dominator));
  for (const Presumption *each = value->opcode == IR_LOAD ? presumptions_of(loop) : NULL; each;
       each = each->next)
    if (each->load == value && each->store)
      add_source(ctx, sources, loop, each->store->operands[0]);
}

/* Adds the loop's instructions that they are computed from, nearest first. */
static void close_sources(Context *ctx, Sources *sources, const IrLoop *loop) {
  for (uint32_t i = 0; i < sources->found.count; i++)
    add_inputs(ctx, sources, loop, sources->found.items[i]);
}

/* Whether it promises that its result fits that type, as a truncation may too. */
static bool promises_to_fit(const IrValue *value, const IrType *type) {
  return value->type == type && (value->flags & (IR_NUW | IR_NSW));
}

/* The first flagged instruction of the loop among those that the value is computed from; of that
 * type, unless it is null. */
static const IrValue *flagged_source(Context *ctx, const IrLoop *loop, const IrValue *value,
                                     const IrType *type) {
  Sources sources = {0};
  add_source(ctx, &sources, loop, value);
  close_sources(ctx, &sources, loop);
  for (uint32_t i = 0; i < sources.found.count; i++)
    if (type ? promises_to_fit(sources.found.items[i], type)
             : has_no_wrap_flag(sources.found.items[i]))
      return sources.found.items[i];
  return NULL;
}

static bool is_part_of(Context *ctx, const Expr *stay, const IrValue *value) {
  return analysis_models(value->type) &&
         expr_contains(ctx, stay, expr_address(ctx, value_expr((State *)ctx->program, value)));
}

/* The flagged step of a counter whose twin is tested. */
static const IrValue *flagged_twin(Context *ctx, const IrLoop *loop, const Expr *stay) {
  for (uint32_t i = 0; i < loop->header->phi_count; i++) {
    const IrValue *phi = loop->header->instructions.items[i];
    const IrValue *next = phi_input(phi, true);
    if (next && has_no_wrap_flag(next) &&
        (is_part_of(ctx, stay, phi) || is_part_of(ctx, stay, next)))
      return next;
  }
  return NULL;
}

static const IrValue *flagged_instruction(Context *ctx, const IrLoop *loop, const Exit *exit) {
  const IrValue *source = flagged_source(ctx, loop, exit->place, NULL);
  return source ? source : flagged_twin(ctx, loop, exit->stay);
}

static Visit find_flagged_side(void *data, const Expr *e) {
  if (expr_precedes(e, data))
    return VISIT_NEXT;
  return !kind_is_condition(e->kind) && (e->flags | e->use_flags) ? VISIT_STOP : VISIT_OPERANDS;
}

static bool is_asked_about(const Inquiry *inquiry, uint32_t exit) {
  return inquiry->problem->exits[exit].stay &&
         (inquiry->exit == WHOLE_LOOP || inquiry->exit == (int)exit);
}

/* Adds the overflow of each exit whose own count rests on one. Past the limit, any exit may. */
static void add_overflows(const Inquiry *inquiry, Assumptions *list, bool must_end) {
  Context *ctx = inquiry->ctx;
  const Problem *problem = inquiry->problem;
  for (uint32_t i = 0, tried = 0; i < problem->exit_count; i++) {
    const Exit *exit = &problem->exits[i];
    if (!is_asked_about(inquiry, i))
      continue;
    if (AT_SHARE(ctx, max_cases, 8, tried++)) {
      VECTOR_PUSH(&ctx->scratch, list, (Assumption){.kind = ASSUMES_NO_OVERFLOW});
      return;
    }
    Assumption assumption = {
        .kind = ASSUMES_NO_OVERFLOW,
        .subject = expr_walk(ctx, exit->stay, find_flagged_side, (void *)problem->loop),
        .instruction = exit->place ? flagged_instruction(ctx, problem->loop->origin, exit) : NULL};
    if (exit->place ? !assumption.instruction : !assumption.subject)
      continue;
    Inquiry own = {ctx, problem, (int)i, inquiry->supposition};
    Count count = count_of(&own, problem);
    if (problem->exit_count > 1 &&
        (!count.constant_max || is_found_with(&own, &count, must_end, false)))
      continue;
    assumption.condition = needless_if(&own, &count);
    VECTOR_PUSH(&ctx->scratch, list, assumption);
  }
}

/* Those that show when the tests are counted again, as they were read. */
static void add_by_counting(const Inquiry *inquiry, const Count *count, Assumptions *list) {
  bool finite = inquiry->problem->finite;
  if (is_found_with(inquiry, count, false, false))
    return;
  /* Where either would do, the overflow says more. */
  if (!finite || is_found_with(inquiry, count, false, true))
    add_overflows(inquiry, list, false);
  if (list->count || !finite)
    return;
  VECTOR_PUSH(&inquiry->ctx->scratch, list,
              (Assumption){.kind = ASSUMES_END, .condition = needless_if(inquiry, count)});
  if (!is_found_with(inquiry, count, true, false))
    add_overflows(inquiry, list, true);
}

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
static void add_hidden_overflows(const Inquiry *inquiry, const Count *count, const Count *own,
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

/* A count that supposes no overlap, or avoids exits, comes from other tests than the loop's own. */
static Problem as_counted(const Inquiry *inquiry) {
  Problem problem = *inquiry->problem;
  const IrLoop *origin = problem.loop->origin;
  const LoopState *data = origin ? &((State *)inquiry->ctx->program)->loops[origin->index] : NULL;
  if (!data || !data->supposed || problem.exits != data->problem.exits ||
      !(problem.assume || expr_is_one(data->counts[true].whole.predicate)) ||
      count_of(inquiry, &problem).exact)
    return problem;
  Problem supposed = *data->supposed;
  supposed.guards = problem.guards;
  supposed.assumed = problem.assumed;
  return supposed;
}

Assumptions count_assumptions(Context *ctx, const Problem *problem, int exit) {
  Problem counted = as_counted(&(Inquiry){ctx, problem, exit, NULL});
  Inquiry inquiry = {ctx, &counted, exit, NULL};
  Supposition supposition;
  if (counted.exits != problem->exits) {
    suppose_no_overlap(&supposition, (State *)ctx->program, problem->loop->origin);
    inquiry.supposition = &supposition;
  }
  Assumptions list = {0};
  Counts counts = count_loop(ctx, &counted);
  const Count *count = exit == WHOLE_LOOP ? &counts.whole : &counts.exits[exit];
  if (!count->constant_max)
    return list;
  add_by_counting(&inquiry, count, &list);
  if (counted.loop->origin)
    add_hidden_overflows(&inquiry, count, counts.exits, &list);
  return list;
}
