/* Derivations: which named rules gave an answer, and on what each rested.
 *
 * Work takes a mark, and ends by concluding or abandoning it. A conclusion adopts the steps made
 * since its mark as its premises. While no recorder is set, each of these is one test. */
#ifndef SCEV_EXPR_EXPLAIN_H
#define SCEV_EXPR_EXPLAIN_H

#include "expr/context.h"

/* The sentence may speak of the step's {subject}, {result}, {detail} and {place}. */
typedef struct Rule {
  const char *name;
  const char *sentence;
} Rule;

/* One use of a rule. All but the rule may be null. An obstacle to an answer has the same form. */
typedef struct Claim {
  const Rule *rule;
  const Expr *subject, *result, *detail;
  const void *place; /* the owner's handle for an instruction */
} Claim;

typedef struct Step Step;
struct Step {
  Claim claim;
  const Step *const *premises;
  uint32_t premise_count;
};

/* `(Recorder){.arena = arena}` is an empty one. The arena must not be the context's scratch. */
struct Recorder {
  Arena *arena;
  VECTOR(const Step *) open; /* the steps that are no premise of another yet */
};

typedef uint32_t ExplainMark;

SELDOM_CALLED const Step *recorder_conclude(Recorder *recorder, ExplainMark mark,
                                            const Claim *claim);
SELDOM_CALLED void recorder_cite(Recorder *recorder, const Step *step);

/* A step for each of the limits, which names it. */
void explain_limits(Context *ctx, LimitSet limits);

static inline ExplainMark explain_mark(const Context *ctx) {
  return ctx->recorder ? ctx->recorder->open.count : 0;
}

/* Returns the step, or null where nothing is recorded. */
static inline const Step *explain(Context *ctx, ExplainMark mark, Claim claim) {
  return ctx->recorder ? recorder_conclude(ctx->recorder, mark, &claim) : NULL;
}

/* A step with no premises. */
static inline void explain_fact(Context *ctx, Claim claim) {
  explain(ctx, explain_mark(ctx), claim);
}

/* The same for a rule that gives these flags to the claim's subject. Its result becomes the subject
 * with no others, so that the reasons for one flag can be told from those for another. */
static inline void explain_flags(Context *ctx, Claim claim, Flags flags) {
  if (!ctx->recorder || !flags)
    return;
  claim.result = expr_with_flags(ctx, claim.subject->canonical, flags);
  explain_fact(ctx, claim);
}

/* Uses an earlier step, which may be null, as a premise again. */
static inline void explain_cite(Context *ctx, const Step *step) {
  if (ctx->recorder && step)
    recorder_cite(ctx->recorder, step);
}

static inline void explain_abandon(Context *ctx, ExplainMark mark) {
  if (ctx->recorder)
    ctx->recorder->open.count = mark;
}

#endif
