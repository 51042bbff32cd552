#include "check/instrument.h"

#include "check/added.h"
#include "check/parallel.h"
#include "check/shadow.h"
#include "check/stand_in.h"
#include "expand/expand.h"

struct Instrumenter {
  Expander expander;
  Arena *arena;
  IrEdits *edits;
  uint32_t first_number; /* of the present function's assertions */
  /* Of the present function. */
  const Assertions *assertions;
  Agenda agenda;
  Shadows shadows;
  AddedValues added;
  Text
      *openings; /* by block: the code before its first instruction, which has to follow all phis */
  bool *placed;
  const IrValue *latest; /* the instruction that has just run */
  const IrValue *place;  /* the instruction before which the code goes */
};

/* In place of poison, a check reads one value within the symbol's bounds. */
static Expansion read_symbol(Expander *expander, const Symbol *symbol) {
  const Instrumenter *instrumenter = (Instrumenter *)expander;
  Emitter *emitter = &expander->emitter;
  Expansion read = {.value = operand_of_value(emitter, symbol->origin),
                    .poison = shadow_of(&instrumenter->shadows, symbol->origin)};
  if (((const IrValue *)symbol->origin)->flags & IR_ADDED)
    read.value = added_value(&instrumenter->added, symbol->origin);
  Int other;
  if (!operand_is(read.poison, false) && !symbol->type.pointer &&
      stand_in(emitter->arena, symbol, 0, &other))
    read.value = emit_select(emitter, read.poison, operand_constant(emitter, other), read.value);
  return read;
}

static Operand counter_of(Emitter *emitter, const IrLoop *loop) {
  const char *name = spell(emitter, "%%%sloop%u", emitter->prefix, loop->index);
  return operand_of_type(emitter, integer_type(INT_WORD_BITS), name);
}

static Operand read_iteration(Expander *expander, const Loop *loop) {
  return counter_of(&expander->emitter, loop->origin);
}

Instrumenter *instrumenter_new(Arena *arena, Arena *scratch, IrModule *module, Slice prefix) {
  Instrumenter *instrumenter = ARENA_NEW(arena, Instrumenter);
  const char *name = spell_slice(&(Emitter){.arena = arena}, prefix);
  instrumenter->arena = arena;
  instrumenter->edits = ir_edits_new(arena, module);
  instrumenter->expander = (Expander){.emitter = {.arena = scratch, .prefix = name},
                                      .symbol = read_symbol,
                                      .iteration = read_iteration,
                                      .checks = true,
                                      .helper_prefix = name,
                                      .helpers.arena = arena};
  ir_allow_side_effects(instrumenter->edits);
  return instrumenter;
}

static Visit find_absent(void *data, const Expr *e) {
  const IrValue *place = data;
  if (e->kind == EXPR_SYMBOL && !e->symbol->is_null)
    return ir_value_dominates(e->symbol->origin, place) ? VISIT_NEXT : VISIT_STOP;
  const IrLoop *loop = kind_is_recurrence(e->kind) ? e->loop->origin : NULL;
  return loop && !ir_dominates(loop->header, place->block) ? VISIT_STOP : VISIT_OPERANDS;
}

static bool has_inputs(const Instrumenter *instrumenter, const Assertion *assertion) {
  Context *ctx = instrumenter->assertions->ctx;
  void *place = (void *)instrumenter->place;
  context_enter(ctx);
  for (uint32_t i = 0; i < assertion->predicates.count; i++)
    if (expr_walk(ctx, assertion->predicates.items[i], find_absent, place))
      return false;
  if (assertion->value &&
      (assertion->value->flags & IR_ADDED || !ir_value_dominates(assertion->value, place)))
    return false;
  return !assertion->expr || !expr_walk(ctx, assertion->expr, find_absent, place);
}

typedef struct Test {
  Operand applies, holds;
} Test;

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
static Test test_value(Instrumenter *instrumenter, const Assertion *assertion) {
  Emitter *emitter = &instrumenter->expander.emitter;
  Operand actual = operand_truth(true);
  Operand defined = operand_truth(true);
  if (assertion->value) {
    actual = emit_freeze(emitter, operand_of_value(emitter, assertion->value));
    defined = emit_not(emitter, shadow_of(&instrumenter->shadows, assertion->value));
  }
  if (assertion->kind == ASSERT_RANGE)
    return (Test){defined, emit_in_range(emitter, actual, assertion->range)};
  if (assertion->kind == ASSERT_MULTIPLE)
    return (Test){defined, is_multiple(emitter, actual, assertion->expr->value)};
  Expansion claimed = expand(&instrumenter->expander, assertion->expr);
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
static Test test_count(Expander *expander, const Assertion *assertion, const IrBlock *exit) {
  Emitter *emitter = &expander->emitter;
  Operand taken = counter_of(emitter, assertion->loop);
  if (assertion->kind == ASSERT_PARALLEL)
    return (Test){
        predicates_hold(expander, assertion, taken),
        parallel_holds(emitter, assertion->loop, taken, ((Instrumenter *)expander)->latest)};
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
    Operand excused = may_precede_tests(assertion, exit)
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
static Test test_assertion(Instrumenter *instrumenter, const Assertion *assertion) {
  Expander *expander = &instrumenter->expander;
  Filled filled = {&instrumenter->added, operand_truth(true)};
  for (uint32_t i = 0; i <= assertion->predicates.count; i++) {
    const Expr *e = i ? assertion->predicates.items[i - 1] : assertion->expr;
    if (e)
      expr_walk(instrumenter->assertions->ctx, e, require_filled, &filled);
  }
  bool reads_slots = !operand_is(filled.all, true);
  Map shared = expander->done;
  expander->done = reads_slots ? (Map){0} : shared;
  Test test = assertion->loop ? test_count(expander, assertion, instrumenter->place->block)
                              : test_value(instrumenter, assertion);
  expander->done = reads_slots ? shared : expander->done;
  test.applies = emit_and(&expander->emitter, filled.all, test.applies);
  return test;
}

/* Tests the assertions of a list that are not about another exit, where `due` holds. */
static void check_all(Instrumenter *instrumenter, Indices indices, Operand due) {
  Emitter *emitter = &instrumenter->expander.emitter;
  for (uint32_t i = 0; i < indices.count; i++) {
    uint32_t index = indices.items[i];
    const Assertion *assertion = &instrumenter->assertions->list.items[index];
    if ((assertion->block && assertion->block != instrumenter->place->block) ||
        !has_inputs(instrumenter, assertion))
      continue;
    Test test = test_assertion(instrumenter, assertion);
    Operand applies = emit_and(emitter, due, test.applies);
    text_format(&emitter->code, "  call void @%scheck(i32 %u, i1 %s, i1 %s)\n", emitter->prefix,
                instrumenter->first_number + index, applies.name, test.holds.name);
    instrumenter->placed[index] = true;
  }
}

/* Whether a branch or a switch is about to leave the loop. */
static Operand leaves(Emitter *emitter, const IrValue *terminator, const IrLoop *loop) {
  IrBlocks successors = terminator->block->successors;
  terminator = ir_source_value(terminator);
  Operand subject = emit_freeze(emitter, operand_of_value(emitter, terminator->operands[0]));
  bool first_leaves = !ir_loop_contains_block(loop, successors.items[0]);
  if (terminator->opcode == IR_BR)
    return first_leaves ? subject : emit_not(emitter, subject);
  Operand differs = operand_truth(false);
  for (uint32_t i = 1; i < successors.count; i++)
    if (ir_loop_contains_block(loop, successors.items[i]) == first_leaves) {
      Operand label = operand_of_value(emitter, terminator->operands[i]);
      differs = emit_or(emitter, differs, emit_compare(emitter, CMP_EQ, subject, label));
    }
  return first_leaves ? emit_not(emitter, differs) : differs;
}

static bool exits(const IrBlock *block, const IrLoop *loop) {
  for (uint32_t i = 0; i < block->successors.count; i++)
    if (!ir_loop_contains_block(loop, block->successors.items[i]))
      return true;
  return false;
}

static void check_exits(Instrumenter *instrumenter, const IrValue *terminator) {
  const IrBlock *block = terminator->block;
  if (terminator->opcode != IR_BR && terminator->opcode != IR_SWITCH)
    return;
  for (const IrLoop *loop = block->loop; loop && exits(block, loop); loop = loop->parent) {
    Indices indices = instrumenter->agenda.left[loop->index];
    if (indices.count)
      check_all(instrumenter, indices, leaves(&instrumenter->expander.emitter, terminator, loop));
  }
}

static void count_iterations(Instrumenter *instrumenter, const IrLoop *loop) {
  Emitter *emitter = &instrumenter->expander.emitter;
  Operand counter = counter_of(emitter, loop);
  Operand next = emit_binary(emitter, "add", counter, operand_integer(emitter, counter.width, 1));
  const IrValue *first = added_text_place(loop->header->instructions.items[0]);
  ir_insert_before(instrumenter->edits, first, counter_phi(emitter, loop, counter.name, next.name));
  if (instrumenter->agenda.is_parallel[loop->index])
    ir_insert_before(instrumenter->edits, first, parallel_begin_iteration(emitter, loop));
}

static void flush(Instrumenter *instrumenter) {
  Text *code = &instrumenter->expander.emitter.code;
  const IrValue *place = added_text_place(instrumenter->place);
  if (place == place->block->instructions.items[0])
    text_slice(&instrumenter->openings[place->block->index], text_contents(code));
  else if (code->length)
    ir_insert_before(instrumenter->edits, place, (Slice){code->bytes, code->length - 1});
  code->length = 0;
}

/* Poison passes through memory where the analysis has followed a value through it. */
static void define(Instrumenter *instrumenter, const IrValue *value) {
  Shadows *shadows = &instrumenter->shadows;
  if (!(value->flags & IR_SPECULATIVE))
    shadow_define(shadows, value->flags & IR_ADDED ? value : ir_source_value(value));
  if (ir_replacement(value) != value && !(value->flags & IR_ADDED))
    shadows->of[value->index] = emit_or(shadows->emitter, shadow_of(shadows, value),
                                        shadow_of(shadows, ir_replacement(value)));
  added_follow(&instrumenter->added, value);
}

static void follow(Instrumenter *instrumenter, const IrValue *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    define(instrumenter, values[i]);
  for (uint32_t i = 0; i < count; i++) {
    instrumenter->latest = values[i];
    check_all(instrumenter, instrumenter->agenda.computed[values[i]->index], operand_truth(true));
  }
}

static bool must_precede_return(const IrValue *instruction) {
  return instruction->flags & IR_MUSTTAIL || ir_intrinsic(instruction) == IR_DEOPTIMIZE;
}

static void instrument_block(Instrumenter *instrumenter, const IrBlock *block) {
  const IrFunction *function = block->function;
  const IrValue *const *instructions = block->instructions.items;
  uint32_t next = block->phi_count + (instructions[block->phi_count]->opcode == IR_LANDINGPAD);
  instrumenter->expander.block = block;
  instrumenter->place = instructions[next];
  if (!block->dominator)
    follow(instrumenter, function->values.items, function->argument_count);
  if (block->loop && block->loop->header == block)
    count_iterations(instrumenter, block->loop);
  follow(instrumenter, instructions, block->phi_count);
  check_all(instrumenter, instrumenter->agenda.entered[block->index], operand_truth(true));
  for (; next + 1 < block->instructions.count && !must_precede_return(instructions[next]); next++) {
    flush(instrumenter);
    instrumenter->place = instructions[next + 1];
    follow(instrumenter, instructions + next, 1);
  }
  check_exits(instrumenter, ir_terminator(block));
  flush(instrumenter);
}

static void finish_block(Instrumenter *instrumenter, const IrBlock *block) {
  Text opening = instrumenter->openings[block->index];
  for (uint32_t i = 0; i < block->phi_count; i++)
    shadow_join(&instrumenter->shadows, block->instructions.items[i]);
  if (opening.length)
    ir_insert_before(instrumenter->edits, added_text_place(block->instructions.items[0]),
                     (Slice){opening.bytes, opening.length - 1});
}

/* A call in a funclet must name it, and some of their blocks can hold no code. */
static bool has_funclets(const IrFunction *function) {
  for (uint32_t i = 0; i < function->values.count; i++) {
    IrOpcode opcode = function->values.items[i]->opcode;
    if (opcode == IR_CATCHSWITCH || opcode == IR_CLEANUPPAD)
      return true;
  }
  return false;
}

static void instrument_function(Instrumenter *instrumenter, const IrFunction *function) {
  Emitter *emitter = &instrumenter->expander.emitter;
  Arena *scratch = emitter->arena;
  IrBlocks blocks = function->reverse_postorder;
  arena_release(scratch, (ArenaMark){0});
  emitter->code = (Text){.arena = scratch};
  emitter->serial = 0;
  instrumenter->expander.done = (Map){0};
  instrumenter->agenda = agenda_of(scratch, instrumenter->assertions);
  instrumenter->shadows = (Shadows){emitter, instrumenter->edits,
                                    ARENA_ARRAY(scratch, Operand, function->values.count)};
  instrumenter->added = added_open(emitter, function);
  instrumenter->openings = ARENA_ARRAY(scratch, Text, function->blocks.count);
  for (uint32_t b = 0; b < blocks.count; b++) {
    instrumenter->openings[blocks.items[b]->index].arena = scratch;
    instrument_block(instrumenter, blocks.items[b]);
  }
  for (uint32_t b = 0; b < blocks.count; b++)
    finish_block(instrumenter, blocks.items[b]);
}

const bool *instrumenter_add(Instrumenter *instrumenter, const Assertions *assertions) {
  instrumenter->assertions = assertions;
  instrumenter->placed = ARENA_ARRAY(instrumenter->arena, bool, assertions->list.count);
  if (assertions->list.count && !has_funclets(assertions->function))
    instrument_function(instrumenter, assertions->function);
  instrumenter->first_number += assertions->list.count;
  return instrumenter->placed;
}

void instrumenter_write(Instrumenter *instrumenter, Text *text) {
  ir_write(text, instrumenter->edits);
  text_slice(text, text_contents(&instrumenter->expander.helpers));
}
