/* Tests assertions while the interpreter runs. What it finds counts only if the run turns out to be
 * an execution without undefined behaviour. */
#ifndef SCEV_CHECK_JUDGE_H
#define SCEV_CHECK_JUDGE_H

#include "check/assertion.h"
#include "check/run/course.h"
#include "expr/evaluate.h"

typedef struct Breach {
  uint32_t assertion;
  Slice why; /* in the course's arena */
} Breach;

typedef struct Judge {
  Evaluator evaluator;
  const Assertions *assertions;
  Agenda agenda;
  Course *course;
  bool *tested;   /* by assertion: whether any run has put it to the test */
  bool *breached; /* whether this one has refuted it */
  VECTOR(Breach) breaches;
  Indices newly_tested; /* by this run */
  const Assertion *on_trial;
  uint64_t work;       /* the nodes that this run has evaluated */
  const IrBlock *exit; /* by which the loop on trial is left; null if the run ends inside it */
  /* Of the values that are read in place of poison; see stand_in.h. */
  bool stands_in;       /* whether the present expression may read them */
  uint32_t round;       /* which ones it reads */
  const Expr *replaced; /* the last symbol for which the present test has read one, or null */
  uint32_t *rounds;     /* by assertion: how many it has had */
  /* While a wrap predicate is evaluated: a loop, and the iteration to take as its last. */
  const IrLoop *pinned;
  uint64_t last;
} Judge;

/* Tables go into the assertions' arena. The scratch arena is released after each test. */
void judge_open(Judge *judge, const Assertions *assertions, Course *course, Arena *scratch);
void judge_restart(Judge *judge);
/* Takes back what the present run has shown. */
void judge_retract(Judge *judge);

/* Before the course takes the edge. The guards of `from` are tested now: what they read is still
 * as it was when the block began. */
void judge_edge(Judge *judge, const IrBlock *from, const IrBlock *to);
void judge_instruction(Judge *judge, const IrValue *instruction);
/* At the end of a run, which may be inside loops. */
void judge_end(Judge *judge);

#endif
