/* The inside of a Knowledge; private to this layer. */
#ifndef SCEV_SOLVE_KNOWLEDGE_H
#define SCEV_SOLVE_KNOWLEDGE_H

#include "solve/prove/linear.h"
#include "solve/prove/prove.h"
#include "solve/range/bounds.h"

/* What guards say of one node directly. */
typedef struct Refinement {
  const Expr *e;
  Bounds bounds;
} Refinement;

/* For a proof by induction: this recurrence has stayed in range so far, in the sense of
 * Facts.stays_in_range, and its loop goes on to another iteration. */
typedef struct Hypothesis {
  const Expr *rec;
  Sign sign;
  bool falling;
} Hypothesis;

struct Knowledge {
  BoundsStore store;
  LinearSystem system;
  const Guard *guards;

  /* Guards are taken in only once a question shares a leaf with them, or with one taken in. */
  VECTOR(const Guard *) waiting;
  VECTOR(const Guard *) taken;
  uint32_t asserted;      /* how many of those taken in are inequalities too */
  uint64_t asked, leaves; /* of the questions, and of all that they reach */
  bool started;

  VECTOR(Refinement) refinements;
  uint64_t refined_leaves;
  Map bounds; /* node -> Bounds under the refinements */

  Map readings;               /* node and Sign -> Form */
  Map atoms;                  /* canonical node and Sign, or loop -> Form */
  ExprList opaque[2];         /* by Sign: the nodes that are read as atoms */
  uint32_t depth, open_loops; /* of the reading, and of the counts within it */
  bool asserting;

  ExprList witnesses;   /* that it was given */
  Point point;          /* of those, and of the tested guards that were taken in */
  bool trusts_subjects; /* see `knowledge_where_defined` */

  Hypothesis hypothesis;
};

/* Call before a question about expressions with these leaves, and `knowledge_leave` after it. */
void knowledge_enter(Knowledge *knowledge, uint64_t leaves);
/* The knowledge that answers a question about these; see `knowledge_where_defined`. */
Knowledge *knowledge_about(Knowledge *knowledge, const Expr *const *subjects, uint32_t count);
/* `knowledge_enter` for a question about these. Each is replaced by an equal one whose needs, but
 * for its symbols, are met here. Returns the knowledge to ask. */
Knowledge *knowledge_enter_about(Knowledge *knowledge, const Expr **subjects, uint32_t count);
const Expr *knowledge_admit(Knowledge *knowledge, const Expr *e);
void knowledge_leave(Knowledge *knowledge);
/* Whether it moves one for one with a symbol that has no bounds, and that occurs neither in a guard
 * that was taken in nor among the `other` leaves. It may then be anything, so a search is futile.
 */
bool is_unconstrained(const Knowledge *knowledge, const Expr *e, Sign sign, uint64_t other);
/* Runs a proof. While recording, it also concludes the claim from the guards that it needs. */
typedef bool (*Proof)(Knowledge *knowledge, const void *goal);
bool knowledge_run(Knowledge *knowledge, Proof proof, const void *goal, Claim claim);

/* Turns the guards that were taken in into inequalities; ranges often make that needless. */
void knowledge_assert_guards(Knowledge *knowledge);
/* Sets how long a search may be: short on the way to a question, and after much work. */
void knowledge_allow_steps(Knowledge *knowledge);
void knowledge_refine(Knowledge *knowledge, const Expr *compare);
void knowledge_open_bounds(Knowledge *knowledge);
const Bounds *knowledge_bounds(Knowledge *knowledge, const Expr *e);

/* The true value of an integer expression in one reading. */
Form knowledge_read(Knowledge *knowledge, const Expr *e, Sign sign);
/* Whether the form lies within a type in that reading. */
bool knowledge_fits(Knowledge *knowledge, const Form *form, uint32_t width, Sign sign);

#endif
