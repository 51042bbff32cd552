/* The divisions and shifts that LLVM leaves opaque. */
#ifndef SCEV_ANALYSIS_VALUES_SIGNED_H
#define SCEV_ANALYSIS_VALUES_SIGNED_H

#include "analysis/values/values.h"

/* sdiv, srem or ashr as a formula, with the flags of its operands' uses; or null. */
const Expr *signed_operation_formula(State *state, const IrValue *value);
/* The same as the solver can use it best. */
const Expr *signed_operation_definition(State *state, const IrValue *value);
/* These two give the expression of such an instruction, and of a shift by a variable amount. They
 * are null where a formula would be no more than the symbol's definition says. */
const Expr *signed_operation_expr(State *state, const IrValue *value);
const Expr *shift_by_counter_expr(State *state, const IrValue *shift);

#endif
