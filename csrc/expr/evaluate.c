#include "expr/evaluate.h"

/* A node with the values of the operands that it needs. */
typedef struct Application {
  Arena *arena;
  const Expr *e;
  const Int *operands;
  uint32_t count;
  Int iteration; /* where the node speaks of a loop */
} Application;

/* Signed terms may leave the type and come back, so the crossings are counted with a direction. */
static bool sum_fits(const Application *sum, Sign sign) {
  Int total = sum->operands[0];
  int64_t crossings = 0;
  for (uint32_t i = 1; i < sum->count; i++) {
    Int term = sum->operands[i];
    if (int_add_overflows(sum->arena, total, term, sign))
      crossings += sign == SIGNED && int_is_negative(term) ? -1 : 1;
    total = int_add(sum->arena, total, term);
  }
  return !crossings;
}

static bool product_fits(const Application *product, Sign sign) {
  Arena *arena = product->arena;
  Int magnitude = int_from(arena, product->e->type.width, 1);
  bool negative = false;
  bool overflows = false;
  for (uint32_t i = 0; i < product->count; i++) {
    Int factor = product->operands[i];
    if (int_is_zero(factor))
      return true;
    if (sign == SIGNED) {
      negative ^= int_is_negative(factor);
      factor = int_abs(arena, factor);
    }
    overflows |= int_mul_overflows(arena, magnitude, factor, UNSIGNED);
    magnitude = int_mul(arena, magnitude, factor);
  }
  return !overflows && (sign == UNSIGNED || !int_is_negative(magnitude) ||
                        (negative && int_is_lowest(magnitude, SIGNED)));
}

/* Whether start + step * n, as a true integer, lies in the type in the start's reading. */
static bool line_fits(Arena *arena, Int start, Sign sign, Int step, Sign step_sign, Int n) {
  uint32_t bits = int_needed_bits(n, UNSIGNED);
  if (bits > start.width)
    return int_is_zero(step);
  uint32_t width = start.width + bits + 2;
  Int travel = int_mul(arena, int_resize(arena, step, width, step_sign),
                       int_resize(arena, n, width, UNSIGNED));
  Int end = int_add(arena, int_resize(arena, start, width, sign), travel);
  return int_needed_bits(end, sign) <= start.width;
}

static Int polynomial_value(Arena *arena, const Int *coefficients, uint32_t count, Int n) {
  Int value = coefficients[0];
  for (uint32_t k = 1; k < count; k++) {
    host_poll(arena->host);
    Int binomial = k == 1 ? int_resize(arena, n, value.width, UNSIGNED)
                          : int_binomial(arena, n, k, value.width);
    value = int_add(arena, value, int_mul(arena, coefficients[k], binomial));
  }
  return value;
}

static bool recurrence_keeps(const Application *rec, Flags flag) {
  Arena *arena = rec->arena;
  const Int *operands = rec->operands;
  Sign sign = flag == FLAG_NSW ? SIGNED : UNSIGNED;
  if (rec->count == 2 && flag == FLAG_NW)
    return line_fits(arena, int_from(arena, operands[0].width, 0), UNSIGNED,
                     int_abs(arena, operands[1]), UNSIGNED, rec->iteration);
  if (rec->count == 2)
    return line_fits(arena, operands[0], sign, operands[1], sign, rec->iteration);
  if (flag == FLAG_NW || int_is_zero(rec->iteration))
    return true;
  Int before = int_offset(arena, rec->iteration, -1);
  return !int_add_overflows(arena, polynomial_value(arena, operands, rec->count, before),
                            polynomial_value(arena, operands + 1, rec->count - 1, before), sign);
}

static bool keeps_flag(const Application *node, Flags flag) {
  Sign sign = flag == FLAG_NSW ? SIGNED : UNSIGNED;
  switch (node->e->kind) {
  case EXPR_ADD: return sum_fits(node, sign);
  case EXPR_MUL: return product_fits(node, sign);
  case EXPR_REC: return recurrence_keeps(node, flag);
  default: return true;
  }
}

static Flags violated_flag(const Application *node) {
  Flags claimed = node->e->flags | node->e->use_flags;
  for (Flags flag = 1; flag <= claimed; flag <<= 1)
    if ((claimed & flag) && !keeps_flag(node, flag))
      return flag;
  return 0;
}

static bool stays_in_type(const Application *predicate) {
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if ((predicate->e->flags & flag_of(sign)) &&
        !line_fits(predicate->arena, predicate->operands[0], sign, predicate->operands[1], SIGNED,
                   predicate->iteration))
      return false;
  return true;
}

static Int combine(Arena *arena, Kind kind, Int a, Int b) {
  switch (kind) {
  case EXPR_ADD: return int_add(arena, a, b);
  case EXPR_MUL: return int_mul(arena, a, b);
  case EXPR_UDIV: return int_div(arena, a, b, UNSIGNED);
  case EXPR_POW: return int_pow(arena, a, b);
  case EXPR_UMAX:
  case EXPR_SMAX:
  case EXPR_ANY:
  case EXPR_ANY_SEQ: return int_max(a, b, kind_sign(kind));
  default: return int_min(a, b, kind_sign(kind));
  }
}

static Int value_of(const Application *node) {
  Arena *arena = node->arena;
  const Expr *e = node->e;
  const Int *operands = node->operands;
  uint32_t width = e->type.width;
  Int value = operands[0];
  switch (e->kind) {
  case EXPR_TRUNC:
  case EXPR_ZEXT:
  case EXPR_SEXT:
  case EXPR_PTRTOADDR:
  case EXPR_PTRTOINT: return int_resize(arena, value, width, kind_sign(e->kind));
  case EXPR_REC: return polynomial_value(arena, operands, node->count, node->iteration);
  case EXPR_GEOMETRIC: return int_mul(arena, value, int_pow(arena, operands[1], node->iteration));
  case EXPR_SELECT: return operands[1];
  case EXPR_CTPOP: return int_from(arena, width, int_population(value));
  case EXPR_CTLZ: return int_from(arena, width, int_leading_zeros(value));
  case EXPR_CTTZ: return int_from(arena, width, int_trailing_zeros(value));
  case EXPR_ISQRT: return int_sqrt(arena, value);
  case EXPR_COMPARE: return int_from(arena, 1, int_compare(e->comparison, value, operands[1]));
  case EXPR_NO_WRAP: return int_from(arena, 1, stays_in_type(node));
  default:
    for (uint32_t i = 1; i < node->count; i++)
      value = combine(arena, e->kind, value, operands[i]);
    return value;
  }
}

/* A wrap predicate reads its recurrence's operands, and not its value. */
static const Expr *operand_owner(const Expr *e) {
  return e->kind == EXPR_NO_WRAP ? e->operands[0] : e;
}

static Evaluation evaluate_leaf(Evaluator *evaluator, const Expr *e) {
  Evaluation result = {.culprit = e};
  if (e->kind == EXPR_CONSTANT)
    result.value = e->value;
  else if (e->kind == EXPR_SYMBOL && !e->symbol->is_null)
    result.outcome = evaluator->symbol(evaluator, e, &result.value);
  else if (e->kind == EXPR_VSCALE && !evaluator->vscale)
    result.outcome = OUTCOME_MISSING;
  else
    result.value =
        int_from(evaluator->arena, e->type.width, e->kind == EXPR_VSCALE ? evaluator->vscale : 0);
  return result;
}

static Evaluation apply(Evaluator *evaluator, Application *node) {
  const Expr *e = node->e;
  const Expr *owner = operand_owner(e);
  if (kind_is_recurrence(e->kind) && node->count == 1)
    return (Evaluation){.value = node->operands[0]};
  if (kind_is_recurrence(owner->kind) &&
      !evaluator->iteration(evaluator, owner->loop, &node->iteration))
    return (Evaluation){.outcome = OUTCOME_MISSING, .culprit = owner};
  if (e->kind == EXPR_UDIV && int_is_zero(node->operands[1]))
    return (Evaluation){.outcome = OUTCOME_DIVISION_BY_ZERO, .culprit = e};
  Flags flag = evaluator->checks_flags ? violated_flag(node) : 0;
  if (flag)
    return (Evaluation){.outcome = OUTCOME_VIOLATION, .culprit = e, .flag = flag};
  return (Evaluation){.value = value_of(node)};
}

/* Iteration k reads k + 1 operands of a recurrence, as a phi reads no backedge before it is taken.
 */
static bool has_read_enough(Evaluator *evaluator, const Expr *e, uint32_t count) {
  Int iteration;
  return kind_is_recurrence(e->kind) && count && count < e->count &&
         evaluator->iteration(evaluator, e->loop, &iteration) &&
         int_clamped(iteration, count) < count;
}

/* The operand to evaluate after the `count` that have values, or null where those are enough. */
static const Expr *next_operand(Evaluator *evaluator, const Expr *e, const Int *values,
                                uint32_t count) {
  if (has_read_enough(evaluator, e, count))
    return NULL;
  if (count && e->kind == EXPR_SELECT)
    return count == 1 ? e->operands[int_is_zero(values[0]) ? 2 : 1] : NULL;
  if (count && (e->kind == EXPR_UMIN_SEQ || e->kind == EXPR_ALL_SEQ) &&
      int_is_zero(values[count - 1]))
    return NULL;
  if (count && e->kind == EXPR_ANY_SEQ && !int_is_zero(values[count - 1]))
    return NULL;
  e = operand_owner(e);
  return count < e->count ? e->operands[count] : NULL;
}

/* Most trees are small, and need neither a work list nor a table of what has been seen. */
static Evaluation evaluate_small(Evaluator *evaluator, const Expr *e) {
  Int values[SMALL_TREE];
  Application node = {.arena = evaluator->arena, .e = e, .operands = values};
  for (const Expr *next; (next = next_operand(evaluator, e, values, node.count));) {
    if (next->kind == EXPR_CONSTANT) {
      values[node.count++] = next->value;
      continue;
    }
    Evaluation part =
        next->count ? evaluate_small(evaluator, next) : evaluate_leaf(evaluator, next);
    if (part.outcome != OUTCOME_VALUE)
      return part;
    values[node.count++] = part.value;
  }
  return apply(evaluator, &node);
}

typedef struct Frame {
  const Expr *e;
  uint32_t first_value;
} Frame;

Evaluation expr_evaluate(Evaluator *evaluator, const Expr *root) {
  if (!root->count)
    return evaluate_leaf(evaluator, root);
  Arena *arena = evaluator->arena;
  host_poll(arena->host);
  if (root->size <= SMALL_TREE)
    return evaluate_small(evaluator, root);
  Frame first_frames[SMALL_TREE];
  Int first_values[SMALL_TREE];
  VECTOR(Frame) frames = {first_frames, 0, SMALL_TREE};
  VECTOR(Int) values = {first_values, 0, SMALL_TREE};
  Map seen = {0};
  VECTOR_PUSH(arena, &frames, (Frame){root, 0});
  for (;;) {
    host_poll(arena->host);
    Frame frame = frames.items[frames.count - 1];
    Application node = {.arena = arena,
                        .e = frame.e,
                        .operands = values.items + frame.first_value,
                        .count = values.count - frame.first_value};
    const Expr *next = next_operand(evaluator, frame.e, node.operands, node.count);
    const Int *known = next ? map_get(&seen, next) : NULL;
    if (next && next->count && !known) {
      VECTOR_PUSH(arena, &frames, (Frame){next, values.count});
      continue;
    }
    Evaluation result = known  ? (Evaluation){.value = *known}
                        : next ? evaluate_leaf(evaluator, next)
                               : apply(evaluator, &node);
    if (result.outcome != OUTCOME_VALUE || (!next && !--frames.count))
      return result;
    if (!next)
      values.count = frame.first_value;
    if (!next)
      map_put(arena, &seen, frame.e, arena_copy(arena, &result.value, sizeof(Int)));
    VECTOR_PUSH(arena, &values, result.value);
  }
}
