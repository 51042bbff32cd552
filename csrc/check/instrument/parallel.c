#include "check/instrument/parallel.h"

#include "check/access.h"
#include "check/instrument/shadow.h"
#include "ir/copy.h"

Slice counter_phi(Emitter *emitter, const IrLoop *loop, const char *name, const char *next) {
  IrBlocks predecessors = loop->header->predecessors;
  Text line = {.arena = emitter->arena};
  text_format(&line, "  %s = phi i64", name);
  for (uint32_t i = 0; i < predecessors.count; i++)
    text_format(&line, "%s [ %s, %s ]", i ? "," : "",
                ir_loop_contains_block(loop, predecessors.items[i]) ? next : "0",
                spell_slice(emitter, predecessors.items[i]->name));
  return text_contents(&line);
}

static const char *name_of(Emitter *emitter, const char *stem, const IrLoop *loop) {
  return spell(emitter, "%%%s%s%u", emitter->prefix, stem, loop->index);
}

Slice parallel_begin_iteration(Emitter *emitter, const IrLoop *loop) {
  const char *visit = name_of(emitter, "visit", loop);
  const char *so_far = name_of(emitter, "visited", loop);
  text_format(&emitter->code, "  %s = call i64 @%svisit(i64 %s)\n", visit, emitter->prefix, so_far);
  return counter_phi(emitter, loop, so_far, visit);
}

static Operand as_word(Emitter *emitter, const IrValue *value) {
  return emit_resize(emitter, emit_freeze(emitter, operand_of_value(emitter, value)), INT_WORD_BITS,
                     UNSIGNED);
}

Operand parallel_holds(Emitter *emitter, const IrLoop *loop, Operand iteration,
                       const IrValue *instruction) {
  Span spans[TOUCHES_AT_ONCE];
  uint32_t count = spans_of(ir_source_value(instruction), spans);
  Operand holds = operand_truth(true);
  for (const Span *span = spans; span < spans + count; span++) {
    Operand address = as_word(emitter, span->pointer);
    Operand size = span->length ? as_word(emitter, span->length)
                                : operand_integer(emitter, INT_WORD_BITS, (int64_t)span->size);
    const char *call = spell(emitter, "call i1 @%stouch(i64 %s, i64 %s, i64 %s, i64 %s, i1 %s)",
                             emitter->prefix, name_of(emitter, "visit", loop), iteration.name,
                             address.name, size.name, operand_truth(span->writes).name);
    holds = emit_and(emitter, holds, emit(emitter, holds, call));
  }
  return holds;
}
