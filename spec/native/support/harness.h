/* Specs in C. Each file of spec/native is a program that links against the library without its
 * binding, defines `SPECS`, and is found by spec/native_spec.lua. */
#ifndef SCEV_SPEC_HARNESS_H
#define SCEV_SPEC_HARNESS_H

#include <setjmp.h>

#include "base/base.h"

typedef struct Spec {
  const char *name;
  /* The arena's host is a `TestHost`. Memory that is still held after it closes fails the spec. */
  void (*run)(Arena *arena);
} Spec;

/* Ends with `{0}`. */
extern const Spec SPECS[];

_Noreturn void spec_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Ends the spec unless the condition holds. The second takes a message, as printf does. */
#define CHECK(condition) CHECK_THAT(condition, "%s", #condition)
#define CHECK_THAT(condition, ...)                                                                 \
  ((condition) ? (void)0 : spec_fail(__FILE__, __LINE__, __VA_ARGS__))

typedef struct TestHost {
  Host host;
  size_t live_bytes, peak_bytes, allocations;
  size_t failing_allocation; /* the value of `allocations` at which one is refused; 0 for none */
  bool stop;                 /* the answer to `should_stop` */
  Failure failure;           /* what was last raised */
  const char *message;
  jmp_buf *catcher;
} TestHost;

static inline TestHost *test_host(const Arena *arena) {
  return arena->host->state;
}

/* Whether the action ended without raising. Outside this call, a raise fails the spec. */
bool test_try(Arena *arena, void (*action)(Arena *arena, void *data), void *data);

/* The next of a repeatable sequence; any value is a good first `state`. */
uint64_t test_random(uint64_t *state);

/* The text so far, as a C string. */
const char *test_string(Text *text);

#endif
