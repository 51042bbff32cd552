/* A small made-up program for the property specs: some symbols, a loop %L around a loop %M, and a
 * finite set of executions. Every expression has a table of its values at all their points.
 *
 * The executions are all that there are where those are few, and a sample otherwise. A promise,
 * such as a flag or a guard, is made true by striking out the executions that break it. So whatever
 * is concluded from the promises has to hold in those that are left. */
#ifndef SCEV_SPEC_WORLD_H
#define SCEV_SPEC_WORLD_H

#include "expr/evaluate.h"
#include "harness.h"
#include "solve/solve.h"

enum { OUTER, INNER, LOOP_COUNT };
enum { NARROW, MAIN, WIDE, WIDTH_COUNT };
enum { MOST_SYMBOLS = 6, NOT_ENTERED = -1 };

/* A false flag of a use or a recurrence is OUTCOME_POISON. OUTCOME_VIOLATION is kept for a false
 * flag of a sum or product, which no execution may have. */
typedef struct Cell {
  Outcome outcome;
  Int value;
} Cell;

typedef struct Execution {
  Cell symbols[MOST_SYMBOLS];
  int backedges[LOOP_COUNT];
  bool struck_out;
} Execution;

typedef struct Sample {
  Execution *execution;
  int iteration[LOOP_COUNT];
  const struct Sample *previous[LOOP_COUNT]; /* on the iteration before */
  Cell varying;                              /* the value of the symbol that %L defines */
} Sample;

typedef struct WorldOptions {
  bool small;  /* no width is above 5 */
  bool loops;  /* else no loop is entered, and none has a count */
  bool poison; /* symbols may be poison */
  uint32_t most_points;
} WorldOptions;

typedef struct World {
  Program program;
  Context ctx;
  Arena *arena;
  uint64_t seed, random;
  uint32_t widths[WIDTH_COUNT];
  const Expr *symbols[MOST_SYMBOLS];
  uint32_t symbol_count;
  const Expr *varying; /* may be null */
  Loop *loops[LOOP_COUNT];
  LoopFacts facts;
  VECTOR(Execution *) executions;
  VECTOR(const Sample *) points;
  Map tables;
  ExprList pool; /* what the generator has made */
  Recorder recorder;
  const Guard *guards; /* for the message of a failure */
} World;

/* Calls `trial` with fresh worlds. $SCEV_TRIALS multiplies their number, and $SCEV_SEED is the
 * first one's seed. */
void for_worlds(Arena *arena, uint32_t count, WorldOptions options,
                void (*trial)(World *world, void *data), void *data);

static inline uint32_t world_below(World *world, uint32_t limit) {
  return (uint32_t)(test_random(&world->random) % limit);
}

static inline bool world_one_in(World *world, uint32_t odds) {
  return !world_below(world, odds);
}

/* The first point from this index on whose execution is left, or the number of points. */
uint32_t world_next_point(const World *world, uint32_t index);
#define FOR_POINTS(world, index)                                                                   \
  for (uint32_t index = world_next_point(world, 0); index < (world)->points.count;                 \
       index = world_next_point(world, index + 1))

/* By point. */
const Cell *world_values(World *world, const Expr *e);
/* The value in an execution, on any iterations. Flags are not looked at. */
Cell world_value_at(World *world, const Expr *e, const Sample *point);

static inline bool cell_has_value(Cell cell) {
  return cell.outcome == OUTCOME_VALUE;
}

static inline bool cell_is_true(Cell cell) {
  return cell_has_value(cell) && int_is_one(cell.value);
}

/* Strikes out the executions that have a marked point, unless none would be left. */
bool world_exclude(World *world, const bool *marked);

/* An expression's text, which lasts as long as the world; null is allowed. */
const char *world_show(World *world, const Expr *e);
const char *world_show_int(World *world, Int value);
/* Ends the spec, with the seed and all that is known of the point. */
_Noreturn void world_fail(World *world, const Sample *point, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

#endif
