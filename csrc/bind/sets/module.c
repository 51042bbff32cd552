/* The entry of `scev.isl`, and the methods of its sets and forms. */
#include "bind/sets/objects.h"
#include "bind/sets/rows.h"
#include "sets/common.h"

/* A method that calls a function of isl on copies of its arguments. */
#define UNARY(name, result, function, type)                                                        \
  static int name(lua_State *lua) {                                                                \
    isl_##type *a = bind_check_##type(lua, 1);                                                     \
    HOLD(lua, result, function(isl_##type##_copy(a)));                                             \
    return 1;                                                                                      \
  }

#define BINARY(name, result, function, first, second)                                              \
  static int name(lua_State *lua) {                                                                \
    isl_##first *a = bind_check_##first(lua, 1);                                                   \
    isl_##second *b = bind_check_##second(lua, 2);                                                 \
    HOLD(lua, result, function(isl_##first##_copy(a), isl_##second##_copy(b)));                    \
    return 1;                                                                                      \
  }

#define COMPARISON(test)                                                                           \
  static int form_##test(lua_State *lua) {                                                         \
    isl_pw_aff *a = bind_check_pw_aff(lua, 1), *b = bind_check_pw_aff(lua, 2);                     \
    HOLD(lua, set,                                                                                 \
         sets_compare(isl_pw_aff_copy(a), isl_pw_aff_copy(b), isl_aff_##test##_set,                \
                      isl_pw_aff_##test##_set));                                                   \
    return 1;                                                                                      \
  }

#define TO_TEXT(type)                                                                              \
  static int type##_text(lua_State *lua) {                                                         \
    isl_##type *self = bind_check_##type(lua, 1);                                                  \
    Holder *text = bind_sets_push_holder(lua, TYPE_TEXT);                                          \
    bind_sets_fill(lua, text, isl_##type##_to_str(self));                                          \
    bind_sets_unwrap(lua);                                                                         \
    return 1;                                                                                      \
  }

static bool truth(lua_State *lua, isl_bool answer) {
  bind_sets_finish(lua);
  if (answer == isl_bool_error)
    luaL_error(lua, "isl: an operand is not valid");
  return answer == isl_bool_true;
}

/* clang-format off */
TO_TEXT(set)
UNARY(set_complement, set, isl_set_complement, set)
UNARY(set_coalesce, set, isl_set_coalesce, set)
UNARY(set_hull, set, sets_hull, set)
UNARY(set_without_floors, set, isl_set_remove_divs, set)
BINARY(set_intersect, set, sets_intersect, set, set)
BINARY(set_union, set, isl_set_union, set, set)
BINARY(set_subtract, set, isl_set_subtract, set, set)
BINARY(set_gist, set, isl_set_gist_params, set, set)

TO_TEXT(pw_aff)
UNARY(form_negate, pw_aff, isl_pw_aff_neg, pw_aff)
UNARY(form_coalesce, pw_aff, isl_pw_aff_coalesce, pw_aff)
BINARY(form_add, pw_aff, isl_pw_aff_add, pw_aff, pw_aff)
BINARY(form_subtract, pw_aff, isl_pw_aff_sub, pw_aff, pw_aff)
BINARY(form_multiply, pw_aff, isl_pw_aff_mul, pw_aff, pw_aff)
BINARY(form_divide, pw_aff, sets_floor_divide, pw_aff, pw_aff)
BINARY(form_modulo, pw_aff, sets_modulo, pw_aff, pw_aff)
BINARY(form_min, pw_aff, isl_pw_aff_min, pw_aff, pw_aff)
BINARY(form_max, pw_aff, isl_pw_aff_max, pw_aff, pw_aff)
COMPARISON(eq)
COMPARISON(ne)
COMPARISON(lt)
COMPARISON(le)
COMPARISON(gt)
COMPARISON(ge)
/* clang-format on */

static int set_variables(lua_State *lua) {
  isl_set *set = bind_check_set(lua, 1);
  lua_newtable(lua);
  for (int position = 0; position < isl_set_dim(set, isl_dim_param); position++) {
    bind_sets_begin(lua);
    if (truth(lua, isl_set_involves_dims(set, isl_dim_param, position, 1))) {
      lua_pushstring(lua, isl_set_get_dim_name(set, isl_dim_param, position));
      lua_seti(lua, -2, luaL_len(lua, -2) + 1);
    }
  }
  return 1;
}

/* The argument maps old names to new ones, which the set must lack. */
static int set_rename(lua_State *lua) {
  isl_set *set = bind_check_set(lua, 1);
  luaL_checktype(lua, 2, LUA_TTABLE);
  HOLD(lua, set, isl_set_copy(set));
  Holder *result = lua_touserdata(lua, -1);
  for (int position = 0; position < isl_set_dim(set, isl_dim_param); position++) {
    lua_getfield(lua, 2, isl_set_get_dim_name(set, isl_dim_param, position));
    const char *name = lua_tostring(lua, -1);
    if (name) {
      isl_id *id = isl_id_alloc(bind_sets_begin(lua), name, NULL);
      bind_sets_fill(lua, result, isl_set_set_dim_id(result->object, isl_dim_param, position, id));
    }
    lua_pop(lua, 1);
  }
  return 1;
}

static int set_is_empty(lua_State *lua) {
  isl_set *set = bind_check_set(lua, 1);
  bind_sets_begin(lua);
  lua_pushboolean(lua, truth(lua, isl_set_is_empty(set)));
  return 1;
}

static int set_is_subset(lua_State *lua) {
  isl_set *set = bind_check_set(lua, 1), *other = bind_check_set(lua, 2);
  bind_sets_begin(lua);
  lua_pushboolean(lua, truth(lua, isl_set_is_subset(set, other)));
  return 1;
}

static int set_cases(lua_State *lua) {
  lua_pushinteger(lua, isl_set_n_basic_set(bind_check_set(lua, 1)));
  return 1;
}

static int set_select(lua_State *lua) {
  isl_set *set = bind_check_set(lua, 1);
  isl_pw_aff *inside = bind_check_pw_aff(lua, 2), *outside = bind_check_pw_aff(lua, 3);
  HOLD(lua, pw_aff,
       sets_select(isl_set_copy(set), isl_pw_aff_copy(inside), isl_pw_aff_copy(outside)));
  return 1;
}

static int set_without(lua_State *lua) {
  isl_set *set = bind_check_set(lua, 1);
  luaL_checktype(lua, 2, LUA_TTABLE);
  HOLD(lua, set, isl_set_copy(set));
  Holder *result = lua_touserdata(lua, -1);
  for (lua_Integer index = 1; lua_geti(lua, 2, index) != LUA_TNIL; index++) {
    const char *name = luaL_checkstring(lua, -1);
    bind_sets_fill(lua, result, sets_without(result->object, name));
    lua_pop(lua, 1);
  }
  lua_pop(lua, 1);
  return 1;
}

/* It raises no error, since the argument has been checked. */
static isl_val *bound_at(lua_State *lua, int index, isl_ctx *context) {
  return lua_isinteger(lua, index) ? sets_integer(context, lua_tointeger(lua, index))
                                   : isl_val_read_from_str(context, lua_tostring(lua, index));
}

/* The bounds among the arguments of `between`, for a set that has all their variables. */
static isl_mat *bounds_of(lua_State *lua, int count, isl_set *set) {
  isl_ctx *context = isl_set_get_ctx(set);
  int height = 0;
  for (int index = 3; index <= count; index++)
    height += index % 3 != 2 && lua_toboolean(lua, index);
  isl_mat *bounds = isl_mat_alloc(context, 0, isl_set_dim(set, isl_dim_param) + 1);
  bounds = isl_mat_add_zero_rows(bounds, height);
  for (int index = 2, row = 0; index <= count; index += 3) {
    int position = isl_set_find_dim_by_name(set, isl_dim_param, lua_tostring(lua, index));
    for (int side = 1; side <= 2; side++)
      if (lua_toboolean(lua, index + side))
        bounds = sets_add_bound(bounds, row++, position, bound_at(lua, index + side, context),
                                side == 2);
  }
  return bounds;
}

/* The arguments are names, each followed by two bounds. */
static int set_between(lua_State *lua) {
  isl_set *set = bind_check_set(lua, 1);
  int count = lua_gettop(lua);
  luaL_argcheck(lua, count % 3 == 1, count, "two bounds expected for each name");
  for (int index = 2; index <= count; index++)
    if (index % 3 == 2 || (lua_toboolean(lua, index) && !lua_isinteger(lua, index)))
      luaL_checktype(lua, index, LUA_TSTRING);
  Holder *result = bind_sets_push_holder(lua, TYPE_set);
  set = isl_set_copy(set);
  for (int index = 2; index <= count; index += 3)
    set = sets_with_variable(set, lua_tostring(lua, index));
  bind_sets_fill(lua, result, set ? sets_within_bounds(set, bounds_of(lua, count, set)) : NULL);
  return 1;
}

/* The arguments are how many conjunctions are wanted, and the other factors. */
static int set_nonempty_parts(lua_State *lua) {
  isl_set *set = bind_check_set(lua, 1);
  int most = (int)luaL_optinteger(lua, 2, INT32_MAX), count = lua_gettop(lua);
  for (int index = 3; index <= count; index++)
    bind_check_set(lua, index);
  Holder *result = bind_sets_push_holder(lua, TYPE_set);
  isl_set_list *factors = isl_set_list_from_set(isl_set_copy(set));
  for (int index = 3; index <= count; index++)
    factors = isl_set_list_add(factors, isl_set_copy(bind_check_set(lua, index)));
  bool is_cut;
  bind_sets_fill(lua, result, sets_common_parts(factors, most, &is_cut));
  if (is_cut) {
    lua_pushliteral(lua, SETS_LIMIT);
    lua_error(lua);
  }
  return 1;
}

static int push_extreme_value(lua_State *lua, bool greatest) {
  isl_set *set = bind_check_set(lua, 1);
  const char *name = luaL_checkstring(lua, 2);
  HOLD(lua, val, sets_extreme_value(isl_set_copy(set), name, greatest));
  bind_sets_unwrap(lua);
  return 1;
}

static int set_lowest(lua_State *lua) {
  return push_extreme_value(lua, false);
}

static int set_highest(lua_State *lua) {
  return push_extreme_value(lua, true);
}

static int set_sample(lua_State *lua) {
  isl_set *set = bind_check_set(lua, 1);
  isl_point *point = HOLD(lua, point, sets_sample(isl_set_copy(set)));
  if (truth(lua, isl_point_is_void(point)))
    return 0;
  lua_newtable(lua);
  for (int position = 0; position < isl_set_dim(set, isl_dim_param); position++) {
    HOLD(lua, val, isl_point_get_coordinate_val(point, isl_dim_set, position));
    bind_sets_unwrap(lua);
    lua_setfield(lua, -2, isl_set_get_dim_name(set, isl_dim_param, position));
  }
  return 1;
}

static int form_value(lua_State *lua) {
  isl_pw_aff *form = bind_check_pw_aff(lua, 1);
  HOLD(lua, val, sets_constant_value(isl_pw_aff_copy(form)));
  bind_sets_unwrap(lua);
  return 1;
}

static int variable(lua_State *lua) {
  const char *name = luaL_checkstring(lua, 1);
  isl_ctx *context = bind_sets(lua)->context;
  HOLD(lua, pw_aff, sets_variable(context, name));
  return 1;
}

/* The arguments are a constant, then each name and its coefficient. */
static int linear(lua_State *lua) {
  int count = lua_gettop(lua);
  for (int index = 1; index <= count; index++)
    index % 2 ? (void)luaL_checkinteger(lua, index) : (void)luaL_checkstring(lua, index);
  Holder *result = bind_sets_push_holder(lua, TYPE_pw_aff);
  isl_ctx *context = bind_sets(lua)->context;
  isl_space *space = isl_space_params_alloc(context, count / 2);
  for (int index = 2; index < count; index += 2)
    space = isl_space_set_dim_name(space, isl_dim_param, index / 2 - 1, lua_tostring(lua, index));
  isl_aff *sum = isl_aff_val_on_domain_space(space, sets_integer(context, lua_tointeger(lua, 1)));
  for (int index = 2; index < count; index += 2) {
    isl_val *coefficient = sets_integer(context, lua_tointeger(lua, index + 1));
    sum = isl_aff_set_coefficient_val(sum, isl_dim_param, index / 2 - 1, coefficient);
  }
  bind_sets_fill(lua, result, isl_pw_aff_from_aff(sum));
  return 1;
}

static int parse(lua_State *lua) {
  const char *text = luaL_checkstring(lua, 1);
  isl_ctx *context = bind_sets(lua)->context;
  HOLD(lua, set, isl_set_params(isl_set_read_from_str(context, text)));
  return 1;
}

static int exchange_quota(lua_State *lua) {
  Sets *sets = bind_sets(lua);
  lua_Integer quota = luaL_checkinteger(lua, 1);
  lua_pushinteger(lua, (lua_Integer)sets->quota);
  sets->quota = (unsigned long)quota;
  return 1;
}

static const luaL_Reg SET_METHODS[] = {{"__band", set_intersect},
                                       {"__bor", set_union},
                                       {"__sub", set_subtract},
                                       {"__bnot", set_complement},
                                       {"__tostring", set_text},
                                       {"coalesce", set_coalesce},
                                       {"hull", set_hull},
                                       {"gist", set_gist},
                                       {"is_empty", set_is_empty},
                                       {"cases", set_cases},
                                       {"is_subset", set_is_subset},
                                       {"select", set_select},
                                       {"without", set_without},
                                       {"rename", set_rename},
                                       {"variables", set_variables},
                                       {"sample", set_sample},
                                       {"without_floors", set_without_floors},
                                       {"between", set_between},
                                       {"pieces", bind_set_pieces},
                                       {"nonempty_parts", set_nonempty_parts},
                                       {"lowest", set_lowest},
                                       {"highest", set_highest},
                                       {NULL, NULL}};

static const luaL_Reg FORM_METHODS[] = {{"__add", form_add},
                                        {"__sub", form_subtract},
                                        {"__mul", form_multiply},
                                        {"__idiv", form_divide},
                                        {"__mod", form_modulo},
                                        {"__unm", form_negate},
                                        {"__tostring", pw_aff_text},
                                        {"min", form_min},
                                        {"max", form_max},
                                        {"eq", form_eq},
                                        {"ne", form_ne},
                                        {"lt", form_lt},
                                        {"le", form_le},
                                        {"gt", form_gt},
                                        {"ge", form_ge},
                                        {"coalesce", form_coalesce},
                                        {"value", form_value},
                                        {NULL, NULL}};

__attribute__((visibility("default"))) int luaopen_scev_isl(lua_State *lua) {
  static const luaL_Reg FUNCTIONS[] = {{"variable", variable},
                                       {"parse", parse},
                                       {"satisfiable", bind_rows_satisfiable},
                                       {"project", bind_rows_project},
                                       {"linear", linear},
                                       {"exchange_quota", exchange_quota},
                                       {NULL, NULL}};
  luaL_checkversion(lua);
  lua_newtable(lua);
  bind_sets_open(lua, SET_METHODS, FORM_METHODS);
  luaL_setfuncs(lua, FUNCTIONS, 1);
  return 1;
}
