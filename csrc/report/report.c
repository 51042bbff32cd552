/* The text of opt -passes='print<scalar-evolution>'. */
#include "report/report.h"

/* A generous guess, so that the text is seldom copied to grow. */
enum { BYTES_PER_VALUE = 256 };

typedef struct Report {
  Analysis *analysis;
  Context *ctx;
  Text *text;
  bool extended;
} Report;

/* Null where the report's notation cannot state it. */
static const Expr *stated(const Report *report, const Expr *e) {
  return e && !report->extended ? expr_classic(report->ctx, e) : e;
}

/* The value may be null. */
static Range shown_range(const Report *report, const Expr *e, const IrValue *value, Sign sign) {
  Range range = expr_range(report->ctx, e, sign);
  if (!value || !(report->extended || (ir_is_cast(value) && (e->traits & HAS_RECURRENCE))))
    return range;
  return range_intersect(&report->ctx->scratch, analysis_range(report->analysis, value, sign),
                         range, sign);
}

static void print_with_ranges(const Report *report, const Expr *e, const IrValue *value) {
  Text *text = report->text;
  text_string(text, "  -->  ");
  expr_print(report->ctx, text, e);
  Range unsigned_range = shown_range(report, e, value, UNSIGNED);
  Range signed_range = shown_range(report, e, value, SIGNED);
  text_string(text, " U: ");
  size_t first = text->length;
  range_print(text, unsigned_range);
  size_t length = text->length - first;
  text_string(text, " S: ");
  if (range_equal(unsigned_range, signed_range))
    text_slice(text, (Slice){text->bytes + first, length});
  else
    range_print(text, signed_range);
}

static void print_disposition(const Report *report, const Expr *e, const Loop *loop, bool first) {
  if (first)
    text_string(report->text, "\t\tLoopDispositions: { ");
  else
    text_string(report->text, ", ");
  text_slice(report->text, loop->name);
  switch (expr_disposition(report->ctx, e, loop)) {
  case DISPOSITION_INVARIANT: text_string(report->text, ": Invariant"); break;
  case DISPOSITION_COMPUTABLE: text_string(report->text, ": Computable"); break;
  default: text_string(report->text, ": Variant");
  }
}

static void print_in_loop(const Report *report, const IrValue *value, const Expr *e) {
  const IrLoop *origin = value->block->loop;
  const Loop *loop = analysis_loop(report->analysis, origin);
  const Expr *last = stated(report, analysis_exit_value(report->analysis, value));
  text_string(report->text, "\t\tExits: ");
  if (last)
    expr_print(report->ctx, report->text, last);
  else
    text_string(report->text, "<<Unknown>>");
  uint32_t listed = 0;
  for (const Loop *outer = loop; outer && listed < MOST_DISPOSITIONS;
       outer = outer->parent, listed++)
    print_disposition(report, e, outer, outer == loop);
  for (uint32_t i = 1; i < origin->size && listed < MOST_DISPOSITIONS; i++, listed++)
    print_disposition(report, e, analysis_loop(report->analysis, origin->preorder[i]), false);
  text_string(report->text, " }");
}

static void print_value(const Report *report, const IrValue *value) {
  Analysis *analysis = report->analysis;
  ir_print_instruction(report->text, analysis->function, value);
  text_char(report->text, '\n');
  if (!value->block->reachable) {
    text_string(report->text, "  -->  poison U: full-set S: full-set\n");
    return;
  }
  const Expr *plain = analysis_expr(analysis, value);
  const Expr *e = report->extended ? analysis_extended_expr(analysis, value) : plain;
  print_with_ranges(report, e, value);
  const Expr *here = expr_at_scope(report->ctx, plain, analysis_loop(analysis, value->block->loop));
  here = here == plain ? NULL : stated(report, here);
  if (here)
    print_with_ranges(report, here, NULL);
  if (value->block->loop)
    print_in_loop(report, value, e);
  text_char(report->text, '\n');
}

static void print_values(const Report *report) {
  const IrFunction *function = report->analysis->function;
  for (uint32_t i = function->argument_count; i < function->values.count; i++) {
    const IrValue *value = function->values.items[i];
    if (value->flags & IR_ADDED)
      break;
    if (!analysis_models(value->type) || value->opcode == IR_ICMP || value->opcode == IR_FCMP)
      continue;
    print_value(report, value);
    arena_release(&report->ctx->scratch, (ArenaMark){0});
  }
}

/* Says what each symbol stands for that the extended analysis has added. */
static void print_added_values(const Report *report) {
  Analysis *analysis = report->analysis;
  IrValues values = analysis->function->values;
  for (uint32_t i = analysis->source->values.count; i < values.count; i++) {
    const IrValue *value = values.items[i];
    const IrValue *model = ir_source_value(value);
    if (!analysis_models(value->type) || (model->opcode != IR_LOAD && !ir_is_call(model)))
      continue;
    const Expr *e = analysis_expr(analysis, value);
    if (e->kind != EXPR_SYMBOL || e->symbol->origin != value)
      continue;
    bool in_callee = ir_copied(value)->through != NULL;
    const char *const words[] = {"Added value ", in_callee ? ": a value within " : ": what ",
                                 in_callee                 ? ", as in "
                                 : value->opcode == IR_PHI ? " would give at the start of "
                                                           : " would give at the end of "};
    const Slice names[] = {value->name, (in_callee ? ir_called_operand(model) : model)->name,
                           value->block->name};
    for (size_t k = 0; k < COUNT_OF(words); k++) {
      text_string(report->text, words[k]);
      text_slice(report->text, names[k]);
    }
    text_char(report->text, '\n');
  }
}

/* The three quantities that are printed of a loop. */
typedef enum Quantity { EXACT, CONSTANT_MAX, SYMBOLIC_MAX } Quantity;

static const char *const QUANTITY_NAMES[] = {"", "constant max ", "symbolic max "};

static const Expr *quantity_of(const Report *report, const Count *count, Quantity quantity) {
  if (!stated(report, count->predicate))
    return NULL;
  if (quantity == EXACT)
    return stated(report, count->exact);
  const Expr *symbolic = quantity == SYMBOLIC_MAX ? stated(report, count->symbolic_max) : NULL;
  return symbolic ? symbolic : count->constant_max;
}

/* The predicated quantity, where it says more than the plain one. */
static const Expr *predicated_quantity(const Report *report, const Count *plain,
                                       const Count *assumed, Quantity quantity) {
  const Expr *e = expr_is_one(assumed->predicate) ? NULL : quantity_of(report, assumed, quantity);
  return e == quantity_of(report, plain, quantity) ? NULL : e;
}

static void print_count(const Report *report, const Expr *count) {
  if (!count) {
    text_string(report->text, "***COULDNOTCOMPUTE***");
    return;
  }
  if (expr_is_constant(count)) {
    type_print(report->text, count->type);
    text_char(report->text, ' ');
  }
  expr_print(report->ctx, report->text, count);
}

static void print_predicates(const Report *report, const Expr *predicate, const char *heading) {
  ExprList parts = {0};
  condition_parts(report->ctx, stated(report, predicate), &parts);
  text_string(report->text, heading);
  for (uint32_t i = 0; i < parts.count; i++) {
    text_string(report->text, "    ");
    predicate_print(report->ctx, report->text, parts.items[i]);
    text_char(report->text, '\n');
  }
}

static void print_exit_count(const Report *report, const IrBlock *block, const char *prefix,
                             Quantity quantity, const Expr *count) {
  Slice name = ir_plain_name(&report->ctx->scratch, block->name);
  bool numbered = block->name.bytes[1] >= '0' && block->name.bytes[1] <= '9';
  text_string(report->text, "  ");
  text_string(report->text, prefix);
  text_string(report->text, QUANTITY_NAMES[quantity]);
  text_string(report->text, "exit count for ");
  /* A name that needs quotes keeps them, so that it cannot break the line. */
  if (block->name.bytes[1] == '"' && memchr(name.bytes, '\n', name.length))
    name = (Slice){block->name.bytes + 1, block->name.length - 1};
  text_slice(report->text, numbered ? (Slice){0} : name);
  text_string(report->text, ": ");
  print_count(report, count);
}

static void print_exits(const Report *report, const IrLoop *loop, Quantity quantity) {
  const Counts *plain = analysis_counts(report->analysis, loop, false);
  const Counts *assumed = analysis_counts(report->analysis, loop, true);
  for (uint32_t i = 0; loop->exiting.count > 1 && i < loop->exiting.count; i++) {
    const Expr *count = quantity_of(report, &plain->exits[i], quantity);
    print_exit_count(report, loop->exiting.items[i], "", quantity, count);
    text_char(report->text, '\n');
    count =
        count ? NULL : predicated_quantity(report, &plain->exits[i], &assumed->exits[i], quantity);
    if (!count)
      continue;
    print_exit_count(report, loop->exiting.items[i], "predicated ", quantity, count);
    print_predicates(report, assumed->exits[i].predicate, "\n   Predicates:\n");
    text_char(report->text, '\n');
  }
}

static void start_line(const Report *report, const IrLoop *loop, const char *words) {
  text_string(report->text, "Loop ");
  text_slice(report->text, loop->header->name);
  text_string(report->text, ": ");
  text_string(report->text, words);
}

static void print_quantity(const Report *report, const IrLoop *loop, Quantity quantity) {
  const Count *whole = &analysis_counts(report->analysis, loop, false)->whole;
  const Expr *count = quantity_of(report, whole, quantity);
  start_line(report, loop,
             quantity == EXACT && loop->exiting.count != 1 ? "<multiple exits> " : "");
  text_string(report->text, count ? "" : "Unpredictable ");
  text_string(report->text, QUANTITY_NAMES[quantity]);
  text_string(report->text, count ? "backedge-taken count is " : "backedge-taken count.");
  if (count)
    print_count(report, count);
  if (quantity != EXACT)
    text_string(report->text, !count               ? " "
                              : whole->max_or_zero ? ", actual taken count either this or zero."
                                                   : "");
  text_char(report->text, '\n');
  if (quantity != CONSTANT_MAX)
    print_exits(report, loop, quantity);
}

static void print_loop(const Report *report, const IrLoop *loop) {
  const Count *plain = &analysis_counts(report->analysis, loop, false)->whole;
  const Count *assumed = &analysis_counts(report->analysis, loop, true)->whole;
  for (Quantity quantity = EXACT; quantity <= SYMBOLIC_MAX; quantity++)
    print_quantity(report, loop, quantity);
  for (Quantity quantity = EXACT; quantity <= SYMBOLIC_MAX; quantity++) {
    const Expr *count = predicated_quantity(report, plain, assumed, quantity);
    if (!count)
      continue;
    start_line(report, loop, "Predicated ");
    text_string(report->text, QUANTITY_NAMES[quantity]);
    text_string(report->text, "backedge-taken count is ");
    print_count(report, count);
    print_predicates(report, assumed->predicate, "\n Predicates:\n");
  }
  if (quantity_of(report, plain, EXACT)) {
    start_line(report, loop, "Trip multiple is ");
    int_print(report->text, plain->multiple->value, UNSIGNED);
    text_char(report->text, '\n');
  }
  if (plain->never && report->extended)
    start_line(report, loop, "Never ends.\n");
}

static void print_heading(const Report *report, const char *words) {
  text_string(report->text, words);
  text_slice(report->text, report->analysis->function->value->name);
  text_char(report->text, '\n');
}

void analysis_report(Analysis *analysis, Text *text, ReportOptions options) {
  Report report = {analysis, &analysis->ctx, text, options.extended};
  const IrFunction *function = analysis->function;
  Slice name = function->value->name;
  bool numbered = name.bytes[1] >= '0' && name.bytes[1] <= '9';
  text_string(text, "Printing analysis 'Scalar Evolution Analysis' for function '");
  text_slice(text, numbered ? (Slice){0} : ir_plain_name(&report.ctx->scratch, name));
  text_string(text, "':\n");
  if (!options.counts_only) {
    text_reserve(text, (size_t)BYTES_PER_VALUE * function->values.count);
    print_heading(&report, "Classifying expressions for: ");
    print_values(&report);
  }
  print_added_values(&report);
  print_heading(&report, "Determining loop execution counts for: ");
  for (uint32_t i = 0; i < function->loops.count; i++)
    print_loop(&report, function->loops.items[i]);
}
