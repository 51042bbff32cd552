/* Reads expressions as linear forms over the true integers.
 *
 * Sums and multiples give a form that is congruent to the value modulo 2^w. Where a flag or the
 * facts so far put that form within the type, it is the value. Everything else is an atom, with
 * the inequalities that its operator implies. */
#include "solve/prove/linearize.h"

/* start + step * iteration, with the step in its own reading. Iteration 0 skips the step. */
static bool add_travel(Knowledge *knowledge, const Expr *rec, Sign step_sign, Form *form) {
  Form step = read_skippable(knowledge, rec->operands[1], step_sign);
  Form iteration = read_iteration(knowledge, rec->loop);
  Form travel;
  return read_product(knowledge, &step, &iteration, &travel) && form_add(form, &travel, 1);
}

/* A product of two values, perhaps with a constant factor. */
static bool is_bilinear(const Expr *e) {
  return e->kind == EXPR_MUL && e->count == 2U + expr_is_constant(e->operands[0]);
}

/* The true product of the factors' values; the constant is read with `constant_sign`. */
static bool read_bilinear(Knowledge *knowledge, const Expr *e, Sign sign, Sign constant_sign,
                          Form *form) {
  Exact factor = 1;
  if (e->count == 3 && !exact_from_int(e->operands[0]->value, constant_sign, &factor))
    return false;
  Form a = knowledge_read(knowledge, e->operands[e->count - 2], sign);
  Form b = knowledge_read(knowledge, e->operands[e->count - 1], sign);
  Form product;
  *form = form_constant(0);
  return read_product(knowledge, &a, &b, &product) && form_add(form, &product, factor);
}

/* The value of a sum, multiple or affine recurrence on the word of its flag, or the hypothesis. */
static bool read_by_flag(Knowledge *knowledge, const Expr *e, Sign sign, Form *form) {
  bool supposed = knowledge->hypothesis.rec && expr_same(knowledge->hypothesis.rec, e) &&
                  knowledge->hypothesis.sign == sign;
  if (!supposed && !expr_has_flag(expr_refresh(knowledge->store.ctx, e), sign))
    return false;
  if (expr_is_affine(e)) {
    *form = knowledge_read(knowledge, e->operands[0], sign);
    return add_travel(knowledge, e, supposed && knowledge->hypothesis.falling ? SIGNED : sign,
                      form);
  }
  if (is_bilinear(e))
    return read_bilinear(knowledge, e, sign, sign, form);
  Exact factor = 1;
  bool scaled = expr_is_scaled(e) && exact_from_int(e->operands[0]->value, sign, &factor);
  *form = form_constant(0);
  for (uint32_t i = scaled; (scaled || e->kind == EXPR_ADD) && i < e->count; i++) {
    Form term = knowledge_read(knowledge, e->operands[i], sign);
    if (!form_add(form, &term, factor))
      return false;
  }
  return scaled || e->kind == EXPR_ADD;
}

/* A form that equals the value modulo 2^w. Constants are signed, and other leaves have `sign`. */
static bool read_congruent(Knowledge *knowledge, const Expr *e, Sign sign, uint32_t depth,
                           Form *form) {
  *form = form_constant(0);
  if (expr_is_constant(e))
    return exact_from_int(e->value, SIGNED, &form->constant);
  bool open = !AT_SHARE(knowledge->store.ctx, max_search_depth, 4, depth);
  if (open && e->kind == EXPR_TRUNC)
    return read_congruent(knowledge, e->operands[0], sign, depth + 1, form);
  if (open && expr_is_affine(e))
    return read_congruent(knowledge, e->operands[0], sign, depth + 1, form) &&
           add_travel(knowledge, e, expr_is_constant(e->operands[1]) ? SIGNED : sign, form);
  if (open && is_bilinear(e) && read_bilinear(knowledge, e, sign, SIGNED, form))
    return true;
  *form = form_constant(0);
  Exact factor = 1;
  bool scaled = expr_is_scaled(e) && exact_from_int(e->operands[0]->value, SIGNED, &factor);
  if (!open || (!scaled && e->kind != EXPR_ADD) || e->count > MOST_TERMS) {
    if (depth)
      *form = knowledge_read(knowledge, e, sign);
    return depth > 0;
  }
  for (uint32_t i = scaled; i < e->count; i++) {
    Form term;
    if (!read_congruent(knowledge, e->operands[i], sign, depth + 1, &term) ||
        !form_add(form, &term, factor))
      return false;
  }
  return true;
}

/* The congruent forms that are not known to be the value, but bound it on one side. */
typedef struct Candidates {
  Form forms[3];
  bool above[3];
  uint32_t count;
} Candidates;

/* Whether the congruent form is the value, perhaps after one whole turn. */
static bool is_exact(Knowledge *knowledge, Form *form, uint32_t width, Sign sign,
                     Candidates *candidates) {
  Exact low = type_end(width, sign, false);
  Exact high = type_end(width, sign, true);
  bool above_low = linear_at_least(&knowledge->system, form, low);
  bool below_high = linear_at_most(&knowledge->system, form, high);
  if (above_low == below_high || width > WIDEST_EXACT_TYPE)
    return above_low && below_high;
  Form turned = *form;
  turned.constant += above_low ? low - high - 1 : high - low + 1;
  if (knowledge_fits(knowledge, &turned, width, sign)) {
    *form = turned;
    return true;
  }
  if (candidates->count < COUNT_OF(candidates->forms)) {
    candidates->forms[candidates->count] = *form;
    candidates->above[candidates->count++] = above_low;
  }
  return false;
}

/* With its leaves in either reading. Where none is negative, both give the same form. */
static bool read_by_congruence(Knowledge *knowledge, const Expr *e, Sign sign, Form *form,
                               Candidates *candidates) {
  if (!read_congruent(knowledge, e, sign, 0, form))
    return false;
  if (is_exact(knowledge, form, e->type.width, sign, candidates))
    return true;
  Form tried = *form;
  return read_congruent(knowledge, e, sign_other(sign), 0, form) && !form_equal(form, &tried) &&
         is_exact(knowledge, form, e->type.width, sign, candidates);
}

/* From a node that is an atom already, and differs by a constant. */
static bool read_by_neighbour(Knowledge *knowledge, const Expr *e, Sign sign, Form *form,
                              Candidates *candidates) {
  uint32_t most = knowledge->store.ctx->limits.max_cases;
  for (Sign theirs = UNSIGNED; theirs <= SIGNED; theirs++) {
    uint32_t count = knowledge->opaque[theirs].count;
    for (uint32_t i = count > most ? count - most : 0; i < count; i++) {
      const Expr *other = knowledge->opaque[theirs].items[i];
      Int difference;
      Exact offset = 0;
      if (expr_same(other, e) ||
          !expr_constant_difference(knowledge->store.ctx, e, other, &difference) ||
          !exact_from_int(difference, SIGNED, &offset))
        continue;
      *form = *(const Form *)map_get(&knowledge->atoms, reading_key(other->canonical, theirs));
      form->constant += offset;
      if (is_exact(knowledge, form, e->type.width, sign, candidates))
        return true;
    }
  }
  return false;
}

/* A value that has a form in the other reading differs from that by a turn at most. */
static bool read_by_other_sign(Knowledge *knowledge, const Expr *e, Sign sign, Form *form,
                               Candidates *candidates) {
  Sign other = sign_other(sign);
  const Form *known = map_get(&knowledge->atoms, reading_key(e->canonical, other));
  if (known)
    *form = *known;
  else if (e->kind == EXPR_SEXT || (kind_is_extremum(e->kind) && kind_sign(e->kind) == other) ||
           (e->kind == EXPR_UDIV && other == UNSIGNED) ||
           (e->kind == EXPR_SELECT && other == SIGNED &&
            expr_match_signed(knowledge->store.ctx, e).op) ||
           expr_has_flag(e, other))
    *form = knowledge_read(knowledge, e, other);
  else
    return false;
  return is_exact(knowledge, form, e->type.width, sign, candidates);
}

/* An extremum is the operand that is known to win. */
static bool read_winner(Knowledge *knowledge, const Expr *e, Sign sign, Form *form) {
  if (!kind_is_extremum(e->kind) || kind_sign(e->kind) != sign || e->count != 2)
    return false;
  Form forms[] = {knowledge_read(knowledge, e->operands[0], sign),
                  knowledge_read(knowledge, e->operands[1], sign)};
  for (int lesser = 0; lesser < 2; lesser++) {
    if (linear_holds(&knowledge->system, &forms[lesser], 0, &forms[!lesser])) {
      *form = forms[kind_is_max(e->kind) ? !lesser : lesser];
      return true;
    }
  }
  return false;
}

/* x % c is x - c (x / c). */
static bool read_remainder_by_constant(Knowledge *knowledge, SignedDivision division, Form *form) {
  Context *ctx = knowledge->store.ctx;
  Exact divisor = 0;
  if (!expr_is_nonzero_constant(division.divisor) || int_is_negative(division.divisor->value) ||
      !exact_from_int(division.divisor->value, UNSIGNED, &divisor))
    return false;
  *form = knowledge_read(knowledge, division.dividend, SIGNED);
  Form quotient =
      knowledge_read(knowledge, expr_sdiv(ctx, division.dividend, division.divisor), SIGNED);
  return form_add(form, &quotient, -divisor);
}

static bool read_exactly(Knowledge *knowledge, const Expr *e, Sign sign, Form *form,
                         Candidates *candidates) {
  SignedDivision division =
      sign == SIGNED ? expr_match_signed(knowledge->store.ctx, e) : (SignedDivision){0};
  if (division.op && expr_is_constant(division.divisor))
    return division.op == SIGNED_REMAINDER && read_remainder_by_constant(knowledge, division, form);
  if (e->kind == EXPR_ZEXT || (e->kind == EXPR_SEXT && sign == SIGNED)) {
    *form = knowledge_read(knowledge, e->operands[0], kind_sign(e->kind));
    return true;
  }
  if (read_by_flag(knowledge, e, sign, form) || read_winner(knowledge, e, sign, form))
    return true;
  return read_by_congruence(knowledge, e, sign, form, candidates) ||
         read_by_neighbour(knowledge, e, sign, form, candidates) ||
         read_by_other_sign(knowledge, e, sign, form, candidates);
}

static Form read_afresh(Knowledge *knowledge, const Expr *e, Sign sign) {
  Form form;
  Candidates candidates;
  candidates.count = 0;
  if (!reading_is_spent(knowledge) && read_exactly(knowledge, e, sign, &form, &candidates)) {
    const Form *atom = map_get(&knowledge->atoms, reading_key(e->canonical, sign));
    if (atom)
      linear_equate(&knowledge->system, atom, &form);
    assert_within(knowledge, &form, knowledge_bounds(knowledge, e)->range[sign], sign);
    return form;
  }
  form = read_as_atom(knowledge, e, sign);
  /* Wrapping takes a form that is too high down, and one that is too low up. */
  for (uint32_t i = 0; i < candidates.count; i++) {
    const Form *candidate = &candidates.forms[i];
    bool above = candidates.above[i];
    linear_assert(&knowledge->system, above ? &form : candidate, 0, above ? candidate : &form);
  }
  return form;
}

Form knowledge_read(Knowledge *knowledge, const Expr *e, Sign sign) {
  Form form = form_constant(0);
  if (expr_is_constant(e) && exact_from_int(e->value, sign, &form.constant))
    return form;
  if (knowledge->asserted < knowledge->taken.count) {
    knowledge_assert_guards(knowledge);
    revisit_nonlinear_atoms(knowledge);
  }
  const Form *known = map_get(&knowledge->readings, reading_key(e, sign));
  if (known)
    return *known;
  knowledge->depth++;
  knowledge_allow_steps(knowledge);
  form = read_afresh(knowledge, e, sign);
  knowledge->depth--;
  knowledge_allow_steps(knowledge);
  remember_form(knowledge, &knowledge->readings, reading_key(e, sign), &form);
  return form;
}
