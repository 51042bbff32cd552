/* stopwatch LIMIT PROGRAM [ARGUMENT...]
 * Runs a program for at most LIMIT seconds, and then writes what it used to
 * standard error. `time` would round to hundredths of a second, which is more than a small file
 * takes. */
#define _DEFAULT_SOURCE
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double seconds(struct timeval time) {
  return (double)time.tv_sec + (double)time.tv_usec / 1e6;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static int fail(const char *what) {
  perror(what);
  return EXIT_FAILURE;
}

int main(int count, char **arguments) {
  if (count < 3) {
    fputs("usage: stopwatch LIMIT PROGRAM [ARGUMENT...]\n", stderr);
    return EXIT_FAILURE;
  }
  double start = now();
  pid_t child = fork();
  if (child == 0) {
    /* A limit on processor time would make the program's own clock count in ticks. */
    alarm((unsigned)strtoul(arguments[1], NULL, 10));
    execvp(arguments[2], arguments + 2);
    return fail(arguments[2]);
  }
  int status;
  struct rusage usage;
  if (child < 0 || wait4(child, &status, 0, &usage) < 0)
    return fail("stopwatch");
  int stopped = WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM;
  fprintf(stderr, "\nelapsed=%f seconds=%f megabytes=%f stopped=%d\n", now() - start,
          seconds(usage.ru_utime) + seconds(usage.ru_stime), (double)usage.ru_maxrss / 1024,
          stopped);
  return status == 0 || stopped ? EXIT_SUCCESS : EXIT_FAILURE;
}
