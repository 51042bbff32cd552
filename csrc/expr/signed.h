/* Signed division, remainder and right shift. They have no kinds of their own: each is a shape made
 * of others, which these functions build and recognise. */
#ifndef SCEV_EXPR_SIGNED_H
#define SCEV_EXPR_SIGNED_H

#include "expr/context.h"

/* The quotient is rounded towards zero, and the remainder has the dividend's sign. */
const Expr *expr_sdiv(Context *ctx, const Expr *a, const Expr *b);
const Expr *expr_srem(Context *ctx, const Expr *a, const Expr *b);
/* The quotient by 2^amount, rounded down. */
const Expr *expr_ashr(Context *ctx, const Expr *a, const Expr *amount);

typedef enum SignedOperator {
  NOT_SIGNED,
  SIGNED_QUOTIENT,
  SIGNED_REMAINDER,
  SIGNED_SHIFT
} SignedOperator;

typedef struct SignedDivision {
  SignedOperator op;
  const Expr *dividend;
  const Expr *divisor; /* read as unsigned; of a shift, the power of two */
} SignedDivision;

SignedDivision expr_match_signed(Context *ctx, const Expr *e);

/* A signed quotient or remainder in LLVM's kinds of expression; null for anything else. */
const Expr *expr_signed_as_classic(Context *ctx, const Expr *e);

#endif
