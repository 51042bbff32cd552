/* The numbers that `opt` gives to metadata and to attribute groups when it prints one instruction.
 *
 * It numbers what the module's own lists reach, and then what the function reaches, each in a
 * preorder. Only the order within tuples and locations shows in an instruction's attachments, and
 * there it is the order of the text. */
#include "ir/internal.h"

typedef struct NodeState {
  uint32_t slot;
  uint32_t round;                 /* in which it got the slot */
  uint32_t first_child, children; /* in `children`; the first is 0 until its text is scanned */
} NodeState;

enum { MODULE_ROUND = UINT32_MAX };

struct Numbering {
  NodeState *nodes;
  Numbers children, roots, pending;
  uint32_t module_slots, next_slot, round;
  const IrFunction *metadata_of;

  Map module_groups; /* a fingerprint to its slot */
  const IrFunction *groups_of;
  Numbers call_slots; /* by the index of a value */
};

static bool has_slot(const Numbering *numbering, uint32_t index) {
  return numbering->nodes[index].round >= numbering->round;
}

/* Turns the ids from `first` on into indexes, and drops those that never need a visit. */
static void resolve_ids(const IrModule *module, const Numbering *numbering, Numbers *ids,
                        uint32_t first) {
  uint32_t kept = first;
  for (uint32_t i = first; i < ids->count; i++) {
    uint32_t index = ir_metadata_index(module->tables, ids->items[i]);
    if (index != NO_NODE) {
      ids->items[kept] = index;
      kept += numbering->nodes[index].round != MODULE_ROUND;
    }
  }
  ids->count = kept;
}

static void scan_children(IrModule *module, Numbering *numbering, uint32_t index) {
  const MetadataNode *node = &module->tables->metadata.items[index];
  Numbers *children = &numbering->children;
  uint32_t first = children->count;
  ir_list_metadata_ids(module, ir_text_between(module, node->start, node->end), &module->arena,
                       children);
  resolve_ids(module, numbering, children, first);
  numbering->nodes[index].first_child = first;
  numbering->nodes[index].children = children->count - first;
}

static void number_from(IrModule *module, Numbering *numbering, uint32_t root) {
  Numbers *pending = &numbering->pending;
  pending->count = 0;
  VECTOR_PUSH(&module->arena, pending, root);
  while (pending->count) {
    uint32_t index = pending->items[--pending->count];
    NodeState *node = &numbering->nodes[index];
    if (has_slot(numbering, index))
      continue;
    host_poll(module->arena.host);
    if (!node->first_child)
      scan_children(module, numbering, index);
    node->round = numbering->round;
    node->slot = numbering->next_slot++;
    for (uint32_t i = node->children; i--;) {
      uint32_t child = numbering->children.items[node->first_child + i];
      if (!has_slot(numbering, child))
        VECTOR_PUSH(&module->arena, pending, child);
    }
  }
}

static void number_from_each(IrModule *module, Numbering *numbering, const Numbers *ids) {
  for (uint32_t i = 0; i < ids->count; i++) {
    uint32_t root = ir_metadata_index(module->tables, ids->items[i]);
    if (root != NO_NODE && !has_slot(numbering, root))
      number_from(module, numbering, root);
  }
}

static uint32_t group_slot(Arena *arena, Map *groups, uint64_t fingerprint, uint32_t first_slot) {
  const uint32_t *known = map_get_word(groups, fingerprint);
  if (known)
    return *known;
  uint32_t slot = first_slot + groups->count;
  map_put_word(arena, groups, fingerprint, arena_copy(arena, &slot, sizeof slot));
  return slot;
}

static Numbering *numbering_of(IrModule *module) {
  IrTables *tables = module->tables;
  if (tables->numbering)
    return tables->numbering;
  Numbering *numbering = ARENA_NEW(&module->arena, Numbering);
  numbering->nodes = ARENA_ARRAY(&module->arena, NodeState, tables->metadata.count);
  VECTOR_PUSH(&module->arena, &numbering->children, 0);
  numbering->round = MODULE_ROUND;
  number_from_each(module, numbering, &tables->variable_metadata);
  number_from_each(module, numbering, &tables->named_metadata);
  numbering->module_slots = numbering->next_slot;
  numbering->round = 0;
  for (uint32_t i = 0; i < module->globals.count; i++) {
    const IrFunction *function = module->globals.items[i]->global->function;
    if (function && function->behaviour.fingerprint)
      group_slot(&module->arena, &numbering->module_groups, function->behaviour.fingerprint, 0);
  }
  return tables->numbering = numbering;
}

static void list_roots(const IrFunction *function, Numbers *roots) {
  IrModule *module = function->module;
  roots->count = 0;
  for (uint32_t i = 0; i < function->cache->mention_count; i++) {
    Mention mention = function->cache->mentions[i];
    if (mention.end)
      ir_list_metadata_ids(module, ir_text_between(module, mention.id_or_start, mention.end),
                           &module->arena, roots);
    else
      VECTOR_PUSH(&module->arena, roots, mention.id_or_start);
  }
}

uint32_t ir_metadata_slot(const IrFunction *function, uint32_t node) {
  IrModule *module = function->module;
  Numbering *numbering = numbering_of(module);
  if (numbering->metadata_of != function) {
    numbering->metadata_of = NULL;
    numbering->round++;
    numbering->next_slot = numbering->module_slots;
    list_roots(function, &numbering->roots);
    number_from_each(module, numbering, &numbering->roots);
    numbering->metadata_of = function;
  }
  return numbering->nodes[node].slot;
}

static void number_calls(const IrFunction *function, Numbering *numbering) {
  IrModule *module = function->module;
  ArenaMark mark = arena_mark(&module->scratch);
  Map own_groups = {0};
  numbering->call_slots.count = 0;
  for (uint32_t i = 0; i < function->values.count; i++) {
    const IrValue *value = function->values.items[i];
    uint64_t fingerprint = ir_is_call(value) ? value->call->behaviour.fingerprint : 0;
    uint32_t slot = 0;
    if (fingerprint) {
      const uint32_t *shared = map_get_word(&numbering->module_groups, fingerprint);
      slot = shared ? *shared
                    : group_slot(&module->scratch, &own_groups, fingerprint,
                                 numbering->module_groups.count);
    }
    VECTOR_PUSH(&module->arena, &numbering->call_slots, slot);
  }
  arena_release(&module->scratch, mark);
}

uint32_t ir_attribute_slot(const IrFunction *function, const IrValue *call) {
  Numbering *numbering = numbering_of(function->module);
  if (numbering->groups_of != function) {
    numbering->groups_of = NULL;
    number_calls(function, numbering);
    numbering->groups_of = function;
  }
  return numbering->call_slots.items[call->index];
}
