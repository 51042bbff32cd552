/* A value is replaced by a constant, or by a member of its class that dominates it: its leader.
 *
 * A leader must not be poison where the values that it replaces are not. So it computes its term
 * literally, or is a phi of such values, and keeps only the promises that it shares with them. Any
 * other value that finds no leader is numbered again, literally. */
#include "gvn/solver.h"

typedef struct Class {
  const IrValue *last_leader; /* leaders do not dominate each other */
  Promises shared;            /* by the literal members, and whatever else they stand for */
  bool has_shared;
  bool levelled; /* whether every member keeps no more than `shared` */
  bool has_new_phi;
} Class;

typedef struct Leaders {
  Gvn *gvn;
  Class *classes; /* by the number of a term */
  uint32_t class_count;
  VECTOR(const Term *) pending;
} Leaders;

/* Null for the term of a temporary that no value has. */
static Class *class_of(const Leaders *leaders, const Term *term) {
  return term->id < leaders->class_count ? &leaders->classes[term->id] : NULL;
}

static void limit_class(Class *class, Promises promises) {
  if (class->has_shared)
    promises_share(&class->shared, promises);
  else
    class->shared = promises;
  class->has_shared = true;
}

/* Where a value is found equal to a term by more than its own operation, it is not known which
 * members of the term's class, and of its parts' classes, it came from. All then promise the same.
 */
static void level(Leaders *leaders, const Term *term) {
  VECTOR_PUSH(leaders->gvn->arena, &leaders->pending, term);
  while (leaders->pending.count) {
    term = leaders->pending.items[--leaders->pending.count];
    Class *class = class_of(leaders, term);
    if (term->kind != TERM_OPERATION || !class || class->levelled)
      continue;
    class->levelled = true;
    for (uint32_t i = 0; i < term->count; i++)
      VECTOR_PUSH(leaders->gvn->arena, &leaders->pending, term->operands[i]);
  }
}

/* The results on the edges are about to stand for the operation. */
static void share_with_results(Leaders *leaders, Translation translation, Promises promises) {
  for (uint32_t i = 0; i < leaders->gvn->layout.blocks[translation.block->index].arrival_count;
       i++) {
    Derived result = translation.results[i];
    if (!result.term)
      continue;
    level(leaders, result.term);
    if (!result.rule && class_of(leaders, result.term))
      limit_class(class_of(leaders, result.term), promises);
  }
}

static bool is_literal(const Gvn *gvn, const IrValue *value) {
  return !gvn->outcomes[value->index].rule;
}

static bool merges_own_class(const Gvn *gvn, const IrValue *value) {
  if (value->opcode != IR_PHI)
    return false;
  const BlockLayout *place = &gvn->layout.blocks[value->block->index];
  for (uint32_t i = 0; i < place->arrival_count; i++) {
    const IrValue *input = gvn->layout.values[value->index].incoming[i];
    if (solver_is_reachable(gvn, &place->arrivals[i]) &&
        (!ir_is_local(input) || solver_term(gvn, input) != solver_term(gvn, value)))
      return false;
  }
  return true;
}

static bool find_leader(Leaders *leaders, const IrValue *value) {
  Gvn *gvn = leaders->gvn;
  const Term *term = solver_term(gvn, value);
  Class *class = class_of(leaders, term);
  Outcome *outcome = &gvn->outcomes[value->index];
  if (term->kind == TERM_CONSTANT) {
    outcome->replacement = term->value;
  } else if (class->last_leader && layout_dominates(class->last_leader, value)) {
    outcome->replacement = class->last_leader;
  } else if (is_literal(gvn, value) || merges_own_class(gvn, value)) {
    outcome->earlier_leader = class->last_leader;
    class->last_leader = value;
  } else {
    solver_raise_caution(gvn, value, CAUTION_LITERAL);
    return false;
  }
  return true;
}

const IrValue *leaders_resolve(const Gvn *gvn, const IrValue *value) {
  while (ir_is_local(value) && gvn->outcomes[value->index].replacement)
    value = gvn->outcomes[value->index].replacement;
  return value;
}

/* Without the unreachable edges, a phi's only input dominates it. */
static void replace_by_only_input(Gvn *gvn, const IrValue *phi) {
  const BlockLayout *place = &gvn->layout.blocks[phi->block->index];
  const IrValue *only = NULL;
  for (uint32_t i = 0; i < place->arrival_count; i++) {
    if (!solver_is_reachable(gvn, &place->arrivals[i]))
      continue;
    const IrValue *input = leaders_resolve(gvn, gvn->layout.values[phi->index].incoming[i]);
    if (only && input != only && input != phi)
      return;
    only = input == phi ? only : input;
  }
  gvn->outcomes[phi->index].replacement = only;
}

/* A constant or a leader that has the term just before an instruction, or null. */
static const IrValue *available_value(const Leaders *leaders, const Term *term,
                                      const IrValue *place) {
  if (term->kind == TERM_CONSTANT)
    return term->value;
  const Class *class = class_of(leaders, term);
  const IrValue *leader = class ? class->last_leader : NULL;
  for (int tried = 0; leader && !GVN_AT_SHARE(&leaders->gvn->terms, CANDIDATES, 4, tried);
       tried++) {
    if (layout_dominates(leader, place))
      return leader;
    leader = leaders->gvn->outcomes[leader->index].earlier_leader;
  }
  return NULL;
}

static void try_new_phi(Leaders *leaders, const IrValue *value) {
  Gvn *gvn = leaders->gvn;
  Evaluation *evaluation = solver_begin(gvn, value);
  Translation translation;
  if (!phi_of_ops_translate(evaluation, solver_term(gvn, value), &translation))
    return;
  const BlockLayout *place = &gvn->layout.blocks[translation.block->index];
  const IrValue **incoming =
      ARENA_ARRAY(evaluation->scratch, const IrValue *, place->arrival_count);
  for (uint32_t i = 0; i < place->arrival_count; i++) {
    Derived result = translation.results[i];
    if (!result.term)
      continue;
    incoming[i] = available_value(leaders, result.term, ir_terminator(place->arrivals[i].from));
    /* A new phi's promises are final, and cannot be limited again. */
    if (!incoming[i] || (ir_is_local(incoming[i]) && class_of(leaders, result.term)->has_new_phi))
      return;
  }
  NewPhi *phi = gvn->outcomes[value->index].new_phi = ARENA_NEW(gvn->arena, NewPhi);
  phi->block = translation.block;
  phi->incoming = arena_copy(gvn->arena, incoming, place->arrival_count * sizeof(IrValue *));
  Class *class = class_of(leaders, solver_term(gvn, value));
  class->has_new_phi = true;
  share_with_results(leaders, translation, class->shared);
}

static void share_with_leader(Leaders *leaders, const IrValue *value) {
  Gvn *gvn = leaders->gvn;
  Outcome *outcome = &gvn->outcomes[value->index];
  const IrValue *leader = outcome->replacement;
  bool both_phis = leader && leader->opcode == IR_PHI && value->opcode == IR_PHI;
  if (leader && ir_is_local(leader) && (is_literal(gvn, value) || both_phis))
    promises_share(&gvn->outcomes[leader->index].promises, outcome->promises);
  else if (leader && ir_is_local(leader) && leader->opcode == IR_PHI)
    gvn->outcomes[leader->index].promises.flags = 0;
  if (is_literal(gvn, value)) {
    limit_class(class_of(leaders, solver_term(gvn, value)), outcome->promises);
    return;
  }
  level(leaders, solver_term(gvn, value));
  if (!leader)
    outcome->promises.flags = 0;
  if (outcome->rule != PHI_OF_OPS)
    return;
  Evaluation *evaluation = solver_begin(gvn, value);
  Translation translation;
  host_require(
      gvn->arena->host,
      phi_of_ops_translate(evaluation, evaluate_in_place(evaluation, value).term, &translation),
      "a phi of ops is found again");
  share_with_results(leaders, translation, outcome->promises);
}

static void strip_given_sources(Leaders *leaders) {
  Gvn *gvn = leaders->gvn;
  for (uint32_t i = 0; i < gvn->given_sources.count; i++) {
    GivenSource given = gvn->given_sources.items[i];
    const Term *term = solver_term(gvn, given.source);
    if (gvn->outcomes[given.follower->index].rule != GIVEN || !term || term->kind != TERM_OPERATION)
      continue;
    level(leaders, term);
    limit_class(class_of(leaders, term), (Promises){0});
  }
}

/* Where the facts make an operand equal to a preferred value, that is used instead. */
static const IrValue *preferred_operand(const Leaders *leaders, const IrValue *operand, Cell facts,
                                        const IrValue *place) {
  Gvn *gvn = leaders->gvn;
  if (!ir_is_local(operand))
    return operand;
  const Term *own = solver_term(gvn, operand);
  const Term *term = facts_refine(&gvn->evaluation, solver_cell(gvn, facts), own);
  const IrValue *preferred = term == own ? NULL : available_value(leaders, term, place);
  return preferred ? preferred : operand;
}

static void prefer_operands(const Leaders *leaders, const IrValue *user) {
  Gvn *gvn = leaders->gvn;
  Outcome *outcome = &gvn->outcomes[user->index];
  outcome->operands = NULL;
  if (user->kind != IR_INSTRUCTION || user->opcode == IR_PHI || outcome->replacement)
    return;
  solver_begin(gvn, user);
  Cell facts = gvn->layout.values[user->index].facts;
  for (uint32_t i = 0; i < user->operand_count; i++) {
    const IrValue *operand = preferred_operand(leaders, user->operands[i], facts, user);
    if (operand == user->operands[i])
      continue;
    if (!outcome->operands)
      outcome->operands =
          arena_copy(gvn->arena, user->operands, user->operand_count * sizeof(IrValue *));
    outcome->operands[i] = operand;
  }
}

static IrValues values_with_results(const Gvn *gvn) {
  IrValues values = {ARENA_ARRAY(gvn->arena, const IrValue *, gvn->values.count), 0};
  for (uint32_t i = 0; i < gvn->values.count; i++)
    if (layout_has_result(gvn->values.items[i]))
      values.items[values.count++] = gvn->values.items[i];
  return values;
}

bool leaders_choose(Gvn *gvn) {
  IrValues values = values_with_results(gvn);
  Leaders leaders = {.gvn = gvn, .class_count = gvn->terms.count + 1};
  leaders.classes = ARENA_ARRAY(gvn->arena, Class, leaders.class_count);
  bool complete = true;
  for (uint32_t i = 0; i < values.count; i++) {
    Outcome *outcome = &gvn->outcomes[values.items[i]->index];
    *outcome = (Outcome){.rule = outcome->rule, .promises = promises_of(values.items[i])};
    complete &= find_leader(&leaders, values.items[i]);
  }
  if (!complete)
    return false;

  for (uint32_t i = 0; i < values.count; i++)
    share_with_leader(&leaders, values.items[i]);
  strip_given_sources(&leaders);
  for (uint32_t i = 0; i < values.count; i++) {
    const IrValue *value = values.items[i];
    if (gvn->outcomes[value->index].replacement)
      continue;
    if (value->opcode == IR_PHI && !is_literal(gvn, value))
      replace_by_only_input(gvn, value);
    else if (solver_term(gvn, value)->kind == TERM_OPERATION &&
             evaluation_caution(&gvn->evaluation, value) != CAUTION_LITERAL)
      try_new_phi(&leaders, value);
  }
  for (uint32_t i = 0; i < values.count; i++) {
    const Class *class = class_of(&leaders, solver_term(gvn, values.items[i]));
    if (class->levelled && is_literal(gvn, values.items[i]))
      promises_share(&gvn->outcomes[values.items[i]->index].promises, class->shared);
  }
  for (uint32_t i = 0; i < gvn->values.count; i++)
    prefer_operands(&leaders, gvn->values.items[i]);
  return true;
}
