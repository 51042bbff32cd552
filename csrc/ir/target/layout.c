/* The data layout, and the sizes and alignments that follow from it. */
#include "ir/internal.h"

enum { MOST_NUMBERS = 5, LARGEST_NUMBER = 1 << 24 };

static void add_rule(IrModule *module, LayoutRule rule) {
  VECTOR_PUSH(&module->arena, &module->tables->layout.rules, rule);
}

/* Numbers between colons; an absent one is 0. Returns how many there are, or 0 for bad text. */
static int split_numbers(Slice item, uint32_t numbers[MOST_NUMBERS]) {
  int last = 0;
  for (size_t i = 0; i < item.length; i++) {
    if (item.bytes[i] == ':' && last + 1 < MOST_NUMBERS)
      last++;
    else if (ir_is_digit(item.bytes[i]) && numbers[last] < LARGEST_NUMBER)
      numbers[last] = numbers[last] * 10 + (uint32_t)(item.bytes[i] - '0');
    else
      return 0;
  }
  return last + 1;
}

static bool set_alignments(LayoutRule *rule, uint32_t required, uint32_t preferred) {
  rule->alignment = required >= 8 ? required / 8 : 1;
  rule->preferred_alignment = preferred > required ? preferred / 8 : rule->alignment;
  return !(required % 8 || preferred % 8 || required & (required - 1) ||
           preferred & (preferred - 1));
}

static Slice drop(Slice text, size_t count) {
  return (Slice){text.bytes + count, text.length - count};
}

static void mark_non_integral(IrModule *module, uint32_t space) {
  add_rule(module, (LayoutRule){.letter = 'n', .key = space});
}

/* Takes `5(name)` off the front. Both parts are optional. */
static Slice take_address_space(Slice item, LayoutRule *rule) {
  for (; item.length && ir_is_digit(*item.bytes) && rule->key < LARGEST_NUMBER;
       item = drop(item, 1))
    rule->key = rule->key * 10 + (uint32_t)(*item.bytes - '0');
  const char *close = ir_starts_with(item, "(") ? memchr(item.bytes, ')', item.length) : NULL;
  if (!close)
    return item;
  rule->name = (Slice){item.bytes + 1, (size_t)(close - item.bytes - 1)};
  return drop(item, rule->name.length + 2);
}

static bool parse_pointer(IrModule *module, Slice item) {
  bool special = false;
  for (; ir_starts_with(item, "u") || ir_starts_with(item, "e"); item = drop(item, 1))
    special = true;
  LayoutRule rule = {.letter = 'p'};
  uint32_t numbers[MOST_NUMBERS] = {0};
  if (split_numbers(take_address_space(item, &rule), numbers) < 3 || numbers[0])
    return false;
  rule.width = numbers[1];
  rule.index_width = numbers[4] ? numbers[4] : rule.width;
  if (!set_alignments(&rule, numbers[2], numbers[3]) || !rule.width ||
      rule.width > INT_WIDTH_LIMIT || rule.index_width > rule.width)
    return false;
  add_rule(module, rule);
  if (special)
    mark_non_integral(module, rule.key);
  return true;
}

static bool parse_non_integral(IrModule *module, Slice list) {
  for (size_t i = 0; i < list.length;) {
    uint32_t space = 0;
    if (list.bytes[i++] != ':')
      return false;
    for (; i < list.length && ir_is_digit(list.bytes[i]); i++)
      space = space * 10 + (uint32_t)(list.bytes[i] - '0');
    mark_non_integral(module, space);
  }
  return true;
}

static bool parse_item(IrModule *module, char letter, Slice rest) {
  Layout *layout = &module->tables->layout;
  uint32_t numbers[MOST_NUMBERS] = {0};
  int count = split_numbers(rest, numbers);
  LayoutRule rule = {.letter = letter, .key = numbers[0]};
  switch (letter) {
  case 'e':
  case 'E': module->big_endian = letter == 'E'; return !rest.length;
  case 'p': return parse_pointer(module, rest);
  case 'i':
  case 'f':
  case 'v':
  case 'a':
    if (count < 2 || !set_alignments(&rule, numbers[1], numbers[2]))
      return false;
    add_rule(module, rule);
    return true;
  case 'P': layout->program_space = numbers[0]; return count == 1;
  case 'A': layout->alloca_space = numbers[0]; return count == 1;
  case 'G': layout->global_space = numbers[0]; return count == 1;
  case 'F':
    if (!rest.length || split_numbers(drop(rest, 1), numbers) != 1 ||
        !set_alignments(&rule, numbers[0], 0))
      return false;
    layout->function_alignment = rule.alignment;
    layout->functions_keep_alignment = rest.bytes[0] == 'n';
    return true;
  case 'n': return !ir_starts_with(rest, "i") || parse_non_integral(module, drop(rest, 1));
  default: return letter == 'm' || letter == 'S' || letter == 's';
  }
}

bool ir_layout_parse(IrModule *module, Slice description) {
  while (description.length) {
    const char *dash = memchr(description.bytes, '-', description.length);
    Slice item = {description.bytes,
                  dash ? (size_t)(dash - description.bytes) : description.length};
    if (!item.length || !parse_item(module, item.bytes[0], drop(item, 1)) ||
        module->tables->layout.rules.count > IR_LAYOUT_ITEM_LIMIT)
      return false;
    description = drop(description, item.length + (dash != NULL));
  }
  return true;
}

void ir_layout_start(IrModule *module) {
  ir_layout_parse(module, slice_of("p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32:64-a:0:64-Fi8"));
}

uint32_t ir_named_address_space(const Layout *layout, Slice name) {
  if (slice_equal(name, slice_of("A")))
    return layout->alloca_space;
  if (slice_equal(name, slice_of("G")))
    return layout->global_space;
  if (slice_equal(name, slice_of("P")))
    return layout->program_space;
  for (uint32_t i = 0; name.length && i < layout->rules.count; i++)
    if (slice_equal(layout->rules.items[i].name, name))
      return layout->rules.items[i].key;
  return UINT32_MAX;
}

static const LayoutRule *find_rule(const Layout *layout, char letter, uint64_t key) {
  for (uint32_t i = layout->rules.count; i--;)
    if (layout->rules.items[i].letter == letter && layout->rules.items[i].key == key)
      return &layout->rules.items[i];
  return NULL;
}

/* That of the narrowest listed type which is wide enough, or else of the widest. */
static const LayoutRule *integer_rule(const Layout *layout, uint32_t width) {
  uint32_t above = UINT32_MAX;
  uint32_t widest = 0;
  for (uint32_t i = 0; i < layout->rules.count; i++) {
    const LayoutRule *rule = &layout->rules.items[i];
    if (rule->letter == 'i' && rule->key >= width && rule->key < above)
      above = rule->key;
    if (rule->letter == 'i' && rule->key > widest)
      widest = rule->key;
  }
  return find_rule(layout, 'i', above == UINT32_MAX ? widest : above);
}

static uint64_t round_up(uint64_t size, uint64_t alignment) {
  return (size + alignment - 1) & ~(alignment - 1);
}

/* Without a rule, the alignment is the least power of two that holds the value. */
static void lay_out_bits(IrType *type, uint64_t bits, const LayoutRule *rule) {
  type->store_size = (bits + 7) / 8;
  uint64_t natural = 1;
  while (natural < type->store_size)
    natural *= 2;
  type->alignment = rule ? rule->alignment : natural;
  type->preferred_alignment = rule ? rule->preferred_alignment : natural;
  type->size = round_up(type->store_size, type->alignment);
  type->sized = true;
}

static void lay_out_pointer(const Layout *layout, IrType *type) {
  const LayoutRule *rule = find_rule(layout, 'p', type->address_space);
  if (!rule)
    rule = find_rule(layout, 'p', 0);
  type->width = rule->width;
  type->index_width = rule->index_width;
  type->non_integral = find_rule(layout, 'n', type->address_space) != NULL;
  lay_out_bits(type, type->width, rule);
}

static uint64_t larger(uint64_t a, uint64_t b) {
  return a > b ? a : b;
}

static void lay_out_struct(IrModule *module, IrType *type) {
  uint64_t *offsets = ARENA_ARRAY(&module->arena, uint64_t, type->count);
  uint64_t size = 0;
  uint64_t alignment = 1;
  type->offsets = offsets;
  for (uint64_t i = 0; i < type->count; i++) {
    const IrType *field = type->fields[i];
    if (!field->sized || (i && field->scalable != type->scalable))
      return;
    uint64_t needed = type->packed ? 1 : field->alignment;
    offsets[i] = round_up(size, needed);
    size = offsets[i] + field->size;
    alignment = larger(alignment, needed);
    type->scalable = field->scalable;
  }
  const LayoutRule *rule = find_rule(&module->tables->layout, 'a', 0);
  type->store_size = round_up(size, alignment);
  type->alignment = type->packed ? 1 : larger(alignment, rule->alignment);
  type->preferred_alignment = larger(alignment, rule->preferred_alignment);
  type->size = round_up(type->store_size, type->alignment);
  type->sized = !type->opaque;
}

static void lay_out_array(IrType *type) {
  const IrType *element = type->element;
  type->size = type->store_size = type->count * element->size;
  type->alignment = element->alignment;
  type->preferred_alignment = element->preferred_alignment;
  type->scalable = element->scalable;
  type->sized = element->sized;
}

void ir_lay_out(IrModule *module, IrType *type) {
  const Layout *layout = &module->tables->layout;
  switch (type->kind) {
  case IR_TYPE_BYTES:
  case IR_TYPE_INTEGER: lay_out_bits(type, type->width, integer_rule(layout, type->width)); break;
  case IR_TYPE_FLOAT: lay_out_bits(type, type->width, find_rule(layout, 'f', type->width)); break;
  case IR_TYPE_POINTER: lay_out_pointer(layout, type); break;
  case IR_TYPE_VECTOR: {
    uint64_t bits = type->count * type->element->width;
    lay_out_bits(type, bits, find_rule(layout, 'v', bits));
    break;
  }
  case IR_TYPE_ARRAY: lay_out_array(type); break;
  case IR_TYPE_STRUCT: lay_out_struct(module, type); break;
  default: break;
  }
  if (!type->sized && type->kind != IR_TYPE_VOID)
    type->store_size = IR_UNKNOWN_SIZE;
}

uint64_t ir_global_alignment(const IrValue *value) {
  const IrGlobal *global = value->global;
  if (global->kind == IR_FUNCTION) {
    const Layout *layout = &global->function->module->tables->layout;
    return larger(layout->function_alignment,
                  layout->functions_keep_alignment ? global->alignment : 1);
  }
  if (global->alignment)
    return global->alignment;
  const IrType *type = global->value_type;
  if (global->kind != IR_VARIABLE || !type->sized)
    return 1;
  /* A definition that is sure to be the one in the program gets what the target prefers. */
  enum { LARGE = 16 };
  if (!global->initializer || global->linkage > IR_INTERNAL || global->interposable)
    return type->alignment;
  return larger(type->preferred_alignment, type->store_size > LARGE ? LARGE : 1);
}
