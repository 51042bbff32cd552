/* The names, signatures and implicit attributes of intrinsics. */
#include "ir/internal.h"

typedef enum Nature {
  PURE,         /* a function of its operands */
  OPAQUE_VALUE, /* touches no memory, but must stay where it is */
  MARKER,       /* has an effect that no program can see */
  ON_ARGUMENTS, /* touches only what its arguments point to */
  ENDS_PROGRAM,
  MAY_DEOPTIMIZE
} Nature;

/* A signature has a letter for the result and for each parameter:
 *   T  one integer type, or vector of integers     b  i1       v  void
 *   P  one pointer type    p  any pointer          i  any integer, or vector of them
 *   o  {T, i1}             =  one type of any kind  ?  anything   *  any more parameters
 * T, P, i and p are all scalars, or all vectors of one length. */
typedef struct Description {
  const char *name;
  IrIntrinsic intrinsic;
  Nature nature;
  const char *signature;
} Description;

static const Description KNOWN[] = {
    {"assume", IR_ASSUME, MARKER, "vb"},
    {"experimental.guard", IR_GUARD, MAY_DEOPTIMIZE, "vb"},
    {"experimental.widenable.condition", IR_WIDENABLE_CONDITION, MARKER, "b"},
    {"experimental.deoptimize", IR_DEOPTIMIZE, MAY_DEOPTIMIZE, "?*"},
    {"umin", IR_UMIN, PURE, "TTT"},
    {"smin", IR_SMIN, PURE, "TTT"},
    {"umax", IR_UMAX, PURE, "TTT"},
    {"smax", IR_SMAX, PURE, "TTT"},
    {"uadd.sat", IR_UADD_SAT, PURE, "TTT"},
    {"sadd.sat", IR_SADD_SAT, PURE, "TTT"},
    {"usub.sat", IR_USUB_SAT, PURE, "TTT"},
    {"ssub.sat", IR_SSUB_SAT, PURE, "TTT"},
    {"ushl.sat", IR_USHL_SAT, PURE, "TTT"},
    {"sshl.sat", IR_SSHL_SAT, PURE, "TTT"},
    {"uadd.with.overflow", IR_UADD_WITH_OVERFLOW, PURE, "oTT"},
    {"sadd.with.overflow", IR_SADD_WITH_OVERFLOW, PURE, "oTT"},
    {"usub.with.overflow", IR_USUB_WITH_OVERFLOW, PURE, "oTT"},
    {"ssub.with.overflow", IR_SSUB_WITH_OVERFLOW, PURE, "oTT"},
    {"umul.with.overflow", IR_UMUL_WITH_OVERFLOW, PURE, "oTT"},
    {"smul.with.overflow", IR_SMUL_WITH_OVERFLOW, PURE, "oTT"},
    {"ucmp", IR_UCMP, PURE, "iTT"},
    {"scmp", IR_SCMP, PURE, "iTT"},
    {"abs", IR_ABS, PURE, "TTb"},
    {"ctpop", IR_CTPOP, PURE, "TT"},
    {"ctlz", IR_CTLZ, PURE, "TTb"},
    {"cttz", IR_CTTZ, PURE, "TTb"},
    {"bswap", IR_BSWAP, PURE, "TT"},
    {"bitreverse", IR_BITREVERSE, PURE, "TT"},
    {"fshl", IR_FSHL, PURE, "TTTT"},
    {"fshr", IR_FSHR, PURE, "TTTT"},
    {"vscale", IR_VSCALE, PURE, "T"},
    {"ptrmask", IR_PTRMASK, PURE, "PPT"},
    {"expect", IR_EXPECT, OPAQUE_VALUE, "TTT*"},
    {"loop.decrement.reg", IR_LOOP_DECREMENT_REG, MARKER, "TTT"},
    {"start.loop.iterations", IR_START_LOOP_ITERATIONS, MARKER, "TT"},
    {"annotation", IR_ANNOTATION, MARKER, "TT*"},
    {"ptr.annotation", IR_PTR_ANNOTATION, MARKER, "PP*"},
    {"launder.invariant.group", IR_LAUNDER_INVARIANT_GROUP, MARKER, "PP"},
    {"strip.invariant.group", IR_STRIP_INVARIANT_GROUP, PURE, "PP"},
    {"ssa.copy", IR_SSA_COPY, OPAQUE_VALUE, "=="},
    {"threadlocal.address", IR_THREADLOCAL_ADDRESS, PURE, "PP"},
    {"lifetime.start", IR_LIFETIME_START, ON_ARGUMENTS, "v?*"},
    {"lifetime.end", IR_LIFETIME_END, ON_ARGUMENTS, "v?*"},
    {"dbg", IR_DBG, PURE, "v*"},
    {"donothing", IR_DO_NOTHING, OPAQUE_VALUE, "v*"},
    {"sideeffect", IR_DO_NOTHING, MARKER, "v*"},
    {"pseudoprobe", IR_DO_NOTHING, MARKER, "v*"},
    {"var.annotation", IR_DO_NOTHING, MARKER, "v*"},
    {"experimental.noalias.scope.decl", IR_DO_NOTHING, MARKER, "v*"},
    {"trap", IR_TRAP, ENDS_PROGRAM, "v*"},
    {"ubsantrap", IR_TRAP, ENDS_PROGRAM, "v*"},
    {"memcpy", IR_MEMCPY, ON_ARGUMENTS, "vppTb"},
    {"memmove", IR_MEMMOVE, ON_ARGUMENTS, "vppTb"},
    {"memset", IR_MEMSET, ON_ARGUMENTS, "vpiTb"}};

/* Others that are pure, each with a space after it. */
static const char OTHER_PURE[] =
    "canonicalize ceil copysign cos exp exp2 fabs floor fma fmuladd fptosi.sat fptoui.sat "
    "get.active.lane.mask is.constant is.fpclass llrint llround log log10 log2 lrint lround "
    "maximum maxnum minimum minnum nearbyint objectsize pow powi rint round roundeven sin sqrt "
    "stepvector trunc vector.extract vector.insert vector.reduce vector.reverse ";

static const char PREFIX[] = "@llvm.";

bool ir_is_intrinsic_name(Slice name) {
  return ir_starts_with(name, PREFIX);
}

/* Types follow the stem, each after a dot. */
static bool has_stem(Slice name, const char *stem, size_t length) {
  return name.length >= length && memcmp(name.bytes, stem, length) == 0 &&
         (name.length == length || name.bytes[length] == '.');
}

static void set_nature(IrBehaviour *behaviour, Nature nature) {
  enum { TAME = IR_NOUNWIND | IR_WILLRETURN | IR_NOFREE | IR_NOSYNC };
  static const IrBehaviour NATURES[] = {
      [PURE] = {.flags = TAME | IR_SPECULATABLE},
      [OPAQUE_VALUE] = {.flags = TAME},
      [MARKER] = {.flags = TAME, .effects = IR_ON_INACCESSIBLE},
      [ON_ARGUMENTS] = {.flags = TAME & ~IR_NOSYNC, .effects = IR_ON_ARGUMENTS},
      [ENDS_PROGRAM] = {.flags = IR_NOUNWIND | IR_NORETURN, .effects = IR_ON_INACCESSIBLE},
      [MAY_DEOPTIMIZE] = {.effects = IR_ANY_EFFECT}};
  behaviour->flags = NATURES[nature].flags;
  behaviour->effects = NATURES[nature].effects;
  if (!behaviour->fingerprint)
    behaviour->fingerprint = nature + 1;
}

void ir_recognise_intrinsic(IrFunction *function, Slice name) {
  name = (Slice){name.bytes + strlen(PREFIX), name.length - strlen(PREFIX)};
  /* LLVM gives an intrinsic its own attributes again, without this one that a pass may infer. */
  if (function->behaviour.flags & IR_MUSTPROGRESS)
    function->behaviour.fingerprint -= hash_bytes("mustprogress", strlen("mustprogress"));
  for (size_t i = 0; i < COUNT_OF(KNOWN); i++) {
    if (has_stem(name, KNOWN[i].name, strlen(KNOWN[i].name))) {
      function->intrinsic = KNOWN[i].intrinsic;
      set_nature(&function->behaviour, KNOWN[i].nature);
      return;
    }
  }
  function->intrinsic = IR_OTHER_INTRINSIC;
  for (const char *stem = OTHER_PURE; *stem; stem += strcspn(stem, " ") + 1)
    if (has_stem(name, stem, strcspn(stem, " ")))
      set_nature(&function->behaviour, PURE);
}

/* These take a truth value for it, and no other one. */
bool ir_is_volatile_intrinsic(const IrValue *call) {
  Slice name = ir_called_operand(call)->name;
  if (!ir_starts_with(name, "@llvm.mem") && !ir_starts_with(name, "@llvm.experimental.memset") &&
      !ir_starts_with(name, "@llvm.matrix.column.major"))
    return false;
  for (uint32_t i = 0; i < call->call->argument_count; i++) {
    const IrValue *argument = call->operands[i];
    if (ir_is_truth(argument->type) && (argument->kind != IR_INTEGER || argument->integer.word))
      return true;
  }
  return false;
}

/* The types that T and P stand for, and the first that has lanes or could have, once they are met.
 */
typedef struct Bindings {
  const IrType *integer, *other, *shape;
} Bindings;

static bool binds(const IrType **binding, const IrType *type) {
  if (!*binding)
    *binding = type;
  return *binding == type;
}

static bool binds_shape(Bindings *bindings, const IrType *type) {
  if (!bindings->shape)
    bindings->shape = type;
  return ir_same_shape(bindings->shape, type);
}

static bool matches(char letter, const IrType *type, Bindings *bindings) {
  if (strchr("TPip", letter) && !binds_shape(bindings, type))
    return false;
  switch (letter) {
  case 'T': return ir_is_integer(ir_scalar_type(type)) && binds(&bindings->integer, type);
  case 'P': return ir_is_pointer(type) && binds(&bindings->other, type);
  case '=': return binds(&bindings->other, type);
  case 'i': return ir_is_integer(ir_scalar_type(type));
  case 'p': return ir_is_pointer(type);
  case 'b': return ir_is_truth(type);
  case 'v': return type->kind == IR_TYPE_VOID;
  case 'o':
    return type->kind == IR_TYPE_STRUCT && type->count == 2 &&
           binds(&bindings->integer, type->fields[0]) &&
           ir_is_truth(ir_scalar_type(type->fields[1])) && binds_shape(bindings, type->fields[1]);
  default: return letter == '?';
  }
}

static bool fits(const char *letters, const IrType *signature) {
  Bindings bindings = {0};
  if (!matches(*letters++, signature->element, &bindings))
    return false;
  for (uint64_t i = 0; i < signature->count && *letters != '*'; i++)
    if (!matches(*letters++, signature->fields[i], &bindings))
      return false;
  return !*letters || *letters == '*';
}

static bool suits_width(IrIntrinsic intrinsic, const IrType *signature) {
  uint32_t width = ir_scalar_type(signature->element)->width;
  if (intrinsic == IR_UCMP || intrinsic == IR_SCMP)
    return width > 1;
  if (intrinsic == IR_VSCALE)
    return ir_is_held_integer(signature->element);
  if (intrinsic == IR_PTRMASK)
    return signature->fields[1]->width == signature->element->index_width;
  if (intrinsic == IR_MEMSET && signature->fields[1]->width != 8)
    return false;
  if (intrinsic == IR_MEMSET || intrinsic == IR_MEMCPY || intrinsic == IR_MEMMOVE)
    return ir_is_held_integer(signature->fields[2]);
  if (intrinsic == IR_LIFETIME_START || intrinsic == IR_LIFETIME_END)
    return !signature->variadic && ir_is_pointer(signature->fields[signature->count - 1]);
  return intrinsic != IR_BSWAP || width % 16 == 0;
}

IrIntrinsic ir_intrinsic_with_signature(IrIntrinsic intrinsic, const IrType *signature) {
  if (intrinsic <= IR_OTHER_INTRINSIC)
    return intrinsic;
  const Description *known = KNOWN;
  while (known->intrinsic != intrinsic)
    known++;
  return fits(known->signature, signature) && suits_width(intrinsic, signature)
             ? intrinsic
             : IR_OTHER_INTRINSIC;
}

bool ir_calls_intrinsic(const IrValue *value, const char *prefix) {
  if (!ir_intrinsic(value))
    return false;
  Slice name = ir_called_operand(value)->name;
  return name.length > strlen(prefix) && ir_starts_with(name, prefix);
}
