/* The typing rules that instructions and constant expressions share. */
#include "ir/read/reader.h"

static void require(Reader *reader, const IrValue *operation, bool holds, const char *what,
                    const IrType *found) {
  if (!holds)
    reader_fail(reader, place_of(reader, operation->start), "%s needs %s, not %.*s",
                ir_opcode_name(operation->opcode), what, SHOWN(found->name));
}

static const IrType *type_of(const IrValue *operation, uint32_t operand) {
  return operation->operands[operand]->type;
}

static IrTypeKind scalar_kind(const IrType *type) {
  return ir_scalar_type(type)->kind;
}

static void require_same(Reader *reader, const IrValue *operation, const IrType *wanted,
                         const IrType *found) {
  if (wanted != found)
    reader_fail(reader, place_of(reader, operation->start), "%s needs %.*s, not %.*s",
                ir_opcode_name(operation->opcode), SHOWN(wanted->name), SHOWN(found->name));
}

static void require_pointer(Reader *reader, const IrValue *operation, uint32_t operand) {
  const IrType *type = type_of(operation, operand);
  require(reader, operation, ir_is_pointer(type), "a pointer", type);
}

static uint32_t allowed_flags(IrOpcode opcode) {
  static const uint32_t ALLOWED[IR_OPCODE_COUNT] = {[IR_ADD] = FLAGS_BOTH,
                                                    [IR_SUB] = FLAGS_BOTH,
                                                    [IR_MUL] = FLAGS_BOTH,
                                                    [IR_SHL] = FLAGS_BOTH,
                                                    [IR_TRUNC] = FLAGS_BOTH,
                                                    [IR_UDIV] = IR_EXACT,
                                                    [IR_SDIV] = IR_EXACT,
                                                    [IR_LSHR] = IR_EXACT,
                                                    [IR_ASHR] = IR_EXACT,
                                                    [IR_OR] = IR_DISJOINT,
                                                    [IR_ZEXT] = IR_NNEG,
                                                    [IR_UITOFP] = IR_NNEG,
                                                    [IR_ICMP] = IR_SAMESIGN,
                                                    [IR_GETELEMENTPTR] =
                                                        IR_INBOUNDS | IR_NUSW | IR_NUW,
                                                    [IR_FADD... IR_FNEG] = IR_FAST_MATH,
                                                    [IR_FPTRUNC] = IR_FAST_MATH,
                                                    [IR_FPEXT] = IR_FAST_MATH,
                                                    [IR_FCMP] = IR_FAST_MATH,
                                                    [IR_PHI] = IR_FAST_MATH,
                                                    [IR_SELECT] = IR_FAST_MATH,
                                                    [IR_CALL] = IR_FAST_MATH,
                                                    [IR_LOAD] = IR_VOLATILE,
                                                    [IR_STORE] = IR_VOLATILE,
                                                    [IR_CMPXCHG] = IR_VOLATILE,
                                                    [IR_ATOMICRMW] = IR_VOLATILE};
  return ALLOWED[opcode] | ~(uint32_t)(IR_OPTIONAL_FLAGS | IR_VOLATILE);
}

static void check_flags(Reader *reader, const IrValue *operation) {
  uint32_t wrong = operation->flags & ~allowed_flags(operation->opcode);
  if (!wrong)
    return;
  Text text = {.arena = reader->work};
  keywords_print_flags(&text, wrong);
  reader_fail(reader, place_of(reader, operation->start), "%s cannot be%.*s",
              ir_opcode_name(operation->opcode), SHOWN(text_contents(&text)));
}

/* The grammar fixes it for instructions, but not for constant expressions. */
static void check_operand_count(Reader *reader, const IrValue *operation) {
  uint32_t wanted = 2;
  if (ir_is_cast(operation) || operation->opcode == IR_FNEG || operation->opcode == IR_ALLOCA)
    wanted = 1;
  else if (operation->opcode == IR_SELECT || operation->opcode == IR_INSERTELEMENT ||
           operation->opcode == IR_SHUFFLEVECTOR)
    wanted = 3;
  if (operation->opcode != IR_GETELEMENTPTR && operation->operand_count != wanted)
    reader_fail(reader, place_of(reader, operation->start), "%s takes %u operand%s",
                ir_opcode_name(operation->opcode), wanted, wanted == 1 ? "" : "s");
}

static bool is_valid_bitcast(const IrType *from, const IrType *to) {
  const IrType *a = ir_scalar_type(from);
  const IrType *b = ir_scalar_type(to);
  uint64_t a_count = from == a ? 1 : from->count;
  uint64_t b_count = to == b ? 1 : to->count;
  if (a->kind == IR_TYPE_OTHER || b->kind == IR_TYPE_OTHER)
    return !ir_is_pointer(a) && !ir_is_pointer(b) && !ir_is_integer(from) && !ir_is_integer(to);
  if (from->scalable != to->scalable || !a->width)
    return false;
  if ((ir_is_pointer(a) || ir_is_pointer(b)) && a->kind != IR_TYPE_BYTES &&
      b->kind != IR_TYPE_BYTES)
    return a == b && a_count == b_count;
  return a_count * a->width == b_count * b->width;
}

static bool is_valid_cast(IrOpcode opcode, const IrType *from, const IrType *to) {
  enum { ANY, NARROWS, WIDENS };
  static const struct {
    IrTypeKind from, to;
    int change;
  } CASTS[] = {[IR_TRUNC] = {IR_TYPE_INTEGER, IR_TYPE_INTEGER, NARROWS},
               [IR_ZEXT] = {IR_TYPE_INTEGER, IR_TYPE_INTEGER, WIDENS},
               [IR_SEXT] = {IR_TYPE_INTEGER, IR_TYPE_INTEGER, WIDENS},
               [IR_FPTRUNC] = {IR_TYPE_FLOAT, IR_TYPE_FLOAT, NARROWS},
               [IR_FPEXT] = {IR_TYPE_FLOAT, IR_TYPE_FLOAT, WIDENS},
               [IR_FPTOUI] = {IR_TYPE_FLOAT, IR_TYPE_INTEGER, ANY},
               [IR_FPTOSI] = {IR_TYPE_FLOAT, IR_TYPE_INTEGER, ANY},
               [IR_UITOFP] = {IR_TYPE_INTEGER, IR_TYPE_FLOAT, ANY},
               [IR_SITOFP] = {IR_TYPE_INTEGER, IR_TYPE_FLOAT, ANY},
               [IR_PTRTOINT] = {IR_TYPE_POINTER, IR_TYPE_INTEGER, ANY},
               [IR_PTRTOADDR] = {IR_TYPE_POINTER, IR_TYPE_INTEGER, ANY},
               [IR_INTTOPTR] = {IR_TYPE_INTEGER, IR_TYPE_POINTER, ANY},
               [IR_ADDRSPACECAST] = {IR_TYPE_POINTER, IR_TYPE_POINTER, ANY}};
  if (opcode == IR_BITCAST)
    return is_valid_bitcast(from, to);
  const IrType *a = ir_scalar_type(from);
  const IrType *b = ir_scalar_type(to);
  if (!ir_same_shape(from, to) || a->kind != CASTS[opcode].from || b->kind != CASTS[opcode].to)
    return false;
  if (opcode == IR_PTRTOADDR)
    return b->width == a->index_width;
  if (CASTS[opcode].change == ANY)
    return a != b;
  return CASTS[opcode].change == NARROWS ? a->width > b->width : a->width < b->width;
}

static void check_cast(Reader *reader, const IrValue *cast) {
  if (!is_valid_cast(cast->opcode, type_of(cast, 0), cast->type))
    reader_fail(reader, place_of(reader, cast->start), "%s cannot turn %.*s into %.*s",
                ir_opcode_name(cast->opcode), SHOWN(type_of(cast, 0)->name),
                SHOWN(cast->type->name));
}

static const IrType *type_arithmetic(Reader *reader, const IrValue *operation) {
  const IrType *type = type_of(operation, 0);
  IrTypeKind kind = scalar_kind(type);
  require_same(reader, operation, type, type_of(operation, operation->operand_count - 1));
  if (operation->opcode == IR_ICMP)
    require(reader, operation, kind == IR_TYPE_INTEGER || kind == IR_TYPE_POINTER,
            "integers or pointers", type);
  else if (ir_is_integer_binary(operation))
    require(reader, operation, kind == IR_TYPE_INTEGER, "integers", type);
  else
    require(reader, operation, kind == IR_TYPE_FLOAT, "floating-point numbers", type);
  if (operation->opcode != IR_ICMP && operation->opcode != IR_FCMP)
    return type;
  return ir_vector_like(reader->module, type, ir_integer_type(reader->module, 1));
}

static const IrType *type_select(Reader *reader, const IrValue *select) {
  const IrType *condition = type_of(select, 0);
  const IrType *type = type_of(select, 1);
  require(reader, select,
          ir_is_truth(condition) ||
              (ir_is_truth(ir_scalar_type(condition)) && ir_same_shape(condition, type)),
          "a condition of the type i1", condition);
  require_same(reader, select, type, type_of(select, 2));
  return type;
}

static const IrType *select_part(Reader *reader, const IrValue *operation, const IrType *type,
                                 const IrValue *index) {
  const char *place = place_of(reader, operation->start);
  if (type->undefined)
    reader_fail(reader, place,
                "%s needs the definition of the type %.*s; a dump has it with -print-module-scope",
                ir_opcode_name(operation->opcode), SHOWN(type->name));
  require(reader, operation, type->kind == IR_TYPE_STRUCT || type->kind == IR_TYPE_ARRAY,
          "an aggregate for each index", type);
  require(reader, operation, ir_scalar_type(index->type)->width == 32, "an i32 to select a field",
          index->type);
  uint64_t number = ir_field_number(index);
  if (number == UINT64_MAX || number >= type->count)
    reader_fail(reader, place, "%.*s names no part of %.*s", SHOWN(index->name), SHOWN(type->name));
  return ir_part_type(type, number);
}

/* Checks the indices. False if one goes into an undefined type, or into a vector of bits. */
static bool follow_indices(Reader *reader, const IrValue *address) {
  const IrType *type = address->element_type;
  bool has_offsets = true;
  for (uint32_t i = 2; i < address->operand_count; i++) {
    if (type->undefined)
      return false;
    has_offsets &= type->kind != IR_TYPE_VECTOR || type->element->width % 8 == 0;
    type = type->kind == IR_TYPE_ARRAY || type->kind == IR_TYPE_VECTOR
               ? type->element
               : select_part(reader, address, type, address->operands[i]);
  }
  return has_offsets;
}

void finish_address(Reader *reader, IrValue *address) {
  bool has_offsets = !reader->rechecks_addresses || follow_indices(reader, address);
  if (!has_offsets || !address->element_type->sized)
    address->opcode = IR_OPAQUE_ADDRESS;
}

static const IrType *type_address(Reader *reader, const IrValue *address) {
  const IrType *result = type_of(address, 0);
  require(reader, address, scalar_kind(result) == IR_TYPE_POINTER, "a pointer", result);
  for (uint32_t i = 1; i < address->operand_count; i++) {
    const IrType *index = type_of(address, i);
    require(reader, address, scalar_kind(index) == IR_TYPE_INTEGER, "integers as indices", index);
    if (index->kind == IR_TYPE_VECTOR && result->kind == IR_TYPE_VECTOR)
      require(reader, address, ir_same_shape(index, result), "vectors of one length", index);
    else
      result = ir_vector_like(reader->module, index, result);
  }
  reader->rechecks_addresses |= !follow_indices(reader, address);
  return result;
}

static const IrType *type_part_access(Reader *reader, const IrValue *access) {
  bool inserts = access->opcode == IR_INSERTVALUE;
  const IrType *part = type_of(access, 0);
  for (uint32_t i = 1 + inserts; i < access->operand_count; i++)
    part = select_part(reader, access, part, access->operands[i]);
  if (!inserts)
    return part;
  require_same(reader, access, part, type_of(access, 1));
  return type_of(access, 0);
}

static const IrType *type_vector_access(Reader *reader, const IrValue *access) {
  const IrType *vector = type_of(access, 0);
  const IrType *last = type_of(access, access->operand_count - 1);
  require(reader, access, vector->kind == IR_TYPE_VECTOR, "a vector", vector);
  if (access->opcode == IR_SHUFFLEVECTOR) {
    require_same(reader, access, vector, type_of(access, 1));
    require(reader, access, last->kind == IR_TYPE_VECTOR && ir_is_integer(last->element),
            "a vector of i32 as its mask", last);
    return ir_vector_like(reader->module, last, vector->element);
  }
  require(reader, access, ir_is_integer(last), "an integer as its index", last);
  if (access->opcode == IR_EXTRACTELEMENT)
    return vector->element;
  require_same(reader, access, vector->element, type_of(access, 1));
  return vector;
}

static const IrType *type_atomic_update(Reader *reader, const IrValue *update) {
  const IrType *type = type_of(update, 1);
  require_pointer(reader, update, 0);
  if (update->opcode == IR_ATOMICRMW)
    return type;
  require_same(reader, update, type, type_of(update, 2));
  const IrType *fields[] = {type, ir_integer_type(reader->module, 1)};
  return ir_intern_type(reader->module,
                        &(IrType){.kind = IR_TYPE_STRUCT, .count = 2, .fields = fields});
}

/* Null where the text gives the type, or there is none. */
static const IrType *type_operation(Reader *reader, const IrValue *operation) {
  switch (operation->opcode) {
  case IR_ADD ... IR_FNEG:
  case IR_ICMP:
  case IR_FCMP: return type_arithmetic(reader, operation);
  case IR_SELECT: return type_select(reader, operation);
  case IR_FREEZE: return type_of(operation, 0);
  case IR_GETELEMENTPTR: return type_address(reader, operation);
  case IR_EXTRACTVALUE:
  case IR_INSERTVALUE: return type_part_access(reader, operation);
  case IR_EXTRACTELEMENT ... IR_SHUFFLEVECTOR: return type_vector_access(reader, operation);
  case IR_CMPXCHG:
  case IR_ATOMICRMW: return type_atomic_update(reader, operation);
  case IR_TRUNC ... IR_BITCAST: check_cast(reader, operation); break;
  case IR_LOAD:
  case IR_STORE:
  case IR_INDIRECTBR: require_pointer(reader, operation, operation->operand_count - 1); break;
  case IR_BR:
    if (operation->operand_count)
      require_same(reader, operation, ir_integer_type(reader->module, 1), type_of(operation, 0));
    break;
  case IR_SWITCH:
  case IR_ALLOCA:
    require(reader, operation, ir_is_integer(type_of(operation, 0)), "an integer",
            type_of(operation, 0));
    break;
  default: break;
  }
  return NULL;
}

void check_operation(Reader *reader, IrValue *operation) {
  check_flags(reader, operation);
  if (operation->kind == IR_EXPRESSION || operation->opcode == IR_ALLOCA)
    check_operand_count(reader, operation);
  const IrType *type = type_operation(reader, operation);
  if (type)
    operation->type = type;
  else if (!operation->type)
    operation->type = reader_void_type(reader);
}
