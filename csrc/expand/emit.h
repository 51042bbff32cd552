/* Straight-line IR as text. Nothing here writes a flag, so nothing here makes poison. */
#ifndef SCEV_CHECK_EMIT_H
#define SCEV_CHECK_EMIT_H

#include "expr/node.h"

/* Both parts are as the IR spells them. A pointer's width is that of its offsets. */
typedef struct Operand {
  const char *type, *name;
  uint32_t width;
} Operand;

static inline bool operand_is_pointer(Operand a) {
  return a.type[0] == 'p';
}

typedef struct Emitter {
  Arena *arena;
  Text code;          /* whole lines */
  const char *prefix; /* of the results' names, before their number */
  uint32_t serial;
} Emitter;

/* Strings last as long as the arena. */
const char *spell(Emitter *emitter, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *spell_slice(Emitter *emitter, Slice slice);

Operand operand_of_type(Emitter *emitter, Type type, const char *name);
Operand operand_constant(Emitter *emitter, Int value);
Operand operand_integer(Emitter *emitter, uint32_t width, int64_t value);
Operand operand_truth(bool truth);
bool operand_is(Operand condition, bool truth);

/* Writes an instruction whose result has the type of `like`. */
Operand emit(Emitter *emitter, Operand like, const char *instruction);
Operand emit_binary(Emitter *emitter, const char *opcode, Operand a, Operand b);
Operand emit_compare(Emitter *emitter, Comparison comparison, Operand a, Operand b);
Operand emit_compare_to_zero(Emitter *emitter, Comparison comparison, Operand a);
Operand emit_select(Emitter *emitter, Operand condition, Operand then, Operand otherwise);
Operand emit_freeze(Emitter *emitter, Operand a);
/* A pointer is taken as its address. */
Operand emit_resize(Emitter *emitter, Operand a, uint32_t width, Sign sign);
/* Whether an integer, in that reading, lies outside a narrower type. */
Operand emit_exceeds(Emitter *emitter, Operand a, uint32_t width, Sign sign);
Operand emit_in_range(Emitter *emitter, Operand a, Range range);

/* On conditions. They write nothing where an operand is constant. */
Operand emit_or(Emitter *emitter, Operand a, Operand b);
Operand emit_and(Emitter *emitter, Operand a, Operand b);
Operand emit_not(Emitter *emitter, Operand a);

#endif
