/* Keeps one node for each structure, so that equality is identity. */
#include "expr/context.h"

enum { FIRST_TABLE_SIZE = 64 };

const char *kind_name(Kind kind) {
#define EXPR_KIND_TEXT(NAME, text) text,
  static const char *const names[] = {EXPR_KINDS(EXPR_KIND_TEXT)};
#undef EXPR_KIND_TEXT
  return names[kind];
}

static void make_room(Context *ctx) {
  if (ctx->nodes.count < ctx->nodes.capacity / 2)
    return;
  uint32_t capacity = ctx->nodes.capacity ? 4 * ctx->nodes.capacity : FIRST_TABLE_SIZE;
  const Expr **slots = ARENA_ARRAY(&ctx->arena, const Expr *, capacity);
  for (uint32_t i = 0; i < ctx->nodes.capacity; i++) {
    const Expr *e = ctx->nodes.slots[i];
    if (!e)
      continue;
    uint32_t index = e->hash & (capacity - 1);
    while (slots[index])
      index = (index + 1) & (capacity - 1);
    slots[index] = e;
  }
  ctx->nodes.slots = slots;
  ctx->nodes.capacity = capacity;
}

/* `head` is a node without its operands. */
static bool matches(const Expr *e, const Expr *head, const Expr *const *operands) {
  if (e->hash != head->hash || e->kind != head->kind || e->count != head->count ||
      e->flags != head->flags || e->use_flags != head->use_flags ||
      e->comparison != head->comparison || !type_equal(e->type, head->type))
    return false;
  if (e->kind == EXPR_CONSTANT)
    return int_equal(e->value, head->value);
  if (e->kind == EXPR_SYMBOL)
    return e->symbol == head->symbol;
  for (uint32_t i = 0; i < e->count; i++)
    if (e->operands[i] != operands[i])
      return false;
  return e->loop == head->loop;
}

/* The slot that holds the node, or the empty one where it belongs. */
static const Expr **find(Context *ctx, const Expr *head, const Expr *const *operands) {
  make_room(ctx);
  uint32_t mask = ctx->nodes.capacity - 1;
  uint32_t index = head->hash & mask;
  while (ctx->nodes.slots[index] && !matches(ctx->nodes.slots[index], head, operands))
    index = (index + 1) & mask;
  return &ctx->nodes.slots[index];
}

/* The low bits stand for symbols and the high ones for loops. Neighbours never share one. */
static uint64_t leaf_bit(const Expr *e) {
  enum { SYMBOL_BITS = 47, LOOP_BITS = 17 };
  uint32_t bit = e->kind == EXPR_SYMBOL ? e->symbol->order % SYMBOL_BITS
                                        : SYMBOL_BITS + e->loop->position % LOOP_BITS;
  return (uint64_t)1 << bit;
}

static void describe_top(Expr *e) {
  e->size = 1;
  if (e->kind == EXPR_SYMBOL) {
    e->position = e->symbol->position;
    e->leaves = leaf_bit(e);
    e->traits |= e->symbol->is_undefined ? HAS_UNDEFINED : 0;
    e->traits |= e->symbol->loop ? HAS_VARYING_SYMBOL : 0;
  } else if (kind_is_recurrence(e->kind)) {
    e->position = e->loop->position;
    e->leaves = leaf_bit(e);
    e->traits |= HAS_RECURRENCE;
  } else if (e->kind == EXPR_VSCALE) {
    e->leaves = 1;
  } else if (e->kind == EXPR_UDIV) {
    const Expr *divisor = e->operands[1];
    e->traits |= expr_is_nonzero_constant(divisor) ? 0 : HAS_RISKY_DIVISION;
  }
  e->traits |= e->kind >= EXPR_GEOMETRIC && e->kind <= EXPR_POW ? HAS_EXTENDED_FORM : 0;
  e->traits |= e->use_flags ? HAS_USE_FLAGS : 0;
}

static void summarise(Expr *e) {
  describe_top(e);
  for (uint32_t i = 0; i < e->count; i++) {
    const Expr *operand = e->operands[i];
    e->traits |= operand->traits;
    e->leaves |= operand->leaves;
    if (operand->position > e->position)
      e->position = operand->position;
    if (__builtin_add_overflow(e->size, operand->size, &e->size))
      e->size = UINT32_MAX;
  }
}

/* A null `canonical` makes the node its own canonical form. */
static const Expr *insert(Context *ctx, const Expr **slot, const Expr *head,
                          const Expr *const *operands, const Expr *canonical) {
  host_poll(ctx->arena.host);
  Expr *e = arena_allocate(&ctx->arena, sizeof(Expr) + head->count * sizeof(Expr *));
  *e = *head;
  for (uint32_t i = 0; i < head->count; i++)
    e->operands[i] = operands[i];
  if (e->kind == EXPR_CONSTANT)
    e->value = int_keep(&ctx->arena, e->value);
  e->canonical = canonical ? canonical : e;
  summarise(e);
  ctx->nodes.count++;
  *slot = e;
  return e;
}

static const Expr *leaf(Context *ctx, Expr *head, uint64_t identity) {
  head->hash = (uint32_t)hash_mix(hash_mix(head->kind, head->type.width), identity);
  const Expr **slot = find(ctx, head, NULL);
  return *slot ? *slot : insert(ctx, slot, head, NULL, NULL);
}

const Expr *expr_constant(Context *ctx, Int value) {
  Expr head = {.kind = EXPR_CONSTANT, .type = integer_type(value.width), .value = value};
  return leaf(ctx, &head, int_hash(value));
}

const Expr *expr_integer(Context *ctx, uint32_t width, int64_t value) {
  return expr_constant(ctx, int_from_signed(&ctx->scratch, width, value));
}

const Expr *expr_vscale(Context *ctx, uint32_t width) {
  Expr head = {.kind = EXPR_VSCALE, .type = integer_type(width)};
  return leaf(ctx, &head, 0);
}

const Expr *expr_symbol(Context *ctx, const Symbol *symbol) {
  Expr head = {.kind = EXPR_SYMBOL, .type = symbol->type, .symbol = symbol};
  return leaf(ctx, &head, symbol->order);
}

static uint32_t draft_hash(const Draft *draft) {
  uint64_t hash = draft->kind | draft->flags << 8 | draft->use_flags << 12 |
                  draft->comparison << 16 | (uint64_t)draft->type.width << 20;
  hash = hash_mix(hash << 20, draft->loop ? draft->loop->position : 0);
  for (uint32_t i = 0; i < draft->count; i++)
    hash = hash_mix(hash, draft->operands[i]->hash);
  return (uint32_t)hash;
}

/* Null where the draft has no flag anywhere. A wrap predicate's flags are its meaning, and stay. */
static const Expr *canonical_form(Context *ctx, const Draft *draft) {
  Draft plain = *draft;
  plain.flags = draft->kind == EXPR_NO_WRAP ? draft->flags : 0;
  plain.use_flags = 0;
  bool differs = plain.flags != draft->flags || draft->use_flags;
  for (uint32_t i = 0; i < draft->count && !differs; i++)
    differs = draft->operands[i] != draft->operands[i]->canonical;
  if (!differs)
    return NULL;
  ArenaMark mark = arena_mark(&ctx->scratch);
  plain.operands = arena_allocate(&ctx->scratch, draft->count * sizeof(Expr *));
  for (uint32_t i = 0; i < draft->count; i++)
    plain.operands[i] = draft->operands[i]->canonical;
  const Expr *canonical = expr_intern(ctx, &plain);
  arena_release(&ctx->scratch, mark);
  return canonical;
}

const Expr *expr_intern(Context *ctx, const Draft *draft) {
  Expr head = {.kind = (uint8_t)draft->kind,
               .flags = (uint8_t)draft->flags,
               .use_flags = (uint8_t)draft->use_flags,
               .comparison = (uint8_t)draft->comparison,
               .count = draft->count,
               .type = draft->type,
               .hash = draft_hash(draft),
               .loop = draft->loop};
  const Expr **slot = find(ctx, &head, draft->operands);
  if (*slot)
    return *slot;
  const Expr *canonical = canonical_form(ctx, draft);
  if (canonical)
    slot = find(ctx, &head, draft->operands);
  return insert(ctx, slot, &head, draft->operands, canonical);
}

Draft expr_draft(const Expr *e) {
  return (Draft){.kind = e->kind,
                 .type = e->type,
                 .flags = e->flags,
                 .use_flags = e->use_flags,
                 .comparison = e->comparison,
                 .loop = kind_is_recurrence(e->kind) ? e->loop : NULL,
                 .count = e->count,
                 .operands = (const Expr **)e->operands};
}

static const Expr *reflag(Context *ctx, const Expr *e, Flags flags, Flags use_flags) {
  if (e->kind != EXPR_REC && e->kind != EXPR_ADD && e->kind != EXPR_MUL)
    return e;
  if (e->kind != EXPR_REC)
    flags &= FLAGS_BOTH;
  else if (flags)
    flags |= FLAG_NW;
  use_flags &= FLAGS_BOTH & ~flags;
  if (flags == e->flags && use_flags == e->use_flags)
    return e;
  Draft draft = expr_draft(e);
  draft.flags = flags;
  draft.use_flags = use_flags;
  return expr_intern(ctx, &draft);
}

const Expr *expr_with_flags(Context *ctx, const Expr *e, Flags flags) {
  return flags & ~e->flags ? reflag(ctx, e, e->flags | flags, e->use_flags) : e;
}

const Expr *expr_with_use_flags(Context *ctx, const Expr *e, Flags flags) {
  return flags ? reflag(ctx, e, e->flags, e->use_flags | flags) : e;
}
