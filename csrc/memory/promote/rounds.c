/* Promotion goes in rounds, since each load that is replaced may show two addresses to be equal.
 * The first round does the variables, as mem2reg would, and needs no questions about overlap. */
#include "memory/promote/round.h"
#include "memory/variations.h"

/* A round may take a walk's steps for every so many instructions. */
enum { MOST_ROUNDS = 4, INSTRUCTIONS_FOR_A_WALK = 8, LEAST_WALKS = 16 };

typedef struct Promoter {
  Arena *arena, *scratch;
  IrFunction *function;
  const ModuleEffects *effects;
  Memory *memory; /* of the function as it stands, if that is known already */
  uint32_t steps;
  bool changed, will_inline;
} Promoter;

static bool is_worth_reading(const Round *round, const IrValue *value) {
  if (!round->ssa.seen[value->index] || ir_copied(value)->equal || ir_is_inlined(value))
    return false;
  if (!round->of_variables && !ir_is_pointer(value->type) && !ir_is_held_integer(value->type))
    return false;
  if (value->opcode == IR_LOAD)
    return is_plain_access(value);
  IrIntrinsic intrinsic = ir_intrinsic(value);
  return (!intrinsic || intrinsic == IR_THREADLOCAL_ADDRESS) && !ir_returned_argument(value) &&
         !has_undef_operand(value) && call_is_repeatable(round->memory->objects.effects, value);
}

static bool visit(Promoter *promoter, Round *round, const IrValue *value) {
  round->budget->ran_out = round->ssa.is_given_up[value->index];
  bool is_replaced = is_worth_reading(round, value) && forward(round, value);
  ir_copied(value)->is_limited |= round->budget->ran_out;
  promoter->changed |= is_replaced || round->budget->ran_out;
  return is_replaced;
}

static bool forward_all(Promoter *promoter, Round *round) {
  IrBlocks blocks = round->function->reverse_postorder;
  bool changed = false;
  for (uint32_t i = 0; i < blocks.count; i++)
    for (uint32_t j = blocks.items[i]->phi_count; j < blocks.items[i]->instructions.count; j++) {
      round->present = blocks.items[i]->instructions.items[j];
      host_poll(round->arena->host);
      changed |= visit(promoter, round, round->present);
    }
  round->present = NULL;
  close_phis(round);
  return changed;
}

static void mark_promoted(const Round *round) {
  IrValues entry = round->function->blocks.items[0]->instructions;
  for (uint32_t i = 0; i < entry.count; i++)
    if (object_is_variable(&round->memory->objects, entry.items[i]))
      ((IrValue *)entry.items[i])->flags |= IR_PROMOTED;
  for (uint32_t i = 0; i < round->memory->objects.count; i++)
    if (round->ssa.is_given_up[i])
      ((IrValue *)round->function->values.items[i]->operands[0])->flags &= ~(uint32_t)IR_PROMOTED;
}

static void presume(Promoter *promoter, Round *round) {
  IrLoops loops = promoter->function->loops;
  for (uint32_t i = 0; i < loops.count; i++) {
    *ir_loop_note(loops.items[i]) = presume_in_loop(round, loops.items[i]);
    promoter->changed |= presumptions_of(loops.items[i]) || round->budget->ran_out;
  }
}

static Memory *present_memory(Promoter *promoter) {
  if (!promoter->memory)
    promoter->memory = memory_new(promoter->scratch, promoter->function, promoter->effects);
  return promoter->memory;
}

/* Returns whether a load was replaced. */
static bool run_round(Promoter *promoter, bool of_variables, bool is_last) {
  IrFunction *function = promoter->function;
  ArenaMark mark = arena_mark(promoter->scratch);
  uint64_t walks = function->values.count / INSTRUCTIONS_FOR_A_WALK + LEAST_WALKS;
  Budget budget = {walks * promoter->steps, promoter->steps, false};
  Round round = {promoter->scratch, promoter->arena, function, .budget = &budget,
                 .of_variables = of_variables};
  round.memory = of_variables ? memory_new(round.arena, function, NULL) : present_memory(promoter);
  round.ssa = memory_ssa(round.memory, of_variables, &budget);
  bool changed = forward_all(promoter, &round);
  if (of_variables)
    mark_promoted(&round);
  else if ((is_last || !changed) && !promoter->will_inline)
    presume(promoter, &round);
  ir_apply_changes(function);
  promoter->memory = NULL;
  arena_release(promoter->scratch, mark);
  return changed;
}

/* Writes what is known of a call in a loop into its attributes, where the analysis looks. Its
 * accesses stay as they are. */
static void sharpen_call(Promoter *promoter, IrValue *call) {
  MemoryAccesses accesses = memory_accesses(present_memory(promoter), call);
  IrBehaviour behaviour = call->call->behaviour;
  unsigned mode = 0;
  for (uint32_t i = 0; i < accesses.count; i++)
    mode |= accesses.items[i].mode;
  behaviour.effects &= mode & ACCESS_WRITES ? IR_ANY_EFFECT : IR_READS;
  if (call_returns(promoter->effects, call) && !(behaviour.flags & IR_NORETURN))
    behaviour.flags |= IR_WILLRETURN | IR_NOUNWIND;
  if (behaviour.effects == call->call->behaviour.effects &&
      behaviour.flags == call->call->behaviour.flags)
    return;
  IrCall *sharper = arena_copy(promoter->arena, call->call, sizeof(IrCall));
  sharper->behaviour = behaviour;
  call->call = sharper;
  promoter->changed = true;
}

static void sharpen_calls(Promoter *promoter) {
  IrValues values = promoter->function->values;
  for (uint32_t i = 0; i < values.count; i++) {
    const IrValue *value = values.items[i];
    if (ir_is_call(value) && value->block->reachable &&
        (call_library(promoter->effects, value) || call_summary(promoter->effects, value)))
      sharpen_call(promoter, (IrValue *)value);
  }
}

/* A first round finds the calls that are invariant, since those read better as they are. */
static void inline_steps(Promoter *promoter) {
  promoter->will_inline =
      has_stepping_call(promoter->scratch, promoter->effects, promoter->function, promoter->steps);
  if (!promoter->will_inline)
    return;
  run_round(promoter, false, false);
  inline_calls(promoter->scratch, promoter->effects, promoter->function, promoter->steps);
  promoter->will_inline = false;
  promoter->changed = true;
}

static void find_cells(Promoter *promoter) {
  ArenaMark mark = arena_mark(promoter->scratch);
  sharpen_calls(promoter);
  inline_steps(promoter);
  for (uint32_t i = 1; run_round(promoter, false, i == MOST_ROUNDS) && i < MOST_ROUNDS;)
    i++;
  arena_release(promoter->scratch, mark);
  /* Those who ask what a call does are told of the call itself. */
  for (uint32_t i = 0; i < promoter->function->values.count; i++)
    ir_copied(promoter->function->values.items[i])->is_inlined = false;
}

typedef struct Contents {
  bool reads, has_variables, has_hidden_edges;
} Contents;

/* After a second return from `setjmp`, memory is as no path of the graph leaves it. */
static Contents contents_of(const IrFunction *function) {
  Contents contents = {0};
  for (uint32_t i = function->argument_count; i < function->values.count; i++) {
    const IrValue *value = function->values.items[i];
    bool is_load = value->opcode == IR_LOAD;
    contents.reads |= is_load || (ir_is_call(value) && !ir_intrinsic(value));
    contents.has_variables |= is_load && value->operands[0]->opcode == IR_ALLOCA;
    contents.has_hidden_edges |= ir_is_call(value) && call_returns_twice(value);
  }
  return contents;
}

const IrFunction *promote_memory(Arena *arena, Arena *scratch, const IrFunction *function,
                                 uint32_t steps) {
  Contents contents = contents_of(function);
  bool has_cells = contents.reads && function->loops.count &&
                   !(function->behaviour.flags & IR_PRESPLIT_COROUTINE);
  if (!steps || contents.has_hidden_edges || !(has_cells || contents.has_variables))
    return function;
  Promoter promoter = {arena, scratch, .steps = steps};
  promoter.effects = has_cells ? module_effects(scratch, function->module) : NULL;
  ArenaMark mark = arena_mark(arena);
  promoter.function = ir_copy_function(arena, function);
  if (contents.has_variables)
    run_round(&promoter, true, false);
  if (has_cells)
    find_cells(&promoter);
  if (!promoter.changed) {
    arena_release(arena, mark);
    return function;
  }
  ArenaMark scratch_mark = arena_mark(scratch);
  name_added_values(arena, scratch, promoter.function);
  arena_release(scratch, scratch_mark);
  return promoter.function;
}
