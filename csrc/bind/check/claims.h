/* scev.Claims: the assertions about one function. `scev.check` alone uses it. */
#ifndef SCEV_BIND_CLAIMS_H
#define SCEV_BIND_CLAIMS_H

#include "bind/bind.h"
#include "check/check.h"

#define CLAIMS_CLASS "scev.Claims"

typedef struct Claims {
  Arena arena;
  Assertions assertions; /* whose function is null once it is closed */
  Transcript transcript;
  ExprList nodes; /* of the transcript; Lua knows them by their place here, from 1 */
  Laboratory laboratory;
} Claims;

Claims *bind_check_claims(lua_State *lua, int argument);
void bind_push_counterexample(lua_State *lua, Claims *claims, const Counterexample *found);
/* Adds the method that records a run for the judges in Lua. */
void bind_open_trace(lua_State *lua);
/* Adds the methods that fill a list from a report. */
void bind_open_transcript(lua_State *lua);
/* Adds what describes an instruction to the SMT encodings. */
void bind_open_operation(lua_State *lua);
/* Adds what writes IR. */
void bind_open_expand(lua_State *lua);

#endif
