/* What the files of this layer share; private to it.
 *
 * Blocks are visited in reverse postorder. At a loop's header the loop is settled: its recurrences
 * are built, it is counted, and flags are proved. The values inside that this needs are evaluated
 * provisionally, and forgotten afterwards, so that the visit folds them with all that was found. */
#ifndef SCEV_ANALYSIS_STATE_H
#define SCEV_ANALYSIS_STATE_H

#include "analysis/analysis.h"

typedef struct BitFacts {
  KnownBits bits;
  uint32_t sign_bits; /* how many of the top bits are equal; at least 1 */
} BitFacts;

/* Where a value's poison is sure to become undefined behaviour. */
enum {
  FATAL_AT_ONCE = 1,     /* on the straight line that follows it */
  FATAL_BY_BACKEDGE = 2, /* before its loop goes round again */
  FATAL_IN_ITERATION = 4 /* on every iteration of its loop that starts */
};

typedef struct Slot {
  const Expr *expr;
  const Expr *last_value; /* of a symbol, after its loop, where that is a constant */
  const Step *derivation;
  const BitFacts *bit_facts;
  Position position;
  bool evaluated, visiting, described;
  uint8_t use_flags, fatal, bit_depth;
} Slot;

typedef struct BlockState {
  const Guard *at_start, *at_end;
  bool has_start, has_end;
} BlockState;

typedef struct LoopState {
  LoopFacts facts;
  Problem problem;
  Counts counts[2]; /* without and with predicates */
  bool settled;
  Map last_values; /* closed form at the loop's end -> the same under its guards */
  bool always_continues, has_side_effects; /* of its instructions, inner loops' too */
} LoopState;

/* What outlasts a run, so that the next one makes the same nodes. */
typedef struct Identities {
  Symbol **locals; /* by index */
  Map constants;   /* IrValue -> Symbol */
  Loop *loops;     /* by index */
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
  Map divisions;              /* canonical divisor -> the first instruction that divides by it */
  VECTOR(bool *) provisional; /* the marks of what has been worked out, oldest first */
  const IrLoop *solving;      /* whose header's phis stand for themselves at present */
  uint32_t depth;             /* of the few recursions, which are all cut off */
  bool finished;              /* so no fact will change */
};

typedef AnalysisState State;

enum { DEEPEST_DEMAND = 24 };

static inline Slot *slot_of(const State *state, const IrValue *value) {
  return &state->slots[value->index];
}

static inline Loop *loop_of(const State *state, const IrLoop *loop) {
  return loop ? &state->identities.loops[loop->index] : NULL;
}

static inline bool is_header_phi(const IrValue *value) {
  return value->opcode == IR_PHI && value->block->loop &&
         value->block->loop->header == value->block;
}

static inline const Int *constant_operand(const IrValue *value, uint32_t index) {
  return value->operands[index]->kind == IR_INTEGER ? &value->operands[index]->integer : NULL;
}

/* evaluate.c */

const Expr *value_expr(State *state, const IrValue *value);
/* For an instruction all of whose dominators have been evaluated. */
void evaluate_in_turn(State *state, const IrValue *value);
/* With the flags of its use. */
const Expr *value_use(State *state, const IrValue *value);
void set_value(State *state, const IrValue *value, const Expr *e);
void mark_provisional(State *state, bool *mark);
void roll_back(State *state, uint32_t mark);

/* symbol.c */
const Expr *value_symbol(State *state, const IrValue *value);
/* The same, without the work of bounding it, for a phi that is sure to be a recurrence. */
const Expr *value_placeholder(State *state, const IrValue *phi);
/* Narrows a symbol's ranges, and returns whether they changed. */
bool narrow_symbol(State *state, const IrValue *value, const Range ranges[2]);

/* assumption.c */
void list_assumptions(State *state, Position end);
/* Only for a function that has assumptions. */
KnownBits assumed_bits(State *state, const IrValue *value);
/* What a test with that outcome says of the value. */
KnownBits bits_if(Arena *arena, const IrValue *value, const IrValue *test, bool outcome);
KnownBits aligned_bits(Arena *arena, uint32_t width, uint64_t alignment);
/* What an operand bundle of an assumption promises of its first operand; 1 if nothing. */
uint64_t bundle_alignment(const IrValue *assume, const IrBundle *bundle);

/* bits.c */
BitFacts value_bits(State *state, const IrValue *value);

/* execution.c */
void trace_execution(State *state);
/* Whether the instruction runs every time that the definition at the position is passed. */
bool runs_after(const State *state, Position from, const IrValue *instruction);
/* The nearest block that dominates all latches. */
const IrBlock *last_before_backedge(const IrLoop *loop);
void mark_fatal_in_loop(State *state, const IrLoop *loop, bool closed);
/* How many bytes at a header's pointer phi are read or written on every iteration that starts. */
uint64_t bytes_always_accessed(const State *state, const IrValue *phi);
bool is_never_poison(const IrValue *value);

/* overflow.c */
/* The overflow intrinsic whose result, or overflow bit, this extracts; or null. */
const IrValue *overflow_source(const IrValue *value, uint32_t part);
/* Whether the result of an overflow intrinsic is only used where it has not overflowed. */
bool is_checked_for_overflow(const IrValue *call);

/* arithmetic.c, bitwise.c, address.c and select.c. They return null for a value that stays opaque.
 */
typedef struct Arithmetic {
  IrOpcode opcode;
  const IrValue *left, *right;
  Flags flags; /* without which it is poison */
} Arithmetic;

/* Sees additions, subtractions and multiplications under their other spellings. */
bool match_arithmetic(const IrValue *value, Arithmetic *arithmetic);
const Expr *operation_expr(State *state, const IrValue *value);
const Expr *bitwise_expr(State *state, const IrValue *value);
const Expr *address_expr(State *state, const IrValue *gep);

/* What one index of a getelementptr adds: so many bytes, perhaps times the index and vscale. */
typedef struct GepStep {
  uint64_t bytes;
  bool scaled, scalable;
} GepStep;

/* `type` is null before the first index, and becomes the type that this one selects. */
GepStep gep_step(const IrValue *gep, uint32_t index, const IrType **type);

/* The flags of the IR that may go on nodes with operands up to that position. */
Flags node_flags(const State *state, const IrValue *value, Flags flags, Position scope);
/* Folds `a` and `b` as a sum or a product, with the IR's flags as far as they hold. */
const Expr *flagged_operation(State *state, const IrValue *value, Kind kind, const Expr *a,
                              const Expr *b, Flags flags);

typedef struct Selection {
  const IrValue *condition, *then, *otherwise;
} Selection;

/* A select, or a phi that joins the two sides of one branch. */
bool match_selection(const IrValue *value, Selection *selection);
const Expr *selection_expr(State *state, const IrValue *value);
/* Whether all that it reads is defined on every path to the block. */
bool is_available_at(State *state, const Expr *e, const IrBlock *block);

/* definition.c */
const Expr *symbol_definition(Program *program, const Symbol *symbol);

/* phi.c */
const Expr *merge_expr(State *state, const IrValue *phi);
void build_recurrences(State *state, const IrLoop *loop);
/* The one value that a header's phi gets from inside its loop, or from outside; or null. */
const IrValue *phi_input(const IrValue *phi, bool from_inside);

/* phi_flags.c */
const Expr *with_phi_flags(State *state, const IrValue *phi, const Expr *rec);
/* With the flags that the loop's count and guards prove. */
const Expr *with_proved_flags(State *state, const Expr *rec);
/* Where the value is the increment of a flagged recurrence, it has the same flags. */
const Expr *with_increment_flags(State *state, const IrValue *value, const Expr *e);

/* phi_range.c */
enum { MOST_PHI_SOURCES = 24 };
bool stays_opaque(const State *state, const IrValue *phi);
/* The values that reach a phi through other phis; 0 where there are too many. */
uint32_t phi_sources(const IrValue *phi, const IrValue *sources[MOST_PHI_SOURCES]);
/* These return whether the ranges changed. The second needs all values evaluated. */
bool narrow_phi(State *state, const IrValue *phi);
bool narrow_by_sources(State *state, const IrValue *phi);

const Guard *narrow_variables(State *state, const IrLoop *origin, const Guard *guards);

/* condition.c. Operands have the flags of their uses. */
/* Where a loop is given, what does not vary in it may be evaluated ahead of it. */
const Expr *value_condition(State *state, const IrValue *value, const IrLoop *loop);
/* Under which the loop is not left from the block, once `fork` runs: that is the block itself, or
 * the start of the only path to it. Null where that cannot be said. */
const Expr *staying_condition(State *state, const IrBlock *block, const IrBlock *fork,
                              const IrLoop *loop);
/* As guards: under which the edge is taken, or null; and that the value is true. */
const Expr *edge_condition(State *state, const IrBlock *from, const IrBlock *to);
const Expr *assumed_condition(State *state, const IrValue *value);

/* guards.c */
const Guard *block_guards(State *state, const IrBlock *block, bool at_end);
const Guard *edge_guards(State *state, const IrBlock *from, const IrBlock *to);
const Guard *entry_guards(State *state, const IrLoop *loop);

/* loop_description.c */
void describe_loops(State *state);

/* loop.c */
void settle_loop(State *state, const IrLoop *origin);

/* simulate.c */
/* The iteration on which the block leaves the loop, where running it from constants shows that. */
const Expr *simulate_exit(State *state, const IrLoop *loop, const IrBlock *block);
/* Sets the last value of a symbol in a loop with a constant count, where it is a constant. */
void find_last_value(State *state, const IrValue *value);

#endif
