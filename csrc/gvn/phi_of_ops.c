/* op(phi(a, b), c) = phi(op(a, c), op(b, c)), if c is computed before the phi's block. */
#include "gvn/evaluate.h"

const char PHI_OF_OPS[] = "phi-of-ops";

static const IrBlock *merging_block(const Term *term) {
  if (term->kind == TERM_MERGE)
    return term->block;
  return term_is_root(term, IR_PHI) ? term->value->block : NULL;
}

/* The block whose phis are all that varies in the operation, or null. */
static const IrBlock *find_block(const Term *operation) {
  const IrBlock *block = NULL;
  for (uint32_t i = 0; i < operation->count; i++) {
    if (operation->operands[i]->scope != operation->scope)
      continue;
    block = merging_block(operation->operands[i]);
    if (!block)
      return NULL;
  }
  return block;
}

static const Term *incoming_term(Evaluation *evaluation, const IrValue *phi, uint32_t arrival) {
  return evaluate_operand(evaluation, evaluation->layout->values[phi->index].incoming[arrival]);
}

static Derived translate_for(Evaluation *evaluation, const Term *operation, const IrBlock *block,
                             uint32_t arrival, const Term *facts) {
  const BlockLayout *place = &evaluation->layout->blocks[block->index];
  const Term **operands = ARENA_ARRAY(evaluation->scratch, const Term *, operation->count);
  for (uint32_t i = 0; i < operation->count; i++) {
    const Term *operand = operation->operands[i];
    if (operand->scope < place->position)
      operands[i] = operand;
    else if (operand->kind == TERM_MERGE)
      operands[i] = evaluation_read(evaluation, place->arrivals[arrival].memory);
    else
      operands[i] = incoming_term(evaluation, operand->value, arrival);
  }
  /* The temporary: the real instruction, but for operands that the term may have exchanged. */
  IrValue temporary = *evaluation->subject;
  temporary.comparison = operation->comparison;
  const IrValue *model = temporary.comparison == evaluation->subject->comparison
                             ? evaluation->subject
                             : arena_copy(evaluation->terms->arena, &temporary, sizeof temporary);
  return evaluate_like(evaluation, model, operands, operation->count, facts);
}

bool phi_of_ops_translate(Evaluation *evaluation, const Term *operation, Translation *translation) {
  const IrBlock *block = find_block(operation);
  /* In an irreducible cycle, positions do not tell which values are invariant. */
  if (!block || !block->dominator || evaluation->layout->function->irreducible)
    return false;
  const BlockLayout *place = &evaluation->layout->blocks[block->index];
  if (GVN_AT_SHARE(evaluation->terms, CANDIDATES, 4, place->arrival_count - 1))
    return false;
  Derived *results = ARENA_ARRAY(evaluation->scratch, Derived, place->arrival_count);
  for (uint32_t i = 0; i < place->arrival_count; i++) {
    if (!evaluation_may_follow(evaluation, &place->arrivals[i]))
      return false;
    const Term *facts = evaluate_arrival(evaluation, &place->arrivals[i]);
    if (facts)
      results[i] = translate_for(evaluation, operation, block, i, facts);
  }
  *translation = (Translation){block, results};
  return true;
}

static const Term *only_result(const Derived *results, uint32_t count) {
  const Term *only = NULL;
  for (uint32_t i = 0; i < count; i++) {
    if (only && results[i].term && results[i].term != only)
      return NULL;
    if (results[i].term)
      only = results[i].term;
  }
  return only;
}

static bool merges_results(Evaluation *evaluation, const IrValue *phi, const Derived *results,
                           uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    if (results[i].term && incoming_term(evaluation, phi, i) != results[i].term)
      return false;
  return true;
}

const Term *phi_of_ops_merge(Evaluation *evaluation, const Term *operation) {
  uint32_t relied_on_before = evaluation->facts.count;
  Translation translation;
  if (phi_of_ops_translate(evaluation, operation, &translation)) {
    const IrBlock *block = translation.block;
    uint32_t count = evaluation->layout->blocks[block->index].arrival_count;
    const Term *only = only_result(translation.results, count);
    if (only)
      return only;
    for (uint32_t i = 0; i < block->phi_count && !GVN_AT_SHARE(evaluation->terms, CANDIDATES, 2, i);
         i++) {
      const IrValue *phi = block->instructions.items[i];
      if (phi->type == operation->type &&
          merges_results(evaluation, phi, translation.results, count))
        return evaluate_operand(evaluation, phi);
    }
  }
  evaluation->facts.count = relied_on_before;
  return NULL;
}
