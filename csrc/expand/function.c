/* An expression as a function of its own. */
#include "expand/expand.h"
#include "expr/rewrite.h"
#include "ir/write/print.h"

typedef struct Signature {
  Expander expander;
  ExprList *symbols, *recurrences;
  Map parameters; /* from a symbol or a loop to its Operand */
  Map taken;      /* by the hash of a name */
  Text text;
} Signature;

static Visit find_inputs(void *data, const Expr *e) {
  Signature *signature = data;
  Arena *arena = signature->text.arena;
  bool is_symbol = e->kind == EXPR_SYMBOL && !e->symbol->is_null;
  if (!is_symbol && !kind_is_recurrence(e->kind))
    return VISIT_OPERANDS;
  const void *key = is_symbol ? (const void *)e->symbol : e->loop;
  ExprList *list = is_symbol ? signature->symbols : signature->recurrences;
  if (!map_get(&signature->parameters, key)) {
    map_put(arena, &signature->parameters, key, e);
    VECTOR_PUSH(arena, list, e);
  }
  return VISIT_OPERANDS;
}

/* Numbers are for the temporaries, and a name may have served already. */
static const char *parameter_name(Signature *signature, Slice printed) {
  Arena *arena = signature->text.arena;
  Text name = {.arena = arena};
  bool has_sigil = printed.bytes[0] == '%' || printed.bytes[0] == '@';
  Slice plain = has_sigil ? ir_plain_name(arena, printed) : printed;
  if (!plain.length || (plain.bytes[0] >= '0' && plain.bytes[0] <= '9'))
    text_char(&name, 'v');
  text_slice(&name, plain);
  while (map_get_word(&signature->taken, hash_bytes(name.bytes, name.length) | 1))
    text_format(&name, ".%u", signature->taken.count);
  map_put_word(arena, &signature->taken, hash_bytes(name.bytes, name.length) | 1, name.bytes);
  Text spelled = {.arena = arena};
  ir_print_name(&spelled, '%', text_contents(&name));
  text_char(&spelled, '\0');
  return spelled.bytes;
}

static void declare(Signature *signature, const void *key, Type type, Slice name) {
  Arena *arena = signature->text.arena;
  Operand parameter =
      operand_of_type(&signature->expander.emitter, type, parameter_name(signature, name));
  map_put(arena, &signature->parameters, key, arena_copy(arena, &parameter, sizeof parameter));
  const char *comma = signature->text.length ? ", " : "";
  text_format(&signature->text, "%s%s %s", comma, parameter.type, parameter.name);
}

static Operand parameter_of(Expander *expander, const void *key) {
  return *(const Operand *)map_get(&((Signature *)expander)->parameters, key);
}

static Expansion symbol_parameter(Expander *expander, const Symbol *symbol) {
  return (Expansion){.value = parameter_of(expander, symbol), .poison = operand_truth(false)};
}

static Operand iteration_parameter(Expander *expander, const Loop *loop) {
  return parameter_of(expander, loop);
}

void expand_function(Context *ctx, Text *text, Slice name, const Expr *e, ExprList *symbols,
                     ExprList *recurrences) {
  Arena *arena = text->arena;
  Signature signature = {.expander = {.emitter = {arena, {.arena = arena}, "", 0},
                                      .symbol = symbol_parameter,
                                      .iteration = iteration_parameter,
                                      .helpers.arena = arena},
                         .symbols = symbols,
                         .recurrences = recurrences,
                         .text.arena = arena};
  Expander *expander = &signature.expander;
  expander->helper_prefix =
      spell(&expander->emitter, "scev.%08x.", (uint32_t)hash_bytes(name.bytes, name.length));
  expr_walk(ctx, e, find_inputs, &signature);
  expr_sort(ctx, symbols->items, symbols->count);
  expr_sort(ctx, recurrences->items, recurrences->count);
  for (uint32_t i = 0; i < symbols->count; i++) {
    const Symbol *symbol = symbols->items[i]->symbol;
    declare(&signature, symbol, symbol->type, symbol->name);
  }
  for (uint32_t i = 0; i < recurrences->count; i++) {
    const Loop *loop = recurrences->items[i]->loop;
    declare(&signature, loop, integer_type(INT_WORD_BITS), loop->name);
  }
  Operand result = expand(expander, e).value;
  text_format(text, "define %s ", result.type);
  text_slice(text, name);
  text_char(text, '(');
  text_slice(text, text_contents(&signature.text));
  text_string(text, ") {\n");
  text_slice(text, text_contents(&expander->emitter.code));
  text_format(text, "  ret %s %s\n}\n", result.type, result.name);
  text_slice(text, text_contents(&expander->helpers));
}
