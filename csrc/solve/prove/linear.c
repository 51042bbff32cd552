#include "solve/prove/linear.h"

static const int64_t LARGEST_COEFFICIENT = (int64_t)1 << 62;

/* Whether it is less than 2^bits in size, by a look at its upper word. */
static inline bool is_below(Exact value, uint32_t bits) {
  uint64_t half = (uint64_t)1 << (bits - INT_WORD_BITS);
  return (uint64_t)(value >> INT_WORD_BITS) + half - 1 < 2 * half - 1;
}

static inline bool is_finite(Exact value) {
  return is_below(value, EXACT_BITS);
}

OUT_OF_LINE static Exact large_product(Exact a, Exact b) {
  Exact product = 0;
  bool fits =
      is_finite(a) && is_finite(b) && !__builtin_mul_overflow(a, b, &product) && is_finite(product);
  return fits ? product : EXACT_INFINITY;
}

/* total += a * b */
static inline bool accumulate(Exact *total, Exact a, Exact b) {
  Exact product = 0;
  if (b == (int32_t)b && is_below(a, EXACT_BITS - 40))
    product = a * (int32_t)b;
  else if (!is_finite(product = large_product(a, b)))
    return false;
  if (!is_finite(*total + product))
    return false;
  *total += product;
  return true;
}

static int64_t magnitude(int64_t value) {
  return value < 0 ? -value : value;
}

static int64_t gcd(int64_t a, int64_t b) {
  if (magnitude(a) == 1)
    return 1;
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return magnitude(a);
}

static Exact divide_down(Exact a, int64_t positive) {
  return positive == 1 ? a : a / positive - (a % positive < 0);
}

static Exact divide_up(Exact a, int64_t positive) {
  return positive > 1 && is_finite(a) ? -divide_down(-a, positive) : a;
}

Atom *atom_new(LinearSystem *system, Exact low, Exact high) {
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

/* sum = a + factor * b, where `sum` is neither. */
static inline bool combine(Form *sum, const Form *a, const Form *b, int64_t factor) {
  const LinearTerm *left = a->terms, *left_end = left + a->count;
  const LinearTerm *right = b->terms, *right_end = right + b->count;
  uint32_t count = 0;
  while (left < left_end || right < right_end) {
    bool from_left =
        right == right_end || (left < left_end && left->atom->number <= right->atom->number);
    LinearTerm term = from_left ? *left++ : (LinearTerm){right->atom, 0};
    int64_t product = 0;
    if (right < right_end && right->atom == term.atom &&
        (__builtin_mul_overflow(right++->coefficient, factor, &product) ||
         __builtin_add_overflow(term.coefficient, product, &term.coefficient) ||
         term.coefficient > LARGEST_COEFFICIENT || term.coefficient < -LARGEST_COEFFICIENT))
      return false;
    if (!term.coefficient)
      continue;
    if (count == MOST_TERMS)
      return false;
    sum->terms[count++] = term;
  }
  sum->count = count;
  if (factor != -1) {
    sum->constant = a->constant;
    return accumulate(&sum->constant, b->constant, factor);
  }
  sum->constant = a->constant - b->constant;
  return is_finite(b->constant) && is_finite(sum->constant);
}

bool form_add(Form *form, const Form *other, Exact factor) {
  if (!other->count)
    return accumulate(&form->constant, other->constant, factor);
  Form sum;
  if (factor != (int64_t)factor || !combine(&sum, form, other, (int64_t)factor))
    return false;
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
  bool same = a->count == b->count;
  for (uint32_t i = 0; same && i < a->count; i++)
    same =
        a->terms[i].atom == b->terms[i].atom && a->terms[i].coefficient == b->terms[i].coefficient;
  return same;
}

bool form_equal(const Form *a, const Form *b) {
  return a->constant == b->constant && same_terms(a, b);
}

static void tighten_atom(const Form *form) {
  Atom *atom = form->terms[0].atom;
  if (form->terms[0].coefficient > 0 && -form->constant > atom->low)
    atom->low = -form->constant;
  if (form->terms[0].coefficient < 0 && form->constant < atom->high)
    atom->high = form->constant;
}

static void add_inequality(LinearSystem *system, const Form *form) {
  LinearTerm last = form->terms[form->count - 1];
  for (uint32_t i = 0; i < last.atom->facts[last.coefficient > 0].count; i++) {
    Form *known = last.atom->facts[last.coefficient > 0].items[i];
    if (same_terms(known, form)) {
      known->constant = form->constant < known->constant ? form->constant : known->constant;
      return;
    }
  }
  Arena *arena = &system->ctx->scratch;
  Form *fact = arena_copy(arena, form, sizeof *form);
  for (uint32_t i = 0; i < form->count; i++)
    VECTOR_PUSH(arena, &form->terms[i].atom->facts[form->terms[i].coefficient > 0], fact);
}

void linear_assert(LinearSystem *system, const Form *lesser, Exact gap, const Form *greater) {
  Form form;
  if (!combine(&form, greater, lesser, -1) || !accumulate(&form.constant, gap, -1) || !form.count)
    return;
  form.constant = divide_down(form.constant, reduce_terms(&form));
  if (form.count == 1)
    tighten_atom(&form);
  else
    add_inequality(system, &form);
}

void linear_confine(LinearSystem *system, const Form *form, Exact low, Exact high) {
  if (form->count == 1 && form->terms[0].coefficient == 1) {
    Atom *atom = form->terms[0].atom;
    if (is_finite(low) && low - form->constant > atom->low)
      atom->low = low - form->constant;
    if (is_finite(high) && high - form->constant < atom->high)
      atom->high = high - form->constant;
    return;
  }
  Form ends[] = {form_constant(low), form_constant(high)};
  if (is_finite(low))
    linear_assert(system, &ends[0], 0, form);
  if (is_finite(high))
    linear_assert(system, form, 0, &ends[1]);
}

void linear_equate(LinearSystem *system, const Form *a, const Form *b) {
  linear_assert(system, a, 0, b);
  linear_assert(system, b, 0, a);
}

static inline Exact own_bound(LinearTerm term, bool greatest) {
  return (term.coefficient > 0) == greatest ? term.atom->high : term.atom->low;
}

/* total += coefficient * bound. A few finite terms cannot overflow, so the caller checks the sum.
 */
static inline bool add_bound(Exact *total, LinearTerm term, bool greatest) {
  if (term.coefficient != 1 && term.coefficient != -1)
    return accumulate(total, own_bound(term, greatest), term.coefficient);
  Exact bound = own_bound(term, greatest);
  *total += term.coefficient > 0 ? bound : -bound;
  return is_finite(bound);
}

/* The least or the greatest value by the atoms' own bounds. */
static inline Exact plain_extreme(const Form *form, bool greatest) {
  Exact extreme = form->constant;
  bool finite = true;
  for (uint32_t i = 0; i < form->count; i++)
    finite &= add_bound(&extreme, form->terms[i], greatest);
  return finite && is_finite(extreme) ? extreme : greatest ? EXACT_INFINITY : -EXACT_INFINITY;
}

/* A fact must bring back no atom that is gone, but for the one that it removes. */
static bool is_usable(const Form *fact, const Atom *removed) {
  for (uint32_t i = 0; i < fact->count; i++)
    if (fact->terms[i].atom->eliminated && fact->terms[i].atom != removed)
      return false;
  return true;
}

/* Whether anything but its own bound can bound the term from below. */
static bool is_open(LinearTerm term) {
  for (uint32_t i = 0; i < term.atom->facts[term.coefficient > 0].count; i++)
    if (is_usable(term.atom->facts[term.coefficient > 0].items[i], term.atom))
      return true;
  return term.atom->alternatives.count > 0;
}

/* At best a search raises each open term to its greatest value. The others keep their least. */
static bool could_reach(const Form *form, Exact wanted) {
  Exact reach = form->constant;
  bool any_open = false;
  bool unbounded = false;
  for (uint32_t i = 0; i < form->count; i++) {
    bool open = is_open(form->terms[i]);
    bool finite = add_bound(&reach, form->terms[i], open);
    if (!finite && !open)
      return false;
    any_open |= open;
    unbounded |= !finite;
  }
  return any_open && (unbounded || reach >= wanted);
}

static Exact search_further(LinearSystem *system, Form *form, Exact wanted, Exact enough,
                            Exact plain);

/* A lower bound of the form, which is used up. It is of use from `wanted` on, and the search stops
 * at `enough`. */
static inline Exact search(LinearSystem *system, Form *form, Exact wanted, Exact enough) {
  Exact plain = plain_extreme(form, false);
  if (plain >= enough || !form->count || !system->steps_left || !system->facts_left)
    return plain;
  system->steps_left--;
  return could_reach(form, wanted) ? search_further(system, form, wanted, enough, plain) : plain;
}

static int64_t coefficient_of(const Form *form, const Atom *atom) {
  for (uint32_t i = 0; i < form->count; i++)
    if (form->terms[i].atom == atom)
      return form->terms[i].coefficient;
  return 0;
}

static Exact scaled_target(Exact target, int64_t scale) {
  Exact scaled = 1 - scale;
  return accumulate(&scaled, target, scale) ? scaled
         : target < 0                       ? -EXACT_INFINITY
                                            : EXACT_INFINITY;
}

/* m * form - l * fact has lost the last atom, and is at most m * form. */
static Exact least_by_fact(LinearSystem *system, const Form *form, const Form *fact, Exact wanted,
                           Exact enough) {
  LinearTerm last = form->terms[form->count - 1];
  int64_t theirs = coefficient_of(fact, last.atom);
  int64_t common = gcd(theirs, last.coefficient);
  int64_t scale = magnitude(common == 1 ? theirs : theirs / common);
  int64_t times = magnitude(common == 1 ? last.coefficient : last.coefficient / common);
  Form scaled;
  Form rest;
  if ((scale > 1 && !combine(&scaled, form, form, scale - 1)) ||
      !combine(&rest, scale > 1 ? &scaled : form, fact, -times))
    return -EXACT_INFINITY;
  if (scale > 1) {
    wanted = scaled_target(wanted, scale);
    enough = scaled_target(enough, scale);
  }
  return divide_up(search(system, &rest, wanted, enough), scale);
}

static Exact least_by_cases(LinearSystem *system, const Form *form, Exact wanted, Exact enough) {
  LinearTerm last = form->terms[form->count - 1];
  Exact least = EXACT_INFINITY;
  for (uint32_t i = 0; i < last.atom->alternatives.count && least > -EXACT_INFINITY; i++) {
    Form rest = *form;
    rest.count--;
    Exact found = form_add(&rest, &last.atom->alternatives.items[i], last.coefficient)
                      ? search(system, &rest, wanted, enough)
                      : -EXACT_INFINITY;
    least = found < wanted ? -EXACT_INFINITY : found < least ? found : least;
  }
  return least;
}

static void improve(Exact *best, Exact *wanted, Exact found) {
  *best = found > *best ? found : *best;
  *wanted = found >= *wanted ? found + 1 : *wanted;
}

/* Removes the latest atom in every way that is open: by its own bound, by cases, or by a fact. */
static Exact eliminate(LinearSystem *system, Form *form, Exact wanted, Exact enough) {
  LinearTerm last = form->terms[form->count - 1];
  Exact best = -EXACT_INFINITY;
  bool was_eliminated = last.atom->eliminated;
  last.atom->eliminated = true;
  system->facts_left--;
  Form *const *facts = last.atom->facts[last.coefficient > 0].items;
  for (uint32_t i = last.atom->facts[last.coefficient > 0].count;
       i-- > 0 && best < enough && system->steps_left;)
    if (is_usable(facts[i], last.atom))
      improve(&best, &wanted, least_by_fact(system, form, facts[i], wanted, enough));
  if (best < enough && last.atom->alternatives.count)
    improve(&best, &wanted, least_by_cases(system, form, wanted, enough));
  system->facts_left++;
  if (best < enough && --form->count && add_bound(&form->constant, last, false))
    improve(&best, &wanted, search(system, form, wanted, enough));
  last.atom->eliminated = was_eliminated;
  return best;
}

/* With g the common divisor, the form is g * h + c for an integer h, and a bound on h rounds up. */
static Exact search_further(LinearSystem *system, Form *form, Exact wanted, Exact enough,
                            Exact plain) {
  Exact constant = form->constant;
  int64_t common = reduce_terms(form);
  wanted = plain >= wanted ? plain + 1 : wanted;
  if (common == 1) {
    Exact found = eliminate(system, form, wanted, enough);
    return is_finite(found) && found > plain ? found : plain;
  }
  form->constant = 0;
  wanted = is_finite(wanted) ? divide_up(wanted - constant, common) : wanted;
  enough = is_finite(enough) ? divide_up(enough - constant, common) : enough;
  bool found = accumulate(&constant, eliminate(system, form, wanted, enough), common);
  return found && constant > plain ? constant : plain;
}

Exact linear_least(LinearSystem *system, const Form *lesser, const Form *greater, Exact wanted,
                   Exact enough) {
  host_poll(system->ctx->arena.host);
  Exact best = -EXACT_INFINITY;
  /* Where a long dead end has used up the steps, the short proofs get a turn of their own. */
  for (system->facts_left = MOST_FACTS_IN_A_PROOF; system->facts_left; system->facts_left -= 2) {
    Form form;
    if (!combine(&form, greater, lesser, -1))
      break;
    system->steps_left = system->allowance;
    improve(&best, &wanted, search(system, &form, wanted, enough));
    system->steps_taken += system->allowance - system->steps_left;
    if (system->steps_left || best >= enough)
      break;
  }
  return best;
}

bool linear_at_least(LinearSystem *system, const Form *form, Exact bound) {
  Form zero = form_constant(0);
  return plain_extreme(form, false) >= bound || linear_holds(system, &zero, bound, form);
}

bool linear_at_most(LinearSystem *system, const Form *form, Exact bound) {
  Form zero = form_constant(0);
  return plain_extreme(form, true) <= bound || linear_holds(system, form, -bound, &zero);
}

bool exact_from_int(Int value, Sign sign, Exact *result) {
  uint64_t word = int_low_word(value, sign);
  bool negative = sign == SIGNED && int_is_negative(value);
  *result = negative ? (Exact)(int64_t)word : (Exact)word;
  return int_needed_bits(value, negative ? SIGNED : UNSIGNED) <= INT_WORD_BITS;
}

Int exact_to_int(Arena *arena, Exact value, uint32_t width) {
  Int low = int_from(arena, width, (uint64_t)value);
  if (width <= INT_WORD_BITS)
    return low;
  Int high = int_from_signed(arena, width, (int64_t)(value >> INT_WORD_BITS));
  return int_or(arena, low, int_shift_left(arena, high, INT_WORD_BITS));
}
