/* LLVM's notation, with the extended forms. */
#ifndef SCEV_EXPR_PRINT_H
#define SCEV_EXPR_PRINT_H

#include "expr/context.h"

void type_print(Text *text, Type type);

/* Where the tree is larger than max_print_size, its deeper parts are written as "...". Conditions
 * print as `a slt b`, `(c and d)`, `(c or d)` and `{...} Added Flags: <nusw>`. */
void expr_print(Context *ctx, Text *text, const Expr *e);
/* The same, but it also abbreviates each tree that is larger than an abbreviation, and says so. */
bool expr_print_briefly(Context *ctx, Text *text, const Expr *e);

/* A comparison or wrap predicate as opt lists it, such as `Equal predicate: %n == 0`. */
void predicate_print(Context *ctx, Text *text, const Expr *predicate);

#endif
