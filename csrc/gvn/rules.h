/* Constant folding and algebra.
 *
 * A rule sees one operation, with a constant operand on the right where it commutes, and gives a
 * constant or a part of that operation, or null. It makes no new operation, so simplifying ends and
 * needs no new instruction. Its result may be defined where the operation is poison, but never the
 * other way round. Terms have no flags, so no rule can rely on one that is later dropped. */
#ifndef SCEV_GVN_RULES_H
#define SCEV_GVN_RULES_H

#include "gvn/term.h"

typedef struct Rule {
  const char *name;
  IrOpcode first, last; /* the opcodes that it is tried on */
  const Term *(*apply)(Terms *terms, const Term *term);
} Rule;

/* Sets `simplest` and `rule` of a new operation. */
void rules_simplify(Terms *terms, Term *term);
/* The same for a binary operation on integers. */
void rules_simplify_arithmetic(Terms *terms, Term *term);
void rules_try(Terms *terms, Term *term, const Rule *rules, size_t count);

/* Values that an integer can have, by its outermost operation alone. */
Range rules_range(Arena *arena, const Term *term);
/* Whether `x comparison right` is true, or false, for every x in the range; else null. */
const Term *rules_compare_range(Terms *terms, Comparison comparison, Range left, Range right);

#endif
