/* The opener that `bind_open_module` calls. */
#ifndef SCEV_BIND_METADATA_H
#define SCEV_BIND_METADATA_H

#include "bind/bind.h"

void bind_open_metadata(lua_State *lua);

#endif
