#include "check/instrument/probe.h"

#include "check/instrument/parallel.h"
#include "check/stand_in.h"

/* In place of poison, a check reads one value within the symbol's bounds. */
static Expansion read_symbol(Expander *expander, const Symbol *symbol) {
  const Probe *probe = (Probe *)expander;
  Emitter *emitter = &expander->emitter;
  Expansion read = {.value = operand_of_value(emitter, symbol->origin),
                    .poison = shadow_of(&probe->shadows, symbol->origin)};
  if (((const IrValue *)symbol->origin)->flags & IR_ADDED)
    read.value = added_value(&probe->added, symbol->origin);
  Int other;
  if (!operand_is(read.poison, false) && !symbol->type.pointer &&
      stand_in(emitter->arena, symbol, 0, &other))
    read.value = emit_select(emitter, read.poison, operand_constant(emitter, other), read.value);
  return read;
}

Operand probe_counter(Emitter *emitter, const IrLoop *loop) {
  const char *name = spell(emitter, "%%%sloop%u", emitter->prefix, loop->index);
  return operand_of_type(emitter, integer_type(INT_WORD_BITS), name);
}

static Operand read_iteration(Expander *expander, const Loop *loop) {
  return probe_counter(&expander->emitter, loop->origin);
}

Probe probe_new(Arena *arena, Arena *scratch, const char *prefix) {
  return (Probe){.expander = {.emitter = {.arena = scratch, .prefix = prefix},
                              .symbol = read_symbol,
                              .iteration = read_iteration,
                              .checks = true,
                              .helper_prefix = prefix,
                              .helpers.arena = arena}};
}

static Visit find_absent(void *data, const Expr *e) {
  const IrValue *place = data;
  if (e->kind == EXPR_SYMBOL && !e->symbol->is_null)
    return ir_value_dominates(e->symbol->origin, place) ? VISIT_NEXT : VISIT_STOP;
  const IrLoop *loop = kind_is_recurrence(e->kind) ? e->loop->origin : NULL;
  return loop && !ir_dominates(loop->header, place->block) ? VISIT_STOP : VISIT_OPERANDS;
}

bool probe_has_inputs(const Probe *probe, const Assertion *assertion) {
  Context *ctx = probe->ctx;
  void *place = (void *)probe->place;
  context_enter(ctx);
  for (uint32_t i = 0; i < assertion->predicates.count; i++)
    if (expr_walk(ctx, assertion->predicates.items[i], find_absent, place))
      return false;
  if (assertion->value &&
      (assertion->value->flags & IR_ADDED || !ir_value_dominates(assertion->value, place)))
    return false;
  return !assertion->expr || !expr_walk(ctx, assertion->expr, find_absent, place);
}

static Operand has_value(Emitter *emitter, Expansion expansion) {
  return emit_not(emitter, emit_or(emitter, expansion.poison, expansion.faulty));
}

static Operand is_multiple(Emitter *emitter, Operand number, Int factor) {
  Operand rest = emit_resize(emitter, number, number.width, UNSIGNED);
  factor = int_resize(emitter->arena, factor, number.width, UNSIGNED);
  if (!int_is_zero(factor))
    rest = emit_binary(emitter, "urem", rest, operand_constant(emitter, factor));
  return emit_compare_to_zero(emitter, CMP_EQ, rest);
}

/* Of an instruction or a block. */
static Test test_value(Probe *probe, const Assertion *assertion) {
  Emitter *emitter = &probe->expander.emitter;
  Operand actual = operand_truth(true);
  Operand defined = operand_truth(true);
  if (assertion->value) {
    actual = emit_freeze(emitter, operand_of_value(emitter, assertion->value));
    defined = emit_not(emitter, shadow_of(&probe->shadows, assertion->value));
  }
  if (assertion->kind == ASSERT_RANGE)
    return (Test){defined, emit_in_range(emitter, actual, assertion->range)};
  if (assertion->kind == ASSERT_MULTIPLE)
    return (Test){defined, is_multiple(emitter, actual, assertion->expr->value)};
  Expansion claimed = expand(&probe->expander, assertion->expr);
  if (operand_is_pointer(actual) != operand_is_pointer(claimed.value)) {
    actual = emit_resize(emitter, actual, actual.width, UNSIGNED);
    claimed.value = emit_resize(emitter, claimed.value, actual.width, UNSIGNED);
  }
  Operand equal = emit_compare(emitter, CMP_EQ, actual, claimed.value);
  if (assertion->inferred)
    return (Test){has_value(emitter, claimed), equal};
  return (Test){defined, emit_and(emitter, equal, emit_not(emitter, claimed.faulty))};
}

/* `last` is the iteration up to which the wrap predicates of this loop are taken. */
static Operand predicates_hold(Expander *expander, const Assertion *assertion, Operand last) {
  Emitter *emitter = &expander->emitter;
  Operand all = operand_truth(true);
  for (uint32_t i = 0; i < assertion->predicates.count; i++) {
    const Expr *e = assertion->predicates.items[i];
    bool own = e->kind == EXPR_NO_WRAP && e->operands[0]->loop->origin == assertion->loop;
    Expansion predicate = own ? expand_no_wrap(expander, e, last) : expand(expander, e);
    all = emit_and(emitter, all,
                   emit_and(emitter, predicate.value, emit_not(emitter, predicate.faulty)));
  }
  return all;
}

/* Whether the loop may be left here before a test that the assertion speaks of has been made. */
static bool may_precede_tests(const Assertion *assertion, const IrBlock *exit) {
  IrBlocks exiting = assertion->loop->exiting;
  for (uint32_t i = 0; i < exiting.count && !assertion->block; i++)
    if (!ir_dominates(exiting.items[i], exit))
      return true;
  return false;
}

/* For where the loop is left, or for just after an access of a parallel one. */
static Test test_count(Probe *probe, const Assertion *assertion) {
  Expander *expander = &probe->expander;
  Emitter *emitter = &expander->emitter;
  Operand taken = probe_counter(emitter, assertion->loop);
  if (assertion->kind == ASSERT_PARALLEL)
    return (Test){predicates_hold(expander, assertion, taken),
                  parallel_holds(emitter, assertion->loop, taken, probe->latest)};
  if (!assertion->expr)
    return (Test){predicates_hold(expander, assertion, taken),
                  operand_truth(assertion->kind == ASSERT_ENDS)};
  if (assertion->kind == ASSERT_TRIP_MULTIPLE) {
    Operand trips = emit_binary(emitter, "add", taken, operand_integer(emitter, taken.width, 1));
    Operand applies = predicates_hold(expander, assertion, taken);
    return (Test){applies, is_multiple(emitter, trips, assertion->expr->value)};
  }
  Expansion count = expand(expander, assertion->expr);
  uint32_t width = count.value.width > taken.width ? count.value.width : taken.width;
  Operand claimed = emit_resize(emitter, count.value, width, UNSIGNED);
  taken = emit_resize(emitter, taken, width, UNSIGNED);
  Operand within = emit_compare(emitter, CMP_ULE, taken, claimed);
  Operand last = assertion->predicates.count ? emit_select(emitter, within, taken, claimed) : taken;
  Operand applies = predicates_hold(expander, assertion, last);
  if (assertion->kind == ASSERT_MAX) {
    Operand excused = may_precede_tests(assertion, probe->place->block)
                          ? emit_compare_to_zero(emitter, CMP_EQ, taken)
                          : operand_truth(false);
    return (Test){applies, emit_and(emitter, within,
                                    emit_or(emitter, excused, emit_not(emitter, count.faulty)))};
  }
  if (assertion->predicates.count)
    count.poison = operand_truth(false); /* what the predicates name is frozen for both */
  Operand holds = emit_compare(emitter, CMP_EQ, taken, claimed);
  if (assertion->kind == ASSERT_MAX_OR_ZERO)
    holds = emit_or(emitter, holds, emit_compare_to_zero(emitter, CMP_EQ, taken));
  return (Test){applies, emit_and(emitter, holds, has_value(emitter, count))};
}

typedef struct Filled {
  const AddedValues *added;
  Operand all;
} Filled;

static Visit require_filled(void *data, const Expr *e) {
  Filled *filled = data;
  const IrValue *value = e->kind == EXPR_SYMBOL ? e->symbol->origin : NULL;
  if (value && value->flags & IR_ADDED)
    filled->all =
        emit_and(filled->added->emitter, filled->all, added_is_filled(filled->added, value));
  return VISIT_OPERANDS;
}

/* A slot may be filled between two checks, so code that reads one is not shared. */
Test probe_test(Probe *probe, const Assertion *assertion) {
  Expander *expander = &probe->expander;
  Filled filled = {&probe->added, operand_truth(true)};
  for (uint32_t i = 0; i <= assertion->predicates.count; i++) {
    const Expr *e = i ? assertion->predicates.items[i - 1] : assertion->expr;
    if (e)
      expr_walk(probe->ctx, e, require_filled, &filled);
  }
  bool reads_slots = !operand_is(filled.all, true);
  Map shared = expander->done;
  expander->done = reads_slots ? (Map){0} : shared;
  Test test = assertion->loop ? test_count(probe, assertion) : test_value(probe, assertion);
  expander->done = reads_slots ? shared : expander->done;
  test.applies = emit_and(&expander->emitter, filled.all, test.applies);
  return test;
}
