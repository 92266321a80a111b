#include "syntax/token.h"
#include <string.h>

#define SPELLING(name, spelling) [TOKEN_##name] = (spelling),
static const char *const spellings[] = {TOKEN_KEYWORDS(SPELLING) TOKEN_PUNCTUATION(SPELLING)};
#undef SPELLING

enum { KIND_COUNT = sizeof spellings / sizeof spellings[0] };

const char *token_spelling(TokenKind kind) { return spellings[kind]; }

TokenKind token_for_word(const char *word) {
  for (TokenKind kind = TOKEN_ASSERT; token_is_keyword(kind); kind++) {
    if (spellings[kind][0] == word[0] && strcmp(spellings[kind], word) == 0) return kind;
  }
  return TOKEN_NAME;
}

TokenKind token_for_punctuation(const char *text) {
  for (int kind = TOKEN_IMPLIES; kind < KIND_COUNT; kind++) {
    const char *spelling = spellings[kind];
    if (spelling[0] == text[0] && strncmp(spelling, text, strlen(spelling)) == 0) return kind;
  }
  return TOKEN_ERROR;
}
