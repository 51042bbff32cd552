#include "gvn/term.h"

#include "gvn/alias.h"
#include "gvn/rules.h"
#include "ir/poison.h"

enum { FIRST_CAPACITY = 64 };

static uint64_t hash_of(const Term *key) {
  uint64_t hash = (uint64_t)key->kind << 16 | (uint64_t)key->opcode << 8 | key->comparison;
  hash = hash_mix(hash_mix(hash, (uintptr_t)key->type), (uintptr_t)key->block);
  if (key->kind != TERM_OPERATION)
    hash = hash_mix(hash, (uintptr_t)key->value);
  for (uint32_t i = 0; i < key->count; i++)
    hash = hash_mix(hash, key->operands[i]->id);
  return hash;
}

/* An argument's attributes can make a call poison, and cannot be dropped. */
static bool same_call(const IrCall *a, const IrCall *b) {
  if (a->signature != b->signature || a->argument_count != b->argument_count)
    return false;
  for (uint32_t i = 0; i < a->argument_count; i++)
    if (a->arguments[i] != b->arguments[i])
      return false;
  return true;
}

static bool same_model(const Term *a, const Term *b) {
  if (a->value == b->value)
    return true;
  if (a->kind != TERM_OPERATION)
    return false;
  if (a->opcode == IR_GETELEMENTPTR)
    return a->value->element_type == b->value->element_type;
  return a->opcode != IR_CALL || same_call(a->value->call, b->value->call);
}

static bool same_term(const Term *a, const Term *b) {
  if (a->hash != b->hash || a->kind != b->kind || a->opcode != b->opcode ||
      a->comparison != b->comparison || a->type != b->type || a->block != b->block ||
      a->count != b->count)
    return false;
  for (uint32_t i = 0; i < a->count; i++)
    if (a->operands[i] != b->operands[i])
      return false;
  return same_model(a, b);
}

static const Term **find_slot(const Terms *terms, const Term *key) {
  uint32_t mask = terms->capacity - 1;
  uint32_t index = key->hash & mask;
  while (terms->slots[index] && !same_term(terms->slots[index], key))
    index = (index + 1) & mask;
  return &terms->slots[index];
}

static void grow(Terms *terms) {
  Terms old = *terms;
  uint32_t capacity = old.capacity ? 4 * old.capacity : FIRST_CAPACITY;
  terms->slots = ARENA_ARRAY(terms->arena, const Term *, capacity);
  terms->capacity = capacity;
  for (uint32_t i = 0; i < old.capacity; i++)
    if (old.slots[i])
      *find_slot(terms, old.slots[i]) = old.slots[i];
}

const Term *term_intern(Terms *terms, Term key) {
  if (2 * terms->count >= terms->capacity)
    grow(terms);
  key.hash = hash_of(&key);
  const Term **slot = find_slot(terms, &key);
  if (*slot)
    return *slot;

  key.operands = arena_copy(terms->arena, key.operands, key.count * sizeof(Term *));
  for (uint32_t i = 0; i < key.count; i++)
    if (key.operands[i]->scope > key.scope)
      key.scope = key.operands[i]->scope;
  Term *term = arena_copy(terms->arena, &key, sizeof key);
  term->id = ++terms->count;
  term->simplest = term->base = term->object = term;
  *slot = term;
  if (term->opcode == IR_GETELEMENTPTR)
    alias_locate(terms, term);
  if (term->kind == TERM_OPERATION)
    rules_simplify(terms, term);
  return term;
}

const Term *term_constant(Terms *terms, const IrValue *constant) {
  return term_intern(terms, (Term){.kind = TERM_CONSTANT,
                                   .opcode = constant->opcode,
                                   .type = constant->type,
                                   .value = constant});
}

const Term *term_integer(Terms *terms, Int integer) {
  return term_constant(terms, ir_integer_constant(terms->module, integer));
}

const Term *term_truth(Terms *terms, bool truth) {
  return term_integer(terms, int_from(terms->arena, 1, truth));
}

const Term *term_special(Terms *terms, IrKind kind, const IrType *type) {
  return term_constant(terms, ir_simple_constant(terms->module, kind, type));
}

static bool is_commutative_call(const IrCall *call) {
  IrIntrinsic intrinsic = call->intrinsic;
  return ((intrinsic >= IR_UMIN && intrinsic <= IR_SADD_SAT) ||
          intrinsic == IR_UADD_WITH_OVERFLOW || intrinsic == IR_SADD_WITH_OVERFLOW ||
          intrinsic == IR_UMUL_WITH_OVERFLOW || intrinsic == IR_SMUL_WITH_OVERFLOW) &&
         call->arguments[0] == call->arguments[1];
}

static bool can_exchange_operands(const IrValue *model) {
  switch (model->opcode) {
  case IR_ADD:
  case IR_MUL:
  case IR_AND:
  case IR_OR:
  case IR_XOR:
  case IR_FADD:
  case IR_FMUL:
  case IR_ICMP: return true;
  case IR_CALL: return is_commutative_call(model->call);
  default: return false;
  }
}

const Term *term_operation(Terms *terms, const IrValue *model, const Term **operands,
                           uint32_t count) {
  Term key = {.kind = TERM_OPERATION,
              .opcode = model->opcode,
              .type = model->type,
              .value = model,
              .operands = operands,
              .count = count};
  if (model->opcode == IR_ICMP || model->opcode == IR_FCMP)
    key.comparison = model->comparison;
  if (can_exchange_operands(model) && term_is_preferred(operands[0], operands[1])) {
    const Term *first = operands[0];
    operands[0] = operands[1];
    operands[1] = first;
    if (model->opcode == IR_ICMP)
      key.comparison = comparison_swap(key.comparison);
  }
  return term_intern(terms, key);
}

const Term *term_load(Terms *terms, const IrType *type, const Term *address, const Term *memory) {
  const Term *operands[] = {address, memory};
  return term_intern(terms, (Term){.kind = TERM_OPERATION,
                                   .opcode = IR_LOAD,
                                   .type = type,
                                   .operands = operands,
                                   .count = 2});
}

bool term_is_well_defined(const Term *term) {
  return (term->kind == TERM_CONSTANT || term->kind == TERM_ROOT) &&
         ir_is_never_poison(term->value);
}

static uint64_t rank_of(const Term *term) {
  if (term->kind == TERM_CONSTANT)
    return term_is_integer(term) || term_is_constant(term, IR_NULL) ? 0 : 1;
  return 2 + (uint64_t)term->scope;
}

bool term_is_preferred(const Term *a, const Term *b) {
  return rank_of(a) != rank_of(b) ? rank_of(a) < rank_of(b) : a->id < b->id;
}
