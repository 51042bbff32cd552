#include "check/instrument/added.h"

#include "analysis/analysis.h"
#include "check/instrument/shadow.h"

struct Filling {
  const IrValue *value;
  const Filling *next;
};

static bool has_slot(const IrValue *value) {
  return value->flags & IR_ADDED && analysis_models(value->type);
}

static const char *slot_of(Emitter *emitter, const IrValue *value, const char *kind) {
  return spell(emitter, "%%%s%s%u", emitter->prefix, kind, value->index);
}

static void add_filling(AddedValues *added, const IrValue *reader, const IrValue *value) {
  const Filling **first = &added->fillings[reader->index];
  if (has_slot(value))
    *first = arena_copy(added->emitter->arena, &(Filling){value, *first}, sizeof(Filling));
}

/* A load in a header is first run on iteration 0, when the cell still has its value on entry. */
static void add_reader(AddedValues *added, const IrValue *reader, const IrValue *value) {
  add_filling(added, reader, value);
  const IrLoop *loop = reader->block->loop;
  if (!(value->flags & IR_ADDED) || value->opcode != IR_PHI || value->block != reader->block ||
      !loop || loop->header != reader->block || !loop->predecessor)
    return;
  add_filling(added, reader, ir_incoming_value(value, loop->predecessor));
}

AddedValues added_open(Emitter *emitter, const IrFunction *function) {
  IrValues values = function->values;
  AddedValues added = {emitter, ARENA_ARRAY(emitter->arena, const Filling *, values.count)};
  for (uint32_t i = 0; i < values.count; i++) {
    const IrValue *value = values.items[i];
    if (has_slot(value))
      text_format(&emitter->code, "  %s = alloca %s\n  %s = alloca i1\n",
                  slot_of(emitter, value, "slot"), spell_slice(emitter, value->type->name),
                  slot_of(emitter, value, "filled"));
    else if (!(value->flags & IR_ADDED) && ir_replacement(value) != value)
      add_reader(&added, value, ir_replacement(value));
  }
  for (uint32_t i = 0; i < function->loops.count; i++)
    for (const Presumption *each = presumptions_of(function->loops.items[i]); each;
         each = each->next)
      if (!each->follows_store && !(each->load->flags & IR_ADDED))
        add_filling(&added, each->load, ir_replacement(each->entry));
  return added;
}

Operand added_value(const AddedValues *added, const IrValue *value) {
  Emitter *emitter = added->emitter;
  Operand like = operand_of_value(emitter, value);
  return emit(emitter, like,
              spell(emitter, "load %s, ptr %s", like.type, slot_of(emitter, value, "slot")));
}

Operand added_is_filled(const AddedValues *added, const IrValue *value) {
  Emitter *emitter = added->emitter;
  return emit(emitter, operand_truth(true),
              spell(emitter, "load i1, ptr %s", slot_of(emitter, value, "filled")));
}

static void store(Emitter *emitter, Operand operand, const IrValue *value, const char *kind) {
  const char *slot = slot_of(emitter, value, kind);
  text_format(&emitter->code, "  store %s %s, ptr %s\n", operand.type, operand.name, slot);
}

void added_follow(const AddedValues *added, const IrValue *value) {
  Emitter *emitter = added->emitter;
  if (has_slot(value)) {
    store(emitter, operand_truth(false), value, "filled");
    store(emitter, (Operand){spell_slice(emitter, value->type->name), "zeroinitializer", 0}, value,
          "slot");
  }
  for (const Filling *each = added->fillings[value->index]; each; each = each->next) {
    Operand is_filled = added_is_filled(added, each->value);
    Operand old = added_value(added, each->value);
    store(emitter, emit_select(emitter, is_filled, old, operand_of_value(emitter, value)),
          each->value, "slot");
    store(emitter, operand_truth(true), each->value, "filled");
  }
}

const IrValue *added_text_place(const IrValue *instruction) {
  return instruction->flags & IR_ADDED ? ir_next_in_source(instruction)
                                       : ir_source_value(instruction);
}
