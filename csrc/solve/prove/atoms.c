/* The atoms of linear forms, each with the inequalities that its meaning implies. */
#include "solve/prove/linearize.h"

void remember_form(Knowledge *knowledge, Map *map, const void *key, const Form *form) {
  Arena *arena = &knowledge->store.ctx->scratch;
  map_put(arena, map, key, arena_copy(arena, form, sizeof *form));
}

/* The ends of a type; of one too wide for an Exact, ends that lie within it. */
Exact type_end(uint32_t width, Sign sign, bool high) {
  Exact span = (Exact)1 << (width < WIDEST_EXACT_TYPE ? width : WIDEST_EXACT_TYPE);
  Exact low = sign == SIGNED ? -span / 2 : 0;
  return high ? low + span - 1 : low;
}

bool knowledge_fits(Knowledge *knowledge, const Form *form, uint32_t width, Sign sign) {
  return linear_at_least(&knowledge->system, form, type_end(width, sign, false)) &&
         linear_at_most(&knowledge->system, form, type_end(width, sign, true));
}

static Exact range_end(Knowledge *knowledge, Range range, Sign sign, bool high) {
  Arena *arena = &knowledge->store.ctx->scratch;
  Exact end = 0;
  if (exact_from_int((high ? range_max : range_min)(arena, range, sign), sign, &end))
    return end;
  if (range.low.width <= WIDEST_EXACT_TYPE || (sign == UNSIGNED && !high))
    return type_end(range.low.width, sign, high);
  return high ? EXACT_INFINITY : -EXACT_INFINITY;
}

void assert_within(Knowledge *knowledge, const Form *form, Range range, Sign sign) {
  linear_confine(&knowledge->system, form, range_end(knowledge, range, sign, false),
                 range_end(knowledge, range, sign, true));
}

/* A multiple of m is m times an atom, so that inequalities between multiples round. */
static Form new_atom(Knowledge *knowledge, const Expr *e, Sign sign) {
  const Bounds *bounds = knowledge_bounds(knowledge, e);
  uint64_t multiple = int_clamped(bounds->multiple, INT32_MAX);
  if (!multiple || multiple == INT32_MAX)
    multiple = 1;
  if (sign == SIGNED && range_end(knowledge, bounds->range[SIGNED], SIGNED, false) < 0)
    multiple &= -multiple;
  Atom *atom = atom_new(&knowledge->system, -EXACT_INFINITY, EXACT_INFINITY);
  Form form = form_of_atom(atom, (int64_t)multiple);
  assert_within(knowledge, &form, bounds->range[sign], sign);
  remember_form(knowledge, &knowledge->atoms, reading_key(e->canonical, sign), &form);
  if (e->count)
    list_push(knowledge->store.ctx, &knowledge->opaque[sign], e);
  return form;
}

/* A loop's count may hold the iteration of another loop, and so on. */
static bool may_open_loop(const Knowledge *knowledge) {
  return !AT_SHARE(knowledge->store.ctx, max_search_depth, 8, knowledge->open_loops);
}

static void read_counters(Knowledge *knowledge, const Loop *loop, const Form *reach);

/* The number of the loop's current iteration. It is at most the count. */
Form read_iteration(Knowledge *knowledge, const Loop *loop) {
  const Form *known = map_get(&knowledge->atoms, loop);
  if (known)
    return *known;
  Form iteration = form_of_atom(atom_new(&knowledge->system, 0, EXACT_INFINITY), 1);
  remember_form(knowledge, &knowledge->atoms, loop, &iteration);
  Form reach = iteration;
  reach.constant = knowledge->hypothesis.rec && knowledge->hypothesis.rec->loop == loop;
  const Expr *bounds[] = {loop->constant_max, loop->symbolic_max};
  for (size_t i = 0; i < COUNT_OF(bounds); i++) {
    if (!bounds[i] || (bounds[i]->count && !may_open_loop(knowledge)))
      continue;
    knowledge->open_loops++;
    Form bound = read_skippable(knowledge, bounds[i], UNSIGNED);
    knowledge->open_loops--;
    linear_assert(&knowledge->system, &reach, 0, &bound);
  }
  if (loop->facts && may_open_loop(knowledge)) {
    knowledge->open_loops++;
    read_counters(knowledge, loop, &reach);
    knowledge->open_loops--;
  }
  return iteration;
}

/* A counter that never wraps bounds the iterations, and so keeps its neighbours from wrapping. */
static void read_counters(Knowledge *knowledge, const Loop *loop, const Form *reach) {
  Context *ctx = knowledge->store.ctx;
  for (uint32_t i = 0; i < loop->facts->counters.count; i++) {
    const Expr *counter = loop->facts->counters.items[i];
    for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
      Exact step = 0;
      if (!(counter->flags & flag_of(sign)) || !expr_is_constant(counter->operands[1]) ||
          !exact_from_int(counter->operands[1]->value, sign, &step))
        continue;
      Form value = read_skippable(knowledge, counter->operands[0], sign);
      if (form_add(&value, reach, step))
        assert_within(knowledge, &value, range_full(&ctx->scratch, counter->type.width), sign);
    }
  }
}

/* Reading makes facts of flags and ranges. Where the operand is skipped, a conditional flag may be
 * false, and so may any flag or range above a division by zero. */
Form read_skippable(Knowledge *knowledge, const Expr *operand, Sign sign) {
  return knowledge_read(knowledge, knowledge_admit(knowledge, operand), sign);
}

static bool is_choice(const Expr *e) {
  return kind_is_extremum(e->kind) || e->kind == EXPR_UMIN_SEQ || e->kind == EXPR_SELECT;
}

/* An extremum or a select is one of its operands, and an extremum is bounded by all. */
static Form read_choice(Knowledge *knowledge, const Expr *e, Sign sign) {
  Arena *arena = &knowledge->store.ctx->scratch;
  uint32_t first = e->kind == EXPR_SELECT;
  Form *operands = arena_allocate(arena, e->count * sizeof *operands);
  for (uint32_t i = first; i < e->count; i++)
    operands[i] = (i && !kind_is_extremum(e->kind) ? read_skippable : knowledge_read)(
        knowledge, e->operands[i], sign);
  Form form = new_atom(knowledge, e, sign);
  LinearTerm term = form.terms[0];
  for (uint32_t i = first; i < e->count; i++) {
    if (term.coefficient == 1)
      VECTOR_PUSH(arena, &term.atom->alternatives, operands[i]);
    if (first || kind_sign(e->kind) != sign)
      continue;
    bool max = kind_is_max(e->kind);
    linear_assert(&knowledge->system, max ? &operands[i] : &form, 0, max ? &form : &operands[i]);
  }
  return form;
}

/* d * q <= x < d * q + d, and q <= x. A divisor that may be zero leaves the quotient free. */
static Form read_quotient(Knowledge *knowledge, const Expr *e) {
  LinearSystem *system = &knowledge->system;
  Form dividend = knowledge_read(knowledge, e->operands[0], UNSIGNED);
  Form divisor = knowledge_read(knowledge, e->operands[1], UNSIGNED);
  Form quotient = new_atom(knowledge, e, UNSIGNED);
  Form product;
  bool multiplies = linear_at_least(system, &divisor, 1) &&
                    read_product(knowledge, &divisor, &quotient, &product);
  if (divisor.count || !multiplies)
    linear_assert(system, &quotient, 0, &dividend);
  if (!multiplies)
    return quotient;
  linear_assert(system, &product, 0, &dividend);
  if (form_add(&product, &divisor, 1))
    linear_assert(system, &dividend, 1, &product);
  return quotient;
}

/* A signed remainder is smaller than its divisor, and is not negative unless its dividend is. */
static Form read_signed_remainder(Knowledge *knowledge, const Expr *e, SignedDivision division) {
  LinearSystem *system = &knowledge->system;
  Form dividend = knowledge_read(knowledge, division.dividend, SIGNED);
  Form divisor = knowledge_read(knowledge, division.divisor, SIGNED);
  Form remainder = new_atom(knowledge, e, SIGNED);
  Form zero = form_constant(0);
  Form sum = remainder;
  if (linear_at_least(system, &divisor, 1) && form_add(&sum, &divisor, 1)) {
    linear_assert(system, &remainder, 1, &divisor);
    linear_assert(system, &zero, 1, &sum);
  }
  if (linear_at_least(system, &dividend, 0)) {
    linear_assert(system, &zero, 0, &remainder);
    linear_assert(system, &remainder, 0, &dividend);
  }
  return remainder;
}

static Form read_signed_quotient(Knowledge *knowledge, const Expr *e, SignedDivision division) {
  Form dividend = knowledge_read(knowledge, division.dividend, SIGNED);
  Form quotient = new_atom(knowledge, e, SIGNED);
  bound_signed_quotient(knowledge, division, &dividend, &quotient);
  return quotient;
}

/* x % y is at most x, and below y. */
static void bound_remainder(Knowledge *knowledge, const Expr *e, const Form *form) {
  Division division;
  if (e->kind != EXPR_ADD || !expr_match_remainder(knowledge->store.ctx, e, &division))
    return;
  Form dividend = knowledge_read(knowledge, division.dividend, UNSIGNED);
  Form divisor = knowledge_read(knowledge, division.divisor, UNSIGNED);
  linear_assert(&knowledge->system, form, 0, &dividend);
  if (linear_at_least(&knowledge->system, &divisor, 1))
    linear_assert(&knowledge->system, form, 1, &divisor);
}

Form read_as_atom(Knowledge *knowledge, const Expr *e, Sign sign) {
  const Form *known = map_get(&knowledge->atoms, reading_key(e->canonical, sign));
  if (known)
    return *known;
  if (reading_is_spent(knowledge))
    return new_atom(knowledge, e, sign);
  SignedDivision division =
      sign == SIGNED ? expr_match_signed(knowledge->store.ctx, e) : (SignedDivision){0};
  if (division.op && division.op != SIGNED_REMAINDER && expr_is_nonzero_constant(division.divisor))
    return read_signed_quotient(knowledge, e, division);
  if (division.op == SIGNED_REMAINDER)
    return read_signed_remainder(knowledge, e, division);
  if (is_choice(e) && e->count <= MOST_TERMS)
    return read_choice(knowledge, e, sign);
  if (e->kind == EXPR_UDIV && sign == UNSIGNED)
    return read_quotient(knowledge, e);
  Form form = new_atom(knowledge, e, sign);
  if (sign == UNSIGNED)
    bound_remainder(knowledge, e, &form);
  return form;
}
