/* Claims against runs, and the expander from expressions to IR.
 *
 * What an analysis says of a function, ours or another's, becomes a list of assertions. They are
 * judged in the interpreter, or written into the module so that the real program tests them. */
#ifndef SCEV_CHECK_H
#define SCEV_CHECK_H

#include "check/assertion.h"
#include "check/instrument.h"
#include "check/search.h"
#include "check/trace.h"
#include "check/transcript.h"
#include "expand/expand.h"

#endif
