/* Finds values and blocks by name, and the users of a value. Each index is built on first use, and
 * is stored only once it is complete, so running out of memory leaves none half made. */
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
  Arena *arena = function->cache->arena;
  if (!function->cache->values.capacity) {
    IrTable table = {0};
    ir_table_reserve(arena, &table, function->values.count);
    for (uint32_t i = 0; i < function->values.count; i++) {
      const IrValue *value = function->values.items[i];
      bool is_taken = value->flags & IR_ADDED && ir_table_get(&table, ir_key(value->name));
      if (value->name.length && !is_taken)
        ir_table_add(arena, &table, ir_key(value->name), (void *)value);
    }
    function->cache->values = table;
  }
  return find_name(function->module, &function->cache->values, '%', name);
}

const IrBlock *ir_find_block(const IrFunction *function, Slice name) {
  Arena *arena = function->cache->arena;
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

const IrValue *ir_incoming_value(const IrValue *phi, const IrBlock *from) {
  for (uint32_t i = 0; i < phi->operand_count; i++)
    if (phi->incoming[i] == from)
      return phi->operands[i];
  return NULL;
}

/* A counting sort of the uses by the value that is used. */
static void index_users(const IrFunction *function) {
  Arena *arena = function->cache->arena;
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
