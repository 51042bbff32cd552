/* The object that a pointer is based on, and whether other pointers can lead to it. */
#ifndef SCEV_MEMORY_OBJECTS_H
#define SCEV_MEMORY_OBJECTS_H

#include "ir/ir.h"

typedef struct ModuleEffects ModuleEffects;

/* An object is known by the value that first points to it. Two of an unknown kind, or two
 * arguments, may be the same object. */
typedef enum ObjectKind {
  OBJECT_IS_UNKNOWN,
  OBJECT_IS_ARGUMENT,
  OBJECT_IS_GLOBAL,
  OBJECT_IS_ALLOCA,
  OBJECT_IS_ALLOCATION
} ObjectKind;

/* What the function does with an object's address. */
enum {
  ADDRESS_ESCAPES = 1,   /* it may come back as a pointer of unknown origin */
  ADDRESS_RETURNED = 2,  /* the caller gets it */
  ADDRESS_PASSED = 4,    /* it may become the argument of a function of the program */
  ADDRESS_READ = 8,      /* a result may depend on where the object lies */
  ADDRESS_COMPARED = 16, /* with another in the same object, or with null */
  ADDRESS_STRAYS = 32,   /* an offset may take it out of the object, and round the address space */
  ADDRESS_GIVEN_AWAY = ADDRESS_ESCAPES | ADDRESS_RETURNED,
  ADDRESS_INSPECTED = ADDRESS_READ | ADDRESS_COMPARED | ADDRESS_STRAYS
};

typedef struct Objects {
  const IrFunction *function;
  const ModuleEffects *effects; /* may be null, and calls are then known by attributes alone */
  uint32_t count;               /* of the values that were there */
  const IrValue **sources;      /* by index; see objects.c */
  uint8_t *uses;                /* by index */
  bool *is_variable;            /* by index */
  /* A pointer of unknown origin may be to a private global. The module's summary followed that
   * global through the source, where a copy may take more passes. */
  bool loses_private_global;
  /* Where not null, it gets the uses of the globals too, by their index. */
  uint8_t *global_uses;
} Objects;

/* Fills in the rest of a structure that has its function, its effects and `global_uses`. */
void objects_find(Arena *arena, Objects *objects);

/* Notes that the globals in a constant escape. `seen` holds the constants that were done. */
void objects_escape_in_constant(uint8_t *global_uses, Arena *arena, Map *seen,
                                const IrValue *constant);

/* Looks through offsets, casts, phis, selects and variables. */
const IrValue *object_of_pointer(const Objects *objects, const IrValue *pointer);
ObjectKind object_kind(const Objects *objects, const IrValue *object);
/* Whether it is new in this call, or is a `noalias` argument: no argument or global leads to it. */
bool object_is_local(const Objects *objects, const IrValue *object);
/* Whether it is an alloca or a `byval` argument. */
bool object_is_in_frame(const IrValue *object);
/* Whether it is local, and every pointer to it is known to be based on it. */
bool object_is_private(const Objects *objects, const IrValue *object);
/* Whether the global is private, and every pointer to it here is known to be based on it. */
bool global_is_followed(const Objects *objects, const IrValue *global);
/* Whether the program has declared or allocated it, so that it is none of the library's objects. */
bool object_is_programs_own(const Objects *objects, const IrValue *object);
bool global_is_programs_own(const IrValue *global);
bool object_is_constant(const IrValue *object);
/* Whether no byte is written through one and accessed through the other. */
bool objects_are_distinct(const Objects *objects, const IrValue *a, const IrValue *b);

/* Whether it is an alloca of the entry block that is only loaded and stored whole, in one type, and
 * whose loads give just what was stored. */
static inline bool object_is_variable(const Objects *objects, const IrValue *object) {
  return object->opcode == IR_ALLOCA && objects->is_variable[object->index];
}

/* Exactly `bytes` times each factor that is not null. The factors are unsigned. */
typedef struct ObjectSize {
  uint64_t bytes;
  const IrValue *factors[2];
} ObjectSize;

bool object_size(const Objects *objects, const IrValue *object, ObjectSize *size);

/* Whether it is a load or a store that is neither volatile nor atomic. */
static inline bool is_plain_access(const IrValue *value) {
  return (value->opcode == IR_LOAD || value->opcode == IR_STORE) && !(value->flags & IR_VOLATILE) &&
         value->ordering == IR_NOT_ATOMIC;
}

/* Whether it is the intrinsic memcpy, memmove or memset. */
static inline bool is_bulk_access(const IrValue *value) {
  IrIntrinsic intrinsic = ir_intrinsic(value);
  return intrinsic == IR_MEMCPY || intrinsic == IR_MEMMOVE || intrinsic == IR_MEMSET;
}

/* Of a load, a store, an atomic update or a bulk access. */
static inline bool is_volatile_access(const IrValue *value) {
  const IrValue *flag = is_bulk_access(value) ? value->operands[3] : NULL;
  return flag ? flag->kind != IR_INTEGER || !int_is_zero(flag->integer)
              : (value->flags & IR_VOLATILE) != 0;
}

/* Each use of undef has a value of its own, so such a computation equals no other. It may be deep
 * in a constant. */
bool has_undef_operand(const IrValue *value);
/* Whether it is poison, or a constant with undef in it. Such a one may not stand for a value that
 * was computed once, since each use would choose anew. */
bool is_indefinite_constant(const IrValue *value);

static inline bool is_lifetime_marker(const IrValue *value) {
  return ir_intrinsic(value) == IR_LIFETIME_START || ir_intrinsic(value) == IR_LIFETIME_END;
}

#endif
