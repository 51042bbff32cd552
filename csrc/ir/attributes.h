/* What attributes and metadata promise of values and of functions. */
#ifndef SCEV_IR_ATTRIBUTES_H
#define SCEV_IR_ATTRIBUTES_H

#include "ir/type.h"
#include "num/num.h"

enum {
  IR_NOUNDEF = 1 << 0,
  IR_NONNULL = 1 << 1,
  IR_RETURNED = 1 << 2,
  IR_NOALIAS = 1 << 3,
  IR_BYVAL = 1 << 4, /* the callee has a copy of its own */
  IR_NOCAPTURE = 1 << 5,
  IR_NO_WRITES = 1 << 6, /* through this pointer */
  /* inalloca or preallocated: the caller's own memory, which the call may overwrite or free */
  IR_IN_CALL_FRAME = 1 << 7
};

/* Of an argument or a result. Zero means that nothing is promised. */
typedef struct IrAttributes {
  uint32_t flags;
  uint32_t range_count;
  const Range *ranges; /* the value lies in one of them, or is poison */
  uint64_t alignment, dereferenceable, dereferenceable_or_null;
  const IrType *pointee; /* of byval, sret and the like */
  Slice text;            /* as written, where that was in one place */
} IrAttributes;

/* Whether the integer lies in one of the ranges, or there are none. */
bool ir_attributes_allow(const IrAttributes *attributes, Int integer);

enum {
  IR_MUSTPROGRESS = 1 << 0,
  IR_WILLRETURN = 1 << 1,
  IR_NOUNWIND = 1 << 2,
  IR_NORETURN = 1 << 3,
  IR_NOSYNC = 1 << 4,
  IR_NOFREE = 1 << 5,
  IR_CONVERGENT = 1 << 6,
  IR_NULL_POINTER_IS_VALID = 1 << 7,
  IR_SPECULATABLE = 1 << 8,
  IR_RETURNS_TWICE = 1 << 9,
  IR_PRESPLIT_COROUTINE = 1 << 10,
  IR_NOBUILTIN = 1 << 11,
  IR_BUILTIN = 1 << 12,
  IR_HIDDEN_BODY = 1 << 13 /* naked or noipa: callers may learn nothing from the instructions */
};

/* Memory effects: reading and writing, for each of three kinds of memory. */
enum {
  IR_READS_ARGUMENTS = 1 << 0,
  IR_WRITES_ARGUMENTS = 1 << 1,
  IR_READS_INACCESSIBLE = 1 << 2,
  IR_WRITES_INACCESSIBLE = 1 << 3,
  IR_READS_OTHER = 1 << 4,
  IR_WRITES_OTHER = 1 << 5,
  IR_ON_ARGUMENTS = IR_READS_ARGUMENTS | IR_WRITES_ARGUMENTS,
  IR_ON_INACCESSIBLE = IR_READS_INACCESSIBLE | IR_WRITES_INACCESSIBLE,
  IR_ON_OTHER = IR_READS_OTHER | IR_WRITES_OTHER,
  IR_READS = IR_READS_ARGUMENTS | IR_READS_INACCESSIBLE | IR_READS_OTHER,
  IR_WRITES = IR_READS << 1,
  IR_ANY_EFFECT = IR_READS | IR_WRITES
};

/* Of a function or a call, with attribute groups resolved. */
typedef struct IrBehaviour {
  uint32_t flags;
  uint32_t effects;                /* those that it may have */
  uint32_t vscale_min, vscale_max; /* 0 where there is no such bound */
  /* A hash of the attributes as written, in any order; 0 if there are none. */
  uint64_t fingerprint;
} IrBehaviour;

#endif
