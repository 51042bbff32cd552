/* Dominators and loops of random graphs, against their definitions. */
#include "support/modules.h"

enum { MOST_BLOCKS = 12 };
typedef uint32_t BlockSet;

static BlockSet set_of(const IrBlock *block) {
  return 1U << block->index;
}

static BlockSet set_of_all(IrBlocks blocks) {
  BlockSet set = 0;
  for (uint32_t i = 0; i < blocks.count; i++) {
    CHECK(!(set & set_of(blocks.items[i])));
    set |= set_of(blocks.items[i]);
  }
  return set;
}

static IrModule *random_graph(Arena *arena, uint64_t *state) {
  unsigned count = 2 + test_random(state) % (MOST_BLOCKS - 1);
  Text text = {.arena = arena};
  text_string(&text, "define void @f(i8 %x) {\n");
  for (unsigned i = 0; i < count; i++) {
    text_format(&text, "b%u: switch i8 %%x, label %%b%u [", i,
                i + 1 < count && test_random(state) % 4
                    ? i + 1
                    : 1 + (unsigned)(test_random(state) % (count - 1)));
    for (unsigned edges = test_random(state) % 5 / 2; edges; edges--)
      text_format(&text, " i8 %u, label %%b%u", edges,
                  1 + (unsigned)(test_random(state) % (count - 1)));
    text_string(&text, " ]\n");
  }
  text_string(&text, "}");
  return test_module(arena, test_string(&text));
}

/* What paths reach that stay inside `allowed`, with or without backedges. */
static BlockSet reached(const IrBlock *from, BlockSet allowed, BlockSet seen, bool backedges) {
  for (uint32_t i = 0; i < from->successors.count; i++) {
    const IrBlock *to = from->successors.items[i];
    if (set_of(to) & allowed & ~seen && (backedges || !ir_dominates(to, from)))
      seen = reached(to, allowed, seen | set_of(to), backedges);
  }
  return seen;
}

static void check_dominators(const IrFunction *function) {
  const IrBlock *entry = function->blocks.items[0];
  BlockSet reachable = reached(entry, ~0U, 1, true);
  CHECK(set_of_all(function->reverse_postorder) == reachable);
  for (uint32_t i = 0; i < function->blocks.count; i++) {
    const IrBlock *a = function->blocks.items[i];
    BlockSet dominated = i ? reachable & ~reached(entry, ~set_of(a), 1, true) : reachable;
    for (uint32_t j = 0; j < function->blocks.count; j++) {
      const IrBlock *b = function->blocks.items[j];
      CHECK(ir_dominates(a, b) == (dominated >> j & 1));
      CHECK(a == b || ir_dominates(a, b) == (b->dominator && ir_dominates(a, b->dominator)));
    }
  }
}

static bool has_irreducible_cycle(IrBlocks blocks) {
  for (uint32_t i = 0; i < blocks.count; i++)
    if (reached(blocks.items[i], set_of_all(blocks), 0, false) & set_of(blocks.items[i]))
      return true;
  return false;
}

static void check_loop(const IrLoop *loop, BlockSet latches) {
  const IrBlock *header = loop->header;
  BlockSet body = set_of(header);
  BlockSet exiting = 0;
  for (uint32_t i = 0; i < header->function->blocks.count; i++) {
    const IrBlock *block = header->function->blocks.items[i];
    if (ir_dominates(header, block) &&
        reached(block, ~set_of(header), set_of(block), true) & latches)
      body |= set_of(block);
    CHECK(ir_loop_contains_block(loop, block) == (body >> i & 1));
  }
  for (uint32_t i = 0; i < loop->blocks.count; i++)
    for (uint32_t j = 0; j < loop->blocks.items[i]->successors.count; j++)
      if (!(body & set_of(loop->blocks.items[i]->successors.items[j])))
        exiting |= set_of(loop->blocks.items[i]);
  CHECK(loop->blocks.items[0] == header && set_of_all(loop->blocks) == body);
  CHECK(set_of_all(loop->latches) == latches && set_of_all(loop->exiting) == exiting);
  CHECK(loop->irreducible == has_irreducible_cycle(loop->blocks));
  CHECK(header->function->loops.items[loop->index] == loop);
  CHECK(!loop->parent ||
        (loop->parent->index > loop->index && ir_loop_contains(loop->parent, loop)));
}

static void check_loops(const IrFunction *function) {
  for (uint32_t i = 0; i < function->blocks.count; i++) {
    const IrBlock *block = function->blocks.items[i];
    BlockSet latches = 0;
    for (uint32_t j = 0; j < block->predecessors.count; j++)
      if (ir_dominates(block, block->predecessors.items[j]))
        latches |= set_of(block->predecessors.items[j]);
    CHECK((latches != 0) == (block->loop && block->loop->header == block));
    if (latches)
      check_loop(block->loop, latches);
  }
  CHECK(function->irreducible == has_irreducible_cycle(function->reverse_postorder));
}

static void random_graphs(Arena *arena) {
  uint64_t state = 1;
  for (int i = 0; i < 10000; i++) {
    ArenaMark mark = arena_mark(arena);
    IrModule *module = random_graph(arena, &state);
    check_dominators(module->functions.items[0]);
    check_loops(module->functions.items[0]);
    ir_close(module);
    arena_release(arena, mark);
  }
}

static void order_of_loops(Arena *arena) {
  IrModule *module = test_module(arena, "define void @f(i1 %c) { br label %a\n"
                                        "a: br label %a1\n"
                                        "a1: br i1 %c, label %a1, label %a2\n"
                                        "a2: br i1 %c, label %a2, label %end\n"
                                        "end: br i1 %c, label %a, label %b\n"
                                        "b: br label %b }");
  static const char *const ORDER[] = {"b", "a1", "a2", "a"};
  for (size_t i = 0; i < COUNT_OF(ORDER); i++)
    CHECK(module->functions.items[0]->loops.items[i]->header == test_block(module, ORDER[i]));
  CHECK(test_block(module, "b")->loop->predecessor == test_block(module, "end"));
  CHECK(ir_edge_dominates(test_block(module, "a1"), test_block(module, "a2"),
                          test_block(module, "b")));
  CHECK(!ir_edge_dominates(test_block(module, "end"), test_block(module, "a"),
                           test_block(module, "b")));
  ir_close(module);
}

static const char *nest(Arena *arena, unsigned depth) {
  Text text = {.arena = arena};
  text_string(&text, "define void @f(i1 %c) { br label %h1\n");
  for (unsigned i = 1; i <= depth; i++)
    text_format(&text, "h%u: br label %%%c%u\nl%u: br i1 %%c, label %%h%u, label %%l%u\n", i,
                i < depth ? 'h' : 'l', i < depth ? i + 1 : i, i, i, i - 1);
  text_string(&text, "l0: ret void }");
  return test_string(&text);
}

static void deep_nest(Arena *arena) {
  IrModule *module = test_module(arena, nest(arena, IR_LOOP_DEPTH_LIMIT));
  CHECK(module->functions.items[0]->loops.items[0]->depth == IR_LOOP_DEPTH_LIMIT);
  ir_close(module);
  CHECK(!ir_read(module, slice_of("deep"), slice_of(nest(arena, IR_LOOP_DEPTH_LIMIT + 1))));
  CHECK(
      slice_equal(module->error, slice_of("deep:20002:1: loops may be nested at most 10000 deep")));
  ir_close(module);
}

const Spec SPECS[] = {
    {"dominators and loops of random graphs meet their definitions", random_graphs},
    {"loops are listed as opt lists them", order_of_loops},
    {"loops nest up to the limit", deep_nest},
    {0}};
