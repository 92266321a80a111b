// parse.h: from text to a tree.
#ifndef WITHY_SYNTAX_PARSE_H
#define WITHY_SYNTAX_PARSE_H
#include "base/diag.h"
#include "base/names.h"
#include "syntax/ast.h"

// Later stages recurse over the tree, so its height is bounded. Past a limit comes one error.
enum {
  PARSE_MAX_NESTING = 1000, // brackets, blocks, prefix operators, closures, types and patterns
  PARSE_MAX_CHAIN = 20000,  // links of operator, method and `else if` chains, on one path down
};

// Always gives a module. After a syntax error it goes on, and sets `has_errors`; checking such a
// module may add errors about what the parser skipped.
AstModule *parse_module(Arena *arena, Diags *diags, Names *names, const Source *source);
// For examples.h. `code` is as for lexer_run_on_example.
AstModule *parse_example(Arena *arena, Diags *diags, Names *names, AstName title, Span code);

#endif
