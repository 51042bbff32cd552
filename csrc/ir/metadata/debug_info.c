/* Debug information: places in the source program, and the records of its variables. */
#include "ir/internal.h"
#include "ir/text/lexer.h"

static uint32_t number_in(IrModule *module, const IrMetadata *node, const char *label) {
  const IrMetadata *field = ir_metadata_field(module, node, label);
  bool fits = field && field->kind == IR_MD_INTEGER && (uint64_t)field->number <= UINT32_MAX;
  return fits ? (uint32_t)field->number : 0;
}

static IrPlace place_of_location(IrModule *module, const IrMetadata *location) {
  const IrMetadata *scope = ir_metadata_field(module, location, "scope");
  const IrMetadata *name =
      ir_metadata_field(module, ir_metadata_field(module, scope, "file"), "filename");
  return (IrPlace){name && name->kind == IR_MD_STRING ? name->text : slice_of(""),
                   number_in(module, location, "line"), number_in(module, location, "column")};
}

IrPlace ir_source_place(const IrValue *instruction) {
  return place_of_location(instruction->block->function->module,
                           ir_attachment(instruction, "!dbg"));
}

/* A loop's own node lists where it begins and ends. Without one, the way into it tells. */
const IrMetadata *ir_loop_location(const IrLoop *loop) {
  IrModule *module = loop->header->function->module;
  const IrMetadata *node = ir_attachment(ir_terminator(loop->latches.items[0]), "!llvm.loop");
  for (uint32_t i = 0; node && i < node->count; i++) {
    const IrMetadata *part = ir_metadata_operand(module, node, i);
    if (ir_is_node(part) && slice_equal(part->text, slice_of("DILocation")))
      return part;
  }
  const IrMetadata *location =
      ir_attachment(ir_terminator(loop->predecessor ? loop->predecessor : loop->header), "!dbg");
  IrValues header = loop->header->instructions;
  for (uint32_t i = 0; !number_in(module, location, "line") && i < header.count; i++)
    location = ir_attachment(header.items[i], "!dbg");
  return location;
}

IrPlace ir_loop_source_place(const IrLoop *loop) {
  return place_of_location(loop->header->function->module, ir_loop_location(loop));
}

static bool is_debug_call(const IrValue *instruction) {
  return instruction->opcode == IR_CALL &&
         ir_starts_with(ir_called_operand(instruction)->name, "@llvm.dbg.");
}

/* Records lie between two instructions. The old form is a call, whose operands follow its callee.
 */
static void add_records(Arena *arena, IrDebugRecords *records, uint32_t start,
                        const IrValue *before) {
  IrModule *module = before->block->function->module;
  const char *text = module->text.bytes;
  const char *end = text + (is_debug_call(before) ? before->attachments : before->start);
  for (Lexer lexer = lexer_at(module->text, start); lexer.token.text.bytes < end;
       lexer_next(&lexer)) {
    const Token *token = &lexer.token;
    host_poll(arena->host);
    if (token->kind != TOKEN_RECORD && !ir_starts_with(token->text, "@llvm.dbg."))
      continue;
    IrDebugRecord record = {ir_node_at(module, (uint32_t)(token->text.bytes - text)), before};
    if (record.node)
      VECTOR_PUSH(arena, records, record);
  }
}

IrDebugRecords ir_debug_records(Arena *arena, const IrFunction *function) {
  IrDebugRecords records = {0};
  for (uint32_t i = 0; i < function->blocks.count; i++) {
    const IrBlock *block = function->blocks.items[i];
    uint32_t start = block->start;
    for (uint32_t j = 0; j < block->instructions.count; j++) {
      add_records(arena, &records, start, block->instructions.items[j]);
      start = block->instructions.items[j]->end;
    }
  }
  return records;
}

const IrValue *ir_debug_value(const IrFunction *function, Slice written) {
  uint64_t number = 0;
  if (!ir_starts_with(written, "%"))
    return NULL;
  if (!function->cache->written_numbers.count ||
      ir_scan_digits(written.bytes + 1, &number) == written.bytes + 1)
    return ir_find_value(function, written);
  Arena *scratch = &function->module->scratch;
  ArenaMark mark = arena_mark(scratch);
  Text name = {.arena = scratch};
  text_unsigned(&name, ir_printed_number(function, number));
  const IrValue *value = ir_find_value(function, text_contents(&name));
  arena_release(scratch, mark);
  return value;
}
