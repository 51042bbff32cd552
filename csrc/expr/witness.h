/* Where an expression has a value.
 *
 * An expression may lack one for three reasons, which are its needs: a symbol is poison, a divisor
 * is zero, or a conditional flag is broken. A flag is conditional if it comes from an instruction
 * that would only be poison without it. Such a flag is kept on the node of that instruction's
 * value, and says nothing of a twin with other flags.
 *
 * A witness is a node that is known to have a value, because the IR value that it describes is not
 * poison. It meets the needs of all that it has read. A point is a set of witnesses. */
#ifndef SCEV_EXPR_WITNESS_H
#define SCEV_EXPR_WITNESS_H

#include "expr/context.h"

/* It lives in the context's scratch. `(Point){.ctx = ctx}` has no witness. */
typedef struct Point Point;
struct Point {
  Context *ctx;
  Point *before;    /* null, or a point all of whose witnesses hold here too */
  const Loop *loop; /* null, or a loop that has taken at least `backedges` here */
  uint32_t backedges;
  ExprList unread; /* witnesses that are not yet taken apart */
  Map witnesses;
  Map outcomes;  /* canonical node -> whether it is non-zero */
  ExprList lazy; /* witnesses that read some operands only under a condition */
  bool reopened; /* more of those operands may have been read */
};

void point_add(Point *point, const Expr *witness);
/* That a condition is true, or a number is not zero, wherever it has a value; or the opposite. */
void point_add_outcome(Point *point, const Expr *e, bool outcome);

/* The flags of the node that hold at the point. With a null one, those that hold everywhere. */
Flags point_no_wrap(Point *point, const Expr *e);
/* A symbol, quotient or flagged node that may leave `e` without a value there; or null. */
const Expr *point_unmet_need(Point *point, const Expr *e);
/* The same of a result of `point_drop_flags`, whose flags were all derived without a condition. */
const Expr *point_unmet_operand(Point *point, const Expr *e);
/* Equal wherever `e` has a value, without the flags that have no witness at the point. */
const Expr *point_drop_flags(Point *point, const Expr *e);
/* The same, and no division without a witness is by zero. Only symbols can be left as needs. */
const Expr *point_drop_needs(Point *point, const Expr *e);

/* Short forms for a point with no witness, or with one. */
bool expr_has_conditional_flag(Context *ctx, const Expr *e);
const Expr *expr_unconditional(Context *ctx, const Expr *e);
const Expr *expr_without_needs(Context *ctx, const Expr *e);
bool expr_has_value_after(Context *ctx, const Expr *e, const Expr *witness);

#endif
