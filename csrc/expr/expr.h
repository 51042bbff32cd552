/* The algebra: unique, immutable expressions, and the folds that keep them in normal form.
 * It knows nothing of the IR. What a fold needs to know, it asks of the context's `Facts`. */
#ifndef SCEV_EXPR_H
#define SCEV_EXPR_H

#include "expr/build.h"
#include "expr/condition.h"
#include "expr/context.h"
#include "expr/evaluate.h"
#include "expr/explain.h"
#include "expr/node.h"
#include "expr/print.h"
#include "expr/recurrence.h"
#include "expr/rewrite.h"
#include "expr/shape.h"
#include "expr/witness.h"

#endif
