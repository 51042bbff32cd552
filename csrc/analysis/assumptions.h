/* What a count assumes: that the loop must end, or that an instruction does not overflow.
 *
 * The list starts with every promise that the loop makes. One is taken off only where an analysis
 * that cannot see it finds the count again, so the counting methods keep no books. */
#ifndef SCEV_ANALYSIS_ASSUMPTIONS_H
#define SCEV_ANALYSIS_ASSUMPTIONS_H

#include "analysis/analysis.h"

typedef enum AssumptionKind { ASSUMES_END, ASSUMES_NO_OVERFLOW } AssumptionKind;

typedef struct Assumption {
  AssumptionKind kind;
  const Expr *condition;      /* null, or under which the count is right without any assumption */
  const Expr *subject;        /* null, or what must not overflow */
  const IrValue *instruction; /* null, or the one whose flag says so */
} Assumption;

typedef VECTOR(Assumption) Assumptions;

enum { WHOLE_LOOP = -1 };

/* A count, and how it was asked for. */
typedef struct Inquiry {
  Context *ctx;
  Analysis *analysis; /* null unless the exits are those of its loop */
  Problem problem;
  bool is_standard; /* the problem has no guard or predicate besides the analysis's own */
  int exit;
  const Count *count;
  bool with_maxima; /* they are in question even where there is an exact count */
} Inquiry;

static inline bool asks_about_exit(const Inquiry *inquiry, uint32_t exit) {
  return inquiry->exit == WHOLE_LOOP || inquiry->exit == (int)exit;
}

/* The list lasts until the next call from the host. */
Assumptions count_assumptions(const Inquiry *inquiry);

#endif
