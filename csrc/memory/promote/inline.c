/* Spells out calls of small functions without branches, such as the operators of a C++ iterator.
 *
 * The call stays. The callee's loads and arithmetic are added before it, and its stores after it,
 * where they write once more what the call has written. So the copy runs as the source does, and
 * the rounds can look at the added values and ignore the call. For that, no load may follow a
 * store. The callee's own allocas are followed here, and never reach the copy. */
#include "ir/poison.h"
#include "memory/promote/round.h"

/* The share of the budget for the instructions of a call, with those of the calls within it. */
enum { SIZE_SHARE = 2 };

/* A value of the caller, or an offset in an alloca of a callee. */
typedef struct Operand {
  const IrValue *value;
  uint32_t frame_object; /* numbers the alloca from 1; 0 for a value */
  uint64_t offset;
} Operand;

/* A write of such an alloca. One without a type is a copy, and `contents` is its source.
 * One without a size may touch all of the alloca. */
typedef struct Slot {
  Operand address, contents;
  const IrType *type;
  uint64_t size;
} Slot;

typedef struct Inliner {
  Arena *arena;
  const ModuleEffects *effects;
  Budget budget;
  const IrValue *call;
  IrFunction *function; /* null in a trial, which adds nothing */
  VECTOR(Slot) slots;
  uint32_t size;
  bool writes;
} Inliner;

static Operand operand_of(const Operand *frame, const IrValue *value) {
  if (ir_is_local(value))
    return frame[value->index];
  return (Operand){.value = is_indefinite_constant(value) ? NULL : value};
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
    if (is_plain_access(model))
      ir_copied(copy)->through = root_of(copy->operands[is_store], inliner->call);
    frame[model->index].value = copy;
  }
  return is_store || is_scalar(model->type);
}

/* Reads the caller's memory in place of a copy of it, which knew no type and no alignment. */
static bool load_original(Inliner *inliner, Operand *frame, const IrValue *load, Operand original) {
  Operand *address = &frame[load->operands[0]->index];
  Operand copy = *address;
  if (!original.value || original.offset || inliner->writes ||
      original.value->type != load->operands[0]->type)
    return false;
  *address = original;
  bool is_added = add_instruction(inliner, frame, load);
  *address = copy;
  if (inliner->function) {
    IrValue *added = (IrValue *)frame[load->index].value;
    added->attachments = added->end;
    added->alignment_log = 0;
  }
  return is_added;
}

/* The last write that touches those bytes of an alloca must have stored just them, or copied them.
 */
static bool load_slot(Inliner *inliner, Operand *frame, const IrValue *load) {
  Operand address = operand_of(frame, load->operands[0]);
  uint64_t size = type_size(load->type);
  for (uint32_t i = inliner->slots.count; i-- && address.frame_object;) {
    const Slot *slot = &inliner->slots.items[i];
    if (slot->address.frame_object != address.frame_object ||
        offsets_are_apart(load->operands[0]->type, slot->address.offset, slot->size, address.offset,
                          size))
      continue;
    uint64_t inside = address.offset - slot->address.offset;
    if (slot->type)
      return !inside && slot->type == load->type &&
             !ir_promises_may_poison(ir_value_attributes(load)) &&
             is_known(frame[load->index] = slot->contents);
    if (size > slot->size || inside > slot->size - size)
      return false;
    address = slot->contents;
    address.offset += inside;
  }
  return load_original(inliner, frame, load, address);
}

static bool follow_access(Inliner *inliner, Operand *frame, const IrValue *access) {
  bool is_store = access->opcode == IR_STORE;
  Operand address = operand_of(frame, access->operands[is_store]);
  if (!address.frame_object)
    return (is_store || !inliner->writes) && add_instruction(inliner, frame, access);
  if (!is_store)
    return load_slot(inliner, frame, access);
  const IrValue *stored = access->operands[0];
  VECTOR_PUSH(inliner->arena, &inliner->slots,
              (Slot){address, operand_of(frame, stored), stored->type, type_size(stored->type)});
  return true;
}

/* C++ passes and returns a small class by copying it into an alloca. */
static bool follow_copy(Inliner *inliner, const Operand *frame, const IrValue *call) {
  Slot slot = {.address = operand_of(frame, call->operands[0]),
               .contents = operand_of(frame, call->operands[1]),
               .size = access_size(&(MemoryAccess){.length = call->operands[2]})};
  VECTOR_PUSH(inliner->arena, &inliner->slots, slot);
  return slot.address.frame_object && slot.size && !is_volatile_access(call);
}

/* An alloca holds nothing once its life has ended or begun again. */
static bool follow_marker(Inliner *inliner, const Operand *frame, const IrValue *call) {
  Operand address = operand_of(frame, call->operands[call->call->argument_count - 1]);
  VECTOR_PUSH(inliner->arena, &inliner->slots, (Slot){.address = address});
  return address.frame_object;
}

/* Whether its arguments and its result pass between the two functions as they are. */
static bool passes_plainly(const IrValue *call) {
  for (uint32_t i = 0; i < call->call->argument_count; i++) {
    IrAttributes attributes = ir_argument_attributes(call, i);
    if (attributes.flags & IR_BYVAL || ir_promises_may_poison(attributes))
      return false;
  }
  return !ir_promises_may_poison(ir_value_attributes(call));
}

static const IrFunction *straight_callee(Inliner *inliner, const IrValue *call) {
  const IrFunction *callee = call->call->callee;
  if (!call_summary(inliner->effects, call) || callee->blocks.count != 1 ||
      call->call->signature->variadic || callee->behaviour.flags & IR_NULL_POINTER_IS_VALID ||
      budget_at_share(&inliner->budget, SIZE_SHARE, inliner->size + callee->values.count))
    return NULL;
  return passes_plainly(call) && ir_terminator(callee->blocks.items[0])->opcode == IR_RET ? callee
                                                                                          : NULL;
}

static bool follow_call(Inliner *inliner, const Operand *outer, const IrValue *call,
                        Operand *result);

static bool follow(Inliner *inliner, Operand *frame, const IrValue *value) {
  Operand *result = &frame[value->index];
  if (value->opcode == IR_ALLOCA) {
    result->frame_object = ++inliner->size;
    return true;
  }
  if (is_lifetime_marker(value))
    return follow_marker(inliner, frame, value);
  if (ir_intrinsic(value) == IR_MEMCPY)
    return follow_copy(inliner, frame, value);
  if (ir_is_call(value))
    return ir_intrinsic(value) == IR_DBG || follow_call(inliner, frame, value, result);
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
static bool follow_call(Inliner *inliner, const Operand *outer, const IrValue *call,
                        Operand *result) {
  const IrFunction *callee = straight_callee(inliner, call);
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
    if (!follow(inliner, frame, values.items[i]))
      return false;
  const IrValue *leave = values.items[values.count - 1];
  return !leave->operand_count || is_known(*result = operand_of(frame, leave->operands[0]));
}

typedef enum Outcome { REFUSED, ONLY_READS, WRITES } Outcome;

/* The stores of an invoke go to its normal successor, so that must be reached from nowhere else. */
static bool has_room_after(const IrValue *call) {
  return call->opcode == IR_CALL ||
         (call->opcode == IR_INVOKE && call->block->successors.items[0]->predecessors.count == 1);
}

static Outcome inline_call(Inliner inliner) {
  const IrValue *call = inliner.call;
  if (!has_room_after(call) || !call->block->reachable || ir_copied(call)->equal)
    return REFUSED;
  host_poll(inliner.arena->host);
  ArenaMark mark = arena_mark(inliner.arena);
  Operand result = {0};
  uint32_t first_added = call->block->function->values.count;
  bool is_followed = follow_call(&inliner, NULL, call, &result) && !result.frame_object;
  arena_release(inliner.arena, mark);
  ir_copied(call)->is_limited |= inliner.budget.ran_out;
  if (inliner.function) {
    ir_copied(call)->equal = result.value;
    ir_copied(call)->is_inlined = true;
    /* What an accessor loads and returns is best known as the result of that call. */
    const IrValue *value = result.value;
    if (!inliner.writes && value && value->opcode == IR_LOAD && value->index >= first_added)
      ir_copied(value)->through = NULL;
  }
  return !is_followed ? REFUSED : inliner.writes ? WRITES : ONLY_READS;
}

bool has_stepping_call(Arena *scratch, const ModuleEffects *effects, const IrFunction *function,
                       uint32_t steps) {
  Inliner trial = {.arena = scratch, .effects = effects, .budget = {.for_one_walk = steps}};
  for (uint32_t i = function->argument_count; i < function->source->values.count; i++) {
    trial.call = function->values.items[i];
    if (trial.call->block->loop && inline_call(trial) == WRITES)
      return true;
  }
  return false;
}

void inline_calls(Arena *scratch, const ModuleEffects *effects, IrFunction *function,
                  uint32_t steps) {
  Inliner inliner = {.arena = scratch, .effects = effects, .budget = {.for_one_walk = steps}};
  for (uint32_t i = function->argument_count; i < function->source->values.count; i++) {
    inliner.call = function->values.items[i];
    inliner.function = NULL;
    Outcome outcome = inline_call(inliner);
    inliner.function = function;
    if (outcome == WRITES || (outcome == ONLY_READS && inliner.call->block->loop))
      inline_call(inliner);
  }
  ir_apply_changes(function);
}
