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
} Lexed;

// Reports nothing: a mistake becomes a TOKEN_ERROR.
Lexed lexer_run(Arena *arena, Names *names, const Source *source);

#endif
