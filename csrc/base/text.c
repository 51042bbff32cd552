#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 128 };

void text_grow(Text *text, size_t extra) {
  size_t capacity = 2 * text->capacity + extra + FIRST_CAPACITY;
  char *bytes = arena_allocate(text->arena, capacity);
  if (text->length)
    memcpy(bytes, text->bytes, text->length);
  text->bytes = bytes;
  text->capacity = capacity;
}

#define TENS(digit)                                                                                \
  digit "0" digit "1" digit "2" digit "3" digit "4" digit "5" digit "6" digit "7" digit "8" digit  \
        "9"
static const char PAIRS[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5") TENS("6")
    TENS("7") TENS("8") TENS("9");

/* Numbers are much of a report, and snprintf takes several times as long as this. */
void text_unsigned(Text *text, uint64_t number) {
  size_t length = 1;
  for (uint64_t rest = number; rest >= 10; rest /= 10000)
    length += rest >= 10000 ? 4 : rest >= 1000 ? 3 : rest >= 100 ? 2 : 1;
  char *next = text_reserve(text, length) + length;
  text->length += length;
  for (; number >= 100; number /= 100)
    memcpy(next -= 2, PAIRS + 2 * (number % 100), 2);
  if (number >= 10)
    memcpy(next - 2, PAIRS + 2 * number, 2);
  else
    next[-1] = (char)('0' + number);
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
