#include "ir/internal.h"

static bool is_held(const IrType *type) {
  type = ir_scalar_type(type);
  return (ir_is_integer(type) || ir_is_pointer(type)) && type->width <= INT_WIDTH_LIMIT;
}

static uint32_t intrinsic_operands(IrIntrinsic intrinsic) {
  switch (intrinsic) {
  case IR_CTPOP:
  case IR_BSWAP:
  case IR_BITREVERSE:
  case IR_EXPECT:
  case IR_START_LOOP_ITERATIONS:
  case IR_ANNOTATION:
  case IR_SSA_COPY: return 1;
  case IR_UMIN ... IR_SSHL_SAT:
  case IR_UCMP:
  case IR_SCMP:
  case IR_ABS:
  case IR_CTLZ:
  case IR_CTTZ:
  case IR_LOOP_DECREMENT_REG: return 2;
  case IR_FSHL:
  case IR_FSHR: return 3;
  default: return 0;
  }
}

static uint32_t operands_by_opcode(const IrValue *operation) {
  switch (operation->opcode) {
  case IR_ADD ... IR_XOR:
  case IR_ICMP: return 2;
  case IR_TRUNC:
  case IR_ZEXT:
  case IR_SEXT:
  case IR_PTRTOINT:
  case IR_PTRTOADDR:
  case IR_INTTOPTR:
  case IR_FREEZE: return 1;
  case IR_BITCAST: return operation->type == operation->operands[0]->type;
  case IR_SELECT: return 3;
  case IR_CALL: return intrinsic_operands(operation->call->intrinsic);
  default: return 0;
  }
}

uint32_t ir_computed_operands(const IrValue *operation) {
  uint32_t count = operands_by_opcode(operation);
  return count && is_held(operation->type) && is_held(operation->operands[0]->type) ? count : 0;
}

static IrComputed poison_if(bool condition) {
  return condition ? IR_GIVES_POISON : IR_GIVES_VALUE;
}

static Int wrapping(Arena *arena, IrOpcode opcode, Int a, Int b) {
  if (opcode == IR_SHL)
    return int_shift_left(arena, a, (uint32_t)int_clamped(b, a.width));
  return (opcode == IR_ADD ? int_add : opcode == IR_SUB ? int_sub : int_mul)(arena, a, b);
}

static bool overflows(Arena *arena, IrOpcode opcode, Int a, Int b, Sign sign) {
  switch (opcode) {
  case IR_ADD: return int_add_overflows(arena, a, b, sign);
  case IR_SUB: return int_sub_overflows(arena, a, b, sign);
  case IR_MUL: return int_mul_overflows(arena, a, b, sign);
  default: return !int_is_zero(a) && int_clamped(b, a.width) > a.width - int_needed_bits(a, sign);
  }
}

static bool shifts_too_far(Int amount) {
  return int_clamped(amount, amount.width) == amount.width;
}

static IrComputed compute_wrapping(Arena *arena, const IrValue *operation, Int a, Int b,
                                   Int *result) {
  IrOpcode opcode = operation->opcode;
  *result = wrapping(arena, opcode, a, b);
  return poison_if((opcode == IR_SHL && shifts_too_far(b)) ||
                   (operation->flags & IR_NUW && overflows(arena, opcode, a, b, UNSIGNED)) ||
                   (operation->flags & IR_NSW && overflows(arena, opcode, a, b, SIGNED)));
}

static IrComputed compute_division(Arena *arena, const IrValue *operation, Int a, Int b,
                                   Int *result) {
  IrOpcode opcode = operation->opcode;
  Sign sign = opcode == IR_SDIV || opcode == IR_SREM ? SIGNED : UNSIGNED;
  if (int_is_zero(b) || (sign == SIGNED && int_is_lowest(a, SIGNED) && int_is_all_ones(b)))
    return IR_GIVES_UNDEFINED_BEHAVIOUR;
  *result = (opcode == IR_UDIV || opcode == IR_SDIV ? int_div : int_rem)(arena, a, b, sign);
  return poison_if(operation->flags & IR_EXACT && !int_is_zero(int_rem(arena, a, b, sign)));
}

static IrComputed compute_right_shift(Arena *arena, const IrValue *operation, Int a, Int b,
                                      Int *result) {
  uint32_t amount = (uint32_t)int_clamped(b, a.width);
  *result = int_shift_right(arena, a, amount, operation->opcode == IR_ASHR ? SIGNED : UNSIGNED);
  return poison_if(shifts_too_far(b) ||
                   (operation->flags & IR_EXACT && int_trailing_zeros(a) < amount));
}

static IrComputed compute_cast(Arena *arena, const IrValue *cast, Int a, Int *result) {
  uint32_t width = ir_scalar_type(cast->type)->width;
  *result = int_resize(arena, a, width, cast->opcode == IR_SEXT ? SIGNED : UNSIGNED);
  return poison_if((cast->flags & IR_NNEG && int_is_negative(a)) ||
                   (cast->flags & IR_NUW && int_needed_bits(a, UNSIGNED) > width) ||
                   (cast->flags & IR_NSW && int_needed_bits(a, SIGNED) > width));
}

/* Pointers are compared by their addresses, which may be only their low bits. */
static IrComputed compute_comparison(Arena *arena, const IrValue *comparison, Int a, Int b,
                                     Int *result) {
  const IrType *type = ir_scalar_type(comparison->operands[0]->type);
  if (ir_is_pointer(type)) {
    a = int_resize(arena, a, type->index_width, UNSIGNED);
    b = int_resize(arena, b, type->index_width, UNSIGNED);
  }
  *result = (Int){.width = 1, .word = int_compare(comparison->comparison, a, b)};
  return poison_if(comparison->flags & IR_SAMESIGN && int_is_negative(a) != int_is_negative(b));
}

_Static_assert(IR_SCMP - IR_UMIN == 17, "the signed twin of each pair follows the unsigned one");

static Sign sign_of(IrIntrinsic intrinsic) {
  return (intrinsic - IR_UMIN) % 2 ? SIGNED : UNSIGNED;
}

static IrComputed compute_saturating(Arena *arena, IrIntrinsic intrinsic, Int a, Int b,
                                     Int *result) {
  Sign sign = sign_of(intrinsic);
  IrOpcode opcode = intrinsic <= IR_SADD_SAT ? IR_ADD : intrinsic <= IR_SSUB_SAT ? IR_SUB : IR_SHL;
  /* A signed result overflows on the side of the first operand's sign. */
  bool downwards = sign == SIGNED ? int_is_negative(a) : opcode == IR_SUB;
  if (overflows(arena, opcode, a, b, sign))
    *result = (downwards ? int_lowest : int_highest)(arena, a.width, sign);
  else
    *result = wrapping(arena, opcode, a, b);
  return poison_if(opcode == IR_SHL && shifts_too_far(b));
}

bool ir_compute_with_overflow(Arena *arena, IrIntrinsic intrinsic, Int a, Int b, Int *result) {
  IrOpcode opcode = intrinsic <= IR_SADD_WITH_OVERFLOW   ? IR_ADD
                    : intrinsic <= IR_SSUB_WITH_OVERFLOW ? IR_SUB
                                                         : IR_MUL;
  *result = wrapping(arena, opcode, a, b);
  return overflows(arena, opcode, a, b, sign_of(intrinsic));
}

/* Reverses the order of groups of that many bits. */
static Int reverse(Arena *arena, Int a, uint32_t group) {
  uint64_t *limbs = ARENA_ARRAY(arena, uint64_t, a.width / INT_WORD_BITS + 1);
  for (uint32_t from = 0; from < a.width; from++) {
    uint32_t to = a.width - group - from / group * group + from % group;
    limbs[to / INT_WORD_BITS] |= (uint64_t)int_bit(a, from) << to % INT_WORD_BITS;
  }
  return ir_integer_of_limbs(a.width, limbs);
}

static Int funnel_shift(Arena *arena, const Int *operands, bool left) {
  uint32_t width = operands[0].width;
  Int remainder = int_rem(arena, operands[2], int_from(arena, width, width), UNSIGNED);
  uint32_t amount = (uint32_t)int_low_word(remainder, UNSIGNED);
  if (!left)
    amount = width - amount;
  return int_or(arena, int_shift_left(arena, operands[0], amount),
                int_shift_right(arena, operands[1], width - amount, UNSIGNED));
}

static IrComputed compute_intrinsic(Arena *arena, const IrValue *call, const Int *operands,
                                    Int *result) {
  IrIntrinsic intrinsic = call->call->intrinsic;
  uint32_t width = ir_scalar_type(call->type)->width;
  Int a = operands[0];
  switch (intrinsic) {
  case IR_UMIN:
  case IR_SMIN: *result = int_min(a, operands[1], sign_of(intrinsic)); break;
  case IR_UMAX:
  case IR_SMAX: *result = int_max(a, operands[1], sign_of(intrinsic)); break;
  case IR_UADD_SAT ... IR_SSHL_SAT:
    return compute_saturating(arena, intrinsic, a, operands[1], result);
  case IR_UCMP:
  case IR_SCMP:
    *result = int_from_signed(arena, width, int_order(a, operands[1], sign_of(intrinsic)));
    break;
  case IR_ABS:
    *result = int_abs(arena, a);
    return poison_if(!int_is_zero(operands[1]) && int_is_lowest(a, SIGNED));
  case IR_CTPOP: *result = int_from(arena, width, int_population(a)); break;
  case IR_CTLZ:
  case IR_CTTZ:
    *result =
        int_from(arena, width, (intrinsic == IR_CTLZ ? int_leading_zeros : int_trailing_zeros)(a));
    return poison_if(!int_is_zero(operands[1]) && int_is_zero(a));
  case IR_BSWAP: *result = reverse(arena, a, 8); break;
  case IR_BITREVERSE: *result = reverse(arena, a, 1); break;
  case IR_FSHL:
  case IR_FSHR: *result = funnel_shift(arena, operands, intrinsic == IR_FSHL); break;
  case IR_LOOP_DECREMENT_REG: *result = int_sub(arena, a, operands[1]); break;
  default: *result = a;
  }
  return IR_GIVES_VALUE;
}

IrComputed ir_compute(Arena *arena, const IrValue *operation, const Int *operands, Int *result) {
  if (!ir_computed_operands(operation))
    return IR_CANNOT_COMPUTE;
  Int a = operands[0];
  switch (operation->opcode) {
  case IR_ADD ... IR_MUL:
  case IR_SHL: return compute_wrapping(arena, operation, a, operands[1], result);
  case IR_UDIV ... IR_SREM: return compute_division(arena, operation, a, operands[1], result);
  case IR_LSHR:
  case IR_ASHR: return compute_right_shift(arena, operation, a, operands[1], result);
  case IR_AND: *result = int_and(arena, a, operands[1]); return IR_GIVES_VALUE;
  case IR_XOR: *result = int_xor(arena, a, operands[1]); return IR_GIVES_VALUE;
  case IR_OR:
    *result = int_or(arena, a, operands[1]);
    return poison_if(operation->flags & IR_DISJOINT &&
                     !int_is_zero(int_and(arena, a, operands[1])));
  case IR_ICMP: return compute_comparison(arena, operation, a, operands[1], result);
  case IR_SELECT: *result = operands[int_is_zero(a) ? 2 : 1]; return IR_GIVES_VALUE;
  case IR_CALL: return compute_intrinsic(arena, operation, operands, result);
  default: return compute_cast(arena, operation, a, result);
  }
}
