#include "sets/sets.h"

#include <isl/ilp.h>
#include <isl/options.h>

isl_ctx *sets_open(void) {
  isl_ctx *context = isl_ctx_alloc();
  if (context)
    isl_options_set_on_error(context, ISL_ON_ERROR_CONTINUE);
  return context;
}

/* A `long`, which isl takes, may have 32 bits. */
isl_val *sets_integer(isl_ctx *context, int64_t value) {
  uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
  isl_val *result = isl_val_int_from_chunks(context, 1, sizeof magnitude, &magnitude);
  return value < 0 ? isl_val_neg(result) : result;
}

isl_pw_aff *sets_variable(isl_ctx *context, const char *name) {
  isl_id *id = isl_id_alloc(context, name, NULL);
  isl_space *space = isl_space_add_param_id(isl_space_unit(context), isl_id_copy(id));
  return isl_pw_aff_from_aff(isl_aff_param_on_domain_space_id(space, id));
}

isl_pw_aff *sets_constant(isl_ctx *context, const char *digits) {
  isl_val *value = isl_val_read_from_str(context, digits);
  return isl_pw_aff_from_aff(isl_aff_val_on_domain_space(isl_space_unit(context), value));
}

isl_val *sets_constant_value(isl_pw_aff *form) {
  if (!form)
    return NULL;
  isl_ctx *context = isl_pw_aff_get_ctx(form);
  if (isl_pw_aff_isa_aff(form) != isl_bool_true || isl_pw_aff_is_cst(form) != isl_bool_true) {
    isl_pw_aff_free(form);
    return isl_val_nan(context);
  }
  isl_aff *only = isl_pw_aff_as_aff(form);
  isl_val *value = isl_aff_get_constant_val(only);
  isl_aff_free(only);
  return value;
}

isl_pw_aff *sets_floor_divide(isl_pw_aff *form, isl_pw_aff *by) {
  return isl_pw_aff_floor(isl_pw_aff_scale_down_val(form, sets_constant_value(by)));
}

isl_pw_aff *sets_modulo(isl_pw_aff *form, isl_pw_aff *by) {
  return isl_pw_aff_mod_val(form, sets_constant_value(by));
}

isl_pw_aff *sets_select(isl_set *set, isl_pw_aff *inside, isl_pw_aff *outside) {
  inside = isl_pw_aff_intersect_params(inside, isl_set_copy(set));
  outside = isl_pw_aff_intersect_params(outside, isl_set_complement(set));
  return isl_pw_aff_union_add(inside, outside);
}

isl_set *sets_hull(isl_set *set) {
  return isl_set_from_basic_set(isl_set_simple_hull(set));
}

isl_set *sets_without(isl_set *set, const char *name) {
  int position = set ? isl_set_find_dim_by_name(set, isl_dim_param, name) : -1;
  return position < 0 ? set : isl_set_project_out(set, isl_dim_param, position, 1);
}

isl_set *sets_compare(isl_pw_aff *left, isl_pw_aff *right, SetsPlainTest *plain,
                      SetsPiecewiseTest *piecewise) {
  if (isl_pw_aff_isa_aff(left) != isl_bool_true || isl_pw_aff_isa_aff(right) != isl_bool_true)
    return piecewise(left, right);
  isl_aff *a = isl_pw_aff_as_aff(left), *b = isl_pw_aff_as_aff(right);
  a = isl_aff_align_params(a, isl_aff_get_domain_space(b));
  b = isl_aff_align_params(b, isl_aff_get_domain_space(a));
  return plain(a, b);
}

/* The variables of the first set keep their places, and so its known points stay valid. */
static void align(isl_set **first, isl_set **second) {
  isl_space *own = isl_set_get_space(*first);
  isl_space *both = isl_space_align_params(isl_set_get_space(*second), own);
  *first = isl_set_align_params(*first, isl_space_copy(both));
  *second = isl_set_align_params(*second, both);
}

static isl_basic_set *only_part(isl_set *set) {
  isl_basic_set_list *parts = isl_set_get_basic_set_list(set);
  isl_basic_set *part = isl_basic_set_list_get_at(parts, 0);
  isl_basic_set_list_free(parts);
  isl_set_free(set);
  return part;
}

/* isl_set_intersect seeks a point in each conjunction that it makes. That keeps unions small, and
 * is wasted on a single conjunction. */
isl_set *sets_intersect(isl_set *first, isl_set *second) {
  align(&first, &second);
  if (isl_set_n_basic_set(first) != 1 || isl_set_n_basic_set(second) != 1)
    return isl_set_intersect(first, second);
  return isl_set_from_basic_set(isl_basic_set_intersect(only_part(first), only_part(second)));
}

isl_set *sets_with_variable(isl_set *set, const char *name) {
  if (!set || isl_set_find_dim_by_name(set, isl_dim_param, name) >= 0)
    return set;
  int position = isl_set_dim(set, isl_dim_param);
  return isl_set_set_dim_name(isl_set_add_dims(set, isl_dim_param, 1), isl_dim_param, position,
                              name);
}

isl_mat *sets_add_bound(isl_mat *bounds, int row, int position, isl_val *bound, bool is_upper) {
  bounds = isl_mat_set_element_si(bounds, row, position + 1, is_upper ? -1 : 1);
  return isl_mat_set_element_val(bounds, row, 0, is_upper ? bound : isl_val_neg(bound));
}

isl_set *sets_within_bounds(isl_set *set, isl_mat *bounds) {
  if (!set || !bounds) {
    isl_mat_free(bounds);
    return isl_set_free(set);
  }
  isl_mat *equations = isl_mat_alloc(isl_set_get_ctx(set), 0, isl_mat_cols(bounds));
  isl_basic_set *box =
      isl_basic_set_from_constraint_matrices(isl_set_get_space(set), equations, bounds, isl_dim_cst,
                                             isl_dim_param, isl_dim_set, isl_dim_div);
  return sets_intersect(set, isl_set_from_basic_set(box));
}

/* The set of the values of one variable, with the others as its parameters. */
static isl_set *values_of(isl_set *set, const char *name) {
  int position = set ? isl_set_find_dim_by_name(set, isl_dim_param, name) : -1;
  set = isl_set_from_params(set);
  if (position < 0)
    return isl_set_add_dims(set, isl_dim_set, 1);
  return isl_set_move_dims(set, isl_dim_set, 0, isl_dim_param, position, 1);
}

/* Each conjunction is asked by itself, so that an empty one has no say. */
isl_val *sets_extreme_value(isl_set *set, const char *name, bool greatest) {
  set = values_of(set, name);
  isl_basic_set_list *parts = isl_set_get_basic_set_list(set);
  isl_val *best = parts ? isl_val_nan(isl_set_get_ctx(set)) : NULL;
  isl_set_free(set);
  for (int index = 0; best && index < isl_basic_set_list_size(parts); index++) {
    isl_set *part = isl_set_from_basic_set(isl_basic_set_list_get_at(parts, index));
    isl_val *value = (greatest ? isl_set_dim_max_val : isl_set_dim_min_val)(part, 0);
    if (isl_val_is_nan(value) == isl_bool_true) {
      isl_val_free(value);
    } else if (isl_val_is_nan(best) == isl_bool_true) {
      isl_val_free(best);
      best = value;
    } else {
      best = (greatest ? isl_val_max : isl_val_min)(best, value);
    }
  }
  isl_basic_set_list_free(parts);
  return best;
}

isl_point *sets_sample(isl_set *set) {
  isl_size count = isl_set_dim(set, isl_dim_param);
  set = isl_set_from_params(set);
  return isl_set_sample_point(isl_set_move_dims(set, isl_dim_set, 0, isl_dim_param, 0, count));
}

isl_basic_set_list *sets_pieces(isl_set *set) {
  set = isl_set_compute_divs(set);
  isl_basic_set_list *pieces = isl_set_get_basic_set_list(set);
  isl_set_free(set);
  return pieces;
}
