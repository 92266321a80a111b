// words.h: a file's tokens as the formatter sees them, each with what stood before it.
//
// A whole string is one word. Commas and semicolons are no words: the tree says where they belong.
#ifndef WITHY_TOOLS_FMT_WORDS_H
#define WITHY_TOOLS_FMT_WORDS_H
#include "syntax/lexer.h"

typedef struct {
  const char *text;
  uint32_t length;  // without blanks at the end
  bool is_trailing; // on the line of the word before it
  bool is_doc, follows_blank_line;
} Comment;

typedef struct {
  TokenKind kind;
  uint32_t start, end;
  uint32_t closer;         // of an opening bracket: its partner's index
  const Comment *comments; // those since the word before
  uint32_t comment_count;
  bool starts_line, follows_blank_line;
  bool is_on_commented_line; // its line ends in a comment
} Word;
typedef VEC(Word) WordVec;

// The source must parse. The last word is TOKEN_END.
WordVec words_read(Arena *arena, Names *names, const Source *source);

#endif
