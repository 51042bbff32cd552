#include "check/instrument/shadow.h"

#include "analysis/analysis.h"
#include "check/instrument/added.h"
#include "ir/compute.h"
#include "ir/poison.h"

Operand operand_of_value(Emitter *emitter, const IrValue *value) {
  const IrType *type = value->type;
  return (Operand){spell_slice(emitter, type->name), spell_slice(emitter, value->name),
                   ir_is_pointer(type) ? type->index_width : type->width};
}

/* Two readings of undef need not agree, so nothing is tested of what comes from it. */
Operand shadow_of(const Shadows *shadows, const IrValue *value) {
  if (ir_is_local(value) && shadows->of[value->index].name)
    return shadows->of[value->index];
  return operand_truth(value->kind == IR_POISON || value->kind == IR_UNDEF);
}

/* An instruction with its result and its first two operands. */
typedef struct Parts {
  Emitter *emitter;
  const IrValue *value;
  Operand result, a, b;
} Parts;

static Operand shifts_too_far(const Parts *parts) {
  Operand width = operand_integer(parts->emitter, parts->b.width, parts->b.width);
  return emit_compare(parts->emitter, CMP_UGE, parts->b, width);
}

static Operand overflows(const Parts *parts, Sign sign) {
  Emitter *emitter = parts->emitter;
  if (parts->value->opcode == IR_TRUNC)
    return emit_exceeds(emitter, parts->a, parts->result.width, sign);
  uint32_t wide = 2 * parts->a.width;
  Operand a = emit_resize(emitter, parts->a, wide, sign);
  Operand b = emit_resize(emitter, parts->b, wide, sign);
  Operand exact = emit_binary(emitter, ir_opcode_name(parts->value->opcode), a, b);
  return emit_exceeds(emitter, exact, parts->a.width, sign);
}

/* Whether an address has gone round. The bounds of its object are not known here. */
static Operand address_wraps(const Parts *parts) {
  Emitter *emitter = parts->emitter;
  Operand base = emit_resize(emitter, parts->a, parts->a.width, UNSIGNED);
  Operand result = emit_resize(emitter, parts->result, parts->a.width, UNSIGNED);
  Operand below = emit_compare(emitter, CMP_ULT, result, base);
  Operand backwards =
      emit_compare_to_zero(emitter, CMP_SLT, emit_binary(emitter, "sub", result, base));
  if (!(parts->value->flags & IR_NUW))
    return emit_binary(emitter, "xor", below, backwards);
  return parts->value->flags & IR_NUSW ? emit_or(emitter, below, backwards) : below;
}

static Operand breaks_other_flag(const Parts *parts) {
  Emitter *emitter = parts->emitter;
  uint32_t flags = parts->value->flags;
  if (flags & IR_EXACT) {
    bool divides = parts->value->opcode == IR_UDIV || parts->value->opcode == IR_SDIV;
    Operand undone = emit_binary(emitter, divides ? "mul" : "shl", parts->result, parts->b);
    return emit_compare(emitter, CMP_NE, undone, parts->a);
  }
  if (flags & IR_DISJOINT)
    return emit_compare_to_zero(emitter, CMP_NE, emit_binary(emitter, "and", parts->a, parts->b));
  if (!(flags & (IR_NNEG | IR_SAMESIGN)))
    return operand_truth(false);
  Operand negative = emit_compare_to_zero(emitter, CMP_SLT, parts->a);
  if (flags & IR_NNEG)
    return negative;
  return emit_binary(emitter, "xor", negative, emit_compare_to_zero(emitter, CMP_SLT, parts->b));
}

static Operand intrinsic_makes_poison(const Parts *parts) {
  Emitter *emitter = parts->emitter;
  IrIntrinsic intrinsic = ir_intrinsic(parts->value);
  if (intrinsic == IR_USHL_SAT || intrinsic == IR_SSHL_SAT)
    return shifts_too_far(parts);
  if ((intrinsic != IR_ABS && intrinsic != IR_CTLZ && intrinsic != IR_CTTZ) ||
      operand_is(parts->b, false))
    return operand_truth(false);
  Int excluded =
      int_lowest(emitter->arena, parts->a.width, intrinsic == IR_ABS ? SIGNED : UNSIGNED);
  return emit_compare(emitter, CMP_EQ, parts->a, operand_constant(emitter, excluded));
}

static Operand makes_poison(Emitter *emitter, const IrValue *value) {
  Parts parts = {emitter, value, operand_of_value(emitter, value), {0}, {0}};
  parts.a = value->operand_count > 0 ? operand_of_value(emitter, value->operands[0]) : parts.result;
  parts.b = value->operand_count > 1 ? operand_of_value(emitter, value->operands[1]) : parts.a;
  if (value->opcode == IR_CALL)
    return intrinsic_makes_poison(&parts);
  if (value->opcode == IR_GETELEMENTPTR)
    return value->flags & IR_POISON_FLAGS ? address_wraps(&parts) : operand_truth(false);
  Operand poison = breaks_other_flag(&parts);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if (value->flags & flag_of(sign))
      poison = emit_or(emitter, poison, overflows(&parts, sign));
  if (value->opcode < IR_SHL || value->opcode > IR_ASHR)
    return poison;
  /* The tests of its flags shift as well, and so are poison themselves where it shifts too far. */
  return emit_select(emitter, shifts_too_far(&parts), operand_truth(true), poison);
}

static Operand breaks_attributes(Shadows *shadows, const IrValue *value) {
  Emitter *emitter = shadows->emitter;
  IrAttributes attributes = ir_value_attributes(value);
  if (attributes.flags & IR_NOUNDEF ||
      (!attributes.range_count && !(attributes.flags & IR_NONNULL)))
    return operand_truth(false);
  if (value->kind == IR_INSTRUCTION)
    ir_drop_metadata(shadows->edits, value);
  if (ir_is_call(value))
    ir_drop_result_attributes(shadows->edits, value);
  Operand operand = operand_of_value(emitter, value);
  if (ir_is_pointer(value->type))
    return emit_compare_to_zero(emitter, CMP_EQ, operand);
  Range range = ir_declared_range(emitter->arena, value, UNSIGNED);
  return emit_not(emitter, emit_in_range(emitter, operand, range));
}

/* Where the table does not say, an intrinsic is taken to pass poison on, which only tests less. */
static bool inherits(const IrValue *value, uint32_t index) {
  IrPoisonEffect effect = ir_poison_effect(value, index);
  if (effect == IR_POISON_UNKNOWN && ir_is_call(value) && !ir_intrinsic(value))
    return value->operands[index] == ir_returned_argument(value);
  return effect == IR_POISON_PROPAGATES || effect == IR_POISON_UNKNOWN;
}

static Operand inherited(Shadows *shadows, const IrValue *value) {
  Emitter *emitter = shadows->emitter;
  const IrValue *const *operands = value->operands;
  Operand poison = operand_truth(false);
  if (value->opcode == IR_SELECT) {
    Operand condition = emit_freeze(emitter, operand_of_value(emitter, operands[0]));
    poison = emit_select(emitter, condition, shadow_of(shadows, operands[1]),
                         shadow_of(shadows, operands[2]));
  }
  for (uint32_t i = 0; i < value->operand_count; i++)
    if (inherits(value, i))
      poison = emit_or(emitter, poison, shadow_of(shadows, operands[i]));
  return poison;
}

void shadow_define(Shadows *shadows, const IrValue *value) {
  Emitter *emitter = shadows->emitter;
  Operand *shadow = &shadows->of[value->index];
  if (!analysis_models(value->type)) {
    if (ir_is_with_overflow(ir_intrinsic(value)))
      *shadow = inherited(shadows, value);
    return;
  }
  if (value->opcode == IR_PHI) {
    *shadow = (Operand){"i1", spell(emitter, "%%%spoison%u", emitter->prefix, value->index), 1};
    return;
  }
  if (value->flags & IR_POISON_FLAGS)
    ir_drop_flags(shadows->edits, value, value->flags & IR_POISON_FLAGS);
  Operand own = breaks_attributes(shadows, value);
  own = emit_or(emitter, own, makes_poison(emitter, value));
  if (!operand_is(own, false))
    own = emit_freeze(emitter, own);
  *shadow = emit_or(emitter, own, inherited(shadows, value));
}

void shadow_join(Shadows *shadows, const IrValue *phi) {
  if (!analysis_models(phi->type))
    return;
  Text line = {.arena = shadows->emitter->arena};
  text_format(&line, "  %s = phi i1", shadow_of(shadows, phi).name);
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    text_format(&line, "%s [ %s, ", i ? "," : "", shadow_of(shadows, phi->operands[i]).name);
    text_slice(&line, phi->incoming[i]->name);
    text_string(&line, " ]");
  }
  ir_insert_before(shadows->edits, added_text_place(phi), text_contents(&line));
}
