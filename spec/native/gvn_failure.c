/* Each allocation fails in turn, and the host interrupts: nothing leaks, and the module can be
 * numbered again with the same result. */
#include "gvn/gvn.h"
#include "support/modules.h"

enum { LOOPS = 150 };

typedef struct Work {
  IrModule *module;
  Arena arena, scratch;
  uint64_t hash;
} Work;

/* Loops in a row; in the text, `#` is a loop's number. */
static const char *sample(Arena *arena) {
  static const char LOOP[] = "br label %before#\nbefore#: br label %loop#\n"
                             "loop#: %i# = phi i32 [ 0, %before# ], [ %next#, %loop# ]\n"
                             "%step# = add i32 #, 1\nstore i32 %step#, ptr %p\n"
                             "%read# = load i32, ptr %p\n%next# = add i32 %i#, %read#\n"
                             "%again# = icmp ult i32 %next#, %n\n"
                             "br i1 %again#, label %loop#, label %after#\nafter#:\n";
  Text text = {.arena = arena};
  text_string(&text, "define void @f(ptr %p, i32 %n) {\n");
  for (unsigned number = 0; number < LOOPS; number++)
    for (const char *next = LOOP; *next; next++)
      *next == '#' ? text_unsigned(&text, number) : text_char(&text, *next);
  text_string(&text, "ret void }");
  return test_string(&text);
}

static void number(Arena *arena, void *data) {
  Work *work = data;
  work->arena.host = work->scratch.host = arena->host;
  GvnOptions options = {.check = true, .record_steps = true, .effort = GVN_DEFAULT_EFFORT};
  Gvn *gvn = gvn_solve(&work->arena, &work->scratch, work->module->functions.items[0], options);
  CHECK(gvn_counts(gvn).redundant == 2 * LOOPS);
  Text text = {.arena = &work->arena};
  IrValues values = gvn_values(gvn);
  for (uint32_t i = 0; i < values.count; i++)
    text_slice(&text, gvn_report(gvn, values.items[i]).expression);
  IrEdits *edits = ir_edits_new(&work->arena, work->module);
  gvn_rewrite(gvn, edits);
  ir_write(&text, edits);
  work->hash = hash_bytes(text.bytes, text.length);
}

static bool try_numbering(Arena *arena, Work *work) {
  bool finished = test_try(arena, number, work);
  arena_close(&work->arena);
  arena_close(&work->scratch);
  return finished;
}

static void failing_allocations(Arena *arena) {
  TestHost *host = test_host(arena);
  const char *text = sample(arena);
  uint64_t expected = 0;
  size_t allocation = 1;
  for (bool finished = false; !finished; allocation++) {
    Work work = {.module = test_module(arena, text)};
    host->failing_allocation = host->allocations + allocation;
    finished = try_numbering(arena, &work);
    host->failing_allocation = 0;
    CHECK(finished || (host->failure == FAILURE_MEMORY && try_numbering(arena, &work)));
    CHECK(!expected || work.hash == expected);
    expected = work.hash;
    ir_close(work.module);
  }
  CHECK(allocation > 3);
}

static void interruption(Arena *arena) {
  Work work = {.module = test_module(arena, sample(arena))};
  test_host(arena)->stop = true;
  arena->host->work_since_poll = HOST_POLL_INTERVAL - LOOPS;
  CHECK(!try_numbering(arena, &work) && test_host(arena)->failure == FAILURE_INTERRUPTED);
  test_host(arena)->stop = false;
  CHECK(try_numbering(arena, &work));
  ir_close(work.module);
}

const Spec SPECS[] = {{"survives each failing allocation", failing_allocations},
                      {"can be interrupted", interruption},
                      {0}};
