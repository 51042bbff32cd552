#include "generator.h"
#include "expr/signed.h"

#include "numbers.h"

enum { LARGEST_OPERAND = 24 };

uint32_t any_width(World *world) {
  return world->widths[world_one_in(world, 2) ? MAIN : world_below(world, WIDTH_COUNT)];
}

Comparison any_comparison(World *world) {
  static const Comparison all[] = {CMP_EQ,  CMP_NE,  CMP_ULT, CMP_ULE, CMP_UGT,
                                   CMP_UGE, CMP_SLT, CMP_SLE, CMP_SGT, CMP_SGE};
  return all[world_below(world, COUNT_OF(all))];
}

Flags any_flags(World *world) {
  return world_one_in(world, 3) ? 0 : world_below(world, FLAGS_BOTH + 1);
}

const Expr *any_constant(World *world, uint32_t width) {
  static const int64_t usual[] = {0, 1, 1, -1, -1, 2, 2, -2, 3, 4, 6};
  if (world_one_in(world, 3))
    return expr_constant(&world->ctx, test_random_int(world->arena, width, &world->random));
  return expr_integer(&world->ctx, width, usual[world_below(world, COUNT_OF(usual))]);
}

static const Expr *candidate(World *world) {
  uint32_t count = world->pool.count;
  if (world->varying && world_one_in(world, 10))
    return world->varying;
  if (!count || world_one_in(world, 3))
    return world->symbols[world_below(world, world->symbol_count)];
  return world->pool
      .items[count - 1 - world_below(world, count > 3 && world_one_in(world, 2) ? 3 : count)];
}

const Expr *any_invariant(World *world, uint32_t width, const Loop *loop) {
  for (int attempts = world_one_in(world, 4) ? 0 : 6; attempts > 0; attempts--) {
    const Expr *e = candidate(world);
    if (!e->type.pointer && e->type.width == width && (!loop || expr_precedes(e, loop)))
      return e;
  }
  return any_constant(world, width);
}

const Expr *any_integer(World *world, uint32_t width) {
  return any_invariant(world, width, NULL);
}

/* Code promises a flag by making poison undefined behaviour, so the operands are no poison either.
 */
static const Expr *unfolded(World *world, Draft *draft) {
  const Expr *e = expr_intern(&world->ctx, draft);
  if (!draft->flags || draft->kind == EXPR_REC)
    return e;
  const Cell *values = world_values(world, e);
  bool *broken = ARENA_ARRAY(world->arena, bool, world->points.count);
  FOR_POINTS (world, i)
    broken[i] = !cell_has_value(values[i]) && values[i].outcome != OUTCOME_MISSING;
  if (!world_exclude(world, broken))
    draft->flags = 0;
  return expr_intern(&world->ctx, draft);
}

Made make(World *world, Draft draft) {
  const Expr *plain = unfolded(world, &draft);
  return (Made){plain, expr_rebuild(&world->ctx, plain, plain->operands, draft.flags)};
}

Made make_binary(World *world, Kind kind, const Expr *a, const Expr *b, Flags flags) {
  const Expr *operands[] = {a, b};
  return make(world, (Draft){kind, a->type, flags, .count = 2, .operands = operands});
}

Made make_cast(World *world, const Expr *a, uint32_t width, Sign sign) {
  Kind kind = width < a->type.width ? EXPR_TRUNC : sign == SIGNED ? EXPR_SEXT : EXPR_ZEXT;
  if (width == a->type.width)
    return (Made){a, a};
  return make(world, (Draft){kind, integer_type(width), .count = 1, .operands = &a});
}

/* A flag of a sum or product strikes out executions, so one of a use is the commoner. */
static Made make_list(World *world, Kind kind) {
  const Expr *first = candidate(world);
  const Expr *operands[] = {first, NULL, NULL, NULL};
  Draft draft = {kind, first->type, .count = 2, .operands = operands};
  if (first->type.pointer && kind != EXPR_ADD)
    operands[0] = expr_address(&world->ctx, first);
  draft.type = operands[0]->type;
  draft.count += kind != EXPR_UDIV && kind != EXPR_POW && world_one_in(world, 4)
                     ? 1 + world_below(world, 2)
                     : 0;
  for (uint32_t i = 1; i < draft.count; i++)
    operands[i] = (world_one_in(world, 4) ? any_constant : any_integer)(world, first->type.width);
  if (!draft.type.pointer && world_one_in(world, 8)) {
    operands[0] = operands[1];
    operands[1] = expr_address(&world->ctx, first);
  }
  if ((kind == EXPR_ADD || kind == EXPR_MUL) && world_one_in(world, 3))
    draft.flags = any_flags(world);
  return make(world, draft);
}

static Made make_recurrence(World *world, uint32_t width, const Loop *loop) {
  const Expr *operands[4];
  Draft draft = {EXPR_REC, integer_type(width), .loop = loop, .count = 2, .operands = operands};
  if (world_one_in(world, 12))
    draft.kind = EXPR_GEOMETRIC;
  else if (world_one_in(world, 8))
    draft.count += 1 + world_one_in(world, 4);
  for (uint32_t i = 0; i < draft.count; i++)
    operands[i] = world_one_in(world, i ? 2 : 4) ? any_constant(world, width)
                                                 : any_invariant(world, width, loop);
  if (world_one_in(world, 6)) /* as after an increment */
    operands[0] = expr_add(&world->ctx, operands[0], operands[1], 0);
  const Expr *start = candidate(world);
  if (draft.kind == EXPR_REC && start->type.pointer && start->type.width == width &&
      expr_precedes(start, loop))
    draft.type = (operands[0] = start)->type;
  if (draft.kind == EXPR_REC)
    draft.flags = world_one_in(world, 8) ? FLAG_NW : any_flags(world);
  return make(world, draft);
}

const Expr *any_recurrence(World *world, uint32_t width, const Loop *loop) {
  return expr_address(&world->ctx, make_recurrence(world, width, loop).folded);
}

static Made make_compare(World *world) {
  const Expr *first = expr_address(&world->ctx, candidate(world));
  const Expr *operands[] = {first, any_integer(world, first->type.width)};
  return make(world, (Draft){EXPR_COMPARE, integer_type(1), .comparison = any_comparison(world),
                             .count = 2, .operands = operands});
}

const Expr *any_compare(World *world) {
  return make_compare(world).folded;
}

static Made make_join(World *world, uint32_t depth, const Expr *(*leaf)(World *world)) {
  static const Kind kinds[] = {EXPR_ALL, EXPR_ANY, EXPR_ALL_SEQ, EXPR_ANY_SEQ};
  Kind kind = kinds[world_below(world, COUNT_OF(kinds))];
  const Expr *first = any_condition(world, depth - 1, leaf);
  return make_binary(world, kind, first, any_condition(world, depth - 1, leaf), 0);
}

const Expr *any_condition(World *world, uint32_t depth, const Expr *(*leaf)(World *world)) {
  return !depth || world_one_in(world, 2) ? leaf(world) : make_join(world, depth, leaf).folded;
}

static Made make_select(World *world) {
  const Expr *condition = any_condition(world, world_one_in(world, 4), any_compare);
  uint32_t width = any_width(world);
  const Expr *operands[] = {condition, any_integer(world, width), any_integer(world, width)};
  uint32_t side = world_below(world, 2);
  if (condition->kind == EXPR_COMPARE && world_one_in(world, 3)) {
    operands[1] = condition->operands[side];
    operands[2] = condition->operands[!side];
  } else if (world_one_in(world, 4)) {
    const Expr *again = world_one_in(world, 2) ? condition : condition_not(&world->ctx, condition);
    operands[1 + side] = expr_select(&world->ctx, again, any_integer(world, width), operands[1]);
  }
  /* A node's condition is always one comparison. */
  const Expr *sides[] = {condition, condition_constant(&world->ctx, false)};
  Draft test = {EXPR_COMPARE, condition->type, .comparison = CMP_NE, .count = 2, .operands = sides};
  Draft draft = {EXPR_SELECT, operands[1]->type, .count = 3, .operands = operands};
  operands[0] = expr_intern(&world->ctx, &test);
  return (Made){expr_intern(&world->ctx, &draft),
                expr_select(&world->ctx, condition, operands[1], operands[2])};
}

static Made make_function(World *world) {
  static const Kind kinds[] = {EXPR_CTPOP, EXPR_CTLZ, EXPR_CTTZ, EXPR_ISQRT};
  const Expr *a = any_integer(world, any_width(world));
  return make(world, (Draft){kinds[world_below(world, COUNT_OF(kinds))], a->type, .count = 1,
                             .operands = &a});
}

static Made make_resize(World *world) {
  const Expr *a = expr_address(&world->ctx, candidate(world));
  return make_cast(world, a, world->widths[world_below(world, WIDTH_COUNT)], world_below(world, 2));
}

/* Shapes that rules look for, and that chance seldom gives. */
static Made make_geometric_idiom(World *world, const Expr *ratio) {
  Context *ctx = &world->ctx;
  const Loop *loop = world->loops[OUTER];
  uint32_t width = ratio->type.width;
  if (world->points.count == world->executions.count)
    return make_binary(world, EXPR_POW, any_integer(world, width), ratio, 0);
  if (world_one_in(world, 3))
    return make_binary(world, EXPR_POW, ratio, any_recurrence(world, width, loop), 0);
  const Expr *a = expr_geometric(ctx, any_invariant(world, width, loop), ratio, loop);
  const Expr *b = expr_geometric(ctx, any_invariant(world, width, loop), ratio, loop);
  return make_binary(world, world_one_in(world, 2) ? EXPR_ADD : EXPR_MUL, a, b, 0);
}

static Made make_idiom(World *world) {
  Context *ctx = &world->ctx;
  uint32_t width = any_width(world);
  const Expr *x = any_integer(world, width);
  const Expr *y = any_integer(world, width);
  const Expr *c = any_constant(world, width);
  const Expr *wide = any_integer(world, world->widths[WIDE]);
  const Expr *low = expr_resize(ctx, wide, width, UNSIGNED);
  switch (world_below(world, 13)) {
  case 11: return make_binary(world, EXPR_SMAX, expr_like(ctx, x, 0), expr_sdiv(ctx, x, c), 0);
  case 12: return make_geometric_idiom(world, c);
  case 0: return make_binary(world, EXPR_ADD, x, expr_negate(ctx, expr_urem(ctx, x, y)), 0);
  case 1: return make_cast(world, expr_urem(ctx, x, y), world->widths[WIDE], UNSIGNED);
  case 2:
    return make_binary(world, EXPR_UDIV, expr_sub(ctx, expr_max(ctx, c, x, SIGNED), c, 0), x, 0);
  case 3:
    return make_binary(world, EXPR_UDIV, make_binary(world, EXPR_MUL, x, y, FLAG_NUW).folded,
                       world_one_in(world, 2) ? y : c, 0);
  case 4: return make_cast(world, expr_mul(ctx, c, low, 0), world->widths[WIDE], UNSIGNED);
  case 5: return make_binary(world, EXPR_ADD, low, expr_mul(ctx, c, low, 0), 0);
  case 6: return make_binary(world, EXPR_UMIN_SEQ, x, expr_min(ctx, x, y, UNSIGNED), 0);
  case 7:
    x = expr_mul(ctx, c, x, 0);
    return make_binary(world, EXPR_MUL, any_constant(world, width), expr_udiv(ctx, x, c), 0);
  case 8:
  case 9:
    /* Its range is narrow, but it has no flag. */
    x = expr_udiv(ctx, x, expr_integer(ctx, width, 4));
    x = expr_add(ctx, c, world_one_in(world, 2) ? expr_negate(ctx, x) : x, 0);
    x = expr_resize(ctx, x, world->widths[WIDE], UNSIGNED);
    return make_binary(world, world_one_in(world, 2) ? EXPR_ADD : EXPR_MUL,
                       any_constant(world, x->type.width), x, 0);
  default:
    x = make_binary(world, EXPR_MUL, c, x, FLAG_NUW).folded;
    x = make_binary(world, EXPR_ADD, x, any_constant(world, width), FLAG_NUW).folded;
    return make_binary(world, EXPR_UDIV, x, c, 0);
  }
}

static Made make_operation(World *world) {
  static const Kind lists[] = {EXPR_ADD,  EXPR_ADD,  EXPR_ADD,      EXPR_ADD,      EXPR_ADD,
                               EXPR_ADD,  EXPR_MUL,  EXPR_MUL,      EXPR_MUL,      EXPR_MUL,
                               EXPR_UDIV, EXPR_UDIV, EXPR_UDIV,     EXPR_UMAX,     EXPR_SMAX,
                               EXPR_UMIN, EXPR_SMIN, EXPR_UMIN_SEQ, EXPR_UMIN_SEQ, EXPR_POW};
  bool looping = world->points.count > world->executions.count;
  uint32_t choice = world_below(world, 40);
  if (choice < COUNT_OF(lists))
    return make_list(world, lists[choice]);
  if (choice < 26 && looping)
    return make_recurrence(world, any_width(world), world->loops[world_one_in(world, 4)]);
  if (choice < 34)
    return make_resize(world);
  switch (choice) {
  case 34: return make_select(world);
  case 35: return world_one_in(world, 2) ? make_function(world) : make_compare(world);
  case 36: return make_join(world, 2, any_compare);
  default: return make_idiom(world);
  }
}

Made make_any(World *world) {
  Made made = make_operation(world);
  const Expr *kept = made.folded;
  if (world_one_in(world, 4) && kept->kind != EXPR_REC)
    kept = expr_with_use_flags(&world->ctx, kept, any_flags(world));
  if (kept->size <= LARGEST_OPERAND && !expr_is_constant(kept) && !kind_is_condition(kept->kind))
    VECTOR_PUSH(world->arena, &world->pool, kept);
  return made;
}

void fill_pool(World *world, uint32_t count) {
  for (uint32_t i = 0; i < count; i++)
    make_any(world);
}

/* Makes the condition true on entry to %L, or whenever its backedge is taken. */
static bool promise(World *world, const Expr *condition, bool on_entry) {
  const Cell *values = world_values(world, condition);
  bool *broken = ARENA_ARRAY(world->arena, bool, world->points.count);
  FOR_POINTS (world, i) {
    const Sample *point = world->points.items[i];
    int now = point->iteration[OUTER];
    broken[i] = now != NOT_ENTERED && (on_entry || now < point->execution->backedges[OUTER]) &&
                !cell_is_true(values[i]);
  }
  return world_exclude(world, broken);
}

void maybe_guard_loop(World *world) {
  Context *ctx = &world->ctx;
  LoopFacts *facts = &world->facts;
  const Loop *loop = world->loops[OUTER];
  uint32_t width = world->widths[MAIN];
  const Expr *bound = any_invariant(world, width, loop);
  if (world_one_in(world, 3)) {
    const Expr *other = any_invariant(world, width, loop);
    const Expr *guard = condition_compare(ctx, any_comparison(world), other, bound);
    if (promise(world, guard, true))
      facts->on_backedge = facts->on_entry = guards_with(ctx, world->arena, NULL, guard, NULL);
  }
  if (world_one_in(world, 2)) {
    const Expr *counter = any_recurrence(world, width, loop);
    const Expr *tested = world_one_in(world, 2) ? counter : expr_shift(ctx, counter, loop, true);
    const Expr *guard = condition_compare(ctx, any_comparison(world), tested, bound);
    if (promise(world, guard, false))
      facts->on_backedge = guards_with(ctx, world->arena, facts->on_entry, guard, NULL);
    VECTOR_PUSH(world->arena, &world->pool, counter->canonical);
  }
}
