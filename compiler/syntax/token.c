#include "syntax/token.h"
#include <string.h>

#define SPELLING(name, spelling) [TOKEN_##name] = (spelling),
static const char *const spellings[] = {TOKEN_KEYWORDS(SPELLING) TOKEN_PUNCTUATION(SPELLING)};
#undef SPELLING

const char *token_spelling(TokenKind kind) { return spellings[kind]; }

// Here and below, the C compiler sees each spelling, and makes a switch of the first characters.
TokenKind token_for_word(const char *word) {
#define TRY(name, spelling)                                                                        \
  if (word[0] == (spelling)[0] && strcmp(word, spelling) == 0) return TOKEN_##name;
  TOKEN_KEYWORDS(TRY)
#undef TRY
  return TOKEN_NAME;
}

TokenKind token_for_punctuation(const char *text) {
#define TRY(name, spelling)                                                                        \
  if (text[0] == (spelling)[0] && strncmp(text, spelling, strlen(spelling)) == 0)                  \
    return TOKEN_##name;
  TOKEN_PUNCTUATION(TRY)
#undef TRY
  return TOKEN_ERROR;
}
