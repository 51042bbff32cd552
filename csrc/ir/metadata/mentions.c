/* Finds metadata nodes by number, and lists the numbers that a stretch of text refers to. */
#include "ir/internal.h"

const MetadataNode *ir_metadata_node(const IrModule *module, uint64_t id) {
  uint32_t index = ir_metadata_index(module->tables, id);
  return index == NO_NODE ? NULL : &module->tables->metadata.items[index];
}

enum { STRETCH = 64 };

/* A bit for each `!`, `"` or `;` in the stretch at `first`, of a text that goes on to `limit`. */
static uint64_t marks_in_stretch(const char *first, const char *limit) {
  char last_stretch[STRETCH];
  if (limit - first < STRETCH)
    first = memcpy(memset(last_stretch, 0, STRETCH), first, (size_t)(limit - first));
  uint64_t marks = 0;
#pragma GCC unroll 4
  for (int i = 0; i < STRETCH; i += WINDOW_SIZE) {
    Window window = ir_window(first + i);
    marks |= (uint64_t)ir_match_bits(ir_between(window, '!', '"') | (window == ';')) << i;
  }
  return marks;
}

static const char *end_of_string_or_comment(const char *mark, const char *end) {
  if (*mark == ';')
    return ir_line_end(mark, end);
  const char *close = memchr(mark + 1, '"', (size_t)(end - mark - 1));
  return close ? close + 1 : end;
}

void ir_list_metadata_ids(const IrModule *module, Slice text, Arena *arena, Numbers *ids) {
  const char *limit = module->text.bytes + module->text.length;
  const char *end = text.bytes + text.length;
  for (const char *next = text.bytes; next < end;) {
    const char *first = next;
    next = end - first > STRETCH ? first + STRETCH : end;
    uint64_t marks = marks_in_stretch(first, limit) & UINT64_MAX >> (STRETCH - (next - first));
    for (; marks; marks &= marks - 1) {
      const char *mark = first + __builtin_ctzll(marks);
      if (*mark != '!') {
        next = end_of_string_or_comment(mark, end);
        break;
      }
      uint64_t id = 0;
      if (ir_scan_digits(mark + 1, &id) > mark + 1 && id < UINT32_MAX)
        VECTOR_PUSH(arena, ids, (uint32_t)id);
    }
  }
}
