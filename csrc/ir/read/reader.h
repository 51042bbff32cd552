/* The reader's state, and what its files offer each other.
 *
 * It is a recursive descent in one pass, whose depth is at most IR_NESTING_LIMIT. A name that is
 * used before its definition gets its object at once, and the definition fills that in. Attribute
 * groups and metadata come last in a file, so what depends on them waits in lists until the end. */
#ifndef SCEV_IR_READER_H
#define SCEV_IR_READER_H

#include <setjmp.h>

#include "ir/internal.h"
#include "ir/text/keywords.h"
#include "ir/text/lexer.h"

/* The `alignment_log` of an instruction that gives none, until types are laid out. */
enum { ALIGNMENT_PENDING = UINT8_MAX };

typedef VECTOR(const IrValue *) ValueStack;
typedef VECTOR(const IrBlock *) BlockStack;

typedef struct GroupUse {
  IrBehaviour *behaviour;
  uint32_t group;
  Slice written;
  const char *definition; /* where the function begins, if the use is in its head */
} GroupUse;

typedef enum MissingKind {
  MISSING_TYPE,
  MISSING_GLOBAL,
  MISSING_GROUP,
  MISSING_METADATA,
  MISSING_KINDS
} MissingKind;

/* What is used and never defined: how often, and the first in the text. */
typedef struct Missing {
  uint32_t count;
  Slice name;
  const char *place;
} Missing;

typedef struct Attachment {
  IrValue *value;
  const char *kind; /* its place in the text */
} Attachment;

/* Of the function being read. Its tables are in the module's scratch arena. */
typedef struct Scope {
  IrFunction *function;
  IrTable values, blocks;
  IrValue blank; /* what an instruction starts as: GCC copies it faster than it clears one */
  uint32_t undefined_count;
  uint32_t next_number; /* the least that the text may give to a value or a block */
} Scope;

typedef struct Reader {
  Lexer lexer;
  IrModule *module;
  Arena *arena, *work;
  jmp_buf on_error;
  uint32_t depth;
  IrTable keywords, named_types, groups, attribute_sets;
  const IrType *void_type;
  const IrType *pointee; /* of the type just read, if that was a typed pointer */
  bool has_layout;
  bool long_lines;         /* a line of metadata has held more than one thing */
  bool passes_memory;      /* some argument is byval, inalloca or preallocated */
  bool rechecks_addresses; /* some index went into an undefined type or a vector of bits */
  uint32_t next_global_number;
  const char *function_head; /* the start of the `define` or `declare` whose head is being read */
  Scope scope;

  /* Of a text that is cut from a module. */
  bool is_excerpt, assumed_target, trusted_comments;
  Slice note;
  Missing missing[MISSING_KINDS];

  /* Stacks, on which lists grow before they are copied to their final size. */
  ValueStack operands, values;
  BlockStack labels, blocks;
  VECTOR(const IrType *) fields;
  VECTOR(const IrAttributes *) attributes;
  VECTOR(IrBundle) bundles;
  Numbers written_numbers;
  VECTOR(Mention) mentions;

  /* What waits until the end. */
  ValueStack globals, calls, unsized;
  VECTOR(GroupUse) group_uses;
  VECTOR(Attachment) attachments;
  Numbers module_flags;     /* where each list of them begins */
  uint64_t metadata_needed; /* one more than the highest node that is attached */
} Reader;

/* The arguments of "%.*s", cut to a length that suits a message. */
#define SHOWN(slice) (int)((slice).length < 80 ? (slice).length : 80), (slice).bytes

/* reader.c */
_Noreturn void reader_fail(Reader *reader, const char *place, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
/* Says "expected <what>, found <the token>". */
_Noreturn void reader_expected(Reader *reader, const char *what);
_Noreturn void reader_expected_word(Reader *reader, const char *word);
void reader_descend(Reader *reader);
uint64_t read_number(Reader *reader, uint64_t most);
uint64_t read_bracketed_number(Reader *reader);
/* After `align`. */
uint64_t read_alignment(Reader *reader);
/* Without its quotes, and with its escapes. */
Slice read_string(Reader *reader);
/* At a `(` or a `{`. */
void skip_brackets(Reader *reader);
/* Skips `(...)` if it is there. */
void skip_arguments(Reader *reader);
/* Skips a `uselistorder` directive. False if there is none here. */
bool skip_use_list_order(Reader *reader);

static inline const char *here(const Reader *reader) {
  return reader->lexer.token.text.bytes;
}

static inline uint32_t offset_of(const Reader *reader, const char *place) {
  return (uint32_t)(place - reader->module->text.bytes);
}

/* Of the end of what has been read. */
static inline uint32_t offset_so_far(const Reader *reader) {
  return offset_of(reader, reader->lexer.previous_end);
}

static inline const char *place_of(const Reader *reader, uint32_t offset) {
  return reader->module->text.bytes + offset;
}

static inline Slice text_since(const Reader *reader, const char *start) {
  return (Slice){start, (size_t)(reader->lexer.previous_end - start)};
}

static inline void advance(Reader *reader) {
  lexer_next(&reader->lexer);
}

static inline bool at(const Reader *reader, int kind) {
  return reader->lexer.token.kind == kind;
}

ALWAYS_INLINE bool at_word(const Reader *reader, const char *word) {
  return at(reader, TOKEN_WORD) && token_spells(&reader->lexer.token, word);
}

static inline bool take(Reader *reader, int kind) {
  if (!at(reader, kind))
    return false;
  advance(reader);
  return true;
}

ALWAYS_INLINE bool take_word(Reader *reader, const char *word) {
  return at_word(reader, word) && take(reader, TOKEN_WORD);
}

/* Takes several tokens at once, if they are spelled just so. The phrase ends with a space. */
static inline bool take_phrase(Reader *reader, const char *phrase) {
  if (!ir_starts_with((Slice){here(reader), (size_t)(reader->lexer.limit - here(reader))}, phrase))
    return false;
  lexer_seek(&reader->lexer, here(reader) + strlen(phrase) - 1);
  return true;
}

static inline void expect(Reader *reader, char mark) {
  if (!take(reader, mark))
    reader_expected(reader, (const char[]){'\'', mark, '\'', 0});
}

static inline void expect_word(Reader *reader, const char *word) {
  if (!take_word(reader, word))
    reader_expected_word(reader, word);
}

ALWAYS_INLINE const Keyword *keyword_here(const Reader *reader) {
  return at(reader, TOKEN_WORD) ? keyword_find(&reader->keywords, reader->lexer.token.text)
                                : &NO_KEYWORD;
}

static inline uint32_t reader_name_number(Reader *reader, uint64_t number, const char *place) {
  if (number >= UINT32_MAX)
    reader_fail(reader, place, "the number in this name is too large");
  return (uint32_t)number;
}

/* The key of the name at hand; `name` gets its spelling. */
static inline IrKey reader_name_key(Reader *reader, char sigil, Slice *name) {
  const Token *token = &reader->lexer.token;
  if (token->form != NAME_NUMBER) {
    *name = token_name(reader->arena, token, sigil);
    return ir_key(*name);
  }
  *name = token->text;
  return ir_number_key(reader_name_number(reader, token->number, here(reader)));
}

/* Takes a comma, unless the instruction's metadata follows it. */
bool take_operand_comma(Reader *reader);

static inline void push_operand(Reader *reader, const IrValue *operand) {
  VECTOR_PUSH(reader->work, &reader->operands, operand);
}

/* type.c */
const IrType *reader_void_type(Reader *reader);
const IrType *read_type(Reader *reader);
/* One that a value can have. */
const IrType *read_value_type(Reader *reader);
/* The first type of a load or a getelementptr, and its comma. Before LLVM 3.7 there was none, and
 * the type of the pointer that follows told it. */
const IrType *read_source_type(Reader *reader);
/* Reads `addrspace(n)` if it is there. */
uint32_t read_address_space(Reader *reader, uint32_t otherwise);
/* Takes the parameters from `first` on off the stack of fields. */
const IrType *reader_function_type(Reader *reader, const IrType *result, uint32_t first,
                                   bool variadic);
/* At the `{`. Its fields stay readable until the next type is read. */
IrType read_struct_shape(Reader *reader, bool packed);

/* named_type.c */
const IrType *read_named_type(Reader *reader);
void read_type_definition(Reader *reader);
void reader_finish_types(Reader *reader);

/* constant.c */
const IrValue *read_constant(Reader *reader, const IrType *type);
const IrValue *read_typed_constant(Reader *reader);
/* At its opcode. */
const IrValue *read_constant_expression(Reader *reader);

/* global.c */
const IrValue *read_global_use(Reader *reader, const IrType *type);
void read_variable(Reader *reader);
void read_function(Reader *reader);
void reader_finish_globals(Reader *reader);

/* linkage.c */
void reader_finish_linkage(Reader *reader);

/* excerpt.c */
void reader_note_missing(Reader *reader, MissingKind kind, Slice name, const char *place);
bool reader_found_excerpt(const Reader *reader);
void reader_write_warning(Reader *reader);

/* attributes.c */
const IrAttributes *read_value_attributes(Reader *reader);
void reader_check_attributes(Reader *reader, const IrAttributes *attributes, const IrType *type,
                             const char *place);
/* Of a type that is too wide to be analysed, the result has the width 0. */
Range read_range_bounds(Reader *reader, bool second_has_type);
/* "key" or "key"="value". */
void skip_string_attribute(Reader *reader);
void skip_calling_convention(Reader *reader);

/* behaviour.c */
/* Adds to `behaviour`, which must stay where it is. False if there was no attribute. */
bool read_behaviour(Reader *reader, IrBehaviour *behaviour);
void read_attribute_group(Reader *reader);
void reader_finish_groups(Reader *reader);
/* Adds the memory effects, which have several spellings, to the fingerprint. */
void reader_finish_behaviour(IrBehaviour *behaviour);

/* metadata.c */
void skip_metadata(Reader *reader);
void skip_debug_records(Reader *reader);
void read_metadata_definition(Reader *reader);
/* Adds the nodes that are named in what was read since `start`. */
void reader_note_metadata(Reader *reader, const char *start, Numbers *ids);
void read_named_metadata(Reader *reader);
/* At a `!123`. Null if it is undefined. */
const MetadataNode *node_named_here(Reader *reader);
void reader_find_missing_metadata(Reader *reader);

/* attachments.c */
/* One `!kind !node`. `value` is what it may say something about, or null. */
void read_attachment(Reader *reader, IrValue *value);
/* All of an instruction's, each after its comma. */
void read_attachments(Reader *reader, IrValue *instruction);
void reader_finish_attachments(Reader *reader);

/* scope.c */
void reader_open_scope(Reader *reader);
/* `name` is the token that names it, or null. */
IrValue *reader_define(Reader *reader, const Token *name, const IrValue *model);
const IrValue *read_value(Reader *reader, const IrType *type);
const IrBlock *read_block_use(Reader *reader);
/* Takes its label, if it has one. */
IrBlock *reader_define_block(Reader *reader);
void reader_check_names(Reader *reader);

/* body.c */
void read_body(Reader *reader, IrFunction *function);

/* instruction.c. Operands and labels go onto their stacks. */
void read_operation(Reader *reader, IrValue *instruction);
void read_flags(Reader *reader, IrValue *operation);
void read_predicate(Reader *reader, IrValue *comparison);
const IrValue *read_operand(Reader *reader);

/* control.c */
void read_label(Reader *reader);
/* In square brackets. */
void read_label_list(Reader *reader);
void read_terminator(Reader *reader, IrValue *instruction);
void read_pad(Reader *reader, IrValue *instruction);

/* call.c */
void read_call(Reader *reader, IrValue *instruction);
void reader_finish_calls(Reader *reader);

/* check_types.c: checks an operation's flags and operands, and sets its type unless the text gives
 * that. */
void check_operation(Reader *reader, IrValue *operation);
/* Once types are laid out: makes a getelementptr opaque if its offsets are not known. */
void finish_address(Reader *reader, IrValue *address);
/* check_flow.c: phis, and uses against definitions. */
void check_flow(Reader *reader, const IrFunction *function);

#endif
