/* Reductions. The instructions from a phi to its next value are followed backwards. If they apply
 * one operator, and are the only users of one another in the loop, the phi is a reduction. */
#include "analysis/loops/update.h"
#include "analysis/values/values.h"

/* A store to one fixed place only keeps the value: what reads it there is an access of its own. */
static bool keeps_value(State *state, const IrLoop *loop, const IrValue *user,
                        const IrValue *value) {
  return user->opcode == IR_STORE && user->operands[0] == value && !(user->flags & IR_VOLATILE) &&
         user->ordering == IR_NOT_ATOMIC &&
         expr_precedes(value_expr(state, user->operands[1]), loop_of(state, loop));
}

const uint32_t *count_uses(State *state, const IrLoop *loop) {
  uint32_t *uses = ARENA_ARRAY(&state->ctx->scratch, uint32_t, state->function->values.count);
  for (uint32_t i = 0; i < loop->blocks.count; i++) {
    const IrValues *instructions = &loop->blocks.items[i]->instructions;
    for (uint32_t j = 0; j < instructions->count; j++) {
      const IrValue *user = instructions->items[j];
      for (uint32_t k = 0; k < user->operand_count; k++)
        if (user->operands[k]->kind == IR_INSTRUCTION &&
            (k || !keeps_value(state, loop, user, user->operands[k])))
          uses[user->operands[k]->index]++;
    }
  }
  return uses;
}

typedef struct Search {
  Chain chain;
  const uint32_t *uses;
  Reduction found;
  VECTOR(const IrValue *) members;
  Map is_member;
  int64_t unexplained_uses;
  bool has_cast;
} Search;

/* Explains one use of the value as a link of the chain. */
static bool follow(Search *search, const IrValue *value) {
  Arena *arena = &search->chain.state->ctx->scratch;
  if (!chain_holds(&search->chain, value))
    return false;
  search->unexplained_uses--;
  if (!map_get(&search->is_member, value)) {
    map_put(arena, &search->is_member, value, value);
    VECTOR_PUSH(arena, &search->members, value);
    search->unexplained_uses += search->uses[value->index];
  }
  return true;
}

static bool applies(Search *search, Reducer reducer, const IrValue *other, bool in_any_order) {
  Reduction *found = &search->found;
  bool fits = reducer && (!found->reducer || found->reducer == reducer);
  found->reducer = reducer;
  found->reassociable &= reducer < REDUCE_FADD || in_any_order;
  found->only_counts &= other && !ir_loop_defines(search->chain.phi->block->loop, other);
  return fits;
}

static Reducer reducer_of_call(const IrValue *call) {
  IrIntrinsic intrinsic = ir_intrinsic(call);
  if (intrinsic >= IR_UMIN && intrinsic <= IR_SMAX)
    return (Reducer)(REDUCE_UMIN + intrinsic - IR_UMIN);
  if (ir_calls_intrinsic(call, "@llvm.minnum.") || ir_calls_intrinsic(call, "@llvm.minimum."))
    return REDUCE_FMIN;
  return ir_calls_intrinsic(call, "@llvm.maxnum.") || ir_calls_intrinsic(call, "@llvm.maximum.")
             ? REDUCE_FMAX
             : REDUCE_NONE;
}

static Reducer reducer_of(const IrValue *value) {
  switch (value->opcode) {
  case IR_ADD:
  case IR_SUB: return REDUCE_ADD;
  case IR_MUL: return REDUCE_MUL;
  case IR_AND: return REDUCE_AND;
  case IR_OR: return REDUCE_OR;
  case IR_XOR: return REDUCE_XOR;
  case IR_FADD:
  case IR_FSUB: return REDUCE_FADD;
  case IR_FMUL: return REDUCE_FMUL;
  default: return reducer_of_call(value);
  }
}

/* The order of floating-point extrema shows only in NaNs and in the sign of a zero. */
static bool allows_any_order(Reducer reducer, uint32_t flags) {
  return reducer >= REDUCE_FMIN ? (flags & IR_NNAN) && (flags & IR_NSZ) : flags & IR_REASSOC;
}

static bool follow_operation(Search *search, const IrValue *value) {
  if (ir_calls_intrinsic(value, "@llvm.fmuladd.") || ir_calls_intrinsic(value, "@llvm.fma."))
    return applies(search, REDUCE_FADD, NULL, value->flags & IR_REASSOC) &&
           follow(search, value->operands[2]);
  Reducer reducer = reducer_of(value);
  if (!reducer)
    return false;
  int side = value->opcode != IR_SUB && value->opcode != IR_FSUB &&
             !chain_holds(&search->chain, value->operands[0]);
  return applies(search, reducer, value->operands[!side],
                 allows_any_order(reducer, value->flags)) &&
         follow(search, value->operands[side]);
}

static bool writes_between(const IrValue *first, const IrValue *second) {
  const IrBlock *blocks[] = {first->block, second->block};
  bool between = false;
  for (int i = 0; i < 1 + (blocks[0] != blocks[1]); i++) {
    for (uint32_t j = 0; j < blocks[i]->instructions.count; j++) {
      const IrValue *value = blocks[i]->instructions.items[j];
      between = value == first || (between && value != second);
      if (between && ir_may_write_memory(value))
        return true;
    }
  }
  return false;
}

/* Unoptimised code loads the element once to compare it, and again to keep it. */
static bool is_copy_of(State *state, const IrValue *copy, const IrValue *original) {
  if (may_hold_undef(state, copy) || may_hold_undef(state, original))
    return false;
  if (copy == original)
    return true;
  if (copy->kind != IR_INSTRUCTION || copy->opcode != original->opcode ||
      copy->type != original->type)
    return false;
  if (copy->opcode != IR_LOAD)
    return analysis_models(copy->type) &&
           expr_same(value_expr(state, copy), value_expr(state, original));
  const IrBlocks *before = &copy->block->predecessors;
  return before->count == 1 && before->items[0] == original->block &&
         !((copy->flags | original->flags) & IR_VOLATILE) && !writes_between(original, copy) &&
         expr_same(value_expr(state, copy->operands[0]), value_expr(state, original->operands[0]));
}

/* The extremum that `test ? its left operand : its right one` is. */
static Reducer extremum_by(const IrValue *test, bool exchanged) {
  if (test->opcode == IR_ICMP) {
    if (comparison_is_equality(test->comparison))
      return REDUCE_NONE;
    bool least = comparison_is_less(test->comparison) != exchanged;
    return (Reducer)((least ? REDUCE_UMIN : REDUCE_UMAX) + comparison_sign(test->comparison));
  }
  unsigned order = test->comparison & (FLOAT_LESS | FLOAT_GREATER);
  if (order != FLOAT_LESS && order != FLOAT_GREATER)
    return REDUCE_NONE;
  return (order == FLOAT_LESS) != exchanged ? REDUCE_FMIN : REDUCE_FMAX;
}

/* Whether the phi is all that its branch decides: the sides have no effect but on its value. A
 * side may store that value, as unoptimised code does. */
static bool only_selects(State *state, const IrValue *phi) {
  const IrBlock *fork = phi->block->dominator;
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    const IrBlock *side = phi->incoming[i];
    if (side != fork && (side->dominator != fork || side->successors.count != 1))
      return false;
    for (uint32_t j = 0; side != fork && j < side->instructions.count; j++) {
      const IrValue *value = side->instructions.items[j];
      if (ir_has_side_effects(value) &&
          !keeps_value(state, phi->block->loop, value, phi->operands[i]))
        return false;
    }
  }
  return phi->block->phi_count == 1;
}

static bool follow_extremum(Search *search, const IrValue *value, const Selection *selection) {
  State *state = search->chain.state;
  const IrValue *test = selection->condition;
  bool keeps_if_true = chain_holds(&search->chain, selection->then);
  const IrValue *kept = keeps_if_true ? selection->then : selection->otherwise;
  const IrValue *other = keeps_if_true ? selection->otherwise : selection->then;
  if ((test->opcode != IR_ICMP && test->opcode != IR_FCMP) || test->kind != IR_INSTRUCTION ||
      search->uses[test->index] != 1)
    return false;
  int side = test->operands[1] == kept;
  Reducer reducer = extremum_by(test, side == keeps_if_true);
  /* The branch that depends on the phi may decide nothing else. */
  bool decides_more = value->opcode == IR_PHI && !only_selects(search->chain.state, value);
  /* A comparison ignores the sign of a zero anyway. It is the result that must not depend on it. */
  uint32_t flags = value->flags | (test->flags & IR_NNAN);
  return test->operands[side] == kept && is_copy_of(state, other, test->operands[!side]) &&
         !decides_more && applies(search, reducer, NULL, allows_any_order(reducer, flags)) &&
         follow(search, kept) && follow(search, test->operands[side]);
}

static bool follow_choice(Search *search, const IrValue *value) {
  Selection selection;
  if (match_selection(value, &selection) && chain_holds(&search->chain, selection.then) !=
                                                chain_holds(&search->chain, selection.otherwise))
    return follow_extremum(search, value, &selection);
  for (uint32_t i = value->opcode == IR_SELECT; i < value->operand_count; i++)
    if ((value != search->chain.phi || comes_round(value, i)) &&
        !follow(search, value->operands[i]))
      return false;
  return true;
}

/* A cast works lane by lane. Two floating-point types of one width hold different numbers. */
static bool holds_all_of(const IrType *type, const IrType *other) {
  return type == other || ir_scalar_type(type)->width > ir_scalar_type(other)->width;
}

static bool follow_member(Search *search, const IrValue *value) {
  if (value->opcode == IR_PHI || value->opcode == IR_SELECT)
    return follow_choice(search, value);
  if (value->opcode < IR_TRUNC || value->opcode > IR_FPEXT)
    return follow_operation(search, value);
  search->has_cast = true;
  return holds_all_of(value->type, search->chain.phi->type) && follow(search, value->operands[0]);
}

Reduction reduction_of(State *state, const IrValue *phi, const uint32_t *uses) {
  Search search = {{.state = state, .phi = phi},
                   uses,
                   .found = {REDUCE_NONE, true, true},
                   .unexplained_uses = 1};
  follow(&search, phi);
  for (uint32_t i = 0; i < search.members.count; i++)
    if (!follow_member(&search, search.members.items[i]))
      return (Reduction){0};
  /* The low bits of a sum, a product or a bitwise result depend on low bits alone. */
  bool cast_matters =
      search.has_cast && search.found.reducer >= REDUCE_UMIN && search.found.reducer <= REDUCE_SMAX;
  /* No flag allows the roundings to a narrower type to move. */
  search.found.reassociable &=
      !search.has_cast || search.found.reducer < REDUCE_FADD || search.found.reducer >= REDUCE_FMIN;
  return search.unexplained_uses || cast_matters ? (Reduction){0} : search.found;
}
