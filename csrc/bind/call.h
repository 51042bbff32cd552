/* What the bindings of contexts, expressions, loops and counts share.
 *
 * The library trusts its caller, so every argument is checked here. Nothing below calls back into
 * Lua: tables are read raw, and what takes a callback is written in Lua. */
#ifndef SCEV_BIND_CALL_H
#define SCEV_BIND_CALL_H

#include "analysis/analysis.h"
#include "bind/bind.h"

/* handle.c: the userdata. A class is known by the address of its name. */

extern const char CONTEXT_CLASS[], ANALYSIS_CLASS[], EXPR_CLASS[], LOOP_CLASS[], VIEW_CLASS[],
    COUNT_CLASS[];

typedef struct Owner Owner;

/* The start of each userdata. Its first user value is its owner's userdata. */
typedef struct Handle {
  const char *class_name;
  Owner *owner;
  const void *target; /* the Expr or the Loop */
} Handle;

/* A context: a bare one, of whose `analysis` only `ctx` is used, or that of a function. */
struct Owner {
  Handle handle;
  Analysis analysis;
  const IrModule *module; /* null if it is bare */
  Recorder *recorder;     /* while `record` runs */
  bool closed;
};

/* An owner's user values. The cache is weak, and makes one userdata of each node or loop. Symbols
 * and loops that were declared by hand are listed by name, and their names in order. */
enum { OWNER_SELF = 1, OWNER_CACHE, OWNER_SYMBOLS, OWNER_LOOPS, OWNER_FUNCTION };

/* One call from Lua. */
typedef struct Call {
  lua_State *lua;
  Owner *owner;
  Context *ctx;
  Analysis *analysis; /* null in a bare context */
  const Handle *self;
  int anchor; /* the stack index of `self` */
} Call;

/* Null unless the value is one of these userdata. */
Handle *bind_to_handle(lua_State *lua, int index);
/* The class, if it is one of scev's, or else Lua's type. */
const char *bind_type_name(lua_State *lua, int index);
/* Raises "bad argument 'name' to 'function' (message)". The format is lua_pushfstring's. */
_Noreturn void bind_wrong(lua_State *lua, const char *name, const char *format, ...);

/* Starts a call on the object at `index`, which must be of the class; CONTEXT_CLASS admits an
 * analysis too, and null any of the classes. A function's analysis is complete afterwards. */
Call bind_enter(lua_State *lua, int index, const char *class_name);
/* For a binary metamethod: starts a call on whichever side is an expression. */
Call bind_enter_operator(lua_State *lua);
/* Sees to it that the function's derivations are there. It clears the scratch. */
void bind_explain_analysis(const Call *call);
/* Pushes a new, open context; or the analysis of the function at `function`, unless that is 0. */
Owner *bind_push_owner(lua_State *lua, const Limits *limits, int function);
void bind_push_slot(const Call *call, int slot);

/* Pushes a zeroed userdata of the call's context that starts with a Handle. */
void *bind_push_handle(const Call *call, const char *class_name, size_t size);
/* These push nil for null, and return 1. */
int bind_push_expr(const Call *call, const Expr *e);
int bind_push_loop(const Call *call, const Loop *loop);
int bind_push_exprs(const Call *call, const Expr *const *items, uint32_t count);

/* The object must be of the class, and of the call's context. */
const Handle *bind_check_handle(const Call *call, int index, const char *name,
                                const char *class_name);

static inline const Expr *bind_check_expr(const Call *call, int index, const char *name) {
  return bind_check_handle(call, index, name, EXPR_CLASS)->target;
}

/* Adds a method or metamethod to a class. It finds `variant` by `bind_variant`. */
void bind_add_variant(lua_State *lua, const char *class_name, const char *name,
                      lua_CFunction function, int variant);
/* Adds fields that one function reads. Its variant is the field's place among the names. */
void bind_add_field_variants(lua_State *lua, const char *class_name, const char *const *names,
                             size_t count, lua_CFunction function);
/* These add to contexts and analyses alike. */
void bind_add_context_fields(lua_State *lua, const luaL_Reg *fields);
void bind_add_context_methods(lua_State *lua, const luaL_Reg *methods);

static inline int bind_variant(lua_State *lua) {
  return (int)lua_tointeger(lua, lua_upvalueindex(1));
}

/* convert.c: plain values. */

void bind_check_table(lua_State *lua, int index, const char *name);
/* The value is nil, or a table whose keys are among the words of `keys`. */
void bind_check_options(lua_State *lua, int index, const char *keys);
/* The same of a table that has a list's items too. */
void bind_check_list(lua_State *lua, int index, const char *name, const char *keys);
/* Pushes an option and returns its stack index, or returns 0 if it is not set. */
int bind_option(lua_State *lua, int options, const char *key);
bool bind_boolean_option(lua_State *lua, int options, const char *key, bool otherwise);
lua_Integer bind_integer_option(lua_State *lua, int options, const char *key, lua_Integer least,
                                lua_Integer most, lua_Integer otherwise);
/* The standard limits, but for those that the options set. They may have `other_keys` too. */
Limits bind_check_limits(lua_State *lua, int options, const char *other_keys);
Slice bind_check_text(lua_State *lua, int index, const char *name);
/* The place of the string among the words, or `otherwise` for nil if that is not negative. */
int bind_check_word(lua_State *lua, int index, const char *name, const char *words, int otherwise);
/* "signed", which nil means too, or "unsigned". */
Sign bind_check_reading(lua_State *lua, int index);
Flags bind_check_flags(lua_State *lua, int index, Flags allowed);
int bind_push_flags(lua_State *lua, Flags flags);

Type bind_check_type(const Call *call, int index, const char *name);
uint32_t bind_check_width(const Call *call, int index, const char *name);
/* Pushes the text, and returns it. */
const char *bind_push_type(const Call *call, Type type);
const char *bind_push_text(const Call *call, const Expr *e);

/* A Lua integer, a string of digits or, for one bit, a boolean. It must fit in some reading. */
Int bind_check_int_in(lua_State *lua, Arena *scratch, int index, const char *name, uint32_t width);
/* A Lua integer where it fits, and else a string. */
int bind_push_int_in(lua_State *lua, Arena *scratch, Int value, Sign sign);

static inline Int bind_check_int(const Call *call, int index, const char *name, uint32_t width) {
  return bind_check_int_in(call->lua, &call->ctx->scratch, index, name, width);
}

static inline int bind_push_int(const Call *call, Int value, Sign sign) {
  return bind_push_int_in(call->lua, &call->ctx->scratch, value, sign);
}

/* A number that is not negative, in 64 bits or as many as it needs. */
Int bind_check_natural(const Call *call, int index, const char *name);
/* The least and the greatest value; nil for the empty set. */
int bind_push_range(const Call *call, Range range, Sign sign);

/* operands.c: expressions as arguments. A condition and a value of type i1 stand for each other. */

bool bind_has_wrap_predicate(const Call *call, const Expr *e);
/* These three return their argument. */
const Expr *bind_refuse_wrap_predicate(const Call *call, const Expr *e, const char *name);
const Expr *bind_refuse_pointer(const Call *call, const Expr *e, const char *name);
const Expr *bind_require_before(const Call *call, const Expr *e, const Loop *loop,
                                const char *name);

const Expr *bind_check_value(const Call *call, int index, const char *name);
/* A value of that width, or a number. */
const Expr *bind_check_like(const Call *call, int index, const char *name, uint32_t width);
/* An integer of any width, or a number that is not negative. */
const Expr *bind_check_iteration(const Call *call, int index, const char *name);
/* What can stand where `original` does. */
const Expr *bind_check_replacement(const Call *call, int index, const char *name,
                                   const Expr *original);
const Expr *bind_check_condition(const Call *call, int index, const char *name);
/* One that a select can take. */
const Expr *bind_check_selector(const Call *call, int index, const char *name);
/* One condition or a list of them; none for index 0. */
ExprList bind_check_conditions(const Call *call, int index, const char *name);
/* The same as a set of predicates. */
ExprList bind_check_predicates(const Call *call, int index);

/* declare.c */

/* What the string at `index` names, with or without its sigil; or null. */
const Expr *bind_named_expr(const Call *call, int index);
const Loop *bind_named_loop(const Call *call, int index);
/* A loop of the call's context, or its name. */
const Loop *bind_check_loop(const Call *call, int index, const char *name);
/* Appends the declared symbols or loops to the list on top of the stack. */
void bind_append_declared(const Call *call, int slot);

/* analysis.c */

/* Starts a call on an analysis, or on the standard one of a function, which then takes its place on
 * the stack. */
Call bind_enter_analysis(lua_State *lua, int index);
/* A name, or a table from `f:values()`. */
const IrValue *bind_check_ir_value(const Call *call, int index, const char *name);
/* The expression of an argument, an instruction, a global or a constant expression, or null. */
const Expr *bind_find_in_function(const Call *call, Slice name);

/* count.c */

/* Of a call on a scev.Count. */
const Count *bind_count_of(const Call *call);

/* derivation.c. These push nil where there is nothing, and return 1. */

int bind_push_step(const Call *call, const Step *step);
int bind_push_place(const Call *call, const void *place);
/* Records the rest of the call. Results go above what this pushes. */
void bind_start_recording(const Call *call, Recorder *recorder);
/* The list of the steps that are no premise of another. */
int bind_push_recording(const Call *call, const Recorder *recorder);

/* loop.c */

/* Those of the function, each before the loops inside it; in a bare context, the declared ones. */
int bind_push_loops(const Call *call);

/* run.c */

const char *bind_outcome_name(IrOutcome outcome);

/* view.c */

typedef enum ViewPlace { VIEW_ANYWHERE, VIEW_START, VIEW_END, VIEW_ENTRY, VIEW_BACKEDGE } ViewPlace;
/* `target` is an IrBlock for its start or end, and a Loop for its entry or backedge. */
int bind_push_view(const Call *call, ViewPlace place, const void *target);

/* The openers that `bind_open_context` calls. */
void bind_open_declare(lua_State *lua);
void bind_open_build(lua_State *lua);
void bind_open_operators(lua_State *lua);
void bind_open_expr(lua_State *lua);
void bind_open_evaluate(lua_State *lua);
void bind_open_rewrite(lua_State *lua);
void bind_open_view(lua_State *lua);
void bind_open_loop(lua_State *lua);
void bind_open_count(lua_State *lua);
void bind_open_analysis(lua_State *lua);
void bind_open_memory(lua_State *lua);
void bind_open_derivation(lua_State *lua);

#endif
