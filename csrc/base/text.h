/* Borrowed strings, and a buffer to write text into. Neither ends with a zero byte. */
#ifndef SCEV_BASE_TEXT_H
#define SCEV_BASE_TEXT_H

#include "base/arena.h"

typedef struct Slice {
  const char *bytes;
  size_t length;
} Slice;

ALWAYS_INLINE Slice slice_of(const char *string) {
  return (Slice){string, strlen(string)};
}

static inline bool slice_equal(Slice a, Slice b) {
  return a.length == b.length && (!a.length || memcmp(a.bytes, b.bytes, a.length) == 0);
}

static inline Slice slice_keep(Arena *arena, Slice slice) {
  return (Slice){arena_copy(arena, slice.bytes, slice.length), slice.length};
}

/* `(Text){.arena = arena}` is an empty buffer. */
typedef struct Text {
  Arena *arena;
  char *bytes;
  size_t length, capacity;
} Text;

OUT_OF_LINE void text_grow(Text *text, size_t extra);

/* Returns room for `extra` more bytes; the caller adds what it wrote to `length`. */
ALWAYS_INLINE char *text_reserve(Text *text, size_t extra) {
  if (extra >= text->capacity - text->length)
    text_grow(text, extra);
  return text->bytes + text->length;
}

ALWAYS_INLINE void text_slice(Text *text, Slice slice) {
  if (slice.length)
    memcpy(text_reserve(text, slice.length), slice.bytes, slice.length);
  text->length += slice.length;
}

ALWAYS_INLINE void text_string(Text *text, const char *string) {
  text_slice(text, slice_of(string));
}

ALWAYS_INLINE void text_char(Text *text, char character) {
  *text_reserve(text, 1) = character;
  text->length++;
}

static inline Slice text_contents(const Text *text) {
  return (Slice){text->bytes, text->length};
}

void text_unsigned(Text *text, uint64_t number);
void text_signed(Text *text, int64_t number);
void text_format(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
