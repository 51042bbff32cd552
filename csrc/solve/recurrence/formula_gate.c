/* The gate for the formulas of phis.
 *
 * On the first iteration a phi has read its start and nothing else. So its formula may rest on no
 * flag of the update, and must have a value there although the update may have none. */
#include "solve/recurrence/rules.h"

const Expr *update_gate(Context *ctx, const Expr *next) {
  return expr_may_break_flag(ctx, next) ? expr_refold(ctx, next) : next;
}

typedef struct Gate {
  Rewriter rewriter;
  const Situation *situation;
} Gate;

static bool is_safe_divisor(const Situation *situation, const Expr *divisor) {
  Context *ctx = situation->ctx;
  const Loop *loop = situation->loop;
  return expr_is_constant(divisor) ||
         (situation->equations &&
          situation->equations->divides_before(situation->equations, divisor)) ||
         (expr_precedes(divisor, loop) &&
          prove_with_constant(knowledge_new(ctx, loop->facts->on_entry), CMP_NE, divisor, 0));
}

static const Expr *guard_division(Rewriter *rewriter, const Expr *e) {
  const Situation *situation = ((Gate *)rewriter)->situation;
  if (!(e->traits & HAS_RISKY_DIVISION) || e == situation->variable->start)
    return e;
  return e->kind != EXPR_UDIV || is_safe_divisor(situation, e->operands[1])
             ? NULL
             : expr_total(rewriter->ctx, e);
}

static const Expr *without_flags_of_update(const Situation *situation, const Expr *form) {
  Context *ctx = situation->ctx;
  if (form == situation->variable->start)
    return form;
  if (form->kind != EXPR_REC || form->loop != situation->loop ||
      form->operands[0] != situation->variable->start)
    return situation->variable->unfolded ? form : expr_refold(ctx, form);
  const Expr *step = rec_step(ctx, form);
  return step->traits & HAS_RECURRENCE
             ? expr_accumulated(ctx, form->operands[0], expr_refold(ctx, step), form->loop)
             : form;
}

const Expr *formula_gate(const Situation *situation, const Expr *form) {
  Gate gate = {{.ctx = situation->ctx, .enter = guard_division}, situation};
  form = without_flags_of_update(situation, form);
  if (form && (form->traits & situation->next->traits & HAS_RISKY_DIVISION))
    form = rewrite(&gate.rewriter, form);
  if (!form || !situation->variable->unfolded || form->kind == EXPR_SELECT ||
      (kind_is_recurrence(form->kind) && form->operands[0] == situation->variable->start) ||
      !(form->traits & HAS_RECURRENCE))
    return form;
  const Expr *first = expr_initial(situation->ctx, form, situation->loop);
  const Expr *read[] = {situation->variable->start, first ? first : form};
  return expr_is_safe_after(situation->ctx, form, expr_bundle(situation->ctx, read, 2)) ||
                 expr_disposition(situation->ctx, situation->next, situation->loop) ==
                     DISPOSITION_VARIANT
             ? form
             : start_or_later(situation, form);
}
