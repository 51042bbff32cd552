/* The names of the values and blocks in a function. */
#include "ir/read/reader.h"

void reader_open_scope(Reader *reader) {
  enum { USUAL_VALUES = 64, USUAL_BLOCKS = 16 };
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
  if (token && token->form == NAME_SPECIAL &&
      (token_spells(token, "%\"\"") || token_spells(token, "\"\":")))
    token = NULL;
  if (token && token->form != NAME_NUMBER) {
    *name = token_name(reader->arena, token, '%');
    return ir_key(*name);
  }
  Scope *scope = &reader->scope;
  const char *place = token ? token->text.bytes : here(reader);
  uint32_t number = reader_name_number(reader, token ? token->number : scope->next_number, place);
  if (number < scope->next_number)
    reader_fail(reader, place, "numbers must rise: this one must be at least %%%u",
                scope->next_number);
  uint32_t slot = reader->written_numbers.count;
  bool as_written = token && token->kind == TOKEN_LOCAL && number == slot && place[1] != '0';
  *name = as_written ? token->text : numbered_name(reader, slot);
  VECTOR_PUSH(reader->work, &reader->written_numbers, number);
  scope->next_number = number + 1;
  return ir_number_key(number);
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

IrBlock *reader_define_block(Reader *reader) {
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

void reader_check_names(Reader *reader) {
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
