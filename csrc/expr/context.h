/* The owner of a family of expressions, with its limits and its source of facts. */
#ifndef SCEV_EXPR_CONTEXT_H
#define SCEV_EXPR_CONTEXT_H

#include "expr/node.h"

/* Name, default, greatest allowed value. Reaching a limit gives a true but less simple answer. */
#define CONTEXT_LIMITS(X)                                                                          \
  X(max_arith_depth, 32, 128)          /* nested folds of arithmetic */                            \
  X(max_cast_depth, 8, 128)            /* nested folds of casts */                                 \
  X(max_fold_steps, 20000, 100000000)  /* all the folds that one call leads to */                  \
  X(max_expr_size, 1048576, INT32_MAX) /* an operand this large is not looked into */              \
  X(max_add_operands, 500, INT32_MAX)  /* a longer sum is not merged into another */               \
  X(max_mul_operands, 32, INT32_MAX)   /* nor a longer product */                                  \
  X(max_rec_size, 8, 64)               /* operands of a product of recurrences */                  \
  X(max_rec_depth, 8, 1000)            /* recurrences of the IR that start from one another */     \
  X(max_iterations, 100, 1000000)      /* of a loop that is counted by running it */               \
  X(max_guards, 128, 100000)           /* the nearest conditions that a proof may use */           \
  X(max_proof_steps, 400, 1000000)     /* of the search for one bound */                           \
  X(max_search_depth, 16, 64)          /* questions that are asked on the way to another */        \
  X(max_cases, 64, 4096)               /* parts, cases or candidates that one rule goes through */ \
  X(max_value_size, 256, 100000)       /* a value of the IR with a larger tree is opaque */        \
  X(max_cost_steps, 40000, INT32_MAX)  /* the proofs and cases of one total */                     \
  X(max_set_operations, 100000, 10000000) /* of one call of isl */                                 \
  X(max_access_pairs, 100000, INT32_MAX)  /* that one question about dependences looks at */       \
  X(max_memory_steps, 512, 1000000)       /* writes and merges that one load looks past */         \
  X(max_smt_claims, 8000, INT32_MAX)      /* of one function */                                    \
  X(max_output_size, 16000000, INT32_MAX) /* bytes of scripts or counts about one function */      \
  X(max_print_size, 20000, INT32_MAX)     /* a larger tree is abbreviated */

#define CONTEXT_LIMIT_FIELD(name, standard, greatest) uint32_t name;
typedef struct Limits {
  CONTEXT_LIMITS(CONTEXT_LIMIT_FIELD)
} Limits;
#undef CONTEXT_LIMIT_FIELD

Limits limits_standard(void);

#define CONTEXT_LIMIT_ENUMERATOR(name, standard, greatest) LIMIT_##name,
typedef enum Limit { CONTEXT_LIMITS(CONTEXT_LIMIT_ENUMERATOR) LIMIT_COUNT } Limit;
#undef CONTEXT_LIMIT_ENUMERATOR

/* A set of limits, with the bit 1 << Limit for each. */
typedef uint32_t LimitSet;

const char *limit_name(Limit limit);
/* Notes that work stopped at the limit, so that the explanation can name it. Returns true. */
bool limit_reached(Context *ctx, Limit limit);

/* Whether `used` has come to a limit, or to its `part`th: work that grows faster gets a smaller
 * share. Every test of a limit goes through these, so none is silent. */
#define AT_SHARE(ctx, name, part, used)                                                            \
  ((used) >= (ctx)->limits.name / (part) && limit_reached(ctx, LIMIT_##name))
#define AT_LIMIT(ctx, name, used) AT_SHARE(ctx, name, 1, used)

/* All that folding may ask. The solver answers; see solve/facts.h. */
typedef struct Facts {
  const Bounds *(*bounds)(Context *ctx, const Expr *e);
  /* Whether an affine recurrence stays within the type in the given reading, for all of its loop's
   * iterations. With `falling`, the reading is unsigned and the step is taken as signed. */
  bool (*stays_in_range)(Context *ctx, const Expr *rec, Sign sign, bool falling);
  /* Whether `a + b` does not wrap whenever the loop is entered. */
  bool (*adds_on_entry)(Context *ctx, const Loop *loop, const Expr *a, const Expr *b, Sign sign);
  /* Whether the loop is entered every time that the definition at the position is passed. */
  bool (*always_entered)(Context *ctx, const Loop *loop, Position from);
} Facts;

/* How much of the limits the current call has used. */
typedef struct Effort {
  uint32_t arith_depth, cast_depth, fold_steps;
  uint32_t proof_depth; /* folds inside a proof start no proof from guards of their own */
} Effort;

typedef struct Program Program;
typedef struct Recorder Recorder;

struct Context {
  Arena arena;    /* nodes, symbols and loops */
  Arena scratch;  /* lists and wide integers, until the next `context_enter` */
  Arena notebook; /* what the nodes' notes point to */
  Limits limits;
  Effort effort;
  LimitSet reached; /* since its owner last cleared it */
  const Facts *facts;
  Program *program;   /* what the solver knows of the code; null in a bare context */
  Recorder *recorder; /* null unless a derivation is wanted */
  Range vscale;       /* 64 bits wide */
  /* All but the symbols. A probe reads the hashes, which are never 0, and seldom a wrong node. */
  struct {
    const Expr **slots;
    uint32_t *hashes;
    uint32_t count, capacity;
  } nodes;
  ExprList noted; /* the nodes that have remembered answers, oldest first */
  uint32_t declarations;
};

/* Allocates nothing, so the context can be closed whatever happens next. */
void context_open(Context *ctx, Host *host, const Limits *limits, const Facts *facts);
void context_close(Context *ctx);
/* Starts a call from the host, and clears what an earlier one left if it failed. */
void context_enter(Context *ctx);

/* Call before writing an answer into a node's notes. */
void context_will_note(Context *ctx, const Expr *e);
/* When facts change: forgets the answers noted since `ctx->noted.count` was `mark`, about nodes at
 * or after a position. Established flags stay. */
void context_forget(Context *ctx, uint32_t mark, Position from);
/* Forgets every note, established flags too. */
void context_forget_all(Context *ctx);

/* Declarations by hand. Names are copied, and are given as printed. `bounds` may be null. A symbol
 * with a loop takes a new value on each of its iterations. */
const Expr *context_declare_variable(Context *ctx, Slice name, Type type, const Bounds *bounds,
                                     const Loop *loop);
const Expr *context_declare_symbol(Context *ctx, Slice name, Type type, const Bounds *bounds);
Loop *context_declare_loop(Context *ctx, Slice name, const Loop *parent);

Bounds bounds_unknown(Arena *arena, uint32_t width);
Bounds bounds_keep(Arena *arena, Bounds bounds);

static inline const Bounds *expr_bounds(Context *ctx, const Expr *e) {
  if (e->kind == EXPR_SYMBOL)
    return &e->symbol->bounds;
  return e->notes.bounds ? e->notes.bounds : ctx->facts->bounds(ctx, e);
}

static inline Range expr_range(Context *ctx, const Expr *e, Sign sign) {
  return expr_bounds(ctx, e)->range[sign];
}

static inline Int expr_multiple(Context *ctx, const Expr *e) {
  return expr_bounds(ctx, e)->multiple;
}

static inline uint32_t expr_trailing_zeros(Context *ctx, const Expr *e) {
  return int_trailing_zeros(expr_multiple(ctx, e));
}

static inline bool expr_is_non_negative(Context *ctx, const Expr *e) {
  return !int_is_negative(range_min(&ctx->scratch, expr_range(ctx, e, SIGNED), SIGNED));
}

static inline bool expr_is_negative(Context *ctx, const Expr *e) {
  return int_is_negative(range_max(&ctx->scratch, expr_range(ctx, e, SIGNED), SIGNED));
}

/* Whether it may be the lowest signed value, which is its own negation. */
bool expr_may_be_lowest(Context *ctx, const Expr *e);
bool expr_is_non_zero(Context *ctx, const Expr *e);

enum { FEW_OPERANDS = 8 };

/* Room for a draft's operands: the caller's array if they fit it, or else in the scratch. */
static inline const Expr **operand_room(Context *ctx, const Expr *few[FEW_OPERANDS],
                                        uint32_t count) {
  return count <= FEW_OPERANDS ? few : arena_allocate(&ctx->scratch, count * sizeof(Expr *));
}

static inline void list_push(Context *ctx, ExprList *list, const Expr *e) {
  VECTOR_PUSH(&ctx->scratch, list, e);
}

void list_append(Context *ctx, ExprList *list, const Expr *const *items, uint32_t count);
/* A list of all the items but the one at `index`. */
ExprList list_without(Context *ctx, const Expr *const *items, uint32_t count, uint32_t index);
/* The index of an item that differs from `e` in its flags at most, or `count`. */
uint32_t list_find(const Expr *const *items, uint32_t count, const Expr *e);

#endif
