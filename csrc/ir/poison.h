/* What each instruction does with a poison operand. The analysis, value numbering and the checker
 * all ask here. When an operation makes poison of defined operands is part of computing it, and so
 * is in ir/compute.h. */
#ifndef SCEV_IR_POISON_H
#define SCEV_IR_POISON_H

#include "ir/value.h"

/* The flags that turn a result into poison when their promise is broken. */
enum {
  IR_NO_WRAP_FLAGS = IR_NUW | IR_NSW | IR_INBOUNDS | IR_NUSW,
  IR_POISON_FLAGS =
      IR_NO_WRAP_FLAGS | IR_EXACT | IR_DISJOINT | IR_NNEG | IR_SAMESIGN | IR_NNAN | IR_NINF
};

typedef enum IrPoisonEffect {
  IR_POISON_UNKNOWN,    /* it may or may not reach the result, as with a stored value */
  IR_POISON_PROPAGATES, /* the result is poison */
  IR_POISON_IF_CHOSEN,  /* the result is poison if a select or a phi picks this operand */
  IR_POISON_STOPS,      /* the result is some defined value, as after a freeze */
  IR_POISON_UNDEFINED   /* the behaviour is undefined */
} IrPoisonEffect;

/* What follows if that operand is poison. Of a vector or an aggregate, this speaks of the whole. */
IrPoisonEffect ir_poison_effect(const IrValue *user, uint32_t index);

/* Whether a value that breaks one of them is poison, and the behaviour is still defined. */
bool ir_promises_may_poison(IrAttributes attributes);
/* Whether the value is neither poison nor undef in any run without undefined behaviour. */
bool ir_is_never_poison(const IrValue *value);
/* The same of an operand. In a copy, this knows what the operand has replaced. */
bool ir_operand_is_never_poison(const IrValue *user, uint32_t index);
/* Whether `to` is poison wherever `from` is, as far as a look at `steps` instructions shows. */
bool ir_poison_implies(const IrValue *from, const IrValue *to, uint32_t steps);

#endif
