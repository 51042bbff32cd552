/* Types and their layout in memory. Equal types are one object; typed pointers are read as `ptr`.
 */
#ifndef SCEV_IR_TYPE_H
#define SCEV_IR_TYPE_H

#include "num/int.h"

typedef struct IrModule IrModule;
typedef struct IrType IrType;

typedef enum IrTypeKind {
  IR_TYPE_VOID,
  IR_TYPE_INTEGER,
  IR_TYPE_POINTER,
  IR_TYPE_FLOAT,
  IR_TYPE_BYTES, /* b8 and its like: raw memory, which may hold pointers and single poison bits */
  IR_TYPE_VECTOR,
  IR_TYPE_ARRAY,
  IR_TYPE_STRUCT,
  IR_TYPE_FUNCTION,
  IR_TYPE_LABEL,
  IR_TYPE_METADATA,
  IR_TYPE_OTHER /* token, x86_amx, the types of targets, and those that an excerpt lacks */
} IrTypeKind;

/* So large that an access of this size overlaps every other one from the same base. */
#define IR_UNKNOWN_SIZE UINT64_MAX

struct IrType {
  IrTypeKind kind;
  /* Bits of an integer, a float or a pointer. An integer may be wider than INT_WIDTH_LIMIT; the
   * constants of such a type are IR_OPAQUE_CONSTANT. */
  uint32_t width;
  Slice name; /* as LLVM prints it: `i32`, `ptr addrspace(1)`, `%struct.S`, `[4 x i8]` */

  uint32_t address_space;
  uint32_t index_width; /* of a pointer: the bits in which offsets are computed */
  bool non_integral;

  bool scalable; /* `count` of a vector, and all sizes and offsets, are times vscale */
  bool packed, variadic;
  bool opaque;    /* a named structure without a body */
  bool undefined; /* a name that the text has used, and not defined so far */
  bool sized;     /* if not, `store_size` is IR_UNKNOWN_SIZE and the other sizes mean nothing */

  uint64_t count;              /* of elements, fields or parameters */
  const IrType *element;       /* of a vector or an array; the result of a function */
  const IrType *const *fields; /* of a structure; the parameters of a function */

  /* In bytes. */
  uint64_t size; /* from one element of an array to the next */
  uint64_t store_size;
  uint64_t alignment, preferred_alignment;
  const uint64_t *offsets; /* of the fields */
};

static inline bool ir_is_integer(const IrType *type) {
  return type->kind == IR_TYPE_INTEGER;
}

static inline bool ir_is_truth(const IrType *type) {
  return ir_is_integer(type) && type->width == 1;
}

/* An integer type whose values an Int can hold. */
static inline bool ir_is_held_integer(const IrType *type) {
  return ir_is_integer(type) && type->width <= INT_WIDTH_LIMIT;
}

static inline bool ir_is_pointer(const IrType *type) {
  return type->kind == IR_TYPE_POINTER;
}

/* The element of a vector; any other type itself. */
static inline const IrType *ir_scalar_type(const IrType *type) {
  return type->kind == IR_TYPE_VECTOR ? type->element : type;
}

/* Whether both are scalars, or both are vectors of one length. */
static inline bool ir_same_shape(const IrType *a, const IrType *b) {
  if (a->kind != IR_TYPE_VECTOR || b->kind != IR_TYPE_VECTOR)
    return a->kind != IR_TYPE_VECTOR && b->kind != IR_TYPE_VECTOR;
  return a->count == b->count && a->scalable == b->scalable;
}

/* The type of an aggregate's or a vector's part. */
static inline const IrType *ir_part_type(const IrType *type, uint64_t index) {
  return type->kind == IR_TYPE_STRUCT ? type->fields[index] : type->element;
}

/* The elements of a vector have no padding. They have offsets only if they are whole bytes. */
static inline uint64_t ir_part_offset(const IrType *type, uint64_t index) {
  if (type->kind == IR_TYPE_VECTOR)
    return index * type->element->store_size;
  return type->kind == IR_TYPE_STRUCT ? type->offsets[index] : index * type->element->size;
}

/* Each array and structure type of the module, by a number from 0; null past the last. */
const IrType *ir_aggregate_type_at(const IrModule *module, uint32_t number);
const IrType *ir_integer_type(IrModule *module, uint32_t width);
const IrType *ir_pointer_type(IrModule *module, uint32_t address_space);

#endif
