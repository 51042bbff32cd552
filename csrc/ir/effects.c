/* What an instruction may do besides giving a value. */
#include "ir/internal.h"

static uint32_t effects_of(const IrValue *instruction) {
  bool ordered = instruction->flags & IR_VOLATILE || instruction->ordering > IR_UNORDERED;
  switch (instruction->opcode) {
  case IR_LOAD: return ordered ? IR_ANY_EFFECT : IR_READS;
  case IR_STORE: return ordered ? IR_ANY_EFFECT : IR_WRITES;
  case IR_FENCE:
  case IR_CMPXCHG:
  case IR_ATOMICRMW:
  case IR_VA_ARG:
  case IR_CATCHPAD:
  case IR_CATCHRET: return IR_ANY_EFFECT;
  default: return ir_is_call(instruction) ? instruction->call->behaviour.effects : 0;
  }
}

bool ir_may_read_memory(const IrValue *instruction) {
  return effects_of(instruction) & IR_READS;
}

bool ir_may_write_memory(const IrValue *instruction) {
  return effects_of(instruction) & IR_WRITES;
}

bool ir_may_throw(const IrValue *instruction) {
  if (ir_is_call(instruction))
    return !(instruction->call->behaviour.flags & IR_NOUNWIND);
  return instruction->opcode == IR_RESUME || instruction->flags & IR_UNWINDS_TO_CALLER;
}

bool ir_will_return(const IrValue *instruction) {
  if (ir_is_call(instruction))
    return instruction->call->behaviour.flags & IR_WILLRETURN;
  return !(instruction->flags & IR_VOLATILE);
}

bool ir_has_side_effects(const IrValue *instruction) {
  return ir_may_write_memory(instruction) || ir_may_throw(instruction) ||
         !ir_will_return(instruction);
}

bool ir_always_continues(const IrValue *instruction) {
  /* Matching an exception may run any code. */
  if (instruction->opcode == IR_RET || instruction->opcode == IR_UNREACHABLE ||
      instruction->opcode == IR_CATCHPAD)
    return false;
  return !ir_may_throw(instruction) && ir_will_return(instruction);
}
