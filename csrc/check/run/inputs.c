#include "check/run/inputs.h"

#include "check/limits.h"
#include "check/run/outside.h"

static uint64_t random_word(Sampler *sampler) {
  sampler->state += 0x9E3779B97F4A7C15U;
  return hash_mix(1, hash_mix(0, sampler->state));
}

static uint64_t below(Sampler *sampler, uint64_t count) {
  return (random_word(sampler) >> 16) % count;
}

static int64_t around_zero(Sampler *sampler, int64_t reach) {
  return (int64_t)below(sampler, 2 * (uint64_t)reach + 1) - reach;
}

static bool reads_surroundings(const IrValue *value) {
  IrIntrinsic intrinsic = ir_intrinsic(value);
  return value->opcode == IR_LOAD || value->opcode == IR_FREEZE || intrinsic == IR_VSCALE ||
         intrinsic == IR_WIDENABLE_CONDITION || (ir_is_call(value) && !intrinsic);
}

Sampler sampler_new(Arena *arena, const IrFunction *function, uint64_t seed) {
  Sampler sampler = {.function = function, .state = hash_mix(0, seed)};
  sampler.globals = shared_globals(arena, function);
  for (uint32_t i = 0; i < function->values.count; i++) {
    const IrValue *value = function->values.items[i];
    if (value->kind == IR_ARGUMENT && ir_is_held_integer(value->type))
      sampler.bits += value->type->width;
    else
      sampler.open |= value->kind == IR_ARGUMENT || reads_surroundings(value);
    for (uint32_t k = 0; k < value->operand_count; k++)
      if (value->operands[k]->kind == IR_INTEGER)
        VECTOR_PUSH(arena, &sampler.constants, value->operands[k]->integer);
  }
  return sampler;
}

static Int random_bits(Sampler *sampler, Arena *arena, uint32_t width) {
  Int number = int_from(arena, width, random_word(sampler));
  for (uint32_t done = INT_WORD_BITS; done < width; done += INT_WORD_BITS)
    number = int_or(arena, int_shift_left(arena, number, INT_WORD_BITS),
                    int_from(arena, width, random_word(sampler)));
  return number;
}

/* Something that a loop's behaviour is likely to change at. */
static Int landmark(Sampler *sampler, Arena *arena, const Input *input, uint32_t index) {
  uint32_t width = sampler->function->values.items[index]->type->width;
  uint64_t choice = below(sampler, 8);
  const Argument *earlier = &input->arguments[index ? below(sampler, index) : 0];
  if (choice < 2 && index && earlier->kind == ARGUMENT_NUMBER)
    return int_resize(arena, earlier->number, width, SIGNED);
  if (choice < 4 && sampler->constants.count)
    return int_resize(arena, sampler->constants.items[below(sampler, sampler->constants.count)],
                      width, SIGNED);
  if (choice == 4)
    return int_power_of_two(arena, width, (uint32_t)below(sampler, width));
  return int_lowest(arena, width, choice == 5 ? UNSIGNED : SIGNED);
}

static Int draw_number(Sampler *sampler, Arena *arena, const Input *input, uint32_t index,
                       bool modest) {
  const IrValue *argument = sampler->function->values.items[index];
  uint32_t width = argument->type->width;
  uint64_t choice = below(sampler, modest ? 32 : 10);
  Int number = choice < 2   ? random_bits(sampler, arena, width)
               : choice < 7 ? int_offset(arena, landmark(sampler, arena, input, index),
                                         around_zero(sampler, choice < 6 ? 1 : 12))
               : choice < 9 ? int_from_signed(arena, width, around_zero(sampler, 2))
                            : int_from_signed(arena, width, around_zero(sampler, 12) + 8);
  if (ir_declared_range_contains(argument, number))
    return number;
  Range range = ir_declared_range(arena, argument, UNSIGNED);
  Int size = int_sub(arena, range.high, range.low);
  return int_is_zero(size) ? number
                           : int_add(arena, range.low, int_rem(arena, number, size, UNSIGNED));
}

/* Two pointers are often the ends of one array. */
static Argument draw_pointer(Sampler *sampler, Arena *arena, const Input *input, uint32_t index) {
  static const int64_t ELEMENT_SIZES[] = {1, 1, 2, 4, 4, 8, 8, 12, 24, 32};
  const IrValue *const *values = sampler->function->values.items;
  const IrType *type = values[index]->type;
  uint32_t base = index && below(sampler, 4) ? index - 1 : (uint32_t)below(sampler, index + 1);
  if (!below(sampler, 24))
    return (Argument){.kind = ARGUMENT_NUMBER, .number = int_from(arena, type->width, 0)};
  uint32_t apart =
      ir_value_attributes(values[index]).flags | ir_value_attributes(values[base]).flags;
  if (sampler->globals.count && !(apart & (IR_NOALIAS | IR_BYVAL)) && !below(sampler, 8)) {
    const IrValue *global = sampler->globals.items[below(sampler, sampler->globals.count)];
    if (global->type == type)
      return (Argument){.kind = ARGUMENT_GLOBAL, .global = global};
  }
  if (base == index || input->arguments[base].kind != ARGUMENT_BUFFER ||
      values[base]->type != type || apart & (IR_NOALIAS | IR_BYVAL) || !below(sampler, 3))
    return (Argument){.kind = ARGUMENT_BUFFER};
  int64_t size = ELEMENT_SIZES[below(sampler, COUNT_OF(ELEMENT_SIZES))];
  int64_t bytes = size * (around_zero(sampler, 10) + 7);
  return (Argument){
      .kind = ARGUMENT_NEAR, .base = base, .number = int_from_signed(arena, INT_WORD_BITS, bytes)};
}

static uint32_t draw_vscale(Sampler *sampler) {
  IrBehaviour behaviour = sampler->function->behaviour;
  uint32_t most = behaviour.vscale_max ? behaviour.vscale_max : CHECK_LARGEST_VSCALE;
  uint32_t vscale = 1U << below(sampler, 5);
  return vscale >= behaviour.vscale_min && vscale <= most ? vscale : 0;
}

static bool may_be_poison(const IrValue *argument) {
  return !(ir_value_attributes(argument).flags & IR_NOUNDEF);
}

Input sampler_draw(Sampler *sampler, Arena *arena, bool modest) {
  const IrFunction *function = sampler->function;
  Input input = {.arguments = ARENA_ARRAY(arena, Argument, function->argument_count)};
  input.seed = below(sampler, 1U << 20);
  input.vscale = draw_vscale(sampler);
  for (uint32_t i = 0; i < function->argument_count; i++) {
    const IrValue *argument = function->values.items[i];
    if (may_be_poison(argument) && !below(sampler, 12))
      input.arguments[i].kind = ARGUMENT_POISON;
    else if (ir_is_pointer(argument->type) && argument->type->width <= INT_WIDTH_LIMIT)
      input.arguments[i] = draw_pointer(sampler, arena, &input, i);
    else if (ir_is_held_integer(argument->type))
      input.arguments[i] = (Argument){.kind = ARGUMENT_NUMBER,
                                      .number = draw_number(sampler, arena, &input, i, modest)};
  }
  return input;
}

/* How many inputs have poison in this argument alone. */
static uint64_t inputs_with_poison(const Sampler *sampler, const IrValue *argument) {
  bool counts = ir_is_held_integer(argument->type) && may_be_poison(argument);
  return counts ? (uint64_t)1 << (sampler->bits - argument->type->width) : 0;
}

uint64_t sampler_count(const Sampler *sampler) {
  uint64_t count = (uint64_t)1 << sampler->bits;
  for (uint32_t i = 0; i < sampler->function->argument_count; i++)
    count += inputs_with_poison(sampler, sampler->function->values.items[i]);
  return count;
}

Input sampler_enumerate(Sampler *sampler, Arena *arena, uint64_t index) {
  const IrFunction *function = sampler->function;
  Input input = sampler_draw(sampler, arena, false);
  uint32_t poisoned = 0;
  for (; poisoned < function->argument_count; poisoned++) {
    uint64_t count = inputs_with_poison(sampler, function->values.items[poisoned]);
    if (index < count)
      break;
    index -= count;
  }
  uint64_t bits = index * 0x9E3779B97F4A7C15U; /* odd, so it permutes any number of low bits */
  for (uint32_t i = 0; i < function->argument_count; i++) {
    const IrType *type = function->values.items[i]->type;
    if (i == poisoned)
      input.arguments[i] = (Argument){.kind = ARGUMENT_POISON};
    if (i == poisoned || !ir_is_held_integer(type))
      continue;
    input.arguments[i] =
        (Argument){.kind = ARGUMENT_NUMBER, .number = word_wrap(type->width, bits)};
    bits >>= type->width;
  }
  return input;
}

Input input_keep(Arena *arena, const IrFunction *function, const Input *input) {
  Input kept = *input;
  kept.arguments = arena_copy(arena, input->arguments, function->argument_count * sizeof(Argument));
  for (uint32_t i = 0; i < function->argument_count; i++)
    kept.arguments[i].number = int_keep(arena, kept.arguments[i].number);
  return kept;
}

/* Poison counts as a large number, and a negative one as a little more than its opposite. */
double input_size(Arena *arena, const IrFunction *function, const Input *input) {
  double size = 0;
  for (uint32_t i = 0; i < function->argument_count; i++) {
    const Argument *argument = &input->arguments[i];
    if (argument->kind == ARGUMENT_POISON)
      size += 0x1p40;
    if (!argument->number.width)
      continue;
    Int magnitude = int_abs(arena, argument->number);
    size += (double)int_clamped(magnitude, UINT64_MAX) + 0.5 * int_is_negative(argument->number);
    size += int_is_wide(magnitude) && int_needed_bits(magnitude, UNSIGNED) > INT_WORD_BITS
                ? 0x1p56 * int_needed_bits(magnitude, UNSIGNED)
                : 0;
  }
  return size;
}

static IrDatum load_argument(IrMachine *machine, const IrValue *value, const Argument *argument,
                             const IrDatum *earlier) {
  switch (argument->kind) {
  case ARGUMENT_NUMBER: return ir_definite(argument->number);
  case ARGUMENT_POISON: return (IrDatum){.state = IR_IS_POISON};
  case ARGUMENT_GLOBAL: return ir_machine_value(machine, argument->global);
  case ARGUMENT_NEAR:
    return ir_machine_offset(machine, earlier[argument->base], word_signed(argument->number));
  case ARGUMENT_BUFFER: {
    uint64_t size = 2 * (uint64_t)CHECK_BUFFER_REACH + ir_value_attributes(value).dereferenceable;
    return ir_machine_offset(machine, ir_machine_buffer(machine, value->type, size, NULL),
                             CHECK_BUFFER_REACH);
  }
  default: return (IrDatum){.state = IR_IS_UNKNOWN};
  }
}

const IrDatum *input_load(Arena *arena, IrMachine *machine, const IrFunction *function,
                          const Input *input) {
  IrDatum *data = ARENA_ARRAY(arena, IrDatum, function->argument_count);
  for (uint32_t i = 0; i < function->argument_count; i++)
    data[i] = load_argument(machine, function->values.items[i], &input->arguments[i], data);
  return data;
}

void argument_print(Text *text, const IrFunction *function, const Input *input, uint32_t index) {
  const Argument *argument = &input->arguments[index];
  switch (argument->kind) {
  case ARGUMENT_UNKNOWN: text_string(text, "anything"); return;
  case ARGUMENT_POISON: text_string(text, "poison"); return;
  case ARGUMENT_BUFFER: text_string(text, "a buffer"); return;
  case ARGUMENT_GLOBAL: text_slice(text, argument->global->name); return;
  case ARGUMENT_NEAR:
    text_slice(text, function->values.items[argument->base]->name);
    text_string(text, " + ");
    break;
  default: break;
  }
  if (argument->kind == ARGUMENT_NUMBER && ir_is_pointer(function->values.items[index]->type))
    text_string(text, "null");
  else
    int_print(text, argument->number, argument->number.width == 1 ? UNSIGNED : SIGNED);
}
