/* Looks for inputs on which assertions are false. */
#ifndef SCEV_CHECK_SEARCH_H
#define SCEV_CHECK_SEARCH_H

#include "check/assertion.h"
#include "check/run/inputs.h"

typedef struct SearchLimits {
  uint64_t inputs; /* all are tried where there are no more than this */
  uint64_t steps;  /* of one run */
  uint64_t budget; /* of steps, for all runs together */
  uint64_t seed;
} SearchLimits;

/* The smallest that was found. */
typedef struct Counterexample {
  Input input;
  double size;
  Slice why;
  uint64_t last_call; /* of those that need not return, the one that does not; or 0 */
} Counterexample;

/* Runs that ended in the same way, and so refute nothing. */
typedef struct Loss {
  IrOutcome outcome;
  const char *reason;
  const IrValue *instruction; /* of the first of them; may be null */
  uint64_t runs;
} Loss;

typedef struct Verdict {
  uint64_t runs, judged;
  bool all_inputs; /* every combination of its integer arguments was tried */
  bool open;       /* its runs depend on more than those */
  /* By assertion. */
  const bool *tested;
  Counterexample **counterexamples; /* null where there is none */
  VECTOR(Loss) losses;
} Verdict;

/* The memory of a search. Zeroed, it is safe to close. */
typedef struct Laboratory {
  IrMachine machine;
  Arena input, run, test;
} Laboratory;

/* Closes it first. */
void laboratory_open(Laboratory *laboratory, Host *host, IrModule *module);
void laboratory_close(Laboratory *laboratory);

/* The laboratory is opened anew, and left open. The verdict is in the assertions' arena. */
Verdict search_counterexamples(Laboratory *laboratory, const Assertions *assertions,
                               const SearchLimits *limits);

#endif
