/* The intrinsics that compute a result with an overflow bit. */
#include "analysis/values/values.h"
#include "ir/compute.h"

const IrValue *overflow_source(const IrValue *value, uint32_t part) {
  bool matches = value->opcode == IR_EXTRACTVALUE && value->operand_count == 2 &&
                 ir_is_with_overflow(ir_intrinsic(value->operands[0])) &&
                 int_clamped(value->operands[1]->integer, 2) == part &&
                 analysis_models(value->operands[0]->operands[0]->type);
  return matches ? value->operands[0] : NULL;
}

static bool uses_are_beyond(const IrValue *value, const IrBlock *from, const IrBlock *to) {
  IrValues users = ir_users(value);
  for (uint32_t i = 0; i < users.count; i++) {
    const IrValue *user = users.items[i];
    for (uint32_t j = 0; j < user->operand_count; j++) {
      const IrBlock *place = user->opcode == IR_PHI ? user->incoming[j] : user->block;
      bool on_edge = user->opcode == IR_PHI && place == from && user->block == to;
      if (user->operands[j] == value && !on_edge && !ir_edge_dominates(from, to, place))
        return false;
    }
  }
  return true;
}

static bool guards_results(const IrValue *branch, IrValues parts) {
  const IrBlock *const *targets = branch->block->successors.items;
  if (branch->opcode != IR_BR || !branch->block->reachable || targets[0] == targets[1])
    return false;
  for (uint32_t i = 0; i < parts.count; i++)
    if (!overflow_source(parts.items[i], 1) &&
        !(overflow_source(parts.items[i], 0) &&
          uses_are_beyond(parts.items[i], branch->block, targets[1])))
      return false;
  return true;
}

bool is_checked_for_overflow(const IrValue *call) {
  IrValues parts = ir_users(call);
  for (uint32_t i = 0; i < parts.count; i++) {
    IrValues tests = overflow_source(parts.items[i], 1) ? ir_users(parts.items[i]) : (IrValues){0};
    for (uint32_t j = 0; j < tests.count; j++)
      if (guards_results(tests.items[j], parts))
        return true;
  }
  return false;
}
