#include "analysis/forms.h"
#include "analysis/values/values.h"

const Expr *analysis_classic_expr(Analysis *analysis, const IrValue *value) {
  const Expr *e = expr_classic(&analysis->ctx, analysis_expr(analysis, value));
  return e ? e : value_symbol(analysis->state, value);
}

const Expr *analysis_own_formula(Analysis *analysis, const IrValue *value) {
  if (!analysis->extended || value->opcode < IR_UDIV || value->opcode > IR_ASHR)
    return NULL;
  const Expr *e = analysis_expr(analysis, value);
  const Expr *formula = e->kind == EXPR_SYMBOL && e->symbol->origin == value
                            ? symbol_definition(&analysis->state->program, e->symbol)
                            : NULL;
  return formula && !AT_SHARE(&analysis->ctx, max_value_size, 4, formula->size) ? formula : NULL;
}
