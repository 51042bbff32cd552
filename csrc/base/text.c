#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 128, MOST_DIGITS = 20 };

void text_grow(Text *text, size_t extra) {
  size_t capacity = 2 * text->capacity + extra + FIRST_CAPACITY;
  char *bytes = arena_allocate(text->arena, capacity);
  if (text->length)
    memcpy(bytes, text->bytes, text->length);
  text->bytes = bytes;
  text->capacity = capacity;
}

/* Numbers are much of a report, and snprintf takes several times as long as this. */
void text_unsigned(Text *text, uint64_t number) {
  char digits[MOST_DIGITS];
  size_t first = sizeof digits;
  do {
    digits[--first] = (char)('0' + number % 10);
    number /= 10;
  } while (number);
  text_slice(text, (Slice){digits + first, sizeof digits - first});
}

void text_signed(Text *text, int64_t number) {
  if (number < 0)
    text_char(text, '-');
  text_unsigned(text, number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void text_format(Text *text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
  va_end(arguments);
  char *room = text_reserve(text, length + 1);
  va_start(arguments, format);
  text->length += (size_t)vsnprintf(room, length + 1, format, arguments);
  va_end(arguments);
}
