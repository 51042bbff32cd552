/* The driver, and the rules for casts, comparisons, choices and aggregates. */
#include "gvn/rules.h"

#include "ir/compute.h"

static Sign extension_sign(const Term *cast) {
  return cast->opcode == IR_SEXT ? SIGNED : UNSIGNED;
}

static bool is_extension(const Term *term) {
  return term_is_operation(term, IR_ZEXT) || term_is_operation(term, IR_SEXT);
}

Range rules_range(Arena *arena, const Term *term) {
  uint32_t width = term->type->width;
  if (term_is_integer(term))
    return range_single(arena, term->value->integer);
  if (is_extension(term))
    return range_resize(arena, range_full(arena, term->operands[0]->type->width), width,
                        extension_sign(term));
  Range full = range_full(arena, width);
  if (term->kind != TERM_OPERATION || term->count != 2 || !term_is_integer(term->operands[1]))
    return full;
  Int zero = int_from(arena, width, 0);
  Int right = term->operands[1]->value->integer;
  switch (term->opcode) {
  case IR_AND: return range_closed(arena, zero, right);
  case IR_UREM: return range_half_open(arena, zero, right);
  case IR_LSHR: return range_shift_right(arena, full, range_single(arena, right), UNSIGNED);
  default: return full;
  }
}

const Term *rules_compare_range(Terms *terms, Comparison comparison, Range left, Range right) {
  if (range_always(terms->arena, comparison, left, right))
    return term_truth(terms, true);
  if (range_always(terms->arena, comparison_negate(comparison), left, right))
    return term_truth(terms, false);
  return NULL;
}

static const Term *poison_operand(Terms *terms, const Term *term) {
  for (uint32_t i = 0; i < term->count; i++)
    if (term_is_constant(term->operands[i], IR_POISON))
      return term_special(terms, IR_POISON, term->type);
  return NULL;
}

/* Division by zero is undefined behaviour, and stays as it is. */
static const Term *fold_constants(Terms *terms, const Term *term) {
  if (!term_is_integer(term->operands[0]) || !term_has_integer_type(term) || !term->value)
    return NULL;
  IrValue operation = *term->value;
  operation.flags = 0;
  operation.comparison = term->comparison;
  uint32_t count = ir_computed_operands(&operation);
  Int operands[IR_MOST_COMPUTED_OPERANDS];
  for (uint32_t i = 0; i < count; i++) {
    if (!term_is_integer(term->operands[i]))
      return NULL;
    operands[i] = term->operands[i]->value->integer;
  }
  Int result;
  if (!count || ir_compute(terms->arena, &operation, operands, &result) != IR_GIVES_VALUE)
    return NULL;
  return term_integer(terms, result);
}

/* The null pointer of the default address space has the address 0. */
static const Term *cast_null(Terms *terms, const Term *term) {
  const Term *operand = term->operands[0];
  const IrType *pointer = term->opcode == IR_INTTOPTR ? term->type : operand->type;
  bool zero = term_is_constant(operand, IR_NULL) ||
              (term_is_integer(operand) && int_is_zero(operand->value->integer));
  return zero && !pointer->address_space ? term_special(terms, IR_ZERO, term->type) : NULL;
}

/* trunc (ext x) = x, and a bitcast to x's own type is x. */
static const Term *cast_back(Terms *terms, const Term *term) {
  (void)terms;
  const Term *inner = term->operands[0];
  bool undoes = term->opcode == IR_TRUNC
                    ? is_extension(inner)
                    : term->opcode == IR_BITCAST && term_is_operation(inner, IR_BITCAST);
  if (undoes && inner->operands[0]->type == term->type)
    return inner->operands[0];
  return inner->type == term->type && term->opcode == IR_BITCAST ? inner : NULL;
}

static const Term *compare_with_itself(Terms *terms, const Term *term) {
  if (term->operands[0] != term->operands[1] || !ir_is_integer(term->type))
    return NULL;
  return term_truth(terms, !comparison_is_strict(term->comparison));
}

/* zext i8 x < 256, x & 7 != 8 and their like. */
static const Term *compare_ranges(Terms *terms, const Term *term) {
  if (!term_is_integer(term->operands[1]))
    return NULL;
  return rules_compare_range(terms, term->comparison, rules_range(terms->arena, term->operands[0]),
                             rules_range(terms->arena, term->operands[1]));
}

/* A comparison of a truth value b, or of its extension, that holds just when b does, is b. */
static const Term *compare_truth(Terms *terms, const Term *term) {
  const Term *left = term->operands[0];
  const Term *truth = is_extension(left) ? left->operands[0] : left;
  if (!term_is_integer(term->operands[1]) || truth->type != term->type)
    return NULL;
  Int right = term->operands[1]->value->integer;
  Int if_false = int_from(terms->arena, right.width, 0);
  Int if_true = int_from_signed(terms->arena, right.width, left->opcode == IR_SEXT ? -1 : 1);
  bool same = int_compare(term->comparison, if_true, right) &&
              !int_compare(term->comparison, if_false, right);
  return same ? truth : NULL;
}

/* A variable on the stack is not at null, unless the function allows that. */
static const Term *alloca_is_not_null(Terms *terms, const Term *term) {
  const Term *left = term->operands[0];
  if (!term_is_root(left, IR_ALLOCA) || !term_is_constant(term->operands[1], IR_NULL) ||
      !comparison_is_equality(term->comparison) || left->type->address_space ||
      left->value->block->function->behaviour.flags & IR_NULL_POINTER_IS_VALID)
    return NULL;
  return term_truth(terms, term->comparison == CMP_NE);
}

static const Term *select_known(Terms *terms, const Term *term) {
  (void)terms;
  const Term *condition = term->operands[0];
  if (!term_is_integer(condition))
    return NULL;
  return term->operands[int_is_zero(condition->value->integer) ? 2 : 1];
}

static const Term *select_same(Terms *terms, const Term *term) {
  (void)terms;
  return term->operands[1] == term->operands[2] ? term->operands[1] : NULL;
}

/* c ? true : false, c ? c : false and c ? true : c are c. */
static const Term *select_condition(Terms *terms, const Term *term) {
  const Term *condition = term->operands[0];
  if (term->type != condition->type)
    return NULL;
  bool same = (term->operands[1] == condition || term->operands[1] == term_truth(terms, true)) &&
              (term->operands[2] == condition || term->operands[2] == term_truth(terms, false));
  return same ? condition : NULL;
}

static const Term *zero_offset(Terms *terms, const Term *term) {
  (void)terms;
  const Term *pointer = term->operands[0];
  return term->base == pointer->base && term->offset == pointer->offset ? pointer : NULL;
}

/* A part of an aggregate is what was last inserted there. */
static const Term *extract_inserted(Terms *terms, const Term *term) {
  const Term *aggregate = term->operands[0];
  for (int step = 0;
       term_is_operation(aggregate, IR_INSERTVALUE) && !GVN_AT_SHARE(terms, CANDIDATES, 2, step);
       step++) {
    uint32_t wanted = term->count - 1;
    uint32_t inserted = aggregate->count - 2;
    uint32_t shared = 0;
    while (shared < wanted && shared < inserted &&
           term->operands[1 + shared] == aggregate->operands[2 + shared])
      shared++;
    if (shared == wanted || shared == inserted)
      return wanted == inserted ? aggregate->operands[1] : NULL;
    aggregate = aggregate->operands[0];
  }
  return NULL;
}

static const Term *constant_memory(Terms *terms, const Term *term) {
  const Term *address = term->operands[0];
  if (!term_is_constant(address->base, IR_GLOBAL))
    return NULL;
  const IrValue *constant =
      ir_constant_load(terms->module, address->base->value, address->offset, term->type);
  return constant ? term_constant(terms, constant) : NULL;
}

void rules_try(Terms *terms, Term *term, const Rule *rules, size_t count) {
  for (const Rule *rule = rules; rule < rules + count && !term->rule; rule++) {
    if (term->opcode < rule->first || term->opcode > rule->last)
      continue;
    const Term *result = rule->apply(terms, term);
    if (result) {
      term->simplest = result;
      term->rule = rule->name;
    }
  }
}

void rules_simplify(Terms *terms, Term *term) {
  static const Rule rules[] = {
      {"poison-operand", IR_ADD, IR_FCMP, poison_operand},
      {"fold-constants", IR_ADD, IR_CALL, fold_constants},
      {"cast-null", IR_PTRTOINT, IR_INTTOPTR, cast_null},
      {"cast-back", IR_TRUNC, IR_BITCAST, cast_back},
      {"compare-with-itself", IR_ICMP, IR_ICMP, compare_with_itself},
      {"compare-ranges", IR_ICMP, IR_ICMP, compare_ranges},
      {"compare-truth", IR_ICMP, IR_ICMP, compare_truth},
      {"alloca-is-not-null", IR_ICMP, IR_ICMP, alloca_is_not_null},
      {"select-known", IR_SELECT, IR_SELECT, select_known},
      {"select-same", IR_SELECT, IR_SELECT, select_same},
      {"select-condition", IR_SELECT, IR_SELECT, select_condition},
      {"zero-offset", IR_GETELEMENTPTR, IR_GETELEMENTPTR, zero_offset},
      {"extract-inserted", IR_EXTRACTVALUE, IR_EXTRACTVALUE, extract_inserted},
      {"constant-memory", IR_LOAD, IR_LOAD, constant_memory},
  };
  rules_try(terms, term, rules, COUNT_OF(rules));
  if (term->opcode >= IR_ADD && term->opcode <= IR_XOR && term_has_integer_type(term))
    rules_simplify_arithmetic(terms, term);
}
