#include "check/transcript.h"

void transcript_open(Transcript *transcript, Host *host, const IrFunction *function) {
  Limits limits = limits_standard();
  *transcript = (Transcript){.function = function};
  context_open(&transcript->ctx, host, &limits, NULL);
}

void transcript_close(Transcript *transcript) {
  context_close(&transcript->ctx);
}

static bool is_modelled(const IrValue *value) {
  return value && analysis_models(value->type);
}

static const IrValue *find_constant(const IrFunction *function, Slice name) {
  for (uint32_t i = 0; i < function->values.count; i++) {
    const IrValue *user = function->values.items[i];
    host_poll(function->module->arena.host);
    for (uint32_t k = 0; k < user->operand_count; k++)
      if (ir_is_constant(user->operands[k]) && slice_equal(user->operands[k]->name, name))
        return user->operands[k];
  }
  IrModule *module = function->module;
  bool is_null = slice_equal(name, slice_of("null"));
  return is_null ? ir_simple_constant(module, IR_ZERO, ir_pointer_type(module, 0)) : NULL;
}

const IrValue *transcript_find(Transcript *transcript, Slice name) {
  const IrFunction *function = transcript->function;
  const IrValue *value = !name.length           ? NULL
                         : name.bytes[0] == '%' ? ir_find_value(function, name)
                         : name.bytes[0] == '@' ? ir_find_global(function->module, name)
                                                : find_constant(function, name);
  /* An added value may have the name of a load that reads it. */
  if (value && slice_equal(ir_replacement(value)->name, value->name))
    value = ir_replacement(value);
  return is_modelled(value) ? value : NULL;
}

static Bounds declared_bounds(Arena *arena, const IrValue *value) {
  uint32_t width = analysis_type(value->type).width;
  Bounds bounds = bounds_unknown(arena, width);
  if (!ir_is_local(value))
    return bounds;
  IrAttributes attributes = ir_value_attributes(value);
  if (!ir_is_pointer(value->type))
    bounds.range[UNSIGNED] = ir_declared_range(arena, value, UNSIGNED);
  else if (attributes.flags & IR_NONNULL)
    bounds.range[UNSIGNED] = range_non_zero(arena, width);
  if (attributes.alignment)
    bounds.multiple = int_from(arena, width, attributes.alignment);
  return bounds;
}

static Symbol *symbol_of(Transcript *transcript, const IrValue *value) {
  Context *ctx = &transcript->ctx;
  Symbol *known = (Symbol *)map_get(&transcript->twins, value);
  if (known)
    return known;
  Symbol *symbol = ARENA_NEW(&ctx->arena, Symbol);
  *symbol = (Symbol){.name = value->name,
                     .type = analysis_type(value->type),
                     .order = ctx->declarations++,
                     .is_null = value->kind == IR_NULL,
                     .bounds = declared_bounds(&ctx->arena, value),
                     .origin = value};
  map_put(&ctx->arena, &transcript->twins, value, symbol);
  expr_symbol(ctx, symbol);
  return symbol;
}

/* A report states no multiple, but the ends of its ranges show the low zeros that it may know of.
 */
static void narrow_symbol(Transcript *transcript, const IrValue *value, Range range) {
  Arena *arena = &transcript->ctx.arena;
  Bounds *bounds = &symbol_of(transcript, value)->bounds;
  Sign place = range_is_full(bounds->range[SIGNED]) ? SIGNED : UNSIGNED;
  bounds->range[place] = range_intersect(arena, bounds->range[place], range, place);
  uint32_t zeros = int_trailing_zeros(int_offset(arena, range.high, -1));
  if (zeros < range.low.width && zeros > int_trailing_zeros(bounds->multiple))
    bounds->multiple = int_power_of_two(arena, range.low.width, zeros);
}

const Expr *transcript_leaf(Transcript *transcript, Kind kind, uint32_t width, Slice text) {
  Context *ctx = &transcript->ctx;
  IrModule *module = transcript->function->module;
  if (kind == EXPR_VSCALE)
    return expr_vscale(ctx, width);
  if (kind == EXPR_CONSTANT) {
    Int number;
    bool fits = false;
    bool read = int_parse(&ctx->scratch, text, width, &number, &fits);
    return read && fits ? expr_constant(ctx, number) : NULL;
  }
  const IrValue *value = transcript_find(transcript, text);
  if (slice_equal(text, slice_of("undef")) || slice_equal(text, slice_of("poison")))
    value = ir_simple_constant(module, IR_UNDEF, ir_integer_type(module, width));
  bool fits = value && analysis_type(value->type).width == width;
  return fits ? symbol_of(transcript, value)->node : NULL;
}

const Loop *transcript_loop(Transcript *transcript, const IrLoop *loop) {
  const Loop *known = map_get(&transcript->twins, loop);
  if (known)
    return known;
  Loop *twin = context_declare_loop(&transcript->ctx, loop->header->name, NULL);
  twin->origin = loop;
  map_put(&transcript->ctx.arena, &transcript->twins, loop, twin);
  return twin;
}

static bool have_width(const Draft *draft, uint32_t first, uint32_t width) {
  for (uint32_t i = first; i < draft->count; i++)
    if (draft->operands[i]->type.width != width)
      return false;
  return true;
}

static bool is_well_formed(const Draft *draft) {
  const Expr *first = draft->operands[0];
  uint32_t count = draft->count;
  uint32_t width = draft->type.width;
  switch (draft->kind) {
  case EXPR_CONSTANT:
  case EXPR_VSCALE:
  case EXPR_SYMBOL: return false;
  case EXPR_TRUNC:
  case EXPR_ZEXT:
  case EXPR_SEXT:
  case EXPR_PTRTOINT:
  case EXPR_PTRTOADDR: return count == 1;
  case EXPR_CTPOP:
  case EXPR_CTLZ:
  case EXPR_CTTZ:
  case EXPR_ISQRT: return count == 1 && have_width(draft, 0, width);
  case EXPR_UDIV:
  case EXPR_POW:
  case EXPR_GEOMETRIC: return count == 2 && have_width(draft, 0, width);
  case EXPR_SELECT: return count == 3 && first->kind == EXPR_COMPARE && have_width(draft, 1, width);
  case EXPR_COMPARE: return count == 2 && width == 1 && have_width(draft, 0, first->type.width);
  case EXPR_NO_WRAP: return count == 1 && width == 1 && expr_is_affine(first);
  default: return count >= 2 && have_width(draft, 0, width);
  }
}

static bool passes_pointers(Kind kind) {
  return kind == EXPR_ADD || kind == EXPR_SELECT || (kind >= EXPR_REC && kind <= EXPR_UMIN_SEQ);
}

const Expr *transcript_node(Transcript *transcript, Draft draft) {
  if (!is_well_formed(&draft) || kind_is_recurrence(draft.kind) != (draft.loop != NULL))
    return NULL;
  for (uint32_t i = 0; i < draft.count && passes_pointers(draft.kind); i++)
    if (draft.operands[i]->type.pointer)
      draft.type.pointer = draft.operands[i]->type.pointer;
  if (draft.kind == EXPR_REC && draft.flags)
    draft.flags |= FLAG_NW; /* the text leaves it out beside the flags that imply it */
  return expr_intern(&transcript->ctx, &draft);
}

static bool complete_value(Transcript *transcript, Assertion *assertion, ExprList nodes) {
  const IrValue *value = assertion->value;
  if (!is_modelled(value) || value->kind != IR_INSTRUCTION || assertion->loop ||
      nodes.count != (assertion->kind == ASSERT_RANGE ? 2 : 1))
    return false;
  const Expr *first = nodes.items[0];
  const Expr *last = nodes.items[nodes.count - 1];
  if (first->type.width != analysis_type(value->type).width)
    return false;
  if (assertion->kind != ASSERT_RANGE) {
    assertion->expr = first;
    return assertion->kind == ASSERT_VALUE ||
           (assertion->kind == ASSERT_EXIT_VALUE && value->block->loop);
  }
  if (!expr_is_constant(first) || !expr_is_constant(last) || !type_equal(first->type, last->type))
    return false;
  assertion->range = (Range){first->value, last->value};
  narrow_symbol(transcript, value, assertion->range);
  return true;
}

bool transcript_complete(Transcript *transcript, Assertion *assertion, ExprList nodes) {
  if (assertion->kind < ASSERT_COUNT)
    return complete_value(transcript, assertion, nodes);
  uint32_t own = assertion->kind < ASSERT_PARALLEL;
  if (!assertion->loop || assertion->value || nodes.count < own)
    return false;
  assertion->expr = own ? nodes.items[0] : NULL;
  assertion->predicates = nodes;
  if (own)
    assertion->predicates = (ExprList){nodes.items + 1, nodes.count - 1, nodes.count - 1};
  for (uint32_t i = own; i < nodes.count; i++)
    if (nodes.items[i]->type.width != 1)
      return false;
  return assertion->kind != ASSERT_TRIP_MULTIPLE || expr_is_constant(nodes.items[0]);
}
