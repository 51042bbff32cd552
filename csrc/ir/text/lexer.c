#include "ir/text/lexer.h"

#include "ir/internal.h"

enum { SPACE = 1, PLAIN = 2, DOLLAR = 4, BACKSLASH = 8, IN_NAME = PLAIN | DOLLAR };

static const unsigned char CLASSES[256] = {
    [' '] = SPACE,         ['\t'] = SPACE,        ['\n'] = SPACE,        ['\r'] = SPACE,
    ['a' ... 'z'] = PLAIN, ['A' ... 'Z'] = PLAIN, ['0' ... '9'] = PLAIN, ['_'] = PLAIN,
    ['.'] = PLAIN,         ['-'] = PLAIN,         ['$'] = DOLLAR,        ['\\'] = BACKSLASH};

static bool is_in(char character, unsigned classes) {
  return CLASSES[(unsigned char)character] & classes;
}

static const char *skip_all(const char *next, unsigned classes) {
  while (is_in(*next, classes))
    next++;
  return next;
}

/* The same for classes that include PLAIN, a window at a time. `/` lies between `-` and `9`. */
static inline const char *skip_name(const Lexer *lexer, const char *next, unsigned classes) {
  for (int length = WINDOW_SIZE; length == WINDOW_SIZE && lexer->limit - next >= WINDOW_SIZE;) {
    Window window = ir_window(next);
    Matches plain = ir_between(window | ('a' - 'A'), 'a', 'z') | (window == '_') |
                    (ir_between(window, '-', '9') ^ (window == '/'));
    length = __builtin_ctz(~ir_match_bits(plain));
    next += length;
  }
  return skip_all(next, classes);
}

static const char *find(const Lexer *lexer, const char *from, char wanted) {
  return memchr(from, wanted, (size_t)(lexer->limit - from));
}

static void finish(Lexer *lexer, int kind, const char *first, const char *end) {
  lexer->token.kind = kind;
  lexer->token.text.bytes = first;
  lexer->token.text.length = (size_t)(end - first);
}

static void scan_mark(Lexer *lexer, const char *first) {
  finish(lexer, *first, first, first + 1);
}

static void scan_quoted(Lexer *lexer, int kind, const char *first, const char *quote) {
  const char *close = find(lexer, quote + 1, '"');
  lexer->token.form = NAME_SPECIAL;
  if (!close)
    finish(lexer, TOKEN_BAD, first, quote + 1);
  else if (kind == TOKEN_STRING && close[1] == ':')
    finish(lexer, TOKEN_LABEL, first, close + 2);
  else
    finish(lexer, kind, first, close + 1);
}

static void scan_string(Lexer *lexer, const char *first) {
  scan_quoted(lexer, TOKEN_STRING, first, first);
}

/* At its sigil. */
static inline void scan_name(Lexer *lexer, int kind, const char *first) {
  if (ir_is_digit(first[1])) {
    lexer->token.form = NAME_NUMBER;
    finish(lexer, kind, first, ir_scan_digits(first + 1, &lexer->token.number));
  } else if (first[1] == '"') {
    scan_quoted(lexer, kind, first, first + 1);
  } else {
    const char *end = skip_name(lexer, first + 1, PLAIN);
    lexer->token.form = NAME_PLAIN;
    if (*end == '$') {
      lexer->token.form = NAME_SPECIAL;
      end = skip_all(end, IN_NAME);
    }
    finish(lexer, end == first + 1 ? TOKEN_BAD : kind, first, end);
  }
}

static void scan_local(Lexer *lexer, const char *first) {
  scan_name(lexer, TOKEN_LOCAL, first);
}

static void scan_global(Lexer *lexer, const char *first) {
  scan_name(lexer, TOKEN_GLOBAL, first);
}

static void finish_label(Lexer *lexer, const char *first, const char *colon) {
  if (ir_scan_digits(first, &lexer->token.number) == colon)
    lexer->token.form = NAME_NUMBER;
  else if (ir_is_digit(*first) || skip_all(first, PLAIN) != colon)
    lexer->token.form = NAME_SPECIAL;
  else
    lexer->token.form = NAME_PLAIN;
  finish(lexer, TOKEN_LABEL, first, colon + 1);
}

static void scan_dollar(Lexer *lexer, const char *first) {
  const char *end = skip_all(first, IN_NAME);
  if (*end == ':')
    finish_label(lexer, first, end);
  else
    scan_name(lexer, TOKEN_COMDAT, first);
}

static void scan_word(Lexer *lexer, const char *first) {
  const char *end = skip_name(lexer, first + 1, IN_NAME);
  if (*end == ':')
    finish_label(lexer, first, end);
  else
    finish(lexer, TOKEN_WORD, first, end);
}

static void scan_type_or_word(Lexer *lexer, const char *first) {
  const char *end = ir_scan_digits(first + 1, &lexer->token.number);
  if (end > first + 1 && !is_in(*end, IN_NAME) && *end != ':')
    finish(lexer, TOKEN_INTEGER_TYPE, first, end);
  else
    scan_word(lexer, first);
}

/* Past `inf`, `qnan`, `nan(0x1)` or `snan(0x1)`; null for any other word. */
static const char *end_of_special_float(const char *word, const char *word_end) {
  Slice text = {word, (size_t)(word_end - word)};
  if (slice_equal(text, slice_of("inf")) || slice_equal(text, slice_of("qnan")))
    return word_end;
  if (*word_end != '(' ||
      (!slice_equal(text, slice_of("nan")) && !slice_equal(text, slice_of("snan"))))
    return NULL;
  const char *close = skip_all(word_end + 1, PLAIN);
  return *close == ')' ? close + 1 : NULL;
}

static void scan_number(Lexer *lexer, const char *first) {
  const char *digits = first + !ir_is_digit(*first);
  const char *end = ir_scan_digits(digits, &lexer->token.number);
  const char *word_end = skip_all(end, IN_NAME);
  if (*word_end == ':' && *first != '+') {
    finish_label(lexer, first, word_end);
  } else if (end == digits) {
    const char *special_end = end_of_special_float(digits, word_end);
    finish(lexer, special_end ? TOKEN_FLOAT : TOKEN_BAD, first,
           special_end ? special_end : word_end);
  } else if (*end == '.' || (*end == 'x' && *digits == '0')) {
    bool exponent = *word_end == '+' && strchr("eEpP", word_end[-1]);
    finish(lexer, TOKEN_FLOAT, first,
           exponent ? ir_scan_digits(word_end + 1, &lexer->token.number) : word_end);
  } else {
    finish(lexer, TOKEN_INTEGER, first, end);
  }
}

/* At `!` or `#`. */
static inline void scan_reference(Lexer *lexer, const char *first, int numbered, int named) {
  if (ir_is_digit(first[1])) {
    finish(lexer, numbered, first, ir_scan_digits(first + 1, &lexer->token.number));
    return;
  }
  const char *end = skip_name(lexer, first + 1, IN_NAME | BACKSLASH);
  finish(lexer, end == first + 1 ? *first : named, first, end);
}

static void scan_metadata(Lexer *lexer, const char *first) {
  scan_reference(lexer, first, TOKEN_METADATA_ID, TOKEN_METADATA_NAME);
}

static void scan_group_or_record(Lexer *lexer, const char *first) {
  scan_reference(lexer, first, TOKEN_GROUP, TOKEN_RECORD);
}

static void scan_other(Lexer *lexer, const char *first) {
  if (first >= lexer->limit)
    finish(lexer, TOKEN_END, first, first);
  else
    finish(lexer, TOKEN_BAD, first, first + 1);
}

/* Returns `start` itself where no whole comment begins there. */
static const char *skip_comment(const Lexer *lexer, const char *start) {
  if (*start == ';')
    return ir_line_end(start, lexer->limit);
  const char *end = start[0] == '/' && start[1] == '*' ? strstr(start + 2, "*/") : NULL;
  return end ? end + 2 : start;
}

static void scan_after_spaces(Lexer *lexer, const char *first) {
  const char *next = skip_all(first + 1, SPACE);
  LEXER_SCANNERS[(unsigned char)*next](lexer, next);
}

static void scan_after_comments(Lexer *lexer, const char *next) {
  while (*next == ';' || *next == '/') {
    const char *after = skip_comment(lexer, next);
    if (after == next) {
      scan_other(lexer, next);
      return;
    }
    next = skip_all(after, SPACE);
  }
  LEXER_SCANNERS[(unsigned char)*next](lexer, next);
}

// clang-format off
Scanner *const LEXER_SCANNERS[256] = {
    [' '] = scan_after_spaces, ['\t'] = scan_after_spaces, ['\n'] = scan_after_spaces,
    ['\r'] = scan_after_spaces, [';'] = scan_after_comments, ['/'] = scan_after_comments,

    ['('] = scan_mark, [')'] = scan_mark, ['['] = scan_mark, [']'] = scan_mark, ['{'] = scan_mark,
    ['}'] = scan_mark, ['<'] = scan_mark, ['>'] = scan_mark, ['='] = scan_mark, [','] = scan_mark,
    ['*'] = scan_mark, ['|'] = scan_mark, ['^'] = scan_mark, [':'] = scan_mark,

    ['a' ... 'h'] = scan_word, ['i'] = scan_type_or_word, ['j' ... 'z'] = scan_word,
    ['A' ... 'Z'] = scan_word, ['_'] = scan_word, ['.'] = scan_word,
    ['0' ... '9'] = scan_number, ['-'] = scan_number, ['+'] = scan_number,
    ['%'] = scan_local, ['@'] = scan_global, ['$'] = scan_dollar, ['"'] = scan_string,
    ['!'] = scan_metadata, ['#'] = scan_group_or_record,

    [0 ... '\t' - 1] = scan_other, ['\v'] = scan_other, ['\f'] = scan_other,
    ['\r' + 1 ... ' ' - 1] = scan_other, ['&'] = scan_other, ['\''] = scan_other,
    ['?'] = scan_other, ['\\'] = scan_other, ['`'] = scan_other, ['~' ... 255] = scan_other};
// clang-format on

bool lexer_skip_brackets(Lexer *lexer) {
  size_t depth = 0;
  for (const char *next = lexer->token.text.bytes; next && next < lexer->limit;) {
    char character = *next;
    if (character == '"') {
      next = find(lexer, next + 1, '"');
      next = next ? next + 1 : NULL;
    } else if (character == ';') {
      next = skip_comment(lexer, next);
    } else {
      next++;
      depth += character == '(' || character == '{';
      if ((character == ')' || character == '}') && --depth == 0) {
        lexer_seek(lexer, next);
        return true;
      }
    }
  }
  return false;
}
