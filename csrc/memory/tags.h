/* Type-based tags: what `!tbaa` says of which accesses may meet. */
#ifndef SCEV_MEMORY_TAGS_H
#define SCEV_MEMORY_TAGS_H

#include "ir/ir.h"

/* A null tag says nothing, and may alias every other. */
typedef struct Tag Tag;

/* The instruction's tag. `known` holds the tags that were read, in the module's arena. */
const Tag *tag_of(Map *known, const IrValue *instruction);
bool tags_may_alias(const Tag *a, const Tag *b);
/* Whether it names a member of a structure that is not the C library's. */
bool tag_is_user_field(const Tag *tag);
/* Whether it names a member of the library's FILE. */
bool tag_is_stream_field(const Tag *tag);

#endif
