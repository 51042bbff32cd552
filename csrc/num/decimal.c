/* Integers to and from decimal text. */
#include "num/limbs.h"

/* The most digits that always fit a word, and ten to that power. */
enum { GROUP_DIGITS = 19 };
static const uint64_t GROUP_BASE = 10000000000000000000U;

/* Sets `limbs` to the digits' value, modulo their size, and tells whether it fits them. */
static bool read_magnitude(Host *host, Slice digits, mp_limb_t *limbs, mp_size_t count) {
  bool exact = true;
  for (size_t next = 0; next < digits.length;) {
    uint64_t group = 0, scale = 1;
    for (; next < digits.length && scale < GROUP_BASE; next++, scale *= 10)
      group = 10 * group + (uint64_t)(digits.bytes[next] - '0');
    if (next <= GROUP_DIGITS) {
      limbs[0] = group;
      continue;
    }
    exact &= !mpn_mul_1(limbs, limbs, count, scale);
    exact &= !mpn_add_1(limbs, limbs, count, group);
    host_poll(host);
  }
  return exact;
}

static bool all_digits(Slice text) {
  for (size_t i = 0; i < text.length; i++)
    if (text.bytes[i] < '0' || text.bytes[i] > '9')
      return false;
  return text.length > 0;
}

bool int_parse(Arena *arena, Slice digits, uint32_t width, Int *result, bool *fits) {
  bool negative = digits.length && digits.bytes[0] == '-';
  if (negative)
    digits = (Slice){digits.bytes + 1, digits.length - 1};
  if (!all_digits(digits))
    return false;
  mp_size_t count = limb_count(width);
  mp_limb_t word = 0, *limbs = width_is_wide(width) ? limbs_new(arena, count) : &word;
  bool exact =
      read_magnitude(arena->host, digits, limbs, count) && limbs[count - 1] <= word_mask(width);
  Int magnitude = width_is_wide(width) ? limbs_wrap(limbs, width) : word_wrap(width, word);
  *result = negative ? int_negate(arena, magnitude) : magnitude;
  *fits = exact && (!negative || int_is_negative(*result) || int_is_zero(*result));
  return true;
}

/* Writes the digits so that they end at `end`, and returns their start. Destroys the limbs. */
static char *write_magnitude(mp_limb_t *limbs, mp_size_t count, char *end) {
  char *first = end;
  do {
    uint64_t group = mpn_divrem_1(limbs, 0, limbs, count, GROUP_BASE);
    count = limbs_used(limbs, count);
    const char *group_start = first - GROUP_DIGITS;
    do {
      *--first = (char)('0' + group % 10);
      group /= 10;
    } while (count ? first > group_start : group > 0);
  } while (count);
  return first;
}

static void print_wide(Text *text, Int a, Sign sign) {
  /* A digit holds more than three bits. The room comes first, so that it outlives the release. */
  size_t most = a.width / 3 + GROUP_DIGITS + 2;
  char *room = text_reserve(text, most);
  ArenaMark mark = arena_mark(text->arena);
  bool negative = sign == SIGNED && int_is_negative(a);
  mp_limb_t *limbs = limbs_copy(text->arena, negative ? int_negate(text->arena, a) : a);
  char *first = write_magnitude(limbs, limb_count(a.width), room + most);
  if (negative)
    *--first = '-';
  size_t length = (size_t)(room + most - first);
  memmove(room, first, length);
  text->length += length;
  arena_release(text->arena, mark);
}

void int_print(Text *text, Int a, Sign sign) {
  if (int_is_wide(a))
    print_wide(text, a, sign);
  else if (sign == SIGNED)
    text_signed(text, word_signed(a));
  else
    text_unsigned(text, a.word);
}
