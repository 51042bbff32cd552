/* scev.Count: asking how often a loop's backedge is taken, and reading the answer. */
#include "analysis/assumptions.h"
#include "bind/call.h"

static const Rule UNDECLARED = {"count.undeclared", "The loop was declared without a count."};

/* All that is needed to get the same answer again, with its exits or its derivation. */
typedef struct Question {
  const Loop *loop;
  const Expr *given, *assumed; /* conjunctions, or null */
  bool assume, finite;
  uint32_t stay_count; /* 0 to ask about the loop's own exits */
} Question;

typedef struct Answer {
  Handle handle;
  Question question;
  int exit;
  Count count;
  const Expr *stays[];
} Answer;

const Count *bind_count_of(const Call *call) {
  return &((const Answer *)call->self)->count;
}

/* Where the loop may end in some other way too, the conditions are exits beside those. */
static Problem problem_by_hand(const Call *call, const Question *question,
                               const Expr *const *stays) {
  const Loop *loop = question->loop;
  uint32_t count = question->stay_count ? question->stay_count : 1;
  Exit *exits = ARENA_ARRAY(&call->ctx->scratch, Exit, count);
  exits[0] = (Exit){.obstacle = &UNDECLARED, .known_count = loop->count};
  for (uint32_t i = 0; i < question->stay_count; i++)
    exits[i] = (Exit){.stay = stays[i]};
  return (Problem){.loop = loop,
                   .guards = loop->facts ? loop->facts->on_entry : NULL,
                   .exits = exits,
                   .exit_count = count,
                   .closed = !question->stay_count || (!loop->origin && !loop->count),
                   .by_hand = !call->analysis};
}

static bool is_standard(const Question *question) {
  return question->loop->origin && !question->stay_count && !question->given &&
         !question->assumed && !question->finite;
}

static Problem problem_of(const Call *call, const Question *question, const Expr *const *stays) {
  Context *ctx = call->ctx;
  const IrLoop *code = question->loop->origin;
  Problem problem = code && !question->stay_count ? analysis_problem(call->analysis, code)
                                                  : problem_by_hand(call, question, stays);
  problem.finite |= question->finite;
  if (question->given)
    problem.guards = guards_with_test(ctx, &ctx->scratch, problem.guards, question->given, NULL);
  if (question->assumed)
    predicates_add(ctx, &problem.assumed, question->assumed);
  return problem;
}

static Counts ask(const Call *call, const Question *question, const Expr *const *stays) {
  if (is_standard(question))
    return *analysis_counts(call->analysis, question->loop->origin, question->assume);
  Problem problem = problem_of(call, question, stays);
  Counts counts = count_loop(call->ctx, &problem);
  problem.assume = question->assume && !counts.whole.exact;
  counts = problem.assume ? count_loop(call->ctx, &problem) : counts;
  return question->loop->origin && !question->stay_count
             ? analysis_counts_or_disjoint(call->analysis, &problem, counts)
             : counts;
}

static int push_answer(const Call *call, const Question *question, const Expr *const *stays,
                       int exit, const Count *count) {
  size_t stays_size = question->stay_count * sizeof(Expr *);
  Answer *answer = bind_push_handle(call, COUNT_CLASS, sizeof(Answer) + stays_size);
  answer->question = *question;
  answer->exit = exit;
  answer->count = *count;
  if (stays_size)
    memcpy(answer->stays, stays, stays_size);
  return 1;
}

static Question check_question(const Call *call, int options) {
  lua_State *lua = call->lua;
  bind_check_options(lua, options, "assume given predicates finite");
  Question question = {.loop = call->self->target,
                       .assume = bind_boolean_option(lua, options, "assume", false),
                       .finite = bind_boolean_option(lua, options, "finite", false)};
  ExprList given = bind_check_conditions(call, bind_option(lua, options, "given"), "given");
  for (uint32_t i = 0; i < given.count; i++)
    bind_require_before(call, given.items[i], question.loop, "given");
  if (given.count)
    question.given = condition_join(call->ctx, EXPR_ALL_SEQ, given.items, given.count);
  ExprList assumed = bind_check_predicates(call, bind_option(lua, options, "predicates"));
  for (uint32_t i = 0; i < assumed.count; i++)
    if (assumed.items[i]->kind == EXPR_COMPARE)
      bind_require_before(call, assumed.items[i], question.loop, "predicates");
  if (assumed.count)
    question.assumed = predicates_union(call->ctx, &assumed);
  return question;
}

static int count(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  lua_settop(lua, 2);
  Question question = check_question(&call, 2);
  Counts counts = ask(&call, &question, NULL);
  return push_answer(&call, &question, NULL, WHOLE_LOOP, &counts.whole);
}

static int solve(lua_State *lua) {
  Call call = bind_enter(lua, 1, LOOP_CLASS);
  lua_settop(lua, 3);
  ExprList stays = bind_check_conditions(&call, 2, "condition");
  if (!stays.count)
    bind_wrong(lua, "condition", "the list is empty");
  for (uint32_t i = 0; i < stays.count; i++)
    bind_refuse_wrap_predicate(&call, stays.items[i], "condition");
  Question question = check_question(&call, 3);
  question.stay_count = stays.count;
  Counts counts = ask(&call, &question, stays.items);
  return push_answer(&call, &question, stays.items, WHOLE_LOOP, &counts.whole);
}

static int push_exits(const Call *call, const Answer *answer) {
  const Question *question = &answer->question;
  const IrLoop *code = question->loop->origin;
  uint32_t count = question->stay_count || !code ? question->stay_count : code->exiting.count;
  Counts counts = ask(call, question, answer->stays);
  lua_createtable(call->lua, (int)count, 0);
  for (uint32_t i = 0; i < count; i++) {
    push_answer(call, question, answer->stays, (int)i, &counts.exits[i]);
    lua_rawseti(call->lua, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int push_exit_block(const Call *call, const Answer *answer) {
  const IrLoop *code = answer->question.loop->origin;
  if (!code || answer->question.stay_count || answer->exit == WHOLE_LOOP)
    return 0;
  bind_push_slice(call->lua, code->exiting.items[answer->exit]->name);
  return 1;
}

static const Expr *stay_of(const Call *call, const Answer *answer) {
  if (answer->exit == WHOLE_LOOP)
    return NULL;
  if (answer->question.stay_count)
    return answer->stays[answer->exit];
  return analysis_problem(call->analysis, answer->question.loop->origin).exits[answer->exit].stay;
}

static int push_assumptions(const Call *call, const Answer *answer) {
  lua_State *lua = call->lua;
  const Question *question = &answer->question;
  Inquiry inquiry = {call->ctx,
                     question->loop->origin && !question->stay_count ? call->analysis : NULL,
                     problem_of(call, question, answer->stays),
                     is_standard(question),
                     answer->exit,
                     .count = &answer->count};
  inquiry.problem.assume = question->assume;
  Assumptions list = count_assumptions(&inquiry);
  lua_createtable(lua, (int)list.count, 0);
  for (uint32_t i = 0; i < list.count; i++) {
    const Assumption *assumption = &list.items[i];
    lua_newtable(lua);
    bind_set_string(lua, "kind", assumption->kind == ASSUMES_END ? "must_end" : "no_overflow");
    bind_push_expr(call, assumption->condition);
    lua_setfield(lua, -2, "condition");
    bind_push_expr(call, assumption->subject);
    lua_setfield(lua, -2, "subject");
    bind_push_place(call, assumption->instruction);
    lua_setfield(lua, -2, "instruction");
    lua_rawseti(lua, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static int push_limits(lua_State *lua, LimitSet limits) {
  lua_newtable(lua);
  for (Limit limit = 0; limit < LIMIT_COUNT; limit++) {
    if (limits >> limit & 1) {
      lua_pushstring(lua, limit_name(limit));
      lua_rawseti(lua, -2, luaL_len(lua, -2) + 1);
    }
  }
  return 1;
}

// clang-format off
#define COUNT_FIELDS(X) \
  X(EXACT, "exact") X(MAX, "max") X(SYMBOLIC_MAX, "symbolic_max") X(MULTIPLE, "multiple") \
  X(PREDICATE, "predicate") X(PREDICATES, "predicates") X(MAX_OR_ZERO, "max_or_zero") \
  X(NEVER, "never") X(OBSTACLE, "obstacle") X(LOOP, "loop") X(EXITS, "exits") X(BLOCK, "block") \
  X(STAY, "stay") X(ASSUMPTIONS, "assumptions") X(UNTIL_UNDEFINED, "until_undefined") \
  X(ENDS_IF, "ends_if") X(LIMITS, "limits")
#define X(name, text) FIELD_##name,
typedef enum Field { COUNT_FIELDS(X) } Field;
#undef X
// clang-format on

static int get_field(lua_State *lua) {
  Call call = bind_enter(lua, 1, COUNT_CLASS);
  const Answer *answer = (const Answer *)call.self;
  const Count *count = &answer->count;
  Field field = bind_variant(lua);
  ExprList parts = {0};
  switch (field) {
  case FIELD_EXACT: return bind_push_expr(&call, count->exact);
  case FIELD_MAX: return bind_push_expr(&call, count->constant_max);
  case FIELD_SYMBOLIC_MAX: return bind_push_expr(&call, count->symbolic_max);
  case FIELD_MULTIPLE: return bind_push_int(&call, count->multiple->value, UNSIGNED);
  case FIELD_PREDICATE: return bind_push_expr(&call, count->predicate);
  case FIELD_PREDICATES:
    condition_parts(call.ctx, count->predicate, &parts);
    return bind_push_exprs(&call, parts.items, parts.count);
  case FIELD_OBSTACLE:
    return bind_push_step(
        &call, count->exact || !count->obstacle.rule ? NULL : &(Step){.claim = count->obstacle});
  case FIELD_LOOP: return bind_push_loop(&call, answer->question.loop);
  case FIELD_EXITS: return answer->exit == WHOLE_LOOP ? push_exits(&call, answer) : 0;
  case FIELD_BLOCK: return push_exit_block(&call, answer);
  case FIELD_STAY: return bind_push_expr(&call, stay_of(&call, answer));
  case FIELD_ASSUMPTIONS: return push_assumptions(&call, answer);
  case FIELD_ENDS_IF: return bind_push_expr(&call, count->ends_if);
  case FIELD_LIMITS: return push_limits(lua, count->limits);
  case FIELD_UNTIL_UNDEFINED: lua_pushboolean(lua, count->until_undefined); return 1;
  default: lua_pushboolean(lua, field == FIELD_NEVER ? count->never : count->max_or_zero); return 1;
  }
}

static int derivation(lua_State *lua) {
  Call call = bind_enter(lua, 1, COUNT_CLASS);
  const Answer *answer = (const Answer *)call.self;
  Recorder recorder;
  if (is_standard(&answer->question))
    bind_explain_analysis(&call);
  else
    bind_start_recording(&call, &recorder);
  Counts counts = ask(&call, &answer->question, answer->stays);
  call.ctx->recorder = NULL;
  const Count *count = answer->exit == WHOLE_LOOP ? &counts.whole : &counts.exits[answer->exit];
  return bind_push_step(&call, count->derivation);
}

static int describe(lua_State *lua) {
  Call call = bind_enter(lua, 1, COUNT_CLASS);
  const Count *count = &((const Answer *)call.self)->count;
  const Expr *most = count->symbolic_max ? count->symbolic_max : count->constant_max;
  Text text = {.arena = bind_push_arena(lua)};
  if (count->never || !(count->exact || most)) {
    text_string(&text, count->never ? "never ends" : "unknown");
  } else {
    text_string(&text, count->exact ? "" : "at most ");
    const Expr *shown = count->exact ? count->exact : most;
    if (expr_is_constant(shown))
      int_print(&text, shown->value, UNSIGNED);
    else
      expr_print(call.ctx, &text, shown);
  }
  if (!expr_is_one(count->predicate)) {
    text_string(&text, " if ");
    expr_print(call.ctx, &text, count->predicate);
  }
  bind_push_slice(lua, text_contents(&text));
  return 1;
}

void bind_open_count(lua_State *lua) {
#define X(name, text) text,
  static const char *const FIELDS[] = {COUNT_FIELDS(X)};
#undef X
  bind_add_field_variants(lua, COUNT_CLASS, FIELDS, COUNT_OF(FIELDS), get_field);
  bind_add_methods(lua, COUNT_CLASS,
                   (const luaL_Reg[]){{"derivation", derivation}, {"__tostring", describe}, {0}});
  bind_add_methods(lua, LOOP_CLASS, (const luaL_Reg[]){{"count", count}, {"solve", solve}, {0}});
}
