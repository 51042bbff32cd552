/* The bytes that an instruction reads and writes. What a called function touches is not listed. */
#ifndef SCEV_CHECK_ACCESS_H
#define SCEV_CHECK_ACCESS_H

#include "ir/ir.h"
#include "ir/run.h"

/* A copy reads one range and writes another. */
enum { TOUCHES_AT_ONCE = 2 };

typedef struct Span {
  const IrValue *pointer;
  const IrValue *length; /* null where the size is a constant */
  uint64_t size;         /* of a scalable vector, the least */
  bool writes;
} Span;

uint32_t spans_of(const IrValue *instruction, Span spans[TOUCHES_AT_ONCE]);

/* A span as it was when its instruction has just run in the interpreter. */
typedef struct Touch {
  const IrValue *instruction;
  uint64_t address, size;
  bool writes;
} Touch;

uint32_t touches_of(IrMachine *machine, const IrValue *instruction, Touch touches[TOUCHES_AT_ONCE]);

#endif
