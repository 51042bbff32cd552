/* Congruences that the caller knows: two values are equal wherever neither is poison.
 *
 * One may stand for the other only if it is poison no more often. That is so if both are made by
 * ring operations from loop-invariant values, the leader's operations lose their
 * flags, and each invariant value reaches the other at least as early as it reaches the leader.
 * Each phi must feed itself, so that poison stays once it has come. And the leader must use a value
 * that may be undef only once, since undef - undef is not 0. */
#include "gvn/solver.h"
#include "ir/poison.h"

typedef struct Source {
  const IrValue *value;
  uint32_t delay; /* the fewest backedges between it and the result */
} Source;

typedef struct Sources {
  Source items[GVN_MOST_CANDIDATES];
  uint32_t count;
  uint32_t repeats; /* second uses of what may be undef; each cycle makes one */
} Sources;

static bool is_ring_operation(const IrValue *value, const IrLoop *loop) {
  if (value->kind != IR_INSTRUCTION)
    return false;
  switch (value->opcode) {
  case IR_ADD:
  case IR_SUB:
  case IR_MUL:
  case IR_TRUNC:
  case IR_GETELEMENTPTR: return true;
  case IR_SHL:
    return value->operands[1]->kind == IR_INTEGER &&
           int_clamped(value->operands[1]->integer, UINT32_MAX) < value->type->width;
  case IR_PHI: return value->block == loop->header;
  default: return false;
  }
}

static const Source *find_source(const Sources *sources, const IrValue *value) {
  for (uint32_t i = 0; i < sources->count; i++)
    if (sources->items[i].value == value)
      return &sources->items[i];
  return NULL;
}

/* An index that is narrower than an address is extended, which is no ring operation. */
static bool extends_operand(const IrValue *user, const IrValue *operand) {
  return user->opcode == IR_GETELEMENTPTR && ir_is_integer(operand->type) &&
         operand->type->width < user->type->index_width && operand->kind != IR_INTEGER;
}

/* False if the value is not of the kind above. A source that is found again by a shorter way is
 * listed twice, which only makes the test stricter. */
static bool collect_sources(Terms *terms, Sources *sources, const IrValue *result,
                            const IrLoop *loop) {
  *sources = (Sources){.items = {{result, 0}}, .count = 1};
  for (uint32_t i = 0; i < sources->count; i++) {
    Source source = sources->items[i];
    const IrValue *user = source.value;
    if (!is_ring_operation(user, loop)) {
      if (ir_loop_defines(loop, user) || user->kind == IR_UNDEF)
        return false;
      continue;
    }
    for (uint32_t k = 0; k < user->operand_count; k++) {
      const IrValue *operand = user->operands[k];
      bool delayed = user->opcode == IR_PHI && ir_loop_contains_block(loop, user->incoming[k]);
      const Source *known = find_source(sources, operand);
      if (extends_operand(user, operand) || GVN_AT_LIMIT(terms, CANDIDATES, sources->count))
        return false;
      sources->repeats += known && !ir_is_never_poison(operand);
      if (!known || known->delay > source.delay + delayed)
        sources->items[sources->count++] = (Source){operand, source.delay + delayed};
    }
  }
  return true;
}

static bool poisons_both(const Sources *leader, const Sources *follower, const IrLoop *loop) {
  for (uint32_t i = 0; i < leader->count; i++) {
    Source source = leader->items[i];
    if (is_ring_operation(source.value, loop) || ir_is_never_poison(source.value))
      continue;
    const Source *match = find_source(follower, source.value);
    if (!match || match->delay > source.delay || match->delay > 1)
      return false;
  }
  return true;
}

static bool feeds_itself(Terms *terms, const IrValue *phi, const IrLoop *loop) {
  Sources sources;
  const IrValue *next = phi->operands[ir_loop_contains_block(loop, phi->incoming[1])];
  const Source *own =
      collect_sources(terms, &sources, next, loop) ? find_source(&sources, phi) : NULL;
  return own && own->delay == 0;
}

static bool is_counter(Terms *terms, const Sources *sources, const IrLoop *loop, bool leads) {
  uint32_t cycles = 0;
  bool may_be_undef = false;
  for (uint32_t i = 0; i < sources->count; i++) {
    const IrValue *value = sources->items[i].value;
    if (!is_ring_operation(value, loop)) {
      may_be_undef |= !ir_is_never_poison(value);
    } else if (value->opcode == IR_PHI) {
      if (!feeds_itself(terms, value, loop))
        return false;
      cycles += find_source(sources, value) == &sources->items[i];
    }
  }
  return !leads || !may_be_undef || sources->repeats <= cycles;
}

static bool try_joining(Gvn *gvn, const IrValue *leader, const IrValue *value) {
  const IrLoop *loop = value->block->loop;
  Sources own, leaders;
  if (leader->type != value->type || !loop || leader->block->loop != loop ||
      loop->header->predecessors.count != 2 || !layout_dominates(leader, value) ||
      !collect_sources(&gvn->terms, &own, value, loop) ||
      !collect_sources(&gvn->terms, &leaders, leader, loop) ||
      !poisons_both(&leaders, &own, loop) || !is_counter(&gvn->terms, &own, loop, false) ||
      !is_counter(&gvn->terms, &leaders, loop, true))
    return false;
  gvn->given[value->index] = leader;
  for (uint32_t i = 0; i < leaders.count; i++)
    if (is_ring_operation(leaders.items[i].value, loop))
      VECTOR_PUSH(gvn->arena, &gvn->given_sources, (GivenSource){value, leaders.items[i].value});
  return true;
}

void given_accept_groups(Gvn *gvn) {
  for (uint32_t number = 0; number < gvn->options.group_count; number++) {
    IrValues group = gvn->options.groups[number];
    for (uint32_t i = 0; i < group.count; i++) {
      host_poll(gvn->arena->host);
      for (uint32_t k = 0; k < group.count && !GVN_AT_SHARE(&gvn->terms, CANDIDATES, 4, k); k++)
        if (try_joining(gvn, group.items[k], group.items[i]))
          break;
    }
  }
}
