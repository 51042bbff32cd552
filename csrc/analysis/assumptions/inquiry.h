/* What the two ways of finding a count's assumptions share. */
#ifndef SCEV_ANALYSIS_INQUIRY_H
#define SCEV_ANALYSIS_INQUIRY_H

#include "analysis/assumptions.h"
#include "analysis/memory/memory.h"

typedef struct Inquiry {
  Context *ctx;
  const Problem *problem;
  int exit;
  Supposition *supposition; /* null, or under which the tests were read */
} Inquiry;

static inline bool is_asked_about(const Inquiry *inquiry, uint32_t exit) {
  return inquiry->problem->exits[exit].stay &&
         (inquiry->exit == WHOLE_LOOP || inquiry->exit == (int)exit);
}

/* sources.c */

typedef struct Sources {
  VECTOR(const IrValue *) found;
  Map seen;
} Sources;

void add_source(Context *ctx, Sources *sources, const IrLoop *loop, const IrValue *value);
void close_sources(Context *ctx, Sources *sources, const IrLoop *loop);
const IrValue *flagged_source(Context *ctx, const IrLoop *loop, const IrValue *value,
                              const IrType *type);
const IrValue *flagged_instruction(Context *ctx, const IrLoop *loop, const Exit *exit);

/* hidden.c */

void add_hidden_overflows(const Inquiry *inquiry, const Count *count, const Count *own,
                          Assumptions *list);

#endif
