/* What a cell holds at a point: a stored value, a phi, or the result of an earlier read. */
#include "ir/poison.h"
#include "memory/promote/round.h"

/* Of the reads of one cell in one state, the latest are tried as the earlier read, up to this share
 * of the budget. */
enum { READERS_SHARE = 64 };

typedef struct Reader Reader;
struct Reader {
  const IrValue *value;
  const Reader *earlier;
};

static void add_reader(Round *round, const Cell *cell, const MemoryState *state,
                       const IrValue *value) {
  const void **latest = round_entry(round, TOPIC_READERS, cell, state);
  *latest = arena_copy(round->arena, &(Reader){value, *latest}, sizeof(Reader));
}

static const IrValue *earlier_reader(Round *round, const Cell *cell, const MemoryState *state,
                                     const IrValue *place) {
  const Reader *reader = *round_entry(round, TOPIC_READERS, cell, state);
  for (uint32_t i = 0; reader && !budget_at_share(round->budget, READERS_SHARE, i);
       i++, reader = reader->earlier)
    if (ir_value_dominates(reader->value, place))
      return reader->value;
  return NULL;
}

bool can_read_at_end(Round *round, const Cell *cell, const IrBlock *block) {
  const IrValue *terminator = ir_terminator(block);
  if (ir_is_call(terminator) && block == cell->address.ready)
    return false;
  return change_by(round, terminator, cell) == CHANGE_NONE;
}

/* The copy keeps what makes it poison, and loses what would make it undefined. */
static void drop_demands(Round *round, IrValue *copy) {
  copy->alignment_log = 0;
  if (copy->attributes) {
    IrAttributes *attributes = arena_copy(round->lasting, copy->attributes, sizeof(IrAttributes));
    attributes->flags &= ~(uint32_t)IR_NOUNDEF;
    attributes->dereferenceable = attributes->dereferenceable_or_null = 0;
    copy->attributes = attributes;
  }
  if (ir_is_call(copy)) {
    IrCall *call = arena_copy(round->lasting, copy->call, sizeof(IrCall));
    call->behaviour.flags |= IR_WILLRETURN | IR_NOUNWIND;
    copy->call = call;
  }
}

static const IrValue *read_at_end(Round *round, const Cell *cell, const MemoryState *state,
                                  const IrBlock *block) {
  uint32_t count = cell->model->operand_count;
  const IrValue **operands = ARENA_ARRAY(round->arena, const IrValue *, count);
  for (uint32_t i = 0; i < count; i++)
    operands[i] = value_in_block(round, cell->operands[i], block);
  IrValue *copy = add_copy(round, cell->model, block);
  memcpy(copy->operands, operands, count * sizeof(IrValue *));
  drop_demands(round, copy);
  add_reader(round, cell, state, copy);
  return copy;
}

/* The block before the outermost loop around this one in which the cell stays as it is, or null. */
static const IrBlock *before_loops(Round *round, const Cell *cell, const MemoryState *state,
                                   const IrBlock *block) {
  const IrBlock *found = NULL;
  for (const IrLoop *loop = block->loop; loop; loop = found->loop) {
    if (ir_loop_contains_block(loop, state->block) || !is_ready_before(cell, loop) ||
        !budget_spend(round->budget, 1) || !can_read_at_end(round, cell, loop->header->dominator))
      break;
    found = loop->header->dominator;
  }
  return found;
}

static bool only_stores_change(Round *round, const Cell *cell, MemoryState *state,
                               const IrLoop *loop) {
  ValueList changes = {0};
  if (!changes_in_loop(round, cell, state, loop, &changes))
    return false;
  for (uint32_t i = 0; i < changes.count; i++)
    if (change_by(round, changes.items[i], cell) != CHANGE_STORES_CELL)
      return false;
  IrBlocks from = loop->header->predecessors;
  for (uint32_t i = 0; i < from.count; i++)
    if (from.items[i]->reachable && !can_read_at_end(round, cell, from.items[i]))
      return false;
  return changes.count;
}

/* Whether the cell is a variable of the loop around the merge. */
static bool is_carried(Round *round, const Cell *cell, MemoryState *merge) {
  const IrLoop *loop = merge->block->loop;
  if (!loop || cell->model->opcode != IR_LOAD || !is_ready_before(cell, loop) ||
      (cell->address.ready && !ir_dominates(cell->address.ready, loop->header)))
    return false;
  const void **known = round_entry(round, TOPIC_CARRIED, cell, loop);
  if (!*known)
    *known = only_stores_change(round, cell, merge, loop) ? (const void *)loop : cell;
  return *known == loop;
}

static const IrValue *phi_at(Round *round, const Cell *cell, const MemoryState *merge) {
  const void **known = round_entry(round, TOPIC_PHI, cell, merge);
  if (*known)
    return *known;
  IrValue *phi =
      ir_add_value(round->function, cell->model, merge->block, merge->block->predecessors.count);
  phi->opcode = IR_PHI;
  phi->flags = IR_ADDED;
  phi->attributes = NULL;
  VECTOR_PUSH(round->arena, &round->open_phis, (OpenPhi){phi, cell, merge});
  return *known = phi;
}

static const IrValue *undefined(const Round *round, const Cell *cell) {
  return ir_simple_constant(round->function->module, IR_UNDEF, cell->model->type);
}

/* Every write of a variable sets all of it. */
static const IrValue *variable_contents(Round *round, const Cell *cell, const MemoryState *state) {
  if (state->edges)
    return phi_at(round, cell, state);
  bool is_stored = state->write && state->write->opcode == IR_STORE;
  return is_stored ? state->write->operands[0] : undefined(round, cell);
}

/* Another read of the cell, which has the same promises; or null. */
static const IrValue *other_read(Round *round, const Cell *cell, const MemoryState *state,
                                 const IrValue *place) {
  const IrValue *earlier = earlier_reader(round, cell, state, place);
  const IrBlock *outside = earlier ? NULL : before_loops(round, cell, state, place->block);
  return outside ? read_at_end(round, cell, state, outside) : earlier;
}

/* The state is one of a last change. Null where the cell has to be read at the place. */
static const IrValue *contents(Round *round, const Cell *cell, MemoryState *state,
                               const IrValue *place) {
  if (state->write && change_by(round, state->write, cell) == CHANGE_STORES_CELL)
    return state->write->operands[0];
  if (state->edges && is_carried(round, cell, state))
    return phi_at(round, cell, state);
  return other_read(round, cell, state, place);
}

const IrValue *contents_at_end(Round *round, const Cell *cell, MemoryState *state,
                               const IrBlock *block) {
  if (round->of_variables)
    return variable_contents(round, cell, state);
  state = last_change(round, cell, state);
  const IrValue *value = contents(round, cell, state, ir_terminator(block));
  return value ? value : read_at_end(round, cell, state, block);
}

static void close_phi(Round *round, OpenPhi open) {
  const MemoryState *merge = open.merge;
  IrBlocks from = merge->block->predecessors;
  const IrBlock **incoming = ARENA_ARRAY(round->lasting, const IrBlock *, from.count);
  uint32_t count = 0;
  for (; count < merge->edge_count; count++) {
    MemoryEdge edge = merge->edges[count];
    bool repeats = count && incoming[count - 1] == edge.from;
    incoming[count] = edge.from;
    open.phi->operands[count] = repeats ? open.phi->operands[count - 1]
                                        : contents_at_end(round, open.cell, edge.state, edge.from);
  }
  for (uint32_t i = 0; i < from.count; i++)
    if (!from.items[i]->reachable) {
      incoming[count] = from.items[i];
      open.phi->operands[count++] = undefined(round, open.cell);
    }
  open.phi->incoming = incoming;
}

void close_phis(Round *round) {
  while (round->open_phis.count) {
    host_poll(round->arena->host);
    close_phi(round, round->open_phis.items[--round->open_phis.count]);
  }
}

static const IrValue *constant_contents(const Round *round, const Cell *cell) {
  const IrValue *object = cell->model->opcode == IR_LOAD ? cell->reads.items[0].object : NULL;
  if (!object || object != cell->address.base || !object_is_constant(object))
    return NULL;
  return ir_constant_load(round->function->module, object, cell->address.offset, cell->model->type);
}

/* A call may be given poison without undefined behaviour, and pass it on. */
static bool may_take_poison(Round *round, const IrValue *reader) {
  for (uint32_t i = 0; i < reader->operand_count; i++)
    if (ir_poison_effect(reader, i) != IR_POISON_UNDEFINED &&
        (ir_is_call(reader) || !ir_copied(reader)->through) &&
        address_of(round, reader->operands[i]).is_flagged)
      return true;
  return false;
}

static const IrValue *value_read_by(Round *round, const IrValue *reader) {
  const Cell *cell = cell_of(round, reader, reader->operands);
  MemoryState *state = round->ssa.seen[reader->index];
  if (round->of_variables)
    return variable_contents(round, cell, state);
  if (ir_is_call(reader) && may_take_poison(round, reader))
    return NULL;
  bool may_make_poison = ir_promises_may_poison(ir_value_attributes(reader));
  const IrValue *value = may_make_poison ? NULL : constant_contents(round, cell);
  if (value)
    return value;
  state = last_change(round, cell, state);
  value = may_make_poison ? other_read(round, cell, state, reader)
                          : contents(round, cell, state, reader);
  if (!value && !may_take_poison(round, reader))
    add_reader(round, cell, state, reader);
  return value;
}

/* A load of undef stays, since all of its uses then agree. */
bool forward(Round *round, const IrValue *reader) {
  const IrValue *value = value_read_by(round, reader);
  if (!value || is_indefinite_constant(value))
    return false;
  ir_copied(reader)->equal = value;
  return true;
}
