/* Questions about an expression's structure. */
#ifndef SCEV_EXPR_SHAPE_H
#define SCEV_EXPR_SHAPE_H

#include "expr/context.h"

typedef enum Disposition {
  DISPOSITION_INVARIANT,
  DISPOSITION_COMPUTABLE, /* it varies through the loop's own recurrences alone */
  DISPOSITION_VARIANT
} Disposition;

Disposition expr_disposition(Context *ctx, const Expr *e, const Loop *loop);

/* The x of -1 * x, or null. */
const Expr *expr_negated_operand(const Expr *e);

typedef struct Division {
  const Expr *dividend, *divisor;
} Division;

/* Recognises what `expr_urem` makes. */
bool expr_match_remainder(Context *ctx, const Expr *e, Division *division);

/* The x / y in a sum that is plainly x - (x / y) * y, or null; it makes no node. */
const Expr *expr_remainder_quotient(Context *ctx, const Expr *sum);

/* Whether a - b is a constant, by a look at the shapes; it makes no node. */
bool expr_constant_difference(Context *ctx, const Expr *a, const Expr *b, Int *difference);

/* The pointer to which a pointer expression adds; an integer is its own base. */
const Expr *expr_pointer_base(const Expr *e);

#endif
