/* Reads the body of a function: its blocks, and the names of its values. */
#include "ir/read/reader.h"

void reader_open_scope(Reader *reader) {
  enum { USUAL_VALUES = 128, USUAL_BLOCKS = 32 };
  Arena *scratch = &reader->module->scratch;
  reader->scope = (Scope){0};
  reader->values.count = reader->blocks.count = reader->written_numbers.count = 0;
  ir_table_reserve(scratch, &reader->scope.values, USUAL_VALUES);
  ir_table_reserve(scratch, &reader->scope.blocks, USUAL_BLOCKS);
}

static Slice numbered_name(Reader *reader, uint32_t number) {
  enum { LONGEST = 11 };
  char bytes[LONGEST];
  char *first = bytes + LONGEST;
  do
    *--first = (char)('0' + number % 10);
  while (number /= 10);
  *--first = '%';
  return slice_keep(reader->arena, (Slice){first, (size_t)(bytes + LONGEST - first)});
}

/* The key and the printed name of a definition. Numbers may skip in the text, but not in print. */
static IrKey defining_key(Reader *reader, const Token *token, Slice *name) {
  if (token && token->form != NAME_NUMBER) {
    *name = token_name(reader->arena, token, '%');
    return ir_key(*name);
  }
  Scope *scope = &reader->scope;
  uint64_t number = token ? token->number : scope->next_number;
  const char *place = token ? token->text.bytes : here(reader);
  if (number < scope->next_number)
    reader_fail(reader, place, "numbers must rise: this one must be at least %%%u",
                scope->next_number);
  if (number >= UINT32_MAX)
    reader_fail(reader, place, "the number in this name is too large");
  uint32_t slot = reader->written_numbers.count;
  bool as_written = token && token->kind == TOKEN_LOCAL && number == slot && place[1] != '0';
  *name = as_written ? token->text : numbered_name(reader, slot);
  VECTOR_PUSH(reader->work, &reader->written_numbers, (uint32_t)number);
  scope->next_number = (uint32_t)number + 1;
  return ir_number_key((uint32_t)number);
}

/* A value that is used and not yet defined has the type and the place of its first use. */
static bool is_pending(const IrValue *value) {
  return value->kind == IR_INSTRUCTION && !value->block;
}

static _Noreturn void fail_use(Reader *reader, const char *place, Slice name, const IrType *actual,
                               const IrType *used) {
  reader_fail(reader, place, "%.*s has the type %.*s, but is used as %.*s", SHOWN(name),
              SHOWN(actual->name), SHOWN(used->name));
}

static IrValue *claim_name(Reader *reader, const Token *token, const IrValue *model, Slice *name) {
  Scope *scope = &reader->scope;
  IrKey key = defining_key(reader, token, name);
  IrEntry *entry = ir_table_place(&reader->module->scratch, &scope->values, key);
  IrValue *value = entry->item;
  if (!value) {
    value = arena_allocate(reader->arena, sizeof(IrValue));
    ir_table_fill(&scope->values, entry, key, value);
    return value;
  }
  if (!is_pending(value))
    reader_fail(reader, place_of(reader, model->start), "%.*s is defined twice", SHOWN(*name));
  if (value->type != model->type)
    fail_use(reader, place_of(reader, value->start), value->name, model->type, value->type);
  scope->undefined_count--;
  return value;
}

IrValue *reader_define(Reader *reader, const Token *name, const IrValue *model) {
  Slice spelling = {"", 0};
  bool has_result = model->type->kind != IR_TYPE_VOID;
  if (name && !has_result)
    reader_fail(reader, name->text.bytes, "this instruction has no result to name");
  IrValue *value = has_result ? claim_name(reader, name, model, &spelling)
                              : arena_allocate(reader->arena, sizeof(IrValue));
  *value = *model;
  value->name = spelling;
  value->index = reader->values.count;
  VECTOR_PUSH(reader->work, &reader->values, value);
  return value;
}

const IrValue *read_value(Reader *reader, const IrType *type) {
  if (!at(reader, TOKEN_LOCAL))
    return read_constant(reader, type);
  Scope *scope = &reader->scope;
  Slice name;
  IrKey key = reader_name_key(reader, '%', &name);
  IrValue *value = ir_table_get(&scope->values, key);
  if (!value) {
    value = arena_allocate(reader->arena, sizeof(IrValue));
    *value = (IrValue){.type = type, .name = name, .start = offset_of(reader, here(reader))};
    ir_table_add(&reader->module->scratch, &scope->values, key, value);
    scope->undefined_count++;
  } else if (value->type != type) {
    fail_use(reader, here(reader), name, value->type, type);
  }
  advance(reader);
  return value;
}

/* Until it is defined, a block has no function, and the place of its first use. */
static IrBlock *find_block(Reader *reader, IrKey key, Slice name) {
  Scope *scope = &reader->scope;
  IrEntry *entry = ir_table_place(&reader->module->scratch, &scope->blocks, key);
  IrBlock *block = entry->item;
  if (!block) {
    block = ARENA_NEW(reader->arena, IrBlock);
    block->name = name;
    block->start = offset_of(reader, here(reader));
    ir_table_fill(&scope->blocks, entry, key, block);
    scope->undefined_count++;
  }
  return block;
}

const IrBlock *read_block_use(Reader *reader) {
  if (!at(reader, TOKEN_LOCAL))
    reader_expected(reader, "the name of a block");
  Slice name;
  IrKey key = reader_name_key(reader, '%', &name);
  const IrBlock *block = find_block(reader, key, name);
  advance(reader);
  return block;
}

static IrBlock *define_block(Reader *reader) {
  Slice name;
  IrKey key = defining_key(reader, at(reader, TOKEN_LABEL) ? &reader->lexer.token : NULL, &name);
  IrBlock *block = find_block(reader, key, name);
  if (block->function)
    reader_fail(reader, here(reader), "%.*s is defined twice", SHOWN(name));
  block->name = name;
  block->function = reader->scope.function;
  block->index = reader->blocks.count;
  block->start = offset_of(reader, here(reader));
  reader->scope.undefined_count--;
  VECTOR_PUSH(reader->work, &reader->blocks, block);
  take(reader, TOKEN_LABEL);
  return block;
}

static const IrBlock **keep_labels(Reader *reader) {
  return arena_copy(reader->arena, reader->labels.items, reader->labels.count * sizeof(IrBlock *));
}

static bool waits_for_size(const IrValue *instruction) {
  if (instruction->opcode == IR_GETELEMENTPTR || instruction->opcode == IR_ALLOCA)
    return instruction->alignment_log == ALIGNMENT_PENDING || !instruction->element_type->sized;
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
  instruction->attachments = offset_of(reader, reader->lexer.previous_end);
  while (at(reader, ',')) {
    if (take_phrase(reader, ", !dbg ") || take_phrase(reader, ", !tbaa "))
      skip_metadata(reader);
    else if (take(reader, ','))
      read_attachment(reader, instruction);
  }
  instruction->end = offset_of(reader, reader->lexer.previous_end);
  if (ir_is_call(instruction))
    VECTOR_PUSH(reader->work, &reader->calls, instruction);
  else if (waits_for_size(instruction))
    VECTOR_PUSH(reader->work, &reader->unsized, instruction);
  return instruction;
}

static void read_block(Reader *reader) {
  IrBlock *block = define_block(reader);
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

static _Noreturn void fail_undefined(Reader *reader) {
  const Scope *scope = &reader->scope;
  uint32_t first = UINT32_MAX;
  Slice name = {"", 0};
  const char *what = "value";
  for (uint32_t i = 0; i < scope->values.capacity; i++) {
    const IrValue *value = scope->values.entries[i].item;
    if (value && is_pending(value) && value->start < first) {
      first = value->start;
      name = value->name;
    }
  }
  for (uint32_t i = 0; i < scope->blocks.capacity; i++) {
    const IrBlock *block = scope->blocks.entries[i].item;
    if (block && !block->function && block->start < first) {
      first = block->start;
      name = block->name;
      what = "block";
    }
  }
  reader_fail(reader, place_of(reader, first), "undefined %s %.*s", what, SHOWN(name));
}

static void check_names(Reader *reader) {
  const Scope *scope = &reader->scope;
  if (scope->undefined_count)
    fail_undefined(reader);
  for (uint32_t i = 0; i < scope->blocks.capacity; i++) {
    const IrEntry *entry = &scope->blocks.entries[i];
    const IrBlock *block = entry->item;
    if (block && entry->key.length && ir_table_get(&scope->values, entry->key))
      reader_fail(reader, place_of(reader, block->start), "%.*s names both a block and a value",
                  SHOWN(block->name));
  }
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
  while (take_word(reader, "uselistorder"))
    skip_use_list_order(reader);
  expect(reader, '}');
  check_names(reader);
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
