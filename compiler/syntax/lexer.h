// lexer.h: cuts a source into tokens. It finds where literals end, and literal.h what they mean.
#ifndef WITHY_SYNTAX_LEXER_H
#define WITHY_SYNTAX_LEXER_H
#include "base/names.h"
#include "syntax/ast.h"
#include "syntax/token.h"

typedef struct {
  TokenVec tokens; // the last is TOKEN_END
  AstCommentVec comments;
  bool is_balanced;        // every bracket has its partner
  int32_t unclosed_braces; // negative if there are more `}` than `{`
  bool is_example;
} Lexed;

// Reports nothing: a mistake becomes a TOKEN_ERROR.
Lexed lexer_run(Arena *arena, Names *names, const Source *source);
// For the lines of a doc comment. `code` runs from the end of one line to the end of a later one.
Lexed lexer_run_on_example(Arena *arena, Names *names, Span code);
// How much of a doc comment's line is not its text: the indent, the slashes and one space.
uint32_t lexer_doc_margin(const char *line);

#endif
