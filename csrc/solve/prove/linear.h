/* Linear inequalities over the true integers, and a search for the least value of a linear form.
 * Private to this layer. An operation whose numbers would not fit fails, or gives no bound. */
#ifndef SCEV_SOLVE_LINEAR_H
#define SCEV_SOLVE_LINEAR_H

#include "expr/context.h"

__extension__ typedef __int128 Exact __attribute__((aligned(ARENA_ALIGNMENT)));

/* Values at or beyond this size stand for no bound. */
enum { EXACT_BITS = 120 };
#define EXACT_INFINITY ((Exact)1 << EXACT_BITS)

enum { MOST_TERMS = 6, MOST_FACTS_IN_A_PROOF = 4 };

typedef struct Atom Atom;

typedef struct LinearTerm {
  Atom *atom;
  int64_t coefficient;
} LinearTerm;

/* Terms are in the order in which their atoms were made. */
typedef struct Form {
  Exact constant;
  uint32_t count;
  LinearTerm terms[MOST_TERMS];
} Form;

/* An integer unknown. */
struct Atom {
  uint32_t number;
  Exact low, high;
  bool eliminated;           /* on the path that the search is on */
  VECTOR(Form *) facts[2];   /* each is at least zero; by whether it bounds this atom from below */
  VECTOR(Form) alternatives; /* if there are any, it equals one of them; they have earlier atoms */
};

typedef struct LinearSystem {
  Context *ctx;
  uint32_t atom_count;
  uint32_t allowance; /* of steps, for the next search */
  uint32_t steps_left, steps_taken;
  uint32_t facts_left; /* on the path that the search is on */
} LinearSystem;

Atom *atom_new(LinearSystem *system, Exact low, Exact high);

static inline Form form_constant(Exact constant) {
  Form form;
  form.constant = constant;
  form.count = 0;
  return form;
}

Form form_of_atom(Atom *atom, int64_t coefficient);
bool form_equal(const Form *a, const Form *b);
/* form += factor * other. On failure the form is as it was. */
bool form_add(Form *form, const Form *other, Exact factor);

/* Notes that lesser + gap <= greater. */
void linear_assert(LinearSystem *system, const Form *lesser, Exact gap, const Form *greater);
/* Notes that low <= form <= high. Either may be infinite. */
void linear_confine(LinearSystem *system, const Form *form, Exact low, Exact high);
void linear_equate(LinearSystem *system, const Form *a, const Form *b);

/* A lower bound of greater - lesser. The search looks for none below `wanted`, and stops as soon as
 * it has `enough`. */
Exact linear_least(LinearSystem *system, const Form *lesser, const Form *greater, Exact wanted,
                   Exact enough);

/* Whether lesser + gap <= greater. */
static inline bool linear_holds(LinearSystem *system, const Form *lesser, Exact gap,
                                const Form *greater) {
  return linear_least(system, lesser, greater, gap, gap) >= gap;
}

bool linear_at_least(LinearSystem *system, const Form *form, Exact bound);
bool linear_at_most(LinearSystem *system, const Form *form, Exact bound);

/* False where the value needs more than a word. */
bool exact_from_int(Int value, Sign sign, Exact *result);
Int exact_to_int(Arena *arena, Exact value, uint32_t width);

#endif
