/* Which addresses are the same, and where they can first be computed. Flags play no part in
 * that, so a value that they may make poison never stands for an equal one. */
#include "ir/poison.h"
#include "memory/promote/round.h"

/* Shares of the budget. A deeper or larger computation counts as a value of its own. */
enum { DEPTH_SHARE = 32, SIZE_SHARE = 8 };

typedef struct Entry Entry;
struct Entry {
  Topic topic;
  uint64_t a, b;
  const void *value;
  Entry *next; /* with the same hash */
};

static const void **entry_of(Round *round, Topic topic, uint64_t a, uint64_t b) {
  uint64_t hash = hash_mix(hash_mix(hash_mix(1, topic), a), b) | 1;
  Entry *first = (Entry *)map_get_word(&round->entries, hash);
  for (Entry *entry = first; entry; entry = entry->next)
    if (entry->topic == topic && entry->a == a && entry->b == b)
      return &entry->value;
  Entry *entry = arena_copy(round->arena, &(Entry){topic, a, b, NULL, first}, sizeof(Entry));
  map_put_word(round->arena, &round->entries, hash, entry);
  return &entry->value;
}

const void **round_entry(Round *round, Topic topic, const void *a, const void *b) {
  return entry_of(round, topic, (uintptr_t)a, (uintptr_t)b);
}

/* A list of words is known by the entry of its last word under the rest. */
static const void *followed_by(Round *round, const void *list, uint64_t word) {
  return entry_of(round, TOPIC_OPERATION, (uintptr_t)list, word);
}

static const void *with_operand(Round *round, const void *list, Address operand, Address *whole) {
  if (operand.ready && (!whole->ready || operand.ready->order > whole->ready->order))
    whole->ready = operand.ready;
  whole->depth = operand.depth + 1 > whole->depth ? operand.depth + 1 : whole->depth;
  whole->is_flagged |= operand.is_flagged;
  list = followed_by(round, list, (uintptr_t)operand.base);
  return followed_by(round, list, operand.offset);
}

bool is_address_arithmetic(const IrValue *value) {
  if (!ir_is_pointer(value->type) && !ir_is_integer(value->type))
    return false;
  return value->opcode == IR_GETELEMENTPTR || value->opcode == IR_BITCAST ||
         (value->opcode >= IR_TRUNC && value->opcode <= IR_SEXT) ||
         (ir_is_integer_binary(value) && !ir_is_division(value));
}

bool add_constant_offset(const IrValue *address, uint64_t *offset) {
  const IrType *type = NULL;
  if (address->opcode != IR_GETELEMENTPTR || address->type->index_width > INT_WORD_BITS)
    return false;
  for (uint32_t i = 1; i < address->operand_count; i++) {
    IrAddressStep step = ir_address_step(address, i, &type);
    const IrValue *index = ir_replacement(address->operands[i]);
    if (index->kind != IR_INTEGER || step.scalable)
      return false;
    *offset += step.bytes * (step.scaled ? int_low_word(index->integer, SIGNED) : 1);
  }
  return true;
}

/* Whether the constant only moves forwards within a variable, and how many bytes then follow it.
 * The reader limits how deeply constants nest. */
static bool stays_in_variable(const IrValue *address, uint64_t *room) {
  if (address->kind == IR_GLOBAL) {
    const IrGlobal *global = address->global;
    bool is_there = global->kind == IR_VARIABLE && global->linkage != IR_EXTERN_WEAK;
    *room = is_there ? type_size(global->value_type) : 0;
    return is_there;
  }
  if (address->opcode != IR_GETELEMENTPTR || !stays_in_variable(address->operands[0], room))
    return false;
  const IrType *type = NULL;
  for (uint32_t i = 1; i < address->operand_count; i++) {
    IrAddressStep step = ir_address_step(address, i, &type);
    const IrValue *index = address->operands[i];
    if (index->kind != IR_INTEGER || int_is_negative(index->integer) || step.scalable)
      return false;
    uint64_t times = step.scaled ? int_clamped(index->integer, UINT64_MAX) : 1;
    if (times && step.bytes > *room / times)
      return false;
    *room -= step.bytes * times;
  }
  return true;
}

/* A constant cannot be copied without its flags, so one that they may make poison equals no other.
 */
static bool is_doubtful_constant(const IrValue *value) {
  uint64_t room;
  return ir_is_constant(value) && value->flags & IR_POISON_FLAGS &&
         !stays_in_variable(value, &room);
}

static Address as_leaf(const IrValue *value) {
  return (Address){.base = value, .ready = value->kind == IR_INSTRUCTION ? value->block : NULL};
}

static Address find_address(Round *round, const IrValue *value, uint32_t *size);

static Address from_operands(Round *round, const IrValue *value, uint32_t *size) {
  uint64_t offset = 0;
  if (add_constant_offset(value, &offset)) {
    Address address = find_address(round, value->operands[0], size);
    address.offset = (address.offset + offset) & offset_mask(value->type);
    address.depth++;
    return address;
  }
  Address address = {0};
  const void *list = followed_by(round, value->type, value->opcode);
  if (value->opcode == IR_GETELEMENTPTR)
    list = followed_by(round, list, (uintptr_t)value->element_type);
  for (uint32_t i = 0; i < value->operand_count; i++)
    list = with_operand(round, list, find_address(round, value->operands[i], size), &address);
  address.base = list;
  return address;
}

/* The loads that a later value depends on may yet be replaced, so it is not remembered. */
static bool is_passed(const Round *round, const IrValue *value) {
  return !round->present || ir_is_constant(value) ||
         value->block->order < round->present->block->order ||
         ir_value_dominates(value, round->present);
}

static Address find_address(Round *round, const IrValue *value, uint32_t *size) {
  value = ir_replacement(value);
  if (!is_address_arithmetic(value) || has_undef_operand(value) || is_doubtful_constant(value))
    return as_leaf(value);
  const Address *known = map_get(&round->addresses, value);
  if (known || budget_at_share(round->budget, SIZE_SHARE, *size))
    return known ? *known : as_leaf(value);
  ++*size;
  Address address = from_operands(round, value, size);
  address.is_flagged |= ir_is_local(value) && value->flags & IR_POISON_FLAGS;
  if (budget_at_share(round->budget, DEPTH_SHARE, address.depth - 1))
    address = as_leaf(value);
  if (is_passed(round, value))
    map_put(round->arena, &round->addresses, value,
            arena_copy(round->arena, &address, sizeof address));
  return address;
}

Address address_of(Round *round, const IrValue *value) {
  uint32_t size = 0;
  return find_address(round, value, &size);
}

/* What makes a result poison belongs to the cell, so no reader inherits another's. */
static const void *with_promises(Round *round, const void *list, const IrAttributes *attributes) {
  if (!attributes ||
      !(attributes->range_count || attributes->alignment || attributes->flags & IR_NONNULL))
    return list;
  list = followed_by(round, list, (uintptr_t)attributes->ranges);
  return followed_by(round, list, attributes->alignment << 1 | !(attributes->flags & IR_NONNULL));
}

/* A call's own attributes may rule out a read only because of where that call stands. */
static const void *with_behaviour(Round *round, const void *list, IrBehaviour behaviour) {
  return followed_by(round, followed_by(round, list, behaviour.effects), behaviour.flags);
}

/* That one read names a structure's field does not make a field of what another reads there. */
static const void *with_owners(Round *round, const void *list, MemoryAccesses reads) {
  for (uint32_t i = 0; i < reads.count; i++)
    list = followed_by(round, list,
                       access_may_be_library_state(&round->memory->objects, &reads.items[i]));
  return list;
}

const Cell *cell_of(Round *round, const IrValue *model, const IrValue *const *operands) {
  Cell cell = {model, operands, .reads = memory_accesses(round->memory, model)};
  const void *list = followed_by(round, model->type, model->opcode);
  for (uint32_t i = 0; i < model->operand_count; i++) {
    Address operand = address_of(round, operands[i]);
    list = with_operand(round, list, operand, &cell.address);
    cell.address.base = operand.base;
    cell.address.offset = operand.offset;
    if (ir_is_call(model) && i < model->call->argument_count)
      list = followed_by(round, list, (uintptr_t)model->call->arguments[i]);
  }
  if (ir_is_call(model))
    list = with_behaviour(round, list, model->call->behaviour);
  if (!round->of_variables)
    list = with_owners(round, with_promises(round, list, model->attributes), cell.reads);
  const void *kind = ir_is_call(model)     ? (const void *)model->call->result
                     : round->of_variables ? NULL
                                           : cell.reads.items[0].tag;
  const void **known = round_entry(round, TOPIC_CELL, list, kind);
  if (!*known)
    *known = arena_copy(round->arena, &cell, sizeof cell);
  return *known;
}

IrValue *add_copy(Round *round, const IrValue *model, const IrBlock *block) {
  IrValue *copy = ir_add_value(round->function, model, block, model->operand_count);
  copy->flags = IR_ADDED | IR_SPECULATIVE;
  return copy;
}

const IrValue *value_in_block(Round *round, const IrValue *value, const IrBlock *block) {
  value = ir_replacement(value);
  if (ir_value_dominates(value, ir_terminator(block)) && !address_of(round, value).is_flagged)
    return value;
  host_require(round->arena->host, is_address_arithmetic(value), "an address is ready");
  const void **known = round_entry(round, TOPIC_COPY, value, block);
  if (*known)
    return *known;
  const IrValue **operands = ARENA_ARRAY(round->arena, const IrValue *, value->operand_count);
  for (uint32_t i = 0; i < value->operand_count; i++)
    operands[i] = value_in_block(round, value->operands[i], block);
  IrValue *copy = add_copy(round, value, block);
  memcpy(copy->operands, operands, value->operand_count * sizeof(IrValue *));
  return *known = copy;
}
