/* Tokens of LLVM IR. The lexer never fails and never allocates; its text ends with a zero byte. */
#ifndef SCEV_IR_LEXER_H
#define SCEV_IR_LEXER_H

#include "base/base.h"

/* A punctuation mark is its own character. */
enum {
  TOKEN_END = 256,
  TOKEN_BAD,
  TOKEN_WORD,
  TOKEN_INTEGER_TYPE,  /* i32 */
  TOKEN_LOCAL,         /* %x */
  TOKEN_GLOBAL,        /* @x */
  TOKEN_COMDAT,        /* $x */
  TOKEN_LABEL,         /* x: */
  TOKEN_INTEGER,       /* -12 */
  TOKEN_FLOAT,         /* 1.5e3, 0x3FF0000000000000, 0x1.8p3, -inf, +nan(0x1) */
  TOKEN_STRING,        /* with its quotes */
  TOKEN_METADATA_NAME, /* !dbg */
  TOKEN_METADATA_ID,   /* !12 */
  TOKEN_GROUP,         /* #12 */
  TOKEN_RECORD         /* #dbg_value */
};

typedef enum NameForm {
  NAME_PLAIN,
  NAME_NUMBER,
  NAME_SPECIAL /* in quotes, or in need of them */
} NameForm;

typedef struct Token {
  int kind;
  NameForm form; /* of a name or a label */
  Slice text;
  uint64_t number; /* the value of its digits; UINT64_MAX if that is too large */
} Token;

typedef struct Lexer {
  Token token;
  const char *previous_end; /* of the token before */
  const char *limit;
} Lexer;

/* Reads the token that begins at `first`. There is one for each first byte. */
typedef void Scanner(Lexer *lexer, const char *first);
extern Scanner *const LEXER_SCANNERS[256];

static inline const char *token_end(const Token *token) {
  return token->text.bytes + token->text.length;
}

/* Inline, since each place in the grammar makes its own guess at the next token easy to predict. */
static inline void lexer_next(Lexer *lexer) {
  const char *first = lexer->previous_end = token_end(&lexer->token);
  first += *first == ' ';
  LEXER_SCANNERS[(unsigned char)*first](lexer, first);
}

/* Goes on with the first token at or after `place`. */
static inline void lexer_seek(Lexer *lexer, const char *place) {
  lexer->token.text = (Slice){place, 0};
  lexer_next(lexer);
}

static inline Lexer lexer_at(Slice text, size_t offset) {
  Lexer lexer = {.limit = text.bytes + text.length};
  lexer_seek(&lexer, text.bytes + offset);
  return lexer;
}

ALWAYS_INLINE bool token_spells(const Token *token, const char *text) {
  return token->text.length == strlen(text) && memcmp(token->text.bytes, text, strlen(text)) == 0;
}

/* At an opening bracket: moves past the one that closes it. False, and no move, if none does. */
bool lexer_skip_brackets(Lexer *lexer);

Slice token_respelled(Arena *arena, const Token *token, char sigil);

/* The name or label as LLVM prints it, with the given sigil. It may be a part of the token. */
static inline Slice token_name(Arena *arena, const Token *token, char sigil) {
  bool as_written = token->kind != TOKEN_LABEL && token->form != NAME_SPECIAL;
  return as_written ? token->text : token_respelled(arena, token, sigil);
}

#endif
