/* A pointer's source is null while nothing is known, then one object, and last SEVERAL. Phis,
 * selects and variables join the sources of their inputs, and a variable's entry holds the source
 * of its contents. An object that is lost in such a join counts as escaped. */
#include "memory/objects.h"

#include "ir/copy.h"
#include "ir/poison.h"
#include "memory/effects.h"

/* Each pass carries a source round one more backedge. After these, all joins are given up. */
enum { MOST_PASSES = 12 };
/* Operands with more nested constants are taken to hold undef. */
enum { MOST_CONSTANT_PARTS = 64 };

static const IrValue SEVERAL;

static bool is_address_use(const IrValue *user, uint32_t place) {
  return place == (user->opcode == IR_STORE) &&
         (user->opcode == IR_LOAD || user->opcode == IR_STORE || user->opcode == IR_ATOMICRMW ||
          user->opcode == IR_CMPXCHG);
}

static bool keeps_variable(const IrValue *user, uint32_t place, const IrType **type) {
  if (!is_plain_access(user) || !is_address_use(user, place))
    return is_lifetime_marker(user) && user->opcode == IR_CALL;
  const IrType *accessed = user->opcode == IR_LOAD ? user->type : user->operands[0]->type;
  *type = *type ? *type : accessed;
  return *type == accessed && !ir_promises_may_poison(ir_value_attributes(user));
}

/* Takes each alloca of the entry block for a variable, and returns whether there is one. */
static bool suppose_variables(Objects *objects) {
  IrValues entry = objects->function->blocks.items[0]->instructions;
  bool any = false;
  for (uint32_t i = 0; i < entry.count; i++)
    if (entry.items[i]->opcode == IR_ALLOCA && !(entry.items[i]->flags & IR_SPECIAL_ALLOCA))
      any = objects->is_variable[entry.items[i]->index] = true;
  return any;
}

static void refute_variables(Arena *arena, Objects *objects) {
  IrValues values = objects->function->values;
  const IrType **types = ARENA_ARRAY(arena, const IrType *, values.count);
  for (uint32_t i = objects->function->argument_count; i < values.count; i++) {
    const IrValue *user = values.items[i];
    for (uint32_t place = 0; place < user->operand_count; place++) {
      const IrValue *operand = user->operands[place];
      if (object_is_variable(objects, operand) &&
          !keeps_variable(user, place, &types[operand->index]))
        objects->is_variable[operand->index] = false;
    }
  }
}

/* The pointer whose object this one shares, or null. */
static const IrValue *parent_of(const Objects *objects, const IrValue *pointer) {
  if (pointer->opcode == IR_GETELEMENTPTR || pointer->opcode == IR_BITCAST)
    return ir_is_pointer(pointer->operands[0]->type) ? pointer->operands[0] : NULL;
  return ir_is_call(pointer) ? call_result_base(objects->effects, pointer) : NULL;
}

/* No access can go through these, so they add nothing to a join. */
static bool points_nowhere(const Objects *objects, const IrValue *constant) {
  return constant->kind == IR_UNDEF || constant->kind == IR_POISON ||
         (constant->kind == IR_NULL && !constant->type->address_space &&
          !(objects->function->behaviour.flags & IR_NULL_POINTER_IS_VALID));
}

static const IrValue *without_offsets(const Objects *objects, const IrValue *pointer) {
  for (const IrValue *parent = pointer; parent; parent = parent_of(objects, pointer))
    pointer = parent;
  return pointer;
}

static const IrValue *source_of(const Objects *objects, const IrValue *pointer) {
  if (ir_is_constant(pointer))
    return points_nowhere(objects, pointer) ? NULL : without_offsets(objects, pointer);
  return pointer->opcode == IR_ALLOCA ? pointer : objects->sources[pointer->index];
}

static const IrValue *joined(const IrValue *a, const IrValue *b) {
  return !a || a == b ? b : b ? &SEVERAL : a;
}

static bool reads_variable(const Objects *objects, const IrValue *value) {
  return value->opcode == IR_LOAD && object_is_variable(objects, value->operands[0]);
}

static bool sets_variable(const Objects *objects, const IrValue *value) {
  return value->opcode == IR_STORE && object_is_variable(objects, value->operands[1]);
}

static bool is_join(const Objects *objects, const IrValue *value) {
  return value->opcode == IR_PHI || value->opcode == IR_SELECT || reads_variable(objects, value);
}

static bool may_stray(const IrValue *value) {
  return value->opcode == IR_GETELEMENTPTR && !(value->flags & IR_INBOUNDS);
}

static const IrValue *source_from_operands(const Objects *objects, const IrValue *value) {
  if (reads_variable(objects, value))
    return objects->sources[value->operands[0]->index];
  if (!is_join(objects, value)) {
    const IrValue *parent = parent_of(objects, value);
    const IrValue *source = parent ? source_of(objects, parent) : value;
    /* No access can go through an offset from null either, but it may compare as any address. */
    return !source && may_stray(value) ? value : source;
  }
  const IrValue *source = NULL;
  for (uint32_t i = value->opcode == IR_SELECT; i < value->operand_count; i++)
    source = joined(source, source_of(objects, value->operands[i]));
  return source;
}

static bool follow(Objects *objects, const IrValue *value, bool gives_up) {
  bool stores = sets_variable(objects, value);
  if (value->opcode == IR_ALLOCA || !ir_is_pointer((stores ? value->operands[0] : value)->type))
    return false;
  const IrValue **source = &objects->sources[(stores ? value->operands[1] : value)->index];
  const IrValue *before = *source;
  if (gives_up && (stores || is_join(objects, value)))
    *source = &SEVERAL;
  else
    *source = joined(before, stores ? source_of(objects, value->operands[0])
                                    : source_from_operands(objects, value));
  return *source != before;
}

static bool pass(Objects *objects, bool gives_up) {
  IrBlocks blocks = objects->function->reverse_postorder;
  bool changed = false;
  for (uint32_t i = 0; i < blocks.count; i++) {
    host_poll(objects->function->module->arena.host);
    for (uint32_t j = 0; j < blocks.items[i]->instructions.count; j++)
      changed |= follow(objects, blocks.items[i]->instructions.items[j], gives_up);
  }
  return changed;
}

static unsigned use_by_call(const Objects *objects, const IrValue *call, uint32_t place) {
  if (ir_is_inlined(call))
    return 0;
  if (place >= call->call->argument_count)
    return ir_intrinsic(call) == IR_ASSUME ? 0 : ADDRESS_ESCAPES;
  return (call_captures(objects->effects, call, place) ? ADDRESS_ESCAPES : 0) |
         (call->call->intrinsic || call_library(objects->effects, call) ? 0 : ADDRESS_PASSED);
}

/* An object does not reach round the address space, but may lie across the middle of it. */
static unsigned inspection_by_comparison(const Objects *objects, const IrValue *test) {
  bool is_within = test->operands[1]->kind == IR_NULL ||
                   source_of(objects, test->operands[0]) == source_of(objects, test->operands[1]);
  bool is_signed =
      !comparison_is_equality(test->comparison) && comparison_sign(test->comparison) == SIGNED;
  return is_within && !is_signed ? ADDRESS_COMPARED : ADDRESS_READ;
}

/* What a use can tell of where the object lies, though the pointer does not escape by it. */
static unsigned inspection_by(const Objects *objects, const IrValue *user, uint32_t place) {
  if (user->opcode == IR_ICMP)
    return inspection_by_comparison(objects, user);
  if (may_stray(user))
    return ADDRESS_STRAYS;
  if (user->opcode == IR_PTRTOADDR || ir_intrinsic(user) == IR_PTRMASK)
    return ADDRESS_READ;
  const CallSummary *summary = ir_is_call(user) ? call_summary(objects->effects, user) : NULL;
  return summary && place < user->call->signature->count ? summary->uses[place] & ADDRESS_INSPECTED
                                                         : 0;
}

static unsigned use_of(const Objects *objects, const IrValue *user, uint32_t place) {
  const IrValue *source = source_of(objects, user->operands[place]);
  if (is_address_use(user, place) || user->opcode == IR_ICMP || user->opcode == IR_PTRTOADDR)
    return 0;
  if (user->opcode == IR_RET)
    return ADDRESS_RETURNED;
  if (ir_is_call(user))
    return use_by_call(objects, user, place);
  if (sets_variable(objects, user)) {
    const IrValue *variable = user->operands[1];
    bool kept = variable->flags & IR_PROMOTED || objects->sources[variable->index] == source;
    return kept ? 0 : ADDRESS_ESCAPES;
  }
  return ir_is_pointer(user->type) && source_of(objects, user) == source ? 0 : ADDRESS_ESCAPES;
}

/* The reader limits how deeply constants nest. */
void objects_escape_in_constant(uint8_t *global_uses, Arena *arena, Map *seen,
                                const IrValue *constant) {
  if (constant->kind == IR_GLOBAL)
    global_uses[constant->index] |= ADDRESS_ESCAPES;
  if (constant->kind == IR_GLOBAL || !constant->operand_count || map_get(seen, constant))
    return;
  map_put(arena, seen, constant, constant);
  for (uint32_t i = 0; i < constant->operand_count; i++)
    objects_escape_in_constant(global_uses, arena, seen, constant->operands[i]);
}

static void note_use_of_globals(Objects *objects, Arena *arena, Map *seen, const IrValue *operand) {
  for (; operand->opcode == IR_GETELEMENTPTR && ir_is_pointer(operand->type);
       operand = operand->operands[0])
    for (uint32_t i = 1; i < operand->operand_count; i++)
      objects_escape_in_constant(objects->global_uses, arena, seen, operand->operands[i]);
  if (operand->kind != IR_GLOBAL)
    objects_escape_in_constant(objects->global_uses, arena, seen, operand);
}

static void note_uses(Objects *objects, Arena *arena, Map *seen, const IrValue *user) {
  for (uint32_t place = 0; place < user->operand_count; place++) {
    const IrValue *operand = user->operands[place];
    if (objects->global_uses && ir_is_constant(operand) && operand->operand_count)
      note_use_of_globals(objects, arena, seen, operand);
    const IrValue *source = ir_is_pointer(operand->type) ? source_of(objects, operand) : NULL;
    if (!source || source == &SEVERAL)
      continue;
    if (ir_is_local(source))
      objects->uses[source->index] |=
          use_of(objects, user, place) | inspection_by(objects, user, place);
    else if (source->kind == IR_GLOBAL && objects->global_uses)
      objects->global_uses[source->index] |= use_of(objects, user, place);
    else if (source->kind == IR_GLOBAL && global_is_private(objects->effects, source))
      objects->loses_private_global |= use_of(objects, user, place) & ADDRESS_ESCAPES;
  }
}

void objects_find(Arena *arena, Objects *objects) {
  const IrFunction *function = objects->function;
  objects->count = function->values.count;
  objects->sources = ARENA_ARRAY(arena, const IrValue *, objects->count);
  objects->uses = ARENA_ARRAY(arena, uint8_t, objects->count);
  objects->is_variable = ARENA_ARRAY(arena, bool, objects->count);
  bool has_allocas = suppose_variables(objects);
  if (has_allocas)
    refute_variables(arena, objects);
  for (uint32_t i = 0; i < function->argument_count; i++)
    objects->sources[i] = function->values.items[i];
  /* Only a cycle or a variable can lead a source to an instruction that has been passed. */
  bool leads_back = has_allocas || function->loops.count || function->irreducible;
  for (uint32_t passes = 1; pass(objects, passes > MOST_PASSES) && leads_back;)
    passes++;
  Map seen = {0};
  for (uint32_t i = function->argument_count; i < objects->count; i++)
    if (function->values.items[i]->block->reachable)
      note_uses(objects, arena, &seen, function->values.items[i]);
}

const IrValue *object_of_pointer(const Objects *objects, const IrValue *pointer) {
  bool is_known = ir_is_constant(pointer) || pointer->index < objects->count;
  const IrValue *source = is_known ? source_of(objects, pointer) : NULL;
  if (source && source != &SEVERAL)
    return source;
  /* Unreachable code may compute a pointer from itself. */
  if (ir_is_local(pointer) && !pointer->block->reachable)
    return pointer;
  const IrValue *root = without_offsets(objects, pointer);
  return is_known || root == pointer ? root : object_of_pointer(objects, root);
}

/* Constants share their parts, so the search is bounded by its steps and not only by their depth.
 */
static bool may_hold_undef(const IrValue *value, uint32_t *steps) {
  for (uint32_t i = 0; i < value->operand_count; i++) {
    const IrValue *operand = value->operands[i];
    bool has_parts =
        ir_is_constant(operand) && operand->kind != IR_GLOBAL && operand->operand_count;
    if (operand->kind == IR_UNDEF ||
        (has_parts && (++*steps > MOST_CONSTANT_PARTS || may_hold_undef(operand, steps))))
      return true;
  }
  return false;
}

bool has_undef_operand(const IrValue *value) {
  uint32_t steps = 0;
  return may_hold_undef(value, &steps);
}

bool is_indefinite_constant(const IrValue *value) {
  return value->kind == IR_UNDEF || value->kind == IR_POISON ||
         (ir_is_constant(value) && value->kind != IR_GLOBAL && has_undef_operand(value));
}
