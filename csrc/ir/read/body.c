/* Reads the body of a function, block by block. */
#include "ir/read/reader.h"

static const IrBlock **keep_labels(Reader *reader) {
  return arena_copy(reader->arena, reader->labels.items, reader->labels.count * sizeof(IrBlock *));
}

static bool waits_for_size(const IrValue *instruction) {
  if (instruction->opcode == IR_GETELEMENTPTR || instruction->opcode == IR_ALLOCA)
    return instruction->alignment_log == ALIGNMENT_PENDING || !instruction->element_type->sized ||
           instruction->element_type->kind == IR_TYPE_VECTOR;
  return instruction->alignment_log == ALIGNMENT_PENDING;
}

static const IrValue *read_instruction(Reader *reader) {
  IrValue model = reader->scope.blank;
  model.start = offset_of(reader, here(reader));
  Token name = reader->lexer.token;
  bool named = take(reader, TOKEN_LOCAL);
  if (named)
    expect(reader, '=');
  reader->operands.count = reader->labels.count = 0;
  read_operation(reader, &model);
  model.operand_count = reader->operands.count;
  model.operands = arena_allocate(reader->arena, model.operand_count * sizeof(IrValue *));
  for (uint32_t i = 0; i < model.operand_count; i++)
    model.operands[i] = reader->operands.items[i];
  if (model.opcode == IR_PHI)
    model.incoming = keep_labels(reader);
  check_operation(reader, &model);
  IrValue *instruction = reader_define(reader, named ? &name : NULL, &model);
  instruction->attachments = offset_so_far(reader);
  read_attachments(reader, instruction);
  instruction->end = offset_so_far(reader);
  if (ir_is_call(instruction))
    VECTOR_PUSH(reader->work, &reader->calls, instruction);
  else if (waits_for_size(instruction))
    VECTOR_PUSH(reader->work, &reader->unsized, instruction);
  return instruction;
}

static void read_block(Reader *reader) {
  IrBlock *block = reader_define_block(reader);
  const IrValue *last = NULL;
  reader->scope.blank.block = block;
  do {
    host_poll(reader->arena->host);
    if (at(reader, TOKEN_RECORD))
      skip_debug_records(reader);
    if (at(reader, TOKEN_LABEL) || at(reader, '}'))
      reader_fail(reader, here(reader),
                  "the block %.*s must end with a terminator, such as br or ret",
                  SHOWN(block->name));
    last = read_instruction(reader);
    if (last->opcode == IR_PHI && block->phi_count++ != block->instructions.count)
      reader_fail(reader, place_of(reader, last->start), "a phi must be at the start of its block");
    block->instructions.count++;
  } while (!ir_is_terminator(last));
  block->successors = (IrBlocks){keep_labels(reader), reader->labels.count};
}

static void keep_lists(Reader *reader, IrFunction *function) {
  Arena *arena = reader->arena;
  const IrValue **values =
      arena_copy(arena, reader->values.items, reader->values.count * sizeof(IrValue *));
  function->values = (IrValues){values, reader->values.count};
  function->blocks =
      (IrBlocks){arena_copy(arena, reader->blocks.items, reader->blocks.count * sizeof(IrBlock *)),
                 reader->blocks.count};
  for (uint32_t i = 0; i < function->argument_count; i++)
    ((IrValue *)*values++)->block = function->blocks.items[0];
  for (uint32_t i = 0; i < function->blocks.count; i++) {
    IrBlock *block = (IrBlock *)function->blocks.items[i];
    block->instructions.items = values;
    values += block->instructions.count;
  }
  function->cache = ARENA_NEW(arena, IrFunctionCache);
  function->cache->arena = arena;
  function->cache->mentions =
      arena_copy(arena, reader->mentions.items, reader->mentions.count * sizeof(Mention));
  function->cache->mention_count = reader->mentions.count;
  uint32_t count = reader->written_numbers.count;
  if (count != reader->scope.next_number)
    function->cache->written_numbers = (Numbers){
        arena_copy(arena, reader->written_numbers.items, count * sizeof(uint32_t)), count, count};
}

void read_body(Reader *reader, IrFunction *function) {
  IrModule *module = reader->module;
  reader->scope.function = function;
  function->argument_count = reader->values.count;
  expect(reader, '{');
  do
    read_block(reader);
  while (!at(reader, '}') && !at_word(reader, "uselistorder"));
  while (skip_use_list_order(reader))
    host_poll(reader->arena->host);
  expect(reader, '}');
  reader_check_names(reader);
  keep_lists(reader, function);
  reader->scope = (Scope){0};
  arena_release(&module->scratch, (ArenaMark){0});

  ir_find_dominators(function);
  check_flow(reader, function);
  const IrBlock *too_deep = ir_find_loops(function);
  if (too_deep)
    reader_fail(reader, place_of(reader, too_deep->start), "loops may be nested at most %d deep",
                IR_LOOP_DEPTH_LIMIT);
  arena_release(&module->scratch, (ArenaMark){0});
  function->index = module->functions.count;
  VECTOR_PUSH(reader->arena, &module->functions, function);
}
