/* Flags, metadata and a call's result attributes: promises that make poison when they are broken.
 * A value that stands in for another may keep only those that both make. */
#ifndef SCEV_GVN_PROMISES_H
#define SCEV_GVN_PROMISES_H

#include "ir/ir.h"

/* Zero promises nothing. */
typedef struct Promises {
  uint32_t flags;
  Slice metadata;       /* attachments, as they are written */
  uint32_t attachments; /* a bit for each of those that still count, from the first */
  const IrAttributes *attributes;
} Promises;

Promises promises_of(const IrValue *value);
void promises_share(Promises *kept, Promises other);
/* The attachment that tells the type of an access, or nothing. */
Slice promises_type_tag(const IrValue *access);
/* Drops from an instruction all but `kept`. */
void promises_apply(IrEdits *edits, const IrValue *instruction, Promises kept);

#endif
