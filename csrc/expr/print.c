#include "expr/expr.h"

/* An abbreviation shows this many nodes, and this many levels, at most. */
enum { ABBREVIATED_SIZE = 200, ABBREVIATED_DEPTH = 6, SHALLOW_TREE = 32 };

void type_print(Text *text, Type type) {
  if (!type.pointer) {
    text_char(text, 'i');
    text_unsigned(text, type.width);
  } else if (type.pointer == 1) {
    text_string(text, "ptr");
  } else {
    text_format(text, "ptr addrspace(%u)", type.pointer - 1);
  }
}

static void print_leaf(Text *text, const Expr *e) {
  if (e->kind == EXPR_SYMBOL)
    text_slice(text, e->symbol->name);
  else if (e->kind == EXPR_VSCALE)
    text_string(text, "vscale");
  else if (e->type.width == 1)
    text_string(text, expr_is_zero(e) ? "false" : "true");
  else
    int_print(text, e->value, SIGNED);
}

static bool is_cast(const Expr *e) {
  return expr_is_resize(e) || expr_is_pointer_cast(e);
}

static bool is_call(const Expr *e) {
  return e->kind >= EXPR_SELECT && e->kind <= EXPR_POW;
}

static void print_opening(Text *text, const Expr *e) {
  if (is_cast(e)) {
    text_char(text, '(');
    text_slice(text, kind_word(e->kind));
    text_char(text, ' ');
    type_print(text, e->operands[0]->type);
    text_char(text, ' ');
  } else if (is_call(e)) {
    text_string(text, kind_name(e->kind));
    text_char(text, '(');
    if (e->kind == EXPR_SELECT) {
      type_print(text, e->operands[0]->operands[0]->type);
      text_char(text, ' ');
    }
  } else if (e->kind != EXPR_COMPARE && e->kind != EXPR_NO_WRAP) {
    text_char(text, kind_is_recurrence(e->kind) ? '{' : '(');
  }
}

static void print_separator(Text *text, const Expr *e) {
  const char *word = NULL;
  switch (e->kind) {
  case EXPR_ADD: text_string(text, " + "); return;
  case EXPR_MUL: text_string(text, " * "); return;
  case EXPR_REC: text_string(text, ",+,"); return;
  case EXPR_GEOMETRIC: text_string(text, ",*,"); return;
  case EXPR_SELECT:
  case EXPR_POW: text_string(text, ", "); return;
  case EXPR_UDIV: word = "/u"; break;
  case EXPR_COMPARE: word = comparison_name(e->comparison); break;
  case EXPR_ALL: word = "and"; break;
  case EXPR_ANY: word = "or"; break;
  case EXPR_ALL_SEQ: word = "and_seq"; break;
  case EXPR_ANY_SEQ: word = "or_seq"; break;
  default: word = kind_name(e->kind);
  }
  text_char(text, ' ');
  text_string(text, word);
  text_char(text, ' ');
}

ALWAYS_INLINE void print_flags(Text *text, Flags flags, const char *for_unsigned,
                               const char *for_signed) {
  if (flags & FLAG_NUW)
    text_string(text, for_unsigned);
  if (flags & FLAG_NSW)
    text_string(text, for_signed);
}

static void print_closing(Text *text, const Expr *e) {
  if (e->kind == EXPR_COMPARE)
    return;
  if (e->kind == EXPR_NO_WRAP) {
    text_string(text, " Added Flags: ");
    print_flags(text, e->flags, "<nusw>", "<nssw>");
    return;
  }
  if (is_cast(e)) {
    text_string(text, " to ");
    type_print(text, e->type);
  }
  text_char(text, kind_is_recurrence(e->kind) ? '}' : ')');
  print_flags(text, e->flags, "<nuw>", "<nsw>");
  if (e->flags == FLAG_NW)
    text_string(text, "<nw>");
  if (kind_is_recurrence(e->kind)) {
    text_char(text, '<');
    text_slice(text, e->loop->name);
    text_char(text, '>');
  }
  print_flags(text, e->use_flags, "(u nuw)", "(u nsw)");
}

typedef struct Frame {
  const Expr *e;
  uint32_t printed; /* operands */
} Frame;

typedef struct Printer {
  Context *ctx;
  Text *text;
  VECTOR(Frame) frames;
  uint32_t nodes_left, deepest;
} Printer;

static void begin(Printer *printer, const Expr *e) {
  if (!printer->nodes_left || (e->count && printer->frames.count >= printer->deepest)) {
    text_string(printer->text, "...");
    return;
  }
  printer->nodes_left--;
  if (!e->count) {
    print_leaf(printer->text, e);
    return;
  }
  print_opening(printer->text, e);
  VECTOR_PUSH(&printer->ctx->scratch, &printer->frames, (Frame){e, 0});
}

static void print_small(Text *text, const Expr *e) {
  if (!e->count) {
    print_leaf(text, e);
    return;
  }
  print_opening(text, e);
  for (uint32_t i = 0; i < e->count; i++) {
    if (i)
      print_separator(text, e);
    print_small(text, e->operands[i]);
  }
  print_closing(text, e);
}

static void print_tree(Context *ctx, Text *text, const Expr *e, bool whole) {
  if (e->size <= SMALL_TREE && whole) {
    print_small(text, e);
    return;
  }
  Frame frames[SHALLOW_TREE];
  Printer printer = {ctx,
                     text,
                     {frames, 0, SHALLOW_TREE},
                     whole ? UINT32_MAX : ABBREVIATED_SIZE,
                     whole ? UINT32_MAX : ABBREVIATED_DEPTH};
  begin(&printer, e);
  while (printer.frames.count) {
    Frame *frame = &printer.frames.items[printer.frames.count - 1];
    if (frame->printed == frame->e->count) {
      print_closing(text, frame->e);
      printer.frames.count--;
      continue;
    }
    if (frame->printed)
      print_separator(text, frame->e);
    const Expr *operand = frame->e->operands[frame->printed];
    frame->printed = printer.nodes_left ? frame->printed + 1 : frame->e->count;
    host_poll(ctx->arena.host);
    begin(&printer, operand);
  }
}

void expr_print(Context *ctx, Text *text, const Expr *e) {
  print_tree(ctx, text, e, e->size <= ctx->limits.max_print_size);
}

bool expr_print_briefly(Context *ctx, Text *text, const Expr *e) {
  bool is_large = e->size > ABBREVIATED_SIZE;
  print_tree(ctx, text, e, !is_large && e->size <= ctx->limits.max_print_size);
  return is_large;
}

void predicate_print(Context *ctx, Text *text, const Expr *predicate) {
  if (predicate->kind != EXPR_COMPARE) {
    expr_print(ctx, text, predicate);
    return;
  }
  bool equal = predicate->comparison == CMP_EQ;
  text_string(text, equal ? "Equal predicate: " : "Compare predicate: ");
  expr_print(ctx, text, predicate->operands[0]);
  if (equal)
    text_string(text, " == ");
  else
    text_format(text, " %s) ", comparison_name(predicate->comparison));
  expr_print(ctx, text, predicate->operands[1]);
}
