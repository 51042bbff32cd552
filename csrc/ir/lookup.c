/* Indexes that are built on request: names, users and lines. Each is linked in only when whole. */
#include "ir/internal.h"

static bool is_number(Slice name) {
  for (size_t i = 0; i < name.length; i++)
    if (!ir_is_digit(name.bytes[i]))
      return false;
  return name.length != 0;
}

static const void *find_name(IrModule *module, const IrTable *table, char sigil, Slice name) {
  Arena *scratch = &module->scratch;
  ArenaMark mark = arena_mark(scratch);
  Text text = {.arena = scratch};
  size_t skipped = name.length && name.bytes[0] == sigil;
  Slice inner = {name.bytes + skipped, name.length - skipped};
  if (is_number(inner)) {
    text_char(&text, sigil);
    text_slice(&text, inner);
  } else {
    ir_print_name(&text, sigil,
                  ir_starts_with(inner, "\"") ? ir_plain_name(scratch, inner) : inner);
  }
  const void *found = ir_table_get(table, ir_key(text_contents(&text)));
  arena_release(scratch, mark);
  return found;
}

const IrValue *ir_find_global(IrModule *module, Slice name) {
  return find_name(module, &module->tables->globals, '@', name);
}

const IrValue *ir_find_value(const IrFunction *function, Slice name) {
  Arena *arena = &function->module->arena;
  if (!function->cache->values.capacity) {
    IrTable table = {0};
    ir_table_reserve(arena, &table, function->values.count);
    for (uint32_t i = 0; i < function->values.count; i++) {
      const IrValue *value = function->values.items[i];
      if (value->name.length)
        ir_table_add(arena, &table, ir_key(value->name), (void *)value);
    }
    function->cache->values = table;
  }
  return find_name(function->module, &function->cache->values, '%', name);
}

const IrBlock *ir_find_block(const IrFunction *function, Slice name) {
  Arena *arena = &function->module->arena;
  if (!function->cache->blocks.capacity) {
    IrTable table = {0};
    ir_table_reserve(arena, &table, function->blocks.count);
    for (uint32_t i = 0; i < function->blocks.count; i++)
      ir_table_add(arena, &table, ir_key(function->blocks.items[i]->name),
                   (void *)function->blocks.items[i]);
    function->cache->blocks = table;
  }
  return find_name(function->module, &function->cache->blocks, '%', name);
}

/* A counting sort of the uses by the value that is used. */
static void index_users(const IrFunction *function) {
  Arena *arena = &function->module->arena;
  const IrValues *values = &function->values;
  uint32_t *first = ARENA_ARRAY(arena, uint32_t, values->count + 1);
  for (uint32_t i = 0; i < values->count; i++)
    for (uint32_t j = 0; j < values->items[i]->operand_count; j++)
      if (ir_is_local(values->items[i]->operands[j]))
        first[values->items[i]->operands[j]->index]++;
  for (uint32_t i = 0; i < values->count; i++)
    first[i + 1] += first[i];
  const IrValue **users = arena_allocate(arena, first[values->count] * sizeof(IrValue *));
  for (uint32_t i = values->count; i--;)
    for (uint32_t j = 0; j < values->items[i]->operand_count; j++)
      if (ir_is_local(values->items[i]->operands[j]))
        users[--first[values->items[i]->operands[j]->index]] = values->items[i];
  function->cache->users = users;
  function->cache->first_user = first;
}

IrValues ir_users(const IrValue *value) {
  const IrFunction *function = value->block->function;
  const IrFunctionCache *cache = function->cache;
  if (!cache->first_user)
    index_users(function);
  const uint32_t *first = &cache->first_user[value->index];
  return (IrValues){cache->users + first[0], first[1] - first[0]};
}

static void index_lines(IrModule *module) {
  Numbers starts = {0};
  Slice text = module->text;
  const char *limit = text.bytes + text.length;
  for (const char *next = text.bytes + ir_byte_order_mark(text); next;) {
    VECTOR_PUSH(&module->arena, &starts, (uint32_t)(next - text.bytes));
    host_poll(module->arena.host);
    next = ir_line_end(next, limit);
    next = next < limit ? ir_next_line(next) : NULL;
  }
  module->tables->line_starts = starts;
}

uint32_t ir_count_up_to(const Numbers *rising, uint32_t bound) {
  uint32_t low = 0;
  for (uint32_t high = rising->count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (rising->items[middle] <= bound)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

bool ir_mentions_type(const IrModule *module, const char *place) {
  const Numbers *mentions = &module->tables->type_mentions;
  uint32_t offset = (uint32_t)(place - module->text.bytes);
  uint32_t count = ir_count_up_to(mentions, offset);
  return count && mentions->items[count - 1] == offset;
}

IrPlace ir_text_place(IrModule *module, uint32_t offset) {
  const Numbers *starts = &module->tables->line_starts;
  if (!starts->count)
    index_lines(module);
  uint32_t line = ir_count_up_to(starts, offset);
  IrPlace place = {module->name, line ? line : 1, 1};
  /* Columns count characters, so the bytes that continue one in UTF-8 are left out. */
  for (uint32_t i = starts->items[place.line - 1]; i < offset; i++)
    place.column += (module->text.bytes[i] & 0xC0) != 0x80;
  return place;
}
