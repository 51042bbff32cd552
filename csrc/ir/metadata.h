/* Metadata as a graph. The reader only locates nodes; each is parsed when it is first asked for,
 * and is one object from then on. Nothing here fails: what is malformed or undefined is null. Nodes
 * may form cycles. */
#ifndef SCEV_IR_METADATA_H
#define SCEV_IR_METADATA_H

#include "ir/module.h"

typedef enum IrMetadataKind {
  IR_MD_TUPLE,   /* !{...} */
  IR_MD_SPECIAL, /* !DILocation(...) or #dbg_value(...); `text` is the name without its sigil */
  IR_MD_STRING,  /* `text` is decoded */
  IR_MD_INTEGER, /* with or without a type; `number` holds it */
  IR_MD_VALUE,   /* any other operand with a type; `text` is without the type, as in `%x` */
  IR_MD_WORD     /* `text` is as written, such as `DW_TAG_member` or `DIFlagA | DIFlagB` */
} IrMetadataKind;

typedef struct IrMetadata IrMetadata;

typedef struct IrMetadataOperand {
  Slice label; /* without its colon; empty if there is none */
  uint32_t start, end;
  const IrMetadata *parsed;
} IrMetadataOperand;

struct IrMetadata {
  IrMetadataKind kind;
  uint32_t start; /* in the module's text */
  Slice text;
  int64_t number;
  uint32_t count;
  IrMetadataOperand *operands;
};

static inline bool ir_is_node(const IrMetadata *metadata) {
  return metadata && metadata->kind <= IR_MD_SPECIAL;
}

/* The node whose text begins at an offset, or that a `!123` there names. */
const IrMetadata *ir_node_at(IrModule *module, uint32_t offset);
/* These two take null for a node too. */
const IrMetadata *ir_metadata_operand(IrModule *module, const IrMetadata *node, uint32_t index);
const IrMetadata *ir_metadata_field(IrModule *module, const IrMetadata *node, const char *label);

/* The first node of a kind, such as "!tbaa", on an instruction; null for any other value. */
const IrMetadata *ir_attachment(const IrValue *instruction, const char *kind);
/* The same for a variable or a function. */
const IrMetadata *ir_global_attachment(IrModule *module, const IrValue *global, const char *kind);

/* metadata/debug_info.c */

/* What is said of a source variable just before an instruction. */
typedef struct IrDebugRecord {
  /* `#dbg_value(...)` and its like, or the `llvm.dbg.value(...)` of a call. */
  const IrMetadata *node;
  const IrValue *before; /* which is that call itself */
} IrDebugRecord;

typedef VECTOR(IrDebugRecord) IrDebugRecords;

/* In the order of the text. */
IrDebugRecords ir_debug_records(Arena *arena, const IrFunction *function);
/* The argument or instruction that a record calls `%name`, or null. */
const IrValue *ir_debug_value(const IrFunction *function, Slice written);
/* The DILocation at which the loop begins, or null. */
const IrMetadata *ir_loop_location(const IrLoop *loop);

#endif
