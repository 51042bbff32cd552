#include "expand/expand.h"

#include "expand/binomial.h"

/* A node with the values of its operands. */
typedef struct Node {
  Expander *expander;
  Emitter *emitter;
  const Expr *e;
  const Operand *operands;
  uint32_t count;
} Node;

static Operand plus(Emitter *emitter, Operand a, Operand b) {
  if (!operand_is_pointer(a) && !operand_is_pointer(b))
    return emit_binary(emitter, "add", a, b);
  Operand base = operand_is_pointer(a) ? a : b;
  Operand offset = operand_is_pointer(a) ? b : a;
  return emit(emitter, base,
              spell(emitter, "getelementptr i8, %s %s, %s %s", base.type, base.name, offset.type,
                    offset.name));
}

/* Code in a dominator may be reused. */
static bool is_at_hand(const Expander *expander, const IrBlock *block) {
  return !block || ir_dominates(block, expander->block);
}

/* Of the recurrence's operands from `first` on. A coefficient that is 0 needs no code. */
static Operand polynomial(const Node *rec, uint32_t first, Binomials *binomials) {
  Emitter *emitter = rec->emitter;
  Operand value = rec->operands[first];
  for (uint32_t i = first + 1; i < rec->count; i++)
    if (!expr_is_zero(rec->e->operands[i])) {
      Operand choices = binomial(emitter, binomials, i - first);
      value = plus(emitter, value, emit_binary(emitter, "mul", rec->operands[i], choices));
    }
  return value;
}

/* Whether start + step * n, as a true integer, lies outside the type in the start's reading. */
static Operand line_exceeds(Emitter *emitter, Operand start, Sign sign, Operand step,
                            Sign step_sign, Operand n) {
  uint32_t wide = start.width + n.width + 2;
  Operand origin = emit_resize(emitter, start, wide, sign);
  Operand stride = emit_resize(emitter, step, wide, step_sign);
  Operand travel = emit_binary(emitter, "mul", stride, emit_resize(emitter, n, wide, UNSIGNED));
  return emit_exceeds(emitter, emit_binary(emitter, "add", origin, travel), start.width, sign);
}

/* The sum or product is taken again in a type that holds it. */
static Operand total_exceeds(Emitter *emitter, Kind kind, const Operand *operands, uint32_t count,
                             Sign sign) {
  uint32_t width = operands[0].width;
  uint32_t wide = kind == EXPR_MUL ? width * count : width + 32 - (uint32_t)__builtin_clz(count);
  Operand total = emit_resize(emitter, operands[0], wide, sign);
  for (uint32_t i = 1; i < count; i++)
    total =
        emit_binary(emitter, kind_name(kind), total, emit_resize(emitter, operands[i], wide, sign));
  return emit_exceeds(emitter, total, width, sign);
}

static Operand iteration_of(const Node *node) {
  return node->expander->iteration(node->expander, node->e->loop);
}

/* The binomials of a loop's iteration in one width, and where the last of their code is. */
typedef struct Shared Shared;
struct Shared {
  Binomials binomials;
  const IrBlock *block;
  Shared *next; /* of another width */
};

static Shared *shared_by(const Node *rec) {
  Expander *expander = rec->expander;
  Arena *arena = rec->emitter->arena;
  Shared *first = (Shared *)map_get(&expander->binomials, rec->e->loop);
  for (Shared *shared = first; shared; shared = shared->next)
    if (shared->binomials.width == rec->e->type.width)
      return shared;
  Shared *added = arena_copy(arena, &(Shared){.next = first}, sizeof(Shared));
  map_put(arena, &expander->binomials, rec->e->loop, added);
  return added;
}

static Binomials *binomials_of(const Node *rec) {
  Operand n = iteration_of(rec);
  Shared *shared = shared_by(rec);
  if (!shared->binomials.width || !is_at_hand(rec->expander, shared->block))
    shared->binomials = (Binomials){.n = n, .width = rec->e->type.width};
  shared->block = rec->expander->block;
  return &shared->binomials;
}

static Operand travels_round(Emitter *emitter, Operand step, Operand n) {
  Operand zero = operand_integer(emitter, step.width, 0);
  Operand falls = emit_compare(emitter, CMP_SLT, step, zero);
  Operand size = emit_select(emitter, falls, emit_binary(emitter, "sub", zero, step), step);
  return line_exceeds(emitter, zero, UNSIGNED, size, UNSIGNED, n);
}

/* Of a higher degree only the latest step is tested: the others were on their own iterations. */
static Operand recurrence_wraps(const Node *rec, Sign sign) {
  Emitter *emitter = rec->emitter;
  Operand n = iteration_of(rec);
  if (rec->count == 2)
    return line_exceeds(emitter, rec->operands[0], sign, rec->operands[1], sign, n);
  Operand before = emit_binary(emitter, "sub", n, operand_integer(emitter, n.width, 1));
  Binomials binomials = {.n = before, .width = rec->e->type.width};
  Operand terms[2];
  for (uint32_t i = 0; i < 2; i++)
    terms[i] = polynomial(rec, i, &binomials);
  Operand wraps = total_exceeds(emitter, EXPR_ADD, terms, 2, sign);
  return emit_and(emitter, wraps, emit_compare_to_zero(emitter, CMP_NE, n));
}

static Operand own_fault(const Node *node) {
  Emitter *emitter = node->emitter;
  const Expr *e = node->e;
  if (e->kind == EXPR_UDIV && !expr_is_nonzero_constant(e->operands[1]))
    return emit_compare_to_zero(emitter, CMP_EQ, node->operands[1]);
  if (expr_is_affine(e) && e->flags == FLAG_NW && !e->use_flags)
    return travels_round(emitter, node->operands[1], iteration_of(node));
  Operand fault = operand_truth(false);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if (expr_has_flag(e, sign))
      fault = emit_or(emitter, fault,
                      e->kind == EXPR_REC
                          ? recurrence_wraps(node, sign)
                          : total_exceeds(emitter, e->kind, node->operands, node->count, sign));
  return fault;
}

static Operand quotient(const Node *node, Operand dividend, Operand divisor) {
  Emitter *emitter = node->emitter;
  if (!expr_is_nonzero_constant(node->e->operands[1]))
    divisor = emit_select(emitter, emit_compare_to_zero(emitter, CMP_EQ, divisor),
                          operand_integer(emitter, divisor.width, 1), divisor);
  return emit_binary(emitter, "udiv", dividend, divisor);
}

static Operand combine(const Node *node, Operand a, Operand b) {
  Emitter *emitter = node->emitter;
  Kind kind = node->e->kind;
  switch (kind) {
  case EXPR_ADD: return plus(emitter, a, b);
  case EXPR_MUL: return emit_binary(emitter, "mul", a, b);
  case EXPR_UDIV: return quotient(node, a, b);
  case EXPR_POW: return expand_power(node->expander, a, b);
  case EXPR_COMPARE: return emit_compare(emitter, node->e->comparison, a, b);
  case EXPR_ALL:
  case EXPR_ALL_SEQ: return emit_and(emitter, a, b);
  case EXPR_ANY:
  case EXPR_ANY_SEQ: return emit_or(emitter, a, b);
  default: break;
  }
  Comparison better = comparison_with_sign(kind_is_max(kind) ? CMP_UGT : CMP_ULT, kind_sign(kind));
  return emit_select(emitter, emit_compare(emitter, better, a, b), a, b);
}

static Operand bit_count(Emitter *emitter, Kind kind, Operand a) {
  const char *zero_is_poison = kind == EXPR_CTPOP ? "" : ", i1 false";
  return emit(emitter, a,
              spell(emitter, "call %s @llvm.%s.%s(%s %s%s)", a.type, kind_name(kind), a.type,
                    a.type, a.name, zero_is_poison));
}

static Operand value_of(const Node *node) {
  Emitter *emitter = node->emitter;
  const Expr *e = node->e;
  const Operand *operands = node->operands;
  Operand value = operands[0];
  switch (e->kind) {
  case EXPR_TRUNC:
  case EXPR_ZEXT:
  case EXPR_SEXT:
  case EXPR_PTRTOADDR:
  case EXPR_PTRTOINT: return emit_resize(emitter, value, e->type.width, kind_sign(e->kind));
  case EXPR_REC: return polynomial(node, 0, binomials_of(node));
  case EXPR_GEOMETRIC:
    return emit_binary(emitter, "mul", value,
                       expand_power(node->expander, operands[1], iteration_of(node)));
  case EXPR_SELECT: return emit_select(emitter, value, operands[1], operands[2]);
  case EXPR_CTPOP:
  case EXPR_CTLZ:
  case EXPR_CTTZ: return bit_count(emitter, e->kind, value);
  case EXPR_ISQRT: return expand_square_root(node->expander, value);
  default:
    for (uint32_t i = 1; i < node->count; i++)
      value = combine(node, value, operands[i]);
    return value;
  }
}

static Operand stays_in_type(const Node *predicate, Operand last) {
  Emitter *emitter = predicate->emitter;
  const Operand *operands = predicate->operands;
  Operand leaves = operand_truth(false);
  for (Sign sign = UNSIGNED; sign <= SIGNED; sign++)
    if (predicate->e->flags & flag_of(sign))
      leaves = emit_or(emitter, leaves,
                       line_exceeds(emitter, operands[0], sign, operands[1], SIGNED, last));
  return emit_not(emitter, leaves);
}

/* Whether an operand is evaluated, given that the one before it is `needed`. */
static Operand is_needed(const Node *node, uint32_t index, Operand needed) {
  Emitter *emitter = node->emitter;
  Kind kind = node->e->kind;
  if (!index)
    return needed;
  if (kind == EXPR_SELECT)
    return index == 1 ? node->operands[0] : emit_not(emitter, node->operands[0]);
  if (kind_is_recurrence(kind) && index == 1)
    return emit_compare_to_zero(emitter, CMP_NE, iteration_of(node));
  if (kind != EXPR_UMIN_SEQ && kind != EXPR_ALL_SEQ && kind != EXPR_ANY_SEQ)
    return needed;
  Comparison goes_on = kind == EXPR_ANY_SEQ ? CMP_EQ : CMP_NE;
  Operand undecided = emit_compare_to_zero(emitter, goes_on, node->operands[index - 1]);
  return emit_and(emitter, needed, undecided);
}

/* A wrap predicate reads its recurrence's operands, and not its value. */
static const Expr *operand_owner(const Expr *e) {
  return e->kind == EXPR_NO_WRAP ? e->operands[0] : e;
}

typedef struct Done {
  Expansion expansion;
  const IrBlock *block;
} Done;

/* Null unless the node's code has been written, and is at hand here. */
static const Expansion *expansion_of(const Expander *expander, const Expr *e) {
  const Done *done = map_get(&expander->done, e);
  return done && is_at_hand(expander, done->block) ? &done->expansion : NULL;
}

static Expansion flawless(Operand value) {
  return (Expansion){value, operand_truth(false), operand_truth(false)};
}

/* The operands are done. `last` is read by a wrap predicate alone. */
static Expansion apply(Expander *expander, const Expr *e, Operand last) {
  Emitter *emitter = &expander->emitter;
  const Expr *owner = operand_owner(e);
  Operand *operands = ARENA_ARRAY(emitter->arena, Operand, owner->count);
  Node node = {expander, emitter, e, operands, owner->count};
  Expansion result = flawless(last);
  Operand needed = operand_truth(true);
  for (uint32_t i = 0; i < node.count; i++) {
    const Expansion *part = expansion_of(expander, owner->operands[i]);
    operands[i] = part->value;
    if (!expander->checks)
      continue;
    needed = is_needed(&node, i, needed);
    result.poison = emit_or(emitter, result.poison, emit_and(emitter, needed, part->poison));
    result.faulty = emit_or(emitter, result.faulty, emit_and(emitter, needed, part->faulty));
  }
  result.value = e == owner ? value_of(&node) : stays_in_type(&node, last);
  if (expander->checks && e == owner)
    result.faulty = emit_or(emitter, result.faulty, own_fault(&node));
  return result;
}

static Expansion expand_node(Expander *expander, const Expr *e) {
  Emitter *emitter = &expander->emitter;
  if (e->kind == EXPR_NO_WRAP)
    return apply(expander, e, expander->iteration(expander, e->operands[0]->loop));
  if (e->count)
    return apply(expander, e, (Operand){0});
  if (e->kind == EXPR_CONSTANT)
    return flawless(operand_constant(emitter, e->value));
  Operand typed = operand_of_type(emitter, e->type, "null");
  if (e->kind == EXPR_VSCALE) {
    const char *call = spell(emitter, "call %s @llvm.vscale.%s()", typed.type, typed.type);
    return flawless(emit_freeze(emitter, emit(emitter, typed, call)));
  }
  if (e->symbol->is_null)
    return flawless(typed);
  Expansion symbol = expander->symbol(expander, e->symbol);
  symbol.value = emit_freeze(emitter, symbol.value);
  symbol.faulty = operand_truth(false);
  return symbol;
}

enum { SHALLOW_TREE = 32 };

typedef struct Frame {
  const Expr *e;
  uint32_t next;
} Frame;

Expansion expand(Expander *expander, const Expr *root) {
  Arena *arena = expander->emitter.arena;
  Frame first[SHALLOW_TREE];
  VECTOR(Frame) frames = {first, 0, SHALLOW_TREE};
  VECTOR_PUSH(arena, &frames, (Frame){root, 0});
  while (frames.count) {
    Frame *frame = &frames.items[frames.count - 1];
    const Expr *owner = operand_owner(frame->e);
    if (expansion_of(expander, frame->e)) {
      frames.count--;
    } else if (frame->next < owner->count) {
      const Expr *operand = owner->operands[frame->next++];
      VECTOR_PUSH(arena, &frames, (Frame){operand, 0});
    } else {
      Done result = {expand_node(expander, frame->e), expander->block};
      map_put(arena, &expander->done, frame->e, arena_copy(arena, &result, sizeof result));
    }
  }
  return *expansion_of(expander, root);
}

Expansion expand_no_wrap(Expander *expander, const Expr *predicate, Operand last) {
  const Expr *rec = predicate->operands[0];
  for (uint32_t i = 0; i < rec->count; i++)
    expand(expander, rec->operands[i]);
  return apply(expander, predicate, last);
}
