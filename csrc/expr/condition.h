/* Conditions and run-time predicates. They are expressions of type i1, unique like the others, and
 * the constants true and false are among them. */
#ifndef SCEV_EXPR_CONDITION_H
#define SCEV_EXPR_CONDITION_H

#include "expr/context.h"

const Expr *condition_constant(Context *ctx, bool truth);
/* A constant goes to the right, pointers become addresses, and `>` of two others becomes `<`. */
const Expr *condition_compare(Context *ctx, Comparison comparison, const Expr *a, const Expr *b);
/* That x lies in the arc, as one comparison. */
const Expr *condition_within(Context *ctx, const Expr *x, Range range);
/* That an affine recurrence, with its step taken as signed, stays within the type for all of its
 * loop's iterations: as an unsigned value (nusw, FLAG_NUW) or as a signed one (nssw, FLAG_NSW). */
const Expr *condition_no_wrap(Context *ctx, const Expr *rec, Flags flags);
/* The kind is all, any, all_seq or any_seq. The list may be empty. */
const Expr *condition_join(Context *ctx, Kind kind, const Expr *const *parts, uint32_t count);
/* These evaluate `b` only where `a` does not decide. */
const Expr *condition_and(Context *ctx, const Expr *a, const Expr *b);
const Expr *condition_or(Context *ctx, const Expr *a, const Expr *b);
/* The condition holds no wrap predicate: those have no negation. */
const Expr *condition_not(Context *ctx, const Expr *condition);

static inline const Expr *condition_versus_zero(Context *ctx, Comparison comparison,
                                                const Expr *a) {
  return condition_compare(ctx, comparison, a, expr_like(ctx, a, 0));
}

static inline bool condition_is_conjunction(const Expr *condition) {
  return condition->kind == EXPR_ALL || condition->kind == EXPR_ALL_SEQ;
}

static inline bool condition_is_disjunction(const Expr *condition) {
  return condition->kind == EXPR_ANY || condition->kind == EXPR_ANY_SEQ;
}

/* Appends what a condition asserts one by one: the parts of conjunctions, and nothing for true. */
void condition_parts(Context *ctx, const Expr *condition, ExprList *parts);

/* Whether the comparison follows at a glance, from ranges, flags and the operands' shapes. */
bool expr_plainly(Context *ctx, Comparison comparison, const Expr *a, const Expr *b);

#endif
