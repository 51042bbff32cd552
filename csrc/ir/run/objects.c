/* Objects in memory, and the pointers that are based on them. */
#include "ir/run/process.h"

/* Objects never touch, so an address just past one is in no other. */
enum { GAP = 16 };

IrDatum object_new(Process *process, ObjectKind kind, const IrType *pointer_type, uint64_t size,
                   uint64_t alignment) {
  uint32_t bits = pointer_type->index_width;
  uint64_t address = (process->next_address + alignment - 1) & ~(alignment - 1);
  if (pointer_type->width > INT_WORD_BITS)
    return process_unsupported(process, "a pointer is wider than 64 bits");
  uint64_t end = UINT64_MAX >> (INT_WORD_BITS - bits) >> 1;
  if (address > end || size > end - address)
    return process_unsupported(process, "an object does not fit in the address space");
  if (!process_spend(process, sizeof(Object)))
    return datum_in_state(IR_IS_UNKNOWN);
  Object *object = arena_allocate(process->memory, sizeof(Object));
  *object = (Object){
      .kind = kind, .number = process->objects.count + 1, .address = address, .size = size};
  object->seed = process_scramble(~process->settings.seed, object->number);
  VECTOR_PUSH(process->memory, &process->objects, object);
  process->next_address = address + size + GAP;
  if (kind == OBJECT_STACK) {
    object->earlier = process->frame->last_object;
    process->frame->last_object = object;
  }
  return (IrDatum){.state = IR_DEFINITE,
                   .object = object->number,
                   .integer = {.width = pointer_type->width, .word = address}};
}

static uint64_t size_of_global(const Process *process, const IrGlobal *global) {
  const IrType *type = global->value_type;
  if (global->kind == IR_FUNCTION)
    return 0;
  return type->sized && (type->size || global->initializer) ? type->size
                                                            : process->settings.buffer_size;
}

IrDatum object_of_global(Process *process, const IrValue *global) {
  const IrDatum *known = map_get(&process->globals, global);
  if (known)
    return *known;
  if (global->global->kind == IR_IFUNC || global->global->attributes)
    return datum_in_state(IR_IS_UNKNOWN);
  IrDatum pointer =
      object_new(process, OBJECT_GLOBAL, global->type, size_of_global(process, global->global),
                 ir_global_alignment(global));
  Object *object = object_of(process, pointer);
  if (object) {
    object->global = global;
    object->seed = process_scramble(process->settings.seed,
                                    hash_bytes(global->name.bytes, global->name.length));
    map_put(process->memory, &process->globals, global,
            arena_copy(process->memory, &pointer, sizeof pointer));
  }
  return pointer;
}

static bool spans(const Object *object, uint64_t address, uint64_t size) {
  uint64_t offset = address - object->address;
  return offset <= object->size && size <= object->size - offset;
}

IrDatum object_pointer_at(const Process *process, Int address) {
  IrDatum pointer = ir_definite(address);
  Object *const *objects = process->objects.items;
  if (address.width > INT_WORD_BITS || !process->objects.count)
    return pointer;
  uint32_t low = 0;
  for (uint32_t high = process->objects.count; high - low > 1;) {
    uint32_t middle = low + (high - low) / 2;
    *(objects[middle]->address <= address.word ? &low : &high) = middle;
  }
  pointer.object = spans(objects[low], address.word, 0) ? objects[low]->number : 0;
  return pointer;
}

bool object_holds(const Process *process, IrDatum pointer, uint64_t size) {
  const Object *object = object_of(process, pointer);
  return object && !object->dead && spans(object, pointer.integer.word, size);
}

/* A getelementptr under way, in the width of its indices. */
typedef struct Walk {
  Arena *arena;
  Int address, offset;
  Flags broken; /* nuw, and nsw for nusw */
} Walk;

static void take_step(Walk *walk, Int index, uint64_t stride) {
  Arena *arena = walk->arena;
  uint32_t width = walk->address.width;
  Int factor = int_resize(arena, index, width, SIGNED);
  Int size = int_from(arena, width, stride);
  Int step = int_mul(arena, factor, size);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++) {
    /* The address is unsigned in both readings, so a negative step must carry. */
    bool carries = int_add_overflows(arena, walk->address, step, UNSIGNED);
    if ((index.width > width && int_needed_bits(index, sign) > width) ||
        int_mul_overflows(arena, factor, size, sign) ||
        int_add_overflows(arena, walk->offset, step, sign) ||
        carries != (sign == SIGNED && int_is_negative(step)))
      walk->broken |= flag_of(sign);
  }
  walk->offset = int_add(arena, walk->offset, step);
  walk->address = int_add(arena, walk->address, step);
}

/* What is in bounds is known only for our own objects, and for null. */
static IrState bounds_state(const Process *process, IrDatum base, const IrType *type, bool inside) {
  if (base.object)
    return inside ? IR_DEFINITE : IR_IS_POISON;
  bool null_is_valid = type->address_space || !process->frame ||
                       process->frame->function->behaviour.flags & IR_NULL_POINTER_IS_VALID;
  return base.integer.word || null_is_valid ? IR_IS_UNKNOWN : IR_IS_POISON;
}

IrDatum object_address(Process *process, const IrValue *address, const IrDatum *operands) {
  const IrType *pointer_type = ir_scalar_type(address->type);
  const IrType *type = NULL;
  IrDatum pointer = operands[0];
  if (pointer_type->width > INT_WORD_BITS)
    return datum_in_state(IR_IS_UNKNOWN);
  Arena *arena = process->scratch;
  Int low = int_resize(arena, pointer.integer, pointer_type->index_width, UNSIGNED);
  Walk walk = {arena, low, {.width = low.width}, 0};
  uint64_t high = pointer.integer.word - low.word;
  const Object *object = object_of(process, pointer);
  bool inside = object && spans(object, pointer.integer.word, 0);
  bool moves = false;
  for (uint32_t i = 1; i < address->operand_count; i++) {
    Int index = operands[i].integer;
    moves |= !int_is_zero(index);
    IrAddressStep step = ir_address_step(address, i, &type);
    take_step(&walk, step.scaled ? index : int_from(arena, 2, 1),
              step.bytes * (step.scalable ? process->settings.vscale : 1));
    inside = inside && spans(object, high + walk.address.word, 0);
  }
  if ((address->flags & IR_NUW && walk.broken & FLAG_NUW) ||
      (address->flags & IR_NUSW && walk.broken & FLAG_NSW))
    return datum_in_state(IR_IS_POISON);
  if (address->flags & IR_INBOUNDS && moves)
    pointer.state = bounds_state(process, pointer, pointer_type, inside);
  pointer.integer.word = high + walk.address.word;
  return pointer;
}
