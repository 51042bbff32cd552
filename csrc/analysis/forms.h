/* A value's expression in the fewest forms, and in the most. */
#ifndef SCEV_ANALYSIS_FORMS_H
#define SCEV_ANALYSIS_FORMS_H

#include "analysis/analysis.h"

/* In LLVM's kinds of expression alone: the value's own symbol, where they can say no more. */
const Expr *analysis_classic_expr(Analysis *analysis, const IrValue *value);
/* The formula of a division or a shift that stands for itself in other expressions; or null. */
const Expr *analysis_own_formula(Analysis *analysis, const IrValue *value);

#endif
