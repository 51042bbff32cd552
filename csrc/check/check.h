/* Claims against runs.
 *
 * What an analysis says of a function, ours or another's, becomes a list of assertions. They are
 * judged in the interpreter (run/), or written into the module so that the real program tests them
 * (instrument/). */
#ifndef SCEV_CHECK_H
#define SCEV_CHECK_H

#include "check/assertion.h"
#include "check/instrument/instrument.h"
#include "check/run/search.h"
#include "check/run/trace.h"
#include "check/transcript.h"
#include "expand/expand.h"

#endif
