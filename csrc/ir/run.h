/* An interpreter, with poison, undefined behaviour and simple memory.
 *
 * A run that returns or is stopped is one that the function may really have. Where the IR leaves a
 * choice (freeze, the contents of buffers, addresses, the results of declared functions), the seed
 * makes it. What is not modelled (NaN, undef, uninitialised memory) is an *unknown* value, and a
 * run ends as unsupported as soon as its course, or its being defined, would depend on one. */
#ifndef SCEV_IR_RUN_H
#define SCEV_IR_RUN_H

#include "ir/compute.h"
#include "ir/module.h"

typedef enum IrState { IR_NOT_COMPUTED, IR_DEFINITE, IR_IS_POISON, IR_IS_UNKNOWN } IrState;

/* What a value holds. The fields besides `state` have a meaning only where it is definite. */
typedef struct IrDatum IrDatum;
struct IrDatum {
  IrState state;
  uint32_t object; /* that a pointer is based on, or 0 */
  union {
    Int integer; /* also a pointer's address, and the bits of a float */
    struct {     /* of a vector or an aggregate; each has its own state */
      uint32_t count;
      const IrDatum *parts;
    };
  };
};

typedef enum IrOutcome {
  IR_RUN_RETURNED,
  IR_RUN_EXITED, /* by a trap, an exception, a failed guard or a function that does not return */
  IR_RUN_UNDEFINED,
  IR_RUN_OUT_OF_STEPS,
  IR_RUN_UNSUPPORTED, /* also past the limit on memory or on the depth of calls */
  IR_RUN_STOPPED      /* by the observer */
} IrOutcome;

typedef struct IrRun {
  IrOutcome outcome;
  IrDatum result;             /* IR_NOT_COMPUTED unless a value was returned */
  const IrValue *instruction; /* at which it ended, perhaps in a function that was called */
  const char *reason;         /* such as "division by zero"; a constant */
  uint64_t steps;
} IrRun;

typedef struct IrMachine IrMachine;

/* It sees only the outermost call. Each function may be null, and returns false to stop the run. */
typedef struct IrObserver {
  void *state;
  /* Before the phis of `to` change. `from` is null at the entry, where the arguments are set. */
  bool (*edge)(void *state, const IrBlock *from, const IrBlock *to);
  /* After each instruction but a terminator, and after an invoke; for phis, once all are set. */
  bool (*value)(void *state, const IrValue *instruction);
} IrObserver;

/* Zero gives the default, which is in brackets. */
typedef struct IrSettings {
  uint64_t seed;
  uint64_t steps;       /* instructions [1,000,000] */
  uint32_t vscale;      /* [the least that the function allows] */
  uint32_t buffer_size; /* of the objects that the machine invents, in bytes [4096] */
  /* A declared function returns a value that its attributes allow, and changes no memory. One that
   * cannot write gives equal results for equal arguments. Otherwise such a call is unsupported. */
  bool invent_calls;
  /* A pointer that is loaded from untouched bytes of a buffer points to a new buffer. The contents
   * of memory then depend on the order of the loads. */
  bool invent_pointers;
  /* If set, it sees each such call first, and may write memory. It returns a hash of the memory
   * that the result depends on, or 0 if the result may be new each time. */
  uint64_t (*declared)(void *state, const IrValue *call, const IrDatum *arguments);
  /* If set, it may then give the call's result; IR_NOT_COMPUTED leaves that to the machine. */
  IrDatum (*declared_result)(void *state, const IrValue *call, const IrDatum *arguments);
  void *declared_state;
  IrObserver observer;
} IrSettings;

/* `(IrMachine){0}` is safe to close, so a userdata can hold it before it is opened. */
struct IrMachine {
  Arena memory, stack, scratch;
  IrModule *module;
  struct IrProcess *process;
};

void ir_machine_open(IrMachine *machine, IrModule *module);
void ir_machine_close(IrMachine *machine);
/* Comes before each run, and before its buffers are made. It forgets the last run and its data. */
void ir_machine_reset(IrMachine *machine, const IrSettings *settings);

/* A pointer to the start of a new object, aligned to 4096 bytes. Its contents are a copy of
 * `bytes`, or come from the seed if that is null. Unknown if there is no room for it. */
IrDatum ir_machine_buffer(IrMachine *machine, const IrType *pointer_type, uint64_t size,
                          const char *bytes);
/* The same pointer, that many bytes further on. */
IrDatum ir_machine_offset(IrMachine *machine, IrDatum pointer, int64_t bytes);
/* What a load would give now, without regard to alignment; IR_NOT_COMPUTED if it is out of bounds.
 */
IrDatum ir_machine_peek(IrMachine *machine, IrDatum pointer, const IrType *type);

/* Stores one byte, unless that would be undefined behaviour. */
void ir_machine_poke(IrMachine *machine, IrDatum pointer, uint8_t byte);

/* Also the null pointer, from a zero of the pointer's width. */
static inline IrDatum ir_definite(Int integer) {
  return (IrDatum){.state = IR_DEFINITE, .integer = integer};
}

/* One datum for each argument, of its type. An argument that breaks its attributes is poison, or
 * undefined behaviour. What the data point to stays valid until the next reset. */
IrRun ir_run(IrMachine *machine, const IrFunction *function, const IrDatum *arguments);

/* The latest datum of a constant, or of an argument or an instruction of the outermost call; during
 * the run or after it. */
IrDatum ir_machine_value(IrMachine *machine, const IrValue *value);
uint32_t ir_machine_vscale(const IrMachine *machine);

#endif
