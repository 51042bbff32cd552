/* From instructions to expressions. */
#ifndef SCEV_ANALYSIS_VALUES_VALUES_H
#define SCEV_ANALYSIS_VALUES_VALUES_H

#include "analysis/state.h"

struct Slot {
  const Expr *expr;
  const Expr *last_value; /* of a symbol, after its loop, where that is a constant */
  const Step *derivation;
  const struct BitFacts *bit_facts;
  Position position;
  bool evaluated, visiting, described;
  uint8_t use_flags, undefined_if_poison, bit_depth;
};

static inline Slot *slot_of(const State *state, const IrValue *value) {
  return &state->slots[value->index];
}

static inline const Int *constant_operand(const IrValue *value, uint32_t index) {
  return value->operands[index]->kind == IR_INTEGER ? &value->operands[index]->integer : NULL;
}

/* evaluate.c */

/* Each use of undef has a value of its own, but a fold takes equal symbols for equal values and may
 * leave no trace of them. So what combines several instructions watches `undef_readings`. */
const Expr *value_expr(State *state, const IrValue *value);
/* For an instruction all of whose dominators have been evaluated. */
void evaluate_in_turn(State *state, const IrValue *value);
/* With the flags of its use. */
const Expr *value_use(State *state, const IrValue *value);
void set_value(State *state, const IrValue *value, const Expr *e);

/* undef.c */
/* Whether it is computed from the constant undef. Two uses of such a value need not agree, so a
 * rule that matches instructions by their operands has to ask. */
bool may_hold_undef(State *state, const IrValue *value);

/* symbol.c */
const Expr *value_symbol(State *state, const IrValue *value);
/* The same, without the work of bounding it, for a phi that is sure to be a recurrence. */
const Expr *value_placeholder(State *state, const IrValue *phi);
/* Narrows a symbol's ranges unless it is settled, and returns whether they changed. */
bool narrow_symbol(State *state, const IrValue *value, const Range ranges[2]);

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

/* extension.c */
const Expr *extension_expr(State *state, const IrValue *cast);
/* An operand in another width, for a user that is poison wherever the operand is. */
const Expr *resized_operand(State *state, const IrValue *operand, uint32_t width, Sign sign);

/* The flags of the IR that may go on nodes with operands up to that position. */
Flags node_flags(const State *state, const IrValue *value, Flags flags, Position scope);
/* A flag of what precedes a loop becomes a fact on entry, which no count lists as an assumption.
 * Only the loop's invariants may give such facts. */
bool may_vouch_for(State *state, const IrValue *value, const Expr *e);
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

#endif
