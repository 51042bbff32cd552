/* The target of libFuzzer: reads its input, and passes what is accepted through every stage. */
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/analysis.h"
#include "gvn/gvn.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* All that must be closed, however a trial ends. */
typedef struct Trial {
  Host host;
  jmp_buf on_limit;
  Arena arena, scratch;
  IrModule module, rewritten;
  IrMachine machine;
  Analysis analysis;
  uint64_t choices;
} Trial;

static void *reallocate(void *allocator, void *block, size_t old_size, size_t new_size) {
  (void)allocator;
  (void)old_size;
  if (new_size)
    return realloc(block, new_size);
  free(block);
  return NULL;
}

static _Noreturn void fail(const char *what, Slice detail) {
  (void)fprintf(stderr, "%s\n%.*s\n", what, (int)detail.length, detail.bytes);
  abort();
}

static void raise_failure(Host *host, Failure failure, const char *message) {
  if (failure == FAILURE_INTERNAL)
    fail("a broken invariant:", slice_of(message));
  longjmp(((Trial *)host)->on_limit, 1);
}

static uint64_t choose(Trial *trial, uint64_t count) {
  trial->choices = hash_mix(trial->choices, 1);
  return trial->choices % count;
}

static void ask_questions(Trial *trial, const IrFunction *function) {
  Text text = {.arena = &trial->arena};
  for (uint32_t i = function->argument_count; i < function->values.count; i++) {
    const IrValue *instruction = function->values.items[i];
    text.length = 0;
    ir_print_instruction(&text, function, instruction);
    ir_source_place(instruction);
    ir_users(instruction);
    if (instruction->name.length && ir_find_value(function, instruction->name) != instruction)
      fail("a value is not found by its name:", instruction->name);
    if (instruction->opcode == IR_LOAD)
      ir_constant_load(function->module, instruction->operands[0], choose(trial, 16),
                       instruction->type);
  }
  IrDebugRecords records = ir_debug_records(&trial->arena, function);
  for (uint32_t i = 0; i < records.count; i++)
    for (uint32_t k = 0; k < records.items[i].node->count; k++)
      ir_metadata_operand(function->module, records.items[i].node, k);
  for (uint32_t i = 0; i < function->loops.count; i++)
    ir_loop_source_place(function->loops.items[i]);
}

static void run(Trial *trial, const IrFunction *function) {
  IrMachine *machine = &trial->machine;
  ir_machine_reset(machine, &(IrSettings){.seed = trial->choices,
                                          .steps = 500,
                                          .invent_calls = true,
                                          .invent_pointers = true});
  IrDatum *arguments = ARENA_ARRAY(&trial->arena, IrDatum, function->argument_count);
  for (uint32_t i = 0; i < function->argument_count; i++) {
    const IrType *type = function->signature->fields[i];
    arguments[i].state = IR_IS_UNKNOWN;
    if (ir_is_pointer(type))
      arguments[i] = ir_machine_buffer(machine, type, 256, NULL);
    else if (ir_is_integer(type) && type->width <= INT_WIDTH_LIMIT)
      arguments[i] =
          ir_definite(int_from_signed(&trial->arena, type->width, (int64_t)choose(trial, 12) - 2));
  }
  ir_run(machine, function, arguments);
}

static Slice report(Trial *trial, bool extended) {
  Text text = {.arena = &trial->arena};
  analysis_enter(&trial->analysis);
  analysis_report(&trial->analysis, &text, (ReportOptions){.extended = extended});
  return text_contents(&text);
}

static Limits choose_limits(Trial *trial) {
  Limits limits = limits_standard();
  if (choose(trial, 4))
    return limits;
  limits.max_arith_depth = (uint32_t)choose(trial, 4);
  limits.max_cast_depth = (uint32_t)choose(trial, 4);
  limits.max_value_size = (uint32_t)choose(trial, 32);
  limits.max_guards = (uint32_t)choose(trial, 4);
  return limits;
}

static void analyse(Trial *trial, const IrFunction *function) {
  Limits limits = choose_limits(trial);
  analysis_close(&trial->analysis);
  analysis_open(&trial->analysis, &trial->host, function, &limits);
  bool extended = choose(trial, 2);
  Slice first = report(trial, extended);
  if (choose(trial, 2))
    return;
  report(trial, !extended);
  analysis_enter_explained(&trial->analysis);
  Slice second = report(trial, extended);
  if (!slice_equal(first, second)) {
    (void)fwrite(first.bytes, 1, first.length, stderr);
    fail("other questions changed that report to:", second);
  }
}

static void edit(Trial *trial, IrEdits *edits, const IrValue *instruction) {
  switch (choose(trial, 8)) {
  case 0: ir_drop_flags(edits, instruction, IR_OPTIONAL_FLAGS); break;
  case 1: ir_drop_metadata(edits, instruction); break;
  case 2: ir_drop_result_attributes(edits, instruction); break;
  case 3: ir_insert_before(edits, instruction, slice_of("  ; before")); break;
  case 4:
    if (!ir_is_terminator(instruction))
      ir_delete(edits, instruction);
    break;
  default: break;
  }
}

static void write_back(Trial *trial) {
  IrModule *module = &trial->module;
  IrEdits *edits = ir_edits_new(&trial->arena, module);
  for (uint32_t i = 0; i < module->functions.count; i++) {
    const IrFunction *function = module->functions.items[i];
    GvnOptions options = {.check = true, .effort = GVN_DEFAULT_EFFORT};
    if (choose(trial, 3))
      gvn_rewrite(gvn_solve(&trial->arena, &trial->scratch, function, options), edits);
    else
      for (uint32_t j = function->argument_count; j < function->values.count; j++)
        edit(trial, edits, function->values.items[j]);
  }
  if (choose(trial, 2))
    ir_allow_side_effects(edits);
  Text text = {.arena = &trial->arena};
  ir_write(&text, edits);
  *text_reserve(&text, 1) = 0;
  if (!ir_read(&trial->rewritten, slice_of("rewritten"), text_contents(&text))) {
    (void)fwrite(text.bytes, 1, text.length, stderr);
    fail("what was written cannot be read:", trial->rewritten.error);
  }
}

static void run_stages(Trial *trial, Slice text) {
  if (setjmp(trial->on_limit) || !ir_read(&trial->module, slice_of("input"), text))
    return;
  ir_machine_open(&trial->machine, &trial->module);
  for (uint32_t i = 0; i < trial->module.functions.count; i++) {
    const IrFunction *function = trial->module.functions.items[i];
    ask_questions(trial, function);
    run(trial, function);
    analyse(trial, function);
  }
  write_back(trial);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  Trial trial = {.host = {.reallocate = reallocate, .raise = raise_failure},
                 .choices = hash_bytes(bytes, size)};
  trial.arena.host = trial.scratch.host = &trial.host;
  trial.module = trial.rewritten = (IrModule){.arena = trial.arena, .scratch = trial.arena};
  char *text = memcpy(calloc(size + 1, 1), bytes, size);
  run_stages(&trial, (Slice){text, size});
  analysis_close(&trial.analysis);
  ir_machine_close(&trial.machine);
  ir_close(&trial.rewritten);
  ir_close(&trial.module);
  arena_close(&trial.arena);
  arena_close(&trial.scratch);
  free(text);
  return 0;
}
