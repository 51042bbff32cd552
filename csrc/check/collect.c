/* Asks an analysis every question, and writes the answers down as assertions. */
#include "check/assertion.h"

typedef struct Collector {
  Assertions *assertions;
  Analysis *analysis;
  Context *ctx;
  uint32_t first; /* of the assertions about the present subject */
} Collector;

static bool same_list(ExprList a, ExprList b) {
  return a.count == b.count &&
         (!a.count || memcmp(a.items, b.items, a.count * sizeof(const Expr *)) == 0);
}

static bool says_the_same(const Assertion *a, const Assertion *b) {
  return a->kind == b->kind && a->expr == b->expr && same_list(a->predicates, b->predicates) &&
         (a->kind != ASSERT_RANGE || range_equal(a->range, b->range));
}

static void begin_subject(Collector *collector) {
  host_poll(collector->ctx->arena.host);
  analysis_enter(collector->analysis);
  collector->first = collector->assertions->list.count;
}

static void add(Collector *collector, Assertion assertion) {
  Assertions *all = collector->assertions;
  for (uint32_t i = collector->first; i < all->list.count; i++)
    if (says_the_same(&all->list.items[i], &assertion))
      return;
  VECTOR_PUSH(all->arena, &all->list, assertion);
}

/* Adds the assertion with an expression, which may be null, and with its form in LLVM's kinds. */
static void add_forms(Collector *collector, Assertion assertion, AssertionKind kind,
                      const Expr *e) {
  if (!e)
    return;
  const Expr *forms[] = {expr_classic(collector->ctx, e), e};
  assertion.kind = kind;
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    assertion.expr = forms[i];
    if (forms[i])
      add(collector, assertion);
  }
}

static void add_equal(Collector *collector, const IrValue *value, const Expr *e) {
  if (e->kind != EXPR_SYMBOL || e->symbol->origin != value)
    add(collector, (Assertion){.kind = ASSERT_VALUE, .value = value, .expr = e});
}

static void add_with_bounds(Collector *collector, const IrValue *value, const Expr *e) {
  Context *ctx = collector->ctx;
  if (!e)
    return;
  add_equal(collector, value, e);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    Range range = range_keep(collector->assertions->arena, expr_range(ctx, e, sign));
    if (!range_is_full(range))
      add(collector, (Assertion){.kind = ASSERT_RANGE, .value = value, .range = range});
  }
  const Expr *factor = expr_constant(ctx, expr_multiple(ctx, e));
  if (!expr_is_one(factor) && !expr_is_constant(e))
    add(collector, (Assertion){.kind = ASSERT_MULTIPLE, .value = value, .expr = factor});
}

static void collect_value(Collector *collector, const IrValue *value) {
  Analysis *analysis = collector->analysis;
  Context *ctx = collector->ctx;
  begin_subject(collector);
  const Expr *forms[] = {analysis_expr(analysis, value), analysis_extended_expr(analysis, value)};
  const Loop *scope = analysis_loop(analysis, value->block->loop);
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    const Expr *in_scope = expr_at_scope(ctx, forms[i], scope);
    add_with_bounds(collector, value, forms[i]);
    add_with_bounds(collector, value, in_scope);
    add_with_bounds(collector, value, expr_classic(ctx, in_scope));
  }
  if (ir_is_truth(value->type))
    add_equal(collector, value, analysis_condition(analysis, value));
  add_forms(collector, (Assertion){.value = value}, ASSERT_EXIT_VALUE,
            analysis_exit_value(analysis, value));
}

static void collect_guards(Collector *collector, const IrBlock *block) {
  begin_subject(collector);
  const Guard *old =
      block->dominator ? analysis_guards(collector->analysis, block->dominator, false) : NULL;
  const Guard *guard = analysis_guards(collector->analysis, block, false);
  /* No proof looks further than `max_guards`. */
  uint32_t most = collector->ctx->limits.max_guards;
  for (uint32_t i = 0; guard && guard != old && i < most; i++, guard = guard->next)
    add(collector, (Assertion){.kind = ASSERT_GUARD,
                               .block = block,
                               .expr = guard->condition,
                               .inferred = !guard->tested});
}

static Assertion with_predicate(Collector *collector, Assertion assertion, const Expr *predicate) {
  ExprList earlier = assertion.predicates;
  assertion.predicates = (ExprList){0};
  for (uint32_t i = 0; i <= earlier.count; i++)
    VECTOR_PUSH(collector->assertions->arena, &assertion.predicates,
                i < earlier.count ? earlier.items[i] : predicate);
  return assertion;
}

static void collect_count(Collector *collector, Assertion subject, const Count *count) {
  ExprList parts = {0};
  condition_parts(collector->ctx, count->predicate, &parts);
  for (uint32_t i = 0; i < parts.count; i++)
    VECTOR_PUSH(collector->assertions->arena, &subject.predicates, parts.items[i]);
  add_forms(collector, subject, ASSERT_COUNT, count->exact);
  add_forms(collector, subject, ASSERT_MAX, count->constant_max);
  if (count->symbolic_max != count->exact)
    add_forms(collector, subject, ASSERT_MAX, count->symbolic_max);
  if (count->max_or_zero)
    add_forms(collector, subject, ASSERT_MAX_OR_ZERO, count->constant_max);
  if (!expr_is_one(count->multiple))
    add_forms(collector, subject, ASSERT_TRIP_MULTIPLE, count->multiple);
  subject.kind = ASSERT_NEVER;
  if (count->never || count->until_undefined)
    add(collector, subject);
  if (!count->ends_if)
    return;
  add(collector, with_predicate(collector, subject, condition_not(collector->ctx, count->ends_if)));
  subject.kind = ASSERT_ENDS;
  add(collector, with_predicate(collector, subject, count->ends_if));
}

static void collect_loop(Collector *collector, const IrLoop *loop) {
  for (uint32_t exit = 0; exit <= loop->exiting.count; exit++) {
    Assertion subject = {.loop = loop, .block = exit ? loop->exiting.items[exit - 1] : NULL};
    begin_subject(collector);
    for (int assume = 0; assume <= 1; assume++) {
      const Counts *counts = analysis_counts(collector->analysis, loop, assume);
      collect_count(collector, subject, exit ? &counts->exits[exit - 1] : &counts->whole);
    }
  }
}

void assertions_collect(Assertions *assertions, Analysis *analysis) {
  Collector collector = {assertions, analysis, &analysis->ctx, 0};
  const IrFunction *function = analysis->function;
  for (uint32_t b = 0; b < function->blocks.count; b++) {
    const IrBlock *block = function->blocks.items[b];
    if (!block->reachable)
      continue;
    collect_guards(&collector, block);
    for (uint32_t i = 0; i < block->instructions.count; i++)
      if (analysis_models(block->instructions.items[i]->type))
        collect_value(&collector, block->instructions.items[i]);
  }
  for (uint32_t i = 0; i < function->loops.count; i++)
    collect_loop(&collector, function->loops.items[i]);
}
