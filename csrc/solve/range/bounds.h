/* Ranges and known multiples, computed bottom up; private to this layer. */
#ifndef SCEV_SOLVE_BOUNDS_H
#define SCEV_SOLVE_BOUNDS_H

#include "solve/facts.h"

/* Where bounds are remembered. Embed it as the first member of what holds them. */
typedef struct BoundsStore BoundsStore;
struct BoundsStore {
  Context *ctx;
  const Bounds *(*get)(BoundsStore *store, const Expr *e); /* null where there are none yet */
  const Bounds *(*put)(BoundsStore *store, const Expr *e,
                       const Bounds *bounds); /* returns them as kept */
};

/* Puts the bounds of the node, and of all below it, into the store. */
const Bounds *bounds_fill(BoundsStore *store, const Expr *root);
/* Those that hold everywhere. */
const Bounds *bounds_of(Context *ctx, const Expr *e);

Bounds bounds_of_constant(Arena *arena, Int value);
Range recurrence_range(Context *ctx, const Expr *rec, const Bounds *const *operands, Sign sign);

/* Moves the ends of a range that does not wrap in that reading in to multiples. */
Range range_of_multiples(Arena *arena, Range range, Int multiple, Sign sign);

/* For work whose result is noted on a node, and so must not depend on who asks first. It gets
 * limits of its own, and starts no further proof, which might ask for the same note. Returns the
 * effort to put back afterwards. */
static inline Effort effort_begin_apart(Context *ctx) {
  Effort outer = ctx->effort;
  ctx->effort = (Effort){.proof_depth = 1};
  return outer;
}

#endif
