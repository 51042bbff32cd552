/* Names for the values that were added. One that a load of the program reads whenever it matters
 * has that load's name, and stands for it. Any other is called after its cell and its block. */
#include "memory/promote/round.h"

static void take_name_of_reader(const IrValue *reader) {
  IrValue *value = (IrValue *)ir_replacement(reader);
  if (ir_is_constant(value) || value->name.length || !(value->flags & IR_ADDED) ||
      (value->opcode == IR_PHI && value->block != reader->block))
    return;
  value->name = reader->name;
  ir_copied(value)->source = ir_source_value(reader);
}

/* `%i` for the cell at `%i`; but `%7` for `%7 = load i32, ptr %6`, where that address has no name.
 */
static Slice stem_of(Arena *scratch, const IrValue *value) {
  const IrValue *source = ir_source_value(value);
  const IrValue *address = source->opcode == IR_LOAD ? source->operands[0] : source;
  bool is_named = ir_is_local(address) || address->kind == IR_GLOBAL;
  return ir_plain_name(scratch, (is_named ? address : source)->name);
}

static Slice spelled(Arena *arena, const Text *plain) {
  Text name = {.arena = plain->arena};
  ir_print_name(&name, '%', text_contents(plain));
  return slice_keep(arena, text_contents(&name));
}

static void invent_name(Arena *arena, Arena *scratch, Map *taken, IrValue *value) {
  Slice stem = stem_of(scratch, value);
  Text plain = {.arena = scratch};
  if (stem.length && stem.bytes[0] >= '0' && stem.bytes[0] <= '9')
    text_char(&plain, '.');
  text_slice(&plain, stem);
  text_string(&plain, value->opcode == IR_PHI ? ".at." : ".after.");
  text_slice(&plain, ir_plain_name(scratch, value->block->name));
  for (;; text_format(&plain, ".%u", value->index)) {
    value->name = spelled(arena, &plain);
    uint64_t hash = hash_bytes(value->name.bytes, value->name.length) | 1;
    if (!map_get_word(taken, hash)) {
      map_put_word(scratch, taken, hash, value);
      return;
    }
  }
}

void name_added_values(Arena *arena, Arena *scratch, const IrFunction *function) {
  IrBlocks blocks = function->reverse_postorder;
  IrValues values = function->values;
  uint32_t first_added = function->source->values.count;
  if (first_added == values.count)
    return;
  for (uint32_t i = 0; i < blocks.count; i++)
    for (uint32_t j = 0; j < blocks.items[i]->instructions.count; j++)
      if (!(blocks.items[i]->instructions.items[j]->flags & IR_ADDED))
        take_name_of_reader(blocks.items[i]->instructions.items[j]);
  Map taken = {0};
  for (uint32_t i = 0; i < first_added; i++) {
    Slice name = values.items[i]->name;
    if (name.length && memchr(name.bytes, '.', name.length))
      map_put_word(scratch, &taken, hash_bytes(name.bytes, name.length) | 1, values.items[i]);
  }
  for (uint32_t i = first_added; i < values.count; i++) {
    host_poll(scratch->host);
    if (!values.items[i]->name.length)
      invent_name(arena, scratch, &taken, (IrValue *)values.items[i]);
  }
}
