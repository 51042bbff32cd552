/* The forms that need a loop are computed by functions of their own, one for each width. */
#include "expand/expand.h"

/* In these, T stands for the type. By squaring, from the exponent's lowest bit. */
static const char POWER[] = "(T %base, T %exponent) {\n"
                            "entry:\n"
                            "  br label %loop\n"
                            "loop:\n"
                            "  %result = phi T [ 1, %entry ], [ %result.next, %loop ]\n"
                            "  %square = phi T [ %base, %entry ], [ %square.next, %loop ]\n"
                            "  %bits = phi T [ %exponent, %entry ], [ %bits.next, %loop ]\n"
                            "  %odd = trunc T %bits to i1\n"
                            "  %factor = select i1 %odd, T %square, T 1\n"
                            "  %result.next = mul T %result, %factor\n"
                            "  %square.next = mul T %square, %square\n"
                            "  %bits.next = lshr T %bits, 1\n"
                            "  %more = icmp ne T %bits.next, 0\n"
                            "  br i1 %more, label %loop, label %done\n"
                            "done:\n"
                            "  ret T %result.next\n"
                            "}\n";

/* From the root's highest bit. A root has half the width, so its square fits. */
static const char SQUARE_ROOT[] = "(T %a, T %highest) {\n"
                                  "entry:\n"
                                  "  br label %loop\n"
                                  "loop:\n"
                                  "  %root = phi T [ 0, %entry ], [ %root.next, %loop ]\n"
                                  "  %bit = phi T [ %highest, %entry ], [ %bit.next, %loop ]\n"
                                  "  %trial = or T %root, %bit\n"
                                  "  %square = mul T %trial, %trial\n"
                                  "  %fits = icmp ule T %square, %a\n"
                                  "  %root.next = select i1 %fits, T %trial, T %root\n"
                                  "  %bit.next = lshr T %bit, 1\n"
                                  "  %more = icmp ne T %bit.next, 0\n"
                                  "  br i1 %more, label %loop, label %done\n"
                                  "done:\n"
                                  "  ret T %root.next\n"
                                  "}\n";

static void define(Text *text, const char *name, const char *type, const char *body) {
  text_format(text, "\ndefine internal %s %s", type, name);
  for (; *body; body++)
    if (*body == 'T')
      text_string(text, type);
    else
      text_char(text, *body);
}

/* Whole words hold both operands, so that few widths serve all. */
static uint32_t helper_width(Operand a, Operand b) {
  uint32_t width = a.width > b.width ? a.width : b.width;
  return width + word_spare_bits(width);
}

static Operand call_helper(Expander *expander, Kind kind, Operand a, Operand b) {
  Emitter *emitter = &expander->emitter;
  uint32_t width = helper_width(a, b);
  Operand first = emit_resize(emitter, a, width, UNSIGNED);
  Operand second = emit_resize(emitter, b, width, UNSIGNED);
  const char *type = first.type;
  const char *name = spell(emitter, "@%s%s.%s", expander->helper_prefix, kind_name(kind), type);
  uint64_t key = (uint64_t)width << 8 | kind;
  if (!map_get_word(&expander->defined, key)) {
    define(&expander->helpers, name, type, kind == EXPR_POW ? POWER : SQUARE_ROOT);
    map_put_word(expander->helpers.arena, &expander->defined, key, expander);
  }
  const char *call =
      spell(emitter, "call %s %s(%s %s, %s %s)", type, name, type, first.name, type, second.name);
  return emit_resize(emitter, emit(emitter, first, call), a.width, UNSIGNED);
}

Operand expand_power(Expander *expander, Operand base, Operand exponent) {
  return call_helper(expander, EXPR_POW, base, exponent);
}

Operand expand_square_root(Expander *expander, Operand a) {
  uint32_t width = helper_width(a, a);
  Int highest = int_power_of_two(expander->emitter.arena, width, width / 2 - 1);
  return call_helper(expander, EXPR_ISQRT, a, operand_constant(&expander->emitter, highest));
}
