#include "solve/range/bounds.h"
#include "expr/signed.h"

/* A node, with the bounds of its operands. */
typedef struct Node {
  BoundsStore *store;
  Arena *arena;
  const Expr *e;
  const Bounds *const *operands;
} Node;

Bounds bounds_of_constant(Arena *arena, Int value) {
  return (Bounds){{range_single(arena, value), range_single(arena, value)}, value};
}

static Int power_part(Arena *arena, Int multiple, uint32_t width) {
  return int_is_zero(multiple) ? int_from(arena, width, 0)
                               : int_power_of_two(arena, width, int_trailing_zeros(multiple));
}

/* Wrapping subtracts multiples of 2^w, which only powers of two survive. */
static Int product_multiple(const Node *node) {
  const Expr *e = node->e;
  Arena *arena = node->arena;
  uint32_t width = e->type.width;
  Int exact = int_from(arena, width, 1);
  bool fits = expr_has_flag(e, UNSIGNED);
  for (uint32_t i = 0; i < e->count; i++) {
    Int factor = node->operands[i]->multiple;
    fits = fits && !int_mul_overflows(arena, exact, factor, UNSIGNED);
    exact = int_mul(arena, exact, factor);
  }
  return fits ? exact : power_part(arena, exact, width);
}

static Int common_divisor(const Node *node, uint32_t first) {
  const Expr *e = node->e;
  Int common = node->operands[first]->multiple;
  for (uint32_t i = first + 1; i < e->count && !int_is_one(common); i++)
    common = int_gcd(node->arena, common, node->operands[i]->multiple);
  return common;
}

static Int quotient_multiple(const Node *node) {
  const Expr *e = node->e;
  Arena *arena = node->arena;
  Int multiple = node->operands[0]->multiple;
  const Expr *divisor = e->operands[1];
  if (!expr_is_nonzero_constant(divisor) || !int_divides(arena, divisor->value, multiple))
    return int_from(arena, e->type.width, 1);
  return int_div(arena, multiple, divisor->value, UNSIGNED);
}

static Int node_multiple(const Node *node) {
  const Expr *e = node->e;
  Arena *arena = node->arena;
  uint32_t width = e->type.width;
  switch (e->kind) {
  case EXPR_ZEXT: return int_resize(arena, node->operands[0]->multiple, width, UNSIGNED);
  case EXPR_TRUNC:
  case EXPR_SEXT:
  case EXPR_GEOMETRIC: return power_part(arena, node->operands[0]->multiple, width);
  case EXPR_MUL: return product_multiple(node);
  case EXPR_UDIV: return quotient_multiple(node);
  case EXPR_ADD:
  case EXPR_REC: {
    Int common = common_divisor(node, 0);
    /* A step that is a recurrence itself may wrap. */
    bool exact = expr_has_flag(e, UNSIGNED) && (e->kind == EXPR_ADD || expr_is_affine(e));
    return exact ? common : power_part(arena, common, width);
  }
  case EXPR_SELECT: return common_divisor(node, 1);
  default:
    return e->kind >= EXPR_UMAX && e->kind <= EXPR_PTRTOINT ? common_divisor(node, 0)
                                                            : int_from(arena, width, 1);
  }
}

/* A flag speaks of the total alone. A partial sum or product inherits nuw, and nsw only where the
 * operands cannot cancel. */
static Flags partial_flags(const Node *node) {
  const Expr *e = node->e;
  Flags flags = (e->flags | e->use_flags) & FLAGS_BOTH;
  if (e->count == 2 || !flags)
    return flags;
  if (e->kind == EXPR_MUL)
    return 0; /* a later factor may be zero */
  for (uint32_t i = 0; i < e->count; i++)
    if (int_is_negative(range_min(node->arena, node->operands[i]->range[SIGNED], SIGNED)))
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

static Range combined_range(const Node *node, Sign sign) {
  const Expr *e = node->e;
  Flags flags = e->kind <= EXPR_MUL ? partial_flags(node) : 0;
  Range range = node->operands[0]->range[sign];
  for (uint32_t i = 1; i < e->count; i++) {
    Range next = node->operands[i]->range[sign];
    /* A sequence may stop before an operand that never has a value. */
    if (e->kind != EXPR_UMIN_SEQ || !range_is_empty(next))
      range = combine(node->arena, e->kind, range, next, flags, sign);
  }
  return range;
}

static Range root_range(Arena *arena, Range range) {
  return range_closed(arena, int_sqrt(arena, range_min(arena, range, UNSIGNED)),
                      int_sqrt(arena, range_max(arena, range, UNSIGNED)));
}

static Range power_range(const Node *node) {
  const Expr *e = node->e;
  Arena *arena = node->arena;
  const Expr *base = e->operands[0];
  Range exponent = node->operands[1]->range[UNSIGNED];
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

static Range node_range(const Node *node, Sign sign) {
  const Expr *e = node->e;
  Arena *arena = node->arena;
  Range first = node->operands[0]->range[sign];
  switch (e->kind) {
  case EXPR_TRUNC:
  case EXPR_ZEXT:
  case EXPR_SEXT: return range_resize(arena, first, e->type.width, kind_sign(e->kind));
  case EXPR_PTRTOADDR:
  case EXPR_PTRTOINT: return first;
  case EXPR_UDIV: {
    Range divisor = node->operands[1]->range[sign];
    Range range = range_div(arena, first, divisor, UNSIGNED);
    return range_is_empty(range) ? range_full(arena, e->type.width) : range;
  }
  case EXPR_REC: return recurrence_range(node->store->ctx, e, node->operands, sign);
  case EXPR_SELECT:
    return range_union(arena, node->operands[1]->range[sign], node->operands[2]->range[sign], sign);
  case EXPR_CTPOP: return range_population(arena, first);
  case EXPR_CTLZ: return range_leading_zeros(arena, first);
  case EXPR_CTTZ: return range_trailing_zeros(arena, first);
  case EXPR_ISQRT: return root_range(arena, first);
  case EXPR_POW: return power_range(node);
  default:
    return e->kind <= EXPR_UMIN_SEQ ? combined_range(node, sign) : range_full(arena, e->type.width);
  }
}

static Range remainder_range(BoundsStore *store, const Expr *quotient, Range known) {
  Arena *arena = &store->ctx->scratch;
  Range range = range_rem(arena, store->get(store, quotient->operands[0])->range[UNSIGNED],
                          store->get(store, quotient->operands[1])->range[UNSIGNED], UNSIGNED);
  return range_is_empty(range) ? known : range_intersect(arena, known, range, UNSIGNED);
}

/* The match builds the division again, so it depends on how far the folds may go. */
static SignedDivision signed_division_of(Context *ctx, const Expr *e) {
  Effort outer = effort_begin_apart(ctx);
  SignedDivision division = expr_match_signed(ctx, e);
  ctx->effort = outer;
  return division;
}

static void narrow_signed_division(const Node *node, Bounds *bounds) {
  BoundsStore *store = node->store;
  Arena *arena = node->arena;
  SignedDivision division = signed_division_of(store->ctx, node->e);
  if (!division.op)
    return;
  Range dividend = bounds_fill(store, division.dividend)->range[SIGNED];
  Range divisor = bounds_fill(store, division.divisor)->range[SIGNED];
  if (int_is_negative(range_min(arena, divisor, SIGNED)))
    return;
  Range range;
  if (division.op == SIGNED_SHIFT) {
    Int amount = int_from(arena, dividend.low.width, int_trailing_zeros(division.divisor->value));
    range = range_shift_right(arena, dividend, range_single(arena, amount), SIGNED);
    range = range_resize(arena, range, node->e->type.width, SIGNED);
  } else {
    range =
        (division.op == SIGNED_QUOTIENT ? range_div : range_rem)(arena, dividend, divisor, SIGNED);
  }
  for (Sign sign = UNSIGNED; sign <= SIGNED && !range_is_empty(range); sign++)
    bounds->range[sign] = range_intersect(arena, bounds->range[sign], range, sign);
}

/* The highest value of the reading has low bits set, which a multiple of 2^k has not. */
static Range below_top(Arena *arena, Range range, uint32_t zeros, Sign sign) {
  uint32_t width = range.low.width;
  /* The usual case: the range ends at a multiple already. */
  if (!range_is_full(range) && !range_wraps(range, sign) &&
      int_trailing_zeros(int_offset(arena, range.high, -1)) >= zeros && zeros < width)
    return range;
  Int high = int_not(arena, int_low_mask(arena, width, zeros));
  Int last = int_and(arena, int_highest(arena, width, sign), high);
  Int first = zeros < width ? int_lowest(arena, width, sign) : last;
  return range_intersect(arena, range_closed(arena, first, last), range, sign);
}

INLINE_ALL static Range without_top(Arena *arena, Range range, uint32_t zeros, Sign sign) {
  return BY_WIDTH(shared_width(&range, &range), below_top(arena, range, zeros, sign));
}

/* Whether the range that was found for the unsigned reading is the best for the signed one too. */
static bool reads_alike(const Node *node, Range range) {
  const Expr *e = node->e;
  if (range_wraps(range, SIGNED) || range_wraps(range, UNSIGNED) ||
      (range_is_full(range) && ((e->flags | e->use_flags) || e->kind != EXPR_ADD)))
    return false;
  for (uint32_t i = 0; i < e->count; i++)
    if (!range_equal(node->operands[i]->range[UNSIGNED], node->operands[i]->range[SIGNED]))
      return false;
  return true;
}

static Bounds bounds_of_leaf(Context *ctx, const Expr *e) {
  Arena *arena = &ctx->scratch;
  if (e->kind == EXPR_SYMBOL)
    return e->symbol->bounds;
  if (e->kind == EXPR_CONSTANT)
    return bounds_of_constant(arena, e->value);
  Range range = range_resize(arena, ctx->vscale, e->type.width, UNSIGNED);
  return (Bounds){{range, range}, int_from(arena, e->type.width, 1)};
}

/* Most addresses are such. */
static bool is_offset_of_anything(const Node *node) {
  const Expr *e = node->e;
  return expr_is_offset(e) && !expr_has_flag(e, SIGNED) &&
         int_is_one(node->operands[1]->multiple) &&
         range_is_full(node->operands[1]->range[UNSIGNED]) &&
         range_is_full(node->operands[1]->range[SIGNED]) && e->operands[1]->kind != EXPR_MUL;
}

static Bounds offset_of_anything(const Node *node) {
  Bounds bounds = *node->operands[1];
  if (expr_has_flag(node->e, UNSIGNED))
    bounds.range[UNSIGNED] = bounds.range[SIGNED] = range_half_open(
        node->arena, node->e->operands[0]->value, int_from(node->arena, node->e->type.width, 0));
  return bounds;
}

static Bounds bounds_of_node(const Node *node) {
  Bounds bounds;
  if (is_offset_of_anything(node))
    return offset_of_anything(node);
  bounds.multiple = node_multiple(node);
  Range range = node_range(node, UNSIGNED);
  bounds.range[UNSIGNED] = range;
  bounds.range[SIGNED] = reads_alike(node, range) ? range : node_range(node, SIGNED);
  uint32_t zeros = int_trailing_zeros(bounds.multiple);
  for (Sign sign = UNSIGNED; zeros && sign <= SIGNED; sign++)
    bounds.range[sign] = without_top(node->arena, bounds.range[sign], zeros, sign);
  const Expr *quotient =
      node->e->kind == EXPR_ADD ? expr_remainder_quotient(node->store->ctx, node->e) : NULL;
  if (quotient)
    bounds.range[UNSIGNED] = remainder_range(node->store, quotient, bounds.range[UNSIGNED]);
  if (node->e->kind == EXPR_SELECT || node->e->kind == EXPR_SEXT)
    narrow_signed_division(node, &bounds);
  return bounds;
}

/* By recursion: each operand that the store lacks is a small tree. */
static const Bounds *fill_top(BoundsStore *store, const Expr *e) {
  Arena *arena = &store->ctx->scratch;
  const Bounds *few[FEW_OPERANDS];
  const Bounds **operands =
      e->count <= FEW_OPERANDS ? few : ARENA_ARRAY(arena, const Bounds *, e->count);
  for (uint32_t i = 0; i < e->count; i++) {
    const Bounds *known = store->get(store, e->operands[i]);
    operands[i] = known ? known : fill_top(store, e->operands[i]);
  }
  host_poll(arena->host);
  Bounds bounds =
      e->count ? bounds_of_node(&(Node){store, arena, e, operands}) : bounds_of_leaf(store->ctx, e);
  return store->put(store, e, &bounds);
}

OUT_OF_LINE static const Bounds *fill_large(BoundsStore *store, const Expr *root) {
  ExprList pending = {0};
  list_push(store->ctx, &pending, root);
  while (pending.count) {
    const Expr *e = pending.items[pending.count - 1];
    uint32_t before = pending.count;
    for (uint32_t i = 0; i < e->count; i++)
      if (e->operands[i]->size > SMALL_TREE && !store->get(store, e->operands[i]))
        list_push(store->ctx, &pending, e->operands[i]);
    if (pending.count > before)
      continue;
    pending.count--;
    if (!store->get(store, e))
      fill_top(store, e);
  }
  return store->get(store, root);
}

const Bounds *bounds_fill(BoundsStore *store, const Expr *root) {
  const Bounds *known = store->get(store, root);
  return known ? known : root->size > SMALL_TREE ? fill_large(store, root) : fill_top(store, root);
}

static const Bounds *get_noted(BoundsStore *store, const Expr *e) {
  (void)store;
  return e->kind == EXPR_SYMBOL ? &e->symbol->bounds : e->notes.bounds;
}

static const Bounds *put_noted(BoundsStore *store, const Expr *e, const Bounds *bounds) {
  Context *ctx = store->ctx;
  Bounds *kept = arena_allocate(&ctx->notebook, sizeof *kept);
  *kept = bounds_keep(&ctx->notebook, *bounds);
  context_will_note(ctx, e);
  return expr_notes(e)->bounds = kept;
}

const Bounds *bounds_of(Context *ctx, const Expr *e) {
  BoundsStore store = {ctx, get_noted, put_noted};
  return bounds_fill(&store, e);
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
