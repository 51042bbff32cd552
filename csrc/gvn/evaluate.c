#include "gvn/evaluate.h"

#include "gvn/promises.h"

const char GIVEN[] = "given";

const Term *evaluate_root(Evaluation *evaluation, const IrValue *value) {
  uint32_t scope = ir_is_local(value) ? evaluation->layout->values[value->index].position : 0;
  return term_intern(
      evaluation->terms,
      (Term){.kind = TERM_ROOT, .type = value->type, .value = value, .scope = scope});
}

const Term *evaluate_operand(Evaluation *evaluation, const IrValue *operand) {
  if (ir_is_constant(operand))
    return term_constant(evaluation->terms, operand);
  if (operand->kind == IR_METADATA)
    return evaluate_root(evaluation, operand);
  const Term *term = evaluation_read(evaluation, operand->index);
  host_require(evaluation->scratch->host, term, "an operand is numbered before its user");
  return term;
}

const Term *evaluate_arrival(Evaluation *evaluation, const Arrival *arrival) {
  return evaluation_read(evaluation, arrival->facts);
}

/* With room for one more, which is for memory. */
static const Term **evaluate_operands(Evaluation *evaluation, const IrValue *instruction) {
  const Term **operands =
      ARENA_ARRAY(evaluation->scratch, const Term *, instruction->operand_count + 1);
  for (uint32_t i = 0; i < instruction->operand_count; i++)
    operands[i] = evaluate_operand(evaluation, instruction->operands[i]);
  return operands;
}

static bool is_pure_call(const IrValue *instruction) {
  const IrCall *call = instruction->call;
  const IrValue *callee = instruction->operands[instruction->operand_count - 1];
  /* A coroutine may resume on another thread, where a pure call has another result. */
  if (call->behaviour.effects & IR_WRITES || call->behaviour.flags & IR_CONVERGENT ||
      call->bundle_count || instruction->flags & IR_MUSTTAIL ||
      callee->kind == IR_OPAQUE_CONSTANT || instruction->type->kind == IR_TYPE_OTHER ||
      instruction->block->function->behaviour.flags & IR_PRESPLIT_COROUTINE)
    return false;
  for (uint32_t i = 0; i < call->argument_count; i++)
    if (ir_argument_flags(instruction, i) & (IR_BYVAL | IR_IN_CALL_FRAME))
      return false;
  return layout_has_result(instruction) && !(call->result->flags & IR_NOALIAS);
}

bool evaluate_is_operation(const IrValue *instruction) {
  switch (instruction->opcode) {
  case IR_SELECT:
  case IR_GETELEMENTPTR: return true;
  case IR_LOAD: return is_plain_access(instruction);
  case IR_CALL: return is_pure_call(instruction);
  default:
    return (instruction->opcode >= IR_ADD && instruction->opcode <= IR_FCMP) ||
           (instruction->opcode >= IR_EXTRACTELEMENT && instruction->opcode <= IR_INSERTVALUE);
  }
}

static Derived evaluate_load(Evaluation *evaluation, Access access, const Term *memory) {
  memory = memory_last_change(evaluation, memory, access);
  const Term *load = term_load(evaluation->terms, access.type, access.address, memory);
  const Term *stored = alias_stored_value(memory, access);
  if (stored)
    return (Derived){stored, "stored-value", load};
  return (Derived){load->simplest, load->rule, load};
}

static Derived refine_result(Evaluation *evaluation, Derived derived, const Term *facts) {
  const Term *refined = facts_refine(evaluation, facts, derived.term);
  return refined == derived.term ? derived : (Derived){refined, "predicate", derived.operation};
}

Derived evaluate_like(Evaluation *evaluation, const IrValue *model, const Term **operands,
                      uint32_t count, const Term *facts) {
  if (model->opcode == IR_LOAD) {
    Access access = {operands[0], model->type};
    return refine_result(evaluation, evaluate_load(evaluation, access, operands[1]), facts);
  }
  for (uint32_t i = 0; i < model->operand_count; i++)
    operands[i] = model->opcode == IR_ICMP ? facts_refine_compared(evaluation, facts, operands[i])
                                           : facts_refine(evaluation, facts, operands[i]);
  const Term *operation = term_operation(evaluation->terms, model, operands, count);
  return refine_result(evaluation, (Derived){operation->simplest, operation->rule, operation},
                       facts);
}

Derived evaluate_in_place(Evaluation *evaluation, const IrValue *instruction) {
  const ValueLayout *place = &evaluation->layout->values[instruction->index];
  const Term **operands = evaluate_operands(evaluation, instruction);
  uint32_t count = instruction->operand_count;
  if (ir_may_read_memory(instruction))
    operands[count++] = evaluation_read(evaluation, place->memory);
  if (evaluation_caution(evaluation, instruction) == CAUTION_LITERAL) {
    const Term *operation = term_operation(evaluation->terms, instruction, operands, count);
    return (Derived){operation, NULL, operation};
  }
  return evaluate_like(evaluation, instruction, operands, count,
                       evaluation_read(evaluation, place->facts));
}

static Derived evaluate_result(Evaluation *evaluation, const IrValue *instruction) {
  bool literal = evaluation_caution(evaluation, instruction) == CAUTION_LITERAL;
  const IrValue *given = evaluation->given[instruction->index];
  if (given && !literal)
    return (Derived){.term = evaluate_operand(evaluation, given), .rule = GIVEN};
  if (instruction->opcode == IR_FREEZE && !literal) {
    const Term *operand = evaluate_operand(evaluation, instruction->operands[0]);
    if (term_is_well_defined(operand))
      return (Derived){.term = operand, .rule = "freeze-defined"};
  }
  if (!evaluate_is_operation(instruction))
    return (Derived){.term = evaluate_root(evaluation, instruction)};
  Derived derived = evaluate_in_place(evaluation, instruction);
  const Term *merged = derived.rule || literal ? NULL : phi_of_ops_merge(evaluation, derived.term);
  return merged ? (Derived){.term = merged, .rule = PHI_OF_OPS} : derived;
}

/* Whether the store's bytes hold its value already. A store also gives them its type, which later
 * alias analysis relies on, so they must be known to have that too. One without a tag takes their
 * type away, as only another such store is known to have done. */
static bool stores_nothing_new(Evaluation *evaluation, const Term **operands, const Term *facts) {
  const IrValue *store = evaluation->subject;
  Derived present =
      evaluate_load(evaluation, (Access){operands[1], operands[0]->type}, operands[2]);
  if (facts_refine(evaluation, facts, present.term) != facts_refine(evaluation, facts, operands[0]))
    return false;
  if (!store->block->function->module->has_type_tags)
    return true;
  Slice tag = promises_type_tag(store);
  const Term *memory = term_last_operand(present.operation);
  const IrValue *earlier =
      memory->kind == TERM_WRITE && present.rule ? memory->value : store->operands[0];
  bool tells_type = earlier->opcode == IR_STORE ||
                    (tag.length && earlier->opcode == IR_LOAD && operands[0] == present.operation);
  return tells_type && slice_equal(tag, promises_type_tag(earlier));
}

static void evaluate_write(Evaluation *evaluation, const IrValue *instruction, const Term *facts) {
  const ValueLayout *place = &evaluation->layout->values[instruction->index];
  const Term **operands = evaluate_operands(evaluation, instruction);
  const Term *before = evaluation_read(evaluation, place->memory);
  operands[instruction->operand_count] = before;
  bool is_store = instruction->opcode == IR_STORE;
  if (is_store && is_plain_access(instruction) && stores_nothing_new(evaluation, operands, facts)) {
    evaluation_put(evaluation,
                   (Output){place->effect, before, instruction, "already-stored", NULL});
    return;
  }
  const Term *after =
      term_intern(evaluation->terms, (Term){.kind = TERM_WRITE,
                                            .value = instruction,
                                            .scope = place->position,
                                            .operands = operands,
                                            .count = instruction->operand_count + 1});
  evaluation_put(evaluation,
                 (Output){place->effect, after, is_store ? instruction : NULL, NULL, NULL});
}

static void evaluate_assume(Evaluation *evaluation, const IrValue *assume, const Term *facts) {
  const Term *condition =
      facts_refine(evaluation, facts, evaluate_operand(evaluation, assume->operands[0]));
  bool known = condition == term_truth(evaluation->terms, true) && !assume->call->bundle_count;
  facts =
      facts_add_condition(evaluation->terms, facts, (FactOrigin){assume, NULL}, condition, true);
  evaluation_put(evaluation, (Output){evaluation->layout->values[assume->index].effect, facts,
                                      assume, known ? "already-known" : NULL, NULL});
}

static uint32_t chosen_successor(const IrValue *terminator, const Term *constant) {
  if (terminator->opcode == IR_BR)
    return int_is_zero(constant->value->integer);
  for (uint32_t i = 1; i < terminator->operand_count; i++)
    if (terminator->operands[i] == constant->value)
      return i;
  return 0;
}

/* The facts on the only edge to a successor. */
static const Term *edge_facts(Terms *terms, const Term *facts, const IrValue *terminator,
                              const Term *condition, uint32_t successor) {
  FactOrigin origin = {terminator, terminator->block->successors.items[successor]};
  if (terminator->opcode == IR_BR)
    return facts_add_condition(terms, facts, origin, condition, successor == 0);
  if (successor)
    return facts_add(terms, facts, origin, CMP_EQ, condition,
                     term_constant(terms, terminator->operands[successor]));
  /* The default edge of a large switch learns nothing: its facts would crowd out all others. */
  if (terminator->operand_count > 1 &&
      !GVN_AT_SHARE(terms, FACTS, 8, terminator->operand_count - 2))
    for (uint32_t i = 1; i < terminator->operand_count; i++)
      facts = facts_add(terms, facts, origin, CMP_NE, condition,
                        term_constant(terms, terminator->operands[i]));
  return facts;
}

/* The cell of a conditional terminator holds the constant that decides it, or else its root. One
 * that has gone two ways stays open, so no edge ever becomes unreachable again. */
static const Term *decide(Evaluation *evaluation, const IrValue *terminator,
                          const Term *condition) {
  const Term *earlier = evaluation_read(evaluation, terminator->index);
  if (term_is_integer(condition) &&
      (!earlier || (term_is_integer(earlier) && chosen_successor(terminator, earlier) ==
                                                    chosen_successor(terminator, condition))))
    return condition;
  return evaluate_root(evaluation, terminator);
}

static void put_edge(Evaluation *evaluation, const IrBlock *block, uint32_t successor,
                     const Term *facts) {
  Cell cell = evaluation->layout->blocks[block->index].departures[successor]->facts;
  evaluation_put(
      evaluation,
      (Output){.cell = cell, .term = facts, .target = block->successors.items[successor]});
}

static void evaluate_edges(Evaluation *evaluation, const IrValue *terminator, const Term *facts) {
  const IrBlock *block = terminator->block;
  const Arrival **departures = evaluation->layout->blocks[block->index].departures;
  const Term *condition = NULL;
  if (terminator->opcode == IR_SWITCH ||
      (terminator->opcode == IR_BR && terminator->operand_count)) {
    condition =
        facts_refine(evaluation, facts, evaluate_operand(evaluation, terminator->operands[0]));
    const Term *decision = decide(evaluation, terminator, condition);
    const char *rule = term_is_integer(decision) ? "known-condition" : NULL;
    evaluation_put(evaluation, (Output){terminator->index, decision, terminator, rule, NULL});
    if (rule) {
      put_edge(evaluation, block, chosen_successor(terminator, decision), facts);
      return;
    }
  }
  for (uint32_t i = 0; i < block->successors.count; i++) {
    bool tells = condition && departures[i]->edge_count == 1;
    const Term *known =
        tells ? edge_facts(evaluation->terms, facts, terminator, condition, i) : facts;
    put_edge(evaluation, block, i, known);
  }
}

void evaluate_node(Evaluation *evaluation, Node node) {
  const IrValue *instruction = evaluation->subject = node.instruction;
  if (!instruction) {
    merge_block(evaluation, node.block);
    return;
  }
  const Term *facts =
      evaluation_read(evaluation, evaluation->layout->values[instruction->index].facts);
  if (!facts)
    return;
  if (layout_has_result(instruction)) {
    Derived result = evaluate_result(evaluation, instruction);
    evaluation_put(evaluation,
                   (Output){instruction->index, result.term, instruction, result.rule, NULL});
  }
  if (layout_writes_memory(instruction))
    evaluate_write(evaluation, instruction, facts);
  if (ir_is_terminator(instruction))
    evaluate_edges(evaluation, instruction, facts);
  else if (ir_intrinsic(instruction) == IR_ASSUME)
    evaluate_assume(evaluation, instruction, facts);
}
