/* Atoms for products and signed quotients, with the linear inequalities that they obey. */
#include "expr/signed.h"
#include "solve/prove/linearize.h"

/* value = factors[0] * factors[1], in the true integers. */
typedef struct Product {
  Form factors[2], value;
} Product;

/* dividend / divisor, rounded towards zero. */
typedef struct Quotient {
  Form dividend, multiple; /* the latter is the quotient times the divisor */
} Quotient;

/* What is known of these depends on signs and orders, so later guards may show more. */
typedef struct Nonlinear {
  VECTOR(Product) products;
  VECTOR(Quotient) quotients;
} Nonlinear;

static const char NONLINEAR_KEY;

static Nonlinear *nonlinear_of(Knowledge *knowledge) {
  Arena *arena = &knowledge->store.ctx->scratch;
  Nonlinear *all = (Nonlinear *)map_get(&knowledge->atoms, &NONLINEAR_KEY);
  if (!all) {
    all = ARENA_NEW(arena, Nonlinear);
    map_put(arena, &knowledge->atoms, &NONLINEAR_KEY, all);
  }
  return all;
}

static bool is_bound(Exact value) {
  return value > -EXACT_INFINITY && value < EXACT_INFINITY;
}

static Exact least_gap(Knowledge *knowledge, const Form *lesser, const Form *greater) {
  return linear_least(&knowledge->system, lesser, greater, -EXACT_INFINITY, EXACT_INFINITY);
}

/* Without a search, but for the sign. */
static void find_ends(Knowledge *knowledge, const Form *factor, Exact ends[2]) {
  LinearSystem *system = &knowledge->system;
  Form zero = form_constant(0);
  ends[0] = linear_least(system, &zero, factor, -EXACT_INFINITY, -EXACT_INFINITY);
  ends[1] = -linear_least(system, factor, &zero, -EXACT_INFINITY, -EXACT_INFINITY);
  if (ends[0] < 0 && linear_at_least(system, factor, 0))
    ends[0] = 0;
  else if (ends[0] < 0 && ends[1] > 0 && linear_at_most(system, factor, 0))
    ends[1] = 0;
}

static Exact times(Exact a, Exact b) {
  Form product = form_constant(0);
  Form factor = form_constant(a);
  if (!a || !b || (is_bound(a) && is_bound(b) && form_add(&product, &factor, b)))
    return product.constant;
  return (a < 0) == (b < 0) ? EXACT_INFINITY : -EXACT_INFINITY;
}

/* A product is extreme where its factors are. */
static void bound_by_factors(Knowledge *knowledge, const Product *product) {
  Exact ends[2][2];
  find_ends(knowledge, &product->factors[0], ends[0]);
  find_ends(knowledge, &product->factors[1], ends[1]);
  Exact low = EXACT_INFINITY;
  Exact high = -EXACT_INFINITY;
  for (int corner = 0; corner < 4; corner++) {
    Exact value = times(ends[0][corner / 2], ends[1][corner % 2]);
    low = value < low ? value : low;
    high = value > high ? value : high;
  }
  linear_confine(&knowledge->system, &product->value, low, high);
}

/* For m >= 0, a + g <= b gives a m + g m <= b m. */
static void order_products(Knowledge *knowledge, const Product *lesser, const Product *greater) {
  for (int i = 0; i < 2; i++) {
    for (int j = 0; j < 2; j++) {
      const Form *shared = &lesser->factors[i];
      if (!form_equal(shared, &greater->factors[j]) ||
          !linear_at_least(&knowledge->system, shared, 0))
        continue;
      Exact gap = least_gap(knowledge, &lesser->factors[!i], &greater->factors[!j]);
      Form reach = lesser->value;
      if (gap >= INT16_MIN && is_bound(gap) && form_add(&reach, shared, gap))
        linear_assert(&knowledge->system, &reach, 0, &greater->value);
    }
  }
}

static void relate_product(Knowledge *knowledge, const Nonlinear *all, uint32_t index, bool fresh) {
  const Product *product = &all->products.items[index];
  if (fresh || all->products.count > 1)
    bound_by_factors(knowledge, product);
  for (uint32_t i = 0; i < index; i++) {
    order_products(knowledge, &all->products.items[i], product);
    order_products(knowledge, product, &all->products.items[i]);
  }
}

bool read_product(Knowledge *knowledge, const Form *a, const Form *b, Form *value) {
  Context *ctx = knowledge->store.ctx;
  if (!a->count || !b->count) {
    *value = form_constant(0);
    return a->count ? form_add(value, a, b->constant) : form_add(value, b, a->constant);
  }
  Nonlinear *all = nonlinear_of(knowledge);
  for (uint32_t i = 0; i < all->products.count; i++) {
    const Product *known = &all->products.items[i];
    *value = known->value;
    for (int side = 0; side < 2; side++)
      if (form_equal(a, &known->factors[side]) && form_equal(b, &known->factors[!side]))
        return true;
  }
  if (AT_SHARE(ctx, max_cases, 8, all->products.count))
    return false;
  *value = form_of_atom(atom_new(&knowledge->system, -EXACT_INFINITY, EXACT_INFINITY), 1);
  VECTOR_PUSH(&ctx->scratch, &all->products, (Product){{*a, *b}, *value});
  relate_product(knowledge, all, all->products.count - 1, true);
  return true;
}

/* The multiple lies between zero and the dividend. */
static void bound_by_sign(Knowledge *knowledge, const Quotient *quotient) {
  LinearSystem *system = &knowledge->system;
  Form zero = form_constant(0);
  if (linear_at_least(system, &quotient->multiple, 1) ||
      linear_at_least(system, &quotient->dividend, 0)) {
    linear_assert(system, &quotient->multiple, 0, &quotient->dividend);
    linear_assert(system, &zero, 0, &quotient->multiple);
  } else if (linear_at_most(system, &quotient->multiple, -1) ||
             linear_at_most(system, &quotient->dividend, 0)) {
    linear_assert(system, &quotient->dividend, 0, &quotient->multiple);
    linear_assert(system, &quotient->multiple, 0, &zero);
  }
}

void bound_signed_quotient(Knowledge *knowledge, SignedDivision division, const Form *dividend,
                           const Form *form) {
  Quotient quotient = {*dividend, form_constant(0)};
  Exact divisor = 0;
  if (!exact_from_int(division.divisor->value, UNSIGNED, &divisor) ||
      !form_add(&quotient.multiple, form, divisor))
    return;
  bool rounds_down = division.op == SIGNED_SHIFT;
  linear_assert(&knowledge->system, dividend, 1 - divisor, &quotient.multiple);
  linear_assert(&knowledge->system, &quotient.multiple, rounds_down ? 0 : 1 - divisor, dividend);
  if (!rounds_down) {
    VECTOR_PUSH(&knowledge->store.ctx->scratch, &nonlinear_of(knowledge)->quotients, quotient);
    bound_by_sign(knowledge, &quotient);
  }
}

void revisit_nonlinear_atoms(Knowledge *knowledge) {
  const Nonlinear *all = map_get(&knowledge->atoms, &NONLINEAR_KEY);
  for (uint32_t i = 0; all && i < all->quotients.count; i++)
    bound_by_sign(knowledge, &all->quotients.items[i]);
  for (uint32_t i = 0; all && i < all->products.count; i++)
    relate_product(knowledge, all, i, false);
}
