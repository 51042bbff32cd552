#include "ir/lexer.h"

#include "ir/internal.h"

enum { SPACE = 1, DIGIT = 2, LETTER = 4, DASH = 8, DOLLAR = 16, MARK = 32 };
enum { IN_NAME = DIGIT | LETTER | DASH | DOLLAR };

static const unsigned char CLASSES[256] = {
    [' '] = SPACE,  ['\t'] = SPACE, ['\n'] = SPACE,         ['\r'] = SPACE,
    ['_'] = LETTER, ['.'] = LETTER, ['a' ... 'z'] = LETTER, ['A' ... 'Z'] = LETTER,
    ['-'] = DASH,   ['$'] = DOLLAR, ['0' ... '9'] = DIGIT,  ['='] = MARK,
    [','] = MARK,   ['*'] = MARK,   ['('] = MARK,           [')'] = MARK,
    ['['] = MARK,   [']'] = MARK,   ['{'] = MARK,           ['}'] = MARK,
    ['<'] = MARK,   ['>'] = MARK,   ['|'] = MARK,           ['^'] = MARK,
    [':'] = MARK};

static unsigned class_of(char character) {
  return CLASSES[(unsigned char)character];
}

static const char *skip_class(const char *next, unsigned classes) {
  while (class_of(*next) & classes)
    next++;
  return next;
}

static const char *find(const Lexer *lexer, const char *from, char wanted) {
  return memchr(from, wanted, (size_t)(lexer->limit - from));
}

static const char *scan_digits(Token *token, const char *next) {
  const char *first = next;
  uint64_t number = 0;
  for (; ir_is_digit(*next); next++)
    number = number * 10 + (uint64_t)(*next - '0');
  enum { SAFE_DIGITS = 19 };
  if (next - first > SAFE_DIGITS) {
    for (number = 0; first < next; first++)
      if (__builtin_mul_overflow(number, 10, &number) ||
          __builtin_add_overflow(number, *first - '0', &number))
        number = UINT64_MAX;
  }
  token->number = number;
  return next;
}

static void finish(Token *token, int kind, const char *end) {
  token->kind = kind;
  token->text.length = (size_t)(end - token->text.bytes);
}

static void scan_quoted(Lexer *lexer, int kind, const char *quote) {
  const char *close = find(lexer, quote + 1, '"');
  lexer->token.form = NAME_SPECIAL;
  if (!close)
    finish(&lexer->token, TOKEN_BAD, quote + 1);
  else if (kind == TOKEN_STRING && close[1] == ':')
    finish(&lexer->token, TOKEN_LABEL, close + 2);
  else
    finish(&lexer->token, kind, close + 1);
}

static void scan_name(Lexer *lexer, int kind, const char *first) {
  Token *token = &lexer->token;
  if (ir_is_digit(*first)) {
    token->form = NAME_NUMBER;
    finish(token, kind, scan_digits(token, first));
  } else if (*first == '"') {
    scan_quoted(lexer, kind, first);
  } else {
    const char *end = skip_class(first, IN_NAME & ~DOLLAR);
    token->form = NAME_PLAIN;
    if (*end == '$') {
      token->form = NAME_SPECIAL;
      end = skip_class(end, IN_NAME);
    }
    finish(token, end == first ? TOKEN_BAD : kind, end);
  }
}

static void finish_label(Token *token, const char *colon) {
  const char *first = token->text.bytes;
  if (scan_digits(token, first) == colon)
    token->form = NAME_NUMBER;
  else if (ir_is_digit(*first) || memchr(first, '$', (size_t)(colon - first)))
    token->form = NAME_SPECIAL;
  else
    token->form = NAME_PLAIN;
  finish(token, TOKEN_LABEL, colon + 1);
}

static void scan_word(Token *token, const char *first) {
  const char *end = first + 1;
  if (*first == 'i' && ir_is_digit(*end)) {
    end = scan_digits(token, end);
    if (!(class_of(*end) & IN_NAME) && *end != ':') {
      finish(token, TOKEN_INTEGER_TYPE, end);
      return;
    }
  }
  end = skip_class(end, IN_NAME);
  if (*end == ':')
    finish_label(token, end);
  else
    finish(token, TOKEN_WORD, end);
}

static void scan_number(Token *token, const char *first) {
  const char *digits = first + !ir_is_digit(*first);
  const char *end = scan_digits(token, digits);
  const char *word_end = skip_class(end, IN_NAME);
  if (*word_end == ':' && *first != '+') {
    finish_label(token, word_end);
  } else if (end == digits) {
    finish(token, TOKEN_BAD, word_end);
  } else if (*end == '.' || (*end == 'x' && *first == '0')) {
    bool exponent = *word_end == '+' && (word_end[-1] == 'e' || word_end[-1] == 'E');
    finish(token, TOKEN_FLOAT, exponent ? skip_class(word_end + 1, DIGIT) : word_end);
  } else {
    finish(token, TOKEN_INTEGER, end);
  }
}

/* After `!` or `#`. */
static void scan_reference(Token *token, const char *first, int numbered, int named) {
  const char *end = first;
  if (ir_is_digit(*first)) {
    finish(token, numbered, scan_digits(token, first));
    return;
  }
  while (class_of(*end) & IN_NAME || *end == '\\')
    end++;
  finish(token, end == first ? first[-1] : named, end);
}

static void scan_rare(Lexer *lexer, const char *first) {
  Token *token = &lexer->token;
  const char *end = skip_class(first, IN_NAME);
  if (first >= lexer->limit)
    finish(token, TOKEN_END, first);
  else if (*first == '$' && *end == ':')
    finish_label(token, end);
  else if (*first == '$')
    scan_name(lexer, TOKEN_COMDAT, first + 1);
  else
    finish(token, TOKEN_BAD, first + 1);
}

/* Returns `start` itself where no whole comment begins there. */
static const char *skip_comment(const Lexer *lexer, const char *start) {
  if (*start == ';')
    return ir_line_end(start, lexer->limit);
  const char *end = start[0] == '/' && start[1] == '*' ? strstr(start + 2, "*/") : NULL;
  return end ? end + 2 : start;
}

static const char *skip_blanks(const Lexer *lexer, const char *next) {
  for (;;) {
    next = skip_class(next, SPACE);
    if (*next != ';' && *next != '/')
      return next;
    const char *after = skip_comment(lexer, next);
    if (after == next)
      return next;
    next = after;
  }
}

void lexer_next(Lexer *lexer) {
  Token *token = &lexer->token;
  lexer->previous_end = token_end(token);
  const char *first = token->text.bytes = skip_blanks(lexer, lexer->previous_end);
  unsigned class = class_of(*first);
  if (class & MARK)
    finish(token, *first, first + 1);
  else if (class & LETTER)
    scan_word(token, first);
  else if (*first == '%')
    scan_name(lexer, TOKEN_LOCAL, first + 1);
  else if (class & (DIGIT | DASH) || *first == '+')
    scan_number(token, first);
  else if (*first == '!')
    scan_reference(token, first + 1, TOKEN_METADATA_ID, TOKEN_METADATA_NAME);
  else if (*first == '#')
    scan_reference(token, first + 1, TOKEN_GROUP, TOKEN_RECORD);
  else if (*first == '@')
    scan_name(lexer, TOKEN_GLOBAL, first + 1);
  else if (*first == '"')
    scan_quoted(lexer, TOKEN_STRING, first);
  else
    scan_rare(lexer, first);
}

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
