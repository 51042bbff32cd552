#include "check/access.h"

static uint64_t number_of(IrMachine *machine, const IrValue *value) {
  IrDatum datum = ir_machine_value(machine, value);
  return datum.state == IR_DEFINITE ? int_low_word(datum.integer, UNSIGNED) : 0;
}

static Touch touch(IrMachine *machine, const IrValue *instruction, uint32_t pointer, uint64_t size,
                   bool writes) {
  return (Touch){instruction, number_of(machine, instruction->operands[pointer]), size, writes};
}

static uint32_t touches_of_call(IrMachine *machine, const IrValue *call, Touch *touches) {
  IrIntrinsic intrinsic = ir_intrinsic(call);
  if (intrinsic != IR_MEMCPY && intrinsic != IR_MEMMOVE && intrinsic != IR_MEMSET)
    return 0;
  uint64_t size = number_of(machine, call->operands[2]);
  uint32_t count = 0;
  if (size && intrinsic != IR_MEMSET)
    touches[count++] = touch(machine, call, 1, size, false);
  if (size)
    touches[count++] = touch(machine, call, 0, size, true);
  return count;
}

uint32_t touches_of(IrMachine *machine, const IrValue *instruction,
                    Touch touches[TOUCHES_AT_ONCE]) {
  const IrValue *const *operands = instruction->operands;
  switch (instruction->opcode) {
  case IR_LOAD:
    touches[0] = touch(machine, instruction, 0, instruction->type->store_size, false);
    return 1;
  case IR_STORE:
    touches[0] = touch(machine, instruction, 1, operands[0]->type->store_size, true);
    return 1;
  case IR_ATOMICRMW:
  case IR_CMPXCHG:
    touches[0] = touch(machine, instruction, 0, operands[1]->type->store_size, true);
    return 1;
  default: return touches_of_call(machine, instruction, touches);
  }
}
