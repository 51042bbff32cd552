/* The method that lists a loop's variables. */
#ifndef SCEV_BIND_VARIABLES_H
#define SCEV_BIND_VARIABLES_H

#include "bind/bind.h"

int bind_loop_variables(lua_State *lua);

#endif
