/* Random expressions in a world. They are made by the folding constructors, from earlier ones. */
#ifndef SCEV_SPEC_GENERATOR_H
#define SCEV_SPEC_GENERATOR_H

#include "world.h"

/* An operation, as the unfolded node that means it and as the constructor's result. */
typedef struct Made {
  const Expr *plain, *folded;
} Made;

uint32_t any_width(World *world);
Comparison any_comparison(World *world);
Flags any_flags(World *world);
const Expr *any_constant(World *world, uint32_t width);
/* An integer; recent ones are the likeliest. */
const Expr *any_integer(World *world, uint32_t width);
/* The same, but one that precedes the loop. */
const Expr *any_invariant(World *world, uint32_t width, const Loop *loop);
const Expr *any_recurrence(World *world, uint32_t width, const Loop *loop);
const Expr *any_compare(World *world);
/* Joins up to 2^depth of what `leaf` gives. */
const Expr *any_condition(World *world, uint32_t depth, const Expr *(*leaf)(World *world));

/* Builds the draft in both ways. Flags of a sum or product are made true, or else dropped. */
Made make(World *world, Draft draft);
Made make_binary(World *world, Kind kind, const Expr *a, const Expr *b, Flags flags);
Made make_cast(World *world, const Expr *a, uint32_t width, Sign sign);
/* One random operation, whose result joins the pool. */
Made make_any(World *world);
void fill_pool(World *world, uint32_t count);

/* Sometimes gives %L a guard on entry, or on its backedge. */
void maybe_guard_loop(World *world);

#endif
