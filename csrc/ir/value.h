/* Values: constants, globals, arguments and instructions, all in one structure. */
#ifndef SCEV_IR_VALUE_H
#define SCEV_IR_VALUE_H

#include "ir/attributes.h"
#include "ir/intrinsic.h"
#include "ir/type.h"

typedef struct IrBlock IrBlock;
typedef struct IrFunction IrFunction;
typedef struct IrGlobal IrGlobal;
typedef struct IrValue IrValue;

typedef enum IrKind {
  IR_INSTRUCTION,
  IR_ARGUMENT,
  IR_METADATA, /* an argument of a call, kept as text */
  /* All from here on are constants. Those of equal type and name are one object. */
  IR_GLOBAL,  /* the address of a variable, a function, an alias or an ifunc */
  IR_INTEGER, /* also `zeroinitializer` of an integer type */
  IR_NULL,    /* the null pointer, however it was spelled */
  IR_UNDEF,
  IR_POISON,
  IR_ZERO,           /* `zeroinitializer` of any other type */
  IR_AGGREGATE,      /* an array, a structure or a vector: its parts are the operands */
  IR_SPLAT,          /* a vector full of its one operand */
  IR_STRING,         /* c"..." */
  IR_EXPRESSION,     /* has an opcode, flags and operands, like an instruction */
  IR_OPAQUE_CONSTANT /* floats, inline assembly, block addresses, `none` and so on */
} IrKind;

/* Operands are in the order of the text, without labels. Where that does not say all:
 *   br           none, or the condition; the block's successors are {if true, if false}
 *   switch       the value, then each case; successor i belongs to operand i, and 0 is the default
 *   phi          the incoming values; `incoming[i]` is the block of operand i
 *   call, invoke, callbr   the arguments, then the operands of the bundles, then the callee
 *   store        the value, the address
 *   alloca       the number of elements, which is i32 1 where the text has none
 *   extractvalue, insertvalue   the indices follow as i32 constants
 *
 * IR_OPAQUE_ADDRESS is a getelementptr whose offsets are not known: it steps over a type without a
 * known size, or among elements of a vector that are not whole bytes. */
// clang-format off
#define IR_OPCODES(X) \
  X(RET, "ret") X(BR, "br") X(SWITCH, "switch") X(INDIRECTBR, "indirectbr") X(INVOKE, "invoke") \
  X(CALLBR, "callbr") X(RESUME, "resume") X(CATCHSWITCH, "catchswitch") X(CATCHRET, "catchret") \
  X(CLEANUPRET, "cleanupret") X(UNREACHABLE, "unreachable") \
  X(ADD, "add") X(SUB, "sub") X(MUL, "mul") X(UDIV, "udiv") X(SDIV, "sdiv") X(UREM, "urem") \
  X(SREM, "srem") X(SHL, "shl") X(LSHR, "lshr") X(ASHR, "ashr") X(AND, "and") X(OR, "or") \
  X(XOR, "xor") \
  X(FADD, "fadd") X(FSUB, "fsub") X(FMUL, "fmul") X(FDIV, "fdiv") X(FREM, "frem") X(FNEG, "fneg") \
  X(TRUNC, "trunc") X(ZEXT, "zext") X(SEXT, "sext") X(FPTRUNC, "fptrunc") X(FPEXT, "fpext") \
  X(FPTOUI, "fptoui") X(FPTOSI, "fptosi") X(UITOFP, "uitofp") X(SITOFP, "sitofp") \
  X(PTRTOINT, "ptrtoint") X(PTRTOADDR, "ptrtoaddr") X(INTTOPTR, "inttoptr") \
  X(ADDRSPACECAST, "addrspacecast") X(BITCAST, "bitcast") \
  X(ICMP, "icmp") X(FCMP, "fcmp") X(PHI, "phi") X(SELECT, "select") X(FREEZE, "freeze") \
  X(GETELEMENTPTR, "getelementptr") X(OPAQUE_ADDRESS, "getelementptr") \
  X(ALLOCA, "alloca") X(LOAD, "load") X(STORE, "store") \
  X(FENCE, "fence") X(CMPXCHG, "cmpxchg") X(ATOMICRMW, "atomicrmw") X(CALL, "call") \
  X(EXTRACTELEMENT, "extractelement") X(INSERTELEMENT, "insertelement") \
  X(SHUFFLEVECTOR, "shufflevector") X(EXTRACTVALUE, "extractvalue") X(INSERTVALUE, "insertvalue") \
  X(VA_ARG, "va_arg") X(LANDINGPAD, "landingpad") X(CATCHPAD, "catchpad") \
  X(CLEANUPPAD, "cleanuppad")

typedef enum IrOpcode {
  IR_NO_OPCODE, /* of all but instructions and constant expressions */
#define X(name, text) IR_##name,
  IR_OPCODES(X)
#undef X
  IR_OPCODE_COUNT
} IrOpcode;
// clang-format on

_Static_assert(IR_UNREACHABLE - IR_RET == 10 && IR_XOR - IR_ADD == 12 && IR_SREM - IR_UDIV == 3 &&
                   IR_FNEG - IR_XOR == 6 && IR_BITCAST - IR_TRUNC == 13 &&
                   IR_OPCODE_COUNT - IR_VA_ARG == 4,
               "the families of opcodes are tested as ranges");

/* `flags & FLAGS_BOTH` is a set of Flags. */
enum {
  IR_NUW = FLAG_NUW,
  IR_NSW = FLAG_NSW,
  IR_EXACT = 1 << 2,
  IR_DISJOINT = 1 << 3,
  IR_NNEG = 1 << 4,
  IR_SAMESIGN = 1 << 5,
  IR_INBOUNDS = 1 << 6, /* always comes with IR_NUSW */
  IR_NUSW = 1 << 7,
  IR_NNAN = 1 << 8,
  IR_NINF = 1 << 9,
  IR_NSZ = 1 << 10,
  IR_ARCP = 1 << 11,
  IR_CONTRACT = 1 << 12,
  IR_AFN = 1 << 13,
  IR_REASSOC = 1 << 14,
  IR_VOLATILE = 1 << 15,
  IR_MUSTTAIL = 1 << 16,
  IR_LOOP_MUST_PROGRESS = 1 << 17, /* its !llvm.loop lists llvm.loop.mustprogress */
  IR_UNWINDS_TO_CALLER = 1 << 18,  /* of cleanupret and catchswitch */
  IR_SPECIAL_ALLOCA = 1 << 19,     /* inalloca or swifterror */
  /* These three occur only in a copy; see ir/copy.h. */
  IR_ADDED = 1 << 29,       /* it is not in the text */
  IR_SPECULATIVE = 1 << 28, /* it gives poison where it would be undefined or would not return */
  IR_PROMOTED = 1 << 27,    /* an alloca whose loads have all been replaced by SSA values */
  IR_FAST_MATH = IR_NNAN | IR_NINF | IR_NSZ | IR_ARCP | IR_CONTRACT | IR_AFN | IR_REASSOC,
  /* Those that the writer can drop. */
  IR_OPTIONAL_FLAGS = IR_VOLATILE - 1
};

typedef enum IrOrdering {
  IR_NOT_ATOMIC,
  IR_UNORDERED,
  IR_MONOTONIC,
  IR_ACQUIRE,
  IR_RELEASE,
  IR_ACQ_REL,
  IR_SEQ_CST
} IrOrdering;

typedef struct IrBundle {
  Slice tag; /* without quotes */
  uint32_t first_operand, operand_count;
} IrBundle;

typedef struct IrCall {
  const IrType *signature;
  /* The function, if the call names one and has its type. */
  const IrFunction *callee;
  IrIntrinsic intrinsic;
  uint32_t argument_count, bundle_count;
  uint32_t type_start; /* in the text: what comes before are flags and attributes */
  const IrBundle *bundles;
  /* What holds of this call: its own attributes together with the callee's. */
  IrBehaviour behaviour;
  /* Those written at the call, and never null. `ir_argument_attributes` and
   * `ir_value_attributes` add the callee's. */
  const IrAttributes *result;
  const IrAttributes *const *arguments;
} IrCall;

struct IrValue {
  const IrType *type;
  /* As LLVM prints the operand: `%x`, `%3`, `%"a b"`, `@g`, `-1`, `true`, `ptrtoint (ptr @g to
   * i64)`. Empty for an instruction without a result. */
  Slice name;
  uint8_t kind;       /* an IrKind */
  uint8_t opcode;     /* an IrOpcode */
  uint8_t comparison; /* a Comparison for icmp; for fcmp, a number for each predicate */
  uint8_t ordering;   /* an IrOrdering */
  uint32_t flags;
  /* Arguments and instructions: the place in the function's `values`. Globals: the place in the
   * module's `globals`. Other constants: a number that rises in order of first mention. */
  uint32_t index;
  uint32_t operand_count;
  const IrValue **operands;
  /* The bytes of the module's text that define an instruction, an argument or a global. */
  uint32_t start, end;
  union {
    Int integer;            /* IR_INTEGER */
    Slice string;           /* IR_STRING, decoded */
    const IrGlobal *global; /* IR_GLOBAL */
    struct {
      /* Of an instruction; the entry block for an argument; null for an expression. */
      const IrBlock *block;
      union {
        const IrType *element_type;     /* getelementptr's source, alloca's element */
        const IrBlock *const *incoming; /* phi */
        const IrCall *call;             /* call, invoke, callbr */
      };
      /* Of an argument, or from an instruction's metadata; else null. See ir_value_attributes. */
      const IrAttributes *attributes;
      uint32_t attachments;  /* where the `, !kind !n` begin in the text; `end` if it has none */
      uint8_t alignment_log; /* alloca, load, store, cmpxchg, atomicrmw */
    };
  };
};

static inline bool ir_is_constant(const IrValue *value) {
  return value->kind >= IR_GLOBAL;
}

/* Whether it is an argument or an instruction, so that `index` is its place in the function. */
static inline bool ir_is_local(const IrValue *value) {
  return value->kind <= IR_ARGUMENT;
}

static inline bool ir_is_terminator(const IrValue *value) {
  return value->opcode >= IR_RET && value->opcode <= IR_UNREACHABLE;
}

static inline bool ir_is_integer_binary(const IrValue *value) {
  return value->opcode >= IR_ADD && value->opcode <= IR_XOR;
}

/* Remainders too. */
static inline bool ir_is_division(const IrValue *value) {
  return value->opcode >= IR_UDIV && value->opcode <= IR_SREM;
}

static inline bool ir_is_cast(const IrValue *value) {
  return value->opcode >= IR_TRUNC && value->opcode <= IR_BITCAST;
}

static inline bool ir_is_call(const IrValue *value) {
  return value->opcode == IR_CALL || value->opcode == IR_INVOKE || value->opcode == IR_CALLBR;
}

/* What a call calls: a function's address, any other pointer, or inline assembly. */
static inline const IrValue *ir_called_operand(const IrValue *call) {
  return call->operands[call->operand_count - 1];
}

/* IR_NOT_INTRINSIC for any value that is no call of one. */
static inline IrIntrinsic ir_intrinsic(const IrValue *value) {
  return ir_is_call(value) ? value->call->intrinsic : IR_NOT_INTRINSIC;
}

static inline uint64_t ir_alignment(const IrValue *instruction) {
  return (uint64_t)1 << instruction->alignment_log;
}

/* The names of fcmp's predicates, by their number. */
extern const char *const IR_FLOAT_PREDICATES[16];

const char *ir_opcode_name(IrOpcode opcode);
/* Null if the block is not a predecessor. Linear in the phi's size. */
const IrValue *ir_incoming_value(const IrValue *phi, const IrBlock *from);

/* All that attributes and metadata say of an argument or an instruction's result. Where several
 * sources give ranges, `ranges` has one of them; the two functions below use all. */
IrAttributes ir_value_attributes(const IrValue *value);
/* An integer outside this range is poison. The full set if nothing is declared. */
Range ir_declared_range(Arena *arena, const IrValue *value, Sign preferred);
/* The same without widening several ranges to one. */
bool ir_declared_range_contains(const IrValue *value, Int integer);
IrAttributes ir_argument_attributes(const IrValue *call, uint32_t index);
/* Their `flags` alone. */
uint32_t ir_argument_flags(const IrValue *call, uint32_t index);
/* The argument that has the attribute `returned`, or null. */
const IrValue *ir_returned_argument(const IrValue *call);

bool ir_may_read_memory(const IrValue *instruction);
bool ir_may_write_memory(const IrValue *instruction);
bool ir_may_throw(const IrValue *instruction);
/* Whether it ends, by throwing or otherwise. A volatile operation need not. */
bool ir_will_return(const IrValue *instruction);
/* It may write, throw or never end. */
bool ir_has_side_effects(const IrValue *instruction);
/* Short of undefined behaviour, the next instruction or a successor block always runs. */
bool ir_always_continues(const IrValue *instruction);
/* Whether it calls an intrinsic whose name goes on after a prefix, such as "@llvm.fma.". */
bool ir_calls_intrinsic(const IrValue *value, const char *prefix);

const IrValue *ir_integer_constant(IrModule *module, Int integer);
/* `kind` is IR_UNDEF, IR_POISON or IR_ZERO; the last gives IR_INTEGER or IR_NULL where it can. */
const IrValue *ir_simple_constant(IrModule *module, IrKind kind, const IrType *type);
/* The constant that a load from `offset` bytes into a global gives. Null unless the global is
 * constant, its initialiser is final, the bytes lie inside it and they are known. */
const IrValue *ir_constant_load(IrModule *module, const IrValue *global, uint64_t offset,
                                const IrType *type);

#endif
