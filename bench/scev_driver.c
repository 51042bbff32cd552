/* scev_driver FILE...
 * Asks the library what llvm_driver.cpp asks of LLVM, and likewise prints nothing but its time. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "analysis/analysis.h"

static void *reallocate(void *allocator, void *block, size_t old_size, size_t new_size) {
  (void)allocator, (void)old_size;
  if (new_size)
    return realloc(block, new_size);
  free(block);
  return NULL;
}

static _Noreturn void give_up(Slice message) {
  fprintf(stderr, "scev_driver: %.*s\n", (int)message.length, message.bytes);
  exit(EXIT_FAILURE);
}

static void raise_failure(Host *host, Failure failure, const char *message) {
  (void)host, (void)failure;
  give_up(slice_of(message));
}

/* With a zero byte after it. */
static Slice contents(Arena *arena, const char *path) {
  FILE *file = fopen(path, "rb");
  Text text = {.arena = arena};
  while (file && !feof(file) && !ferror(file))
    text.length += fread(text_reserve(&text, BUFSIZ), 1, BUFSIZ, file);
  if (!file || ferror(file) || fclose(file))
    give_up(slice_of(path));
  *text_reserve(&text, 1) = 0;
  return text_contents(&text);
}

static void ask_about_value(Analysis *analysis, const IrValue *value) {
  Context *ctx = &analysis->ctx;
  const IrLoop *origin = value->block->loop;
  const Loop *loop = analysis_loop(analysis, origin);
  const Expr *e = analysis_expr(analysis, value);
  analysis_range(analysis, value, UNSIGNED);
  analysis_range(analysis, value, SIGNED);
  expr_bounds(ctx, expr_at_scope(ctx, e, loop));
  if (!loop)
    return;
  analysis_exit_value(analysis, value);
  for (const Loop *outer = loop->parent; outer; outer = outer->parent)
    expr_disposition(ctx, e, outer);
  for (uint32_t i = 0; i < origin->size; i++)
    expr_disposition(ctx, e, analysis_loop(analysis, origin->preorder[i]));
}

/* Entering counts every loop, with and without predicates. Returns the number of values. */
static size_t analyse_function(Host *host, const IrFunction *function) {
  Limits limits = limits_standard();
  Analysis analysis;
  size_t asked = 0;
  analysis_open(&analysis, host, function, &limits);
  analysis.extended = false;
  analysis_enter(&analysis);
  for (uint32_t i = function->argument_count; i < function->values.count; i++) {
    const IrValue *value = function->values.items[i];
    if (!analysis_models(value->type) || value->opcode == IR_ICMP || value->opcode == IR_FCMP)
      continue;
    analysis_enter(&analysis);
    if (value->block->reachable)
      ask_about_value(&analysis, value);
    asked++;
  }
  analysis_close(&analysis);
  return asked;
}

int main(int count, char **paths) {
  Host host = {.reallocate = reallocate, .raise = raise_failure};
  clock_t spent = 0;
  size_t values = 0;
  for (int i = 1; i < count; i++) {
    IrModule module = {.arena.host = &host, .scratch.host = &host};
    if (!ir_read(&module, slice_of(paths[i]), contents(&module.arena, paths[i])))
      give_up(module.error);
    clock_t start = clock();
    for (uint32_t j = 0; j < module.functions.count; j++)
      values += analyse_function(&host, module.functions.items[j]);
    spent += clock() - start;
    ir_close(&module);
  }
  fprintf(stderr, "analyse=%f values=%zu\n", (double)spent / CLOCKS_PER_SEC, values);
  return EXIT_SUCCESS;
}
