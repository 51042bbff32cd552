/* What memory adds to the extended analysis. Most of it is in the copy of the function that the
 * analysis runs on (see memory/promote.h), and needs nothing here. */
#ifndef SCEV_ANALYSIS_MEMORY_MEMORY_H
#define SCEV_ANALYSIS_MEMORY_MEMORY_H

#include "analysis/state.h"
#include "memory/promote.h"

/* reads.c */
/* The expression of a load or a call that another value has replaced; null for any other. */
const Expr *replaced_read_expr(State *state, const IrValue *value);
/* The objects and accesses of the function. They last as long as the analysis. */
Memory *state_memory(State *state);
/* Adds a step to the count's derivation, if that was recorded. */
void add_premise(Context *ctx, Count *count, Claim premise);
/* Whether the loop is left, on its last iteration, before the block is reached. */
bool follows_all_exits(const IrLoop *loop, const IrBlock *block);

/* These two improve the published counts once all loops are analysed, and change no other fact. */

/* no_overlap.c */
void count_without_overlap(State *state, const IrLoop *loop);
/* object_bound.c */
void bound_by_objects(State *state, const IrLoop *loop);
const Expr *object_size_expr(State *state, const IrValue *object);

/* supposition.c. It lives in the context's scratch. */

typedef struct Supposition {
  State *state;
  const IrLoop *origin;
  /* From symbols: a load's presumption and its contents, a variable's next value and its formula.
   */
  Map presumptions, contents, updates, solved;
  VECTOR(const Presumption *) used; /* by the answers so far */
  Map seen;
  ExprList unread;
} Supposition;

void suppose_no_overlap(Supposition *supposition, State *state, const IrLoop *loop);
/* An expression that equals `e` as long as no hazard has hit a load that is listed in `used`. */
const Expr *supposed(Supposition *supposition, const Expr *e);

/* footprint.c */

/* The addresses from `low` on, which may wrap. `extent` is right if the conditions hold. */
typedef struct Footprint {
  const Expr *low, *extent;
  ExprList conditions;
} Footprint;

/* Embed one as the first member of the struct that holds the callback's data. */
typedef struct Iterations Iterations;
struct Iterations {
  /* A bound on how often the access runs in one run of the loop, as far as that loop decides it. It
   * does not vary in the outermost loop, and is null if there is none. */
  const Expr *(*most_runs)(Iterations *iterations, const Loop *loop, uint32_t width);
};

/* What an access of `size` bytes touches in one run of the loop. False if that is not known. */
bool footprint_of(Context *ctx, const Loop *loop, const Expr *address, const Expr *size,
                  Iterations *iterations, Footprint *footprint);
enum { LONGEST_PROTECTED_SPAN = 256 };

/* That it has no byte in common with `size` bytes at an address, which are at most that many. */
const Expr *footprint_misses(Context *ctx, const Footprint *footprint, const Expr *address,
                             uint64_t size);

#endif
