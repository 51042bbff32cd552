/* Metadata nodes as arguments and results, and the opener that `bind_open_module` calls. */
#ifndef SCEV_BIND_METADATA_H
#define SCEV_BIND_METADATA_H

#include "bind/bind.h"

const IrMetadata *bind_check_node(lua_State *lua, IrModule *module, int argument);
/* Pushes nil for what is no node, and returns 1. */
int bind_push_node(lua_State *lua, const IrMetadata *node);

void bind_open_metadata(lua_State *lua);

#endif
