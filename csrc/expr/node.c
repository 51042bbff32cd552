/* Keeps one node for each structure, so that equality is identity. */
#include "expr/context.h"

enum { FIRST_TABLE_SIZE = 64 };

Slice kind_word(Kind kind) {
#define EXPR_KIND_WORD(NAME, text) {text, sizeof(text) - 1},
  static const Slice words[] = {EXPR_KINDS(EXPR_KIND_WORD)};
#undef EXPR_KIND_WORD
  return words[kind];
}

const char *kind_name(Kind kind) {
  return kind_word(kind).bytes;
}

static uint32_t free_slot(const uint32_t *hashes, uint32_t capacity, uint32_t hash) {
  uint32_t index = hash & (capacity - 1);
  while (hashes[index])
    index = (index + 1) & (capacity - 1);
  return index;
}

void expr_reserve(Context *ctx, uint32_t count) {
  uint32_t capacity = ctx->nodes.capacity ? ctx->nodes.capacity : FIRST_TABLE_SIZE;
  while (capacity / 2 < count)
    capacity *= 2;
  if (capacity == ctx->nodes.capacity)
    return;
  const Expr **slots = arena_allocate(&ctx->arena, capacity * sizeof(Expr *));
  uint32_t *hashes = ARENA_ARRAY(&ctx->arena, uint32_t, capacity);
  for (uint32_t i = 0; i < ctx->nodes.capacity; i++) {
    if (!ctx->nodes.hashes[i])
      continue;
    uint32_t index = free_slot(hashes, capacity, ctx->nodes.hashes[i]);
    hashes[index] = ctx->nodes.hashes[i];
    slots[index] = ctx->nodes.slots[i];
  }
  ctx->nodes.slots = slots;
  ctx->nodes.hashes = hashes;
  ctx->nodes.capacity = capacity;
}

static uint32_t finished_hash(uint64_t hash) {
  return (uint32_t)hash | 1U << 31;
}

typedef bool (*Match)(const Expr *e, const void *key);

static inline const Expr *find(const Context *ctx, uint32_t hash, Match matches, const void *key) {
  uint32_t mask = ctx->nodes.capacity - 1;
  for (uint32_t i = hash & mask; ctx->nodes.count && ctx->nodes.hashes[i]; i = (i + 1) & mask)
    if (ctx->nodes.hashes[i] == hash && matches(ctx->nodes.slots[i], key))
      return ctx->nodes.slots[i];
  return NULL;
}

static const Expr *insert(Context *ctx, const Expr *e) {
  host_poll(ctx->arena.host);
  if (ctx->nodes.count >= ctx->nodes.capacity / 2)
    expr_reserve(ctx, 4 * ctx->nodes.count + 1);
  uint32_t index = free_slot(ctx->nodes.hashes, ctx->nodes.capacity, e->hash);
  ctx->nodes.hashes[index] = e->hash;
  ctx->nodes.slots[index] = e;
  ctx->nodes.count++;
  return e;
}

/* It is its own canonical form, and has no operands yet. */
static inline Expr *new_node(Context *ctx, Kind kind, Type type, uint32_t count, uint32_t hash) {
  Expr *e = arena_allocate(&ctx->arena, sizeof(Expr) + count * sizeof(Expr *));
  *e = (Expr){
      .kind = (uint8_t)kind, .count = count, .size = 1, .type = type, .hash = hash, .canonical = e};
  return e;
}

/* The low bits stand for symbols and the high ones for loops. Neighbours never share one. */
static uint64_t leaf_bit(const Expr *e) {
  enum { SYMBOL_BITS = 47, LOOP_BITS = 17 };
  uint32_t bit = e->kind == EXPR_SYMBOL ? e->symbol->order % SYMBOL_BITS
                                        : SYMBOL_BITS + e->loop->position % LOOP_BITS;
  return (uint64_t)1 << bit;
}

static void describe_top(Expr *e) {
  if (kind_is_recurrence(e->kind)) {
    e->position = e->loop->position;
    e->leaves = leaf_bit(e);
    e->traits |= HAS_RECURRENCE | (e->flags ? HAS_FLAGGED_RECURRENCE : 0);
  } else if (e->kind == EXPR_VSCALE) {
    e->leaves = 1;
  } else if (e->kind == EXPR_UDIV) {
    const Expr *divisor = e->operands[1];
    e->traits |= expr_is_nonzero_constant(divisor) ? 0 : HAS_RISKY_DIVISION;
  }
  e->traits |= kind_is_extended(e->kind) ? HAS_EXTENDED_FORM : 0;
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

static bool is_constant(const Expr *e, const void *value) {
  return e->kind == EXPR_CONSTANT && int_equal(e->value, *(const Int *)value);
}

OUT_OF_LINE static const Expr *new_constant(Context *ctx, Int value, uint32_t hash) {
  Expr *e = new_node(ctx, EXPR_CONSTANT, integer_type(value.width), 0, hash);
  e->value = int_keep(&ctx->arena, value);
  return insert(ctx, e);
}

const Expr *expr_constant(Context *ctx, Int value) {
  uint32_t hash = finished_hash(int_hash(value));
  const Expr *known = find(ctx, hash, is_constant, &value);
  return known ? known : new_constant(ctx, value, hash);
}

const Expr *expr_integer(Context *ctx, uint32_t width, int64_t value) {
  return expr_constant(ctx, int_from_signed(&ctx->scratch, width, value));
}

const Expr *expr_vscale(Context *ctx, uint32_t width) {
  return expr_intern(ctx, &(Draft){.kind = EXPR_VSCALE, .type = integer_type(width)});
}

const Expr *expr_symbol(Context *ctx, Symbol *symbol) {
  Expr *e = new_node(ctx, EXPR_SYMBOL, symbol->type, 0,
                     finished_hash(hash_mix(EXPR_SYMBOL, symbol->order)));
  e->symbol = symbol;
  e->position = symbol->position;
  e->leaves = leaf_bit(e);
  e->traits = (symbol->is_undefined ? HAS_UNDEFINED : 0) | (symbol->loop ? HAS_VARYING_SYMBOL : 0);
  return symbol->node = e;
}

static uint32_t draft_hash(const Draft *draft) {
  uint64_t hash = draft->kind | draft->flags << 8 | draft->use_flags << 12 |
                  draft->comparison << 16 | (uint64_t)draft->type.width << 20;
  hash = hash_mix(hash << 20, draft->loop ? draft->loop->position : 0);
  for (uint32_t i = 0; i < draft->count; i++)
    hash = hash_mix(hash, draft->operands[i]->hash);
  return finished_hash(hash);
}

/* Null where the draft has no flag anywhere. A wrap predicate's flags are its meaning, and stay. */
static const Expr *canonical_form(Context *ctx, const Draft *draft) {
  Flags meaning = draft->kind == EXPR_NO_WRAP ? draft->flags : 0;
  bool differs = meaning != draft->flags || draft->use_flags;
  for (uint32_t i = 0; i < draft->count && !differs; i++)
    differs = draft->operands[i] != draft->operands[i]->canonical;
  if (!differs)
    return NULL;
  const Expr *few[FEW_OPERANDS];
  Draft plain = *draft;
  plain.flags = meaning;
  plain.use_flags = 0;
  plain.operands = operand_room(ctx, few, draft->count);
  for (uint32_t i = 0; i < draft->count; i++)
    plain.operands[i] = draft->operands[i]->canonical;
  return expr_intern(ctx, &plain);
}

static bool is_drafted(const Expr *e, const void *key) {
  const Draft *draft = key;
  if (e->kind != draft->kind || e->count != draft->count || e->flags != draft->flags ||
      e->use_flags != draft->use_flags || e->comparison != draft->comparison ||
      !type_equal(e->type, draft->type) || e->loop != draft->loop)
    return false;
  for (uint32_t i = 0; i < e->count; i++)
    if (e->operands[i] != draft->operands[i])
      return false;
  return true;
}

OUT_OF_LINE static const Expr *new_from_draft(Context *ctx, const Draft *draft, uint32_t hash) {
  const Expr *canonical = canonical_form(ctx, draft);
  Expr *e = new_node(ctx, draft->kind, draft->type, draft->count, hash);
  e->flags = (uint8_t)draft->flags;
  e->use_flags = (uint8_t)draft->use_flags;
  e->comparison = (uint8_t)draft->comparison;
  e->loop = draft->loop;
  e->canonical = canonical ? canonical : e;
  for (uint32_t i = 0; i < draft->count; i++)
    e->operands[i] = draft->operands[i];
  summarise(e);
  return insert(ctx, e);
}

const Expr *expr_intern(Context *ctx, const Draft *draft) {
  uint32_t hash = draft_hash(draft);
  const Expr *known = find(ctx, hash, is_drafted, draft);
  return known ? known : new_from_draft(ctx, draft, hash);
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
