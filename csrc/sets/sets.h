/* Sets of integer points and piecewise quasi-affine forms, by isl.
 *
 * Every variable is a named parameter of isl, so that operands need no common space: isl aligns
 * them by name. This layer adds the operations that speak of a variable by its name. As in isl, a
 * null operand gives a null result, and `__isl_take` marks an operand that is consumed. */
#ifndef SCEV_SETS_SETS_H
#define SCEV_SETS_SETS_H

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ctx.h>
#include <isl/id.h>
#include <isl/mat.h>
#include <isl/point.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

#include <stdbool.h>
#include <stdint.h>

/* A context that reports errors by its results alone, and prints nothing. */
__isl_give isl_ctx *sets_open(void);

__isl_give isl_val *sets_integer(isl_ctx *context, int64_t value);
__isl_give isl_pw_aff *sets_variable(isl_ctx *context, const char *name);
__isl_give isl_pw_aff *sets_constant(isl_ctx *context, const char *digits);

/* The value of a form that is one integer everywhere, or else NaN. */
__isl_give isl_val *sets_constant_value(__isl_take isl_pw_aff *form);

__isl_give isl_pw_aff *sets_floor_divide(__isl_take isl_pw_aff *form, __isl_take isl_pw_aff *by);
__isl_give isl_pw_aff *sets_modulo(__isl_take isl_pw_aff *form, __isl_take isl_pw_aff *by);
__isl_give isl_pw_aff *sets_select(__isl_take isl_set *set, __isl_take isl_pw_aff *inside,
                                   __isl_take isl_pw_aff *outside);

/* One conjunction that holds the set. */
__isl_give isl_set *sets_hull(__isl_take isl_set *set);

/* The points for which some value of the variable is in the set. */
__isl_give isl_set *sets_without(__isl_take isl_set *set, const char *name);

/* Where a comparison holds, given isl's functions for it on forms of one piece and of several. */
typedef isl_set *SetsPlainTest(isl_aff *, isl_aff *);
typedef isl_set *SetsPiecewiseTest(isl_pw_aff *, isl_pw_aff *);
__isl_give isl_set *sets_compare(__isl_take isl_pw_aff *left, __isl_take isl_pw_aff *right,
                                 SetsPlainTest *plain, SetsPiecewiseTest *piecewise);

/* The result may have a conjunction without a point. */
__isl_give isl_set *sets_intersect(__isl_take isl_set *first, __isl_take isl_set *second);

/* The same set, in a space that has the variable. */
__isl_give isl_set *sets_with_variable(__isl_take isl_set *set, const char *name);

/* Bounds are the rows of a matrix, with a column for the constant and one for each variable of a
 * set. isl simplifies a set after each change, so it gets them all at once. */
__isl_give isl_mat *sets_add_bound(__isl_take isl_mat *bounds, int row, int position,
                                   __isl_take isl_val *bound, bool is_upper);
__isl_give isl_set *sets_within_bounds(__isl_take isl_set *set, __isl_take isl_mat *bounds);

/* The least or greatest value of a variable in the set. It is infinite where there is no bound, and
 * NaN for the empty set. */
__isl_give isl_val *sets_extreme_value(__isl_take isl_set *set, const char *name, bool greatest);

/* A point of the set, whose coordinates are in the order of the set's variables. */
__isl_give isl_point *sets_sample(__isl_take isl_set *set);

/* The set as a union of conjunctions, which may overlap. Each quantified variable is a floor. */
__isl_give isl_basic_set_list *sets_pieces(__isl_take isl_set *set);

#endif
