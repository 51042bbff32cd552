#include "check/access.h"

static uint32_t spans_of_call(const IrValue *call, Span *spans) {
  IrIntrinsic intrinsic = ir_intrinsic(call);
  uint32_t count = 0;
  if (intrinsic == IR_MEMCPY || intrinsic == IR_MEMMOVE)
    spans[count++] = (Span){call->operands[1], call->operands[2], 0, false};
  if (count || intrinsic == IR_MEMSET)
    spans[count++] = (Span){call->operands[0], call->operands[2], 0, true};
  return count;
}

uint32_t spans_of(const IrValue *instruction, Span spans[TOUCHES_AT_ONCE]) {
  const IrValue *const *operands = instruction->operands;
  if (instruction->flags & IR_ADDED)
    return 0;
  switch (instruction->opcode) {
  case IR_LOAD:
    spans[0] = (Span){operands[0], NULL, instruction->type->store_size, false};
    return 1;
  case IR_STORE:
    spans[0] = (Span){operands[1], NULL, operands[0]->type->store_size, true};
    return 1;
  case IR_ATOMICRMW:
  case IR_CMPXCHG:
    spans[0] = (Span){operands[0], NULL, operands[1]->type->store_size, true};
    return 1;
  default: return spans_of_call(instruction, spans);
  }
}

static uint64_t number_of(IrMachine *machine, const IrValue *value) {
  IrDatum datum = ir_machine_value(machine, value);
  return datum.state == IR_DEFINITE ? int_low_word(datum.integer, UNSIGNED) : 0;
}

uint32_t touches_of(IrMachine *machine, const IrValue *instruction,
                    Touch touches[TOUCHES_AT_ONCE]) {
  Span spans[TOUCHES_AT_ONCE];
  uint32_t all = spans_of(instruction, spans);
  uint32_t count = 0;
  for (const Span *span = spans; span < spans + all; span++) {
    uint64_t size = span->length ? number_of(machine, span->length) : span->size;
    if (size)
      touches[count++] =
          (Touch){instruction, number_of(machine, span->pointer), size, span->writes};
  }
  return count;
}
