/* The constructors that are defined by others. */
#include "expr/fold/fold.h"

const Expr *expr_add(Context *ctx, const Expr *a, const Expr *b, Flags flags) {
  return expr_sum(ctx, (const Expr *[]){a, b}, 2, flags);
}

const Expr *expr_mul(Context *ctx, const Expr *a, const Expr *b, Flags flags) {
  return expr_product(ctx, (const Expr *[]){a, b}, 2, flags);
}

const Expr *expr_offset(Context *ctx, const Expr *a, int64_t offset) {
  return expr_add(ctx, a, expr_like(ctx, a, offset), 0);
}

const Expr *expr_scale(Context *ctx, const Expr *a, Int factor) {
  return int_is_one(factor) ? a : expr_mul(ctx, expr_constant(ctx, factor), a, 0);
}

const Expr *expr_negate(Context *ctx, const Expr *a) {
  return expr_mul(ctx, expr_like(ctx, a, -1), a, 0);
}

/* The addition wraps as an unsigned one whenever the subtraction does not. It keeps nsw unless b is
 * the lowest value; and then a is negative. */
Flags difference_flags(Context *ctx, const Expr *a, const Expr *b, Flags flags) {
  bool keeps = (flags & FLAG_NSW) && (!expr_may_be_lowest(ctx, b) || expr_is_non_negative(ctx, a));
  return keeps ? FLAG_NSW : 0;
}

const Expr *expr_sub(Context *ctx, const Expr *a, const Expr *b, Flags flags) {
  if (expr_same(a, b))
    return expr_like(ctx, a, 0);
  Position scope = latest_position((const Expr *[]){a, b}, 2);
  if (b->type.pointer) {
    a = expr_address(ctx, a);
    b = expr_address(ctx, b);
  }
  flags = difference_flags(ctx, a, b, flags);
  const Expr *terms[] = {a, expr_negate(ctx, b)};
  return expr_sum(ctx, terms, 2, flags_in_scope(flags, scope, terms, 2));
}

static const Expr *plain_not(Context *ctx, const Expr *a) {
  return expr_offset(ctx, expr_negate(ctx, a), -1);
}

/* ~ reverses both orders, so ~max(~x, ~y) is min(x, y). */
const Expr *expr_not(Context *ctx, const Expr *a) {
  if (!kind_is_extremum(a->kind))
    return plain_not(ctx, a);
  ExprList operands = {0};
  for (uint32_t i = 0; i < a->count; i++) {
    const Expr *operand = a->operands[i];
    if (!expr_is_offset(operand) || !expr_is_all_ones(operand->operands[0]) ||
        !expr_negated_operand(operand->operands[1]))
      return plain_not(ctx, a);
    list_push(ctx, &operands, expr_negated_operand(operand->operands[1]));
  }
  Sign sign = kind_sign(a->kind);
  return expr_extremum(ctx, kind_is_max(a->kind) ? min_kind(sign) : max_kind(sign), operands.items,
                       operands.count);
}

const Expr *expr_urem(Context *ctx, const Expr *a, const Expr *b) {
  if (expr_is_one(b))
    return expr_like(ctx, a, 0);
  if (expr_is_constant(b) && int_is_power_of_two(b->value)) {
    const Expr *low = expr_resize(ctx, a, int_trailing_zeros(b->value), UNSIGNED);
    return expr_resize(ctx, low, a->type.width, UNSIGNED);
  }
  return expr_sub(ctx, a, expr_mul(ctx, expr_udiv(ctx, a, b), b, 0), 0);
}

/* (a + b - 1) / b where that sum fits, and otherwise u + (a - u) / b with u = umin(a, 1). */
const Expr *expr_udiv_up(Context *ctx, const Expr *a, const Expr *b) {
  if (expr_is_one(b))
    return a;
  Arena *scratch = &ctx->scratch;
  if (expr_is_nonzero_constant(b) &&
      !int_add_overflows(scratch, range_max(scratch, expr_range(ctx, a, UNSIGNED), UNSIGNED),
                         int_offset(scratch, b->value, -1), UNSIGNED))
    return expr_udiv(ctx, expr_add(ctx, a, expr_offset(ctx, b, -1), 0), b);
  const Expr *unit = expr_min(ctx, a, expr_like(ctx, a, 1), UNSIGNED);
  return expr_add(ctx, unit, expr_udiv(ctx, expr_sub(ctx, a, unit, 0), b), 0);
}

const Expr *expr_max(Context *ctx, const Expr *a, const Expr *b, Sign sign) {
  return expr_extremum(ctx, max_kind(sign), (const Expr *[]){a, b}, 2);
}

const Expr *expr_min(Context *ctx, const Expr *a, const Expr *b, Sign sign) {
  return expr_extremum(ctx, min_kind(sign), (const Expr *[]){a, b}, 2);
}

const Expr *expr_umin_seq(Context *ctx, const Expr *a, const Expr *b) {
  return expr_extremum(ctx, EXPR_UMIN_SEQ, (const Expr *[]){a, b}, 2);
}

const Expr *expr_resize(Context *ctx, const Expr *a, uint32_t width, Sign sign) {
  if (width == a->type.width)
    return a;
  return width < a->type.width ? fold_truncation(ctx, a, width)
                               : fold_extension(ctx, a, width, sign);
}

static const Expr *simplest_extension(Context *ctx, const Expr *a, uint32_t width) {
  if (a->kind == EXPR_TRUNC)
    return expr_resize(ctx, a->operands[0], width, UNSIGNED);
  const Expr *zext = expr_resize(ctx, a, width, UNSIGNED);
  if (zext->kind != EXPR_ZEXT && !expr_is_constant(a))
    return zext;
  const Expr *sext = expr_resize(ctx, a, width, SIGNED);
  return sext->kind != EXPR_SEXT ? sext : zext;
}

const Expr *expr_any_extend(Context *ctx, const Expr *a, uint32_t width) {
  const Expr *result = simplest_extension(ctx, a, width);
  if (a->kind != EXPR_REC || result->kind != EXPR_ZEXT)
    return result;
  ExprList operands = {0};
  for (uint32_t i = 0; i < a->count; i++)
    list_push(ctx, &operands, simplest_extension(ctx, a->operands[i], width));
  return expr_rec(ctx, operands.items, operands.count, a->loop, 0);
}

typedef struct PointerCast {
  Rewriter rewriter;
  Kind kind;
  bool by_symbol; /* each symbol's own kind of cast */
} PointerCast;

static const Expr *cast_symbol(Rewriter *rewriter, const Expr *e) {
  const PointerCast *cast = (const PointerCast *)rewriter;
  if (!e->type.pointer)
    return e;
  if (e->kind != EXPR_SYMBOL)
    return NULL;
  if (e->symbol->is_null)
    return expr_like(rewriter->ctx, e, 0);
  Kind kind = cast->by_symbol && e->symbol->address_only ? EXPR_PTRTOADDR : cast->kind;
  Draft draft = {.kind = kind, .type = integer_type(e->type.width), .count = 1, .operands = &e};
  return expr_intern(rewriter->ctx, &draft);
}

static const Expr *cast_node(Rewriter *rewriter, const Expr *e, const Expr *const *operands) {
  const Expr *result = rewriter_rebuild(rewriter, e, operands);
  bool same_shape = result->kind == e->kind && result->count == e->count;
  for (uint32_t i = 0; same_shape && e->use_flags && i < e->count; i++)
    same_shape = list_find(result->operands, e->count, operands[i]) < e->count;
  return same_shape ? expr_with_use_flags(rewriter->ctx, result, e->use_flags) : result;
}

static const Expr *cast_pointer(Context *ctx, Kind kind, bool by_symbol, const Expr *pointer) {
  PointerCast cast = {
      {.ctx = ctx, .enter = cast_symbol, .leave = cast_node, .keeps_flags = true}, kind, by_symbol};
  return rewrite(&cast.rewriter, pointer);
}

const Expr *expr_pointer_cast(Context *ctx, Kind kind, const Expr *pointer) {
  return cast_pointer(ctx, kind, false, pointer);
}

const Expr *expr_address(Context *ctx, const Expr *a) {
  return a->type.pointer ? cast_pointer(ctx, EXPR_PTRTOINT, true, a) : a;
}

/* The predicate speaks of one loop. A step of 0 leaves the start, which does not move in that loop,
 * even if it is a recurrence of another. One that keeps its step has been moved to another loop. */
static const Expr *rebuilt_no_wrap(Context *ctx, const Expr *predicate, const Expr *operand) {
  const Expr *old = predicate->operands[0];
  bool keeps_step = expr_is_affine(operand) && expr_same(operand->operands[1], old->operands[1]);
  return !keeps_step && expr_precedes(operand, old->loop)
             ? condition_constant(ctx, true)
             : condition_no_wrap(ctx, operand, predicate->flags);
}

const Expr *expr_rebuild(Context *ctx, const Expr *e, const Expr *const *operands, Flags flags) {
  switch ((Kind)e->kind) {
  case EXPR_CONSTANT:
  case EXPR_VSCALE:
  case EXPR_SYMBOL: return e;
  case EXPR_TRUNC:
  case EXPR_ZEXT:
  case EXPR_SEXT: return expr_resize(ctx, operands[0], e->type.width, kind_sign(e->kind));
  case EXPR_ADD:
    return expr_sum(ctx, operands, e->count,
                    flags_in_scope(flags, e->position, operands, e->count));
  case EXPR_MUL:
    return expr_product(ctx, operands, e->count,
                        flags_in_scope(flags, e->position, operands, e->count));
  case EXPR_UDIV: return expr_udiv(ctx, operands[0], operands[1]);
  case EXPR_REC: return expr_rec(ctx, operands, e->count, e->loop, flags);
  case EXPR_UMAX:
  case EXPR_SMAX:
  case EXPR_UMIN:
  case EXPR_SMIN:
  case EXPR_UMIN_SEQ: return expr_extremum(ctx, e->kind, operands, e->count);
  case EXPR_PTRTOADDR:
  case EXPR_PTRTOINT: return expr_pointer_cast(ctx, e->kind, operands[0]);
  case EXPR_GEOMETRIC: return expr_geometric(ctx, operands[0], operands[1], e->loop);
  case EXPR_SELECT: return expr_select(ctx, operands[0], operands[1], operands[2]);
  case EXPR_CTPOP:
  case EXPR_CTLZ:
  case EXPR_CTTZ:
  case EXPR_ISQRT: return expr_bit_function(ctx, e->kind, operands[0]);
  case EXPR_POW: return expr_pow(ctx, operands[0], operands[1]);
  case EXPR_COMPARE: return condition_compare(ctx, e->comparison, operands[0], operands[1]);
  case EXPR_NO_WRAP: return rebuilt_no_wrap(ctx, e, operands[0]);
  default: return condition_join(ctx, e->kind, operands, e->count);
  }
}
