#include "expr/expr.h"

/* Finding again that a tree this small stays as it is costs less than remembering it. */
enum { TINY_TREE = 3 };

static const Expr *walk_small(const Expr *e, Visitor visitor, void *data) {
  Visit visit = visitor(data, e);
  for (uint32_t i = 0; visit == VISIT_OPERANDS && i < e->count; i++) {
    const Expr *found = walk_small(e->operands[i], visitor, data);
    if (found)
      return found;
  }
  return visit == VISIT_STOP ? e : NULL;
}

OUT_OF_LINE static const Expr *walk_large(Context *ctx, const Expr *root, Visitor visitor,
                                          void *data) {
  ExprList pending = {0};
  Map seen = {0};
  list_push(ctx, &pending, root);
  while (pending.count) {
    const Expr *e = pending.items[--pending.count];
    if (map_get(&seen, e))
      continue;
    map_put(&ctx->scratch, &seen, e, e);
    host_poll(ctx->arena.host);
    Visit visit = visitor(data, e);
    if (visit == VISIT_STOP)
      return e;
    for (uint32_t i = e->count; visit == VISIT_OPERANDS && i-- > 0;)
      list_push(ctx, &pending, e->operands[i]);
  }
  return NULL;
}

const Expr *expr_walk(Context *ctx, const Expr *root, Visitor visitor, void *data) {
  return root->size <= SMALL_TREE ? walk_small(root, visitor, data)
                                  : walk_large(ctx, root, visitor, data);
}

static Visit find_part(void *data, const Expr *e) {
  const Expr *part = data;
  if (expr_same(e, part))
    return VISIT_STOP;
  return part->leaves & ~e->leaves ? VISIT_NEXT : VISIT_OPERANDS;
}

bool expr_contains(Context *ctx, const Expr *whole, const Expr *part) {
  return expr_walk(ctx, whole, find_part, (void *)part);
}

const Expr *rewriter_rebuild(Rewriter *rewriter, const Expr *e, const Expr *const *operands) {
  bool changed = false;
  for (uint32_t i = 0; i < e->count; i++) {
    changed |= operands[i] != e->operands[i];
    if (kind_is_recurrence(e->kind) && !expr_precedes(operands[i], e->loop))
      return NULL;
  }
  return changed ? expr_rebuild(rewriter->ctx, e, operands, rewriter->keeps_flags ? e->flags : 0)
                 : e;
}

typedef struct Frame {
  const Expr *e;
  uint32_t started; /* operands */
} Frame;

typedef struct Traversal {
  VECTOR(Frame) frames;
  ExprList results; /* of the open frames' finished operands */
} Traversal;

static const Expr *known_result(Rewriter *rewriter, const Expr *e) {
  const Expr *result = map_get(&rewriter->done, e);
  if (result || !rewriter->enter)
    return result;
  result = rewriter->enter(rewriter, e);
  if (result && result != e)
    map_put(&rewriter->ctx->scratch, &rewriter->done, e, result);
  return result;
}

static const Expr *finish(Rewriter *rewriter, const Expr *e, const Expr *const *operands) {
  host_poll(rewriter->ctx->arena.host);
  return (rewriter->leave ? rewriter->leave : rewriter_rebuild)(rewriter, e, operands);
}

static const Expr *remembered(Rewriter *rewriter, const Expr *e, const Expr *result) {
  if (result && e->count && (result != e || e->size > TINY_TREE))
    map_put(&rewriter->ctx->scratch, &rewriter->done, e, result);
  return result;
}

/* For a node that has no known result. */
static const Expr *rewrite_small(Rewriter *rewriter, const Expr *e) {
  const Expr *few[FEW_OPERANDS];
  const Expr **operands = operand_room(rewriter->ctx, few, e->count);
  for (uint32_t i = 0; i < e->count; i++) {
    const Expr *operand = e->operands[i];
    const Expr *known = known_result(rewriter, operand);
    operands[i] = known ? known : remembered(rewriter, operand, rewrite_small(rewriter, operand));
    if (!operands[i])
      return NULL;
  }
  return finish(rewriter, e, operands);
}

static void start(Rewriter *rewriter, Traversal *traversal, const Expr *e) {
  const Expr *result = known_result(rewriter, e);
  if (result)
    list_push(rewriter->ctx, &traversal->results, result);
  else
    VECTOR_PUSH(&rewriter->ctx->scratch, &traversal->frames, (Frame){e, 0});
}

OUT_OF_LINE static const Expr *rewrite_large(Rewriter *rewriter, const Expr *root) {
  Frame frames[SMALL_TREE];
  const Expr *results[SMALL_TREE];
  Traversal traversal = {{frames, 0, SMALL_TREE}, {results, 0, SMALL_TREE}};
  start(rewriter, &traversal, root);
  while (traversal.frames.count) {
    Frame *frame = &traversal.frames.items[traversal.frames.count - 1];
    if (frame->started < frame->e->count) {
      start(rewriter, &traversal, frame->e->operands[frame->started++]);
      continue;
    }
    traversal.frames.count--;
    traversal.results.count -= frame->e->count;
    const Expr *const *operands = traversal.results.items + traversal.results.count;
    const Expr *result = remembered(rewriter, frame->e, finish(rewriter, frame->e, operands));
    if (!result)
      return NULL;
    list_push(rewriter->ctx, &traversal.results, result);
  }
  return traversal.results.items[0];
}

const Expr *rewrite(Rewriter *rewriter, const Expr *root) {
  if (root->size > SMALL_TREE)
    return rewrite_large(rewriter, root);
  const Expr *known = known_result(rewriter, root);
  return known ? known : rewrite_small(rewriter, root);
}
