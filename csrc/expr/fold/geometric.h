/* The folds of geometric recurrences, for the tables of sums and products. */
#ifndef SCEV_EXPR_FOLD_GEOMETRIC_H
#define SCEV_EXPR_FOLD_GEOMETRIC_H

#include "expr/fold/fold.h"

const Expr *fold_add_geometrics(Context *ctx, const Draft *sum);
const Expr *fold_multiply_geometrics(Context *ctx, const Draft *product);

#endif
