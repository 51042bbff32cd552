/* Reasoning under guards.
 *
 * Guards narrow the ranges of what they compare. Beyond that, values are read as true integers,
 * sums that cannot wrap as linear forms, and guards as inequalities between those; a comparison is
 * proved by a bounded search for inequalities that add up to it.
 *
 * A Knowledge speaks of one point, whose witnesses are its tested guards and those that it is
 * given. Any other conditional flag is dropped from each question and from each guard before it is
 * read, and any other division is made total. So an answer is also true of twins, and where the
 * expressions asked about are never evaluated. */
#ifndef SCEV_SOLVE_PROVE_H
#define SCEV_SOLVE_PROVE_H

#include "solve/facts.h"

typedef struct Knowledge Knowledge;

/* It lives in the context's scratch, and costs nothing until it is asked. An answer may be better
 * for earlier questions, so each call from the host makes its own. */
Knowledge *knowledge_new(Context *ctx, const Guard *guards);
/* A new one that knows the condition too; see `guards_with` and `guards_with_test`. */
Knowledge *knowledge_with(const Knowledge *knowledge, const Expr *condition);
Knowledge *knowledge_with_test(const Knowledge *knowledge, const Expr *condition);
/* One whose answers need only hold where these have values. It may be the same one. */
Knowledge *knowledge_with_witnesses(Knowledge *knowledge, const Expr *const *witnesses,
                                    uint32_t count);
/* A new one that takes what each question is about as its witnesses, for that question alone. */
Knowledge *knowledge_where_defined(Context *ctx, const Guard *guards);

bool prove(Knowledge *knowledge, Comparison comparison, const Expr *a, const Expr *b);
bool prove_with_constant(Knowledge *knowledge, Comparison comparison, const Expr *a, int64_t b);
/* Of any condition, wrap predicates too. */
bool prove_condition(Knowledge *knowledge, const Expr *condition);
/* Whether one condition or predicate makes another true. */
bool condition_implies(Context *ctx, const Expr *known, const Expr *wanted);

bool prove_no_overflow(Knowledge *knowledge, Operation operation, const Expr *a, const Expr *b,
                       Sign sign);

Range known_range(Knowledge *knowledge, const Expr *e, Sign sign);
/* The upper end of the unsigned range, for half the work. */
Int known_max(Knowledge *knowledge, const Expr *e);
Int known_multiple(Knowledge *knowledge, const Expr *e);
/* An unsigned bound on how far `to` lies above `from` in that reading; 0 where it never does. */
Int known_distance(Knowledge *knowledge, const Expr *from, const Expr *to, Sign sign);

/* An expression that is equal under the guards and no more complex: it has lost the operands, sides
 * and casts that cannot matter, and has constants for what can have one value only. */
const Expr *simplify(Knowledge *knowledge, const Expr *e);

/* Adds to `guards` what holds at the start of every iteration because it holds on entry and is
 * tested again before each backedge. `tests` are those tests, up to the loop's guards on entry. */
const Guard *guards_by_induction(Context *ctx, Arena *arena, const Loop *loop, const Guard *guards,
                                 const Guard *tests);

/* A condition that does not vary in the loop and equals this one on every iteration, or null. */
const Expr *condition_as_invariant(Context *ctx, const Expr *condition, const Loop *loop,
                                   const Guard *guards);

#endif
