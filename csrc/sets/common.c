#include "sets/common.h"

enum { MOST_STEPS = 2048 };

typedef struct Search {
  isl_set_list *factors;
  isl_space *space; /* with the variables of all factors */
  isl_set *found;   /* null after a failure */
  int wanted, steps;
} Search;

static bool goes_on(const Search *search) {
  return search->found && search->wanted > 0 && search->steps <= MOST_STEPS;
}

/* A factor is aligned when the search first reaches it. */
static isl_basic_set_list *parts_of(Search *search, int depth) {
  isl_set *factor = isl_set_list_get_at(search->factors, depth);
  factor = isl_set_align_params(factor, isl_space_copy(search->space));
  isl_basic_set_list *parts = isl_set_get_basic_set_list(factor);
  search->factors = isl_set_list_set_set(search->factors, depth, factor);
  return parts;
}

static bool has_point(Search *search, isl_basic_set *part) {
  isl_bool is_empty = isl_basic_set_is_empty(part);
  if (is_empty == isl_bool_error)
    search->found = isl_set_free(search->found);
  else
    isl_ctx_reset_operations(isl_basic_set_get_ctx(part));
  return is_empty == isl_bool_false;
}

/* A union removes the redundant constraints of its operands, which one conjunction can do without.
 */
static void keep(Search *search, isl_basic_set *part) {
  isl_set *set = isl_set_from_basic_set(isl_basic_set_copy(part));
  if (isl_set_n_basic_set(search->found) == 0)
    isl_set_free(search->found);
  else
    set = isl_set_union(search->found, set);
  search->found = set;
  search->wanted--;
}

/* `chosen` is the product of one conjunction of each factor before the depth, and null at 0. It is
 * tested only where that may save the search among several conjunctions. */
static void extend(Search *search, isl_basic_set *chosen, int depth) {
  search->steps++;
  if (depth == isl_set_list_size(search->factors)) {
    if (has_point(search, chosen))
      keep(search, chosen);
    return;
  }
  isl_basic_set_list *parts = parts_of(search, depth);
  int count = isl_basic_set_list_size(parts);
  if (count < 0)
    search->found = isl_set_free(search->found);
  if (count > 1 && depth > 1 && !has_point(search, chosen))
    count = 0;
  for (int index = 0; index < count && goes_on(search); index++) {
    isl_basic_set *part = isl_basic_set_list_get_at(parts, index);
    part = chosen ? isl_basic_set_intersect(isl_basic_set_copy(chosen), part) : part;
    if (!part)
      search->found = isl_set_free(search->found);
    else if (isl_basic_set_plain_is_empty(part) != isl_bool_true)
      extend(search, part, depth + 1);
    isl_basic_set_free(part);
  }
  isl_basic_set_list_free(parts);
}

static isl_space *common_space(isl_set_list *factors) {
  isl_space *space = NULL;
  for (int index = 0; index < isl_set_list_size(factors); index++) {
    isl_set *factor = isl_set_list_get_at(factors, index);
    isl_space *own = isl_set_get_space(factor);
    isl_set_free(factor);
    space = index == 0 ? own : isl_space_align_params(own, space);
  }
  return space;
}

isl_set *sets_common_parts(isl_set_list *factors, int most, bool *is_cut) {
  Search search = {.factors = factors, .space = common_space(factors), .wanted = most};
  search.found = isl_set_empty(isl_space_copy(search.space));
  if (goes_on(&search))
    extend(&search, NULL, 0);
  *is_cut = search.wanted > 0 && search.steps > MOST_STEPS;
  isl_set_list_free(search.factors);
  isl_space_free(search.space);
  return search.found;
}
