/* The record of edits, which edits.c keeps and writer.c applies. */
#ifndef SCEV_IR_EDITS_H
#define SCEV_IR_EDITS_H

#include "ir/internal.h"

typedef struct ValueEdits {
  Slice replacement, rewritten;
  Text before, after; /* whole lines */
  Map labels;         /* a block or a value to the Slice that stands for it in this instruction */
  uint32_t dropped_flags, dropped_attachments;
  bool deleted, drops_attributes;
} ValueEdits;

typedef struct FunctionEdits {
  ValueEdits **values; /* by index; null where there are none */
  bool *deleted_blocks;
} FunctionEdits;

struct IrEdits {
  Arena *arena;
  IrModule *module;
  FunctionEdits *functions; /* by index; zero where there are none */
  Text appended;
  bool allows_side_effects;
};

#endif
