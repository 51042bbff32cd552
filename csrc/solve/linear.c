#include "solve/linear.h"

static const Wide LARGEST_COEFFICIENT = (Wide)1 << 62;

static Wide magnitude(Wide value) {
  return value < 0 ? -value : value;
}

static bool is_finite(Wide value) {
  return magnitude(value) < WIDE_INFINITY;
}

/* total += a * b */
static bool accumulate(Wide *total, Wide a, Wide b) {
  Wide product = 0;
  if (!is_finite(a) || !is_finite(b) || __builtin_mul_overflow(a, b, &product) ||
      !is_finite(product) || !is_finite(*total + product))
    return false;
  *total += product;
  return true;
}

static int64_t gcd(int64_t a, int64_t b) {
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a < 0 ? -a : a;
}

static Wide divide_down(Wide a, int64_t positive) {
  return positive == 1 ? a : a / positive - (a % positive < 0);
}

static Wide divide_up(Wide a, int64_t positive) {
  return is_finite(a) ? -divide_down(-a, positive) : a;
}

Atom *atom_new(LinearSystem *system, Wide low, Wide high) {
  Atom *atom = ARENA_NEW(&system->ctx->scratch, Atom);
  atom->number = system->atom_count++;
  atom->low = low;
  atom->high = high;
  return atom;
}

Form form_of_atom(Atom *atom, int64_t coefficient) {
  Form form = form_constant(0);
  form.terms[form.count++] = (LinearTerm){atom, coefficient};
  return form;
}

bool form_add(Form *form, const Form *other, Wide factor) {
  Form sum = form_constant(form->constant);
  if (!accumulate(&sum.constant, other->constant, factor))
    return false;
  for (uint32_t i = 0, j = 0; i < form->count || j < other->count;) {
    uint32_t left = i < form->count ? form->terms[i].atom->number : UINT32_MAX;
    uint32_t right = j < other->count ? other->terms[j].atom->number : UINT32_MAX;
    Atom *atom = left <= right ? form->terms[i].atom : other->terms[j].atom;
    Wide coefficient = left <= right ? form->terms[i++].coefficient : 0;
    if (right <= left && !accumulate(&coefficient, other->terms[j++].coefficient, factor))
      return false;
    if (!coefficient)
      continue;
    if (sum.count == MOST_TERMS || magnitude(coefficient) > LARGEST_COEFFICIENT)
      return false;
    sum.terms[sum.count++] = (LinearTerm){atom, (int64_t)coefficient};
  }
  *form = sum;
  return true;
}

/* Divides the terms by their common divisor, and returns that. The constant is left alone. */
static int64_t reduce_terms(Form *form) {
  int64_t common = 0;
  for (uint32_t i = 0; i < form->count && common != 1; i++)
    common = gcd(form->terms[i].coefficient, common);
  for (uint32_t i = 0; common > 1 && i < form->count; i++)
    form->terms[i].coefficient /= common;
  return common ? common : 1;
}

static bool same_terms(const Form *a, const Form *b) {
  return a->count == b->count && memcmp(a->terms, b->terms, a->count * sizeof(LinearTerm)) == 0;
}

static void tighten_atom(const Form *form) {
  Atom *atom = form->terms[0].atom;
  if (form->terms[0].coefficient > 0 && -form->constant > atom->low)
    atom->low = -form->constant;
  if (form->terms[0].coefficient < 0 && form->constant < atom->high)
    atom->high = form->constant;
}

static void add_inequality(LinearSystem *system, const Form *form) {
  const Atom *last = form->terms[form->count - 1].atom;
  for (uint32_t i = 0; i < last->facts.count; i++) {
    Form *known = &last->facts.items[i]->form;
    if (same_terms(known, form)) {
      known->constant = form->constant < known->constant ? form->constant : known->constant;
      return;
    }
  }
  Arena *arena = &system->ctx->scratch;
  Inequality *fact = arena_allocate(arena, sizeof *fact);
  *fact = (Inequality){*form, false};
  for (uint32_t i = 0; i < form->count; i++)
    VECTOR_PUSH(arena, &form->terms[i].atom->facts, fact);
}

void linear_assert(LinearSystem *system, const Form *lesser, Wide gap, const Form *greater) {
  Form form = *greater;
  if (!form_add(&form, lesser, -1) || !accumulate(&form.constant, gap, -1) || !form.count)
    return;
  form.constant = divide_down(form.constant, reduce_terms(&form));
  if (form.count == 1)
    tighten_atom(&form);
  else
    add_inequality(system, &form);
}

void linear_equate(LinearSystem *system, const Form *a, const Form *b) {
  linear_assert(system, a, 0, b);
  linear_assert(system, b, 0, a);
}

static Wide least_of_term(LinearTerm term) {
  Wide least = 0;
  Wide end = term.coefficient > 0 ? term.atom->low : term.atom->high;
  return accumulate(&least, term.coefficient, end) ? least : -WIDE_INFINITY;
}

static Wide least_by_ends(const Form *form) {
  Wide least = form->constant;
  for (uint32_t i = 0; i < form->count; i++)
    if (!accumulate(&least, least_of_term(form->terms[i]), 1))
      return -WIDE_INFINITY;
  return least;
}

static Wide search(LinearSystem *system, Form form, Wide goal, uint32_t depth);

static int64_t coefficient_of(const Form *form, const Atom *atom) {
  for (uint32_t i = 0; i < form->count; i++)
    if (form->terms[i].atom == atom)
      return form->terms[i].coefficient;
  return 0;
}

/* m * form - l * fact has lost the last atom, and is at most m * form. */
static Wide least_by_fact(LinearSystem *system, const Form *form, Inequality *fact, Wide goal,
                          uint32_t depth) {
  LinearTerm last = form->terms[form->count - 1];
  int64_t theirs = coefficient_of(&fact->form, last.atom);
  if (fact->in_use || (theirs > 0) != (last.coefficient > 0))
    return -WIDE_INFINITY;
  int64_t common = gcd(theirs, last.coefficient);
  int64_t scale = (int64_t)magnitude(theirs / common);
  Form rest = form_constant(0);
  if (!form_add(&rest, form, scale) ||
      !form_add(&rest, &fact->form, -magnitude(last.coefficient / common)))
    return -WIDE_INFINITY;
  Wide scaled_goal = 1 - scale;
  if (!accumulate(&scaled_goal, goal, scale))
    scaled_goal = WIDE_INFINITY;
  fact->in_use = true;
  Wide least = search(system, rest, scaled_goal, depth - 1);
  fact->in_use = false;
  return divide_up(least, scale);
}

static Wide least_by_cases(LinearSystem *system, const Form *form, Wide goal, uint32_t depth) {
  LinearTerm last = form->terms[form->count - 1];
  Wide least = last.atom->alternatives.count ? WIDE_INFINITY : -WIDE_INFINITY;
  for (uint32_t i = 0; i < last.atom->alternatives.count && is_finite(least) == (i > 0); i++) {
    Form rest = *form;
    rest.count--;
    Wide found = form_add(&rest, &last.atom->alternatives.items[i], last.coefficient)
                     ? search(system, rest, goal, depth - 1)
                     : -WIDE_INFINITY;
    least = found < least ? found : least;
  }
  return least;
}

static Wide least_by_own_end(LinearSystem *system, const Form *form, Wide goal, uint32_t depth) {
  Form rest = *form;
  if (!accumulate(&rest.constant, least_of_term(rest.terms[--rest.count]), 1))
    return -WIDE_INFINITY;
  return search(system, rest, goal, depth);
}

static Wide greater_of(Wide a, Wide b) {
  return a > b ? a : b;
}

/* Removes the latest atom in every way that is open: by a fact, by cases, or by its own bound. */
static Wide eliminate(LinearSystem *system, const Form *form, Wide goal, uint32_t depth) {
  const Atom *atom = form->terms[form->count - 1].atom;
  Wide best = -WIDE_INFINITY;
  for (uint32_t i = atom->facts.count; i-- > 0 && best < goal && system->steps_left;)
    best = greater_of(best, least_by_fact(system, form, atom->facts.items[i], goal, depth));
  if (best < goal)
    best = greater_of(best, least_by_cases(system, form, goal, depth));
  if (best < goal && form->count > 1)
    best = greater_of(best, least_by_own_end(system, form, goal, depth));
  return best;
}

/* With g the common divisor, the form is g * h + c for an integer h, and a bound on h rounds up. */
static Wide search(LinearSystem *system, Form form, Wide goal, uint32_t depth) {
  Wide plain = least_by_ends(&form);
  if (plain >= goal || !depth || !form.count || !system->steps_left)
    return plain;
  system->steps_left--;
  Wide constant = form.constant;
  int64_t common = reduce_terms(&form);
  form.constant = 0;
  Wide reduced_goal = is_finite(goal) ? divide_up(goal - constant, common) : goal;
  Wide least = eliminate(system, &form, reduced_goal, depth);
  return accumulate(&constant, least, common) ? greater_of(plain, constant) : plain;
}

Wide linear_least(LinearSystem *system, const Form *lesser, const Form *greater, Wide goal) {
  Form form = *greater;
  if (!form_add(&form, lesser, -1))
    return -WIDE_INFINITY;
  host_poll(system->ctx->arena.host);
  system->steps_left = system->ctx->limits.max_proof_steps;
  Wide best = -WIDE_INFINITY;
  /* Short proofs first, so that a long dead end cannot use up the steps. */
  for (uint32_t depth = 2; depth <= MOST_FACTS_IN_A_PROOF && best < goal; depth += 2)
    best = greater_of(best, search(system, form, goal, depth));
  return best;
}

bool wide_from_int(Int value, Sign sign, Wide *result) {
  uint64_t word = int_low_word(value, sign);
  bool negative = sign == SIGNED && int_is_negative(value);
  *result = negative ? (Wide)(int64_t)word : (Wide)word;
  return int_needed_bits(value, negative ? SIGNED : UNSIGNED) <= INT_WORD_BITS;
}

Int wide_to_int(Arena *arena, Wide value, uint32_t width) {
  Int low = int_from(arena, width, (uint64_t)value);
  if (width <= INT_WORD_BITS)
    return low;
  Int high = int_from_signed(arena, width, (int64_t)(value >> INT_WORD_BITS));
  return int_or(arena, low, int_shift_left(arena, high, INT_WORD_BITS));
}
