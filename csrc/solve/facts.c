/* The solver's answers to the folds: above all, that a recurrence does not wrap. */
#include "solve/prove/knowledge.h"

static const Rule BY_MAXIMUM = {
    "no-wrap.maximum",
    "{subject} takes at most {detail} steps, which is too few to reach an end of its type."};
static const Rule SHORT_WAY = {
    "no-wrap.turn", "{subject} takes at most {detail} steps, too few to come round to its start."};
static const Rule BY_INDUCTION = {
    "no-wrap.induction",
    "If {subject} has not wrapped so far and the loop goes on, its next value fits as well."};

/* The three ways of staying in range, as bits of a node's notes. */
enum { WAY_FALLING = 2 };

static Flags flag_proved(Sign sign, bool falling) {
  return falling ? FLAG_NW : flag_of(sign) | FLAG_NW;
}

/* start + step * most lies within the type, for the extremes of both. */
static bool fits_by_maximum(Context *ctx, const Expr *rec, Sign sign, bool falling) {
  const Expr *most = rec->loop->constant_max;
  uint32_t width = rec->type.width;
  if (!most || int_needed_bits(most->value, UNSIGNED) > width)
    return false;
  Arena *arena = &ctx->scratch;
  Int steps = int_resize(arena, most->value, width, UNSIGNED);
  Sign step_sign = falling ? SIGNED : sign;
  Range start = expr_range(ctx, rec->operands[0], sign);
  Reach step = range_reach(arena, expr_range(ctx, rec->operands[1], step_sign), step_sign);
  Int room_above = int_sub(arena, int_highest(arena, width, sign), range_max(arena, start, sign));
  Int room_below = int_sub(arena, range_min(arena, start, sign), int_lowest(arena, width, sign));
  if (int_mul_overflows(arena, int_max(step.up, step.down, UNSIGNED), steps, UNSIGNED) ||
      int_less(room_above, int_mul(arena, step.up, steps), UNSIGNED) ||
      int_less(room_below, int_mul(arena, step.down, steps), UNSIGNED))
    return false;
  explain_flags(ctx, (Claim){.rule = &BY_MAXIMUM, .subject = rec, .detail = most},
                flag_proved(sign, falling));
  return true;
}

static bool step_fits(Knowledge *knowledge, const Expr *rec, Sign sign) {
  Form next = knowledge_read(knowledge, rec, sign);
  Form step =
      knowledge_read(knowledge, rec->operands[1], knowledge->hypothesis.falling ? SIGNED : sign);
  return form_add(&next, &step, 1) && knowledge_fits(knowledge, &next, rec->type.width, sign);
}

static bool next_value_fits(Knowledge *knowledge, const void *goal) {
  const Expr *rec = goal;
  const Loop *loop = rec->loop;
  Sign sign = knowledge->hypothesis.sign;
  knowledge_enter(knowledge, rec->leaves | (loop->symbolic_max ? loop->symbolic_max->leaves : 0));
  bool fits = step_fits(knowledge, rec, sign);
  knowledge_leave(knowledge);
  return fits;
}

/* Induction needs something that bounds the iterations, or the recurrence itself; and as an
 * unsigned number, a negative step wraps at once. */
static bool is_worth_proving(Context *ctx, const Expr *rec, Sign sign, bool falling) {
  const Loop *loop = rec->loop;
  if (sign == UNSIGNED && !falling && expr_is_negative(ctx, rec->operands[1]))
    return false;
  if (loop->constant_max || !loop->facts)
    return loop->constant_max;
  uint64_t own = rec->leaves & ~rec->operands[0]->leaves;
  /* Those of a loop that is analysed early may end in an older copy of its guards on entry. */
  for (const Guard *guard = loop->facts->on_backedge; guard && guard != loop->facts->on_entry;
       guard = guard->next)
    if ((guard->condition->leaves & own) || !own)
      return true;
  return loop->facts->counters.count > (rec->flags != 0);
}

static bool fits_by_induction(Context *ctx, const Expr *rec, Sign sign, bool falling) {
  Effort outer = effort_begin_apart(ctx);
  ArenaMark mark = arena_mark(&ctx->scratch);
  Knowledge *knowledge =
      knowledge_new(ctx, rec->loop->facts ? rec->loop->facts->on_backedge : NULL);
  const Expr *address = expr_address(ctx, rec);
  knowledge = knowledge_with_witnesses(knowledge, (const Expr *[]){address, rec->operands[1]}, 2);
  knowledge->hypothesis = (Hypothesis){address, sign, falling};
  Claim claim = {.rule = &BY_INDUCTION, .subject = rec};
  if (ctx->recorder)
    claim.result = expr_with_flags(ctx, rec->canonical, flag_proved(sign, falling));
  bool fits = expr_is_affine(address) && knowledge_run(knowledge, next_value_fits, address, claim);
  ctx->effort = outer;
  arena_release(&ctx->scratch, mark);
  return fits;
}

bool rec_is_countdown(Context *ctx, const Expr *rec) {
  const LoopFacts *facts = rec->loop->facts;
  return facts && facts->countdowns.count &&
         list_find(facts->countdowns.items, facts->countdowns.count, expr_address(ctx, rec)) <
             facts->countdowns.count;
}

/* A flag of the other reading serves where the values stay on one side of the sign bit. */
static bool fits_by_flags(Context *ctx, const Expr *rec, Sign sign, bool falling) {
  if (!falling && expr_has_flag(rec, sign))
    return true;
  if (falling && expr_has_flag(rec, UNSIGNED) && expr_is_non_negative(ctx, rec->operands[1]))
    return true;
  return falling && (rec_is_countdown(ctx, rec) ||
                     (expr_has_flag(rec, SIGNED) && expr_is_non_negative(ctx, rec)));
}

/* Of the limits that a failed proof reached, the note keeps one. A proof that succeeds was not held
 * up by any. */
static void note_induction(Context *ctx, const Expr *rec, Sign sign, bool falling, uint32_t way) {
  LimitSet outer = ctx->reached;
  ctx->reached = 0;
  bool fits = fits_by_induction(ctx, rec, sign, falling);
  context_will_note(ctx, rec);
  Notes *notes = expr_notes(rec);
  notes->tried |= 1U << way;
  notes->proved |= (uint32_t)fits << way;
  notes->stopped_at[way] = fits ? 0 : (uint8_t)__builtin_ffs((int)ctx->reached);
  ctx->reached = outer;
}

static bool stays_in_range(Context *ctx, const Expr *rec, Sign sign, bool falling) {
  if (fits_by_flags(ctx, rec, sign, falling) || fits_by_maximum(ctx, rec, sign, falling))
    return true;
  if (ctx->effort.proof_depth || !is_worth_proving(ctx, rec, sign, falling))
    return false;
  uint32_t way = falling ? WAY_FALLING : sign;
  const Notes *notes = &rec->notes;
  /* A noted proof has no steps, so one that is to be explained is made again. */
  if (!(notes->tried >> way & 1) || (ctx->recorder && notes->proved >> way & 1))
    note_induction(ctx, rec, sign, falling, way);
  if (notes->stopped_at[way])
    limit_reached(ctx, (Limit)(notes->stopped_at[way] - 1));
  return notes->proved >> way & 1;
}

static bool adds_on_entry(Context *ctx, const Loop *loop, const Expr *a, const Expr *b, Sign sign) {
  const Expr *sum = expr_add(ctx, a, b, 0);
  if (sum->kind == EXPR_ADD && expr_has_flag(sum, sign) && a->kind != EXPR_ADD &&
      b->kind != EXPR_ADD)
    return true;
  if (ctx->effort.proof_depth)
    return false;
  return prove_no_overflow(knowledge_where_defined(ctx, loop->facts ? loop->facts->on_entry : NULL),
                           OPERATION_ADD, a, b, sign);
}

static bool always_entered(Context *ctx, const Loop *loop, Position from) {
  return ctx->program && ctx->program->always_entered(ctx->program, loop, from);
}

const Facts SOLVER_FACTS = {bounds_of, stays_in_range, adds_on_entry, always_entered};

/* |step| * most < 2^w */
static bool travels_less_than_a_turn(Context *ctx, const Expr *rec) {
  Arena *arena = &ctx->scratch;
  const Expr *most = rec->loop->constant_max;
  Range step = expr_range(ctx, rec->operands[1], SIGNED);
  if (!most || int_needed_bits(most->value, UNSIGNED) > rec->type.width)
    return false;
  return !int_mul_overflows(arena, range_max(arena, range_abs(arena, step), UNSIGNED),
                            int_resize(arena, most->value, rec->type.width, UNSIGNED), UNSIGNED);
}

Flags rec_flags_by_range(Context *ctx, const Expr *rec) {
  Flags flags = rec->flags;
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if (!(flags & flag_of(sign)) && fits_by_maximum(ctx, rec, sign, false))
      flags |= flag_of(sign) | FLAG_NW;
  if (flags || !travels_less_than_a_turn(ctx, rec))
    return flags;
  explain_flags(ctx, (Claim){.rule = &SHORT_WAY, .subject = rec, .detail = rec->loop->constant_max},
                FLAG_NW);
  return FLAG_NW;
}

Flags rec_provable_flags(Context *ctx, const Expr *rec) {
  Flags flags = rec_flags_by_range(ctx, rec);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if (!(flags & flag_of(sign)) && !(sign == SIGNED && rec->type.pointer) &&
        stays_in_range(ctx, rec, sign, false))
      flags |= flag_of(sign) | FLAG_NW;
  return flags || !stays_in_range(ctx, rec, UNSIGNED, true) ? flags : FLAG_NW;
}

void loop_declare_count(Context *ctx, Loop *loop, const Expr *count) {
  Int most = range_max(&ctx->scratch, expr_range(ctx, count, UNSIGNED), UNSIGNED);
  loop->constant_max = expr_constant(ctx, most);
  loop->count = loop->symbolic_max = count;
}
