/* The intrinsics that are more than arithmetic on integers. */
#include "ir/run/process.h"

static IrDatum with_overflow(Process *process, const IrValue *call, const IrDatum *arguments) {
  IrDatum whole = datum_in_state(IR_IS_UNKNOWN);
  if (has_parts(call->operands[0]->type))
    return whole;
  if (arguments[0].state != IR_DEFINITE || arguments[1].state != IR_DEFINITE)
    return arguments[arguments[0].state == IR_DEFINITE || arguments[1].state == IR_IS_POISON];
  IrDatum *parts = process_new_parts(process, call->type, &whole);
  Int result;
  if (parts) {
    bool overflows = ir_compute_with_overflow(process->scratch, call->call->intrinsic,
                                              arguments[0].integer, arguments[1].integer, &result);
    parts[0] = process_keep(process, result);
    parts[1] = ir_definite((Int){.width = 1, .word = overflows});
  }
  return whole;
}

static bool has_tag(const IrBundle *bundle, const char *tag) {
  return slice_equal(bundle->tag, slice_of(tag));
}

/* The bundle's number at that place, or 0. */
static uint64_t bundle_number(Process *process, const IrValue *call, const IrBundle *bundle,
                              uint32_t index) {
  if (index >= bundle->operand_count)
    return 0;
  const IrValue *operand = call->operands[bundle->first_operand + index];
  IrDatum datum = datum_of(process, operand);
  return ir_is_integer(operand->type) &&
                 process_needs(process, datum, "poison is assumed", "an assumption is unknown")
             ? int_low_word(datum.integer, UNSIGNED)
             : 0;
}

static void assume_bundle(Process *process, const IrValue *call, const IrBundle *bundle) {
  const IrValue *subject = call->operands[bundle->first_operand];
  IrAttributes attributes = {.flags = IR_NOUNDEF | (has_tag(bundle, "nonnull") ? IR_NONNULL : 0)};
  if (!bundle->operand_count || !ir_is_pointer(subject->type) || has_tag(bundle, "ignore"))
    return;
  IrDatum pointer = datum_of(process, subject);
  if (has_tag(bundle, "dereferenceable"))
    attributes.dereferenceable = bundle_number(process, call, bundle, 1);
  if (has_tag(bundle, "align") && pointer.state == IR_DEFINITE) {
    attributes.alignment = bundle_number(process, call, bundle, 1);
    pointer.integer = int_offset(process->scratch, pointer.integer,
                                 (int64_t)-bundle_number(process, call, bundle, 2));
  }
  apply_attributes(process, pointer, subject->type, &attributes);
}

static void assume(Process *process, const IrValue *call, IrDatum condition) {
  if (process_needs(process, condition, "poison is assumed", "an assumption is unknown") &&
      int_is_zero(condition.integer))
    process_undefined(process, "an assumption is false");
  for (uint32_t i = 0; i < call->call->bundle_count; i++)
    assume_bundle(process, call, &call->call->bundles[i]);
}

static void guard(Process *process, IrDatum condition) {
  if (process_needs(process, condition, "a guard on poison",
                    "a guard depends on an unknown value") &&
      int_is_zero(condition.integer))
    process_end(process, IR_RUN_EXITED, "a guard fails");
}

static void move_bytes(Process *process, const IrValue *call, const IrDatum *arguments) {
  if (has_parts(call->operands[1]->type) || has_parts(call->operands[2]->type))
    process_unsupported(process, "a length or a byte is a vector");
  else if (!process_needs(process, arguments[2], "a length is poison", "a length is unknown"))
    return;
  else if (call->call->intrinsic == IR_MEMSET)
    memory_fill(process, arguments[0], arguments[1], int_clamped(arguments[2].integer, UINT64_MAX));
  else
    memory_copy(process, arguments[0], arguments[1], int_clamped(arguments[2].integer, UINT64_MAX));
}

static void mark_lifetime(Process *process, IrDatum pointer, bool starts) {
  Object *object = object_of(process, pointer);
  if (!object || object->kind != OBJECT_STACK || object->address != pointer.integer.word)
    return;
  object->dead = !starts;
  if (starts && object->bytes)
    memory_fill(process, pointer, datum_in_state(IR_IS_UNKNOWN), object->size);
}

/* The mask covers the bits of an index; those above stay. */
static IrDatum mask_pointer(const IrValue *call, const IrDatum *arguments) {
  IrDatum pointer = arguments[0];
  uint32_t width = call->operands[1]->type->width;
  if (!width || width > INT_WORD_BITS || call->type->width > INT_WORD_BITS)
    return datum_in_state(IR_IS_UNKNOWN);
  if (arguments[1].state != IR_DEFINITE)
    return arguments[1];
  pointer.integer.word &= arguments[1].integer.word | ~(UINT64_MAX >> (INT_WORD_BITS - width));
  return pointer;
}

static IrDatum vscale(Process *process, const IrType *type) {
  if (!ir_is_held_integer(type))
    return datum_in_state(IR_IS_UNKNOWN);
  Int value = int_from(process->scratch, type->width, process->settings.vscale);
  return int_clamped(value, UINT32_MAX) == process->settings.vscale ? process_keep(process, value)
                                                                    : datum_in_state(IR_IS_POISON);
}

static IrDatum reduce(Process *process, const IrValue *call, IrDatum vector, IrOpcode opcode,
                      IrIntrinsic intrinsic) {
  const IrValue *operands[] = {call, call}; /* only for their type */
  IrValue step = {.type = call->type,
                  .opcode = opcode,
                  .operands = operands,
                  .call = &(IrCall){.intrinsic = intrinsic}};
  if (call->call->argument_count != 1 || call->operands[0]->type->kind != IR_TYPE_VECTOR ||
      call->operands[0]->type->element != call->type || !ir_computed_operands(&step))
    return datum_in_state(IR_IS_UNKNOWN);
  IrDatum total = part_of(vector, 0);
  for (uint32_t i = 1; vector.state == IR_DEFINITE && i < vector.count; i++)
    total = evaluate_lane(process, &step, (IrDatum[]){total, vector.parts[i]}, 2);
  return total;
}

static IrDatum call_by_name(Process *process, const IrValue *call, const IrDatum *arguments) {
  static const struct {
    const char *prefix;
    IrOpcode opcode;
    IrIntrinsic intrinsic;
  } REDUCTIONS[] = {{"@llvm.vector.reduce.add.", IR_ADD, 0},
                    {"@llvm.vector.reduce.mul.", IR_MUL, 0},
                    {"@llvm.vector.reduce.and.", IR_AND, 0},
                    {"@llvm.vector.reduce.or.", IR_OR, 0},
                    {"@llvm.vector.reduce.xor.", IR_XOR, 0},
                    {"@llvm.vector.reduce.umin.", IR_CALL, IR_UMIN},
                    {"@llvm.vector.reduce.smin.", IR_CALL, IR_SMIN},
                    {"@llvm.vector.reduce.umax.", IR_CALL, IR_UMAX},
                    {"@llvm.vector.reduce.smax.", IR_CALL, IR_SMAX}};
  Slice name = ir_called_operand(call)->name;
  for (size_t i = 0; i < COUNT_OF(REDUCTIONS); i++)
    if (ir_starts_with(name, REDUCTIONS[i].prefix) && call->call->argument_count)
      return reduce(process, call, arguments[0], REDUCTIONS[i].opcode, REDUCTIONS[i].intrinsic);
  bool harmless =
      ir_starts_with(name, "@llvm.stacksave") || ir_starts_with(name, "@llvm.stackrestore") ||
      ir_starts_with(name, "@llvm.prefetch") || ir_starts_with(name, "@llvm.invariant.");
  /* One that reads memory may do so out of bounds. */
  if (!harmless && (ir_has_side_effects(call) || ir_may_read_memory(call)))
    return process_unsupported(process, "this intrinsic is not modelled");
  return datum_in_state(IR_IS_UNKNOWN);
}

IrDatum call_intrinsic(Process *process, const IrValue *call, const IrDatum *arguments) {
  IrIntrinsic intrinsic = call->call->intrinsic;
  switch (intrinsic) {
  case IR_ASSUME: assume(process, call, arguments[0]); break;
  case IR_GUARD: guard(process, arguments[0]); break;
  case IR_WIDENABLE_CONDITION:
    return ir_definite((Int){.width = 1, .word = process_choose(process) % 16 != 0});
  case IR_DEOPTIMIZE: return process_end(process, IR_RUN_EXITED, "the function deoptimises");
  case IR_TRAP: return process_end(process, IR_RUN_EXITED, "a trap");
  case IR_UADD_WITH_OVERFLOW ... IR_SMUL_WITH_OVERFLOW:
    return with_overflow(process, call, arguments);
  case IR_VSCALE: return vscale(process, call->type);
  case IR_PTRMASK: return mask_pointer(call, arguments);
  case IR_PTR_ANNOTATION ... IR_THREADLOCAL_ADDRESS: return arguments[0];
  case IR_LIFETIME_START:
  case IR_LIFETIME_END:
    mark_lifetime(process, arguments[call->call->argument_count - 1],
                  intrinsic == IR_LIFETIME_START);
    break;
  case IR_DBG:
  case IR_DO_NOTHING: break;
  case IR_MEMCPY ... IR_MEMSET: move_bytes(process, call, arguments); break;
  default:
    return ir_computed_operands(call) ? evaluate_with(process, call, arguments)
                                      : call_by_name(process, call, arguments);
  }
  return datum_in_state(IR_NOT_COMPUTED);
}
