#include "expr/fold/fold.h"

static const Rule ARITH_DEPTH = {"limit.max_arith_depth",
                                 "{subject} is left unfolded at the limit max_arith_depth."};
static const Rule CAST_DEPTH = {"limit.max_cast_depth",
                                "{subject} is left unfolded at the limit max_cast_depth."};
static const Rule FOLD_STEPS = {"limit.max_fold_steps",
                                "{subject} is left unfolded at the limit max_fold_steps."};
static const Rule HUGE_OPERAND = {"limit.max_expr_size",
                                  "{subject} is left unfolded at the limit max_expr_size."};

static bool is_cast(Kind kind) {
  return kind == EXPR_TRUNC || kind == EXPR_ZEXT || kind == EXPR_SEXT;
}

static const Rule *exceeded_limit(const Context *ctx, const Draft *draft, uint32_t largest) {
  if (is_cast(draft->kind) && ctx->effort.cast_depth > ctx->limits.max_cast_depth)
    return &CAST_DEPTH;
  if (!is_cast(draft->kind) && ctx->effort.arith_depth > ctx->limits.max_arith_depth)
    return &ARITH_DEPTH;
  if (ctx->effort.fold_steps > ctx->limits.max_fold_steps)
    return &FOLD_STEPS;
  return largest >= ctx->limits.max_expr_size ? &HUGE_OPERAND : NULL;
}

static const Expr *first_that_applies(Context *ctx, const Fold *folds, uint32_t count,
                                      const Draft *draft, Kinds kinds) {
  ExplainMark mark = explain_mark(ctx);
  for (uint32_t i = 0; i < count; i++) {
    if (!(folds[i].needs & kinds))
      continue;
    const Expr *result = folds[i].apply(ctx, draft);
    if (result && ctx->recorder)
      explain(
          ctx, mark,
          (Claim){.rule = &folds[i].rule, .subject = expr_intern(ctx, draft), .result = result});
    if (result)
      return result;
    explain_abandon(ctx, mark);
  }
  return NULL;
}

/* Depth is counted here, in the context, so no path between folds can forget to pass it on. */
const Expr *fold(Context *ctx, const FoldSet *set, const Draft *draft) {
  Effort *effort = &ctx->effort;
  bool outermost = !effort->arith_depth && !effort->cast_depth;
  effort->fold_steps = outermost ? 0 : effort->fold_steps + draft->count;
  Kinds kinds = 0;
  uint32_t largest = 0;
  for (uint32_t i = 0; i < draft->count; i++) {
    kinds |= (Kinds)1 << draft->operands[i]->kind;
    largest = draft->operands[i]->size > largest ? draft->operands[i]->size : largest;
  }
  const Rule *limit = exceeded_limit(ctx, draft, largest);
  uint32_t *depth = is_cast(draft->kind) ? &effort->cast_depth : &effort->arith_depth;
  ArenaMark mark = arena_mark(&ctx->scratch);
  ++*depth;
  const Expr *result =
      first_that_applies(ctx, set->folds, limit ? set->essential : set->count, draft, kinds);
  --*depth;
  arena_release(&ctx->scratch, mark);
  if (result)
    return result;
  result = expr_refresh(ctx, expr_intern(ctx, draft));
  if (limit)
    explain_fact(ctx, (Claim){.rule = limit, .subject = result});
  return result;
}

/* c + x and c * x have nothing to fold where x is opaque, or the extension of something opaque.
 * That is most of all address arithmetic. */
static bool is_plainly_folded(const Draft *draft) {
  const Expr *constant = draft->operands[0];
  const Expr *other = draft->operands[1];
  if (draft->count != 2 || !expr_is_nonzero_constant(constant) ||
      (draft->kind != EXPR_ADD && (draft->kind != EXPR_MUL || expr_is_one(constant))))
    return false;
  return (expr_is_extension(other) ? other->operands[0] : other)->kind == EXPR_SYMBOL;
}

const Expr *fold_sorted(Context *ctx, const FoldSet *set, Kind kind, const Expr *const *operands,
                        uint32_t count, Flags flags) {
  if (count == 1)
    return operands[0];
  ArenaMark mark = arena_mark(&ctx->scratch);
  const Expr *few[FEW_OPERANDS];
  Draft draft = {.kind = kind,
                 .type = operands[0]->type,
                 .count = count,
                 .operands = operand_room(ctx, few, count)};
  for (uint32_t i = 0; i < count; i++) {
    draft.operands[i] = operands[i];
    draft.type = operands[i]->type.pointer ? operands[i]->type : draft.type;
  }
  if (count > 2 || operands[0]->kind >= operands[1]->kind)
    expr_sort(ctx, draft.operands, count);
  if (kind == EXPR_ADD || kind == EXPR_MUL) {
    draft.flags = flags & FLAGS_BOTH;
    draft.flags = fold_implied_flags(ctx, &draft);
  }
  const Expr *result = TAKES_SHORT_CUTS && is_plainly_folded(&draft)
                           ? expr_refresh(ctx, expr_intern(ctx, &draft))
                           : fold(ctx, set, &draft);
  arena_release(&ctx->scratch, mark);
  return result;
}

uint32_t draft_constants(const Draft *draft) {
  uint32_t count = 0;
  while (count < draft->count && expr_is_constant(draft->operands[count]))
    count++;
  return count;
}

static bool is_spliced(const Draft *draft, const Expr *operand, uint32_t most) {
  return operand->kind == draft->kind && operand->count <= most && draft->count <= most;
}

ExprList draft_flattened(Context *ctx, const Draft *draft, uint32_t most, Flags *flags) {
  ExprList list = {0};
  bool any = false;
  for (uint32_t i = 0; i < draft->count && !any; i++)
    any = is_spliced(draft, draft->operands[i], most);
  for (uint32_t i = 0; any && i < draft->count; i++) {
    const Expr *operand = draft->operands[i];
    if (is_spliced(draft, operand, most)) {
      list_append(ctx, &list, operand->operands, operand->count);
      /* The outer flags may rest on the range that a flag of this use gave, which is now lost. */
      *flags &= operand->use_flags & ~operand->flags ? 0 : operand->flags;
    } else {
      list_push(ctx, &list, operand);
    }
  }
  return list;
}

ExprList resized_operands(Context *ctx, const Expr *e, uint32_t width, Sign sign) {
  ExprList list = {0};
  for (uint32_t i = 0; i < e->count; i++)
    list_push(ctx, &list, expr_resize(ctx, e->operands[i], width, sign));
  return list;
}
