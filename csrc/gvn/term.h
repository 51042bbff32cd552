/* Terms: each exists once and never changes, so a congruence class is the values that have one
 * term, and looking inside a term depends on nothing that the iteration may yet revise.
 *
 * A term has no flags or metadata. A value with that term equals it, or is poison or undefined
 * where the term is not. */
#ifndef SCEV_GVN_TERM_H
#define SCEV_GVN_TERM_H

#include "gvn/limits.h"
#include "ir/ir.h"

typedef enum TermKind {
  TERM_CONSTANT,  /* `value` */
  TERM_ROOT,      /* the latest result of `value`, of which no more is known */
  TERM_OPERATION, /* like the instruction `value`; one that reads has memory as a last operand */
  TERM_WRITE,     /* memory after `value`: its operands, and last the memory before it */
  TERM_MERGE,     /* memory at the start of `block` */
  TERM_FACT       /* left `comparison` right, and the facts before; without operands, nothing */
} TermKind;

enum { FACT_LEFT, FACT_RIGHT, FACT_EARLIER };

typedef struct Term Term;
struct Term {
  uint8_t kind, opcode, comparison;
  bool tested; /* whether any fact names it; only spares a search */
  uint32_t id; /* from 1 */
  /* The position of the last root, write or merge in it: it does not change from there on. */
  uint32_t scope;
  uint32_t count;
  uint64_t hash;
  const IrType *type;
  const IrValue *value; /* for a fact, the branch, switch or assume */
  const IrBlock *block; /* for a fact, the target of its edge */
  const Term *const *operands;
  /* An operation's simplest form, and the rule that gave it; else itself and null. */
  const Term *simplest;
  const char *rule;
  /* A pointer is `offset` bytes from `base`, and is derived from `object`. */
  const Term *base, *object;
  uint64_t offset;
};

typedef struct Terms {
  Arena *arena;
  IrModule *module;
  const Term **slots;
  uint32_t count, capacity;
  uint32_t limits_reached; /* a bit for each GvnLimit */
} Terms;

/* The term with the kind, opcode, comparison, type, value, block and operands of `key`. Its scope
 * is at least that of the key. */
const Term *term_intern(Terms *terms, Term key);
const Term *term_constant(Terms *terms, const IrValue *constant);
const Term *term_integer(Terms *terms, Int integer);
const Term *term_truth(Terms *terms, bool truth);
/* `kind` is IR_UNDEF, IR_POISON or IR_ZERO. */
const Term *term_special(Terms *terms, IrKind kind, const IrType *type);
/* Puts the operands of a commutative operation in order, in place. */
const Term *term_operation(Terms *terms, const IrValue *model, const Term **operands,
                           uint32_t count);
const Term *term_load(Terms *terms, const IrType *type, const Term *address, const Term *memory);

/* Whether it is neither poison nor undefined. */
bool term_is_well_defined(const Term *term);
/* Of two equal terms, the one that is preferred stands for both. */
bool term_is_preferred(const Term *a, const Term *b);

static inline bool term_is_constant(const Term *term, IrKind kind) {
  return term->kind == TERM_CONSTANT && term->value->kind == kind;
}

static inline bool term_is_integer(const Term *term) {
  return term_is_constant(term, IR_INTEGER);
}

static inline bool term_is_operation(const Term *term, IrOpcode opcode) {
  return term->kind == TERM_OPERATION && term->opcode == opcode;
}

static inline bool term_is_root(const Term *term, IrOpcode opcode) {
  return term->kind == TERM_ROOT && term->value->opcode == opcode;
}

/* Whether its type is an integer that the number layer can hold. */
static inline bool term_has_integer_type(const Term *term) {
  return ir_is_held_integer(term->type);
}

static inline const Term *term_last_operand(const Term *term) {
  return term->operands[term->count - 1];
}

#endif
