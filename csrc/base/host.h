/* The services of the embedding program: memory, errors and interruption. */
#ifndef SCEV_BASE_HOST_H
#define SCEV_BASE_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* For the few helpers that a compiler leaves as calls once its budget for the whole is spent. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define OUT_OF_LINE __attribute__((noinline))
/* The code around such a call is moved out of the way and kept small, so no path may be sure to
 * make one. */
#define SELDOM_CALLED __attribute__((cold, noinline))

typedef enum Failure {
  FAILURE_MEMORY,
  FAILURE_INTERRUPTED,
  FAILURE_LIMIT,   /* the input is past a stated limit */
  FAILURE_INTERNAL /* a broken invariant of ours */
} Failure;

typedef struct Host Host;
struct Host {
  /* Has the contract of lua_Alloc. */
  void *(*reallocate)(void *allocator, void *block, size_t old_size, size_t new_size);
  void *allocator;
  /* Must not return. */
  void (*raise)(Host *host, Failure failure, const char *message);
  /* Asked now and then during long work. May be null. */
  bool (*should_stop)(Host *host);
  void *state;
  /* Bytes obtained and not freed since the host last cleared this field, for its collector's
   * pacing. */
  size_t growth;
  uint32_t work_since_poll;
};

enum { HOST_POLL_INTERVAL = 1 << 14 };

_Noreturn void host_fail(Host *host, Failure failure, const char *message);
void *host_allocate(Host *host, size_t size);
void host_free(Host *host, void *block, size_t size);
SELDOM_CALLED void host_poll_now(Host *host);

/* Call once for each small unit of work that the input can multiply. */
static inline void host_poll(Host *host) {
  if (++host->work_since_poll >= HOST_POLL_INTERVAL)
    host_poll_now(host);
}

/* An assertion that raises an error where `assert` would abort the host. */
static inline void host_require(Host *host, bool holds, const char *invariant) {
  if (!holds)
    host_fail(host, FAILURE_INTERNAL, invariant);
}

#endif
