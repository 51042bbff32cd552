/* Tests assertions while the interpreter runs. The caller has made sure that the run is an
 * execution without undefined behaviour. */
#ifndef SCEV_CHECK_JUDGE_H
#define SCEV_CHECK_JUDGE_H

#include "check/assertion.h"
#include "check/course.h"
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
  uint64_t work; /* the nodes that this run has evaluated */
  /* While a wrap predicate is evaluated: a loop, and the iteration to take as its last. */
  const IrLoop *pinned;
  uint64_t last;
} Judge;

/* Tables go into the assertions' arena. The scratch arena is released after each test. */
void judge_open(Judge *judge, const Assertions *assertions, Course *course, Arena *scratch);
void judge_restart(Judge *judge);

/* Before the course takes the edge. The guards of `from` are tested now: what they read is still
 * as it was when the block began. */
void judge_edge(Judge *judge, const IrBlock *from, const IrBlock *to);
void judge_instruction(Judge *judge, const IrValue *instruction);
/* At the end of a run, which may be inside loops. */
void judge_end(Judge *judge);

#endif
