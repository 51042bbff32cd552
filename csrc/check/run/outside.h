/* Stands in for the functions without a body, as their attributes and the C library's standard
 * allow: what one returns depends on the memory that it reads, and one that may write does. */
#ifndef SCEV_CHECK_OUTSIDE_H
#define SCEV_CHECK_OUTSIDE_H

#include "ir/ir.h"
#include "ir/run.h"

typedef struct Outside {
  IrMachine *machine;
  IrValues globals; /* those that the function names and that other modules can change */
  bool may_write;   /* whether the function's own attributes let its callees write anywhere */
  bool writes;      /* whether they do in this run */
  uint64_t written; /* the bytes that they have changed */
} Outside;

IrValues shared_globals(Arena *arena, const IrFunction *function);
Outside outside_new(Arena *arena, IrMachine *machine, const IrFunction *function);
/* For `IrSettings.declared`, with an Outside as the state. */
uint64_t outside_call(void *state, const IrValue *call, const IrDatum *arguments);
/* For `IrSettings.declared_result`: an allocation has just the size that was asked for. */
IrDatum outside_result(void *state, const IrValue *call, const IrDatum *arguments);

#endif
