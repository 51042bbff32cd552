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

#define TENS(digit)                                                                                \
  digit "0" digit "1" digit "2" digit "3" digit "4" digit "5" digit "6" digit "7" digit "8" digit  \
        "9"
static const char PAIRS[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5") TENS("6")
    TENS("7") TENS("8") TENS("9");

/* Numbers are much of a report, and snprintf takes several times as long as this. */
void text_unsigned(Text *text, uint64_t number) {
  char digits[2 * MOST_DIGITS];
  char *first = digits + MOST_DIGITS;
  for (; number >= 10000; number /= 10000) {
    uint32_t group = (uint32_t)(number % 10000);
    first -= 4;
    memcpy(first, PAIRS + 2 * (group / 100), 2);
    memcpy(first + 2, PAIRS + 2 * (group % 100), 2);
  }
  do {
    *--first = (char)('0' + number % 10);
    number /= 10;
  } while (number);
  memcpy(text_reserve(text, MOST_DIGITS), first, MOST_DIGITS);
  text->length += (size_t)(digits + MOST_DIGITS - first);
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
