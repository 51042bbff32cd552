/* Tests of a counter's signed quotient. */
#ifndef SCEV_SOLVE_COUNT_QUOTIENT_H
#define SCEV_SOLVE_COUNT_QUOTIENT_H

#include "solve/count/exit_limit.h"

ExitLimit count_by_dividend(const Solver *solver, const Test *test);

#endif
