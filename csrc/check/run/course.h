/* Where a run is in its loops, and whether it may count as an execution from here on.
 *
 * A run refutes something only if undefined behaviour cannot follow. So it must end, or come back
 * to a state that it was in, or reach a call that is free never to return. */
#ifndef SCEV_CHECK_COURSE_H
#define SCEV_CHECK_COURSE_H

#include "check/run/aliasing.h"
#include "check/run/inputs.h"
#include "check/run/outside.h"

typedef struct LoopCourse {
  bool entered;
  uint64_t iteration; /* the backedges taken since it was last entered */
  uint64_t began;     /* the time at which this iteration did */
  uint64_t writes;    /* to memory, before it */
  /* The state at the start of the last iteration whose number was a power of two. */
  IrDatum *phis;
  uint64_t writes_at_snapshot;
} LoopCourse;

typedef struct Course {
  Arena *arena; /* for one run */
  IrMachine *machine;
  const IrFunction *function;
  uint8_t *roles; /* by instruction */
  LoopCourse *loops;
  uint64_t *visits; /* by block: the time of the latest */
  uint64_t time;    /* the blocks entered, over all runs */
  uint64_t writes;
  uint64_t ways_out;       /* the calls so far that need not have returned */
  const IrBlock *block;    /* the present one */
  const IrLoop *circling;  /* the loop that was found to repeat a state */
  const IrValue *trespass; /* the access that has broken the type-based tags */
  /* In a function with added values: the first load or call that differed from what has replaced
   * it. From there on, the run is none of the user's function. */
  const IrValue *divergence;
  Aliasing aliasing;
  Outside outside;
} Course;

/* Tables go into `lasting`. */
void course_open(Course *course, Arena *lasting, Arena *arena, IrMachine *machine,
                 const IrFunction *function);
/* Runs the function for at most `steps` instructions. The outcome also tells of the undefined
 * behaviour that the interpreter does not see. The observer passes its events to the next two. */
IrRun course_run(Course *course, const Input *input, uint64_t steps, IrObserver observer);
/* These are false where the run is to stop: a loop is circling, or a tag is broken. */
bool course_take_edge(Course *course, const IrBlock *from, const IrBlock *to);
bool course_pass(Course *course, const IrValue *instruction);

/* Whether the instruction has a value, and what has replaced it has another or is poison. */
bool course_diverges_at(const Course *course, const IrValue *instruction);

#endif
