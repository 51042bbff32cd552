/* Summarises the functions of a module, callees first. A call that closes a cycle of calls is known
 * by its attributes alone. The order is fixed, so no summary depends on who asked. */
#include "memory/effects.h"
#include "memory/streams.h"
#include "memory/unwritten.h"
#include "memory/variations.h"

/* A function that touches more different things counts as touching everything. */
enum { MOST_SUMMARY_ACCESSES = 32 };

typedef struct Summariser {
  Arena *scratch;
  IrModule *module;
  ModuleEffects *effects;
  uint8_t *global_uses;
  bool knows_streams;  /* some call on a stream is taken to have the library's meaning */
  bool has_own_stream; /* a body has shown that to be wrong */
} Summariser;

/* False for what the caller cannot see. */
static bool seen_by_caller(const Objects *objects, MemoryAccess *access) {
  const IrValue *object = access->object;
  ObjectKind kind = object ? object_kind(objects, object) : OBJECT_IS_UNKNOWN;
  bool is_named = kind == OBJECT_IS_ARGUMENT || kind == OBJECT_IS_GLOBAL;
  if (object && (object_is_in_frame(object) || object_is_constant(object)))
    return false;
  *access = (MemoryAccess){.reach = object && !is_named ? REACH_ESCAPED : access->reach,
                           .mode = access->mode,
                           .frees = access->frees,
                           .pointer = is_named ? object : NULL,
                           .tag = access->tag};
  return true;
}

static bool absorb(MemoryAccesses *list, MemoryAccess access) {
  for (uint32_t i = 0; i < list->count; i++) {
    MemoryAccess *old = &list->items[i];
    if (old->reach == access.reach && old->pointer == access.pointer && old->tag == access.tag &&
        old->frees == access.frees) {
      old->mode |= access.mode;
      return true;
    }
  }
  return false;
}

static void add_to_summary(Arena *scratch, MemoryAccesses *list, MemoryAccess access) {
  if (absorb(list, access))
    return;
  if (list->count >= MOST_SUMMARY_ACCESSES) {
    access.tag = NULL;
    if (access.pointer && access.pointer->kind == IR_GLOBAL)
      access = (MemoryAccess){.reach = REACH_ANYWHERE, .mode = access.mode};
  }
  if (!absorb(list, access))
    VECTOR_PUSH(scratch, list, access);
}

/* Assembly may reach the arguments without naming them, and `setjmp` hides paths. */
static bool defies_summary(const IrValue *value) {
  return ir_is_call(value) &&
         (ir_called_operand(value)->kind == IR_OPAQUE_CONSTANT || call_returns_twice(value));
}

/* `noundef` promises that no undef reaches the result, but says nothing of what is stored. */
static bool hides_undef(const IrFunction *function, MemoryAccesses accesses) {
  for (uint32_t i = 0; i < accesses.count; i++)
    if (accesses.items[i].mode & ACCESS_WRITES)
      return false;
  return function->result->flags & IR_NOUNDEF || function->signature->element->kind == IR_TYPE_VOID;
}

static bool goes_on(const Objects *objects, const IrValue *value) {
  if (ir_is_call(value))
    return call_returns(objects->effects, value);
  return value->opcode == IR_RET || value->opcode == IR_UNREACHABLE || ir_always_continues(value);
}

/* A loop that must progress ends if all that it does is to read and write memory. */
static bool loops_end(const IrFunction *function, MemoryAccesses accesses) {
  for (uint32_t i = 0; i < accesses.count && function->loops.count; i++)
    if (accesses.items[i].reach == REACH_OUTSIDE || accesses.items[i].reach == REACH_ANYWHERE)
      return false;
  for (uint32_t i = 0; i < function->loops.count; i++)
    if (!ir_loop_must_progress(function->loops.items[i]))
      return false;
  return !function->irreducible;
}

/* Whether the program stops in the block, as after a failed assertion.
 * Another call that does not return may throw or jump to where the program goes on. */
static bool is_dead_end(const Objects *objects, const IrBlock *block) {
  for (uint32_t i = 0; i < block->instructions.count; i++) {
    const IrValue *value = block->instructions.items[i];
    if (!ir_is_call(value))
      continue;
    if (call_ends_program(value))
      return true;
    const LibraryFunction *library = call_library(objects->effects, value);
    if (!call_returns(objects->effects, value) && !(library && library->traits & LIBRARY_STREAMS))
      return false;
  }
  return ir_terminator(block)->opcode == IR_UNREACHABLE;
}

/* No caller goes on to see what a dead end writes. But what it reads of the program's memory may
 * reach the last message or the exit status, so it depends on the writes before it. */
static bool matters_in_dead_end(const IrValue *value, MemoryAccess *access) {
  access->mode &= ACCESS_READS;
  return access->mode && access->reach <= REACH_ANYWHERE &&
         !(ir_is_call(value) && call_ends_program(value));
}

static void read_block(Arena *scratch, const Objects *objects, const IrBlock *block,
                       CallSummary *summary) {
  MemoryAccess few[2];
  MemoryAccesses own = {few, 0, COUNT_OF(few)};
  bool stops = !block->successors.count && is_dead_end(objects, block);
  for (uint32_t i = 0; i < block->instructions.count; i++) {
    const IrValue *value = block->instructions.items[i];
    host_poll(scratch->host);
    summary->is_known &= !defies_summary(value);
    summary->returns &= goes_on(objects, value);
    summary->variations |= stops ? 0 : variations_by(objects, value);
    own.count = 0;
    list_accesses(scratch, objects, value, &own);
    for (uint32_t j = 0; j < own.count; j++)
      if ((!stops || matters_in_dead_end(value, &own.items[j])) &&
          seen_by_caller(objects, &own.items[j]))
        add_to_summary(scratch, &summary->accesses, own.items[j]);
  }
}

static CallSummary read_body(Arena *scratch, const Objects *objects) {
  const IrFunction *function = objects->function;
  CallSummary summary = {.is_known = true, .returns = true, .is_begun = true};
  for (uint32_t i = 0; i < function->argument_count; i++)
    summary.variations |= variations_by(objects, function->values.items[i]);
  for (uint32_t i = 0; i < function->reverse_postorder.count; i++)
    read_block(scratch, objects, function->reverse_postorder.items[i], &summary);
  summary.returns &= loops_end(function, summary.accesses);
  if (hides_undef(function, summary.accesses))
    summary.variations &= ~(unsigned)VARIES_BY_UNDEF;
  else if (!variations_show(summary.variations) && may_read_unwritten(scratch, objects))
    summary.variations |= VARIES_BY_UNDEF;
  return summary;
}

/* Another copy of an inline function may be linked in its place. By the one-definition rule that
 * has the same effects. */
static void summarise(Summariser *summariser, const IrFunction *function) {
  Arena *arena = &summariser->module->arena;
  ArenaMark mark = arena_mark(summariser->scratch);
  Objects objects = {function, summariser->effects, .global_uses = summariser->global_uses};
  objects_find(summariser->scratch, &objects);
  summariser->has_own_stream |= summariser->knows_streams && function_uses_own_stream(&objects);
  summariser->effects->summaries[function->index].is_begun = true;
  if (function->is_called && !function->value->global->interposable &&
      !(function->behaviour.flags & (IR_PRESPLIT_COROUTINE | IR_HIDDEN_BODY))) {
    CallSummary summary = read_body(summariser->scratch, &objects);
    summary.accesses.items =
        arena_copy(arena, summary.accesses.items, summary.accesses.count * sizeof(MemoryAccess));
    summary.uses = arena_copy(arena, objects.uses, function->argument_count);
    summariser->effects->summaries[function->index] = summary;
  }
  arena_release(summariser->scratch, mark);
}

typedef struct Visit {
  const IrFunction *function;
  uint32_t next; /* of its values */
} Visit;

static const IrFunction *next_callee(Visit *visit, const bool *visited) {
  while (visit->next < visit->function->values.count) {
    const IrValue *value = visit->function->values.items[visit->next++];
    const IrFunction *callee = ir_is_call(value) ? value->call->callee : NULL;
    if (callee && callee->blocks.count && !visited[callee->index])
      return callee;
  }
  return NULL;
}

static void summarise_all(Summariser *summariser) {
  uint32_t count = summariser->module->functions.count;
  bool *visited = ARENA_ARRAY(summariser->scratch, bool, count);
  Visit *stack = ARENA_ARRAY(summariser->scratch, Visit, count);
  summariser->effects->summaries = ARENA_ARRAY(&summariser->module->arena, CallSummary, count);
  for (uint32_t i = 0; i < count; i++) {
    const IrFunction *next = visited[i] ? NULL : summariser->module->functions.items[i];
    for (uint32_t depth = 0; next || depth;) {
      if (next) {
        visited[next->index] = true;
        stack[depth++] = (Visit){next, 0};
      } else {
        summarise(summariser, stack[--depth].function);
      }
      next = depth ? next_callee(&stack[depth - 1], visited) : NULL;
    }
  }
}

/* Makes unknown calls of those with one of the traits. Returns the traits of the others. */
static uint32_t forget_library(ModuleEffects *effects, IrValues globals, uint32_t traits) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < globals.count; i++) {
    if (effects->library[i] && effects->library[i]->traits & traits)
      effects->library[i] = NULL;
    kept |= effects->library[i] ? effects->library[i]->traits : 0;
  }
  return kept;
}

/* A stream over the program's own memory, for one, makes every call on a stream an unknown one. */
static uint32_t redirected_traits(const IrModule *module, const uint8_t *in_data) {
  IrValues globals = module->globals;
  uint32_t traits = module_declares_stream(module) ? LIBRARY_STREAMS : 0;
  for (uint32_t i = 0; i < globals.count; i++)
    if (globals.items[i]->global->function)
      traits |= library_redirects(globals.items[i]->global->function, in_data[i]);
  return traits;
}

/* Only the objects of a body show some streams to be the program's own. The summaries are then
 * made again, which can only add to the uses of globals. */
static void summarise_module(Summariser *summariser) {
  IrValues globals = summariser->module->globals;
  uint32_t redirected = redirected_traits(summariser->module, summariser->global_uses);
  summariser->knows_streams =
      forget_library(summariser->effects, globals, redirected) & LIBRARY_STREAMS;
  summarise_all(summariser);
  if (!summariser->has_own_stream)
    return;
  forget_library(summariser->effects, globals, LIBRARY_STREAMS);
  summariser->knows_streams = false;
  summarise_all(summariser);
}

ModuleEffects *module_effects(Arena *scratch, IrModule *module) {
  if (module->effects)
    return module->effects;
  ArenaMark mark = arena_mark(scratch);
  IrValues globals = module->globals;
  ModuleEffects *effects = ARENA_NEW(&module->arena, ModuleEffects);
  uint8_t *global_uses = ARENA_ARRAY(&module->arena, uint8_t, globals.count);
  effects->library = ARENA_ARRAY(&module->arena, const LibraryFunction *, globals.count);
  Map seen = {0};
  for (uint32_t i = 0; i < globals.count; i++) {
    const IrGlobal *global = globals.items[i]->global;
    host_poll(scratch->host);
    if (global->function)
      effects->library[i] = library_function(global->function);
    if (global->initializer)
      objects_escape_in_constant(global_uses, scratch, &seen, global->initializer);
  }
  summarise_module(&(Summariser){scratch, module, effects, .global_uses = global_uses});
  arena_release(scratch, mark);
  /* A constant that the reader has not kept may hide the address of any global. */
  effects->global_uses = module->has_unread_constants ? NULL : global_uses;
  return module->effects = effects;
}
