#include "expr/context.h"

Limits limits_standard(void) {
#define CONTEXT_LIMIT_DEFAULT(name, standard, greatest) .name = (standard),
  return (Limits){CONTEXT_LIMITS(CONTEXT_LIMIT_DEFAULT)};
#undef CONTEXT_LIMIT_DEFAULT
}

const char *limit_name(Limit limit) {
#define CONTEXT_LIMIT_NAME(name, standard, greatest) #name,
  static const char *const NAMES[] = {CONTEXT_LIMITS(CONTEXT_LIMIT_NAME)};
#undef CONTEXT_LIMIT_NAME
  return NAMES[limit];
}

bool limit_reached(Context *ctx, Limit limit) {
  ctx->reached |= (LimitSet)1 << limit;
  return true;
}

void context_open(Context *ctx, Host *host, const Limits *limits, const Facts *facts) {
  Arena empty = {.host = host};
  *ctx = (Context){
      .arena = empty, .scratch = empty, .notebook = empty, .limits = *limits, .facts = facts};
  ctx->vscale = range_half_open(&ctx->arena, int_from(&ctx->arena, INT_WORD_BITS, 1),
                                int_from(&ctx->arena, INT_WORD_BITS, 0));
}

void context_close(Context *ctx) {
  arena_close(&ctx->arena);
  arena_close(&ctx->scratch);
  arena_close(&ctx->notebook);
}

void context_enter(Context *ctx) {
  arena_release(&ctx->scratch, (ArenaMark){0});
  ctx->effort = (Effort){0};
  ctx->recorder = NULL;
}

void context_will_note(Context *ctx, const Expr *e) {
  VECTOR_PUSH(&ctx->notebook, &ctx->noted, e);
}

void context_forget(Context *ctx, uint32_t mark, Position from) {
  uint32_t kept = mark;
  for (uint32_t i = mark; i < ctx->noted.count; i++) {
    const Expr *e = ctx->noted.items[i];
    if (e->position >= from)
      *expr_notes(e) = (Notes){.established = e->notes.established};
    else
      ctx->noted.items[kept++] = e;
  }
  ctx->noted.count = kept;
}

void context_forget_all(Context *ctx) {
  for (uint32_t i = 0; ctx->nodes.count && i < ctx->nodes.capacity; i++)
    if (ctx->nodes.hashes[i])
      *expr_notes(ctx->nodes.slots[i]) = (Notes){0};
  ctx->noted = (ExprList){0};
  arena_release(&ctx->notebook, (ArenaMark){0});
}

Bounds bounds_unknown(Arena *arena, uint32_t width) {
  Range full = range_full(arena, width);
  return (Bounds){{full, full}, int_from(arena, width, 1)};
}

Bounds bounds_keep(Arena *arena, Bounds bounds) {
  if (bounds.multiple.width <= INT_WORD_BITS)
    return bounds;
  return (Bounds){
      {range_keep(arena, bounds.range[UNSIGNED]), range_keep(arena, bounds.range[SIGNED])},
      int_keep(arena, bounds.multiple)};
}

/* Declarations sort after all that a function defines, and lie after all of its positions. */
static const uint32_t FIRST_DECLARATION = 1U << 31;

const Expr *context_declare_variable(Context *ctx, Slice name, Type type, const Bounds *bounds,
                                     const Loop *loop) {
  Symbol *symbol = ARENA_NEW(&ctx->arena, Symbol);
  symbol->name = slice_keep(&ctx->arena, name);
  symbol->type = type;
  symbol->rank[0] = (uint64_t)(type.pointer != 0) << 63;
  symbol->order = FIRST_DECLARATION + ctx->declarations++;
  symbol->loop = loop;
  symbol->position = loop ? symbol->order : 0;
  symbol->bounds =
      bounds ? bounds_keep(&ctx->arena, *bounds) : bounds_unknown(&ctx->arena, type.width);
  return expr_symbol(ctx, symbol);
}

const Expr *context_declare_symbol(Context *ctx, Slice name, Type type, const Bounds *bounds) {
  return context_declare_variable(ctx, name, type, bounds, NULL);
}

Loop *context_declare_loop(Context *ctx, Slice name, const Loop *parent) {
  Loop *loop = ARENA_NEW(&ctx->arena, Loop);
  loop->name = slice_keep(&ctx->arena, name);
  loop->parent = parent;
  loop->depth = parent ? parent->depth + 1 : 1;
  loop->position = FIRST_DECLARATION + ctx->declarations++;
  return loop;
}

bool loop_contains(const Loop *outer, const Loop *inner) {
  if (!outer)
    return true;
  while (inner && inner->depth > outer->depth)
    inner = inner->parent;
  return inner == outer;
}

bool expr_may_be_lowest(Context *ctx, const Expr *e) {
  return range_contains(expr_range(ctx, e, SIGNED),
                        int_lowest(&ctx->scratch, e->type.width, SIGNED));
}

bool expr_is_non_zero(Context *ctx, const Expr *e) {
  Int zero = int_from(&ctx->scratch, e->type.width, 0);
  return !range_contains(expr_range(ctx, e, UNSIGNED), zero) ||
         !range_contains(expr_range(ctx, e, SIGNED), zero);
}
