/* Runs the part of a loop that starts from constants. */
#include "analysis/loops/phi.h"
#include "analysis/loops/update.h"
#include "analysis/values/values.h"

#include "ir/compute.h"

enum { SIMULATED_COUNT_WIDTH = 32 };

static const Rule EXACT_FLOATS = {
    "count.float", "The floating-point counter that {place} tests is never rounded, so it passes "
                   "its bound after {result} steps, as an integer would."};

/* An integer, or an offset from a global. */
typedef struct Concrete {
  Int value;
  const IrValue *base;
  bool known;
} Concrete;

typedef struct Simulation {
  State *state;
  const IrLoop *loop;
  Map values;   /* IrValue -> Concrete, on this iteration */
  bool at_exit; /* operands take their last values from their expressions */
} Simulation;

static Concrete concrete_expr(Context *ctx, const Expr *e) {
  if (expr_is_constant(e))
    return (Concrete){e->value, NULL, true};
  if (e->kind == EXPR_SYMBOL && e->symbol->is_null)
    return (Concrete){int_from(&ctx->scratch, e->type.width, 0), NULL, true};
  const Expr *base = expr_pointer_base(e);
  const IrValue *origin =
      base->type.pointer && base->kind == EXPR_SYMBOL ? base->symbol->origin : NULL;
  const Expr *offset = origin && origin->kind == IR_GLOBAL ? expr_sub(ctx, e, base, 0) : NULL;
  return offset && expr_is_constant(offset) ? (Concrete){offset->value, origin, true}
                                            : (Concrete){0};
}

static Concrete concrete(Simulation *simulation, const IrValue *value, uint32_t depth);

static Concrete loaded(Simulation *simulation, const IrValue *load, uint32_t depth) {
  State *state = simulation->state;
  Concrete address = concrete(simulation, load->operands[0], depth);
  if (!address.known || !address.base || (load->flags & IR_VOLATILE))
    return (Concrete){0};
  const IrValue *constant = ir_constant_load(state->function->module, address.base,
                                             int_clamped(address.value, UINT64_MAX), load->type);
  return constant ? concrete_expr(state->ctx, value_expr(state, constant)) : (Concrete){0};
}

static Concrete indexed(Simulation *simulation, const IrValue *gep, uint32_t depth) {
  Arena *arena = &simulation->state->ctx->scratch;
  Concrete address = concrete(simulation, gep->operands[0], depth);
  const IrType *type = NULL;
  for (uint32_t i = 1; address.known && i < gep->operand_count; i++) {
    Concrete index = concrete(simulation, gep->operands[i], depth);
    if (!index.known)
      return index;
    IrAddressStep step = ir_address_step(gep, i, &type);
    Int bytes = int_from(arena, address.value.width, step.bytes);
    if (step.scaled)
      bytes = int_mul(arena, bytes, int_resize(arena, index.value, bytes.width, SIGNED));
    address.value = int_add(arena, address.value, bytes);
    address.known = !step.scalable;
  }
  return address;
}

static Concrete checked(Simulation *simulation, const IrValue *part, uint32_t depth) {
  Arena *arena = &simulation->state->ctx->scratch;
  const IrValue *call = part->operands[0];
  Concrete a = concrete(simulation, call->operands[0], depth);
  Concrete b = a.known ? concrete(simulation, call->operands[1], depth) : a;
  if (!b.known)
    return b;
  bool overflows = ir_compute_with_overflow(arena, ir_intrinsic(call), a.value, b.value, &a.value);
  return overflow_source(part, 0) ? a : (Concrete){int_from(arena, 1, overflows), NULL, true};
}

/* Offsets from one global are equal just where the addresses are, and a global is not null. */
static Concrete compared_addresses(Simulation *simulation, const IrValue *test, uint32_t depth) {
  Concrete a = concrete(simulation, test->operands[0], depth);
  Concrete b = a.known ? concrete(simulation, test->operands[1], depth) : a;
  if (!b.known || !comparison_is_equality(test->comparison))
    return (Concrete){0};
  const IrValue *global = a.base ? a.base : b.base;
  bool against_null = (!a.base || !b.base) && int_is_zero(a.value) && int_is_zero(b.value);
  if (a.base != b.base && !(against_null && global->global->linkage != IR_EXTERN_WEAK &&
                            !global->global->attributes && !global->type->address_space))
    return (Concrete){0};
  bool equal = a.base == b.base && int_equal(a.value, b.value);
  return (Concrete){
      int_from(&simulation->state->ctx->scratch, 1, equal == (test->comparison == CMP_EQ)), NULL,
      true};
}

static Concrete computed(Simulation *simulation, const IrValue *value, uint32_t depth) {
  if (value->opcode == IR_LOAD)
    return loaded(simulation, value, depth);
  if (value->opcode == IR_GETELEMENTPTR)
    return indexed(simulation, value, depth);
  if (overflow_source(value, 0) || overflow_source(value, 1))
    return checked(simulation, value, depth);
  if (value->opcode == IR_ICMP && ir_is_pointer(value->operands[0]->type))
    return compared_addresses(simulation, value, depth);
  Int operands[IR_MOST_COMPUTED_OPERANDS];
  /* An expression gives the value only where it is not poison, and a freeze can tell. */
  uint32_t count =
      ir_is_integer(value->type) && value->opcode != IR_FREEZE ? ir_computed_operands(value) : 0;
  for (uint32_t i = 0; i < count; i++) {
    Concrete operand = concrete(simulation, value->operands[i], depth);
    if (!operand.known || operand.base)
      return (Concrete){0};
    operands[i] = operand.value;
  }
  Concrete result = {0};
  result.known = count && ir_compute(&simulation->state->ctx->scratch, value, operands,
                                     &result.value) == IR_GIVES_VALUE;
  return result;
}

static void assign(Simulation *simulation, const IrValue *value, Concrete result) {
  Arena *arena = &simulation->state->ctx->scratch;
  map_put(arena, &simulation->values, value, arena_copy(arena, &result, sizeof result));
}

static Concrete concrete(Simulation *simulation, const IrValue *value, uint32_t depth) {
  State *state = simulation->state;
  if (value->kind == IR_INTEGER)
    return (Concrete){value->integer, NULL, true};
  const Concrete *known = map_get(&simulation->values, value);
  if (known || !analysis_models(value->type) || AT_SHARE(state->ctx, max_cases, 2, depth))
    return known ? *known : (Concrete){0};
  Concrete result = {0};
  if (simulation->at_exit)
    result = concrete_expr(state->ctx, expr_at_scope(state->ctx, value_expr(state, value),
                                                     loop_of(state, simulation->loop->parent)));
  else if (!ir_loop_defines(simulation->loop, value))
    result = concrete_expr(state->ctx, value_expr(state, value));
  else if (value->block->loop == simulation->loop)
    result = computed(simulation, value, depth + 1);
  assign(simulation, value, result);
  return result;
}

/* Gives the header's phis their values from outside, or from the iteration that has just run.
 * False where none is known. */
static bool carry(Simulation *simulation, bool from_inside) {
  const IrBlock *header = simulation->loop->header;
  Context *ctx = simulation->state->ctx;
  uint32_t count = 0;
  while (count < header->phi_count && !AT_SHARE(ctx, max_cases, 4, count))
    count++;
  Concrete *values = ARENA_ARRAY(&ctx->scratch, Concrete, count);
  bool any = false;
  for (uint32_t i = 0; i < count; i++) {
    const IrValue *phi = header->instructions.items[i];
    const IrValue *input = phi_input(phi, from_inside);
    values[i] = input ? concrete(simulation, input, 0) : (Concrete){0};
    any |= values[i].known;
  }
  simulation->values = (Map){0};
  for (uint32_t i = 0; i < count; i++)
    assign(simulation, header->instructions.items[i], values[i]);
  host_poll(simulation->state->ctx->arena.host);
  return any;
}

const Expr *simulate_exit(State *state, const IrLoop *loop, const IrBlock *block,
                          const Rule **rule) {
  const IrValue *branch = ir_terminator(block);
  Simulation simulation = {.state = state, .loop = loop};
  if (branch->opcode != IR_BR || block->loop != loop)
    return NULL;
  bool stays_if_true = ir_loop_contains_block(loop, block->successors.items[0]);
  if (branch->operands[0]->opcode == IR_FCMP && state->extended) {
    FloatExit found = float_exit_count(state, loop, branch->operands[0], stays_if_true);
    *rule = found.is_exact ? &EXACT_FLOATS : NULL;
    return found.count;
  }
  for (uint32_t iteration = 0;
       !AT_LIMIT(state->ctx, max_iterations, iteration) && carry(&simulation, iteration > 0);
       iteration++) {
    Concrete test = concrete(&simulation, branch->operands[0], 0);
    if (!test.known)
      return NULL;
    if (int_is_one(test.value) != stays_if_true)
      return expr_integer(state->ctx, SIMULATED_COUNT_WIDTH, iteration);
  }
  return NULL;
}

static void set_last_value(State *state, const IrValue *value, Concrete last) {
  Context *ctx = state->ctx;
  bool stated = last.known && (last.base != NULL) == ir_is_pointer(value->type);
  const Expr *e = stated ? expr_constant(ctx, last.value) : NULL;
  slot_of(state, value)->last_value =
      e && last.base ? expr_add(ctx, value_expr(state, last.base), e, 0) : e;
}

static void run_to_end(State *state, const IrLoop *loop, Int count) {
  Simulation simulation = {.state = state, .loop = loop};
  uint64_t last = int_clamped(count, UINT32_MAX);
  if (last && AT_LIMIT(state->ctx, max_iterations, last - 1))
    return;
  const LoopFacts *facts = loop_of(state, loop)->facts;
  for (uint64_t iteration = 0; iteration <= last; iteration++) {
    bool any = false;
    carry(&simulation, iteration > 0);
    for (uint32_t i = 0; i < facts->variables.count && !any; i++)
      any = concrete(&simulation, facts->variables.items[i].symbol->symbol->origin, 0).known;
    if (!any && iteration)
      return;
  }
  for (uint32_t i = 0; i < facts->variables.count; i++) {
    const IrValue *phi = facts->variables.items[i].symbol->symbol->origin;
    set_last_value(state, phi, concrete(&simulation, phi, 0));
  }
}

void find_last_value(State *state, const IrValue *value) {
  const IrLoop *origin = value->block->loop;
  const Loop *loop = loop_of(state, origin);
  const Expr *e = slot_of(state, value)->expr;
  if (e->kind != EXPR_SYMBOL || e->symbol->origin != value)
    return;
  bool constant_count = loop->count && expr_is_constant(loop->count);
  /* Under a symbolic count, it is mostly the tests whose operands end as constants. */
  bool has_hope = constant_count || (loop->count && (state->extended || e->type.width == 1));
  if (value->opcode != IR_PHI && has_hope) {
    Simulation simulation = {.state = state, .loop = origin, .at_exit = true};
    set_last_value(state, value, computed(&simulation, value, 0));
  } else if (constant_count && loop->facts->variables.count &&
             loop->facts->variables.items[0].symbol == e) {
    run_to_end(state, origin, loop->count->value);
  }
}
