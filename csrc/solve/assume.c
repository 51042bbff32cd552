#include "solve/solve.h"

static const Rule EXTENDED = {"assume.no-wrap", "If {detail}, then {subject} is {result}."};
static const Rule BEHIND_CASTS = {
    "assume.behind-casts", "If the casts on its way round lose nothing, {subject} is {result}."};

static bool implied(Context *ctx, const ExprList *predicates, const Expr *predicate) {
  const Guard *guards = NULL;
  for (uint32_t i = 0; i < predicates->count; i++)
    guards = guards_with(ctx, &ctx->scratch, guards, predicates->items[i], NULL);
  return list_find(predicates->items, predicates->count, predicate) < predicates->count ||
         prove_condition(knowledge_new(ctx, guards), predicate);
}

static void add_leaf(Context *ctx, ExprList *predicates, const Expr *leaf) {
  /* Each is compared with all before it, so a long list may hold one that is needless. */
  bool compares = !AT_LIMIT(ctx, max_guards, predicates->count);
  if (compares && implied(ctx, predicates, leaf))
    return;
  ExprList kept = {0};
  bool placed = false;
  for (uint32_t i = 0; i < predicates->count; i++) {
    const Expr *old = predicates->items[i];
    if (!placed && old->kind == EXPR_NO_WRAP && leaf->kind != EXPR_NO_WRAP) {
      list_push(ctx, &kept, leaf);
      placed = true;
    }
    if (!compares || !condition_implies(ctx, leaf, old))
      list_push(ctx, &kept, old);
  }
  if (!placed)
    list_push(ctx, &kept, leaf);
  *predicates = kept;
}

/* A predicate is tested before the loop, even where its exit is not reached. So it is no witness
 * for a flag or a divisor, and must not lend one to the proofs that it guards. Those compare the
 * start and the step of a wrap predicate with those of other counters. */
static const Expr *as_predicate(Context *ctx, const Expr *leaf) {
  if (leaf->kind != EXPR_NO_WRAP)
    return expr_without_needs(ctx, leaf);
  const Expr *rec = leaf->operands[0];
  for (uint32_t i = 0; i < rec->count; i++)
    if (expr_has_conditional_flag(ctx, rec->operands[i]))
      return condition_no_wrap(ctx, expr_unconditional(ctx, rec), leaf->flags);
  return leaf;
}

void predicates_add(Context *ctx, ExprList *predicates, const Expr *predicate) {
  ExprList parts = {0};
  ExplainMark mark = explain_mark(ctx);
  condition_parts(ctx, predicate, &parts);
  for (uint32_t i = 0; i < parts.count; i++)
    add_leaf(ctx, predicates, as_predicate(ctx, parts.items[i]));
  explain_abandon(ctx, mark);
}

/* In sequence, since a comparison may be what keeps a later one from dividing by zero. */
const Expr *predicates_union(Context *ctx, const ExprList *predicates) {
  return condition_join(ctx, EXPR_ALL_SEQ, predicates->items, predicates->count);
}

typedef struct Assumer {
  Rewriter rewriter;
  const Loop *loop;
  ExprList *predicates;
  bool may_add;
} Assumer;

static bool assume(Assumer *assumer, const Expr *predicate) {
  Context *ctx = assumer->rewriter.ctx;
  if (expr_is_zero(predicate) || !assumer->may_add)
    return implied(ctx, assumer->predicates, predicate);
  predicates_add(ctx, assumer->predicates, predicate);
  return true;
}

static const Expr *assumed_value(const ExprList *predicates, const Expr *e) {
  for (uint32_t i = 0; i < predicates->count; i++) {
    const Expr *predicate = predicates->items[i];
    if (predicate->kind == EXPR_COMPARE && predicate->comparison == CMP_EQ &&
        expr_same(predicate->operands[0], e) && expr_is_constant(predicate->operands[1]))
      return predicate->operands[1];
  }
  return NULL;
}

/* The ext(trunc(x + c)) among the terms of a variable's next value. */
static const Expr *round_trip_in(Context *ctx, const Variable *variable) {
  const Expr *next = variable->next;
  const Expr *const *terms = next->kind == EXPR_ADD ? next->operands : &variable->next;
  for (uint32_t i = 0; i < (next->kind == EXPR_ADD ? next->count : 1); i++)
    if (expr_is_extension(terms[i]) && expr_contains(ctx, terms[i], variable->symbol))
      return terms[i];
  return NULL;
}

static const Expr *survives(Context *ctx, const Expr *e, uint32_t width, Sign sign) {
  const Expr *back = expr_resize(ctx, expr_resize(ctx, e, width, sign), e->type.width, sign);
  return condition_compare(ctx, CMP_EQ, e, back);
}

/* next = ext(trunc(x) + inner) + outer is x + ext(inner) + outer, while the narrow sum has the
 * value of the wide one. */
static const Expr *variable_behind_casts(Assumer *assumer, const Variable *variable) {
  Context *ctx = assumer->rewriter.ctx;
  const Expr *extension = variable->symbol->type.pointer ? NULL : round_trip_in(ctx, variable);
  if (!extension)
    return NULL;
  const Expr *narrow = extension->operands[0];
  uint32_t width = narrow->type.width;
  Sign sign = kind_sign(extension->kind);
  const Expr *inner = expr_sub(ctx, narrow, expr_resize(ctx, variable->symbol, width, sign), 0);
  const Expr *outer = expr_sub(ctx, variable->next, extension, 0);
  if (!expr_precedes(inner, assumer->loop) || !expr_precedes(outer, assumer->loop))
    return NULL;
  /* The loop may be left before the update is read. */
  inner = expr_resize(ctx, expr_unconditional(ctx, inner), outer->type.width, SIGNED);
  outer = expr_unconditional(ctx, outer);
  const Expr *step = expr_total(ctx, expr_add(ctx, inner, outer, 0));
  const Expr *first = expr_add(ctx, variable->start, inner, 0);
  const Expr *cast = expr_affine(ctx, expr_resize(ctx, first, width, sign),
                                 expr_resize(ctx, step, width, sign), assumer->loop, 0);
  const Expr *parts[] = {survives(ctx, first, width, sign), survives(ctx, step, width, SIGNED),
                         condition_no_wrap(ctx, cast, flag_of(sign))};
  if (!assume(assumer, condition_join(ctx, EXPR_ALL_SEQ, parts, COUNT_OF(parts))))
    return NULL;
  const Expr *rec = expr_affine(ctx, variable->start, step, assumer->loop, 0);
  explain_fact(ctx, (Claim){.rule = &BEHIND_CASTS, .subject = variable->symbol, .result = rec});
  return rec;
}

static const Expr *assumed_leaf(Rewriter *rewriter, const Expr *e) {
  Assumer *assumer = (Assumer *)rewriter;
  const Expr *value = assumed_value(assumer->predicates, e);
  if (value || e->kind != EXPR_SYMBOL)
    return value;
  const Variable *variable = loop_variable(assumer->loop, e);
  value = variable ? variable_behind_casts(assumer, variable) : NULL;
  return value ? value : e;
}

static const Expr *assumed_node(Rewriter *rewriter, const Expr *e, const Expr *const *operands) {
  Assumer *assumer = (Assumer *)rewriter;
  Context *ctx = rewriter->ctx;
  e = rewriter_rebuild(rewriter, e, operands);
  if (!e || !expr_is_extension(e))
    return e;
  const Expr *rec = e->operands[0];
  Sign sign = kind_sign(e->kind);
  if (!expr_is_affine(rec) || rec->loop != assumer->loop)
    return e;
  const Expr *predicate = condition_no_wrap(ctx, rec, flag_of(sign));
  if (!assume(assumer, predicate))
    return e;
  const Expr *wide =
      expr_affine(ctx, expr_resize(ctx, rec->operands[0], e->type.width, sign),
                  expr_resize(ctx, rec->operands[1], e->type.width, SIGNED), rec->loop, 0);
  explain_fact(ctx, (Claim){.rule = &EXTENDED, .subject = e, .result = wide, .detail = predicate});
  return wide;
}

const Expr *expr_under_predicates(Context *ctx, const Expr *e, const Loop *loop,
                                  ExprList *predicates, bool may_add) {
  Assumer assumer = {
      {.ctx = ctx, .enter = assumed_leaf, .leave = assumed_node}, loop, predicates, may_add};
  const Expr *result = rewrite(&assumer.rewriter, e);
  return result ? result : e;
}

const Expr *expr_as_recurrence(Context *ctx, const Expr *e, const Loop *loop,
                               ExprList *predicates) {
  ExprList tentative = *predicates; /* adding makes a new list, so the original stays whole */
  ExplainMark mark = explain_mark(ctx);
  const Expr *result = expr_under_predicates(ctx, e, loop, &tentative, true);
  if (result->kind != EXPR_REC || result->loop != loop) {
    explain_abandon(ctx, mark);
    return NULL;
  }
  *predicates = tentative;
  return result;
}
