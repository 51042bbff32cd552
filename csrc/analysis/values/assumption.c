/* What calls of llvm.assume say of a value, wherever it is defined. */
#include "analysis/flags/flags.h"
#include "analysis/values/bits.h"
#include "analysis/values/values.h"

KnownBits aligned_bits(Arena *arena, uint32_t width, uint64_t alignment) {
  uint32_t zeros = alignment ? (uint32_t)__builtin_ctzll(alignment) : 0;
  return (KnownBits){int_low_mask(arena, width, zeros), int_from(arena, width, 0)};
}

KnownBits bits_if(Arena *arena, const IrValue *value, const IrValue *test, bool outcome) {
  KnownBits unknown = bits_unknown(arena, analysis_type(value->type).width);
  /* A test of a constant says nothing new, and of undef nothing that another use must obey. */
  if (!ir_is_local(value) || test->opcode != IR_ICMP || !constant_operand(test, 1))
    return unknown;
  Comparison comparison = outcome ? test->comparison : comparison_negate(test->comparison);
  const IrValue *tested = test->operands[0];
  Int constant = test->operands[1]->integer;
  if (tested == value) {
    Range range = range_where(arena, comparison, constant);
    return range_is_empty(range) ? unknown : range_to_bits(arena, range);
  }
  if (comparison != CMP_EQ || tested->opcode != IR_AND || tested->operands[0] != value ||
      !constant_operand(tested, 1))
    return unknown;
  Int mask = tested->operands[1]->integer;
  return (KnownBits){int_and(arena, mask, int_not(arena, constant)),
                     int_and(arena, mask, constant)};
}

uint64_t bundle_alignment(const IrValue *assume, const IrBundle *bundle) {
  if (!slice_equal(bundle->tag, slice_of("align")) || bundle->operand_count != 2 ||
      !ir_is_pointer(assume->operands[bundle->first_operand]->type))
    return 1;
  const Int *alignment = constant_operand(assume, bundle->first_operand + 1);
  return alignment && int_is_power_of_two(*alignment) ? int_clamped(*alignment, 1U << 30) : 1;
}

KnownBits assumed_bits(State *state, const IrValue *value) {
  Arena *arena = &state->ctx->scratch;
  uint32_t width = analysis_type(value->type).width;
  KnownBits bits = bits_unknown(arena, width);
  Position position = slot_of(state, value)->position;
  if (value->kind == IR_INSTRUCTION && !position)
    return bits;
  /* Only the nearest few can be sure to follow. */
  const IrValue *assume = state->next_assumption[position + 1];
  for (int left = 8; assume && left && runs_after(state, position, assume); left--) {
    bits = bits_both(arena, bits, bits_if(arena, value, assume->operands[0], true));
    for (uint32_t i = 0; i < assume->call->bundle_count; i++) {
      const IrBundle *bundle = &assume->call->bundles[i];
      if (bundle->operand_count && assume->operands[bundle->first_operand] == value)
        bits = bits_both(arena, bits, aligned_bits(arena, width, bundle_alignment(assume, bundle)));
    }
    assume = state->next_assumption[slot_of(state, assume)->position + 1];
  }
  return bits;
}

void list_assumptions(State *state, Position end) {
  for (Position position = end; position-- > 1;) {
    const IrValue *value = state->by_position[position];
    bool assumes = value->opcode == IR_CALL && value->call->intrinsic == IR_ASSUME;
    if (assumes && !state->next_assumption)
      state->next_assumption = ARENA_ARRAY(&state->arena, const IrValue *, end + 1);
    if (state->next_assumption)
      state->next_assumption[position] = assumes ? value : state->next_assumption[position + 1];
  }
}
