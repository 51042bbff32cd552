#include "memory/overlap.h"

enum { WIDEST_ERRNO = 4 };

Memory memory_of_objects(Arena *arena, Objects objects) {
  return (Memory){arena, objects, ARENA_ARRAY(arena, MemoryAccesses, objects.count),
                  ARENA_ARRAY(arena, bool, objects.count)};
}

Memory *memory_new(Arena *arena, const IrFunction *function, const ModuleEffects *effects) {
  Objects objects = {.function = function, .effects = effects};
  objects_find(arena, &objects);
  Memory memory = memory_of_objects(arena, objects);
  return arena_copy(arena, &memory, sizeof memory);
}

MemoryAccesses memory_accesses(Memory *memory, const IrValue *instruction) {
  MemoryAccesses *kept = &memory->accesses[instruction->index];
  if (!memory->is_listed[instruction->index]) {
    MemoryAccess few[2];
    MemoryAccesses list = {few, 0, COUNT_OF(few)};
    list_accesses(memory->arena, &memory->objects, instruction, &list);
    list.items = list.items == few && list.count
                     ? arena_copy(memory->arena, few, list.count * sizeof(MemoryAccess))
                     : list.items;
    *kept = list.count ? list : (MemoryAccesses){0};
    memory->is_listed[instruction->index] = true;
  }
  return *kept;
}

static bool is_user_field(const MemoryAccess *access) {
  const IrValue *pointer = access->pointer;
  const IrType *whole =
      pointer && pointer->opcode == IR_GETELEMENTPTR ? pointer->element_type : NULL;
  return tag_is_user_field(access->tag) ||
         (whole && whole->kind == IR_TYPE_STRUCT && whole->name.bytes[0] == '%' &&
          !library_names_stream(whole->name));
}

/* A stream may be the `noalias` result of `fopen`, or a `restrict` argument. Passing it to a
 * function of the library makes it escape. */
bool access_may_be_library_state(const Objects *objects, const MemoryAccess *access) {
  const IrValue *object = access->object;
  if (is_user_field(access) || access->is_string)
    return false;
  return !object ||
         !(object_is_private(objects, object) || object_is_programs_own(objects, object));
}

static bool may_reach(const Objects *objects, MemoryReach reach, const MemoryAccess *access) {
  const IrValue *object = access->object;
  if (reach == REACH_ERRNO && access_size(access) > WIDEST_ERRNO)
    return false;
  if (reach == REACH_ERRNO || reach == REACH_STREAMS)
    return access->reach == reach ||
           (access->reach <= REACH_ANYWHERE && access_may_be_library_state(objects, access));
  if (reach == REACH_OUTSIDE)
    return access->reach == reach || access->reach == REACH_ANYWHERE;
  if (object && reach == REACH_ESCAPED && object->kind == IR_GLOBAL)
    return !global_is_followed(objects, object);
  return !object || !object_is_private(objects, object);
}

bool accesses_may_overlap(const Objects *objects, const MemoryAccess *a, const MemoryAccess *b) {
  if ((a->object && object_is_constant(a->object)) || (b->object && object_is_constant(b->object)))
    return false;
  if (!tags_may_alias(a->tag, b->tag))
    return false;
  if (a->object && b->object)
    return !objects_are_distinct(objects, a->object, b->object);
  return a->reach > b->reach ? may_reach(objects, a->reach, b) : may_reach(objects, b->reach, a);
}

unsigned memory_mode_on(Memory *memory, const IrValue *instruction, const MemoryAccess *access) {
  MemoryAccesses own = memory_accesses(memory, instruction);
  unsigned mode = 0;
  for (uint32_t i = 0; i < own.count; i++)
    if (accesses_may_overlap(&memory->objects, &own.items[i], access))
      mode |= own.items[i].mode;
  return mode;
}

uint64_t access_size(const MemoryAccess *access) {
  if (access->type)
    return type_size(access->type);
  return access->length && access->length->kind == IR_INTEGER
             ? int_clamped(access->length->integer, UINT64_MAX)
             : 0;
}

/* Offsets wrap, so the distance is taken both ways round. */
bool offsets_are_apart(const IrType *pointer, uint64_t a, uint64_t a_size, uint64_t b,
                       uint64_t b_size) {
  if (!a_size || !b_size || pointer->index_width > INT_WORD_BITS)
    return false;
  return ((b - a) & offset_mask(pointer)) >= a_size && ((a - b) & offset_mask(pointer)) >= b_size;
}
