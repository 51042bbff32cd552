/* Each allocation fails in turn: nothing leaks, and a module that was read goes on working. */
#include <stdio.h>

#include "support/modules.h"

typedef struct Work {
  Slice text;
  IrModule module;
  IrMachine machine;
  Arena arena;
  uint64_t hash; /* of all that was printed and written */
} Work;

static Slice read_sample(Arena *arena, const char *path) {
  enum { ROOM = 1 << 16 };
  char *bytes = arena_zeroed(arena, ROOM);
  FILE *file = fopen(path, "rb");
  CHECK_THAT(file, "%s cannot be opened", path);
  Slice text = {bytes, fread(bytes, 1, ROOM - 1, file)};
  CHECK(fclose(file) == 0);
  return text;
}

static void read_module(Arena *arena, void *data) {
  Work *work = data;
  work->module = (IrModule){.arena.host = arena->host, .scratch.host = arena->host};
  CHECK(ir_read(&work->module, slice_of("sample"), work->text));
}

static void use_function(Work *work, Text *text, IrEdits *edits, const IrFunction *function) {
  IrDatum *arguments = ARENA_ARRAY(&work->arena, IrDatum, function->argument_count);
  for (uint32_t i = function->argument_count; i < function->values.count; i++) {
    const IrValue *instruction = function->values.items[i];
    ir_print_instruction(text, function, instruction);
    text_unsigned(text, ir_users(instruction).count +
                            ir_text_place(&work->module, instruction->start).line);
    ir_drop_metadata(edits, instruction);
  }
  for (uint32_t i = 0; i < function->argument_count; i++)
    arguments[i].state = IR_IS_UNKNOWN;
  ir_machine_reset(&work->machine, &(IrSettings){.steps = 100});
  text_string(text, ir_run(&work->machine, function, arguments).reason);
}

static void use_module(Arena *arena, void *data) {
  Work *work = data;
  work->arena.host = arena->host;
  Text text = {.arena = &work->arena};
  IrEdits *edits = ir_edits_new(&work->arena, &work->module);
  for (uint32_t i = 0; i < work->module.functions.count; i++)
    use_function(work, &text, edits, work->module.functions.items[i]);
  ir_write(&text, edits);
  work->hash = hash_bytes(text.bytes, text.length);
}

/* Whether the allocation was reached. */
static bool fail_at(Arena *arena, Work *work, size_t allocation) {
  TestHost *host = test_host(arena);
  size_t live = host->live_bytes;
  host->failing_allocation = allocation ? host->allocations + allocation : 0;
  bool read = test_try(arena, read_module, work);
  ir_machine_open(&work->machine, &work->module);
  bool used = read && test_try(arena, use_module, work);
  host->failing_allocation = 0;
  CHECK(used || host->failure == FAILURE_MEMORY);
  if (read && !used)
    use_module(arena, work);
  ir_machine_close(&work->machine);
  ir_close(&work->module);
  arena_close(&work->arena);
  CHECK(host->live_bytes == live);
  return !used;
}

static void failing_allocations(Arena *arena) {
  static const char *const SAMPLES[] = {"spec/ir/samples/instructions.ll",
                                        "spec/ir/samples/module.ll", "spec/ir/samples/old.ll",
                                        "spec/ir/samples/debug.ll"};
  for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
    Work work = {.text = read_sample(arena, SAMPLES[i])};
    fail_at(arena, &work, 0);
    uint64_t expected = work.hash;
    size_t allocation = 1;
    for (; fail_at(arena, &work, allocation); allocation++)
      CHECK(work.hash == expected);
    CHECK(allocation > 5);
  }
}

static void interruption(Arena *arena) {
  Text text = {.arena = arena};
  for (int i = 0; i < 2 * HOST_POLL_INTERVAL; i++)
    text_format(&text, "@g%d = global i8 0\n", i);
  Work work = {.text = slice_of(test_string(&text))};
  test_host(arena)->stop = true;
  CHECK(!test_try(arena, read_module, &work) && test_host(arena)->failure == FAILURE_INTERRUPTED);
  ir_close(&work.module);
}

const Spec SPECS[] = {{"running out of memory leaks and breaks nothing", failing_allocations},
                      {"the host can stop the reader", interruption},
                      {0}};
