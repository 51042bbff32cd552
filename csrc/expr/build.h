/* The folding constructors.
 *
 * The operands of one call have one width. A sum has at most one pointer among them, an extremum
 * and a select all or none, and the others take integers only. `flags` are node flags: the caller
 * promises that they hold wherever the operands are defined and not poison. */
#ifndef SCEV_EXPR_BUILD_H
#define SCEV_EXPR_BUILD_H

#include "expr/context.h"

/* Lists are not empty, and are left as they were. */
const Expr *expr_sum(Context *ctx, const Expr *const *terms, uint32_t count, Flags flags);
const Expr *expr_product(Context *ctx, const Expr *const *factors, uint32_t count, Flags flags);
/* The kind is umax, smax, umin, smin or umin_seq. */
const Expr *expr_extremum(Context *ctx, Kind kind, const Expr *const *operands, uint32_t count);

const Expr *expr_add(Context *ctx, const Expr *a, const Expr *b, Flags flags);
const Expr *expr_mul(Context *ctx, const Expr *a, const Expr *b, Flags flags);
/* The flags of a + -b, where a - b has the given ones. */
Flags difference_flags(Context *ctx, const Expr *a, const Expr *b, Flags flags);
/* A pointer is subtracted as its address. */
const Expr *expr_sub(Context *ctx, const Expr *a, const Expr *b, Flags flags);
const Expr *expr_offset(Context *ctx, const Expr *a, int64_t offset);
const Expr *expr_scale(Context *ctx, const Expr *a, Int factor);
const Expr *expr_negate(Context *ctx, const Expr *a);
const Expr *expr_not(Context *ctx, const Expr *a);
const Expr *expr_udiv(Context *ctx, const Expr *a, const Expr *b);
const Expr *expr_urem(Context *ctx, const Expr *a, const Expr *b);
/* a / b rounded up, with no overflow on the way. */
const Expr *expr_udiv_up(Context *ctx, const Expr *a, const Expr *b);
const Expr *expr_max(Context *ctx, const Expr *a, const Expr *b, Sign sign);
const Expr *expr_min(Context *ctx, const Expr *a, const Expr *b, Sign sign);
const Expr *expr_umin_seq(Context *ctx, const Expr *a, const Expr *b);

/* Truncates, extends in the given reading, or returns the integer as it is. */
const Expr *expr_resize(Context *ctx, const Expr *a, uint32_t width, Sign sign);
/* Widens with whatever high bits give the simplest result. */
const Expr *expr_any_extend(Context *ctx, const Expr *a, uint32_t width);
/* The kind is ptrtoint or ptrtoaddr. The cast sinks to the pointer's symbols. */
const Expr *expr_pointer_cast(Context *ctx, Kind kind, const Expr *pointer);
/* An integer as it is, and a pointer as the integer that comparisons see. */
const Expr *expr_address(Context *ctx, const Expr *a);

/* The extended forms. A condition other than a comparison becomes nested selects. */
const Expr *expr_select(Context *ctx, const Expr *condition, const Expr *then,
                        const Expr *otherwise);
/* The kind is ctpop, ctlz, cttz or isqrt. */
const Expr *expr_bit_function(Context *ctx, Kind kind, const Expr *a);
const Expr *expr_pow(Context *ctx, const Expr *base, const Expr *exponent);

/* Folds a node like `e` from other operands. */
const Expr *expr_rebuild(Context *ctx, const Expr *e, const Expr *const *operands, Flags flags);

/* Records that every node of this one's form has these flags, and returns it with them. Only the
 * owner of the facts calls this, before it publishes any expression. */
const Expr *expr_establish(Context *ctx, const Expr *e, Flags flags);
/* The node with all that has been established of its form. */
static inline const Expr *expr_refresh(Context *ctx, const Expr *e) {
  Flags established = e->canonical->notes.established;
  return established & ~e->flags ? expr_with_flags(ctx, e, established) : e;
}

#endif
