// token.h: the words of the language.
//
// A newline is not a token: whether it ends a statement depends on the brackets around it, which
// the parser knows, so each token only says whether it starts a line. A string is a run of tokens,
// so that the expressions in its holes are parsed like any other.
#ifndef WITHY_SYNTAX_TOKEN_H
#define WITHY_SYNTAX_TOKEN_H
#include "base/diag_codes.h"
#include "base/vec.h"
#include <stdbool.h>

// clang-format off
#define TOKEN_KEYWORDS(X)                                                                          \
  X(ASSERT, "assert") X(AWAIT, "await") X(BREAK, "break") X(CLASS, "class") X(CONST, "const")      \
  X(CONSUME, "consume") X(CONTINUE, "continue") X(DEFER, "defer") X(ELSE, "else") X(ENUM, "enum")  \
  X(EXTERN, "extern") X(FALSE, "false") X(FN, "fn") X(FOR, "for") X(IF, "if") X(IMPORT, "import")  \
  X(IN, "in") X(INOUT, "inout") X(LET, "let") X(MATCH, "match") X(PUB, "pub") X(RETURN, "return")  \
  X(SELF, "self") X(SPAWN, "spawn") X(STRUCT, "struct") X(TRAIT, "trait") X(TRUE, "true")          \
  X(VAR, "var") X(WHILE, "while")

// Longest first, since the lexer takes the first that matches.
#define TOKEN_PUNCTUATION(X)                                                                       \
  X(IMPLIES, "==>") X(DOT_DOT_EQUAL, "..=") X(EQUAL_EQUAL, "==") X(BANG_EQUAL, "!=")               \
  X(SHIFT_LEFT, "<<") X(SHIFT_RIGHT, ">>") X(LESS_EQUAL, "<=") X(GREATER_EQUAL, ">=")              \
  X(AND_AND, "&&") X(BAR_BAR, "||") X(PLUS_PERCENT, "+%") X(MINUS_PERCENT, "-%")                   \
  X(STAR_PERCENT, "*%") X(ARROW, "->") X(FAT_ARROW, "=>") X(DOT_DOT, "..")                         \
  X(OPEN_PARENTHESIS, "(") X(CLOSE_PARENTHESIS, ")") X(OPEN_BRACKET, "[") X(CLOSE_BRACKET, "]")    \
  X(OPEN_BRACE, "{") X(CLOSE_BRACE, "}") X(COMMA, ",") X(COLON, ":") X(SEMICOLON, ";") X(DOT, ".") \
  X(EQUAL, "=") X(LESS, "<") X(GREATER, ">") X(PLUS, "+") X(MINUS, "-") X(STAR, "*") X(SLASH, "/") \
  X(PERCENT, "%") X(AND, "&") X(BAR, "|") X(CARET, "^") X(BANG, "!") X(QUESTION, "?") X(AT, "@")
// clang-format on

#define TOKEN_ENUMERATOR(name, spelling) TOKEN_##name,
typedef enum {
  TOKEN_END,
  TOKEN_ERROR, // text that is no token; the parser reports it, unless it is skipping
  TOKEN_NAME,
  TOKEN_NUMBER,
  TOKEN_CHAR,
  TOKEN_RAW_STRING,
  TOKEN_OPEN_STRING,
  TOKEN_TEXT,
  TOKEN_OPEN_HOLE,
  TOKEN_FORMAT, // from the colon on
  TOKEN_CLOSE_HOLE,
  TOKEN_CLOSE_STRING,
  TOKEN_OPERATOR_EQUAL, // `+=` and its like
  TOKEN_KEYWORDS(TOKEN_ENUMERATOR) TOKEN_PUNCTUATION(TOKEN_ENUMERATOR)
} TokenKind;
#undef TOKEN_ENUMERATOR

typedef struct {
  DiagCode code;
  const char *message, *hint;
} TokenProblem;

typedef struct {
  TokenKind kind;
  uint32_t start, end;
  uint32_t indent; // of the line that it is on
  uint32_t comments_before;
  bool starts_line;
  union {
    const char *name;            // name
    const TokenProblem *problem; // error
    uint32_t closer;             // an opening bracket: its closer's index, or else the end's
    TokenKind operator_kind;     // operator-equal
  };
} Token;
typedef VEC(Token) TokenVec;

// Of a keyword or of punctuation. Null for other kinds.
const char *token_spelling(TokenKind kind);
// TOKEN_NAME if the word is not reserved.
TokenKind token_for_word(const char *word);
// What `text` starts with, or TOKEN_ERROR.
TokenKind token_for_punctuation(const char *text);

static inline bool token_is_keyword(TokenKind kind) {
  return kind >= TOKEN_ASSERT && kind <= TOKEN_WHILE;
}
// The formatter adds, drops and moves these, so comments mean the same on either side of one.
static inline bool token_is_separator(TokenKind kind) {
  return kind == TOKEN_COMMA || kind == TOKEN_SEMICOLON;
}
static inline bool token_is_opener(TokenKind kind) {
  return kind == TOKEN_OPEN_PARENTHESIS || kind == TOKEN_OPEN_BRACKET || kind == TOKEN_OPEN_BRACE;
}
static inline bool token_is_closer(TokenKind kind) {
  return kind == TOKEN_CLOSE_PARENTHESIS || kind == TOKEN_CLOSE_BRACKET ||
         kind == TOKEN_CLOSE_BRACE;
}
// Each closer is listed right after its opener.
static inline TokenKind token_closer_of(TokenKind opener) { return opener + 1; }

#endif
