/* The inputs that a function is tried on. */
#ifndef SCEV_CHECK_INPUTS_H
#define SCEV_CHECK_INPUTS_H

#include "ir/ir.h"
#include "ir/run.h"

typedef enum ArgumentKind {
  ARGUMENT_UNKNOWN, /* of a type that is not modelled */
  ARGUMENT_NUMBER,  /* also the null pointer */
  ARGUMENT_POISON,
  ARGUMENT_BUFFER, /* points to the middle of an object of its own */
  ARGUMENT_GLOBAL, /* is the address of a global variable */
  ARGUMENT_NEAR    /* lies `number` bytes from an earlier pointer */
} ArgumentKind;

typedef struct Argument {
  ArgumentKind kind;
  uint32_t base; /* the earlier pointer */
  Int number;
  const IrValue *global;
} Argument;

typedef struct Input {
  Argument *arguments;
  uint64_t seed; /* for memory and declared functions */
  uint32_t vscale;
} Input;

typedef struct Sampler {
  const IrFunction *function;
  uint64_t state;
  uint64_t bits;         /* of all arguments together */
  bool open;             /* its runs depend on more than its integer arguments */
  VECTOR(Int) constants; /* that the function mentions */
  IrValues globals;      /* that an argument may point to */
} Sampler;

Sampler sampler_new(Arena *arena, const IrFunction *function, uint64_t seed);
/* Edge values, the function's own constants, their neighbours and random ones. With `modest`, most
 * are small, so that loops are short. */
Input sampler_draw(Sampler *sampler, Arena *arena, bool modest);
/* The inputs that can be enumerated: each combination of the integer arguments, which have fewer
 * than ENUMERABLE_BITS together, and each with one of them poison. */
enum { ENUMERABLE_BITS = 56 };
uint64_t sampler_count(const Sampler *sampler);
/* Gives each of those once, as `index` counts up: first those with poison, in a scattered order. */
Input sampler_enumerate(Sampler *sampler, Arena *arena, uint64_t index);

Input input_keep(Arena *arena, const IrFunction *function, const Input *input);
/* Less for an input that is easier to read. */
double input_size(Arena *arena, const IrFunction *function, const Input *input);
/* The machine has just been reset. */
const IrDatum *input_load(Arena *arena, IrMachine *machine, const IrFunction *function,
                          const Input *input);
void argument_print(Text *text, const IrFunction *function, const Input *input, uint32_t index);

#endif
