#include "check/instrument/instrument.h"

#include "check/instrument/parallel.h"
#include "check/instrument/probe.h"

struct Instrumenter {
  Probe probe;
  Arena *arena;
  IrEdits *edits;
  uint32_t most_added;
  uint32_t first_number; /* of the present function's assertions */
  /* Of the present function. */
  const Assertions *assertions;
  Agenda agenda;
  Text *openings; /* by block: the code before its first instruction, which must follow all phis */
  Placements placements;
};

Instrumenter *instrumenter_new(Arena *arena, Arena *scratch, IrModule *module, Slice prefix,
                               uint32_t most_added) {
  Instrumenter *instrumenter = ARENA_NEW(arena, Instrumenter);
  instrumenter->probe = probe_new(arena, scratch, spell_slice(&(Emitter){.arena = arena}, prefix));
  instrumenter->arena = arena;
  instrumenter->most_added = most_added;
  instrumenter->edits = ir_edits_new(arena, module);
  ir_allow_side_effects(instrumenter->edits);
  return instrumenter;
}

/* Tests the assertions of a list that are not about another exit, where `due` holds. */
static void check_all(Instrumenter *instrumenter, Indices indices, Operand due) {
  Emitter *emitter = &instrumenter->probe.expander.emitter;
  for (uint32_t i = 0; i < indices.count; i++) {
    uint32_t index = indices.items[i];
    const Assertion *assertion = &instrumenter->assertions->list.items[index];
    if (assertion->block && assertion->block != instrumenter->probe.place->block)
      continue;
    if (emitter->serial >= instrumenter->most_added) {
      instrumenter->placements.is_limited = true;
      return;
    }
    if (!probe_has_inputs(&instrumenter->probe, assertion))
      continue;
    Test test = probe_test(&instrumenter->probe, assertion);
    Operand applies = emit_and(emitter, due, test.applies);
    text_format(&emitter->code, "  call void @%scheck(i32 %u, i1 %s, i1 %s)\n", emitter->prefix,
                instrumenter->first_number + index, applies.name, test.holds.name);
    instrumenter->placements.placed[index] = true;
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
      check_all(instrumenter, indices,
                leaves(&instrumenter->probe.expander.emitter, terminator, loop));
  }
}

static void count_iterations(Instrumenter *instrumenter, const IrLoop *loop) {
  Emitter *emitter = &instrumenter->probe.expander.emitter;
  Operand counter = probe_counter(emitter, loop);
  Operand next = emit_binary(emitter, "add", counter, operand_integer(emitter, counter.width, 1));
  const IrValue *first = added_text_place(loop->header->instructions.items[0]);
  ir_insert_before(instrumenter->edits, first, counter_phi(emitter, loop, counter.name, next.name));
  if (instrumenter->agenda.is_parallel[loop->index])
    ir_insert_before(instrumenter->edits, first, parallel_begin_iteration(emitter, loop));
}

static void flush(Instrumenter *instrumenter) {
  Text *code = &instrumenter->probe.expander.emitter.code;
  const IrValue *place = added_text_place(instrumenter->probe.place);
  if (place == place->block->instructions.items[0])
    text_slice(&instrumenter->openings[place->block->index], text_contents(code));
  else if (code->length)
    ir_insert_before(instrumenter->edits, place, (Slice){code->bytes, code->length - 1});
  code->length = 0;
}

/* Poison passes through memory where the analysis has followed a value through it. */
static void define(Instrumenter *instrumenter, const IrValue *value) {
  Shadows *shadows = &instrumenter->probe.shadows;
  if (!(value->flags & IR_SPECULATIVE))
    shadow_define(shadows, value->flags & IR_ADDED ? value : ir_source_value(value));
  if (ir_replacement(value) != value && !(value->flags & IR_ADDED))
    shadows->of[value->index] = emit_or(shadows->emitter, shadow_of(shadows, value),
                                        shadow_of(shadows, ir_replacement(value)));
  added_follow(&instrumenter->probe.added, value);
}

static void follow(Instrumenter *instrumenter, const IrValue *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    define(instrumenter, values[i]);
  for (uint32_t i = 0; i < count; i++) {
    instrumenter->probe.latest = values[i];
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
  instrumenter->probe.expander.block = block;
  instrumenter->probe.place = instructions[next];
  if (!block->dominator)
    follow(instrumenter, function->values.items, function->argument_count);
  if (block->loop && block->loop->header == block)
    count_iterations(instrumenter, block->loop);
  follow(instrumenter, instructions, block->phi_count);
  check_all(instrumenter, instrumenter->agenda.entered[block->index], operand_truth(true));
  for (; next + 1 < block->instructions.count && !must_precede_return(instructions[next]); next++) {
    flush(instrumenter);
    instrumenter->probe.place = instructions[next + 1];
    follow(instrumenter, instructions + next, 1);
  }
  check_exits(instrumenter, ir_terminator(block));
  flush(instrumenter);
}

static void finish_block(Instrumenter *instrumenter, const IrBlock *block) {
  Text opening = instrumenter->openings[block->index];
  for (uint32_t i = 0; i < block->phi_count; i++)
    shadow_join(&instrumenter->probe.shadows, block->instructions.items[i]);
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
  Emitter *emitter = &instrumenter->probe.expander.emitter;
  Arena *scratch = emitter->arena;
  IrBlocks blocks = function->reverse_postorder;
  emitter->code = (Text){.arena = scratch};
  emitter->serial = 0;
  instrumenter->probe.expander.done = instrumenter->probe.expander.binomials = (Map){0};
  instrumenter->agenda = agenda_of(scratch, instrumenter->assertions);
  instrumenter->probe.shadows = (Shadows){emitter, instrumenter->edits,
                                          ARENA_ARRAY(scratch, Operand, function->values.count)};
  instrumenter->probe.added = added_open(emitter, function);
  instrumenter->openings = ARENA_ARRAY(scratch, Text, function->blocks.count);
  for (uint32_t b = 0; b < blocks.count; b++) {
    instrumenter->openings[blocks.items[b]->index].arena = scratch;
    instrument_block(instrumenter, blocks.items[b]);
  }
  for (uint32_t b = 0; b < blocks.count; b++)
    finish_block(instrumenter, blocks.items[b]);
  arena_release(scratch, (ArenaMark){0});
}

Placements instrumenter_add(Instrumenter *instrumenter, const Assertions *assertions) {
  instrumenter->assertions = assertions;
  instrumenter->probe.ctx = assertions->ctx;
  instrumenter->placements =
      (Placements){ARENA_ARRAY(instrumenter->arena, bool, assertions->list.count), false};
  if (assertions->list.count && !has_funclets(assertions->function))
    instrument_function(instrumenter, assertions->function);
  instrumenter->first_number += assertions->list.count;
  return instrumenter->placements;
}

void instrumenter_write(Instrumenter *instrumenter, Text *text) {
  ir_write(text, instrumenter->edits);
  text_slice(text, text_contents(&instrumenter->probe.expander.helpers));
}
