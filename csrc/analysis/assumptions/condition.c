/* A condition on entry under which a count is right without any assumption. */
#include "analysis/assumptions/recount.h"
#include "analysis/memory/memory.h"
#include "analysis/values/values.h"

/* A conjunction in the making. */
typedef struct Needs {
  Context *ctx;
  const Loop *loop;
  const Expr *last; /* the count */
  const Guard *guards;
  ExprList parts;
  bool is_hopeless;
} Needs;

static Needs no_needs(const Recount *plain, const Expr *last) {
  return (Needs){plain->inquiry->ctx, plain->problem.loop, last, .guards = plain->guards};
}

static void need(Needs *needs, const Expr *condition) {
  Context *ctx = needs->ctx;
  needs->is_hopeless |= !condition || !expr_precedes(condition, needs->loop);
  if (needs->is_hopeless)
    return;
  condition = expr_without_needs(ctx, condition);
  Knowledge *knowledge = knowledge_new(ctx, needs->guards);
  if (prove_condition(knowledge, condition))
    return;
  list_push(ctx, &needs->parts, simplify(knowledge, condition));
  needs->guards = guards_with(ctx, &ctx->scratch, needs->guards, condition, NULL);
}

/* Without those that the later ones imply. */
static const Expr *all_needs(const Needs *needs, const Guard *on_entry) {
  Context *ctx = needs->ctx;
  if (needs->is_hopeless)
    return NULL;
  const Expr *all = condition_constant(ctx, true);
  for (uint32_t i = needs->parts.count; i-- > 0;) {
    const Expr *part = needs->parts.items[i];
    if (expr_is_one(all) ||
        !prove_condition(knowledge_with(knowledge_new(ctx, on_entry), all), part))
      all = condition_and(ctx, part, all);
  }
  return expr_is_zero(all) ? NULL : all;
}

/* The numbers that a type holds in one reading, within a wider type. */
typedef struct Room {
  const Expr *lowest, *highest;
} Room;

static Room room_of(Context *ctx, uint32_t narrow, uint32_t width, Sign sign) {
  const Expr *lowest = expr_constant(ctx, int_lowest(&ctx->scratch, narrow, sign));
  const Expr *highest = expr_constant(ctx, int_highest(&ctx->scratch, narrow, sign));
  return (Room){expr_resize(ctx, lowest, width, sign), expr_resize(ctx, highest, width, sign)};
}

static bool has_constant_step(const Needs *needs, const Expr *e) {
  return expr_is_affine(e) && e->loop == needs->loop && expr_is_constant(e->operands[1]);
}

static uint32_t at_least_as_wide(const Needs *needs, uint32_t width) {
  return needs->last->type.width > width ? needs->last->type.width : width;
}

/* The extension of an invariant, or of a counter for as long as it does not wrap. */
static const Expr *unwrapped(const Needs *needs, const Expr *e, uint32_t width, Sign sign) {
  Context *ctx = needs->ctx;
  e = expr_address(ctx, e);
  if (!has_constant_step(needs, e))
    return expr_resize(ctx, e, width, sign);
  return expr_affine(ctx, expr_resize(ctx, e->operands[0], width, sign),
                     expr_resize(ctx, e->operands[1], width, SIGNED), needs->loop, 0);
}

/* That a counter which starts in the room is still there on the last iteration. */
static void need_room_ahead(Needs *needs, const Expr *rec, Room room) {
  Context *ctx = needs->ctx;
  needs->is_hopeless |= !has_constant_step(needs, rec);
  if (needs->is_hopeless)
    return;
  const Expr *start = rec->operands[0];
  const Expr *step = rec->operands[1];
  const Expr *steps =
      int_is_negative(step->value)
          ? expr_udiv(ctx, expr_sub(ctx, start, room.lowest, 0), expr_negate(ctx, step))
          : expr_udiv(ctx, expr_sub(ctx, room.highest, start, 0), step);
  const Expr *last = expr_resize(ctx, needs->last, rec->type.width, UNSIGNED);
  need(needs, condition_compare(ctx, CMP_ULE, last, steps));
}

static void need_no_wrap(Needs *needs, const Expr *rec, Sign sign) {
  uint32_t width = at_least_as_wide(needs, rec->type.width);
  needs->is_hopeless |= !has_constant_step(needs, rec);
  need_room_ahead(needs, unwrapped(needs, rec, width, sign),
                  room_of(needs->ctx, rec->type.width, width, sign));
}

/* A wrap predicate would be folded by the very flags that are in question, once it spoke of the
 * function's own loop. So it is stated by the count. */
static void need_predicate(Needs *needs, const Expr *predicate) {
  if (predicate->kind != EXPR_NO_WRAP) {
    need(needs, predicate);
    return;
  }
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if (predicate->flags & flag_of(sign))
      need_no_wrap(needs, predicate->operands[0], sign);
}

/* The predicate, if it makes this count the one in question. */
static const Expr *condition_of(const Recount *plain, Count again) {
  Context *ctx = plain->inquiry->ctx;
  if (!again.exact)
    return NULL;
  Needs needs = no_needs(plain, again.exact);
  ExprList parts = {0};
  const ExprList *known = &plain->predicates;
  condition_parts(ctx, again.predicate, &parts);
  for (uint32_t i = 0; i < parts.count; i++)
    if (list_find(known->items, known->count, parts.items[i]) == known->count)
      need_predicate(&needs, parts.items[i]);
  return !needs.is_hopeless && counts_compare(ctx, needs.guards, CMP_EQ, again.exact,
                                              plain->inquiry->count->exact)
             ? all_needs(&needs, plain->guards)
             : NULL;
}

/* That a loop ends is simpler than a predicate, and its count for that case is in the obstacle. */
const Expr *condition_by_counting(const Recount *plain) {
  Count count = recount_result(plain, false);
  const Expr *condition =
      count.ends_if && count.obstacle.subject == count.ends_if
          ? condition_of(plain, (Count){.exact = count.obstacle.result, .predicate = count.ends_if})
          : NULL;
  return condition ? condition : condition_of(plain, recount_result(plain, true));
}

/* The operand as a whole number, in a type that is wide enough for any sum or product. */
static const Expr *whole_number(Needs *needs, const IrValue *operand, uint32_t width, Sign sign) {
  const Expr *e = value_expr((State *)needs->ctx->program, operand);
  if (!expr_precedes(e, needs->loop))
    need_no_wrap(needs, e, sign);
  return unwrapped(needs, e, width, sign);
}

/* What follows all exits does not run on the last iteration. It is enough that its result would fit
 * from one iteration before the first. */
static void need_no_overflow(Needs *needs, const IrValue *instruction, Arithmetic arithmetic,
                             Sign sign) {
  Context *ctx = needs->ctx;
  uint32_t narrow = arithmetic.left->type->width;
  uint32_t width = at_least_as_wide(needs, (arithmetic.opcode == IR_MUL ? 2 * narrow : narrow) + 2);
  const Expr *a = whole_number(needs, arithmetic.left, width, sign);
  const Expr *b = whole_number(needs, arithmetic.right, width, sign);
  const Expr *result = arithmetic.opcode == IR_ADD   ? expr_add(ctx, a, b, 0)
                       : arithmetic.opcode == IR_SUB ? expr_sub(ctx, a, b, 0)
                                                     : expr_mul(ctx, a, b, 0);
  const IrLoop *loop = needs->loop->origin;
  if (has_constant_step(needs, result) &&
      follows_all_exits(loop, loop->header->function->blocks.items[instruction->block->index]))
    result = rec_previous(ctx, result);
  Room room = room_of(ctx, narrow, width, sign);
  const Expr *first = has_constant_step(needs, result) ? result->operands[0] : result;
  need(needs, condition_compare(ctx, CMP_SGE, first, room.lowest));
  need(needs, condition_compare(ctx, CMP_SLE, first, room.highest));
  if (first != result)
    need_room_ahead(needs, result, room);
}

/* The copy lacks the flags by now, and an added value has no other record of them. */
static void need_kept_flags(Needs *needs, const IrValue *instruction) {
  Arithmetic arithmetic;
  needs->is_hopeless |= !instruction || instruction->flags & IR_ADDED ||
                        !analysis_models(instruction->type) ||
                        instruction->type->width >= INT_WIDTH_LIMIT / 2 ||
                        !match_arithmetic(instruction, &arithmetic);
  for (Sign sign = UNSIGNED; sign <= SIGNED && !needs->is_hopeless; sign++)
    if (ir_source_value(instruction)->flags & flag_of(sign))
      need_no_overflow(needs, instruction, arithmetic, sign);
}

/* That the test of the exit in question, or of any exit, fails on that iteration. */
static const Expr *leaves_on(const Needs *needs, const Recount *plain, const Expr *iteration) {
  Context *ctx = needs->ctx;
  const Expr *leaves = condition_constant(ctx, false);
  for (uint32_t i = 0; i < plain->problem.exit_count; i++) {
    const Expr *stay = plain->problem.exits[i].stay;
    if (!stay || !asks_about_exit(plain->inquiry, i))
      continue;
    stay = expr_at(ctx, expr_refold(ctx, stay), needs->loop, iteration);
    if (stay && expr_precedes(stay, needs->loop))
      leaves = condition_or(ctx, leaves, condition_not(ctx, stay));
  }
  return expr_without_needs(ctx, leaves);
}

/* The least of several counts is one of them, and the proof is easier for each by itself. */
static void need_exit(Needs *needs, const Recount *plain) {
  Context *ctx = needs->ctx;
  const Expr *last = needs->last;
  bool is_proved = last->kind == EXPR_UMIN || last->kind == EXPR_UMIN_SEQ;
  for (uint32_t i = 0; i < last->count && is_proved; i++) {
    const Guard *guards = needs->guards;
    for (uint32_t j = 0; j < last->count; j++)
      guards =
          guards_with(ctx, &ctx->scratch, guards,
                      condition_compare(ctx, CMP_ULE, last->operands[i], last->operands[j]), NULL);
    is_proved =
        prove_condition(knowledge_new(ctx, guards), leaves_on(needs, plain, last->operands[i]));
  }
  if (!is_proved)
    need(needs, leaves_on(needs, plain, last));
}

/* A run that is left by then, and breaks none of these flags on the way, keeps all the promises
 * that the count needs. */
const Expr *condition_by_ranges(const Recount *plain, const Instructions *flagged) {
  Needs needs = no_needs(plain, expr_refold(plain->inquiry->ctx, plain->inquiry->count->exact));
  for (uint32_t i = 0; i < flagged->count; i++)
    need_kept_flags(&needs, flagged->items[i]);
  if (!needs.is_hopeless)
    need_exit(&needs, plain);
  return all_needs(&needs, plain->guards);
}
