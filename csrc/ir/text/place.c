/* Maps an offset in the text to its line and column, and tells the writer what a name there means.
 */
#include "ir/internal.h"

static void index_lines(IrModule *module) {
  Numbers starts = {0};
  Slice text = module->text;
  const char *limit = text.bytes + text.length;
  for (const char *next = text.bytes + ir_byte_order_mark(text); next;) {
    VECTOR_PUSH(&module->arena, &starts, (uint32_t)(next - text.bytes));
    host_poll(module->arena.host);
    next = ir_line_end(next, limit);
    next = next < limit ? ir_next_line(next) : NULL;
  }
  module->tables->line_starts = starts;
}

/* How many of the numbers are at most the bound. The halving has no branch to mispredict. */
static uint32_t count_up_to(const Numbers *rising, uint32_t bound) {
  if (!rising->count)
    return 0;
  uint32_t low = 0;
  for (uint32_t length = rising->count; length > 1; length -= length / 2)
    low += rising->items[low + length / 2] <= bound ? length / 2 : 0;
  return low + (rising->items[low] <= bound);
}

bool ir_mentions_type(const IrModule *module, const char *place) {
  const Numbers *mentions = &module->tables->type_mentions;
  uint32_t offset = (uint32_t)(place - module->text.bytes);
  uint32_t count = count_up_to(mentions, offset);
  return count && mentions->items[count - 1] == offset;
}

uint32_t ir_printed_number(const IrFunction *function, uint64_t written) {
  return count_up_to(&function->cache->written_numbers, (uint32_t)written) - 1;
}

uint32_t ir_text_line(IrModule *module, uint32_t offset) {
  if (!module->tables->line_starts.count)
    index_lines(module);
  uint32_t line = count_up_to(&module->tables->line_starts, offset);
  return line ? line : 1;
}

IrPlace ir_text_place(IrModule *module, uint32_t offset) {
  IrPlace place = {module->name, ir_text_line(module, offset), 1};
  const Numbers *starts = &module->tables->line_starts;
  /* Columns count characters, so the bytes that continue one in UTF-8 are left out. */
  for (uint32_t i = starts->items[place.line - 1]; i < offset; i++)
    place.column += (module->text.bytes[i] & 0xC0) != 0x80;
  return place;
}
