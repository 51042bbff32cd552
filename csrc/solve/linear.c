#include "solve/linear.h"

static const Wide LARGEST_COEFFICIENT = (Wide)1 << 62;

static Wide magnitude(Wide value) {
  return value < 0 ? -value : value;
}

static bool is_finite(Wide value) {
  return magnitude(value) < WIDE_INFINITY;
}

static bool is_small(Wide value) {
  return value == (int32_t)value;
}

/* total += a * b */
static inline bool accumulate(Wide *total, Wide a, Wide b) {
  Wide product = 0;
  if (is_small(b) && magnitude(a) < (Wide)1 << 80)
    product = a * (int32_t)b;
  else if (!is_finite(a) || !is_finite(b) || __builtin_mul_overflow(a, b, &product) ||
           !is_finite(product))
    return false;
  if (!is_finite(*total + product))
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
    Form *known = last->facts.items[i];
    if (same_terms(known, form)) {
      known->constant = form->constant < known->constant ? form->constant : known->constant;
      return;
    }
  }
  Arena *arena = &system->ctx->scratch;
  Form *fact = arena_copy(arena, form, sizeof *form);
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

/* The least or the greatest value by the atoms' own bounds. */
static Wide extreme_of(const Form *form, bool greatest) {
  Wide extreme = form->constant;
  for (uint32_t i = 0; i < form->count; i++) {
    LinearTerm term = form->terms[i];
    if (!accumulate(&extreme, (term.coefficient > 0) == greatest ? term.atom->high : term.atom->low,
                    term.coefficient))
      return greatest ? WIDE_INFINITY : -WIDE_INFINITY;
  }
  return extreme;
}

/* A bound is of use from `wanted` on, and the search stops at `enough`. */
typedef struct Aim {
  Wide wanted, enough;
  uint32_t facts_left;
} Aim;

static Wide search(LinearSystem *system, Form *form, Aim aim);

static int64_t coefficient_of(const Form *form, const Atom *atom) {
  for (uint32_t i = 0; i < form->count; i++)
    if (form->terms[i].atom == atom)
      return form->terms[i].coefficient;
  return 0;
}

/* A fact helps if it bounds the term from below, and brings back no atom that is gone. */
static bool is_usable(const Form *fact, LinearTerm term) {
  for (uint32_t i = 0; i < fact->count; i++) {
    LinearTerm theirs = fact->terms[i];
    if (theirs.atom == term.atom ? (theirs.coefficient > 0) != (term.coefficient > 0)
                                 : theirs.atom->eliminated)
      return false;
  }
  return true;
}

static bool is_open(LinearTerm term) {
  for (uint32_t i = 0; i < term.atom->facts.count; i++)
    if (is_usable(term.atom->facts.items[i], term))
      return true;
  return term.atom->alternatives.count > 0;
}

static bool take_own_bound(Form *form, uint32_t index) {
  LinearTerm term = form->terms[index];
  form->count--;
  for (uint32_t i = index; i < form->count; i++)
    form->terms[i] = form->terms[i + 1];
  return accumulate(&form->constant, term.coefficient > 0 ? term.atom->low : term.atom->high,
                    term.coefficient);
}

static Wide scaled_target(Wide target, int64_t scale) {
  Wide scaled = 1 - scale;
  return accumulate(&scaled, target, scale) ? scaled : target < 0 ? -WIDE_INFINITY : WIDE_INFINITY;
}

/* m * form - l * fact has lost the last atom, and is at most m * form. */
static Wide least_by_fact(LinearSystem *system, const Form *form, const Form *fact, Aim aim) {
  LinearTerm last = form->terms[form->count - 1];
  int64_t theirs = coefficient_of(fact, last.atom);
  int64_t common = gcd(theirs, last.coefficient);
  int64_t scale = (int64_t)magnitude(theirs / common);
  Form rest = *form;
  if ((scale > 1 && !form_add(&rest, form, scale - 1)) ||
      !form_add(&rest, fact, -magnitude(last.coefficient / common)))
    return -WIDE_INFINITY;
  aim =
      (Aim){scaled_target(aim.wanted, scale), scaled_target(aim.enough, scale), aim.facts_left - 1};
  return divide_up(search(system, &rest, aim), scale);
}

static Wide least_by_cases(LinearSystem *system, const Form *form, Aim aim) {
  LinearTerm last = form->terms[form->count - 1];
  Wide least = last.atom->alternatives.count ? WIDE_INFINITY : -WIDE_INFINITY;
  aim.facts_left--;
  for (uint32_t i = 0; i < last.atom->alternatives.count && least > -WIDE_INFINITY; i++) {
    Form rest = *form;
    rest.count--;
    Wide found = form_add(&rest, &last.atom->alternatives.items[i], last.coefficient)
                     ? search(system, &rest, aim)
                     : -WIDE_INFINITY;
    least = found < aim.wanted ? -WIDE_INFINITY : found < least ? found : least;
  }
  return least;
}

static void improve(Wide *best, Aim *aim, Wide found) {
  *best = found > *best ? found : *best;
  aim->wanted = found >= aim->wanted ? found + 1 : aim->wanted;
}

/* Removes the latest atom in every way that is open: by its own bound, by cases, or by a fact. */
static Wide eliminate(LinearSystem *system, const Form *form, Aim aim) {
  LinearTerm last = form->terms[form->count - 1];
  Wide best = -WIDE_INFINITY;
  bool was_eliminated = last.atom->eliminated;
  last.atom->eliminated = true;
  for (uint32_t i = last.atom->facts.count; i-- > 0 && best < aim.enough && system->steps_left;)
    if (is_usable(last.atom->facts.items[i], last))
      improve(&best, &aim, least_by_fact(system, form, last.atom->facts.items[i], aim));
  if (best < aim.enough)
    improve(&best, &aim, least_by_cases(system, form, aim));
  Form rest = *form;
  if (best < aim.enough && rest.count > 1 && take_own_bound(&rest, rest.count - 1))
    improve(&best, &aim, search(system, &rest, aim));
  last.atom->eliminated = was_eliminated;
  return best;
}

/* An atom that no fact bounds from the right side can only take its own bound. */
static bool drop_closed_terms(Form *form) {
  for (uint32_t i = form->count; i-- > 0;)
    if (!is_open(form->terms[i]) && !take_own_bound(form, i))
      return false;
  return form->count > 0;
}

/* With g the common divisor, the form is g * h + c for an integer h, and a bound on h rounds up. */
static Wide search(LinearSystem *system, Form *form, Aim aim) {
  Wide plain = extreme_of(form, false);
  if (plain >= aim.enough || !form->count || !system->steps_left)
    return plain;
  system->cut_short |= !aim.facts_left;
  if (!aim.facts_left)
    return plain;
  system->steps_left--;
  Form open = *form;
  if (!drop_closed_terms(&open) || extreme_of(&open, true) < aim.wanted)
    return plain;
  Wide constant = form->constant;
  int64_t common = reduce_terms(form);
  form->constant = 0;
  aim.wanted = plain >= aim.wanted ? plain + 1 : aim.wanted;
  aim.wanted = is_finite(aim.wanted) ? divide_up(aim.wanted - constant, common) : aim.wanted;
  aim.enough = is_finite(aim.enough) ? divide_up(aim.enough - constant, common) : aim.enough;
  bool found = accumulate(&constant, eliminate(system, form, aim), common);
  return found && constant > plain ? constant : plain;
}

Wide linear_least(LinearSystem *system, const Form *lesser, const Form *greater, Wide wanted,
                  Wide enough) {
  Form form = *greater;
  if (!form_add(&form, lesser, -1))
    return -WIDE_INFINITY;
  host_poll(system->ctx->arena.host);
  system->steps_left = system->allowance;
  system->cut_short = true;
  Wide best = -WIDE_INFINITY;
  /* Short proofs first, so that a long dead end cannot use up the steps. */
  for (Aim aim = {wanted, enough, 2};
       aim.facts_left <= MOST_FACTS_IN_A_PROOF && best < enough && system->cut_short;
       aim.facts_left += 2) {
    Form copy = form;
    system->cut_short = false;
    improve(&best, &aim, search(system, &copy, aim));
  }
  system->steps_taken += system->allowance - system->steps_left;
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
