/* What the files that read expressions as linear forms share. */
#ifndef SCEV_SOLVE_READING_H
#define SCEV_SOLVE_READING_H

#include "expr/signed.h"
#include "solve/prove/knowledge.h"

enum { WIDEST_EXACT_TYPE = 100 };

/* One key for each reading of a node. */
static inline const void *reading_key(const Expr *e, unsigned reading) {
  return (const char *)e + reading;
}

/* Whether the reading has gone as far as it may, so that all else is an atom of which only its
 * range is known. */
static inline bool reading_is_spent(const Knowledge *knowledge) {
  Context *ctx = knowledge->store.ctx;
  /* The guards leave most of the atoms to the question. */
  return AT_LIMIT(ctx, max_search_depth, knowledge->depth * 8 / 5) ||
         AT_SHARE(ctx, max_proof_steps, knowledge->asserting ? 16 : 4,
                  knowledge->system.atom_count);
}

void remember_form(Knowledge *knowledge, Map *map, const void *key, const Form *form);
Exact type_end(uint32_t width, Sign sign, bool high);

void assert_within(Knowledge *knowledge, const Form *form, Range range, Sign sign);

Form read_skippable(Knowledge *knowledge, const Expr *operand, Sign sign);
Form read_iteration(Knowledge *knowledge, const Loop *loop);
Form read_as_atom(Knowledge *knowledge, const Expr *e, Sign sign);

/* nonlinear.c */
/* The true product; false where there are too many. */
bool read_product(Knowledge *knowledge, const Form *a, const Form *b, Form *value);
/* `form` is the quotient or the shift, by a constant other than zero. */
void bound_signed_quotient(Knowledge *knowledge, SignedDivision division, const Form *dividend,
                           const Form *form);
/* Call it when there are new inequalities. */
void revisit_nonlinear_atoms(Knowledge *knowledge);

#endif
