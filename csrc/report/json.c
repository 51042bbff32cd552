#include "report/report.h"

enum { PIECE_LENGTH = 1 << 16 };

typedef struct Writer {
  Analysis *analysis;
  Context *ctx;
  Text *text;
  bool extended;
  bool *abbreviated; /* null unless large expressions are abbreviated */
} Writer;

/* Null where the report's notation cannot state it. */
static const Expr *stated(const Writer *writer, const Expr *e) {
  return e && !writer->extended ? expr_classic(writer->ctx, e) : e;
}

/* Writes the comma that is due before a member or an element. */
ALWAYS_INLINE void separate(Text *text) {
  char last = text->bytes[text->length - 1];
  if (last != '{' && last != '[' && last != ':')
    text_char(text, ',');
}

ALWAYS_INLINE void put_key(Text *text, const char *key) {
  separate(text);
  text_char(text, '"');
  text_string(text, key);
  text_string(text, "\":");
}

/* A string is printed in place, and escaped afterwards in the rare case that it needs it. */
static size_t open_string(Text *text) {
  text_char(text, '"');
  return text->length;
}

ALWAYS_INLINE bool needs_escape(char byte) {
  return ((unsigned char)byte < ' ') | (byte == '"') | (byte == '\\');
}

static void close_string(const Writer *writer, size_t start) {
  Text *text = writer->text;
  Slice raw = {text->bytes + start, text->length - start};
  unsigned char any = 0;
  for (size_t i = 0; i < raw.length; i++)
    any |= needs_escape(raw.bytes[i]);
  if (any) {
    raw = slice_keep(&writer->ctx->scratch, raw);
    text->length = start;
    for (size_t i = 0; i < raw.length; i++) {
      if ((unsigned char)raw.bytes[i] < ' ')
        text_format(text, "\\u%04x", raw.bytes[i]);
      else if (needs_escape(raw.bytes[i]))
        text_format(text, "\\%c", raw.bytes[i]);
      else
        text_char(text, raw.bytes[i]);
    }
  }
  text_char(text, '"');
}

ALWAYS_INLINE void put_slice(const Writer *writer, const char *key, Slice slice) {
  put_key(writer->text, key);
  size_t start = open_string(writer->text);
  text_slice(writer->text, slice);
  close_string(writer, start);
}

ALWAYS_INLINE void put_number(Text *text, const char *key, uint64_t number) {
  put_key(text, key);
  text_unsigned(text, number);
}

static void put_boolean(Text *text, const char *key, bool value) {
  put_key(text, key);
  text_string(text, value ? "true" : "false");
}

static void write_expr(const Writer *writer, const Expr *e) {
  size_t start = open_string(writer->text);
  if (writer->abbreviated)
    *writer->abbreviated |= expr_print_briefly(writer->ctx, writer->text, e);
  else
    expr_print(writer->ctx, writer->text, e);
  close_string(writer, start);
}

/* What is not known is left out. */
ALWAYS_INLINE void put_expr(const Writer *writer, const char *key, const Expr *e) {
  if (e) {
    put_key(writer->text, key);
    write_expr(writer, e);
  }
}

ALWAYS_INLINE void put_range(const Writer *writer, const char *key, const Expr *e, Sign sign) {
  put_key(writer->text, key);
  text_char(writer->text, '"');
  range_print(writer->text, expr_range(writer->ctx, e, sign));
  text_char(writer->text, '"');
}

static void put_source(const Writer *writer, IrPlace source) {
  if (!source.line)
    return;
  put_key(writer->text, "source");
  text_char(writer->text, '{');
  put_slice(writer, "file", source.file);
  put_number(writer->text, "column", source.column);
  put_number(writer->text, "line", source.line);
  text_char(writer->text, '}');
}

static void put_line(const Writer *writer, uint32_t offset) {
  put_number(writer->text, "line", ir_text_line(writer->analysis->function->module, offset));
}

static void put_dispositions(const Writer *writer, const Expr *e, const Loop *loop) {
  Text *text = writer->text;
  put_key(text, "dispositions");
  text_char(text, '[');
  for (uint32_t i = 0; loop && i < MOST_DISPOSITIONS; loop = loop->parent, i++) {
    separate(text);
    switch (expr_disposition(writer->ctx, e, loop)) {
    case DISPOSITION_INVARIANT: text_string(text, "{\"disposition\":\"invariant\""); break;
    case DISPOSITION_COMPUTABLE: text_string(text, "{\"disposition\":\"computable\""); break;
    default: text_string(text, "{\"disposition\":\"variant\"");
    }
    put_slice(writer, "loop", loop->name);
    text_char(text, '}');
  }
  text_char(text, ']');
}

static void put_instruction(const Writer *writer, const IrValue *value) {
  enum { INDENT = 2 };
  Text *text = writer->text;
  put_key(text, "instruction");
  size_t start = open_string(text);
  ir_print_instruction(text, value->block->function, value);
  text->length -= INDENT;
  memmove(text->bytes + start, text->bytes + start + INDENT, text->length - start);
  close_string(writer, start);
}

static void write_value(const Writer *writer, const IrValue *value) {
  Analysis *analysis = writer->analysis;
  const Expr *e = (writer->extended ? analysis_extended_expr : analysis_expr)(analysis, value);
  const Loop *loop = analysis_loop(analysis, value->block->loop);
  text_char(writer->text, '{');
  put_slice(writer, "name", value->name);
  put_dispositions(writer, e, loop);
  put_expr(writer, "exit_value", stated(writer, analysis_exit_value(analysis, value)));
  put_expr(writer, "expression", e);
  put_instruction(writer, value);
  put_line(writer, value->start);
  if (loop)
    put_slice(writer, "loop", loop->name);
  put_range(writer, "signed_range", e, SIGNED);
  put_source(writer, ir_source_place(value));
  put_slice(writer, "type", value->type->name);
  put_range(writer, "unsigned_range", e, UNSIGNED);
  text_char(writer->text, '}');
}

/* As in Lua, a number that does not fit 64 signed bits is a string of digits. */
static void put_digits(Text *text, const char *key, Int number, bool always_quoted) {
  bool quoted = always_quoted || int_clamped(number, UINT64_MAX) > INT64_MAX;
  put_key(text, key);
  text_string(text, quoted ? "\"" : "");
  int_print(text, number, UNSIGNED);
  text_string(text, quoted ? "\"" : "");
}

static void put_count_fields(const Writer *writer, const Count *count) {
  Text *text = writer->text;
  const Expr *exact = stated(writer, count->exact), *bound = stated(writer, count->symbolic_max);
  put_expr(writer, "exact", exact);
  if (count->constant_max)
    put_digits(text, "max", count->constant_max->value, true);
  put_boolean(text, "max_or_zero", count->max_or_zero);
  put_digits(text, "multiple", count->multiple->value, false);
  put_boolean(text, "never", count->never);
  ExprList predicates = {0};
  condition_parts(writer->ctx, count->predicate, &predicates);
  put_key(text, "predicates");
  text_char(text, '[');
  for (uint32_t i = 0; i < predicates.count; i++) {
    separate(text);
    write_expr(writer, stated(writer, predicates.items[i]));
  }
  text_char(text, ']');
  put_expr(writer, "symbolic_max", bound ? bound : count->constant_max);
  if (exact) {
    put_key(text, "type");
    size_t start = open_string(text);
    type_print(text, exact->type);
    close_string(writer, start);
  }
}

static void write_counts(const Writer *writer, const IrLoop *loop, const Counts *counts) {
  Text *text = writer->text;
  text_char(text, '{');
  put_count_fields(writer, &counts->whole);
  put_key(text, "exits");
  text_char(text, '[');
  for (uint32_t i = 0; i < loop->exiting.count; i++) {
    separate(text);
    text_char(text, '{');
    put_slice(writer, "block", loop->exiting.items[i]->name);
    if (stated(writer, counts->exits[i].predicate))
      put_count_fields(writer, &counts->exits[i]);
    text_char(text, '}');
  }
  text_string(text, "]}");
}

static void write_loop(const Writer *writer, const IrLoop *loop) {
  Text *text = writer->text;
  const Counts *assumed = analysis_counts(writer->analysis, loop, true);
  text_char(text, '{');
  put_slice(writer, "name", loop->header->name);
  put_key(text, "count");
  write_counts(writer, loop, analysis_counts(writer->analysis, loop, false));
  put_number(text, "depth", analysis_loop(writer->analysis, loop)->depth);
  put_line(writer, loop->header->start);
  if (loop->parent)
    put_slice(writer, "parent", loop->parent->header->name);
  if (!expr_is_one(assumed->whole.predicate) && stated(writer, assumed->whole.predicate)) {
    put_key(text, "predicated_count");
    write_counts(writer, loop, assumed);
  }
  put_source(writer, ir_loop_source_place(loop));
  text_char(text, '}');
}

bool report_count_json(Analysis *analysis, Text *text, const IrLoop *loop, bool assume,
                       bool briefly) {
  bool abbreviated = false;
  Writer writer = {analysis, &analysis->ctx, text, true, briefly ? &abbreviated : NULL};
  write_counts(&writer, loop, analysis_counts(analysis, loop, assume));
  return abbreviated;
}

/* Before an object of a list. The comma comes first, since it depends on the last byte. */
static void begin_item(Text *text, Drain drain) {
  separate(text);
  if (text->length >= PIECE_LENGTH)
    drain.take(drain.data, text);
}

void report_json(Analysis *analysis, Text *text, ReportOptions options, Drain drain) {
  Writer writer = {analysis, &analysis->ctx, text, options.extended, NULL};
  const IrFunction *function = analysis->function;
  text_char(text, '{');
  put_slice(&writer, "name", function->value->name);
  put_key(text, "loops");
  text_char(text, '[');
  for (uint32_t i = 0; i < function->outermost.count; i++)
    for (uint32_t j = 0; j < function->outermost.items[i]->size; j++) {
      begin_item(text, drain);
      write_loop(&writer, function->outermost.items[i]->preorder[j]);
    }
  text_string(text, "],\"values\":[");
  uint32_t end = options.counts_only ? 0 : analysis->source->values.count;
  for (uint32_t i = function->argument_count; i < end; i++) {
    if (analysis_models(function->values.items[i]->type)) {
      begin_item(text, drain);
      write_value(&writer, function->values.items[i]);
    }
    arena_release(&writer.ctx->scratch, (ArenaMark){0});
  }
  text_string(text, "]}");
  drain.take(drain.data, text);
}
