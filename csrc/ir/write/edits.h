/* The record of edits, which edits.c keeps and writer.c applies. */
#ifndef SCEV_IR_EDITS_H
#define SCEV_IR_EDITS_H

#include "ir/internal.h"

typedef struct ValueEdits {
  Slice replacement, rewritten;
  Text before;  /* whole lines */
  Map operands; /* a value to the Slice that stands for it in this instruction */
  uint32_t dropped_flags, dropped_attachments;
  bool deleted, drops_attributes;
} ValueEdits;

struct IrEdits {
  Arena *arena;
  IrModule *module;
  ValueEdits ***functions; /* by function, then by value; null where there are none */
  bool allows_side_effects;
};

#endif
