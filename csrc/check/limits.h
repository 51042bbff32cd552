/* The checker's own numbers. They steer where its effort goes, and none of them hides a claim: the
 * result of a check says how many claims were tested, and in how many runs. */
#ifndef SCEV_CHECK_LIMITS_H
#define SCEV_CHECK_LIMITS_H

/* Inputs. */
enum {
  CHECK_BUFFER_REACH = 4096,  /* the bytes on each side of a pointer argument */
  CHECK_LARGEST_VSCALE = 16,  /* of a function that states none */
  CHECK_FIRST_SAMPLES = 48,   /* come before an enumeration, which the budget may cut short */
  CHECK_RUNS_BEFORE_HOPE = 6, /* whole ones in a row, after which the next is expected to be one */
  CHECK_WRITING_CALLS_EVERY = 4, /* declared functions write memory in one of this many runs */
  CHECK_LONGEST_STRING = 32,     /* the bytes that a declared function reads through one pointer */
  /* The values that are tried in place of poison, besides the ends of its range. */
  CHECK_FIRST_STAND_INS = 256,
  CHECK_LATER_STAND_INS = 2
};

/* What work costs, in the steps of a budget. */
enum {
  CHECK_STEPS_TO_START = 40,   /* setting a run up */
  CHECK_UNJUDGED_DISCOUNT = 4, /* a step that tests nothing is this much cheaper */
  CHECK_NODES_PER_STEP = 8,    /* evaluating claims */
  CHECK_WORK_OF_ONE_TREE =
      1000, /* a larger tree is mostly shared parts, which are evaluated once */
  CHECK_SHRINKING_BUDGET = 4000000
};

#endif
