/* The record of one run, for claims about a run as a whole: totals and dependences. */
#ifndef SCEV_CHECK_TRACE_H
#define SCEV_CHECK_TRACE_H

#include "check/access.h"
#include "check/run/search.h"

/* An iteration of a visit. Visits are numbered from 1, and 0 stands for outside all loops. */
typedef struct Moment {
  uint32_t visit;
  uint64_t iteration;
} Moment;

/* One run of a loop, from entering it to leaving it. */
typedef struct LoopVisit {
  const IrLoop *loop;
  Moment within;
  uint64_t backedges;
  IrDatum *watched;    /* as they were at its end */
  const IrBlock *exit; /* from which it was left; null if the run ended inside */
} LoopVisit;

typedef struct TracedAccess {
  Touch touch;
  Moment within;
} TracedAccess;

typedef struct CarriedValue {
  const IrValue *phi;
  IrDatum datum;
  Moment within;
} CarriedValue;

/* One visit in which some instructions of a private copy lose their no-wrap flags. What is known on
 * entry may rest on those flags in all the other visits, so there they stay. */
typedef struct Exemption {
  const IrLoop *loop; /* null for none */
  uint64_t visit;     /* of that loop, from 1 */
  VECTOR(IrValue *) instructions;
} Exemption;

typedef struct TraceRequest {
  uint64_t seed, steps;
  bool modest, accesses, carried;
  VECTOR(const IrValue *) watched; /* integers and pointers */
  Exemption exemption;
} TraceRequest;

typedef struct Trace {
  Input input;
  IrRun run;
  const IrLoop *circling; /* the loop that came back to a state, or null */
  uint32_t exempt;        /* the number of the exempt visit, or 0 */
  uint64_t *entries;      /* by block */
  VECTOR(LoopVisit) visits;
  VECTOR(TracedAccess) accesses;
  VECTOR(CarriedValue) carried; /* the phis of headers, on each iteration */
} Trace;

/* The laboratory is opened anew. It holds the trace, and its machine the last values. */
Trace trace_run(Laboratory *laboratory, Host *host, const IrFunction *function,
                const TraceRequest *request);

#endif
