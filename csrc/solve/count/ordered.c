/* A counter against a bound that it must not pass. One body serves both directions and readings. */
#include "solve/count/exit_limit.h"

static const Rule MAY_JUMP = {
    "unknown.may-wrap", "{subject} may step over the end of its type, and wrap, before it passes "
                        "its bound. If {detail} it does not, and the count is {result}."};
static const Rule MAY_LAND_INSIDE = {
    "unknown.wraps-back", "{subject} moves away from its bound, and may still be short of it after "
                          "it wraps. If {detail} it is not, and the count is {result}."};
static const Rule UNKNOWN_DIRECTION = {
    "unknown.direction", "The step of {subject} may be zero or lead away from the bound, and the "
                         "counter may wrap. If {detail}, the count is {result}."};

/* The test, as a walk from `start` that may go on while it is short of `bound`. */
typedef struct Walk {
  const Solver *solver;
  Context *ctx;
  const Test *test;
  Sign sign;
  bool upwards, inclusive;
  bool has_rival; /* the bound moves too, and the stride is that of the gap */
  uint32_t width;
  const Expr *start, *step, *bound;
} Walk;

static Walk walk_of(const Solver *solver, const Test *test) {
  return (Walk){.solver = solver,
                .ctx = solver->ctx,
                .test = test,
                .sign = comparison_sign(test->comparison),
                .upwards = comparison_is_less(test->comparison),
                .inclusive = !comparison_is_strict(test->comparison),
                .width = test->left->type.width,
                .start = test->left->operands[0],
                .step = test->left->operands[1],
                .bound = test->right};
}

static const Expr *type_end_ahead(const Walk *walk, bool ahead) {
  return expr_constant(walk->ctx, (walk->upwards == ahead ? int_highest : int_lowest)(
                                      &walk->ctx->scratch, walk->width, walk->sign));
}

/* How far `to` lies ahead of `from`. */
static const Expr *gap(const Walk *walk, const Expr *from, const Expr *to) {
  return walk->upwards ? expr_sub(walk->ctx, to, from, 0) : expr_sub(walk->ctx, from, to, 0);
}

static const Expr *moved(const Walk *walk, const Expr *e, const Expr *distance, bool ahead) {
  return walk->upwards == ahead ? expr_add(walk->ctx, e, distance, 0)
                                : expr_sub(walk->ctx, e, distance, 0);
}

static const Expr *fails_at(const Walk *walk, const Expr *value) {
  return condition_not(walk->ctx, test_with(walk->solver, walk->test, value));
}

static Int most_of(const Walk *walk, const Expr *e, Sign sign, bool high) {
  Range range = known_range(walk->solver->entry, e, sign);
  return (high ? range_max : range_min)(&walk->ctx->scratch, range, sign);
}

static Int most_gap(const Walk *walk, const Expr *from, const Expr *to) {
  return known_distance(walk->solver->entry, walk->upwards ? from : to, walk->upwards ? to : from,
                        walk->sign);
}

/* Whether (to - from) + stride - 1, as a true integer, is an unsigned value of the type. */
static bool rounds_plainly(const Walk *walk, const Expr *from, const Expr *to, const Expr *stride) {
  const Expr *subjects[] = {from, to, stride};
  Knowledge *knowledge = knowledge_enter_about(walk->solver->entry, subjects, 3);
  Form total = knowledge_read(knowledge, subjects[2], UNSIGNED);
  Form ends[] = {knowledge_read(knowledge, subjects[0], walk->sign),
                 knowledge_read(knowledge, subjects[1], walk->sign)};
  total.constant--;
  bool fits = form_add(&total, &ends[walk->upwards], 1) &&
              form_add(&total, &ends[!walk->upwards], -1) &&
              knowledge_fits(knowledge, &total, from->type.width, UNSIGNED);
  knowledge_leave(knowledge);
  return fits;
}

/* Whether the counter's flag holds on every iteration that starts, whatever ends the loop. That
 * bounds the loop's iterations, and the test's first failure may lie beyond them. */
static bool never_wraps(const Walk *walk, const Expr *rec) {
  const LoopFacts *facts = walk->solver->loop->facts;
  uint32_t index = facts ? list_find(facts->counters.items, facts->counters.count, rec) : 0;
  return facts && !walk->solver->problem->ignores_flags && !walk->solver->runs_ahead &&
         index < facts->counters.count && (walk->upwards || walk->sign == SIGNED) &&
         expr_has_flag(facts->counters.items[index], walk->sign) && expr_is_constant(walk->step);
}

/* No iteration after `most` starts. Only an exit without a rival has to be taken by then. */
static void limit_by_iterations(const Solver *solver, ExitLimit *limit, Int most) {
  const Expr *before = limit->most;
  limit_at_most(solver, limit, most);
  *solver->may_hold_at_most |= limit->most != before && solver->problem->exit_count > 1;
}

/* The counter stays within the type. If the value before it does too, that takes one step more. */
static void limit_by_room(const Walk *walk, ExitLimit *limit, Int stride, bool lands_inside) {
  Arena *arena = &walk->ctx->scratch;
  const Expr *end = type_end_ahead(walk, true);
  Int room = int_div(arena, most_gap(walk, walk->start, end), stride, UNSIGNED);
  (lands_inside ? limit_at_most : limit_by_iterations)(walk->solver, limit, room);
  const Expr *before = int_is_one(stride) ? NULL : rec_previous(walk->ctx, walk->test->left);
  if (!before || !never_wraps(walk, before))
    return;
  Int steps = int_div(arena, most_gap(walk, before->operands[0], end), stride, UNSIGNED);
  limit_by_iterations(walk->solver, limit,
                      int_is_zero(steps) ? steps : int_offset(arena, steps, -1));
}

/* The number of strides from `from` to `to` or beyond; none if it is there already. With
 * `lands_inside`, the last stride is known to end within the type. */
static ExitLimit strides_to(const Walk *walk, const Expr *from, const Expr *to, const Expr *stride,
                            bool lands_inside) {
  Context *ctx = walk->ctx;
  Arena *arena = &ctx->scratch;
  const Expr *reach = to;
  Comparison short_of = comparison_with_sign(walk->upwards ? CMP_ULE : CMP_UGE, walk->sign);
  bool plain = !expr_is_one(stride) && rounds_plainly(walk, from, to, stride);
  if (!plain && !prove(walk->solver->entry, short_of, from, to)) {
    reach = (walk->upwards ? expr_max : expr_min)(ctx, to, from, walk->sign);
    plain = !expr_is_one(stride) && rounds_plainly(walk, from, reach, stride);
  }
  /* A whole number of such strides is at most 2^w - stride. */
  plain = plain || (lands_inside && expr_is_constant(stride) && int_is_power_of_two(stride->value));
  const Expr *distance = gap(walk, from, reach);
  ExitLimit limit = limit_exact(
      plain ? expr_udiv(ctx, expr_add(ctx, distance, expr_offset(ctx, stride, -1), 0), stride)
      : divides_distance(walk->solver, stride, distance) ? expr_udiv(ctx, distance, stride)
                                                         : expr_udiv_up(ctx, distance, stride));
  const Expr *least = expr_constant(ctx, int_max(most_of(walk, stride, UNSIGNED, false),
                                                 int_from(arena, from->type.width, 1), UNSIGNED));
  limit.most = expr_udiv_up(ctx, expr_constant(ctx, most_gap(walk, from, to)), least);
  if ((lands_inside || never_wraps(walk, walk->test->left)) && from == walk->start &&
      !walk->has_rival)
    limit_by_room(walk, &limit, least->value, lands_inside);
  const Expr *constant_gap = gap(walk, from, to);
  limit.max_or_zero = reach != to && expr_is_constant(constant_gap) && expr_is_constant(stride);
  if (limit.max_or_zero) {
    const Expr *whole = expr_udiv_up(ctx, constant_gap, stride);
    limit_at_most(walk->solver, &limit, whole->value);
    limit.max_or_zero = limit.most == whole;
  }
  if (!expr_is_constant(stride))
    limit.distance =
        gap(walk, from, (walk->upwards ? expr_max : expr_min)(ctx, to, from, walk->sign));
  return limit;
}

/* Whether a flag, or the loop's maximum, keeps a counter from wrapping in the walk's reading. */
static bool stays_in_type(const Walk *walk, const Expr *rec, bool falling) {
  Context *ctx = walk->ctx;
  Knowledge *entry = walk->solver->entry;
  falling = falling && walk->sign == UNSIGNED;
  if (walk->solver->problem->ignores_flags)
    return false;
  if (falling ? rec_is_countdown(ctx, rec) : expr_has_flag(rec, walk->sign))
    return true;
  if (walk->sign == UNSIGNED && !falling && expr_has_flag(rec, SIGNED) &&
      prove_with_constant(entry, CMP_SGE, rec->operands[1], 0) &&
      prove_with_constant(entry, CMP_SGE, rec->operands[0], 0))
    return true;
  return rec->loop->constant_max && ctx->facts->stays_in_range(ctx, rec, walk->sign, falling);
}

/* The last value that the counter takes before it wraps. */
static const Expr *last_before_wrap(const Walk *walk, const Expr *stride) {
  const Expr *end = type_end_ahead(walk, true);
  return moved(walk, end, expr_urem(walk->ctx, gap(walk, walk->start, end), stride), false);
}

static bool lands_on_bound(const Walk *walk, const Expr *stride) {
  return !walk->inclusive &&
         divides_distance(walk->solver, stride, gap(walk, walk->start, walk->bound));
}

/* That the bound is far enough from the end of the type for any last stride. */
static const Expr *leaves_room(const Walk *walk, const Expr *stride) {
  return fails_at(
      walk, moved(walk, type_end_ahead(walk, true), expr_offset(walk->ctx, stride, -1), false));
}

/* A wrap on the last iteration does not matter if another part of the condition fails there. */
static bool has_no_time_to_wrap(const Walk *walk, const Expr *stride) {
  const Expr *known_maximum = walk->solver->known_maximum;
  Arena *arena = &walk->ctx->scratch;
  if (!known_maximum || expr_is_zero(known_maximum) ||
      int_needed_bits(known_maximum->value, UNSIGNED) > walk->width)
    return false;
  Int steps = int_offset(arena, int_resize(arena, known_maximum->value, walk->width, UNSIGNED),
                         *walk->solver->may_hold_at_most ? 0 : -1);
  Int room = most_of(walk, gap(walk, walk->start, type_end_ahead(walk, true)), UNSIGNED, false);
  Int longest = most_of(walk, stride, UNSIGNED, true);
  return !int_mul_overflows(arena, longest, steps, UNSIGNED) &&
         !int_less(room, int_mul(arena, longest, steps), UNSIGNED);
}

/* An inclusive bound is passed one step later. At the end of the type that needs a wider one. */
static ExitLimit strides_past_bound(const Walk *walk, const Expr *stride, bool bound_fits,
                                    bool lands_inside) {
  Context *ctx = walk->ctx;
  const Expr *one = expr_integer(ctx, walk->width, 1);
  if (!walk->inclusive)
    return strides_to(walk, walk->start, walk->bound, stride, lands_inside);
  if (bound_fits || prove(walk->solver->entry, CMP_NE, walk->bound, type_end_ahead(walk, true)))
    return strides_to(walk, walk->start, moved(walk, walk->bound, one, true), stride, lands_inside);
  uint32_t wide = 2 * walk->width + (walk->width == 1);
  Walk wider = *walk;
  wider.sign = SIGNED;
  wider.width = wide;
  const Expr *bound = moved(walk, expr_resize(ctx, walk->bound, wide, walk->sign),
                            expr_integer(ctx, wide, 1), true);
  return strides_to(&wider, expr_resize(ctx, walk->start, wide, walk->sign), bound,
                    expr_resize(ctx, stride, wide, UNSIGNED), false);
}

static void imply_no_wrap(const Walk *walk, ExitLimit *limit) {
  bool has_flag = walk->sign == SIGNED || walk->upwards;
  limit->implied_no_wrap = expr_with_flags(walk->ctx, walk->test->left->canonical,
                                           has_flag ? flag_of(walk->sign) : FLAG_NW);
}

/* The stride is positive. */
static ExitLimit towards_bound(const Walk *walk, const Expr *stride) {
  const Solver *solver = walk->solver;
  const Expr *roomy = leaves_room(walk, stride);
  bool safe = prove_condition(solver->entry, roomy);
  if (stays_in_type(walk, walk->test->left, !walk->upwards)) {
    ExitLimit limit = strides_past_bound(walk, stride, safe || solver->controls_only_exit,
                                         safe || solver->controls_only_exit);
    limit.lasting = true;
    return limit;
  }
  if (safe || lands_on_bound(walk, stride))
    return strides_past_bound(walk, stride, true, true);
  if (has_no_time_to_wrap(walk, stride))
    return strides_past_bound(walk, stride, false, false);
  ExitLimit limit = strides_past_bound(walk, stride, true, true);
  const Expr *passes = fails_at(walk, last_before_wrap(walk, stride));
  if (is_power_of_two_or_zero(solver, stride)) {
    /* Such a stride takes the same values again after each wrap. */
    limit_require(solver, &limit, passes);
    imply_no_wrap(walk, &limit);
    limit.finite = tested_flags(solver, walk->test->left);
    return limit;
  }
  const Expr *needed = expr_is_constant(walk->start) && expr_is_constant(stride) ? passes : roomy;
  limit_suppose(solver, &limit, needed,
                (Claim){.rule = &MAY_JUMP, .subject = walk->test->left, .detail = needed});
  return limit;
}

/* The test holds until the counter wraps, if it holds at first. */
static ExitLimit away_from_bound(const Walk *walk, const Expr *stride) {
  Context *ctx = walk->ctx;
  const Solver *solver = walk->solver;
  const Expr *zero = expr_integer(ctx, walk->width, 0);
  const Expr *at_once = fails_at(walk, walk->start);
  if (stays_in_type(walk, walk->test->left, walk->upwards)) {
    ExitLimit limit = {.count = zero, .finite = true};
    limit_require(solver, &limit, at_once);
    return limit;
  }
  const Expr *behind = gap(walk, type_end_ahead(walk, false), walk->start);
  const Expr *steps = expr_offset(ctx, expr_udiv(ctx, behind, stride), 1);
  const Expr *slack =
      expr_sub(ctx, expr_offset(ctx, stride, -1), expr_urem(ctx, behind, stride), 0);
  const Expr *passes = fails_at(walk, moved(walk, type_end_ahead(walk, true), slack, false));
  ExitLimit limit = limit_exact(expr_select(ctx, at_once, zero, steps));
  if (is_power_of_two_or_zero(solver, stride))
    limit_require(solver, &limit, passes);
  else
    limit_suppose(solver, &limit, passes,
                  (Claim){.rule = &MAY_LAND_INSIDE, .subject = walk->test->left, .detail = passes});
  return limit;
}

/* A counter that cannot wrap comes to its bound only if it starts there or heads for it. */
static ExitLimit in_unknown_direction(const Walk *walk, const Expr *stride,
                                      const Expr *heads_there) {
  Context *ctx = walk->ctx;
  const Solver *solver = walk->solver;
  if (!stays_in_type(walk, walk->test->left, !walk->upwards)) {
    Solver supposing = *solver;
    Problem generous = *solver->problem;
    generous.assume = true;
    supposing.problem = &generous;
    supposing.entry = knowledge_with(solver->entry, heads_there);
    Walk onward = walk_of(&supposing, walk->test);
    ExitLimit limit = towards_bound(&onward, stride);
    const Expr *needed = condition_and(ctx, heads_there, predicates_union(ctx, &limit.predicates));
    needed = limit.ends_if ? condition_and(ctx, needed, limit.ends_if) : needed;
    limit = (ExitLimit){.count = limit.count, .most = limit.most};
    limit_suppose(
        solver, &limit, needed,
        (Claim){.rule = &UNKNOWN_DIRECTION, .subject = walk->test->left, .detail = needed});
    return limit;
  }
  Solver heading = *solver;
  heading.entry = knowledge_with(solver->entry, heads_there);
  Walk onward = walk_of(&heading, walk->test);
  ExitLimit limit = strides_past_bound(&onward, at_least_one(solver, stride),
                                       solver->controls_only_exit, solver->controls_only_exit);
  /* The formula for a counter that heads there serves only if no other is ever stopped. */
  const Expr *most = limit.most;
  if (!prove_condition(knowledge_with(solver->entry, condition_not(ctx, heads_there)),
                       test_with(solver, walk->test, walk->start)))
    limit = strides_past_bound(walk, at_least_one(solver, stride), solver->controls_only_exit,
                               solver->controls_only_exit);
  limit_at_most(solver, &limit, most->value);
  if (solver->controls_only_exit) /* heading away would break the flag */
    heads_there = condition_compare(ctx, CMP_NE, walk->step, expr_integer(ctx, walk->width, 0));
  limit_require(solver, &limit, condition_or(ctx, heads_there, fails_at(walk, walk->start)));
  return limit;
}

ExitLimit count_to_bound(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  if (comparison_is_equality(test->comparison) || !is_counter(solver, test->left) ||
      !expr_precedes(test->right, solver->loop))
    return (ExitLimit){0};
  Walk walk = walk_of(solver, test);
  const Expr *zero = expr_integer(ctx, walk.width, 0);
  /* Where the counter does not wrap as an unsigned number, every step but zero rises. */
  bool only_rises =
      walk.sign == UNSIGNED && ((tested_flags(solver, test->left) & FLAG_NUW) ||
                                (walk.upwards && stays_in_type(&walk, test->left, false)));
  const Expr *rises = condition_compare(ctx, only_rises ? CMP_NE : CMP_SGT, walk.step, zero);
  const Expr *falls = only_rises ? condition_constant(ctx, false)
                                 : condition_compare(ctx, CMP_SLT, walk.step, zero);
  const Expr *stride = walk.upwards ? walk.step : expr_negate(ctx, walk.step);
  if (prove_condition(solver->entry, walk.upwards ? rises : falls))
    return towards_bound(&walk, stride);
  if ((only_rises && !walk.upwards) ||
      prove_condition(solver->entry, walk.upwards ? falls : rises)) {
    ExitLimit limit = away_from_bound(&walk, expr_negate(ctx, stride));
    limit.finite = limit.finite && prove_with_constant(solver->entry, CMP_NE, walk.step, 0);
    return limit;
  }
  /* Any step but zero is a stride towards the bound, if perhaps a very long one. */
  if (!(tested_flags(solver, test->left) & flag_of(walk.sign)) &&
      prove_with_constant(solver->entry, CMP_NE, stride, 0) &&
      ((walk.sign == UNSIGNED && is_power_of_two_or_zero(solver, stride)) ||
       prove_condition(solver->entry, leaves_room(&walk, stride)) ||
       lands_on_bound(&walk, stride))) {
    ExitLimit limit = towards_bound(&walk, stride);
    limit.lasting = false; /* a very long stride is a short one back, to where the test holds */
    return limit;
  }
  return in_unknown_direction(&walk, stride, walk.upwards ? rises : falls);
}

/* While the counter is short of a rival that does not run away, it has the rival's start as a
 * bound. Returns a condition under which it then does not wrap, or null. */
static const Expr *held_by_rival(const Solver *solver, Comparison comparison, const Expr *rec,
                                 const Expr *rival) {
  Context *ctx = solver->ctx;
  Test test = {comparison, rec, rival->operands[0]};
  Walk walk = walk_of(solver, &test);
  bool falls = int_is_negative(walk.step->value);
  if (stays_in_type(&walk, rec, falls))
    return condition_constant(ctx, true);
  if (falls == walk.upwards || int_is_negative(rival->operands[1]->value) == falls)
    return NULL;
  const Expr *slack =
      expr_constant(ctx, int_offset(&ctx->scratch, int_abs(&ctx->scratch, walk.step->value), -1));
  const Expr *held = fails_at(&walk, moved(&walk, type_end_ahead(&walk, true), slack, false));
  return prove_condition(solver->entry, held) ? condition_constant(ctx, true) : held;
}

ExitLimit count_approach(const Solver *solver, const Test *test) {
  Context *ctx = solver->ctx;
  const Expr *left = test->left;
  const Expr *right = test->right;
  if (comparison_is_equality(test->comparison) || !is_counter(solver, left) ||
      !is_counter(solver, right) || !expr_is_constant(left->operands[1]) ||
      !expr_is_constant(right->operands[1]))
    return (ExitLimit){0};
  const Expr *left_held = held_by_rival(solver, test->comparison, left, right);
  const Expr *right_held = held_by_rival(solver, comparison_swap(test->comparison), right, left);
  const Expr *held = left_held && right_held ? condition_and(ctx, left_held, right_held) : NULL;
  if (!held || (solver->problem->classic && !expr_is_one(held)))
    return (ExitLimit){0};
  Test first = {test->comparison, left, right->operands[0]};
  Walk walk = walk_of(solver, &first);
  walk.has_rival = true;
  Int ahead = (walk.upwards ? left : right)->operands[1]->value;
  Int behind = (walk.upwards ? right : left)->operands[1]->value;
  ExitLimit limit = {.count = expr_integer(ctx, walk.width, 0)};
  if (int_less(behind, ahead, SIGNED))
    limit = strides_past_bound(&walk, expr_constant(ctx, int_sub(&ctx->scratch, ahead, behind)),
                               false, false);
  else
    limit_require(solver, &limit, fails_at(&walk, walk.start));
  const Expr *unsure = expr_is_one(left_held) ? right : left;
  limit_suppose(solver, &limit, held,
                (Claim){.rule = &MAY_JUMP, .subject = unsure, .detail = held});
  return limit;
}

ExitLimit count_to_varying_bound(const Solver *solver, const Test *test) {
  if (comparison_is_equality(test->comparison) || !is_counter(solver, test->left) ||
      expr_precedes(test->right, solver->loop))
    return (ExitLimit){0};
  Walk walk = walk_of(solver, test);
  Int farthest = most_of(&walk, test->right, walk.sign, walk.upwards);
  Test fixed = {test->comparison, test->left, expr_constant(solver->ctx, farthest)};
  /* The real test may fail first, so the fixed one does not control the only exit. */
  Solver relaxed = *solver;
  relaxed.controls_only_exit = solver->controls_only_exit && expr_is_constant(walk.step);
  /* No value is past the end of the type, but the last one before a wrap is at most there. */
  if (walk.inclusive && relaxed.controls_only_exit && fixed.right == type_end_ahead(&walk, true)) {
    if (int_is_negative(walk.step->value) == walk.upwards ||
        !stays_in_type(&walk, test->left, !walk.upwards))
      return (ExitLimit){0};
    fixed.comparison = comparison_strict(fixed.comparison);
  }
  ExitLimit limit = count_to_bound(&relaxed, &fixed);
  return limit.ends_if ? (ExitLimit){0}
                       : (ExitLimit){.most = limit.most, .predicates = limit.predicates};
}
