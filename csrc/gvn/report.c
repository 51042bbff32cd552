/* Terms as text, and the reason for each value's term. Reasons are not stored: the value is
 * evaluated once more when one is asked for. */
#include "gvn/solver.h"

/* Levels of a term that are written out where no value names them. */
enum { PRINT_DEPTH = 2 };

static void print_term(Text *text, const Gvn *gvn, const Term *term, int depth);

static const IrValue *holder_of(const Gvn *gvn, const Term *term) {
  const IrValue *holder = map_get(&gvn->holders, term);
  return holder && solver_term(gvn, holder) == term ? holder : NULL;
}

static void note_holder(Gvn *gvn, const IrValue *value) {
  const Term *term = solver_term(gvn, value);
  const IrValue *holder = holder_of(gvn, term);
  const ValueLayout *places = gvn->layout.values;
  if (!holder || places[value->index].position < places[holder->index].position)
    map_put(gvn->arena, &gvn->holders, term, value);
}

static void print_operand(Text *text, const Gvn *gvn, const Term *term, int depth) {
  const IrValue *holder = holder_of(gvn, term);
  if (term->kind != TERM_OPERATION) {
    print_term(text, gvn, term, depth);
  } else if (holder) {
    text_slice(text, holder->name);
  } else if (depth == PRINT_DEPTH) {
    text_string(text, "...");
  } else {
    text_char(text, '(');
    print_term(text, gvn, term, depth + 1);
    text_char(text, ')');
  }
}

static void print_term(Text *text, const Gvn *gvn, const Term *term, int depth) {
  if (term->kind == TERM_MERGE) {
    text_string(text, "memory at ");
    text_slice(text, term->block->name);
  } else if (term->kind == TERM_WRITE) {
    text_format(text, "memory after line %u", ir_text_line(gvn->terms.module, term->value->start));
  } else if (term->kind != TERM_OPERATION) {
    text_slice(text, term->value->name);
  } else {
    text_string(text, ir_opcode_name(term->opcode));
    if (term->opcode == IR_ICMP || term->opcode == IR_FCMP)
      text_format(text, " %s",
                  term->opcode == IR_ICMP ? comparison_name(term->comparison)
                                          : IR_FLOAT_PREDICATES[term->comparison]);
    for (uint32_t i = 0; i < term->count; i++) {
      text_string(text, i ? ", " : " ");
      print_operand(text, gvn, term->operands[i], depth);
    }
  }
}

static Slice term_text(const Gvn *gvn, const Term *term) {
  Text text = {.arena = gvn->arena};
  print_term(&text, gvn, term, 0);
  return text_contents(&text);
}

void report_step(Gvn *gvn, Node node, Output output, const Term *before) {
  GvnStep step = {.sweep = gvn->counts.sweeps};
  if (output.value && layout_has_result(output.value)) {
    note_holder(gvn, output.value);
    step.value = output.value;
    step.expression = term_text(gvn, output.term);
    step.rule = output.rule;
    VECTOR_PUSH(gvn->arena, &gvn->steps, step);
  } else if (!before && output.target) {
    step.from = node.block;
    step.to = output.target;
    VECTOR_PUSH(gvn->arena, &gvn->steps, step);
  }
}

static GvnPredicate describe_fact(const Gvn *gvn, const Term *fact) {
  Text text = {.arena = gvn->arena};
  print_operand(&text, gvn, fact->operands[FACT_LEFT], 0);
  text_format(&text, " %s ", comparison_name(fact->comparison));
  print_operand(&text, gvn, fact->operands[FACT_RIGHT], 0);
  return (GvnPredicate){text_contents(&text), fact->value->block->name,
                        fact->block ? fact->block->name : (Slice){0}, fact->value->operands[0]};
}

/* The reliances are in the order of their subjects, as phis are evaluated together. */
static Reliances reliances_of(Reliances all, const IrValue *subject) {
  uint32_t low = 0;
  for (uint32_t high = all.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (all.items[middle].subject && all.items[middle].subject->index >= subject->index)
      high = middle;
    else
      low = middle + 1;
  }
  uint32_t end = low;
  while (end < all.count && all.items[end].subject == subject)
    end++;
  return (Reliances){.items = end > low ? all.items + low : NULL, .count = end - low};
}

static void add_reasons(Gvn *gvn, GvnReport *report, const IrValue *value) {
  Evaluation *evaluation = &gvn->evaluation;
  Node node = solver_node(gvn, value);
  if (value->opcode != IR_PHI || gvn->reported_phis != value->block) {
    gvn->reported_phis = NULL; /* an error may leave the evaluation half done */
    evaluate_node(solver_begin(gvn, NULL), node);
  }
  gvn->reported_phis = value->opcode == IR_PHI ? value->block : NULL;

  IrValues values = gvn->layout.function->values;
  Reliances reads = reliances_of(evaluation->reads, value);
  Reliances facts = reliances_of(evaluation->facts, value);
  Map seen = {0};
  for (uint32_t i = 0; i < reads.count; i++) {
    Cell cell = reads.items[i].cell;
    if (cell >= values.count || cell == value->index || map_get(&seen, values.items[cell]))
      continue;
    map_put(evaluation->scratch, &seen, values.items[cell], value);
    VECTOR_PUSH(gvn->arena, &report->inputs, values.items[cell]);
  }
  for (uint32_t i = 0; i < facts.count; i++) {
    if (map_get(&seen, facts.items[i].fact))
      continue;
    map_put(evaluation->scratch, &seen, facts.items[i].fact, value);
    VECTOR_PUSH(gvn->arena, &report->predicates, describe_fact(gvn, facts.items[i].fact));
  }
}

GvnReport gvn_report(Gvn *gvn, const IrValue *value) {
  for (; gvn->holders_noted < gvn->values.count; gvn->holders_noted++)
    if (layout_has_result(gvn->values.items[gvn->holders_noted]))
      note_holder(gvn, gvn->values.items[gvn->holders_noted]);

  GvnReport report = {.fate = rewrite_fate(gvn, value), .rule = gvn->outcomes[value->index].rule};
  if (value->kind == IR_INSTRUCTION)
    add_reasons(gvn, &report, value);
  if (!layout_has_result(value))
    return report;
  const Term *term = solver_term(gvn, value);
  const IrValue *leader = leaders_resolve(gvn, value);
  report.class_number = term->id;
  report.expression = term_text(gvn, term);
  report.constant = term->kind == TERM_CONSTANT;
  report.leader = leader->name;
  if (report.fate == GVN_NEW_PHI)
    report.new_phi = gvn->outcomes[value->index].new_phi->name;
  return report;
}
