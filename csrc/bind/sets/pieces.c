/* Sets taken apart into tables of coefficients. `lua/scev/meta/isl.lua` has the shape. */
#include "bind/sets/objects.h"

/* isl gives rational coefficients, and a row has their numerators over one denominator. */
static void push_numerator(lua_State *lua, isl_aff *row, enum isl_dim_type type, int position) {
  Holder *holder = bind_sets_push_holder(lua, TYPE_val);
  isl_val *value = type == isl_dim_cst ? isl_aff_get_constant_val(row)
                                       : isl_aff_get_coefficient_val(row, type, position);
  bind_sets_fill(lua, holder, isl_val_mul(value, isl_aff_get_denominator_val(row)));
  bind_sets_unwrap(lua);
}

/* The table of terms is on top. A variable's key is its name, and a floor's is its number. */
static void add_terms(lua_State *lua, isl_aff *row, enum isl_dim_type type) {
  for (int position = 0; position < isl_aff_dim(row, type); position++) {
    push_numerator(lua, row, type, position);
    if (lua_isinteger(lua, -1) && lua_tointeger(lua, -1) == 0)
      lua_pop(lua, 1);
    else if (type == isl_dim_param)
      lua_setfield(lua, -2, isl_aff_get_dim_name(row, type, position));
    else
      lua_seti(lua, -2, position + 1);
  }
}

/* Replaces the holder of the row, which is on top, by a table. */
static void unwrap_row(lua_State *lua, isl_aff *row) {
  lua_newtable(lua);
  push_numerator(lua, row, isl_dim_cst, 0);
  lua_setfield(lua, -2, "constant");
  HOLD(lua, val, isl_aff_get_denominator_val(row));
  bind_sets_unwrap(lua);
  lua_setfield(lua, -2, "denominator");
  lua_newtable(lua);
  add_terms(lua, row, isl_dim_param);
  add_terms(lua, row, isl_dim_div);
  lua_setfield(lua, -2, "terms");
  lua_remove(lua, -2);
}

static void push_constraints(lua_State *lua, isl_basic_set *piece) {
  isl_constraint_list *list = HOLD(lua, constraint_list, isl_basic_set_get_constraint_list(piece));
  lua_newtable(lua);
  for (int index = 0; index < isl_constraint_list_size(list); index++) {
    isl_constraint *constraint = HOLD(lua, constraint, isl_constraint_list_get_at(list, index));
    unwrap_row(lua, HOLD(lua, aff, isl_constraint_get_aff(constraint)));
    lua_pushboolean(lua, isl_constraint_is_equality(constraint) == isl_bool_true);
    lua_setfield(lua, -2, "equality");
    lua_seti(lua, -3, index + 1);
    lua_pop(lua, 1);
  }
  lua_remove(lua, -2);
}

int bind_set_pieces(lua_State *lua) {
  isl_set *set = bind_check_set(lua, 1);
  isl_basic_set_list *pieces = HOLD(lua, basic_set_list, sets_pieces(isl_set_copy(set)));
  lua_newtable(lua);
  for (int index = 0; index < isl_basic_set_list_size(pieces); index++) {
    isl_basic_set *piece = HOLD(lua, basic_set, isl_basic_set_list_get_at(pieces, index));
    lua_newtable(lua);
    push_constraints(lua, piece);
    lua_setfield(lua, -2, "constraints");
    HOLD(lua, set, isl_set_from_basic_set(isl_basic_set_copy(piece)));
    lua_setfield(lua, -2, "set");
    lua_newtable(lua);
    for (int floor = 0; floor < isl_basic_set_dim(piece, isl_dim_div); floor++) {
      unwrap_row(lua, HOLD(lua, aff, isl_basic_set_get_div(piece, floor)));
      lua_seti(lua, -2, floor + 1);
    }
    lua_setfield(lua, -2, "floors");
    lua_seti(lua, -3, index + 1);
    lua_pop(lua, 1);
  }
  return 1;
}
