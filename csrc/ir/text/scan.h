/* Searches in text. The long ones look at a window of sixteen bytes at once. */
#ifndef SCEV_IR_SCAN_H
#define SCEV_IR_SCAN_H

#include "base/base.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { WINDOW_SIZE = 16 };

/* Operators apply to each byte, and a comparison gives 0 or all ones in each. */
typedef unsigned char Window __attribute__((vector_size(WINDOW_SIZE)));
typedef signed char Matches __attribute__((vector_size(WINDOW_SIZE)));

static inline Window ir_window(const char *first) {
  Window window;
  memcpy(&window, first, sizeof window);
  return window;
}

/* The range is moved to the top of the signed bytes, so that one comparison tells. */
static inline Matches ir_between(Window window, unsigned char low, unsigned char high) {
  return (Matches)(window + (unsigned char)(INT8_MAX - high)) >
         (signed char)(INT8_MAX - 1 - (high - low));
}

/* Bit i tells whether byte i matches. */
static inline unsigned ir_match_bits(Matches matches) {
#ifdef __SSE2__
  return (unsigned)_mm_movemask_epi8((__m128i)matches);
#else
  /* The top byte of a product with 0x0101... is the sum of the bytes. */
  const Window weights = {1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128};
  const uint64_t ones = UINT64_MAX / UINT8_MAX;
  Window weighted = (Window)matches & weights;
  uint64_t halves[2];
  memcpy(halves, &weighted, sizeof halves);
  return (unsigned)(halves[0] * ones >> 56 | halves[1] * ones >> 56 << 8);
#endif
}

/* Returns the end of the digits. `number` gets their value, or UINT64_MAX if that is too large. */
static inline const char *ir_scan_digits(const char *first, uint64_t *number) {
  enum { SAFE_DIGITS = 19 };
  const char *next = first;
  uint64_t value = 0;
  for (uint64_t digit; (digit = (uint64_t)(unsigned char)*next - '0') <= 9; next++)
    value = value * 10 + digit;
  if (next - first > SAFE_DIGITS) {
    for (value = 0; first < next; first++)
      if (__builtin_mul_overflow(value, 10, &value) ||
          __builtin_add_overflow(value, *first - '0', &value))
        value = UINT64_MAX;
  }
  *number = value;
  return next;
}

/* The first CR or LF, or else `limit`. */
static inline const char *ir_line_end(const char *next, const char *limit) {
  for (; limit - next >= 2 * WINDOW_SIZE; next += 2 * WINDOW_SIZE) {
    Window first = ir_window(next);
    Window second = ir_window(next + WINDOW_SIZE);
    unsigned ends = ir_match_bits((first == '\n') | (first == '\r')) |
                    ir_match_bits((second == '\n') | (second == '\r')) << WINDOW_SIZE;
    if (ends)
      return next + __builtin_ctz(ends);
  }
  while (next < limit && *next != '\n' && *next != '\r')
    next++;
  return next;
}

/* From there to the start of the next line. */
static inline const char *ir_next_line(const char *line_end) {
  return line_end + 1 + (line_end[0] == '\r' && line_end[1] == '\n');
}

static inline bool ir_starts_with(Slice text, const char *prefix) {
  size_t length = strlen(prefix);
  return text.length >= length && memcmp(text.bytes, prefix, length) == 0;
}

/* Its length, or 0. */
static inline size_t ir_byte_order_mark(Slice text) {
  return ir_starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
}

static inline bool ir_is_letter(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

static inline bool ir_is_digit(char character) {
  return character >= '0' && character <= '9';
}

#endif
