#include "expand/emit.h"

#include <stdarg.h>
#include <stdio.h>

#include "expr/print.h"

/* A type or a number is printed on the stack, since a buffer in the arena would last as long as
 * the word, and be many times as large. */
enum { SHORT_WORD = 64 };

const char *spell(Emitter *emitter, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
  va_end(arguments);
  char *string = arena_allocate(emitter->arena, size);
  va_start(arguments, format);
  (void)vsnprintf(string, size, format, arguments);
  va_end(arguments);
  return string;
}

const char *spell_slice(Emitter *emitter, Slice slice) {
  char *string = arena_zeroed(emitter->arena, slice.length + 1);
  return slice.length ? memcpy(string, slice.bytes, slice.length) : string;
}

Operand operand_of_type(Emitter *emitter, Type type, const char *name) {
  char room[SHORT_WORD];
  Text spelling = {emitter->arena, room, 0, sizeof room};
  type_print(&spelling, type);
  return (Operand){spell_slice(emitter, text_contents(&spelling)), name, type.width};
}

Operand operand_truth(bool truth) {
  return (Operand){"i1", truth ? "true" : "false", 1};
}

bool operand_is(Operand condition, bool truth) {
  return strcmp(condition.name, operand_truth(truth).name) == 0;
}

Operand operand_constant(Emitter *emitter, Int value) {
  if (value.width == 1)
    return operand_truth(!int_is_zero(value));
  char room[SHORT_WORD];
  Text digits = {emitter->arena, room, 0, sizeof room};
  int_print(&digits, value, SIGNED);
  return operand_of_type(emitter, integer_type(value.width),
                         spell_slice(emitter, text_contents(&digits)));
}

Operand operand_integer(Emitter *emitter, uint32_t width, int64_t value) {
  return operand_constant(emitter, int_from_signed(emitter->arena, width, value));
}

Operand emit(Emitter *emitter, Operand like, const char *instruction) {
  host_poll(emitter->arena->host);
  like.name = spell(emitter, "%%%s%u", emitter->prefix, ++emitter->serial);
  text_string(&emitter->code, "  ");
  text_string(&emitter->code, like.name);
  text_string(&emitter->code, " = ");
  text_string(&emitter->code, instruction);
  text_char(&emitter->code, '\n');
  return like;
}

Operand emit_binary(Emitter *emitter, const char *opcode, Operand a, Operand b) {
  return emit(emitter, a, spell(emitter, "%s %s %s, %s", opcode, a.type, a.name, b.name));
}

Operand emit_compare(Emitter *emitter, Comparison comparison, Operand a, Operand b) {
  const char *word = comparison_name(comparison);
  return emit(emitter, operand_truth(true),
              spell(emitter, "icmp %s %s %s, %s", word, a.type, a.name, b.name));
}

Operand emit_compare_to_zero(Emitter *emitter, Comparison comparison, Operand a) {
  Operand zero =
      operand_is_pointer(a) ? (Operand){.name = "null"} : operand_integer(emitter, a.width, 0);
  return emit_compare(emitter, comparison, a, zero);
}

Operand emit_select(Emitter *emitter, Operand condition, Operand then, Operand otherwise) {
  if (strcmp(then.name, otherwise.name) == 0)
    return then;
  return emit(emitter, then,
              spell(emitter, "select i1 %s, %s %s, %s %s", condition.name, then.type, then.name,
                    then.type, otherwise.name));
}

Operand emit_freeze(Emitter *emitter, Operand a) {
  return emit(emitter, a, spell(emitter, "freeze %s %s", a.type, a.name));
}

static Operand emit_cast(Emitter *emitter, const char *opcode, Operand a, uint32_t width) {
  return emit(emitter, operand_of_type(emitter, integer_type(width), NULL),
              spell(emitter, "%s %s %s to i%u", opcode, a.type, a.name, width));
}

Operand emit_resize(Emitter *emitter, Operand a, uint32_t width, Sign sign) {
  if (operand_is_pointer(a))
    a = emit_cast(emitter, "ptrtoint", a, a.width);
  if (a.width == width)
    return a;
  return emit_cast(emitter, width < a.width ? "trunc" : sign == SIGNED ? "sext" : "zext", a, width);
}

Operand emit_exceeds(Emitter *emitter, Operand a, uint32_t width, Sign sign) {
  Operand narrowed = emit_resize(emitter, a, width, sign);
  return emit_compare(emitter, CMP_NE, a, emit_resize(emitter, narrowed, a.width, sign));
}

Operand emit_in_range(Emitter *emitter, Operand a, Range range) {
  if (range_is_full(range))
    return operand_truth(true);
  Operand above = emit_binary(emitter, "sub", emit_resize(emitter, a, a.width, UNSIGNED),
                              operand_constant(emitter, range.low));
  Int size = int_sub(emitter->arena, range.high, range.low);
  return emit_compare(emitter, CMP_ULT, above, operand_constant(emitter, size));
}

/* `decisive` is the value of an operand that settles the result. */
static Operand emit_connective(Emitter *emitter, bool decisive, Operand a, Operand b) {
  if (operand_is(a, decisive) || operand_is(b, !decisive) || strcmp(a.name, b.name) == 0)
    return a;
  if (operand_is(b, decisive) || operand_is(a, !decisive))
    return b;
  return emit_binary(emitter, decisive ? "or" : "and", a, b);
}

Operand emit_or(Emitter *emitter, Operand a, Operand b) {
  return emit_connective(emitter, true, a, b);
}

Operand emit_and(Emitter *emitter, Operand a, Operand b) {
  return emit_connective(emitter, false, a, b);
}

Operand emit_not(Emitter *emitter, Operand a) {
  if (operand_is(a, true) || operand_is(a, false))
    return operand_truth(operand_is(a, false));
  return emit_binary(emitter, "xor", a, operand_truth(true));
}
