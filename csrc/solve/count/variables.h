/* The counting methods for variables with linear updates, carries or phases. */
#ifndef SCEV_SOLVE_COUNT_VARIABLES_H
#define SCEV_SOLVE_COUNT_VARIABLES_H

#include "solve/count/exit_limit.h"

ExitLimit count_linear(const Solver *solver, const Test *test);
ExitLimit count_outgrown(const Solver *solver, const Test *test);
ExitLimit count_carried(const Solver *solver, const Test *test);
ExitLimit count_inductive(const Solver *solver, const Test *test);
/* It takes a whole condition. */
ExitLimit count_phased(const Solver *solver, const Expr *stay);

#endif
