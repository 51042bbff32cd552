/* Joins of more than two paths. */
#ifndef SCEV_ANALYSIS_VALUES_JOIN_H
#define SCEV_ANALYSIS_VALUES_JOIN_H

#include "analysis/values/values.h"

/* The phi of a chain of `if` and `else if`, as nested selects; or null. */
const Expr *join_definition(State *state, const IrValue *phi);

#endif
