/* Reads global variables, aliases and the heads of functions. */
#include "ir/read/reader.h"

/* An empty name stands for the next number. */
static Slice global_name(Reader *reader, bool defines) {
  const Token *token = &reader->lexer.token;
  if (defines && token->form == NAME_NUMBER)
    reader->next_global_number = reader_name_number(reader, token->number, here(reader)) + 1;
  if (!defines || !token_spells(token, "@\"\""))
    return token_name(reader->arena, token, '@');
  Text name = {.arena = reader->arena};
  text_format(&name, "@%u", reader->next_global_number++);
  return text_contents(&name);
}

/* The global that is named here. Until it is defined, it has the type and place of its first use.
 */
static IrValue *take_global(Reader *reader, bool defines) {
  if (!at(reader, TOKEN_GLOBAL))
    reader_expected(reader, "a name with '@'");
  IrTable *globals = &reader->module->tables->globals;
  Slice name = global_name(reader, defines);
  IrKey key = ir_key(name);
  IrValue *value = ir_table_get(globals, key);
  if (!value) {
    value = ARENA_NEW(reader->arena, IrValue);
    *value = (IrValue){.kind = IR_GLOBAL, .name = name, .start = offset_of(reader, here(reader))};
    ir_table_add(reader->arena, globals, key, value);
  }
  advance(reader);
  return value;
}

static void set_type(Reader *reader, IrValue *value, const IrType *type, const char *place) {
  if (!ir_is_pointer(type))
    reader_fail(reader, place, "%.*s is a pointer, but is used as %.*s", SHOWN(value->name),
                SHOWN(type->name));
  if (value->type && value->type != type)
    reader_fail(reader, place, "%.*s has the type %.*s here, but %.*s elsewhere",
                SHOWN(value->name), SHOWN(type->name), SHOWN(value->type->name));
  value->type = type;
}

const IrValue *read_global_use(Reader *reader, const IrType *type) {
  const char *place = here(reader);
  IrValue *value = take_global(reader, false);
  set_type(reader, value, type, place);
  return value;
}

static void define(Reader *reader, IrValue *value, const IrGlobal *global, const char *start) {
  if (value->global)
    reader_fail(reader, start, "%.*s is defined twice", SHOWN(value->name));
  value->global = global;
  value->index = reader->globals.count;
  value->start = offset_of(reader, start);
  VECTOR_PUSH(reader->work, &reader->globals, value);
}

/* Returns whether a linkage that only declarations have is written. */
static bool read_qualifiers(Reader *reader, IrGlobal *global) {
  bool external = false;
  for (;;) {
    const Keyword *keyword = keyword_here(reader);
    if (keyword->class == KEYWORD_LINKAGE) {
      IrLinkage linkage = global->linkage = keyword->value;
      external = linkage == IR_EXTERNAL || linkage == IR_EXTERN_WEAK;
    } else if (keyword->class != KEYWORD_QUALIFIER) {
      return external;
    }
    global->externally_initialized |= at_word(reader, "externally_initialized");
    global->dso_local |=
        at_word(reader, "dso_local") || at_word(reader, "hidden") || at_word(reader, "protected");
    advance(reader);
    skip_arguments(reader);
  }
}

/* What variables and functions may both have after their names. False if there is none here. */
static bool read_placement(Reader *reader, IrGlobal *global) {
  global->in_comdat |= at_word(reader, "comdat");
  if (take_word(reader, "align"))
    global->alignment = read_alignment(reader);
  else if (take_word(reader, "section") || take_word(reader, "partition") ||
           take_word(reader, "code_model") || take_word(reader, "gc"))
    read_string(reader);
  else if (take_word(reader, "comdat") || take_word(reader, "prefalign"))
    skip_arguments(reader);
  else
    return false;
  return true;
}

static void read_variable_properties(Reader *reader, IrValue *value, IrGlobal *global) {
  while (take(reader, ',')) {
    const char *start = here(reader);
    if (at(reader, TOKEN_METADATA_NAME)) {
      read_attachment(reader, value);
      reader_note_metadata(reader, start, &reader->module->tables->variable_metadata);
    } else if (!read_placement(reader, global) && !take_word(reader, "no_sanitize_address") &&
               !take_word(reader, "no_sanitize_hwaddress") &&
               !take_word(reader, "sanitize_address_dyninit") &&
               !take_word(reader, "sanitize_memtag")) {
      reader_expected(reader, "a property of a global");
    }
  }
}

/* These are a function's attributes, and mean nothing on a variable: not even `align`. */
static void skip_variable_attributes(Reader *reader) {
  IrBehaviour *ignored = ARENA_NEW(reader->work, IrBehaviour);
  for (read_behaviour(reader, ignored); take_word(reader, "align"); read_behaviour(reader, ignored))
    read_alignment(reader);
}

/* The target's type is not written before a constant expression. */
static const IrValue *read_alias_target(Reader *reader) {
  if (keyword_here(reader)->class == KEYWORD_OPCODE)
    return read_constant_expression(reader);
  return read_typed_constant(reader);
}

void read_variable(Reader *reader) {
  IrModule *module = reader->module;
  const char *start = here(reader);
  IrValue *value = take_global(reader, true);
  IrGlobal *global = ARENA_NEW(reader->arena, IrGlobal);
  define(reader, value, global, start);
  expect(reader, '=');
  bool external = read_qualifiers(reader, global);
  uint32_t space = read_address_space(reader, 0);
  read_qualifiers(reader, global);
  global->kind = at_word(reader, "alias")   ? IR_ALIAS
                 : at_word(reader, "ifunc") ? IR_IFUNC
                                            : IR_VARIABLE;
  global->constant = at_word(reader, "constant");
  if (global->kind == IR_VARIABLE && !global->constant && !at_word(reader, "global"))
    reader_expected(reader, "'global' or 'constant'");
  advance(reader);
  if (global->kind == IR_VARIABLE) {
    set_type(reader, value, ir_pointer_type(module, space), start);
    global->value_type = read_value_type(reader);
    global->initializer = external ? NULL : read_constant(reader, global->value_type);
  } else {
    global->value_type = read_type(reader);
    expect(reader, ',');
    global->initializer = read_alias_target(reader);
    set_type(reader, value, global->initializer->type, start);
  }
  read_variable_properties(reader, value, global);
  skip_variable_attributes(reader);
  value->end = offset_so_far(reader);
}

static void read_parameter(Reader *reader, bool has_body) {
  const char *start = here(reader);
  const IrType *type = read_value_type(reader);
  const IrAttributes *attributes = read_value_attributes(reader);
  reader_check_attributes(reader, attributes, type, start);
  VECTOR_PUSH(reader->work, &reader->fields, type);
  VECTOR_PUSH(reader->work, &reader->attributes, attributes);
  Token name = reader->lexer.token;
  bool named = take(reader, TOKEN_LOCAL);
  if (has_body)
    reader_define(reader, named ? &name : NULL,
                  &(IrValue){.kind = IR_ARGUMENT,
                             .type = type,
                             .attributes = attributes,
                             .start = offset_of(reader, start),
                             .end = offset_so_far(reader)});
}

static void read_parameters(Reader *reader, IrFunction *function, const IrType *result,
                            bool has_body) {
  bool variadic = false;
  reader->attributes.count = 0;
  expect(reader, '(');
  if (!at(reader, ')')) {
    do {
      variadic = take_word(reader, "...");
      if (!variadic)
        read_parameter(reader, has_body);
    } while (!variadic && take(reader, ','));
  }
  expect(reader, ')');
  function->signature = reader_function_type(reader, result, 0, variadic);
  function->parameters = arena_copy(reader->arena, reader->attributes.items,
                                    reader->attributes.count * sizeof(IrAttributes *));
}

static void read_function_properties(Reader *reader, IrFunction *function, IrGlobal *global) {
  for (;;) {
    bool is_data = take_word(reader, "prefix") || take_word(reader, "prologue");
    reader->module->has_unread_constants |= is_data;
    if (is_data || take_word(reader, "personality"))
      read_typed_constant(reader);
    else if (!read_behaviour(reader, &function->behaviour) && !read_placement(reader, global))
      return;
  }
}

static IrGlobal *new_function(Reader *reader) {
  IrFunction *function = ARENA_NEW(reader->arena, IrFunction);
  IrGlobal *global = ARENA_NEW(reader->arena, IrGlobal);
  function->module = reader->module;
  function->behaviour.effects = IR_ANY_EFFECT;
  *global = (IrGlobal){.kind = IR_FUNCTION, .function = function};
  return global;
}

static void skip_attachments(Reader *reader) {
  while (at(reader, TOKEN_METADATA_NAME))
    read_attachment(reader, NULL);
}

void read_function(Reader *reader) {
  IrModule *module = reader->module;
  const char *start = here(reader);
  bool has_body = at_word(reader, "define");
  IrGlobal *global = new_function(reader);
  IrFunction *function = (IrFunction *)global->function;
  reader->mentions.count = 0;
  advance(reader);
  skip_attachments(reader);
  read_qualifiers(reader, global);
  skip_calling_convention(reader);
  function->result = read_value_attributes(reader);
  const IrType *result = read_type(reader);
  reader_check_attributes(reader, function->result, result, start);
  IrValue *value = take_global(reader, true);
  function->value = value;
  define(reader, value, global, start);
  if (has_body)
    reader_open_scope(reader);
  read_parameters(reader, function, result, has_body);
  global->value_type = function->signature;
  read_qualifiers(reader, global);
  uint32_t space = read_address_space(reader, module->tables->layout.program_space);
  set_type(reader, value, ir_pointer_type(module, space), start);
  reader->function_head = start;
  read_function_properties(reader, function, global);
  reader->function_head = NULL;
  if (has_body) {
    skip_attachments(reader);
    read_body(reader, function);
  }
  value->end = offset_so_far(reader);
}

/* A function without a declaration gets its type from its first call. */
static void declare_function(Reader *reader, IrValue *value, const IrType *signature) {
  IrGlobal *global = new_function(reader);
  IrFunction *function = (IrFunction *)global->function;
  const IrAttributes **parameters =
      ARENA_ARRAY(reader->arena, const IrAttributes *, signature->count);
  for (uint64_t i = 0; i < signature->count; i++)
    parameters[i] = &IR_NO_ATTRIBUTES;
  function->value = value;
  function->signature = global->value_type = signature;
  function->result = &IR_NO_ATTRIBUTES;
  function->parameters = parameters;
  define(reader, value, global, place_of(reader, value->start));
  value->end = value->start;
}

/* Nothing is known of its size. */
static void declare_variable(Reader *reader, IrValue *value) {
  IrGlobal *global = ARENA_NEW(reader->arena, IrGlobal);
  global->value_type =
      ir_intern_type(reader->module, &(IrType){.kind = IR_TYPE_OTHER, .name = slice_of("opaque")});
  define(reader, value, global, place_of(reader, value->start));
  value->end = value->start;
}

/* Only an intrinsic may be left undeclared in a whole module. */
static void declare_missing(Reader *reader) {
  const IrTable *globals = &reader->module->tables->globals;
  for (uint32_t i = 0; i < globals->capacity; i++) {
    const IrValue *value = globals->entries[i].item;
    if (value && !value->global && !ir_is_intrinsic_name(value->name))
      reader_note_missing(reader, MISSING_GLOBAL, value->name, place_of(reader, value->start));
  }
  for (uint32_t i = 0; i < reader->calls.count; i++) {
    const IrValue *call = reader->calls.items[i];
    IrValue *callee = (IrValue *)ir_called_operand(call);
    if (callee->kind == IR_GLOBAL && !callee->global)
      declare_function(reader, callee, call->call->signature);
  }
  for (uint32_t i = 0; i < globals->capacity; i++) {
    IrValue *value = globals->entries[i].item;
    if (value && !value->global)
      declare_variable(reader, value);
  }
}

void reader_finish_globals(Reader *reader) {
  IrModule *module = reader->module;
  if (reader->globals.count < module->tables->globals.count)
    declare_missing(reader);
  module->globals.count = reader->globals.count;
  module->globals.items =
      arena_copy(reader->arena, reader->globals.items, reader->globals.count * sizeof(IrValue *));
  for (uint32_t i = 0; i < module->globals.count; i++) {
    const IrValue *value = module->globals.items[i];
    IrFunction *function = (IrFunction *)value->global->function;
    if (value->global->value_type->scalable)
      reader_fail(reader, place_of(reader, value->start), "a global cannot have a scalable type");
    if (!function)
      continue;
    reader_finish_behaviour(&function->behaviour);
    if (!function->blocks.count && ir_is_intrinsic_name(value->name))
      ir_recognise_intrinsic(function, value->name);
  }
}
