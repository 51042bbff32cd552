/* What an instruction reads and writes. A call is known by its attributes, by the C library's
 * standard, or by a summary of its body. */
#ifndef SCEV_MEMORY_EFFECTS_H
#define SCEV_MEMORY_EFFECTS_H

#include "memory/library.h"
#include "memory/objects.h"
#include "memory/tags.h"

/* Which memory an access may touch. */
typedef enum MemoryReach {
  REACH_OBJECT,   /* the object of its pointer */
  REACH_ESCAPED,  /* whatever a pointer of unknown origin can lead to */
  REACH_ANYWHERE, /* that, and every global */
  REACH_ERRNO,
  REACH_STREAMS, /* the library's FILE structures */
  REACH_OUTSIDE  /* state that no pointer leads to, such as a device's or the allocator's */
} MemoryReach;

enum { ACCESS_READS = 1, ACCESS_WRITES = 2, ACCESS_BOTH = 3 };

typedef struct MemoryAccess {
  uint8_t reach, mode;
  bool is_string; /* a function of the library reads it as text */
  bool frees;     /* it writes only by ending the object's life, so no later read can tell */
  /* The rest is for REACH_OBJECT, but that REACH_ESCAPED may have a tag. */
  const IrValue *pointer, *object;
  const Tag *tag;
  /* Where one of these is set, just the bytes from the pointer on are touched: those of a type, or
   * as many as a value says. */
  const IrType *type;
  const IrValue *length;
} MemoryAccess;

typedef VECTOR(MemoryAccess) MemoryAccesses;

/* What a function's body does, as its callers see it. */
typedef struct CallSummary {
  bool is_known, returns;
  bool is_begun;       /* its turn has come, after that of each callee outside its cycle of calls */
  unsigned variations; /* of any body that was read, even where the rest is not known */
  MemoryAccesses accesses; /* whose objects are its arguments, and globals */
  uint8_t *uses;           /* of the address in each argument */
} CallSummary;

struct ModuleEffects {
  CallSummary *summaries;          /* by the function's index; empty if it is never called */
  const LibraryFunction **library; /* by the global's index */
  uint8_t *global_uses;            /* likewise; null while they are not all known */
  Map tags;
};

/* summaries.c. It is built on the first request, and lives in the module's arena. */
ModuleEffects *module_effects(Arena *scratch, IrModule *module);

/* calls.c. In all of these, the effects may be null. */

const LibraryFunction *call_library(const ModuleEffects *effects, const IrValue *call);
const CallSummary *call_summary(const ModuleEffects *effects, const IrValue *call);
/* The argument whose object the result shares, or null. */
const IrValue *call_result_base(const ModuleEffects *effects, const IrValue *call);
/* Whether the pointer may outlast the call, otherwise than by `call_result_base`. */
bool call_captures(const ModuleEffects *effects, const IrValue *call, uint32_t argument);
/* Whether the next instruction always runs, short of undefined behaviour. */
bool call_returns(const ModuleEffects *effects, const IrValue *call);
/* Whether, by its attributes, it may order this thread's other accesses with another thread's. */
bool call_may_synchronise(const IrValue *call);
/* Whether it is of `exit`, `abort` or the like, with the library's meaning. */
bool call_ends_program(const IrValue *call);
/* Whether a later call may jump back to just after it, as to `setjmp`. */
bool call_returns_twice(const IrValue *call);
/* Whether it is a variable that only this module names, and no pointer of unknown origin and no
 * argument is to it. An alias is never private, since its memory has another name. */
bool global_is_private(const ModuleEffects *effects, const IrValue *global);

/* accesses.c */

/* Appends what the instruction may touch. Tags are read only where the objects have effects. */
void list_accesses(Arena *arena, const Objects *objects, const IrValue *instruction,
                   MemoryAccesses *list);

#endif
