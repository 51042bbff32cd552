#include "solve/bounds.h"

enum { SHALLOW_TREE = 32 };

static const Bounds *get_noted(BoundsStore *store, const Expr *e);

/* Most questions are about the notes, and are worth answering without a call. */
static inline const Bounds *operand(BoundsStore *store, const Expr *e, uint32_t index) {
  return store->get == get_noted ? get_noted(store, e->operands[index])
                                 : store->get(store, e->operands[index]);
}

static Int power_part(Arena *arena, Int multiple, uint32_t width) {
  return int_is_zero(multiple) ? int_from(arena, width, 0)
                               : int_power_of_two(arena, width, int_trailing_zeros(multiple));
}

/* Wrapping subtracts multiples of 2^w, which only powers of two survive. */
static Int product_multiple(BoundsStore *store, const Expr *e) {
  Arena *arena = &store->ctx->scratch;
  uint32_t width = e->type.width;
  Int exact = int_from(arena, width, 1);
  bool fits = expr_has_flag(e, UNSIGNED);
  for (uint32_t i = 0; i < e->count; i++) {
    Int factor = operand(store, e, i)->multiple;
    fits = fits && !int_mul_overflows(arena, exact, factor, UNSIGNED);
    exact = int_mul(arena, exact, factor);
  }
  return fits ? exact : power_part(arena, exact, width);
}

static Int common_multiple(BoundsStore *store, const Expr *e, uint32_t first) {
  Int common = operand(store, e, first)->multiple;
  for (uint32_t i = first + 1; i < e->count && !int_is_one(common); i++)
    common = int_gcd(&store->ctx->scratch, common, operand(store, e, i)->multiple);
  return common;
}

static Int quotient_multiple(BoundsStore *store, const Expr *e) {
  Arena *arena = &store->ctx->scratch;
  Int multiple = operand(store, e, 0)->multiple;
  const Expr *divisor = e->operands[1];
  if (!expr_is_constant(divisor) || expr_is_zero(divisor) ||
      !int_divides(arena, divisor->value, multiple))
    return int_from(arena, e->type.width, 1);
  return int_div(arena, multiple, divisor->value, UNSIGNED);
}

static Int node_multiple(BoundsStore *store, const Expr *e) {
  Arena *arena = &store->ctx->scratch;
  uint32_t width = e->type.width;
  switch (e->kind) {
  case EXPR_ZEXT: return int_resize(arena, operand(store, e, 0)->multiple, width, UNSIGNED);
  case EXPR_TRUNC:
  case EXPR_SEXT:
  case EXPR_GEOMETRIC: return power_part(arena, operand(store, e, 0)->multiple, width);
  case EXPR_MUL: return product_multiple(store, e);
  case EXPR_UDIV: return quotient_multiple(store, e);
  case EXPR_ADD:
  case EXPR_REC: {
    Int common = common_multiple(store, e, 0);
    /* A step that is a recurrence itself may wrap. */
    bool exact = expr_has_flag(e, UNSIGNED) && (e->kind == EXPR_ADD || expr_is_affine(e));
    return exact ? common : power_part(arena, common, width);
  }
  case EXPR_SELECT: return common_multiple(store, e, 1);
  default:
    return e->kind >= EXPR_UMAX && e->kind <= EXPR_PTRTOINT ? common_multiple(store, e, 0)
                                                            : int_from(arena, width, 1);
  }
}

/* A flag speaks of the total alone. A partial sum or product inherits nuw, and nsw only where the
 * operands cannot cancel. */
static Flags partial_flags(BoundsStore *store, const Expr *e) {
  Flags flags = (e->flags | e->use_flags) & FLAGS_BOTH;
  if (e->count == 2 || !flags)
    return flags;
  if (e->kind == EXPR_MUL)
    return 0; /* a later factor may be zero */
  for (uint32_t i = 0; i < e->count; i++)
    if (int_is_negative(
            range_min(&store->ctx->scratch, operand(store, e, i)->range[SIGNED], SIGNED)))
      return flags & FLAG_NUW;
  return flags;
}

static Range combine(Arena *arena, Kind kind, Range a, Range b, Flags flags, Sign sign) {
  if (kind == EXPR_ADD)
    return range_add(arena, a, b, flags, sign);
  if (kind == EXPR_MUL)
    return range_mul(arena, a, b, flags, sign);
  return kind_is_max(kind) ? range_greater(arena, a, b, kind_sign(kind))
                           : range_lesser(arena, a, b, kind_sign(kind));
}

static Range combined_range(BoundsStore *store, const Expr *e, Sign sign) {
  Flags flags = e->kind <= EXPR_MUL ? partial_flags(store, e) : 0;
  Range range = operand(store, e, 0)->range[sign];
  for (uint32_t i = 1; i < e->count; i++) {
    Range next = operand(store, e, i)->range[sign];
    /* A sequence may stop before an operand that never has a value. */
    if (e->kind != EXPR_UMIN_SEQ || !range_is_empty(next))
      range = combine(&store->ctx->scratch, e->kind, range, next, flags, sign);
  }
  return range;
}

static Range root_range(Arena *arena, Range range) {
  return range_closed(arena, int_sqrt(arena, range_min(arena, range, UNSIGNED)),
                      int_sqrt(arena, range_max(arena, range, UNSIGNED)));
}

static Range power_range(BoundsStore *store, const Expr *e) {
  Arena *arena = &store->ctx->scratch;
  const Expr *base = e->operands[0];
  Range exponent = operand(store, e, 1)->range[UNSIGNED];
  uint32_t width = e->type.width;
  if (!expr_is_constant(base) || expr_is_zero(base))
    return range_full(arena, width);
  Int most = range_max(arena, exponent, UNSIGNED);
  uint64_t bits = int_needed_bits(int_offset(arena, base->value, -1), UNSIGNED);
  if (bits * int_clamped(most, width) >= width)
    return range_full(arena, width);
  return range_closed(arena, int_pow(arena, base->value, range_min(arena, exponent, UNSIGNED)),
                      int_pow(arena, base->value, most));
}

static Range node_range(BoundsStore *store, const Expr *e, Sign sign) {
  Arena *arena = &store->ctx->scratch;
  Range first = operand(store, e, 0)->range[sign];
  switch (e->kind) {
  case EXPR_TRUNC:
  case EXPR_ZEXT:
  case EXPR_SEXT: return range_resize(arena, first, e->type.width, kind_sign(e->kind));
  case EXPR_PTRTOADDR:
  case EXPR_PTRTOINT: return first;
  case EXPR_UDIV: {
    Range divisor = operand(store, e, 1)->range[sign];
    Range range = range_div(arena, first, divisor, UNSIGNED);
    return range_is_empty(range) ? range_full(arena, e->type.width) : range;
  }
  case EXPR_REC: return recurrence_range(store, e, sign);
  case EXPR_SELECT:
    return range_union(arena, operand(store, e, 1)->range[sign], operand(store, e, 2)->range[sign],
                       sign);
  case EXPR_CTPOP: return range_population(arena, first);
  case EXPR_CTLZ: return range_leading_zeros(arena, first);
  case EXPR_CTTZ: return range_trailing_zeros(arena, first);
  case EXPR_ISQRT: return root_range(arena, first);
  case EXPR_POW: return power_range(store, e);
  default:
    return e->kind <= EXPR_UMIN_SEQ ? combined_range(store, e, sign)
                                    : range_full(arena, e->type.width);
  }
}

static Range remainder_range(BoundsStore *store, const Expr *quotient, Range known) {
  Arena *arena = &store->ctx->scratch;
  Range range = range_rem(arena, operand(store, quotient, 0)->range[UNSIGNED],
                          operand(store, quotient, 1)->range[UNSIGNED], UNSIGNED);
  return range_is_empty(range) ? known : range_intersect(arena, known, range, UNSIGNED);
}

/* The highest value of the reading has low bits set, which a multiple of 2^k has not. */
static Range without_top(Arena *arena, Range range, Int multiple, Sign sign) {
  uint32_t zeros = int_trailing_zeros(multiple);
  if (!zeros)
    return range;
  /* The usual case: the range ends at a multiple already. */
  if (!range_is_full(range) && !range_wraps(range, sign) &&
      int_trailing_zeros(int_offset(arena, range.high, -1)) >= zeros && zeros < multiple.width)
    return range;
  Int high = int_not(arena, int_low_mask(arena, multiple.width, zeros));
  Int last = int_and(arena, int_highest(arena, multiple.width, sign), high);
  Int first = zeros < multiple.width ? int_lowest(arena, multiple.width, sign) : last;
  return range_intersect(arena, range_closed(arena, first, last), range, sign);
}

/* Whether the range that was found for the unsigned reading is the best for the signed one
          too. */
static bool reads_alike(BoundsStore *store, const Expr *e, Range range) {
  if (range_wraps(range, SIGNED) || range_wraps(range, UNSIGNED) ||
      (range_is_full(range) && ((e->flags | e->use_flags) || e->kind != EXPR_ADD)))
    return false;
  for (uint32_t i = 0; i < e->count; i++)
    if (!range_equal(operand(store, e, i)->range[UNSIGNED], operand(store, e, i)->range[SIGNED]))
      return false;
  return true;
}

/* The bounds of its operands are in the store. */
static Bounds bounds_of_node(BoundsStore *store, const Expr *e) {
  Context *ctx = store->ctx;
  Arena *arena = &ctx->scratch;
  if (e->kind == EXPR_SYMBOL)
    return e->symbol->bounds;
  if (e->kind == EXPR_CONSTANT)
    return bounds_of_constant(arena, e->value);
  if (e->kind == EXPR_VSCALE) {
    Range range = range_resize(arena, ctx->vscale, e->type.width, UNSIGNED);
    return (Bounds){{range, range}, int_from(arena, e->type.width, 1)};
  }
  Bounds bounds = {.multiple = node_multiple(store, e)};
  Range range = node_range(store, e, UNSIGNED);
  bounds.range[UNSIGNED] = without_top(arena, range, bounds.multiple, UNSIGNED);
  range = reads_alike(store, e, range) ? range : node_range(store, e, SIGNED);
  bounds.range[SIGNED] = without_top(arena, range, bounds.multiple, SIGNED);
  const Expr *quotient = e->kind == EXPR_ADD ? expr_remainder_quotient(ctx, e) : NULL;
  if (quotient)
    bounds.range[UNSIGNED] = remainder_range(store, quotient, bounds.range[UNSIGNED]);
  return bounds;
}

const Bounds *bounds_fill(BoundsStore *store, const Expr *root) {
  const Bounds *known = store->get(store, root);
  if (known)
    return known;
  const Expr *stack[SHALLOW_TREE] = {root};
  ExprList pending = {stack, 1, SHALLOW_TREE};
  while (pending.count) {
    const Expr *e = pending.items[pending.count - 1];
    uint32_t before = pending.count;
    for (uint32_t i = 0; i < e->count; i++)
      if (!operand(store, e, i))
        list_push(store->ctx, &pending, e->operands[i]);
    if (pending.count > before)
      continue;
    pending.count--;
    host_poll(store->ctx->arena.host);
    if (!store->get(store, e)) {
      Bounds bounds = bounds_of_node(store, e);
      store->put(store, e, &bounds);
    }
  }
  return store->get(store, root);
}

static const Bounds *get_noted(BoundsStore *store, const Expr *e) {
  (void)store;
  return e->kind == EXPR_SYMBOL ? &e->symbol->bounds : e->notes.bounds;
}

static void put_noted(BoundsStore *store, const Expr *e, const Bounds *bounds) {
  Context *ctx = store->ctx;
  Bounds *kept = arena_allocate(&ctx->notebook, sizeof *kept);
  *kept = bounds_keep(&ctx->notebook, *bounds);
  context_will_note(ctx, e);
  expr_notes(e)->bounds = kept;
}

const Bounds *bounds_of(Context *ctx, const Expr *e) {
  BoundsStore store = {ctx, get_noted, put_noted};
  const Bounds *known = get_noted(&store, e);
  if (known || !expr_is_constant(e))
    return known ? known : bounds_fill(&store, e);
  Bounds bounds = bounds_of_constant(&ctx->scratch, e->value);
  put_noted(&store, e, &bounds);
  return e->notes.bounds;
}

Range range_of_multiples(Arena *arena, Range range, Int multiple, Sign sign) {
  if (int_is_one(multiple) || int_is_zero(multiple) || range_is_empty(range) ||
      range_wraps(range, sign))
    return range;
  Int first = range_min(arena, range, sign);
  Int last = range_max(arena, range, sign);
  /* Negative values are multiples as unsigned numbers, and only powers of two are so either way. */
  if (sign == SIGNED && int_is_negative(first) && !int_is_power_of_two(multiple))
    return range;
  Int above = int_rem(arena, first, multiple, UNSIGNED);
  Int rise = int_is_zero(above) ? above : int_sub(arena, multiple, above);
  if (int_less(int_sub(arena, last, first), rise, UNSIGNED))
    return range_empty(arena, first.width);
  return range_closed(arena, int_add(arena, first, rise),
                      int_sub(arena, last, int_rem(arena, last, multiple, UNSIGNED)));
}
