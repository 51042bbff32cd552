/* The known bits and sign bits of values. */
#ifndef SCEV_ANALYSIS_VALUES_BITS_H
#define SCEV_ANALYSIS_VALUES_BITS_H

#include "analysis/state.h"

typedef struct BitFacts {
  KnownBits bits;
  uint32_t sign_bits; /* how many of the top bits are equal; at least 1 */
} BitFacts;

/* assumption.c */
void list_assumptions(State *state, Position end);
/* Only for a function that has assumptions. */
KnownBits assumed_bits(State *state, const IrValue *value);
/* What a test with that outcome says of the value. */
KnownBits bits_if(Arena *arena, const IrValue *value, const IrValue *test, bool outcome);
KnownBits aligned_bits(Arena *arena, uint32_t width, uint64_t alignment);
/* What an operand bundle of an assumption promises of its first operand; 1 if nothing. */
uint64_t bundle_alignment(const IrValue *assume, const IrBundle *bundle);

/* bits.c */
BitFacts value_bits(State *state, const IrValue *value);

#endif
