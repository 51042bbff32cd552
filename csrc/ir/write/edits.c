#include "ir/write/edits.h"

/* A copy with a zero byte after it. */
static Slice keep_for_lexer(Arena *arena, Slice text) {
  char *bytes = arena_zeroed(arena, text.length + 1);
  if (text.length)
    memcpy(bytes, text.bytes, text.length);
  return (Slice){bytes, text.length};
}

IrEdits *ir_edits_new(Arena *arena, IrModule *module) {
  IrEdits *edits = ARENA_NEW(arena, IrEdits);
  *edits = (IrEdits){.arena = arena,
                     .module = module,
                     .functions = ARENA_ARRAY(arena, ValueEdits **, module->functions.count)};
  return edits;
}

static ValueEdits **edits_of_function(IrEdits *edits, const IrFunction *function) {
  ValueEdits ***own = &edits->functions[function->index];
  if (!*own)
    *own = ARENA_ARRAY(edits->arena, ValueEdits *, function->values.count);
  return *own;
}

static ValueEdits *edits_of(IrEdits *edits, const IrValue *value) {
  host_require(edits->arena->host, ir_is_local(value), "only what is in a function is edited");
  ValueEdits **own = &edits_of_function(edits, value->block->function)[value->index];
  if (!*own) {
    *own = ARENA_NEW(edits->arena, ValueEdits);
    (*own)->before.arena = edits->arena;
  }
  return *own;
}

void ir_replace_uses(IrEdits *edits, const IrValue *value, Slice operand) {
  if (!slice_equal(operand, value->name))
    edits_of(edits, value)->replacement = keep_for_lexer(edits->arena, operand);
}

void ir_delete(IrEdits *edits, const IrValue *instruction) {
  edits_of(edits, instruction)->deleted = true;
}

void ir_rewrite(IrEdits *edits, const IrValue *instruction, Slice lines) {
  edits_of(edits, instruction)->rewritten = keep_for_lexer(edits->arena, lines);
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

void ir_replace_operand(IrEdits *edits, const IrValue *instruction, const IrValue *value,
                        Slice operand) {
  Slice kept = keep_for_lexer(edits->arena, operand);
  map_put(edits->arena, &edits_of(edits, instruction)->operands, value,
          arena_copy(edits->arena, &kept, sizeof kept));
}

void ir_insert_before(IrEdits *edits, const IrValue *instruction, Slice lines) {
  Text *text = &edits_of(edits, instruction)->before;
  text_slice(text, lines);
  text_char(text, '\n');
  /* The lexer needs the zero byte, which the next lines overwrite. */
  *text_reserve(text, 1) = 0;
}

void ir_allow_side_effects(IrEdits *edits) {
  edits->allows_side_effects = true;
}
