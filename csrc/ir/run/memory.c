/* Loads and stores. Each byte is definite, poison, unknown, or untouched and so given by the seed.
 */
#include "ir/run/process.h"

typedef struct Place {
  Object *object; /* null if the access ended the run */
  uint64_t offset;
} Place;

static Place further(Place place, uint64_t bytes) {
  return (Place){place.object, place.offset + bytes};
}

static void set_states(Place place, IrState state, uint64_t size) {
  memset(place.object->states + place.offset, (int)state, size);
}

/* Most words are zero, one small number or two, so that loops over what they say stay short. */
static uint8_t seeded_byte(const Process *process, Place place) {
  static const uint64_t MASKS[] = {
      0, 0x7, 0x1F, 0xF0000000F, 0xF0000000F, 0x303030303030303, UINT64_MAX, UINT64_MAX};
  uint64_t bits = process_scramble(place.object->seed, place.offset / 8);
  uint64_t mask = MASKS[process_scramble(bits, 0) % COUNT_OF(MASKS)];
  return (uint8_t)((bits & mask) >> 8 * ir_byte_position(process->module, place.offset % 8, 8));
}

static void seed_if_untouched(const Process *process, Place place) {
  if (place.object->states[place.offset] != IR_NOT_COMPUTED)
    return;
  place.object->bytes[place.offset] = seeded_byte(process, place);
  place.object->states[place.offset] = IR_DEFINITE;
}

/* Lanes that are not whole bytes are packed in a way that is not modelled. */
static bool is_modelled(const IrType *type) {
  if (ir_scalar_type(type)->kind == IR_TYPE_BYTES)
    return false;
  if (type->kind == IR_TYPE_VECTOR)
    return type->element->width % 8 == 0;
  return has_parts(type) || type->width <= INT_WIDTH_LIMIT;
}

static Place place_of_part(const Process *process, Place whole, const IrType *type,
                           uint64_t index) {
  uint64_t offset = ir_part_offset(type, index);
  return further(whole, type->kind == IR_TYPE_VECTOR ? offset : scaled(process, type, offset));
}

/* Memory holds only a pointer's address, and a load finds the object there. That is another one if
 * the pointer had left its own, so such an address is remembered. */
static void note_if_stray(Process *process, IrDatum pointer) {
  if (pointer.object && pointer.integer.word &&
      object_pointer_at(process, pointer.integer).object != pointer.object)
    map_put_word(process->memory, &process->strays, pointer.integer.word, process);
}

static IrDatum stored_pointer(const Process *process, Int address) {
  IrDatum pointer = object_pointer_at(process, address);
  return pointer.object && process->strays.count && map_get_word(&process->strays, address.word)
             ? datum_in_state(IR_IS_UNKNOWN)
             : pointer;
}

static void write_datum(Process *process, Place place, const IrType *type, IrDatum datum) {
  uint64_t size = scaled(process, type, type->store_size);
  if (datum.state != IR_DEFINITE || !is_modelled(type)) {
    set_states(place, datum.state == IR_IS_POISON ? IR_IS_POISON : IR_IS_UNKNOWN, size);
  } else if (!has_parts(type)) {
    if (ir_is_pointer(type))
      note_if_stray(process, datum);
    for (uint64_t i = 0; i < size; i++)
      place.object->bytes[place.offset + ir_byte_position(process->module, i, size)] =
          ir_byte_of(datum.integer, i);
    set_states(place, IR_DEFINITE, size);
  } else if (process_descend(process)) {
    set_states(place, IR_IS_UNKNOWN, size);
    for (uint32_t i = 0; i < datum.count; i++)
      write_datum(process, place_of_part(process, place, type, i), ir_part_type(type, i),
                  datum.parts[i]);
    process_ascend(process);
  }
}

static void write_bytes(Place place, Slice bytes) {
  memcpy(place.object->bytes + place.offset, bytes.bytes, bytes.length);
  set_states(place, IR_DEFINITE, bytes.length);
}

/* Large tables never become data. Their bytes are zero already. */
static void write_constant(Process *process, Place place, const IrValue *constant) {
  const IrType *type = constant->type;
  host_poll(process->memory->host);
  if (constant->kind == IR_STRING)
    write_bytes(place, constant->string);
  else if (constant->kind == IR_AGGREGATE && type->kind != IR_TYPE_VECTOR)
    for (uint32_t i = 0; i < constant->operand_count; i++)
      write_constant(process, place_of_part(process, place, type, i), constant->operands[i]);
  else if (constant->kind != IR_ZERO)
    write_datum(process, place, type, evaluate_constant(process, constant));
}

static bool give_storage(Process *process, Object *object) {
  if (!process_spend(process, 2 * object->size))
    return false;
  object->bytes = arena_zeroed(process->memory, 2 * object->size);
  object->states = object->bytes + object->size;
  const IrValue *initializer = object->global ? object->global->global->initializer : NULL;
  if (initializer || object->kind == OBJECT_STACK)
    set_states((Place){object, 0}, initializer ? IR_DEFINITE : IR_IS_UNKNOWN, object->size);
  if (initializer && initializer->type->sized && !initializer->type->scalable)
    write_constant(process, (Place){object, 0}, initializer);
  return true;
}

static Place access(Process *process, IrDatum pointer, uint64_t size, uint64_t alignment,
                    bool writes) {
  if (!process_needs(process, pointer, "an access through a poison pointer",
                     "an address depends on an unknown value"))
    return (Place){0};
  Object *object = object_of(process, pointer);
  if (!object && int_is_zero(pointer.integer))
    process_undefined(process, "an access through a null pointer");
  else if (!object)
    process_unsupported(process, "an access through a pointer to no known object");
  else if (!object_holds(process, pointer, size))
    process_undefined(process, object->dead ? "an access to an object whose lifetime is over"
                                            : "an access out of bounds");
  else if (pointer.integer.word & (alignment - 1))
    process_undefined(process, "a misaligned access");
  else if (writes && object->global && object->global->global->constant)
    process_undefined(process, "a store to a constant");
  else if (object->bytes || give_storage(process, object))
    return (Place){object, pointer.integer.word - object->address};
  return (Place){0};
}

static bool is_untouched(Place place, uint64_t size) {
  for (uint64_t i = 0; i < size; i++)
    if (place.object->states[place.offset + i] != IR_NOT_COMPUTED)
      return false;
  return true;
}

static IrDatum read_scalar(Process *process, Place place, const IrType *type) {
  uint64_t size = type->store_size;
  uint64_t word = 0;
  bool wide = type->width > INT_WORD_BITS;
  uint64_t *limbs = wide ? ARENA_ARRAY(process->scratch, uint64_t, size / 8 + 1) : &word;
  IrState state = IR_DEFINITE;
  for (uint64_t i = 0; i < size; i++) {
    Place byte = further(place, ir_byte_position(process->module, i, size));
    seed_if_untouched(process, byte);
    if (state != IR_IS_POISON && place.object->states[byte.offset] != IR_DEFINITE)
      state = place.object->states[byte.offset];
    limbs[i / 8] |= (uint64_t)place.object->bytes[byte.offset] << i % 8 * 8;
  }
  if (state != IR_DEFINITE)
    return datum_in_state(state);
  Int bits = ir_integer_of_limbs(8 * (uint32_t)size, limbs);
  if (ir_is_pointer(type))
    return wide ? datum_in_state(IR_IS_UNKNOWN)
                : stored_pointer(process, int_from(process->scratch, type->width, word));
  return process_keep(process, int_resize(process->scratch, bits, type->width, UNSIGNED));
}

static IrDatum read_datum(Process *process, Place place, const IrType *type) {
  if (!is_modelled(type))
    return datum_in_state(IR_IS_UNKNOWN);
  if (ir_is_pointer(type) && process->settings.invent_pointers &&
      is_untouched(place, type->store_size))
    write_datum(process, place, type,
                object_new(process, OBJECT_BUFFER, type, process->settings.buffer_size, 64));
  if (!has_parts(type))
    return read_scalar(process, place, type);
  IrDatum whole;
  IrDatum *parts = process_descend_to_parts(process, type, &whole);
  if (!parts)
    return whole;
  for (uint32_t i = 0; i < whole.count; i++)
    parts[i] = read_datum(process, place_of_part(process, place, type, i), ir_part_type(type, i));
  process_ascend(process);
  return whole;
}

static Place typed_access(Process *process, IrDatum pointer, const IrType *type, uint64_t alignment,
                          bool writes) {
  if (type->sized)
    return access(process, pointer, scaled(process, type, type->store_size), alignment, writes);
  process_unsupported(process, "an access to a type whose size is not known");
  return (Place){0};
}

IrDatum memory_load(Process *process, IrDatum pointer, const IrType *type, uint64_t alignment) {
  Place place = typed_access(process, pointer, type, alignment, false);
  return place.object ? read_datum(process, place, type) : datum_in_state(IR_IS_UNKNOWN);
}

void memory_store(Process *process, IrDatum pointer, const IrType *type, IrDatum datum,
                  uint64_t alignment) {
  Place place = typed_access(process, pointer, type, alignment, true);
  if (place.object)
    write_datum(process, place, type, datum);
}

/* A long copy counts as many steps, so that a budget of steps bounds the time. */
static Place bulk_access(Process *process, IrDatum pointer, uint64_t size, bool writes) {
  enum { BYTES_A_STEP = 64 };
  Place place = size ? access(process, pointer, size, 1, writes) : (Place){0};
  process->run.steps += place.object ? size / BYTES_A_STEP : 0;
  return place;
}

void memory_copy(Process *process, IrDatum target, IrDatum source, uint64_t size) {
  Place from = bulk_access(process, source, size, false);
  Place to = bulk_access(process, target, size, true);
  if (!from.object || !to.object)
    return;
  for (uint64_t i = 0; i < size; i++)
    seed_if_untouched(process, further(from, i));
  memmove(to.object->bytes + to.offset, from.object->bytes + from.offset, size);
  memmove(to.object->states + to.offset, from.object->states + from.offset, size);
}

void memory_fill(Process *process, IrDatum target, IrDatum byte, uint64_t size) {
  Place place = bulk_access(process, target, size, true);
  if (!place.object)
    return;
  if (byte.state == IR_DEFINITE)
    memset(place.object->bytes + place.offset, (uint8_t)int_low_word(byte.integer, UNSIGNED), size);
  set_states(place, byte.state, size);
}

void memory_set_bytes(Process *process, IrDatum target, Slice bytes) {
  Place place = access(process, target, bytes.length, 1, true);
  if (place.object)
    write_bytes(place, bytes);
}

IrDatum memory_reinterpret(Process *process, IrDatum datum, const IrType *from, const IrType *to) {
  uint64_t size = scaled(process, from, from->store_size);
  if (!from->sized || !to->sized || size > RUN_PARTS_LIMIT)
    return datum_in_state(IR_IS_UNKNOWN);
  Object object = {.size = size, .bytes = arena_zeroed(process->scratch, 2 * size)};
  object.states = object.bytes + size;
  write_datum(process, (Place){&object, 0}, from, datum);
  return read_datum(process, (Place){&object, 0}, to);
}
