/* The tables of values. A node is evaluated once at each point, with symbols standing in for its
 * operands, whose values come from their own tables. */
#include "world.h"

typedef struct Reader {
  Evaluator evaluator;
  World *world;
  const Sample *point;
  uint32_t index;  /* of the point */
  bool whole_loop; /* a wrap predicate speaks of all iterations */
} Reader;

static Cell symbol_value(const World *world, const Sample *point, const Expr *symbol) {
  for (uint32_t i = 0; i < world->symbol_count; i++)
    if (world->symbols[i] == symbol)
      return point->execution->symbols[i];
  return point->varying;
}

static Outcome read_symbol(Evaluator *evaluator, const Expr *symbol, Int *value) {
  const Reader *reader = (Reader *)evaluator;
  const Cell *table = symbol->symbol->origin;
  Cell cell = table ? table[reader->index] : symbol_value(reader->world, reader->point, symbol);
  *value = cell.value;
  return cell.outcome == OUTCOME_VIOLATION ? OUTCOME_POISON : cell.outcome;
}

static int loop_index(const World *world, const Loop *loop) {
  return loop == world->loops[OUTER] ? OUTER : INNER;
}

static bool read_iteration(Evaluator *evaluator, const Loop *loop, Int *number) {
  const Reader *reader = (Reader *)evaluator;
  int index = loop_index(reader->world, loop);
  int now = reader->point->iteration[index];
  int read = reader->whole_loop ? reader->point->execution->backedges[index] : now;
  *number = int_from(evaluator->arena, INT_WORD_BITS, (uint64_t)read);
  return now != NOT_ENTERED;
}

static Reader reader_of(World *world, bool checks_flags) {
  return (Reader){{world->arena, read_symbol, read_iteration, .checks_flags = checks_flags},
                  .world = world};
}

Cell world_value_at(World *world, const Expr *e, const Sample *point) {
  Reader reader = reader_of(world, false);
  reader.point = point;
  Evaluation result = expr_evaluate(&reader.evaluator, e);
  return (Cell){result.outcome, result.value};
}

static const Expr *stand_in(World *world, const Expr *operand) {
  Symbol *symbol = ARENA_NEW(world->arena, Symbol);
  Expr *e = ARENA_NEW(world->arena, Expr);
  symbol->origin = world_values(world, operand);
  *e = (Expr){.kind = EXPR_SYMBOL, .type = operand->type, .symbol = symbol};
  return e;
}

static Expr *with_stand_ins(World *world, const Expr *e) {
  Expr *copy = arena_copy(world->arena, e, sizeof(Expr) + e->count * sizeof(Expr *));
  copy->size = 1;
  for (uint32_t i = 0; i < e->count; i++)
    copy->operands[i] = e->kind == EXPR_NO_WRAP ? with_stand_ins(world, e->operands[i])
                                                : stand_in(world, e->operands[i]);
  return copy;
}

/* The flags of the node come before those of its use, which would hide them. */
static Cell value_of_node(Reader *reader, Expr *node) {
  Evaluation result = expr_evaluate(&reader->evaluator, node);
  if (result.outcome != OUTCOME_VIOLATION)
    return (Cell){result.outcome, result.value};
  if (node->kind == EXPR_REC)
    return (Cell){.outcome = OUTCOME_POISON};
  uint8_t use_flags = node->use_flags;
  node->use_flags = 0;
  result = expr_evaluate(&reader->evaluator, node);
  node->use_flags = use_flags;
  return (Cell){.outcome = result.outcome == OUTCOME_VALUE ? OUTCOME_POISON : OUTCOME_VIOLATION};
}

/* A recurrence's flag speaks of every iteration so far. */
static void spread_poison(World *world, const Expr *rec, Cell *table) {
  Map poisoned = {0};
  FOR_POINTS (world, i) {
    const Sample *point = world->points.items[i];
    const Sample *previous = point->previous[loop_index(world, rec->loop)];
    if (previous && map_get(&poisoned, previous))
      table[i].outcome = OUTCOME_POISON;
    if (table[i].outcome == OUTCOME_POISON)
      map_put(world->arena, &poisoned, point, point);
  }
}

/* Outside a loop, nothing is computed that speaks of it, even in an operand that is skipped. */
static bool is_in_scope(const World *world, const Expr *e, uint32_t index) {
  for (int i = OUTER; i < LOOP_COUNT; i++)
    if (!expr_precedes(e, world->loops[i]) &&
        world->points.items[index]->iteration[i] == NOT_ENTERED)
      return false;
  return true;
}

const Cell *world_values(World *world, const Expr *e) {
  const Cell *known = map_get(&world->tables, e);
  if (known)
    return known;
  Cell *table = arena_allocate(world->arena, world->points.count * sizeof(Cell));
  Expr *node = e->count ? with_stand_ins(world, e) : (Expr *)e;
  Reader reader = reader_of(world, true);
  reader.whole_loop = e->kind == EXPR_NO_WRAP;
  FOR_POINTS (world, i) {
    reader.point = world->points.items[reader.index = i];
    table[i] = is_in_scope(world, e, i) ? value_of_node(&reader, node)
                                        : (Cell){.outcome = OUTCOME_MISSING};
  }
  if (e->kind == EXPR_REC && e->count > 2 && (e->flags | e->use_flags))
    spread_poison(world, e, table);
  map_put(world->arena, &world->tables, e, table);
  return table;
}
