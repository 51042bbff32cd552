/* Finds what is still used once values are replaced, and describes the new function as edits. */
#include "gvn/solver.h"

typedef VECTOR(const IrValue *) Worklist;

/* A store or an assume that tells nothing new, or a value with a leader. */
static bool is_redundant(const Gvn *gvn, const IrValue *value) {
  const Outcome *outcome = &gvn->outcomes[value->index];
  if (layout_has_result(value))
    return outcome->replacement != NULL;
  return outcome->rule && !ir_is_terminator(value);
}

static bool is_decided(const Gvn *gvn, const IrValue *value) {
  return ir_is_terminator(value) && gvn->outcomes[value->index].rule;
}

static bool must_stay(const IrValue *instruction) {
  if (instruction->opcode == IR_CALL && !evaluate_is_operation(instruction))
    return true;
  return !layout_has_result(instruction) || ir_is_terminator(instruction) ||
         instruction->opcode >= IR_LANDINGPAD || layout_writes_memory(instruction) ||
         ir_has_side_effects(instruction);
}

static void mark_used(Gvn *gvn, Worklist *pending, const IrValue *value) {
  value = leaders_resolve(gvn, value);
  if (value->kind != IR_INSTRUCTION || gvn->outcomes[value->index].used)
    return;
  gvn->outcomes[value->index].used = true;
  VECTOR_PUSH(gvn->arena, pending, value);
}

static void mark_operands(Gvn *gvn, Worklist *pending, const IrValue *user) {
  const NewPhi *phi = gvn->outcomes[user->index].new_phi;
  if (phi || user->opcode == IR_PHI) {
    const BlockLayout *place = &gvn->layout.blocks[(phi ? phi->block : user->block)->index];
    const IrValue **incoming = phi ? phi->incoming : gvn->layout.values[user->index].incoming;
    for (uint32_t i = 0; i < place->arrival_count; i++)
      if (solver_is_reachable(gvn, &place->arrivals[i]))
        mark_used(gvn, pending, incoming[i]);
  } else if (!is_decided(gvn, user)) {
    const IrValue **operands = gvn->outcomes[user->index].operands;
    for (uint32_t i = 0; i < user->operand_count; i++)
      mark_used(gvn, pending, (operands ? operands : user->operands)[i]);
  }
}

GvnFate rewrite_fate(const Gvn *gvn, const IrValue *value) {
  const Outcome *outcome = &gvn->outcomes[value->index];
  if (is_redundant(gvn, value))
    return GVN_REDUNDANT;
  if (!outcome->used && value->kind == IR_INSTRUCTION)
    return GVN_UNUSED;
  return outcome->new_phi ? GVN_NEW_PHI : GVN_KEPT;
}

static Slice fresh_name(Gvn *gvn, uint32_t *next) {
  const IrFunction *function = gvn->layout.function;
  for (;;) {
    Text name = {.arena = gvn->arena};
    text_format(&name, "%%phi.%u", ++*next);
    if (!ir_find_value(function, text_contents(&name)) &&
        !ir_find_block(function, text_contents(&name)))
      return text_contents(&name);
  }
}

void rewrite_find_used(Gvn *gvn) {
  const IrFunction *function = gvn->layout.function;
  Worklist pending = {0};
  for (uint32_t i = function->argument_count; i < gvn->values.count; i++)
    if (!is_redundant(gvn, gvn->values.items[i]) && must_stay(gvn->values.items[i]))
      mark_used(gvn, &pending, gvn->values.items[i]);
  while (pending.count)
    mark_operands(gvn, &pending, pending.items[--pending.count]);

  GvnCounts *counts = &gvn->counts;
  uint32_t names = 0;
  counts->instructions = function->values.count - function->argument_count;
  for (uint32_t i = 0; i < function->blocks.count; i++)
    if (!gvn_is_reachable(gvn, function->blocks.items[i]))
      counts->unreachable += function->blocks.items[i]->instructions.count - 1;
  for (uint32_t i = 0; i < gvn->values.count; i++) {
    GvnFate fate = rewrite_fate(gvn, gvn->values.items[i]);
    counts->redundant += fate == GVN_REDUNDANT;
    counts->unused += fate == GVN_UNUSED;
    counts->new_phis += fate == GVN_NEW_PHI;
    if (fate == GVN_NEW_PHI)
      gvn->outcomes[gvn->values.items[i]->index].new_phi->name = fresh_name(gvn, &names);
  }
}

/* A branch whose condition is known has one edge left. */
static uint32_t remaining_edges(const Gvn *gvn, const Arrival *arrival) {
  if (!solver_is_reachable(gvn, arrival))
    return 0;
  return is_decided(gvn, ir_terminator(arrival->from)) ? 1 : arrival->edge_count;
}

static bool loses_edges(const Gvn *gvn, const IrBlock *block) {
  const BlockLayout *place = &gvn->layout.blocks[block->index];
  uint32_t count = 0;
  for (uint32_t i = 0; i < place->arrival_count; i++)
    count += remaining_edges(gvn, &place->arrivals[i]);
  return count != block->predecessors.count;
}

static Slice phi_text(const Gvn *gvn, NewPhi phi, const IrType *type) {
  const BlockLayout *place = &gvn->layout.blocks[phi.block->index];
  Text text = {.arena = gvn->arena};
  const char *separator = " [ ";
  text_string(&text, "  ");
  text_slice(&text, phi.name);
  text_string(&text, " = phi ");
  text_slice(&text, type->name);
  for (uint32_t i = 0; i < place->arrival_count; i++) {
    for (uint32_t left = remaining_edges(gvn, &place->arrivals[i]); left; left--) {
      text_string(&text, separator);
      text_slice(&text, phi.incoming[i]->name);
      text_string(&text, ", ");
      text_slice(&text, place->arrivals[i].from->name);
      text_string(&text, " ]");
      separator = ", [ ";
    }
  }
  return text_contents(&text);
}

static Slice jump_text(const Gvn *gvn, const IrBlock *block) {
  const Arrival **departures = gvn->layout.blocks[block->index].departures;
  uint32_t taken = 0;
  while (!solver_is_reachable(gvn, departures[taken]))
    taken++;
  Text text = {.arena = gvn->arena};
  text_string(&text, "  br label ");
  text_slice(&text, block->successors.items[taken]->name);
  return text_contents(&text);
}

static void rewrite_instruction(const Gvn *gvn, IrEdits *edits, const IrValue *value,
                                bool has_fewer_edges) {
  const Outcome *outcome = &gvn->outcomes[value->index];
  GvnFate fate = rewrite_fate(gvn, value);
  if (fate == GVN_NEW_PHI) {
    NewPhi phi = *outcome->new_phi;
    ir_insert_before(edits, phi.block->instructions.items[0], phi_text(gvn, phi, value->type));
    ir_replace_uses(edits, value, phi.name);
  } else if (outcome->replacement) {
    ir_replace_uses(edits, value, outcome->replacement->name);
  }
  if (fate != GVN_KEPT) {
    ir_delete(edits, value);
  } else if (is_decided(gvn, value)) {
    ir_rewrite(edits, value, jump_text(gvn, value->block));
  } else if (value->opcode == IR_PHI && has_fewer_edges) {
    NewPhi phi = {value->block, gvn->layout.values[value->index].incoming, value->name};
    ir_rewrite(edits, value, phi_text(gvn, phi, value->type));
  } else {
    if (layout_has_result(value))
      promises_apply(edits, value, outcome->promises);
    for (uint32_t i = 0; outcome->operands && i < value->operand_count; i++)
      if (outcome->operands[i] != value->operands[i])
        ir_replace_operand(edits, value, value->operands[i], outcome->operands[i]->name);
  }
}

/* Its label stays, since a constant may hold its address. */
static void empty_block(IrEdits *edits, const IrBlock *block) {
  for (uint32_t i = 0; i + 1 < block->instructions.count; i++)
    ir_delete(edits, block->instructions.items[i]);
  const IrValue *terminator = ir_terminator(block);
  if (terminator->opcode == IR_UNREACHABLE)
    return;
  ir_insert_before(edits, terminator, slice_of("  unreachable"));
  ir_delete(edits, terminator);
}

void gvn_rewrite(const Gvn *gvn, IrEdits *edits) {
  IrBlocks blocks = gvn->layout.function->blocks;
  for (uint32_t i = 0; i < blocks.count; i++) {
    const IrBlock *block = blocks.items[i];
    if (!gvn_is_reachable(gvn, block)) {
      empty_block(edits, block);
      continue;
    }
    bool has_fewer_edges = loses_edges(gvn, block);
    for (uint32_t k = 0; k < block->instructions.count; k++)
      rewrite_instruction(gvn, edits, block->instructions.items[k], has_fewer_edges);
  }
}
