/* The words that the reader looks up. Those with one place in the grammar are not listed. */
#ifndef SCEV_IR_KEYWORDS_H
#define SCEV_IR_KEYWORDS_H

#include "ir/table.h"

typedef enum KeywordClass {
  KEYWORD_NONE,
  KEYWORD_OPCODE,           /* an IrOpcode */
  KEYWORD_FLAG,             /* flags of an instruction */
  KEYWORD_COMPARISON,       /* a Comparison */
  KEYWORD_ORDERING,         /* an IrOrdering */
  KEYWORD_FLOAT_TYPE,       /* its width */
  KEYWORD_TYPE,             /* an IrTypeKind */
  KEYWORD_LINKAGE,          /* an IrLinkage */
  KEYWORD_QUALIFIER,        /* of a global, with no meaning here */
  KEYWORD_VALUE_ATTRIBUTE,  /* flags of IrAttributes */
  KEYWORD_MEMORY_ATTRIBUTE, /* the effects that it leaves possible */
  KEYWORD_BEHAVIOUR,        /* flags of IrBehaviour */
  KEYWORD_TAIL              /* flags of a call */
} KeywordClass;

typedef struct Keyword {
  const char *text;
  KeywordClass class;
  uint32_t value;
} Keyword;

void keywords_index(Arena *arena, IrTable *table);

extern const Keyword NO_KEYWORD;

ALWAYS_INLINE const Keyword *keyword_find(const IrTable *table, Slice word) {
  const Keyword *keyword = ir_table_probe(table, ir_key(word))->item;
  return keyword ? keyword : &NO_KEYWORD;
}

/* The flags of an instruction, each after a space, in LLVM's order. */
void keywords_print_flags(Text *text, uint32_t flags);

#endif
