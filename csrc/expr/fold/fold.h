/* The engine behind the constructors; private to this layer.
 *
 * A fold looks at a draft and returns an equal expression, or null where it does not apply. It
 *  - keeps the type, and the value wherever the draft is not poison;
 *  - leaves the draft as it was;
 *  - makes no operand matter that did not: none is evaluated that a sequential operator skipped;
 *  - passes a flag on only with a reason, and never turns a use's flag into a sum's or a product's,
 *    nor gives one to operands that are defined in more places;
 *  - moves towards the normal form, so that no two folds undo each other. */
#ifndef SCEV_EXPR_FOLD_H
#define SCEV_EXPR_FOLD_H

#include "expr/expr.h"

typedef struct Fold {
  const Expr *(*apply)(Context *ctx, const Draft *draft);
  Kinds needs; /* it is tried only where an operand has one of these kinds */
  Rule rule;
} Fold;

#define EXTREMUM_KINDS (KIND(UMAX) | KIND(SMAX) | KIND(UMIN) | KIND(SMIN) | KIND(UMIN_SEQ))

/* The folds of one operator, in the order in which they are tried. The first `essential` ones run
 * even past a limit: they keep nodes well formed, and recurse only on something smaller. */
typedef struct FoldSet {
  const Fold *folds;
  uint32_t count, essential;
} FoldSet;

const Expr *fold(Context *ctx, const FoldSet *set, const Draft *draft);
/* For a commutative operator: sorts a copy of the operands, and adds the flags that they imply. */
const Expr *fold_sorted(Context *ctx, const FoldSet *set, Kind kind, const Expr *const *operands,
                        uint32_t count, Flags flags);

/* The flags of a sum, product or recurrence, with those that follow from its operands' ranges. */
Flags fold_implied_flags(Context *ctx, const Draft *draft);

Position latest_position(const Expr *const *operands, uint32_t count);
/* The flag of a sum or a product holds wherever its operands are defined. New operands that have
 * lost the latest definition, at `scope`, are defined in more places, and so get none. */
Flags flags_in_scope(Flags flags, Position scope, const Expr *const *operands, uint32_t count);

/* How many of the sorted operands are constants. */
uint32_t draft_constants(const Draft *draft);
/* The operands, with those of the draft's own kind and at most `most` operands spliced in; empty
 * where there is none. `flags` keeps only what all spliced operands have. */
ExprList draft_flattened(Context *ctx, const Draft *draft, uint32_t most, Flags *flags);
/* Each operand, resized. */
ExprList resized_operands(Context *ctx, const Expr *e, uint32_t width, Sign sign);

/* Folds that live in another file than their operator's table. */
const Expr *fold_like_terms(Context *ctx, const Draft *sum);
const Expr *fold_common_factor(Context *ctx, const Draft *sum);
const Expr *fold_add_invariants(Context *ctx, const Draft *sum);
const Expr *fold_add_recurrences(Context *ctx, const Draft *sum);
const Expr *fold_scale_recurrence(Context *ctx, const Draft *product);
const Expr *fold_multiply_recurrences(Context *ctx, const Draft *product);
const Expr *fold_extend_recurrence(Context *ctx, const Draft *cast);
const Expr *fold_extend_falling_recurrence(Context *ctx, const Draft *cast);
const Expr *fold_extend_recurrence_low_bits(Context *ctx, const Draft *cast);
const Expr *fold_truncation(Context *ctx, const Expr *a, uint32_t width);
const Expr *fold_extension(Context *ctx, const Expr *a, uint32_t width, Sign sign);

/* The low bits of a constant that cannot carry when added to a multiple of 2^zeros. */
Int carry_free_part(Context *ctx, Int constant, uint32_t zeros);

#endif
