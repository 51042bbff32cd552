/* The two readings of a machine integer, and what depends on them: comparisons and wrapping. */
#ifndef SCEV_NUM_COMPARISON_H
#define SCEV_NUM_COMPARISON_H

#include <stdbool.h>

typedef enum Sign { UNSIGNED, SIGNED } Sign;

static inline Sign sign_other(Sign sign) {
  return sign == SIGNED ? UNSIGNED : SIGNED;
}

/* A set of the flags below. */
typedef unsigned Flags;
enum {
  FLAG_NUW = 1 << UNSIGNED,
  FLAG_NSW = 1 << SIGNED,
  FLAG_NW = 4, /* of a recurrence: it never travels as far as 2^w */
  FLAGS_BOTH = FLAG_NUW | FLAG_NSW
};

static inline Flags flag_of(Sign sign) {
  return 1U << sign;
}

/* The values are bit sets, so that the functions below are single operations. */
enum { HOLDS_IF_LESS = 1, HOLDS_IF_EQUAL = 2, HOLDS_IF_GREATER = 4, COMPARES_SIGNED = 8 };
typedef enum Comparison {
  CMP_EQ = HOLDS_IF_EQUAL,
  CMP_NE = HOLDS_IF_LESS | HOLDS_IF_GREATER,
  CMP_ULT = HOLDS_IF_LESS,
  CMP_ULE = HOLDS_IF_LESS | HOLDS_IF_EQUAL,
  CMP_UGT = HOLDS_IF_GREATER,
  CMP_UGE = HOLDS_IF_GREATER | HOLDS_IF_EQUAL,
  CMP_SLT = CMP_ULT | COMPARES_SIGNED,
  CMP_SLE = CMP_ULE | COMPARES_SIGNED,
  CMP_SGT = CMP_UGT | COMPARES_SIGNED,
  CMP_SGE = CMP_UGE | COMPARES_SIGNED
} Comparison;

static inline bool comparison_is_equality(Comparison comparison) {
  return comparison == CMP_EQ || comparison == CMP_NE;
}

static inline Sign comparison_sign(Comparison comparison) {
  return comparison & COMPARES_SIGNED ? SIGNED : UNSIGNED;
}

/* Whether it is false of equal operands. */
static inline bool comparison_is_strict(Comparison comparison) {
  return !(comparison & HOLDS_IF_EQUAL);
}

/* Whether it is < or <=. */
static inline bool comparison_is_less(Comparison comparison) {
  return (comparison & CMP_NE) == HOLDS_IF_LESS;
}

/* Whether it is > or >=. */
static inline bool comparison_is_greater(Comparison comparison) {
  return (comparison & CMP_NE) == HOLDS_IF_GREATER;
}

static inline Comparison comparison_negate(Comparison comparison) {
  return (Comparison)(comparison ^ (CMP_NE | CMP_EQ));
}

/* < for <=, and > for >=. */
static inline Comparison comparison_strict(Comparison ordering) {
  return (Comparison)(ordering & ~HOLDS_IF_EQUAL);
}

/* The comparison that says the same of exchanged operands. */
static inline Comparison comparison_swap(Comparison comparison) {
  return comparison_is_equality(comparison) ? comparison : (Comparison)(comparison ^ CMP_NE);
}

/* The same ordering in the given reading. Equalities have none, and are unchanged. */
static inline Comparison comparison_with_sign(Comparison comparison, Sign sign) {
  if (comparison_is_equality(comparison))
    return comparison;
  return (Comparison)((comparison & ~COMPARES_SIGNED) | (sign == SIGNED ? COMPARES_SIGNED : 0));
}

/* Whether `a known b` makes `a wanted b` true, for all a and b. */
bool comparison_implies(Comparison known, Comparison wanted);
/* "eq", "ult" and so on. */
const char *comparison_name(Comparison comparison);

#endif
