/* The known bits and sign bits of values, from a few levels of their operands. They hold wherever
 * the value is not poison. */
#include "analysis/values/bits.h"
#include "analysis/flags/flags.h"
#include "analysis/loops/phi.h"
#include "analysis/values/values.h"

enum { DEEPEST_BITS = 6 };

static BitFacts facts_of(State *state, const IrValue *value, uint32_t depth);

static uint32_t lesser(uint32_t a, uint32_t b) {
  return a < b ? a : b;
}

ALWAYS_INLINE BitFacts with_signs(KnownBits bits, int64_t sign_bits) {
  uint32_t plain = bits_sign_bits(bits);
  uint32_t claimed = sign_bits > 1 ? lesser((uint32_t)sign_bits, bits.zeros.width) : 1;
  return (BitFacts){bits, claimed > plain ? claimed : plain};
}

static BitFacts either(Arena *arena, BitFacts a, BitFacts b) {
  return with_signs(bits_either(arena, a.bits, b.bits), lesser(a.sign_bits, b.sign_bits));
}

static Range range_of(Arena *arena, BitFacts facts, Sign sign) {
  return range_from_bits(arena, facts.bits, sign);
}

static BitFacts from_range(Arena *arena, Range range) {
  return with_signs(range_to_bits(arena, range), 1);
}

/* A quotient by a positive constant has lost its logarithm in size, and a remainder is below it. */
static int64_t signs_of_division(const IrValue *value, BitFacts dividend) {
  const Int *divisor = constant_operand(value, 1);
  if (!divisor || int_is_negative(*divisor) || int_is_zero(*divisor))
    return value->opcode == IR_SREM ? dividend.sign_bits : 1;
  uint32_t size = int_needed_bits(*divisor, UNSIGNED);
  if (value->opcode == IR_SDIV)
    return dividend.sign_bits + size - 1;
  uint32_t below = divisor->width - size + int_is_power_of_two(*divisor);
  return below > dividend.sign_bits ? below : dividend.sign_bits;
}

static int64_t shift_amount(Int amount) {
  return (int64_t)int_clamped(amount, amount.width);
}

static BitFacts of_binary(Arena *arena, const IrValue *value, BitFacts a, BitFacts b) {
  Flags flags = value->flags & FLAGS_BOTH;
  int64_t width = a.bits.zeros.width;
  int64_t common = lesser(a.sign_bits, b.sign_bits);

  switch (value->opcode) {
  case IR_ADD: return with_signs(bits_add(arena, a.bits, b.bits, flags), common - 1);
  case IR_SUB: return with_signs(bits_sub(arena, a.bits, b.bits, flags), common - 1);
  case IR_MUL:
    return with_signs(bits_mul(arena, a.bits, b.bits, flags),
                      a.sign_bits + b.sign_bits - width - 1);
  case IR_UDIV: return with_signs(bits_div(arena, a.bits, b.bits, UNSIGNED), 1);
  case IR_UREM: return with_signs(bits_rem(arena, a.bits, b.bits, UNSIGNED), 1);
  case IR_SDIV:
    return with_signs(bits_div(arena, a.bits, b.bits, SIGNED), signs_of_division(value, a));
  case IR_SREM:
    return with_signs(bits_rem(arena, a.bits, b.bits, SIGNED), signs_of_division(value, a));
  case IR_SHL:
    return with_signs(bits_shift_left(arena, a.bits, b.bits, flags),
                      a.sign_bits - shift_amount(bits_max(arena, b.bits, UNSIGNED)));
  case IR_LSHR: return with_signs(bits_shift_right(arena, a.bits, b.bits, UNSIGNED), 1);
  case IR_ASHR:
    return with_signs(bits_shift_right(arena, a.bits, b.bits, SIGNED),
                      a.sign_bits + shift_amount(bits_min(arena, b.bits, UNSIGNED)));
  case IR_AND: return with_signs(bits_and(arena, a.bits, b.bits), common);
  case IR_OR: return with_signs(bits_or(arena, a.bits, b.bits), common);
  default: return with_signs(bits_xor(arena, a.bits, b.bits), common);
  }
}

static BitFacts of_cast(Arena *arena, const IrValue *value, BitFacts a, uint32_t width) {
  int64_t growth = (int64_t)width - a.bits.zeros.width;
  Sign sign = value->opcode == IR_SEXT ? SIGNED : UNSIGNED;
  if (value->flags & IR_NNEG)
    a.bits = bits_both(arena, a.bits,
                       (KnownBits){int_lowest(arena, a.bits.zeros.width, SIGNED),
                                   int_from(arena, a.bits.zeros.width, 0)});
  return with_signs(bits_resize(arena, a.bits, width, sign),
                    sign == SIGNED || growth <= 0 ? a.sign_bits + growth : 1);
}

static BitFacts given(Arena *arena, BitFacts facts, const IrValue *value, const IrValue *test,
                      bool outcome) {
  return with_signs(bits_both(arena, facts.bits, bits_if(arena, value, test, outcome)),
                    facts.sign_bits);
}

/* The test says nothing of a side that holds undef, since each use of that has a value of its own.
 */
static BitFacts of_select(State *state, const IrValue *value, uint32_t depth) {
  Arena *arena = &state->ctx->scratch;
  BitFacts sides[2];
  for (int i = 0; i < 2; i++) {
    const IrValue *side = value->operands[1 + i];
    sides[i] = facts_of(state, side, depth);
    if (!may_hold_undef(state, side))
      sides[i] = given(arena, sides[i], side, value->operands[0], !i);
  }
  return either(arena, sides[0], sides[1]);
}

static BitFacts of_funnel(Arena *arena, const IrValue *value, BitFacts high, BitFacts low) {
  uint32_t width = value->type->width;
  Int amount = int_rem(arena, value->operands[2]->integer, int_from(arena, width, width), UNSIGNED);
  uint32_t left = (uint32_t)int_clamped(amount, width);
  left = ir_intrinsic(value) == IR_FSHR ? width - left : left;
  Int zeros = int_or(arena, int_shift_left(arena, high.bits.zeros, left),
                     int_shift_right(arena, low.bits.zeros, width - left, UNSIGNED));
  Int ones = int_or(arena, int_shift_left(arena, high.bits.ones, left),
                    int_shift_right(arena, low.bits.ones, width - left, UNSIGNED));
  return with_signs((KnownBits){zeros, ones}, 1);
}

/* These move bits without looking at them. */
static BitFacts of_permutation(Arena *arena, const IrValue *value, BitFacts a) {
  KnownBits bits = a.bits;
  ir_compute(arena, value, &a.bits.zeros, &bits.zeros);
  ir_compute(arena, value, &a.bits.ones, &bits.ones);
  return with_signs(bits, 1);
}

static BitFacts of_extremum(Arena *arena, IrIntrinsic intrinsic, BitFacts a, BitFacts b) {
  Sign sign = intrinsic == IR_SMIN || intrinsic == IR_SMAX ? SIGNED : UNSIGNED;
  Range range = (intrinsic >= IR_UMAX ? range_greater : range_lesser)(
      arena, range_of(arena, a, sign), range_of(arena, b, sign), sign);
  BitFacts facts = either(arena, a, b);
  return with_signs(bits_both(arena, facts.bits, range_to_bits(arena, range)), facts.sign_bits);
}

static bool of_intrinsic(State *state, const IrValue *value, uint32_t depth, BitFacts *facts) {
  Arena *arena = &state->ctx->scratch;
  IrIntrinsic intrinsic = ir_intrinsic(value);
  if (intrinsic < IR_UMIN || intrinsic > IR_PTRMASK || intrinsic == IR_VSCALE ||
      !analysis_models(value->operands[0]->type))
    return false;
  BitFacts a = facts_of(state, value->operands[0], depth);
  Range range = range_of(arena, a, UNSIGNED);
  uint32_t width = analysis_type(value->type).width;
  BitFacts b = value->call->argument_count > 1 ? facts_of(state, value->operands[1], depth) : a;
  if (intrinsic <= IR_SMAX)
    *facts = of_extremum(arena, intrinsic, a, b);
  else if (intrinsic == IR_USUB_SAT)
    *facts = from_range(arena, range_allowed_by(arena, CMP_ULE, range));
  else if (intrinsic == IR_UCMP || intrinsic == IR_SCMP)
    *facts = with_signs(bits_unknown(arena, width), width - 1);
  else if (intrinsic == IR_ABS)
    *facts = from_range(arena, range_abs(arena, range_of(arena, a, SIGNED)));
  else if (intrinsic == IR_CTPOP)
    *facts = from_range(arena, range_population(arena, range));
  else if (intrinsic == IR_CTLZ || intrinsic == IR_CTTZ) {
    if (int_is_one(b.bits.ones)) /* zero gives poison */
      range = range_intersect(arena, range, range_non_zero(arena, width), UNSIGNED);
    *facts = from_range(
        arena, (intrinsic == IR_CTLZ ? range_leading_zeros : range_trailing_zeros)(arena, range));
  } else if (intrinsic == IR_BSWAP || intrinsic == IR_BITREVERSE)
    *facts = of_permutation(arena, value, a);
  else if ((intrinsic == IR_FSHL || intrinsic == IR_FSHR) && constant_operand(value, 2) &&
           width > 2)
    *facts = of_funnel(arena, value, a, b);
  else if (intrinsic == IR_PTRMASK && b.bits.zeros.width == width)
    *facts = with_signs(bits_and(arena, a.bits, b.bits), 1);
  else
    return false;
  return true;
}

static BitFacts of_address(State *state, const IrValue *gep, uint32_t depth) {
  Arena *arena = &state->ctx->scratch;
  KnownBits bits = facts_of(state, gep->operands[0], depth).bits;
  uint32_t width = bits.zeros.width;
  const IrType *type = NULL;
  for (uint32_t i = 1; i < gep->operand_count && !bits_are_unknown(bits); i++) {
    const IrValue *index = gep->operands[i];
    IrAddressStep step = ir_address_step(gep, i, &type);
    if (step.scalable || !analysis_models(index->type))
      return with_signs(bits_unknown(arena, width), 1);
    KnownBits offset = bits_constant(arena, int_from(arena, width, step.bytes));
    if (step.scaled)
      offset = bits_mul(arena, offset,
                        bits_resize(arena, facts_of(state, index, depth).bits, width, SIGNED), 0);
    bits = bits_add(arena, bits, offset, 0);
  }
  return with_signs(bits, 1);
}

/* What the start has and every step keeps, as far as one operation on the phi itself shows. */
static KnownBits kept_by_step(State *state, const IrValue *phi, const IrValue *step,
                              KnownBits start, uint32_t depth) {
  Arena *arena = &state->ctx->scratch;
  uint32_t width = start.zeros.width;
  KnownBits low = {int_low_mask(arena, width, bits_trailing_zeros(start)),
                   int_from(arena, width, 0)};
  KnownBits sign = {int_and(arena, start.zeros, int_lowest(arena, width, SIGNED)),
                    int_and(arena, start.ones, int_lowest(arena, width, SIGNED))};
  KnownBits high = {
      int_not(arena, int_low_mask(arena, width, width - int_leading_ones(start.zeros))),
      int_not(arena, int_low_mask(arena, width, width - int_leading_ones(start.ones)))};
  KnownBits guesses[] = {start, bits_both(arena, low, high), bits_both(arena, low, sign), high, low,
                         sign};
  int own = step->operands[1] == phi;
  BitFacts sides[2];
  sides[!own] = facts_of(state, step->operands[!own], depth);
  for (size_t i = 0; i < COUNT_OF(guesses); i++) {
    /* Weakens the guess until the step keeps it: then it holds by induction. */
    KnownBits guess = guesses[i];
    for (int round = 0; round < 2 && !bits_are_unknown(guess); round++) {
      sides[own] = with_signs(guess, 1);
      KnownBits kept = bits_either(arena, guess, of_binary(arena, step, sides[0], sides[1]).bits);
      if (int_equal(kept.zeros, guess.zeros) && int_equal(kept.ones, guess.ones))
        return guess;
      guess = kept;
    }
  }
  return bits_unknown(arena, width);
}

static BitFacts of_input(State *state, const IrValue *phi, uint32_t index, uint32_t depth) {
  const IrValue *input = phi->operands[index];
  const IrBlock *from = phi->incoming[index];
  const IrValue *branch = ir_terminator(from);
  BitFacts facts = facts_of(state, input, depth);
  if (branch->opcode != IR_BR || !branch->operand_count ||
      from->successors.items[0] == from->successors.items[1])
    return facts;
  return given(&state->ctx->scratch, facts, input, branch->operands[0],
               from->successors.items[0] == phi->block);
}

/* Where phis only pass values round among themselves. */
static BitFacts of_sources(State *state, const IrValue *phi, uint32_t depth, BitFacts unknown) {
  const IrValue *sources[MOST_PHI_SOURCES];
  uint32_t count = phi_sources(phi, sources);
  BitFacts facts = count ? facts_of(state, sources[0], depth) : unknown;
  for (uint32_t i = 1; i < count && (facts.sign_bits > 1 || !bits_are_unknown(facts.bits)); i++)
    facts = either(&state->ctx->scratch, facts, facts_of(state, sources[i], depth));
  return facts;
}

static BitFacts of_phi(State *state, const IrValue *phi, uint32_t depth, BitFacts unknown) {
  Arena *arena = &state->ctx->scratch;
  BitFacts facts = unknown;
  bool any = false;
  /* Phis fan out, and form cycles, so their inputs get a short look. */
  uint32_t look = lesser(depth, 2);
  bool has_phi_input = false;
  for (uint32_t i = 0;
       i < phi->operand_count && !AT_SHARE(state->ctx, max_cases, 4, phi->operand_count - 1); i++) {
    if (phi->operands[i] == phi || phi->operands[i]->kind == IR_POISON)
      continue;
    has_phi_input |= phi->operands[i]->opcode == IR_PHI;
    BitFacts input = of_input(state, phi, i, look);
    facts = any ? either(arena, facts, input) : input;
    any = true;
    if (facts.sign_bits == 1 && bits_are_unknown(facts.bits))
      break;
  }
  if (has_phi_input && depth + 1 == DEEPEST_BITS && facts.sign_bits == 1 &&
      bits_are_unknown(facts.bits))
    facts = of_sources(state, phi, look, unknown);
  for (uint32_t i = 0; phi->operand_count == 2 && i < 2; i++) {
    const IrValue *step = phi->operands[i];
    if (!ir_is_integer_binary(step) || (step->operands[0] == phi) == (step->operands[1] == phi))
      continue;
    KnownBits start = facts_of(state, phi->operands[!i], depth).bits;
    if (!bits_are_unknown(start))
      facts = with_signs(bits_both(arena, facts.bits, kept_by_step(state, phi, step, start, depth)),
                         facts.sign_bits);
  }
  return facts;
}

static BitFacts of_operation(State *state, const IrValue *value, uint32_t depth, BitFacts unknown) {
  Arena *arena = &state->ctx->scratch;
  uint32_t width = unknown.bits.zeros.width;
  BitFacts facts = unknown;
  if (ir_is_integer_binary(value))
    return of_binary(arena, value, facts_of(state, value->operands[0], depth),
                     facts_of(state, value->operands[1], depth));
  switch (value->opcode) {
  case IR_PHI: return of_phi(state, value, depth, unknown);
  case IR_SELECT: return of_select(state, value, depth);
  case IR_GETELEMENTPTR: return of_address(state, value, depth);
  case IR_CALL: return of_intrinsic(state, value, depth, &facts) ? facts : unknown;
  case IR_ADDRSPACECAST: return unknown;
  case IR_FREEZE:
    return ir_operand_is_never_poison(value, 0) ? facts_of(state, value->operands[0], depth)
                                                : unknown;
  default: break;
  }
  const IrType *source = ir_is_cast(value) ? value->operands[0]->type : NULL;
  if (!source || !analysis_models(source) || analysis_type(source).width != source->width)
    return unknown;
  return of_cast(arena, value, facts_of(state, value->operands[0], depth), width);
}

static KnownBits declared_bits(Arena *arena, const IrValue *value, uint32_t width) {
  if (value->kind == IR_NULL)
    return bits_constant(arena, int_from(arena, width, 0));
  if (value->kind == IR_GLOBAL)
    return aligned_bits(arena, width, ir_global_alignment(value));
  if (value->opcode == IR_ALLOCA)
    return aligned_bits(arena, width, ir_alignment(value));
  if (!ir_is_local(value) || (!value->attributes && !ir_is_call(value)))
    return bits_unknown(arena, width);
  if (ir_is_pointer(value->type))
    return aligned_bits(arena, width, ir_value_attributes(value).alignment);
  return range_to_bits(arena, ir_declared_range(arena, value, UNSIGNED));
}

static BitFacts facts_of(State *state, const IrValue *value, uint32_t depth) {
  Arena *arena = &state->ctx->scratch;
  if (value->kind == IR_INTEGER)
    return with_signs(bits_constant(arena, value->integer), 1);
  Slot *slot = ir_is_local(value) ? slot_of(state, value) : NULL;
  if (slot && slot->bit_facts && slot->bit_depth >= depth)
    return *slot->bit_facts;
  uint32_t width = analysis_type(value->type).width;
  KnownBits declared = declared_bits(arena, value, width);
  if (slot && state->next_assumption)
    declared = bits_both(arena, declared, assumed_bits(state, value));
  BitFacts facts = with_signs(declared, 1);
  if (!depth || !value->opcode || value->opcode == IR_LOAD || value->opcode == IR_ALLOCA)
    return facts;
  BitFacts derived =
      of_operation(state, value, depth - 1, (BitFacts){bits_unknown(arena, width), 1});
  facts = bits_are_unknown(declared)
              ? derived
              : with_signs(bits_both(arena, facts.bits, derived.bits), derived.sign_bits);
  if (slot && !is_settled(state, value)) {
    facts.bits = bits_keep(&state->arena, facts.bits);
    slot->bit_facts = arena_copy(&state->arena, &facts, sizeof facts);
    slot->bit_depth = (uint8_t)depth;
  }
  return facts;
}

BitFacts value_bits(State *state, const IrValue *value) {
  Arena *arena = &state->ctx->scratch;
  BitFacts facts = facts_of(state, value, DEEPEST_BITS);
  uint32_t width = facts.bits.zeros.width;
  /* One known sign bit gives all the equal ones. */
  Int top = int_not(arena, int_low_mask(arena, width, width - facts.sign_bits));
  if (!int_is_zero(int_and(arena, top, facts.bits.zeros)))
    facts.bits = bits_both(arena, facts.bits, (KnownBits){top, int_from(arena, width, 0)});
  else if (!int_is_zero(int_and(arena, top, facts.bits.ones)))
    facts.bits = bits_both(arena, facts.bits, (KnownBits){int_from(arena, width, 0), top});
  return facts;
}
