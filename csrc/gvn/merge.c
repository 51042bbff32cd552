/* The start of a block: its phis, its memory and its facts.
 *
 * What comes along a backedge is from the sweep before, so it never makes a term. It only tests two
 * hypotheses, which hold at first and are given up for good:
 *   until `varies` is set, the phi keeps the value that it has on entry;
 *   the phi equals `twin`, the first phi of the block that has had the same inputs all along.
 * This is why the iteration ends whatever the rules do. */
#include "gvn/evaluate.h"

typedef struct Edge {
  const Arrival *arrival;
  uint32_t number; /* among the block's arrivals */
  const Term *facts;
} Edge;

typedef struct Merge {
  Evaluation *evaluation;
  const IrBlock *block;
  const BlockLayout *place;
  Edge *edges; /* the reachable ones */
  uint32_t count;
} Merge;

typedef struct Phi {
  const IrValue *value;
  const Term **inputs; /* for each edge */
  const Term *old_twin, *term;
} Phi;

/* Whether `term` may stand for what comes along the edge. */
static bool agrees(const Merge *merge, const Edge *edge, const Term *input, const Term *term) {
  if (input == term || !input->type)
    return input == term;
  if (term_is_constant(input, IR_POISON))
    return true;
  if (term_is_constant(input, IR_UNDEF))
    return term_is_well_defined(term);
  return facts_refine(merge->evaluation, edge->facts, input) ==
         facts_refine(merge->evaluation, edge->facts, term);
}

static bool all_agree(const Merge *merge, const Term **inputs, bool backwards, const Term *term) {
  Reliances *facts = &merge->evaluation->facts;
  uint32_t relied_on_before = facts->count;
  for (uint32_t i = 0; i < merge->count; i++) {
    const Edge *edge = &merge->edges[i];
    if (edge->arrival->backwards == backwards && !(term && agrees(merge, edge, inputs[i], term))) {
      facts->count = relied_on_before;
      return false;
    }
  }
  return true;
}

/* The term that all forward edges bring, or null. Of phi(x, 0), where x = 0 on one edge, it is the
 * input of the other, so each of the first two different inputs is tried. */
static const Term *common_input(const Merge *merge, const Term **inputs) {
  const Term *tried = NULL;
  for (uint32_t i = 0; i < merge->count; i++) {
    if (merge->edges[i].arrival->backwards || inputs[i] == tried)
      continue;
    if (all_agree(merge, inputs, false, inputs[i]))
      return inputs[i];
    if (tried)
      break;
    tried = inputs[i];
  }
  return NULL;
}

/* The one term that a phi or the memory in `cell` always has, or null. */
static const Term *invariant_term(const Merge *merge, const Term **inputs, Cell cell, Cell varies) {
  Evaluation *evaluation = merge->evaluation;
  if (merge->place->entered_backwards) {
    bool refuted = evaluation_read(evaluation, varies) ||
                   evaluation_caution(evaluation, evaluation->subject) != CAUTION_NONE ||
                   !all_agree(merge, inputs, true, evaluation_read(evaluation, cell));
    if (refuted) {
      evaluation_put(evaluation, (Output){.cell = varies, .term = facts_none(evaluation->terms)});
      return NULL;
    }
  }
  return common_input(merge, inputs);
}

static bool are_twins(const Merge *merge, const Phi *a, const Phi *b) {
  return a->old_twin == b->old_twin &&
         memcmp(a->inputs, b->inputs, merge->count * sizeof(Term *)) == 0;
}

/* `seen` leads from a hash to the first phi that had it. */
static const Phi *find_twin(const Merge *merge, Map *seen, Phi *phi) {
  Evaluation *evaluation = merge->evaluation;
  Caution caution = evaluation_caution(evaluation, phi->value);
  bool cyclic = merge->place->entered_backwards;
  if (merge->block->phi_count == 1 || caution == CAUTION_LITERAL ||
      (cyclic && caution != CAUTION_NONE))
    return phi;
  Cell cell = evaluation->layout->values[phi->value->index].twin;
  phi->old_twin = cyclic ? evaluation_read(evaluation, cell) : NULL;
  uint64_t hash = phi->old_twin ? phi->old_twin->id : 0;
  for (uint32_t i = 0; i < merge->count; i++)
    hash = hash_mix(hash + 1, phi->inputs[i]->id);
  const Phi *twin = map_get_word(seen, hash | 1);
  if (!twin)
    map_put_word(evaluation->scratch, seen, hash | 1, phi);
  if (!twin || !are_twins(merge, twin, phi))
    twin = phi;
  if (cyclic)
    evaluation_put(evaluation,
                   (Output){.cell = cell, .term = evaluate_root(evaluation, twin->value)});
  return twin;
}

/* `phis` are those of the block; the ones before `phi` have their terms. */
static Derived evaluate_phi(const Merge *merge, const Phi *phis, Phi *phi, Map *seen) {
  Evaluation *evaluation = merge->evaluation;
  const IrValue *value = phi->value;
  const ValueLayout *place = &evaluation->layout->values[value->index];
  if (evaluation_caution(evaluation, value) == CAUTION_LITERAL)
    return (Derived){.term = evaluate_root(evaluation, value)};
  phi->inputs = ARENA_ARRAY(evaluation->scratch, const Term *, merge->count);
  for (uint32_t i = 0; i < merge->count; i++)
    phi->inputs[i] = evaluate_operand(evaluation, place->incoming[merge->edges[i].number]);
  const Phi *twin = find_twin(merge, seen, phi);
  const Term *invariant = invariant_term(merge, phi->inputs, value->index, place->varies);
  if (invariant)
    return (Derived){.term = invariant, .rule = "same-inputs"};
  if (twin != phi)
    return (Derived){.term = twin->term, .rule = "twin-phis"};
  const IrValue *given = evaluation->given[value->index];
  if (given && given->block == merge->block)
    return (Derived){.term = phis[given->index - phis->value->index].term, .rule = GIVEN};
  return (Derived){.term = evaluate_root(evaluation, value)};
}

static const Term *merged_memory(const Merge *merge) {
  Evaluation *evaluation = merge->evaluation;
  const Term **inputs = ARENA_ARRAY(evaluation->scratch, const Term *, merge->count);
  for (uint32_t i = 0; i < merge->count; i++)
    inputs[i] = evaluation_read(evaluation, merge->edges[i].arrival->memory);
  const Term *memory =
      invariant_term(merge, inputs, merge->place->memory, merge->place->memory_varies);
  if (memory)
    return memory;
  return term_intern(
      evaluation->terms,
      (Term){.kind = TERM_MERGE, .block = merge->block, .scope = merge->place->position});
}

/* Those of the only way in, not counting backedges; else those of the dominator. */
static const Term *merged_facts(const Merge *merge) {
  const IrBlock *dominator = merge->block->dominator;
  if (!dominator)
    return facts_none(merge->evaluation->terms);
  const Edge *way_in = NULL;
  uint32_t ways = 0;
  for (uint32_t i = 0; i < merge->count; i++) {
    if (!ir_dominates(merge->block, merge->edges[i].arrival->from)) {
      way_in = &merge->edges[i];
      ways++;
    }
  }
  if (ways == 1 && !way_in->arrival->backwards)
    return way_in->facts;
  const Layout *layout = merge->evaluation->layout;
  return evaluation_read(merge->evaluation, layout->values[ir_terminator(dominator)->index].facts);
}

void merge_block(Evaluation *evaluation, const IrBlock *block) {
  const BlockLayout *place = &evaluation->layout->blocks[block->index];
  Merge merge = {evaluation, block, place,
                 ARENA_ARRAY(evaluation->scratch, Edge, place->arrival_count), 0};
  for (uint32_t i = 0; i < place->arrival_count; i++) {
    const Term *facts = evaluate_arrival(evaluation, &place->arrivals[i]);
    if (facts)
      merge.edges[merge.count++] = (Edge){&place->arrivals[i], i, facts};
  }
  if (!merge.count && block->dominator)
    return;
  const Term *facts = merged_facts(&merge);
  const Term *memory = merged_memory(&merge);
  evaluation_put(evaluation, (Output){.cell = place->facts, .term = facts});
  evaluation_put(evaluation, (Output){.cell = place->memory, .term = memory});

  Phi *phis = ARENA_ARRAY(evaluation->scratch, Phi, block->phi_count);
  Map seen = {0};
  for (uint32_t i = 0; i < block->phi_count; i++) {
    const IrValue *value = evaluation->subject = phis[i].value = block->instructions.items[i];
    Derived result = evaluate_phi(&merge, phis, &phis[i], &seen);
    phis[i].term = result.term;
    evaluation_put(evaluation, (Output){value->index, result.term, value, result.rule, NULL});
  }
}
