/* What the files of this layer share; private to it.
 *
 * Blocks are visited in reverse postorder. At a loop's header the loop is analysed: its recurrences
 * are built, it is counted, and flags are proved. The values inside that this needs are evaluated
 * provisionally, and forgotten afterwards, so that the visit folds them with all that was found. */
#ifndef SCEV_ANALYSIS_STATE_H
#define SCEV_ANALYSIS_STATE_H

#include "analysis/analysis.h"

/* Each belongs to one room, whose header defines it. */
typedef struct Slot Slot;
typedef struct BlockState BlockState;
typedef struct LoopState LoopState;
typedef struct JournalEntry JournalEntry;
typedef struct Reanalysis Reanalysis;

/* What outlasts a run, so that the next one makes the same nodes. */
typedef struct Identities {
  Symbol **locals;       /* by index */
  Map constants;         /* IrValue -> Symbol */
  Loop **loops;          /* by index */
  struct Memory *memory; /* null until it is asked for */
} Identities;

struct AnalysisState {
  Program program;
  Context *ctx;
  const IrFunction *function;
  Identities identities;

  Arena arena; /* of one run */
  Recorder recorder;
  Slot *slots;
  BlockState *blocks;
  LoopState *loops;
  const IrValue **by_position;
  Position *next_barrier; /* by position: the first from there in its block that may not continue */
  const IrValue **next_assumption; /* by position; null in a function without any */
  Map constant_exprs;
  Map divisions; /* canonical divisor -> the first instruction that divides by it */
  VECTOR(JournalEntry) provisional; /* what a transaction would take back, oldest first */
  const IrLoop *solving;            /* whose header's phis stand for themselves at present */
  uint32_t depth;                   /* of the few recursions, which are all cut off */
  uint32_t undef_readings;          /* how often `value_expr` has given what holds undef */
  const bool *holds_undef;          /* by index; null until `may_hold_undef` is asked */
  bool extended;                    /* see `Analysis.extended` */
  bool has_undef;                   /* some expression may have read undef */
  bool finished;                    /* so no fact will change */

  Map assumptions[2];           /* Count -> its Assumptions; without and with predicates */
  Map borrowed;                 /* Loop -> the inner loops' instructions that its count rests on */
  Reanalysis *reanalysis;       /* null until one is needed */
  const IrLoop *reanalysed;     /* null, or the copy's loop that is being analysed again */
  const IrLoop *may_be_endless; /* in a reanalysis, whatever it promises */
};

typedef AnalysisState State;

/* Whether a value may no longer be evaluated on the way to another. */
static inline bool is_too_deep(const State *state) {
  return AT_LIMIT(state->ctx, max_search_depth, state->depth * 2 / 3);
}

static inline Loop *loop_of(const State *state, const IrLoop *loop) {
  return loop ? state->identities.loops[loop->index] : NULL;
}

/* Whether nothing more may be recorded of the value, since that would change later answers. */
static inline bool is_settled(const State *state, const IrValue *value) {
  return state->finished || (state->reanalysed && !ir_loop_defines(state->reanalysed, value));
}

static inline bool is_settled_expr(const State *state, const Expr *e) {
  return state->finished ||
         (state->reanalysed && expr_precedes(e, loop_of(state, state->reanalysed)));
}

/* This layer's only way to `expr_establish`. */
static inline const Expr *establish_flags(const State *state, const Expr *e, Flags flags) {
  return expr_establish(state->ctx, e, is_settled_expr(state, e) ? 0 : flags);
}

/* In a reanalysis, a symbol's origin or a listed instruction may be of the function itself. */
static inline const IrValue *own_value(const State *state, const IrValue *value) {
  return ir_is_local(value) ? state->function->values.items[value->index] : value;
}

static inline bool is_header_phi(const IrValue *value) {
  return value->opcode == IR_PHI && value->block->loop &&
         value->block->loop->header == value->block;
}

/* Sets a mark that says that something has been worked out, until a transaction undoes that. */
void mark_provisional(State *state, bool *mark);

#endif
