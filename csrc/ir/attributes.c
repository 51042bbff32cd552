/* What attributes and metadata promise of a value. */
#include "ir/internal.h"

const IrAttributes IR_NO_ATTRIBUTES = {0};

enum { MOST_SOURCES = 3 };

/* The sets of attributes that speak of one value. */
typedef struct Sources {
  const IrAttributes *items[MOST_SOURCES];
  int count;
} Sources;

static Sources sources_of(const IrValue *value) {
  Sources sources = {0};
  const IrAttributes *own = ir_is_local(value)         ? value->attributes
                            : value->kind == IR_GLOBAL ? value->global->attributes
                                                       : NULL;
  if (own)
    sources.items[sources.count++] = own;
  if (ir_is_call(value)) {
    sources.items[sources.count++] = value->call->result;
    if (value->call->callee)
      sources.items[sources.count++] = value->call->callee->result;
  }
  return sources;
}

static void raise_to(uint64_t *amount, uint64_t other) {
  if (other > *amount)
    *amount = other;
}

static void merge(IrAttributes *all, const IrAttributes *more) {
  all->flags |= more->flags;
  raise_to(&all->alignment, more->alignment);
  raise_to(&all->dereferenceable, more->dereferenceable);
  raise_to(&all->dereferenceable_or_null, more->dereferenceable_or_null);
  /* A pointer to no bytes may be null, unless it is to a copy. */
  if (!all->pointee && more->pointee &&
      (more->flags & IR_BYVAL || (more->pointee->sized && more->pointee->store_size)))
    all->pointee = more->pointee;
  if (!all->range_count) {
    all->range_count = more->range_count;
    all->ranges = more->ranges;
  }
}

IrAttributes ir_value_attributes(const IrValue *value) {
  Sources sources = sources_of(value);
  IrAttributes all = {0};
  for (int i = 0; i < sources.count; i++)
    merge(&all, sources.items[i]);
  return all;
}

Range ir_declared_range(Arena *arena, const IrValue *value, Sign preferred) {
  Sources sources = sources_of(value);
  Range range = range_full(arena, ir_scalar_type(value->type)->width);
  for (int i = 0; i < sources.count; i++) {
    const IrAttributes *source = sources.items[i];
    if (!source->range_count)
      continue;
    Range any = source->ranges[0];
    for (uint32_t j = 1; j < source->range_count; j++)
      any = range_union(arena, any, source->ranges[j], preferred);
    range = range_intersect(arena, range, any, preferred);
  }
  return range;
}

bool ir_attributes_allow(const IrAttributes *attributes, Int integer) {
  for (uint32_t i = 0; i < attributes->range_count; i++)
    if (range_contains(attributes->ranges[i], integer))
      return true;
  return !attributes->range_count;
}

bool ir_declared_range_contains(const IrValue *value, Int integer) {
  Sources sources = sources_of(value);
  for (int i = 0; i < sources.count; i++)
    if (!ir_attributes_allow(sources.items[i], integer))
      return false;
  return true;
}

static const IrAttributes *parameter_attributes(const IrCall *call, uint32_t index) {
  return call->callee && index < call->callee->signature->count ? call->callee->parameters[index]
                                                                : &IR_NO_ATTRIBUTES;
}

uint32_t ir_argument_flags(const IrValue *call, uint32_t index) {
  uint32_t flags =
      call->call->arguments[index]->flags | parameter_attributes(call->call, index)->flags;
  if (call->call->intrinsic == IR_ASSUME)
    flags |= IR_NOUNDEF;
  return flags & IR_IN_CALL_FRAME ? flags & ~(uint32_t)IR_NO_WRITES : flags;
}

IrAttributes ir_argument_attributes(const IrValue *call, uint32_t index) {
  IrAttributes all = *call->call->arguments[index];
  merge(&all, parameter_attributes(call->call, index));
  all.flags = ir_argument_flags(call, index);
  return all;
}

/* Of a byval argument, it is the copy that is returned. */
const IrValue *ir_returned_argument(const IrValue *call) {
  for (uint32_t i = 0; i < call->call->argument_count; i++)
    if ((ir_argument_flags(call, i) & (IR_RETURNED | IR_BYVAL)) == IR_RETURNED &&
        call->operands[i]->type == call->type)
      return call->operands[i];
  return NULL;
}
