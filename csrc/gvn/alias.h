/* Which writes can change which bytes. The memory layer tells objects apart, and the terms add
 * what numbering has found of bases and offsets. */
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
/* `reader` is the load or store that makes the access. `same_base` tells that the access's base had
 * its present value at the write; across a backedge, one term may stand for two addresses. */
bool alias_may_overwrite(const Layout *layout, const IrValue *reader, const Term *write,
                         Access access, bool same_base);
/* The value that the write put in just those bytes, or null. */
const Term *alias_stored_value(const Term *write, Access access);

#endif
