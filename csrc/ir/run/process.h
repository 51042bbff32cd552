/* The state of one run, and what the interpreter's files offer each other.
 *
 * Whatever ends a run only records that, and gives some harmless datum; the main loop looks after
 * each instruction. Data never change, and their parts and limbs last until the next reset. */
#ifndef SCEV_IR_RUN_PROCESS_H
#define SCEV_IR_RUN_PROCESS_H

#include "ir/internal.h"

enum {
  RUN_MEMORY_LIMIT = 256 << 20, /* bytes */
  RUN_CALL_DEPTH_LIMIT = 10000,
  RUN_PARTS_LIMIT = 1 << 16 /* of one vector or aggregate */
};

typedef enum ObjectKind { OBJECT_BUFFER, OBJECT_STACK, OBJECT_GLOBAL } ObjectKind;

typedef struct Object {
  ObjectKind kind;
  bool dead;
  uint32_t number; /* from 1, in rising order of address */
  uint64_t address, size;
  uint64_t seed; /* of its untouched bytes */
  const IrValue *global;
  struct Object *earlier; /* the one that its frame made before it */
  /* Null until first used. The state of an untouched byte is IR_NOT_COMPUTED. */
  uint8_t *bytes, *states;
} Object;

typedef struct Frame Frame;
struct Frame {
  const IrFunction *function;
  IrDatum *data;
  const IrValue *const *next; /* the instruction that runs next, or the call that is running */
  Frame *caller;
  ArenaMark mark;
  Object *last_object;
  uint32_t depth;
};

typedef struct IrProcess {
  IrModule *module;
  Arena *memory, *stack, *scratch;
  IrSettings settings;
  IrRun run; /* it has ended once there is a reason */
  Frame *frame, *outermost;
  uint64_t choices, used_bytes, next_address;
  uint32_t nesting;
  VECTOR(Object *) objects;
  Map globals;      /* to objects */
  Map strays;       /* the addresses of stored pointers that lay outside their objects */
  Map pure_results; /* a hash of a call to its datum */
} Process;

static inline IrDatum datum_in_state(IrState state) {
  return (IrDatum){.state = state};
}

static inline bool has_parts(const IrType *type) {
  return type->kind >= IR_TYPE_VECTOR && type->kind <= IR_TYPE_STRUCT;
}

static inline IrDatum part_of(IrDatum whole, uint64_t index) {
  return whole.state == IR_DEFINITE ? whole.parts[index] : whole;
}

static inline uint64_t scaled(const Process *process, const IrType *type, uint64_t amount) {
  return type->scalable ? amount * process->settings.vscale : amount;
}

static inline uint64_t part_count(const Process *process, const IrType *type) {
  return type->kind == IR_TYPE_VECTOR ? scaled(process, type, type->count) : type->count;
}

/* machine.c. The first three end the run, unless it has ended, and return an unknown datum. */
IrDatum process_end(Process *process, IrOutcome outcome, const char *reason);
IrDatum process_undefined(Process *process, const char *reason);
IrDatum process_unsupported(Process *process, const char *reason);
/* Whether the datum is definite. If not, the run ends, and poison is undefined behaviour. */
bool process_needs(Process *process, IrDatum datum, const char *if_poison, const char *if_unknown);
/* These return false, and end the run, at the limit. */
bool process_spend(Process *process, uint64_t bytes);
bool process_descend(Process *process);
/* Makes `whole` a definite datum of the type, whose parts are to be filled in. Null at the limit.
 */
IrDatum *process_new_parts(Process *process, const IrType *type, IrDatum *whole);
/* The same for parts that are found by recursion. Unless it is null, process_ascend follows. */
IrDatum *process_descend_to_parts(Process *process, const IrType *type, IrDatum *whole);
IrDatum process_keep(Process *process, Int integer);
/* Bits that depend on nothing but the two numbers. */
uint64_t process_scramble(uint64_t seed, uint64_t number);
uint64_t process_choose(Process *process);
/* Small numbers and the ends of ranges come often. */
Int process_invent_integer(Process *process, uint32_t width, uint64_t choice);

static inline void process_ascend(Process *process) {
  process->nesting--;
}

/* objects.c */
/* Unknown, and the run ends, if there is no room. */
IrDatum object_new(Process *process, ObjectKind kind, const IrType *pointer_type, uint64_t size,
                   uint64_t alignment);
IrDatum object_of_global(Process *process, const IrValue *global);
/* The pointer with that address, based on the object that lies there. */
IrDatum object_pointer_at(const Process *process, Int address);
bool object_holds(const Process *process, IrDatum pointer, uint64_t size);
IrDatum object_address(Process *process, const IrValue *address, const IrDatum *operands);

static inline Object *object_of(const Process *process, IrDatum pointer) {
  return pointer.state == IR_DEFINITE && pointer.object ? process->objects.items[pointer.object - 1]
                                                        : NULL;
}

/* memory.c */
IrDatum memory_load(Process *process, IrDatum pointer, const IrType *type, uint64_t alignment);
void memory_store(Process *process, IrDatum pointer, const IrType *type, IrDatum datum,
                  uint64_t alignment);
void memory_copy(Process *process, IrDatum target, IrDatum source, uint64_t size);
void memory_fill(Process *process, IrDatum target, IrDatum byte, uint64_t size);
void memory_set_bytes(Process *process, IrDatum target, Slice bytes);
IrDatum memory_reinterpret(Process *process, IrDatum datum, const IrType *from, const IrType *to);

/* operations.c */
IrDatum evaluate_constant(Process *process, const IrValue *constant);
/* One that does not touch memory or change the course of the run. */
IrDatum evaluate_operation(Process *process, const IrValue *operation);
IrDatum evaluate_with(Process *process, const IrValue *operation, const IrDatum *operands);
/* Of a vector, one lane. The operands are as many as `ir_computed_operands` says. */
IrDatum evaluate_lane(Process *process, const IrValue *operation, const IrDatum *operands,
                      uint32_t count);

static inline IrDatum datum_of(Process *process, const IrValue *value) {
  if (ir_is_local(value))
    return process->frame->data[value->index];
  return value->kind == IR_INTEGER ? ir_definite(value->integer)
                                   : evaluate_constant(process, value);
}

/* calls.c */
/* The datum as the attributes leave it: perhaps poison, or the end of the run. */
IrDatum apply_attributes(Process *process, IrDatum datum, const IrType *type,
                         const IrAttributes *attributes);
/* Those of a call's or a load's result. */
IrDatum apply_result_attributes(Process *process, IrDatum datum, const IrValue *instruction);
IrDatum call_declared(Process *process, const IrValue *call, const IrFunction *callee,
                      const IrDatum *arguments);

/* intrinsics.c */
IrDatum call_intrinsic(Process *process, const IrValue *call, const IrDatum *arguments);

#endif
