/* The phi solver: tries the rules on each variable, and passes what they find through the gate. */
#include "solve/recurrence/rules.h"

typedef struct Pattern {
  const Expr *(*find)(const Situation *situation);
  Rule rule;
} Pattern;

/* The first of these need nothing but the equations, and give LLVM's kinds of expression. */
enum { DIRECT_PATTERNS = 2 };

static const Pattern PATTERNS[] = {
    {formula_of_sum,
     {"phi.recurrence", "{place} starts at {subject} and gains {detail} on each iteration."}},
    {formula_of_follower,
     {"phi.follower", "{place} takes the value {detail} from the iteration before, and starts "
                      "where that would have been."}},
    {formula_of_fixed_point,
     {"variable.fixed-point", "The update of {subject} leaves its first value as it is."}},
    {formula_of_product,
     {"variable.geometric", "{subject} is multiplied by the same factor each time."}},
    {formula_of_quotient,
     {"variable.dividing", "{subject} is divided by the same constant each time."}},
    {formula_of_masked,
     {"variable.masked", "The low bits of {subject} take a regular step, and wrap."}},
    {formula_of_resetting,
     {"variable.resetting", "{subject} counts up to a bound and starts again."}},
    {formula_of_aligning,
     {"variable.aligning", "After one step the low bits of {subject} no longer change."}},
    {formula_of_odd_first_step,
     {"variable.first-step", "After its first step, {subject} has the same step each time."}},
    {formula_of_cycle,
     {"variable.periodic", "{subject} is back at its start after a few iterations."}},
    {formula_of_linear,
     {"variable.linear", "{subject} is multiplied by a constant and a known amount is added, "
                         "so it is a geometric term plus one particular solution."}},
    {formula_of_carry,
     {"variable.carry", "{subject} takes a step each time that another counter starts again."}},
    {formula_of_phases,
     {"variable.phases",
      "{subject} takes one step until a condition changes, and another after that."}},
    {formula_of_narrowed,
     {"variable.narrowed",
      "The update of {subject} reads only its low bits, which are a recurrence."}},
    {formula_of_trailer,
     {"variable.trailing", "After its start, {subject} holds an earlier iteration's value."}},
};

static const Rule STEPS_WHILE = {"variable.stepping",
                                 "Whenever the loop goes on, {subject} takes a regular step."};

/* The one way out for a formula. */
static const Expr *admitted(const Situation *situation, const Expr *form) {
  Context *ctx = situation->ctx;
  form = form ? formula_gate(situation, form) : NULL;
  return form && !AT_LIMIT(ctx, max_value_size, form->size - 1) ? form : NULL;
}

static Claim claim_of(const Situation *situation, const Pattern *pattern) {
  const Variable *variable = situation->variable;
  const Expr *form = variable->closed_form;
  Claim claim = {&pattern->rule, variable->symbol, form, NULL, variable->symbol->symbol->origin};
  if (pattern->find == formula_of_follower)
    claim.detail = situation->next;
  if (pattern->find == formula_of_sum) {
    bool moves = form->kind == EXPR_REC && form->loop == situation->loop;
    claim.subject = variable->start;
    claim.detail = moves ? rec_step(situation->ctx, form) : expr_like(situation->ctx, form, 0);
  }
  return claim;
}

static bool try_patterns(const Situation *situation, size_t count) {
  Variable *variable = situation->variable;
  for (size_t i = 0; i < count; i++) {
    variable->closed_form = admitted(situation, PATTERNS[i].find(situation));
    if (variable->closed_form) {
      variable->claim = claim_of(situation, &PATTERNS[i]);
      return true;
    }
  }
  return false;
}

static bool solve_directly(Situation situation, const Map *solved) {
  Context *ctx = situation.ctx;
  Variable *variable = situation.variable;
  if (try_patterns(&situation, DIRECT_PATTERNS))
    return true;
  const Expr *next = solved->count ? expr_substitute(ctx, variable->next, solved) : NULL;
  if (!next || next == variable->next)
    return false;
  situation.next = variable->next = next;
  return try_patterns(&situation, DIRECT_PATTERNS);
}

/* Each round solves the variables of at least one degree more. */
void variables_solve_directly(Context *ctx, const Loop *loop, Equations *equations) {
  Map solved = {0};
  ExplainMark mark = explain_mark(ctx);
  for (uint32_t round = 0, before = UINT32_MAX;
       solved.count != before && solved.count < equations->variables.count &&
       !AT_SHARE(ctx, max_cases, 2, round);
       round++) {
    before = solved.count;
    for (uint32_t i = 0; i < equations->variables.count; i++) {
      Variable *variable = &equations->variables.items[i];
      if (!variable->closed_form &&
          solve_directly((Situation){ctx, loop, variable, variable->next, equations}, &solved)) {
        equations->on_solved(equations, variable, mark);
        map_put(&ctx->scratch, &solved, variable->symbol, variable->closed_form);
      }
      explain_abandon(ctx, mark);
    }
  }
}

/* The formulas of other variables bring the flags of their starts with them. */
static Situation situation_of(Context *ctx, const Loop *loop, Variable *variable) {
  const Expr *next = expr_with_early_forms(ctx, variable->unfolded, loop);
  return (Situation){ctx, loop, variable, first_iteration_gate(ctx, variable, next), NULL};
}

static bool find_closed_form(Context *ctx, const Loop *loop, Variable *variable) {
  if (!variable->unfolded || (variable->start->traits & HAS_UNDEFINED))
    return false;
  Situation situation = situation_of(ctx, loop, variable);
  return try_patterns(&situation, COUNT_OF(PATTERNS));
}

/* An iteration that takes the backedge was also let in by the test before it. */
static void find_early_forms(Context *ctx, const Loop *loop, LoopFacts *facts, const Expr *stay) {
  ExprList parts = {0};
  condition_parts(ctx, stay, &parts);
  const Expr *goes_on_again = stay;
  for (uint32_t i = 0; i < parts.count; i++) {
    const Expr *later = has_only_known_values(ctx, parts.items[i], loop, false)
                            ? NULL
                            : expr_stepped(ctx, parts.items[i], loop);
    goes_on_again = later ? condition_and(ctx, goes_on_again, later) : goes_on_again;
  }
  for (uint32_t i = 0; i < facts->variables.count; i++) {
    Variable *variable = &facts->variables.items[i];
    if (!variable->unfolded)
      continue;
    Situation situation = situation_of(ctx, loop, variable);
    variable->closed_form = admitted(&situation, formula_while(&situation, stay));
    variable->claim = (Claim){&STEPS_WHILE, variable->symbol, variable->closed_form,
                              .place = variable->symbol->symbol->origin};
    if (!variable->closed_form && goes_on_again != stay)
      variable->early_form = admitted(&situation, formula_while(&situation, goes_on_again));
  }
}

void variables_solve(Context *ctx, const Loop *loop, LoopFacts *facts, const Expr *stay) {
  ExplainMark mark = explain_mark(ctx);
  for (uint32_t i = 0; i < facts->variables.count; i++)
    facts->variables.items[i].start = start_gate(ctx, loop, &facts->variables.items[i]);
  explain_abandon(ctx, mark);
  if (!facts->variables.count || AT_LIMIT(ctx, max_cases, facts->variables.count - 1))
    return;
  bool any = false;
  for (uint32_t i = 0; i < facts->variables.count; i++) {
    Variable *variable = &facts->variables.items[i];
    const Expr *next = expr_unfold(ctx, expr_without_use_flags(ctx, variable->next), loop);
    next = update_gate(ctx, next);
    *variable = (Variable){.symbol = variable->symbol,
                           .start = variable->start,
                           .next = variable->next,
                           .toggles = variable->toggles,
                           .extended = variable->extended,
                           .growth = {variable->growth[UNSIGNED], variable->growth[SIGNED]},
                           .unfolded = has_only_known_values(ctx, next, loop, true) ? next : NULL};
    any |= variable->unfolded && split_choice(ctx, next, loop, &(Choice){0});
  }
  if (any)
    find_early_forms(ctx, loop, facts, expr_unfold(ctx, stay, loop));
  for (bool progress = true; progress;) {
    progress = false;
    for (uint32_t i = 0; i < facts->variables.count; i++)
      if (!facts->variables.items[i].closed_form)
        progress |= find_closed_form(ctx, loop, &facts->variables.items[i]);
  }
  explain_abandon(ctx, mark);
}
