/* Expressions, and the symbols and loops that they are made of. */
#ifndef SCEV_EXPR_NODE_H
#define SCEV_EXPR_NODE_H

#include "num/num.h"

typedef struct Context Context;
typedef struct Expr Expr;

/* A pointer computes like an integer of its index width. */
typedef struct Type {
  uint32_t width;
  uint32_t pointer; /* 0 for an integer, else 1 + the address space */
} Type;

static inline Type integer_type(uint32_t width) {
  return (Type){width, 0};
}

static inline bool type_equal(Type a, Type b) {
  return a.width == b.width && a.pointer == b.pointer;
}

/* In the order in which the operands of a commutative operator are sorted. */
#define EXPR_KINDS(X)                                                                              \
  X(CONSTANT, "constant")                                                                          \
  X(VSCALE, "vscale")                                                                              \
  X(TRUNC, "trunc")                                                                                \
  X(ZEXT, "zext")                                                                                  \
  X(SEXT, "sext")                                                                                  \
  X(ADD, "add")                                                                                    \
  X(MUL, "mul")                                                                                    \
  X(UDIV, "udiv")                                                                                  \
  X(REC, "rec")                                                                                    \
  X(UMAX, "umax")                                                                                  \
  X(SMAX, "smax")                                                                                  \
  X(UMIN, "umin")                                                                                  \
  X(SMIN, "smin")                                                                                  \
  X(UMIN_SEQ, "umin_seq")                                                                          \
  X(PTRTOADDR, "ptrtoaddr")                                                                        \
  X(PTRTOINT, "ptrtoint")                                                                          \
  X(SYMBOL, "symbol")                                                                              \
  /* The extended forms. A select's operands are a comparison and two values. */                   \
  X(GEOMETRIC, "geometric")                                                                        \
  X(SELECT, "select")                                                                              \
  X(CTPOP, "ctpop")                                                                                \
  X(CTLZ, "ctlz")                                                                                  \
  X(CTTZ, "cttz")                                                                                  \
  X(ISQRT, "isqrt")                                                                                \
  X(POW, "pow")                                                                                    \
  /* Conditions, of type i1. The sequential ones stop at the first operand that decides. */        \
  X(COMPARE, "compare")                                                                            \
  X(NO_WRAP, "no_wrap")                                                                            \
  X(ALL, "all")                                                                                    \
  X(ANY, "any")                                                                                    \
  X(ALL_SEQ, "all_seq")                                                                            \
  X(ANY_SEQ, "any_seq")

#define EXPR_KIND_ENUMERATOR(NAME, text) EXPR_##NAME,
typedef enum Kind { EXPR_KINDS(EXPR_KIND_ENUMERATOR) } Kind;
#undef EXPR_KIND_ENUMERATOR

const char *kind_name(Kind kind);
Slice kind_word(Kind kind);

/* A set of kinds. */
typedef uint32_t Kinds;
#define KIND(NAME) ((Kinds)1 << EXPR_##NAME)
#define ANY_KIND (~(Kinds)0)
_Static_assert(EXPR_ANY_SEQ < 32, "each kind has a bit");
_Static_assert(EXPR_UMAX + 3 == EXPR_SMIN && EXPR_SMIN + 3 == EXPR_PTRTOINT &&
                   EXPR_GEOMETRIC + 6 == EXPR_POW && EXPR_POW + 1 == EXPR_COMPARE,
               "extrema, extended forms and conditions are each a run of kinds");

/* Definitions are numbered so that each comes after all that dominate it. What is defined before
 * the function starts, or declared by hand, has position 0. */
typedef uint32_t Position;

typedef struct LoopFacts LoopFacts;
typedef struct Loop Loop;
struct Loop {
  Slice name; /* as printed, with its % */
  const Loop *parent;
  uint32_t depth; /* 1 for an outermost loop */
  Position position;
  const void *origin; /* the owner's handle */
  /* The number of backedges taken, and bounds on it; each is null while it is not known. The owner
   * sets them before it publishes the loop. */
  const Expr *count, *symbolic_max, *constant_max;
  const LoopFacts *facts; /* the solver's; may be null */
};

/* A null `outer` is the whole function. A loop contains itself. */
bool loop_contains(const Loop *outer, const Loop *inner);

/* What is known of a value without looking at where it is used. */
typedef struct Bounds {
  Range range[2]; /* by Sign: the arc that is best for that reading */
  Int multiple;   /* divides the unsigned value; 0 only where the value is 0 */
} Bounds;

/* Two constants, of which a value is one. Values with one chooser are both the first, or both the
 * second. */
typedef struct Alternatives {
  const void *chooser;
  Int values[2];
} Alternatives;

enum { SYMBOL_RANK_WORDS = 2 };

/* An opaque value. */
typedef struct Symbol {
  Slice name; /* as printed */
  Type type;
  const Loop *loop; /* the innermost one around its definition */
  Position position;
  /* Symbols sort by rank, and then in the order of definition, which is unique. Most are never
   * compared, so the owner may leave the rank to `find_rank`, which is then called once. */
  uint64_t rank[SYMBOL_RANK_WORDS];
  void (*find_rank)(struct Symbol *symbol);
  uint32_t order;
  bool never_poison;
  bool is_null;      /* the null pointer */
  bool is_undefined; /* undef or poison: two readings need not agree */
  bool address_only; /* a pointer whose integer value is more than its address, or is unstable */
  Bounds bounds;
  const Alternatives *alternatives; /* may be null */
  const void *origin;               /* the owner's handle */
  const Expr *node;                 /* set by `expr_symbol` */
} Symbol;

/* What occurs anywhere in an expression. */
enum {
  HAS_RECURRENCE = 1,
  HAS_EXTENDED_FORM = 2,
  HAS_USE_FLAGS = 4,
  HAS_RISKY_DIVISION = 8, /* by something other than a constant */
  HAS_UNDEFINED = 16,
  HAS_VARYING_SYMBOL = 32, /* one that is defined in a loop */
  HAS_FLAGGED_RECURRENCE = 64
};

/* Remembered answers about one node. They are functions of the node and the facts, so they are no
 * part of its value. */
typedef struct Notes {
  const Bounds *bounds;
  uint8_t established;   /* on a canonical node: flags that hold of every node with that form */
  uint8_t tried, proved; /* of a recurrence: the proofs of `Facts.stays_in_range` */
  uint8_t stopped_at[3]; /* for each of those that failed: 1 + a Limit that it reached, or 0 */
} Notes;

struct Expr {
  uint8_t kind;
  uint8_t flags;      /* of a sum, product or recurrence; of EXPR_NO_WRAP, what it asserts */
  uint8_t use_flags;  /* hold where this use is computed and is not poison */
  uint8_t comparison; /* of EXPR_COMPARE */
  uint8_t traits;
  uint32_t count; /* of operands */
  uint32_t size;  /* of the tree, written out; it saturates */
  Type type;
  Position position;     /* of the last definition that it needs */
  uint32_t hash;         /* of its structure, so it is the same in every run */
  uint64_t leaves;       /* one bit for each symbol and loop in it; bits may be shared */
  const Expr *canonical; /* the same tree without any flag */
  union {
    Int value;
    const Symbol *symbol;
    const Loop *loop; /* of a recurrence, geometric or not */
  };
  Notes notes;
  const Expr *operands[];
};

/* A tree of at most this size may be taken by recursion, with no table of what has been seen. */
enum { SMALL_TREE = 48 };

static inline Notes *expr_notes(const Expr *e) {
  return (Notes *)&e->notes;
}

/* Whether two expressions differ in their flags at most. */
static inline bool expr_same(const Expr *a, const Expr *b) {
  return a->canonical == b->canonical;
}

static inline bool expr_has_flag(const Expr *e, Sign sign) {
  return (e->flags | e->use_flags) & flag_of(sign);
}

static inline bool expr_is_constant(const Expr *e) {
  return e->kind == EXPR_CONSTANT;
}

static inline bool expr_is_zero(const Expr *e) {
  return expr_is_constant(e) && int_is_zero(e->value);
}

static inline bool expr_is_nonzero_constant(const Expr *e) {
  return expr_is_constant(e) && !int_is_zero(e->value);
}

static inline bool expr_is_one(const Expr *e) {
  return expr_is_constant(e) && int_is_one(e->value);
}

static inline bool expr_is_all_ones(const Expr *e) {
  return expr_is_constant(e) && int_is_all_ones(e->value);
}

static inline bool expr_is_affine(const Expr *e) {
  return e->kind == EXPR_REC && e->count == 2;
}

static inline bool expr_is_extension(const Expr *e) {
  return e->kind == EXPR_ZEXT || e->kind == EXPR_SEXT;
}

static inline bool expr_is_resize(const Expr *e) {
  return e->kind == EXPR_TRUNC || expr_is_extension(e);
}

static inline bool expr_is_pointer_cast(const Expr *e) {
  return e->kind == EXPR_PTRTOINT || e->kind == EXPR_PTRTOADDR;
}

/* A constant plus one other term. */
static inline bool expr_is_offset(const Expr *e) {
  return e->kind == EXPR_ADD && e->count == 2 && expr_is_constant(e->operands[0]);
}

/* A constant times one other factor. */
static inline bool expr_is_scaled(const Expr *e) {
  return e->kind == EXPR_MUL && e->count == 2 && expr_is_constant(e->operands[0]);
}

static inline bool kind_is_recurrence(Kind kind) {
  return kind == EXPR_REC || kind == EXPR_GEOMETRIC;
}

static inline bool kind_is_condition(Kind kind) {
  return kind >= EXPR_COMPARE;
}

/* umax, smax, umin or smin. */
static inline bool kind_is_extremum(Kind kind) {
  return kind >= EXPR_UMAX && kind <= EXPR_SMIN;
}

static inline bool kind_is_max(Kind kind) {
  return kind == EXPR_UMAX || kind == EXPR_SMAX;
}

/* The reading in which an extension or an extremum works. */
static inline Sign kind_sign(Kind kind) {
  return kind == EXPR_SEXT || kind == EXPR_SMAX || kind == EXPR_SMIN ? SIGNED : UNSIGNED;
}

/* `winner comparison loser` for the operands of this kind of extremum. */
static inline Comparison kind_wins(Kind kind) {
  return comparison_with_sign(kind_is_max(kind) ? CMP_UGE : CMP_ULE, kind_sign(kind));
}

/* Whether it may leave operands after the first unevaluated. */
static inline bool kind_is_sequential(Kind kind) {
  return kind == EXPR_UMIN_SEQ || kind == EXPR_SELECT || kind == EXPR_ALL_SEQ ||
         kind == EXPR_ANY_SEQ;
}

static inline bool kind_is_extended(Kind kind) {
  return kind >= EXPR_GEOMETRIC && kind <= EXPR_POW;
}

static inline Kind max_kind(Sign sign) {
  return sign == SIGNED ? EXPR_SMAX : EXPR_UMAX;
}

static inline Kind min_kind(Sign sign) {
  return sign == SIGNED ? EXPR_SMIN : EXPR_UMIN;
}

/* The loop in which a symbol is defined, or a recurrence runs; otherwise null. */
static inline const Loop *expr_own_loop(const Expr *e) {
  return e->kind == EXPR_SYMBOL ? e->symbol->loop : kind_is_recurrence(e->kind) ? e->loop : NULL;
}

typedef VECTOR(const Expr *) ExprList;

/* A node before it is folded or made unique. */
typedef struct Draft {
  Kind kind;
  Type type;
  Flags flags, use_flags;
  Comparison comparison;
  const Loop *loop;
  uint32_t count;
  const Expr **operands;
} Draft;

/* The node exactly as drafted, with no folding. */
const Expr *expr_intern(Context *ctx, const Draft *draft);
/* The draft shares the node's operands, which must not be written to. */
Draft expr_draft(const Expr *e);

const Expr *expr_constant(Context *ctx, Int value);
/* Wraps a value that does not fit. */
const Expr *expr_integer(Context *ctx, uint32_t width, int64_t value);
const Expr *expr_vscale(Context *ctx, uint32_t width);
/* Makes the symbol's one node. The symbol must live as long as the context. */
const Expr *expr_symbol(Context *ctx, Symbol *symbol);
/* Makes room for so many nodes at once. */
void expr_reserve(Context *ctx, uint32_t count);

/* An integer constant that is as wide as `e`. */
static inline const Expr *expr_like(Context *ctx, const Expr *e, int64_t value) {
  return expr_integer(ctx, e->type.width, value);
}

/* These add to a sum, product or recurrence, and return anything else unchanged. */
const Expr *expr_with_flags(Context *ctx, const Expr *e, Flags flags);
const Expr *expr_with_use_flags(Context *ctx, const Expr *e, Flags flags);

/* A total order, negative where `a` is printed before `b`. */
int expr_order(const Expr *a, const Expr *b);
void expr_sort(Context *ctx, const Expr **items, uint32_t count);

#endif
