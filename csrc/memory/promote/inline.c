/* Spells out calls of small functions without branches, such as the operators of a C++ iterator.
 *
 * The call stays. The callee's loads and arithmetic are added before it, and its stores after it,
 * where they write once more what the call has written. So the copy runs as the source does, and
 * the rounds can look at the added values and ignore the call. For that, no load may follow a
 * store. The callee's own allocas are followed here, and never reach the copy. */
#include "memory/promote/round.h"

/* The instructions of a call, with those of the calls within it. */
enum { MOST_INLINED = 128, DEEPEST_INLINED = 6 };

/* A value of the caller, or an offset in an alloca of a callee. */
typedef struct Operand {
  const IrValue *value;
  uint32_t frame_object; /* numbers the alloca from 1; 0 for a value */
  uint64_t offset;
} Operand;

typedef struct Slot {
  Operand address, contents;
  const IrType *type;
} Slot;

typedef struct Inliner {
  Arena *arena;
  const ModuleEffects *effects;
  const IrValue *call;
  IrFunction *function; /* null in a trial, which adds nothing */
  VECTOR(Slot) slots;
  uint32_t size;
  bool writes;
} Inliner;

static Operand operand_of(const Operand *frame, const IrValue *value) {
  bool is_defined = value->kind != IR_UNDEF && value->kind != IR_POISON;
  return ir_is_local(value) ? frame[value->index] : (Operand){.value = is_defined ? value : NULL};
}

static bool is_known(Operand operand) {
  return operand.value || operand.frame_object;
}

static bool is_scalar(const IrType *type) {
  return ir_is_pointer(type) || ir_is_held_integer(type);
}

/* The user's pointer from which an address comes, which names what is loaded there. */
static const IrValue *root_of(const IrValue *address, const IrValue *call) {
  while (address->opcode == IR_GETELEMENTPTR && address->flags & IR_ADDED)
    address = address->operands[0];
  if (address->flags & IR_ADDED)
    return ir_copied(address)->through ? ir_copied(address)->through : ir_source_value(address);
  return ir_is_local(address) || address->kind == IR_GLOBAL ? address : call;
}

static bool add_instruction(Inliner *inliner, Operand *frame, const IrValue *model) {
  bool is_store = model->opcode == IR_STORE;
  for (uint32_t i = 0; i < model->operand_count; i++)
    if (!operand_of(frame, model->operands[i]).value || !is_scalar(model->operands[i]->type))
      return false;
  inliner->writes |= is_store;
  frame[model->index].value = model;
  if (inliner->function) {
    IrValue *copy = ir_add_beside(inliner->function, model, inliner->call, is_store);
    copy->flags |= IR_SPECULATIVE;
    for (uint32_t i = 0; i < model->operand_count; i++)
      copy->operands[i] = operand_of(frame, model->operands[i]).value;
    if (model->opcode == IR_LOAD)
      ir_copied(copy)->through = root_of(copy->operands[0], inliner->call);
    frame[model->index].value = copy;
  }
  return is_store || is_scalar(model->type);
}

/* The last store that touches those bytes of an alloca must have written just them. */
static Operand slot_contents(const Inliner *inliner, Operand address, const IrValue *load) {
  for (uint32_t i = inliner->slots.count; i--;) {
    const Slot *slot = &inliner->slots.items[i];
    if (slot->address.frame_object != address.frame_object ||
        offsets_are_apart(load->operands[0]->type, slot->address.offset, type_size(slot->type),
                          address.offset, type_size(load->type)))
      continue;
    return slot->address.offset == address.offset && slot->type == load->type ? slot->contents
                                                                              : (Operand){0};
  }
  return (Operand){0};
}

static bool follow_access(Inliner *inliner, Operand *frame, const IrValue *access) {
  bool is_store = access->opcode == IR_STORE;
  Operand address = operand_of(frame, access->operands[is_store]);
  if (!address.frame_object)
    return (is_store || !inliner->writes) && add_instruction(inliner, frame, access);
  if (!is_store)
    return is_known(frame[access->index] = slot_contents(inliner, address, access));
  const IrValue *stored = access->operands[0];
  VECTOR_PUSH(inliner->arena, &inliner->slots,
              (Slot){address, operand_of(frame, stored), stored->type});
  return true;
}

static const IrFunction *straight_callee(const Inliner *inliner, const IrValue *call) {
  const IrFunction *callee = call->call->callee;
  if (call->opcode != IR_CALL || !call_summary(inliner->effects, call) ||
      callee->blocks.count != 1 || call->call->signature->variadic ||
      callee->behaviour.flags & IR_NULL_POINTER_IS_VALID ||
      callee->values.count > MOST_INLINED - inliner->size)
    return NULL;
  for (uint32_t i = 0; i < call->call->argument_count; i++)
    if (ir_argument_attributes(call, i).flags & IR_BYVAL)
      return NULL;
  return ir_terminator(callee->blocks.items[0])->opcode == IR_RET ? callee : NULL;
}

static bool follow_call(Inliner *inliner, const Operand *outer, const IrValue *call, uint32_t depth,
                        Operand *result);

static bool follow(Inliner *inliner, Operand *frame, const IrValue *value, uint32_t depth) {
  Operand *result = &frame[value->index];
  if (value->opcode == IR_ALLOCA) {
    result->frame_object = ++inliner->size;
    return true;
  }
  if (is_lifetime_marker(value))
    return operand_of(frame, value->operands[value->call->argument_count - 1]).frame_object;
  if (ir_is_call(value))
    return ir_intrinsic(value) == IR_DBG || follow_call(inliner, frame, value, depth + 1, result);
  if (is_plain_access(value))
    return follow_access(inliner, frame, value);
  if (value->opcode == IR_GETELEMENTPTR && operand_of(frame, value->operands[0]).frame_object) {
    *result = operand_of(frame, value->operands[0]);
    return ir_is_pointer(value->type) && add_constant_offset(value, &result->offset);
  }
  return (is_address_arithmetic(value) || ir_is_division(value) || value->opcode == IR_ICMP ||
          value->opcode == IR_SELECT || value->opcode == IR_PTRTOINT) &&
         add_instruction(inliner, frame, value);
}

/* The outermost call has no `outer` frame. */
static bool follow_call(Inliner *inliner, const Operand *outer, const IrValue *call, uint32_t depth,
                        Operand *result) {
  bool has_room = depth < DEEPEST_INLINED && inliner->size < MOST_INLINED;
  const IrFunction *callee = has_room ? straight_callee(inliner, call) : NULL;
  if (!callee)
    return false;
  IrValues values = callee->values;
  Operand *frame = ARENA_ARRAY(inliner->arena, Operand, values.count);
  inliner->size += values.count;
  for (uint32_t i = 0; i < callee->argument_count; i++) {
    const IrValue *argument = ir_replacement(call->operands[i]);
    frame[i] = outer || ir_is_constant(argument) ? operand_of(outer, argument)
                                                 : (Operand){.value = argument};
  }
  for (uint32_t i = callee->argument_count; i + 1 < values.count; i++)
    if (!follow(inliner, frame, values.items[i], depth))
      return false;
  const IrValue *leave = values.items[values.count - 1];
  return !leave->operand_count || is_known(*result = operand_of(frame, leave->operands[0]));
}

typedef enum Outcome { REFUSED, ONLY_READS, WRITES } Outcome;

static Outcome inline_call(Inliner inliner) {
  const IrValue *call = inliner.call;
  if (call->opcode != IR_CALL || !call->block->reachable || ir_copied(call)->equal)
    return REFUSED;
  ArenaMark mark = arena_mark(inliner.arena);
  Operand result = {0};
  bool is_followed = follow_call(&inliner, NULL, call, 0, &result) && !result.frame_object;
  arena_release(inliner.arena, mark);
  if (inliner.function) {
    ir_copied(call)->equal = result.value;
    ir_copied(call)->is_inlined = true;
  }
  return !is_followed ? REFUSED : inliner.writes ? WRITES : ONLY_READS;
}

static Outcome try_call(Arena *scratch, const ModuleEffects *effects, const IrValue *call) {
  host_poll(scratch->host);
  return inline_call((Inliner){.arena = scratch, .effects = effects, .call = call});
}

bool has_stepping_call(Arena *scratch, const ModuleEffects *effects, const IrFunction *function) {
  for (uint32_t i = function->argument_count; i < function->source->values.count; i++) {
    const IrValue *value = function->values.items[i];
    if (value->block->loop && try_call(scratch, effects, value) == WRITES)
      return true;
  }
  return false;
}

void inline_calls(Arena *scratch, const ModuleEffects *effects, IrFunction *function) {
  for (uint32_t i = function->argument_count; i < function->source->values.count; i++) {
    const IrValue *call = function->values.items[i];
    Outcome outcome = try_call(scratch, effects, call);
    if (outcome == WRITES || (outcome == ONLY_READS && call->block->loop))
      inline_call(
          (Inliner){.arena = scratch, .effects = effects, .call = call, .function = function});
  }
  ir_apply_changes(function);
}
