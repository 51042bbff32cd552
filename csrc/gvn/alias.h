/* Which writes can change which bytes: by distinct objects, and by constant offsets in one. */
#ifndef SCEV_GVN_ALIAS_H
#define SCEV_GVN_ALIAS_H

#include "gvn/layout.h"
#include "gvn/term.h"

typedef struct Access {
  const Term *address;
  const IrType *type;
} Access;

/* Sets the base, offset and object of a new getelementptr. */
void alias_locate(Terms *terms, Term *address);
/* Sets `is_private` of the allocas. */
void alias_find_private(Arena *arena, Layout *layout);
/* `same_base` tells that the access's base had its present value at the write; across a backedge,
 * one term may stand for two addresses. */
bool alias_may_overwrite(const Layout *layout, const Term *write, Access access, bool same_base);
/* The value that the write put in just those bytes, or null. */
const Term *alias_stored_value(const Term *write, Access access);

#endif
