/* From an instruction to the list of what it may touch. */
#include "ir/copy.h"
#include "memory/effects.h"

typedef struct Lister {
  Arena *arena;
  const Objects *objects;
  const IrValue *instruction;
  MemoryAccesses *list;
} Lister;

static void add(const Lister *lister, MemoryAccess access) {
  if (access.pointer && !ir_is_pointer(access.pointer->type))
    access = (MemoryAccess){.reach = REACH_ESCAPED, .mode = access.mode};
  if (access.pointer)
    access.object = object_of_pointer(lister->objects, access.pointer);
  if (access.mode)
    VECTOR_PUSH(lister->arena, lister->list, access);
}

static void add_reach(const Lister *lister, MemoryReach reach, unsigned mode) {
  add(lister, (MemoryAccess){.reach = reach, .mode = mode});
}

static void add_typed(const Lister *lister, unsigned mode, uint32_t address, const IrType *type) {
  const IrValue *instruction = lister->instruction;
  ModuleEffects *effects = (ModuleEffects *)lister->objects->effects;
  add(lister, (MemoryAccess){.mode = mode,
                             .pointer = instruction->operands[address],
                             .tag = effects ? tag_of(&effects->tags, instruction) : NULL,
                             .type = type});
  /* What other threads wrote may become visible, and they may see what this one wrote. */
  if (instruction->ordering > IR_MONOTONIC || instruction->opcode == IR_CMPXCHG)
    add_reach(lister, REACH_ANYWHERE, ACCESS_BOTH);
  if (instruction->ordering || instruction->flags & IR_VOLATILE)
    add_reach(lister, REACH_OUTSIDE, ACCESS_BOTH);
}

static void add_bulk(const Lister *lister) {
  const IrValue *const *operands = lister->instruction->operands;
  if (ir_intrinsic(lister->instruction) != IR_MEMSET)
    add(lister,
        (MemoryAccess){.mode = ACCESS_READS, .pointer = operands[1], .length = operands[2]});
  add(lister, (MemoryAccess){.mode = ACCESS_WRITES, .pointer = operands[0], .length = operands[2]});
  if (is_volatile_access(lister->instruction))
    add_reach(lister, REACH_OUTSIDE, ACCESS_BOTH);
}

/* What the call's attributes allow on one kind of memory. */
static unsigned allowed(const IrValue *call, uint32_t kind) {
  uint32_t effects = call->call->behaviour.effects & kind;
  return (effects & IR_READS ? ACCESS_READS : 0) | (effects & IR_WRITES ? ACCESS_WRITES : 0);
}

/* The object of a pointer leaves out the null that it may be, unless null is valid in the caller.
 */
static bool may_go_through_null(const IrValue *call) {
  return call->call->behaviour.flags & ~call->block->function->behaviour.flags &
         IR_NULL_POINTER_IS_VALID;
}

static void add_argument(const Lister *lister, uint32_t index, MemoryAccess access) {
  const IrValue *call = lister->instruction;
  if (!ir_is_pointer(ir_scalar_type(call->operands[index]->type)))
    return;
  uint32_t flags = ir_argument_flags(call, index);
  access.pointer = call->operands[index];
  access.mode &=
      allowed(call, IR_ON_ARGUMENTS) & (flags & IR_NO_WRITES ? ACCESS_READS : ACCESS_BOTH);
  if (flags & IR_BYVAL)
    return;
  add(lister, access);
  add_reach(lister, REACH_ESCAPED, may_go_through_null(call) ? access.mode : 0);
}

static int letter_of(const IrValue *call, const LibraryFunction *library, uint32_t argument) {
  if (argument < call->call->signature->count)
    return library->parameters[argument];
  return library->traits & LIBRARY_SCANS || library_may_convert(call, 'n') ? 'w' : 'r';
}

/* `%m` prints the message for errno. */
static unsigned mode_on_errno(const IrValue *call, const LibraryFunction *library) {
  bool reads = library->traits & LIBRARY_PRINTS && library_may_convert(call, 'm');
  return (reads ? ACCESS_READS : 0) | (library->traits & LIBRARY_ERRNO ? ACCESS_WRITES : 0);
}

static void add_by_library(const Lister *lister, const LibraryFunction *library) {
  const IrValue *call = lister->instruction;
  uint32_t traits = library->traits;
  for (uint32_t i = 0; i < call->call->argument_count; i++) {
    int letter = letter_of(call, library, i);
    bool writes = letter == 'w' || letter == 'f';
    if (letter != 'x')
      add_argument(lister, i,
                   (MemoryAccess){.mode = writes ? ACCESS_BOTH : ACCESS_READS,
                                  .is_string = letter == 's',
                                  .frees = letter == 'f'});
  }
  unsigned other = allowed(call, IR_ON_OTHER);
  add_reach(lister, REACH_ANYWHERE, library_is_replaceable(library) ? other : 0);
  add_reach(lister, REACH_ERRNO, other & mode_on_errno(call, library));
  add_reach(lister, REACH_STREAMS, traits & LIBRARY_STREAMS ? allowed(call, IR_ANY_EFFECT) : 0);
  add_reach(lister, REACH_OUTSIDE,
            allowed(call, IR_ON_OTHER | IR_ON_INACCESSIBLE) &
                (traits & LIBRARY_STATE    ? ACCESS_BOTH
                 : traits & LIBRARY_LOCALE ? ACCESS_READS
                                           : 0));
}

/* A pointer that the summary has lost track of may still be one of the arguments. If the call
 * promises not to keep that argument, its object may be one that no other pointer leads to. */
static bool is_lost(const Lister *lister, const CallSummary *summary, uint32_t argument) {
  return summary->uses[argument] & ADDRESS_GIVEN_AWAY &&
         !call_captures(lister->objects->effects, lister->instruction, argument);
}

static void add_lost_arguments(const Lister *lister, const CallSummary *summary,
                               MemoryAccess access) {
  access.reach = REACH_OBJECT;
  for (uint32_t i = 0; i < lister->instruction->call->argument_count; i++)
    if (is_lost(lister, summary, i))
      add_argument(lister, i, access);
}

static void add_by_summary(const Lister *lister, const CallSummary *summary) {
  bool any_lost = false;
  for (uint32_t i = 0; i < lister->instruction->call->argument_count; i++)
    any_lost |= is_lost(lister, summary, i);
  for (uint32_t i = 0; i < summary->accesses.count; i++) {
    MemoryAccess access = summary->accesses.items[i];
    if (access.pointer && access.pointer->kind == IR_ARGUMENT) {
      add_argument(lister, access.pointer->index, access);
      continue;
    }
    if (any_lost && (access.reach == REACH_ESCAPED || access.reach == REACH_ANYWHERE ||
                     access.reach == REACH_STREAMS))
      add_lost_arguments(lister, summary, access);
    access.mode &= allowed(lister->instruction, access.pointer ? IR_ON_OTHER : IR_ANY_EFFECT);
    add(lister, access);
  }
}

static void add_by_attributes(const Lister *lister) {
  const IrValue *call = lister->instruction;
  bool is_opaque =
      call->call->bundle_count || call_returns_twice(call) || call_may_synchronise(call);
  for (uint32_t i = 0; i < call->call->argument_count; i++)
    add_argument(lister, i, (MemoryAccess){.mode = ACCESS_BOTH});
  add_reach(lister, REACH_ANYWHERE, is_opaque ? ACCESS_BOTH : allowed(call, IR_ON_OTHER));
  add_reach(lister, REACH_OUTSIDE, allowed(call, IR_ON_INACCESSIBLE));
}

static void add_call(const Lister *lister) {
  const IrValue *call = lister->instruction;
  const LibraryFunction *library = call_library(lister->objects->effects, call);
  const CallSummary *summary = call_summary(lister->objects->effects, call);
  IrIntrinsic intrinsic = ir_intrinsic(call);
  if (intrinsic == IR_ASSUME || intrinsic == IR_DBG || ir_is_inlined(call))
    return;
  for (uint32_t i = 0; i < call->call->argument_count; i++)
    if (ir_argument_flags(call, i) & IR_BYVAL)
      add(lister, (MemoryAccess){.mode = ACCESS_READS, .pointer = call->operands[i]});
  if (is_bulk_access(call))
    add_bulk(lister);
  else if (library)
    add_by_library(lister, library);
  else if (summary && !call->call->signature->variadic)
    add_by_summary(lister, summary);
  else
    add_by_attributes(lister);
}

void list_accesses(Arena *arena, const Objects *objects, const IrValue *instruction,
                   MemoryAccesses *list) {
  Lister lister = {arena, objects, instruction, list};
  const IrValue *const *operands = instruction->operands;
  if (instruction->opcode == IR_LOAD)
    add_typed(&lister, ACCESS_READS, 0, instruction->type);
  else if (instruction->opcode == IR_STORE)
    add_typed(&lister, ACCESS_WRITES, 1, operands[0]->type);
  else if (instruction->opcode == IR_ATOMICRMW || instruction->opcode == IR_CMPXCHG)
    add_typed(&lister, ACCESS_BOTH, 0, operands[1]->type);
  else if (ir_is_call(instruction))
    add_call(&lister);
  else if (ir_may_write_memory(instruction))
    add_reach(&lister, REACH_ANYWHERE, ACCESS_BOTH);
}
