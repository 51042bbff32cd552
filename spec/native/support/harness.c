/* With `--list`, prints the specs' names. Otherwise runs the named spec, or all of them. */
#include "harness.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

_Noreturn void spec_fail(const char *file, int line, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s:%d: ", file, line);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  fflush(stdout);
  _Exit(EXIT_FAILURE); /* past the leak checker, which would bury the message */
}

static void *reallocate(void *allocator, void *block, size_t old_size, size_t new_size) {
  TestHost *host = allocator;
  if (new_size && ++host->allocations == host->failing_allocation)
    return NULL;
  host->live_bytes += new_size - (block ? old_size : 0);
  if (host->live_bytes > host->peak_bytes)
    host->peak_bytes = host->live_bytes;
  if (new_size)
    return realloc(block, new_size);
  free(block);
  return NULL;
}

static void raise_failure(Host *host, Failure failure, const char *message) {
  TestHost *test = host->state;
  CHECK_THAT(test->catcher, "raised: %s", message);
  test->failure = failure;
  test->message = message;
  longjmp(*test->catcher, 1);
}

static bool should_stop(Host *host) {
  return ((TestHost *)host->state)->stop;
}

bool test_try(Arena *arena, void (*action)(Arena *arena, void *data), void *data) {
  TestHost *host = test_host(arena);
  jmp_buf catcher, *outer = host->catcher;
  host->catcher = &catcher;
  if (setjmp(catcher)) {
    host->catcher = outer;
    return false;
  }
  action(arena, data);
  host->catcher = outer;
  return true;
}

uint64_t test_random(uint64_t *state) {
  ++*state;
  return hash_mix(hash_mix(hash_mix(0, *state), 0), 0);
}

const char *test_string(Text *text) {
  *text_reserve(text, 1) = '\0';
  return text->bytes;
}

static void run(const Spec *spec) {
  TestHost test = {.host = {.reallocate = reallocate,
                            .allocator = &test,
                            .raise = raise_failure,
                            .should_stop = should_stop,
                            .state = &test}};
  Arena arena = {.host = &test.host};
  spec->run(&arena);
  arena_close(&arena);
  CHECK_THAT(!test.live_bytes, "%s: %zu bytes were not freed", spec->name, test.live_bytes);
}

int main(int count, char **arguments) {
  const char *chosen = count > 1 ? arguments[1] : NULL;
  bool listing = chosen && strcmp(chosen, "--list") == 0, found = false;
  for (const Spec *spec = SPECS; spec->name; spec++) {
    if (listing)
      puts(spec->name);
    else if (!chosen || strcmp(chosen, spec->name) == 0)
      run(spec);
    else
      continue;
    found = true;
  }
  CHECK_THAT(found, "there is no such spec");
  return EXIT_SUCCESS;
}
