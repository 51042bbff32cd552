/* Variables whose update changes as the loop goes on. Private to this layer. */
#ifndef SCEV_SOLVE_RECURRENCE_PHASES_H
#define SCEV_SOLVE_RECURRENCE_PHASES_H

#include "solve/prove/knowledge.h"
#include "solve/recurrence/progression.h"

/* phases.c */

/* A run of iterations in which every choice in the updates goes the same way. */
typedef struct Phase {
  Knowledge *choices;   /* which way they go, with the guards on entry */
  Map values;           /* variable -> its recurrence, by the iterations of this phase */
  const Expr *begin;    /* its first iteration */
  const Expr *length;   /* null for the last phase */
  const Expr *lasts_if; /* the condition whose first failure ends it */
} Phase;

typedef VECTOR(Phase) Phases;

/* The phases of the variables in `e`; none unless there are at least two. */
Phases phases_of(Context *ctx, const Loop *loop, const Expr *e);
/* `e` as a formula in the iterations of the phase; or null. */
const Expr *phase_view(Context *ctx, const Loop *loop, const Phase *phase, const Expr *e);
/* The first iteration on which a condition on recurrences fails, if it is sure to; or null. */
const Expr *first_failure(Context *ctx, const Loop *loop, const Expr *condition);
/* The sum and the product of two unsigned numbers, in a type that holds the result; or null. */
const Expr *whole_sum(Context *ctx, const Expr *a, const Expr *b);
const Expr *whole_product(Context *ctx, const Expr *a, const Expr *b);
/* The condition a < b, for unsigned numbers of any widths. */
const Expr *whole_less(Context *ctx, const Expr *a, const Expr *b);

/* carry.c */

/* A counter that goes 0, 1, ..., period - 1, 0. The period is unsigned, and may be wider. */
typedef struct Reset {
  const Expr *period, *wraps;
} Reset;

/* `next` is the counter's update. Its start is known to be below the period. */
bool match_reset(Context *ctx, const Variable *counter, const Expr *next, Reset *reset);

/* A variable that moves only when other counters wrap. By iteration k it has been updated
 * (k + offset) / period times, each time to `next`. */
typedef struct Pace {
  const Expr *period, *offset, *next;
} Pace;

bool match_pace(Context *ctx, const Variable *variable, Pace *pace);

#endif
