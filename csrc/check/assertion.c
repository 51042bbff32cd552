#include "check/assertion.h"

const char *assertion_kind_name(AssertionKind kind) {
#define ASSERTION_TEXT(NAME, text) text,
  static const char *const names[] = {ASSERTION_KINDS(ASSERTION_TEXT)};
#undef ASSERTION_TEXT
  return names[kind];
}

bool assertion_predicates_name(Context *ctx, const Assertion *assertion, const Expr *symbol) {
  ArenaMark mark = arena_mark(&ctx->scratch);
  bool named = false;
  for (uint32_t i = 0; i < assertion->predicates.count && !named; i++)
    named = expr_contains(ctx, assertion->predicates.items[i], symbol);
  arena_release(&ctx->scratch, mark);
  return named;
}

static void print_subject(Text *text, const Assertion *assertion) {
  if (assertion->value) {
    text_slice(text, assertion->value->name);
  } else if (!assertion->loop) {
    text_string(text, "block ");
    text_slice(text, assertion->block->name);
  } else {
    if (assertion->block) {
      text_string(text, "exit ");
      text_slice(text, assertion->block->name);
      text_string(text, " of ");
    }
    text_string(text, "loop ");
    text_slice(text, assertion->loop->header->name);
  }
}

static const char *verb_of(const Assertion *assertion) {
  switch (assertion->kind) {
  case ASSERT_VALUE: return " is ";
  case ASSERT_RANGE: return " lies in ";
  case ASSERT_MULTIPLE: return " is a multiple of ";
  case ASSERT_EXIT_VALUE: return " ends as ";
  case ASSERT_GUARD: return " runs only if ";
  case ASSERT_COUNT: return " has the count ";
  case ASSERT_MAX: return " has a count of at most ";
  case ASSERT_MAX_OR_ZERO: return " has the count 0 or ";
  case ASSERT_TRIP_MULTIPLE: return " makes trips in multiples of ";
  case ASSERT_PARALLEL: return " is parallel";
  case ASSERT_ENDS: return " ends";
  default: return assertion->block ? " is never taken" : " never ends";
  }
}

/* A value that the analysis has added for a cell has the name of a load that reads it. */
static bool repeats_own_name(const Assertion *assertion) {
  return assertion->kind == ASSERT_VALUE && assertion->expr->kind == EXPR_SYMBOL &&
         assertion->expr->symbol->origin != assertion->value &&
         slice_equal(assertion->expr->symbol->name, assertion->value->name);
}

void assertion_print(Context *ctx, Text *text, const Assertion *assertion) {
  const Expr *e = assertion->expr;
  bool unsigned_number = assertion->loop || assertion->kind == ASSERT_MULTIPLE;
  print_subject(text, assertion);
  if (repeats_own_name(assertion)) {
    text_string(text, " has the value that its memory had earlier");
    return;
  }
  text_string(text, verb_of(assertion));
  if (assertion->kind == ASSERT_RANGE)
    range_print(text, assertion->range);
  else if (e && expr_is_constant(e) && unsigned_number)
    int_print(text, e->value, UNSIGNED);
  else if (e)
    expr_print(ctx, text, e);
  for (uint32_t i = 0; i < assertion->predicates.count; i++) {
    text_string(text, i ? " and " : " if ");
    expr_print(ctx, text, assertion->predicates.items[i]);
  }
}

static Indices *place_of(const Agenda *agenda, const Assertion *assertion) {
  if (assertion->kind == ASSERT_EXIT_VALUE)
    return &agenda->left[assertion->value->block->loop->index];
  if (assertion->value)
    return &agenda->computed[assertion->value->index];
  if (assertion->loop)
    return &agenda->left[assertion->loop->index];
  return &agenda->entered[assertion->block->index];
}

Agenda agenda_of(Arena *arena, const Assertions *assertions) {
  const IrFunction *function = assertions->function;
  Agenda agenda = {.computed = ARENA_ARRAY(arena, Indices, function->values.count),
                   .entered = ARENA_ARRAY(arena, Indices, function->blocks.count),
                   .left = ARENA_ARRAY(arena, Indices, function->loops.count),
                   .is_parallel = ARENA_ARRAY(arena, bool, function->loops.count)};
  for (uint32_t i = 0; i < assertions->list.count; i++) {
    const Assertion *assertion = &assertions->list.items[i];
    if (assertion->kind != ASSERT_PARALLEL) {
      Indices *place = place_of(&agenda, assertion);
      VECTOR_PUSH(arena, place, i);
      continue;
    }
    agenda.is_parallel[assertion->loop->index] = true;
    for (uint32_t k = 0; k < assertion->accesses.count; k++)
      VECTOR_PUSH(arena, &agenda.computed[assertion->accesses.items[k]->index], i);
  }
  return agenda;
}
