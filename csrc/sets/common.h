/* The first conjunctions of an intersection of sets, found without multiplying it out. */
#ifndef SCEV_SETS_COMMON_H
#define SCEV_SETS_COMMON_H

#include "sets/sets.h"

/* At most so many conjunctions that have a point. isl's quota holds for each test of one, and
 * `is_cut` tells that there were too many products for an answer. */
__isl_give isl_set *sets_common_parts(__isl_take isl_set_list *factors, int most, bool *is_cut);

#endif
