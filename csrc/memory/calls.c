/* What a call does with its pointers, and whether it returns. */
#include "memory/effects.h"

/* Null where the name says nothing: a freestanding program may give it any meaning. */
static const IrFunction *standard_callee(const IrValue *call) {
  uint32_t flags = call->call->behaviour.flags;
  return (flags & (IR_NOBUILTIN | IR_BUILTIN)) == IR_NOBUILTIN ? NULL : call->call->callee;
}

bool call_ends_program(const IrValue *call) {
  const IrFunction *callee = standard_callee(call);
  return callee && library_ends_program(callee);
}

const LibraryFunction *call_library(const ModuleEffects *effects, const IrValue *call) {
  const IrFunction *callee = standard_callee(call);
  if (!effects || !callee)
    return NULL;
  const LibraryFunction *library = effects->library[callee->value->index];
  /* Only in a `builtin` call does a replaceable function surely allocate or free. */
  bool is_builtin = call->call->behaviour.flags & IR_BUILTIN;
  return library && library_is_replaceable(library) && !is_builtin ? NULL : library;
}

const CallSummary *call_summary(const ModuleEffects *effects, const IrValue *call) {
  const IrFunction *callee = call->call->callee;
  const CallSummary *summary =
      effects && callee && callee->blocks.count ? &effects->summaries[callee->index] : NULL;
  return summary && summary->is_known && !call->call->bundle_count ? summary : NULL;
}

const IrValue *call_result_base(const ModuleEffects *effects, const IrValue *call) {
  const LibraryFunction *library = call_library(effects, call);
  IrIntrinsic intrinsic = ir_intrinsic(call);
  if ((library && library->traits & LIBRARY_RETURNS_FIRST) || intrinsic == IR_PTRMASK ||
      intrinsic == IR_THREADLOCAL_ADDRESS || intrinsic == IR_LAUNDER_INVARIANT_GROUP ||
      intrinsic == IR_STRIP_INVARIANT_GROUP)
    return ir_is_pointer(call->operands[0]->type) ? call->operands[0] : NULL;
  return ir_is_pointer(call->type) ? ir_returned_argument(call) : NULL;
}

bool call_captures(const ModuleEffects *effects, const IrValue *call, uint32_t argument) {
  const LibraryFunction *library = call_library(effects, call);
  const CallSummary *summary = call_summary(effects, call);
  IrIntrinsic intrinsic = ir_intrinsic(call);
  uint32_t flags = ir_argument_flags(call, argument);
  bool is_further = argument >= call->call->signature->count;
  if (library) /* what is printed as an address may be scanned again */
    return is_further ? library->traits & LIBRARY_PRINTS && library_may_convert(call, 'p')
                      : strchr("kx", library->parameters[argument]) != NULL;
  if (is_lifetime_marker(call) || is_bulk_access(call) ||
      (intrinsic && !argument && call_result_base(effects, call)))
    return false;
  if (flags & IR_BYVAL || (flags & (IR_NOCAPTURE | IR_RETURNED)) == IR_NOCAPTURE)
    return false;
  return !summary || is_further || summary->uses[argument] & ADDRESS_GIVEN_AWAY;
}

bool call_returns(const ModuleEffects *effects, const IrValue *call) {
  const LibraryFunction *library = call_library(effects, call);
  const CallSummary *summary = call_summary(effects, call);
  return ir_always_continues(call) || (library && library->traits & LIBRARY_RETURNS) ||
         (summary && summary->returns);
}

static bool allows_all(const IrValue *call, uint32_t effects) {
  return (call->call->behaviour.effects & effects) == effects;
}

/* `memory` tells only of the callee's own accesses, and counts an ordered one as a read and a
 * write of its place. The intrinsics and the library's functions that are known here order nothing.
 */
bool call_may_synchronise(const IrValue *call) {
  const IrFunction *callee = standard_callee(call);
  IrIntrinsic intrinsic = ir_intrinsic(call);
  if (call->call->behaviour.flags & IR_NOSYNC || (intrinsic && intrinsic != IR_OTHER_INTRINSIC))
    return false;
  return allows_all(call, IR_ON_OTHER) ||
         ((allows_all(call, IR_ON_ARGUMENTS) || allows_all(call, IR_ON_INACCESSIBLE)) &&
          !(callee && library_function(callee)));
}

/* Some declarations lack the attribute, as the intrinsic of `__builtin_setjmp` always does. */
bool call_returns_twice(const IrValue *call) {
  static const char *const NAMES[] = {
      "@setjmp", "@_setjmp",    "@sigsetjmp", "@__sigsetjmp",
      "@vfork",  "@getcontext", "@savectx",   "@llvm.eh.sjlj.setjmp"};
  Slice name = ir_called_operand(call)->name;
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (slice_equal(name, slice_of(NAMES[i])))
      return true;
  return call->call->behaviour.flags & IR_RETURNS_TWICE;
}

bool global_is_private(const ModuleEffects *effects, const IrValue *global) {
  IrLinkage linkage = global->global->linkage;
  return effects && effects->global_uses && !effects->global_uses[global->index] &&
         global->global->kind == IR_VARIABLE && (linkage == IR_INTERNAL || linkage == IR_PRIVATE);
}
