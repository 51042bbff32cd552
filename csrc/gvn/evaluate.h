/* Symbolic evaluation of one node.
 *
 * It changes nothing: it returns the terms that cells should hold, with the cells and the facts
 * that it relied on. The state is a type that only solver.c can look into, and `evaluation_read`
 * notes each cell that it hands out. The temporaries of a phi of ops are terms, evaluated with the
 * real instruction's Evaluation, so what they read is noted for that instruction. */
#ifndef SCEV_GVN_EVALUATE_H
#define SCEV_GVN_EVALUATE_H

#include "gvn/alias.h"

typedef struct State State;

/* How far an instruction's evaluation may go. It only ever rises. */
typedef enum Caution {
  CAUTION_NONE,
  CAUTION_FORWARDS, /* it assumes nothing of what comes along a backedge */
  CAUTION_LITERAL   /* it is what the instruction says */
} Caution;

typedef struct Output {
  Cell cell;
  const Term *term;
  const IrValue *value; /* the instruction that the rule is for, or null */
  const char *rule;
  const IrBlock *target; /* of the edge whose cell it is, or null */
} Output;

/* A cell that was read, or a fact that was used, for the sake of an instruction. */
typedef struct Reliance {
  const IrValue *subject;
  Cell cell;
  const Term *fact;
} Reliance;

typedef VECTOR(Output) Outputs;
typedef VECTOR(Reliance) Reliances;

typedef struct Evaluation {
  const State *state;
  const Layout *layout;
  Terms *terms;
  const uint8_t *cautions;     /* for each value */
  const IrValue *const *given; /* for each value: an earlier one known to be equal, or null */
  Caution least_caution;

  Arena *scratch; /* released when the next evaluation begins */
  const IrValue *subject;
  bool looked_back; /* whether it read what comes along a backedge */
  Outputs outputs;
  Reliances reads, facts;
} Evaluation;

/* solver.c */
const Term *evaluation_read(Evaluation *evaluation, Cell cell);

/* evaluate.c */
extern const char GIVEN[]; /* the name of the rule */
void evaluate_node(Evaluation *evaluation, Node node);
const Term *evaluate_operand(Evaluation *evaluation, const IrValue *operand);
const Term *evaluate_root(Evaluation *evaluation, const IrValue *value);
/* The facts on an edge; null if it is unreachable. */
const Term *evaluate_arrival(Evaluation *evaluation, const Arrival *arrival);

typedef struct Derived {
  const Term *term;
  const char *rule;
  const Term *operation; /* before it was simplified */
} Derived;

/* What an instruction like `model` gives for these operands, which it may change, where the facts
 * hold. */
Derived evaluate_like(Evaluation *evaluation, const IrValue *model, const Term **operands,
                      uint32_t count, const Term *facts);
/* The same for its own operands. The instruction is one that `evaluate_is_operation` accepts. */
Derived evaluate_in_place(Evaluation *evaluation, const IrValue *instruction);
/* Whether its result is a function of its operands and of memory. */
bool evaluate_is_operation(const IrValue *instruction);

static inline Caution evaluation_caution(const Evaluation *evaluation, const IrValue *value) {
  Caution own = value ? evaluation->cautions[value->index] : CAUTION_NONE;
  return own > evaluation->least_caution ? own : evaluation->least_caution;
}

static inline void evaluation_put(Evaluation *evaluation, Output output) {
  VECTOR_PUSH(evaluation->scratch, &evaluation->outputs, output);
}

/* Whether the subject may look along the edge. To find it unreachable is also to look. */
static inline bool evaluation_may_follow(Evaluation *evaluation, const Arrival *arrival) {
  if (arrival->backwards && evaluation_caution(evaluation, evaluation->subject) != CAUTION_NONE)
    return false;
  evaluation->looked_back |= arrival->backwards;
  return true;
}

/* facts.c: what branches, switches and assumes tell. */
typedef struct FactOrigin {
  const IrValue *instruction;
  const IrBlock *target;
} FactOrigin;

const Term *facts_none(Terms *terms);
const Term *facts_add(Terms *terms, const Term *facts, FactOrigin origin, Comparison comparison,
                      const Term *left, const Term *right);
const Term *facts_add_condition(Terms *terms, const Term *facts, FactOrigin origin,
                                const Term *condition, bool truth);
/* The preferred term that may stand for this one where the facts hold. */
const Term *facts_refine(Evaluation *evaluation, const Term *facts, const Term *term);
/* The same for an operand of a comparison, where a pointer is no more than its address. */
const Term *facts_refine_compared(Evaluation *evaluation, const Term *facts, const Term *term);

/* memory.c: the oldest state of memory in which those bytes are sure to be as in this one. */
const Term *memory_last_change(Evaluation *evaluation, const Term *memory, Access access);

/* merge.c: a block's phis, memory and facts. */
void merge_block(Evaluation *evaluation, const IrBlock *block);

/* phi_of_ops.c: an operation on the phis of `block`, evaluated for each of its arrivals. */
extern const char PHI_OF_OPS[]; /* the name of the rule */

typedef struct Translation {
  const IrBlock *block;
  Derived *results; /* without a term for an unreachable arrival */
} Translation;

/* False if the subject's operation is not of that kind. */
bool phi_of_ops_translate(Evaluation *evaluation, const Term *operation, Translation *translation);
/* The one term, or the existing phi, that the results amount to; else null. */
const Term *phi_of_ops_merge(Evaluation *evaluation, const Term *operation);

#endif
