/* How a loop's variables move from one iteration to the next. Private to this layer. */
#ifndef SCEV_SOLVE_PROGRESSION_H
#define SCEV_SOLVE_PROGRESSION_H

#include "solve/prove/prove.h"
#include "solve/recurrence/phi.h"

typedef enum Update {
  UPDATE_OTHER,
  UPDATE_MULTIPLY,
  UPDATE_DIVIDE,
  UPDATE_DIVIDE_SIGNED,
  UPDATE_HALVE_UP,        /* x - x / 2 */
  UPDATE_HALVE_SUCCESSOR, /* (x + 1) / 2: the same, but that the highest value goes to 0 */
  UPDATE_SHIFT_SIGNED,    /* an arithmetic shift: the factor is 2^amount */
  UPDATE_CLEAR_LOWEST_BIT
} Update;

typedef struct Progression {
  Update update;
  const Expr *factor; /* a constant of at least 2, but for a multiplication */
} Progression;

Progression progression_of(Context *ctx, const Loop *loop, const Variable *variable);

/* next = ratio * variable + rest, where the ratio is loop-invariant and not 0. */
typedef struct LinearUpdate {
  const Expr *ratio, *rest;
} LinearUpdate;

bool match_linear_update(Context *ctx, const Expr *symbol, const Expr *next, LinearUpdate *update);

/* The flags of `next`, a use of the variable's next value, that speak of the whole update as a
 * sum, or as a product. One that is written as a sum may unfold to a product, and the reverse. */
Flags step_flags(const Variable *variable, const Expr *next, Kind kind);

/* What varies in `e` and is no recurrence of the loop nor, if allowed, its variable; or null. */
const Expr *first_unknown_value(Context *ctx, const Expr *e, const Loop *loop, bool variables_too);
/* Whether there is none, and no undef. */
bool has_only_known_values(Context *ctx, const Expr *e, const Loop *loop, bool variables_too);
/* The next iteration's value in terms of this one's; null unless it has only known values. */
const Expr *expr_stepped(Context *ctx, const Expr *e, const Loop *loop);
/* The first iteration's value; null likewise. */
const Expr *expr_initial(Context *ctx, const Expr *e, const Loop *loop);

/* With the forms that hold while the backedge is taken in place of the loop's variables. */
const Expr *expr_with_early_forms(Context *ctx, const Expr *e, const Loop *loop);

/* With recurrences in place of the next values that have one. */
const Expr *expr_with_next_forms(Context *ctx, const Expr *e, const Loop *loop);

/* An expression as a choice between two with one select or extremum fewer. */
typedef struct Choice {
  const Expr *condition, *then, *otherwise;
} Choice;

/* False where nothing that varies in the loop is a choice. The condition has no flag or divisor
 * that `e` does not witness. */
bool split_choice(Context *ctx, const Expr *e, const Loop *loop, Choice *choice);
/* An equal condition with one choice fewer, or null. */
const Expr *condition_without_choice(Knowledge *knowledge, const Expr *condition, const Loop *loop);
#endif
