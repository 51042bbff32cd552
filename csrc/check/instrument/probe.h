/* The code that tests one assertion at one place of a real program. */
#ifndef SCEV_CHECK_PROBE_H
#define SCEV_CHECK_PROBE_H

#include "check/assertion.h"
#include "check/instrument/added.h"
#include "check/instrument/shadow.h"
#include "expand/expand.h"

typedef struct Probe {
  Expander expander;
  /* Of the present function. */
  Context *ctx;
  Shadows shadows;
  AddedValues added;
  const IrValue *latest; /* the instruction that has just run */
  const IrValue *place;  /* the instruction before which the code goes */
} Probe;

typedef struct Test {
  Operand applies, holds;
} Test;

/* Helper functions go into `arena`, and all other code into `scratch`. */
Probe probe_new(Arena *arena, Arena *scratch, const char *prefix);
/* The i64 that holds the backedges taken since the loop was entered. */
Operand probe_counter(Emitter *emitter, const IrLoop *loop);
/* Whether all that the assertion reads is there at the place. */
bool probe_has_inputs(const Probe *probe, const Assertion *assertion);
Test probe_test(Probe *probe, const Assertion *assertion);

#endif
