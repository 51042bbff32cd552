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

static bool form_equal(const Form *a, const Form *b) {
  Form difference = *a;
  return form_add(&difference, b, -1) && !difference.count && !difference.constant;
}

static bool is_bound(Exact value) {
  return value > -EXACT_INFINITY && value < EXACT_INFINITY;
}

static Exact least_gap(Knowledge *knowledge, const Form *lesser, const Form *greater) {
  return linear_least(&knowledge->system, lesser, greater, -EXACT_INFINITY, EXACT_INFINITY);
}

/* With s and t each 1 or -1, and the bounds s a >= p and t b >= q: (s a - p) (t b - q) >= 0. */
static void bound_by_corner(Knowledge *knowledge, const Product *product, const int signs[2],
                            const Exact bounds[2]) {
  Form zero = form_constant(0);
  Form corner = form_constant(0);
  Form sum = form_constant(bounds[0]);
  if (is_bound(bounds[0]) && is_bound(bounds[1]) && form_add(&corner, &sum, bounds[1]) &&
      form_add(&corner, &product->value, (Exact)signs[0] * signs[1]) &&
      form_add(&corner, &product->factors[0], -signs[0] * bounds[1]) &&
      form_add(&corner, &product->factors[1], -signs[1] * bounds[0]))
    linear_assert(&knowledge->system, &zero, 0, &corner);
}

static void bound_by_factors(Knowledge *knowledge, const Product *product) {
  Form zero = form_constant(0);
  Exact ends[2][2];
  for (int i = 0; i < 2; i++) {
    ends[i][0] = least_gap(knowledge, &zero, &product->factors[i]);
    ends[i][1] = least_gap(knowledge, &product->factors[i], &zero);
  }
  for (int a = 0; a < 2; a++)
    for (int b = 0; b < 2; b++)
      bound_by_corner(knowledge, product, (int[]){1 - 2 * a, 1 - 2 * b},
                      (Exact[]){ends[0][a], ends[1][b]});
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

static void relate_product(Knowledge *knowledge, const Nonlinear *all, uint32_t index) {
  const Product *product = &all->products.items[index];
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
  relate_product(knowledge, all, all->products.count - 1);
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
    relate_product(knowledge, all, i);
}
