#include "analysis/values/join.h"
#include "analysis/guards/guards.h"

#include <limits.h>

/* One bit for each of the phi's inputs. */
typedef uint32_t Inputs;

static const IrBlock *fork_of(const IrValue *phi, Inputs inputs) {
  const IrBlock *fork = NULL;
  for (uint32_t i = 0; i < phi->operand_count; i++)
    if (inputs >> i & 1)
      fork = fork ? ir_common_dominator(fork, phi->incoming[i]) : phi->incoming[i];
  return fork;
}

/* Those inputs that are reached only by way of this successor of the fork. */
static Inputs behind(const IrValue *phi, Inputs inputs, const IrBlock *fork, uint32_t side) {
  const IrBlock *target = fork->successors.items[side];
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    const IrBlock *from = phi->incoming[i];
    if (from == fork ? target != phi->block : !ir_edge_dominates(fork, target, from))
      inputs &= ~((Inputs)1 << i);
  }
  return inputs;
}

/* The value of the phi, given that it is reached by one of these inputs. */
static const Expr *choice_among(State *state, const IrValue *phi, Inputs inputs) {
  const IrValue *first = phi->operands[__builtin_ctz(inputs)];
  bool all_alike = true;
  for (uint32_t i = 0; i < phi->operand_count; i++)
    all_alike &= !(inputs >> i & 1) || phi->operands[i] == first;
  if (all_alike)
    return value_expr(state, first);
  const IrBlock *fork = fork_of(phi, inputs);
  const IrValue *branch = ir_terminator(fork);
  if (branch->opcode != IR_BR || !branch->operand_count || fork->loop != phi->block->loop)
    return NULL;
  Inputs sides[] = {behind(phi, inputs, fork, 0), behind(phi, inputs, fork, 1)};
  if (!sides[0] || (sides[0] ^ sides[1]) != inputs || !sides[1])
    return NULL;
  const Expr *then = choice_among(state, phi, sides[0]);
  const Expr *otherwise = then ? choice_among(state, phi, sides[1]) : NULL;
  if (!otherwise)
    return NULL;
  const Expr *condition = value_condition(state, branch->operands[0], phi->block->loop);
  return expr_select(state->ctx, expr_without_use_flags(state->ctx, condition), then, otherwise);
}

const Expr *join_definition(State *state, const IrValue *phi) {
  if (!state->extended || is_header_phi(phi) || !phi->block->loop ||
      phi->block->loop->irreducible || phi->operand_count < 3 ||
      phi->operand_count >= sizeof(Inputs) * CHAR_BIT ||
      AT_SHARE(state->ctx, max_cases, 8, phi->operand_count - 1))
    return NULL;
  for (uint32_t i = 0; i < phi->operand_count; i++)
    if (!phi->incoming[i]->reachable)
      return NULL;
  return choice_among(state, phi, ((Inputs)1 << phi->operand_count) - 1);
}
