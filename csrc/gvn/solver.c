/* The sparse iteration. All cells start empty: nothing is reachable, and no two values are known to
 * differ. A sweep evaluates the touched nodes in order, and a cell that changes touches the nodes
 * that have read it. */
#include "gvn/solver.h"

typedef struct Reader Reader;
struct Reader {
  Reader *next;
  uint32_t position;
};

struct State {
  const Term **cells;
  Reader **readers; /* for each cell, since it last changed */
  Reader *spare_readers;
  uint64_t *touched; /* a bit for each position */
  uint32_t touched_count;
  uint8_t *revisions; /* for each value */
  uint64_t work, work_limit;
};

const Term *evaluation_read(Evaluation *evaluation, Cell cell) {
  VECTOR_PUSH(evaluation->scratch, &evaluation->reads,
              (Reliance){.subject = evaluation->subject, .cell = cell});
  return evaluation->state->cells[cell];
}

const Term *solver_cell(const Gvn *gvn, Cell cell) {
  return gvn->state->cells[cell];
}

Node solver_node(const Gvn *gvn, const IrValue *instruction) {
  return gvn->layout.nodes[gvn->layout.values[instruction->index].position];
}

Evaluation *solver_begin(Gvn *gvn, const IrValue *subject) {
  enum { ROOM = 16 };
  Evaluation *evaluation = &gvn->evaluation;
  Arena *scratch = evaluation->scratch;
  host_poll(scratch->host);
  arena_release(scratch, gvn->scratch_start);
  evaluation->subject = subject;
  evaluation->looked_back = false;
  evaluation->reads = (Reliances){arena_allocate(scratch, ROOM * sizeof(Reliance)), 0, ROOM};
  evaluation->facts = (Reliances){0};
  evaluation->outputs = (Outputs){0};
  return evaluation;
}

static void touch(State *state, uint32_t position) {
  uint64_t bit = (uint64_t)1 << position % INT_WORD_BITS;
  state->touched_count += !(state->touched[position / INT_WORD_BITS] & bit);
  state->touched[position / INT_WORD_BITS] |= bit;
}

static void touch_all(Gvn *gvn) {
  for (uint32_t position = 1; position < gvn->layout.node_count; position++)
    touch(gvn->state, position);
}

void solver_raise_caution(Gvn *gvn, const IrValue *instruction, Caution caution) {
  if (gvn->cautions[instruction->index] < caution)
    gvn->cautions[instruction->index] = caution;
  touch(gvn->state, gvn->layout.values[instruction->index].position);
}

static void limit_everything(Gvn *gvn, Caution caution) {
  gvn->evaluation.least_caution = caution;
  gvn->counts.limited = true;
  touch_all(gvn);
}

static void add_reader(Gvn *gvn, Cell cell, uint32_t position) {
  State *state = gvn->state;
  Reader *first = state->readers[cell];
  if (first && first->position == position)
    return;
  Reader *reader = state->spare_readers;
  if (reader)
    state->spare_readers = reader->next;
  else
    reader = arena_allocate(gvn->arena, sizeof *reader);
  *reader = (Reader){first, position};
  state->readers[cell] = reader;
}

static void touch_readers(State *state, Cell cell) {
  while (state->readers[cell]) {
    Reader *reader = state->readers[cell];
    touch(state, reader->position);
    state->readers[cell] = reader->next;
    reader->next = state->spare_readers;
    state->spare_readers = reader;
  }
}

/* The only place that changes a cell, and it registers what was read first. */
static void update(Gvn *gvn, uint32_t position) {
  State *state = gvn->state;
  Node node = gvn->layout.nodes[position];
  Evaluation *evaluation = solver_begin(gvn, NULL);
  evaluate_node(evaluation, node);
  for (uint32_t i = 0; i < evaluation->reads.count; i++)
    add_reader(gvn, evaluation->reads.items[i].cell, position);
  state->work += 1 + (node.instruction ? evaluation->outputs.count : evaluation->reads.count);

  bool changed = false;
  for (uint32_t i = 0; i < evaluation->outputs.count; i++) {
    Output output = evaluation->outputs.items[i];
    const Term *before = state->cells[output.cell];
    if (output.value)
      gvn->outcomes[output.value->index].rule = output.rule;
    if (before == output.term)
      continue;
    changed = true;
    state->cells[output.cell] = output.term;
    touch_readers(state, output.cell);
    if (gvn->options.record_steps)
      report_step(gvn, node, output, before);
  }
  /* A result that rests on a backedge need not converge. */
  if (changed && evaluation->looked_back &&
      GVN_AT_LIMIT(&gvn->terms, REVISIONS, ++state->revisions[node.instruction->index]))
    solver_raise_caution(gvn, node.instruction, CAUTION_FORWARDS);
}

/* What is touched at or before the present position waits for the next sweep. */
static void sweep(Gvn *gvn) {
  State *state = gvn->state;
  gvn->counts.sweeps++;
  state->work += gvn->layout.node_count / INT_WORD_BITS / INT_WORD_BITS;
  for (uint32_t position = 1; position < gvn->layout.node_count; position++) {
    uint64_t *word = &state->touched[position / INT_WORD_BITS];
    uint64_t ahead = *word >> position % INT_WORD_BITS;
    if (!ahead) {
      position |= INT_WORD_BITS - 1;
    } else if (ahead & 1) {
      *word ^= (uint64_t)1 << position % INT_WORD_BITS;
      state->touched_count--;
      update(gvn, position);
    }
  }
}

static void iterate(Gvn *gvn) {
  while (gvn->state->touched_count) {
    if (gvn->state->work >= gvn->state->work_limit && !gvn->counts.limited)
      limit_everything(gvn, CAUTION_FORWARDS);
    sweep(gvn);
  }
}

static void check_fixed_point(Gvn *gvn) {
  for (uint32_t position = 1; position < gvn->layout.node_count; position++) {
    Evaluation *evaluation = solver_begin(gvn, NULL);
    evaluate_node(evaluation, gvn->layout.nodes[position]);
    for (uint32_t i = 0; i < evaluation->outputs.count; i++) {
      Output output = evaluation->outputs.items[i];
      host_require(gvn->arena->host, solver_cell(gvn, output.cell) == output.term,
                   "value numbering ends at a fixed point");
    }
  }
}

static State *new_state(Arena *arena, const Layout *layout, uint32_t effort) {
  IrValues values = layout->function->values;
  uint64_t size = layout->node_count;
  for (uint32_t i = 0; i < values.count; i++)
    size += values.items[i]->operand_count;
  State *state = ARENA_NEW(arena, State);
  state->cells = ARENA_ARRAY(arena, const Term *, layout->cell_count);
  state->readers = ARENA_ARRAY(arena, Reader *, layout->cell_count);
  state->touched = ARENA_ARRAY(arena, uint64_t, layout->node_count / INT_WORD_BITS + 1);
  state->revisions = ARENA_ARRAY(arena, uint8_t, values.count);
  state->work_limit = size * effort;
  return state;
}

static void list_values(Gvn *gvn) {
  const IrFunction *function = gvn->layout.function;
  IrValues *values = &gvn->values;
  for (values->count = 0; values->count < function->argument_count; values->count++)
    values->items[values->count] = function->values.items[values->count];
  for (uint32_t position = 1; position < gvn->layout.node_count; position++) {
    Node node = gvn->layout.nodes[position];
    if (!node.instruction && gvn_is_reachable(gvn, node.block))
      for (uint32_t i = 0; i < node.block->instructions.count; i++)
        values->items[values->count++] = node.block->instructions.items[i];
  }
}

Gvn *gvn_solve(Arena *arena, Arena *scratch, const IrFunction *function, GvnOptions options) {
  uint32_t count = function->values.count;
  Gvn *gvn = ARENA_NEW(arena, Gvn);
  gvn->arena = arena;
  gvn->options = options;
  gvn->layout = layout_function(arena, function);
  gvn->terms = (Terms){.arena = arena, .module = function->module};
  gvn->state = new_state(arena, &gvn->layout, options.effort);
  gvn->cautions = ARENA_ARRAY(arena, uint8_t, count);
  gvn->given = ARENA_ARRAY(arena, const IrValue *, count);
  gvn->outcomes = ARENA_ARRAY(arena, Outcome, count);
  gvn->values.items = ARENA_ARRAY(arena, const IrValue *, count);
  gvn->scratch_start = arena_mark(scratch);
  gvn->evaluation = (Evaluation){.state = gvn->state,
                                 .layout = &gvn->layout,
                                 .terms = &gvn->terms,
                                 .cautions = gvn->cautions,
                                 .given = gvn->given,
                                 .scratch = scratch};
  given_accept_groups(gvn);
  for (uint32_t i = 0; i < function->argument_count; i++)
    gvn->state->cells[i] = evaluate_root(&gvn->evaluation, function->values.items[i]);

  touch_all(gvn);
  for (int retries = 1;; retries++) {
    iterate(gvn);
    list_values(gvn);
    if (leaders_choose(gvn))
      break;
    host_require(arena->host, retries <= GVN_MOST_REVISIONS / 2,
                 "a literal value can lead its class");
    if (GVN_AT_SHARE(&gvn->terms, REVISIONS, 2, retries))
      limit_everything(gvn, CAUTION_LITERAL);
  }
  if (options.check)
    check_fixed_point(gvn);
  rewrite_find_used(gvn);
  return gvn;
}

GvnCounts gvn_counts(const Gvn *gvn) {
  GvnCounts counts = gvn->counts;
  counts.limits = gvn->terms.limits_reached;
  return counts;
}

IrValues gvn_values(const Gvn *gvn) {
  return gvn->values;
}

GvnSteps gvn_steps(const Gvn *gvn) {
  return gvn->steps;
}

bool gvn_is_reachable(const Gvn *gvn, const IrBlock *block) {
  return block->reachable && solver_cell(gvn, gvn->layout.blocks[block->index].facts);
}
