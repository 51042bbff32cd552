/* Where the IR leaves a result open, a compiler may settle it in one way for a call that it inlines
 * and folds, and in another for a call that it keeps. */
#include "memory/variations.h"

#include "memory/effects.h"

/* The other fast-math flags only make poison. */
enum { LOOSE_FLAGS = IR_FAST_MATH & ~(IR_NNAN | IR_NINF) };

typedef struct ExactIntrinsic {
  const char *prefix;
  bool shows_float_bits;
} ExactIntrinsic;

/* Of the intrinsics with no meaning here, those whose operands fix the result, up to which NaN it
 * is. Any other may approximate, choose, or tell of its frame or of what the compiler knows. */
static const ExactIntrinsic EXACT_INTRINSICS[] = {
    {"@llvm.ceil.", false},
    {"@llvm.copysign.", true},
    {"@llvm.fabs.", false},
    {"@llvm.floor.", false},
    {"@llvm.fma.", false},
    {"@llvm.fptosi.sat.", false},
    {"@llvm.fptoui.sat.", false},
    {"@llvm.is.fpclass.", true},
    {"@llvm.maximum.", false},
    {"@llvm.minimum.", false},
    {"@llvm.nearbyint.", false},
    {"@llvm.rint.", false},
    {"@llvm.round.", false},
    {"@llvm.roundeven.", false},
    {"@llvm.sqrt.", false},
    {"@llvm.trunc.", false},
    {"@llvm.vector.reduce.add.", false},
    {"@llvm.vector.reduce.and.", false},
    {"@llvm.vector.reduce.mul.", false},
    {"@llvm.vector.reduce.or.", false},
    {"@llvm.vector.reduce.smax.", false},
    {"@llvm.vector.reduce.smin.", false},
    {"@llvm.vector.reduce.umax.", false},
    {"@llvm.vector.reduce.umin.", false},
    {"@llvm.vector.reduce.xor.", false},
};

static const ExactIntrinsic *exact_intrinsic(const IrValue *call) {
  if (ir_intrinsic(call) != IR_OTHER_INTRINSIC)
    return NULL;
  for (size_t i = 0; i < COUNT_OF(EXACT_INTRINSICS); i++)
    if (ir_calls_intrinsic(call, EXACT_INTRINSICS[i].prefix))
      return &EXACT_INTRINSICS[i];
  return NULL;
}

static bool is_floating(const IrValue *value) {
  return ir_scalar_type(value->type)->kind == IR_TYPE_FLOAT;
}

/* The standard does not fix how the library's functions round, or which zero `fmin` gives. */
static bool is_loose_call(const ModuleEffects *effects, const IrValue *call) {
  if (ir_intrinsic(call) == IR_OTHER_INTRINSIC)
    return call->type->kind != IR_TYPE_VOID && !exact_intrinsic(call);
  return is_floating(call) && call_library(effects, call);
}

static bool is_library_comparison(const ModuleEffects *effects, const IrValue *value) {
  const LibraryFunction *library = ir_is_call(value) ? call_library(effects, value) : NULL;
  return library && library->traits & LIBRARY_COMPARES;
}

/* A function's call of itself adds nothing, by induction on the depth of calls. Any other call that
 * closes a cycle leads to a body of which nothing is known yet. */
static unsigned call_variations(const ModuleEffects *effects, const IrValue *call) {
  const IrFunction *callee = call->call->callee;
  if (!callee || call->call->bundle_count || call->call->behaviour.flags & IR_CONVERGENT ||
      ir_value_attributes(call).flags & IR_NOALIAS)
    return VARIES_FREELY;
  if (!effects || !callee->blocks.count)
    return 0;
  const CallSummary *summary = &effects->summaries[callee->index];
  return summary->is_begun ? summary->variations : VARIES_FREELY;
}

bool call_is_repeatable(const ModuleEffects *effects, const IrValue *call) {
  return !is_library_comparison(effects, call) && !variations_show(call_variations(effects, call));
}

/* Whether a result may depend on where the object lies. Addresses that stay within it compare alike
 * wherever that is. */
static bool shows_address(const Objects *objects, const IrValue *object) {
  unsigned uses = objects->uses[object->index];
  return uses & (ADDRESS_GIVEN_AWAY | ADDRESS_READ) ||
         (uses & ADDRESS_COMPARED && uses & ADDRESS_STRAYS);
}

/* Whether it treats all NaNs alike, or only hands them on to what is looked at in its turn. */
static bool hides_float_bits(const Objects *objects, const IrValue *user) {
  switch (user->opcode) {
  case IR_FADD ... IR_FNEG:
  case IR_FPTRUNC ... IR_FPTOSI:
  case IR_EXTRACTELEMENT ... IR_SHUFFLEVECTOR:
  case IR_FCMP:
  case IR_PHI:
  case IR_SELECT:
  case IR_RET: return true;
  case IR_STORE: return object_is_variable(objects, user->operands[1]);
  case IR_CALL:
  case IR_INVOKE: {
    const ExactIntrinsic *exact = exact_intrinsic(user);
    return exact ? !exact->shows_float_bits : call_summary(objects->effects, user) != NULL;
  }
  default: return false;
  }
}

static bool may_make_nan(const Objects *objects, const IrValue *value) {
  if (ir_is_call(value))
    return is_floating(value) && !call_summary(objects->effects, value);
  return (value->opcode >= IR_FADD && value->opcode <= IR_FREM) || value->opcode == IR_FPTRUNC ||
         value->opcode == IR_FPEXT;
}

static bool tests_for_zero(const IrValue *user) {
  return user->opcode == IR_ICMP && comparison_is_equality(user->comparison) &&
         user->operands[1]->kind == IR_INTEGER && int_is_zero(user->operands[1]->integer);
}

static unsigned variations_by_operands(const Objects *objects, const IrValue *user) {
  unsigned variations = has_undef_operand(user) ? VARIES_BY_UNDEF : 0;
  for (uint32_t i = 0; i < user->operand_count; i++) {
    if (is_floating(user->operands[i]) && !hides_float_bits(objects, user))
      variations |= SHOWS_FLOAT_BITS;
    if (is_library_comparison(objects->effects, user->operands[i]) && !tests_for_zero(user))
      variations |= VARIES_FREELY;
  }
  return variations;
}

/* An atomic load may see another thread's store, even in a function whose attributes say that it
 * only reads. */
static bool is_loose(const Objects *objects, const IrValue *value) {
  return value->flags & LOOSE_FLAGS || value->opcode == IR_FREEZE ||
         (value->opcode == IR_LOAD && !is_plain_access(value)) ||
         (ir_is_call(value) && is_loose_call(objects->effects, value));
}

/* Each call may have its frame at another address, and may read another value of undef. */
unsigned variations_by(const Objects *objects, const IrValue *value) {
  if (object_is_in_frame(value))
    return shows_address(objects, value) ? VARIES_FREELY : 0;
  if (is_loose(objects, value))
    return VARIES_FREELY;
  return variations_by_operands(objects, value) | (may_make_nan(objects, value) ? MAKES_NAN : 0) |
         (ir_is_call(value) ? call_variations(objects->effects, value) : 0);
}
