/* Integers and operations on them, for the specs of ranges and known bits. */
#ifndef SCEV_SPEC_NUMBERS_H
#define SCEV_SPEC_NUMBERS_H

#include "harness.h"
#include "num/num.h"

/* Favours the values where things go wrong: those near zero and near powers of two. */
Int test_random_int(Arena *arena, uint32_t width, uint64_t *state);

typedef enum TestOperator {
  TEST_ADD,
  TEST_SUB,
  TEST_MUL,
  TEST_SHIFT_LEFT,
  TEST_SHIFT_RIGHT,
  TEST_DIV,
  TEST_REM,
  TEST_MIN,
  TEST_MAX,
  TEST_AND,
  TEST_OR,
  TEST_XOR
} TestOperator;

typedef struct TestOperation {
  TestOperator kind;
  Sign sign;
  Flags flags;
} TestOperation;

/* Returns false where the result is undefined. */
bool test_evaluate(Arena *arena, TestOperation operation, Int a, Int b, Int *result);

#endif
