/* Checks that phis match their blocks' edges, and that definitions dominate their uses. */
#include "ir/read/reader.h"

/* Where the instruction mentions the name, or else where it begins. */
static const char *place_of_use(const Reader *reader, const IrValue *user, Slice name) {
  Lexer lexer = lexer_at(reader->module->text, user->start);
  for (lexer_next(&lexer); lexer.token.text.bytes < place_of(reader, user->end); lexer_next(&lexer))
    if (slice_equal(lexer.token.text, name))
      return lexer.token.text.bytes;
  return place_of(reader, user->start);
}

/* For each block: its edges to the phi's block that have no entry yet, and the last entry's value.
 * Both are zero between phis. */
typedef struct Edges {
  uint32_t open;
  const IrValue *value;
} Edges;

static void check_entries(Reader *reader, const IrValue *phi, Edges *edges) {
  const IrBlocks *predecessors = &phi->block->predecessors;
  for (uint32_t i = 0; i < predecessors->count; i++)
    edges[predecessors->items[i]->index].open++;
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    const IrBlock *from = phi->incoming[i];
    Edges *edge = &edges[from->index];
    if (!edge->open)
      reader_fail(reader, place_of_use(reader, phi, from->name),
                  edge->value ? "this phi has more entries for %.*s than it has edges to %.*s"
                              : "%.*s is not a predecessor of %.*s",
                  SHOWN(from->name), SHOWN(phi->block->name));
    if (edge->value && edge->value != phi->operands[i])
      reader_fail(reader, place_of(reader, phi->start), "this phi has two values for %.*s",
                  SHOWN(from->name));
    *edge = (Edges){edge->open - 1, phi->operands[i]};
  }
  for (uint32_t i = 0; i < predecessors->count; i++) {
    const IrBlock *from = predecessors->items[i];
    if (edges[from->index].open)
      reader_fail(reader, place_of(reader, phi->start), "this phi lacks an entry for %.*s",
                  SHOWN(from->name));
    edges[from->index].value = NULL;
  }
}

static bool reaches_use(const IrValue *value, const IrValue *user, uint32_t operand) {
  if (user->opcode != IR_PHI)
    return ir_value_dominates(value, user);
  const IrBlock *from = user->incoming[operand];
  if (value->block == from)
    return value->opcode != IR_INVOKE || from->successors.items[0] == user->block;
  return !from->reachable || ir_value_dominates(value, ir_terminator(from));
}

static void check_uses(Reader *reader, const IrValue *user) {
  for (uint32_t i = 0; i < user->operand_count; i++) {
    const IrValue *value = user->operands[i];
    if (value->kind == IR_INSTRUCTION && !reaches_use(value, user, i))
      reader_fail(reader, place_of_use(reader, user, value->name),
                  "the definition of %.*s does not dominate this use", SHOWN(value->name));
  }
}

void check_flow(Reader *reader, const IrFunction *function) {
  const IrBlock *entry = function->blocks.items[0];
  if (entry->predecessors.count)
    reader_fail(reader,
                place_of_use(reader, ir_terminator(entry->predecessors.items[0]), entry->name),
                "nothing may branch to the entry block %.*s", SHOWN(entry->name));
  Edges *edges = ARENA_ARRAY(&reader->module->scratch, Edges, function->blocks.count);
  for (uint32_t i = function->argument_count; i < function->values.count; i++) {
    const IrValue *instruction = function->values.items[i];
    host_poll(reader->arena->host);
    if (instruction->opcode == IR_PHI)
      check_entries(reader, instruction, edges);
    if (instruction->block->reachable)
      check_uses(reader, instruction);
  }
}
