/* What a phi's next value is computed from. */
#include "analysis/loops/update.h"
#include "analysis/loops/phi.h"
#include "analysis/values/values.h"

static const bool ANSWERS[] = {false, true};

static bool holds_within(Chain *chain, const IrValue *value, uint32_t depth) {
  Context *ctx = chain->state->ctx;
  const IrBlock *header = chain->phi->block;
  if (value == chain->phi)
    return true;
  if (!ir_loop_defines(header->loop, value) || value->opcode == IR_LOAD ||
      (value->opcode == IR_PHI && value->block == header))
    return false;
  const bool *known = map_get(&chain->holds, value);
  if (known || AT_LIMIT(ctx, max_cases, depth) ||
      AT_LIMIT(ctx, max_proof_steps, chain->holds.count))
    return known && *known;
  map_put(&ctx->scratch, &chain->holds, value, &ANSWERS[false]);
  bool holds = false;
  /* An inner loop's phi is in the chain if its start is. */
  for (uint32_t i = 0; i < value->operand_count && !holds; i++)
    if (value->opcode != IR_PHI || value->incoming[i]->order < value->block->order)
      holds = holds_within(chain, value->operands[i], depth + 1);
  map_put(&ctx->scratch, &chain->holds, value, &ANSWERS[holds]);
  return holds;
}

bool chain_holds(Chain *chain, const IrValue *value) {
  return holds_within(chain, value, 0);
}

/* Whether a branch of the loop picks its value: it is the phi of a join or of an inner loop, or one
 * of the header to which the latches bring different values. */
static bool is_picked_by_branch(const IrValue *value, const IrBlock *header) {
  return value->opcode == IR_PHI && (value->block != header || !phi_input(value, true));
}

/* Any branch may depend on the phi. */
bool forgets_itself(State *state, const IrValue *phi) {
  Context *ctx = state->ctx;
  VECTOR(const IrValue *) pending = {0};
  Map seen = {0};
  VECTOR_PUSH(&ctx->scratch, &pending, phi);
  while (pending.count) {
    const IrValue *value = pending.items[--pending.count];
    if (is_picked_by_branch(value, phi->block))
      return false;
    for (uint32_t i = 0; i < value->operand_count; i++) {
      const IrValue *operand = value->operands[i];
      if (!ir_loop_defines(phi->block->loop, operand) || map_get(&seen, operand))
        continue;
      if (operand == phi || AT_LIMIT(ctx, max_cases, seen.count))
        return false;
      map_put(&ctx->scratch, &seen, operand, operand);
      VECTOR_PUSH(&ctx->scratch, &pending, operand);
    }
  }
  return true;
}

typedef struct GrowthSearch {
  Context *ctx;
  const IrValue *phi;
  Sign sign;
  uint32_t steps;
} GrowthSearch;

/* Growth is a lower bound, so large numbers may be rounded down. */
static uint32_t clamped(uint64_t number) {
  return number < UINT16_MAX ? (uint32_t)number : UINT16_MAX;
}

static LeastGrowth growth_of(GrowthSearch *search, const IrValue *value);

static LeastGrowth growth_of_inputs(GrowthSearch *search, const IrValue *choice) {
  LeastGrowth least = {UINT16_MAX, UINT16_MAX};
  for (uint32_t i = choice->opcode == IR_SELECT; i < choice->operand_count && least.ratio; i++) {
    if (choice == search->phi && !comes_round(choice, i))
      continue;
    LeastGrowth own = growth_of(search, choice->operands[i]);
    least.ratio = own.ratio < least.ratio ? own.ratio : least.ratio;
    least.offset = own.offset < least.offset ? own.offset : least.offset;
  }
  return least;
}

static LeastGrowth growth_of(GrowthSearch *search, const IrValue *value) {
  if (value == search->phi)
    return (LeastGrowth){1, 0};
  if (!ir_loop_defines(search->phi->block->loop, value) ||
      AT_SHARE(search->ctx, max_cases, 4, search->steps++))
    return (LeastGrowth){0};
  if (value->opcode == IR_SELECT || (value->opcode == IR_PHI && !is_header_phi(value)))
    return growth_of_inputs(search, value);
  Arithmetic link;
  if (value->opcode == IR_SHL)
    link = (Arithmetic){IR_SHL, value->operands[0], value->operands[1], value->flags & FLAGS_BOTH};
  else if (!match_arithmetic(value, &link) || link.opcode == IR_SUB)
    return (LeastGrowth){0};
  bool constant_first = link.left->kind == IR_INTEGER && link.opcode != IR_SHL;
  const IrValue *constant = constant_first ? link.left : link.right;
  if (constant->kind != IR_INTEGER || int_is_negative(constant->integer) ||
      !(link.flags & flag_of(search->sign)))
    return (LeastGrowth){0};
  LeastGrowth growth = growth_of(search, constant_first ? link.right : link.left);
  uint64_t number = link.opcode == IR_SHL ? 1U << int_clamped(constant->integer, 16)
                                          : int_clamped(constant->integer, UINT16_MAX);
  return link.opcode == IR_ADD
             ? (LeastGrowth){growth.ratio, clamped(growth.offset + number)}
             : (LeastGrowth){clamped(growth.ratio * number), clamped(growth.offset * number)};
}

LeastGrowth least_growth(State *state, const IrValue *phi, Sign sign) {
  return growth_of_inputs(&(GrowthSearch){state->ctx, phi, sign, 0}, phi);
}
