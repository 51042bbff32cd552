#include "analysis/forms.h"
#include "analysis/values/signed.h"

const Expr *analysis_classic_expr(Analysis *analysis, const IrValue *value) {
  const Expr *e = expr_classic(&analysis->ctx, analysis_expr(analysis, value));
  return e ? e : value_symbol(analysis->state, value);
}

const Expr *analysis_own_formula(Analysis *analysis, const IrValue *value) {
  if (!analysis->extended || value->opcode < IR_UDIV || value->opcode > IR_ASHR)
    return NULL;
  const Expr *e = analysis_expr(analysis, value);
  if (e->kind != EXPR_SYMBOL || e->symbol->origin != value || value->kind != IR_INSTRUCTION ||
      !value->block->reachable)
    return NULL;
  bool shifts_unsigned = value->opcode == IR_SHL || value->opcode == IR_LSHR;
  bool is_signed = value->opcode == IR_SDIV || value->opcode == IR_SREM || value->opcode == IR_ASHR;
  const Expr *formula = is_signed         ? signed_operation_formula(analysis->state, value)
                        : shifts_unsigned ? symbol_definition(&analysis->state->program, e->symbol)
                                          : NULL;
  return formula && !AT_SHARE(&analysis->ctx, max_value_size, 4, formula->size) ? formula : NULL;
}
