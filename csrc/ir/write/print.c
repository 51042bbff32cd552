/* Prints instructions as LLVM does, however they were written. */
#include "ir/internal.h"
#include "ir/text/keywords.h"
#include "ir/text/lexer.h"

const char *const IR_FLOAT_PREDICATES[] = {"false", "oeq", "ogt", "oge", "olt", "ole",
                                           "one",   "ord", "uno", "ueq", "ugt", "uge",
                                           "ult",   "ule", "une", "true"};

static void print_typed(Text *text, const IrValue *value) {
  text_slice(text, value->type->name);
  text_char(text, ' ');
  text_slice(text, value->name);
}

static void print_typed_list(Text *text, const IrValue *const *values, uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    if (i)
      text_string(text, ", ");
    print_typed(text, values[i]);
  }
}

static bool is_comparison(const IrValue *operation) {
  return operation->opcode == IR_ICMP || operation->opcode == IR_FCMP;
}

/* Up to the first type, with a space at the end. */
static void print_opcode(Text *text, const IrValue *operation) {
  text_string(text, ir_opcode_name(operation->opcode));
  keywords_print_flags(text, operation->flags & (IR_OPTIONAL_FLAGS | IR_VOLATILE));
  text_char(text, ' ');
  if (is_comparison(operation)) {
    text_string(text, operation->opcode == IR_ICMP ? comparison_name(operation->comparison)
                                                   : IR_FLOAT_PREDICATES[operation->comparison]);
    text_char(text, ' ');
  }
}

static void print_operands(Text *text, const IrValue *operation) {
  if (operation->opcode == IR_GETELEMENTPTR || operation->opcode == IR_OPAQUE_ADDRESS ||
      operation->opcode == IR_LOAD) {
    text_slice(text,
               (operation->opcode == IR_LOAD ? operation->type : operation->element_type)->name);
    text_string(text, ", ");
  }
  print_typed_list(text, operation->operands, operation->operand_count);
  if (ir_is_cast(operation)) {
    text_string(text, " to ");
    text_slice(text, operation->type->name);
  }
}

void ir_print_expression(Text *text, const IrValue *expression, Slice inrange) {
  print_opcode(text, expression);
  text_slice(text, inrange);
  text_string(text, inrange.length ? " (" : "(");
  print_operands(text, expression);
  text_char(text, ')');
}

static void print_alignment(Text *text, const IrValue *instruction) {
  text_string(text, ", align ");
  text_unsigned(text, ir_alignment(instruction));
}

static void print_phi(Text *text, const IrValue *phi) {
  text_slice(text, phi->type->name);
  text_char(text, ' ');
  for (uint32_t i = 0; i < phi->operand_count; i++) {
    if (i)
      text_string(text, ", ");
    text_string(text, "[ ");
    text_slice(text, phi->operands[i]->name);
    text_string(text, ", ");
    text_slice(text, phi->incoming[i]->name);
    text_string(text, " ]");
  }
}

static void print_alloca(Text *text, const IrValue *alloca) {
  const IrValue *count = alloca->operands[0];
  text_slice(text, alloca->element_type->name);
  if (count->kind != IR_INTEGER || count->type->width != 32 || !int_is_one(count->integer)) {
    text_string(text, ", ");
    print_typed(text, count);
  }
  print_alignment(text, alloca);
  if (alloca->type->address_space)
    text_format(text, ", addrspace(%u)", alloca->type->address_space);
}

/* The operands that have no type of their own written: the second of a pair, or indices. */
static void print_with_bare_operands(Text *text, const IrValue *instruction) {
  uint32_t typed = instruction->opcode == IR_INSERTVALUE ? 2 : 1;
  print_typed_list(text, instruction->operands, typed);
  for (uint32_t i = typed; i < instruction->operand_count; i++) {
    text_string(text, ", ");
    text_slice(text, instruction->operands[i]->name);
  }
}

/* False for an instruction of which the structure does not hold all that is printed. */
static bool print_from_structure(Text *text, const IrValue *instruction) {
  IrOpcode opcode = instruction->opcode;
  if (ir_is_terminator(instruction) || instruction->ordering || opcode == IR_CALL ||
      opcode >= IR_VA_ARG || instruction->flags & IR_SPECIAL_ALLOCA)
    return false;
  print_opcode(text, instruction);
  if (opcode == IR_PHI)
    print_phi(text, instruction);
  else if (opcode == IR_ALLOCA)
    print_alloca(text, instruction);
  else if ((opcode >= IR_ADD && opcode <= IR_FREM) || is_comparison(instruction) ||
           opcode == IR_EXTRACTVALUE || opcode == IR_INSERTVALUE)
    print_with_bare_operands(text, instruction);
  else
    print_operands(text, instruction);
  if (opcode == IR_LOAD || opcode == IR_STORE)
    print_alignment(text, instruction);
  return true;
}

/* Copies tokens, with LLVM's spacing and names. */
typedef struct Copier {
  Text *text;
  const IrFunction *function;
  Lexer lexer;
  int previous; /* the kind of the last token, or 0 where no space is due */
} Copier;

static bool wants_space(const Copier *copier) {
  int kind = copier->lexer.token.kind;
  if (!copier->previous || copier->previous == '(' || kind == ',' || kind == ')')
    return false;

  return copier->previous == ',' || copier->lexer.previous_end != copier->lexer.token.text.bytes;
}

static void print_token(const Copier *copier) {
  const Token *token = &copier->lexer.token;
  IrModule *module = copier->function->module;
  const Numbers *written = &copier->function->cache->written_numbers;
  uint32_t node =
      token->kind == TOKEN_METADATA_ID ? ir_metadata_index(module->tables, token->number) : NO_NODE;
  if (node != NO_NODE) {
    uint32_t slot = ir_metadata_slot(copier->function, node);
    text_char(copier->text, '!');
    text_unsigned(copier->text, slot);
  } else if (token->kind == TOKEN_LOCAL && token->form == NAME_NUMBER && written->count &&
             !ir_mentions_type(module, token->text.bytes)) {
    text_format(copier->text, "%%%u", ir_printed_number(copier->function, token->number));
  } else if (token->kind == TOKEN_LOCAL || token->kind == TOKEN_GLOBAL) {
    ArenaMark mark = arena_mark(&module->scratch);
    text_slice(copier->text, token_name(&module->scratch, token, token->text.bytes[0]));
    arena_release(&module->scratch, mark);
  } else {
    text_slice(copier->text, token->text);
  }
}

static void copy_until(Copier *copier, uint32_t end) {
  const char *limit = copier->function->module->text.bytes + end;
  for (; copier->lexer.token.text.bytes < limit; lexer_next(&copier->lexer)) {
    if (wants_space(copier))
      text_char(copier->text, ' ');
    print_token(copier);
    copier->previous = copier->lexer.token.kind;
  }
}

static void print_destinations(Text *text, const IrValue *call) {
  const IrBlocks *targets = &call->block->successors;
  bool invoke = call->opcode == IR_INVOKE;
  text_string(text, "\n          to label ");
  text_slice(text, targets->items[0]->name);
  text_string(text, invoke ? " unwind " : " [");
  for (uint32_t i = 1; i < targets->count; i++) {
    text_string(text, i > 1 ? ", label " : "label ");
    text_slice(text, targets->items[i]->name);
  }
  text_string(text, invoke ? "" : "]");
}

/* An intrinsic on one integer type gets that type into its name, where the text leaves it out. */
static void print_callee(Text *text, const IrValue *call) {
  Slice name = ir_called_operand(call)->name;
  IrIntrinsic intrinsic = call->call->intrinsic;
  text_slice(text, name);
  if (intrinsic >= IR_UMIN && intrinsic <= IR_FSHR && intrinsic != IR_UCMP &&
      intrinsic != IR_SCMP && ir_is_integer(call->operands[0]->type) &&
      !ir_is_digit(name.bytes[name.length - 1])) {
    text_char(text, '.');
    text_slice(text, call->operands[0]->type->name);
  }
}

static void print_arguments(Text *text, const IrValue *instruction) {
  const IrCall *call = instruction->call;
  text_char(text, '(');
  for (uint32_t i = 0; i < call->argument_count; i++) {
    Slice attributes = call->arguments[i]->text;
    if (i)
      text_string(text, ", ");
    text_slice(text, instruction->operands[i]->type->name);
    text_char(text, ' ');
    text_slice(text, attributes);
    if (attributes.length)
      text_char(text, ' ');
    text_slice(text, instruction->operands[i]->name);
  }
  if (instruction->flags & IR_MUSTTAIL && instruction->block->function->signature->variadic)
    text_string(text, ", ...");
  text_char(text, ')');
}

/* The function attributes become one numbered group. */
static void print_call(Copier *copier, const IrValue *instruction) {
  const IrCall *call = instruction->call;
  copy_until(copier, call->type_start);
  text_char(copier->text, ' ');
  text_slice(copier->text, (call->signature->variadic ? call->signature : instruction->type)->name);
  text_char(copier->text, ' ');
  print_callee(copier->text, instruction);
  print_arguments(copier->text, instruction);
  if (call->behaviour.fingerprint) {
    uint32_t slot = ir_attribute_slot(copier->function, instruction);
    text_string(copier->text, " #");
    text_unsigned(copier->text, slot);
  }
  for (uint32_t i = 0; i < call->bundle_count; i++) {
    const IrBundle *bundle = &call->bundles[i];
    text_string(copier->text, i ? ", \"" : " [ \"");
    text_slice(copier->text, bundle->tag);
    text_string(copier->text, "\"(");
    print_typed_list(copier->text, instruction->operands + bundle->first_operand,
                     bundle->operand_count);
    text_string(copier->text, i + 1 < call->bundle_count ? ")" : ") ]");
  }
  if (instruction->opcode != IR_CALL)
    print_destinations(copier->text, instruction);
}

static void print_from_text(Text *text, const IrFunction *function, const IrValue *instruction) {
  Copier copier = {text, function, lexer_at(function->module->text, instruction->start), 0};
  if (copier.lexer.token.kind == TOKEN_LOCAL) {
    lexer_next(&copier.lexer);
    lexer_next(&copier.lexer);
  }
  if (ir_is_call(instruction))
    print_call(&copier, instruction);
  else
    copy_until(&copier, instruction->attachments);
}

/* Nearly all are `, !kind !123`, and only the number changes. Returns the end of one that is
 * printed, or null if it is written in another way. */
static const char *print_usual_attachment(Text *text, const IrFunction *function,
                                          const char *start) {
  if (start[0] != ',' || start[1] != ' ' || start[2] != '!' || !ir_is_letter(start[3]))
    return NULL;
  const char *space = start + 4;
  while (ir_is_letter(*space) || *space == '.' || *space == '_')
    space++;
  if (space[0] != ' ' || space[1] != '!' || !ir_is_digit(space[2]))
    return NULL;
  uint64_t id = 0;
  const char *end = ir_scan_digits(space + 2, &id);
  uint32_t node = ir_metadata_index(function->module->tables, id);
  if (node == NO_NODE)
    return NULL;
  text_slice(text, (Slice){start, (size_t)(space + 2 - start)});
  text_unsigned(text, ir_metadata_slot(function, node));
  return end;
}

static void print_attachments(Text *text, const IrFunction *function, const IrValue *instruction) {
  Slice source = function->module->text;
  for (size_t done = instruction->attachments; done < instruction->end;) {
    const char *end = print_usual_attachment(text, function, source.bytes + done);
    if (!end) {
      copy_until(&(Copier){text, function, lexer_at(source, done), 0}, instruction->end);
      return;
    }
    done = (size_t)(end - source.bytes);
  }
}

void ir_print_instruction(Text *text, const IrFunction *function, const IrValue *instruction) {
  function = function->source ? function->source : function;
  instruction = ir_source_value(instruction);
  text_string(text, "  ");
  if (instruction->name.length) {
    text_slice(text, instruction->name);
    text_string(text, " = ");
  }
  if (!print_from_structure(text, instruction))
    print_from_text(text, function, instruction);
  if (instruction->attachments != instruction->end)
    print_attachments(text, function, instruction);
}
