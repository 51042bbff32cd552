/* Extensions, with the instructions that they extend as witnesses.
 *
 * A value's expression only has to hold where the value is not poison. There its operands are not
 * poison either, so none of them has broken a flag. `sext (add nsw %i, 1)` is therefore
 * `sext %i + 1`, although nothing is known of another `add %i, 1`. */
#include "analysis/values/values.h"

static const Rule WITNESSED = {
    "extend.witness",
    "This value is computed from {place}, which would be poison if it had wrapped; so {subject} is "
    "extended operand by operand, to {result}."};

typedef struct Extension {
  State *state;
  uint32_t width;
  uint32_t operations; /* that have been taken apart */
} Extension;

static const Expr *extended(Extension *extension, const IrValue *value, Sign sign);

/* x << c is x * 2^c, and its flags say that this product fits. */
static const Expr *extended_shift(Extension *extension, const IrValue *shift, Sign sign) {
  Context *ctx = extension->state->ctx;
  const Int *amount = constant_operand(shift, 1);
  uint32_t bits = amount ? (uint32_t)int_clamped(*amount, amount->width) : shift->type->width;
  if (bits == shift->type->width || !(shift->flags & flag_of(sign)))
    return NULL;
  const Expr *shifted = extended(extension, shift->operands[0], sign);
  return expr_scale(ctx, shifted, int_power_of_two(&ctx->scratch, extension->width, bits));
}

static const Expr *extended_arithmetic(Extension *extension, const IrValue *value, Sign sign) {
  Context *ctx = extension->state->ctx;
  Arithmetic arithmetic;
  if (value->opcode == IR_SHL)
    return extended_shift(extension, value, sign);
  /* ~x is -1 - x, which always fits. */
  if (value->opcode == IR_XOR && sign == SIGNED && constant_operand(value, 1) &&
      int_is_all_ones(value->operands[1]->integer))
    return expr_not(ctx, extended(extension, value->operands[0], sign));
  if (!match_arithmetic(value, &arithmetic) || !(arithmetic.flags & flag_of(sign)))
    return NULL;
  const Expr *left = extended(extension, arithmetic.left, sign);
  const Expr *right = extended(extension, arithmetic.right, sign);
  if (arithmetic.opcode == IR_SUB)
    return expr_sub(ctx, left, right, 0);
  return (arithmetic.opcode == IR_ADD ? expr_add : expr_mul)(ctx, left, right, 0);
}

/* A truncation with the flag has lost nothing. */
static const Expr *extended_cast(Extension *extension, const IrValue *cast, Sign sign) {
  bool keeps_value = (cast->opcode == IR_TRUNC && (cast->flags & flag_of(sign))) ||
                     (cast->opcode == IR_SEXT && sign == SIGNED) || cast->opcode == IR_ZEXT;
  if (!keeps_value || !analysis_models(cast->operands[0]->type))
    return NULL;
  return extended(extension, cast->operands[0], cast->opcode == IR_ZEXT ? UNSIGNED : sign);
}

/* Whether the extension of the whole still hides how the value changes in a loop. */
static Visit find_extended_recurrence(void *data, const Expr *e) {
  (void)data;
  if (!(e->traits & (HAS_RECURRENCE | HAS_VARYING_SYMBOL)))
    return VISIT_NEXT;
  return expr_is_extension(e) && e->operands[0]->count ? VISIT_STOP : VISIT_OPERANDS;
}

static const Expr *extended(Extension *extension, const IrValue *value, Sign sign) {
  Context *ctx = extension->state->ctx;
  const Expr *narrow = value_expr(extension->state, value);
  ExplainMark mark = explain_mark(ctx);
  const Expr *wide = NULL;
  if (value->kind == IR_INSTRUCTION && narrow->count && narrow->type.width < extension->width &&
      !AT_LIMIT(ctx, max_cases, extension->operations++))
    wide = (ir_is_cast(value) ? extended_cast : extended_arithmetic)(extension, value, sign);
  if (!wide)
    return expr_resize(ctx, narrow, extension->width, sign);
  explain(ctx, mark,
          (Claim){.rule = &WITNESSED, .subject = narrow, .result = wide, .place = value});
  return wide;
}

static bool hides_variation(Context *ctx, const Expr *e) {
  return expr_walk(ctx, e, find_extended_recurrence, NULL);
}

/* An extension that folds by itself keeps more flags, and the range of the narrow type. */
const Expr *resized_operand(State *state, const IrValue *operand, uint32_t width, Sign sign) {
  Context *ctx = state->ctx;
  const Expr *whole = expr_resize(ctx, value_expr(state, operand), width, sign);
  if (!state->extended || operand->type->width >= width || !hides_variation(ctx, whole))
    return whole;
  return extended(&(Extension){state, width, 0}, operand, sign);
}

/* LLVM's normal form takes a signed difference apart, and nothing else. */
static const Expr *extended_difference(State *state, const IrValue *cast) {
  Arithmetic inner;
  if (cast->opcode != IR_SEXT || !match_arithmetic(cast->operands[0], &inner) ||
      inner.opcode != IR_SUB || !(inner.flags & FLAG_NSW))
    return NULL;
  uint32_t width = cast->type->width;
  const IrValue *operands[] = {inner.left, inner.right};
  const Expr *wide[2];
  /* The difference of two extensions always fits. An operand that was taken apart, or folded by a
   * conditional flag, equals its extension only where this value is not poison, and a node's flag
   * must hold everywhere. */
  Flags flags = FLAG_NSW;
  uint32_t readings = state->undef_readings;
  for (int i = 0; i < 2; i++) {
    const Expr *narrow = value_expr(state, operands[i]);
    wide[i] = resized_operand(state, operands[i], width, SIGNED);
    if (wide[i] != expr_resize(state->ctx, narrow, width, SIGNED) ||
        expr_has_conditional_flag(state->ctx, narrow))
      flags = 0;
  }
  return state->undef_readings == readings ? expr_sub(state->ctx, wide[0], wide[1], flags) : NULL;
}

const Expr *extension_expr(State *state, const IrValue *cast) {
  const IrValue *operand = cast->operands[0];
  uint32_t width = cast->type->width;
  const Expr *e = extended_difference(state, cast);
  e = e ? e : resized_operand(state, operand, width, cast->opcode == IR_SEXT ? SIGNED : UNSIGNED);
  /* nneg is a witness too: the two extensions agree. */
  if (!state->extended || !(cast->flags & IR_NNEG) || !hides_variation(state->ctx, e))
    return e;
  const Expr *as_signed = resized_operand(state, operand, width, SIGNED);
  return hides_variation(state->ctx, as_signed) ? e : as_signed;
}
