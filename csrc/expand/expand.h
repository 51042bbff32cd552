/* Expressions and predicates as IR. The code has no branch, no undefined behaviour and no poison,
 * whatever the inputs: symbols are frozen, flags are left out, and a divisor of 0 counts as 1. */
#ifndef SCEV_CHECK_EXPAND_H
#define SCEV_CHECK_EXPAND_H

#include "expand/emit.h"
#include "ir/flow.h"

typedef struct Expansion {
  Operand value;
  /* Conditions on the operands that the value needs. Both are false unless the expander checks. */
  Operand poison; /* it reads a symbol that is poison */
  Operand faulty; /* it divides by zero, or violates a flag */
} Expansion;

/* Embed one as the first member of the struct that holds the callbacks' data. */
typedef struct Expander Expander;
struct Expander {
  Emitter emitter;
  /* Gives the symbol's value, which need not be frozen, and whether it is poison. */
  Expansion (*symbol)(Expander *expander, const Symbol *symbol);
  /* Gives the backedges taken so far, as an i64. */
  Operand (*iteration)(Expander *expander, const Loop *loop);
  bool checks;
  /* Where the code goes, or null in a function of one block. Code in its dominators is reused: what
   * that reads dominates it, and so cannot have changed since. */
  const IrBlock *block;
  Map done;
  Map binomials; /* by loop */
  /* Functions that the code calls, for the end of the module. */
  const char *helper_prefix;
  Text helpers;
  Map defined; /* in the arena of `helpers` */
};

Expansion expand(Expander *expander, const Expr *root);
/* A wrap predicate, for the iterations up to `last`. `expand` takes the current one for that. */
Expansion expand_no_wrap(Expander *expander, const Expr *predicate, Operand last);

/* Writes a module with one function that computes the expression. `name` is spelled as in the IR,
 * with its @. The parameters are the symbols, and then an iteration number for each loop; the
 * lists get those, with a recurrence for each loop. They grow in the text's arena. */
void expand_function(Context *ctx, Text *text, Slice name, const Expr *e, ExprList *symbols,
                     ExprList *recurrences);

/* For the expander's own files: calls of helper functions. */
Operand expand_power(Expander *expander, Operand base, Operand exponent);
Operand expand_square_root(Expander *expander, Operand a);

#endif
