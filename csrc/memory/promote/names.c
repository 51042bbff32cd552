/* Names for the values that were added. One that a load of the program reads before all its other
 * uses has that load's name, and stands for it. Any other is called after its cell and its block.
 */
#include "memory/promote/round.h"

/* For each added value, the reader that has run before each use that was met so far. */
typedef struct Claimants {
  const IrValue **readers;
  uint32_t first_added;
} Claimants;

static const IrValue NOBODY;

static const IrValue **claimant_of(const Claimants *claimants, const IrValue *value) {
  return value->flags & IR_ADDED ? &claimants->readers[value->index - claimants->first_added]
                                 : NULL;
}

static void note_use(const Claimants *claimants, const IrValue *value, const IrValue *place) {
  const IrValue **reader = claimant_of(claimants, value);
  if (reader && (!*reader || *reader == &NOBODY || !ir_value_dominates(*reader, place)))
    *reader = &NOBODY;
}

static void note_reader(const Claimants *claimants, const IrValue *instruction) {
  const IrValue *value = ir_replacement(instruction);
  const IrValue **reader = claimant_of(claimants, value);
  if (!reader || instruction->flags & IR_ADDED)
    return;
  if (!*reader && (value->opcode != IR_PHI || value->block == instruction->block))
    *reader = instruction;
  else
    note_use(claimants, value, instruction);
}

static void note_other_uses(const Claimants *claimants, const IrFunction *function) {
  for (uint32_t i = claimants->first_added; i < function->values.count; i++) {
    const IrValue *user = function->values.items[i];
    bool is_phi = user->opcode == IR_PHI;
    for (uint32_t k = 0; (is_phi || ir_copied(user)->through) && k < user->operand_count; k++)
      note_use(claimants, user->operands[k], is_phi ? ir_terminator(user->incoming[k]) : user);
  }
  for (uint32_t i = 0; i < function->loops.count; i++) {
    const IrLoop *loop = function->loops.items[i];
    for (const Presumption *each = presumptions_of(loop); each; each = each->next)
      note_use(claimants, ir_replacement(each->entry), ir_terminator(loop->predecessor));
  }
}

static void take_names_of_readers(Arena *scratch, const IrFunction *function) {
  IrBlocks blocks = function->reverse_postorder;
  uint32_t first_added = function->source->values.count;
  uint32_t count = function->values.count - first_added;
  Claimants claimants = {ARENA_ARRAY(scratch, const IrValue *, count), first_added};
  for (uint32_t i = 0; i < blocks.count; i++)
    for (uint32_t j = 0; j < blocks.items[i]->instructions.count; j++)
      note_reader(&claimants, blocks.items[i]->instructions.items[j]);
  note_other_uses(&claimants, function);
  for (uint32_t i = 0; i < count; i++) {
    const IrValue *reader = claimants.readers[i];
    IrCopiedValue *added = ir_copied(function->values.items[first_added + i]);
    if (reader && reader != &NOBODY) {
      added->value.name = reader->name;
      added->source = ir_source_value(reader);
      added->through = NULL;
    }
  }
}

/* `%i` for the cell at `%i`; but `%7` for `%7 = load i32, ptr %6`, where that address has no name.
 */
static Slice stem_of(Arena *scratch, const IrValue *value) {
  const IrValue *source = ir_source_value(value);
  const IrValue *through = ir_copied(value)->through;
  if (through)
    return through->name.length ? ir_plain_name(scratch, through->name) : slice_of("call");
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
  text_string(&plain, is_address_arithmetic(value) ? ".in." : ".at.");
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
  IrValues values = function->values;
  uint32_t first_added = function->source->values.count;
  if (first_added == values.count)
    return;
  take_names_of_readers(scratch, function);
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
