/* How many times a loop's backedge is taken. */
#ifndef SCEV_SOLVE_COUNT_H
#define SCEV_SOLVE_COUNT_H

#include "solve/facts.h"

/* What is not known is null. Counts are unsigned, and may be wider than the loop's counters. */
typedef struct Count {
  const Expr *exact, *constant_max, *symbolic_max;
  const Expr *multiple;   /* a 64-bit constant that divides the count plus one; never null */
  const Expr *predicate;  /* under which all of it holds; the constant true where none is needed */
  bool max_or_zero;       /* the count is the constant maximum, or zero */
  bool never;             /* the loop provably cannot be left, or not by this exit */
  bool until_undefined;   /* it is never left, and the count is where a counter would overflow */
  const Expr *ends_if;    /* null, or the condition without which it is never left */
  LimitSet limits;        /* that were reached on the way to it */
  Claim obstacle;         /* what stood in the way of an exact count */
  const void *grounds;    /* the owner's handle for what else it rests on; null from the solver */
  const Step *derivation; /* null unless it was recorded */
} Count;

typedef struct Exit {
  /* Under which the exit is not taken. It is tested on every iteration that takes the backedge, and
   * poison there is undefined behaviour. Null where there is no such condition. */
  const Expr *stay;
  /* Null, or the operands that a loop's only exit compares, with the flags that `stay` may have
   * lost. */
  const Expr *sides[2];
  const Rule *obstacle; /* why `stay` is null */
  const void *place;
  /* Where set, the owner has found that the exit is first taken on this iteration. */
  const Expr *known_count;
  const Rule *known_rule; /* how; null if by running the loop */
} Exit;

typedef struct Problem {
  const Loop *loop;
  const Guard *guards; /* hold on entry */
  const Exit *exits;   /* in the order in which they are tested */
  uint32_t exit_count;
  bool finite;        /* running for ever would be undefined behaviour */
  bool closed;        /* nothing but these exits ends it: every call in it returns */
  bool by_hand;       /* its symbols are never poison */
  bool ignores_flags; /* the count may not rest on the no-wrap flags of what is tested */
  bool
      runs_ahead; /* the count is a first failure, which may lie beyond the loop's last iteration */
  LimitSet limits;  /* that were reached while the exits were read */
  bool classic;     /* a loop that can only overflow keeps the count that LLVM gives it */
  bool assume;      /* predicates may be added */
  ExprList assumed; /* predicates that hold already; they become part of the result's */
} Problem;

typedef struct Counts {
  Count whole;
  Count *exits; /* for each: when it is taken, or else a number not below the loop's count */
  /* Recurrences with flags that the count shows to hold on every iteration. */
  ExprList implied_no_wrap;
  bool wants_predicates; /* otherwise `assume` would change nothing */
} Counts;

/* The arrays of the result are in the context's scratch. */
Counts count_loop(Context *ctx, const Problem *problem);

#endif
