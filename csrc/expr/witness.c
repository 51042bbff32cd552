#include "expr/expr.h"

enum { HAS_FLAGS_WITH_WITNESS = HAS_USE_FLAGS | HAS_FLAGGED_RECURRENCE };

static const bool OUTCOMES[] = {false, true};

void point_add(Point *point, const Expr *witness) {
  if (!expr_is_constant(witness))
    list_push(point->ctx, &point->unread, witness);
}

static bool is_witness(const Point *point, const Expr *e) {
  while (point && !map_get(&point->witnesses, e))
    point = point->before;
  return point;
}

static bool has_outcome(const Point *point, const Expr *e, bool outcome) {
  while (point && map_get(&point->outcomes, e->canonical) != &OUTCOMES[outcome])
    point = point->before;
  return point;
}

static uint32_t backedges_taken(const Point *point, const Loop *loop) {
  uint32_t most = 0;
  for (; point; point = point->before)
    most = point->loop == loop && point->backedges > most ? point->backedges : most;
  return most;
}

static void note_outcome(Point *point, const Expr *e, bool outcome) {
  map_put(&point->ctx->scratch, &point->outcomes, e->canonical, &OUTCOMES[outcome]);
  point->reopened = true;
}

void point_add_outcome(Point *point, const Expr *e, bool outcome) {
  Context *ctx = point->ctx;
  ExprList pending = {0};
  list_push(ctx, &pending, e);
  while (pending.count) {
    e = pending.items[--pending.count];
    if (has_outcome(point, e, outcome))
      continue;
    note_outcome(point, e, outcome);
    if (outcome ? condition_is_conjunction(e) : condition_is_disjunction(e))
      list_append(ctx, &pending, e->operands, e->count);
    if (e->kind != EXPR_COMPARE)
      continue;
    note_outcome(point, condition_not(ctx, e), !outcome);
    if (comparison_is_equality(e->comparison) && expr_is_zero(e->operands[1]))
      note_outcome(point, e->operands[0], outcome == (e->comparison == CMP_NE));
  }
}

static bool is_lazy(const Expr *e) {
  return kind_is_sequential(e->kind) || kind_is_recurrence(e->kind);
}

/* The operand of a select or a sequence that decides whether a later one is read, and how. */
static const Expr *deciding_operand(const Expr *e, uint32_t index) {
  return e->operands[e->kind == EXPR_SELECT ? 0 : index - 1];
}

static bool deciding_outcome(const Expr *e, uint32_t index) {
  return e->kind == EXPR_SELECT ? index == 1 : e->kind != EXPR_ANY_SEQ;
}

/* Operand k of a recurrence is first read on iteration k, as a phi reads no backedge before it is
 * taken. */
static void add_later_operands(Point *point, const Expr *e) {
  for (uint32_t i = 1; i < e->count; i++) {
    bool read = kind_is_recurrence(e->kind)
                    ? i <= backedges_taken(point, e->loop)
                    : has_outcome(point, deciding_operand(e, i), deciding_outcome(e, i));
    if (read)
      point_add(point, e->operands[i]);
    else if (e->kind != EXPR_SELECT)
      break;
  }
}

static void take_apart(Point *point, const Expr *e) {
  Context *ctx = point->ctx;
  map_put(&ctx->scratch, &point->witnesses, e, e);
  for (uint32_t i = 0; i < (is_lazy(e) ? 1 : e->count); i++)
    point_add(point, e->operands[i]);
  if (e->kind == EXPR_UDIV && !expr_is_constant(e->operands[1]))
    note_outcome(point, e->operands[1], true);
  if (is_lazy(e)) {
    list_push(ctx, &point->lazy, e);
    add_later_operands(point, e);
  }
}

/* Adds all that the witnesses are sure to have read. Most points are never asked, so this waits. */
static void read_witnesses(Point *point) {
  if (point->before)
    read_witnesses(point->before);
  for (const Point *owner = point->reopened ? point : NULL; owner; owner = owner->before)
    for (uint32_t i = 0; i < owner->lazy.count; i++)
      add_later_operands(point, owner->lazy.items[i]);
  while (point->unread.count) {
    const Expr *e = point->unread.items[--point->unread.count];
    if (!is_witness(point, e))
      take_apart(point, e);
  }
  point->reopened = false;
}

static bool is_witnessed(Point *point, const Expr *e) {
  if (point && (point->unread.count || point->reopened || point->before))
    read_witnesses(point);
  return is_witness(point, e);
}

/* A recurrence that is a constant away from one that does not wrap, where that sum always fits. */
static Flags flags_by_offset(Context *ctx, const Expr *base, Range range, const Expr *rec,
                             Sign sign) {
  Arena *arena = &ctx->scratch;
  Int offset;
  return expr_constant_difference(ctx, rec, base, &offset) &&
                 range_always_fits(arena, OPERATION_ADD, range, range_single(arena, offset), sign)
             ? flag_of(sign)
             : 0;
}

/* How far a recurrence travels does not depend on its start or its direction. And ~x mirrors the
 * signed range, so it wraps just where x does. */
static Flags flags_shared(Context *ctx, const Expr *witness, const Expr *rec) {
  if (!expr_is_affine(witness) || witness->loop != rec->loop || !witness->flags ||
      !type_equal(witness->type, rec->type))
    return 0;
  Arena *arena = &ctx->scratch;
  const Expr *step = rec->operands[1];
  Flags flags = FLAG_NW;
  if (expr_same(witness->operands[1], step)) {
    for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
      flags |=
          witness->flags & flags_by_offset(ctx, witness, expr_range(ctx, witness, sign), rec, sign);
    return flags;
  }
  if (!expr_same(witness->operands[1], expr_negate(ctx, step)))
    return 0;
  if (rec->type.pointer || expr_may_be_lowest(ctx, step))
    return flags;
  Range mirrored = range_offset(arena, range_negate(arena, expr_range(ctx, witness, SIGNED)),
                                int_offset(arena, int_from(arena, rec->type.width, 0), -1));
  return flags |
         (witness->flags & flags_by_offset(ctx, expr_not(ctx, witness), mirrored, rec, SIGNED));
}

Flags point_no_wrap(Point *point, const Expr *e) {
  Flags all = e->flags | e->use_flags;
  Flags sure = e->kind == EXPR_REC ? e->flags & e->canonical->notes.established : e->flags;
  if (sure == all || is_witnessed(point, e))
    return all;
  for (; point && expr_is_affine(e); point = point->before)
    for (uint32_t i = 0; i < point->lazy.count; i++)
      sure |= e->flags & flags_shared(point->ctx, point->lazy.items[i], e);
  return sure;
}

static bool needs_flag(Point *point, const Expr *e) {
  return point_no_wrap(point, e) != (e->flags | e->use_flags);
}

static bool needs_divisor(Point *point, const Expr *e) {
  return e->kind == EXPR_UDIV && !expr_is_non_zero(point->ctx, e->operands[1]) &&
         !is_witnessed(point, e) && !has_outcome(point, e->operands[1], true);
}

typedef struct Search {
  Point *point;
  uint32_t depth; /* how many more lazy nodes, one in another, may be followed path by path */
  uint32_t *steps;
  bool of_flags;
  const Expr *need;
} Search;

static const Expr *search_needs(Search search, const Expr *e);

/* An operand that is read under a condition may use the witnesses that hold under it. */
static const Expr *need_of_lazy_node(const Search *outer, const Expr *e) {
  Search inner = {outer->point, outer->depth - 1, outer->steps, outer->of_flags, NULL};
  const Expr *need = search_needs(inner, e->operands[0]);
  Point later = {.ctx = outer->point->ctx, .before = outer->point};
  for (uint32_t i = 1; i < e->count && !need; i++) {
    if (e->kind == EXPR_SELECT)
      later = (Point){.ctx = outer->point->ctx, .before = outer->point};
    if (kind_is_recurrence(e->kind)) {
      later.loop = e->loop;
      later.backedges = i;
      later.reopened = true;
    } else {
      point_add_outcome(&later, deciding_operand(e, i), deciding_outcome(e, i));
    }
    inner.point = &later;
    need = search_needs(inner, e->operands[i]);
  }
  return need;
}

static Visit find_need(void *data, const Expr *e) {
  Search *search = data;
  Point *point = search->point;
  bool may_be_poison = e->kind == EXPR_SYMBOL && !e->symbol->never_poison;
  if ((!e->count && !may_be_poison) || is_witnessed(point, e))
    return VISIT_NEXT;
  if (may_be_poison || (search->of_flags && needs_flag(point, e)) || needs_divisor(point, e))
    search->need = e;
  else if (!is_lazy(e) || !search->depth ||
           AT_LIMIT(point->ctx, max_proof_steps, (*search->steps)++))
    return VISIT_OPERANDS;
  else
    search->need = need_of_lazy_node(search, e);
  return search->need ? VISIT_STOP : VISIT_NEXT;
}

static const Expr *search_needs(Search search, const Expr *e) {
  return expr_walk(search.point->ctx, e, find_need, &search) ? search.need : NULL;
}

/* As a rule, the needs are met without a look at which operands are read. */
static const Expr *unmet_need(Point *point, const Expr *e, bool of_flags) {
  uint32_t steps = 0;
  const Expr *need = search_needs((Search){point, 0, &steps, of_flags, NULL}, e);
  if (!need || (need->kind != EXPR_UDIV && !point->lazy.count && !point->before))
    return need;
  return search_needs((Search){point, point->ctx->limits.max_search_depth, &steps, of_flags, NULL},
                      e);
}

const Expr *point_unmet_need(Point *point, const Expr *e) {
  return unmet_need(point, e, true);
}

const Expr *point_unmet_operand(Point *point, const Expr *e) {
  return unmet_need(point, e, false);
}

typedef struct Dropping {
  Rewriter rewriter;
  Point *point;
  unsigned traits; /* of the needs that are dropped */
} Dropping;

static const Expr *keep_witnessed(Rewriter *rewriter, const Expr *e) {
  Dropping *dropping = (Dropping *)rewriter;
  return !(e->traits & dropping->traits) || is_witnessed(dropping->point, e) ? e : NULL;
}

/* A node whose operands change loses its flags too: they may have come from the operands' ranges.
 */
static const Expr *without_need(Rewriter *rewriter, const Expr *e, const Expr *const *operands) {
  Dropping *dropping = (Dropping *)rewriter;
  Context *ctx = rewriter->ctx;
  if (needs_flag(dropping->point, e))
    return expr_rebuild(ctx, e, operands,
                        e->kind == EXPR_REC ? point_no_wrap(dropping->point, e) : 0);
  const Expr *rebuilt = rewriter_rebuild(rewriter, e, operands);
  if (!(dropping->traits & HAS_RISKY_DIVISION) || e->kind != EXPR_UDIV || !rebuilt ||
      (!needs_divisor(dropping->point, e) && !needs_divisor(dropping->point, rebuilt)))
    return rebuilt;
  return expr_udiv(ctx, operands[0], expr_max(ctx, operands[1], expr_like(ctx, e, 1), UNSIGNED));
}

static const Expr *dropped(Point *point, const Expr *e, unsigned traits) {
  if (!(e->traits & traits))
    return e;
  Dropping dropping = {
      {.ctx = point->ctx, .enter = keep_witnessed, .leave = without_need}, point, traits};
  const Expr *result = rewrite(&dropping.rewriter, e);
  return result ? result : e->canonical;
}

const Expr *point_drop_flags(Point *point, const Expr *e) {
  return dropped(point, e, HAS_FLAGS_WITH_WITNESS);
}

const Expr *point_drop_needs(Point *point, const Expr *e) {
  return dropped(point, e, HAS_FLAGS_WITH_WITNESS | HAS_RISKY_DIVISION);
}

static Visit find_conditional_flag(void *data, const Expr *e) {
  (void)data;
  if (!(e->traits & HAS_FLAGS_WITH_WITNESS))
    return VISIT_NEXT;
  return needs_flag(NULL, e) ? VISIT_STOP : VISIT_OPERANDS;
}

bool expr_has_conditional_flag(Context *ctx, const Expr *e) {
  if (!(e->traits & HAS_FLAGS_WITH_WITNESS))
    return false;
  ArenaMark mark = arena_mark(&ctx->scratch);
  bool found = expr_walk(ctx, e, find_conditional_flag, NULL);
  arena_release(&ctx->scratch, mark);
  return found;
}

const Expr *expr_unconditional(Context *ctx, const Expr *e) {
  return expr_has_conditional_flag(ctx, e) ? point_drop_flags(&(Point){.ctx = ctx}, e) : e;
}

const Expr *expr_without_needs(Context *ctx, const Expr *e) {
  return point_drop_needs(&(Point){.ctx = ctx}, e);
}

bool expr_has_value_after(Context *ctx, const Expr *e, const Expr *witness) {
  if (!point_unmet_need(&(Point){.ctx = ctx}, e))
    return true;
  Point point = {.ctx = ctx};
  point_add(&point, witness);
  return !point_unmet_need(&point, e);
}
