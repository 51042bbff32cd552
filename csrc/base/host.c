#include "base/host.h"

_Noreturn void host_fail(Host *host, Failure failure, const char *message) {
  host->raise(host, failure, message);
  __builtin_unreachable();
}

void *host_allocate(Host *host, size_t size) {
  void *block = host->reallocate(host->allocator, NULL, 0, size);
  if (!block)
    host_fail(host, FAILURE_MEMORY, "not enough memory");
  host->growth += size;
  return block;
}

void host_free(Host *host, void *block, size_t size) {
  host->reallocate(host->allocator, block, size, 0);
  host->growth -= size < host->growth ? size : host->growth;
}

void host_poll_now(Host *host) {
  host->work_since_poll = 0;
  if (host->should_stop && host->should_stop(host))
    host_fail(host, FAILURE_INTERRUPTED, "interrupted");
}
