/* Closed forms for the values that a loop carries round. */
#include "solve/prove/knowledge.h"
#include "solve/recurrence/progression.h"

enum { LONGEST_PERIOD = 4, MOST_CHOICES = 3, WIDEST_RESIDUE = 3, MOST_VARIABLES = 64 };

typedef struct Situation {
  Context *ctx;
  const Loop *loop;
  Variable *variable;
  const Expr *next; /* unfolded, with the forms that are known so far */
} Situation;

static const Expr *recurrence_from(Context *ctx, const Loop *loop, const Variable *variable,
                                   const Expr *next) {
  if (!has_only_known_values(ctx, next, loop, true))
    return NULL;
  const Expr *step = expr_total(ctx, expr_sub(ctx, next, variable->symbol, 0));
  return expr_accumulated(ctx, variable->start, step, loop);
}

static Knowledge *knowing(Context *ctx, const Loop *loop, const Expr *condition) {
  ExprList parts = {0};
  condition_parts(ctx, condition, &parts);
  const Guard *guards = loop->facts->on_entry;
  for (uint32_t i = 0; i < parts.count && i < ctx->limits.max_guards; i++) {
    const Expr *plainer =
        has_only_known_values(ctx, parts.items[i], loop, true)
            ? condition_without_choice(knowledge_new(ctx, NULL), parts.items[i], loop)
            : NULL;
    guards = guards_with(ctx, &ctx->scratch, guards, plainer ? plainer : parts.items[i], NULL);
  }
  return knowledge_new(ctx, guards);
}

/* Whether some choice of cases is a regular step. */
static bool may_step(Context *ctx, const Loop *loop, const Variable *variable, const Expr *next,
                     uint32_t depth) {
  Choice choice;
  if (depth == MOST_CHOICES || !split_choice(ctx, next, loop, &choice))
    return depth && recurrence_from(ctx, loop, variable, next);
  return may_step(ctx, loop, variable, choice.then, depth + 1) ||
         may_step(ctx, loop, variable, choice.otherwise, depth + 1);
}

/* The recurrence that the variable follows as long as the condition holds, or null. */
static const Expr *variable_while(Context *ctx, const Loop *loop, const Variable *variable,
                                  const Expr *condition) {
  if (!variable->unfolded || !(condition->leaves & variable->unfolded->leaves))
    return NULL;
  const Expr *next = expr_with_early_forms(ctx, variable->unfolded, loop);
  if (!may_step(ctx, loop, variable, next, 0))
    return NULL;
  return recurrence_from(ctx, loop, variable, simplify(knowing(ctx, loop, condition), next));
}

static const Expr *stepping(const Situation *situation) {
  return recurrence_from(situation->ctx, situation->loop, situation->variable, situation->next);
}

/* The iteration number in a type that it does not overflow, and that has at least `width` bits. */
static const Expr *whole_iteration(const Situation *situation, uint32_t width) {
  const Expr *most = situation->loop->constant_max;
  if (!most)
    return NULL;
  uint32_t needed = int_needed_bits(most->value, UNSIGNED);
  return expr_iteration(situation->ctx, situation->loop, needed > width ? needed : width);
}

static const Expr *multiplied(const Situation *situation) {
  Context *ctx = situation->ctx;
  Progression progression = progression_of(ctx, situation->loop, situation->variable);
  if (progression.update != UPDATE_MULTIPLY)
    return NULL;
  return expr_geometric(ctx, situation->variable->start, expr_total(ctx, progression.factor),
                        situation->loop);
}

static const Expr *divided(const Situation *situation) {
  Context *ctx = situation->ctx;
  Arena *arena = &ctx->scratch;
  Progression progression = progression_of(ctx, situation->loop, situation->variable);
  const Expr *start = situation->variable->start;
  const Expr *iteration =
      progression.update == UPDATE_DIVIDE ? whole_iteration(situation, start->type.width) : NULL;
  if (!iteration)
    return NULL;
  int64_t powers = 1; /* that fit the type */
  for (Int power = int_from(arena, start->type.width, 1);
       !int_mul_overflows(arena, power, progression.factor->value, UNSIGNED); powers++)
    power = int_mul(arena, power, progression.factor->value);
  const Expr *divisor =
      expr_geometric(ctx, expr_like(ctx, start, 1), progression.factor, situation->loop);
  return expr_select(ctx,
                     condition_compare(ctx, CMP_ULT, iteration, expr_like(ctx, iteration, powers)),
                     expr_udiv(ctx, start, divisor), expr_like(ctx, start, 0));
}

/* 0^k is 1 on the first iteration alone, however long the loop runs. */
static const Expr *is_first_iteration(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Expr *zero = expr_like(ctx, situation->variable->symbol, 0);
  const Expr *iteration = whole_iteration(situation, zero->type.width);
  if (iteration)
    return condition_versus_zero(ctx, CMP_EQ, iteration);
  return condition_compare(
      ctx, CMP_NE, expr_geometric(ctx, expr_like(ctx, zero, 1), zero, situation->loop), zero);
}

/* `later` is its value on the next iteration, in terms of recurrences alone. */
static const Expr *start_and_then(const Situation *situation, const Expr *later) {
  Context *ctx = situation->ctx;
  const Expr *start = situation->variable->start;
  const Expr *shifted = has_only_known_values(ctx, later, situation->loop, false)
                            ? expr_shift(ctx, later, situation->loop, false)
                            : NULL;
  if (!shifted)
    return NULL;
  const Expr *first = expr_initial(ctx, shifted, situation->loop);
  if (first && expr_same(first, start) && expr_is_safe_after(ctx, shifted, start))
    return shifted;
  return expr_select(ctx, is_first_iteration(situation), start, shifted);
}

static const Expr *trailing(const Situation *situation) {
  return start_and_then(situation, expr_refold(situation->ctx, situation->next));
}

static const Expr *periodic(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Expr *symbol = situation->variable->symbol;
  ExprList phases = {0};
  const Expr *state = symbol;
  do {
    const Expr *phase =
        phases.count < LONGEST_PERIOD ? expr_initial(ctx, state, situation->loop) : NULL;
    state = phase ? expr_stepped(ctx, state, situation->loop) : NULL;
    /* No fold takes a choice or a bit count back to the symbol. */
    if (!state || ((state->traits & HAS_EXTENDED_FORM) && !situation->variable->toggles))
      return NULL;
    list_push(ctx, &phases, phase);
  } while (state != symbol && !(situation->variable->toggles && phases.count == 2));
  const Expr *turn = phases.count == 3 ? whole_iteration(situation, 2)
                                       : expr_iteration(ctx, situation->loop, phases.count / 4 + 1);
  if (!turn)
    return NULL;
  if (phases.count == 3)
    turn = expr_urem(ctx, turn, expr_like(ctx, turn, 3));
  const Expr *form = phases.items[phases.count - 1];
  for (uint32_t i = phases.count - 1; i-- > 0;)
    form = expr_select(ctx, condition_compare(ctx, CMP_EQ, turn, expr_like(ctx, turn, i)),
                       phases.items[i], form);
  return form;
}

/* next = ext(trunc(x) + c): the narrow value is a recurrence. */
static const Expr *masked(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Expr *next = situation->next;
  const Variable *variable = situation->variable;
  if (!expr_is_extension(next) || variable->symbol->type.pointer)
    return NULL;
  uint32_t width = next->operands[0]->type.width;
  const Expr *step =
      expr_sub(ctx, next->operands[0], expr_resize(ctx, variable->symbol, width, UNSIGNED), 0);
  if (!expr_precedes(step, situation->loop))
    return NULL;
  const Expr *rec = expr_affine(ctx, expr_resize(ctx, variable->start, width, UNSIGNED),
                                expr_total(ctx, step), situation->loop, 0);
  const Expr *form = expr_resize(ctx, rec, next->type.width, kind_sign(next->kind));
  const Expr *first = expr_initial(ctx, form, situation->loop);
  return first && prove(knowledge_new(ctx, situation->loop->facts->on_entry), CMP_EQ, first,
                        variable->start)
             ? form
             : expr_select(ctx, is_first_iteration(situation), variable->start, form);
}

/* The n of a counter that goes 0, 1, ..., n - 1, 0, as a remainder or as a reset. */
static const Expr *modulus_of(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Expr *symbol = situation->variable->symbol;
  const Expr *successor = expr_offset(ctx, symbol, 1);
  const Expr *next = situation->next;
  Division division;
  if (expr_match_remainder(ctx, next, &division))
    return expr_same(division.dividend, successor) ? division.divisor : NULL;
  if (next->kind != EXPR_SELECT)
    return NULL;
  const Expr *test = next->operands[0];
  bool resets_if_true = expr_is_zero(next->operands[1]);
  int side = expr_precedes(test->operands[0], situation->loop);
  if (!expr_is_zero(next->operands[2 - resets_if_true]) ||
      !expr_same(next->operands[1 + resets_if_true], successor) ||
      !type_equal(test->operands[0]->type, symbol->type))
    return NULL;
  const Expr *goes_on = resets_if_true ? condition_not(ctx, test) : test;
  for (int64_t extra = 0; extra < 2; extra++) {
    const Expr *modulus =
        expr_add(ctx, expr_sub(ctx, test->operands[!side], test->operands[side], 0),
                 expr_offset(ctx, successor, extra), 0);
    if (!expr_precedes(modulus, situation->loop))
      return NULL;
    const Guard *entry = situation->loop->facts->on_entry;
    Knowledge *below = knowledge_with(knowledge_new(ctx, entry),
                                      condition_compare(ctx, CMP_ULT, successor, modulus));
    const Expr *at_top = expr_replace(ctx, goes_on, symbol, expr_offset(ctx, modulus, -1));
    below = knowledge_with(below, condition_compare(ctx, CMP_ULT, symbol, modulus));
    if (at_top && prove_condition(below, goes_on) &&
        prove_condition(knowledge_new(ctx, entry), condition_not(ctx, at_top)))
      return modulus;
  }
  return NULL;
}

static const Expr *resetting(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Expr *start = situation->variable->start;
  const Expr *modulus =
      start->type.pointer || !situation->loop->constant_max ? NULL : modulus_of(situation);
  if (!modulus || !expr_precedes(modulus, situation->loop) ||
      !prove(knowledge_new(ctx, situation->loop->facts->on_entry), CMP_ULT, start, modulus))
    return NULL;
  uint32_t width = whole_iteration(situation, start->type.width)->type.width + !expr_is_zero(start);
  const Expr *total = expr_affine(ctx, expr_resize(ctx, start, width, UNSIGNED),
                                  expr_integer(ctx, width, 1), situation->loop, 0);
  return expr_resize(ctx, expr_urem(ctx, total, expr_resize(ctx, modulus, width, UNSIGNED)),
                     start->type.width, UNSIGNED);
}

/* Where the step depends on the low bits alone, what it is for one residue. */
static const Expr *step_at_residue(const Situation *situation, uint32_t bits, uint64_t residue) {
  Context *ctx = situation->ctx;
  const Expr *symbol = situation->variable->symbol;
  const Expr *step = expr_replace(ctx, expr_sub(ctx, situation->next, symbol, 0),
                                  expr_resize(ctx, symbol, bits, UNSIGNED),
                                  expr_integer(ctx, bits, (int64_t)residue));
  return step && expr_is_constant(step) ? step : NULL;
}

/* One step takes every residue to the same one, which later steps keep. */
static const Expr *aligning(const Situation *situation) {
  Context *ctx = situation->ctx;
  const Variable *variable = situation->variable;
  for (uint32_t bits = 1; bits <= WIDEST_RESIDUE && bits < variable->symbol->type.width &&
                          !variable->symbol->type.pointer;
       bits++) {
    uint64_t mask = (1U << bits) - 1;
    uint64_t settled = 0;
    uint64_t residue = 0;
    for (; residue <= mask; residue++) {
      const Expr *step = step_at_residue(situation, bits, residue);
      uint64_t after = step ? (residue + int_low_word(step->value, UNSIGNED)) & mask : 0;
      if (!step || (residue && after != settled))
        break;
      settled = after;
    }
    const Expr *second =
        residue > mask ? expr_initial(ctx, situation->next, situation->loop) : NULL;
    if (second)
      return expr_affine(ctx, second, step_at_residue(situation, bits, settled), situation->loop,
                         0);
  }
  return NULL;
}

static const Expr *aligned(const Situation *situation) {
  const Expr *later = aligning(situation);
  situation->variable->next_form = later;
  return later ? start_and_then(situation, later) : NULL;
}

typedef struct Pattern {
  const Expr *(*find)(const Situation *situation);
  Rule rule;
} Pattern;

enum { STEPPING };

static const Pattern PATTERNS[] = {
    [STEPPING] = {stepping,
                  {"variable.stepping",
                   "Whenever the loop goes on, {subject} takes a regular step."}},
    {multiplied, {"variable.geometric", "{subject} is multiplied by the same factor each time."}},
    {divided, {"variable.dividing", "{subject} is divided by the same constant each time."}},
    {masked, {"variable.masked", "The low bits of {subject} take a regular step, and wrap."}},
    {resetting, {"variable.resetting", "{subject} counts up to a bound and starts again."}},
    {aligned, {"variable.aligning", "After one step the low bits of {subject} no longer change."}},
    {periodic, {"variable.periodic", "{subject} is back at its start after a few iterations."}},
    {trailing,
     {"variable.trailing", "After its start, {subject} holds an earlier iteration's value."}},
};

static bool find_closed_form(Context *ctx, const Loop *loop, Variable *variable) {
  if (!variable->unfolded || (variable->start->traits & HAS_UNDEFINED))
    return false;
  Situation situation = {ctx, loop, variable, expr_with_early_forms(ctx, variable->unfolded, loop)};
  for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
    const Expr *form = PATTERNS[i].find(&situation);
    if (form && form->size <= ctx->limits.max_value_size) {
      variable->closed_form = form;
      variable->rule = &PATTERNS[i].rule;
      return true;
    }
  }
  return false;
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
    variable->closed_form = variable_while(ctx, loop, variable, stay);
    variable->rule = &PATTERNS[STEPPING].rule;
    if (!variable->closed_form && goes_on_again != stay)
      variable->early_form = variable_while(ctx, loop, variable, goes_on_again);
  }
}

void variables_solve(Context *ctx, const Loop *loop, LoopFacts *facts, const Expr *stay) {
  if (!facts->variables.count || facts->variables.count > MOST_VARIABLES)
    return;
  ExplainMark mark = explain_mark(ctx);
  bool any = false;
  for (uint32_t i = 0; i < facts->variables.count; i++) {
    Variable *variable = &facts->variables.items[i];
    const Expr *next = expr_unfold(ctx, expr_without_use_flags(ctx, variable->next), loop);
    /* The update may be poison while the first value is not, so its own flags do not count. */
    next = expr_may_break_flag(ctx, next) ? expr_refold(ctx, next) : next;
    *variable = (Variable){.symbol = variable->symbol,
                           .start = variable->start,
                           .next = variable->next,
                           .toggles = variable->toggles,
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

static Bounds gain_in_cases(Context *ctx, const Loop *loop, const Expr *symbol, const Expr *next,
                            uint32_t depth) {
  Choice choice;
  if (depth == MOST_CHOICES || !split_choice(ctx, next, loop, &choice))
    return *bounds_of(ctx, expr_sub(ctx, next, symbol, 0));
  Bounds gain = gain_in_cases(ctx, loop, symbol, choice.then, depth + 1);
  if (range_is_full(gain.range[SIGNED]))
    return gain;
  Bounds other = gain_in_cases(ctx, loop, symbol, choice.otherwise, depth + 1);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    gain.range[sign] = range_union(&ctx->scratch, gain.range[sign], other.range[sign], sign);
  return gain;
}

const Bounds *variable_gain(Context *ctx, const Loop *loop, const Variable *variable) {
  Bounds gain = *bounds_of(ctx, expr_sub(ctx, variable->next, variable->symbol, 0));
  if (range_contains(gain.range[SIGNED], int_from(&ctx->scratch, gain.multiple.width, 0))) {
    Bounds cases =
        gain_in_cases(ctx, loop, variable->symbol, expr_unfold(ctx, variable->next, loop), 0);
    for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
      gain.range[sign] = range_intersect(&ctx->scratch, gain.range[sign], cases.range[sign], sign);
  }
  return range_is_full(gain.range[SIGNED]) ? NULL : arena_copy(&ctx->scratch, &gain, sizeof gain);
}
