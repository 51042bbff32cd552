/* The bytes that an instruction has just read or written in the interpreter. */
#ifndef SCEV_CHECK_ACCESS_H
#define SCEV_CHECK_ACCESS_H

#include "ir/ir.h"
#include "ir/run.h"

typedef struct Touch {
  const IrValue *instruction;
  uint64_t address, size;
  bool writes;
} Touch;

/* A copy reads one range and writes another. What a called function touches is not listed. */
enum { TOUCHES_AT_ONCE = 2 };
uint32_t touches_of(IrMachine *machine, const IrValue *instruction, Touch touches[TOUCHES_AT_ONCE]);

#endif
