/* The binomial coefficients C(n, k) of one n as IR. All up to k take O(k) instructions together. */
#ifndef SCEV_EXPAND_BINOMIAL_H
#define SCEV_EXPAND_BINOMIAL_H

#include "expand/emit.h"

/* Set `n` and `width`, and leave the rest zero. */
typedef struct Binomials {
  Operand n;
  uint32_t width;          /* of the results */
  VECTOR(Operand) known;   /* for k from 2 on */
  Operand wide_n, product; /* n (n - 1) ... (n - k + 1) for the last of those */
  Int odd;                 /* the odd part of its k! */
} Binomials;

/* For k of at least 1. It reuses the code of earlier calls. */
Operand binomial(Emitter *emitter, Binomials *binomials, uint32_t k);

#endif
