/* Checks of what the library says against a world's tables. Each ends the spec where it is false.
 */
#ifndef SCEV_SPEC_JUDGE_H
#define SCEV_SPEC_JUDGE_H

#include "world.h"

enum { MOST_RULES = 256 };

/* The rules that were at work in a case that could be checked. */
typedef struct Coverage {
  const Rule *rules[MOST_RULES];
  uint32_t count;
} Coverage;

void coverage_add(Coverage *coverage, const Rule *rule);
/* Adds the rules of a step and of all its premises. */
void coverage_add_all(Coverage *coverage, const Step *step);
/* Fails unless it holds each rule that the files of a glob define, if its name has the prefix. */
void coverage_require(const Coverage *coverage, const char *files, const char *prefix);

/* Starts a call as the host would, and records its steps. */
void judge_enter(World *world);
/* Judges each recorded fold as an equation, the innermost first. */
void judge_folds(World *world, Coverage *coverage);

/* That the flags of all sums and products in it hold wherever their operands have values, and that
 * every part lies within its ranges and is a multiple of what it is said to be. */
void judge_node(World *world, const char *what, const Expr *e);
/* That `result` has the expected value wherever there is one, and passes `judge_node`. Returns
 * whether there is any. */
bool judge_values(World *world, const char *what, const Expr *subject, const Cell *expected,
                  const Expr *result);
bool judge_equal(World *world, const char *what, const Expr *subject, const Expr *result);

bool is_multiple(World *world, Int value, Int divisor);

#endif
