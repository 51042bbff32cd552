/* Expressions from the text of a report, node for node as they were printed. They live in a context
 * of their own that never folds, so no flag is added or lost, and no analysis sees them. */
#ifndef SCEV_CHECK_TRANSCRIPT_H
#define SCEV_CHECK_TRANSCRIPT_H

#include "check/assertion.h"

/* Zeroed, it is safe to close. It must not move once it is open. */
typedef struct Transcript {
  Context ctx;
  const IrFunction *function;
  Map twins; /* from an IrValue to its symbol, and from an IrLoop to its Loop */
} Transcript;

void transcript_open(Transcript *transcript, Host *host, const IrFunction *function);
void transcript_close(Transcript *transcript);

/* The integer or pointer with that name: a value, a global or a constant expression. Or null. */
const IrValue *transcript_find(Transcript *transcript, Slice name);
/* A constant, a symbol or vscale, from its text; null if there is none of that width. */
const Expr *transcript_leaf(Transcript *transcript, Kind kind, uint32_t width, Slice text);
const Loop *transcript_loop(Transcript *transcript, const IrLoop *loop);
/* Null unless the draft, which has operands, is well formed. Whether it is a pointer is found here.
 */
const Expr *transcript_node(Transcript *transcript, Draft draft);
/* Gives an assertion, which has its kind and its subject, the rest: its expression or the two ends
 * of its range, and then its predicates. False unless they fit it. */
bool transcript_complete(Transcript *transcript, Assertion *assertion, ExprList nodes);

#endif
