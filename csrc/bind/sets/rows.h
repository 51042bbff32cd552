/* `isl.satisfiable(rows)` and `isl.project(rows, kept)`. A row is a list: its constant, and then
 * each column with its coefficient. A column is any Lua value, and a number is an integer or
 * digits.
 */
#ifndef SCEV_BIND_SETS_ROWS_H
#define SCEV_BIND_SETS_ROWS_H

#include "bind/sets/objects.h"

int bind_rows_satisfiable(lua_State *lua);
/* `kept` has the columns that stay as its keys. A row of the result may have the field `equality`.
 */
int bind_rows_project(lua_State *lua);

#endif
