/* Takes guards in: as ranges of what they compare, and as linear inequalities. */
#include "solve/prove/knowledge.h"

/* A short search gets this share of max_proof_steps, as do all after so many full ones. */
enum { SHORT_SEARCH = 16, SEARCHES_IN_FULL = 4 };

static const Rule GUARD = {"guard.holds", "{subject} holds here, by {place}."};
static const Rule ASSUMED = {"guard.assumed", "{subject} is assumed."};

static const Guard *with_parts(Context *ctx, Arena *arena, Guard guard) {
  ExprList parts = {0};
  condition_parts(ctx, guard.condition, &parts);
  for (uint32_t i = 0; i < parts.count; i++) {
    const Expr *part = parts.items[i];
    /* Each reading of undef may differ, so a test of one says nothing of the next. */
    if ((part->kind != EXPR_COMPARE && part->kind != EXPR_NO_WRAP) ||
        (part->traits & HAS_UNDEFINED))
      continue;
    guard.condition = part;
    guard.next = arena_copy(arena, &guard, sizeof guard);
  }
  return guard.next;
}

const Guard *guards_with(Context *ctx, Arena *arena, const Guard *guards, const Expr *condition,
                         const void *place) {
  return with_parts(ctx, arena, (Guard){condition, place, guards, false});
}

const Guard *guards_with_test(Context *ctx, Arena *arena, const Guard *guards,
                              const Expr *condition, const void *place) {
  return with_parts(ctx, arena, (Guard){condition, place, guards, true});
}

void knowledge_allow_steps(Knowledge *knowledge) {
  uint32_t full = knowledge->store.ctx->limits.max_proof_steps;
  bool tired = knowledge->system.steps_taken > SEARCHES_IN_FULL * full;
  uint32_t allowance = knowledge->depth || knowledge->asserting ? full / SHORT_SEARCH : full;
  knowledge->system.allowance = tired ? allowance / SHORT_SEARCH : allowance;
}

Knowledge *knowledge_new(Context *ctx, const Guard *guards) {
  Knowledge *knowledge = arena_allocate(&ctx->scratch, sizeof *knowledge);
  *knowledge =
      (Knowledge){.store.ctx = ctx, .system.ctx = ctx, .guards = guards, .point = {.ctx = ctx}};
  knowledge_open_bounds(knowledge);
  knowledge_allow_steps(knowledge);
  return knowledge;
}

Knowledge *knowledge_where_defined(Context *ctx, const Guard *guards) {
  Knowledge *knowledge = knowledge_new(ctx, guards);
  knowledge->trusts_subjects = true;
  return knowledge;
}

static void add_witnesses(Knowledge *knowledge, const Expr *const *witnesses, uint32_t count) {
  list_append(knowledge->store.ctx, &knowledge->witnesses, witnesses, count);
  for (uint32_t i = 0; i < count; i++)
    point_add(&knowledge->point, witnesses[i]);
}

/* At the same point, under other guards. */
static Knowledge *derived(const Knowledge *knowledge, const Guard *guards) {
  Knowledge *other = knowledge_new(knowledge->store.ctx, guards);
  other->trusts_subjects = knowledge->trusts_subjects;
  other->hypothesis = knowledge->hypothesis;
  add_witnesses(other, knowledge->witnesses.items, knowledge->witnesses.count);
  return other;
}

Knowledge *knowledge_with(const Knowledge *knowledge, const Expr *condition) {
  Context *ctx = knowledge->store.ctx;
  return derived(knowledge, guards_with(ctx, &ctx->scratch, knowledge->guards, condition, NULL));
}

Knowledge *knowledge_with_test(const Knowledge *knowledge, const Expr *condition) {
  Context *ctx = knowledge->store.ctx;
  return derived(knowledge,
                 guards_with_test(ctx, &ctx->scratch, knowledge->guards, condition, NULL));
}

static bool needs_witness(Context *ctx, const Expr *e) {
  return expr_has_conditional_flag(ctx, e) || expr_may_divide_by_zero(ctx, e);
}

Knowledge *knowledge_with_witnesses(Knowledge *knowledge, const Expr *const *witnesses,
                                    uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (needs_witness(knowledge->store.ctx, witnesses[i])) {
      knowledge = derived(knowledge, knowledge->guards);
      add_witnesses(knowledge, witnesses + i, count - i);
      break;
    }
  }
  return knowledge;
}

static Visit note_safe_divisor(void *data, const Expr *e) {
  Knowledge *knowledge = data;
  const Expr *divisor = e->kind == EXPR_UDIV ? e->operands[1]->canonical : NULL;
  if (divisor && !expr_is_constant(divisor) && !(divisor->traits & HAS_RISKY_DIVISION) &&
      !range_contains(knowledge_bounds(knowledge, divisor)->range[UNSIGNED],
                      int_from(&knowledge->store.ctx->scratch, e->type.width, 0)))
    point_add_outcome(&knowledge->point, divisor, true);
  return e->traits & HAS_RISKY_DIVISION ? VISIT_OPERANDS : VISIT_NEXT;
}

const Expr *knowledge_admit(Knowledge *knowledge, const Expr *e) {
  if (!needs_witness(knowledge->store.ctx, e))
    return e;
  expr_walk(knowledge->store.ctx, e, note_safe_divisor, knowledge);
  return point_drop_needs(&knowledge->point, e);
}

/* a != b makes a known a <= b strict. */
static void assert_unequal(Knowledge *knowledge, const Form *a, const Form *b) {
  if (linear_holds(&knowledge->system, a, 0, b))
    linear_assert(&knowledge->system, a, 1, b);
  else if (linear_holds(&knowledge->system, b, 0, a))
    linear_assert(&knowledge->system, b, 1, a);
}

static void assert_in_reading(Knowledge *knowledge, const Expr *compare, Sign sign) {
  Comparison comparison = compare->comparison;
  Form a = knowledge_read(knowledge, compare->operands[0], sign);
  Form b = knowledge_read(knowledge, compare->operands[1], sign);
  if (comparison == CMP_NE)
    assert_unequal(knowledge, &a, &b);
  if (!(comparison & HOLDS_IF_GREATER))
    linear_assert(&knowledge->system, &a, comparison_is_strict(comparison), &b);
  if (!(comparison & HOLDS_IF_LESS))
    linear_assert(&knowledge->system, &b, comparison_is_strict(comparison), &a);
}

static void assert_guard(Knowledge *knowledge, const Expr *compare) {
  const Expr *left = compare->operands[0];
  if (expr_is_constant(compare->operands[1]) &&
      (!left->count ||
       (compare->comparison == CMP_NE && left->kind != EXPR_ADD && left->kind != EXPR_MUL &&
        left->kind != EXPR_REC) ||
       (expr_is_extension(left) && !left->operands[0]->count)))
    return; /* its range says it all */
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if (comparison_is_equality(compare->comparison) || comparison_sign(compare->comparison) == sign)
      assert_in_reading(knowledge, compare, sign);
}

static void list_waiting(Knowledge *knowledge) {
  Context *ctx = knowledge->store.ctx;
  knowledge->started = true;
  for (const Guard *guard = knowledge->guards;
       guard && !AT_LIMIT(ctx, max_guards, knowledge->waiting.count); guard = guard->next)
    if (guard->condition->kind == EXPR_COMPARE)
      VECTOR_PUSH(&ctx->scratch, &knowledge->waiting, guard);
}

/* An inequation links nothing: it only sharpens what is known of both its sides. */
static bool is_relevant(const Knowledge *knowledge, const Expr *condition) {
  uint64_t shared = condition->leaves & knowledge->leaves;
  return condition->comparison == CMP_NE ? shared == condition->leaves : shared != 0;
}

static void close_leaves(Knowledge *knowledge) {
  /* Guards that are further from the question than this seldom help. */
  for (uint32_t hop = 0; hop < knowledge->store.ctx->limits.max_search_depth / 8; hop++) {
    uint64_t reached = knowledge->leaves;
    for (uint32_t i = 0; i < knowledge->waiting.count; i++) {
      const Guard *guard = knowledge->waiting.items[i];
      if (guard && is_relevant(knowledge, guard->condition))
        reached |= guard->condition->leaves;
    }
    knowledge->leaves = reached;
  }
}

/* A test is a witness, and what is only inferred or supposed needs one. */
static void take_guard(Knowledge *knowledge, const Guard *guard) {
  Arena *arena = &knowledge->store.ctx->scratch;
  Guard admitted = *guard;
  if (guard->tested)
    point_add(&knowledge->point, guard->condition);
  else
    admitted.condition = knowledge_admit(knowledge, guard->condition);
  if (admitted.condition->kind != EXPR_COMPARE)
    return;
  if (admitted.condition != guard->condition)
    guard = arena_copy(arena, &admitted, sizeof admitted);
  VECTOR_PUSH(arena, &knowledge->taken, guard);
  knowledge_refine(knowledge, guard->condition);
}

/* The nearest few, and of those the oldest first, since later guards tend to build on them. */
static void take_in(Knowledge *knowledge) {
  uint32_t end = 0;
  for (uint32_t found = 0;
       end < knowledge->waiting.count && !AT_SHARE(knowledge->store.ctx, max_guards, 5, found);
       end++)
    found += knowledge->waiting.items[end] &&
             !(knowledge->waiting.items[end]->condition->leaves & ~knowledge->leaves);
  for (uint32_t i = end; i-- > 0;) {
    const Guard *guard = knowledge->waiting.items[i];
    if (!guard || (guard->condition->leaves & ~knowledge->leaves))
      continue;
    knowledge->waiting.items[i] = NULL;
    take_guard(knowledge, guard);
  }
}

/* Inequations come last, since they need the orderings. */
void knowledge_assert_guards(Knowledge *knowledge) {
  uint32_t first = knowledge->asserted;
  knowledge->asserted = knowledge->taken.count;
  Context *ctx = knowledge->store.ctx;
  uint32_t most = (ctx->limits.max_guards + 7) / 8;
  if (knowledge->asserted - first > most && limit_reached(ctx, LIMIT_max_guards))
    first = knowledge->asserted - most;
  knowledge->asserting = true;
  for (int unequal = 0; unequal <= 1; unequal++)
    for (uint32_t i = first; i < knowledge->taken.count; i++)
      if ((knowledge->taken.items[i]->condition->comparison == CMP_NE) == unequal)
        assert_guard(knowledge, knowledge->taken.items[i]->condition);
  knowledge->asserting = false;
  knowledge_allow_steps(knowledge);
  map_clear(&knowledge->readings); /* more of them may be exact now */
}

void knowledge_enter(Knowledge *knowledge, uint64_t leaves) {
  knowledge->store.ctx->effort.proof_depth++;
  if (!(leaves & ~knowledge->asked))
    return;
  knowledge->asked |= leaves;
  if (!knowledge->started)
    list_waiting(knowledge);
  knowledge->leaves |= leaves;
  close_leaves(knowledge);
  take_in(knowledge);
}

Knowledge *knowledge_about(Knowledge *knowledge, const Expr *const *subjects, uint32_t count) {
  Knowledge *own =
      knowledge->trusts_subjects ? knowledge_with_witnesses(knowledge, subjects, count) : knowledge;
  if (own != knowledge)
    own->trusts_subjects = false; /* it has its witnesses, and serves no other question */
  return own;
}

Knowledge *knowledge_enter_about(Knowledge *knowledge, const Expr **subjects, uint32_t count) {
  uint64_t leaves = 0;
  for (uint32_t i = 0; i < count; i++)
    leaves |= subjects[i]->leaves;
  knowledge = knowledge_about(knowledge, subjects, count);
  knowledge_enter(knowledge, leaves);
  for (uint32_t i = 0; i < count; i++)
    subjects[i] = knowledge_admit(knowledge, subjects[i]);
  return knowledge;
}

void knowledge_leave(Knowledge *knowledge) {
  knowledge->store.ctx->effort.proof_depth--;
}

/* The operand that a sum or a recurrence without flags follows one for one, or null. Symbols sort
 * last. The leaves of the remaining operands are added to `other`. */
static const Expr *followed_operand(const Expr *e, uint64_t *other) {
  if (expr_is_pointer_cast(e))
    return e->operands[0];
  if ((e->kind != EXPR_ADD && e->kind != EXPR_REC) || ((e->flags | e->use_flags) & FLAGS_BOTH))
    return NULL;
  uint32_t followed = e->kind == EXPR_REC ? 0 : e->count - 1;
  for (uint32_t i = 0; i < e->count; i++)
    *other |= i == followed ? 0 : e->operands[i]->leaves;
  return e->operands[followed];
}

bool is_unconstrained(const Knowledge *knowledge, const Expr *e, Sign sign, uint64_t other) {
  if (!TAKES_SHORT_CUTS)
    return false;
  while (e && e->kind != EXPR_SYMBOL)
    e = followed_operand(e, &other);
  for (uint32_t i = 0; i < knowledge->taken.count; i++)
    other |= knowledge->taken.items[i]->condition->leaves;
  return e && !(e->leaves & other) && range_is_full(e->symbol->bounds.range[sign]);
}

/* Whether the proof goes through with the guards that are not null. */
static bool holds_with(const Knowledge *knowledge, const Guard *const *guards, Proof proof,
                       const void *goal) {
  Context *ctx = knowledge->store.ctx;
  ArenaMark mark = arena_mark(&ctx->scratch);
  const Guard *list = NULL;
  for (uint32_t i = 0; i < knowledge->taken.count; i++)
    if (guards[i])
      list = with_parts(ctx, &ctx->scratch,
                        (Guard){guards[i]->condition, NULL, list, guards[i]->tested});
  bool holds = proof(derived(knowledge, list), goal);
  arena_release(&ctx->scratch, mark);
  return holds;
}

/* The search keeps no books. The guards that a proof rests on are those that it fails without. */
static const Guard **needed_guards(Knowledge *knowledge, Proof proof, const void *goal) {
  const Guard **guards = arena_copy(&knowledge->store.ctx->scratch, knowledge->taken.items,
                                    knowledge->taken.count * sizeof(Guard *));
  for (uint32_t i = 0; i < knowledge->taken.count; i++) {
    guards[i] = NULL;
    if (!holds_with(knowledge, guards, proof, goal))
      guards[i] = knowledge->taken.items[i];
  }
  return guards;
}

bool knowledge_run(Knowledge *knowledge, Proof proof, const void *goal, Claim claim) {
  Context *ctx = knowledge->store.ctx;
  Recorder *recorder = ctx->recorder;
  ctx->recorder = NULL;
  bool holds = proof(knowledge, goal);
  const Guard **guards = holds && recorder ? needed_guards(knowledge, proof, goal) : NULL;
  ctx->recorder = recorder;
  if (!guards)
    return holds;
  ExplainMark mark = explain_mark(ctx);
  for (uint32_t i = 0; i < knowledge->taken.count; i++)
    if (guards[i])
      explain_fact(ctx, (Claim){.rule = guards[i]->place ? &GUARD : &ASSUMED,
                                .subject = guards[i]->condition,
                                .place = guards[i]->place});
  explain(ctx, mark, claim);
  return true;
}
