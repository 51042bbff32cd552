/* The facts at a place are a list, nearest first, of comparisons that hold on every path to it. */
#include "gvn/evaluate.h"
#include "gvn/rules.h"
#include "ir/text/float.h"

/* The numbers of two predicates of fcmp. */
enum { ORDERED_AND_EQUAL = 1, UNORDERED_OR_UNEQUAL = 14 };

const Term *facts_none(Terms *terms) {
  return term_intern(terms, (Term){.kind = TERM_FACT});
}

static bool is_undefined(const Term *term) {
  return term_is_constant(term, IR_UNDEF) || term_is_constant(term, IR_POISON);
}

/* The preferred side is the right one, as in the term of a comparison. */
const Term *facts_add(Terms *terms, const Term *facts, FactOrigin origin, Comparison comparison,
                      const Term *left, const Term *right) {
  if (term_is_integer(left) || is_undefined(left) || is_undefined(right) ||
      !term_is_preferred(right, left))
    return facts;
  const Term *operands[] = {[FACT_LEFT] = left, [FACT_RIGHT] = right, [FACT_EARLIER] = facts};
  ((Term *)left)->tested = true;
  return term_intern(terms, (Term){.kind = TERM_FACT,
                                   .comparison = comparison,
                                   .value = origin.instruction,
                                   .block = origin.target,
                                   .operands = operands,
                                   .count = COUNT_OF(operands)});
}

/* Only such a constant has one representation: 0.0 equals -0.0, a subnormal number may be flushed
 * to zero, and the longer types can spell a number in two ways. */
static bool is_normal_float(const Term *term) {
  double number = 0;
  return term->kind == TERM_CONSTANT && ir_float_constant(term->value, &number) &&
         ir_is_normal_float(term->type->width, number);
}

/* Whether the condition has that truth only if both of its parts have. */
static bool needs_both(Terms *terms, const Term *condition, bool truth, const Term **second) {
  if (term_is_operation(condition, truth ? IR_AND : IR_OR)) {
    *second = condition->operands[1];
    return true;
  }
  if (!term_is_operation(condition, IR_SELECT) ||
      condition->operands[truth ? 2 : 1] != term_truth(terms, !truth))
    return false;
  *second = condition->operands[truth ? 1 : 2];
  return true;
}

static const Term *add_float_equality(Terms *terms, const Term *facts, FactOrigin origin,
                                      const Term *condition, bool truth) {
  if (condition->comparison != (truth ? ORDERED_AND_EQUAL : UNORDERED_OR_UNEQUAL))
    return facts;
  for (int side = 0; side < 2; side++)
    if (is_normal_float(condition->operands[side]))
      return facts_add(terms, facts, origin, CMP_EQ, condition->operands[!side],
                       condition->operands[side]);
  return facts;
}

static const Term *add_condition(Terms *terms, const Term *facts, FactOrigin origin,
                                 const Term *condition, bool truth, int depth) {
  if (term_is_operation(condition, IR_ICMP)) {
    Comparison comparison =
        truth ? condition->comparison : comparison_negate(condition->comparison);
    return facts_add(terms, facts, origin, comparison, condition->operands[0],
                     condition->operands[1]);
  }
  facts = facts_add(terms, facts, origin, CMP_EQ, condition, term_truth(terms, truth));
  if (term_is_operation(condition, IR_FCMP))
    return add_float_equality(terms, facts, origin, condition, truth);
  bool has_parts = term_is_operation(condition, IR_AND) || term_is_operation(condition, IR_OR) ||
                   term_is_operation(condition, IR_XOR) || term_is_operation(condition, IR_SELECT);
  if (!has_parts || GVN_AT_SHARE(terms, FACTS, 8, 1 << depth))
    return facts;
  if (term_is_operation(condition, IR_XOR) && condition->operands[1] == term_truth(terms, true))
    return add_condition(terms, facts, origin, condition->operands[0], !truth, depth + 1);
  const Term *second = NULL;
  if (!needs_both(terms, condition, truth, &second))
    return facts;
  facts = add_condition(terms, facts, origin, condition->operands[0], truth, depth + 1);
  return add_condition(terms, facts, origin, second, truth, depth + 1);
}

const Term *facts_add_condition(Terms *terms, const Term *facts, FactOrigin origin,
                                const Term *condition, bool truth) {
  return add_condition(terms, facts, origin, condition, truth, 0);
}

typedef struct Search {
  Terms *terms;
  const Term *next;
  const Term *left;
  int looked_at;
} Search;

/* The next fact with the wanted term on its left, or null. */
static const Term *next_fact(Search *search) {
  while (search->left->tested && search->next->count &&
         !GVN_AT_LIMIT(search->terms, FACTS, search->looked_at++)) {
    const Term *fact = search->next;
    search->next = fact->operands[FACT_EARLIER];
    if (fact->operands[FACT_LEFT] == search->left)
      return fact;
  }
  return NULL;
}

static void rely_on(Evaluation *evaluation, const Term *fact) {
  VECTOR_PUSH(evaluation->scratch, &evaluation->facts,
              (Reliance){.subject = evaluation->subject, .fact = fact});
}

/* Each step leads to a preferred term, so this ends. */
static const Term *follow_equalities(Evaluation *evaluation, const Term *facts, const Term *term) {
  Search search = {evaluation->terms, facts, term, 0};
  for (const Term *fact; (fact = next_fact(&search));) {
    if (fact->comparison != CMP_EQ)
      continue;
    rely_on(evaluation, fact);
    search = (Search){evaluation->terms, facts, fact->operands[FACT_RIGHT], 0};
  }
  return search.left;
}

/* a < b implies a != b; x < 5 and x > 2 imply x != 7. Null if the facts leave it open. */
static const Term *implied_truth(Evaluation *evaluation, const Term *facts, const Term *compare) {
  Arena *arena = evaluation->scratch;
  const Term *right = compare->operands[1];
  uint32_t relied_on_before = evaluation->facts.count;
  Search search = {evaluation->terms, facts, compare->operands[0], 0};
  Range range = {0};
  for (const Term *fact; (fact = next_fact(&search));) {
    const Term *bound = fact->operands[FACT_RIGHT];
    for (int truth = 0; bound == right && truth < 2; truth++) {
      if (!comparison_implies(fact->comparison,
                              truth ? compare->comparison : comparison_negate(compare->comparison)))
        continue;
      evaluation->facts.count = relied_on_before;
      rely_on(evaluation, fact);
      return term_truth(evaluation->terms, truth);
    }
    if (!term_is_integer(right) || !term_is_integer(bound))
      continue;
    if (!range.low.width)
      range = rules_range(arena, search.left);
    Range allowed = range_allowed_by(arena, fact->comparison, rules_range(arena, bound));
    range = range_intersect(arena, range, allowed, comparison_sign(compare->comparison));
    rely_on(evaluation, fact);
    const Term *result = rules_compare_range(evaluation->terms, compare->comparison, range,
                                             rules_range(arena, right));
    if (result)
      return result;
  }
  evaluation->facts.count = relied_on_before;
  return NULL;
}

const Term *facts_refine_compared(Evaluation *evaluation, const Term *facts, const Term *term) {
  term = follow_equalities(evaluation, facts, term);
  const Term *truth = term_is_operation(term, IR_ICMP) && ir_is_integer(term->type)
                          ? implied_truth(evaluation, facts, term)
                          : NULL;
  return truth ? truth : term;
}

/* Equal pointers may belong to different objects, so one cannot stand for the other. */
const Term *facts_refine(Evaluation *evaluation, const Term *facts, const Term *term) {
  return ir_is_pointer(term->type) ? term : facts_refine_compared(evaluation, facts, term);
}
