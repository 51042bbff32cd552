#include "ir/poison.h"

#include "ir/copy.h"
#include "ir/ir.h"

/* The effect of poison in the first operand, in the second, and in any later one. */
typedef struct Row {
  uint8_t first, second, later;
} Row;

// clang-format off
#define EVERY_OPERAND(effect) {effect, effect, effect}
#define STRICT EVERY_OPERAND(IR_POISON_PROPAGATES)
#define DIVISION {.first = IR_POISON_PROPAGATES, .second = IR_POISON_UNDEFINED}
#define NEEDS_FIRST {.first = IR_POISON_UNDEFINED}

/* What is left out is IR_POISON_UNKNOWN. Calls and returns depend on their attributes. */
static const Row TABLE[IR_OPCODE_COUNT] = {
    [IR_BR] = NEEDS_FIRST, [IR_SWITCH] = NEEDS_FIRST, [IR_INDIRECTBR] = NEEDS_FIRST,
    [IR_LOAD] = NEEDS_FIRST, [IR_ATOMICRMW] = NEEDS_FIRST, [IR_CMPXCHG] = NEEDS_FIRST,
    [IR_STORE] = {.second = IR_POISON_UNDEFINED},
    [IR_UDIV] = DIVISION, [IR_SDIV] = DIVISION, [IR_UREM] = DIVISION, [IR_SREM] = DIVISION,
    [IR_ADD] = STRICT, [IR_SUB] = STRICT, [IR_MUL] = STRICT, [IR_SHL] = STRICT, [IR_LSHR] = STRICT,
    [IR_ASHR] = STRICT, [IR_AND] = STRICT, [IR_OR] = STRICT, [IR_XOR] = STRICT,
    [IR_FADD] = STRICT, [IR_FSUB] = STRICT, [IR_FMUL] = STRICT, [IR_FDIV] = STRICT,
    [IR_FREM] = STRICT, [IR_FNEG] = STRICT,
    [IR_TRUNC] = STRICT, [IR_ZEXT] = STRICT, [IR_SEXT] = STRICT, [IR_FPTRUNC] = STRICT,
    [IR_FPEXT] = STRICT, [IR_FPTOUI] = STRICT, [IR_FPTOSI] = STRICT, [IR_UITOFP] = STRICT,
    [IR_SITOFP] = STRICT, [IR_PTRTOINT] = STRICT, [IR_PTRTOADDR] = STRICT, [IR_INTTOPTR] = STRICT,
    [IR_ADDRSPACECAST] = STRICT, [IR_BITCAST] = STRICT,
    [IR_ICMP] = STRICT, [IR_FCMP] = STRICT, [IR_GETELEMENTPTR] = STRICT,
    [IR_EXTRACTVALUE] = STRICT,
    [IR_SELECT] = {IR_POISON_PROPAGATES, IR_POISON_IF_CHOSEN, IR_POISON_IF_CHOSEN},
    [IR_PHI] = EVERY_OPERAND(IR_POISON_IF_CHOSEN),
    [IR_FREEZE] = {.first = IR_POISON_STOPS},
};
// clang-format on

/* A pointer that is promised to be dereferenceable is also promised to be defined. */
static bool promises_defined(IrAttributes attributes) {
  return (attributes.flags & IR_NOUNDEF) || attributes.dereferenceable ||
         attributes.dereferenceable_or_null;
}

/* The pointer of an attribute with a pointee, such as sret, has to be valid. */
bool ir_promises_may_poison(IrAttributes attributes) {
  return (attributes.range_count || attributes.alignment || attributes.flags & IR_NONNULL) &&
         !promises_defined(attributes) && !attributes.pointee;
}

static IrPoisonEffect effect_in_call(const IrValue *call, uint32_t index) {
  if (index >= call->call->argument_count)
    return index + 1 == call->operand_count ? IR_POISON_UNDEFINED : IR_POISON_UNKNOWN;
  IrIntrinsic intrinsic = ir_intrinsic(call);
  if (intrinsic == IR_ASSUME || promises_defined(ir_argument_attributes(call, index)))
    return IR_POISON_UNDEFINED;
  return intrinsic >= IR_UMIN && intrinsic <= IR_BITREVERSE ? IR_POISON_PROPAGATES
                                                            : IR_POISON_UNKNOWN;
}

IrPoisonEffect ir_poison_effect(const IrValue *user, uint32_t index) {
  if (user->flags & IR_SPECULATIVE && (user->opcode == IR_LOAD || ir_is_call(user)))
    return IR_POISON_UNKNOWN;
  if (ir_is_call(user))
    return effect_in_call(user, index);
  if (user->opcode == IR_RET)
    return user->block->function->result->flags & IR_NOUNDEF ? IR_POISON_UNDEFINED
                                                             : IR_POISON_UNKNOWN;
  const Row *row = &TABLE[user->opcode];
  return index == 0 ? row->first : index == 1 ? row->second : row->later;
}

/* In a copy, a value that promises nothing may have replaced a load or a call that is noundef.
 * So it is the operand in the text that counts. The search goes from no phi to another, so it needs
 * no limit and meets no cycle. */
bool ir_operand_is_never_poison(const IrValue *user, uint32_t index) {
  const IrValue *written = user->flags & IR_ADDED ? user : ir_source_value(user);
  const IrValue *operand = written->operands[index];
  return (user->opcode != IR_PHI || operand->opcode != IR_PHI) && ir_is_never_poison(operand);
}

static bool joins_defined_values(const IrValue *phi) {
  for (uint32_t i = 0; i < phi->operand_count; i++)
    if (!ir_operand_is_never_poison(phi, i))
      return false;
  return !(phi->flags & IR_FAST_MATH);
}

bool ir_is_never_poison(const IrValue *value) {
  if (ir_is_constant(value))
    return value->kind == IR_GLOBAL || value->kind == IR_NULL || value->kind == IR_INTEGER;
  if (value->flags & IR_SPECULATIVE)
    return false;
  if (value->opcode == IR_PHI)
    return joins_defined_values(value);
  if (value->opcode == IR_FREEZE || value->opcode == IR_ALLOCA)
    return true;
  return (value->attributes || ir_is_call(value)) && promises_defined(ir_value_attributes(value));
}

/* Whether the result is defined wherever all the operands are. */
static bool makes_no_poison(const IrValue *value) {
  if (value->kind != IR_INSTRUCTION || (value->flags & IR_POISON_FLAGS))
    return false;
  switch (value->opcode) {
  case IR_ADD:
  case IR_SUB:
  case IR_MUL:
  case IR_AND:
  case IR_OR:
  case IR_XOR:
  case IR_TRUNC:
  case IR_ZEXT:
  case IR_SEXT:
  case IR_ICMP:
  case IR_SELECT: return true;
  default: return false;
  }
}

static bool take_step(uint32_t *steps) {
  return *steps && (*steps)--;
}

static bool propagates_to(const IrValue *from, const IrValue *to, uint32_t *steps) {
  if (from == to || to->kind != IR_INSTRUCTION || !take_step(steps))
    return from == to;
  for (uint32_t i = 0; i < to->operand_count; i++)
    if (ir_poison_effect(to, i) == IR_POISON_PROPAGATES &&
        propagates_to(from, to->operands[i], steps))
      return true;
  return false;
}

static bool poison_implies(const IrValue *from, const IrValue *to, uint32_t *steps) {
  if (ir_is_never_poison(from) || propagates_to(from, to, steps))
    return true;
  if (!makes_no_poison(from) || !take_step(steps))
    return false;
  for (uint32_t i = 0; i < from->operand_count; i++)
    if (!poison_implies(from->operands[i], to, steps))
      return false;
  return true;
}

bool ir_poison_implies(const IrValue *from, const IrValue *to, uint32_t steps) {
  return poison_implies(from, to, &steps);
}
