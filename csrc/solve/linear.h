/* Linear inequalities over the true integers, and a search for the least value of a linear form.
 * Private to this layer. An operation whose numbers would not fit fails, or gives no bound. */
#ifndef SCEV_SOLVE_LINEAR_H
#define SCEV_SOLVE_LINEAR_H

#include "expr/context.h"

__extension__ typedef __int128 Wide __attribute__((aligned(ARENA_ALIGNMENT)));

/* Values at or beyond this size stand for no bound. */
#define WIDE_INFINITY ((Wide)1 << 120)

enum { MOST_TERMS = 8, MOST_FACTS_IN_A_PROOF = 4 };

typedef struct Atom Atom;

typedef struct LinearTerm {
  Atom *atom;
  int64_t coefficient;
} LinearTerm;

/* Terms are in the order in which their atoms were made. */
typedef struct Form {
  Wide constant;
  uint32_t count;
  LinearTerm terms[MOST_TERMS];
} Form;

/* form >= 0 */
typedef struct Inequality {
  Form form;
  bool in_use;
} Inequality;

/* An integer unknown. */
struct Atom {
  uint32_t number;
  Wide low, high;
  VECTOR(Inequality *) facts;
  VECTOR(Form) alternatives; /* if there are any, it equals one of them; they have earlier atoms */
};

typedef struct LinearSystem {
  Context *ctx;
  uint32_t atom_count;
  uint32_t steps_left;
} LinearSystem;

Atom *atom_new(LinearSystem *system, Wide low, Wide high);

static inline Form form_constant(Wide constant) {
  Form form;
  form.constant = constant;
  form.count = 0;
  return form;
}

Form form_of_atom(Atom *atom, int64_t coefficient);
/* form += factor * other. On failure the form is as it was. */
bool form_add(Form *form, const Form *other, Wide factor);

/* Notes that lesser + gap <= greater. */
void linear_assert(LinearSystem *system, const Form *lesser, Wide gap, const Form *greater);
void linear_equate(LinearSystem *system, const Form *a, const Form *b);

/* A lower bound of greater - lesser. The search stops as soon as it reaches the goal. */
Wide linear_least(LinearSystem *system, const Form *lesser, const Form *greater, Wide goal);

/* Whether lesser + gap <= greater. */
static inline bool linear_holds(LinearSystem *system, const Form *lesser, Wide gap,
                                const Form *greater) {
  return linear_least(system, lesser, greater, gap) >= gap;
}

/* False where the value needs more than a word. */
bool wide_from_int(Int value, Sign sign, Wide *result);
Int wide_to_int(Arena *arena, Wide value, uint32_t width);

#endif
