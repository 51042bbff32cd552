/* Rewriting under guards. */
#include "solve/prove/knowledge.h"

static const Rule SIMPLIFIED = {"simplify.guards", "Here {subject} is {result}."};

typedef struct Simplifier {
  Rewriter rewriter;
  Knowledge *knowledge;
} Simplifier;

static const Expr *only_value(Knowledge *knowledge, const Expr *e) {
  Context *ctx = knowledge->store.ctx;
  knowledge = knowledge_enter_about(knowledge, &e, 1);
  Range range = knowledge_bounds(knowledge, e)->range[UNSIGNED];
  knowledge_leave(knowledge);
  return range_is_single(&ctx->scratch, range) ? expr_constant(ctx, range.low) : NULL;
}

static const Expr *decided(Knowledge *knowledge, const Expr *compare) {
  const Expr *a = compare->operands[0];
  const Expr *b = compare->operands[1];
  if (prove(knowledge, compare->comparison, a, b))
    return condition_constant(knowledge->store.ctx, true);
  if (prove(knowledge, comparison_negate(compare->comparison), a, b))
    return condition_constant(knowledge->store.ctx, false);
  return compare;
}

static const Expr *without_losers(Knowledge *knowledge, const Expr *e) {
  Context *ctx = knowledge->store.ctx;

  ExprList kept = {0};
  list_append(ctx, &kept, e->operands, e->count);
  for (uint32_t i = kept.count; i-- > 0;) {
    /* In a sequence, only an earlier operand makes one needless. */
    uint32_t rivals = e->kind == EXPR_UMIN_SEQ ? i : kept.count;
    for (uint32_t j = 0; j < rivals; j++) {
      if (j != i && prove(knowledge, kind_wins(e->kind), kept.items[j], kept.items[i])) {
        kept = list_without(ctx, kept.items, kept.count, i);
        break;
      }
    }
  }
  return kept.count < e->count ? expr_extremum(ctx, e->kind, kept.items, kept.count) : e;
}

static const Expr *without_round_trip(Knowledge *knowledge, const Expr *e) {
  Context *ctx = knowledge->store.ctx;
  const Expr *narrow = e->operands[0];
  if (narrow->kind != EXPR_TRUNC)
    return e;
  Sign sign = kind_sign(e->kind);
  const Expr *whole = narrow->operands[0];
  Range fitting = range_resize(&ctx->scratch, range_full(&ctx->scratch, narrow->type.width),
                               whole->type.width, sign);
  return range_includes(fitting, known_range(knowledge, whole, sign))
             ? expr_resize(ctx, whole, e->type.width, sign)
             : e;
}

static const Expr *without_remainder(Knowledge *knowledge, const Expr *e) {
  Context *ctx = knowledge->store.ctx;
  uint32_t zeros = int_trailing_zeros(known_multiple(knowledge, e->operands[0]));
  return zeros >= e->type.width ? expr_like(ctx, e, 0) : e;
}

static const Expr *simplify_top(Knowledge *knowledge, const Expr *e) {
  if (e->kind == EXPR_COMPARE)
    return decided(knowledge, e);
  if (expr_is_constant(e) || e->type.pointer || kind_is_condition(e->kind))
    return e;
  const Expr *value = only_value(knowledge, e);
  if (value)
    return value;
  if (kind_is_extremum(e->kind) || e->kind == EXPR_UMIN_SEQ)
    return AT_SHARE(knowledge->store.ctx, max_cases, 8, e->count - 1)
               ? e
               : without_losers(knowledge, e);
  if (e->kind == EXPR_TRUNC)
    return without_remainder(knowledge, e);
  return expr_is_extension(e) ? without_round_trip(knowledge, e) : e;
}

/* A recurrence that only has new operands describes the same values, and keeps its flags. */
static const Expr *simplify_node(Rewriter *rewriter, const Expr *e, const Expr *const *operands) {
  rewriter->keeps_flags = e->kind == EXPR_REC;
  const Expr *rebuilt = rewriter_rebuild(rewriter, e, operands);
  return simplify_top(((Simplifier *)rewriter)->knowledge, rebuilt ? rebuilt : e);
}

const Expr *simplify(Knowledge *knowledge, const Expr *e) {
  Context *ctx = knowledge->store.ctx;
  Simplifier simplifier = {{.ctx = ctx, .leave = simplify_node}, knowledge};
  ExplainMark mark = explain_mark(ctx);
  const Expr *result = rewrite(&simplifier.rewriter, e);
  if (result == e)
    explain_abandon(ctx, mark);
  else
    explain(ctx, mark, (Claim){.rule = &SIMPLIFIED, .subject = e, .result = result});
  return result;
}
