/* Walking and rewriting. Neither recurses on the C stack without bound, and each visits a shared
 * node a bounded number of times. */
#ifndef SCEV_EXPR_REWRITE_H
#define SCEV_EXPR_REWRITE_H

#include "expr/context.h"

typedef enum Visit { VISIT_OPERANDS, VISIT_NEXT, VISIT_STOP } Visit;
typedef Visit (*Visitor)(void *data, const Expr *e);

/* Top down. Returns the node at which the visitor stopped, or null. */
const Expr *expr_walk(Context *ctx, const Expr *root, Visitor visitor, void *data);
/* Whether `part` occurs in `whole`, flags aside. */
bool expr_contains(Context *ctx, const Expr *whole, const Expr *part);

/* Embed one as the first member of the struct that holds the callbacks' data. It remembers its
 * results in the context's scratch, and may be used for several expressions. */
typedef struct Rewriter Rewriter;
struct Rewriter {
  Context *ctx;
  /* Returns the node's replacement, or null to have its operands rewritten. May be null. */
  const Expr *(*enter)(Rewriter *rewriter, const Expr *e);
  /* Makes the node from its rewritten operands; returning null fails the whole rewrite. Where this
   * is null, `rewriter_rebuild` does it. */
  const Expr *(*leave)(Rewriter *rewriter, const Expr *e, const Expr *const *operands);
  bool keeps_flags; /* every replacement equals its original everywhere */
  Map done;
};

/* Bottom up. Null where a callback failed, or a recurrence's operand came to vary in its loop. */
const Expr *rewrite(Rewriter *rewriter, const Expr *root);
const Expr *rewriter_rebuild(Rewriter *rewriter, const Expr *e, const Expr *const *operands);

/* Each of the following is null where the result would not be an expression. */

/* Replaces by a map from canonical nodes. */
const Expr *expr_substitute(Context *ctx, const Expr *e, const Map *replacements);
const Expr *expr_replace(Context *ctx, const Expr *e, const Expr *old, const Expr *replacement);
/* Replaces the recurrences of the loops in a map by their values on the mapped iterations. */
const Expr *expr_at_iterations(Context *ctx, const Expr *e, const Map *iterations);
const Expr *expr_at(Context *ctx, const Expr *e, const Loop *loop, const Expr *iteration);
/* Moves the recurrences of a loop one iteration on, or back. Symbols stay as they are. */
const Expr *expr_shift(Context *ctx, const Expr *e, const Loop *loop, bool forwards);

/* Folded again from its canonical form: it has only the flags that hold everywhere. */
const Expr *expr_refold(Context *ctx, const Expr *e);
const Expr *expr_without_use_flags(Context *ctx, const Expr *e);
/* Equal wherever `e` has a value, and never divides by zero. */
const Expr *expr_total(Context *ctx, const Expr *e);
bool expr_may_divide_by_zero(Context *ctx, const Expr *e);
/* The same value without use flags and extended forms; null where LLVM's kinds cannot state it. */
const Expr *expr_classic(Context *ctx, const Expr *e);

#endif
