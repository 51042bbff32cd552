#include "ir/edits.h"

IrEdits *ir_edits_new(Arena *arena, IrModule *module) {
  IrEdits *edits = ARENA_NEW(arena, IrEdits);
  *edits = (IrEdits){.arena = arena,
                     .module = module,
                     .functions = ARENA_ARRAY(arena, FunctionEdits, module->functions.count),
                     .appended.arena = arena};
  return edits;
}

static FunctionEdits *edits_of_function(IrEdits *edits, const IrFunction *function) {
  FunctionEdits *own = &edits->functions[function->index];
  if (!own->values)
    *own = (FunctionEdits){ARENA_ARRAY(edits->arena, ValueEdits *, function->values.count),
                           ARENA_ARRAY(edits->arena, bool, function->blocks.count)};
  return own;
}

static ValueEdits *edits_of(IrEdits *edits, const IrValue *value) {
  host_require(edits->arena->host, ir_is_local(value), "only what is in a function is edited");
  ValueEdits **own = &edits_of_function(edits, value->block->function)->values[value->index];
  if (!*own) {
    *own = ARENA_NEW(edits->arena, ValueEdits);
    (*own)->before.arena = (*own)->after.arena = edits->arena;
  }
  return *own;
}

void ir_replace_uses(IrEdits *edits, const IrValue *value, Slice operand) {
  if (!slice_equal(operand, value->name))
    edits_of(edits, value)->replacement = ir_keep_for_lexer(edits->arena, operand);
}

void ir_delete(IrEdits *edits, const IrValue *instruction) {
  edits_of(edits, instruction)->deleted = true;
}

void ir_rewrite(IrEdits *edits, const IrValue *instruction, Slice lines) {
  edits_of(edits, instruction)->rewritten = ir_keep_for_lexer(edits->arena, lines);
}

void ir_delete_block(IrEdits *edits, const IrBlock *block) {
  edits_of_function(edits, block->function)->deleted_blocks[block->index] = true;
  for (uint32_t i = 0; i < block->instructions.count; i++)
    ir_delete(edits, block->instructions.items[i]);
}

void ir_drop_flags(IrEdits *edits, const IrValue *instruction, uint32_t flags) {
  /* inbounds implies nusw. */
  uint32_t implying = flags & IR_NUSW ? IR_INBOUNDS : 0;
  edits_of(edits, instruction)->dropped_flags |=
      (flags | implying) & instruction->flags & IR_OPTIONAL_FLAGS;
}

void ir_drop_metadata(IrEdits *edits, const IrValue *instruction) {
  ir_drop_attachments(edits, instruction, UINT32_MAX);
}

void ir_drop_attachments(IrEdits *edits, const IrValue *instruction, uint32_t attachments) {
  edits_of(edits, instruction)->dropped_attachments |= attachments;
}

void ir_drop_result_attributes(IrEdits *edits, const IrValue *call) {
  edits_of(edits, call)->drops_attributes = true;
}

static void rename_in(IrEdits *edits, const IrValue *instruction, const void *named, Slice name) {
  Slice kept = ir_keep_for_lexer(edits->arena, name);
  map_put(edits->arena, &edits_of(edits, instruction)->labels, named,
          arena_copy(edits->arena, &kept, sizeof kept));
}

void ir_replace_operand(IrEdits *edits, const IrValue *instruction, const IrValue *value,
                        Slice operand) {
  rename_in(edits, instruction, value, operand);
}

void ir_redirect(IrEdits *edits, const IrValue *terminator, const IrBlock *target, Slice label) {
  rename_in(edits, terminator, target, label);
}

void ir_relabel_incoming(IrEdits *edits, const IrValue *phi, const IrBlock *from, Slice label) {
  ir_redirect(edits, phi, from, label);
}

/* The lexer needs the zero byte, which the next lines overwrite. */
static void add_lines(Text *text, Slice lines) {
  text_slice(text, lines);
  text_char(text, '\n');
  *text_reserve(text, 1) = 0;
}

void ir_insert_before(IrEdits *edits, const IrValue *instruction, Slice lines) {
  add_lines(&edits_of(edits, instruction)->before, lines);
}

void ir_insert_after(IrEdits *edits, const IrValue *instruction, Slice lines) {
  add_lines(&edits_of(edits, instruction)->after, lines);
}

void ir_append(IrEdits *edits, Slice lines) {
  add_lines(&edits->appended, lines);
}

void ir_allow_side_effects(IrEdits *edits) {
  edits->allows_side_effects = true;
}
