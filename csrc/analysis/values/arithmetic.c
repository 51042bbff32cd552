/* Expressions for arithmetic, casts and calls. */
#include "analysis/flags/flags.h"
#include "analysis/loops/phi.h"
#include "analysis/values/signed.h"

static const Rule POISON_IS_UNDEFINED = {
    "flag.undefined",
    "If {place} wrapped it would be poison, which is undefined behaviour on every "
    "path from its operands' definitions; so {subject} has its flags."};

bool match_arithmetic(const IrValue *value, Arithmetic *arithmetic) {
  const IrValue *source = overflow_source(value, 0);
  IrOpcode opcode = value->opcode;
  Flags flags = value->flags & FLAGS_BOTH;
  if (source) {
    static const IrOpcode opcodes[] = {IR_ADD, IR_SUB, IR_MUL};
    opcode = opcodes[(ir_intrinsic(source) - IR_UADD_WITH_OVERFLOW) / 2];
  } else if (opcode == IR_OR && (value->flags & IR_DISJOINT)) {
    opcode = IR_ADD;
    flags = FLAGS_BOTH;
  } else if (opcode == IR_XOR &&
             (value->type->width == 1 ||
              (constant_operand(value, 1) && int_is_lowest(value->operands[1]->integer, SIGNED)))) {
    opcode = IR_ADD; /* the carry out of the top bit is lost */
  } else if (ir_intrinsic(value) == IR_LOOP_DECREMENT_REG) {
    opcode = IR_SUB;
  }
  if (opcode != IR_ADD && opcode != IR_SUB && opcode != IR_MUL)
    return false;
  source = source ? source : value;
  *arithmetic = (Arithmetic){opcode, source->operands[0], source->operands[1], flags};
  return true;
}

Flags node_flags(const State *state, const IrValue *value, Flags flags, Position scope) {
  bool holds = flags && value->kind == IR_INSTRUCTION &&
               (slot_of(state, value)->undefined_if_poison & UNDEFINED_AT_ONCE) &&
               runs_after(state, scope, value);
  return holds ? flags : 0;
}

/* An invariant expression is not enough: `smin(%i.next, 0)` may be 0 only while %i does not wrap.
 * So all that the loop computes on the way has to be invariant too. */
static bool reads_only_invariants(State *state, const IrValue *value, const IrLoop *loop,
                                  uint32_t *steps) {
  if (is_header_phi(value))
    return phi_input(value, true) == value;
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const IrValue *operand = ir_replacement(value->operands[i]);
    if (!ir_loop_defines(loop, operand))
      continue;
    if (AT_LIMIT(state->ctx, max_cases, (*steps)++) ||
        (analysis_models(operand->type) &&
         !expr_precedes(value_expr(state, operand), loop_of(state, loop))) ||
        !reads_only_invariants(state, operand, loop, steps))
      return false;
  }
  return true;
}

bool may_vouch_for(State *state, const IrValue *value, const Expr *e) {
  const IrLoop *loop = value->block->loop;
  uint32_t steps = 0;
  return !loop || !expr_precedes(e, loop_of(state, loop)) ||
         reads_only_invariants(state, value, loop, &steps);
}

static bool has_operands(const Expr *e, Kind kind, const Expr *a, const Expr *b) {
  return e->kind == kind && e->count == 2 &&
         ((e->operands[0] == a && e->operands[1] == b) ||
          (e->operands[0] == b && e->operands[1] == a));
}

const Expr *flagged_operation(State *state, const IrValue *value, Kind kind, const Expr *a,
                              const Expr *b, Flags flags) {
  Context *ctx = state->ctx;
  Position scope = a->position > b->position ? a->position : b->position;
  Flags held = node_flags(state, value, flags, scope);
  const Expr *e = (kind == EXPR_ADD ? expr_add : expr_mul)(ctx, a, b, held);
  if (value->kind == IR_INSTRUCTION && has_operands(e, kind, a, b))
    slot_of(state, value)->use_flags = (uint8_t)flags;
  if (!held || !e->flags || e->position != scope || !may_vouch_for(state, value, e))
    return e;
  explain_flags(ctx, (Claim){.rule = &POISON_IS_UNDEFINED, .subject = e, .place = value},
                held & e->flags);
  return establish_flags(state, e, e->flags);
}

static const Expr *difference_expr(State *state, const IrValue *value, const Expr *a, const Expr *b,
                                   Flags flags) {
  Context *ctx = state->ctx;
  if (expr_same(a, b))
    return expr_like(ctx, a, 0);
  flags = difference_flags(ctx, a, b, flags);
  return flagged_operation(state, value, EXPR_ADD, a, expr_negate(ctx, b), flags);
}

/* The square of a counter that rises from zero or above is its polynomial's true value. */
static void note_square(State *state, const IrValue *value, const Expr *factor) {
  Context *ctx = state->ctx;
  for (uint32_t i = 0; expr_is_affine(factor) && i < 2; i++)
    if (!expr_is_constant(factor->operands[i]) ||
        2 * int_needed_bits(factor->operands[i]->value, UNSIGNED) + 2 >= factor->type.width)
      return;
  if (expr_is_affine(factor) && (factor->flags & FLAG_NUW) &&
      expr_mul(ctx, factor, factor, 0)->kind == EXPR_REC)
    slot_of(state, value)->use_flags = value->flags & factor->flags & FLAGS_BOTH;
}

static const Expr *arithmetic_expr(State *state, const IrValue *value, Arithmetic arithmetic) {
  const Expr *a = value_expr(state, arithmetic.left);
  const Expr *b = value_expr(state, arithmetic.right);
  if (arithmetic.opcode == IR_SUB)
    return difference_expr(state, value, a, b, arithmetic.flags);
  if (value->opcode == IR_MUL && a == b && value->kind == IR_INSTRUCTION)
    note_square(state, value, a);
  return flagged_operation(state, value, arithmetic.opcode == IR_ADD ? EXPR_ADD : EXPR_MUL, a, b,
                           arithmetic.flags);
}

static const Expr *division_expr(State *state, const IrValue *value) {
  Context *ctx = state->ctx;
  const Expr *a = value_expr(state, value->operands[0]);
  const Expr *b = value_expr(state, value->operands[1]);
  bool is_signed = value->opcode == IR_SDIV || value->opcode == IR_SREM;
  bool as_unsigned = !is_signed || (expr_is_non_negative(ctx, a) && expr_is_non_negative(ctx, b));
  if (!as_unsigned)
    return signed_operation_expr(state, value);
  if (!expr_is_constant(b) && value->kind == IR_INSTRUCTION && !is_settled_expr(state, b) &&
      !map_get(&state->divisions, b->canonical))
    map_put(&state->arena, &state->divisions, b->canonical, value);
  return value->opcode == IR_UDIV || value->opcode == IR_SDIV ? expr_udiv(ctx, a, b)
                                                              : expr_urem(ctx, a, b);
}

static const Expr *cast_expr(State *state, const IrValue *value) {
  Context *ctx = state->ctx;
  const IrValue *operand = value->operands[0];
  if (!analysis_models(operand->type))
    return NULL;
  bool whole = !operand->type->non_integral && operand->type->index_width == operand->type->width;
  switch (value->opcode) {
  case IR_SEXT:
  case IR_ZEXT: return extension_expr(state, value);
  case IR_TRUNC: return expr_resize(ctx, value_expr(state, operand), value->type->width, UNSIGNED);
  case IR_BITCAST: return value_expr(state, operand);
  case IR_PTRTOADDR: return expr_pointer_cast(ctx, EXPR_PTRTOADDR, value_expr(state, operand));
  case IR_PTRTOINT:
    return whole
               ? expr_resize(ctx, expr_pointer_cast(ctx, EXPR_PTRTOINT, value_expr(state, operand)),
                             value->type->width, UNSIGNED)
               : NULL;
  default: return NULL;
  }
}

static const Expr *two_operand_call_expr(State *state, const IrValue *call) {
  Context *ctx = state->ctx;
  const Expr *a = value_expr(state, call->operands[0]);
  const Expr *b = value_expr(state, call->operands[1]);
  switch (ir_intrinsic(call)) {
  case IR_UMIN: return expr_min(ctx, a, b, UNSIGNED);
  case IR_SMIN: return expr_min(ctx, a, b, SIGNED);
  case IR_UMAX: return expr_max(ctx, a, b, UNSIGNED);
  case IR_SMAX: return expr_max(ctx, a, b, SIGNED);
  case IR_USUB_SAT: return expr_sub(ctx, a, expr_min(ctx, a, b, UNSIGNED), 0);
  case IR_UADD_SAT: /* ~b is the room above b */
    return expr_add(ctx, expr_min(ctx, a, expr_not(ctx, b), UNSIGNED), b, FLAG_NUW);
  default: /* abs */ return expr_max(ctx, a, expr_negate(ctx, a), SIGNED);
  }
}

static const Expr *call_expr(State *state, const IrValue *call) {
  IrIntrinsic intrinsic = ir_intrinsic(call);
  const IrValue *returned = ir_returned_argument(call);
  if (intrinsic == IR_START_LOOP_ITERATIONS || intrinsic == IR_ANNOTATION ||
      intrinsic == IR_PTR_ANNOTATION)
    returned = call->operands[0];
  if (returned && returned->type == call->type)
    return value_expr(state, returned);
  if (intrinsic == IR_VSCALE)
    return expr_vscale(state->ctx, call->type->width);
  bool two = (intrinsic >= IR_UMIN && intrinsic <= IR_UADD_SAT) || intrinsic == IR_USUB_SAT ||
             intrinsic == IR_ABS;
  return two ? two_operand_call_expr(state, call) : NULL;
}

static const Expr *folded_expr(State *state, const IrValue *value) {
  Arithmetic arithmetic;
  if (match_arithmetic(value, &arithmetic))
    return arithmetic_expr(state, value, arithmetic);
  if (value->opcode >= IR_UDIV && value->opcode <= IR_SREM)
    return division_expr(state, value);
  if (ir_is_integer_binary(value))
    return bitwise_expr(state, value);
  if (ir_is_cast(value))
    return cast_expr(state, value);
  if (ir_is_call(value))
    return call_expr(state, value);
  if (value->opcode == IR_GETELEMENTPTR)
    return address_expr(state, value);
  if (value->opcode == IR_PHI)
    return merge_expr(state, value);
  return value->opcode == IR_SELECT ? selection_expr(state, value) : NULL;
}

typedef struct Readings {
  uint64_t leaves; /* of the operands so far that hold undef */
  bool repeats;
} Readings;

static void note_readings(State *state, const IrValue *user, Readings *readings) {
  for (uint32_t i = 0; i < user->operand_count; i++) {
    if (!analysis_models(user->operands[i]->type))
      continue;
    const Expr *e = value_expr(state, user->operands[i]);
    uint64_t leaves = e->traits & HAS_UNDEFINED ? e->leaves : 0;
    readings->repeats |= (readings->leaves & leaves) != 0;
    readings->leaves |= leaves;
  }
}

/* Each use of undef has a value of its own, but a fold takes equal symbols for equal values. */
static bool reads_undef_twice(State *state, const IrValue *value) {
  Readings readings = {0};
  Selection selection;
  note_readings(state, overflow_source(value, 0) ? value->operands[0] : value, &readings);
  if (match_selection(value, &selection) && selection.condition->opcode == IR_ICMP)
    note_readings(state, selection.condition, &readings);
  return readings.repeats;
}

const Expr *operation_expr(State *state, const IrValue *value) {
  const Expr *e = folded_expr(state, value);
  return e && state->has_undef && reads_undef_twice(state, value) ? NULL : e;
}
