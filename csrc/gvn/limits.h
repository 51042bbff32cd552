/* The bounds on value numbering. Reaching one gives a true result with fewer equalities, and its
 * name is then listed in the counts. */
#ifndef SCEV_GVN_LIMITS_H
#define SCEV_GVN_LIMITS_H

#include "base/base.h"

/* facts         the nearest facts that one question looks at; one branch adds an eighth of them
 * candidates    the phis, predecessors, leaders or operations that one search goes through
 * memory_steps  the writes and edges that one load looks past
 * revisions     how often a result that rests on a backedge, or the choice of leaders, may change
 */
#define GVN_LIMITS(X)                                                                              \
  X(FACTS, "facts", 64)                                                                            \
  X(CANDIDATES, "candidates", 64)                                                                  \
  X(MEMORY_STEPS, "memory_steps", 300)                                                             \
  X(REVISIONS, "revisions", 16)

// clang-format off
typedef enum GvnLimit {
#define X(name, text, most) GVN_LIMIT_##name,
  GVN_LIMITS(X)
#undef X
  GVN_LIMIT_COUNT
} GvnLimit;

enum {
#define X(name, text, most) GVN_MOST_##name = (most),
  GVN_LIMITS(X)
#undef X
};
// clang-format on

static inline bool gvn_limit_reached(uint32_t *reached, GvnLimit limit) {
  *reached |= 1U << limit;
  return true;
}

/* Whether one more step would pass a limit, or that part of it. If so, `terms` records it. */
#define GVN_AT_SHARE(terms, name, part, used)                                                      \
  ((used) >= GVN_MOST_##name / (part) &&                                                           \
   gvn_limit_reached(&(terms)->limits_reached, GVN_LIMIT_##name))
#define GVN_AT_LIMIT(terms, name, used) GVN_AT_SHARE(terms, name, 1, used)

#endif
